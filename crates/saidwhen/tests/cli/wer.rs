use serde_json::{Value, json};

use crate::support::{Folder, Run, corpus};

/// Scores two texts, saved with the extensions that `kinds` names (`"stm ctm"`).
fn run_as(kinds: &str, reference: &str, hypothesis: &str, options: &str) -> Run {
    let (one, other) = kinds.split_once(' ').unwrap();
    let names = [format!("ref.{one}"), format!("hyp.{other}")];
    let folder = Folder::with(&[(&names[0], reference), (&names[1], hypothesis)]);
    folder.run(["wer", &names[0], &names[1]].into_iter().chain(options.split_whitespace()))
}

fn run(reference: &str, hypothesis: &str, options: &str) -> Run {
    run_as("txt txt", reference, hypothesis, options)
}

fn score(reference: &str, hypothesis: &str, options: &str) -> Value {
    run(reference, hypothesis, &format!("--json {options}")).json()
}

/// Hits, substitutions, deletions and insertions.
fn counts(score: &Value) -> [u64; 4] {
    ["hits", "substitutions", "deletions", "insertions"].map(|name| score[name].as_u64().unwrap())
}

mod counting {
    use super::*;

    #[test]
    fn words_heard_in_silence_are_insertions() {
        let found = score("red kite\n\n\n", "red kite\nthank you\n\n", "");
        assert_eq!(counts(&found), [2, 0, 0, 2]);
        assert_eq!((&found["wer"], &found["sentence_errors"]), (&json!(1.0), &json!(1)));
        assert_eq!(found["items"].as_array().unwrap().len(), 3);
    }

    #[test]
    fn utterances_are_joined_only_on_request() {
        let (reference, hypothesis) = ("we\nleft early today\n", "we left\nearly today\n");
        assert_eq!(counts(&score(reference, hypothesis, "")), [3, 0, 1, 1]);
        assert_eq!(
            counts(&score("left early today\nwe\n", "early today\nwe left\n", "")),
            [3, 0, 1, 1]
        );
        assert_eq!(counts(&score(reference, hypothesis, "--pair whole")), [4, 0, 0, 0]);
    }

    #[test]
    fn the_two_cost_models_differ_and_are_named() {
        assert_eq!(counts(&score("a b c d e", "x y z a b", "")), [0, 5, 0, 0]);
        assert_eq!(counts(&score("a b c d e", "x y z a b", "--costs sclite")), [2, 0, 3, 3]);
        let summary = run("a b c d e", "x y z a b", "--costs sclite").succeeded().stdout;
        assert!(summary.contains("WER 120.00%") && summary.contains("sclite costs"), "{summary}");
    }

    #[test]
    fn any_white_space_parts_words() {
        for options in ["--normalize none", "", "--normalize english"] {
            assert_eq!(
                counts(&score("ten\u{a0}green\t bottles", "ten green bottles", options)),
                [3, 0, 0, 0]
            );
        }
    }

    #[test]
    fn unspaced_text_is_scored_by_character_or_gets_a_hint() {
        let (reference, hypothesis) = ("今天天气很好", "今天天汽很好");
        assert_eq!(counts(&score(reference, hypothesis, "--unit char")), [5, 1, 0, 0]);
        run(reference, hypothesis, "").failed(0, &["--unit char"]);
        assert_eq!(counts(&score("我用 python 写", "我用pithon写", "--unit mixed")), [3, 1, 0, 0]);
        assert_eq!(counts(&score("a  b", "ab", "--unit char")), [2, 0, 1, 0]);
    }

    #[test]
    fn fillers_count_unless_ignored() {
        assert_eq!(counts(&score("um we uh agree", "we agree", "")), [2, 0, 2, 0]);
        assert_eq!(
            counts(&score("Um, we uh agree", "we um agree", "--ignore um,uh")),
            [2, 0, 0, 0]
        );
    }

