//! Answers about single positions from a law, which is learnt on first use.

mod moves;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engines::Engine;
use pilewise_automata::Numeration;
use pilewise_budget::Budget;
use pilewise_laws::Learner;
use pilewise_proof::{Attempt, Found, Law, Obstacle};
use pilewise_rules::{Core, Int, Last, Outcome, Position, Result, Successor};

pub struct LawEngine {
    core: Arc<Core>,
    guess: bool,
    /// By how many numbers make a position, and by the numeration if a question called for one.
    learners: BTreeMap<(usize, Option<Numeration>), Learner>,
    last: Option<Arc<Law>>,
    refusal: Option<String>,
}

impl LawEngine {
    /// With `guess`, a conjecture will do where no proof comes.
    pub fn new(core: Arc<Core>, guess: bool) -> Self {
        Self { core, guess, learners: BTreeMap::new(), last: None, refusal: None }
    }

    /// Why it last declined.
    pub fn refusal(&self) -> Option<String> {
        self.refusal.clone()
    }

    /// The law for positions typed as `numbers` numbers, in `numeration` if one is given. `None`: there is
    /// none to be had, and [`Self::refusal`] says why. After a stop, the next call goes on from there.
    pub fn law(
        &mut self,
        numbers: usize,
        numeration: Option<Numeration>,
        budget: &Budget,
    ) -> Result<Option<Arc<Law>>> {
        let known = self.learners.range((numbers, None)..).take_while(|((count, _), _)| *count == numbers);
        let mut known = known.filter_map(|(_, learner)| learner.found());
        let law =
            match known.find(|law| numeration.is_none_or(|numeration| numeration == law.lost.numeration())) {
                Some(law) => Ok(law.clone()),
                None => {
                    let learner =
                        || Learner::new(self.core.clone(), numbers, self.guess).in_numeration(numeration);
                    self.learners.entry((numbers, numeration)).or_insert_with(learner).law(budget)
                }
            };
        let law = self.unless_refused(law)?;
        if law.is_some() {
            (self.last, self.refusal) = (law.clone(), None);
        }
        Ok(law)
    }

    /// Turns an obstacle into a refusal, and a stop into a fault.
    fn unless_refused<T>(&mut self, result: Result<T, Obstacle>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(obstacle) => {
                let hint = !self.guess
                    && matches!(obstacle, Obstacle::NotLinear(span) if span.origin == Default::default());
                let hint = if hint { "; --guess looks for a law without proving it" } else { "" };
                self.refusal = Some(obstacle.reason(&self.core.rules)? + hint);
                Ok(None)
            }
        }
    }

    /// The outcome of a position with no move left, such as one past the end of a race.
    fn at_rest(&self, position: &Position, budget: &Budget) -> Result<Option<Outcome>> {
        if let Some(outcome) = self.core.reached(position, budget)? {
            return Ok(Some(outcome));
        }
        let mut outcome = Some(if self.core.rules.last == Last::Wins { Outcome::Lose } else { Outcome::Win });
        self.core.successors(position, budget, &mut |_| {
            outcome = None;
            Ok(ControlFlow::Break(()))
        })?;
        Ok(outcome)
    }

    /// The law that speaks of `position`.
    fn law_at(&mut self, position: &Position, budget: &Budget) -> Result<Option<Arc<Law>>> {
        let numbers = position.piles().count();
        if numbers == 0 || position.parts.iter().any(|part| !part.used.is_empty()) {
            return Ok(None);
        }
        let Some(law) = self.law(numbers, None, budget)? else { return Ok(None) };
        if law.layout.memories_per_part < self.core.openings.len() {
            let piles: Vec<Int> = position.piles().cloned().collect();
            if self.core.start(&piles, &[], position.turn, budget)? != *position {
                return Ok(None);
            }
        }
        Ok(Some(law))
    }
}

impl Engine for LawEngine {
    fn method(&self) -> String {
        self.last.as_ref().map_or_else(String::new, |law| {
            let standing =
                if law.proof.is_some() { "a law proved for all sizes" } else { "a conjectured law" };
            format!("{standing}, an automaton of {} states in {}", law.lost.states(), law.lost.numeration())
        })
    }

    fn outcome(&mut self, position: &Position, budget: &Budget) -> Attempt<Outcome> {
        let Some(law) = self.law_at(position, budget)? else { return Ok(None) };
        // Nothing is cheaper than reading the digits, so no allowance stops it: only the next question.
        budget.check()?;
        let _ = budget.spend(position.piles().map(|pile| 50 + 10 * pile.bits()).sum());
        Ok(match law.is_lost(&law.layout.flatten(position)) {
            Some(lost) => {
                Some(Found { value: if lost { Outcome::Lose } else { Outcome::Win }, basis: law.basis() })
            }
            None => self.at_rest(position, budget)?.map(Found::computed),
        })
    }

    fn winning_moves(&mut self, position: &Position, budget: &Budget) -> Attempt<Vec<Successor>> {
        let Some(law) = self.law_at(position, budget)? else { return Ok(None) };
        Ok(self.unless_refused(moves::winning(&law, position, budget))?.flatten().map(Found::proved))
    }
}
