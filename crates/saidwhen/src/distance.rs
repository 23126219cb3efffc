//! The distance pipeline.
