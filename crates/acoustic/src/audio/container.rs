//! The packets of one file's audio track, and what its container says of their times.

use std::io::{ErrorKind, Seek, SeekFrom};

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_PCM_S16BE, CODEC_ID_PCM_S16LE};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadBytes};
use symphonia::core::packet::Packet;

use super::frames::{Frames, Kind};
use super::source::{Flaw, Source};
use super::{aiff, mp4, ogg, wave};

/// Why a container cannot be read further.
pub(super) enum Trouble {
    Flaw(Flaw),
    Io(std::io::Error),
    Malformed(String),
}

/// A packet, with its times in seconds.
pub(super) struct Piece {
    pub packet: Packet,
    pub stamp: Option<f64>,
    pub length: f64,
    /// Of a new stream, which needs a new decoder.
    pub parameters: Option<AudioCodecParameters>,
}

pub(super) struct Container {
    packets: Packets,
    track: Track,
    /// For the next piece.
    parameters: Option<AudioCodecParameters>,
    /// What is known of its start before any packet is read.
    pub start: mp4::Start,
    /// Where the first packet of any track is stamped, if stamps are the player's clock.
    pub first_stamp: Option<f64>,
    /// Samples at the end that the encoder added, and the decoder leaves in.
    pub padding: usize,
    /// Whether [`Container::declared_seconds`] is more than a guess from the bit rate.
    pub is_length_exact: bool,
    /// Another file, joined to its end.
    pub rest: Option<Source>,
}

enum Packets {
    Demuxed(Box<dyn FormatReader>),
    Framed(Frames, Option<Kind>),
}

impl Container {
    pub fn open(source: &Source) -> Result<Self, Trouble> {
        if let Some(flaw) =
            mp4::flaw(source).or_else(|| ogg::flaw(source)).or_else(|| aiff::flaw(source))
        {
            return Err(Trouble::Flaw(flaw));
        }
        let (mut source, is_big_endian, rest) = match wave::open(source)
            .transpose()
            .map_err(Trouble::Flaw)?
        {
            Some(wave) => (wave.plain, wave.is_big_endian, wave.rest),
            None => match next_flac(source) {
                Some(at) => {
                    (source.part(&[], 0..at), false, Some(source.part(&[], at..source.len())))
                }
                None => (aiff::with_lengths(source).unwrap_or_else(|| source.clone()), false, None),
            },
        };
        let stream = MediaSourceStream::new(Box::new(source.clone()), Default::default());
        let probe = symphonia::default::get_probe();
        let reader =
            probe.probe(&Default::default(), stream, Default::default(), Default::default())?;
        let (track, mut parameters) = audio_track(&*reader)?;
        if is_big_endian && parameters.codec == CODEC_ID_PCM_S16LE {
            parameters.codec = CODEC_ID_PCM_S16BE;
        }
        let mut start = mp4::start(&source, track.id).unwrap_or_default();
        let name = reader.format_info().short_name;
        let is_framed = matches!(name, "mp3" | "aac");
        let packets = if is_framed {
            let rate = f64::from(parameters.sample_rate.unwrap_or(1));
            start.skipped = track.delay.map(|delay| f64::from(delay) / rate);
            source.seek(SeekFrom::Start(reader.into_inner().pos())).map_err(Trouble::Io)?;
            Packets::Framed(Frames::new(source), None)
        } else {
            Packets::Demuxed(reader)
        };
        Ok(Self {
            packets,
            parameters: Some(parameters),
            start,
            first_stamp: (name == "matroska").then_some(f64::INFINITY),
            padding: track.padding.filter(|_| is_framed).unwrap_or(0) as usize,
            is_length_exact: !is_framed || track.delay.is_some(),
            track,
            rest,
        })
    }

    pub fn declared_seconds(&self) -> Option<f64> {
        let rate = self.track.codec_params.as_ref()?.audio()?.sample_rate?;
        Some(self.track.num_frames? as f64 / f64::from(rate.max(1)))
    }

    pub fn next(&mut self) -> Result<Option<Piece>, Trouble> {
        let reader = match &mut self.packets {
            Packets::Demuxed(reader) => reader,
            Packets::Framed(frames, kind) => {
                return Ok(frames.next().map_err(Trouble::Io)?.map(|frame| Piece {
                    stamp: None,
                    length: f64::from(frame.samples) / f64::from(frame.kind.rate),
                    parameters: (kind.replace(frame.kind) != Some(frame.kind))
                        .then(|| frame.kind.parameters()),
                    packet: Packet::new(0, Default::default(), frame.samples.into(), frame.data),
                }));
            }
        };
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) => packet,
                Ok(None) => return Ok(None),
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                // One Ogg stream has ended and another follows it.
                Err(Fault::ResetRequired) => {
                    let (track, parameters) = audio_track(&**reader)?;
                    (self.track, self.parameters) = (track, Some(parameters));
                    continue;
                }
                Err(fault) => return Err(fault.into()),
            };
            let base = self.track.time_base;
            let tick =
                base.map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get()));
            let stamp = (packet.pts.get() as f64 + packet.trim_start.get() as f64) * tick;
            self.first_stamp = self.first_stamp.map(|first| first.min(stamp));
            if packet.track_id == self.track.id {
                let (length, parameters) = (packet.dur.get() as f64 * tick, self.parameters.take());
                return Ok(Some(Piece { packet, stamp: Some(stamp), length, parameters }));
            }
        }
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Self::Malformed("it ends within its header".to_owned())
            }
            Fault::IoError(error) => Self::Io(error),
            fault => Self::Malformed(fault.to_string()),
        }
    }
}

fn audio_track(reader: &dyn FormatReader) -> Result<(Track, AudioCodecParameters), Trouble> {
    let track = reader.default_track(TrackType::Audio);
    let found = track
        .and_then(|track| Some((track.clone(), track.codec_params.as_ref()?.audio()?.clone())));
    found.ok_or_else(|| Trouble::Malformed("it has no audio track of a known kind".to_owned()))
}

/// Where a second FLAC file begins, if `source` is one.
fn next_flac(source: &Source) -> Option<u64> {
    const BLOCK: usize = 1 << 16;
    let is_start = |bytes: &[u8]| matches!(bytes, [b'f', b'L', b'a', b'C', 0 | 0x80, 0, 0, 34, ..]);
    is_start(&source.bytes(0, 8)).then_some(())?;
    (8..source.len()).step_by(BLOCK).find_map(|start| {
        let block = source.bytes(start, BLOCK + 8);
        let at = memchr::memmem::find_iter(&block, b"fLaC").find(|&at| is_start(&block[at..]))?;
        Some(start + at as u64)
    })
}
