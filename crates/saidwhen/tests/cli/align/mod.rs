//! `saidwhen align`.

mod whisper;

use std::path::Path;

use crate::support::Folder;

/// The spoken example, as `talk.mp3` and `talk.txt`.
fn harbour() -> Folder {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let folder = Folder::with(&[]);
    for extension in ["mp3", "txt"] {
        let contents = std::fs::read(examples.join("harbour").with_extension(extension)).unwrap();
        folder.write(&format!("talk.{extension}"), contents);
    }
    folder
}

fn align(folder: &Folder, args: &str) -> crate::support::Run {
    folder.run(["align"].into_iter().chain(args.split(' ')))
}

#[test]
fn mistakes_are_named_before_any_model_is_loaded() {
    let folder = harbour();
    folder.write("empty.txt", "\n");
    folder.write("words.json", "{}");
    folder.write("lone/talk.txt", "hello");
    folder.write(
        "cuento.txt",
        "Mañana vamos al mercado para comprar fruta, porque los niños quieren naranjas \
         y también necesitamos pan para la cena de esta noche con nuestros vecinos.",
    );
    for (args, phrase) in [
        ("talk.mp3", "give its transcript"),
        ("talk.txt talk.mp3", "recording first"),
        ("nothing.wav talk.txt", "nothing.wav"),
        ("talk.mp3 nothing.txt", "nothing.txt"),
        ("talk.mp3 empty.txt", "empty.txt: the transcript has no words"),
        ("talk.mp3 talk.txt -o talk.docx", "`docx` is not a format"),
        ("talk.mp3 talk.txt -o talk.txt", "`txt` is not a format"),
        ("talk.mp3 words.json -o ./words.json", "also an input"),
        ("talk.mp3 cuento.txt --engine ctc", "`spa`"),
        ("talk.mp3 talk.txt --engine ctc --language de", "--engine whisper"),
        ("lone", "needs -o"),
        ("lone -o out", "no recording with a transcript"),
    ] {
        align(&folder, args).failed(2, &[phrase]);
    }
}

#[test]
fn chat_that_declines_alignment_is_copied() {
    let folder = harbour();
    let chat = "@UTF8\r\n@Begin\r\n@Options:\tNoAlign\r\n*MOT:\thello .\r\n@End\r\n";
    folder.write("talk.cha", chat);
    align(&folder, "talk.mp3 talk.cha -o out.cha").failed(0, &["unchanged"]);
    assert_eq!(folder.read("out.cha"), chat);
}

#[test]
#[ignore = "downloads a model"]
fn the_example_is_timed_word_by_word_on_any_number_of_threads() {
    let folder = harbour();
    let result = align(&folder, "talk.mp3 talk.txt").json();
    assert_eq!(align(&folder, "talk.mp3 talk.txt --threads 1").json(), result);
    let lines = result["utterances"].as_array().unwrap();
    let words: Vec<_> = lines.iter().flat_map(|line| line["words"].as_array().unwrap()).collect();
    let text = folder.read("talk.txt");
    assert!(words.iter().map(|word| &word["text"]).eq(text.split_whitespace()));
    assert!(words.iter().all(|word| word["status"] == "aligned"));
    let times = words.iter().flat_map(|word| [word["start"].as_f64(), word["end"].as_f64()]);
    assert!(times.is_sorted());
    // The synthesiser put half a second of silence between sentences.
    let pause =
        |pair: &[serde_json::Value]| Some(pair[1]["start"].as_f64()? - pair[0]["end"].as_f64()?);
    assert!(lines.windows(2).all(|pair| (0.45..1.0).contains(&pause(pair).unwrap())));
}

#[test]
#[ignore = "downloads a model"]
fn the_wrong_recording_fails_and_writes_nothing() {
    let folder = harbour();
    folder.write("other.txt", "My grandmother kept bees behind the station for thirty years.");
    align(&folder, "talk.mp3 other.txt -o out.json").failed(1, &["right recording"]);
    assert!(!folder.path("out.json").exists());
    let advised = |options: &str| {
        align(&folder, &format!("talk.mp3 other.txt{options}")).stderr.contains("--language")
    };
    assert_eq!([advised(""), advised(" --language en")], [true, false]);
}

