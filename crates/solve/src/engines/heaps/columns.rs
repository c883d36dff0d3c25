//! Many positions at once, in machine words.

use pilewise_budget::Budget;
use pilewise_proof::{Attempt, Found};
use pilewise_rules::{Basis, Measure};

use super::{HeapEngine, outcome};

fn count_to_greatest(heaps: &[i64]) -> u64 {
    heaps.iter().fold(0, |greatest, &heap| heap.max(greatest)) as u64 + 1
}

fn found(count: u64, solved: u64) -> Option<Found<()>> {
    Some(if count <= solved { Found::computed(()) } else { Found::proved(()) })
}

impl HeapEngine {
    /// The Grundy values of single heaps in normal play.
    pub fn values(&mut self, heaps: &[i64], out: &mut [i64], budget: &Budget) -> Attempt<()> {
        let lanes = out.iter_mut().zip(heaps);
        if let Some(interval) = &self.interval {
            // No heap here is as large as `u64::MAX`, so that stands for anything larger.
            let least = u64::try_from(&interval.least).unwrap_or(u64::MAX);
            let period = interval.period().and_then(|period| period.try_into().ok()).unwrap_or(u64::MAX);
            lanes.for_each(|(value, &heap)| *value = (heap as u64 % period / least) as i64);
            return Ok(Some(Found::proved(())));
        }
        self.consulted = Measure::Grundy;
        let count = count_to_greatest(heaps);
        let Some(sequence) = self.tables.sequence(count, budget)? else { return Ok(None) };
        for (value, &heap) in lanes {
            let Some(known) = sequence.get(heap as u64) else { return Ok(None) };
            *value = known.into();
        }
        Ok(found(count, sequence.solved()))
    }

    pub(super) fn fill_column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        out: &mut [i64],
        budget: &Budget,
    ) -> Attempt<()> {
        if let [heaps] = numbers {
            if measure == Measure::Grundy {
                return self.values(heaps, out, budget);
            }
            let count = count_to_greatest(heaps);
            if self.uses_outcomes(measure, 1, count) {
                self.consulted = Measure::Outcome;
                let Some(outcomes) = self.tables.outcomes(count, budget)? else { return Ok(None) };
                for (cell, &heap) in out.iter_mut().zip(*heaps) {
                    let Some(loses) = outcomes.loses(heap as u64) else { return Ok(None) };
                    *cell = outcome(loses) as i64;
                }
                return Ok(found(count, outcomes.solved()));
            }
        }
        if !self.adds_up() {
            return Ok(None);
        }
        let (mut values, mut unions) = (vec![0; out.len()], vec![0; out.len()]);
        let mut basis = Basis::Computed;
        out.fill(0);
        for heaps in numbers {
            let Some(found) = self.values(heaps, &mut values, budget)? else { return Ok(None) };
            basis = basis.max(found.basis);
            out.iter_mut().zip(&values).for_each(|(xor, value)| *xor ^= value);
            unions.iter_mut().zip(&values).for_each(|(union, value)| *union |= value);
        }
        if measure == Measure::Outcome {
            for (cell, union) in out.iter_mut().zip(unions) {
                // The rule of `Sum`: in misère play with no value above 1, the xor 1 loses.
                *cell = outcome(*cell == i64::from(self.misere && union <= 1)) as i64;
            }
        }
        Ok(Some(Found { value: (), basis }))
    }
}
