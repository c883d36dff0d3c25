//! Answers a form at any size, from the theorems that the planner finds.

#[cfg(test)]
mod tests;

use pilewise_automata::Numeration;
use pilewise_budget::Budget;
use pilewise_proof::forms::{Knowledge, Solved, Source, decide};
use pilewise_proof::{Attempt, Found, Obstacle};
use pilewise_rules::{Arith, Evaluator, Fault, Form, Int, Player, Reply, Result, Value, arith};

use super::infinite_list;
use crate::planner::Effort;
use crate::session::Session;

/// The kind of theorem that stands for the queries.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Law,
    Values,
}

struct Finder<'a> {
    kind: Kind,
    session: &'a mut Session,
    budget: &'a Budget,
}

impl Knowledge for Finder<'_> {
    fn has_values(&self) -> bool {
        self.kind == Kind::Values
    }

    fn source(
        &mut self,
        settings: &[(usize, Value)],
        piles: usize,
        starter: Option<Player>,
        numeration: Option<Numeration>,
    ) -> Result<Option<Source>, Obstacle> {
        self.session.rules.check_pile_count(piles).map_err(Fault::from)?;
        let (turn, budget) = (starter.unwrap_or(self.session.starter), self.budget);
        // The form may never reach this call, so a mistake in its settings is left for enumeration to find.
        let planner = self.session.planner(settings, budget)?;
        Ok(match self.kind {
            Kind::Values => {
                let values = planner.values(Effort::Thorough, budget)?;
                values.filter(|values| values.domain().covers_openings(piles, turn)).map(Source::Values)
            }
            Kind::Law => match planner.law(piles, numeration, budget)? {
                Some(law) => Some(Source::Law(law, turn)),
                None => planner.finite_play(piles, numeration, budget)?.map(Source::Openings),
            },
        })
    }
}

pub(super) fn answer(form: &Form, kind: Kind, session: &mut Session, budget: &Budget) -> Attempt<Reply> {
    match decide(form, &mut Finder { kind, session, budget }, budget) {
        Ok(Found { value, basis }) => Ok(Some(Found { value: reply(value, form, session, budget)?, basis })),
        Err(Obstacle::Stop(stop)) => Err(Fault::Stop(stop)),
        Err(_) => Ok(None),
    }
}

pub(super) fn reply(solved: Solved, form: &Form, session: &mut Session, budget: &Budget) -> Result<Reply> {
    let mut evaluator = Evaluator::new(budget).with_oracle(session);
    let mut body_at = |choice: Vec<Value>| {
        form.binders.iter().zip(choice).for_each(|(binder, value)| evaluator.set_slot(binder.slot, value));
        evaluator.value(&form.body)
    };
    Ok(match solved {
        // Adding zero holds the number to the limit on digits.
        Solved::Number(number) => Value::Int(arith(Arith::Add, &number.into(), &Int::ZERO)?).into(),
        Solved::Plain(value) => value.into(),
        Solved::Refuted(choice) => Reply { value: Value::Truth(false), counterexample: Some(choice) },
        Solved::BodyAt(choice) => body_at(choice)?.into(),
        Solved::BodiesAt(choices) => {
            Value::List(choices.into_iter().map(body_at).collect::<Result<_>>()?).into()
        }
        Solved::InfiniteList => return Err(infinite_list(form)),
    })
}
