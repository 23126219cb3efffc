//! Audio in, emissions or attention out: decoding, speech models on the CPU, and their download.
//!
//! Recordings stream through in windows, so time is linear in their length and memory does not
//! depend on it. Work is spread over rayon's pool, and no result depends on the pool's size.
//!
//! ```
//! use acoustic::{Audio, Mel, MelOptions};
//!
//! let tone = (0..44_100).map(|i| (i as f32 * 0.06).sin()).collect();
//! let samples = Audio::from_samples(tone, 44_100)?.read_all()?;
//! assert_eq!(samples.len(), 16_000);
//!
//! let options =
//!     MelOptions { window: 400, hop: 160, fft: 400, bins: 40, low_hz: 0.0, high_hz: 8000.0 };
//! assert_eq!(Mel::new(options).log_power(&samples).len(), 98 * 40);
//! # Ok::<(), acoustic::Error>(())
//! ```
//!
//! A model is named as on the Hugging Face hub, or by its folder:
//!
//! ```no_run
//! use acoustic::{Audio, Wav2Vec2};
//!
//! let model = Wav2Vec2::load(Wav2Vec2::DEFAULT)?;
//! for window in model.emissions(Audio::open("talk.mp3")?) {
//!     let window = window?;
//!     assert_eq!(window.log_probs.len(), window.frames * model.vocabulary().len());
//! }
//! # Ok::<(), acoustic::Error>(())
//! ```

mod audio;
mod error;
mod mel;
mod nn;
mod parakeet;
pub mod phones;
mod precision;
mod store;
mod wav2vec2;
pub mod whisper;
mod windows;

pub use audio::Audio;
pub use error::Error;
pub use mel::{Mel, MelOptions};
pub use parakeet::Parakeet;
pub use precision::Precision;
pub use store::model_type;
pub use wav2vec2::Wav2Vec2;
pub use whisper::Whisper;
pub use windows::{Excerpt, Framing, Window, excerpts};

/// Samples per second of everything that this crate yields and its models take.
pub const SAMPLE_RATE: usize = 16_000;

pub(crate) type Result<T> = std::result::Result<T, Error>;
