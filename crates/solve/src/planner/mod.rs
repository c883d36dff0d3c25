//! Chooses the engine for each question about one game, from its typed moves alone.

mod moves;
mod race;

use std::sync::Arc;

use crate::engines::Engine;
use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Attempt, Found, Period};
use pilewise_rules::{Basis, Core, Fault, Int, Measure, Outcome, Player, Position, Result};
use pilewise_search::Search;
pub(crate) use race::race;

use crate::Method;
use crate::engines::heaps::HeapEngine;
use crate::engines::law::LawEngine;
use crate::engines::once::SubsetSum;

pub struct Planner {
    core: Arc<Core>,
    method: Method,
    subset_sum: Option<SubsetSum>,
    heaps: Option<HeapEngine>,
    law: LawEngine,
    /// Made on first use, and dropped when it has filled the memory.
    search: Option<Search>,
    /// The engine that gave the last answer.
    answered: Option<Kind>,
    /// Once a law is proved, it is the cheapest way to anything.
    law_leads: bool,
    has_guessed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    SubsetSum,
    Heaps,
    Search,
    Law,
}

/// The heap engines solve a position in less time than search does, so a law is their last resort.
const HEAPS_WEIGHT: u64 = 256;
const SEARCH_WEIGHT: u64 = 2;
/// What search still gets for each position, once it has had to give way to a conjecture.
const GLANCE: u64 = 1 << 18;
/// The one thing that a conjecture can give.
const OUTCOME: &str = "the outcome";

impl Planner {
    pub fn new(core: Core, subset_sum: Option<SubsetSum>, method: Method, guess: bool) -> Self {
        let core = Arc::new(core);
        let (heaps, law) = (HeapEngine::recognise(&core), LawEngine::new(core.clone(), guess));
        Self {
            core,
            method,
            subset_sum,
            heaps,
            law,
            search: None,
            answered: None,
            law_leads: false,
            has_guessed: false,
        }
    }

    pub fn core(&self) -> &Arc<Core> {
        &self.core
    }

    /// The heap engine, if the game is of its kind and the method allows it.
    pub fn heaps(&mut self) -> Option<&mut HeapEngine> {
        self.heaps.as_mut().filter(|_| self.method != Method::Search)
    }

    pub fn law(&mut self) -> &mut LawEngine {
        &mut self.law
    }

    /// How the last answer is known, as a phrase that can follow "from".
    pub fn method(&self) -> String {
        match self.answered {
            Some(Kind::SubsetSum) => Some(SubsetSum::METHOD.into()),
            Some(Kind::Heaps) => self.heaps.as_ref().map(Engine::method),
            Some(Kind::Search) => self.search.as_ref().map(Engine::method),
            Some(Kind::Law) => Some(self.law.method()),
            None => None,
        }
        .unwrap_or_else(|| "the rules".into())
    }

    /// What was tried, for a question that got no answer.
    pub fn notes(&self) -> Vec<String> {
        let direct = (self.method != Method::Law).then(|| "tried solving every position that matters".into());
        let law = self
            .law
            .refusal()
            .map_or_else(|| "no proved law gave the answer".into(), |why| format!("no law: {why}"));
        direct.into_iter().chain((self.method != Method::Search).then_some(law)).collect()
    }

    pub fn outcome(&mut self, position: &Position, budget: &Budget) -> Result<Found<Outcome>> {
        self.ask(OUTCOME, Measure::Outcome, budget, |engine, budget| engine.outcome(position, budget))
    }

    pub fn grundy(&mut self, position: &Position, budget: &Budget) -> Result<Found<Int>> {
        self.ask("Grundy values", Measure::Grundy, budget, |engine, budget| engine.grundy(position, budget))
    }

    pub fn length(&mut self, position: &Position, budget: &Budget) -> Result<Found<Option<Int>>> {
        self.ask("the length of play", Measure::Outcome, budget, |engine, budget| {
            engine.length(position, budget)
        })
    }

    pub fn best(&mut self, position: &Position, budget: &Budget) -> Result<Found<Option<Int>>> {
        if let (Some(game), [part]) = (&self.subset_sum, position.parts.as_slice()) {
            self.answered = Some(Kind::SubsetSum);
            return Ok(game.best(&self.core.params, part, budget)?.map(Some));
        }
        self.ask("the best value", Measure::Outcome, budget, |engine, budget| engine.best(position, budget))
    }

    /// Works until the period is proved, or declines if no engine has a proof for such rules.
    pub fn period(&mut self, measure: Measure, turn: Player, budget: &Budget) -> Attempt<Period> {
        let Some(heaps) = &mut self.heaps else { return Ok(None) };
        self.answered = Some(Kind::Heaps);
        heaps.period(measure, turn, budget)
    }

    /// See [`Engine::prepare`].
    pub fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<()> {
        if self.method != Method::Law {
            self.directly(budget, &mut |engine, budget| {
                Ok(engine.prepare(measure, corner, budget)?.then(|| Found::computed(())))
            })?;
        }
        Ok(())
    }

