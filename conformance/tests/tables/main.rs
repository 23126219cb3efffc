//! The weighted table, transposition and spelling.

mod invariants;
mod reference;
mod spelling;

fn letters(text: &str) -> Vec<char> {
    text.chars().collect()
}
