//! Seeded round trips, and seeded damage to every sample.

use model::{Doubt, Span, Timing};
use proptest::collection::vec;
use proptest::option::{of, weighted};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use transcript::{Content, Document, Format, Transcript, Utterance, Word, parse, render};

use crate::outline;
use crate::readers::SAMPLES;

const TIMED: [Format; 6] =
    [Format::Stm, Format::Ctm, Format::Srt, Format::Vtt, Format::TextGrid, Format::Eaf];

/// Words that mean something in one format or another.
const WORDS: &[&str] = &[
    "red",
    "Kite.",
    "café",
    "42",
    "1",
    "<unk>",
    "a<b",
    "R&D",
    "&c;",
    "\"hi\"",
    "it's",
    "-->",
    "=",
    "!",
    ";;x",
    "(uh)",
    "[1]",
    "NOTE",
    "sil",
    "[*]",
    "NaN",
    "\\",
    "12:30",
    "antidisestablishmentarianism-and-then-some-more-of-it",
];

const DAMAGE: &[&str] = &[
    "",
    "\n",
    "\n\n",
    "\t",
    " ",
    "\"",
    ",",
    ":",
    "-",
    "<",
    ">",
    "&",
    "[",
    "]",
    "{",
    "}",
    "=",
    "é",
    "語",
    "\u{a0}",
    "-->",
    "9999999999",
    "1e308",
    "-1",
    "nan",
    "0",
    "null",
    "<00:00.1>",
    "<ALT>",
    "{\\",
];

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

fn speaker() -> impl Strategy<Value = Option<String>> {
    of(select(&["MOT", "A&B", "\"Bo\"", "words", "spk-2"][..]).prop_map(str::to_owned))
}

/// Times in any order, some missing, some equal.
fn unruly() -> impl Strategy<Value = Transcript> {
    let span = || {
        let span = (0..80_u32, 0..4_u32)
            .prop_map(|(start, length)| (f64::from(start) / 1.7, f64::from(start + length) / 1.7));
        weighted(0.7, span).prop_map(Option::unzip)
    };
    let word = (select(WORDS), span(), of(0.0..1.0), any::<bool>()).prop_map(
        |(text, (start, end), confidence, is_doubted)| {
            let timing = Timing::given(start, end);
            let timing = if is_doubted { timing.doubted(Doubt::Stated) } else { timing };
            Word::new(text, timing).with_confidence(confidence)
        },
    );
    let utterance = (vec(word, 0..12), span(), speaker(), of("[a-z0-9]{1,3}"), of("[AB]"))
        .prop_map(|(words, (start, end), speaker, id, channel)| {
            let mut spoken = Utterance::from_words(words);
            if spoken.words().is_empty() {
                spoken.content = Content::default();
            }
            spoken.timing = Timing::given(start.or(spoken.start()), end.or(spoken.end()));
            spoken.id = id;
            spoken.with_speaker(speaker).with_source(channel.as_ref().map(|_| "f".into()), channel)
        });
    let untranscribed = of(vec(Just(Span { start: 0.1, end: 2.5 }), 0..2));
    (vec(utterance, 0..6), of("[a-z]{2}"), untranscribed).prop_map(
        |(utterances, language, untranscribed)| {
            let mut transcript =
                Transcript::from_iter(utterances).with_language(language.map(Into::into));
            transcript.untranscribed = untranscribed;
            transcript
        },
    )
}

/// Words that follow one another, in whole milliseconds.
fn orderly() -> impl Strategy<Value = Transcript> {
    vec((speaker(), vec((select(WORDS), 0..300_u32, 1..500_u32), 1..8)), 1..6).prop_map(|turns| {
        let mut now = 0;
        let mut word = |(text, pause, length): (&str, u32, u32)| {
            now += pause + length;
            Word::timed(text, f64::from(now - length) / 1e3, f64::from(now) / 1e3)
        };
        let turn = |(speaker, words): (_, Vec<_>)| {
            Utterance::from_words(words.into_iter().map(&mut word).collect()).with_speaker(speaker)
        };
        turns.into_iter().map(turn).collect()
    })
}

fn words(transcript: &Transcript) -> Vec<Word> {
    transcript.utterances.iter().flat_map(|utterance| utterance.words().into_owned()).collect()
}

fn texts(transcript: &Transcript) -> Vec<String> {
    words(transcript).into_iter().map(|word| word.text).collect()
}

fn round_trip(transcript: &Transcript, format: Format) -> Transcript {
    let written = render(transcript, format, "f").unwrap();
    parse(&written, format).unwrap_or_else(|fault| panic!("{fault}\n{written}"))
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn timed_json_keeps_everything(transcript in unruly()) {
        prop_assert_eq!(round_trip(&transcript, Format::Json), transcript);
    }

    #[test]
    fn no_writer_drops_a_word(transcript in unruly().prop_filter("timed", Transcript::is_timed)) {
        let mut expected = texts(&transcript);
        expected.sort();
        for format in TIMED.into_iter().chain([Format::Text]) {
            let mut found = texts(&round_trip(&transcript, format));
            found.sort();
            prop_assert_eq!(&found, &expected, "{}", format);
        }
    }

    #[test]
    fn no_format_turns_a_guess_into_a_measurement(transcript in unruly().prop_filter("timed", Transcript::is_timed)) {
        let aligned = |transcript: &Transcript| {
            words(transcript).iter().filter(|word| word.status() == model::Status::Aligned).count()
        };
        for format in TIMED.into_iter().chain([Format::Chat]) {
            let has_word_times = transcript.utterances.iter().any(Utterance::has_word_times);
            let kept = aligned(&round_trip(&transcript, format));
            prop_assert!(!has_word_times || kept <= aligned(&transcript), "{}", format);
        }
    }

    #[test]
    fn orderly_speech_keeps_its_order_and_times(transcript in orderly()) {
        for format in TIMED {
            prop_assert_eq!(texts(&round_trip(&transcript, format)), texts(&transcript), "{}", format);
        }
        prop_assert_eq!(words(&round_trip(&transcript, Format::Ctm)), words(&transcript));
        for format in [Format::TextGrid, Format::Eaf] {
            prop_assert_eq!(outline(&round_trip(&transcript, format)), outline(&transcript), "{}", format);
        }
    }
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn damage_gives_a_transcript_or_a_fault_inside_the_file(
        (format, sample, _) in select(SAMPLES),
        edits in vec((any::<Index>(), 0..6_usize, select(DAMAGE)), 1..5),
        kept in weighted(0.2, any::<Index>()),
    ) {
        let mut text: Vec<char> = sample.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(text.len() + 1);
            text.splice(at..(at + removed).min(text.len()), inserted.chars());
        }
        text.truncate(kept.map_or(usize::MAX, |kept| kept.index(text.len() + 1)));
        let text: String = text.into_iter().collect();
        for format in [format, Format::detect(&text).unwrap_or(format)] {
            match Document::new(text.clone(), format) {
                Ok(document) => Format::ALL.into_iter().for_each(|to| drop(render(document.transcript(), to, "f"))),
                Err(fault) => prop_assert!(fault.line <= Some(1 + text.matches(['\n', '\r']).count()), "{}", fault),
            }
        }
    }
}
