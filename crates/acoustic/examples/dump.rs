//! Writes what the crate computes to standard output as raw `f32`, for comparison with other tools.
//!
//! ```text
//! dump samples AUDIO
//! dump emissions|input-layer AUDIO MODEL int8|f32
//! ```

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use acoustic::{Audio, Precision, Wav2Vec2};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match dump(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}\n{error:?}");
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
        [what @ ("emissions" | "input-layer"), audio, model, arithmetic] => {
            let model = Wav2Vec2::load_as(model, precision(arithmetic))?;
            eprintln!("loaded after {:.3?}", start.elapsed());
            for window in model.emissions(Audio::open(audio)?) {
                let window = window?;
                write(if what == "emissions" { &window.log_probs } else { &window.input_layer })?;
            }
        }
        _ => return Err("see the top of examples/dump.rs for the arguments".into()),
    }
    eprintln!("done after {:.3?}", start.elapsed());
    Ok(())
}
