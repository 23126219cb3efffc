//! Changes, spliced into the text that was read.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use model::{Kind, Millis};

use super::bullet::written;
use super::document::{Document, Media};
use super::utterance::{DOUBTFUL, ESTIMATED, Tier, gives};

/// Headers that must stand above `@Media`, besides those about one participant.
const ABOVE_MEDIA: [&str; 6] = ["UTF8", "Begin", "Languages", "Participants", "Options", "ID"];

/// Changes to a [`Document`], whose utterances are named by their index in
/// [`Document::utterances`]. Setting something again replaces the earlier setting.
///
/// # Panics
///
/// Methods panic when given the index of no utterance.
#[derive(Debug, Clone)]
pub struct Editor<'a> {
    document: &'a Document,
    splices: Vec<(Range<usize>, String)>,
    bullets: BTreeMap<usize, Option<Millis>>,
    /// In the order that new tiers are written.
    tiers: BTreeMap<usize, Vec<(String, Option<String>)>>,
    media: Option<Option<String>>,
}

impl Document {
    /// Starts a set of changes.
    pub fn edit(&self) -> Editor<'_> {
        Editor::new(self)
    }
}

impl<'a> Editor<'a> {
    fn new(document: &'a Document) -> Self {
        let (bullets, tiers) = (BTreeMap::new(), BTreeMap::new());
        Self { document, splices: vec![], bullets, tiers, media: None }
    }

    /// Writes `text` in place of a [`Word::span`](super::Word::span). Empty text also removes the
    /// space after it. Of two spans that overlap, the earlier in the file is replaced.
    pub fn replace(&mut self, mut span: Range<usize>, text: impl Into<String>) {
        let (text, source) = (text.into(), self.document.source());
        if text.is_empty() && source[span.end..].starts_with(' ') {
            span.end += 1;
        }
        self.splices.push((span, text));
    }

    /// Sets or removes the bullet that closes an utterance. See also [`Self::link_media`].
    pub fn set_bullet(&mut self, utterance: usize, bullet: Option<Millis>) {
        self.bullets.insert(utterance, bullet);
    }

    /// Removes the bullets that stand between an utterance's words.
    pub fn remove_inner_bullets(&mut self, utterance: usize) {
        for (_, span) in &self.document.utterances()[utterance].inner_bullets {
            // Without a space after it, the bullet is all that parts two words.
            let is_spaced = self.document.source()[span.end..].starts_with(char::is_whitespace);
            self.splices
                .push((self.with_space_before(span), if is_spaced { "" } else { " " }.to_owned()));
        }
    }

    /// Sets a dependent tier, named without `%`: in place if it exists, else below the others.
    pub fn set_tier(&mut self, utterance: usize, name: &str, text: impl Into<String>) {
        self.change_tier(utterance, name, Some(text.into()));
    }

    /// Removes a dependent tier, if the utterance has it.
    pub fn remove_tier(&mut self, utterance: usize, name: &str) {
        self.change_tier(utterance, name, None);
    }

    /// Writes `%wor`, given the time of each timing word.
    pub fn set_wor(&mut self, index: usize, times: &[Option<Millis>]) {
        let utterance = &self.document.utterances()[index];
        let mut tier =
            utterance.language.as_ref().map_or(String::new(), |code| format!("[- {code}] "));
        let mut times = times.iter();
        let mut has_word = false;
        for word in &utterance.words {
            if word.is_timed() || (word.kind == Kind::Separator && has_word) {
                let _ = write!(tier, "{} ", word.text);
            }
            has_word |= word.is_timed();
            if word.is_timed()
                && let Some(Some(bullet)) = times.next()
            {
                let _ = write!(tier, "{} ", written(*bullet));
            }
        }
        tier += utterance.terminator.as_deref().unwrap_or_default();
        self.change_tier(index, "wor", has_word.then(|| tier.trim_end().to_owned()));
    }

    /// Notes in `%xalign` that `source`, such as `utr:auto`, estimated the bullet, or with `None`
    /// removes such a note. The tier's other entries stay.
    pub fn mark_estimated(&mut self, index: usize, source: Option<&str>) {
        self.set_note(index, ESTIMATED, source.map(|source| format!("{source} {ESTIMATED}")));
    }

    /// Notes in `%xalign` which timing words have doubtful times in `%wor`, or with none removes
    /// such a note. They are counted from 0 here, and from 1 in the file.
    pub fn mark_doubtful(&mut self, index: usize, words: &[usize]) {
        let places = words.iter().map(|word| format!(" {}", word + 1));
        let note = format!("align:words {DOUBTFUL}{}", String::from_iter(places));
        self.set_note(index, DOUBTFUL, (!words.is_empty()).then_some(note));
    }

