//! `win`, `grundy` and the other calls that ask about one position.

use pilewise_budget::Budget;
use pilewise_proof::Found;
use pilewise_rules::{Arguments, Function, Int, Outcome, Part, Query, Result, Set, Successor, Value};

use super::periods;
use crate::engines::heaps::Wanted;
use crate::session::Session;

pub(super) fn answer(
    query: &Query,
    arguments: &Arguments,
    session: &mut Session,
    budget: &Budget,
) -> Result<Found<Value>> {
    let turn = query.starter.unwrap_or(session.starter);
    let Arguments { numbers, settings, memories } = arguments;
    match (query.function, &session.subset_sum) {
        (Function::Param(param), _) => {
            return Ok(Found::computed(session.bind(settings, budget)?.params[param].clone()));
        }
        (Function::Period, _) => {
            return Ok(periods::find(settings, turn, session, budget)?.map(|found| found.period.into()));
        }
        (Function::Preperiod, _) => {
            return Ok(periods::find(settings, turn, session, budget)?.map(|found| found.preperiod.into()));
        }
        (Function::Best, Some(game)) => {
            session.rules.check_piles(numbers)?;
            let start = Part { piles: numbers.clone(), ..Part::default() };
            return Ok(game.best(&session.bind(settings, budget)?.params, &start, budget)?.map(Value::Int));
        }
        _ => {}
    }
    let position = session.planner(settings, budget)?.core().start(numbers, memories, turn, budget)?;
    if !session.has_asked_more() {
        let has_ended = session.planner(settings, budget)?.core().reached(&position, budget)?.is_some();
        session.note_asked(has_ended.then(|| position.clone()));
    }
    let planner = session.planner(settings, budget)?;
    budget.spend(48)?;
    Ok(match query.function {
        Function::Grundy => planner.grundy(&position, budget)?.map(Value::Int),
        Function::Length => planner.length(&position, budget)?.map(Value::from),
        Function::Best => planner.best(&position, budget)?.map(Value::from),
        Function::WinningMoves => {
            let moves = planner.winning_moves(&position, budget)?;
            moves.map(|moves| Value::List(moves.iter().map(|next| next.position.to_value()).collect()))
        }
        Function::Takes => {
            let moves = planner.wanted_moves(&position, Wanted::EachAmount, budget)?;
            let total: Int = position.piles().sum();
            let change = |next: &Successor| (next.position.piles().sum::<Int>() - &total).abs().into();
            Found {
                value: Set::of(moves.value.iter().map(change).collect(), budget)?.into(),
                basis: moves.basis,
            }
        }
        function => planner
            .outcome(&position, budget)?
            .map(|outcome| Value::Truth(Some(outcome) == outcome_asked(function))),
    })
}

/// The outcome for which `function` is true.
pub(super) fn outcome_asked(function: Function) -> Option<Outcome> {
    match function {
        Function::Win => Some(Outcome::Win),
        Function::Lose => Some(Outcome::Lose),
        Function::Draw => Some(Outcome::Draw),
        _ => None,
    }
}
