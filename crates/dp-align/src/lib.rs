//! Edit distance and alignment of two sequences.

mod alignable;
mod alignment;
mod interner;
pub mod lattice;
mod options;
mod spelling;
pub mod table;

pub use alignable::{Alignable, Symbol};
pub use alignment::{Alignment, Counts, Op, Run, Step};
pub use interner::Interner;
pub use options::{Costs, MatchMode, Options};
pub use spelling::{fold_case, jaro_winkler};

/// A cheapest alignment of `source` with `target`.
pub fn align<T: Alignable>(source: &[T], target: &[T], options: Options) -> Alignment {
    let same = |&(a, b): &(&T, &T)| options.mode.matches(a, b);
    let prefix = source.iter().zip(target).take_while(same).count();
    let (source, target) = (&source[prefix..], &target[prefix..]);
    let (mut i, mut j) = (source.len(), target.len());
    let substitution = options.costs.substitution() as u32;
    let mut table = vec![(0..=j as u32).collect::<Vec<_>>()];
    for (above, a) in source.iter().enumerate() {
        let mut row = vec![above as u32 + 1];
        for (left, b) in target.iter().enumerate() {
            let diagonal = table[above][left] + if same(&(a, b)) { 0 } else { substitution };
            row.push(diagonal.min(row[left] + 1).min(table[above][left + 1] + 1));
        }
        table.push(row);
    }
    let cost = table[i][j] as usize;
    let mut ops = Vec::new();
    while i > 0 || j > 0 {
        let op = if i > 0 && j > 0 && same(&(&source[i - 1], &target[j - 1])) {
            Op::Match
        } else if i > 0 && j > 0 && table[i - 1][j - 1] + substitution == table[i][j] {
            Op::Substitute
        } else if i > 0 && table[i - 1][j] + 1 == table[i][j] {
            Op::Delete
        } else {
            Op::Insert
        };
        i -= usize::from(op.has_source());
        j -= usize::from(op.has_target());
        ops.push(op);
    }
    ops.resize(ops.len() + prefix, Op::Match);
    ops.reverse();
    Alignment { cost, ops }
}

/// A cheapest alignment of two texts, character by character.
pub fn align_chars(source: &str, target: &str, options: Options) -> Alignment {
    align(&source.chars().collect::<Vec<_>>(), &target.chars().collect::<Vec<_>>(), options)
}

/// The cost of a cheapest alignment, without the work of finding its path.
pub fn distance<T: Alignable>(source: &[T], target: &[T], options: Options) -> usize {
    align(source, target, options).cost
}
