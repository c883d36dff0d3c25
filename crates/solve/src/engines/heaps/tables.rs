//! The values and the outcomes of single heaps, solved as far as questions have needed.

use pilewise_budget::{Budget, Stop};
use pilewise_heaps::{Outcomes, Period, Sequence};
use pilewise_proof::Found;
use pilewise_rules::{Int, Result};

use pilewise_proof::heap_game::family::{self, Family, Listing};

/// Endless amounts are listed at least this far.
const NEAREST_HORIZON: u64 = 256;

pub(super) struct Tables {
    pub families: Vec<Family>,
    misere: bool,
    pub listing: Option<Listing>,
    /// The amounts could not be worked out, so search must take over.
    has_failed: bool,
    pub sequence: Option<Sequence>,
    pub outcomes: Option<Outcomes>,
}

/// How many heaps must be solved to reach this one. No table is as long as `u64::MAX`.
pub(super) fn count_to(heap: &Int) -> u64 {
    heap.to_u64().map_or(u64::MAX, |heap| heap.saturating_add(1))
}

/// Looks a heap up in a table that has `solved` heaps, directly or through its period.
pub(super) fn look_up<T>(
    heap: &Int,
    solved: u64,
    period: Option<Period>,
    get: impl Fn(u64) -> Option<T>,
) -> Option<Found<T>> {
    match heap.to_u64() {
        Some(heap) if heap < solved => get(heap).map(Found::computed),
        Some(heap) => get(heap).map(Found::proved),
        None => {
            let Period { preperiod, period } = period?;
            let past = (heap - &Int::from(preperiod)).mod_floor(&period.into());
            get(preperiod + past.to_u64()?).map(Found::proved)
        }
    }
}

impl Tables {
    pub fn new(families: Vec<Family>, misere: bool) -> Self {
        Self { families, misere, listing: None, has_failed: false, sequence: None, outcomes: None }
    }

    /// The amounts that bear on the first `count` heaps. A table of `bits` a heap is to follow, and
    /// one that can't fit is refused before anything is listed.
    pub fn listing(&mut self, count: u64, bits: u64, budget: &Budget) -> Result<Option<&Listing>> {
        let has_room = |heaps: u64| (heaps / 8).saturating_mul(bits) <= budget.limits().bytes;
        let known = self.listing.as_ref().map(|listing| listing.game.horizon.unwrap_or(u64::MAX));
        if !self.has_failed && known.is_none_or(|known| known < count) {
            let further = count.max(known.unwrap_or(0).saturating_mul(2)).max(NEAREST_HORIZON);
            let horizon = (!family::are_finite(&self.families)).then_some(further);
            if horizon.is_some() && !has_room(count) {
                return Err(Stop::Memory.into());
            }
            self.listing = family::list(&self.families, horizon, budget)?;
            self.has_failed = self.listing.is_none();
        }
        match &self.listing {
            // No period is proved before the greatest amount has come into play.
            Some(listing) if !has_room(count.min(listing.game.most_taken())) => Err(Stop::Memory.into()),
            listing => Ok(listing.as_ref()),
        }
    }

    /// Grundy values for the first `count` heaps, or for all by a period.
    pub fn sequence(&mut self, count: u64, budget: &Budget) -> Result<Option<&Sequence>> {
        if !self.sequence.as_ref().is_some_and(|known| known.period().is_some() || known.solved() >= count) {
            self.listing(count, 8, budget)?;
            let Some(Listing { game, .. }) = &self.listing else { return Ok(None) };
            let sequence = match &mut self.sequence {
                Some(sequence) => sequence,
                none => none.insert(Sequence::new(game.clone(), budget)?),
            };
            if sequence.game().horizon.is_some_and(|horizon| horizon < count) {
                sequence.see_further(game.clone());
            }
            sequence.extend(count, budget)?;
        }
        Ok(self.sequence.as_ref())
    }

    /// As [`Self::sequence`], for the outcomes of a game that never splits.
    pub fn outcomes(&mut self, count: u64, budget: &Budget) -> Result<Option<&Outcomes>> {
        if !self.outcomes.as_ref().is_some_and(|known| known.period().is_some() || known.solved() >= count) {
            self.listing(count, 1, budget)?;
            let Some(Listing { game, .. }) = &self.listing else { return Ok(None) };
            // The horizon at least doubles, so starting again costs little.
            self.outcomes.take_if(|known| known.game().horizon.is_some_and(|horizon| horizon < count));
            let outcomes = match &mut self.outcomes {
                Some(outcomes) => outcomes,
                none => none.insert(Outcomes::new(game.clone(), self.misere, budget)?),
            };
            outcomes.extend(count, budget)?;
        }
        Ok(self.outcomes.as_ref())
    }
}

/// The least period of which heaps have the value 0, from a sequence whose period is proved.
pub(super) fn period_of_zeros(sequence: &Sequence, budget: &Budget) -> Result<Option<Period>> {
    let Some(Period { preperiod, period: longest }) = sequence.period() else { return Ok(None) };
    let repeats = |heap, shift| (sequence.get(heap) == Some(0)) == (sequence.get(heap + shift) == Some(0));
    let mut period = longest;
    for shift in (1..=longest / 2).filter(|shift| longest % shift == 0) {
        let agreeing =
            (preperiod..preperiod + longest).take_while(|&heap| repeats(heap, shift)).count() as u64;
        budget.spend(agreeing)?;
        if agreeing == longest {
            period = shift;
            break;
        }
    }
    let preperiod = (0..preperiod).rfind(|&heap| !repeats(heap, period)).map_or(0, |heap| heap + 1);
    Ok(Some(Period { preperiod, period }))
}
