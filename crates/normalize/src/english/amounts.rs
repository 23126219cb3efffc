//! Reads a number, a sum of money or a percentage, in words or digits, and writes it one way.
//!
//! Arithmetic is exact, and digits said one by one stay apart, so that two different numbers never
//! come out the same.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::number_words::{
    BELOW_TWENTY, CURRENCIES, Currency, Decimal, SCALES, TENS, ordinal, plural, split_currency,
};

type Words<'a> = &'a [&'a str];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Cardinal,
    Ordinal,
    Plural,
}

/// A value, and the form of its last word. Only a cardinal can be continued.
#[derive(Debug, Clone, Copy)]
struct Count {
    value: u64,
    form: Form,
}

static NUMBER_WORDS: LazyLock<HashMap<String, Count>> = LazyLock::new(|| {
    let scales = SCALES.map(|(word, power)| (10_u64.pow(power), word));
    let tens = (20..).step_by(10).zip(TENS);
    let mut words = HashMap::default();
    for (value, word) in (0..).zip(BELOW_TWENTY).chain(tens).chain([(100, "hundred")]).chain(scales)
    {
        words.insert(word.to_owned(), Count { value, form: Form::Cardinal });
        words.insert(ordinal(word), Count { value, form: Form::Ordinal });
        if (10..100).contains(&value) {
            words.insert(plural(word), Count { value, form: Form::Plural });
        }
    }
    words
});

/// The amount that starts `words`, written in digits, and the words after it.
pub(super) fn read<'a>(words: Words<'a>, follows_number: bool) -> Option<(String, Words<'a>)> {
    let (mut amount, rest) = match words {
        // After a number it is a subtraction.
        ["minus" | "negative", rest @ ..] if !follows_number => {
            let (amount, rest) = number(rest).filter(|(amount, _)| !amount.is_negative)?;
            (Amount { is_negative: true, ..amount }, rest)
        }
        _ => number(words)?,
    };
    if !amount.ending.is_empty() {
        return Some((amount.written(), rest));
    }
    let rest = amount.take_scale(rest);
    let rest = amount.take_unit(rest);
    Some((amount.written(), rest))
}

#[derive(Default)]
struct Amount {
    is_negative: bool,
    currency: Option<&'static Currency>,
    digits: Decimal,
    /// `%`, `s` or that of an ordinal.
    ending: &'static str,
}

impl Amount {
    fn take_scale<'a>(&mut self, mut words: Words<'a>) -> Words<'a> {
        if let ["and", "a", "half", rest @ ..] = words
            && self.digits.fraction.is_empty()
            && self.digits.whole.len() < 3
        {
            self.digits.fraction.push('5');
            words = rest;
        }
        let mut last = 0;
        while self.digits.whole.len() <= 3 + last as usize
            && let Some((Count { value, form: Form::Cardinal }, rest)) = word(words, 100, u64::MAX)
            && value.ilog10() > last
        {
            last = value.ilog10();
            self.digits.shift(last);
            words = rest;
        }
        words
    }

    fn take_unit<'a>(&mut self, words: Words<'a>) -> Words<'a> {
        if let (["percent", rest @ ..] | ["per", "cent", rest @ ..], None) = (words, self.currency)
        {
            self.ending = "%";
            return rest;
        }
        let [unit, rest @ ..] = words else { return words };
        let mut currencies =
            CURRENCIES.iter().filter(|c| self.currency.is_none_or(|own| own.sign == c.sign));
        if let Some(currency) = currencies.clone().find(|c| c.unit.contains(unit)) {
            self.currency = Some(currency);
            return self.take_hundredths(currency, rest).unwrap_or(rest);
        }
        if let Some(currency) = currencies.find(|c| c.hundredth.contains(unit))
            && self.currency.is_none()
            && self.digits.whole.len() <= 2
        {
            let Decimal { whole, fraction } = std::mem::take(&mut self.digits);
            self.digits.fraction = format!("{whole:0>2}{fraction}");
            self.currency = Some(currency);
            return rest;
        }
        words
    }

    /// The `and five cents` after `two dollars`.
    fn take_hundredths<'a>(&mut self, currency: &Currency, words: Words<'a>) -> Option<Words<'a>> {
        let words = words.strip_prefix(&["and"]).unwrap_or(words);
        let (Amount { digits, ending: "", currency: None, .. }, [unit, rest @ ..]) = number(words)?
        else {
            return None;
        };
        let fits = self.digits.fraction.is_empty() && digits.whole.len() <= 2;
        (fits && currency.hundredth.contains(unit)).then(|| {
            self.digits.fraction = format!("{:0>2}{}", digits.whole, digits.fraction);
            rest
        })
    }

    fn written(&self) -> String {
        let Decimal { whole, fraction } = &self.digits;
        let mut text = String::from(if self.is_negative { "-" } else { "" });
        text.extend(self.currency.map(|currency| currency.sign));
        text.push_str(if whole.is_empty() { "0" } else { whole });
        // Elsewhere a trailing zero can matter: version 3.10 is not 3.1.
        let fraction = match self.currency {
            Some(_) if fraction.bytes().all(|digit| digit == b'0') => String::new(),
            Some(_) => format!("{:0<2}", fraction.trim_end_matches('0')),
            None => fraction.clone(),
        };
        if !fraction.is_empty() {
            text.extend([".", &fraction]);
        }
        text + self.ending
    }
}