    #[test]
    fn substitutions_apply_to_whole_words_of_both_sides() {
        let folder = Folder::with(&[
            ("ref", "OK the book"),
            ("hyp", "okay the bookay"),
            ("rules", "ok => okay\n"),
            ("bad", "ok => okay\nnonsense\n"),
        ]);
        let with = |rules| folder.run(["wer", "ref", "hyp", "--json", "--substitutions", rules]);
        assert_eq!(counts(&with("rules").json()), [2, 1, 0, 0]);
        with("bad").failed(2, &["bad", "line 2"]);
        folder.write("en.glm", "i'm => {i'm / i am} / [ ] __ [ ]\n");
        with("en.glm").failed(2, &["GLM"]);
    }

    #[test]
    fn case_is_folded_as_the_language_does() {
        let (reference, hypothesis) = ("İzmir'de Irmak aktı", "izmir'de ırmak aktı");
        assert_eq!(counts(&score(reference, hypothesis, "--language tr")), [3, 0, 0, 0]);
        assert_eq!(counts(&score("İ", "i", "--unit char")), [1, 0, 0, 0]);
        let declared = json!({"language": "tr", "text": reference}).to_string();
        assert_eq!(
            counts(&run_as("json txt", &declared, hypothesis, "--json").json()),
            [3, 0, 0, 0]
        );
    }

    #[test]
    fn an_item_too_long_for_sclites_rules_is_refused() {
        let words = |count| "a ".repeat(count);
        run(&words(500_001), "b", "--costs sclite").failed(1, &["limit", "500000"]);
        let marked = format!("{{ a / b }} {} (s-1)", words(100_001));
        run_as("trn trn", &marked, "b (s-1)", "").failed(1, &["`s-1`", "alternations"]);
        let folder = Folder::with(&[("r", &marked), ("h", "b (s-1)")]);
        folder.run(["sclite", "-r", "r", "-h", "h", "-i", "rm"]).failed(2, &["limit", "100000"]);
    }

    #[test]
    fn threads_do_not_change_the_result() {
        let text = |step: usize| -> String {
            (0..200)
                .map(|n| format!("w{} w{} end (s{}-{n})\n", n % 13, n * step % 7, n % 3))
                .collect()
        };
        let with = |threads| {
            run_as("trn trn", &text(1), &text(2), &format!("--json --interval --threads {threads}"))
                .json()
        };
        assert_eq!(with(1), with(3));
    }

    #[test]
    #[ignore = "needs SAIDWHEN_CORPUS"]
    fn corpus_sets_have_their_published_totals() {
        let totals = |reference, hypothesis| {
            let paths = [reference, hypothesis].map(|path| corpus(path).display().to_string());
            let args = ["wer", &paths[0], &paths[1], "--json", "--normalize", "none"];
            let found = Folder::with(&[]).run(args).json();
            ["errors", "ref_length"].map(|name| found[name].as_u64().unwrap())
        };
        assert_eq!(totals("earnings21/ref", "earnings21/hyp/google"), [18_800, 90_319]);
        assert_eq!(totals("librispeech-wer/ref.txt", "librispeech-wer/hyp.txt"), [5029, 52_343]);
    }
}

mod pairing {
    use super::*;

    #[test]
    fn ids_pair_in_any_order_and_none_is_lost_in_silence() {
        let (reference, hypothesis) =
            ("u1 a b\nu2 c\n\nu3 d e\nu4\n", "u9 x\nU2\tc\r\nu1 a b\nu4 y\n");
        run(reference, hypothesis, "").failed(0, &["deletions: `u3`", "not scored: `u9`"]);
        let found = score(reference, hypothesis, "");
        assert_eq!(counts(&found), [3, 0, 2, 1]);
        assert_eq!((&found["missing"], &found["unscored"]), (&json!(["u3"]), &json!(["u9"])));
        assert_eq!(counts(&score(reference, "", "")), [0, 0, 5, 0]);
    }

