//! Tells from their names which tiers hold speech, and whose, and makes utterances of them.

use std::collections::BTreeMap;

use crate::assemble::{Row, from_rows};
use crate::layout::one_line;
use crate::{Content, Transcript, Utterance, Word};

const WORDS: &str = "word words wrd wor ort mot mots wort palabra palabras";
const UTTERANCES: &str = "utterance utterances utt phrase phrases sentence sentences text tx \
    transcript transcription orthography ortho speech ipu default";
const OTHERS: &str = "phone phones phon phoneme phonemes phn phonetic ipa mau kan syllable syllables \
    syll segment segments tone tones pitch vowel vowels silences note notes comment comments \
    translation ft gloss glosses ge pos morph morphemes gesture gestures gaze event events ref";

pub(super) const NO_SPEECH: &str =
    "no tier holds speech; name that tier `words`, `utterances` or after its speaker";

/// What aligners call a pause in a tier of words.
const PAUSES: [&str; 7] = ["sil", "sp", "<sil>", "<eps>", "<p:>", "{sl}", "#"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Words,
    Utterances,
    /// Its name tells nothing, so it may be a speaker's.
    Unknown,
    Other,
}

pub(super) struct Interval {
    pub start: f64,
    pub end: f64,
    pub label: String,
}

pub(super) struct Tier {
    pub role: Role,
    pub speaker: Option<String>,
    /// Tells a speaker's tiers apart, where there are several to allow for overlap.
    pub lane: usize,
    pub intervals: Vec<Interval>,
}

impl Tier {
    /// Reads `words`, `Ann - words`, `Ann - words 2`, `words@Ann` and plain `Ann`.
    pub fn named(name: &str, intervals: Vec<Interval>) -> Self {
        let name = name.trim();
        let numbered =
            name.rsplit_once(' ').and_then(|(name, lane)| Some((name, lane.parse().ok()?)));
        let (stem, lane) = numbered.unwrap_or((name, 1));
        let suffixed = stem.rsplit_once([' ', '-', '_', '/']);
        let prefixed = stem.split_once(['@', '-', '_']).map(|(role, speaker)| (speaker, role));
        let mut readings = [Some(("", stem)), suffixed, prefixed].into_iter().flatten();
        let known = readings.find_map(|(speaker, word)| Some((speaker, role(word)?, lane)));
        let (speaker, role, lane) = known.unwrap_or((name, Role::Unknown, 1));
        let speaker = speaker.strip_suffix(" -").unwrap_or(speaker).trim();
        Self { role, speaker: (!speaker.is_empty()).then(|| speaker.to_owned()), lane, intervals }
    }
}

fn role(word: &str) -> Option<Role> {
    let lists = [(WORDS, Role::Words), (UTTERANCES, Role::Utterances), (OTHERS, Role::Other)];
    let names =
        |list: &str| list.split(' ').any(|name| name.eq_ignore_ascii_case(word.trim_matches('"')));
    lists.into_iter().find(|(list, _)| names(list)).map(|(_, role)| role)
}

/// The utterances of all speakers, in order of time. `None` if there are labels, but none is speech.
pub(super) fn transcript(mut tiers: Vec<Tier>) -> Option<Transcript> {
    tiers.iter_mut().for_each(|tier| tier.intervals.retain(|i| !i.label.trim().is_empty()));
    tiers.retain(|tier| !tier.intervals.is_empty());
    let has_labels = !tiers.is_empty();
    // Beside a tier called just `words` or `text`, the others annotate that same speech.
    let is_general = |tier: &Tier| {
        tier.speaker.is_none() && [Role::Words, Role::Utterances].contains(&tier.role)
    };
    let has_general = tiers.iter().any(is_general);
    tiers.retain(|tier| tier.role != Role::Other && !(has_general && tier.role == Role::Unknown));
    if has_labels && tiers.is_empty() {
        return None;
    }
    let mut lanes = BTreeMap::<_, (Vec<Interval>, Vec<Interval>)>::new();
    for Tier { role, speaker, lane, mut intervals } in tiers {
        intervals.sort_by(|a, b| a.start.total_cmp(&b.start));
        let (turns, words) = lanes.entry((lane, speaker)).or_default();
        let kept = if role == Role::Words { words } else { turns };
        // `sentence` beside `phrase` is the same speech again; two tiers of one name are not.
        if kept.is_empty() || role == Role::Unknown {
            kept.append(&mut intervals);
        }
    }
    let mut utterances = Vec::new();
    for ((_, speaker), (turns, words)) in lanes {
        let by_speaker = |utterance| Utterance { speaker: speaker.clone(), ..utterance };
        utterances.extend(nest(turns, words).into_iter().map(by_speaker));
    }
    utterances.sort_by(|a, b| a.start.unwrap_or_default().total_cmp(&b.start.unwrap_or_default()));
    Some(utterances.into_iter().collect())
}

/// Puts each word in the turn that holds its middle. Words outside any turn make their own.
fn nest(turns: Vec<Interval>, words: Vec<Interval>) -> Vec<Utterance> {
    let untimed = |turn: &Interval| Utterance {
        start: Some(turn.start),
        end: Some(turn.end),
        ..Utterance::from_text(one_line(&turn.label))
    };
    if words.is_empty() {
        return from_rows(turns.iter().map(|turn| Row::from(untimed(turn))).collect()).utterances;
    }
    // Further lines of a word's label annotate it.
    let word = |i: &Interval| {
        Word::timed(i.label.trim().lines().next().unwrap_or_default().trim(), i.start, i.end)
    };
    let is_pause = |word: &Word| PAUSES.iter().any(|pause| pause.eq_ignore_ascii_case(&word.text));
    let mut words = words.iter().peekable();
    let mut take_until = |time: f64| -> Vec<Word> {
        std::iter::from_fn(|| words.next_if(|word| word.start.midpoint(word.end) < time))
            .map(word)
            .collect()
    };
    let loose = |mut words: Vec<Word>| {
        words.retain(|word| !is_pause(word));
        let pause = |a: &Word, b: &Word| b.start.zip(a.end).map_or(0.0, |(start, end)| start - end);
        // Cut at pauses, so that other speakers' turns can fall between.
        let runs = words.chunk_by(|a, b| pause(a, b) < 1.0);
        runs.map(|run| Utterance::from_words(run.to_vec())).collect::<Vec<_>>()
    };
    let mut utterances = Vec::new();
    for turn in &turns {
        utterances.extend(loose(take_until(turn.start)));
        let (mut inside, mut utterance) = (take_until(turn.end), untimed(turn));
        if inside.len() != turn.label.split_whitespace().count() {
            inside.retain(|word| !is_pause(word));
        }
        if !inside.is_empty() {
            utterance.content = Content::Words(inside);
        }
        utterances.push(utterance);
    }
    utterances.extend(loose(take_until(f64::INFINITY)));
    utterances
}
