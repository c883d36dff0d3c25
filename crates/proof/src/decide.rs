//! Decides formulas over the natural numbers.

use num_bigint::BigInt;
use pilewise_automata::{Dfa, Failure, Formula, Numeration, Solutions};
use pilewise_budget::Budget;
use pilewise_rules::Int;

use crate::Obstacle;

/// The simplest numeration that the predicates in `formulas` call for, if they have any.
pub fn needed_numeration<'a>(
    formulas: impl IntoIterator<Item = &'a Formula>,
) -> Result<Option<Numeration>, Failure> {
    let mut needs =
        formulas.into_iter().flat_map(Formula::predicates).map(|predicate| predicate.numeration());
    match needs.next() {
        None => Ok(None),
        Some(Some(first)) if needs.all(|need| need == Some(first)) => Ok(Some(first)),
        Some(_) => Err(Failure::WrongNumeration),
    }
}

/// Natural numbers that satisfy `formula`, one for each of the first `vars` variables, if there are any.
pub fn example(formula: &Formula, vars: usize, budget: &Budget) -> Result<Option<Vec<BigInt>>, Failure> {
    if *formula == Formula::FALSE {
        return Ok(None);
    }
    if let Formula::Or(cases) = formula {
        return cases.iter().find_map(|case| example(case, vars, budget).transpose()).transpose();
    }
    let free: Vec<_> = formula.free_vars().into_iter().collect();
    let numeration = needed_numeration([formula])?.unwrap_or(Numeration::BINARY);
    let Some(least) = Solutions::new(formula, &free, numeration, budget)?.least(budget)? else {
        return Ok(None);
    };
    let mut values = vec![BigInt::ZERO; vars];
    for (var, value) in free.into_iter().zip(least) {
        values[var.0] = value.into();
    }
    Ok(Some(values))
}

/// A shortest tuple of `vars` natural numbers for which `claim` fails, if there is one.
pub fn counterexample(
    claim: Formula,
    vars: usize,
    numeration: Numeration,
    budget: &Budget,
) -> Result<Option<Vec<Int>>, Failure> {
    let failures = Dfa::compile(&!claim, vars, numeration, budget)?;
    Ok(failures.witness().map(|point| point.into_iter().map(|number| BigInt::from(number).into()).collect()))
}

/// Checks that no natural numbers, in the first `vars` variables, meet any of `hazards`.
pub fn check_harmless(hazards: &[Formula], vars: usize, budget: &Budget) -> Result<(), Obstacle> {
    match example(&Formula::or(hazards.iter().cloned()), vars, budget)? {
        None => Ok(()),
        Some(_) => Err(Obstacle::out_of_reach(
            "some choice gives an error, or a position that the law does not cover",
        )),
    }
}
