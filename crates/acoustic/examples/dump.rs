//! Writes what the crate computes to standard output as raw `f32`, for comparison with other tools.
//!
//! ```text
//! dump samples AUDIO
//! dump phones AUDIO
//! dump emissions AUDIO MODEL int8|f32
//! dump parakeet-layers AUDIO MODEL int8|f32        each block's input, the last one's output, emissions
//! dump whisper-mel AUDIO MODEL
//! dump whisper-tokens MODEL TEXT
//! dump whisper-forced AUDIO MODEL int8|f32 TEXT     log-probabilities, then attention scores
//! dump whisper-text AUDIO MODEL int8|f32            as lines of text
//! ```

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use acoustic::{Audio, Parakeet, Precision, Wav2Vec2, Whisper};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dump(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            std::iter::successors(Some(&*error), |&it| it.source())
                .for_each(|it| eprintln!("{it}"));
            eprintln!("{error:?}");
            ExitCode::from(2)
        }
    }
}

fn dump(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let write = |values: &[f32]| std::io::stdout().write_all(bytemuck::cast_slice(values));
    let precision = |name| if name == "f32" { Precision::Float32 } else { Precision::Int8 };
    let start = Instant::now();
    match *arguments {
        ["samples", audio] => write(&Audio::open(audio)?.read_all()?)?,
        ["phones", audio] => {
            let samples = Audio::open(audio)?.read_all()?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            let mut spectra = acoustic::phones::Spectra::default();
            spectra.push(&samples);
            let frames = (spectra.seconds() * acoustic::phones::FRAMES_PER_SECOND) as usize;
            for first in (0..frames).step_by(1000) {
                let scores = spectra.phones(first..frames.min(first + 1000));
                write(&[scores.log_probs, scores.near].concat())?;
            }
        }
        ["emissions", audio, model, arithmetic]
            if acoustic::model_type(model)? == "parakeet_ctc" =>
        {
            let model = Parakeet::load_as(model, precision(arithmetic))?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            for window in model.emissions(Audio::open(audio)?) {
                write(&window?.log_probs)?;
            }
        }
        ["emissions", audio, model, arithmetic] => {
            let model = Wav2Vec2::load_as(model, precision(arithmetic))?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            for window in model.emissions(Audio::open(audio)?) {
                write(&window?.log_probs)?;
            }
        }
        ["parakeet-layers", audio, model, arithmetic] => {
            let (model, mut all) = (Parakeet::load_as(model, precision(arithmetic))?, Vec::new());
            let log_probs =
                model.run(&Audio::open(audio)?.read_all()?, |state| all.extend(state))?;
            write(&[all, log_probs].concat())?;
        }
        ["whisper-mel", audio, model] => {
            write(&Whisper::load(model)?.log_mel(&Audio::open(audio)?.read_all()?))?;
        }
        ["whisper-tokens", model, text] => {
            let tokens = Whisper::load(model)?.tokenizer().encode(text);
            write(&tokens.iter().map(|&token| token as f32).collect::<Vec<_>>())?;
        }
        ["whisper-forced", audio, model, arithmetic, text] => {
            let model = Whisper::load_as(model, precision(arithmetic))?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            let encoded = model.encode(&Audio::open(audio)?.read_all()?)?;
            let tokens = model.tokenizer().encode(text);
            let forced =
                model.force(&encoded, model.language("en")?, &tokens, model.alignment_heads())?;
            write(&forced.log_probs)?;
            write(&forced.scores)?;
        }
        ["whisper-text", audio, model, arithmetic] => {
            let model = Whisper::load_as(model, precision(arithmetic))?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            for passage in model.transcribe(Audio::open(audio)?, None) {
                let passage = passage?;
                let text = model.tokenizer().decode(&passage.tokens);
                println!("{}\t{}\t{text}", passage.first_sample, model.code(passage.language));
            }
        }
        _ => return Err("see the top of examples/dump.rs for the arguments".into()),
    }
    eprintln!("done after {:.3?}", start.elapsed());
    Ok(())
}
