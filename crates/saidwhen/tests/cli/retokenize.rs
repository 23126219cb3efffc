//! `saidwhen retokenize`.
