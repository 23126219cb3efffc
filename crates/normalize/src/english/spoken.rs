//! How a written word is read aloud in English.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::abbreviations::{address_readings, is_address, scale, unit};
use super::number_words::{
    Decimal, cardinal, digit_by_digit, ordinal, plural, split_currency, two_digits,
};
use super::written::{number_length, title, without_accents};
use crate::basic::basic_word;

const MOST_FORMS: usize = 6;

/// The ways that `word` may be said in English, the likeliest first: lower-case words parted by
/// spaces, with no digits, symbols or accents. Letters of other scripts are kept. There is no form
/// when nothing in the word can be said.
///
/// ```
/// assert_eq!(normalize::spoken_forms("Café,"), ["cafe"]);
/// assert_eq!(normalize::spoken_forms("$2.50")[0], "two dollars and fifty cents");
/// assert!(normalize::spoken_forms("☃").is_empty());
/// ```
pub fn spoken_forms(word: &str) -> Vec<String> {
    let word = basic_word(word);
    let word = without_accents(&word);
    let mut forms = vec![String::new()];
    let (mut rest, is_address) = (word.as_ref(), is_address(&word));
    let mut number_before = None;
    while let Some(first) = rest.chars().next() {
        let number = number_length(rest, rest.len() == word.len());
        let letters = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(number.max(letters).max(first.len_utf8()));
        let readings = match piece.trim_matches('\'') {
            _ if is_address && let Some(readings) = address_readings(piece) => owned(readings),
            // In `$2.5M`, the currency is said last.
            _ if number > 0 && is_scaled(piece, after) => number_readings(split_currency(piece).1),
            _ if number > 0 => number_readings(piece),
            piece
                if let Some(readings) = number_before
                    .filter(|_| letters > 0)
                    .and_then(|it| suffix_readings(it, piece)) =>
            {
                readings
            }
            "" => Vec::new(),
            piece if letters > 0 => vec![title(piece).unwrap_or(piece).to_owned()],
            _ => owned(symbol_readings(first)),
        };
        if !readings.is_empty() {
            forms = extended(forms, &readings);
        }
        (rest, number_before) = (after, (number > 0).then_some(piece));
    }
    let mut distinct = Vec::new();
    for form in forms.iter().map(|form| Vec::from_iter(form.split_whitespace()).join(" ")) {
        if !form.is_empty() && !distinct.contains(&form) {
            distinct.push(form);
        }
    }
    distinct
}

/// What is read in place of each of two neighbouring words, where one changes the other.
///
/// ```
/// let [amount, scale] = normalize::read_together("$2.5", "million,").map(Option::unwrap);
/// assert_eq!(normalize::spoken_forms(&amount)[0], "two point five");
/// assert_eq!(normalize::spoken_forms(&scale)[0], "million dollars");
/// ```
pub fn read_together(first: &str, second: &str) -> [Option<String>; 2] {
    if !first.ends_with(|c: char| c.is_ascii_digit()) {
        return [None, None];
    }
    let (first, second) = (basic_word(first), basic_word(second));
    match split_currency(&first) {
        (Some(currency), amount) => {
            let scale = scale(&second).map(|scale| format!("{scale}{}", currency.sign));
            [scale.is_some().then(|| amount.to_owned()), scale]
        }
        _ => [
            None,
            unit(&second).map(|unit| if first == "1" { unit[0] } else { unit[1] }.to_owned()),
        ],
    }
}

fn owned(readings: &[&str]) -> Vec<String> {
    readings.iter().map(|&reading| reading.to_owned()).collect()
}

fn is_scaled(number: &str, after: &str) -> bool {
    split_currency(number).0.is_some()
        && after.split(|c| !is_letter(c)).next().and_then(scale).is_some()
}

/// Of the letters that follow a number: `M`, `km`.
fn suffix_readings(number: &str, letters: &str) -> Option<Vec<String>> {
    if let (Some(currency), _) = split_currency(number) {
        let (scale, [one, many]) = (scale(letters)?, currency.unit);
        return Some(vec![format!("{scale} {many}"), scale.to_owned(), format!("{scale} {one}")]);
    }
    let names =
        unit(letters).map(|[one, many]| if number == "1" { [one, many] } else { [many, one] });
    // `4K` and `3M` are names as often as not.
    let spelt = (letters.len() == 1).then_some(letters);
    let readings = Vec::from_iter(
        spelt
            .into_iter()
            .chain(scale(letters).filter(|_| letters != "mm"))
            .chain(names.into_iter().flatten()),
    );
    (!readings.is_empty()).then(|| owned(&readings))
}

/// Each form followed by each reading, up to the limit.
fn extended(forms: Vec<String>, readings: &[String]) -> Vec<String> {
    let mut longer = Vec::new();
    for form in forms {
        let room = readings.len().min(MOST_FORMS - longer.len());
        let copies = std::iter::repeat_n(form, room);
        longer.extend(copies.zip(readings).map(|(form, reading)| form + " " + reading));
    }
    longer
}

fn is_letter(c: char) -> bool {
    c == '\'' || c.is_alphabetic() || c.general_category_group() == GeneralCategoryGroup::Mark
}

