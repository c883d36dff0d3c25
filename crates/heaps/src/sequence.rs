//! The Grundy sequence of a game: it grows on demand, and tries to prove a period as it goes.

use pilewise_budget::{Budget, Stop};

use crate::solvers::Solver;
use crate::values::Values;
use crate::{HeapGame, Period, TASK, clamp, period};

#[derive(Debug)]
pub struct Sequence {
    pub(crate) game: HeapGame,
    pub(crate) values: Values,
    /// Holds nothing that can't be built again from `values`.
    solver: Option<Solver>,
    period: Option<Period>,
    /// How many heaps were solved when a proof was last tried.
    tried_at: usize,
}

impl Sequence {
    pub fn new(game: HeapGame, budget: &Budget) -> Result<Self, Stop> {
        let mut values = Values::new(budget)?;
        values.push(0)?;
        Ok(Self::from_values(game, values))
    }

    pub(crate) fn from_values(game: HeapGame, values: Values) -> Self {
        Self { game, values, solver: None, period: None, tried_at: 0 }
    }

    /// Goes on with `game`, which is the same game with a further horizon.
    pub fn see_further(&mut self, game: HeapGame) {
        self.game = game;
        self.solver = None;
    }

    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// How many heaps have been solved one by one, from heap 0 on.
    pub fn solved(&self) -> u64 {
        self.values.len() as u64
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// How many of the last heaps solved have the value of the heap `shift` smaller.
    pub fn agreement(&self, shift: u64) -> u64 {
        period::Terms::agreement(&self.values, clamp(shift)) as u64
    }

    /// The value of a heap that was solved, or of any heap once there is a period.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u32> {
        let heap = if heap < self.solved() { heap } else { self.period?.fold(heap) };
        Some(self.values.get(heap as usize))
    }

    /// Solves the heaps below `count`, or stops sooner at a period proof or the game's horizon.
    /// After a [`Stop`] the work done is kept.
    pub fn extend(&mut self, count: u64, budget: &Budget) -> Result<(), Stop> {
        let end = clamp(count).min(self.game.limit());
        if end > self.values.len() && self.game.horizon.is_some() {
            // No period can cut this short, so what can't fit is refused now.
            self.values.make_room(end - self.values.len(), 0)?;
        }
        while self.period.is_none() && self.values.len() < end {
            // Heaps that split are dear, so a proof is worth trying more often.
            let due = self.tried_at + (self.tried_at / if self.game.splits() { 16 } else { 2 }).max(8);
            let solved = self.solve(due.min(end).min(self.values.len() + (1 << 18)), budget);
            self.values.truncate(self.game.limit());
            let total = (count < u64::MAX).then_some(count);
            budget.report(TASK, self.solved().min(count), total);
            solved?;
            if self.values.len() >= due {
                self.try_proof(budget)?;
            }
        }
        Ok(())
    }

    /// Proves the period, if the heaps solved so far are enough.
    pub fn try_proof(&mut self, budget: &Budget) -> Result<Option<Period>, Stop> {
        if self.period.is_none() && self.tried_at < self.values.len() {
            self.period = period::prove(&self.game, &self.values, &mut budget.meter())?;
            self.tried_at = self.values.len();
        }
        if self.period.is_some() {
            self.solver = None;
        }
        Ok(self.period)
    }

    fn solve(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        while self.values.len() < end {
            let solver = match &mut self.solver {
                Some(solver) if solver.suits(&self.game, &self.values) => solver,
                stale => stale.insert(Solver::choose(&self.game, &self.values, budget)?),
            };
            solver.extend(&self.game, &mut self.values, end, budget)?;
        }
        Ok(())
    }
}
