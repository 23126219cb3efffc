//! English: the `english` normaliser, and how written words are read aloud.

mod abbreviations;
mod amounts;
mod number_words;
mod spelling;
pub(crate) mod spoken;
mod tokens;
mod written;

pub(crate) fn for_each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    let tokens = tokens::tokens(text);
    read(&Vec::from_iter(tokens.iter().map(AsRef::as_ref)), visit);
}

fn read<'a>(mut tokens: &'a [&'a str], visit: &mut dyn FnMut(&str)) {
    let mut follows_number = false;
    while let [first, rest @ ..] = tokens {
        if let Some((digits, after)) = amounts::read(tokens, follows_number) {
            visit(&digits);
            (tokens, follows_number) = (after, true);
        } else if let Some(said) = number_words::time_of_day(first) {
            // Read as its words are, since `nineteen thirty` is also a year.
            let is_unsaid = |word: &&str| *word == "o'clock" && half_of_day(rest).is_some();
            read(&Vec::from_iter(said.split(' ').filter(|word| !is_unsaid(word))), visit);
            (tokens, follows_number) = (rest, true);
        } else if let Some((half, after)) = half_of_day(tokens).filter(|_| follows_number) {
            visit(half);
            (tokens, follows_number) = (after, false);
        } else {
            if *first != tokens::PAUSE {
                visit(&spelling::american(first));
            }
            (tokens, follows_number) = (rest, false);
        }
    }
}

fn half_of_day<'a>(tokens: &'a [&'a str]) -> Option<(&'static str, &'a [&'a str])> {
    match tokens {
        ["am", rest @ ..] | ["a", "m", rest @ ..] | ["a", tokens::PAUSE, "m", rest @ ..] => {
            Some(("am", rest))
        }
        ["pm", rest @ ..] | ["p", "m", rest @ ..] | ["p", tokens::PAUSE, "m", rest @ ..] => {
            Some(("pm", rest))
        }
        _ => None,
    }
}
