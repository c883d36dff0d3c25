//! Which moves to make, from the values of the positions that they lead to.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::engines::Engine;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::Found;
use pilewise_rules::{Basis, Fault, Int, Numbers, Objective, Outcome, Position, Result, Successor};

use super::{Kind, Planner, race};
use crate::Method;
use crate::engines::heaps::Wanted;

/// What is spent on making a move the quickest or the slowest, where any would be correct.
const STYLE_WORK: u64 = 20_000_000;

#[derive(Clone, Copy)]
enum Source {
    Engine(Kind),
    TryingEach,
}

impl Planner {
    /// Each winning move once, in the order of the positions that they lead to.
    pub fn winning_moves(&mut self, position: &Position, budget: &Budget) -> Result<Found<Vec<Successor>>> {
        self.some_winning_moves(position, usize::MAX, budget)
    }

    /// As [`Self::winning_moves`], but it may stop looking once it has `enough`.
    pub fn some_winning_moves(
        &mut self,
        position: &Position,
        enough: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Successor>>> {
        self.wanted_moves(position, Wanted::AtLeast(enough), budget)
    }

    /// As [`Self::winning_moves`], but it may leave out those that are not wanted.
    pub fn wanted_moves(
        &mut self,
        position: &Position,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Found<Vec<Successor>>> {
        let enough = if let Wanted::AtLeast(enough) = wanted { enough } else { usize::MAX };
        let outcome = self.outcome(position, budget)?;
        if outcome.value != Outcome::Win || self.core.is_over(position, budget)? {
            return Ok(outcome.map(|_| Vec::new()));
        }
        // A law that is already proved only has to be read.
        let (each, law) = if self.law_leads { (1, 16) } else { (4, 2) };
        let all = [
            (Source::Engine(Kind::Heaps), 256),
            (Source::TryingEach, each),
            (Source::Engine(Kind::Law), law),
        ];
        let sources = match self.method {
            Method::Search => &all[1..2],
            // Its tables are made, and moves too many for it are too many for any.
            _ if self.answered == Some(Kind::Heaps) => &all[..1],
            _ => &all[..],
        };
        let found = race(sources, budget, |source, budget| match source {
            Source::TryingEach => self.try_each(position, enough, budget).map(Some),
            Source::Engine(Kind::Law) => self.law.winning_moves(position, budget),
            Source::Engine(_) => {
                self.heaps().map_or(Ok(None), |heaps| heaps.some_winning_moves(position, wanted, budget))
            }
        })?;
        let found = found.ok_or_else(|| Fault::Unknown("no method gives the winning moves".into()))?;
        let distinct: BTreeMap<_, _> =
            found.value.into_iter().rev().map(|next| (identity(position, &next), next)).collect();
        let mut moves: Vec<Successor> = distinct.into_values().collect();
        moves.sort_by(|a, b| a.position.piles().cmp(b.position.piles()));
        Ok(Found { value: moves, basis: found.basis.max(outcome.basis) })
    }

    fn try_each(
        &mut self,
        position: &Position,
        enough: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Successor>>> {
        let (core, mut lease) = (self.core.clone(), budget.lease(0)?);
        let (mut moves, mut basis) = (Vec::new(), Basis::Computed);
        core.successors(position, budget, &mut |next| {
            let wins = if core.rules.is_scored() {
                self.value_after(&next, budget)?
                    .map(|margin| margin.is_some_and(|margin| margin.is_positive()))
            } else {
                self.outcome(&next.position, budget)?.map(|outcome| outcome == Outcome::Lose)
            };
            basis = basis.max(wins.basis);
            if wins.value {
                lease.make_room(&mut moves, 1)?;
                lease.grow(256 * next.position.parts.len() as u64)?;
                moves.push(next);
            }
            Ok(if moves.len() < enough { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok(Found { value: moves, basis })
    }

    /// What a perfect player does here, or `None` if the game is over. The winner hurries and the
    /// loser stalls, where that is cheap to work out.
    pub fn best_move(&mut self, position: &Position, budget: &Budget) -> Result<Found<Option<Successor>>> {
        if self.core.is_over(position, budget)? {
            return Ok(Found::computed(None));
        }
        if self.core.goal.is_some() || self.core.rules.is_scored() {
            let best = self.best(position, budget)?;
            let keeps_value =
                |this: &mut Self, next: &Successor| Ok(this.value_after(next, budget)?.value == best.value);
            return Ok(Found { value: self.first_move(position, budget, keeps_value)?, basis: best.basis });
        }
        let Found { value: outcome, basis } = self.outcome(position, budget)?;
        if outcome == Outcome::Draw {
            let draws = |this: &mut Self, next: &Successor| {
                Ok(this.outcome(&next.position, budget)?.value == Outcome::Draw)
            };
            return Ok(Found { value: self.first_move(position, budget, draws)?, basis });
        }
        match self.timely_move(position, outcome, &budget.with_work(STYLE_WORK)) {
            Ok(value) => return Ok(Found { value, basis }),
            Err(Fault::Stop(Stop::Work | Stop::Time | Stop::Memory) | Fault::Unknown(_)) => budget.check()?,
            Err(fault) => return Err(fault),
        }
        let value = match outcome {
            // Where play may repeat, only a move that shortens the game makes progress.
            Outcome::Win if basis == Basis::Computed && !self.surely_ends(position, budget) => {
                self.timely_move(position, outcome, budget)?
            }
            Outcome::Win => self.some_winning_moves(position, 1, budget)?.value.into_iter().next(),
            _ => self.first_move(position, budget, |_, _| Ok(true))?,
        };
        Ok(Found { value, basis })
    }

    /// Grundy values exist only where play can't repeat.
    fn surely_ends(&mut self, position: &Position, budget: &Budget) -> bool {
        self.heaps.is_some()
            || self.core.always_shrinks()
            || self.core.rules.has_grundy_values() && self.grundy(position, budget).is_ok()
    }

    fn timely_move(
        &mut self,
        position: &Position,
        outcome: Outcome,
        budget: &Budget,
    ) -> Result<Option<Successor>> {
        let shorter = self.length(position, budget)?.value.map(|length| length - 1);
        self.first_move(position, budget, |this, next| {
            let keeps_outcome =
                outcome == Outcome::Lose || this.outcome(&next.position, budget)?.value == Outcome::Lose;
            Ok(keeps_outcome && this.length(&next.position, budget)?.value == shorter)
        })
    }

    fn first_move(
        &mut self,
        position: &Position,
        budget: &Budget,
        mut suits: impl FnMut(&mut Self, &Successor) -> Result<bool>,
    ) -> Result<Option<Successor>> {
        let mut found = None;
        self.core.clone().successors(position, budget, &mut |next| {
            found = suits(self, &next)?.then_some(next);
            Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(found)
    }

    /// The goal's value or the mover's margin, if this move is followed by best play.
    pub fn value_after(&mut self, next: &Successor, budget: &Budget) -> Result<Found<Option<Int>>> {
        let rest = self.best(&next.position, budget)?;
        Ok(rest.map(|rest| {
            rest.map(|rest| match self.core.goal.as_ref().map(|goal| &goal.objective) {
                None => &next.score - &rest,
                Some(Objective::Score) => rest + &next.score,
                Some(Objective::Moves) => rest + 1,
                Some(Objective::Final(_)) => rest,
            })
        }))
    }
}

/// Moves differ by the part played and the piles that it becomes; heaps have no order.
fn identity(from: &Position, next: &Successor) -> (usize, Vec<Numbers>) {
    let mut piles: Vec<Numbers> = next.replacement(from).iter().map(|part| part.piles.clone()).collect();
    piles.sort_unstable();
    (next.part, piles)
}
