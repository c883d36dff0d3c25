//! Answers a form at any size, by turning it into a formula in which laws stand for `win` and `lose`.

mod reading;
mod reply;
#[cfg(test)]
mod tests;

use pilewise_automata::Numeration;
use pilewise_budget::Budget;
use pilewise_proof::{Attempt, Found, Obstacle, check_harmless, needed_numeration};
use pilewise_rules::{Basis, Fault, Form, Reply};

use self::reading::{Laws, Reading};
use crate::session::Session;

pub(super) fn answer(form: &Form, session: &mut Session, budget: &Budget) -> Attempt<Reply> {
    let mut laws = Laws { session, budget, numeration: None, basis: Basis::Proved, learns: false };
    let solved = read(form, &mut laws);
    let Laws { numeration, basis, .. } = laws;
    let solved = solved
        .and_then(|reading| reply::solve(form, &reading, numeration.unwrap_or(Numeration::BINARY), budget));
    match solved {
        Ok(solved) => Ok(Some(Found { value: solved.reply(form, session, budget)?, basis })),
        Err(Obstacle::Stop(stop)) => Err(Fault::Stop(stop)),
        Err(_) => Ok(None),
    }
}

/// Reads the form twice. The first time no law is learnt: that finds out whether the question is linear at
/// all, and whether its xors or powers call for a numeration.
fn read(form: &Form, laws: &mut Laws<'_>) -> Result<Reading, Obstacle> {
    let budget = laws.budget;
    let outline = Reading::new(form, laws, budget)?;
    (laws.numeration, laws.learns) = (needed_numeration(outline.formulas())?, true);
    let reading = Reading::new(form, laws, budget)?;
    check_harmless(&reading.hazards, reading.vars.len(), budget)?;
    Ok(reading)
}
