//! The models that find words, each behind the [`seam`].

pub(crate) mod ctc;
pub(crate) mod seam;
pub(crate) mod whisper;
