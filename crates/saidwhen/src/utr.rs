//! The utr pipeline.