fn number(words: Words<'_>) -> Option<(Amount, Words<'_>)> {
    let (first, rest) = words.split_first()?;
    if first.starts_with(|c: char| c.is_ascii_lowercase()) {
        let may_open = NUMBER_WORDS.contains_key(*first) || matches!(*first, "a" | "point");
        may_open.then(|| in_words(words))?
    } else {
        Some((in_digits(first)?, rest))
    }
}

fn in_digits(word: &str) -> Option<Amount> {
    let (outer, word) = split_currency(word);
    let unsigned = word.strip_prefix('-');
    let (inner, word) = split_currency(unsigned.unwrap_or(word));
    let decade = word.strip_suffix("'s");
    Some(Amount {
        is_negative: unsigned.is_some(),
        currency: outer.or(inner),
        digits: Decimal::parse(decade.unwrap_or(word))?,
        ending: if decade.is_some() { "s" } else { "" },
    })
}

fn in_words(words: Words<'_>) -> Option<(Amount, Words<'_>)> {
    let Some((Count { value, form }, rest)) = year(words).or_else(|| cardinal(words)) else {
        let (fraction, rest) = decimals(words)?;
        let digits = Decimal { whole: String::new(), fraction };
        return Some((Amount { digits, ..Amount::default() }, rest));
    };
    let ending = match (form, value % 100, value % 10) {
        (Form::Cardinal, ..) => "",
        (Form::Plural, ..) => "s",
        (_, 11..=13, _) | (_, _, 0 | 4..) => "th",
        (_, _, 1) => "st",
        (_, _, 2) => "nd",
        (_, _, 3) => "rd",
    };
    let (fraction, rest) =
        decimals(rest).filter(|_| ending.is_empty()).unwrap_or((String::new(), rest));
    let digits = Decimal { whole: value.to_string(), fraction };
    Some((Amount { digits, ending, ..Amount::default() }, rest))
}

/// `point oh five`, or `point twenty five`.
fn decimals(words: Words<'_>) -> Option<(String, Words<'_>)> {
    let mut rest = words.strip_prefix(&["point"])?;
    let mut digits = String::new();
    loop {
        (digits, rest) = match (rest, below_hundred(rest)) {
            (["oh" | "zero", after @ ..], _) => (digits + "0", after),
            (_, Some((Count { value, form: Form::Cardinal }, after)))
                if value < 10 || digits.is_empty() =>
            {
                (digits + &value.to_string(), after)
            }
            _ => return (!digits.is_empty()).then_some((digits, rest)),
        };
    }
}

