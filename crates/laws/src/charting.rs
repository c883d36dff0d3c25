//! Finds a chart for a game: the narrowest axes that play never leaves.

use num_bigint::BigInt;
use num_traits::Signed;
use pilewise_automata::{Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_proof::{Axis, Chart, LinearGame, Misfit, Obstacle, Result, example};
use pilewise_rules::Rules;

/// How far below zero a memory may go before it gets a sign.
const FLOORS: [i32; 6] = [0, -1, -2, -4, -8, -16];

/// With `mirror`, a pile that races up to a constant counts down from it.
pub(crate) fn find_chart(game: &LinearGame, rules: &Rules, mirror: bool, budget: &Budget) -> Result<Chart> {
    let layout = game.layout;
    // The axes left to try for each coordinate, last first. The final one to be tried never misfits.
    let mut choices = Vec::new();
    for coordinate in 0..layout.coordinates() {
        choices.push(match coordinate {
            pile if pile < layout.piles() => {
                let ceilings = if mirror { ceilings(game, pile, budget)? } else { Vec::new() };
                [Axis::NATURAL].into_iter().chain(ceilings.into_iter().rev().map(Axis::DownFrom)).collect()
            }
            turn if Some(turn) == layout.turn() => vec![Axis::NATURAL],
            _ => [Axis::Signed]
                .into_iter()
                .chain(FLOORS.iter().rev().map(|&floor| Axis::UpFrom(floor.into())))
                .collect(),
        });
    }
    loop {
        let chart =
            Chart { axes: choices.iter().filter_map(|axes: &Vec<Axis>| axes.last().cloned()).collect() };
        match chart.misfit(game, budget)? {
            None => return Ok(chart),
            Some(Misfit::Escapes(coordinate)) => {
                choices[coordinate].pop();
                assert!(
                    !choices[coordinate].is_empty(),
                    "nothing escapes a pile's natural axis or a signed one"
                );
            }
            Some(Misfit::Hazard(coordinates)) => {
                let place = rules.describe(&layout.position(&coordinates).parts[0]);
                return Err(Obstacle::out_of_reach(format!(
                    "the rules are not linear, or give an error, at {place}"
                )));
            }
        }
    }
}

/// For a pile that races up to a constant: numbers that it may never pass, ascending.
fn ceilings(game: &LinearGame, pile: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    let coordinates = game.layout.coordinates();
    let changing = || game.moves.iter().filter(|rule| rule.changed.contains(&pile));
    let lowering = changing()
        .map(|rule| Formula::and([game.legal(rule), Linear::from(game.after(rule, pile)).below(Var(pile))]));
    if changing().next().is_none() || example(&Formula::or(lowering), 2 * coordinates, budget)?.is_some() {
        return Ok(Vec::new());
    }
    let Some(goal) = largest_constant(changing().map(|rule| &rule.relation).chain([&game.ended])) else {
        return Ok(Vec::new());
    };
    let near = [0, 1, 2, 4, 8, 16, 32, 64, 256, 1024].map(|overshoot| &goal + overshoot);
    Ok(near.into_iter().chain([2, 4, 16].map(|factor| &goal * factor + 1024)).collect())
}

/// The greatest magnitude of a constant in `formulas`.
pub(crate) fn largest_constant<'a>(formulas: impl Iterator<Item = &'a Formula>) -> Option<BigInt> {
    let mut largest = None;
    for formula in formulas {
        formula.walk(&mut |part| {
            largest = part.terms().iter().map(|term| term.constant().abs()).chain(largest.take()).max()
        });
    }
    largest
}
