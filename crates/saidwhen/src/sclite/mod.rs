//! The sclite pipeline.
