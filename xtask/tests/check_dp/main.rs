//! `cargo xtask check-dp`, on this workspace and on small ones made for the purpose.

mod names;
mod recurrences;
mod rules;
mod support;
mod this_workspace;
