//! JSON: our own, and what recognisers write.

mod own;

pub(crate) use own::{parse, render};
