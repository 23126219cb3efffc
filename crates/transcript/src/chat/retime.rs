//! Splices new times into a file.

use model::{Status, Transcript, Word};

use super::document::Document;

impl Document {
    /// The file with the times of `timed`, which has an utterance for each of its own, and the same
    /// words. Only bullets, `%wor`, `%xalign` and `@Media` change. `media` names the recording.
    pub(crate) fn retimed(&self, timed: &Transcript, media: &str) -> String {
        let mut editor = self.edit();
        if self.declines_alignment() {
            return editor.finish();
        }
        for (index, (old, new)) in self.utterances().iter().zip(&timed.utterances).enumerate() {
            let bullet = new.timing.span().map(|span| span.millis());
            editor.set_bullet(index, bullet);
            editor.remove_inner_bullets(index);
            let is_estimate = new.timing.status() == Status::Estimated;
            editor.mark_estimated(index, is_estimate.then_some("align:gap"));
            let time = |word: &Word| {
                // With no confidence, it was not heard at all, and only shares out a gap.
                let span = word.timing.span().filter(|_| word.confidence != Some(0.0))?;
                Some(span.millis().within(bullet?)).filter(|it| it.length() > 0)
            };
            let words = new.words();
            let times: Vec<_> = words.iter().map(time).collect();
            let mut doubtful: Vec<usize> = (0..times.len())
                .filter(|&at| times[at].is_some() && words[at].status() != Status::Aligned)
                .collect();
            if times.iter().all(Option::is_none) {
                editor.remove_tier(index, "wor");
            } else if !self.has_option("CA") || old.tier("wor").is_some() {
                editor.set_wor(index, &times);
            } else {
                doubtful.clear();
            }
            editor.mark_doubtful(index, &doubtful);
        }
        if timed.utterances.iter().any(|utterance| utterance.timing.is_timed()) {
            editor.link_media(media);
        }
        editor.finish()
    }
}
