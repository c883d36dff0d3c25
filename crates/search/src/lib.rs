//! Internal to pilewise, with no stable API: exact search.
//!
//! [`Search`] solves every game of the language. The rules are compiled to machine words
//! (`machine`); a search from the position (`graph`) then takes turns with tables over a whole box
//! (`dense`), which a loop made for the game fills (`kernel`). Whichever is cheaper gives the answer.

mod alike;
mod allowance;
mod as_heaps;
mod bulk;
mod dense;
mod far;
mod game;
mod graph;
mod kernel;
mod machine;
mod measure;
mod pages;
mod store;
#[cfg(test)]
mod testing;
mod valuation;

use std::sync::Arc;

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::{Core, Fault, Int, Measure, Outcome, Player, Position, Result};

use crate::as_heaps::AsHeaps;
use crate::bulk::Bulk;
use crate::game::{Game, Keyed};

/// Solves any position of a game, and keeps what it finds.
pub struct Search {
    core: Arc<Core>,
    /// Present where a named pile may split. `core` is then its game of heaps.
    as_heaps: Option<AsHeaps>,
    /// Where present, it gives the Grundy values, and the outcomes that they decide.
    bulk: Option<Box<Bulk>>,
    /// Made on first use.
    game: Option<Box<Game>>,
    /// Whether `game` holds what was found for an earlier question.
    has_answered: bool,
}

/// The opening positions from `first` on, each with one more in `pile` than the last.
pub struct Stripe<'a> {
    pub first: &'a [i64],
    pub pile: usize,
    pub count: usize,
    pub turn: Player,
}

/// What a table may hold beside a [`Measure`]. Some positions have none.
#[derive(Clone, Copy)]
pub enum Number {
    Length,
    Best,
}

impl Search {
    pub fn new(core: Arc<Core>) -> Self {
        Self { bulk: Bulk::new(&core).map(Box::new), ..Self::spelling_out(core) }
    }

    /// A search that lists every heap that a move leaves.
    fn spelling_out(core: Arc<Core>) -> Self {
        let as_heaps = AsHeaps::new(&core);
        let core = as_heaps.as_ref().map_or(core, |heaps| heaps.core().into());
        Self { core, as_heaps, bulk: None, game: None, has_answered: false }
    }

    /// Writes over `out` a bit for each position, set if it is won and clear if it is lost. Gives
    /// false unless a table holds them in just that form.
    pub fn wins_along(&self, stripe: &Stripe, out: &mut Vec<u64>) -> bool {
        self.game.as_ref().is_some_and(|game| game.wins_along(stripe, out))
    }

    /// What has been solved, such as "a search of 1,204 positions".
    pub fn extent(&self) -> String {
        if let (Some(bulk), None) = (&self.bulk, &self.game) {
            return bulk.extent();
        }
        match self.game.as_ref().map_or([0, 0], |game| game.sizes()) {
            [searched, tabled] if tabled > searched => format!("a table of {}", positions(tabled)),
            [searched, _] => format!("a search of {}", positions(searched)),
        }
    }

    pub fn outcome(&mut self, position: &Position, budget: &Budget) -> Result<Outcome> {
        match self.in_bulk(|bulk| bulk.grundy(position, budget))? {
            Some(value) => Ok(Outcome::of_loss(value.is_zero())),
            None => self.ask(position, budget, Game::outcome),
        }
    }

    pub fn grundy(&mut self, position: &Position, budget: &Budget) -> Result<Int> {
        if let Some(bulk) = &mut self.bulk {
            return bulk.grundy(position, budget);
        }
        self.ask(position, budget, |game, position, meter| game.grundy(position, meter).map(Int::from))
    }

    pub fn length(&mut self, position: &Position, budget: &Budget) -> Result<Option<Int>> {
        self.ask(position, budget, |game, position, meter| Ok(game.length(position, meter)?.map(Int::from)))
    }

    pub fn best(&mut self, position: &Position, budget: &Budget) -> Result<Option<Int>> {
        self.ask(position, budget, Game::best)
    }

    pub fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<()> {
        if self.as_heaps.is_some() || self.in_bulk(|bulk| bulk.prepare(corner, budget))?.is_some() {
            return Ok(());
        }
        self.run(budget, |game| game.prepare(measure, corner, budget))
    }

    pub fn column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<()> {
        if self.in_bulk(|bulk| bulk.column(numbers, out, budget))?.is_some() {
            if measure == Measure::Outcome {
                out.iter_mut().for_each(|cell| *cell = Outcome::of_loss(*cell == 0) as i64);
            }
            return Ok(());
        }
        let Some(original) = self.as_heaps.as_ref().map(|heaps| heaps.original.clone()) else {
            return self.run(budget, |game| game.column(measure, numbers, turn, out, budget));
        };
        for (lane, cell) in out.iter_mut().enumerate() {
            budget.spend(64)?;
            let piles = Vec::from_iter(numbers.iter().map(|column| Int::new(column[lane])));
            let position = original.start(&piles, &[], turn, budget)?;
            *cell = match measure {
                Measure::Outcome => self.outcome(&position, budget)? as i64,
                Measure::Grundy => self.ask(&position, budget, Game::grundy)?.into(),
            };
        }
        Ok(())
    }

    pub fn prepare_numbers(&mut self, number: Number, corner: &[u64], budget: &Budget) -> Result<()> {
        if self.as_heaps.is_some() {
            Ok(())
        } else {
            self.run(budget, |game| game.prepare_numbers(number, corner, budget))
        }
    }

    /// The numbers of many opening positions. Gives false unless a table has one for each, or was worth filling for them.
    pub fn gather_numbers(
        &mut self,
        number: Number,
        piles: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<bool> {
        Ok(self.as_heaps.is_none()
            && self.run(budget, |game| game.gather_numbers(number, piles, turn, out, budget))?)
    }

    /// `None` also at an error, which may be only a loop of play. That leaves no Grundy value, but still an outcome.
    fn in_bulk<T>(&mut self, task: impl FnOnce(&mut Bulk) -> Result<T>) -> Result<Option<T>> {
        match self.bulk.as_deref_mut().map(task) {
            Some(Err(Fault::Input(_))) => Ok(None),
            result => result.transpose(),
        }
    }

    /// Where earlier answers crowd out this one, they are forgotten.
    fn run<T>(&mut self, budget: &Budget, mut task: impl FnMut(&mut Game) -> Result<T>) -> Result<T> {
        loop {
            let game = match &mut self.game {
                Some(game) => game,
                None => self.game.insert(Box::new(Game::new(&self.core, budget)?)),
            };
            let result = task(game);
            self.has_answered |= result.is_ok();
            if !matches!(result, Err(Fault::Stop(Stop::Memory)))
                || budget.bytes_left() > budget.limits().bytes / 4 * 3
            {
                return result;
            }
            self.game = None;
            if !std::mem::take(&mut self.has_answered) {
                return result;
            }
        }
    }

    fn ask<T>(
        &mut self,
        position: &Position,
        budget: &Budget,
        measure: fn(&mut Game, &Keyed, &mut Meter) -> Result<T>,
    ) -> Result<T> {
        let heaps = self.as_heaps.as_ref().map(|heaps| heaps.position(position));
        self.run(budget, |game| {
            let position = game.keyed(heaps.as_ref().unwrap_or(position));
            measure(game, &position, &mut budget.meter())
        })
    }
}

fn positions(count: u64) -> String {
    let digits = count.to_string().into_bytes();
    let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} position{}", groups.join(","), if count == 1 { "" } else { "s" })
}
