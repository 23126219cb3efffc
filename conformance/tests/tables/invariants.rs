//! What must hold of any table, and for which costs.

use dp_align::table::{self, Edit, Script, Transposition, Uniform, Weights};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RULES: [Transposition; 3] =
    [Transposition::None, Transposition::Adjacent, Transposition::Damerau];

/// A different cost for every edit of four symbols, in quarters so that sums are exact.
#[derive(Debug)]
struct Arbitrary(Vec<u8>);

impl Arbitrary {
    fn at(&self, place: u8) -> f64 {
        f64::from(self.0[usize::from(place)]) / 4.0
    }
}

impl Weights<u8> for Arbitrary {
    fn delete(&self, symbol: &u8) -> f64 {
        self.at(*symbol)
    }
    fn insert(&self, symbol: &u8) -> f64 {
        self.at(4 + symbol)
    }
    fn keep(&self, symbol: &u8) -> f64 {
        self.at(8 + symbol) / 8.0
    }
    fn substitute(&self, from: &u8, to: &u8) -> f64 {
        self.at(12 + 4 * from + to)
    }
    fn transpose(&self, first: &u8, second: &u8) -> f64 {
        self.at(28 + 4 * first + second)
    }
}

fn weights() -> impl Strategy<Value = Arbitrary> {
    prop_oneof![vec(0..9u8, 44), vec(3..6u8, 44), vec(4..5u8, 44)].prop_map(Arbitrary)
}

fn word() -> impl Strategy<Value = Vec<u8>> {
    vec(0..4u8, 0..10)
}

/// Shifted copies with some swaps, so that cheapest paths run along the edge of a band.
fn drifting_pair() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let junk = || vec(0..4u8, 0..24);
    (junk(), vec(0..4u8, 2..70), junk(), vec(0..70usize, 0..8), any::<bool>()).prop_map(
        |(head, shared, tail, swaps, flip)| {
            let mut copy = shared.clone();
            for at in swaps.into_iter().map(|at| at % (shared.len() - 1)) {
                copy.swap(at, at + 1);
            }
            let (a, b) = ([head, shared].concat(), [copy, tail].concat());
            if flip { (b, a) } else { (a, b) }
        },
    )
}

/// Long enough to cross lanes and stripes: a copy with swaps, some of them apart, and long gaps.
fn long_pair() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let lengths = proptest::sample::select(&[0, 1, 63, 64, 65, 129, 257, 511, 513, 700][..]);
    let text = (lengths, 2..20u8).prop_flat_map(|(length, symbols)| vec(0..symbols, length));
    let edits = vec((0..9u8, 0..1000usize, 0..4usize), 0..250);
    (text, edits, vec(0..4u8, 0..120), any::<bool>()).prop_map(|(text, edits, junk, flip)| {
        let mut copy = text.clone();
        for (kind, at, apart) in edits {
            let at = at % (copy.len() + 1);
            if at + apart + 2 > copy.len() {
                copy.splice(at..at, junk.iter().copied());
            } else if kind < 8 {
                copy.swap(at, at + 1);
                copy.splice(at + 1..at + 1, junk.iter().copied().take(apart));
            } else {
                copy.drain(at..copy.len().min(at + 8 * apart));
            }
        }
        if flip { (copy, text) } else { (text, copy) }
    })
}

fn unit(a: &[u8], b: &[u8], rule: Transposition) -> f64 {
    table::align(a, b, &Uniform::UNIT, rule).unwrap().cost
}

