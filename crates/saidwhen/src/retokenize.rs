//! The retokenize pipeline.
