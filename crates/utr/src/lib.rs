//! Utterance times from timed recognised words.