    /// Replaces the entries of `%xalign` that give `reason`.
    fn set_note(&mut self, index: usize, reason: &str, note: Option<String>) {
        let mut changes = self.tiers.get(&index).into_iter().flatten();
        let old = match changes.find(|(name, _)| name == "xalign") {
            Some((_, changed)) => changed.as_deref(),
            None => self.document.utterances()[index].tier("xalign").map(|tier| &*tier.text),
        };
        let entries = old.unwrap_or_default().split(';').map(str::trim).filter(|e| !e.is_empty());
        let (stale, mut kept): (Vec<_>, Vec<_>) = entries.partition(|entry| gives(entry, reason));
        if note.is_some() || !stale.is_empty() {
            kept.extend(note.as_deref());
            let text = kept.join("; ");
            self.change_tier(index, "xalign", (!text.is_empty()).then_some(text));
        }
    }

    /// Makes `@Media` fit a file that has times: drops `unlinked`, or adds the header, naming the
    /// recording `name`. Call it only if there is a bullet.
    pub fn link_media(&mut self, name: &str) {
        match self.document.media() {
            Some(media) if media.status.is_some_and(|s| s.eq_ignore_ascii_case("unlinked")) => {
                self.set_media(Some(Media { status: None, ..media }));
            }
            Some(_) => {}
            None => self.set_media(Some(Media { name, kind: "audio", status: None })),
        }
    }

    /// Sets or removes `@Media`.
    pub fn set_media(&mut self, media: Option<Media<'_>>) {
        self.media = Some(media.map(|Media { name, kind, status }| {
            let name = name.trim().replace(|c: char| c == ',' || c.is_control(), "_");
            let name = if name.is_empty() { "recording" } else { &name };
            [name, kind].into_iter().chain(status).collect::<Vec<_>>().join(", ")
        }));
    }

    /// The changed file.
    pub fn finish(mut self) -> String {
        let document = self.document;
        if let Some(media) = self.media.take() {
            self.splice_media(media);
        }
        for (index, bullet) in std::mem::take(&mut self.bullets) {
            self.splice_bullet(index, bullet);
        }
        for (index, changes) in std::mem::take(&mut self.tiers) {
            let utterance = &document.utterances()[index];
            let end = utterance.tiers.last().map_or(utterance.span.end, |tier| tier.span.end);
            for (name, text) in changes {
                self.splice_line(&format!("%{name}"), utterance.tier(&name), text, end);
            }
        }
        // Stable, so that insertions at one place keep their order.
        self.splices.sort_by_key(|(span, _)| (span.start, span.end));
        let source = document.source();
        let mut changed = String::with_capacity(source.len() * 3 / 2);
        let mut copied = 0;
        for (span, text) in &self.splices {
            if span.start >= copied || span.is_empty() {
                changed += &source[copied..span.start.max(copied)];
                changed += text;
                copied = span.end.max(copied);
            }
        }
        changed + &source[copied..]
    }

    fn change_tier(&mut self, utterance: usize, name: &str, text: Option<String>) {
        let changes = self.tiers.entry(utterance).or_default();
        changes.retain(|(changed, _)| changed != name);
        changes.push((name.to_owned(), text));
    }

    fn with_space_before(&self, span: &Range<usize>) -> Range<usize> {
        self.document.source()[..span.start].trim_end().len()..span.end
    }

    fn splice_bullet(&mut self, index: usize, bullet: Option<Millis>) {
        let utterance = &self.document.utterances()[index];
        let splice = match (&utterance.bullet_span, bullet) {
            _ if utterance.bullet == bullet => return,
            (Some(old), Some(bullet)) => (old.clone(), written(bullet)),
            (Some(old), None) => (self.with_space_before(old), String::new()),
            (None, Some(bullet)) => {
                let end = utterance.span.end;
                let is_spaced = self.document.source()[..end].ends_with([' ', '\t']);
                (end..end, format!("{}{}", if is_spaced { "" } else { " " }, written(bullet)))
            }
            (None, None) => return,
        };
        self.splices.push(splice);
    }

    fn splice_media(&mut self, text: Option<String>) {
        let document = self.document;
        let first_utterance = document.utterances().first().map_or(usize::MAX, |u| u.span.start);
        let above = document.headers.iter().rfind(|header| {
            let is_above = ABOVE_MEDIA.iter().any(|name| header.is(name));
            header.span.start < first_utterance && (is_above || header.name.contains(" of "))
        });
        // A fragment with no headers at all is given none.
        if let Some(below) = above.or(document.header("Media")) {
            self.splice_line("@Media", document.header("Media"), text, below.span.end);
        }
    }

    /// Replaces or removes `old`, or else adds a line after the one that ends at `end`.
    fn splice_line(&mut self, label: &str, old: Option<&Tier>, text: Option<String>, end: usize) {
        let text = text.map(|text| text.replace(['\r', '\n'], " "));
        let splice = match (old, text) {
            (Some(old), Some(text)) if old.text == text => return,
            (Some(old), Some(text)) => (old.span.clone(), format!("{label}:\t{text}")),
            (Some(old), None) => {
                let above = self.document.source()[..old.span.start].trim_end_matches([' ', '\t']);
                let above = above.strip_suffix('\n').unwrap_or(above);
                (above.strip_suffix('\r').unwrap_or(above).len()..old.span.end, String::new())
            }
            (None, Some(text)) => {
                (end..end, format!("{}{label}:\t{text}", self.document.newline()))
            }
            (None, None) => return,
        };
        self.splices.push(splice);
    }
}
