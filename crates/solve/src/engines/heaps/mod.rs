//! Games in which each pile is a heap of one take-and-break game: subtraction and octal games, Nim.
//!
//! Single heaps come from a closed form or from tables that stop at a period proof, and several
//! heaps from their Grundy values.

mod columns;

mod moves;

mod resuming;
mod tables;
#[cfg(test)]
mod tests;

use pilewise_proof::heap_game::{family, recognise};
use std::sync::Arc;

use crate::engines::Engine;
pub use moves::Wanted;
use pilewise_budget::Budget;
use pilewise_heaps::{Interval, Sum};
use pilewise_proof::{Attempt, Found, Period};
use pilewise_rules::{Basis, Core, Int, Last, Measure, Outcome, Player, Position, Result, Successor};
use tables::{Tables, count_to, look_up};

pub struct HeapEngine {
    is_one_pile: bool,
    misere: bool,
    splits: bool,
    is_subtraction: bool,
    interval: Option<Interval>,
    tables: Tables,
    /// The table that was looked at last.
    consulted: Measure,
}

fn outcome(loses: bool) -> Outcome {
    if loses { Outcome::Lose } else { Outcome::Win }
}

impl HeapEngine {
    pub fn recognise(core: &Arc<Core>) -> Option<Self> {
        let families = recognise::families(core)?;
        let misere = core.rules.last == Last::Loses;
        let splits = families.iter().any(|family| family.shape.splits().is_some());
        // Grundy values don't decide misère play of heaps that split.
        (!(misere && splits)).then(|| Self {
            is_one_pile: core.rules.is_one_pile(),
            misere,
            splits,
            is_subtraction: family::are_subtraction(&families),
            interval: family::interval(&families),
            tables: Tables::new(families, misere),
            consulted: Measure::Grundy,
        })
    }

    /// Whether the Grundy values of normal play decide several heaps, as [`Sum`] says.
    pub fn adds_up(&self) -> bool {
        !self.misere || self.is_subtraction
    }

    /// The amounts, if a move takes any amount of one range.
    pub fn interval(&self) -> Option<&Interval> {
        self.interval.as_ref()
    }

    /// Whether this question is best answered from the outcomes of single heaps.
    fn uses_outcomes(&self, measure: Measure, heaps: usize, count: u64) -> bool {
        let has_values = self.tables.sequence.as_ref().is_some_and(|known| known.get(count - 1).is_some());
        measure == Measure::Outcome
            && heaps == 1
            && !self.splits
            && self.interval.is_none()
            && !(has_values && self.adds_up())
    }

    /// The Grundy value of one heap in normal play.
    fn value(&mut self, heap: &Int, budget: &Budget) -> Attempt<Int> {
        if let Some(interval) = &self.interval {
            return Ok(Some(Found::proved(interval.grundy(&heap.to_big()).into())));
        }
        self.consulted = Measure::Grundy;
        let Some(sequence) = self.tables.sequence(count_to(heap), budget)? else { return Ok(None) };
        Ok(look_up(heap, sequence.solved(), sequence.period(), |heap| sequence.get(heap).map(Int::from)))
    }

    fn sum(&mut self, position: &Position, budget: &Budget) -> Attempt<Sum> {
        let (mut sum, mut basis) = (Sum::default(), Basis::Computed);
        // The greatest heap first, so that the table is made once.
        if !self.adds_up() || self.value(position.piles().max().unwrap_or(&Int::ZERO), budget)?.is_none() {
            return Ok(None);
        }
        for heap in position.piles() {
            let Some(found) = self.value(heap, budget)? else { return Ok(None) };
            sum.add(&found.value.to_big());
            basis = basis.max(found.basis);
        }
        Ok(Some(Found { value: sum, basis }))
    }

    /// Solves the heaps up to `greatest`, and gives the period of their values if that is known by then.
    pub fn period_by(&mut self, greatest: &Int, budget: &Budget) -> Result<Option<Period>> {
        if self.interval.is_some() {
            return Ok(self.closed_period(Measure::Grundy));
        }
        Ok(self
            .tables
            .sequence(count_to(greatest), budget)?
            .and_then(|sequence| sequence.period())
            .map(pilewise_heaps::Period::widened))
    }

