//! `saidwhen sclite`.
