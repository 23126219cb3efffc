//! Which program wrote a JSON file, by the keys of its first object.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::Loose;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Own,
    AssemblyAi,
    Aws,
    Deepgram,
    Google,
    Rev,
    WhisperCpp,
    Segments,
}

impl Dialect {
    /// Reads no further than the first key that tells. Faults are left for the real reading to find.
    pub fn of(text: &str) -> Self {
        let first = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
        let mut found = None;
        let _ = serde_json::Deserializer::from_str(first).deserialize_map(Keys(&mut found));
        found.unwrap_or(Self::Segments)
    }
}

#[derive(Deserialize)]
struct Results {
    channels: Option<IgnoredAny>,
    items: Option<IgnoredAny>,
    channel_labels: Option<IgnoredAny>,
    results: Option<IgnoredAny>,
    alternatives: Option<IgnoredAny>,
}

struct Keys<'a>(&'a mut Option<Dialect>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while self.0.is_none()
            && let Some(key) = object.next_key::<String>()?
        {
            *self.0 = match key.as_str() {
                "segments" | "chunks" => Some(Dialect::Segments),
                "systeminfo" => Some(Dialect::WhisperCpp),
                "monologues" => Some(Dialect::Rev),
                "acoustic_model" | "speech_model" => Some(Dialect::AssemblyAi),
                "format" | "transcription" | "results" | "response" => {
                    by_value(&key, object.next_value()?)
                }
                _ => object.next_value().map(|IgnoredAny| None)?,
            };
        }
        Ok(())
    }
}

fn by_value(key: &str, value: Loose<Results>) -> Option<Dialect> {
    let is_google =
        |result: &Loose<Results>| matches!(result, Loose::Object(it) if it.alternatives.is_some());
    match (key, value) {
        ("format", Loose::Text(name)) if name.starts_with("saidwhen/") => Some(Dialect::Own),
        ("transcription", Loose::List(_)) => Some(Dialect::WhisperCpp),
        ("results", Loose::List(results)) if results.iter().any(is_google) => Some(Dialect::Google),
        ("results", Loose::Object(it)) if it.channels.is_some() => Some(Dialect::Deepgram),
        ("results", Loose::Object(it)) if it.items.or(it.channel_labels).is_some() => {
            Some(Dialect::Aws)
        }
        ("response", Loose::Object(it)) if it.results.is_some() => Some(Dialect::Google),
        _ => None,
    }
}
