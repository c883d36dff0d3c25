//! A local count of work, so that an inner loop can look at the budget on every step.

use crate::{Budget, Stop};

/// Units between looks at the clock: some tens of microseconds.
const STRIDE: u64 = 1 << 13;

#[derive(Debug)]
pub struct Meter<'a> {
    budget: &'a Budget,
    unpaid: u64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Self { budget, unpaid: 0 }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Counts `units` of work; see [`Budget::spend`] for their size.
    #[inline]
    pub fn tick(&mut self, units: u64) -> Result<(), Stop> {
        self.unpaid = self.unpaid.saturating_add(units);
        if self.unpaid < STRIDE {
            return Ok(());
        }
        self.budget.spend(std::mem::take(&mut self.unpaid))
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        if self.unpaid > 0 {
            self.budget.record(self.unpaid);
        }
    }
}
