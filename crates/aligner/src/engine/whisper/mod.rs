//! The Whisper engine: the decoder reads the transcript, and its attention says when.

mod batch;
mod guide;
mod recognition;
mod samples;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use acoustic::phones::Spectra;
use acoustic::whisper::Language as Token;
use acoustic::{Audio, Whisper};
use model::{Language, Millis, millis, seconds};
use rayon::prelude::*;

use super::seam::{
    Answer, Found, Habits, Model, Passage, Progress, Recognised, Recording, advance,
};
use crate::error::Error;
use crate::judge::confidence;
use crate::script::Word;
use crate::tuning::whisper::{
    BESIDE_NEIGHBOUR, BIAS, LONGEST_PLAIN_GAP, PLAIN_CONFIDENCE, USUAL_PASSAGE,
};
use batch::{Entry, Hit, LONGEST, Piece};
pub(crate) use recognition::timed_words;
use samples::{SAMPLES_PER_MS, Samples};

/// The model's token for a language.
pub(crate) fn language(model: &Whisper, language: &Language) -> Result<Token, acoustic::Error> {
    // Only the newest models tell Cantonese from Chinese.
    let own_name = match language.code() {
        Some("jv") => Some("jw"),
        Some("yue") => Some("zh"),
        _ => None,
    };
    let mut codes = language.code().into_iter().chain(own_name);
    codes
        .find_map(|code| model.language(code).ok())
        .map_or_else(|| model.language(language.as_str()), Ok)
}

struct Heard<'a> {
    model: &'a Whisper,
    samples: Samples,
    language: Option<Token>,
    is_english: bool,
    progress: Progress<'a>,
    /// Progress so far. Some audio is heard more than once, and must not count for more.
    reported: AtomicU64,
    recognised: OnceLock<Vec<Recognised>>,
}

impl Model for Whisper {
    fn check(&self, _: &[Word], name: Option<&Language>) -> Result<(), Error> {
        Ok(name.map_or(Ok(()), |name| language(self, name).map(drop))?)
    }

    fn listen<'a>(
        &'a self,
        audio: Audio,
        name: Option<&Language>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Spectra), Error> {
        let (mut samples, mut spectra) = (Samples::default(), Spectra::default());
        for chunk in audio {
            let chunk = chunk?;
            samples.push(&chunk);
            spectra.push(&chunk);
            advance(progress, 0.0)?;
        }
        let heard = Heard {
            model: self,
            samples,
            language: name.map(|name| language(self, name)).transpose()?,
            is_english: name.is_none_or(Language::is_english),
            progress,
            reported: AtomicU64::new(0),
            recognised: OnceLock::new(),
        };
        Ok((Box::new(heard), spectra))
    }
}

impl Recording for Heard<'_> {
    fn duration(&self) -> u64 {
        self.samples.duration()
    }

    fn habits(&self) -> Habits {
        Habits { usual_passage: USUAL_PASSAGE, bias: BIAS, may_widen_bullets: false }
    }

    fn recognise(&self) -> Result<Vec<Recognised>, Error> {
        self.recognise_all().map(<[_]>::to_vec)
    }

    /// None is known where the transcript could be timed without recognising any.
    fn speech(&self) -> Vec<Millis> {
        self.recognised.get().into_iter().flatten().map(|word| word.span).collect()
    }

    fn time(&self, passages: &[Passage], _: Progress) -> Result<Vec<Vec<Answer>>, Error> {
        // A short clip and its exact transcript need no guide.
        if let [passage @ Passage { is_given: false, .. }] = passages
            && self.recognised.get().is_none()
            && let Some(piece) = self.whole(0, passage)
        {
            let answers = self.answer(passages, vec![piece])?;
            if is_plain(&answers[0], passage.window) {
                return Ok(answers);
            }
        }
        let mut pieces = Vec::new();
        for (index, passage) in passages.iter().enumerate() {
            match passage.is_given.then(|| self.whole(index, passage)).flatten() {
                Some(piece) => pieces.push(piece),
                None => pieces.extend(self.guided(index, passage)?),
            }
        }
        self.answer(passages, pieces)
    }
}

