//! What the AIFF demuxer does not name or allow for.

use memchr::memmem::find;

use super::source::{Flaw, Source};

const LONGEST_HEADER: usize = 1024;

/// `None` also if it is not AIFF.
pub(super) fn flaw(source: &Source) -> Option<Flaw> {
    let header = source.bytes(0, LONGEST_HEADER);
    let common = find(&header, b"COMM").filter(|_| header.get(8..12) == Some(b"AIFC"))?;
    let name = match header.get(common + 26..common + 30)? {
        b"ima4" => "ADPCM in AIFF",
        b"GSM " => "GSM",
        _ => return None,
    };
    Some(Flaw::Encoding(name.to_owned()))
}

/// A file that was written to a pipe, with the lengths that its writer left at zero.
pub(super) fn with_lengths(source: &Source) -> Option<Source> {
    let mut header = source.bytes(0, LONGEST_HEADER);
    let sound = find(&header, b"SSND").filter(|_| header.starts_with(b"FORM\0\0\0\0"))?;
    for at in [4, sound + 4] {
        let length = u32::try_from(source.len().checked_sub(at as u64 + 4)?).ok()?;
        header.get_mut(at..at + 4)?.copy_from_slice(&length.to_be_bytes());
    }
    Some(source.part(&header, header.len() as u64..source.len()))
}
