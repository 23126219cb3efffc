//! whisper.cpp writes each token's bytes as they are, even where they hold part of a character.

/// The file as text, with each split character whole in the string that held its first byte.
/// `None` unless it is whisper.cpp's.
pub(crate) fn mended(bytes: &[u8]) -> Option<String> {
    let opening = bytes.trim_ascii_start().strip_prefix(b"{")?.trim_ascii_start();
    opening.starts_with(b"\"systeminfo\"").then_some(())?;
    let mut parts = Vec::<String>::new();
    // Segments can be split too, so they and tokens each have an unfinished character: its part,
    // and its bytes so far.
    let mut unfinished: [Option<(usize, Vec<u8>)>; 2] = [None, None];
    let mut is_token = false;
    for chunk in bytes.utf8_chunks() {
        parts.push(chunk.valid().to_owned());
        // `text` is a token's first key, and comes later in a segment.
        if let Some((before, _)) = chunk.valid().rsplit_once("\"text\"") {
            is_token = before.trim_end().ends_with('{');
        }
        match (chunk.invalid(), &mut unfinished[usize::from(is_token)]) {
            ([], _) => {}
            (&[byte @ 0x80..0xc0], open @ Some(_)) => {
                let (part, mut so_far) = open.take()?;
                so_far.push(byte);
                match String::from_utf8(so_far) {
                    Ok(character) => parts[part] = character,
                    Err(short) => {
                        *open = Some((part, short.into_bytes())).filter(|o| o.1.len() < 4)
                    }
                }
            }
            (first, open) => {
                *open = Some((parts.len(), first.to_vec()));
                parts.push(char::REPLACEMENT_CHARACTER.into());
            }
        }
    }
    Some(parts.concat())
}
