//! The exact value of one heap, whatever the classes. It is quick where few heaps are rare.

use fearless_simd::{dispatch, prelude::*};

use super::scan::{Marks, Splits, blank_marks};
use super::{Census, Table, stragglers};

#[derive(Debug)]
pub(super) struct Single(Box<Marks>);

impl Single {
    pub(super) fn new() -> Self {
        Self(blank_marks())
    }

    /// The value of the next heap, and the work that it took. All values are below `bound`.
    pub(super) fn solve(&mut self, table: &Table, census: Option<&Census>, bound: usize) -> (u32, u64) {
        dispatch!(table.moves.level, simd => self.least_missing(simd, table, census, bound))
    }

    #[inline(always)]
    fn least_missing<S: Simd>(
        &mut self,
        simd: S,
        table: &Table,
        census: Option<&Census>,
        bound: usize,
    ) -> (u32, u64) {
        let Table { moves, game, values } = table;
        let (heap, marks) = (values.len(), &mut *self.0);
        marks[..bound].fill(0);
        marks[0] = game.leave_none.contains(heap as u64).into();
        let takes = &moves.takes[..moves.takes.partition_point(|&amount| amount < heap)];
        takes.iter().for_each(|amount| marks[values.get(heap - amount) as usize] = 1);

        // At first most splits have a new value, and marking each is quicker than looking for it.
        let opening =
            census.map_or(usize::MAX, |_| (4 * bound / moves.splits.len()).next_multiple_of(32) + 1);
        let rare = census
            .map_or(&[][..], |census| &census.rare[census.rare.partition_point(|&part| part < opening)..]);
        let mut visited = takes.len();
        for rest in moves.rests(heap) {
            let splits = Splits::of(values, rest);
            let end = opening.min(game.widest_split(rest) + 1);
            splits.mark(simd, 1..end, marks);
            for &part in rare.iter().take_while(|&&part| part < rest) {
                if !(game.unequal && 2 * part == rest) {
                    marks[splits.value(part)] = 1;
                }
            }
            visited += end + rare.len();
        }

        // Every common option has a rare part, so only rare values may still be options.
        let mut work = 64 + visited / 4;
        let mut value = 0;
        loop {
            value += marks[value..bound].iter().position(|&mark| mark == 0).unwrap_or(bound - value);
            if value == bound || census.is_none_or(|census| census.classes.is_common(value as u32, heap)) {
                break;
            }
            let part = stragglers::some_split(simd, table, heap, opening, value as u32);
            work += part.unwrap_or(heap / 2) * moves.splits.len() / 32;
            if part.is_none() {
                break;
            }
            value += 1;
        }
        (value as u32, (work + value) as u64)
    }
}
