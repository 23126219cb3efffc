//! What each token says about each word, and how much the utterances want it.

use std::ops::Range;

use super::clock::{Clock, FRAME, Frame};
use super::curve::Band;
use super::habits::Choice;
use crate::pieces::{Heard, Pieces};
use model::Millis;

/// Hesitations and murmurs, which no two transcribers or recognisers spell alike.
const FILLERS: [&str; 18] = [
    "ah",
    "eh",
    "em",
    "er",
    "erm",
    "euh",
    "hesitation",
    "hm",
    "hmm",
    "huh",
    "m",
    "mhm",
    "mm",
    "mmhmm",
    "mmm",
    "uh",
    "uhm",
    "um",
];

/// More tokens than this in one frame cannot all be speech, and would make the work quadratic.
const MOST_AT_ONCE: usize = 16;

/// How like a word a token is spelled. The order is that of `Habits::likeness`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Same,
    Close,
    Faint,
    OnlyInLength,
    Unlike,
}

/// What is known of a piece from its text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spelling {
    pub id: u32,
    /// A set of its pairs of letters, hashed to 64 bits.
    pairs: u64,
    /// How many frames it takes to say.
    pub frames: f64,
    /// Whether it is a filler or unintelligible.
    pub is_minor: bool,
    /// One over its share of the tokens.
    pub rarity: f64,
}

impl Spelling {
    fn new(id: u32, text: &str) -> Self {
        let is_filler = FILLERS.contains(&text);
        let letters = || if is_filler { "uhm" } else { text }.chars().map(u64::from);
        let pairs = [0].into_iter().chain(letters()).zip(letters().chain([0]));
        let bit =
            |(a, b): (u64, u64)| 1 << ((a << 21 | b).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58);
        let is_minor = is_filler || id == Pieces::UNKNOWN;
        // A character of Chinese or Japanese is a syllable, worth about three letters.
        let length = text.chars().take(30).map(|c| if normalize::is_unspaced(c) { 3 } else { 1 });
        let milliseconds = 60 + 50 * if is_minor { 7 } else { length.sum::<u64>() };
        let pairs = pairs.map(bit).fold(0, |set, bit| set | bit);
        Self { id, pairs, frames: milliseconds as f64 / FRAME as f64, is_minor, rarity: 0.0 }
    }

    #[inline]
    pub(super) fn likeness(&self, other: &Self) -> Likeness {
        let shared = 2 * (self.pairs & other.pairs).count_ones();
        let all = self.pairs.count_ones() + other.pairs.count_ones();
        match () {
            () if self.id == other.id => Likeness::Same,
            () if 5 * shared >= 3 * all => Likeness::Close,
            () if 3 * shared >= all => Likeness::Faint,
            () if self.frames.max(other.frames) < 1.5 * self.frames.min(other.frames) => {
                Likeness::OnlyInLength
            }
            () => Likeness::Unlike,
        }
    }
}

/// When a token's word may have been said.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hearing {
    pub start: Frame,
    pub end: Frame,
    pub span: Millis,
    pub token: usize,
    pub spelling: Spelling,
    /// Its place in `Habits::trim`. Some recognisers stretch a token over the silence beside it.
    pub trim: Option<usize>,
    /// How well that part explains the token's length, against the other parts.
    pub fit: f64,
}

impl Hearing {
    /// If the token is overlong: all of it, its end and its start, any of which may be the word.
    fn parts(self, is_joined_to_previous: bool) -> Option<[Self; 3]> {
        /// The mean number of frames by which a word is drawn out, and of a silence.
        const EXCESSES: [f64; 2] = [5.0, 20.0];
        let Self { start, end, span, .. } = self;
        let usual = self.spelling.frames.ceil() as Frame + 1;
        let excess = Some((end - start - usual) as f64).filter(|&excess| excess >= EXCESSES[0])?;
        let [drawn_out, silence] = EXCESSES.map(|mean| (-excess / mean).exp() / mean + mean * 2e-5);
        // A token that takes in all the silence before it has no choice of where to start.
        let silence = if is_joined_to_previous { 1.0 } else { silence };
        let [fit, late_fit] = [drawn_out, silence].map(|fit| fit / drawn_out.max(silence));
        let length = usual as u64 * FRAME;
        let last_part = Millis { start: span.end.saturating_sub(length), ..span };
        let first_part = Millis { end: span.start.saturating_add(length), ..span };
        Some([
            Self { trim: Some(0), fit, ..self },
            Self { trim: Some(1), fit: late_fit, start: end - usual, span: last_part, ..self },
            Self { trim: Some(2), fit, end: start + usual, span: first_part, ..self },
        ])
    }
}

