//! Refuses at once a position that is plainly too many moves from the end of play.

use std::ops::ControlFlow;

use pilewise_budget::Budget;
use pilewise_rules::{Core, Int, Position, Result};

use crate::dense::is_uniform;

/// Piles up to this are left to the budget.
pub(crate) const NEAR: u64 = 1 << 24;
const MOST_MOVES: usize = 1 << 12;
/// The least that search spends on each position of a line of play.
const UNITS: f64 = 32.0;
const BYTES: f64 = 32.0;

/// In a uniform game with no memory, where no pile grows, the moves from here are all there will
/// ever be. Play can't end while one of them is still possible, and each takes only so much.
pub(crate) fn check_reach(core: &Core, position: &Position, budget: &Budget) -> Result<()> {
    let is_plain = core.rules.memories.is_empty() && core.rules.once().is_none();
    if !is_plain || !is_uniform(core) {
        return Ok(());
    }
    let mut losses: [Vec<Vec<Int>>; 2] = Default::default();
    for (losses, turn) in losses.iter_mut().zip([position.turn, position.turn.other()]) {
        let listed = core.successors(
            &Position { turn, ..position.clone() },
            &budget.apart().with_work(1 << 20),
            &mut |next| {
                losses
                    .push(position.piles().zip(next.position.piles()).map(|(old, new)| old - new).collect());
                Ok(if losses.len() * position.parts[0].piles.len() < MOST_MOVES {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        );
        if listed.is_err() || losses.len() * position.parts[0].piles.len() >= MOST_MOVES {
            return Ok(());
        }
    }
    let amounts = || losses.iter().flatten().flatten();
    let (false, Some(most)) =
        (amounts().any(Int::is_negative), amounts().max().filter(|most| most.is_positive()))
    else {
        return Ok(());
    };
    let lasts = |loss: &Vec<Int>| {
        let touched = position.piles().zip(loss).filter(|(_, taken)| taken.is_positive());
        touched.map(|(pile, taken)| (pile - taken).div_floor(most)).min().unwrap_or(Int::ZERO)
    };
    let moves = losses
        .iter()
        .map(|losses| losses.iter().map(lasts).max())
        .min()
        .flatten()
        .map_or(0.0, |moves| moves.to_f64());
    budget.apart().afford(moves * UNITS)?;
    budget.lease((moves * BYTES) as u64)?;
    Ok(())
}
