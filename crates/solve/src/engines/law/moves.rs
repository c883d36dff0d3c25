//! Winning moves at any size: the solutions of "this move is legal, and leads to a lost position".

use num_bigint::BigInt;
use pilewise_automata::{Formula, Linear, Solutions, Var};
use pilewise_budget::Budget;
use pilewise_proof::{Law, Result};
use pilewise_rules::{Int, Position, Successor};

/// `None` where the law has no formulas for the moves, or does not speak of this position.
pub(super) fn winning(law: &Law, position: &Position, budget: &Budget) -> Result<Option<Vec<Successor>>> {
    let coordinates = law.layout.flatten(position);
    let (Some(proof), Some(placed)) = (&law.proof, law.chart.place(&coordinates)) else { return Ok(None) };
    let old_and_new: Vec<_> =
        coordinates.into_iter().map(Linear::from).chain(law.chart.coordinates(0)).collect();
    let mut successors = Vec::new();
    for rule in &proof.game.moves {
        let changed: Vec<_> =
            rule.changed.iter().flat_map(|&changed| law.chart.tracks_of(changed)).map(Var).collect();
        let track = |(track, old): (usize, &num_bigint::BigUint)| match changed.contains(&Var(track)) {
            true => Linear::from(Var(track)),
            false => old.clone().into(),
        };
        let tracks: Vec<_> = placed.iter().enumerate().map(track).collect();
        let wins = Formula::and([
            proof.game.legal(rule).at(&old_and_new),
            Formula::accepted(law.lost.clone(), tracks.clone()),
        ]);
        let Some(found) = Solutions::new(&wins, &changed, law.lost.numeration(), budget)?.list(budget)?
        else {
            return Ok(None);
        };
        let _lease = budget.lease(256 * (found.len() + successors.len()) as u64)?;
        for numbers in found {
            budget.spend(500)?;
            let mut new: Vec<BigInt> = placed.iter().cloned().map(BigInt::from).collect();
            changed.iter().zip(numbers).for_each(|(track, number)| new[track.0] = number.into());
            let position =
                Position { turn: position.turn.other(), ..law.layout.position(&law.chart.read(&new)) };
            successors.push(Successor { position, part: rule.part, score: Int::ZERO });
        }
    }
    Ok(Some(successors))
}
