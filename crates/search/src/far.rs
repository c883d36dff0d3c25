//! Refuses at once a position that is plainly too many moves from the end of play.

use std::ops::ControlFlow;

use pilewise_budget::Budget;
use pilewise_rules::{Core, Expr, ExprKind, Int, Move, Position, Result, Step, Var};

use crate::dense::is_uniform_move;

const MOST_MOVES: usize = 1 << 12;
/// The least that search spends on each position of a line of play.
const UNITS: f64 = 32.0;
const BYTES: f64 = 32.0;

/// What a move takes from each pile.
type Loss = Vec<Int>;

pub(crate) fn check_reach(core: &Core, position: &Position, budget: &Budget) -> Result<()> {
    let Some(moves) = fewest_moves(core, position, budget) else { return Ok(()) };
    budget.apart().afford(moves.to_f64() * UNITS)?;
    budget.lease((moves.to_f64() * BYTES) as u64)?;
    Ok(())
}

/// A bound on the length of all play, for games with no memory in which each pile only shrinks or only grows.
///
/// Where the moves without their conditions are uniform, they are all there will ever be, and each goes only so far.
/// Play can't end before an ending is reached, or while a move that needs no such condition is still possible.
fn fewest_moves(core: &Core, position: &Position, budget: &Budget) -> Option<Int> {
    let is_plain = core.rules.memories.is_empty() && core.rules.once().is_none() && position.parts.len() == 1;
    let loosened = Vec::from_iter(core.moves.iter().map(without_conditions));
    (is_plain && loosened.iter().all(is_uniform_move) && !core.may_fail()).then_some(())?;
    let all = losses(core, loosened, position, budget)?.concat();
    let sure = losses(
        core,
        core.moves.iter().filter(|rule| is_uniform_move(rule)).cloned().collect(),
        position,
        budget,
    )?;
    let has = |pile: usize, sign: fn(&Int) -> bool| all.iter().any(|loss| sign(&loss[pile]));
    let grows = Vec::from_iter((0..position.piles().count()).filter(|pile| has(*pile, Int::is_negative)));
    // A pile that grows may come to allow moves that take from it, and which are not listed here.
    let lifted = grows.iter().fold(position.clone(), |mut lifted, &pile| {
        lifted.parts[0].piles[pile] = &lifted.parts[0].piles[pile] + &Int::new(1 << 62);
        lifted
    });
    let later = losses(core, core.moves.iter().map(without_conditions).collect(), &lifted, budget)?.concat();
    (later == all && !grows.iter().any(|pile| has(*pile, Int::is_positive))).then_some(())?;

    let most = all.iter().flatten().map(Int::abs).max().filter(Int::is_positive)?;
    let endless = Int::new(1 << 62);
    let lasts = |loss: &Loss| {
        let touched = position.piles().zip(loss).filter(|(_, taken)| taken.is_positive());
        let lasts = touched.map(|(pile, taken)| (pile - taken).div_floor(&most)).min();
        loss.iter().any(|taken| !taken.is_zero()).then(|| lasts.unwrap_or(endless.clone()))
    };
    let mut bounds: Vec<Int> =
        sure.iter().map(|losses| losses.iter().filter_map(lasts).max()).collect::<Option<_>>()?;
    let until = core.goal.iter().filter_map(|goal| goal.until.as_ref());
    for ending in core.reaching.iter().map(|end| &end.condition).chain(until) {
        bounds.push(distance(ending, position)?.div_floor(&most));
    }
    // Play that never ends is for the search for draws to judge.
    bounds.into_iter().min().filter(|moves| *moves != endless)
}

fn without_conditions(rule: &Move) -> Move {
    let loops = rule.steps.iter().filter(|step| is_uniform_move(rule) || matches!(step, Step::Bind(_)));
    Move { steps: loops.cloned().collect(), score: None, ..rule.clone() }
}

/// Those of these moves, for each player. `None` if they are very many.
fn losses(core: &Core, moves: Vec<Move>, position: &Position, budget: &Budget) -> Option<[Vec<Loss>; 2]> {
    let (core, mut losses) = (Core { moves, ..core.clone() }, [Vec::new(), Vec::new()]);
    let is_few = |losses: &Vec<Loss>| losses.len() * position.parts[0].piles.len() < MOST_MOVES;
    for (losses, turn) in losses.iter_mut().zip([position.turn, position.turn.other()]) {
        let listed = core.successors(
            &Position { turn, ..position.clone() },
            &budget.apart().with_work(1 << 20),
            &mut |next| {
                losses
                    .push(position.piles().zip(next.position.piles()).map(|(old, new)| old - new).collect());
                Ok(if is_few(losses) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        );
        (listed.is_ok() && is_few(losses)).then_some(())?;
    }
    Some(losses)
}

/// For a linear comparison that fails here: how far some pile must move, at least, before it holds.
fn distance(ending: &Expr, position: &Position) -> Option<Int> {
    let ExprKind::Compare(op, left, right) = &ending.kind else { return None };
    let form = left.linear()?.plus(&Int::new(-1), &right.linear()?);
    let (mut gap, mut slope) = (form.constant.clone(), Int::ZERO);
    for (var, factor) in &form.terms {
        let Var::Pile(pile) = var else { return None };
        (gap, slope) = (gap + factor * &position.parts[0].piles[*pile], slope + factor.abs());
    }
    (!op.holds(gap.cmp(&Int::ZERO)) && slope.is_positive()).then(|| gap.abs().div_floor(&slope))
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use pilewise_rules::Player;

    use super::*;
    use crate::Search;
    use crate::testing::{core, rounds, rules};

    #[test]
    fn no_play_is_shorter_than_the_bound() {
        let moves = [
            "take #, # from A",
            "take # from A if (A * B) % # == 0",
            "add # to b",
            "add 1..# to b if A % 3 > 0",
            "move a -= #, b += k for k in 0..# if (k + b) % 4 > 0",
            "take 5# from b",
        ];
        let endings = ["b >= 90", "b - 2*a > 70 or b > 200", "2*b > a + 200"]
            .map(|end| format!("minimize moves until {end}"));
        let (budget, mut bounded) = (Budget::ample(), 0);
        for seed in 0..rounds(200) {
            let rng = &mut Rng::with_seed(seed);
            let text = rules(rng, 2, &moves, &endings.each_ref().map(String::as_str));
            let core = core(&text, &budget).unwrap();
            let position = core
                .start(&[rng.i64(0..60), rng.i64(0..40)].map(Int::new), &[], Player::First, &budget)
                .unwrap();
            let Some(bound) = fewest_moves(&core, &position, &budget) else { continue };
            let fewest = Search::new(core).best(&position, &budget).unwrap();
            assert!(fewest.is_none_or(|fewest| fewest >= bound), "{text} at {position:?}");
            bounded += u64::from(bound.is_positive());
        }
        assert!(bounded > rounds(10), "{bounded}");
    }

    #[test]
    fn far_ends_are_refused_at_once() {
        for (text, pile) in [
            ("add 1, 3 if n % 7 != 1; add 2; reaching n >= 10^15 wins", 0),
            ("take 1, 2 if n * n % 7 > 0; take 3", 10_i64.pow(14)),
        ] {
            let budget = Budget::ample();
            let core = core(text, &budget).unwrap();
            let position = core.start(&[Int::new(pile)], &[], Player::First, &budget).unwrap();
            assert!(Search::new(core).outcome(&position, &budget).is_err(), "{text}");
            assert!(budget.spent() < 1 << 23, "{text}");
        }
    }
}
