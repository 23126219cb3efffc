//! Which channels carry a talker of their own, and who is on each.

use acoustic::{Audio, SAMPLE_RATE};
use foldhash::{HashMap, HashSet};
use model::Millis;
use rayon::prelude::*;

use crate::engine::seam::{Answer, Habits, Passage, Progress, Recognised, Recording, advance};
use crate::error::Error;
use crate::options::Channel;
use crate::script::Script;
use crate::tuning::channels::{
    ABOVE_QUIET, BELOW_LOUD, LEAD, LEAST_BLOCKS, LEAST_SHARE, MOST_CHANNELS, MOSTLY, STEP,
};

/// How loud each channel is in every [`STEP`], in decibels from its own loud level.
pub(crate) struct Levels {
    channels: Vec<Vec<f32>>,
    /// The channels that each carry their own talker: none, or two or more.
    pub talkers: Vec<usize>,
}

/// The sound that the user chose, if they did.
pub(crate) fn chosen(audio: &Audio, channel: Channel) -> Result<Audio, Error> {
    Ok(match channel {
        Channel::Mix => audio.again()?,
        Channel::Only(number) => audio.channel(number.get() - 1)?,
    })
}

/// The channel that the transcript gives each line, if it gives every line one that the recording has.
pub(crate) fn named(script: &Script, channels: usize) -> Option<Vec<usize>> {
    let index = |name: &str| match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some((letter.to_ascii_lowercase() - b'a').into())
        }
        _ => name.parse::<usize>().ok()?.checked_sub(1),
    };
    let names = script.lines.iter().map(|line| line.utterance.channel.as_deref());
    names.map(|name| index(name?).filter(|&index| index < channels && channels > 1)).collect()
}

impl Levels {
    /// Reads each channel of a recording that has a few.
    pub fn of(audio: &Audio, progress: Progress) -> Result<Self, Error> {
        let count = Some(audio.channels()).filter(|count| (2..=MOST_CHANNELS).contains(count));
        let sides = (0..count.unwrap_or(0)).map(|index| audio.channel(index));
        let sides = sides.collect::<Result<Vec<_>, _>>()?;
        let levels = sides.into_par_iter().map(|side| decibels(side, progress));
        Ok(Self::new(levels.collect::<Result<_, _>>()?))
    }

    fn new(mut channels: Vec<Vec<f32>>) -> Self {
        let mut audible = Vec::new();
        for levels in &mut channels {
            let mut sorted = levels.clone();
            sorted.sort_by(f32::total_cmp);
            let at =
                |percent: usize| sorted.get(sorted.len() * percent / 100).copied().unwrap_or(0.0);
            levels.iter_mut().for_each(|level| *level -= at(99));
            audible.push((at(5) - at(99) + ABOVE_QUIET).max(-BELOW_LOUD));
        }
        let mut it = Self { channels, talkers: Vec::new() };
        let (mut led, mut active) = (vec![0.0; audible.len()], 0.0);
        for block in 0..it.channels.iter().map(Vec::len).min().unwrap_or(0) {
            let heard = (0..audible.len()).filter(|&own| it.channels[own][block] > audible[own]);
            active += f64::from(u8::from(heard.clone().next().is_some()));
            heard
                .filter(|&own| it.lead(own, block..block + 1) > LEAD)
                .for_each(|own| led[own] += 1.0);
        }
        let talks = |&own: &usize| led[own] >= LEAST_BLOCKS.max(LEAST_SHARE * active);
        let talkers: Vec<_> = (0..led.len()).filter(talks).collect();
        if talkers.len() > 1 && led.iter().sum::<f64>() > MOSTLY * active {
            it.talkers = talkers;
        }
        it
    }

    /// By how much a channel is louder than every other, in its best block.
    fn lead(&self, own: usize, blocks: std::ops::Range<usize>) -> f32 {
        let lead = |block: usize| {
            let level = |channel: usize| self.channels[channel].get(block).copied().unwrap_or(0.0);
            let others = (0..self.channels.len()).filter(|&other| other != own);
            level(own) - others.map(level).fold(-BELOW_LOUD - LEAD, f32::max)
        };
        blocks.map(lead).fold(f32::MIN, f32::max)
    }

    /// Whether what a channel has in `span` is more than another's talker leaking in.
    pub fn is_own(&self, channel: usize, span: Millis) -> bool {
        let middle = (span.middle() / STEP) as usize;
        let blocks = middle.min((span.start / STEP) as usize + 1)
            ..(middle + 1).max((span.end / STEP) as usize);
        self.talkers.is_empty() || self.lead(channel, blocks) > -LEAD
    }
}

