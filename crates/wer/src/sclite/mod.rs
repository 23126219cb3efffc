//! sclite's scoring rules.