    #[test]
    fn ids_are_not_words_when_utterances_are_joined() {
        let found = score("u1 we\nu2 left early\n", "u2 early\nu1 we left\n", "--pair whole");
        assert_eq!(counts(&found), [3, 0, 0, 0]);
        assert_eq!(
            counts(&score("1 kite\n2 jays\n", "1 kite\n2 jays\n", "--pair whole")),
            [4, 0, 0, 0]
        );
        assert_eq!(counts(&score("", "thank you", "")), [0, 0, 0, 2]);
    }

    #[test]
    fn first_words_are_not_taken_for_ids() {
        for text in [
            "red kite\nblue jay\n",
            "2020 was long",
            "well-known facts",
            "1. one\n2. two",
            "第1章 好",
        ] {
            assert_eq!(score(text, text, "")["pairing"], "lines", "{text}");
        }
        for text in ["utt1 red kite", "a_x one\nb_x two", "0001 one"] {
            assert_eq!(score(text, text, "")["pairing"], "ids", "{text}");
        }
        assert_eq!(counts(&score("a x\nb y\n", "b y\na x\n", "--pair ids")), [2, 0, 0, 0]);
    }

    #[test]
    fn first_fields_that_may_be_ids_or_words_stop_the_run() {
        let (reference, hypothesis) =
            ("1 2 3 4\n5 6 7 8\n9 1 2 3\n", "1 2 3 4\n5 6 7 8\n9 1 2 0\n");
        run(reference, hypothesis, "").failed(2, &["--pair ids", "--pair lines"]);
        assert_eq!(counts(&score(reference, hypothesis, "--pair lines")), [11, 1, 0, 0]);
        assert_eq!(counts(&score(reference, hypothesis, "--pair ids")), [8, 1, 0, 0]);
        for text in ["1st place\n2nd place\n", "well-known facts\nre-do it\n", "Ann: hi\nBo: yo\n"]
        {
            run(text, text, "").failed(2, &["--pair"]);
        }
        // Only ids would stand in another order.
        assert_eq!(counts(&score("1 a\n2 b\n", "2 b\n1 a\n", "")), [2, 0, 0, 0]);
        assert_eq!(counts(&score("1 a\n1 b\n", "1 a\n1 b\n", "")), [4, 0, 0, 0]);
    }

    #[test]
    fn ids_pair_whatever_parts_them_from_the_words() {
        for hypothesis in [
            "utt2: bye\nutt1: hi there",
            "utt2 bye\nutt1\thi there",
            "utt2|bye\nutt1|hi there",
            "[utt2] bye\n[utt1] hi there",
        ] {
            assert_eq!(counts(&score("utt1: hi there\nutt2: bye\n", hypothesis, "")), [3, 0, 0, 0]);
        }
    }

    #[test]
    fn ids_on_one_side_are_never_scored_unasked() {
        for (with, without) in [
            ("u1 red\nu2 kite\n", "red\nkite\n"),
            ("1 red\n2 kite\n", "red\nkite\n"),
            ("u1 red", "red"),
        ] {
            run(with, without, "").failed(2, &["ref.txt", "hyp.txt has none", "--pair lines"]);
            run(without, with, "").failed(2, &["ref.txt has none", "--pair whole"]);
        }
        assert_eq!(
            counts(&score("u1 red\nu2 kite\n", "red\nkite\n", "--pair whole")),
            [2, 0, 0, 0]
        );
        let cue = "1\n00:00:00,000 --> 00:00:01,000\nQ3 rose\n";
        run_as("txt srt", "u1 Q3\nu2 rose\n", cue, "").failed(2, &["--pair whole"]);
        assert_eq!(counts(&run_as("txt srt", "Q3 rose", cue, "--json").json()), [2, 0, 0, 0]);
    }

