//! What is written short and said in full: scales, units and internet addresses.

/// `m` gives `million`.
pub(super) fn scale(letters: &str) -> Option<&'static str> {
    Some(match letters {
        "k" | "thousand" => "thousand",
        "m" | "mm" | "mn" | "mln" | "million" => "million",
        "b" | "bn" | "bln" | "billion" => "billion",
        "t" | "tn" | "trillion" => "trillion",
        _ => return None,
    })
}

/// The singular and the plural of what follows a number.
pub(super) fn unit(letters: &str) -> Option<[&'static str; 2]> {
    Some(match letters {
        "mm" => ["millimeter", "millimeters"],
        "cm" => ["centimeter", "centimeters"],
        "m" => ["meter", "meters"],
        "km" => ["kilometer", "kilometers"],
        "ft" => ["foot", "feet"],
        "mi" => ["mile", "miles"],
        "mg" => ["milligram", "milligrams"],
        "g" => ["gram", "grams"],
        "kg" => ["kilogram", "kilograms"],
        "oz" => ["ounce", "ounces"],
        "lb" | "lbs" => ["pound", "pounds"],
        "ml" => ["milliliter", "milliliters"],
        "ms" => ["millisecond", "milliseconds"],
        "min" | "mins" => ["minute", "minutes"],
        "hr" | "hrs" => ["hour", "hours"],
        "mph" => ["mile an hour", "miles per hour"],
        "kph" | "km/h" => ["kilometer an hour", "kilometers per hour"],
        "hz" => ["hertz"; 2],
        "khz" => ["kilohertz"; 2],
        "mhz" => ["megahertz"; 2],
        "ghz" => ["gigahertz"; 2],
        "kb" => ["kilobyte", "kilobytes"],
        "mb" => ["megabyte", "megabytes"],
        "gb" => ["gigabyte", "gigabytes"],
        "tb" => ["terabyte", "terabytes"],
        "kw" => ["kilowatt", "kilowatts"],
        "db" => ["decibel", "decibels"],
        _ => return None,
    })
}

/// Whether a word in lower case is a web or mail address.
pub(super) fn is_address(word: &str) -> bool {
    const DOMAINS: [&str; 14] =
        ["com", "org", "net", "edu", "gov", "io", "co", "ai", "uk", "de", "fr", "ca", "au", "info"];
    let mut labels = word.split(['.', '/']);
    word.contains('.')
        && (word.starts_with("www.")
            || word.contains("://")
            || word.contains('@')
            || labels.by_ref().skip(1).any(|it| DOMAINS.contains(&it)))
}

pub(super) fn address_readings(piece: &str) -> Option<&'static [&'static str]> {
    Some(match piece {
        "www" => &["double u double u double u", "w w w"],
        "http" => &["h t t p"],
        "https" => &["h t t p s"],
        "uk" => &["u k"],
        "edu" => &["e d u"],
        "." => &["dot"],
        ":" => &["colon"],
        "/" => &["slash"],
        "_" => &["underscore"],
        "-" => &["dash"],
        _ => return None,
    })
}
