//! The align pipeline.
