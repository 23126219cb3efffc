//! A recording as a CTC model has heard it.

use acoustic::phones::Spectra;
use acoustic::{SAMPLE_RATE, Window};
use forced_align::Emissions;
use model::{Language, Millis};

use super::spelling::{Vocabulary, WORD_START};
use crate::engine::seam::{Progress, Recognised, advance};
use crate::error::Error;
use crate::tuning::ctc::PAUSE;

/// A whole recording's emissions.
pub(crate) struct Heard {
    pub(super) vocabulary: Vocabulary,
    pub(super) is_english: bool,
    pub(super) log_probs: Vec<f32>,
    /// By frame, the class.
    pub(super) likeliest: Vec<u32>,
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
    ) -> Result<(Self, Spectra), Error> {
        let (mut log_probs, mut samples, mut spectra) = (Vec::new(), 0, Spectra::default());
        let classes = vocabulary.classes();
        for window in windows {
            let window = window?;
            if Emissions::new(&window.log_probs, classes)?.frames() != window.frames {
                let values = window.log_probs.len();
                return Err(forced_align::Error::Shape { values, classes }.into());
            }
            log_probs.extend_from_slice(&window.log_probs);
            samples += window.samples.len();
            spectra.push(&window.samples);
            advance(progress, window.frames as f64 * vocabulary.framing.seconds())?;
        }
        let duration = match samples {
            0 => vocabulary.time(log_probs.len() / classes),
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
                likeliest,
                duration,
                has_samples: samples > 0,
                recognised,
            },
            spectra,
        ))
    }
}

/// Reads the likeliest class of each frame.
fn words_in(likeliest: &[u32], vocabulary: &Vocabulary) -> Vec<Recognised> {
    let mut words = Vec::<Recognised>::new();
    let (mut previous, mut last_letter) = (usize::MAX, None);
    for (frame, class) in likeliest.iter().map(|&class| class as usize).enumerate() {
        let span = Millis { start: vocabulary.time(frame), end: vocabulary.time(frame + 1) };
        let token = vocabulary.text(class);
        let letters = token.trim_start_matches(WORD_START);
        if vocabulary.delimiter == Some(class as u32) || (letters != token && class != previous) {
            last_letter = None;
        }
        if !letters.is_empty() {
            match words.last_mut() {
                Some(word)
                    if last_letter.is_some_and(|last| frame - last < vocabulary.frame(PAUSE)) =>
                {
                    word.text.extend((class != previous).then_some(letters));
                    word.span.end = span.end;
                }
                _ => words.push(Recognised { text: letters.into(), span }),
            }
            last_letter = Some(frame);
        }
        previous = class;
    }
    words
}
