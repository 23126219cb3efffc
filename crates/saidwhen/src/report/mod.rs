//! The report pipeline.
