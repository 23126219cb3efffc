//! A file's audio track as 16 kHz samples on the player's clock.

use std::path::{Path, PathBuf};

use super::codec::Codec;
use super::container::{Container, Piece, Trouble};
use super::resample::Resampler;
use super::source::{Flaw, Source};
use crate::{Error, Result};

/// Timestamps may be this far from the count of samples before a gap is believed.
const CLOCK_SLACK_SECONDS: f64 = 0.05;
const LONGEST_GAP_SECONDS: f64 = 600.0;
/// A recording may end this much before its header says without being called cut short.
const LENGTH_SLACK_SECONDS: f64 = 0.25;
const MOST_BAD_PACKETS_IN_A_ROW: usize = 200;

pub(super) struct AudioFile {
    path: PathBuf,
    source: Source,
    container: Container,
    codec: Option<Codec>,
    /// The one channel that is read, if not all.
    pub only: Option<usize>,
    /// Made when a packet is decoded: headers can misstate the rate.
    resampler: Option<Resampler>,
    /// At the resampler's rate, and not yet given to it.
    decoded: Vec<f32>,
    ready: Vec<f32>,
    /// The timestamp of the stream's first sample. All times here are in seconds.
    origin: Option<f64>,
    /// What has been decoded or filled in of this container, dropped samples included.
    elapsed: f64,
    /// Silence that comes before the next samples.
    owed: f64,
    left_to_drop: f64,
    bad_packets: usize,
    has_begun: bool,
    is_finished: bool,
}

impl AudioFile {
    pub fn open(path: &Path) -> Result<Self> {
        Self::of(path, Source::open(path).map_err(Error::read(path))?, None)
    }

    /// The same recording from its start.
    pub fn again(&self, only: Option<usize>) -> Result<Self> {
        Self::of(&self.path, self.source.clone(), only)
    }

    pub fn channels(&self) -> usize {
        self.codec.as_ref().map_or(1, |codec| codec.channels)
    }

    fn of(path: &Path, source: Source, only: Option<usize>) -> Result<Self> {
        let mut this = Self {
            path: path.into(),
            container: Container::open(&source).map_err(|trouble| refusal(path, trouble))?,
            source,
            codec: None,
            only,
            resampler: None,
            decoded: Vec::new(),
            ready: Vec::new(),
            origin: None,
            elapsed: 0.0,
            owed: 0.0,
            left_to_drop: 0.0,
            bad_packets: 0,
            has_begun: false,
            is_finished: false,
        };
        while this.resampler.is_none() {
            if !this.advance()? {
                return Err(unsupported(path, "it holds no samples"));
            }
        }
        Ok(this)
    }

    pub fn declared_seconds(&self) -> Option<f64> {
        self.container.declared_seconds().filter(|_| self.container.rest.is_none())
    }

    /// The sound of about `count` of the file's samples. `None` at the end.
    pub fn read(&mut self, count: usize) -> Result<Option<Vec<f32>>> {
        if self.is_finished {
            return Ok(None);
        }
        while !self.is_finished && self.decoded.len() + self.ready.len() < count {
            self.is_finished = !self.advance()?;
        }
        // What may prove to be padding waits.
        let held = if self.is_finished { 0 } else { self.container.padding };
        self.resample(held, self.is_finished);
        Ok(Some(std::mem::take(&mut self.ready)))
    }

    fn resample(&mut self, held: usize, is_last: bool) {
        let kept = self.decoded.split_off(self.decoded.len().saturating_sub(held));
        let samples = std::mem::replace(&mut self.decoded, kept);
        self.ready.extend(self.resampler.iter_mut().flat_map(|it| it.push(&samples, is_last)));
    }

    /// Decodes one packet. False at the end.
    fn advance(&mut self) -> Result<bool> {
        let piece = self.container.next().map_err(|trouble| match trouble {
            Trouble::Malformed(cause) => self.damaged(cause),
            other => refusal(&self.path, other),
        })?;
        let Some(piece) = piece else { return self.end_container() };
        if let Some(parameters) = &piece.parameters {
            let codec = Codec::new(parameters, self.only)
                .map_err(|cause| unsupported(&self.path, cause))?;
            (self.origin, self.left_to_drop, self.codec) = (None, codec.delay, Some(codec));
        }
        let mut samples = Vec::new();
        let decoded = self.codec.as_mut().map(|codec| codec.decode(&piece.packet, &mut samples));
        // Vorbis's first packet gives nothing.
        if samples.is_empty() && matches!(decoded, Some(Ok(_))) {
            return Ok(true);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin(piece.stamp)?;
        }
        self.find_gap(&piece)?;
        match decoded {
            Some(Ok(rate)) => self.take(&samples, rate)?,
            Some(Err(cause)) if self.bad_packets == MOST_BAD_PACKETS_IN_A_ROW => {
                return Err(self.damaged(cause));
            }
            _ => {
                self.bad_packets += 1;
                self.fill(piece.length.min(1.0));
            }
        }
        Ok(true)
    }

