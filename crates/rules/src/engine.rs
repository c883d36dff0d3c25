//! The one trait through which positions are asked about.

use pilewise_budget::Budget;

use crate::{Int, Outcome, Player, Position, Result, Successor};

/// What an answer rests on. An answer from several sources has the greatest of their bases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// Every position that matters was solved.
    #[default]
    Computed,
    /// It rests on a theorem, or on a law that was proved for all sizes.
    Proved,
    /// It rests on a law that fits all that was computed, but is not proved.
    Conjectured,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<T> {
    pub value: T,
    pub basis: Basis,
}

/// `Ok(None)`: the engine declines, and a more general one takes over.
pub type Attempt<T> = Result<Option<Found<T>>>;

/// What a table holds for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// `Outcome as i64`.
    Outcome,
    Grundy,
}

/// The value at heap n + period is the value at heap n, for all n ≥ preperiod. Both are least.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: Int,
    pub period: Int,
}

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
    fn prepare(
        &mut self,
        _measure: Measure,
        _corner: &[u64],
        _turn: Player,
        _budget: &Budget,
    ) -> Result<bool> {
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

impl<T> Found<T> {
    pub fn computed(value: T) -> Self {
        Self { value, basis: Basis::Computed }
    }

    pub fn proved(value: T) -> Self {
        Self { value, basis: Basis::Proved }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        Found { value: change(self.value), basis: self.basis }
    }
}

impl std::fmt::Display for Basis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Computed => "computed",
            Self::Proved => "proved",
            Self::Conjectured => "conjectured",
        })
    }
}
