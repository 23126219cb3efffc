//! `saidwhen spell`.
