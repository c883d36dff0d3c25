//! Exact search as an engine. It never declines, and all that it gives is computed.

use pilewise_budget::Budget;
use pilewise_proof::{Attempt, Found};
use pilewise_rules::{Int, Measure, Outcome, Player, Position, Result};
use pilewise_search::Search;

use super::Engine;

fn computed<T>(value: Result<T>) -> Attempt<T> {
    value.map(|value| Some(Found::computed(value)))
}

impl Engine for Search {
    fn method(&self) -> String {
        self.extent()
    }

    fn outcome(&mut self, position: &Position, budget: &Budget) -> Attempt<Outcome> {
        computed(self.outcome(position, budget))
    }

    fn grundy(&mut self, position: &Position, budget: &Budget) -> Attempt<Int> {
        computed(self.grundy(position, budget))
    }

    fn length(&mut self, position: &Position, budget: &Budget) -> Attempt<Option<Int>> {
        computed(self.length(position, budget))
    }

    fn best(&mut self, position: &Position, budget: &Budget) -> Attempt<Option<Int>> {
        computed(self.best(position, budget))
    }

    fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<bool> {
        self.prepare(measure, corner, budget).map(|()| true)
    }

    fn column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Attempt<()> {
        computed(self.column(measure, numbers, turn, out, budget))
    }
}
