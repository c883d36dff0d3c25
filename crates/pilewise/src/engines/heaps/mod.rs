//! The place of the heap engines. It declines every game.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_rules::{Attempt, Core, Engine, Outcome, Position};

pub(crate) struct HeapEngine;

impl HeapEngine {
    pub fn recognise(_: &Arc<Core>) -> Option<Self> {
        None
    }
}

impl Engine for HeapEngine {
    fn method(&self) -> String {
        String::new()
    }

    fn outcome(&mut self, _: &Position, _: &Budget) -> Attempt<Outcome> {
        Ok(None)
    }
}
