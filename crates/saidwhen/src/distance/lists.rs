//! The small tables that people keep words and counts in.

use transcript::Malformed;

/// Each line that is not blank, with its number, split at tabs, an arrow, commas or semicolons
/// (the first of those that gives `columns` fields), or else at spaces.
pub fn rows(text: &str, columns: usize) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;".contains(c));
    (1..).zip(text.lines()).filter(move |(_, line)| !is_blank(line)).map(move |(number, line)| {
        // In `, . 5` the comma is a field.
        let spaced = line.split_whitespace();
        let is_field =
            |mark: &str| spaced.clone().count() == columns && spaced.clone().any(|f| f == mark);
        let splits = |mark: &&str| line.split(mark).count() == columns && !is_field(mark);
        let fields: Vec<_> = match ["\t", "->", ",", ";"].into_iter().find(splits) {
            Some(separator) => line.split(separator).map(|field| unquoted(field.trim())).collect(),
            None => line.split_whitespace().collect(),
        };
        (number, fields)
    })
}

fn unquoted(field: &str) -> &str {
    field.strip_prefix('"').and_then(|field| field.strip_suffix('"')).unwrap_or(field)
}

/// A finite number that is not negative.
pub fn count(field: &str) -> Option<f64> {
    field.parse().ok().filter(|count| (0.0..1e100).contains(count))
}

pub fn ends_in_digit(fields: &[&str]) -> bool {
    fields.last().is_some_and(|last| last.ends_with(|c: char| c.is_ascii_digit()))
}

/// Calls `read` with each row. Rows that it refuses are a title or header until one is accepted,
/// and an error after that, as is one that ends in a digit and so was meant as data.
pub fn read_rows<'a>(
    text: &'a str,
    columns: usize,
    expected: &str,
    mut read: impl FnMut(&[&'a str]) -> Option<()>,
) -> Result<(), Malformed> {
    let mut started = false;
    for (line, fields) in rows(text, columns) {
        let is_data = fields.len() <= columns && ends_in_digit(&fields);
        match read(&fields) {
            Some(()) => started = true,
            None if fields[0].starts_with('#') || !(started || is_data) => {}
            None => return Err(Malformed::at(line, format!("expected {expected}"))),
        }
    }
    started.then_some(()).ok_or_else(|| Malformed::whole(format!("no line has {expected}")))
}
