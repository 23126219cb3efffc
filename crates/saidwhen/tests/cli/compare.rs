//! `saidwhen compare`.
