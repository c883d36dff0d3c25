//! Many positions at once, in machine words.

use pilewise_budget::Budget;
use pilewise_proof::{Attempt, Found, Warrant};
use pilewise_rules::{Measure, Outcome};

use super::HeapEngine;

fn count_to_greatest(heaps: &[i64]) -> u64 {
    heaps.iter().fold(0, |greatest, &heap| heap.max(greatest)) as u64 + 1
}

impl HeapEngine {
    /// The Grundy values of single heaps in normal play.
    pub fn values(&mut self, heaps: &[i64], out: &mut [i64], budget: &Budget) -> Attempt<()> {
        if let Some(interval) = &self.rules().interval {
            // No heap here is as large as `u64::MAX`, so that stands for anything larger.
            let least = u64::try_from(&interval.least).unwrap_or(u64::MAX);
            let period = interval.period().and_then(|period| period.try_into().ok()).unwrap_or(u64::MAX);
            out.iter_mut()
                .zip(heaps)
                .for_each(|(value, &heap)| *value = (heap as u64 % period / least) as i64);
            return Ok(Some(self.rules().gives(())));
        }
        self.read(Measure::Grundy, heaps, out, budget)
    }

    fn read(&mut self, table: Measure, heaps: &[i64], out: &mut [i64], budget: &Budget) -> Attempt<()> {
        self.consulted = table;
        let count = count_to_greatest(heaps);
        let Some(known) = self.tables.solve(table, count, budget)? else { return Ok(None) };
        for (cell, &heap) in out.iter_mut().zip(heaps) {
            let Some(value) = known.table.get(heap as u64) else { return Ok(None) };
            *cell = value.into();
        }
        Ok(known.basis(count).map(|basis| Found { value: (), basis }))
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
            if self.table_for(measure, 1, count_to_greatest(heaps)) == Measure::Outcome {
                return self.read(measure, heaps, out, budget);
            }
        }
        if !self.rules().adds_up {
            return Ok(None);
        }
        let (mut values, mut unions) = (vec![0; out.len()], vec![0; out.len()]);
        let mut basis = Warrant::COMPUTED;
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
                *cell = Outcome::of_loss(*cell == i64::from(self.rules().misere && union <= 1)) as i64;
            }
        }
        Ok(Some(Found { value: (), basis }))
    }
}
