//! Tensors from safetensors files, read a few rows at a time so that they are never all in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rten_simd::SimdOp;
use safetensors::tensor::{Dtype, Metadata};

use super::files::Store;
use super::hub::{assets, is_plain};
use crate::Precision;
use crate::nn::Buffer;
use crate::{Error, Result};

/// Values read at once: few enough to be still in cache when they are used.
const CHUNK: usize = 1 << 15;

pub(crate) struct Weights<'a> {
    store: &'a Store,
    /// The one file, or the index of several.
    path: PathBuf,
    shards: Vec<Shard>,
    /// What matrices are converted to as they load.
    pub precision: Precision,
}

struct Shard {
    path: PathBuf,
    header: Metadata,
    data_start: u64,
}

#[derive(serde::Deserialize)]
struct Index {
    weight_map: BTreeMap<String, String>,
}

impl Shard {
    fn open(path: PathBuf) -> Result<Self> {
        let mut file = File::open(&path).map_err(Error::read(&path))?;
        let size = file.metadata().map_err(Error::read(&path))?.len();

        let mut prefix = [0; 8];
        let header_size = file.read_exact(&mut prefix).ok().map(|()| u64::from_le_bytes(prefix));
        let header_size = header_size
            .filter(|&header_size| header_size < size.min(100_000_000))
            .ok_or_else(|| Error::corrupt(&path, "it has no safetensors header"))?;
        let mut header = vec![0; header_size as usize];
        file.read_exact(&mut header).map_err(|error| Error::corrupt(&path, error))?;
        let header: Metadata =
            serde_json::from_slice(&header).map_err(|error| Error::corrupt(&path, error))?;

        let data_start = 8 + header_size;
        let expected = data_start.saturating_add(header.data_len() as u64);
        if size != expected {
            return Err(Error::corrupt(&path, format!("it has {size} bytes, not {expected}")));
        }
        Ok(Self { path, header, data_start })
    }
}

impl<'a> Weights<'a> {
    pub fn open(store: &'a Store, precision: Precision) -> Result<Self> {
        let name = store.either("model.safetensors", "model.safetensors.index.json")?;
        let files: BTreeSet<String> = match name.ends_with(".json") {
            true => store.json::<Index>(name)?.weight_map.into_values().collect(),
            false => [name.to_owned()].into(),
        };
        store.require(
            files.iter().all(|file| is_plain(file)),
            "its index names a file outside its folder",
        )?;
        let shards =
            files.iter().map(|file| Shard::open(store.path(file)?)).collect::<Result<_>>()?;
        Ok(Self { store, path: store.path(name)?, shards, precision })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where to keep a `kind` of file that is made from these weights, and what tells if they change.
    pub fn derived(&self, kind: &str) -> Result<(PathBuf, String)> {
        let path = std::path::absolute(&self.path).map_err(Error::read(&self.path))?;
        let hash = ring::digest::digest(&ring::digest::SHA256, path.as_os_str().as_encoded_bytes());
        let name: String = hash.as_ref()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let stamp = |Shard { path, .. }: &Shard| {
            let file = path.metadata().map_err(Error::read(path))?;
            Ok(format!("{} {:?} ", file.len(), file.modified().map_err(Error::read(path))?))
        };
        let stamps = self.shards.iter().map(stamp).collect::<Result<_>>()?;
        Ok((assets().join(format!("{name}.{kind}")), stamps))
    }

    /// The biases of layers that each have `outputs`, in a row. A layer with none gets zeros.
    pub fn biases(&self, names: &[String], outputs: usize) -> Result<Vec<f32>> {
        let bias = |name: &String| match format!("{name}.bias") {
            name if self.has(&name) => self.tensor(&name, &[outputs]),
            _ => Ok(vec![0.0; outputs]),
        };
        Ok(names.iter().map(bias).collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn has(&self, name: &str) -> bool {
        self.shards.iter().any(|shard| shard.header.info(name).is_some())
    }

    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        self.stream(name, shape, |rows| values.extend_from_slice(rows))?;
        Ok(values)
    }

    /// Hands `visit` the tensor in order, in whole rows of its first dimension.
    pub fn stream(&self, name: &str, shape: &[usize], mut visit: impl FnMut(&[f32])) -> Result<()> {
        let table = self.table(name, shape)?;
        let chunk_rows = CHUNK.div_ceil(table.width);
        let mut buffer = Buffer::new(chunk_rows * table.width);
        for first in (0..shape[0]).step_by(chunk_rows) {
            let rows = &mut buffer[..chunk_rows.min(shape[0] - first) * table.width];
            table.read_rows(first, rows)?;
            if !rten_vecmath::SumSquare::new(rows).dispatch().is_finite() {
                return Err(Error::corrupt(&table.path, format!("{name} is not all numbers")));
            }
            visit(rows);
        }
        Ok(())
    }

    pub fn table(&self, name: &str, shape: &[usize]) -> Result<Table> {
        let unsupported = |cause: String| self.store.unsupported(format!("tensor {name} {cause}"));
        let found = self.shards.iter().find_map(|shard| Some((shard, shard.header.info(name)?)));
        let (shard, info) = found.ok_or_else(|| unsupported("is missing".into()))?;
        if info.shape != shape || shape.contains(&0) {
            return Err(unsupported(format!("has shape {:?}, not {shape:?}", info.shape)));
        }
        if ![Dtype::F32, Dtype::F16, Dtype::BF16].contains(&info.dtype) {
            return Err(unsupported(format!("holds {:?}", info.dtype)));
        }

        Ok(Table {
            file: Mutex::new(File::open(&shard.path).map_err(Error::read(&shard.path))?),
            path: shard.path.clone(),
            start: shard.data_start + info.data_offsets.0 as u64,
            dtype: info.dtype,
            width: shape[1..].iter().product(),
        })
    }
}

/// A tensor that stays in its file.
pub(crate) struct Table {
    file: Mutex<File>,
    path: PathBuf,
    start: u64,
    dtype: Dtype,
    width: usize,
}

impl Table {
    pub fn read_rows(&self, first: usize, out: &mut [f32]) -> Result<()> {
        let offset = first * self.width * (self.dtype.bitsize() / 8);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + offset as u64))
            .and_then(|_| read_values(&mut *file, self.dtype, out))
            .map_err(Error::read(&self.path))
    }
}

const _: () = assert!(cfg!(target_endian = "little"), "safetensors are read without swapping");

pub(crate) fn read_values(
    file: &mut impl Read,
    dtype: Dtype,
    values: &mut [f32],
) -> std::io::Result<()> {
    if dtype == Dtype::F32 {
        return file.read_exact(bytemuck::cast_slice_mut(values));
    }
    let mut halves = vec![0u16; values.len()];
    file.read_exact(bytemuck::cast_slice_mut(&mut halves))?;
    let pairs = values.iter_mut().zip(halves.into_iter().map(u32::from));
    if dtype == Dtype::BF16 {
        pairs.for_each(|(value, half)| *value = f32::from_bits(half << 16));
    } else {
        // Move the fields into place; multiplying by 2^112 then corrects the exponent's bias.
        let rebias = f32::from_bits((127 + 112) << 23);
        pairs.for_each(|(value, half)| {
            *value = f32::from_bits((half & 0x8000) << 16 | (half & 0x7fff) << 13) * rebias;
        });
    }
    Ok(())
}
