//! A large model's matrices, quantised once into a file that later runs map.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;
use rayon::prelude::*;

use super::linear::{Builder, Linear, top_level};
use crate::store::Weights;
use crate::{Error, Precision, Result};

/// Changes with the file's layout.
const FORMAT: u32 = 1;
/// Matrices that are quantised at once.
const BATCH: usize = 8;

/// Layers that share their input, as one wider layer.
pub(crate) struct Matrix {
    pub names: Vec<String>,
    /// Of each layer's weights. It starts with the outputs and the inputs.
    pub shape: Vec<usize>,
}

impl Matrix {
    fn read(&self, weights: &Weights) -> Result<Builder> {
        let mut builder = Builder::new(self.shape[1], weights.precision);
        builder.read(weights, &self.names, &self.shape).map(|()| builder)
    }

    fn bytes(&self) -> usize {
        self.names.len() * self.shape[0] * (size_of::<f32>() + self.shape[1])
    }
}

pub(crate) fn load_mapped(weights: &Weights, matrices: &[Matrix]) -> Result<Vec<Linear>> {
    for Matrix { names, shape } in matrices {
        names.iter().try_for_each(|it| weights.table(&format!("{it}.weight"), shape).map(drop))?;
    }
    let bias = |matrix: &Matrix| weights.biases(&matrix.names, matrix.shape[0]);
    if weights.precision == Precision::Float32 {
        return matrices.par_iter().map(|it| Ok(it.read(weights)?.finish(bias(it)?))).collect();
    }
    let (path, sources) = weights.derived(&format!("int8-{}", top_level()))?;
    let stamp = format!("{FORMAT} {sources}\n");
    let size = stamp.len() + matrices.iter().map(Matrix::bytes).sum::<usize>();
    let is_current = |file: &Mmap| file.len() == size && file.starts_with(stamp.as_bytes());
    let file = match File::open(&path).and_then(|file| map(&file)).ok().filter(is_current) {
        Some(file) => file,
        None => quantise(weights, matrices, &stamp, &path)?,
    };
    let (file, mut end) = (Arc::new(file), stamp.len());
    let linear = |matrix: &Matrix| {
        end += matrix.bytes();
        Ok(Linear::mapped(file.clone(), end - matrix.bytes()..end, bias(matrix)?))
    };
    matrices.iter().map(linear).collect()
}

/// Where the cache cannot be written, the file is a temporary one.
fn quantise(weights: &Weights, matrices: &[Matrix], stamp: &str, path: &Path) -> Result<Mmap> {
    let folder = path.parent().unwrap_or(path);
    let failed = |source| Error::Write { path: path.into(), source };
    let cached =
        std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
    let mut file = cached.or_else(|_| tempfile::NamedTempFile::new()).map_err(failed)?;
    file.write_all(stamp.as_bytes()).map_err(failed)?;
    for batch in matrices.chunks(BATCH) {
        let parts = batch.par_iter().map(|matrix| Ok(matrix.read(weights)?.to_bytes()));
        for bytes in parts.collect::<Result<Vec<_>>>()? {
            file.write_all(&bytes).map_err(failed)?;
        }
    }
    file.as_file().sync_all().map_err(failed)?;
    let mapped = map(file.as_file()).map_err(failed)?;
    // If it cannot be kept, the next run only has to make it again.
    let _ = file.persist(path);
    Ok(mapped)
}

fn map(file: &File) -> std::io::Result<Mmap> {
    // SAFETY: these files are ours, and are written whole before they get their name. A newer one
    // takes the name by a rename, which leaves a mapped one as it was.
    unsafe { Mmap::map(file) }
}
