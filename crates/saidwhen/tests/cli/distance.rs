//! `saidwhen distance`.
