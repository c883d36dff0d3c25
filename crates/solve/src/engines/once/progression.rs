//! Sums of distinct members of an arithmetic progression.
//!
//! Exactly j of them reach every total from the j smallest to the j largest, in steps of the
//! progression's own: raising one chosen member by a step raises the total by a step.

use pilewise_budget::Budget;
use pilewise_rules::{Int, Progression, Result};

#[derive(Clone)]
pub(super) struct Ladder {
    pub first: Int,
    step: Int,
    pub count: Int,
}

const TWO: Int = Int::new(2);

impl Ladder {
    pub fn run(first: Int, last: &Int) -> Self {
        Self { count: last - &first + 1, first, step: Int::ONE }
    }

    /// The members of `range` up to `cap`.
    pub fn within(range: &Progression, cap: &Int) -> Self {
        let last = range.last.as_ref().map_or(cap, |last| last.min(cap));
        let count = ((last - &range.first).div_floor(&range.step) + 1).max(Int::ZERO);
        Self { first: range.first.clone(), step: range.step.clone(), count }
    }

    /// The total of the `j` smallest.
    pub fn least(&self, j: &Int) -> Int {
        j * &self.first + (j * &(j - 1)).div_floor(&TWO) * &self.step
    }

    /// The total of the `j` largest.
    pub fn most(&self, j: &Int) -> Int {
        self.least(j) + (&self.count - j) * j * &self.step
    }

    /// The most members that fit in `cap`: the root of least(j) = cap, rounded down.
    pub fn most_that_fit(&self, cap: &Int) -> Int {
        let linear = &self.first * 2 - &self.step;
        let root = (&linear * &linear + cap * &self.step * 8).isqrt();
        (root - linear).div_floor(&(&self.step * 2)).min(self.count.clone())
    }

    /// The greatest total up to `cap`, and how many members make it.
    pub fn best(&self, cap: &Int, budget: &Budget) -> Result<(Int, Int)> {
        let mut j = self.most_that_fit(cap);
        if self.step == Int::ONE {
            return Ok((self.most(&j).min(cap.clone()), j));
        }
        // Totals of j members are j·first modulo the step, so fewer members may come closer, until
        // the remainders come round again.
        let last_new = &j - &self.step.div_floor(&self.step.gcd(&self.first));
        let (mut best, mut meter) = ((Int::ZERO, Int::ZERO), budget.meter());
        while j > last_new && j.is_positive() && self.most(&j) > best.0 && best.0 < *cap {
            meter.tick(64 + cap.bits())?;
            let total = self.most(&j).min(cap - &(cap - &self.least(&j)).mod_floor(&self.step));
            best = best.max((total, j.clone()));
            j = j - 1;
        }
        Ok(best)
    }

    /// `j` members that add up to `total`: some of the smallest, one between, and some of the largest.
    pub fn reaching(&self, total: &Int, j: &Int) -> Vec<Progression> {
        let steps_up = (total - &self.least(j)).div_floor(&self.step);
        let (large, lift) = steps_up.div_mod(&(&self.count - j)).unwrap_or_default();
        let lifted = Int::from(i64::from(lift.is_positive()));
        let small = j - &large - &lifted;
        let pieces = [(Int::ZERO, small.clone()), (small + lift, lifted), (&self.count - &large, large)];
        let member = |index: &Int| index * &self.step + &self.first;
        let run = |(start, length): (Int, Int)| Progression {
            first: member(&start),
            last: Some(member(&(start + length - 1))),
            step: self.step.clone(),
        };
        pieces.into_iter().filter(|(_, length)| length.is_positive()).map(run).collect()
    }
}
