//! Games that split, by the method of rare values.
//!
//! In most such games the heaps fall into two [`Classes`], so that a split into two common heaps
//! has a rare value, and very few heaps are rare. Then the few splits with a rare part give every
//! common option, and the least common value that they miss is the heap's value, provided that
//! each smaller rare value is the value of some split: its witness.
//!
//! Heaps are solved in [`Blocks`] once rare ones have stopped coming. Until then they are solved in
//! [`Batches`] if many are rare, and as [`Single`] heaps if few are.
//! The classes only decide the speed: with any classes, or none, the values are exact.

mod blocks;
mod classes;
mod dense;
mod guess;
mod helpers;
mod scan;
mod single;
mod stragglers;
#[cfg(test)]
mod tests;
mod window;
mod witnesses;

use fearless_simd::Level;
use pilewise_budget::{Budget, Stop};

use crate::values::Values;
use crate::{HeapGame, clamp};
use blocks::Blocks;
use classes::{Census, Classes};
use dense::Batches;
use single::Single;

/// How many heaps are solved at once.
const BLOCK: usize = 256;
/// With a rare heap in so many, visiting their splits takes about as long as sifting all.
const DENSE_SPACING: usize = 32;

/// The moves of the game, spelt out.
#[derive(Debug)]
struct Moves {
    takes: Vec<usize>,
    splits: Vec<usize>,
    level: Level,
}

impl Moves {
    /// What is left to split, for each amount that `heap` allows.
    #[inline(always)]
    fn rests(&self, heap: usize) -> impl Iterator<Item = usize> {
        self.splits.iter().take_while(move |&&amount| amount < heap).map(move |amount| heap - amount)
    }
}

/// A game and its values so far.
struct Table<'a> {
    moves: &'a Moves,
    game: &'a HeapGame,
    values: &'a mut Values,
}

#[derive(Debug)]
pub(crate) struct RareValues {
    moves: Moves,
    /// A power of two above every value, from 256 to 2^16.
    bound: usize,
    single: Single,
    /// None where no classes make rare heaps rare.
    census: Option<Census>,
    blocks: Option<Blocks>,
    batches: Option<Batches>,
    /// The number of heaps, and of rare heaps, at the last review.
    reviewed: (usize, usize),
    /// The work spent outside blocks since the last rare heap. Blocks are set up once it passes
    /// the cost of doing so, which at worst doubles the cost of the better choice.
    rent: u64,
}

impl RareValues {
    pub(crate) fn new(game: &HeapGame, level: Level) -> Self {
        let takes = game.leave_one.iter().map(clamp).collect();
        let splits = game.leave_two.iter().map(clamp).collect();
        let moves = Moves { takes, splits, level };
        Self {
            moves,
            bound: 256,
            single: Single::new(),
            census: None,
            blocks: None,
            batches: None,
            reviewed: (0, 0),
            rent: 0,
        }
    }

    /// The kernels read two bytes a value.
    pub(crate) fn can_read(values: &Values) -> bool {
        values.slices().len() <= 2
    }

    pub(crate) fn extend(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut meter = budget.meter();
        while values.len() < end && Self::can_read(values) {
            if values.len() >= self.next_review() {
                self.review(values, budget)?;
            }
            self.set_up_blocks(game, values, budget);
            let pause = end.min(self.next_review());
            if let (Some(blocks), Some(census)) = (&mut self.blocks, &mut self.census) {
                let outcome = blocks.extend(
                    Table { moves: &self.moves, game, values },
                    &mut census.witnesses,
                    pause,
                    budget,
                );
                if blocks.is_spent() {
                    (self.blocks, self.rent) = (None, 0);
                }
                outcome?;
                if self.blocks.is_some() {
                    continue;
                }
            }
            let first = values.len();
            let work = self.solve_exactly(game, values, pause, budget);
            self.rent += work.unwrap_or(0);
            (first..values.len()).for_each(|heap| self.take_note(heap, values.get(heap)));
            meter.tick(work?)?;
        }
        Ok(())
    }

    /// Solves one heap or a batch, with no guess, and returns the work.
    fn solve_exactly(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<u64, Stop> {
        let (moves, bound) = (&self.moves, self.bound);
        if self.is_dense(values.len()) {
            let batches = match &mut self.batches {
                Some(batches) => batches,
                none => none.insert(Batches::new(budget)?),
            };
            // Single heaps need no more memory, so a refusal here stops nothing.
            if batches.make_room(values, bound).is_ok() {
                return batches.solve(Table { moves, game, values }, bound, end, budget);
            }
        }
        self.batches = None;
        let (value, work) = self.single.solve(&Table { moves, game, values }, self.census.as_ref(), bound);
        values.push(value)?;
        Ok(work)
    }

    /// Whether sifting all splits is quicker than visiting those with a rare part.
    fn is_dense(&self, heaps: usize) -> bool {
        let many_rare = |census: &Census| census.rare.len() * DENSE_SPACING > heaps;
        heaps >= Batches::FIRST_HEAP && self.census.as_ref().is_none_or(many_rare)
    }

    fn take_note(&mut self, heap: usize, value: u32) {
        self.allow(value);
        if let Some(census) = &mut self.census
            && !census.classes.is_common(value, heap)
        {
            self.rent = 0;
            if !census.add(heap) {
                self.census = None;
            }
        }
    }

    /// Must be told of the greatest value in the table.
    fn allow(&mut self, value: u32) {
        self.bound = self.bound.max((value as usize + 1).next_power_of_two()).min(1 << 16);
    }

    fn next_review(&self) -> usize {
        self.reviewed.0 + (self.reviewed.0 / 2).min(1 << 21)
    }

    /// Looks for better classes if these do badly, and has the blocks fitted to recent values.
    fn review(&mut self, values: &Values, budget: &Budget) -> Result<(), Stop> {
        let (heaps, rare) = self.reviewed;
        let doing_well = |census: &Census| (census.rare.len() - rare) * 256 < values.len() - heaps;
        if !self.census.as_ref().is_some_and(doing_well) {
            let greatest = Census::greatest_value(values);
            self.allow(greatest);
            let mut census = Census::take(&self.moves.splits, values, greatest, budget)?;
            if let (Some(new), Some(old)) = (&mut census, self.census.take())
                && new.classes == old.classes
            {
                new.witnesses = old.witnesses;
            }
            self.census = census;
        }
        self.batches = None;
        if self.blocks.take().is_some() {
            self.rent = u64::MAX / 2;
        }
        self.reviewed = (values.len(), self.census.as_ref().map_or(0, |census| census.rare.len()));
        Ok(())
    }

    fn set_up_blocks(&mut self, game: &HeapGame, values: &Values, budget: &Budget) {
        let (None, Some(census)) = (&self.blocks, &mut self.census) else { return };
        let last_rare = census.rare.last().copied().unwrap_or(0);
        let settled = values.len() > last_rare.saturating_add(clamp(game.most_taken())).max(4 * BLOCK);
        if settled && self.rent > Blocks::set_up_work(last_rare, self.bound) {
            // Single heaps need no more memory, so a refusal here stops nothing.
            self.blocks = Blocks::new(&self.moves, census, values, budget);
            self.allow(self.blocks.as_ref().map_or(0, Blocks::greatest_value));
            self.rent = 0;
        }
    }
}
