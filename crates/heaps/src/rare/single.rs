//! The exact value of one heap, whatever the classes.

use fearless_simd::{dispatch, prelude::*};

use super::scan::{Page, Splits};
use super::{Census, Moves};
use crate::HeapGame;
use crate::values::Values;

#[derive(Debug)]
pub(super) struct Single {
    /// 1 for each value known to be an option.
    marks: Vec<u8>,
    /// A power of two above every value, in whole pages.
    bound: usize,
}

impl Single {
    pub(super) fn new() -> Self {
        Self { marks: vec![0; 1 << 16], bound: 256 }
    }

    /// Must be told of the greatest value in the table.
    pub(super) fn allow(&mut self, value: u32) {
        self.bound = self.bound.max((value as usize + 1).next_power_of_two()).min(self.marks.len());
    }

    /// The value of the next heap, and the work that it took.
    pub(super) fn solve(
        &mut self,
        moves: &Moves,
        game: &HeapGame,
        values: &Values,
        census: Option<&Census>,
    ) -> (u32, u64) {
        dispatch!(moves.level, simd => self.least_missing(simd, moves, game, values, census))
    }

    #[inline(always)]
    fn least_missing<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        game: &HeapGame,
        values: &Values,
        census: Option<&Census>,
    ) -> (u32, u64) {
        let heap = values.len();
        let marks = &mut self.marks.as_chunks_mut().0[0];
        marks[..self.bound].fill(0);
        marks[0] = game.leave_none.contains(heap as u64).into();
        let takes = &moves.takes[..moves.takes.partition_point(|&amount| amount < heap)];
        takes.iter().for_each(|amount| marks[values.get(heap - amount) as usize] = 1);

        // At first most splits have a new value, and marking each is quicker than sifting them.
        let opening = (2 * self.bound / moves.splits.len()).max(32).next_multiple_of(32) + 1;
        let (crowded, scattered) =
            census.map_or((&[][..], &[][..]), |census| census.rare.split_at(census.crowded));
        let rests = moves.splits.iter().take_while(|&&amount| amount < heap).map(|amount| heap - amount);
        let mut visited = takes.len();
        for rest in rests.clone() {
            let splits = Splits::of(values, rest);
            let end = opening.min(game.widest_split(rest) + 1);
            splits.mark(simd, end, marks);
            for &part in scattered.iter().take_while(|&&part| part < rest) {
                if !(game.unequal && 2 * part == rest) {
                    marks[splits.value(part)] = 1;
                }
            }
            visited += end + scattered.len();
        }

        // Every common option has a rare part, so all are marked once the parts below `cut` are.
        let cut = census.map_or(usize::MAX, |_| crowded.last().map_or(0, |last| last + 1).max(opening));
        let mut scanned = 0;
        let mut value = self.bound;
        for (high, marks) in marks[..self.bound].chunks_exact_mut(256).enumerate() {
            for parts in [opening..cut, cut..usize::MAX] {
                let mut wanted = Page::unmarked(high as u8, marks);
                if let Some(census) = census.filter(|_| parts.end == usize::MAX) {
                    let is_candidate = |&low: &usize| {
                        marks[low] == 0 && census.classes.is_common((high << 8 | low) as u32, heap)
                    };
                    let mut settled = [1; 256];
                    let candidate = (0..256).find(is_candidate).unwrap_or(256);
                    settled[..candidate].copy_from_slice(&marks[..candidate]);
                    wanted = Page::unmarked(high as u8, &settled);
                }
                for rest in rests.clone() {
                    let parts = parts.start..parts.end.min(game.widest_split(rest) + 1);
                    scanned += Splits::of(values, rest).strike(simd, parts, &mut wanted, marks);
                }
            }
            if let Some(low) = marks.iter().position(|&mark| mark == 0) {
                value = high << 8 | low;
                break;
            }
        }
        (value as u32, (64 + value + visited / 4 + scanned / 32) as u64)
    }
}
