//! The place of the law engine. It declines every game.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_rules::{Attempt, Core, Engine, Outcome, Position};

pub(crate) struct LawEngine;

impl LawEngine {
    pub fn new(_: Arc<Core>, _guess: bool) -> Self {
        Self
    }
    pub fn refusal(&self) -> Option<String> {
        None
    }
}

impl Engine for LawEngine {
    fn method(&self) -> String {
        String::new()
    }

    fn outcome(&mut self, _: &Position, _: &Budget) -> Attempt<Outcome> {
        Ok(None)
    }
}
