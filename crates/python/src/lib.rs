//! The native half of the Python package. It converts arguments and calls the `saidwhen` library;
//! `python/saidwhen` wraps it, and `python/saidwhen/_native.pyi` describes it.

mod arrays;
mod audio;
mod chat;
mod distance;
mod errors;
mod jobs;
mod measures;
mod network;
mod reading;
mod review;
mod score;
mod threads;
mod transcribe;
mod transcripts;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::{dtw, forced_align},
        audio::Aligner,
        chat::{compare, retokenize, utr},
        distance::distance,
        jobs::{
            Batch, fingerprint, output_extension, pair_recordings, pair_transcripts, put_text,
            read_text, score_pairs, write_text,
        },
        measures::{Aligned, align_texts, error_rate},
        review::review,
        score::{Evaluation, normalize, score},
        threads::set_threads,
        transcribe::Transcriber,
        transcripts::{format_of, is_file_name, read, render},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const CTC_MODEL: &str = saidwhen::align::Aligner::CTC_MODEL;

    /// Runs the command line, program name first, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| saidwhen::cli::run(args))
    }
}
