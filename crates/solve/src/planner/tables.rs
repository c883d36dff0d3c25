//! Many opening positions at once, and what the counts over heaps need.

use pilewise_budget::{Budget, Stop};
use pilewise_proof::heap_game::HeapRules;
use pilewise_proof::values::Values;
use pilewise_proof::{Attempt, Found, Period, Theorem, Warrant};
use pilewise_rules::{Fault, Function, Int, Measure, Player, Result};
use pilewise_search::{Number, Search};

use super::{Answerer, Planner, Question, Rival, SEARCH_WEIGHT, race};
use crate::Method;
use crate::engines::heaps::HeapEngine;

/// What it takes to ask a law about one position. A table is not worth more.
const WORK_OF_A_CALL: f64 = 256.0;

impl Planner {
    /// The heap engine, if the game is of its kind and the method allows it.
    pub(crate) fn heaps(&mut self) -> Option<&mut HeapEngine> {
        self.heaps.as_mut().filter(|_| self.method != Method::Search)
    }

    /// What the game is, if the heap engine serves it.
    pub fn heap_rules(&self) -> Option<&Theorem<HeapRules>> {
        self.theorems.heap_rules.as_ref().filter(|_| self.method != Method::Search)
    }

    /// The closed form, if a move takes any amount of one range.
    pub(crate) fn range(&self) -> Option<Theorem<Values>> {
        self.heap_rules()?.range()
    }

    /// The first heap and the Grundy value of each run of equal values up to `greatest`, in a game that is solved so.
    pub(crate) fn runs_to(&self, greatest: &Int, budget: &Budget) -> Attempt<Vec<(Int, u32)>> {
        let Some(engine) = self.spans() else { return Ok(None) };
        Ok(engine.runs_to(greatest, budget)?.map(|runs| engine.spans.gives(runs)))
    }

    /// The period of the Grundy values, if it turns up among the heaps to `greatest`.
    pub(crate) fn period_by(&mut self, greatest: &Int, budget: &Budget) -> Attempt<Period> {
        self.heaps().map_or(Ok(None), |heaps| heaps.period_by(greatest, budget))
    }

    /// The Grundy values of single heaps in normal play, in a game whose piles are all such heaps.
    pub(crate) fn heap_values(&mut self, heaps: &[i64], out: &mut [i64], budget: &Budget) -> Attempt<()> {
        match self.heaps() {
            Some(engine) => engine.values(heaps, out, budget),
            None => self.column(Measure::Grundy, &[heaps], Player::First, out, budget).map(Some),
        }
    }

    /// The tables of a sum's parts take turns with those of the whole, which may be the cheaper for outcomes.
    fn by_tables(&mut self, budget: &Budget, question: Question<()>) -> Attempt<()> {
        // Search would solve every sum of smaller heaps. One position at a time, their classes get a turn.
        if self.core.splits() && self.has_classes() {
            return Ok(None);
        }
        let Some(parts) = self.parts_rival().filter(|_| self.heaps.is_none()) else {
            return self.directly(budget, question);
        };
        let mut rivals = [parts, (Rival::Direct, SEARCH_WEIGHT)];
        rivals.sort_by_key(|(rival, _)| *rival != self.leader);
        race(&rivals, budget, |rival, budget| match rival {
            Rival::Parts => self.by_parts(budget, question),
            _ => self.directly(budget, question),
        })
    }

    /// See `Engine::prepare`.
    pub fn prepare(&mut self, measure: Measure, corner: &[u64], budget: &Budget) -> Result<()> {
        if self.method != Method::Law {
            self.by_tables(budget, &mut |engine, budget| {
                Ok(engine.prepare(measure, corner, budget)?.then(|| Found::computed(())))
            })?;
        }
        Ok(())
    }

    /// Search, and the number that `function` asks of it, if the method allows it.
    fn search_for(&mut self, function: Function) -> Option<(&mut Search, Number)> {
        let number = if function == Function::Best { Number::Best } else { Number::Length };
        (self.method != Method::Law)
            .then(|| (self.search.get_or_insert_with(|| Search::new(self.core.clone())), number))
    }

    /// As [`Self::prepare`], for so many calls of `length` or `best`.
    pub(crate) fn prepare_numbers(
        &mut self,
        function: Function,
        corner: &[u64],
        calls: f64,
        budget: &Budget,
    ) -> Result<()> {
        let has_rivals = self.method != Method::Search;
        let Some((search, number)) = self.search_for(function) else { return Ok(()) };
        let share =
            if has_rivals { budget.with_work((calls * WORK_OF_A_CALL) as u64) } else { budget.clone() };
        match search.prepare_numbers(number, corner, &share) {
            Err(Fault::Stop(_)) if has_rivals => Ok(budget.check()?),
            result => result,
        }
    }

    /// See [`Search::gather_numbers`].
    pub(crate) fn gather_numbers(
        &mut self,
        function: Function,
        piles: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        budget: &Budget,
    ) -> Result<bool> {
        let Some((search, number)) = self.search_for(function) else { return Ok(false) };
        let is_gathered = search.gather_numbers(number, piles, turn, out, budget)?;
        if is_gathered {
            self.answered = Answerer::Search;
        }
        Ok(is_gathered)
    }

    /// See [`Search::wins_along`].
    pub fn wins_along(&self, stripe: &pilewise_search::Stripe, out: &mut Vec<u64>) -> bool {
        matches!(self.answered, Answerer::Search)
            && self.search.as_ref().is_some_and(|search| search.wins_along(stripe, out))
    }

    /// See `Engine::column`. Where no table serves, this goes position by position.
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
                .by_tables(budget, &mut |engine, budget| engine.column(measure, numbers, turn, out, budget))
            {
                Ok(Some(found)) => return Ok(found),
                Ok(None) => {}
                // A law may reach where a table can't.
                Err(Fault::Stop(Stop::Time | Stop::Memory)) => budget.check()?,
                Err(fault) => return Err(fault),
            }
        }
        let mut basis = Warrant::COMPUTED;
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
            *cell = found.value.ok_or_else(|| Fault::unknown("a Grundy value is too large for a table"))?;
            basis = basis.max(found.basis);
        }
        Ok(Found { value: (), basis })
    }
}
