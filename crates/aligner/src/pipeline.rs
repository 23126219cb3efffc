//! The stages in order: place, search, judge, refine, fill, repair.

use model::{Content, Language, Timing, Transcript, Word, seconds};

use crate::engine::seam::{Progress, Recording, advance};
use crate::error::Error;
use crate::features::Features;
use crate::judge::Verdict;
use crate::script::Script;
use crate::search::Layout;
use crate::tuning::search::{CLEARLY_MORE, WELL_HEARD};
use crate::{fill, judge, place, refine, repair, search};

/// One recording to align.
pub(crate) struct Run<'a> {
    pub recording: &'a dyn Recording,
    /// Without them, boundaries are not refined.
    pub features: Option<&'a Features>,
    pub language: Option<Language>,
    pub allow_mismatch: bool,
    pub progress: Progress<'a>,
}

impl Run<'_> {
    /// The timed transcript, and whether its own times were set aside.
    pub fn time(&self, mut script: Script) -> Result<(Transcript, bool), Error> {
        let (mut verdicts, layout, is_retimed) = self.find_with_or_without_times(&mut script)?;
        let (speech, duration) = (self.recording.speech(), self.recording.duration());
        if let Some(aligned) =
            judge::too_few(&verdicts, speech.len()).filter(|_| !self.allow_mismatch)
        {
            let (words, is_language_assumed) = (script.words.len(), self.language.is_none());
            return Err(Error::WrongRecording { aligned, words, is_language_assumed });
        }
        let habits = self.recording.habits();
        if let Some(features) = self.features {
            refine::script(
                &script,
                &mut verdicts,
                features,
                self.language.as_ref(),
                habits.bias,
                duration,
            );
        }
        advance(self.progress, 0.0)?;
        judge::doubt_fragments(&mut verdicts, duration);
        repair::hold_to_given_times(&script, &mut verdicts);
        if !habits.may_widen_bullets && script.transcript.has_bullets {
            repair::confine_to_given_times(&script, &mut verdicts);
        }
        for lines in &layout.sequences {
            fill::estimate(&script, lines, &layout.bounds, &mut verdicts, &speech, duration);
        }
        let untranscribed = fill::untranscribed(&verdicts, &speech, duration);
        let lines = repair::lines(&script, &mut verdicts);

        let mut timed = transcript(&script, &lines, &verdicts).with_language(self.language.clone());
        timed.untranscribed = Some(untranscribed.into_iter().map(|span| span.seconds()).collect());
        Ok((timed, is_retimed))
    }

    fn find(&self, script: &Script) -> Result<(Vec<Verdict>, Layout), Error> {
        let plan = place::plan(script, self.recording)?;
        let (answers, layout) = search::search(script, plan, self.recording, self.progress)?;
        Ok((judge::judge(script, answers, self.recording.duration()), layout))
    }

    /// Subtitles are often made for another cut, or another frame rate. The script then loses its times.
    fn find_with_or_without_times(
        &self,
        script: &mut Script,
    ) -> Result<(Vec<Verdict>, Layout, bool), Error> {
        let (verdicts, layout) = self.find(script)?;
        let clear = |verdicts: &[Verdict]| verdicts.iter().filter(|word| word.is_clear()).count();
        let (heard, sought) =
            (clear(&verdicts), verdicts.iter().filter(|word| word.spoken.is_some()).count());
        if (heard as f64) < WELL_HEARD * sought as f64
            && script.lines.iter().any(|line| line.given.is_some())
        {
            let given: Vec<_> = script.lines.iter_mut().map(|line| line.given.take()).collect();
            let (afresh, layout) = self.find(script)?;
            let margin = CLEARLY_MORE.0.max(sought / CLEARLY_MORE.1);
            if 2 * clear(&afresh) > sought && clear(&afresh) > heard + margin {
                return Ok((afresh, layout, true));
            }
            script.lines.iter_mut().zip(given).for_each(|(line, given)| line.given = given);
        }
        Ok((verdicts, layout, false))
    }
}

fn transcript(script: &Script, lines: &[Timing<u64>], verdicts: &[Verdict]) -> Transcript {
    let word = |index: usize| {
        let (written, verdict) = (&script.words[index], &verdicts[index]);
        let mut word = Word::new(written.written(), verdict.timing.map(seconds));
        word.is_joined = written.is_joined;
        word.with_confidence(Some((verdict.confidence * 1000.0).round() / 1000.0))
    };
    script.transcript.with_utterances(script.lines.iter().zip(lines).map(|(line, timing)| {
        let mut utterance = line.utterance.continued().with_timing(timing.map(seconds));
        (utterance.id, utterance.marks) = (line.utterance.id.clone(), line.utterance.marks.clone());
        utterance.content = Content::Words(line.words.clone().map(word).collect());
        utterance
    }))
}
