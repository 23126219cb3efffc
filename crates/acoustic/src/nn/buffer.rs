//! Scratch memory that each thread reuses, because fresh pages cost more than most layers.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// Spare allocations that a thread keeps.
const KEPT: usize = 24;
/// Values to a cache line. Vectors that straddle two lines load at half speed.
const LINE: usize = 16;

thread_local! {
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}

/// Aligned values that start out as whatever their last user left.
pub(crate) struct Buffer {
    storage: Vec<f32>,
    start: usize,
    len: usize,
}

impl Buffer {
    pub fn new(len: usize) -> Self {
        let size = (len + LINE).next_power_of_two();
        let spare = SPARE.with_borrow_mut(|spare| {
            spare.iter().rposition(|storage| storage.len() == size).map(|at| spare.remove(at))
        });
        let storage = spare.unwrap_or_else(|| vec![0.0; size]);
        let start = storage.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        Self { storage, start, len }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // A thread that is ending has no use for it.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() == KEPT {
                spare.remove(0);
            }
            spare.push(std::mem::take(&mut self.storage));
        });
    }
}

impl Deref for Buffer {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.storage[self.start..][..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.storage[self.start..][..self.len]
    }
}
