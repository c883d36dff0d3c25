//! The theorems on periods of take-and-break games, applied to a table of the heap engines.

use pilewise_budget::{Budget, Stop};
use pilewise_heaps::{HeapGame, Outcomes, Period, Sequence};
use pilewise_rules::Measure;

use super::{HeapRules, Listing};
use crate::values::{Argument, Pattern, Stretch, Values};
use crate::{Domain, Theorem};

/// A period holds for ever once each heap from its preperiod to below this one has the value of the heap a period larger.
///
/// With no splits, a value follows from as many before it as a move can take, heap 0 apart. With them, by Guy and
/// Smith, the larger part of any later heap can gain or lose a period. A second period keeps the parts unequal when it
/// does.
pub(super) fn heaps_to_test(most_taken: u64, splits: Splits, Period { preperiod, period }: Period) -> u128 {
    let (start, period, most) = (u128::from(preperiod.max(1)), u128::from(period), u128::from(most_taken));
    match splits {
        Splits::Never => start + most,
        Splits::Freely => 2 * start + period + most,
        Splits::ByEquality => 2 * start + 2 * period + most,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Splits {
    Never,
    Freely,
    /// It matters whether the parts are equal.
    ByEquality,
}

/// Single heaps, as the heap engines solved them.
#[derive(Clone, Copy)]
pub enum Table<'a> {
    Values(&'a Sequence),
    Outcomes(&'a Outcomes),
}

impl Table<'_> {
    fn game(&self) -> &HeapGame {
        match self {
            Self::Values(table) => table.game(),
            Self::Outcomes(table) => table.game(),
        }
    }

    pub fn solved(self) -> u64 {
        match self {
            Self::Values(table) => table.solved(),
            Self::Outcomes(table) => table.solved(),
        }
    }

    /// The Grundy value, or `Outcome as u32`, of a heap that was solved or that the table's period reaches.
    #[inline]
    pub fn get(self, heap: u64) -> Option<u32> {
        match self {
            Self::Values(table) => table.get(heap),
            Self::Outcomes(table) => table.loses(heap).map(|loses| u32::from(!loses)),
        }
    }
}

impl Theorem<HeapRules> {
    /// Checks the period at which `table` stopped. `listing` must be of these rules.
    pub fn period(&self, listing: &Listing, table: Table) -> Option<Theorem<Period>> {
        let (claim, agreement) = match table {
            Table::Values(values) => values.period().map(|claim| (claim, values.agreement(claim.period)))?,
            Table::Outcomes(outcomes) if outcomes.is_misere() != self.misere => return None,
            Table::Outcomes(outcomes) => {
                outcomes.period().map(|claim| (claim, outcomes.agreement(claim.period)))?
            }
        };
        let game = table.game();
        let splits = match (game.splits(), game.unequal) {
            (false, _) => Splits::Never,
            (true, false) => Splits::Freely,
            (true, true) => Splits::ByEquality,
        };
        let compared = table.solved().checked_sub(claim.period)?;
        let is_enough = u128::from(compared) >= heaps_to_test(game.most_taken(), splits, claim);
        let holds = *game == listing.game
            && game.horizon.is_none()
            && is_enough
            && compared - agreement <= claim.preperiod;
        holds.then(|| Theorem::new(claim, Domain { piles: Some(1), ..Domain::EVERYWHERE }))
    }

    /// The closed form, if a move takes any amount of one range.
    pub fn range(&self) -> Option<Theorem<Values>> {
        Some(self.values(Measure::Grundy, Pattern::Range(self.interval.clone()?), Argument::ClosedForm))
    }

    /// A copy of `table` up to the end of its first period, if that is proved.
    pub fn repeating(
        &self,
        listing: &Listing,
        table: Table,
        budget: &Budget,
    ) -> Result<Option<Theorem<Values>>, Stop> {
        let Some(Period { preperiod, period }) = self.period(listing, table).map(|theorem| **theorem) else {
            return Ok(None);
        };
        // A term that is made of them takes far more than the values do.
        budget.lease((preperiod + period).saturating_mul(64))?;
        budget.spend((preperiod + period).saturating_mul(40))?;
        let stretch = |heaps: std::ops::Range<u64>| Stretch {
            from: heaps.start,
            cycle: heaps.filter_map(|heap| table.get(heap)).map(i64::from).collect(),
            rise: 0,
        };
        let stretches =
            [0..preperiod, preperiod..preperiod + period].into_iter().filter(|heaps| !heaps.is_empty());
        let measure = if matches!(table, Table::Values(_)) { Measure::Grundy } else { Measure::Outcome };
        Ok(Some(self.values(measure, Pattern::Repeating(stretches.map(stretch).collect()), Argument::Window)))
    }

    fn values(&self, measure: Measure, pattern: Pattern, argument: Argument) -> Theorem<Values> {
        let piles = (measure == Measure::Outcome || !self.adds_up).then_some(1);
        Theorem::new(
            Values { core: self.core.clone(), measure, pattern, argument },
            Domain { piles, ..Domain::EVERYWHERE },
        )
    }
}
