//! The stages in order: place, search, judge, crosstalk, refine, calibrate, fill, repair.

use acoustic::phones::Spectra;
use model::{Content, Language, Millis, Timing, Transcript, Word, seconds};

use crate::engine::seam::{Progress, Recording, advance};
use crate::error::Error;
use crate::judge::{Match, Verdict};
use crate::refine::Refiner;
use crate::script::Script;
use crate::search::Layout;
use crate::spans::Spans;
use crate::tuning::fill::STRETCH_MARGIN;
use crate::tuning::search::{CLEARLY_MORE, WELL_HEARD};
use crate::{calibrate, crosstalk, fill, judge, place, refine, repair, search};

/// One recording to align.
pub(crate) struct Run<'a> {
    pub language: Option<Language>,
    pub allow_mismatch: bool,
    pub progress: Progress<'a>,
}

/// A channel or the mix, and the lines that are said on it.
pub(crate) struct Side<'a> {
    pub recording: &'a dyn Recording,
    /// Without them, boundaries are not refined.
    pub spectra: Option<&'a Spectra>,
    pub lines: Vec<usize>,
}

impl Run<'_> {
    /// The timed transcript, and whether its own times were set aside.
    pub fn time(&self, mut script: Script, sides: &[Side]) -> Result<(Transcript, bool), Error> {
        let mut verdicts = vec![Verdict::default(); script.words.len()];
        let (mut matched, mut is_retimed, mut untranscribed) =
            (Match::default(), false, Vec::new());
        for side in sides {
            let mut part = script.only(&side.lines);
            let (mut own, layout, is_afresh) = self.find_with_or_without_times(&mut part, side)?;
            let speech = side.recording.speech();
            matched.add(&own, speech.len(), side.recording.is_clear());
            self.settle(&part, &mut own, &layout, side, &speech)?;
            let is_speech =
                |gap| side.spectra.is_some_and(|spectra| refine::is_speech(spectra, gap));
            untranscribed.extend(fill::untranscribed(
                &own,
                &speech,
                side.recording.duration(),
                is_speech,
            ));
            is_retimed |= is_afresh;
            for (&index, line) in side.lines.iter().zip(&part.lines) {
                script.lines[index].given = line.given;
                verdicts[script.lines[index].words.clone()]
                    .clone_from_slice(&own[line.words.clone()]);
            }
        }
        if let Some(aligned) = matched.too_few().filter(|_| !self.allow_mismatch) {
            let (words, is_language_assumed) = (script.words.len(), self.language.is_none());
            return Err(Error::WrongRecording { aligned, words, is_language_assumed });
        }
        let lines = repair::lines(&script, &mut verdicts);

        let mut timed = transcript(&script, &lines, &verdicts).with_language(self.language.clone());
        untranscribed.sort_by_key(|span| span.start);
        timed.untranscribed = Some(untranscribed.into_iter().map(|span| span.seconds()).collect());
        Ok((timed, is_retimed))
    }

    /// From the words that were found to a time for all that can have one.
    fn settle(
        &self,
        script: &Script,
        verdicts: &mut [Verdict],
        layout: &Layout,
        side: &Side,
        speech: &[Millis],
    ) -> Result<(), Error> {
        let (habits, duration) = (side.recording.habits(), side.recording.duration());
        if let Some(spectra) = side.spectra {
            let crowded = crosstalk::place(script, verdicts, &layout.bounds, duration);
            let untold = fill::untranscribed(verdicts, speech, duration, |_| true).into_iter();
            let untold = Spans(untold.map(|it| it.widened(STRETCH_MARGIN, duration)).collect());
            let (language, bias) = (self.language.as_ref(), habits.bias);
            refine::script(script, verdicts, &Refiner { spectra, language, bias, crowded, untold });
        }
        advance(self.progress, 0.0)?;
        judge::doubt_fragments(verdicts, duration);
        calibrate::calibrate(script, verdicts);
        repair::hold_to_given_times(script, verdicts);
        match script.transcript.has_bullets {
            true if habits.may_widen_bullets => repair::drop_strays(script, verdicts),
            true => repair::confine_to_given_times(script, verdicts),
            false => {}
        }
        for lines in &layout.sequences {
            fill::estimate(script, lines, &layout.bounds, verdicts, speech, duration);
        }
        Ok(())
    }

    fn find(&self, script: &Script, side: &Side) -> Result<(Vec<Verdict>, Layout), Error> {
        let plan = place::plan(script, side.recording)?;
        let (answers, layout) = search::search(script, plan, side.recording, self.progress)?;
        Ok((judge::judge(script, answers, side.recording.duration()), layout))
    }

    /// Subtitles are often made for another cut, or another frame rate. The script then loses its times.
    fn find_with_or_without_times(
        &self,
        script: &mut Script,
        side: &Side,
    ) -> Result<(Vec<Verdict>, Layout, bool), Error> {
        let (verdicts, layout) = self.find(script, side)?;
        let clear = |verdicts: &[Verdict]| verdicts.iter().filter(|word| word.is_clear()).count();
        let (heard, sought) =
            (clear(&verdicts), verdicts.iter().filter(|word| word.spoken.is_some()).count());
        if (heard as f64) < WELL_HEARD * sought as f64
            && script.lines.iter().any(|line| line.given.is_some())
        {
            let given: Vec<_> = script.lines.iter_mut().map(|line| line.given.take()).collect();
            let (afresh, layout) = self.find(script, side)?;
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
        let confidence = verdict.probability.unwrap_or(verdict.confidence);
        word.with_confidence(Some((confidence * 1000.0).round() / 1000.0))
    };
    script.transcript.with_utterances(script.lines.iter().zip(lines).map(|(line, timing)| {
        let mut utterance = line.utterance.continued().with_timing(timing.map(seconds));
        (utterance.id, utterance.marks) = (line.utterance.id.clone(), line.utterance.marks.clone());
        utterance.content = Content::Words(line.words.clone().map(word).collect());
        utterance
    }))
}
