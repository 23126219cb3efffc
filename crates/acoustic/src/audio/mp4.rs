//! What the MP4 demuxer does not report: where a track starts to play, and whether it is all there.

use std::ops::Range;

use super::source::{Flaw, Source};

/// Both in seconds.
#[derive(Default)]
pub(super) struct Start {
    /// Played before the track.
    pub silence: f64,
    /// Decoded but not played: the encoder's delay, and whatever was trimmed off.
    pub skipped: Option<f64>,
}

type Span = Range<u64>;

/// Reads the track's edit list, or else iTunes' gapless tag. `None` for any other container.
pub(super) fn start(file: &Source, track_id: u32) -> Option<Start> {
    let movie = find(file, 0..file.len(), &[b"moov"])?;
    let track = children(file, movie.clone(), b"trak")
        .find(|track| after_dates(file, track.clone(), &[b"tkhd"]) == Some(track_id))?;
    let movie_scale = f64::from(after_dates(file, movie.clone(), &[b"mvhd"])?.max(1));
    let track_scale = f64::from(after_dates(file, track.clone(), &[b"mdia", b"mdhd"])?.max(1));

    let mut start = Start::default();
    let edits = find(file, track, &[b"edts", b"elst"]).and_then(|span| bytes(file, span));
    if let Some([version, _, _, _, _, _, _, _, entries @ ..]) = edits.as_deref() {
        let width = if *version == 1 { 8 } else { 4 };
        for entry in entries.chunks_exact(2 * width + 4) {
            let (duration, media_time) = (&entry[..width], &entry[width..2 * width]);
            if media_time[0] < 0x80 {
                start.skipped = Some(integer(media_time) as f64 / track_scale);
                break;
            }
            start.silence += integer(duration) as f64 / movie_scale;
        }
    }
    if start.skipped.is_none_or(|skipped| skipped == 0.0)
        && let Some(delay) = itunes_delay(file, movie)
    {
        start.skipped = Some(f64::from(delay) / track_scale);
    }
    Some(start)
}

/// `None` also if it is not MP4.
pub(super) fn flaw(file: &Source) -> Option<Flaw> {
    bytes(file, 4..8).filter(|name| name == b"ftyp")?;
    let whole = 0..file.len();
    let lacks = |name| find(file, whole.clone(), &[name]).is_none();
    (lacks(b"mdat") || lacks(b"moov")).then_some(Flaw::CutShort)
}

/// The second hexadecimal field of `iTunSMPB`.
fn itunes_delay(file: &Source, movie: Span) -> Option<u32> {
    let meta = find(file, movie, &[b"udta", b"meta"])?;
    let tags = find(file, meta.start + 4..meta.end, &[b"ilst"])?;
    let field = |tag: &Span, name| bytes(file, find(file, tag.clone(), &[name])?);
    let tag = children(file, tags, b"----")
        .find(|tag| field(tag, b"name").is_some_and(|name| name.ends_with(b"iTunSMPB")))?;
    let data = field(&tag, b"data")?;
    u32::from_str_radix(str::from_utf8(data.get(8..)?).ok()?.split_whitespace().nth(1)?, 16).ok()
}

/// The field that follows a header's two dates: a track's id, or ticks per second.
fn after_dates(file: &Source, within: Span, path: &[&[u8; 4]]) -> Option<u32> {
    let header = bytes(file, find(file, within, path)?)?;
    let offset = if *header.first()? == 1 { 20 } else { 12 };
    Some(integer(header.get(offset..offset + 4)?) as u32)
}

fn find(file: &Source, within: Span, path: &[&[u8; 4]]) -> Option<Span> {
    path.iter().try_fold(within, |within, name| children(file, within, name).next())
}

/// The contents of each box of that name.
fn children(file: &Source, mut within: Span, name: &[u8; 4]) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        loop {
            let header = bytes(file, within.start..within.end.min(within.start + 16))?;
            let (header_size, size) = match integer(header.get(..4)?) {
                0 => (8, within.end - within.start),
                1 => (16, integer(header.get(8..16)?)),
                size => (8, size),
            };
            let end = within.start.checked_add(size).filter(|&end| end <= within.end)?;
            let content = (size >= header_size).then_some(within.start + header_size..end)?;
            within.start = end;
            if header.get(4..8)? == name {
                return Some(content);
            }
        }
    })
}

/// The start of a span: every field that matters here is in its first few hundred bytes.
fn bytes(file: &Source, span: Span) -> Option<Vec<u8>> {
    let count = span.end.checked_sub(span.start)?.min(512) as usize;
    Some(file.bytes(span.start, count)).filter(|bytes| bytes.len() == count)
}

fn integer(big_endian: &[u8]) -> u64 {
    big_endian.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
