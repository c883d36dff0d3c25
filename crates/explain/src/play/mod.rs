//! The positions that arise in play, memories and turns included, and claims about all of them.

mod analysis;
mod cases;
mod reasons;
mod recipes;
mod strategy;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

pub(super) use analysis::{Analysis, ranks};
use pilewise_automata::{Dfa, Formula, Linear, Numeration, Var};
use pilewise_budget::Budget;
use pilewise_proof::{LinearGame, counterexample};
use pilewise_rules::{Int, Player, Position};
pub(super) use reasons::why_lost_stays_lost;
use strategy::Strategy;

use super::Step;
use super::subject::Subject;
use pilewise_laws::fit::{Point, Reach, Vocabulary, describe, grid, side};
use pilewise_proof::condition::{Condition, Logic};

/// About how many positions a sample holds.
const SAMPLE: usize = 1100;
const MOST_FIXED_MOVES: usize = 40;
/// A memory that spans more than this in a small sample is taken to have no upper end.
const WIDEST_MEMORY: Int = Int::new(12);

/// A claim is a formula on the game's coordinates: the piles, the memories, and the turn if it matters.
/// A point is a position without its turn.
#[derive(Clone)]
pub(super) struct Play {
    pub subject: Subject,
    pub game: Arc<LinearGame>,
    pub lost: Formula,
    /// For each coordinate of a point, the least and greatest value. No opening and no move leaves them.
    pub ranges: Vec<(Int, Option<Int>)>,
    pub numeration: Numeration,
    pub words: Vocabulary,
}

impl Play {
    /// `lost` must be right wherever `unknown` does not hold. `None` if play may get there.
    pub fn new(
        subject: &Subject,
        game: Arc<LinearGame>,
        (lost, unknown): (Formula, Formula),
        words: Vocabulary,
        budget: &Budget,
    ) -> Step<Option<Self>> {
        let (Some(opening), Some(numeration)) = (game.opening.clone(), words.numeration) else {
            return Ok(None);
        };
        let words = Vocabulary { coordinates: subject.names.len(), ..words };
        let mut play = Self {
            subject: subject.clone(),
            game,
            lost,
            ranges: seen_ranges(subject, budget)?,
            numeration,
            words,
        };
        let memories = || (subject.piles().len()..subject.names.len()).map(Var);
        for _ in 0..2 {
            let starts_outside =
                Formula::exists_all(memories(), Formula::and([opening.clone(), !play.covers(&play.here())]));
            let trouble = [starts_outside, play.some_move(|next| !play.covers(next)), unknown.clone()];
            if play.always(!Formula::or(trouble.into_iter().chain(play.game.hazards.clone())), budget)? {
                return Ok(Some(play));
            }
            play.ranges.iter_mut().for_each(|(_, most)| *most = None);
        }
        Ok(None)
    }

    /// The starter, and then the other player if the rules tell them apart.
    pub fn turns(&self) -> Vec<Player> {
        let starter = self.subject.starter;
        std::iter::once(starter).chain(self.subject.layout.has_turn.then(|| starter.other())).collect()
    }

    pub fn here(&self) -> Vec<Linear> {
        (0..self.subject.layout.coordinates()).map(|index| Var(index).into()).collect()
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
                (0..self.subject.layout.coordinates()).map(|index| self.game.after(rule, index).into()),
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
        values.extend(self.subject.layout.has_turn.then(|| (turn as usize).into()));
        self.covers(&self.here()).implies(claim).at(&values)
    }

    /// A point in range at which `claim` fails with `turn` to move.
    pub fn refute(&self, turn: Player, claim: Formula, budget: &Budget) -> Step<Option<Point>> {
        let tracks = counterexample(self.on_tracks(turn, claim), self.ranges.len(), self.numeration, budget)?;
        Ok(tracks.map(|tracks| {
            tracks.into_iter().zip(&self.ranges).map(|(track, (least, _))| track + least).collect()
        }))
    }

