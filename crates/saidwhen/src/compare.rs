//! The compare pipeline.
