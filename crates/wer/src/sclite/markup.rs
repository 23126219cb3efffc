//! The alternations of trn and STM text: `{ a / b c / @ }`, with or without the spaces.

/// A `{` with no `}` after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("no `}}` closes this `{{`; an alternation is written `{{ one / other }}`")]
pub struct UnclosedBrace {
    /// In bytes, from the start of the text.
    pub offset: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    Word(&'a str),
    Open,
    Or,
    Close,
}

/// A brace that opens inside a word, as in `2^{nd}`, belongs to the word; so do `/` and `}`
/// outside an alternation.
pub(super) fn scan<'a>(
    text: &'a str,
    mut found: impl FnMut(Piece<'a>),
) -> Result<(), UnclosedBrace> {
    let mut open = Vec::new();
    for mut rest in text.split_ascii_whitespace() {
        while let Some(first) = rest.bytes().next() {
            let (piece, length) = match first {
                b'{' => {
                    open.push(rest.as_ptr().addr() - text.as_ptr().addr());
                    (Piece::Open, 1)
                }
                _ if open.is_empty() => (Piece::Word(rest), rest.len()),
                b'/' => (Piece::Or, 1),
                b'}' => {
                    open.pop();
                    (Piece::Close, 1)
                }
                _ => {
                    let length = word_length(rest);
                    (Piece::Word(&rest[..length]), length)
                }
            };
            found(piece);
            rest = &rest[length..];
        }
    }
    open.pop().map_or(Ok(()), |offset| Err(UnclosedBrace { offset }))
}

fn word_length(text: &str) -> usize {
    let mut depth = 0;
    let ends_word = |byte| {
        let ends = depth == 0 && matches!(byte, b'/' | b'}');
        depth += i64::from(byte == b'{') - i64::from(byte == b'}');
        ends
    };
    text.bytes().position(ends_word).unwrap_or(text.len())
}
