//! CTC forced alignment against its reference table, and at a size that no full table fits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use forced_align::{Emissions, Error, Options, align};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    scores: Vec<Vec<f32>>,
    #[serde(default)]
    blank: u32,
    targets: Vec<u32>,
    labels: Option<Vec<u32>>,
    score: Option<f64>,
    error: Option<String>,
}

#[test]
fn the_reference_table_holds() {
    for case in serde_yaml::from_str::<Vec<Case>>(include_str!("../tables/ctc.yaml")).unwrap() {
        let scores = case.scores.concat();
        let options = Options { blank: case.blank, ..Options::default() };
        let emissions = Emissions::new(&scores, case.scores[0].len());
        match (emissions.and_then(|scores| align(scores, &case.targets, options)), case.error) {
            (Ok(path), None) => {
                let found = (Some(path.score()), Some(path.labels));
                assert_eq!(found, (case.score, case.labels), "{}", case.name);
            }
            (Err(error), Some(phrase)) => {
                assert!(error.to_string().contains(&phrase), "{}: {error}", case.name);
            }
            other => panic!("{}: {other:?}", case.name),
        }
    }
}

#[test]
fn two_billion_cells_give_the_planted_path_within_the_memory_limit() {
    let (frames, tokens, classes) = (90_000, 12_000, 29);
    let hash = |n: usize| (n as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
    let targets: Vec<u32> = (0..tokens).map(|i| 1 + (hash(i * i) % 28) as u32).collect();
    // Far from the diagonal: all speech is in the first and last fifths.
    let mut planted = vec![0; frames];
    for (i, &target) in targets.iter().enumerate() {
        planted[3 * i + if i < tokens / 2 { 0 } else { frames - 3 * tokens }] = target;
    }
    let score = |at: usize| match planted[at / classes] as usize == at % classes {
        true => -0.1,
        false => -0.11 - (hash(at) % 100) as f32 / 20.0,
    };
    let scores: Vec<f32> = (0..frames * classes).map(score).collect();
    let emissions = Emissions::new(&scores, classes).unwrap();
    let within = |memory_limit| {
        HELD.set((0, 0));
        let path = align(emissions, &targets, Options { memory_limit, ..Options::default() });
        (path, HELD.get().1 as usize)
    };

    let (Err(Error::MemoryLimit { needed, .. }), _) = within(100_000) else { panic!("it fits") };
    for (limit, bound) in [(needed, needed), (usize::MAX, 16 * frames + 350 * tokens)] {
        let (path, peak) = within(limit);
        assert!(path.unwrap().labels == planted);
        assert!(peak <= bound, "{peak} bytes, over {bound}");
    }
}

thread_local! {
    /// This thread's allocated bytes, now and at most.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (now, most) = HELD.get();
    HELD.set((now + bytes, most.max(now + bytes)));
}

// SAFETY: every call goes to the system allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: `pointer` came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}
