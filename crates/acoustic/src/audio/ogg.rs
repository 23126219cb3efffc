//! Whether an Ogg file is whole. It declares no length, and the demuxer skips a bad page without a
//! word, which at the start of the file would move everything after it.

use std::io::{BufReader, ErrorKind, Read};

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::source::{Flaw, Source};

const HEADER: usize = 27;
const CHECKSUM: std::ops::Range<usize> = 22..26;
const LAST_PAGE_FLAG: u8 = 4;

/// `None` also if it is not Ogg.
pub(super) fn flaw(source: &Source) -> Option<Flaw> {
    let mut file = BufReader::new(source.clone());
    let mut page = Vec::new();
    let (mut offset, mut is_between_streams) = (0, true);
    loop {
        page.clear();
        file.by_ref().take(4).read_to_end(&mut page).ok()?;
        // Tags may follow a stream, and some recorders never flag their last page.
        if page.is_empty() || page != b"OggS" && is_between_streams {
            return None;
        }
        match read_rest(&mut file, &mut page) {
            Ok(true) => is_between_streams = page[5] & LAST_PAGE_FLAG != 0,
            Ok(false) => return Some(Flaw::BadPage { offset }),
            Err(error) => {
                return (error.kind() == ErrorKind::UnexpectedEof).then_some(Flaw::CutShort);
            }
        }
        offset += page.len();
    }
}

/// Completes a page, and tells whether its checksum holds.
fn read_rest(file: &mut impl Read, page: &mut Vec<u8>) -> std::io::Result<bool> {
    let mut extend = |page: &mut Vec<u8>, count: usize| {
        let start = page.len();
        page.resize(start + count, 0);
        file.read_exact(&mut page[start..])
    };
    extend(page, HEADER - page.len())?;
    extend(page, page[HEADER - 1].into())?;
    extend(page, page[HEADER..].iter().map(|&size| usize::from(size)).sum())?;

    let mut checksum = Crc32::new(0);
    for part in [&page[..CHECKSUM.start], &[0; 4], &page[CHECKSUM.end..]] {
        checksum.process_buf_bytes(part);
    }
    Ok(checksum.crc().to_le_bytes() == page[CHECKSUM])
}
