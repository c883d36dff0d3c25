//! A game in which play goes on at only finitely many positions. It may loop, and so have draws.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use pilewise_automata::{Alphabet, Dfa, Formula, Linear, Numeration, Solutions, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Core, Outcome, Player, Position};

use crate::{Domain, LinearGame, Obstacle, Openings, Result, Stage, Theorem, needed_numeration};

const MOST_POSITIONS: u32 = 1 << 15;

impl Openings {
    /// Lists the positions with a move, and solves them. The endings decide all others.
    pub fn of_finite_play(
        core: &Arc<Core>,
        piles: usize,
        numeration: Option<Numeration>,
        budget: &Budget,
    ) -> Result<Theorem<Self>> {
        let unsuited = || Obstacle::out_of_reach("play goes on at too many positions");
        let game = LinearGame::new(core, piles, budget)?;
        if game.layout.coordinates() > piles {
            return Err(unsuited());
        }
        let (at_rest, vars) = (game.surely_at_rest(), Vec::from_iter((0..piles).map(Var)));
        let numeration = numeration.or(needed_numeration([&at_rest])?).unwrap_or(Numeration::BINARY);
        let live = Solutions::new(&!at_rest.clone(), &vars, numeration, budget)?;
        live.count(budget)?.filter(|count| *count <= MOST_POSITIONS.into()).ok_or_else(unsuited)?;
        let live = live.list(budget)?.ok_or_else(unsuited)?;
        let position = |piles: &Vec<BigUint>| {
            game.layout.position(&Vec::from_iter(piles.iter().cloned().map(BigInt::from)))
        };
        let outcomes = solve(core, live.iter().map(position).collect(), budget)?;
        let with = |wanted: Outcome| -> Result<Arc<Dfa>> {
            let chosen = live.iter().zip(&outcomes).filter(|(_, outcome)| **outcome == wanted);
            let tuples = Vec::from_iter(chosen.map(|(piles, _)| piles.clone()));
            Ok(Dfa::of_tuples(Alphabet::new(numeration, piles)?, &tuples, budget)?.into())
        };
        let lost_in_play = Formula::accepted(with(Outcome::Lose)?, vars.into_iter().map(Linear::from));
        let lost = Formula::or([lost_in_play, Formula::and([at_rest, game.lost_at_rest()])]);
        let lost = Dfa::compile(&lost, piles, numeration, budget)?.into();
        let drawn = Some(with(Outcome::Draw)?).filter(|drawn| !drawn.is_empty());
        Ok(Theorem::new(
            Self { lost, drawn },
            Domain { piles: Some(piles), turn: None, stage: Stage::InPlay },
        ))
    }
}

/// Works back from the end of play, with the plain generator of moves. What is never settled is a draw.
fn solve(core: &Core, mut positions: Vec<Position>, budget: &Budget) -> Result<Vec<Outcome>> {
    let live = positions.len();
    let mut numbers: BTreeMap<Position, usize> = positions.iter().cloned().zip(0..).collect();
    let (mut moves, mut outcomes, mut lease) = (Vec::new(), Vec::new(), budget.lease(0)?);
    while let Some(position) = positions.get(outcomes.len()).cloned() {
        let (from, outcome) = (outcomes.len(), core.final_outcome(&position, budget)?);
        outcomes.push(outcome.unwrap_or(Outcome::Draw));
        if outcome.is_some() {
            continue;
        } else if from >= live {
            return Err(Obstacle::out_of_reach(
                "the formulas disagree with the rules, which is a bug in pilewise",
            ));
        }
        core.successors(&position, budget, &mut |next| {
            budget.spend(100)?;
            let to =
                *numbers.entry(Position { turn: Player::First, ..next.position }).or_insert_with_key(|new| {
                    positions.push(new.clone());
                    positions.len() - 1
                });
            lease.grow(if to + 1 == positions.len() { 512 } else { 32 })?;
            moves.push((to, from));
            Ok(ControlFlow::Continue(()))
        })?;
    }
    moves.sort_unstable();
    let mut unsettled_moves = vec![0_usize; outcomes.len()];
    moves.iter().for_each(|&(_, from)| unsettled_moves[from] += 1);
    let mut settled = Vec::from_iter((0..outcomes.len()).filter(|&at| outcomes[at] != Outcome::Draw));
    while let Some(to) = settled.pop() {
        for &(_, from) in
            moves[moves.partition_point(|edge| edge.0 < to)..].iter().take_while(|edge| edge.0 == to)
        {
            unsettled_moves[from] -= 1;
            if outcomes[from] == Outcome::Draw
                && (outcomes[to] == Outcome::Lose || unsettled_moves[from] == 0)
            {
                outcomes[from] = Outcome::of_loss(outcomes[to] == Outcome::Win);
                settled.push(from);
            }
        }
    }
    outcomes.truncate(live);
    Ok(outcomes)
}
