//! Heaps a batch at a time, where rare ones keep coming or there are no classes at all.
//!
//! Nearly all options of a heap leave only heaps from before its batch. So a [`Search`] for the
//! least value that those miss needs nothing from the other heaps, and can run on any thread. Then
//! the heaps are settled in turn, and the search goes on for one that has that value after all.

mod mirror;
mod page;
mod search;

use std::sync::Mutex;

use pilewise_budget::{Budget, Lease, Stop};

use super::Table;
use super::scan::blank_marks;
use crate::values::Values;
use mirror::{CHUNK, Mirror};
use search::{Batch, Past, Search};

/// The most heaps in a batch. Only splits in the first chunk can then leave a heap of the batch.
const BATCH: usize = CHUNK;
/// A thread takes so many heaps at a time.
const GANG: usize = 16;
/// A batch is so many times shorter than the table, so that near moves seldom matter.
const SHORTER: usize = if cfg!(test) { 8 } else { 64 };
/// Past so many splits for each value, too few have a new one for marking to pay.
const MARKS_A_VALUE: usize = if cfg!(test) { 1 } else { 6 };
/// A batch has at most about so many splits, so that limits are looked at often enough.
const MOST_SPLITS: usize = 1 << 26;
/// Waking a thread takes about as long as sifting so many splits.
const SPLITS_A_THREAD: usize = if cfg!(test) { 1 } else { 1 << 17 };

#[derive(Debug)]
pub(super) struct Batches {
    mirror: Mirror,
    searches: Vec<Search>,
    lease: Lease,
}

impl Batches {
    /// From here on, the chunk with the middle of a heap lies before its batch.
    pub(super) const FIRST_HEAP: usize = 4 * CHUNK;

    pub(super) fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { mirror: Mirror::default(), searches: Vec::new(), lease: budget.lease(0)? })
    }

    /// Must come before each batch. Takes the memory for one after `values`, which are all below `bound`.
    pub(super) fn make_room(&mut self, values: &Values, bound: usize) -> Result<(), Stop> {
        let last_part = (values.len() + BATCH) / 2;
        self.lease.resize(Mirror::bytes(last_part) + BATCH as u64 * Search::bytes(bound))?;
        self.mirror.extend(values, last_part)
    }

    /// Solves the next heap and some more below `end`, and returns the work, which is the same on
    /// any number of threads.
    ///
    /// All values are below `bound`, a power of two; only the last new one may not be.
    pub(super) fn solve(
        &mut self,
        table: Table,
        bound: usize,
        end: usize,
        budget: &Budget,
    ) -> Result<u64, Stop> {
        let Table { moves, game, values } = table;
        let (first_heap, amounts) = (values.len(), moves.splits.len());
        let splits = (first_heap / 2).saturating_mul(amounts);
        let wanted = end.saturating_sub(first_heap);
        let count = wanted.min(first_heap / SHORTER).min(MOST_SPLITS / splits).clamp(1, BATCH);
        let opening = MARKS_A_VALUE * recent_mean(values) / (amounts * CHUNK) + 1;
        let (batch, mirror) = (Batch { first_heap, opening, bound }, self.mirror.chunks());
        self.searches.resize_with(self.searches.len().max(count), Search::default);
        let searches = &mut self.searches[..count];

        let past = Past { moves, game, values, mirror, batch };
        // Threads wake one after another, so the sum of that and a share is least at the root.
        let threads = budget.threads().min((count * splits / SPLITS_A_THREAD).isqrt()).clamp(1, count);
        search_all(&past, searches, threads - 1, budget);
        for search in searches.iter_mut() {
            let past = Past { moves, game, values, mirror, batch };
            let value = search.settle(&past);
            values.push(value as u32)?;
            if value == bound {
                break;
            }
        }
        Ok(searches.iter().map(Search::work).sum())
    }
}

fn recent_mean(values: &Values) -> usize {
    (values.len() - CHUNK..values.len()).map(|heap| values.get(heap) as usize).sum::<usize>() / CHUNK
}

/// Runs a search for each heap of the batch. A thread that can't be had leaves more to the others.
fn search_all(past: &Past, searches: &mut [Search], helpers: usize, budget: &Budget) {
    let queue = Mutex::new(searches.chunks_mut(GANG).zip((past.batch.first_heap..).step_by(GANG)));
    let next = || queue.lock().ok()?.next();
    let work = || {
        let mut marks = blank_marks();
        while let Some((gang, first_heap)) = next() {
            Search::start(gang, past, first_heap, &mut marks);
        }
    };
    budget.crew(helpers).run(std::iter::repeat_n(work, helpers), work);
}
