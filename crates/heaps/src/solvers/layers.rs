//! Games that never split, one value at a time over 64 heaps: best for many amounts close together.
//!
//! Each value has a row of bits: the heaps to come that have it as an option. The first heap that
//! no smaller value took and that is not in the row takes the value, and adds the whole set of
//! amounts to the row with a few vector operations.

use fearless_simd::{Level, dispatch, prelude::*, u64x4};
use pilewise_budget::{Budget, Lease, Stop};

use crate::HeapGame;
use crate::values::Values;

/// How many words are solved before the rows move back to their start.
const STRETCH: usize = 64;

#[derive(Debug)]
pub(crate) struct Layers {
    /// The amounts below 64.
    near: u64,
    /// For each place in a word, the heaps after that word which a heap there is an option of.
    beyond: Vec<u64>,
    /// The words in one entry of `beyond`: a whole number of vectors.
    reach: usize,
    rows: Vec<u64>,
    /// The word of each row that holds the next heap, in its lowest bit.
    word: usize,
    _lease: Lease,
}

impl Layers {
    pub(super) const MOST_TAKEN: u64 = 1 << 15;

    /// More heaps must be solved than any move takes.
    pub(super) fn new(game: &HeapGame, values: &Values, budget: &Budget) -> Result<Self, Stop> {
        let amounts = &game.leave_one;
        let reach = (game.most_taken() as usize).div_ceil(256) * 4;
        let stride = STRETCH + reach;
        let size = (amounts.count() as usize + 2) * stride;
        let lease = budget.lease(8 * (size + 64 * reach) as u64)?;
        let words =
            |from: usize, count: usize| (0..count).map(move |word| amounts.word((from + 64 * word) as u64));
        let beyond = (0..64).flat_map(|place| words(64 - place, reach)).collect();
        let mut rows = vec![0; size];
        for distance in 1..=game.most_taken() as usize {
            let row = &mut rows[values.get(values.len() - distance) as usize * stride..];
            row.iter_mut().zip(words(distance, reach)).for_each(|(word, bits)| *word |= bits);
        }
        Ok(Self { near: amounts.word(0), beyond, reach, rows, word: 0, _lease: lease })
    }

    pub(super) fn extend(&mut self, values: &mut Values, end: usize, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let level = Level::new();
        let stride = STRETCH + self.reach;
        let mut solved = [0; 64];
        while values.len() < end {
            meter.tick(64 + 4 * self.reach as u64)?;
            // Solving a word twice does no harm, so a failure to store it leaves all sound.
            dispatch!(level, simd => {
                self.solve_word(simd, &mut solved);
                values.append(&solved)
            })?;
            self.word += 1;
            if self.word == STRETCH {
                for row in self.rows.chunks_exact_mut(stride) {
                    row.copy_within(STRETCH.., 0);
                    row[self.reach..].fill(0);
                }
                self.word = 0;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn solve_word<S: Simd>(&mut self, simd: S, solved: &mut [u32; 64]) {
        let (reach, near) = (self.reach, self.near);
        let mut unsolved = u64::MAX;
        for (value, row) in (0..).zip(self.rows.chunks_exact_mut(STRETCH + reach)) {
            let mut open = unsolved & !row[self.word];
            let later = &mut row[self.word + 1..][..reach];
            while open != 0 {
                let place = open.trailing_zeros() as usize;
                solved[place] = value;
                unsolved ^= 1 << place;
                open &= !((near | 1) << place);
                let added = &self.beyond[place * reach..][..reach];
                for (words, added) in later.chunks_exact_mut(4).zip(added.chunks_exact(4)) {
                    (u64x4::from_slice(simd, words) | u64x4::from_slice(simd, added)).store_slice(words);
                }
            }
            if unsolved == 0 {
                break;
            }
        }
    }
}
