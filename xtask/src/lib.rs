//! The DP policy check, and other chores.
