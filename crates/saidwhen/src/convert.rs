//! The convert pipeline.
