//! `saidwhen wer`.
