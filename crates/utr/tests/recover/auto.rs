//! `auto`, against each way in which a monotonic alignment fails.

use model::{Doubt, Millis, Status, Timing};
use utr::{Error, Miss, Options, Strategy, Token, TwoPass, Utterance};

use crate::{bottom, heard, line, recover, times, top, vocabulary};

fn auto(lines: &[&str], phrases: &[(u64, &str)]) -> Vec<Option<(u64, u64)>> {
    let lines: Vec<_> = lines.iter().map(|text| line(text)).collect();
    times(&recover(&lines, &heard(phrases), Strategy::Auto))
}

/// Turns of eight words, and their tokens, one turn every three seconds.
fn conversation(words: &[String]) -> (Vec<Utterance<'_>>, Vec<Token<'_>>) {
    let turns = words.chunks(8).zip(["A", "B"].into_iter().cycle());
    let utterances =
        turns.map(|(turn, speaker)| Utterance::new(speaker, turn.iter().map(String::as_str)));
    let start = |index: u64| index / 8 * 3000 + index % 8 * 300;
    let tokens =
        (0..).zip(words).map(|(index, word)| Token::new(word, start(index), start(index) + 300));
    (utterances.collect(), tokens.collect())
}

fn turn(index: usize) -> Option<(u64, u64)> {
    Some((index as u64 * 3000, index as u64 * 3000 + 2400))
}

#[test]
fn crossing_speech_is_timed_for_both_speakers() {
    let phrases = [(0, "we drove up north for a whole week"), (750, "never liked that road")];
    for second in ["B: +< never liked that road", "B: never liked that road"] {
        let found = auto(&["A: we drove up north for a whole week", second], &phrases);
        assert_eq!(found, [Some((0, 2400)), Some((750, 1950))]);
    }
}

#[test]
fn a_repeated_word_goes_to_the_line_that_is_near_it_in_time() {
    let found = auto(
        &["A: no", "B: no thanks", "A: no way"],
        &[(0, "no"), (4000, "no thanks"), (9000, "no"), (20000, "no way")],
    );
    assert_eq!(found, [Some((0, 300)), Some((4000, 4600)), Some((20000, 20600))]);
}

#[test]
fn lines_that_are_all_alike_take_their_tokens_in_turn() {
    for count in [2, 3, 4, 5, 6, 7, 8, 9, 20, 200] {
        let lines: Vec<_> = ["A: no", "B: no"].into_iter().cycle().take(count).collect();
        let phrases: Vec<_> = (0..count as u64).map(|index| (index * 1500, "no")).collect();
        let expected: Vec<_> =
            phrases.iter().map(|&(start, _)| Some((start, start + 300))).collect();
        assert_eq!(auto(&lines, &phrases), expected);
    }
}

#[test]
fn one_token_serves_one_utterance() {
    let found = recover(
        &["A: hello there bye", "B: bye"].map(line),
        &heard(&[(0, "hello there bye")]),
        Strategy::Auto,
    );
    assert_eq!(
        found.iter().map(|timing| timing.timing.status()).collect::<Vec<_>>(),
        [Status::Aligned, Status::Estimated]
    );
}

#[test]
fn a_hallucination_stretches_no_bullet() {
    let looping = ["thank you"; 20].join(" ");
    let phrases = [(0, "that was kind of"), (20000, &*looping), (50000, "shall we begin")];
    let found = auto(&["A: that was kind of you", "B: shall we begin"], &phrases);
    assert!(found[0].unwrap().1 < 2200, "{found:?}");
    assert_eq!(found[1], Some((50000, 50900)));
}

#[test]
fn a_stretch_that_the_recogniser_dropped_is_estimated() {
    let words = vocabulary(0..240);
    let (utterances, mut tokens) = conversation(&words);
    tokens.drain(80..120);
    for (index, timing) in recover(&utterances, &tokens, Strategy::Auto).iter().enumerate() {
        if (10..15).contains(&index) {
            assert!(matches!(timing.timing, Timing::Estimated(_, Doubt::BetweenNeighbours)));
            assert!(
                timing.timing.span().unwrap().start.abs_diff(turn(index).unwrap().0) < 1000,
                "{timing:?}"
            );
        } else {
            assert_eq!(times(&[*timing])[0], turn(index));
        }
    }
}

#[test]
fn a_token_that_absorbs_silence_is_trimmed() {
    let words = vocabulary(0..160);
    let (utterances, mut tokens) = conversation(&words);
    for (index, token) in (0..).zip(&mut tokens) {
        let pauses = index / 8 * 3000;
        let absorbed = if index > 0 && index % 8 == 0 { 3600 } else { 0 };
        token.span =
            Millis { start: token.span.start + pauses - absorbed, end: token.span.end + pauses };
    }
    for (index, time) in (0..).zip(times(&recover(&utterances, &tokens, Strategy::Auto))) {
        assert!(time.unwrap().0.abs_diff(index * 6000) <= 300, "{index}: {time:?}");
    }
}

