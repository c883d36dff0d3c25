//! The engines, and the one trait through which the planner asks them about positions.

pub mod heaps;
pub mod law;
pub mod once;
mod search;

use pilewise_budget::Budget;
use pilewise_proof::{Attempt, Period};
use pilewise_rules::{Int, Measure, Outcome, Player, Position, Result, Successor};

/// Solves positions of one game, and keeps what it learns between calls. Callers ask only what
/// the rules allow: Grundy values where they exist, and `best` where there is a goal or a score.
pub trait Engine: Send {
    /// How its answers so far are known, as a phrase that can follow "from": "a search of 1,204 positions".
    fn method(&self) -> String;

    fn outcome(&mut self, position: &Position, budget: &Budget) -> Attempt<Outcome>;

    fn grundy(&mut self, _position: &Position, _budget: &Budget) -> Attempt<Int> {
        Ok(None)
    }

    /// The inner `None` is a draw.
    fn length(&mut self, _position: &Position, _budget: &Budget) -> Attempt<Option<Int>> {
        Ok(None)
    }

    /// The goal's best value or the margin, counting only moves from here on. The inner `None`:
    /// no play counts.
    fn best(&mut self, _position: &Position, _budget: &Budget) -> Attempt<Option<Int>> {
        Ok(None)
    }

    /// All winning moves, in any order, repeats allowed. Only needed where there are too many
    /// moves to try: otherwise the caller goes through them itself.
    fn winning_moves(&mut self, _position: &Position, _budget: &Budget) -> Attempt<Vec<Successor>> {
        Ok(None)
    }

    /// The proved period of single heaps before the opening move.
    fn period(&mut self, _measure: Measure, _turn: Player, _budget: &Budget) -> Attempt<Period> {
        Ok(None)
    }

    /// A hint that most opening positions with numbers up to `corner` are about to be asked, so
    /// that a table is sized once, or refused at once. Returns whether the engine will serve them.
    fn prepare(&mut self, _measure: Measure, _corner: &[u64], _budget: &Budget) -> Result<bool> {
        Ok(false)
    }

    /// Many opening positions at once, at a few nanoseconds each: `out[i]` gets the measure of the
    /// position with the numbers `numbers[0][i]`, `numbers[1][i]`, and so on. None is negative,
    /// and their count suits the rules.
    fn column(
        &mut self,
        _measure: Measure,
        _numbers: &[&[i64]],
        _turn: Player,
        _out: &mut [i64],
        _budget: &Budget,
    ) -> Attempt<()> {
        Ok(None)
    }
}