    #[test]
    fn a_column_is_never_scored_against_itself() {
        let folder = Folder::with(&[
            ("t.csv", "id,text,whisper\nu1,red kite,bed night\n"),
            ("t.jsonl", r#"{"id": "u1", "text": "red kite", "text_asr": "x"}"#),
            ("ref.txt", "u1 red kite\n"),
            ("named.csv", "id,reference,transcription\nu1,red kite,red\n"),
        ]);
        for [one, other] in [["t.csv"; 2], ["t.jsonl"; 2], ["ref.txt", "t.csv"]] {
            folder.run(["wer", one, other]).failed(2, &["`text`", "--ref-column", "--hyp-column"]);
        }
        let shown =
            folder.run(["wer", "t.csv", "t.csv", "--hyp-column", "Whisper"]).succeeded().stdout;
        assert!(shown.starts_with("WER 100.00%"), "{shown}");
        assert!(shown.contains("`text` as the reference, `whisper` as the hypothesis"), "{shown}");
        let found = folder.run(["wer", "named.csv", "named.csv", "--json"]).json();
        assert_eq!(
            (counts(&found), &found["columns"]["reference"]),
            ([1, 0, 1, 0], &json!(["reference"]))
        );
    }

    #[test]
    fn names_pair_however_they_are_composed_or_spaced() {
        let folder = Folder::with(&[
            ("ref/caf\u{e9}.txt", "red"),
            ("ref/d\u{ed}a uno.txt", "kite"),
            ("hyp/cafe\u{301}.txt", "red"),
            ("hyp/d\u{ed}a_uno.txt", "kite"),
            ("all.ctm", "cafe\u{301} 1 0 1 red\nd\u{ed}a_uno 1 0 1 kite\n"),
        ]);
        for hypothesis in ["hyp", "all.ctm"] {
            assert_eq!(
                counts(&folder.run(["wer", "ref", hypothesis, "--json"]).json()),
                [2, 0, 0, 0]
            );
        }
    }

    #[test]
    fn what_cannot_be_paired_is_refused() {
        run("a\nb\n", "a b\n", "").failed(2, &["--pair ids", "--pair lines", "--pair whole"]);
        run("u1 a\nu2 b\nu1 c\n", "u1 a\n", "--pair ids").failed(2, &["ref.txt, line 3", "`u1`"]);
        run("title\nu1 a\nu2 c\n", "u1 a\nu2 c\n", "")
            .failed(2, &["ref.txt, line 1", "--pair ids"]);
        run("u1: a\nu1: c\n", "u1 a\nu2 c\n", "")
            .failed(2, &["line 2", "used twice", "--pair lines"]);
        run_as("trn trn", "a (s-1)\nb (s-2)\n", "a (t-1)\nb (t-2)\n", "")
            .failed(2, &["`s-1`", "`t-1`"]);
    }

    #[test]
    fn spare_blank_lines_at_the_end_do_not_matter() {
        assert_eq!(counts(&score("a\nb", "a\nb\n\n \n", "")), [2, 0, 0, 0]);
        assert_eq!(counts(&score("a b", "", "")), [0, 0, 2, 0]);
    }

    #[test]
    fn a_trn_file_needs_ids() {
        let text = "good night\nsleep well\n";
        run_as("trn trn", text, text, "")
            .failed(2, &["line 1", "(speaker-utterance)", "--pair lines"]);
    }

    #[test]
    fn braces_inside_a_word_are_letters() {
        let found = run_as("trn trn", "the 2^{nd} floor (a-1)", "the second floor (a-1)", "--json");
        assert_eq!(counts(&found.json()), [2, 1, 0, 0]);
    }

    #[test]
    fn the_best_branch_of_an_alternation_is_scored() {
        let reference =
            "m 1 ann 0 1 {OK/okay} { um / @ } go\nm 1 bob 1 2 { all right / alright }\n";
        let found = run_as("stm txt", reference, "Okay, go. All right.", "--json").json();
        assert_eq!([&found, &found["speakers"][1]].map(counts), [[4, 0, 0, 0], [2, 0, 0, 0]]);
        assert_eq!(
            counts(&run_as("trn trn", "a b (s-1)", "a { c / b } (s-1)", "--json").json()),
            [2, 0, 0, 0]
        );
        run_as("trn trn", "a (s-1)\né { b (s-2)", "a (s-1)", "")
            .failed(2, &["ref.trn, line 2", "column 3"]);
    }

    const STM: &str = "a 1 ann 0 2 red kite\nb 1 bob 0 2 blue jay\n";
    const CTM: &str = "b A 0.1 0.4 blue\nb A 0.6 0.4 jay\na A 0.1 0.4 red\na A 0.6 0.4 kite\n";

    #[test]
    fn recordings_pair_by_name_and_channel() {
        assert_eq!(counts(&run_as("stm ctm", STM, CTM, "--json").json()), [4, 0, 0, 0]);
        run_as("stm ctm", STM, &format!("{CTM}zebra 1 0 1 owl\n"), "").failed(1, &["`zebra`"]);
        run_as("stm ctm", STM, &format!("{CTM}a B 0 1 owl\n"), "").failed(1, &["`a channel B`"]);
        assert_eq!(
            counts(&run_as("txt ctm", "b blue jay\na red\n", CTM, "--json --pair ids").json()),
            [3, 0, 0, 1]
        );
        run_as("txt ctm", "red kite blue jay", CTM, "").failed(2, &["several recordings"]);
    }

    #[test]
    fn excluded_stretches_are_not_scored() {
        let reference =
            "a 1 ann 2 3 kite\na 1 ann 0 1 red\na 1 x 1 2 IGNORE_TIME_SEGMENT_IN_SCORING\n";
        let hypothesis = "a 1 0.1 0.4 red\na 1 1.2 0.4 noise\na 1 2.1 0.4 kite\n";
        assert_eq!(
            counts(&run_as("stm ctm", reference, hypothesis, "--json").json()),
            [2, 0, 0, 0]
        );
    }

    #[test]
    fn plain_text_against_a_timed_format_is_scored_whole() {
        let hypothesis = "a 1 0.1 0.4 red\na 2 0.6 0.4 kite\na 1 1.1 0.4 flies\n";
        let found = run_as("txt ctm", "red\nkite flies\n", hypothesis, "--json").json();
        assert_eq!((counts(&found), &found["pairing"]), ([3, 0, 0, 0], &json!("whole")));
    }

    #[test]
    fn a_folders_stems_are_a_files_ids() {
        let folder = Folder::with(&[
            ("dir/a.txt", "red kite"),
            ("dir/b.lab", "blue"),
            ("dir/README.md", "notes"),
            ("all.ctm", CTM),
        ]);
        assert_eq!(counts(&folder.run(["wer", "dir", "all.ctm", "--json"]).json()), [3, 0, 0, 1]);
        assert_eq!(counts(&folder.run(["wer", "all.ctm", "dir", "--json"]).json()), [3, 0, 1, 0]);
    }

    #[test]
    fn folders_pair_by_stem_and_a_bad_file_stops_nothing() {
        let folder = Folder::with(&[
            ("ref/a.txt", "u1 red\nkite"),
            ("ref/a.wav", "RIFF\0"),
            ("ref/b.txt", "blue jay"),
            ("ref/c.txt", "owl"),
            ("hyp/a.ctm", "a 1 0 1 u1\na 1 1 1 red\na 1 2 1 kite\n"),
            ("hyp/a.txt", "u1 red kite"),
            ("hyp/d.txt", "wren"),
        ]);
        let run = || folder.run(["wer", "ref", "hyp", "--json"]);
        run().failed(0, &["`b`, `c`", "`d`"]);
        assert_eq!(counts(&run().json()), [3, 0, 3, 0]);

        folder.write("hyp/c.ctm", "c 1 soon 1 owl\n");
        run().failed(1, &["c.ctm, line 1"]);
        assert_eq!(counts(&serde_json::from_str(&run().stdout).unwrap()), [3, 0, 2, 0]);

        folder.write("hyp/a.txt", "something else");
        run().failed(1, &["a.ctm", "a.txt", "different words"]);
    }
}

mod reports {
    use super::*;

