//! The CTC engine: letter probabilities, computed once, serve to recognise and to time.

mod network;
mod spelling;
mod timing;

use acoustic::{Audio, SAMPLE_RATE, Wav2Vec2, Window};
use forced_align::Emissions;
use rayon::prelude::*;
use utr::Span;

use super::engine::{Answer, Model, Passage, Progress, Reach, Recognised, Recording, advance};
use super::script::Word;
use super::{Error, language};
use crate::sharpen::{Features, FirstPass};
pub use network::{Frames, Network};
pub use spelling::Vocabulary;

const FRAME_MS: u64 = (Wav2Vec2::FRAME_SECONDS * 1000.0).round() as u64;
/// Without a delimiter between them, letters this many frames apart are in different words.
const WORD_GAP: usize = 25;

pub(super) struct Ctc {
    model: Wav2Vec2,
    vocabulary: Vocabulary,
}

impl Ctc {
    pub fn load(name: &str) -> Result<Self, Error> {
        let model = Wav2Vec2::load(name)?;
        Ok(Self { vocabulary: Vocabulary::new(model.vocabulary(), model.blank())?, model })
    }
}

impl Model for Ctc {
    fn check(&self, words: &[Word], language: Option<&str>) -> Result<(), Error> {
        self.vocabulary.check(words, language.is_none_or(language::is_english))
    }

    fn listen<'a>(
        &'a self,
        audio: Audio,
        language: Option<&str>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Features), Error> {
        let windows = self.model.emissions(audio).map(|window| window.map_err(Error::from));
        let (heard, features) = Heard::collect(windows, &self.vocabulary, language, progress)?;
        Ok((Box::new(heard), features))
    }
}

/// A whole recording's emissions.
pub(super) struct Heard<'a> {
    vocabulary: &'a Vocabulary,
    is_english: bool,
    log_probs: Vec<f32>,
    duration: u64,
    pub has_samples: bool,
    recognised: Vec<Recognised>,
}

impl<'a> Heard<'a> {
    pub fn collect(
        windows: impl Iterator<Item = Result<Window, Error>>,
        vocabulary: &'a Vocabulary,
        language: Option<&str>,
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
        let is_english = language.is_none_or(language::is_english);
        let recognised = likeliest_words(&log_probs, vocabulary);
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

impl Recording for Heard<'_> {
    fn duration(&self) -> u64 {
        self.duration
    }

    /// The search is cheap beside the model, and the fewer the cuts, the fewer can be wrong.
    fn reach(&self) -> Reach {
        Reach { usual: 180_000, longest: 3_600_000 }
    }

    fn first_pass(&self) -> FirstPass {
        FirstPass::CTC
    }

    fn recognise(&self) -> Result<Vec<Recognised>, Error> {
        Ok(self.recognised.clone())
    }

    fn speech(&self) -> Vec<Span> {
        self.recognised.iter().map(|word| word.span).collect()
    }

    fn time(&self, passages: &[Passage], progress: Progress) -> Result<Vec<Vec<Answer>>, Error> {
        let time = |passage| advance(progress, 0.0).and_then(|()| timing::time(self, passage));
        passages.par_iter().map(time).collect()
    }
}

/// Reads the likeliest class of each frame.
fn likeliest_words(log_probs: &[f32], vocabulary: &Vocabulary) -> Vec<Recognised> {
    let mut words = Vec::<Recognised>::new();
    let (mut previous, mut last_letter) = (usize::MAX, None);
    for (frame, scores) in log_probs.chunks_exact(vocabulary.classes()).enumerate() {
        let class = (0..scores.len()).fold(0, |a, b| if scores[b] > scores[a] { b } else { a });
        let span = Span { start: frame as u64 * FRAME_MS, end: (frame as u64 + 1) * FRAME_MS };
        if let Some(letter) = vocabulary.letter(class) {
            match words.last_mut() {
                Some(word) if last_letter.is_some_and(|last| frame - last < WORD_GAP) => {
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
