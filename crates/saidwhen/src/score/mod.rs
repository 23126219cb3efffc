//! The score pipeline.
