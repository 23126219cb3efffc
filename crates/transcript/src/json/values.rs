//! Values whose JSON type differs from tool to tool.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::time;

/// Any value, with objects read as `T`. Unlike an untagged enum, it keeps `T`'s errors.
#[derive(Debug, Default)]
pub(super) enum Loose<T = IgnoredAny> {
    /// The key is absent.
    #[default]
    Nothing,
    Null,
    Integer(i128),
    Number(f64),
    Text(String),
    List(Vec<Self>),
    Object(T),
}

impl<T> Loose<T> {
    /// A string, or a number as one.
    pub fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Integer(number) => Some(number.to_string()),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// A number, or a string that spells one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Text(ref text) => text.parse().ok(),
            Self::Integer(number) => Some(number as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn object(self) -> Option<T> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing | Self::Null)
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_nothing() { other } else { self }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LooseVisitor(PhantomData))
    }
}

struct LooseVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for LooseVisitor<T> {
    type Value = Loose<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Loose::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Loose::Text(value.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Loose::Integer(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Loose::Integer(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Loose::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Loose::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Loose::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(object)).map(Loose::Object)
    }
}

/// A time as a number or a string, if there is one.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(super) struct Time(pub Option<f64>);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seconds = match Loose::<IgnoredAny>::deserialize(deserializer)? {
            Loose::Null => return Ok(Self(None)),
            Loose::Text(text) if text.is_empty() => return Ok(Self(None)),
            Loose::Text(text) => time::seconds(&text),
            other => {
                other.number().ok_or_else(|| "expected a time".to_owned()).and_then(time::checked)
            }
        };
        seconds.map(|seconds| Self(Some(seconds))).map_err(D::Error::custom)
    }
}

/// A string. Any other value is skipped, at no cost in stack however deep it is.
pub(super) struct IfText(pub Option<String>);

impl<'de> Deserialize<'de> for IfText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&serde_json::value::RawValue>::deserialize(deserializer)?.get();
        Ok(Self(raw.starts_with('"').then(|| serde_json::from_str(raw).ok()).flatten()))
    }
}
