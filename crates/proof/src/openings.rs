//! Who wins the opening positions of one size, as automata on the piles, and formulas that say the same.

use std::sync::Arc;

use pilewise_automata::{Dfa, Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Int, Player};

use crate::condition::{Condition, Logic};
use crate::{Checked, Claim, Domain, Law, Result, Stage, counterexample};

/// The starter loses where `lost` accepts, draws where `drawn` does, and wins elsewhere.
#[derive(Debug)]
pub struct Openings {
    pub lost: Arc<Dfa>,
    pub drawn: Option<Arc<Dfa>>,
}

impl Openings {
    pub fn is_lost(&self, piles: &[Int]) -> bool {
        self.lost.accepts(&Vec::from_iter(piles.iter().map(|pile| pile.to_big().into_parts().1)))
    }
}

impl Claim<Law> {
    /// `None` if the law is silent on some opening position.
    pub fn openings(&self, starter: Player, budget: &Budget) -> Result<Option<Claim<Openings>>> {
        let (layout, numeration) = (self.layout, self.lost.numeration());
        let mut coordinates = Vec::from_iter((0..layout.coordinates()).map(|index| Linear::from(Var(index))));
        if let Some(turn) = layout.turn() {
            coordinates[turn] = (starter as usize).into();
        }
        let opening = self.ending.as_ref().map_or(Some(Formula::TRUE), |ending| ending.game.opening.clone());
        let Some(opening) = opening else { return Ok(None) };
        let memories = || (0..layout.parts).flat_map(|part| layout.memories_of(part)).map(Var);
        let at_opening = |claim| Formula::exists_all(memories(), Formula::and([opening.clone(), claim]));
        let (lost, unknown) = self.lost_and_unknown(&coordinates);
        if counterexample(at_opening(!unknown), layout.piles(), numeration, budget)?.is_some() {
            return Ok(None);
        }
        let lost = Dfa::compile(&at_opening(lost), layout.piles(), numeration, budget)?.into();
        let domain = Domain { piles: Some(layout.piles()), turn: Some(starter), stage: Stage::Opening };
        Ok(Some(self.corollary(Openings { lost, drawn: None }, domain)))
    }
}

impl Claim<Openings> {
    /// Checks that `condition` holds at just the lost ones.
    pub fn stated_as(&self, condition: &Condition, budget: &Budget) -> Result<Checked<Claim<Condition>>> {
        let piles = self.lost.tracks();
        let lost = Formula::accepted(self.lost.clone(), (0..piles).map(|pile| Var(pile).into()));
        let agrees = Logic::new(piles, budget).formula(condition)?.iff(lost);
        let flaw = counterexample(agrees, piles, self.lost.numeration(), budget)?;
        Ok(flaw.map_or_else(|| Ok(self.corollary(condition.clone(), self.domain())), Err))
    }
}
