//! `saidwhen align`.
