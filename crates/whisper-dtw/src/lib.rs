//! Word times from Whisper's cross-attention.
