//! The values and the outcomes of single heaps, solved as far as questions have needed.

use pilewise_budget::{Budget, Stop};
use pilewise_heaps::{Outcomes, Period, Sequence};
use pilewise_proof::heap_game::{HeapRules, Listing, Table};
use pilewise_proof::{Found, Theorem, Warrant};
use pilewise_rules::{Int, Measure, Result};

/// Endless amounts are listed at least this far.
const NEAREST_HORIZON: u64 = 256;

pub(super) struct Tables {
    pub rules: Theorem<HeapRules>,
    pub listing: Option<Listing>,
    /// The amounts could not be worked out, so search must take over.
    has_failed: bool,
    pub sequence: Option<Sequence>,
    outcomes: Option<Outcomes>,
    /// By measure.
    periods: [Option<Theorem<Period>>; 2],
}

/// One table, with its period once that is proved.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub table: Table<'a>,
    pub period: Option<&'a Theorem<Period>>,
}

/// How many heaps must be solved to reach this one. No table is as long as `u64::MAX`.
pub(super) fn count_to(heap: &Int) -> u64 {
    heap.to_u64().map_or(u64::MAX, |heap| heap.saturating_add(1))
}

impl Known<'_> {
    /// What the first `count` heaps rest on, if they are known.
    pub fn basis(self, count: u64) -> Option<Warrant> {
        if count <= self.table.solved() {
            Some(Warrant::COMPUTED)
        } else {
            self.period.map(|period| period.basis())
        }
    }

    pub fn get(self, heap: &Int) -> Option<Found<u32>> {
        let small = heap.to_u64().or_else(|| {
            let Period { preperiod, period } = ***self.period?;
            Some(preperiod + (heap - &Int::from(preperiod)).mod_floor(&period.into()).to_u64()?)
        })?;
        Some(Found { basis: self.basis(count_to(heap))?, value: self.table.get(small)? })
    }
}

impl Tables {
    pub fn new(rules: Theorem<HeapRules>) -> Self {
        Self {
            rules,
            listing: None,
            has_failed: false,
            sequence: None,
            outcomes: None,
            periods: [None, None],
        }
    }

    /// The amounts that bear on the first `count` heaps. A table of `bits` a heap is to follow, and
    /// one that can't fit is refused before anything is listed.
    pub fn listing(&mut self, count: u64, bits: u64, budget: &Budget) -> Result<Option<&Listing>> {
        let has_room = |heaps: u64| (heaps / 8).saturating_mul(bits) <= budget.limits().bytes;
        let known = self.listing.as_ref().map(|listing| listing.game.horizon.unwrap_or(u64::MAX));
        if !self.has_failed && known.is_none_or(|known| known < count) {
            let further = count.max(known.unwrap_or(0).saturating_mul(2)).max(NEAREST_HORIZON);
            let horizon = (!self.rules.is_finite).then_some(further);
            if horizon.is_some() && !has_room(count) {
                return Err(Stop::Memory.into());
            }
            self.listing = self.rules.list(horizon, budget)?;
            self.has_failed = self.listing.is_none();
        }
        match &self.listing {
            // No period is proved before the greatest amount has come into play.
            Some(listing) if !has_room(count.min(listing.game.most_taken())) => Err(Stop::Memory.into()),
            listing => Ok(listing.as_ref()),
        }
    }

    pub fn known(&self, measure: Measure) -> Option<Known<'_>> {
        let table = match measure {
            Measure::Grundy => Table::Values(self.sequence.as_ref()?),
            Measure::Outcome => Table::Outcomes(self.outcomes.as_ref()?),
        };
        Some(Known { table, period: self.periods[measure as usize].as_ref() })
    }

    /// The first `count` heaps, or all by a period. Outcomes are only for a game that never splits.
    pub fn solve(&mut self, measure: Measure, count: u64, budget: &Budget) -> Result<Option<Known<'_>>> {
        if self.known(measure).and_then(|known| known.basis(count)).is_none() {
            self.listing(count, if measure == Measure::Grundy { 8 } else { 1 }, budget)?;
            let Some(listing) = &self.listing else { return Ok(None) };
            let (game, is_short) =
                (&listing.game, |horizon: Option<u64>| horizon.is_some_and(|horizon| horizon < count));
            let table = match measure {
                Measure::Grundy => {
                    let sequence = match &mut self.sequence {
                        Some(sequence) => sequence,
                        none => none.insert(Sequence::new(game.clone(), budget)?),
                    };
                    if is_short(sequence.game().horizon) {
                        sequence.see_further(game.clone());
                    }
                    sequence.extend(count, budget)?;
                    Table::Values(sequence)
                }
                Measure::Outcome => {
                    // The horizon at least doubles, so starting again costs little.
                    self.outcomes.take_if(|known| is_short(known.game().horizon));
                    let outcomes = match &mut self.outcomes {
                        Some(outcomes) => outcomes,
                        none => none.insert(Outcomes::new(game.clone(), self.rules.misere, budget)?),
                    };
                    outcomes.extend(count, budget)?;
                    Table::Outcomes(outcomes)
                }
            };
            self.periods[measure as usize] = self.rules.period(listing, table);
        }
        Ok(self.known(measure))
    }
}
