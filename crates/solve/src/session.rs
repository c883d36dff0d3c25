//! What is known about one set of rules, under every binding of its params that was asked about.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_proof::subset_sum::SubsetSum;
use pilewise_proof::{Found, Theorem, Warrant};
use pilewise_rules::{Action, Game, Line, Player, Position, Result, Rules, Type, Value, parse_rules};

use crate::engines::Engine;
use crate::engines::once::SubsetEngine;
use crate::family::{Families, Family, is_given};
use crate::planner::{Planner, Quest};
use crate::{Method, Note, Options};

/// Beyond this many bindings, the planners are dropped.
const MOST_PLANNERS: usize = 1024;

pub struct Session {
    pub rules: Arc<Rules>,
    pub starter: Player,
    pub method: Method,
    pub guess: bool,
    settings: Vec<(usize, Value)>,
    /// Recognised with the params still open, so that a row of a batch needs no planner.
    pub(crate) subset_sum: Option<Theorem<SubsetSum>>,
    families: Families,
    /// The family used last, and the params that were set for it.
    last_family: Option<(Vec<usize>, Arc<Family>)>,
    /// How many planners in a row were made for one family, since its law was last looked for.
    pub(crate) games_planned: usize,
    planned_for: Option<Arc<Family>>,
    /// Sorted by their params.
    #[expect(clippy::vec_box, reason = "a planner is large, and each insertion moves the later ones")]
    planners: Vec<Box<Planner>>,
    /// The planner used last, and the settings that led to it.
    current: Option<(usize, Vec<(usize, Value)>)>,
    /// The greatest basis of all that the present call has used.
    pub basis: Warrant,
    /// From the form that finished last.
    pub counterexample: Option<Vec<Value>>,
    /// How far a `check` that is still open has held: a measure to compare by, and the same in words.
    pub(crate) held: Option<(f64, String)>,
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
            families: Families::default(),
            last_family: None,
            games_planned: 0,
            planned_for: None,
            planners: Vec::new(),
            current: None,
            basis: Warrant::COMPUTED,
            counterexample: None,
            held: None,
            asked: Asked::Nothing,
        }
    }

    pub fn begin(&mut self) {
        self.held = None;
        (self.basis, self.counterexample, self.asked) = (Warrant::COMPUTED, None, Asked::Nothing);
    }

    /// The game as the user set it, with `settings` on top.
    pub fn bind(&self, settings: &[(usize, Value)], budget: &Budget) -> Result<Game> {
        Game::bind(&self.rules, self.settings.iter().chain(settings), budget)
    }

    pub(crate) fn settings(&self) -> &[(usize, Value)] {
        &self.settings
    }

    /// Shares the formulas of `other`, which is about the same rules.
    pub(crate) fn share_laws(&mut self, other: &Self) {
        self.families = other.families.clone();
    }

    /// The family in which each number that is set, here or by the user, is open, and each that `given` mentions.
    pub(crate) fn family<'a>(
        &mut self,
        settings: impl Iterator<Item = (usize, Option<&'a Value>)> + Clone,
    ) -> Arc<Family> {
        let is_number = |param: usize| self.rules.params[param].default.ty == Type::Number;
        let set = || settings.clone().map(|(param, _)| param);
        if let Some((_, family)) = self
            .last_family
            .as_ref()
            .filter(|(last, _)| set().eq(last.iter().copied()) && set().all(is_number))
        {
            return family.clone();
        }
        let is_set =
            |param: usize| set().chain(self.settings.iter().map(|(own, _)| *own)).any(|own| own == param);
        let open = (0..self.rules.params.len())
            .filter(|param| is_number(*param) && is_set(*param) || is_given(&self.rules, *param));
        let values = settings.clone().filter_map(|(param, value)| Some((param, value?.clone())));
        let fixed = self.settings.iter().cloned().chain(values).filter(|(param, _)| !is_number(*param));
        let family = self.families.get(&self.rules, open.collect(), fixed.collect());
        self.last_family = Some((set().collect(), family.clone()));
        family
    }

    /// The family in which a param is a symbol just if `given` mentions it and the user has not set it.
    pub fn symbolic_family(&self) -> Arc<Family> {
        let is_open = |param: &usize| is_given(&self.rules, *param) && !self.is_set(*param);
        self.family_of((0..self.rules.params.len()).filter(is_open).collect())
    }

    /// The family in which just these params are symbols, whether or not the user has set them.
    pub fn family_of(&self, open: Vec<usize>) -> Arc<Family> {
        let fixed = self.settings.iter().filter(|(param, _)| !open.contains(param)).cloned().collect();
        self.families.get(&self.rules, open, fixed)
    }

    pub fn is_set(&self, param: usize) -> bool {
        self.settings.iter().any(|(set, _)| *set == param)
    }

    /// The family of just the game that the user set.
    pub fn bound_family(&self) -> Arc<Family> {
        self.family_of(Vec::new())
    }

    /// The same game on a row, if it is a one-pile game whose lines mean the same there.
    pub fn as_row(&self) -> Option<Self> {
        let is_alike = |line: &Line| matches!(&line.action, Action::Amounts(amounts) if amounts.once.is_none() && !amounts.may_split);
        let rules = parse_rules(&format!("piles h[]\n{}", self.rules.text))
            .ok()
            .filter(|rules| rules.lines.iter().all(is_alike))?;
        let game = crate::Game::of_rules(rules.into(), self.settings.clone(), self.starter);
        Some(Self::new(&game, &Options::default().method(self.method).guess(self.guess)))
    }

    /// An engine for [`Self::bind`]'s game that costs next to nothing, if a theorem holds for all params.
    pub(crate) fn light_engine(
        &self,
        settings: &[(usize, Value)],
        budget: &Budget,
    ) -> Result<Option<impl Engine + use<>>> {
        let Some(game) = self.subset_sum.clone() else { return Ok(None) };
        Ok(Some(SubsetEngine { game, params: self.bind(settings, budget)?.params }))
    }

    /// The planner for [`Self::bind`]'s game.
    pub fn planner(&mut self, settings: &[(usize, Value)], budget: &Budget) -> Result<&mut Planner> {
        if let Some((index, _)) = self.current.as_ref().filter(|(_, last)| last == settings) {
            return Ok(&mut self.planners[*index]);
        }
        let game = self.bind(settings, budget)?;
        let index = match self
            .planners
            .binary_search_by(|planner| planner.core().params[..].cmp(&game.params))
        {
            Ok(index) => index,
            Err(mut index) => {
                // Tables for other params must not crowd out the one that is needed now.
                let limit = budget.limits().bytes;
                if self.planners.len() >= MOST_PLANNERS || budget.bytes_left() < limit - limit / 16 {
                    (self.planners, self.current, index) = (Vec::new(), None, 0);
                }
                let planner =
                    Planner::new(game.core(budget)?, self.subset_sum.clone(), self.method, self.guess);
                let family = self.family(settings.iter().map(|(param, value)| (*param, Some(value))));
                let is_same =
                    self.planned_for.replace(family.clone()).is_some_and(|last| Arc::ptr_eq(&last, &family));
                self.games_planned = 1 + if is_same { self.games_planned } else { 0 };
                self.planners.insert(index, planner.in_family(family).into());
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

    /// Keeps what `note` says if `extent` is well past the last, since each round of a race starts over.
    pub(crate) fn note_held(&mut self, extent: f64, note: impl FnOnce() -> String) {
        if self.held.as_ref().is_none_or(|(before, _)| extent > 1.05 * before) {
            self.held = Some((extent, note()));
        }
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
    pub fn notes(&mut self) -> Vec<Note> {
        let Some((index, _)) = &self.current else { return Vec::new() };
        let direct = (self.method != Method::Law)
            .then(|| "tried solving every position that matters".to_string().into());
        let refusal = |quest: &Quest| {
            if let Quest::Refused(why) = quest {
                Some(Note { text: format!("no law: {}", why.text), ..*why })
            } else {
                None
            }
        };
        let law = self.planners[*index]
            .quests()
            .into_iter()
            .find_map(refusal)
            .unwrap_or_else(|| "no proved law gave the answer".to_string().into());
        let conjecture =
            self.last_family.as_ref().filter(|_| !self.guess).and_then(|(_, family)| family.conjecture());
        let held = self.held.iter().map(|(_, note)| note.clone().into());
        direct
            .into_iter()
            .chain((self.method != Method::Search).then_some(law))
            .chain(self.planners[*index].reach_of_classes())
            .chain(conjecture)
            .chain(held)
            .collect()
    }
}