    #[test]
    fn errors_go_to_the_speaker_of_the_reference() {
        let reference = "m 1 ann 0 1 a b\nm 1 bob 1 2 c d\nm 1 ann 2 3 e\n";
        let found = run_as("stm txt", reference, "a b oh c x", "--json").json();
        let speakers = found["speakers"].as_array().unwrap();
        assert_eq!(speakers.iter().map(|it| &it["speaker"]).collect::<Vec<_>>(), ["ann", "bob"]);
        assert_eq!(speakers.iter().map(|it| &it["ref_length"]).collect::<Vec<_>>(), [3, 2]);
        let found = run_as("stm txt", reference, "a b oh c d", "--json").json();
        assert_eq!(counts(&found["speakers"][0]), [2, 0, 1, 1]);
        assert_eq!(counts(&found["speakers"][1]), [2, 0, 0, 0]);
    }

    #[test]
    fn a_diarisers_labels_are_not_one_person_across_recordings() {
        let text = "m 1 SPEAKER_00 0 1 a\nm 1 ann 1 2 b\nn 1 SPEAKER_00 0 1 c\nn 1 ann 1 2 d\n";
        let found = run_as("stm stm", text, text, "--json").json();
        let names: Vec<_> =
            found["speakers"].as_array().unwrap().iter().map(|it| &it["speaker"]).collect();
        assert_eq!(names, ["ann", "m/SPEAKER_00", "n/SPEAKER_00"]);
    }

