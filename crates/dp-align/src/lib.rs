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
    let costs = options.costs;
    let prefix = source.iter().zip(target).take_while(same).count();
    let prefix = if costs == Costs::Sclite { 0 } else { prefix };
    let (source, target) = (&source[prefix..], &target[prefix..]);
    let suffix = source.iter().rev().zip(target.iter().rev()).take_while(same).count();
    let (mut i, mut j) = (source.len() - suffix, target.len() - suffix);
    let (gap, substitution) = (costs.gap() as u32, costs.substitution() as u32);
    let mut table = vec![(0..=j as u32).map(|j| j * gap).collect::<Vec<_>>()];
    for (above, a) in source[..i].iter().enumerate() {
        let mut row = vec![table[above][0] + gap];
        for (left, b) in target[..j].iter().enumerate() {
            let diagonal = table[above][left] + if same(&(a, b)) { 0 } else { substitution };
            row.push(diagonal.min(row[left] + gap).min(table[above][left + 1] + gap));
        }
        table.push(row);
    }
    let cost = table[i][j] as usize;
    let mut ops = vec![Op::Match; suffix];
    let order = match costs {
        Costs::Unit => [Op::Delete, Op::Substitute, Op::Insert, Op::Match],
        _ => [Op::Match, Op::Substitute, Op::Insert, Op::Delete],
    };
    while let Some(op) = order.into_iter().find(|&op| {
        let from = i.checked_sub(op.has_source().into()).zip(j.checked_sub(op.has_target().into()));
        from.is_some_and(|(a, b)| {
            table[a][b] + costs.of(op) as u32 == table[i][j]
                && (a == i || b == j || same(&(&source[a], &target[b])) == (op == Op::Match))
        })
    }) {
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
