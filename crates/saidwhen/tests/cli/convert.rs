//! `saidwhen convert`.
