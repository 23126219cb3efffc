//! The sharpen pipeline.