pub(super) struct Evidence {
    /// By id.
    pub spellings: Vec<Spelling>,
    /// In order of their starts.
    pub hearings: Vec<Hearing>,
    /// How many start before each frame.
    hearings_before: Vec<u32>,
    /// The frames of each whole token.
    pub token_frames: Vec<Band>,
    /// The chance of each [`Likeness`] between a word and an unrelated token.
    pub by_chance: [f64; 5],
    /// For each token, the sum of the utterances' bids: the odds, times the price asked of them,
    /// that it is theirs. What the others bid is the price that an utterance pays.
    pub bids: Vec<f64>,
}

impl Evidence {
    pub(super) fn new(pieces: &Pieces, clock: &Clock) -> Self {
        let spellings = spellings(pieces);
        let (mut hearings, mut token_frames) = (Vec::new(), Vec::<Band>::new());
        for (token, heard) in pieces.heard.iter().enumerate() {
            let (span, spelling) = (heard.span, spellings[heard.id as usize]);
            // Words shorter than a frame still follow one another.
            let exact = clock.frame(span.start);
            let start =
                token_frames.last().map_or(exact, |last| (last.start + 1).clamp(exact, exact + 3));
            // Rounding may leave a token running a little into the next, which must still follow it.
            let next = pieces.heard.get(token + 1).map_or(span.end, |next| next.span.start);
            let end = if span.end.saturating_sub(next) <= FRAME / 2 {
                span.end.min(next)
            } else {
                span.end
            };
            let end = clock.frame(end).max(start + 1);
            token_frames.push(start..end);
            let crowd = token.checked_sub(MOST_AT_ONCE).map(|earlier| token_frames[earlier].start);
            if crowd == Some(start) {
                continue;
            }
            let whole = Hearing { start, end, span, token, spelling, trim: None, fit: 1.0 };
            let joins = |last: &Heard| last.span.end.abs_diff(span.start) <= FRAME / 4;
            let is_joined = pieces.heard[..token].last().is_some_and(joins);
            match whole.parts(is_joined) {
                Some(parts) => hearings.extend(parts),
                None => hearings.push(whole),
            }
        }
        hearings.sort_by_key(|hearing| hearing.start);
        let mut hearings_before = Vec::new();
        for (count, hearing) in (0..).zip(&hearings) {
            hearings_before.resize(hearing.start as usize + 1, count);
        }

        let mut by_chance = Choice::new([0.01, 0.01, 0.08, 0.5, 0.4]);
        let unrelated = pieces.said.iter().zip(pieces.heard.iter().rev());
        for (said, heard) in unrelated.filter(|(said, heard)| said.id != heard.id) {
            let likeness = spellings[said.id as usize].likeness(&spellings[heard.id as usize]);
            by_chance.counts[likeness as usize] += 1.0;
        }
        by_chance.learn();
        let bids = vec![0.0; pieces.heard.len()];
        Self {
            spellings,
            hearings,
            hearings_before,
            token_frames,
            by_chance: by_chance.chances,
            bids,
        }
    }

    /// The indices of the hearings that start within `band`.
    #[inline]
    pub(super) fn starting_in(&self, band: &Band) -> Range<usize> {
        let before = |frame: Frame| {
            self.hearings_before
                .get(frame as usize)
                .map_or(self.hearings.len(), |&count| count as usize)
        };
        before(band.start)..before(band.end)
    }
}

/// Each id's spelling, at this recording's rate of speech.
fn spellings(pieces: &Pieces) -> Vec<Spelling> {
    /// In a short recording, a word is taken to be as rare as if there were this many more.
    const UNSEEN_TOKENS: f64 = 200.0;
    let ids = 0..pieces.texts.len() as u32;
    let mut spellings: Vec<_> = ids.map(|id| Spelling::new(id, pieces.texts.resolve(id))).collect();
    let mut counts = vec![0.0; spellings.len()];
    let mut slowness = vec![1.0];
    for heard in &pieces.heard {
        counts[heard.id as usize] += 1.0;
        slowness
            .push(heard.span.length() as f64 / FRAME as f64 / spellings[heard.id as usize].frames);
    }
    let middle = slowness.len() / 2;
    let slowness = slowness.select_nth_unstable_by(middle, f64::total_cmp).1.clamp(0.7, 4.0);
    for (spelling, count) in spellings.iter_mut().zip(counts) {
        spelling.frames *= slowness;
        spelling.rarity = (pieces.heard.len() as f64 + UNSEEN_TOKENS) / f64::max(count, 1.0);
    }
    spellings
}
