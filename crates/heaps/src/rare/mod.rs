//! Games that split, by the method of rare values.
//!
//! In most such games the heaps fall into two [`Classes`], so that a split into two common heaps
//! has a rare value, and very few heaps are rare. Then the few splits with a rare part give every
//! common option, and the least common value that they miss is the heap's value, provided that
//! each smaller rare value is the value of some split: its witness.
//!
//! Heaps are solved singly while rare ones keep coming, and in [`Blocks`] once they have stopped.
//! The classes only decide the speed: with any classes, or none, the values are exact.

mod blocks;
mod classes;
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
use single::Single;

/// How many heaps are solved at once.
const BLOCK: usize = 256;

/// The moves of the game, spelt out.
#[derive(Debug)]
struct Moves {
    takes: Vec<usize>,
    splits: Vec<usize>,
    level: Level,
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
    single: Single,
    /// None where no classes make rare heaps rare.
    census: Option<Census>,
    blocks: Option<Blocks>,
    /// The number of heaps, and of rare heaps, at the last review.
    reviewed: (usize, usize),
    /// The work spent on single heaps since the last rare one. Blocks are set up once it passes
    /// the cost of doing so, which at worst doubles the cost of the better choice.
    rent: u64,
}

impl RareValues {
    pub(crate) fn new(game: &HeapGame, level: Level) -> Self {
        let takes = game.leave_one.iter().map(clamp).collect();
        let splits = game.leave_two.iter().map(clamp).collect();
        let moves = Moves { takes, splits, level };
        Self { moves, single: Single::new(), census: None, blocks: None, reviewed: (0, 0), rent: 0 }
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
            let heap = values.len();
            let (value, work) = self.single.solve(&self.moves, game, values, self.census.as_ref());
            values.push(value)?;
            self.single.allow(value);
            self.rent += work;
            if let Some(census) = &mut self.census
                && !census.classes.is_common(value, heap)
            {
                self.rent = 0;
                if !census.add(heap) {
                    self.census = None;
                }
            }
            meter.tick(work)?;
        }
        Ok(())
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
            self.single.allow(greatest);
            let mut census = Census::take(&self.moves.splits, values, greatest, budget)?;
            if let (Some(new), Some(old)) = (&mut census, self.census.take())
                && new.classes == old.classes
            {
                new.witnesses = old.witnesses;
            }
            self.census = census;
        }
        if self.blocks.take().is_some() {
            self.rent = u64::MAX / 2;
        }
        if let Some(census) = &mut self.census {
            census.choose_cut(values.len());
        }
        self.reviewed = (values.len(), self.census.as_ref().map_or(0, |census| census.rare.len()));
        Ok(())
    }

    fn set_up_blocks(&mut self, game: &HeapGame, values: &Values, budget: &Budget) {
        let (None, Some(census)) = (&self.blocks, &mut self.census) else { return };
        let last_rare = census.rare.last().copied().unwrap_or(0);
        let settled = values.len() > last_rare.saturating_add(clamp(game.most_taken())).max(4 * BLOCK);
        if settled && self.rent > Blocks::set_up_work(last_rare) {
            // Single heaps need no more memory, so a refusal here stops nothing.
            self.blocks = Blocks::new(&self.moves, census, values, budget);
            self.blocks.iter().for_each(|blocks| self.single.allow(blocks.greatest_value()));
            self.rent = 0;
        }
    }
}