    /// See [`Search::wins_along`].
    pub fn wins_along(&self, stripe: &pilewise_search::Stripe, out: &mut Vec<u64>) -> bool {
        self.answered == Some(Kind::Search)
            && self.search.as_ref().is_some_and(|search| search.wins_along(stripe, out))
    }

    /// See [`Engine::column`]. Where no table serves, this goes position by position.
    pub fn column(
        &mut self,
        measure: Measure,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<Found<()>> {
        if self.method != Method::Law {
            match self
                .directly(budget, &mut |engine, budget| engine.column(measure, numbers, turn, out, budget))
            {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                // A law may reach where a table can't.
                Err(Fault::Stop(Stop::Time | Stop::Memory)) => budget.check()?,
                Err(fault) => return Err(fault),
            }
        }
        let mut basis = Basis::Computed;
        let mut meter = budget.meter();
        for (lane, cell) in out.iter_mut().enumerate() {
            meter.tick(32)?;
            let piles: pilewise_rules::Numbers =
                numbers.iter().map(|column| Int::new(column[lane])).collect();
            let position = self.core.start(&piles, &[], turn, budget)?;
            let found = match measure {
                Measure::Outcome => self.outcome(&position, budget)?.map(|outcome| Some(outcome as i64)),
                Measure::Grundy => self.grundy(&position, budget)?.map(|value| value.to_i64()),
            };
            *cell = found
                .value
                .ok_or_else(|| Fault::Unknown("a Grundy value is too large for a table".into()))?;
            basis = basis.max(found.basis);
        }
        Ok(Found { value: (), basis })
    }

    fn ask<T>(
        &mut self,
        what: &str,
        measure: Measure,
        budget: &Budget,
        mut question: impl FnMut(&mut dyn Engine, &Budget) -> Attempt<T>,
    ) -> Result<Found<T>> {
        let found = race(&self.rivals(), budget, |kind, budget| match (kind, self.method) {
            (Kind::Law, _) => self.by_law(budget, &mut question),
            (_, Method::Auto) if self.has_guessed && what == OUTCOME => {
                match self.directly(&budget.with_work(GLANCE), &mut question) {
                    Err(Fault::Stop(Stop::Work)) => Ok(None),
                    found => found,
                }
            }
            (_, Method::Law) => self.by_heap_theorem(measure, budget, &mut question),
            _ => self.directly(budget, &mut question),
        })?;
        self.has_guessed |= found.as_ref().is_some_and(|found| found.basis == Basis::Conjectured);
        found.ok_or_else(|| Fault::Unknown(format!("no law was found that gives {what}").into()))
    }

    fn rivals(&self) -> smallvec::SmallVec<[(Kind, u64); 2]> {
        let direct =
            if self.heaps.is_some() { (Kind::Heaps, HEAPS_WEIGHT) } else { (Kind::Search, SEARCH_WEIGHT) };
        match self.method {
            Method::Search => smallvec::smallvec![direct],
            _ if self.law_leads => [(Kind::Law, 1), direct].into(),
            _ => [direct, (Kind::Law, 1)].into(),
        }
    }

    fn by_law<T>(
        &mut self,
        budget: &Budget,
        question: &mut impl FnMut(&mut dyn Engine, &Budget) -> Attempt<T>,
    ) -> Attempt<T> {
        let found = question(&mut self.law, budget)?;
        if let Some(found) = &found {
            (self.answered, self.law_leads) = (Some(Kind::Law), found.basis == Basis::Proved);
        }
        Ok(found)
    }

    /// A closed form or a proved period is a law too.
    fn by_heap_theorem<T>(
        &mut self,
        measure: Measure,
        budget: &Budget,
        question: &mut impl FnMut(&mut dyn Engine, &Budget) -> Attempt<T>,
    ) -> Attempt<T> {
        let Some(heaps) = &mut self.heaps else { return Ok(None) };
        let is_periodic = heaps.period(measure, Player::First, budget)?.is_some();
        self.answered = Some(Kind::Heaps);
        let found = question(heaps, budget)?;
        Ok(found
            .filter(|found| is_periodic || found.basis == Basis::Proved)
            .map(|found| Found::proved(found.value)))
    }

    /// By the heap engine, or by search where that declines.
    fn directly<T>(
        &mut self,
        budget: &Budget,
        question: &mut impl FnMut(&mut dyn Engine, &Budget) -> Attempt<T>,
    ) -> Attempt<T> {
        if let Some(heaps) = self.heaps()
            && let Some(found) = question(heaps, budget)?
        {
            self.answered = Some(Kind::Heaps);
            return Ok(Some(found));
        }
        let found = question(self.search.get_or_insert_with(|| Search::new(self.core.clone())), budget);
        match &found {
            Ok(Some(_)) => self.answered = Some(Kind::Search),
            Err(Fault::Stop(Stop::Memory)) if budget.bytes_left() < budget.limits().bytes / 2 => {
                self.search = None
            }
            _ => {}
        }
        found
    }
}
