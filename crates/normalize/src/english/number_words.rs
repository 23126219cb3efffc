//! The words of English numbers, for reading and for writing them.

/// Longer numbers are read digit by digit.
const MOST_DIGITS: usize = 15;
pub(super) const BELOW_TWENTY: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
/// From twenty.
pub(super) const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// Each with its power of ten.
pub(super) const SCALES: [(&str, u32); 4] =
    [("thousand", 3), ("million", 6), ("billion", 9), ("trillion", 12)];

pub(super) struct Currency {
    pub(super) sign: char,
    /// Singular and plural.
    pub(super) unit: [&'static str; 2],
    pub(super) hundredth: [&'static str; 2],
}

pub(super) const CURRENCIES: [Currency; 4] = [
    Currency { sign: '$', unit: ["dollar", "dollars"], hundredth: ["cent", "cents"] },
    Currency { sign: '£', unit: ["pound", "pounds"], hundredth: ["penny", "pence"] },
    Currency { sign: '€', unit: ["euro", "euros"], hundredth: ["cent", "cents"] },
    Currency { sign: '¥', unit: ["yen", "yen"], hundredth: ["sen", "sen"] },
];

/// The currency whose sign starts `text`, and the text after it.
pub(super) fn split_currency(text: &str) -> (Option<&'static Currency>, &str) {
    let found = CURRENCIES.iter().find_map(|c| Some((Some(c), text.strip_prefix(c.sign)?)));
    found.unwrap_or((None, text))
}

/// `twelve` gives `twelfth`.
pub(super) fn ordinal(cardinal: &str) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("one", "first"),
        ("two", "second"),
        ("three", "third"),
        ("ve", "fth"),
        ("eight", "eighth"),
        ("nine", "ninth"),
        ("y", "ieth"),
    ];
    let changed = ENDINGS.iter().find_map(|(old, new)| Some((cardinal.strip_suffix(old)?, *new)));
    let (stem, ending) = changed.unwrap_or((cardinal, "th"));
    format!("{stem}{ending}")
}

/// `ninety` gives `nineties`.
pub(super) fn plural(cardinal: &str) -> String {
    match cardinal.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if cardinal.ends_with('x') => format!("{cardinal}es"),
        None => format!("{cardinal}s"),
    }
}

/// A number in digits, with its thousands separators checked and removed.
#[derive(Debug, Clone, Default)]
pub(super) struct Decimal {
    pub(super) whole: String,
    pub(super) fraction: String,
}

impl Decimal {
    /// `None` unless all of `text` is one number: `1,5` and `1.2.3` are not.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let is_valid = match whole.split_once(',') {
            Some((first, groups)) => {
                (1..=3).contains(&first.len())
                    && is_digits(first)
                    && !first.starts_with('0')
                    && groups.split(',').all(|group| group.len() == 3 && is_digits(group))
            }
            None => is_digits(whole) && whole.len() + fraction.len() > 0,
        };
        (is_valid && is_digits(fraction))
            .then(|| Self { whole: whole.replace(',', ""), fraction: fraction.to_owned() })
    }

    /// Multiplies by a power of ten, exactly.
    pub(super) fn shift(&mut self, places: u32) {
        let places = places as usize;
        let padded = format!("{:0<places$}", self.fraction);
        let whole = format!("{}{}", self.whole, &padded[..places]);
        self.whole = whole.trim_start_matches('0').to_owned();
        self.fraction = padded[places..].to_owned();
    }
}

/// `9:05` gives `nine oh five`, and `09:00` gives `nine o'clock`.
pub(super) fn time_of_day(text: &str) -> Option<String> {
    let (hour, minute) =
        text.starts_with(|c: char| c.is_ascii_digit()).then(|| text.split_once(':'))??;
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    (hour.len() <= 2 && minute.len() == 2 && is_digits(hour) && is_digits(minute)).then(|| {
        let minute = if minute == "00" { "o'clock".to_owned() } else { two_digits(minute) };
        format!("{} {minute}", cardinal(hour, ""))
    })
}

/// As minutes and the end of a year are said: `05` is `oh five`.
pub(super) fn two_digits(digits: &str) -> String {
    if digits.len() > 1 && digits.starts_with('0') {
        digit_by_digit(digits, "oh")
    } else {
        cardinal(digits, "")
    }
}

pub(super) fn digit_by_digit(digits: &str, zero: &str) -> String {
    let name =
        |digit: u8| if digit == b'0' { zero } else { BELOW_TWENTY[usize::from(digit - b'0')] };
    digits.bytes().map(name).collect::<Vec<_>>().join(" ")
}

/// `and` is what stands before the tens: nothing, or ` and`.
pub(super) fn cardinal(digits: &str, and: &str) -> String {
    if digits.len() > MOST_DIGITS {
        return digit_by_digit(digits, "zero");
    }
    spell(digits.parse().unwrap_or(0), and)
}

fn spell(value: u64, and: &str) -> String {
    let scales = SCALES.iter().rev().map(|&(name, power)| (name, 10_u64.pow(power)));
    let scale = scales.chain([("hundred", 100)]).find(|&(_, size)| value >= size);
    let (head, rest, joint) = match scale {
        Some((name, size)) => {
            let rest = value % size;
            (
                format!("{} {name}", spell(value / size, and)),
                rest,
                if rest < 100 { and } else { "" },
            )
        }
        None if value >= 20 => (TENS[value as usize / 10 - 2].to_owned(), value % 10, ""),
        None => (BELOW_TWENTY[value as usize].to_owned(), 0, ""),
    };
    if rest == 0 { head } else { format!("{head}{joint} {}", spell(rest, and)) }
}