    /// Finds what a player does before the first sample of the track.
    fn begin(&mut self, stamp: Option<f64>) -> Result<()> {
        let start = &self.container.start;
        let mut silence = start.silence;
        self.left_to_drop = start.skipped.unwrap_or(self.left_to_drop);
        if let Some((stamp, first)) = stamp.zip(self.container.first_stamp) {
            // A piece cut from a live stream keeps that stream's clock.
            let stamp = if first > LONGEST_GAP_SECONDS { stamp - first } else { stamp };
            if stamp > 0.0 {
                silence = stamp + self.left_to_drop;
            } else if self.left_to_drop == 0.0 {
                self.left_to_drop = -stamp;
            }
        }
        if silence > LONGEST_GAP_SECONDS {
            return Err(self.damaged(format!("its sound starts {silence:.0} s late")));
        }
        self.owed += silence;
        Ok(())
    }

    fn find_gap(&mut self, piece: &Piece) -> Result<()> {
        let Some(stamp) = piece.stamp else { return Ok(()) };
        let gap = stamp - *self.origin.get_or_insert(stamp - self.elapsed) - self.elapsed;
        if gap > LONGEST_GAP_SECONDS {
            return Err(self.damaged(format!("its clock jumps by {gap:.0} s")));
        }
        self.fill(if gap > CLOCK_SLACK_SECONDS { gap } else { 0.0 });
        Ok(())
    }

    fn fill(&mut self, seconds: f64) {
        let dropped = seconds.min(self.left_to_drop);
        self.left_to_drop -= dropped;
        self.owed += seconds - dropped;
        self.elapsed += seconds;
    }

    fn take(&mut self, samples: &[f32], rate: u32) -> Result<()> {
        if self.resampler.as_ref().is_none_or(|resampler| resampler.rate() != rate) {
            self.resample(0, true);
            self.resampler = Some(Resampler::new(rate)?);
        }
        let rate = f64::from(rate);
        self.pay_silence();
        let dropped = samples.len().min((self.left_to_drop * rate).round() as usize);
        self.left_to_drop = (self.left_to_drop - samples.len() as f64 / rate).max(0.0);
        self.decoded.extend(&samples[dropped..]);
        self.elapsed += samples.len() as f64 / rate;
        self.bad_packets = 0;
        Ok(())
    }

    fn pay_silence(&mut self) {
        let count = (std::mem::take(&mut self.owed) * self.rate()).round() as usize;
        self.decoded.resize(self.decoded.len() + count, 0.0);
    }

    /// Goes on to a file that is joined to this one, if there is one.
    fn end_container(&mut self) -> Result<bool> {
        self.pay_silence();
        if let Some(declared) =
            self.container.declared_seconds().filter(|_| self.container.is_length_exact)
        {
            let found = self.elapsed;
            if found < declared - LENGTH_SLACK_SECONDS {
                let cause =
                    format!("it holds {found:.1} s, and its header declares {declared:.1} s");
                return Err(Error::TruncatedAudio { path: self.path.clone(), cause });
            }
            // More than the padding means that the header is only the first part's.
            let surplus = ((found - self.container.start.skipped.unwrap_or(0.0) - declared)
                * self.rate())
            .round();
            if surplus <= self.container.padding as f64 {
                self.decoded.truncate(self.decoded.len().saturating_sub(surplus as usize));
            }
        }
        let Some(rest) = &self.container.rest else { return Ok(false) };
        self.container = Container::open(rest).map_err(|trouble| refusal(&self.path, trouble))?;
        self.elapsed = 0.0;
        Ok(true)
    }

    fn rate(&self) -> f64 {
        self.resampler.as_ref().map_or(0, Resampler::rate).into()
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        let cause = format!("{cause}, at {:.1} s", self.elapsed);
        Error::DamagedAudio { path: self.path.clone(), cause }
    }
}

fn refusal(path: &Path, trouble: Trouble) -> Error {
    match trouble {
        Trouble::Flaw(Flaw::CutShort) => {
            Error::TruncatedAudio { path: path.into(), cause: "it stops within its data".into() }
        }
        Trouble::Flaw(Flaw::BadPage { offset }) => {
            let cause = format!("the page at byte {offset} fails its checksum");
            Error::DamagedAudio { path: path.into(), cause }
        }
        Trouble::Flaw(Flaw::Encoding(name)) => unsupported(path, format!("it is {name}")),
        Trouble::Io(error) => Error::read(path)(error),
        Trouble::Malformed(cause) => unsupported(path, cause),
    }
}

fn unsupported(path: &Path, cause: impl ToString) -> Error {
    Error::UnsupportedAudio { path: path.into(), cause: cause.to_string() }
}
