//! Tallies of whole lines of cells. "Any amount along a direction" reaches the same line from each
//! position on it, one cell longer each time, so only the new cells need adding.

use pilewise_budget::{Lease, Meter, Stop};
use rustc_hash::FxHashMap;

use crate::kernel::Cells;
use crate::machine::Words;
use crate::valuation::Valuation;

/// What an entry costs in the map and the list, both with room to grow, beside its tally.
const ENTRY_BYTES: usize = 112;
const LEAST_CAPACITY: u64 = 4 << 20;

/// The cells `first`, `first + step` and so on, all reached with the same score.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Course {
    pub first: usize,
    pub step: usize,
    pub score: i64,
}

struct Line<V> {
    /// How many cells are in the tally.
    length: usize,
    tally: V,
}

pub(super) struct Lines<V> {
    places: FxHashMap<Course, usize>,
    lines: Vec<Line<V>>,
    bytes: u64,
    lease: Option<Lease>,
}

impl<V: Valuation> Lines<V> {
    pub fn new() -> Self {
        Self { places: FxHashMap::default(), lines: Vec::new(), bytes: 0, lease: None }
    }

    pub fn tally(&self, place: usize) -> &V {
        &self.lines[place].tally
    }

    /// Pays for the lines, or forgets them if they have outgrown their table or the memory.
    #[inline]
    pub fn settle(&mut self, table_bytes: u64, meter: &mut Meter) -> Result<(), Stop> {
        if self.bytes > self.lease.as_ref().map_or(1 << 16, Lease::bytes) {
            let lease = self.lease.get_or_insert(meter.budget().lease(0)?);
            if self.bytes > LEAST_CAPACITY + 4 * table_bytes
                || lease.resize(self.bytes + self.bytes / 4).is_err()
            {
                *self = Self::new();
            }
        }
        Ok(())
    }

    /// The place of a tally of the first `length` cells of a course, if they are all known. A course
    /// gets one only when it comes a second time: a sliding window never does.
    #[inline]
    pub fn find(
        &mut self,
        course: Course,
        length: usize,
        cells: &Cells,
        blank: &V,
        words: &mut Words,
    ) -> Option<usize> {
        let next = self.lines.len();
        let place = *self.places.entry(course).or_insert(next);
        if place == next {
            self.lines.push(Line { length: 0, tally: blank.clone() });
            self.bytes += (ENTRY_BYTES + 2 * size_of::<Line<V>>()) as u64;
            return None;
        }
        let line = &mut self.lines[place];
        let bytes = line.tally.heap_bytes();
        while line.length < length
            && let next = cells.value::<V>(course.first + line.length * course.step)
            && next != V::UNKNOWN
        {
            line.tally.add(next, course.score, words);
            line.length += 1;
        }
        self.bytes += (line.tally.heap_bytes() - bytes) as u64;
        (line.length == length).then_some(place)
    }
}