/// `nineteen eighty four`, or `twenty oh five`.
fn year(words: Words<'_>) -> Option<(Count, Words<'_>)> {
    let (century, rest) = word(words, 13, 20).filter(|(count, _)| count.form == Form::Cardinal)?;
    let (year, rest) = match rest {
        ["oh", rest @ ..] => word(rest, 1, 9)?,
        _ => below_hundred(rest).filter(|(count, _)| count.value >= 10)?,
    };
    // `fifteen twenty million` and `fifteen twenty percent` are ranges.
    let is_range = word(rest, 100, u64::MAX).is_some() || rest.first() == Some(&"percent");
    (year.form != Form::Ordinal && !is_range)
        .then_some((Count { value: century.value * 100 + year.value, ..year }, rest))
}

fn cardinal(words: Words<'_>) -> Option<(Count, Words<'_>)> {
    word(words, 0, 0).or_else(|| below(words, 10_u64.pow(15), true))
}

/// A positive number under `limit`, a power of 1000: `HEAD [scale [and] [TAIL]]`, the head being
/// under a thousand. Only a whole number may start with `a` or a bare scale.
fn below(words: Words<'_>, limit: u64, is_whole: bool) -> Option<(Count, Words<'_>)> {
    let implied_one = || {
        let rest = words.strip_prefix(&["a"]).unwrap_or(words);
        let (scale, _) = word(rest, 100, u64::MAX).filter(|_| is_whole)?;
        (scale.form == Form::Cardinal).then_some((Count { value: 1, form: Form::Cardinal }, rest))
    };
    let (mut head, mut rest) = below_hundred(words).or_else(implied_one)?;
    // `twelve hundred` stands alone, never after `thousand`.
    if head.value < 10 || is_whole {
        (head, rest) = scaled(head, rest, 100, 100).unwrap_or((head, rest));
    }
    Some(scaled(head, rest, 1000, limit / 1000).unwrap_or((head, rest)))
}

/// `head` times the scale that starts `words`, plus what follows the scale.
fn scaled(head: Count, words: Words<'_>, least: u64, most: u64) -> Option<(Count, Words<'_>)> {
    let (scale, rest) = word(words, least, most).filter(|_| head.form == Form::Cardinal)?;
    let product = Count { value: head.value * scale.value, ..scale };
    let after_and = rest.strip_prefix(&["and"]).unwrap_or(rest);
    let tail = match scale.value {
        _ if scale.form != Form::Cardinal => None,
        100 => below_hundred(after_and),
        limit => below(after_and, limit, false),
    };
    // In `one hundred and two hundred`, the `two` starts another number.
    let repeats_scale = |after| match word(after, 100, u64::MAX) {
        Some((next, _)) => next.value == 100 || scale.value > 100,
        None => false,
    };
    Some(match tail.filter(|(_, after)| !repeats_scale(after)) {
        Some((tail, after)) => (Count { value: product.value + tail.value, ..tail }, after),
        None => (product, rest),
    })
}

fn below_hundred(words: Words<'_>) -> Option<(Count, Words<'_>)> {
    let (first, rest) = word(words, 1, 90)?;
    match word(rest, 1, 9).filter(|_| first.value >= 20 && first.form == Form::Cardinal) {
        Some((unit, rest)) => Some((Count { value: first.value + unit.value, ..unit }, rest)),
        None => Some((first, rest)),
    }
}

/// One number word whose value is from `least` to `most`.
fn word(words: Words<'_>, least: u64, most: u64) -> Option<(Count, Words<'_>)> {
    let (first, rest) = words.split_first()?;
    let count = NUMBER_WORDS.get(*first).filter(|count| (least..=most).contains(&count.value))?;
    Some((*count, rest))
}
