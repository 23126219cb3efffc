//! `saidwhen sclite`. Agreement with the real sclite is tested in `tests/test_sclite.py`.

use crate::support::{Folder, Run};

const TRN: &str = "-r ref trn -h hyp trn -i rm";
const STM: &str = "-r ref stm -h hyp ctm";

fn run_in(folder: &Folder, arguments: &str) -> Run {
    folder.run(["sclite"].into_iter().chain(arguments.split_whitespace()))
}

fn run(reference: &str, hypothesis: &str, arguments: &str) -> Run {
    run_in(&Folder::with(&[("ref", reference), ("hyp", hypothesis)]), arguments)
}

/// Words, then correct, substituted, deleted and inserted ones.
fn counts(reference: &str, hypothesis: &str, arguments: &str) -> [usize; 5] {
    let table =
        run(reference, hypothesis, &format!("{arguments} -o rsum stdout")).succeeded().stdout;
    let total = table.lines().find(|line| line.contains("| Sum")).unwrap();
    let figures: Vec<usize> = total.split([' ', '|']).filter_map(|f| f.parse().ok()).collect();
    figures[1..6].try_into().unwrap()
}

fn line_counts(reference: &str, hypothesis: &str, flags: &str) -> [usize; 5] {
    let line = |text| format!("{text} (a-1)\n");
    counts(&line(reference), &line(hypothesis), &format!("{TRN} {flags}"))
}

#[test]
fn two_gaps_can_be_cheaper_than_substitutions() {
    assert_eq!(line_counts("a b c d e", "x y z a b", ""), [5, 2, 0, 3, 3]);
}

#[test]
fn markup_counts_only_as_the_flags_say() {
    let (reference, hypothesis) = ("(uh) th- {cat/cats} { sat / @ }", "The cats");
    assert_eq!(line_counts(reference, hypothesis, ""), [3, 1, 1, 1, 0]);
    assert_eq!(line_counts(reference, hypothesis, "-D"), [3, 2, 1, 0, 0]);
    assert_eq!(line_counts(reference, hypothesis, "-D -F"), [3, 3, 0, 0, 0]);
    assert_eq!(line_counts(reference, hypothesis, "-D -F -s"), [3, 2, 1, 0, 0]);
}

#[test]
fn characters_follow_the_encoding() {
    assert_eq!(line_counts("今天 ok", "今汽 o-k", "-c -e utf-8"), [4, 3, 1, 0, 1]);
    assert_eq!(line_counts("今天 ok", "今汽 o-k", "-c NOASCII DH -e utf-8"), [3, 2, 1, 0, 0]);
    assert_eq!(line_counts("IŞIK", "ışık", "-e utf-8 babel_turkish"), [1, 1, 0, 0, 0]);
    assert_eq!(line_counts("a -- b", "a b", "-c DH"), [2, 2, 0, 0, 0]);
}

#[test]
fn braces_inside_a_word_are_letters() {
    assert_eq!(line_counts("the 2^{nd} floor", "the second floor", ""), [3, 2, 1, 0, 0]);
    assert_eq!(line_counts("{ 2^{nd} / second } { }", "2^{nd}", ""), [1, 1, 0, 0, 0]);
}

#[test]
fn an_unclosed_brace_is_located() {
    let reference = "a (a-1)\né { b / c (a-2)\n";
    run(reference, "b (a-2)\n", TRN).failed(2, &["ref, line 2", "column 3", "no `}`"]);
}

#[test]
fn lines_without_ids_are_refused_with_advice() {
    let lines = "good night\nsleep well\n";
    run(lines, lines, TRN).failed(2, &["line 1", "(speaker-utterance)", "saidwhen wer"]);
}

#[test]
fn ids_must_be_known_and_unique() {
    run("a (a-1)\n", "a (a-1)\nb (a-2)\n", TRN).failed(2, &["hyp, line 2", "(a-2)"]);
    run("a (a-1)\nb (A-1)\n", "a (a-1)\n", TRN).failed(2, &["ref, line 2", "line 1"]);
    run("a (a-1)\n", "a (a-1)\na (a-1)\n", TRN).failed(2, &["hyp, line 2", "line 1"]);
    run("a (a-1)\n", "", TRN).failed(2, &["hyp has nothing to score"]);
    let partial = run("a (a-1)\nb (a-2)\n", "a (a-1)\n", TRN).succeeded();
    assert!(partial.stderr.contains("(a-2)"), "{partial:?}");
}

const SEGMENTS: &str = "a 1 ann 0 2 red kite\nb 1 bob 0 1 blue\nb 1 bob 1 2 jay\n";

#[test]
fn recordings_segments_and_words_may_come_in_any_order() {
    let words = "b 1 1.2 0.3 jay\na 1 1.2 0.3 kite\nb 1 0.2 0.3 blue\nA 1 0.2 0.3 red\n";
    assert_eq!(counts(SEGMENTS, words, STM), [4, 4, 0, 0, 0]);
    let reversed: Vec<&str> = SEGMENTS.lines().rev().collect();
    assert_eq!(counts(&reversed.join("\r\n"), &format!("\u{feff}{words}"), STM), [4, 4, 0, 0, 0]);
    assert_eq!(counts(words, words, "-r ref ctm -h hyp ctm"), [4, 4, 0, 0, 0]);
}

