//! The transcribe pipeline.
