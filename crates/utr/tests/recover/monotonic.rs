//! `global` and `two-pass`.

use model::Millis;
use utr::{Miss, Strategy, Token, TwoPass, Utterance};

use crate::{bottom, heard, line, recover, times, top};

#[test]
fn a_missing_utterance_does_not_starve_later_ones() {
    // A matcher that walked forward would take the late "the" and "dog" for the second line.
    let lines =
        ["A: good morning", "B: the dog", "A: we walked far", "B: past the mill", "A: my dog swam"];
    let tokens = heard(&[
        (0, "good morning"),
        (2000, "we walked far"),
        (4000, "past the mill"),
        (6000, "my dog swam"),
    ]);
    for strategy in [Strategy::Global, Strategy::TwoPass(TwoPass::default()), Strategy::Auto] {
        let found = times(&recover(&lines.map(line), &tokens, strategy));
        assert_eq!(found[2..], [Some((2000, 2900)), Some((4000, 4900)), Some((6000, 6900))]);
    }
}

#[test]
fn global_is_exact_but_for_case_and_punctuation() {
    let lines = ["A: ÉCOLE New_York", "B: gonna", "A: fine"].map(line);
    let found = recover(&lines, &heard(&[(0, "École, new York. gona fine")]), Strategy::Global);
    assert_eq!(times(&found), [Some((0, 900)), None, Some((1200, 1500))]);
    assert_eq!(found[1].miss, Some(Miss::NotRecognised));
}

#[test]
fn global_starts_an_utterance_after_the_earlier_ones() {
    let lines = [
        Utterance { bullet: Some(Millis { start: 0, end: 500 }), ..line("A: one") },
        line("B: two three"),
    ];
    let found = recover(&lines, &heard(&[(0, "one two three")]), Strategy::Global);
    assert_eq!(times(&found), [Some((0, 500)), Some((500, 900))]);
}

fn two_pass(
    lines: &[Utterance<'_>],
    tokens: &[Token<'_>],
    tuning: TwoPass,
) -> Vec<Option<(u64, u64)>> {
    times(&recover(lines, tokens, Strategy::TwoPass(tuning)))
}

#[test]
fn two_pass_matches_near_spellings() {
    let (lines, tokens) = ([line("A: gonna go")], heard(&[(0, "gona go")]));
    assert_eq!(two_pass(&lines, &tokens, TwoPass::default()), [Some((0, 600))]);
    assert_eq!(
        two_pass(&lines, &tokens, TwoPass { fuzzy: 1.0, ..TwoPass::default() }),
        [Some((300, 600))]
    );
}

#[test]
fn overlaps_leave_the_first_pass_unless_they_are_dense() {
    let lines =
        ["A: so we drove up north", "B: +< really wow", "A: it rained", "B: oh dear"].map(line);
    let tokens = heard(&[(0, "so we drove up really wow north"), (3000, "it rained oh dear")]);
    assert_eq!(
        two_pass(&lines, &tokens, TwoPass::default())[..2],
        [Some((0, 2100)), Some((1200, 1800))]
    );
    let dense = TwoPass { density_threshold: 0.2, ..TwoPass::default() };
    assert_eq!(two_pass(&lines, &tokens, dense)[0], Some((0, 1200)));
}

#[test]
fn an_overlap_is_sought_first_at_its_onset() {
    let overlap_at = |host: &'static str, tuning| {
        let bullet = Some(Millis { start: 12660, end: 15585 });
        let host = Utterance { bullet, overlap: top(6), ..line(host) };
        let lines = [
            host,
            Utterance { overlap: bottom(), ..line("B: yeah") },
            line("A: and then"),
            line("B: right"),
        ];
        let tokens = heard(&[
            (12800, "yeah"),
            (14350, "yeah"),
            (14650, "yeah"),
            (15300, "yeah"),
            (16000, "and then right"),
        ]);
        two_pass(&lines, &tokens, tuning)[1].unwrap().0
    };
    // Six words of ten put the onset at 14415, and six of nine at 14610.
    assert_eq!(overlap_at("A: a b c d e f g h i j", TwoPass::default()), 14350);
    assert_eq!(overlap_at("A: a b c d e f g h i", TwoPass::default()), 14650);
    assert_eq!(
        overlap_at("A: a b c d e f g h i", TwoPass { ca_markers: false, ..TwoPass::default() }),
        15300
    );
}

#[test]
fn the_window_widens_until_the_overlap_is_found() {
    let lines = ["A: look at this", "B: +< wow", "A: it flies", "B: so high"].map(line);
    let tokens = heard(&[(0, "look at this"), (1000, "it flies so high"), (4000, "wow")]);
    let found = recover(&lines, &tokens, Strategy::TwoPass(TwoPass::default()));
    assert_eq!(found[1].heard, Some(Millis { start: 4000, end: 4300 }));
    assert_eq!(found[1].miss, Some(Miss::OutOfOrder));
}