#[test]
fn a_recording_may_be_missing_from_the_hypothesis_only() {
    assert_eq!(counts(SEGMENTS, "b 1 0.2 0.3 blue\n", STM), [4, 1, 0, 3, 0]);
    run(SEGMENTS, "a 1 0 1 red\nzoo 1 0 1 owl\n", STM).failed(2, &["hyp, line 2", "`zoo`"]);
}

#[test]
fn words_in_an_excluded_region_are_dropped() {
    let reference = "a 1 ann 0 1 red\na 1 gap 1 2 ignore_time_segment_in_scoring\n";
    assert_eq!(counts(reference, "a 1 0 1 red\na 1 1 1 noise\n", STM), [1, 1, 0, 0, 0]);
}

#[test]
fn alternation_marks_must_pair_up() {
    run(SEGMENTS, "a 1 * * <ALT_BEGIN>\na 1 0 1 red\n", STM).failed(2, &["line 1", "<ALT_END>"]);
    run(SEGMENTS, "a 1 0 1 red\na 1 * * <ALT>\n", STM).failed(2, &["line 2", "<ALT_BEGIN>"]);
}

#[test]
fn espnet_finds_its_two_lines() {
    let (reference, hypothesis) =
        ("red kite\t(a-1)\n\t(a-2)\n", "red kite\t(a-1)\nthank you\t(a-2)\n");
    let report = run(reference, hypothesis, &format!("{TRN} -o all stdout")).succeeded().stdout;
    let found: Vec<&str> =
        report.lines().filter(|line| line.contains("Avg") || line.contains("SPKR")).collect();
    assert_eq!(
        found[..2],
        [
            "       | SPKR   | # Snt # Wrd | Corr    Sub    Del    Ins    Err  S.Err |",
            "       | Sum/Avg|    2      2 |100.0    0.0    0.0  100.0  100.0   50.0 |",
        ]
    );
    assert_eq!(report.matches("Avg").count(), 1);
}

#[test]
fn kaldi_finds_its_files() {
    let folder = Folder::with(&[
        ("stm", SEGMENTS),
        ("in/ctm", "a 1 0.2 0.3 red 0.9\n"),
        ("in/trn", "red (4k0c01)\n"),
    ]);
    let babel = "-s -r stm stm -h in/ctm ctm -f 0 -D -F -o sum rsum prf dtl sgml";
    let lines = [
        ("-r in/trn trn -h in/trn trn -i wsj -o all -o dtl", "in/trn", "sys raw pra dtl"),
        ("-O out -o all spk -h in/ctm ctm -r stm stm", "out/ctm", "sys raw pra spk.ann spk.bob"),
        (&format!("{babel} -n w.ctm -e utf-8"), "in/w.ctm", "sys raw prf dtl sgml"),
        (&format!("{babel} -n c.ctm -c NOASCII DH -e utf-8"), "in/c.ctm", "sys raw prf dtl sgml"),
    ];
    for (line, stem, extensions) in lines {
        assert_eq!(run_in(&folder, line).succeeded().stdout, "");
        assert!(folder.read(&format!("{stem}.sys")).contains("| Sum/Avg|"));
        for extension in extensions.split(' ') {
            assert!(folder.path(&format!("{stem}.{extension}")).is_file(), "{stem}.{extension}");
        }
    }
}

#[test]
fn reports_replace_no_input_and_stay_in_their_folder() {
    let folder = Folder::with(&[("hyp.raw", "a (x/../y-1)\n"), ("hyp", "a (x/../y-1)\n")]);
    run_in(&folder, "-r hyp.raw -h hyp -o rsum").failed(2, &["also an input"]);
    assert_eq!(folder.read("hyp.raw"), "a (x/../y-1)\n");
    run_in(&folder, "-r hyp.raw -h hyp -o spk").succeeded();
    assert!(folder.path("hyp.spk.x_.._y").is_file());
}

#[test]
fn one_bad_hypothesis_does_not_stop_the_others() {
    let folder = Folder::with(&[("ref", "a (a-1)\n"), ("bad", "a\n"), ("good", "a (a-1)\n")]);
    run_in(&folder, "-r ref -h bad -h good trn Mine -n run -o sum").failed(1, &["bad, line 1"]);
    assert!(folder.read("run.good.sys").contains(" Mine "));
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (flags, name) in [
        ("-T", "-T is not supported"),
        ("-C det sbhist", "-C is not supported"),
        ("-w unity", "-w is not supported"),
        ("-e gb", "-e gb is not supported"),
        ("-o sum lur", "lur"),
        ("-h hyp txt", "`txt`"),
        ("-Z", "-Z"),
    ] {
        run("a (a-1)\n", "a (a-1)\n", &format!("{TRN} {flags}")).failed(2, &[name]);
    }
    run("", "", "-P -o dtl").failed(2, &["-P is not supported"]);
    run("", "", "-r ref stm -h hyp trn").failed(2, &["stm with ctm"]);
}

#[cfg(unix)]
#[test]
fn a_link_named_sclite_is_the_command() {
    let folder = Folder::with(&[("ref", "a (a-1)\n"), ("hyp", "b (a-1)\n")]);
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_saidwhen"), folder.path("sclite")).unwrap();
    let mut link = std::process::Command::new(folder.path("sclite"));
    let output = link.args(TRN.split(' ')).current_dir(folder.path("")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), run_in(&folder, TRN).succeeded().stdout);
}
