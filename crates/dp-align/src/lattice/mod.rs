//! Alignment of texts with alternatives.
