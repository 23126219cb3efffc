//! Tells from their names which tiers hold speech, and whose, and makes utterances of them.

use std::collections::BTreeMap;

use foldhash::HashMap;
use normalize::basic_word;

use crate::assemble::{Row, from_rows};
use crate::error::quoted;
use crate::layout::one_line;
use crate::{Content, Malformed, Transcript, Utterance, Word};

const WORDS: &str = "word words wrd wor ort mot mots wort palabra palabras";
const UTTERANCES: &str = "utterance utterances utt phrase phrases sentence sentences text tx \
    transcript transcription orthography ortho speech ipu default";
const OTHERS: &str = "phone phones phon phoneme phonemes phn phonetic ipa mau kan syllable syllables \
    syll segment segments tone tones pitch vowel vowels silences note notes comment comments \
    translation ft gloss glosses ge pos morph morphemes gesture gestures gaze event events ref \
    vot stress pause pauses noise noises breath breaths laughter topic topics";

const NO_SPEECH: &str =
    "no tier holds speech; name that tier `words`, `utterances` or after its speaker";

/// How many tiers without a speaker another is held against.
const MOST_GENERAL_TIERS: usize = 8;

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

#[derive(PartialEq)]
pub(super) struct Interval {
    pub start: f64,
    pub end: f64,
    pub label: String,
}

pub(super) struct Tier {
    pub name: String,
    pub role: Role,
    pub speaker: Option<String>,
    /// Tells a speaker's tiers apart, where there are several to allow for overlap.
    pub lane: usize,
    pub intervals: Vec<Interval>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It shares a boundary with the speech, lies within one word, or repeats it.
    Describes,
    Crosses,
    InPause,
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
        let speaker = (!speaker.is_empty()).then(|| speaker.to_owned());
        Self { name: name.to_owned(), role, speaker, lane, intervals }
    }

    /// How a label of another tier lies to the speech of this one.
    fn fit(&self, label: &Interval) -> Fit {
        const SAME_TIME: f64 = 0.002;
        let spoken_at = |time: f64| {
            let latest =
                self.intervals[..self.intervals.partition_point(|i| i.start <= time)].last();
            latest.filter(|interval| time < interval.end && !is_pause(interval.label.trim()))
        };
        let (first, last) = (spoken_at(label.start + SAME_TIME), spoken_at(label.end - SAME_TIME));
        let within = |word: &Interval| self.role == Role::Words && label.end <= word.end;
        let is_repeated = |speech: &Interval| {
            let [a, b] = [speech, label].map(|i| i.label.split_whitespace().next().map(basic_word));
            a == b
        };
        let middle = spoken_at(label.start.midpoint(label.end));
        if first.is_some_and(|first| label.start - first.start < SAME_TIME || within(first))
            || last.is_some_and(|last| last.end - label.end < SAME_TIME)
            || first.into_iter().chain(middle).any(is_repeated)
        {
            Fit::Describes
        } else if middle.is_some() {
            Fit::Crosses
        } else {
            Fit::InPause
        }
    }
}

fn role(word: &str) -> Option<Role> {
    let lists = [(WORDS, Role::Words), (UTTERANCES, Role::Utterances), (OTHERS, Role::Other)];
    let names =
        |list: &str| list.split(' ').any(|name| name.eq_ignore_ascii_case(word.trim_matches('"')));
    lists.into_iter().find(|(list, _)| names(list)).map(|(_, role)| role)
}

fn is_pause(label: &str) -> bool {
    PAUSES.iter().any(|pause| pause.eq_ignore_ascii_case(label))
}

/// Beside a tier called just `words` or `text`, one whose name tells nothing either annotates that
/// speech or is another speaker's. Where most of its labels lie tells which.
fn role_beside(general: &[&Tier], tier: &Tier) -> Result<Role, Malformed> {
    let fit = |label| general.iter().map(|speech| speech.fit(label)).min().unwrap_or(Fit::InPause);
    let mut fits: Vec<Fit> = tier.intervals.iter().map(fit).collect();
    fits.sort_unstable();
    match fits[fits.len() / 2] {
        Fit::Describes => Ok(Role::Other),
        Fit::InPause => Ok(Role::Unknown),
        Fit::Crosses => Err(Malformed::whole(format_args!(
            "the tier {} may be a speaker's, or notes on {}; end its name in ` - utterances` or ` - notes`",
            quoted(&tier.name),
            quoted(&general[0].name)
        ))),
    }
}

/// Keeps the tiers that hold speech.
fn retain_speech(tiers: &mut Vec<Tier>) -> Result<(), Malformed> {
    let is_general = |tier: &&Tier| {
        tier.speaker.is_none() && [Role::Words, Role::Utterances].contains(&tier.role)
    };
    let general: Vec<&Tier> = tiers.iter().filter(is_general).take(MOST_GENERAL_TIERS).collect();
    let role = |tier: &Tier| match tier.role {
        Role::Unknown => role_beside(&general, tier),
        role => Ok(role),
    };
    let mut roles = tiers.iter().map(role).collect::<Result<Vec<_>, _>>()?.into_iter();
    let has_labels = !tiers.is_empty();
    tiers.retain(|_| roles.next() != Some(Role::Other));
    if has_labels && tiers.is_empty() { Err(Malformed::whole(NO_SPEECH)) } else { Ok(()) }
}

/// The utterances of all speakers, in order of time.
pub(super) fn transcript(mut tiers: Vec<Tier>) -> Result<Transcript, Malformed> {
    for Tier { intervals, .. } in &mut tiers {
        intervals.retain(|interval| !interval.label.trim().is_empty());
        intervals.sort_by(|a, b| a.start.total_cmp(&b.start));
    }
    tiers.retain(|tier| !tier.intervals.is_empty());
    tiers.dedup_by(|a, b| {
        (&a.name, &a.speaker, &a.intervals) == (&b.name, &b.speaker, &b.intervals)
    });
    retain_speech(&mut tiers)?;
    let mut lanes = BTreeMap::<_, (Vec<Interval>, Vec<Interval>)>::new();
    let mut namesakes = HashMap::<String, usize>::default();
    for Tier { name, role, speaker, lane, mut intervals } in tiers {
        let earlier = *namesakes.entry(name).and_modify(|count| *count += 1).or_default();
        let (turns, words) = lanes.entry((earlier, lane, speaker)).or_default();
        let kept = if role == Role::Words { words } else { turns };
        // `sentence` beside `phrase` is the same speech again; two tiers of one name are not.
        if kept.is_empty() || role == Role::Unknown {
            kept.append(&mut intervals);
        }
    }
    let mut utterances = Vec::new();
    for ((_, _, speaker), (turns, words)) in lanes {
        let by_speaker = |utterance| Utterance { speaker: speaker.clone(), ..utterance };
        utterances.extend(nest(turns, words).into_iter().map(by_speaker));
    }
    utterances.sort_by(|a, b| a.start.unwrap_or_default().total_cmp(&b.start.unwrap_or_default()));
    Ok(utterances.into_iter().collect())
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
    let mut words = words.iter().peekable();
    let mut take_until = |time: f64| -> Vec<Word> {
        std::iter::from_fn(|| words.next_if(|word| word.start.midpoint(word.end) < time))
            .map(word)
            .collect()
    };
    let loose = |mut words: Vec<Word>| {
        words.retain(|word| !is_pause(&word.text));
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
            inside.retain(|word| !is_pause(&word.text));
        }
        if !inside.is_empty() {
            utterance.content = Content::Words(inside);
        }
        utterances.push(utterance);
    }
    utterances.extend(loose(take_until(f64::INFINITY)));
    utterances
}