    fn closed_period(&self, measure: Measure) -> Option<Period> {
        let interval = self.interval.as_ref()?;
        match (interval.period(), measure) {
            (Some(period), _) => Some(Period { preperiod: Int::ZERO, period: period.into() }),
            // Only the heaps of value 0 lose, or in misère play those of value 1.
            (None, Measure::Outcome) => Some(Period {
                preperiod: (&interval.least << u8::from(self.misere)).into(),
                period: Int::ONE,
            }),
            (None, Measure::Grundy) => None,
        }
    }
}

impl Engine for HeapEngine {
    fn method(&self) -> String {
        let (what, solved, period) = match (&self.interval, &self.tables, self.consulted) {
            (Some(Interval { least, most: None }), ..) if *least == 1.into() => {
                return "Bouton's theorem on Nim".into();
            }
            (Some(_), ..) => return "the closed form for a range of amounts".into(),
            (_, Tables { outcomes: Some(known), .. }, Measure::Outcome) => {
                ("outcomes", known.solved(), known.period())
            }
            (_, Tables { sequence: Some(known), .. }, _) => ("Grundy values", known.solved(), known.period()),
            _ => return "the rules".into(),
        };
        match period {
            Some(pilewise_heaps::Period { preperiod, period }) => {
                format!(
                    "the {what} of single heaps, proved to repeat every {period} from heap {preperiod} on"
                )
            }
            None => format!("the {what} of the heaps below {solved}"),
        }
    }

    fn outcome(&mut self, position: &Position, budget: &Budget) -> Attempt<Outcome> {
        if let Some(heap) = position.piles().next()
            && self.uses_outcomes(Measure::Outcome, position.piles().count(), count_to(heap))
        {
            self.consulted = Measure::Outcome;
            let Some(known) = self.tables.outcomes(count_to(heap), budget)? else { return Ok(None) };
            return Ok(look_up(heap, known.solved(), known.period(), |heap| known.loses(heap).map(outcome)));
        }
        let misere = self.misere;
        Ok(self.sum(position, budget)?.map(|found| found.map(|sum| outcome(sum.loses(misere)))))
    }

    fn grundy(&mut self, position: &Position, budget: &Budget) -> Attempt<Int> {
        Ok(self.sum(position, budget)?.map(|found| found.map(|sum| sum.xor.into())))
    }

    fn winning_moves(&mut self, position: &Position, budget: &Budget) -> Attempt<Vec<Successor>> {
        self.some_winning_moves(position, Wanted::AtLeast(usize::MAX), budget)
    }

    fn period(&mut self, measure: Measure, _: Player, budget: &Budget) -> Attempt<Period> {
        if !self.is_one_pile || self.interval.is_some() {
            return Ok(self.closed_period(measure).filter(|_| self.is_one_pile).map(Found::proved));
        }
        if !family::are_finite(&self.tables.families) {
            return Ok(None);
        }
        let by_outcomes = self.uses_outcomes(measure, 1, u64::MAX) || self.misere;
        self.consulted = if by_outcomes { Measure::Outcome } else { Measure::Grundy };
        let period = match by_outcomes {
            true => self.tables.outcomes(u64::MAX, budget)?.and_then(|known| known.period()),
            false => match (self.tables.sequence(u64::MAX, budget)?, measure) {
                (Some(sequence), Measure::Outcome) => tables::period_of_zeros(sequence, budget)?,
                (sequence, _) => sequence.and_then(|sequence| sequence.period()),
            },
        };
        Ok(period.map(pilewise_heaps::Period::widened).map(Found::proved))
    }

    fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<bool> {
        let count = corner.iter().max().map_or(1, |greatest| greatest.saturating_add(1));
        if self.uses_outcomes(measure, corner.len(), count) {
            return Ok(self.tables.outcomes(count, budget)?.is_some());
        }
        Ok(self.adds_up() && (self.interval.is_some() || self.tables.sequence(count, budget)?.is_some()))
    }

    fn column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        _: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Attempt<()> {
        self.fill_column(measure, numbers, out, budget)
    }
}
