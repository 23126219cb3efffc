//! Which keys touch on a QWERTY keyboard.

const ROWS: [&str; 4] = ["1234567890-=", "qwertyuiop[]", "asdfghjkl;'", "zxcvbnm,./"];

/// A key's row, and its centre in half keys: each row starts half a key right of the one above.
fn position(key: char) -> Option<(usize, usize)> {
    let key = key.to_ascii_lowercase();
    ROWS.iter().enumerate().find_map(|(row, keys)| Some((row, 2 * keys.find(key)? + row)))
}

/// Whether two characters are on the same key or on keys that touch.
pub fn are_neighbours(a: char, b: char) -> bool {
    let touch = |((row_a, x_a), (row_b, x_b)): ((usize, usize), (usize, usize))| {
        row_a.abs_diff(row_b) <= 1 && x_a.abs_diff(x_b) <= 2
    };
    a == b || position(a).zip(position(b)).is_some_and(touch)
}
