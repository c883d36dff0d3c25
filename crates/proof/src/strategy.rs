//! The checker of strategies: which move to make from each kind of won position.

use std::sync::Arc;

use pilewise_automata::{Formula, Linear, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Int, Player};

use crate::condition::{Condition, Term};
use crate::{Checked, Domain, InPlay, LinearGame, Obstacle, Point, Result, Theorem};

/// From each won position at which play goes on, it gives a legal move to a lost one.
#[derive(Debug)]
pub struct Strategy {
    pub turn: Player,
    /// With this, it speaks of ascending piles only.
    pub sorted: Option<Theorem<Symmetry>>,
    pub recipes: Vec<Recipe>,
    /// When to use the first recipes. In a chain the first that holds counts, and else any that holds.
    /// Where none holds, one of the recipes that have no case wins.
    pub cases: Vec<Condition>,
}

/// The piles after a move, as terms of the position before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe(pub Vec<Term>);

/// Swapping two piles keeps the law, and turns legal moves into legal moves.
#[derive(Debug)]
pub struct Symmetry {
    game: Arc<LinearGame>,
}

impl Strategy {
    /// Whether the order of its cases matters.
    pub fn is_chain(&self) -> bool {
        self.cases.len() < self.recipes.len() || matches!(self.cases.last(), Some(Condition::Always(_)))
    }

    /// The flaw is a won position, with a move left, at which it does not lead to a lost one.
    pub fn check(self, play: &Theorem<InPlay>, budget: &Budget) -> Result<Checked<Theorem<Self>>> {
        if self.cases.len() > self.recipes.len()
            || self.sorted.as_ref().is_some_and(|symmetry| !Arc::ptr_eq(&symmetry.game, &play.game))
        {
            return Err(Obstacle::out_of_reach("the strategy does not fit the game"));
        }
        let logic = play.logic(budget);
        let mut wins = Vec::new();
        for Recipe(terms) in &self.recipes {
            wins.push(logic.with(terms, |piles| {
                let leads = |to_lost: bool| {
                    play.some_move(|next| {
                        let lost = play.lost.at(next);
                        let ties = next.iter().zip(piles).map(|(new, wanted)| new.equals(wanted.clone()));
                        Formula::and(ties.chain([if to_lost { lost } else { !lost }]))
                    })
                };
                // With memories, two moves may leave the same piles, and then both must win.
                if play.ranges.len() > piles.len() {
                    Formula::and([leads(true), !leads(false)])
                } else {
                    leads(true)
                }
            })?);
        }
        let cases = self.cases.iter().map(|case| logic.formula(case)).collect::<Result<Vec<_>, _>>()?;
        let lines = || cases.iter().cloned().zip(wins.iter().cloned());
        let works = match self.is_chain() {
            true => lines().rfold(Formula::or(wins[cases.len()..].to_vec()), |later, (case, wins)| {
                case.choose(wins, later)
            }),
            false => Formula::and(
                lines().map(|(case, wins)| case.implies(wins)).chain([Formula::or(cases.clone())]),
            ),
        };
        let here = play.here();
        let ascending =
            here.windows(2).filter(|_| self.sorted.is_some()).map(|pair| pair[0].at_most(pair[1].clone()));
        let applies = Formula::and(ascending.chain([!play.lost.clone(), !play.game.at_rest()]));
        let domain = Domain { turn: Some(self.turn), ..play.domain() };
        Ok(play
            .refute(self.turn, applies.implies(works), budget)?
            .map_or_else(|| Ok(Theorem::new(self, domain)), Err))
    }
}

impl Recipe {
    /// The piles that it leaves, as a function of the point.
    pub fn reader(&self) -> impl Fn(&[Int]) -> Point + use<> {
        let piles = Vec::from_iter(self.0.iter().map(Term::reader));
        move |point| piles.iter().map(|pile| pile(point)).collect()
    }

    /// Each pile that it changes, with what is taken from it.
    pub fn changes(&self) -> impl Iterator<Item = (usize, Term)> {
        let taken = |(pile, new): (usize, &Term)| (pile, Term::Coordinate(pile).plus(-1, new.clone()));
        self.0.iter().enumerate().map(taken).filter(|(_, taken)| *taken != 0.into())
    }

    pub fn is_fixed(&self) -> bool {
        self.changes().all(|(_, taken)| matches!(taken, Term::Number(_)))
    }

    pub fn cost(&self) -> usize {
        self.changes().map(|(pile, taken)| taken.cost().min(self.0[pile].cost())).max().unwrap_or(0)
    }
}

impl Symmetry {
    pub fn check(play: &Theorem<InPlay>, budget: &Budget) -> Result<Option<Theorem<Self>>> {
        let (here, count) = (play.here(), play.piles());
        if count == 1 || here.len() > count {
            return Ok(None);
        }
        // The piles after a move are variables beyond those that `some_move` binds.
        let there = Vec::from_iter((2 * count..3 * count).map(|index| Linear::from(Var(index))));
        let leads = play.some_move(|next| {
            Formula::and(next.iter().zip(&there).map(|(new, there)| new.equals(there.clone())))
        });
        for first in 0..count - 1 {
            let mut swapped = Vec::from_iter((0..3 * count).map(|index| Linear::from(Var(index))));
            swapped.swap(first, first + 1);
            swapped.swap(2 * count + first, 2 * count + first + 1);
            let vars = (2 * count..3 * count).map(Var);
            let loses_a_move = Formula::exists_all(vars, Formula::and([leads.clone(), !leads.at(&swapped)]));
            if !play.always(play.lost.clone().iff(play.lost.at(&swapped)), budget)?
                || !play.always(!loses_a_move, budget)?
            {
                return Ok(None);
            }
        }
        Ok(Some(Theorem::new(Self { game: play.game.clone() }, play.domain())))
    }
}
