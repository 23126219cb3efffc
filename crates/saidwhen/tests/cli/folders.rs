//! What folder runs resume, keep and replace. All commands share it; `convert` is the quickest.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Folder, Run};

const CUE: &str = "1\n00:00:00,500 --> 00:00:01,250\nred kite\n";

fn convert(folder: &Folder, args: &str) -> Run {
    folder.run(["convert"].into_iter().chain(args.split(' ')))
}

fn date(folder: &Folder, name: &str, days_ago: u64) {
    let time = SystemTime::now() - Duration::from_secs(86_400 * days_ago);
    File::options().write(true).open(folder.path(name)).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_file_that_someone_else_made_is_replaced_only_with_leave() {
    let folder = Folder::with(&[("d/a.srt", CUE), ("d/a.TextGrid", "by hand")]);
    date(&folder, "d/a.srt", 1);
    convert(&folder, "d d --to TextGrid --from srt").failed(0, &["kept", "--overwrite"]);
    convert(&folder, "d d --to TextGrid --from srt --redo")
        .failed(1, &["a.TextGrid", "--overwrite"]);
    date(&folder, "d/a.TextGrid", 2);
    convert(&folder, "d d --to TextGrid --from srt").failed(1, &["a.TextGrid", "--overwrite"]);
    assert_eq!(folder.read("d/a.TextGrid"), "by hand");
    convert(&folder, "d d --to TextGrid --from srt --overwrite").succeeded();
    assert!(folder.read("d/a.TextGrid").contains("red kite"));
}

#[test]
fn a_corrected_output_outlasts_any_change_of_its_input() {
    let folder = Folder::with(&[("in/a.srt", CUE)]);
    convert(&folder, "in out --to txt").succeeded();
    folder.write("out/a.txt", "corrected");
    date(&folder, "out/a.txt", 1);
    convert(&folder, "in out --to txt").failed(0, &["kept"]);
    folder.write("in/a.srt", CUE.replace("red", "black"));
    convert(&folder, "in out --to txt").failed(1, &["--overwrite"]);
    assert_eq!(folder.read("out/a.txt"), "corrected");
}

#[test]
fn resuming_goes_by_contents_and_options() {
    let folder = Folder::with(&[("in/a.csv", "id,text,other\nu1,red,blue\n")]);
    convert(&folder, "in out --to txt").failed(0, &["converted 1"]);
    date(&folder, "out/a.txt", 1);
    convert(&folder, "in out --to txt").failed(0, &["converted 0", "1 file already done"]);
    folder.write("in/a.csv", "id,text,other\nu1,black,blue\n");
    date(&folder, "in/a.csv", 9);
    convert(&folder, "in out --to txt").succeeded();
    assert_eq!(folder.read("out/a.txt"), "black\n");
    convert(&folder, "in out --to txt --column other").succeeded();
    assert_eq!(folder.read("out/a.txt"), "blue\n");
    // The record is no transcript.
    assert_eq!(folder.run(["wer", "out", "out", "--json"]).json()["ref_length"], 1);
}

#[test]
fn a_read_only_output_is_an_error() {
    let folder = Folder::with(&[("a.srt", CUE), ("a.txt", "locked")]);
    let mut permissions = folder.path("a.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("a.txt"), permissions).unwrap();
    convert(&folder, "a.srt a.txt").failed(2, &["read-only"]);
    assert_eq!(folder.read("a.txt"), "locked");
}
