//! A recording as a CTC model has heard it.

use acoustic::{SAMPLE_RATE, Wav2Vec2, Window};
use forced_align::Emissions;
use model::{Language, Millis};

use super::spelling::Vocabulary;
use crate::engine::seam::{Progress, Recognised, advance};
use crate::error::Error;
use crate::features::Features;
use crate::tuning::ctc::PAUSE;

pub(super) const FRAME_MS: u64 = (Wav2Vec2::FRAME_SECONDS * 1000.0).round() as u64;

/// A whole recording's emissions.
pub(crate) struct Heard {
    pub(super) vocabulary: Vocabulary,
    pub(super) is_english: bool,
    pub(super) log_probs: Vec<f32>,
    pub(super) duration: u64,
    pub has_samples: bool,
    pub(super) recognised: Vec<Recognised>,
}

impl Heard {
    pub fn collect(
        windows: impl Iterator<Item = Result<Window, Error>>,
        vocabulary: &Vocabulary,
        language: Option<&Language>,
        progress: Progress,
    ) -> Result<(Self, Features), Error> {
        let (mut log_probs, mut samples, mut features) = (Vec::new(), 0, Features::default());
        let classes = vocabulary.classes();
        for window in windows {
            let window = window?;
            if Emissions::new(&window.log_probs, classes)?.frames() != window.frames {
                let values = window.log_probs.len();
                return Err(forced_align::Error::Shape { values, classes }.into());
            }
            log_probs.extend_from_slice(&window.log_probs);
            samples += window.samples.len();
            features.push_samples(&window.samples);
            if let Some(width @ 1..) = window.input_layer.len().checked_div(window.frames) {
                features.push_input_layer(&window.input_layer, width);
            }
            advance(progress, window.frames as f64 * Wav2Vec2::FRAME_SECONDS)?;
        }
        let duration = match samples {
            0 => (log_probs.len() / classes) as u64 * FRAME_MS,
            _ => (samples * 1000 / SAMPLE_RATE) as u64,
        };
        let is_english = language.is_none_or(Language::is_english);
        let best = |scores: &[f32]| {
            (0..classes).fold(0, |a, b| if scores[b] > scores[a] { b } else { a }) as u32
        };
        let likeliest: Vec<_> = log_probs.chunks_exact(classes).map(best).collect();
        let vocabulary = vocabulary.with_blank_of(&likeliest);
        let recognised = words_in(&likeliest, &vocabulary);
        Ok((
            Self {
                vocabulary,
                is_english,
                log_probs,
                duration,
                has_samples: samples > 0,
                recognised,
            },
            features,
        ))
    }
}

/// Reads the likeliest class of each frame.
fn words_in(likeliest: &[u32], vocabulary: &Vocabulary) -> Vec<Recognised> {
    let mut words = Vec::<Recognised>::new();
    let (mut previous, mut last_letter) = (usize::MAX, None);
    for (frame, class) in likeliest.iter().map(|&class| class as usize).enumerate() {
        let span = Millis { start: frame as u64 * FRAME_MS, end: (frame as u64 + 1) * FRAME_MS };
        if let Some(letter) = vocabulary.letter(class) {
            match words.last_mut() {
                Some(word) if last_letter.is_some_and(|last| frame - last < PAUSE) => {
                    word.text.extend((class != previous).then_some(letter));
                    word.span.end = span.end;
                }
                _ => words.push(Recognised { text: letter.into(), span }),
            }
            last_letter = Some(frame);
        } else if vocabulary.delimiter == Some(class as u32) {
            last_letter = None;
        }
        previous = class;
    }
    words
}
