//! The frames of bare MP3 and AAC. Such files are joined by `cat`, so tags may stand between frames,
//! and the rate or the channels may change; the demuxer allows for neither.

use std::io::{self, BufReader, Read};

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_AAC, CODEC_ID_MP3};

use super::source::Source;

/// Enough for the longest frame and the header of the next.
const LOOK_AHEAD: usize = (1 << 13) + 16;

/// What a decoder must be made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind {
    is_aac: bool,
    pub rate: u32,
    channels: u8,
}

pub(super) struct Frame {
    pub kind: Kind,
    pub samples: u32,
    pub data: Box<[u8]>,
}

struct Header {
    kind: Kind,
    samples: u32,
    length: usize,
    /// Where the part begins that the decoder takes.
    payload: usize,
}

pub(super) struct Frames {
    source: BufReader<Source>,
    buffer: Vec<u8>,
    used: usize,
    /// That of the frame which ends at `used`, if one does.
    previous: Option<Kind>,
}

impl Kind {
    pub fn parameters(self) -> AudioCodecParameters {
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(if self.is_aac { CODEC_ID_AAC } else { CODEC_ID_MP3 })
            .with_sample_rate(self.rate);
        parameters.channels = Position::from_count(self.channels.into()).map(Channels::Positioned);
        parameters
    }
}

impl Frames {
    pub fn new(source: Source) -> Self {
        Self { source: BufReader::new(source), buffer: Vec::new(), used: 0, previous: None }
    }

    pub fn next(&mut self) -> io::Result<Option<Frame>> {
        loop {
            if self.buffer.len() - self.used < LOOK_AHEAD {
                self.buffer.drain(..std::mem::take(&mut self.used));
                self.source.by_ref().take(8 * LOOK_AHEAD as u64).read_to_end(&mut self.buffer)?;
            }
            let rest = &self.buffer[self.used..];
            if rest.is_empty() {
                return Ok(None);
            }
            // Other bytes look like a header now and then, so a first frame needs a second.
            let previous = self.previous.take();
            let is_frame = |found: &Header| {
                rest.get(found.length..).is_some_and(|after| {
                    previous == Some(found.kind)
                        || after.is_empty()
                        || header(after).is_some_and(|it| it.kind.rate == found.kind.rate)
                })
            };
            if let Some(Header { kind, samples, length, payload }) = header(rest).filter(is_frame) {
                let data: Box<[u8]> = rest[payload..length].into();
                (self.used, self.previous) = (self.used + length, Some(kind));
                if kind.is_aac || !is_encoders_tag(&data) {
                    return Ok(Some(Frame { kind, samples, data }));
                }
                continue;
            }
            let skipped = tag_length(rest).unwrap_or(1);
            self.source.seek_relative(skipped.saturating_sub(rest.len()) as i64)?;
            self.used += skipped.min(rest.len());
        }
    }
}

/// The frame that opens a part, and holds its length in place of sound.
fn is_encoders_tag(frame: &[u8]) -> bool {
    let after_zeros =
        frame.iter().skip(6).position(|&byte| byte != 0).map(|count| &frame[6 + count..]);
    after_zeros
        .is_some_and(|rest| [b"Xing", b"Info", b"VBRI"].iter().any(|name| rest.starts_with(*name)))
}

/// An ID3v2 tag's, whose pictures may hold anything.
fn tag_length(bytes: &[u8]) -> Option<usize> {
    let [b'I', b'D', b'3', 2..=4, 0, _, size @ ..] = bytes.first_chunk::<10>()? else {
        return None;
    };
    size.iter()
        .try_fold(0, |sum, &byte| (byte < 0x80).then_some(sum << 7 | usize::from(byte)))
        .map(|size| 10 + size)
}

fn header(bytes: &[u8]) -> Option<Header> {
    let bits = u64::from_be_bytes(*bytes.first_chunk()?);
    let field = |from: u32, width: u32| (bits << from >> (64 - width)) as usize;
    match (field(0, 11), field(11, 2), field(13, 2)) {
        // ADTS: ISO/IEC 13818-7, section 6.2.
        (0x7ff, 2 | 3, 0) => {
            const RATES: [u32; 12] = [
                96_000, 88_200, 64_000, 48_000, 44_100, 32_000, 24_000, 22_050, 16_000, 12_000,
                11_025, 8_000,
            ];
            let kind = Kind {
                is_aac: true,
                rate: *RATES.get(field(18, 4))?,
                channels: field(23, 3) as u8,
            };
            let (length, payload) = (field(30, 13), if field(15, 1) == 1 { 7 } else { 9 });
            (length > payload).then_some(Header { kind, samples: 1024, length, payload })
        }
        // Layer III of MPEG 2.5, 2 and 1: ISO/IEC 11172-3, section 2.4.2.3.
        (0x7ff, version @ (0 | 2 | 3), 1) => {
            let (kilobits, samples, divisor) = match version {
                3 => ([32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320], 1152, 1),
                _ => (
                    [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
                    576,
                    4 - version as u32,
                ),
            };
            let rate = [44_100, 48_000, 32_000].get(field(20, 2))? / divisor;
            let length = samples * 125 * kilobits.get(field(16, 4).checked_sub(1)?)? / rate;
            let kind =
                Kind { is_aac: false, rate, channels: if field(24, 2) == 3 { 1 } else { 2 } };
            Some(Header { kind, samples, length: length as usize + field(22, 1), payload: 0 })
        }
        _ => None,
    }
}
