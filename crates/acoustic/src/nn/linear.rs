//! `y = W x + b` for many rows, in f32 or dynamically quantised int8.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch};
use memmap2::Mmap;
use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams,
};
use rten_tensor::{AsView, Matrix};

use super::elementwise::{ROUNDER, range_with_zero};
use super::{Buffer, Rows};
use crate::Precision;
use crate::Result;
use crate::store::Weights;

thread_local! {
    // Choosing a kernel asks the processor what it is, which is slow in a virtual machine.
    pub(super) static FLOAT_GEMM: GemmExecutor = GemmExecutor::new();
    static INT8_GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub(crate) struct Linear {
    matrix: Packed,
    inputs: usize,
    bias: Vec<f32>,
}

enum Packed {
    Float(PackedBMatrix<f32>),
    Int8 { levels: PackedBMatrix<i8>, steps: Vec<f32> },
    Mapped { levels: Mapped, steps: Vec<f32> },
}

/// Levels in a file, inputs × outputs. One product reads them where they lie, so that a short clip
/// waits for no copy. A second one packs them, which makes every later one faster.
struct Mapped {
    file: Arc<Mmap>,
    bytes: Range<usize>,
    was_used: AtomicBool,
    packed: OnceLock<PackedBMatrix<i8>>,
}

impl Mapped {
    fn operand(&self, shape: [usize; 2]) -> GemmInputB<'_, i8> {
        let levels = Matrix::from_data(shape, bytemuck::cast_slice(&self.file[self.bytes.clone()]));
        if !self.was_used.swap(true, Ordering::Relaxed) {
            return GemmInputB::Unpacked(levels);
        }
        GemmInputB::Packed(self.packed.get_or_init(|| {
            let packed = INT8_GEMM.with(|gemm| gemm.prepack_b(levels));
            #[cfg(unix)]
            // SAFETY: the mapping is of a file and read-only, so its pages come back unchanged.
            let _ = unsafe {
                let (advice, bytes) = (memmap2::UncheckedAdvice::DontNeed, &self.bytes);
                self.file.unchecked_advise_range(advice, bytes.start, bytes.len())
            };
            packed
        }))
    }
}

impl Linear {
    /// `matrix` has one row of `inputs` weights for each output.
    pub fn new(matrix: &[f32], inputs: usize, bias: Option<&[f32]>, precision: Precision) -> Self {
        let mut builder = Builder::new(inputs, precision);
        builder.push(matrix, matrix.len() / inputs);
        builder.finish(bias.map_or_else(|| vec![0.0; matrix.len() / inputs], <[f32]>::to_vec))
    }

    /// Loads layers that share their input, each `inputs` to `outputs`, as one wider layer.
    pub fn load(
        weights: &Weights,
        names: &[String],
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let mut builder = Builder::new(inputs, weights.precision);
        builder.read(weights, names, &[outputs, inputs])?;
        Ok(builder.finish(weights.biases(names, outputs)?))
    }

    /// `bytes` of `file` hold each output's step, then the levels.
    pub(super) fn mapped(file: Arc<Mmap>, bytes: Range<usize>, bias: Vec<f32>) -> Self {
        let first_level = bytes.start + bias.len() * size_of::<f32>();
        let steps = bytemuck::pod_collect_to_vec(&file[bytes.start..first_level]);
        let (bytes, was_used, packed) = (first_level..bytes.end, false.into(), OnceLock::new());
        let inputs = bytes.len() / bias.len();
        let levels = Mapped { file, bytes, was_used, packed };
        Self { matrix: Packed::Mapped { levels, steps }, inputs, bias }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, rows: Rows) -> Buffer {
        let mut out = Buffer::new(rows.len() * self.outputs());
        self.apply_into(rows, &mut out);
        out
    }

    pub fn apply_into(&self, rows: Rows, out: &mut [f32]) {
        match &self.matrix {
            Packed::Float(matrix) => {
                let bias = Some(BiasVector::Row(&self.bias[..]));
                let options = GemmOptions { bias, ..Default::default() };
                let (a, b) = (GemmInputA::Unpacked(rows.matrix()), GemmInputB::Packed(matrix));
                FLOAT_GEMM
                    .with(|gemm| gemm.gemm(out, a, b, options))
                    .expect("shapes checked at load");
            }
            Packed::Int8 { levels, steps } => {
                self.apply_int8(GemmInputB::Packed(levels), steps, rows, out);
            }
            Packed::Mapped { levels, steps } => {
                self.apply_int8(levels.operand([self.inputs, steps.len()]), steps, rows, out);
            }
        }
    }

    fn apply_int8(&self, levels: GemmInputB<i8>, steps: &[f32], rows: Rows, out: &mut [f32]) {
        let size = rows.len() * self.inputs;
        let mut scratch = Buffer::new(size.div_ceil(4));
        let quantised = &mut bytemuck::cast_slice_mut(&mut scratch)[..size];
        let (row_steps, zeros): (Vec<f32>, Vec<u8>) =
            rows.iter().zip(quantised.chunks_exact_mut(self.inputs)).map(quantise_row).unzip();

        let quantised = Matrix::from_data([rows.len(), self.inputs], &*quantised);
        INT8_GEMM
            .with(|gemm| {
                // Left to the product, packing would be repeated for each block of outputs.
                let packed =
                    gemm.prepack_a_quantized(quantised, QuantParams { zero_point: &zeros })?;
                let a = GemmInputA::Packed(&packed);
                gemm.gemm(bytemuck::cast_slice_mut(out), a, levels, GemmOptions::default())
            })
            .expect("shapes checked at load");

        dispatch!(Level::new(), _simd => {
            for (row, row_step) in out.chunks_exact_mut(steps.len()).zip(&row_steps) {
                for ((value, step), bias) in row.iter_mut().zip(steps).zip(&self.bias) {
                    *value = value.to_bits() as i32 as f32 * (row_step * step) + bias;
                }
            }
        });
    }
}