    #[test]
    fn cpwer_matches_speakers_whatever_their_names() {
        let reference = "m 1 ann 0 1 a b\nm 1 bob 1 2 c d\nm 1 ann 2 3 e\n";
        let hypothesis = "m 1 s2 0 1 a b\nm 1 s1 1 3 c d e\n";
        let found = run_as("stm stm", reference, hypothesis, "--json --cpwer").json();
        assert_eq!((counts(&found), counts(&found["cpwer"])), ([5, 0, 0, 0], [4, 0, 1, 1]));
        assert_eq!(found["cpwer"]["assignment"][0]["hypothesis"], "s2");
    }

    #[test]
    fn several_hypotheses_are_tested_against_each_other() {
        let lines = |line: &str| line.repeat(30);
        let folder = Folder::with(&[
            ("ref", &lines("a b\n")),
            ("old", &lines("a x\n")),
            ("new", &lines("a b\n")),
        ]);
        let found = folder.run(["wer", "ref", "old", "new", "--json"]).json();
        assert_eq!(found["systems"][0]["interval"], json!({"low": 0.5, "high": 0.5}));
        assert_eq!(found["comparisons"][0]["difference"], -0.5);
        assert!(folder.run(["wer", "ref", "old", "new"]).stdout.contains("second is better"));
    }

    #[test]
    fn the_example_reads_as_documented() {
        let (reference, hypothesis) = (
            include_str!("../../../../examples/ref.txt"),
            include_str!("../../../../examples/hyp.txt"),
        );
        let shown = run(reference, hypothesis, "--align").succeeded().stdout;
        assert!(include_str!("../../../../docs/scoring.md").contains(&shown), "{shown}");
    }

    #[test]
    fn an_input_is_never_overwritten() {
        let folder = Folder::with(&[("ref/a.txt", "a"), ("hyp/a.txt", "b")]);
        folder.run(["wer", "ref", "hyp", "-o", "hyp/a.txt"]).failed(2, &["also an input"]);
        folder
            .run(["wer", "ref/a.txt", "hyp/a.txt", "-o", "./ref/a.txt"])
            .failed(2, &["also an input"]);
        folder.run(["wer", "ref", "hyp", "-o", "out.JSON"]).succeeded();
        assert_eq!(folder.read("hyp/a.txt"), "b");
        assert!(folder.read("out.JSON").starts_with('{'));
    }
}
