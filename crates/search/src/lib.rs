//! The place of exact search. It declines every game.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_rules::{Attempt, Core, Engine, Outcome, Position};

pub struct Search;

impl Search {
    pub fn new(_: Arc<Core>) -> Self {
        Self
    }
}

impl Engine for Search {
    fn method(&self) -> String {
        String::new()
    }

    fn outcome(&mut self, _: &Position, _: &Budget) -> Attempt<Outcome> {
        Ok(None)
    }
}
