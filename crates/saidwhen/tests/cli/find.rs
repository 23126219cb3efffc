//! `saidwhen find`.
