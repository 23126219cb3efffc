//! Noisy-channel spelling correction.
