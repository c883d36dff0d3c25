//! What checkpoints need of the engine: to read its sequence, and to give it a stored one.

use pilewise_budget::Budget;
use pilewise_heaps::{HeapGame, Sequence};
use pilewise_rules::{Measure, Result};

use super::HeapEngine;

impl HeapEngine {
    pub fn sequence(&self) -> Option<&Sequence> {
        self.tables.sequence.as_ref()
    }

    /// Returns false if the amounts can't be worked out. A closed form leaves just heap 0 to solve.
    pub fn solve_to(&mut self, last: u64, budget: &Budget) -> Result<bool> {
        let count = if self.rules().interval.is_some() { 1 } else { last.saturating_add(1) };
        Ok(self.tables.solve(Measure::Grundy, count, budget)?.is_some())
    }

    /// The game, with its amounts listed far enough for so many heaps.
    pub fn game_below(&mut self, heaps: u64, budget: &Budget) -> Result<Option<HeapGame>> {
        Ok(self.tables.listing(heaps, 8, budget)?.map(|listing| listing.game.clone()))
    }

    /// `sequence` must be of [`Self::game_below`]'s game.
    pub fn adopt(&mut self, sequence: Sequence) {
        self.tables.sequence = Some(sequence);
    }
}