impl Heard<'_> {
    fn report(&self, done: u64) -> Result<(), Error> {
        let before = self.reported.fetch_add(done, Ordering::Relaxed);
        advance(self.progress, seconds(done.min(self.duration().saturating_sub(before))))
    }

    fn recognise_all(&self) -> Result<&[Recognised], Error> {
        if let Some(words) = self.recognised.get() {
            return Ok(words);
        }
        let words = self.transcribe(Millis { start: 0, end: self.duration() })?;
        Ok(self.recognised.get_or_init(|| words))
    }

    fn transcribe(&self, span: Millis) -> Result<Vec<Recognised>, Error> {
        let chunks = (span.start..span.end).step_by(LONGEST as usize).map(|start| {
            Ok(self.samples.within(Millis { start, end: span.end.min(start + LONGEST) }).collect())
        });
        let mut recognised = Vec::new();
        for passage in self.model.transcribe(chunks, self.language) {
            let passage = passage?;
            let time = |time: Option<f64>| span.start + millis(time.unwrap_or_default());
            recognised.extend(timed_words(self.model, &passage)?.into_iter().map(|word| {
                Recognised {
                    span: Millis { start: time(word.start()), end: time(word.end()) },
                    text: word.text,
                }
            }));
            // Reading the transcript afterwards is the other third of the work.
            self.report((passage.samples.len() / SAMPLES_PER_MS) as u64 * 2 / 3)?;
        }
        Ok(recognised)
    }

    /// The share of one hearing's room for text that a word takes.
    fn room_taken(&self, word: &str) -> f64 {
        self.model.tokenizer().encode(&format!(" {word}")).len() as f64
            / self.model.max_tokens() as f64
    }

    /// A passage's own words as one piece, if they fit.
    fn whole(&self, index: usize, passage: &Passage) -> Option<Piece> {
        let Passage { words, own, window, rough, .. } = passage;
        let mut audio = *window;
        if own.start > 0 {
            audio.start =
                rough.start.saturating_sub(BESIDE_NEIGHBOUR).clamp(window.start, window.end);
        }
        if own.end < words.len() {
            audio.end = rough.end.saturating_add(BESIDE_NEIGHBOUR).clamp(audio.start, window.end);
        }
        let room: f64 = words[own.clone()].iter().map(|word| self.room_taken(&word.text)).sum();
        let entries = own.clone().map(|at| Entry {
            text: words[at].text.clone(),
            own: Some(at),
            is_recognised: false,
            after_break: false,
        });
        (audio.length() <= LONGEST && room < 1.0).then(|| Piece {
            passage: index,
            audio,
            search: *window,
            entries: entries.collect(),
        })
    }

    fn guided(&self, index: usize, passage: &Passage) -> Result<Vec<Piece>, Error> {
        let window = passage.window;
        let recognised = if passage.is_given && self.recognised.get().is_none() {
            self.transcribe(window)?
        } else {
            let all = self.recognise_all()?;
            let first = all.partition_point(|word| word.span.start < window.start);
            all[first..].iter().take_while(|word| word.span.end <= window.end).cloned().collect()
        };
        Ok(guide::pieces(index, passage, &recognised, |unit| self.room_taken(unit)))
    }

    fn answer(&self, passages: &[Passage], pieces: Vec<Piece>) -> Result<Vec<Vec<Answer>>, Error> {
        let shares = if self.recognised.get().is_some() { 3 } else { 1 };
        let hits = batch::pack(self.model, pieces).into_par_iter().with_max_len(1).map(|batch| {
            let hits = batch.hear(self.model, &self.samples, self.language)?;
            self.report(batch.length() / shares).map(|()| hits)
        });
        let hits = hits.collect::<Result<Vec<_>, Error>>()?.concat();
        let mut words = hits.chunk_by(|a, b| (a.passage, a.word) == (b.passage, b.word)).peekable();
        let answers = passages.iter().enumerate().map(|(index, passage)| {
            let mut after_missing = false;
            let answers = passage.own.clone().map(|at| {
                let parts = words.next_if(|parts| (parts[0].passage, parts[0].word) == (index, at));
                let Some(spoken) = self.spoken(passage.words[at]) else {
                    return Answer::Unspellable;
                };
                let after_break = std::mem::replace(&mut after_missing, parts.is_none());
                parts.map_or(Answer::Missing, |parts| found(parts, spoken, after_break))
            });
            answers.collect()
        });
        Ok(answers.collect())
    }

    /// How a word is said, unless it is only marks and symbols.
    fn spoken(&self, word: &Word) -> Option<String> {
        let english =
            self.is_english.then(|| normalize::spoken_forms(word.as_read()).into_iter().next());
        let word = &word.text;
        let plain = || {
            word.contains(char::is_alphanumeric).then(|| normalize::basic_word(word).into_owned())
        };
        english.flatten().or_else(plain)
    }
}

fn found(parts: &[Hit], spoken: String, after_missing: bool) -> Answer {
    Answer::Found(Found {
        span: Millis::around(parts.iter().map(|part| part.span)).unwrap_or_default(),
        fit: parts.iter().map(|part| part.fit).sum::<f64>() / parts.len() as f64,
        attention: Some(parts.iter().map(|part| part.attention).sum::<f64>() / parts.len() as f64),
        is_recognised: parts.iter().all(|part| part.is_recognised),
        spoken,
        after_break: after_missing || parts[0].after_break,
    })
}

/// Whether the words leave no sign of speech that they lack, or of text that was not said.
fn is_plain(answers: &[Answer], window: Millis) -> bool {
    let words: Vec<_> = answers.iter().filter_map(Answer::found).collect();
    let ends = [window.start].into_iter().chain(words.iter().map(|word| word.span.end));
    let starts = words.iter().map(|word| word.span.start).chain([window.end]);
    ends.zip(starts).all(|(end, start)| start <= end + LONGEST_PLAIN_GAP)
        && words.windows(2).all(|pair| pair.iter().any(|word| confidence(word) >= PLAIN_CONFIDENCE))
}
