//! The forward-backward algorithm over a [`Chain`].

use std::ops::Range;

use super::chain::Chain;

/// No frame may favour one state over another by more than this, so that a click cannot decide.
const WIDEST_MARGIN: f32 = 30.0;
/// Far more than real words need, and small enough to hold.
pub(super) const MOST_CELLS: usize = 1 << 24;

/// One cell for each state that a frame allows.
pub(super) struct Trellis<'a> {
    chain: &'a Chain,
    rows: Vec<Row>,
    likelihood: Vec<f32>,
    /// The weight of all paths from the start to the cell, scaled to sum to 1 in each row.
    reach: Vec<f64>,
}

struct Row {
    states: Range<usize>,
    first_cell: usize,
}

impl Row {
    fn cell(&self, state: usize) -> Option<usize> {
        self.states.contains(&state).then(|| self.first_cell + state - self.states.start)
    }
}

impl<'a> Trellis<'a> {
    pub(super) fn forward(
        chain: &'a Chain,
        scores: &[f32],
        columns: usize,
        straying: f32,
    ) -> Option<Self> {
        let mut rows = Vec::new();
        let mut cells = 0;
        for states in chain.states_by_frame(scores.len() / columns) {
            let first_cell = cells;
            cells += states.len();
            rows.push(Row { states, first_cell });
        }
        if cells > MOST_CELLS {
            return None;
        }
        let strayed = (-straying).exp();
        let (mut likelihood, mut reach) = (Vec::with_capacity(cells), Vec::with_capacity(cells));
        for (frame, (row, scores)) in rows.iter().zip(scores.chunks_exact(columns)).enumerate() {
            let states = &chain.states[row.states.clone()];
            let best = states.iter().map(|state| scores[state.column]).fold(f32::MIN, f32::max);
            let before = frame.checked_sub(1).map(|frame| &rows[frame]);
            for (index, state) in row.states.clone().zip(states) {
                let arriving: f64 = match before {
                    _ if !state.frames.contains(&frame) => 0.0,
                    None => f64::from(u8::from(state.is_first)),
                    Some(before) => (chain.arcs(index))
                        .filter_map(|(from, weight)| Some(reach[before.cell(from)?] * weight))
                        .sum(),
                };
                let fit = (scores[state.column] - best).max(-WIDEST_MARGIN).exp();
                let fit = if state.expected.contains(&frame) { fit } else { fit * strayed };
                likelihood.push(fit);
                reach.push(arriving * f64::from(fit));
            }
            scale_to_one(&mut reach[row.first_cell..])?;
        }
        Some(Self { chain, rows, likelihood, reach })
    }

    /// Shows `visit` each frame, from the last, with its states and their probabilities.
    pub(super) fn backward(
        &self,
        mut visit: impl FnMut(usize, Range<usize>, &[f64]),
    ) -> Option<()> {
        // The weight of all paths from each state of the row to the end.
        let last = &self.chain.states[self.rows.last()?.states.clone()];
        let mut onward: Vec<f64> = last.iter().map(|it| u8::from(it.is_last).into()).collect();
        let (mut earlier, mut posterior) = (Vec::new(), Vec::new());
        for (frame, row) in self.rows.iter().enumerate().rev() {
            let reach = &self.reach[row.first_cell..];
            posterior.clear();
            posterior.extend(onward.iter().zip(reach).map(|(onward, reach)| onward * reach));
            scale_to_one(&mut posterior)?;
            visit(frame, row.states.clone(), &posterior);

            let Some(before) = frame.checked_sub(1).map(|frame| &self.rows[frame].states) else {
                break;
            };
            earlier.clear();
            earlier.resize(before.len(), 0.0);
            for (at, index) in row.states.clone().enumerate().filter(|&(at, _)| reach[at] > 0.0) {
                let leaving = onward[at] * f64::from(self.likelihood[row.first_cell + at]);
                for (from, weight) in self.chain.arcs(index).filter(|arc| before.contains(&arc.0)) {
                    earlier[from - before.start] += leaving * weight;
                }
            }
            scale_to_one(&mut earlier)?;
            std::mem::swap(&mut onward, &mut earlier);
        }
        Some(())
    }
}

/// `None` when no path is left.
fn scale_to_one(weights: &mut [f64]) -> Option<()> {
    let total: f64 = weights.iter().sum();
    total.is_normal().then(|| {
        let scale = total.recip();
        weights.iter_mut().for_each(|weight| *weight *= scale);
    })
}
