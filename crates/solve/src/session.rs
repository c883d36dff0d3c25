//! What is known about one set of rules, under every binding of its params that was asked about.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_proof::Found;
use pilewise_rules::{Basis, Game, Player, Position, Result, Rules, Value};

use crate::engines::once::SubsetSum;
use crate::planner::Planner;
use crate::{Method, Options};

/// Beyond this many bindings, the planners are dropped.
const MOST_PLANNERS: usize = 1024;

pub struct Session {
    pub rules: Arc<Rules>,
    pub starter: Player,
    pub method: Method,
    pub guess: bool,
    settings: Vec<(usize, Value)>,
    /// Recognised with the params still open, so that a row of a batch needs no planner.
    pub subset_sum: Option<SubsetSum>,
    /// Sorted by their params.
    planners: Vec<Planner>,
    /// The planner used last, and the settings that led to it.
    current: Option<(usize, Vec<(usize, Value)>)>,
    /// The greatest basis of all that the present call has used.
    pub basis: Basis,
    /// From the form that finished last.
    pub counterexample: Option<Vec<Value>>,
    asked: Asked,
}

/// The positions that the present call has asked about.
enum Asked {
    Nothing,
    OnlyEnded(Position),
    More,
}

impl Session {
    pub fn new(game: &crate::Game, options: &Options) -> Self {
        Self {
            rules: game.rules.clone(),
            starter: game.starter,
            method: options.method,
            guess: options.guess,
            settings: game.settings.clone(),
            subset_sum: SubsetSum::recognise(&game.rules).filter(|_| options.method != Method::Search),
            planners: Vec::new(),
            current: None,
            basis: Basis::Computed,
            counterexample: None,
            asked: Asked::Nothing,
        }
    }

    pub fn begin(&mut self) {
        (self.basis, self.counterexample, self.asked) = (Basis::Computed, None, Asked::Nothing);
    }

    /// The game as the user set it, with `settings` on top.
    pub fn bind(&self, settings: &[(usize, Value)], budget: &Budget) -> Result<Game> {
        Game::bind(&self.rules, self.settings.iter().chain(settings), budget)
    }

    /// The planner for [`Self::bind`]'s game.
    pub fn planner(&mut self, settings: &[(usize, Value)], budget: &Budget) -> Result<&mut Planner> {
        if let Some((index, _)) = self.current.as_ref().filter(|(_, last)| last == settings) {
            return Ok(&mut self.planners[*index]);
        }
        let game = self.bind(settings, budget)?;
        let index =
            match self.planners.binary_search_by(|planner| planner.core().params[..].cmp(&game.params)) {
                Ok(index) => index,
                Err(mut index) => {
                    // Tables for other params must not crowd out the one that is needed now.
                    let limit = budget.limits().bytes;
                    if self.planners.len() >= MOST_PLANNERS || budget.bytes_left() < limit - limit / 16 {
                        (self.planners, self.current, index) = (Vec::new(), None, 0);
                    }
                    let planner =
                        Planner::new(game.core(budget)?, self.subset_sum.clone(), self.method, self.guess);
                    self.planners.insert(index, planner);
                    index
                }
            };
        self.current = Some((index, settings.to_vec()));
        Ok(&mut self.planners[index])
    }

    /// Takes the value, and counts its basis towards that of the answer.
    pub fn rely_on<T>(&mut self, found: Found<T>) -> T {
        self.basis = self.basis.max(found.basis);
        found.value
    }

    /// `ended` is the position, if it matches a `reaching` line.
    pub fn note_asked(&mut self, ended: Option<Position>) {
        self.asked = match (&self.asked, ended) {
            (Asked::Nothing, Some(position)) => Asked::OnlyEnded(position),
            (Asked::OnlyEnded(first), Some(position)) if *first == position => Asked::OnlyEnded(position),
            _ => Asked::More,
        };
    }

    pub fn has_asked_more(&self) -> bool {
        matches!(self.asked, Asked::More)
    }

    pub fn asked_only_an_ended_start(&self) -> bool {
        matches!(self.asked, Asked::OnlyEnded(_))
    }

    /// What was tried, for a call that got no answer.
    pub fn notes(&mut self) -> Vec<String> {
        self.current.as_ref().map(|(index, _)| self.planners[*index].notes()).unwrap_or_default()
    }
}