fn decibels(audio: Audio, progress: Progress) -> Result<Vec<f32>, Error> {
    const BLOCK: usize = STEP as usize * SAMPLE_RATE / 1000;
    let (mut levels, mut pending) = (Vec::new(), Vec::new());
    for chunk in audio {
        pending.extend(chunk?);
        // Differences leave out hum and any offset.
        let power = |block: &[f32]| block.windows(2).map(|it| (it[1] - it[0]).powi(2)).sum::<f32>();
        levels
            .extend(pending.chunks_exact(BLOCK).map(|block| 10.0 * (power(block) + 1e-9).log10()));
        pending.drain(..pending.len() / BLOCK * BLOCK);
        advance(progress, 0.0)?;
    }
    Ok(levels)
}

/// For each line, which of `sides` has recognised most of its speaker's words and pairs of words.
pub(crate) fn find_speakers(script: &Script, sides: &[OwnSpeech]) -> Result<Vec<usize>, Error> {
    fn phrases<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
        let words: Vec<_> = words.map(normalize::basic_word).collect();
        words.windows(1).chain(words.windows(2)).map(|words| words.join(" ")).collect()
    }
    let heard = |side: &OwnSpeech| {
        Ok(HashSet::from_iter(phrases(side.recognise()?.iter().map(|word| &*word.text))))
    };
    let heard: Vec<_> = sides.iter().map(heard).collect::<Result<_, Error>>()?;
    let mut votes = HashMap::<&str, Vec<usize>>::default();
    for line in &script.lines {
        let votes = votes.entry(line.speaker).or_insert_with(|| vec![0; sides.len()]);
        let said = phrases(script.words[line.words.clone()].iter().map(|word| &*word.text));
        for (votes, heard) in votes.iter_mut().zip(&heard) {
            *votes += said.iter().filter(|phrase| heard.contains(*phrase)).count();
        }
    }
    let best = |speaker| (0..sides.len()).rev().max_by_key(|&side| votes[speaker][side]);
    Ok(script.lines.iter().map(|line| best(line.speaker).unwrap_or(0)).collect())
}

/// One channel, whose speech leaves out what leaks in from the others.
pub(crate) struct OwnSpeech<'a> {
    pub recording: &'a dyn Recording,
    pub levels: &'a Levels,
    pub channel: usize,
}

impl Recording for OwnSpeech<'_> {
    fn duration(&self) -> u64 {
        self.recording.duration()
    }

    fn habits(&self) -> Habits {
        self.recording.habits()
    }

    fn recognise(&self) -> Result<Vec<Recognised>, Error> {
        let mut words = self.recording.recognise()?;
        words.retain(|word| self.levels.is_own(self.channel, word.span));
        Ok(words)
    }

    fn speech(&self) -> Vec<Millis> {
        let spans = self.recording.speech().into_iter();
        spans.filter(|&span| self.levels.is_own(self.channel, span)).collect()
    }

    fn is_clear(&self) -> bool {
        self.recording.is_clear()
    }

    fn time(&self, passages: &[Passage], progress: Progress) -> Result<Vec<Vec<Answer>>, Error> {
        self.recording.time(passages, progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::seam::planted::Planted;
    use crate::script::tests::transcript;

    /// Half a second for each character of `turns`: who speaks, or `_`. Each channel hears each
    /// talker at so many decibels.
    fn levels(turns: &str, gains: [[f32; 2]; 2]) -> Levels {
        let level = |turn: char, gains: [f32; 2]| "AB".find(turn).map_or(-70.0, |who| gains[who]);
        let side = |gains| {
            turns.chars().flat_map(|turn| [level(turn, gains); 500 / STEP as usize]).collect()
        };
        Levels::new(gains.map(side).into())
    }

    #[test]
    fn only_channels_that_lead_in_turn_have_talkers() {
        for (gains, expected) in [
            ([[0.0, -20.0], [-20.0, 0.0]], 2),
            ([[0.0, -20.0], [-38.0, -18.0]], 2),
            ([[0.0, 0.0], [0.0, 0.0]], 0),
            ([[0.0, -3.0], [-15.0, -12.0]], 0),
            ([[0.0, 0.0], [-70.0, -70.0]], 0),
        ] {
            assert_eq!(levels("AA_BB_AB_", gains).talkers.len(), expected, "{gains:?}");
        }
    }

    #[test]
    fn a_speaker_is_found_on_the_channel_that_leads_and_not_where_they_leak() {
        let (levels, recording) =
            (levels("AA_BB", [[-20.0, 0.0], [0.0, -20.0]]), Planted("red kite _ blue jay"));
        let sides =
            [0, 1].map(|channel| OwnSpeech { recording: &recording, levels: &levels, channel });
        let transcript = transcript("A: Red kite. / B: blue jay / A: unheard");
        assert_eq!(find_speakers(&Script::of(&transcript).unwrap(), &sides).unwrap(), [1, 0, 1]);
        assert_eq!(sides[0].speech().len(), 2);
    }
}