    pub fn always(&self, claim: Formula, budget: &Budget) -> Step<bool> {
        for turn in self.turns() {
            if self.refute(turn, claim.clone(), budget)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tells whether a point in range is lost with `turn` to move.
    pub fn judge(&self, turn: Player, budget: &Budget) -> Step<impl Fn(&[Int]) -> bool> {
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

    /// Small points, and those near the end of a race.
    pub fn sample(&self) -> Vec<Point> {
        let bounded = self.ranges.iter().filter_map(|(least, most)| (most.as_ref()? - least + 1).to_usize());
        let open = self.ranges.iter().filter(|(_, most)| most.is_none()).count();
        let side = side(bounded.fold(SAMPLE, |points, values| points / values), open).min(250);
        let open_axis = |index: usize| {
            self.words.axis(index, side).into_iter().map(|value| value + &self.ranges[index].0).collect()
        };
        grid(&Vec::from_iter(
            (0..self.ranges.len()).map(|index| self.values(index).unwrap_or_else(|| open_axis(index))),
        ))
    }

    /// All the values of a coordinate, if it has few.
    pub fn values(&self, coordinate: usize) -> Option<Vec<Int>> {
        let (least, Some(most)) = &self.ranges[coordinate] else { return None };
        Some((0..).map(|step| least + step).take_while(|value| value <= most).collect())
    }

    pub fn position(&self, point: &[Int], turn: Player) -> Position {
        let turn = self.subject.layout.has_turn.then(|| (turn as u8).into());
        self.subject.layout.position(&Vec::from_iter(point.iter().map(Int::to_big).chain(turn)))
    }

    /// Where the legal moves from a point lead.
    pub fn successors(&self, point: &[Int], turn: Player, budget: &Budget) -> Step<Vec<Point>> {
        successors(&self.subject, &self.position(point, turn), budget)
            .map(|next| next.iter().map(point_of).collect())
    }

    /// What a move may take from the piles, if that is proved to be one of a few fixed things.
    pub fn fixed_moves(&self, budget: &Budget) -> Step<Option<Vec<Point>>> {
        let mut fixed = BTreeSet::<Point>::new();
        for (point, turn) in
            self.sample().iter().flat_map(|point| self.turns().into_iter().map(move |turn| (point, turn)))
        {
            let taken = |next: Point| {
                point.iter().zip(next).take(self.words.piles).map(|(old, new)| old - &new).collect()
            };
            fixed.extend(self.successors(point, turn, budget)?.into_iter().map(taken));
            if fixed.len() > MOST_FIXED_MOVES {
                return Ok(None);
            }
        }
        let is_other = |next: &[Linear]| {
            let takes = |taken: &Point| {
                Formula::and(
                    taken
                        .iter()
                        .enumerate()
                        .map(|(pile, amount)| (next[pile].clone() + amount.to_big()).equals(Var(pile))),
                )
            };
            !Formula::or(fixed.iter().map(takes))
        };
        Ok(self.always(!self.some_move(is_other), budget)?.then(|| fixed.into_iter().collect()))
    }

    /// A condition that is proved to hold at just the lost points with `turn` to move.
    pub fn condition(&self, turn: Player, budget: &Budget) -> Step<Option<Condition>> {
        let (is_lost, logic) = (self.judge(turn, budget)?, Logic::new(self.words.piles, budget));
        let refute = |condition: &Condition| {
            self.refute(turn, logic.formula(condition)?.iff(self.lost.clone()), budget)
        };
        describe(&self.words, self.sample(), is_lost, refute, Reach::PROVABLE, budget)
    }
}

fn point_of(position: &Position) -> Point {
    position.piles().chain(position.parts.iter().flat_map(|part| &part.memories)).cloned().collect()
}

fn successors(subject: &Subject, from: &Position, budget: &Budget) -> Step<Vec<Position>> {
    let mut found = Vec::new();
    if subject.core.reached(from, budget)?.is_none() {
        let mut lease = budget.lease(0)?;
        subject.core.successors(from, budget, &mut |next| {
            lease.make_room(&mut found, 1)?;
            found.push(next.position);
            Ok(ControlFlow::Continue(()))
        })?;
        budget.spend(150 * found.len() as u64)?;
    }
    Ok(found)
}

/// A guess at the range of each coordinate, from the play that follows some small openings.
fn seen_ranges(subject: &Subject, budget: &Budget) -> Step<Vec<(Int, Option<Int>)>> {
    let piles = subject.piles().len();
    let mut ranges = vec![(Int::ZERO, None); piles];
    if subject.names.len() > piles {
        let sizes = Vec::from_iter((0..side(40, piles)).map(Int::from));
        let mut seen = Vec::new();
        for start in grid(&vec![sizes; piles]) {
            seen.push(subject.opening(&start, budget)?);
        }
        let mut known = rustc_hash::FxHashSet::from_iter(seen.iter().cloned());
        for index in 0..SAMPLE {
            let Some(position) = seen.get(index) else { break };
            let next = successors(subject, position, budget)?;
            seen.extend(next.into_iter().filter(|next| known.insert(next.clone())));
        }
        let points = Vec::from_iter(seen.iter().map(point_of));
        ranges.extend((piles..subject.names.len()).map(|memory| {
            let values = || points.iter().map(|point| point[memory].clone());
            let least = values().min().unwrap_or_default();
            (least.clone(), values().max().filter(|most| most - &least <= WIDEST_MEMORY))
        }));
    }
    Ok(ranges)
}