/// Each way into cell `(i, j)` with its total, straight from the definition.
fn ways_in(
    (a, b): (&[u8], &[u8]),
    (i, j): (usize, usize),
    cells: &[Vec<f64>],
    w: &Arbitrary,
    rule: Transposition,
) -> Vec<(Edit, f64)> {
    let mut ways = Vec::new();
    if let (Some(x), Some(y)) = (a[..i].last(), b[..j].last()) {
        let last = |text: &[u8], symbol| text.iter().rposition(|s| s == symbol);
        if x == y {
            ways.push((Edit::Match, cells[i - 1][j - 1] + w.keep(x)));
        } else {
            ways.push((Edit::Substitute, cells[i - 1][j - 1] + w.substitute(x, y)));
            if let (Some(k), Some(l)) = (last(&a[..i], y), last(&b[..j], x))
                && (rule == Transposition::Damerau
                    || rule == Transposition::Adjacent && (k + 2, l + 2) == (i, j))
            {
                let deleted: f64 = a[k + 1..i - 1].iter().map(|s| w.delete(s)).sum();
                let inserted: f64 = b[l + 1..j - 1].iter().map(|s| w.insert(s)).sum();
                ways.push((Edit::Transpose, cells[k][l] + deleted + inserted + w.transpose(y, x)));
            }
        }
    }
    ways.extend(a[..i].last().map(|x| (Edit::Delete, cells[i - 1][j] + w.delete(x))));
    ways.extend(b[..j].last().map(|y| (Edit::Insert, cells[i][j - 1] + w.insert(y))));
    ways
}

/// Checks that the script turns `a` into `b`, and returns what its edits cost.
fn replay(script: &Script, a: &[u8], b: &[u8], w: &Arbitrary) -> f64 {
    let (mut a, mut b, mut opened, mut cost) = (a.iter(), b.iter(), None, 0.0);
    for &edit in &script.edits {
        let x = (edit != Edit::Insert).then(|| a.next().unwrap());
        let y = (edit != Edit::Delete).then(|| b.next().unwrap());
        assert_eq!(edit == Edit::Match, x == y);
        cost += match (edit, x, y) {
            (Edit::Match, Some(x), _) => w.keep(x),
            (Edit::Substitute, Some(x), Some(y)) => w.substitute(x, y),
            (Edit::Transpose, Some(x), Some(y)) => match opened.take() {
                Some(first) => {
                    assert_eq!(first, (y, x));
                    w.transpose(y, x)
                }
                None => {
                    opened = Some((x, y));
                    0.0
                }
            },
            _ => x.map_or(0.0, |x| w.delete(x)) + y.map_or(0.0, |y| w.insert(y)),
        };
    }
    assert_eq!((a.next(), b.next(), opened), (None, None, None));
    cost
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    /// For any costs. The borders are the cells with one way in.
    #[test]
    fn each_cell_and_its_backpointers_obey_the_recurrence(a in word(), b in word(), w in weights()) {
        for rule in RULES {
            let table = table::fill(&a, &b, &w, rule).unwrap();
            for (i, j) in (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j))) {
                let ways = ways_in((&a, &b), (i, j), table.rows(), &w, rule);
                let least = ways.iter().map(|way| way.1).reduce(f64::min).unwrap_or(0.0);
                prop_assert_eq!(table.cost(i, j), Some(least));
                let best = ways.iter().filter(|way| way.1 == least).map(|way| way.0);
                prop_assert_eq!(Vec::from_iter(table.backpointers(i, j)), Vec::from_iter(best));
            }
        }
    }

    /// For any costs.
    #[test]
    fn the_band_finds_the_full_tables_path_at_its_cost((a, b) in drifting_pair(), w in weights()) {
        for rule in RULES {
            let script = table::align(&a, &b, &w, rule).unwrap();
            let table = table::fill(&a, &b, &w, rule).unwrap();
            prop_assert_eq!(&script, table.script());
            prop_assert_eq!(replay(&script, &a, &b, &w), script.cost);
        }
    }

    /// For any costs, since each rule only adds ways into a cell.
    #[test]
    fn damerau_is_at_most_osa_is_at_most_levenshtein(a in word(), b in word(), w in weights()) {
        let [plain, osa, damerau] = RULES.map(|rule| table::align(&a, &b, &w, rule).unwrap().cost);
        prop_assert!(damerau <= osa && osa <= plain);
    }

    /// For uniform costs; see `uneven_costs_break_symmetry_and_stripping`.
    #[test]
    fn distance_is_symmetric_bounded_and_blind_to_shared_ends(a in word(), b in word(), end in word()) {
        for rule in RULES {
            let distance = unit(&a, &b, rule);
            prop_assert_eq!(distance, unit(&b, &a, rule));
            prop_assert_eq!(distance == 0.0, a == b);
            prop_assert!((a.len().abs_diff(b.len())..=a.len().max(b.len())).contains(&(distance as usize)));
            let padded = |word: &[u8]| [&end[..], word, &end[..]].concat();
            prop_assert_eq!(distance, unit(&padded(&a), &padded(&b), rule));
        }
    }

    /// For unit costs, but not under OSA; see `osa_breaks_the_triangle_inequality`.
    #[test]
    fn the_triangle_inequality_holds(a in word(), b in word(), c in word()) {
        for rule in [Transposition::None, Transposition::Damerau] {
            prop_assert!(unit(&a, &c, rule) <= unit(&a, &b, rule) + unit(&b, &c, rule));
        }
    }

    #[test]
    fn every_kernel_finds_the_full_tables_path_at_uniform_costs(
        (a, b) in prop_oneof![long_pair(), drifting_pair(), (word(), word())],
        substitution in 0.0..2.5,
    ) {
        let fraction = Uniform { substitution, ..Uniform::UNIT };
        for (rule, weights) in RULES.into_iter().zip([fraction, Uniform::UNIT, Uniform::UNIT]) {
            let table = table::fill(&a, &b, &weights, rule).unwrap();
            for kernel in dp_align::Kernel::available() {
                let script = kernel.install(|| table::align(&a, &b, &weights, rule)).unwrap();
                prop_assert!(&script == table.script(), "{kernel:?}, {rule:?}");
            }
        }
    }

    #[test]
    fn the_table_agrees_with_the_aligner((a, b) in drifting_pair()) {
        for costs in [dp_align::Costs::Unit, dp_align::Costs::SubstitutionTwo, dp_align::Costs::Sclite] {
            let (gap, substitution) = (costs.gap() as f64, costs.substitution() as f64);
            let weights = Uniform { gap, substitution, ..Uniform::UNIT };
            let fast = Script::from(dp_align::align(&a, &b, dp_align::Options { costs, ..Default::default() }));
            prop_assert_eq!(fast.cost, table::align(&a, &b, &weights, Transposition::None).unwrap().cost);
        }
    }
}

