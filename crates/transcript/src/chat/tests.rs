use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use model::{Millis, OverlapMark, Span, Status, Timing, Transcript};

const HEAD: &str =
    "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI Child\n@ID:\teng|x|CHI|||||Child|||\n";

fn parse(text: &str) -> Document {
    Document::parse(text.replace('•', "\u{15}")).unwrap()
}

fn utterance(tier: &str) -> Utterance {
    parse(&format!("*CHI:\t{tier}\n")).utterances()[0].clone()
}

fn joined<'a>(words: impl Iterator<Item = &'a Word>) -> String {
    words.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn edited(text: &str, change: impl FnOnce(&mut Editor)) -> String {
    let document = parse(text);
    let mut editor = document.edit();
    change(&mut editor);
    editor.finish().replace('\u{15}', "•")
}

fn bullet(start: u64, end: u64) -> Option<Millis> {
    Some(Span { start, end })
}

#[test]
fn timing_and_morphology_see_different_words() {
    for (tier, timing, mor) in [
        (
            "+< &-um <you want> [/] you wan(t) tea , dear ? [+ q]",
            "um you want you want tea dear",
            "you want tea , dear",
        ),
        ("&+fr &~gaga xxx Yyy 0is &=laughs &*INV:mhm (.) (1:02.5) 0 go.", "go", "go"),
        ("he goed [: went off] [* m] „ so [e] ‡ now .", "he goed so now", "he went off „ ‡ now"),
        ("a [: b] [*] [//] <c <d e> [?]> [/-] “f g” [= h] .", "a c d e f g", "f g"),
        (
            "&=coughs [/] b@l gato@s:spa run$v ice+cream no:: +...",
            "b gato run icecream no",
            "b gato run icecream no",
        ),
        ("⌈2°yes°⌉2 ↫b-b↫boy New_York ⌊&=in ⌋ →", "yes boy New_York", "yes boy New_York"),
        ("at 5 p.m, for $1,000+/.", "at 5 p.m for $1,000", "at 5 p.m , for $1,000"),
    ] {
        let utterance = utterance(tier);
        assert_eq!(joined(utterance.timing_words()), timing, "{tier}");
        assert_eq!(joined(utterance.mor_words()), mor, "{tier}");
    }
    let omitted = parse("@Options:\tCA, bullets\n*A:\tit (is) (be)caus(e)\n");
    assert_eq!(joined(omitted.utterances()[0].timing_words()), "it because");
}

#[test]
fn marks_and_bullets_are_found() {
    let found = utterance("+< [- spa] a •0_5•\n\tb ⌈2 c ⌉2 ⌊d⌋ +//? [+ x] •5_9•");
    assert!(found.overlap.is_lazy);
    assert_eq!(found.overlap.top, [OverlapMark { index: Some(2), words_before: 2 }]);
    assert_eq!(found.overlap.bottom, [OverlapMark { index: None, words_before: 3 }]);
    assert_eq!((found.bullet, found.extent()), (bullet(5, 9), bullet(0, 9)));
    assert_eq!(
        (found.language.as_deref(), found.terminator.as_deref()),
        (Some("spa"), Some("+//?"))
    );
    assert_eq!(utterance("a . •%snd:\"b_c\"_1_2•").bullet, bullet(1, 2));
    assert_eq!(utterance("a •1_2• b .").bullet, None);
}

#[test]
fn a_tier_that_does_not_fit_is_not_used() {
    assert_eq!(
        utterance("a , b .\n%mor:\tun#v|a cm|cm pro:sub|b~aux|c .").mor_tags().unwrap(),
        ["v", "cm", "pro:sub"]
    );
    assert_eq!(utterance("a b .\n%mor:\tn|a .").mor_tags(), None);
    assert_eq!(
        utterance("a , b .\n%wor:\ta , b •1_2• .").wor_times().unwrap(),
        [None, bullet(1, 2)]
    );
    assert_eq!(utterance("a b .\n%wor:\ta •1_2• .").wor_times(), None);
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let clean = format!("{HEAD}*CHI:\tone\n\ttwo .\n%com:\tx\n*CHI:\tthree .\n@End\n");
    for variant in [
        format!("\u{feff}{clean}"),
        format!("*** My notes\n\n{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n"),
        clean.replace('\t', "    "),
        clean.replace("\n\t", "\n"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(parse(&variant).to_transcript(), parse(&clean).to_transcript(), "{variant:?}");
        assert_eq!(edited(&variant, |_| {}), variant);
    }
}

#[test]
fn an_utterance_is_never_passed_over() {
    for line in ["*CHI hello there: you .", "CHI:\thello .", "and then some ."] {
        let text = format!("{HEAD}*CHI:\tone .\n{line}\n%wor:\tits own\n*CHI:\ttwo .\n");
        assert_eq!(Document::parse(&text).unwrap_err().line, Some(7));
        let around = Document::parse_around_faults(text).unwrap();
        assert_eq!((around.faults().len(), around.utterances().len()), (1, 2));
        assert!(around.utterances()[0].tiers.is_empty());
    }
    assert!(Document::parse("hello\n").unwrap_err().cause.contains("not CHAT"));
}

#[test]
fn edits_touch_nothing_else() {
    let before = "@Begin\r\n@ID:\tx\r\n@Birth of A:\ty\r\n@Date:\tz\r\n*A:\ta  •1_2• , b .\r\n%gra:\t1\r\n\t2\r\n*A:\tdon't go . •3_4•\r\n%wor:\told\r\n%com:\tc\r\n@End";
    let after = edited(before, |editor| {
        editor.set_wor(0, &[None, bullet(2, 3)]);
        editor.set_bullet(0, bullet(1, 3));
        editor.remove_inner_bullets(0);
        editor.remove_tier(0, "gra");
        editor.mark_estimated(0, Some("utr:auto"));
        editor.set_tier(1, "wor", "new");
        editor.set_bullet(1, None);
        editor.replace(parse(before).utterances()[1].words[0].span.clone(), "do n't");
        editor.link_media("a,b");
    });
    assert_eq!(
        after,
        "@Begin\r\n@ID:\tx\r\n@Birth of A:\ty\r\n@Media:\ta_b, audio\r\n@Date:\tz\r\n*A:\ta , b . •1_3•\r\n%wor:\ta , b •2_3• .\r\n%xalign:\tutr:auto estimated\r\n*A:\tdo n't go .\r\n%wor:\tnew\r\n%com:\tc\r\n@End"
    );
}

#[test]
fn removing_a_bullet_joins_no_words() {
    assert_eq!(
        edited("*A:\ta •1_2•b•2_3•c .", |editor| editor.remove_inner_bullets(0)),
        "*A:\ta b c ."
    );
}

#[test]
fn linking_keeps_the_recordings_name_and_kind() {
    assert_eq!(
        edited("@Begin\n@Media:\ttea, video, unlinked\n", |e| e.link_media("x")),
        "@Begin\n@Media:\ttea, video\n"
    );
}

#[test]
fn an_estimate_is_not_read_as_a_measurement() {
    let text = "*A:\ta b . •0_1000•\n%xalign:\tmine:x note; utr:auto estimated\n";
    let words = parse(text).to_transcript().utterances[0].words().into_owned();
    assert_eq!((words[1].start(), words[1].status()), (Some(0.5), Status::Estimated));
    assert!(
        edited(text, |editor| editor.mark_estimated(0, None)).ends_with("%xalign:\tmine:x note\n")
    );
}

fn said(speaker: &str, text: &str, start: f64, end: f64) -> crate::Utterance {
    let timing = Timing::Given(Span { start, end });
    crate::Utterance::from_text(text).with_speaker(Some(speaker.to_owned())).with_timing(timing)
}

#[test]
fn other_transcripts_become_chat() {
    let utterances = vec![
        said("SPEAKER_01", "“Well, it’s 42 [noise] — in the U.S.?”", 0.0, 5.0),
        said("SPEAKER_01", "...", 9.0, 9.0),
        said("SPEAKER_01", "Yes!", 3.0, 4.0),
        said("Zoë Brown", "xx xxx", 1.0, 2.0),
    ];
    let text = from_transcript(
        &Transcript::from_iter(utterances).with_language(Some("en-US".into())),
        "talk",
    );
    let lines: Vec<_> = text.lines().map(|line| line.replace('\u{15}', "•")).collect();
    assert_eq!(lines[3], "@Participants:\tSPE01 SPEAKER_01 Participant, ZOB Zoë_Brown Participant");
    assert_eq!(
        lines[6..],
        [
            "@Media:\ttalk, audio",
            "*SPE01:\tWell , it's forty_two [= 42] &=noise in the U_S [= U.S] ? •0_3500•",
            "*ZOB:\t+< xx_ [= xx] xxx . •1000_2000•",
            "*SPE01:\tYes ! •3000_4000•",
            "*SPE01:\t0 +... •9000_9001•",
            "@End"
        ]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_file_can_still_be_read_and_edited(
        mutations in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[\\[\\]<>()&+*%@:.,0 \t\r\n\u{15}⌈⌊↫é-]{0,3}"), 1..12),
    ) {
        let seed = format!("{HEAD}*CHI:\t+< &-um <a b> [/] c [: d e] ⌈2 f ⌉2 (.) , g \u{15}1_2\u{15}\n\th ? [+ q] \u{15}1_5\u{15}\n%mor:\tn|a .\n%wor:\ta \u{15}1_2\u{15} .\n*CHI:\t&*A:b é .\n@End\n");
        let mut text: Vec<char> = seed.chars().collect();
        for (at, removed, inserted) in mutations {
            let at = at.index(text.len());
            text.splice(at..(at + removed).min(text.len()), inserted.chars());
        }
        let text = String::from_iter(text);
        if let Ok(document) = Document::parse(text.as_str()) {
            prop_assert_eq!(document.edit().finish(), text);
            let mut editor = document.edit();
            for (index, utterance) in document.utterances().iter().enumerate() {
                prop_assert!(utterance.mor_tags().is_none_or(|tags| tags.len() <= utterance.mor_words().count()));
                editor.set_bullet(index, bullet(7, 8));
                editor.remove_inner_bullets(index);
                editor.set_wor(index, &[bullet(7, 8)]);
            }
            editor.link_media("m");
            let changed = Document::parse(editor.finish()).unwrap();
            prop_assert_eq!(changed.to_transcript().utterances.len(), document.utterances().len());
            prop_assert!(changed.utterances().iter().all(|utterance| utterance.bullet == bullet(7, 8)));
        }
    }

    #[test]
    fn each_imported_word_keeps_its_own_time(texts in prop::collection::vec("[ -~é°’⌈↫。]{0,3}k[ -~]{0,3}", 1..6)) {
        let time = |index| index as f64;
        let words = texts.iter().enumerate().map(|(i, text)| crate::Word::timed(text, time(i), time(i + 1)));
        let utterances = vec![crate::Utterance::from_words(words.collect())];
        let text = from_transcript(&Transcript::from_iter(utterances), "m");
        let read = parse(&text).to_transcript();
        let words = read.utterances[0].words();
        prop_assert_eq!(words.len() + text.matches(" &=").count() + text.matches("\t&=").count(), texts.len(), "{}", text);
        prop_assert!(words.iter().all(|word| word.status() == Status::Aligned), "{}", text);
    }
}
