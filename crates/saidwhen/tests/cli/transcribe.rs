//! `saidwhen transcribe`.
