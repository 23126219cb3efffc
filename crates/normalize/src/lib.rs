//! Named text normalisers, and numbers as words.
