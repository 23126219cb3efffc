//! The full table, for any costs.
