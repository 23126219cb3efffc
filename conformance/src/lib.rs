//! Reference tables, and the tests that hold every crate to them.
