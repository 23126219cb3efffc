//! A container's audio track as mono samples on the player's clock.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::codec::Codec;
use super::{mp4, ogg};
use crate::{Error, Result};

/// Timestamps may be this far from the count of samples before a gap is believed.
const CLOCK_SLACK_SECONDS: f64 = 0.05;
const LONGEST_GAP_SECONDS: f64 = 600.0;
/// A recording may end this much before its header says without being called cut short.
const LENGTH_SLACK_SECONDS: f64 = 0.25;
const MOST_BAD_PACKETS_IN_A_ROW: usize = 200;

/// What a look at the container shows before any decoding.
pub(super) enum Flaw {
    CutShort,
    BadPage { offset: usize },
}

pub(super) struct AudioFile {
    path: PathBuf,
    container: Box<dyn FormatReader>,
    track: Track,
    codec: Codec,
    /// Zero until a packet is decoded: headers can misstate it.
    rate: u32,
    /// The first packet's samples, decoded to learn the rate.
    ahead: Vec<f32>,
    /// The timestamp of the stream's first sample, in seconds.
    origin: Option<f64>,
    /// Samples decoded or filled in so far, dropped ones included.
    position: usize,
    left_to_drop: usize,
    bad_packets: usize,
}

impl AudioFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::read(path))?;
        // A second handle, with its own position. A pipe has none to give.
        let seekable = path.is_file().then(|| File::open(path).ok()).flatten();
        let seekable = seekable.as_ref();
        match seekable.and_then(|file| mp4::flaw(file).or_else(|| ogg::flaw(file))) {
            Some(Flaw::CutShort) => return Err(truncated(path, "it stops within its data".into())),
            Some(Flaw::BadPage { offset }) => {
                let cause = format!("the page at byte {offset} fails its checksum");
                return Err(Error::DamagedAudio { path: path.into(), cause });
            }
            None => {}
        }
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Default::default(), stream, Default::default(), Default::default())
            .map_err(|fault| match fault {
                Fault::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
                    unsupported(path, "it ends within its header")
                }
                Fault::IoError(error) => Error::read(path)(error),
                fault => unsupported(path, fault),
            })?;
        let (track, codec) = audio_track(path, &*container)?;
        let mut this = Self {
            path: path.into(),
            container,
            track,
            codec,
            rate: 0,
            ahead: Vec::new(),
            origin: None,
            position: 0,
            left_to_drop: 0,
            bad_packets: 0,
        };

        let mut first = Vec::new();
        while this.rate == 0 {
            if !this.read(&mut first)? {
                return Err(unsupported(path, "it holds no samples"));
            }
        }
        let start = seekable.and_then(|file| mp4::start(file, this.track.id)).unwrap_or_default();
        this.left_to_drop = start.skipped.map_or(this.codec.delay, |skip| this.samples_in(skip));
        this.drop_delay(&mut first, 0);
        this.ahead = vec![0.0; this.samples_in(start.silence.min(LONGEST_GAP_SECONDS))];
        this.ahead.append(&mut first);
        Ok(this)
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn declared_seconds(&self) -> Option<f64> {
        let rate = self.track.codec_params.as_ref()?.audio()?.sample_rate?;
        Some(self.track.num_frames? as f64 / f64::from(rate.max(1)))
    }

    /// Appends the next packet's samples. False at the end.
    pub fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool> {
        samples.append(&mut self.ahead);
        let Some(packet) = self.next_packet()? else {
            return self.check_length().map(|()| false);
        };
        let start = samples.len();
        samples.resize(start + self.gap_before(&packet)?, 0.0);
        match self.codec.decode(&packet, samples) {
            Ok(rate) if self.rate == 0 || self.rate == rate => {
                (self.rate, self.bad_packets) = (rate, 0);
            }
            Ok(_) => return Err(self.damaged("its sample rate changes")),
            Err(cause) if self.bad_packets == MOST_BAD_PACKETS_IN_A_ROW => {
                return Err(self.damaged(cause));
            }
            Err(_) => {
                self.bad_packets += 1;
                let lost = self.seconds(packet.dur.get() as f64).min(1.0);
                samples.resize(samples.len() + self.samples_in(lost), 0.0);
            }
        }
        self.position += samples.len() - start;
        self.drop_delay(samples, start);
        Ok(true)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                Ok(packet) => return Ok(packet),
                Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                Err(Fault::IoError(error)) => return Err(Error::read(&self.path)(error)),
                // One Ogg stream has ended and another follows it.
                Err(Fault::ResetRequired) => {
                    (self.track, self.codec) = audio_track(&self.path, &*self.container)?;
                    (self.origin, self.left_to_drop) = (None, self.codec.delay);
                }
                Err(fault) => return Err(self.damaged(fault)),
            }
        }
    }

    /// Samples missing between the last packet and this one.
    fn gap_before(&mut self, packet: &Packet) -> Result<usize> {
        let stamp = self.seconds(packet.pts.get() as f64 + packet.trim_start.get() as f64);
        let elapsed = self.elapsed();
        let gap = stamp - *self.origin.get_or_insert(stamp - elapsed) - elapsed;
        if gap > LONGEST_GAP_SECONDS {
            return Err(self.damaged(format!("its clock jumps by {gap:.0} s")));
        }
        Ok(if gap > CLOCK_SLACK_SECONDS { self.samples_in(gap) } else { 0 })
    }

    fn drop_delay(&mut self, samples: &mut Vec<f32>, start: usize) {
        let end = samples.len().min(start.saturating_add(self.left_to_drop));
        self.left_to_drop -= samples.drain(start..end).len();
    }

    fn check_length(&self) -> Result<()> {
        let codec = self.track.codec_params.as_ref().and_then(|p| p.audio()).map(|p| p.codec);
        // Without an encoder's tag, these lengths are guessed from the bit rate.
        let is_guess = codec == Some(CODEC_ID_MP3) && self.track.delay.is_none()
            || self.container.format_info().short_name == "aac";
        let found = self.elapsed();
        match self.declared_seconds() {
            Some(declared) if !is_guess && found < declared - LENGTH_SLACK_SECONDS => {
                let cause =
                    format!("it holds {found:.1} s, and its header declares {declared:.1} s");
                Err(truncated(&self.path, cause))
            }
            _ => Ok(()),
        }
    }

    fn elapsed(&self) -> f64 {
        self.position as f64 / f64::from(self.rate.max(1))
    }

    fn seconds(&self, ticks: f64) -> f64 {
        let base = self.track.time_base;
        base.map_or(0.0, |base| ticks * f64::from(base.numer.get()) / f64::from(base.denom.get()))
    }

    fn samples_in(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate)).round() as usize
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        let cause = format!("{cause}, at {:.1} s", self.elapsed());
        Error::DamagedAudio { path: self.path.clone(), cause }
    }
}

fn audio_track(path: &Path, container: &dyn FormatReader) -> Result<(Track, Codec)> {
    let (track, parameters) = container
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        .ok_or_else(|| unsupported(path, "it has no audio track"))?;
    Ok((track.clone(), Codec::new(parameters).map_err(|cause| unsupported(path, cause))?))
}

fn unsupported(path: &Path, cause: impl ToString) -> Error {
    Error::UnsupportedAudio { path: path.into(), cause: cause.to_string() }
}

fn truncated(path: &Path, cause: String) -> Error {
    Error::TruncatedAudio { path: path.into(), cause }
}