#[test]
fn osa_breaks_the_triangle_inequality() {
    let osa = |a: &str, b: &str| unit(a.as_bytes(), b.as_bytes(), Transposition::Adjacent);
    assert!(osa("ca", "abc") > osa("ca", "ac") + osa("ac", "abc"));
}

#[test]
fn uneven_costs_break_symmetry_and_stripping() {
    let mut costs = vec![4; 44];
    costs[8..12].fill(0);
    costs[1] = 40; // Deleting symbol 1.
    let weights = Arbitrary(costs);
    let distance =
        |a: &[u8], b: &[u8]| table::align(a, b, &weights, Transposition::None).unwrap().cost;
    assert_eq!((distance(&[1], &[]), distance(&[], &[1])), (10.0, 1.0));
    // With a shared 0 in front, it is cheaper to delete that and turn the 1 into it.
    assert_eq!(distance(&[0, 1], &[0]), 2.0);
}

#[test]
fn cheap_gaps_let_the_path_stray_far_from_the_diagonal() {
    // A gap costs a quarter, a pairing of unlike symbols a half, and keeping a symbol nothing.
    let weights = Arbitrary([&[1; 8][..], &[0; 4], &[2; 32]].concat());
    let middle = (0..200_u32).map(|at| 2 + (at.count_ones() % 2) as u8);
    let a: Vec<u8> = [0; 70].into_iter().chain(middle.clone()).collect();
    let b: Vec<u8> = middle.chain([1; 70]).collect();
    assert_eq!(table::align(&a, &b, &weights, Transposition::None).unwrap().cost, 35.0);
}
