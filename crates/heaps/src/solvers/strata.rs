//! Games that never split, with a [`Stratum`] for each value: best for many scattered amounts and
//! few values, as with the primes.

use pilewise_budget::{Budget, Lease, Stop};

use crate::stratum::{Steps, Stratum, places, settle};
use crate::values::Values;
use crate::{HeapGame, clamp};

/// With more values than this, words save little, and take more memory than the table.
const MOST_VALUES: usize = 16;

#[derive(Debug)]
pub(crate) struct Strata {
    steps: Steps,
    /// Heap 0 is in none: moves to it are counted apart.
    by_value: Vec<Stratum>,
    lease: Lease,
}

impl Strata {
    pub(super) fn can_hold(values: &Values) -> bool {
        matches!(values.slices(), [bytes] if bytes.iter().all(|&value| usize::from(value) < MOST_VALUES))
    }

    pub(super) fn new(game: &HeapGame, values: &Values, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.lease(0)?;
        let steps = Steps::new(game.leave_one.iter().map(clamp), &mut lease)?;
        let mut strata = Self { steps, by_value: vec![Stratum::new()], lease };
        let mut solved = [0; 64];
        for word in 0..values.len() / 64 {
            values.read(64 * word, &mut solved);
            strata.record(&solved)?;
        }
        Ok(strata)
    }

    pub(super) fn has_room(&self) -> bool {
        self.by_value.len() <= MOST_VALUES
    }

    pub(super) fn extend(
        &mut self,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let near = game.leave_one.word(0);
        while values.len() < end && self.has_room() {
            let start = 64 * self.by_value[0].words.len();
            let (mut solved, mut unsolved, mut work) = ([0; 64], !u64::from(start == 0), 64);
            let mut value = 0;
            while unsolved != 0 {
                let open = if value == 0 { unsolved & !game.leave_none.word(start as u64) } else { unsolved };
                let stratum = self.by_value.get(value);
                let (open, more) =
                    stratum.map_or((open, 0), |it| it.out_of_reach(open, &self.steps, &game.leave_one));
                let members = settle(open, near);
                places(members).for_each(|place| solved[place] = value as u32);
                (unsolved, value, work) = (unsolved ^ members, value + 1, work + more);
            }
            // Some of the word may be in the table already, and recording it can be tried again.
            values.append(&solved[values.len() - start..])?;
            self.record(&solved)?;
            meter.tick(work as u64)?;
        }
        Ok(())
    }

    fn record(&mut self, solved: &[u32; 64]) -> Result<(), Stop> {
        let count = self.by_value[0].words.len();
        while solved.iter().any(|&value| value as usize >= self.by_value.len()) {
            let mut stratum = Stratum::new();
            self.lease.make_room(&mut stratum.words, count)?;
            stratum.words.resize(count, 0);
            self.by_value.push(stratum);
        }
        self.by_value.iter_mut().try_for_each(|stratum| self.lease.make_room(&mut stratum.words, 1))?;
        for (value, stratum) in (0..).zip(&mut self.by_value) {
            let word = solved.iter().rev().fold(0, |word, &own| word << 1 | u64::from(own == value));
            stratum.push(word & !u64::from(count == 0));
        }
        Ok(())
    }
}