fn symbol_readings(symbol: char) -> &'static [&'static str] {
    match symbol {
        '%' => &["percent"],
        '&' => &["and"],
        '+' => &["plus"],
        '=' => &["equals"],
        '@' => &["at"],
        '#' => &["number", "hash", "sharp"],
        '§' => &["section"],
        '°' => &["degrees"],
        '×' => &["times"],
        '½' => &["a half", "and a half", "one half"],
        '¼' => &["a quarter", "and a quarter"],
        '¾' => &["three quarters"],
        '$' => &["dollars", "", "dollar"],
        '£' => &["pounds", "", "pound"],
        '€' => &["euros", "", "euro"],
        '¥' => &["yen", ""],
        _ => &[],
    }
}

/// Readings of a number with its sign, currency and ending.
fn number_readings(text: &str) -> Vec<String> {
    if let Some(unsigned) = text.strip_prefix('-') {
        return extended(vec!["minus".into(), "negative".into()], &number_readings(unsigned));
    }
    let (currency, text) = split_currency(text);
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let Some(number) = Decimal::parse(digits) else { return compound_readings(digits) };
    let plain = decimal_readings(&number, !digits.contains(',') && currency.is_none());
    if let Some(currency) = currency {
        let named = |names: [&'static str; 2], digits: &str| {
            names[usize::from(digits.trim_start_matches('0') != "1")]
        };
        let Decimal { whole, fraction } = &number;
        let mut readings = Vec::new();
        if fraction.len() == 2 {
            let units = format!("{} {}", cardinal(whole, ""), named(currency.unit, whole));
            let cents = cardinal(fraction, "");
            let hundredths = format!("{cents} {}", named(currency.hundredth, fraction));
            match (whole.trim_start_matches('0'), fraction.as_str()) {
                (_, "00") => readings.push(units),
                ("", _) => readings.push(hundredths),
                _ => readings.extend([
                    format!("{units} and {hundredths}"),
                    format!("{units} {cents}"),
                    format!("{} {cents}", cardinal(whole, "")),
                ]),
            }
        }
        let unit = named(currency.unit, digits);
        readings.extend(plain.iter().take(2).map(|amount| format!("{amount} {unit}")));
        // In `$5 to 6 million`, the currency is said later.
        readings.extend(plain.into_iter().take(1));
        return readings;
    }
    match &text[digits.len()..] {
        "" => plain,
        "s" | "'s" => plain.iter().map(|reading| plural(reading)).collect(),
        _ => vec![ordinal(&cardinal(&number.whole, ""))],
    }
}

/// Times, fractions, dates and versions.
fn compound_readings(text: &str) -> Vec<String> {
    let parts: Vec<&str> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|p| !p.is_empty()).collect();
    let said: Vec<String> = parts.iter().map(|part| two_digits(part)).collect();
    let mut readings = match parts[..] {
        [hour, "00"] if text.contains(':') => {
            vec![format!("{} o'clock", cardinal(hour, "")), cardinal(hour, "")]
        }
        [top, bottom] if text.contains('/') && top.len() == 1 && bottom.len() == 1 => {
            let part = match (top, bottom) {
                ("1", "2") => "half".to_owned(),
                (_, "4") => "quarter".to_owned(),
                _ => ordinal(&said[1]),
            };
            vec![format!("{} {part}{}", said[0], if top == "1" { "" } else { "s" })]
        }
        _ if text.contains('.') => vec![said.join(" point ")],
        _ => Vec::new(),
    };
    readings.push(said.join(" "));
    readings
}

fn decimal_readings(Decimal { whole, fraction }: &Decimal, may_be_label: bool) -> Vec<String> {
    if !fraction.is_empty() {
        let point = format!("point {}", digit_by_digit(fraction, "zero"));
        let with_whole = format!("{} {point}", cardinal(whole, ""));
        let with_oh = format!("{} point {}", cardinal(whole, ""), digit_by_digit(fraction, "oh"));
        let is_below_one = whole.bytes().all(|digit| digit == b'0');
        return [with_whole, with_oh].into_iter().chain(is_below_one.then_some(point)).collect();
    }
    if whole.len() > 1 && whole.starts_with('0') {
        return vec![digit_by_digit(whole, "zero"), digit_by_digit(whole, "oh")];
    }
    let mut readings = vec![cardinal(whole, ""), cardinal(whole, " and")];
    if let Some(rest) = readings[1].strip_prefix("one ") {
        readings.push(format!("a {rest}"));
    }
    if (3..=4).contains(&whole.len()) && !whole.ends_with("000") {
        let (high, low) = whole.split_at(whole.len() - 2);
        let low = if low == "00" { "hundred".to_owned() } else { two_digits(low) };
        let is_year = may_be_label
            && whole.len() == 4
            && matches!(&whole[..], y if ("1100".."2000").contains(&y) || ("2010".."2100").contains(&y));
        readings.insert(
            if is_year { 0 } else { readings.len() },
            format!("{} {low}", cardinal(high, "")),
        );
    }
    if may_be_label {
        readings.push(digit_by_digit(whole, "zero"));
    }
    readings.dedup();
    readings
}
