//! Speech to timed words, with Whisper.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use saidwhen::transcribe::{Audio, Options, Transcriber};
//!
//! let transcriber = Transcriber::new(&Options::default())?;
//! let heard = transcriber.transcribe(Audio::open("talk.mp3")?, &|_| ControlFlow::Continue(()))?;
//! for utterance in &heard.transcript.utterances {
//!     println!("{:?} {}", utterance.start(), utterance.text());
//! }
//! # Ok::<(), saidwhen::transcribe::Error>(())
//! ```

use std::ops::ControlFlow;
use std::path::Path;

pub use aligner::Audio;
pub use aligner::transcribe::{Options, Transcriber, Transcription};
use transcript::Format;

pub use crate::align::Error;
use crate::batch::{self, Batch, Made, Outcome, Policy, Sources, Task};
use crate::files;

/// The recordings of a folder, each to be transcribed to the same place below another.
pub struct Folder {
    batch: Batch,
    tasks: Vec<Task>,
    format: Format,
    options: Options,
    /// An error for each name with several recordings.
    pub ambiguous: Vec<Error>,
}

impl Folder {
    /// Lists `input`.
    pub fn new(
        input: &Path,
        output: &Path,
        format: Format,
        options: Options,
        policy: Policy,
    ) -> Result<Self, Error> {
        let batch =
            Batch::open(output, format!("transcribe {}", serde_json::json!(options)), policy)?;
        let (sources, mut tasks, mut ambiguous) =
            (Sources::list(input, output)?, Vec::new(), Vec::new());
        for (name, paths) in sources.named(batch::is_recording) {
            match sources.choose(&paths, None) {
                Ok(audio) => tasks.push(Task::new(
                    [audio],
                    output.join(format!("{name}.{}", format.extension())),
                )),
                Err(doubt) => ambiguous.push(doubt.into()),
            }
        }
        Ok(Self { batch, tasks, format, options, ambiguous })
    }

    /// How many recordings there are to do, finished ones included.
    pub fn recordings(&self) -> usize {
        self.tasks.len()
    }

    /// Tells `finished` of each recording. One that fails stops no other. Fails only if the model
    /// is needed and cannot be loaded.
    pub fn run(
        &self,
        mut finished: impl FnMut(&Path, Result<Outcome<Transcription>, Error>),
    ) -> Result<(), Error> {
        let mut transcriber = None;
        // One at a time, since each keeps every thread busy.
        for task in &self.tasks {
            let (audio, mut unloadable) = (&task.inputs[0], false);
            let outcome = self.batch.make(task, || {
                let sound = Audio::open(audio)?;
                let transcriber = match &mut transcriber {
                    Some(loaded) => loaded,
                    none => none.insert(
                        Transcriber::new(&self.options).inspect_err(|_| unloadable = true)?,
                    ),
                };
                let heard = transcriber.transcribe(sound, &|_| ControlFlow::Continue(()))?;
                Ok(Made::new(
                    transcript::render(&heard.transcript, self.format, &files::stem(audio))?,
                    heard,
                ))
            });
            if unloadable {
                return outcome.map(drop);
            }
            finished(audio, outcome);
        }
        Ok(())
    }
}
