//! `y = W x + b` for many rows, in f32 or dynamically quantised int8.

use fearless_simd::{Level, dispatch};
use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams,
};
use rten_tensor::Matrix;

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
        let mut bias = Vec::new();
        for name in names {
            weights.stream(&format!("{name}.weight"), &[outputs, inputs], |rows| {
                builder.push(rows, names.len() * outputs);
            })?;
            match format!("{name}.bias") {
                name if weights.has(&name) => bias.extend(weights.tensor(&name, &[outputs])?),
                _ => bias.resize(bias.len() + outputs, 0.0),
            }
        }
        Ok(builder.finish(bias))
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
            Packed::Int8 { levels, steps } => self.apply_int8(levels, steps, rows, out),
        }
    }

    fn apply_int8(&self, levels: &PackedBMatrix<i8>, steps: &[f32], rows: Rows, out: &mut [f32]) {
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
                let (a, b) = (GemmInputA::Packed(&packed), GemmInputB::Packed(levels));
                gemm.gemm(bytemuck::cast_slice_mut(out), a, b, GemmOptions::default())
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

/// Gathers a matrix, output by output.
struct Builder {
    inputs: usize,
    precision: Precision,
    floats: Vec<f32>,
    levels: Vec<u8>,
    steps: Vec<f32>,
}

impl Builder {
    fn new(inputs: usize, precision: Precision) -> Self {
        Self { inputs, precision, floats: Vec::new(), levels: Vec::new(), steps: Vec::new() }
    }

    /// Takes the next rows, of `outputs` in all.
    fn push(&mut self, rows: &[f32], outputs: usize) {
        if self.precision == Precision::Float32 {
            return self.floats.extend_from_slice(rows);
        }
        // Without VNNI, x86 adds pairs of products in 16 bits, which 7-bit weights cannot overflow.
        let top = if INT8_GEMM.with(GemmExecutor::may_saturate) { 64.0 } else { 127.0 };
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

    fn finish(self, bias: Vec<f32>) -> Linear {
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
