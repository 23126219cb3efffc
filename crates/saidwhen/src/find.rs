//! The find pipeline.
