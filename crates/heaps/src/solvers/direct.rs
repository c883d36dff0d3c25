//! Games that never split, straight from the definition: best for few or scattered amounts.

use pilewise_budget::{Budget, Lease, Stop};

use crate::values::Values;
use crate::{HeapGame, clamp};

#[derive(Debug)]
pub(crate) struct Direct {
    amounts: Vec<usize>,
    /// For each value, the last heap that had it as an option. No value exceeds the number of moves.
    option_of: Vec<usize>,
    _lease: Lease,
}

impl Direct {
    pub(super) fn new(game: &HeapGame, budget: &Budget) -> Result<Self, Stop> {
        let lease = budget.lease(16 * game.leave_one.count())?;
        let amounts: Vec<usize> = game.leave_one.iter().map(clamp).collect();
        Ok(Self { option_of: vec![0; amounts.len() + 2], amounts, _lease: lease })
    }

    pub(super) fn extend(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let mut usable = self.amounts.partition_point(|&amount| amount < values.len());
        for heap in values.len()..end {
            meter.tick(1 + usable as u64 / 4)?;
            if game.leave_none.contains(heap as u64) {
                self.option_of[0] = heap;
            }
            for amount in &self.amounts[..usable] {
                self.option_of[values.get(heap - amount) as usize] = heap;
            }
            values.push(self.option_of.iter().take_while(|&&last| last == heap).count() as u32)?;
            usable += usize::from(self.amounts.get(usable) == Some(&heap));
        }
        Ok(())
    }
}
