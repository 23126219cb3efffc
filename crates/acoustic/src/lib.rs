//! Audio decoding, wav2vec2 and Whisper on the CPU.
