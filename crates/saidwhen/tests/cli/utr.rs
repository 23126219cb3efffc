//! `saidwhen utr`.
