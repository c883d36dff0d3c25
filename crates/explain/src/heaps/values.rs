//! The Grundy value of every single heap, as a term that is proved right for all sizes.

use pilewise_budget::Budget;
use pilewise_heaps::Interval;
use pilewise_proof::Period;
use pilewise_rules::{Compare, Int, Last, Measure, Player, Result};
use pilewise_solve::engines::Engine;

use crate::subject::Subject;
use crate::{Step, optional};
use pilewise_proof::condition::{Condition, Term, periodic};
use pilewise_proof::induction;
use pilewise_solve::planner::Planner;

/// How many heaps are solved in the search for values that rise in a pattern.
const SAMPLE: usize = 192;
/// Where the heap engine can't say whether a period will ever come, it looks this far.
const FAR_HEAP: Int = Int::new(1 << 12);
const INDUCTION_WORK: u64 = 60_000_000;

pub(crate) enum Values {
    /// A move takes any amount of one range.
    Range(Interval),
    /// From `start` on, a heap `period` larger is worth `rise` more. `first` ends with one whole period.
    Repeating { first: Vec<Int>, period: usize, rise: Int, by_induction: bool },
}

impl Values {
    /// In misère play these are the values of normal play, and are given only where they decide it.
    pub fn find(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Result<Option<Self>> {
        if let Some(values) = optional(Self::from_engine(subject, planner, budget))? {
            return Ok(Some(values));
        }
        let rules = subject.rules();
        if rules.is_one_pile()
            && rules.has_grundy_values()
            && rules.memories.is_empty()
            && rules.once().is_none()
        {
            return Ok(optional(Self::by_induction(
                subject,
                planner,
                &budget.apart().with_work(INDUCTION_WORK),
            ))?);
        }
        Ok(None)
    }

    fn from_engine(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Step<Option<Self>> {
        let Some(engine) = planner.heaps().filter(|engine| engine.adds_up()) else { return Ok(None) };
        if let Some(range) = engine.interval() {
            return Ok(Some(Self::Range(range.clone())));
        }
        let period = match subject.rules().is_one_pile() && subject.rules().last == Last::Wins {
            true => engine.period(Measure::Grundy, Player::First, budget)?.map(|found| found.value),
            false => engine.period_by(&FAR_HEAP, budget)?,
        };
        let Some(Period { preperiod, period }) = period else { return Ok(None) };
        let Some((count, period)) = (preperiod + &period).to_usize().zip(period.to_usize()) else {
            return Ok(None);
        };
        let _lease = budget.lease(32 * count as u64)?;
        // An empty heap has no move, so the other piles add nothing to the value.
        let mut piles = vec![Int::ZERO; subject.rules().pile_count().unwrap_or(1)];
        let (mut first, mut meter) = (Vec::new(), budget.meter());
        for heap in 0..count {
            meter.tick(40)?;
            piles[0] = heap.into();
            let Some(found) = engine.grundy(&subject.opening(&piles, budget)?, budget)? else {
                return Ok(None);
            };
            first.push(found.value);
        }
        Ok(Some(Self::Repeating { first, period, rise: Int::ZERO, by_induction: false }))
    }

    fn by_induction(subject: &Subject, planner: &mut Planner, budget: &Budget) -> Step<Option<Self>> {
        let Some(options) = induction::Options::new(&subject.core, budget)? else { return Ok(None) };
        let (heaps, mut values) = (Vec::from_iter(0..SAMPLE as i64), [0; SAMPLE]);
        planner.column(Measure::Grundy, &[&heaps], Player::First, &mut values, budget)?;
        let guess = (1..SAMPLE / 4).find_map(|period| {
            let rise = values[SAMPLE - 1] - values[SAMPLE - 1 - period];
            let start = (0..SAMPLE - period)
                .rfind(|&heap| values[heap] + rise != values[heap + period])
                .map_or(0, |heap| heap + 1);
            (rise >= 0 && start <= SAMPLE / 4).then(|| {
                let first = values[..start + period].iter().map(|&value| value.into()).collect();
                Self::Repeating { first, period, rise: rise.into(), by_induction: true }
            })
        });
        match guess {
            Some(guess) if options.have_values(&|heap| guess.of(heap), budget)? => Ok(Some(guess)),
            _ => Ok(None),
        }
    }

    /// The value of a heap of size `heap`.
    pub fn of(&self, heap: Term) -> Term {
        let (first, period, rise) = match self {
            Self::Range(range) => {
                let within =
                    range.period().map_or_else(|| heap.clone(), |period| heap.clone().modulo(period));
                return within.divided(&range.least);
            }
            Self::Repeating { first, period, rise, .. } => (first, *period, rise),
        };
        let start = first.len() - period;
        let mut cycle = Vec::from_iter(
            (start..first.len()).map(|size| &first[size] - &(rise * &Int::from(size / period))),
        );
        cycle.rotate_right(start % period);
        let rest = heap.clone().modulo(period);
        let base = match cycle.as_slice() {
            [only] => only.clone().into(),
            _ if cycle.iter().enumerate().all(|(index, value)| *value == index.into()) => rest,
            _ => Term::Lookup(cycle, rest.into()),
        };
        let late = base.plus(rise.clone(), heap.clone().divided(period));
        let early = match &first[..start] {
            [] => return late,
            [only] => only.clone().into(),
            early => Term::Lookup(early.to_vec(), heap.clone().into()),
        };
        Term::If(heap.is(Compare::Lt, start).into(), [early, late].into())
    }

    /// The single heaps whose value is `wanted`, which is 0 or 1.
    pub fn heaps_worth(&self, wanted: i64) -> Condition {
        let heap = Term::Coordinate(0);
        match self {
            Self::Range(range) => {
                let least = Int::from(&range.least);
                let run = vec![(&least * wanted, least * (wanted + 1) - 1)];
                Condition::within(
                    range.period().map_or_else(|| heap.clone(), |period| heap.clone().modulo(period)),
                    run,
                )
            }
            Self::Repeating { first, period, rise, .. } => {
                // Values that rise are above 1 after two more periods.
                let count = first.len() + if rise.is_zero() { 0 } else { 2 * period };
                let value = self.of(heap);
                periodic(
                    &Vec::from_iter((0..count).map(|size| value.reader()(&[size.into()]) == wanted.into())),
                    *period,
                )
            }
        }
    }

    /// Who loses with `count` heaps. See [`pilewise_heaps::Sum`].
    pub fn lost(&self, count: usize, misere: bool) -> Condition {
        if count == 1 {
            return self.heaps_worth(misere.into());
        }
        let values = Vec::from_iter(Term::coordinates(count).into_iter().map(|heap| self.of(heap)));
        let xor_is = |xor: i64| match values.as_slice() {
            [a, b] => a.clone().is(if xor == 0 { Compare::Eq } else { Compare::Ne }, b.clone()),
            _ => Term::Xor(values.clone()).is(Compare::Eq, xor),
        };
        match misere {
            true => Term::Max(values.clone()).is(Compare::Le, 1).choose(xor_is(1), xor_is(0)),
            false => xor_is(0),
        }
    }
}
