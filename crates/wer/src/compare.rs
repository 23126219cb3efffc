//! Word-by-word comparison of two transcripts.