#[test]
#[ignore = "downloads a model"]
fn a_pipe_gives_the_files_times() {
    let folder = harbour();
    let expected = align(&folder, "talk.mp3 talk.txt").json();
    let [audio, text] =
        ["talk.mp3", "talk.txt"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert_eq!(folder.run_on(&audio, ["align", "-", "talk.txt"]).json(), expected);
    assert_eq!(folder.run_on(&text, ["align", "talk.mp3", "-", "-o", "-"]).json(), expected);
    folder.run_on(&audio, ["align", "-", "talk.txt", "-o", "page.html"]).succeeded();
}

const CHAT: &str = "@UTF8\n@Begin\n@Languages:\teng\n*MOT:\tthe harbour gate closes at seven so please be early .\n\
    *MOT:\tbring forty two dollars a warm coat and your own lunch .\n@End\n";

#[test]
#[ignore = "downloads a model"]
fn chat_is_timed_around_a_malformed_line() {
    let folder = harbour();
    folder.write("talk.cha", CHAT.replace("*MOT:\tbring", "*CHI what\n*MOT:\tbring"));
    align(&folder, "talk.mp3 talk.cha -o talk.cha").failed(1, &["talk.cha, line 5"]);
    let timed = folder.read("talk.cha");
    assert!(timed.contains("\n*CHI what\n") && timed.matches("%wor").count() == 2, "{timed}");
}

#[test]
#[ignore = "downloads a model"]
fn chat_that_its_owner_saves_meanwhile_is_theirs() {
    use saidwhen::align::{Aligner, Job, Options};

    let folder = harbour();
    folder.write("talk.cha", CHAT);
    let (audio, chat) = (folder.path("talk.mp3"), folder.path("talk.cha"));
    let job = Job { audio, transcript: chat.clone(), output: chat, format: "cha".parse().unwrap() };
    let saved = CHAT.replace("seven", "eight");
    let done = Aligner::new(Options::default()).run(&job, &|_| {
        folder.write("talk.cha", &saved);
        std::ops::ControlFlow::Continue(())
    });
    assert!(done.unwrap_err().to_string().contains("saved by someone else"));
    assert_eq!(folder.read("talk.cha"), saved);
}

#[test]
#[ignore = "downloads a model"]
fn a_folder_of_chat_is_updated_in_place_and_again_after_an_edit() {
    let folder = harbour();
    std::fs::remove_file(folder.path("talk.txt")).unwrap();
    folder.write("talk.cha", CHAT);
    align(&folder, ". -o . --to cha").failed(0, &["1 file: aligned 21"]);
    align(&folder, ". -o . --to cha").failed(0, &["1 file already done"]);
    folder.write("talk.cha", folder.read("talk.cha").replacen("please be early", "please be", 1));
    align(&folder, ". -o . --to cha").failed(0, &["1 file: aligned 20"]);
}

#[test]
#[ignore = "downloads a model"]
fn a_folder_goes_on_past_a_bad_file_and_resumes() {
    let folder = harbour();
    let (audio, text) = (std::fs::read(folder.path("talk.mp3")).unwrap(), folder.read("talk.txt"));
    folder.write("in/day.1/Good.MP3", &audio);
    folder.write("in/day.1/good.txt", &text);
    folder.write("in/bad.wav", "not audio");
    folder.write("in/bad.txt", &text);
    folder.write("in/lone.mp3", &audio);
    let command = "in -o in/out --to srt";
    align(&folder, command).failed(1, &["bad.wav", "lone.mp3 has no transcript", "1 file failed"]);
    assert!(folder.read("in/out/day.1/good.srt").contains("Bring 42 dollars"));

    folder.write("in/out/day.1/good.srt", "kept");
    folder.write("in/bad.wav", &audio);
    align(&folder, command).failed(0, &["1 file already there and kept", "1 file: aligned 31"]);
    assert_eq!(folder.read("in/out/day.1/good.srt"), "kept");
}

#[test]
fn a_folder_never_guesses_between_transcripts() {
    let folder = harbour();
    folder.write("talk.srt", "1\n00:00:00,000 --> 00:00:03,000\nThe harbour gate\n");
    align(&folder, ". -o out").failed(1, &["talk.srt", "talk.txt", "move one away"]);
    // Beside its inputs, a file with the output's name may be the user's own, however old it is.
    folder.write("talk.txt", "The harbour gate");
    let subtitles = folder.read("talk.srt");
    align(&folder, ". -o . --to srt --redo").failed(1, &["talk.srt is kept", "--overwrite"]);
    assert_eq!(folder.read("talk.srt"), subtitles);
}