#[test]
fn numbers_and_compounds_match_however_they_are_written() {
    let lines = [
        "A: nineteen eighty four",
        "B: icecream",
        "A: a lot",
        "B: 42",
        "A: 你好 世界",
        "B: well-known",
    ];
    let phrases = [
        (0, "1984"),
        (2000, "ice cream"),
        (4000, "alot"),
        (6000, "forty two"),
        (8000, "你 好世界"),
        (10000, "well known"),
    ];
    let found = recover(&lines.map(line), &heard(&phrases), Strategy::Auto);
    assert!(found.iter().all(|timing| matches!(timing.timing, Timing::Measured(_))), "{found:?}");
    let expected =
        [(0, 300), (2000, 2600), (4000, 4300), (6000, 6600), (8000, 8600), (10000, 10600)];
    assert_eq!(times(&found), expected.map(Some));
}

#[test]
fn a_line_out_of_order_is_reported_and_moves_no_other() {
    let words = vocabulary(0..320);
    for (from, to) in [(5, 30), (30, 5)] {
        let (mut utterances, tokens) = conversation(&words);
        let mut expected: Vec<_> = (0..40).map(turn).collect();
        let moved = utterances.remove(from);
        utterances.insert(to, moved);
        let heard = expected.remove(from).map(|(start, end)| Millis { start, end });
        expected.insert(to, None);
        let found = recover(&utterances, &tokens, Strategy::Auto);
        assert_eq!(times(&found), expected);
        assert_eq!((found[to].miss, found[to].heard), (Some(Miss::OutOfOrder), heard));
    }
}

#[test]
fn swapped_neighbours_both_keep_their_speech() {
    let lines = ["A: what did you see", "A: tell me more", "B: a heron", "B: it was fishing"];
    let found = auto(
        &lines,
        &[
            (0, "what did you see"),
            (1500, "a heron"),
            (2200, "tell me more"),
            (4000, "it was fishing"),
        ],
    );
    assert_eq!(found, [(0, 1200), (1500, 3100), (1500, 2100), (4000, 4900)].map(Some));
}

#[test]
fn bullets_are_kept_and_choose_between_repeats() {
    let given =
        Utterance { bullet: Some(Millis { start: 9000, end: 9950 }), ..line("A: say it again") };
    let tokens = heard(&[
        (0, "say it again"),
        (1500, "red kite"),
        (9000, "say it again"),
        (10500, "red kite"),
        (30000, "red kite"),
    ]);
    let found = recover(&[given, line("B: red kite")], &tokens, Strategy::Auto);
    assert_eq!(times(&found), [Some((9000, 9950)), Some((10500, 11100))]);
    assert!(matches!(found[0].timing, Timing::Given(_)));
}

#[test]
fn an_unheard_overlap_starts_at_its_mark() {
    let words = vocabulary(0..30);
    let text = words.join(" ");
    let host = Utterance { overlap: top(12), ..Utterance::new("A", text.split(' ')) };
    let found = recover(
        &[host, Utterance { overlap: bottom(), ..line("B: mhm") }],
        &heard(&[(0, &text)]),
        Strategy::Auto,
    );
    assert!(found[1].timing.span().unwrap().start.abs_diff(3600) < 400, "{found:?}");
}

#[test]
fn an_excerpt_is_found_in_a_long_recording() {
    let words = vocabulary(0..4000);
    let (utterances, tokens) = conversation(&words);
    let found = recover(&utterances[300..305], &tokens, Strategy::Auto);
    assert_eq!(times(&found), (300..305).map(turn).collect::<Vec<_>>());
}

#[test]
fn text_beyond_the_recording_gets_no_time() {
    let words = vocabulary(0..800);
    let (utterances, tokens) = conversation(&words);
    let found = recover(&utterances, &tokens[..160], Strategy::Auto);
    assert_eq!(times(&found[..20]), (0..20).map(turn).collect::<Vec<_>>());
    assert!(found[20..].iter().all(|timing| timing.miss == Some(Miss::NoRoom)));
}

#[test]
fn the_wrong_recording_is_refused_by_every_strategy() {
    let (ours, theirs) = (vocabulary(0..400), vocabulary(400..800));
    let short =
        (vec![line("A: the kettle is boiling")], heard(&[(0, "shares of the company fell")]));
    for (utterances, tokens) in [(conversation(&ours).0, conversation(&theirs).1), short] {
        for strategy in [Strategy::Auto, Strategy::Global, Strategy::TwoPass(TwoPass::default())] {
            let found = utr::recover(&utterances, &tokens, &Options { strategy, duration: None });
            assert_eq!(found, Err(Error::WrongRecording));
        }
    }
}

#[test]
fn a_recording_with_no_recognised_word_gives_no_time() {
    let found = recover(&["A: hello", "B: hi"].map(line), &[], Strategy::Auto);
    assert_eq!(times(&found), [None, None]);
}