/// Spreads the row's range over 0 to 255. Returns the size of a step and the level of zero.
fn quantise_row((row, levels): (&[f32], &mut [u8])) -> (f32, u8) {
    let (low, high) = range_with_zero(row);
    // One level is spare, since zero and the values are rounded separately.
    let step = ((high - low) / 254.0).max(1e-20);
    let zero = (-low / step).ceil();
    round_to_bytes(row, step.recip(), zero, levels);
    (step, zero as u8)
}

fn round_to_bytes(values: &[f32], scale: f32, zero: f32, bytes: &mut [u8]) {
    dispatch!(Level::new(), _simd => {
        for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = (value * scale + (zero + ROUNDER)).to_bits() as u8;
        }
    });
}

/// The greatest level of a weight. Without VNNI, x86 adds pairs of products in 16 bits, which 7-bit
/// weights cannot overflow.
pub(super) fn top_level() -> f32 {
    if INT8_GEMM.with(GemmExecutor::may_saturate) { 64.0 } else { 127.0 }
}

/// Gathers a matrix, output by output.
pub(super) struct Builder {
    inputs: usize,
    precision: Precision,
    floats: Vec<f32>,
    levels: Vec<u8>,
    steps: Vec<f32>,
}

impl Builder {
    pub(super) fn new(inputs: usize, precision: Precision) -> Self {
        Self { inputs, precision, floats: Vec::new(), levels: Vec::new(), steps: Vec::new() }
    }

    /// Takes the weights of each layer in `names`. `shape` starts with its outputs.
    pub(super) fn read(
        &mut self,
        weights: &Weights,
        names: &[String],
        shape: &[usize],
    ) -> Result<()> {
        names.iter().try_for_each(|name| {
            let outputs = names.len() * shape[0];
            weights.stream(&format!("{name}.weight"), shape, |rows| self.push(rows, outputs))
        })
    }

    /// What [`Linear::mapped`] reads.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let levels = Matrix::from_data([self.steps.len(), self.inputs], &self.levels[..]);
        [bytemuck::cast_slice(&self.steps), &levels.transposed().to_vec()[..]].concat()
    }

    /// Takes the next rows, of `outputs` in all.
    fn push(&mut self, rows: &[f32], outputs: usize) {
        if self.precision == Precision::Float32 {
            return self.floats.extend_from_slice(rows);
        }
        let top = top_level();
        self.levels.reserve_exact(outputs * self.inputs - self.levels.len());
        for row in rows.chunks_exact(self.inputs) {
            let (low, high) = range_with_zero(row);
            let step = (high.max(-low) / top).max(1e-20);
            let start = self.levels.len();
            self.levels.resize(start + self.inputs, 0);
            round_to_bytes(row, step.recip(), 0.0, &mut self.levels[start..]);
            self.steps.push(step);
        }
    }

    pub(super) fn finish(self, bias: Vec<f32>) -> Linear {
        let shape = [bias.len(), self.inputs];
        let matrix = match self.precision {
            Precision::Float32 => {
                let floats = Matrix::from_data(shape, &self.floats[..]);
                Packed::Float(FLOAT_GEMM.with(|gemm| gemm.prepack_b(floats.transposed())))
            }
            Precision::Int8 => {
                let levels = Matrix::from_data(shape, bytemuck::cast_slice::<_, i8>(&self.levels));
                let levels = INT8_GEMM.with(|gemm| gemm.prepack_b(levels.transposed()));
                Packed::Int8 { levels, steps: self.steps }
            }
        };
        Linear { matrix, inputs: self.inputs, bias }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_definition(matrix: &[f32], input: &[f32], width: usize, stride: usize) {
        let rows = Rows::sliding(input, width, stride);
        let bias: Vec<f32> = (0..matrix.len() / width).map(|output| output as f32).collect();
        for (precision, error_per_term) in [(Precision::Float32, 1e-5), (Precision::Int8, 0.006)] {
            let found = Linear::new(matrix, width, Some(&bias), precision).apply(rows);
            for (row, found) in rows.iter().zip(found.chunks(bias.len())) {
                for ((weights, bias), found) in matrix.chunks(width).zip(&bias).zip(found) {
                    let expected = weights.iter().zip(row).map(|(w, x)| w * x).sum::<f32>() + bias;
                    let allowed = error_per_term * (width as f32 + 2.0);
                    assert!((found - expected).abs() < allowed, "{precision:?} {found} {expected}");
                }
            }
        }
    }

    #[test]
    fn overlapping_rows_of_awkward_sizes_match_the_definition() {
        let wave =
            |len, pace: f32| -> Vec<f32> { (0..len).map(|i| (i as f32 * pace).sin()).collect() };
        for (rows, width, outputs) in [(1, 1, 1), (7, 13, 33), (9, 64, 31), (70, 1030, 5)] {
            let input = wave(3 * (rows - 1) + width, 0.37);
            assert_matches_definition(&wave(outputs * width, 1.91), &input, width, 3);
        }
    }

    #[test]
    fn extreme_and_zero_rows_neither_overflow_nor_divide_by_zero() {
        let extremes = [[1.0; 256], [-1.0; 256], [0.0; 256]].concat();
        assert_matches_definition(&extremes, &extremes, 256, 256);
    }
}
