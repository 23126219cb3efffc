//! A tier, and what its name says that it holds.

use model::Span;

const WORDS: &str = "word words wrd wor ort mot mots wort palabra palabras";
const UTTERANCES: &str = "utterance utterances utt phrase phrases sentence sentences text tx txt \
    trs transcript transcription orthography ortho orth speech ipu default";
const OTHERS: &str = "phone phones phon phoneme phonemes phn phonetic ipa mau kan syllable syllables \
    syll segment segments tone tones pitch vowel vowels silences note notes comment comments \
    translation ft gloss glosses ge pos morph morphemes gesture gestures gaze event events ref \
    vot stress pause pauses noise noises breath breaths laughter topic topics";
/// In capitals, this is not French for a word, but TalkBank's code for a mother.
const MOTHER: &str = "MOT";

/// What aligners call a pause in a tier of words.
const PAUSES: [&str; 7] = ["sil", "sp", "<sil>", "<eps>", "<p:>", "{sl}", "#"];

/// The tier that marks words whose times were not measured, and its labels.
pub(super) const DOUBTS: &str = "doubts";
pub(super) const ESTIMATED: &str = "estimated";
pub(super) const UNALIGNED: &str = "unaligned";
/// Nor had the word's utterance a time.
pub(super) const UNALIGNED_LINE: &str = "unaligned line";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Words,
    Utterances,
    Doubts,
    /// Its name tells nothing, so it may be a speaker's.
    Unknown,
    Other,
}

#[derive(PartialEq)]
pub(super) struct Interval {
    pub span: Span,
    pub label: String,
}

pub(super) struct Tier {
    pub name: String,
    pub role: Role,
    pub speaker: Option<String>,
    /// Tells a speaker's tiers apart, where there are several to allow for overlap.
    pub layer: usize,
    /// In order of time. None is blank.
    pub intervals: Vec<Interval>,
}

impl Tier {
    /// Reads `words`, `Ann - words`, `Ann - words 2`, `words@Ann` and plain `Ann`.
    pub fn named(name: &str, mut intervals: Vec<Interval>) -> Self {
        intervals.retain(|interval| !interval.label.trim().is_empty());
        intervals.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        let name = name.trim();
        let numbered =
            name.rsplit_once(' ').and_then(|(name, layer)| Some((name, layer.parse().ok()?)));
        let (stem, layer) = numbered.unwrap_or((name, 1));
        // WebMAUS marks the tiers that it has timed: `ORT-MAU`, `KAN-MAU`.
        let stem = stem.strip_suffix("-MAU").filter(|stem| role(stem).is_some()).unwrap_or(stem);
        let suffixed = stem.rsplit_once([' ', '-', '_', '/']);
        let prefixed = stem.split_once(['@', '-', '_']).map(|(role, speaker)| (speaker, role));
        let mut readings = [Some(("", stem)), suffixed, prefixed].into_iter().flatten();
        let known = readings.find_map(|(speaker, word)| Some((speaker, role(word)?, layer)));
        let (speaker, role, layer) = known.unwrap_or((name, Role::Unknown, 1));
        let speaker = speaker.strip_suffix(" -").unwrap_or(speaker).trim();
        let speaker = (!speaker.is_empty()).then(|| speaker.to_owned());
        Self { name: name.to_owned(), role, speaker, layer, intervals }
    }
}

fn role(word: &str) -> Option<Role> {
    let lists = [
        (WORDS, Role::Words),
        (UTTERANCES, Role::Utterances),
        (DOUBTS, Role::Doubts),
        (OTHERS, Role::Other),
    ];
    let word = Some(word.trim_matches('"')).filter(|&word| word != MOTHER)?;
    let names = |list: &str| list.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    lists.into_iter().find(|(list, _)| names(list)).map(|(_, role)| role)
}

pub(super) fn is_pause(label: &str) -> bool {
    PAUSES.iter().any(|pause| pause.eq_ignore_ascii_case(label.trim()))
}
