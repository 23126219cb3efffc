//! The speech that the prior is trained on: a few real voices and synthetic ones, made more
//! various by changes of speed and by noise.

use std::path::{Path, PathBuf};
use std::process::Command;

use acoustic::Audio;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use saidwhen::transcript::read_text;

const VOICES: [&str; 4] = ["awb", "kal16", "rms", "slt"];
const SENTENCES: usize = 400;
/// Audio played at the wrong rate sounds like a larger or a smaller speaker.
const RATES: [u32; 3] = [14_400, 16_000, 17_600];

pub struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
    pub text: String,
}

pub fn clips(recordings: &[PathBuf], sentences: &Path) -> Result<Vec<Clip>> {
    let mut rng = Rng::with_seed(1);
    let mut clips = Vec::new();
    for path in recordings {
        let (samples, text) =
            (Audio::open(path)?.read_all()?, read_text(path.with_extension("txt"))?);
        clips.extend(RATES.map(|rate| Clip { samples: samples.clone(), rate, text: text.clone() }));
    }
    let lines = read_text(sentences)?;
    let texts = lines.lines().filter_map(|line| Some(line.split_once(' ')?.1));
    let mut texts: Vec<&str> =
        texts.filter(|text| (7..15).contains(&text.split(' ').count())).collect();
    rng.shuffle(&mut texts);
    for (index, text) in texts.into_iter().take(SENTENCES).enumerate() {
        let mut samples = synthesise(text, VOICES[index % VOICES.len()], 0.8 + 0.25 * rng.f32())?;
        add_noise(&mut samples, &mut rng);
        clips.push(Clip { samples, rate: RATES[index % RATES.len()], text: text.to_owned() });
    }
    Ok(clips)
}

fn synthesise(text: &str, voice: &str, stretch: f32) -> Result<Vec<f32>> {
    let wav = tempfile::Builder::new().suffix(".wav").tempfile()?;
    let stretch = format!("duration_stretch={stretch}");
    let mut flite = Command::new("flite");
    flite.args(["-voice", voice, "--setf", &stretch, "-t", text, "-o"]).arg(wav.path());
    ensure!(flite.status().context("cannot run flite")?.success(), "flite failed on: {text}");
    Ok(Audio::open(wav.path())?.read_all()?)
}

/// A room's rumble, 25 to 45 dB below the speech.
fn add_noise(samples: &mut [f32], rng: &mut Rng) {
    let level = (samples.iter().map(|s| s * s).sum::<f32>() / samples.len() as f32).sqrt();
    // The filter below turns uniform noise of this height into noise of about that strength.
    let height = level * 10_f32.powf(-(25.0 + 20.0 * rng.f32()) / 20.0);
    let mut noise = 0.0;
    for sample in samples {
        noise = 0.8 * noise + height * (2.0 * rng.f32() - 1.0);
        *sample += noise;
    }
}
