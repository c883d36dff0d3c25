//! The positions that arise in play, memories and turns included, and the checker of claims about all of them.

use std::sync::Arc;

use pilewise_automata::{Dfa, Formula, Linear, Numeration, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Int, Player};

use crate::condition::Logic;
use crate::values::Values;
use crate::{Domain, Law, LinearGame, Result, Theorem, counterexample, needed_numeration};

/// A position without its turn: the piles, and then the memories.
pub type Point = Vec<Int>;

/// For each coordinate of a point, the least value, and the greatest if there is one.
pub type Ranges = Vec<(Int, Option<Int>)>;

/// No opening and no move leaves `ranges`, and within them `lost` holds at just the lost positions.
///
/// A claim is a formula on the game's coordinates: those of a point, and then the turn if it matters.
#[derive(Debug)]
pub struct InPlay {
    pub game: Arc<LinearGame>,
    pub starter: Player,
    pub lost: Formula,
    pub ranges: Ranges,
    pub numeration: Numeration,
}

impl InPlay {
    /// `None` if play leaves `ranges`, or goes where the law is silent.
    pub fn of_law(
        law: &Theorem<Law>,
        starter: Player,
        ranges: Ranges,
        budget: &Budget,
    ) -> Result<Option<Theorem<Self>>> {
        let Some(ending) = &law.ending else { return Ok(None) };
        let (lost, unknown) = law
            .lost_and_unknown(&Vec::from_iter((0..law.layout.coordinates()).map(|index| Var(index).into())));
        Self { game: ending.game.clone(), starter, lost, ranges, numeration: law.lost.numeration() }
            .checked(unknown, budget)
    }

    /// For so many heaps that never split and have nothing to remember.
    pub fn of_values(
        values: &Theorem<Values>,
        heaps: usize,
        budget: &Budget,
    ) -> Result<Option<Theorem<Self>>> {
        let game = LinearGame::new(&values.core, heaps, budget)?;
        let Some(lost) = values.lost(heaps).filter(|_| game.layout.coordinates() == heaps) else {
            return Ok(None);
        };
        let lost = Logic::new(heaps, budget).formula(&lost)?;
        let needed = needed_numeration(game.moves.iter().map(|rule| &rule.relation).chain([&lost]))?;
        let (ranges, numeration) = (vec![(Int::ZERO, None); heaps], needed.unwrap_or(Numeration::BINARY));
        Self { game: game.into(), starter: Player::First, lost, ranges, numeration }
            .checked(Formula::FALSE, budget)
    }

    fn checked(self, unknown: Formula, budget: &Budget) -> Result<Option<Theorem<Self>>> {
        let (layout, (piles, memories)) = (self.game.layout, self.ranges.split_at(self.piles()));
        let has_all_piles = piles.iter().all(|range| *range == (Int::ZERO, None));
        // Claims are checked within the ranges, so an empty one would let all of them pass.
        if memories.iter().any(|(least, most)| most.as_ref().is_some_and(|most| most < least)) {
            return Ok(None);
        }
        let Some(opening) = self
            .game
            .opening
            .clone()
            .filter(|_| has_all_piles && memories.len() == layout.parts * layout.memories_per_part)
        else {
            return Ok(None);
        };
        let memories = (self.piles()..self.ranges.len()).map(Var);
        let starts_outside =
            Formula::exists_all(memories, Formula::and([opening, !self.covers(&self.here())]));
        let trouble = [starts_outside, self.some_move(|next| !self.covers(next)), unknown];
        let is_closed =
            self.always(!Formula::or(trouble.into_iter().chain(self.game.hazards.clone())), budget)?;
        Ok(is_closed
            .then(|| Theorem::new(self, Domain { piles: Some(layout.piles()), ..Domain::EVERYWHERE })))
    }

    pub fn piles(&self) -> usize {
        self.game.layout.piles()
    }

    pub fn logic<'a>(&self, budget: &'a Budget) -> Logic<'a> {
        Logic::new(self.piles(), budget)
    }

    /// The starter, and then the other player if the rules tell them apart.
    pub fn turns(&self) -> Vec<Player> {
        let starter = self.starter;
        std::iter::once(starter).chain(self.game.layout.has_turn.then(|| starter.other())).collect()
    }

    pub fn here(&self) -> Vec<Linear> {
        (0..self.game.layout.coordinates()).map(|index| Var(index).into()).collect()
    }

    pub fn covers(&self, coordinates: &[Linear]) -> Formula {
        Formula::and(self.ranges.iter().zip(coordinates).flat_map(|((least, most), value)| {
            most.iter().map(|most| value.at_most(most.to_big())).chain([value.at_least(least.to_big())])
        }))
    }

    /// Some legal move leads to coordinates for which `claim` holds.
    pub fn some_move(&self, claim: impl Fn(&[Linear]) -> Formula) -> Formula {
        Formula::or(self.game.moves.iter().map(|rule| {
            let next = Vec::from_iter(
                (0..self.game.layout.coordinates()).map(|index| self.game.after(rule, index).into()),
            );
            let changed = rule.changed.iter().map(|&index| self.game.after(rule, index));
            Formula::exists_all(changed, Formula::and([self.game.legal(rule), claim(&next)]))
        }))
    }

    /// `claim` on the points in range with `turn` to move, each coordinate counted from its least value.
    fn on_tracks(&self, turn: Player, claim: Formula) -> Formula {
        let mut values = Vec::from_iter(
            self.ranges
                .iter()
                .enumerate()
                .map(|(index, (least, _))| Linear::from(Var(index)) + least.to_big()),
        );
        values.extend(self.game.layout.has_turn.then(|| (turn as usize).into()));
        self.covers(&self.here()).implies(claim).at(&values)
    }

    /// A point in range at which `claim` fails with `turn` to move.
    pub fn refute(&self, turn: Player, claim: Formula, budget: &Budget) -> Result<Option<Point>> {
        let tracks = counterexample(self.on_tracks(turn, claim), self.ranges.len(), self.numeration, budget)?;
        Ok(tracks.map(|tracks| {
            tracks.into_iter().zip(&self.ranges).map(|(track, (least, _))| track + least).collect()
        }))
    }

    pub fn always(&self, claim: Formula, budget: &Budget) -> Result<bool> {
        for turn in self.turns() {
            if self.refute(turn, claim.clone(), budget)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tells whether a point in range is lost with `turn` to move.
    pub fn judge(&self, turn: Player, budget: &Budget) -> Result<impl Fn(&[Int]) -> bool> {
        let lost = Dfa::compile(
            &self.on_tracks(turn, self.lost.clone()),
            self.ranges.len(),
            self.numeration,
            budget,
        )?;
        Ok(move |point: &[Int]| {
            lost.accepts(&Vec::from_iter(
                point
                    .iter()
                    .zip(&self.ranges)
                    .map(|(value, (least, _))| (value - least).to_big().into_parts().1),
            ))
        })
    }
}
