//! Warping, and tokens to timed words.

use std::ops::Range;

use serde::Deserialize;
use whisper_dtw::{Attention, Matrix, dtw, time_words, words};

#[test]
fn cheapest_paths() {
    #[derive(Deserialize)]
    struct Case {
        name: String,
        cost: Vec<Vec<f32>>,
        total: f32,
        path: Vec<(usize, usize)>,
    }
    let cases: Vec<Case> = serde_yaml::from_str(include_str!("../tables/warping.yaml")).unwrap();
    for Case { name, cost, total, path } in cases {
        let found = dtw(Matrix::new(&cost.concat(), cost[0].len()).unwrap()).unwrap();
        assert_eq!((found.cost, found.cells().collect()), (total, path), "{name}");
    }
}

fn unescaped(token: &str) -> Vec<u8> {
    match token.strip_prefix('%') {
        Some(bytes) => bytes.split('%').map(|hex| u8::from_str_radix(hex, 16).unwrap()).collect(),
        None => token.into(),
    }
}

#[test]
fn tokens_as_words() {
    #[derive(Deserialize)]
    struct Case {
        tokens: String,
        words: Vec<(String, usize, [usize; 2])>,
    }
    let cases: Vec<Case> =
        serde_yaml::from_str(include_str!("../tables/token-words.yaml")).unwrap();
    for case in cases {
        let tokens: Vec<_> = case.tokens.split('|').map(unescaped).collect();
        let found = words(&tokens).into_iter().map(|word| {
            let spoken = [word.spoken.start, word.spoken.end].map(|at| at - word.tokens.start);
            (word.text, word.tokens.len(), spoken)
        });
        assert_eq!(Vec::from_iter(found), case.words);
    }
}

/// Each word and its frames, when each token attends to its own.
fn timed(tokens: &str, attended: &[Range<usize>], frames: usize) -> Vec<String> {
    let score = |at: usize| if attended[at / frames].contains(&(at % frames)) { 8.0 } else { 0.0 };
    let scores: Vec<f32> = (0..attended.len() * frames).map(score).collect();
    let tokens: Vec<_> = tokens.split('|').map(unescaped).collect();
    let words = time_words(&tokens, Attention::new(&scores, attended.len(), frames).unwrap());
    words.unwrap().iter().map(|(word, frames)| format!("{} {frames:?}", word.text)).collect()
}

#[test]
fn a_stray_byte_does_not_shift_later_words() {
    let attended: Vec<_> = (0..7).map(|token| 10 * token..10 * token + 10).collect();
    assert_eq!(
        timed(" caf|%C3|%A9| ok|%E3| then| go", &attended, 70),
        ["café 0..30", "ok\u{FFFD} 30..50", "then 50..60", "go 60..70"]
    );
}

#[test]
fn a_mark_joins_its_word_and_the_pause_stays_a_gap() {
    let attended = [0..20, 20..150, 150..165];
    assert_eq!(timed("はい|。|次", &attended, 165), ["はい。 0..20", "次 150..165"]);
    assert_eq!(timed(" sí| ¿|no", &attended, 165), ["sí 0..20", "¿no 150..165"]);
}

#[test]
fn a_pause_without_a_mark_stays_a_gap_too() {
    let words = timed(" yes| next", &[50..70, 200..215, 215..220], 220);
    assert!(words[0].starts_with("yes 50..7") || words[0].starts_with("yes 50..8"), "{words:?}");
    assert_eq!(words[1], "next 200..215");
}
