//! Checks the period in a certificate. It shares neither the reading of the rules nor the values with what wrote it.

use num_traits::ToPrimitive;
use pilewise_automata::{Formula, Linear, Numeration, Solutions, Var};
use pilewise_budget::{Budget, Stop};
use pilewise_heaps::Period;
use pilewise_rules::{Core, Effect, Last, Measure, Move, Target};

use super::periods::{Splits, heaps_to_test};
use crate::{
    Clause, Obstacle, Result, Translator, check_harmless, check_has_no_draws, example, needed_numeration,
};

/// Games with more amounts than this, or larger ones, are left to laws.
const MOST_AMOUNTS: u32 = 4096;
const LARGEST_AMOUNT: usize = 1 << 24;

/// The amounts that may be removed from a heap, by what is left of it. Heap 0 has no moves.
#[derive(Debug, Default)]
struct Removals {
    nothing: Vec<usize>,
    one_heap: Vec<usize>,
    equal_heaps: Vec<usize>,
    unequal_heaps: Vec<usize>,
}

/// A one-pile game whose moves are proved not to depend on the size of the heap.
#[derive(Debug)]
pub struct Recurrence {
    measure: Measure,
    last: Last,
    amounts: Removals,
}

impl Recurrence {
    pub fn new(core: &Core, budget: &Budget) -> Result<Self> {
        let rules = &core.rules;
        check_has_no_draws(core)?;
        if !rules.is_one_pile()
            || !rules.memories.is_empty()
            || !core.reaching.is_empty()
            || rules.once().is_some()
            || rules.is_partisan()
        {
            return Err(no_theorem());
        }
        let amounts = amounts(core, budget)?;
        let measure = if rules.has_grundy_values() { Measure::Grundy } else { Measure::Outcome };
        let this = Self { measure, last: rules.last, amounts };
        // The outcome of two heaps does not follow from their own outcomes.
        if measure == Measure::Outcome && this.splits() { Err(no_theorem()) } else { Ok(this) }
    }

    /// What has the period: Grundy values if there are any, and else outcomes.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    fn splits(&self) -> bool {
        !self.amounts.equal_heaps.is_empty() || !self.amounts.unequal_heaps.is_empty()
    }

    /// Why these are not the least period and its least preperiod, if they are not.
    pub fn refute(&self, preperiod: usize, period: usize, budget: &Budget) -> Result<Option<String>, Stop> {
        let Removals { nothing, one_heap, equal_heaps, unequal_heaps } = &self.amounts;
        let most = [nothing, one_heap, equal_heaps, unequal_heaps].into_iter().flatten().max();
        let splits = match self.splits() {
            false => Splits::Never,
            true if equal_heaps == unequal_heaps => Splits::Freely,
            true => Splits::ByEquality,
        };
        let claim = Period { preperiod: preperiod as u64, period: period as u64 };
        let tested = heaps_to_test(most.map_or(0, |&most| most as u64), splits, claim);
        let tested = usize::try_from(tested).map_err(|_| Stop::Memory)?;
        let count = tested.checked_add(period).ok_or(Stop::Memory)?;
        let _lease = budget.lease((count as u64).saturating_mul(4))?;
        let values = self.values(count, budget)?;
        if let Some(heap) = (preperiod..tested).find(|&heap| values[heap] != values[heap + period]) {
            return Ok(Some(format!("heaps {heap} and {} differ", heap + period)));
        }
        Ok(match claim.tightened(|heap| values[claim.fold(heap) as usize]) {
            least if least.period < claim.period => Some(format!("{} is a period too", least.period)),
            least if least != claim => Some(format!("the period holds from heap {} too", preperiod - 1)),
            _ => None,
        })
    }

    /// For each heap, its Grundy value, or else 1 if it is won.
    fn values(&self, count: usize, budget: &Budget) -> Result<Vec<u32>, Stop> {
        if self.splits() {
            budget.afford((count as f64).powi(2) / 16.0)?;
        }
        let (mut values, mut meter) = (Vec::with_capacity(count), budget.meter());
        // `seen[value]` is the last heap with an option of that value. Its length is a power of 2.
        let mut seen = vec![usize::MAX];
        for heap in 0..count {
            let own = &self.amounts;
            meter.tick((4 + 2 * own.one_heap.len() + own.unequal_heaps.len() * heap / 4) as u64)?;
            if heap % 4096 == 0 {
                budget.report("heaps checked", heap as u64, Some(count as u64));
            }
            values.push(match self.measure {
                Measure::Grundy => own.least_missing(&values, &mut seen),
                Measure::Outcome => self.is_won(&values).into(),
            });
        }
        Ok(values)
    }

    /// Whether the heap after those in `values` is won.
    fn is_won(&self, values: &[u32]) -> bool {
        let mut options = self.amounts.single_options(values.len()).peekable();
        options.peek().is_none() && self.last == Last::Loses || options.any(|left| values[left] == 0)
    }
}

impl Removals {
    /// The single heaps, 0 included, that `heap` can become.
    fn single_options(&self, heap: usize) -> impl Iterator<Item = usize> {
        let smaller =
            self.one_heap.iter().filter(move |&&amount| amount < heap).map(move |amount| heap - amount);
        smaller.chain(self.nothing.binary_search(&heap).ok().map(|_| 0))
    }

    /// The Grundy value of the heap after those in `values`.
    fn least_missing(&self, values: &[u32], seen: &mut Vec<usize>) -> u32 {
        let heap = values.len();
        self.single_options(heap).for_each(|left| seen[values[left] as usize] = heap);
        if self.equal_heaps.iter().any(|&amount| amount + 2 <= heap && (heap - amount).is_multiple_of(2)) {
            seen[0] = heap;
        }
        for left in
            self.unequal_heaps.iter().filter_map(|&amount| heap.checked_sub(amount).filter(|&left| left >= 3))
        {
            for (small, large) in values[1..left.div_ceil(2)].iter().zip(values[..left].iter().rev()) {
                seen[(small ^ large) as usize] = heap;
            }
        }
        let missing = seen.iter().position(|&last| last != heap).unwrap_or(seen.len());
        seen.resize(seen.len().max((missing + 1).next_power_of_two()), usize::MAX);
        missing as u32
    }
}

fn no_theorem() -> Obstacle {
    Obstacle::out_of_reach("no theorem on periods covers these rules")
}

/// Reads the amounts off the smallest heaps that show them, and proves that they give all the moves.
fn amounts(core: &Core, budget: &Budget) -> Result<Removals> {
    let option = options(core, budget)?;
    let [heap, left, right] = [0, 1, 2].map(|var| Linear::from(Var(var)));
    let removes = |amount: &Linear, least: i32, [x, y]: [i32; 2]| {
        Formula::and([amount.at_least(least), option.at(&[amount.clone() + (x + y), x.into(), y.into()])])
    };
    let (both, is_zero) =
        (Formula::and([left.at_least(1), right.at_least(1)]), |side: &Linear| side.equals(0));
    let kinds = [
        (1, [0, 0], Formula::and([is_zero(&left), is_zero(&right)])),
        (1, [0, 1], is_zero(&left).iff(!is_zero(&right))),
        (0, [1, 1], Formula::and([both.clone(), left.equals(right.clone())])),
        (0, [1, 2], Formula::and([both, !left.equals(right.clone())])),
    ];
    let removed = heap.clone() - left - right;
    let uniform = Formula::or(
        kinds
            .iter()
            .map(|(least, parts, shape)| Formula::and([shape.clone(), removes(&removed, *least, *parts)])),
    );
    if example(&option.clone().iff(!uniform), 3, budget)?.is_some() {
        return Err(no_theorem());
    }
    let numeration = needed_numeration([&option])?.unwrap_or(Numeration::BINARY);
    let [nothing, one_heap, equal_heaps, unequal_heaps] = kinds.map(|(least, parts, _)| {
        let solutions = Solutions::new(&removes(&heap, least, parts), &[Var(0)], numeration, budget)?;
        solutions.count(budget)?.filter(|count| *count <= MOST_AMOUNTS.into()).ok_or_else(no_theorem)?;
        let amounts = solutions
            .list(budget)?
            .into_iter()
            .flatten()
            .map(|one| one[0].to_usize().filter(|&amount| amount <= LARGEST_AMOUNT));
        amounts.collect::<Option<Vec<_>>>().ok_or_else(no_theorem)
    });
    Ok(Removals {
        nothing: nothing?,
        one_heap: one_heap?,
        equal_heaps: equal_heaps?,
        unequal_heaps: unequal_heaps?,
    })
}

/// A move turns the heap `Var(0)` into `Var(1)` and `Var(2)`, in either order, with 0 for no heap.
fn options(core: &Core, budget: &Budget) -> Result<Formula> {
    let (mut translator, mut cases) = (Translator::new(3, None, budget), Vec::new());
    for rule in &core.moves {
        let translate = |t: &mut Translator<'_>| {
            t.cases(&Clause::of_steps(&rule.steps), &mut |t| Ok(((), leaves(t, rule)?)))
        };
        cases
            .extend(translator.at_part(&[Var(0).into()], &[], translate)?.into_iter().map(|((), case)| case));
    }
    check_harmless(&translator.into_hazards(), 1, budget)?;
    Ok(Formula::or(cases))
}

fn leaves(translator: &mut Translator<'_>, rule: &Move) -> Result<Formula> {
    let mut heaps = match &rule.effect {
        Effect::Leave(items) => translator.flattened(items)?,
        Effect::Assign(assignments) => match assignments.as_slice() {
            [(Target::Pile(_), value)] => vec![translator.number(value)?],
            _ => return Err(no_theorem()),
        },
    };
    heaps.resize(heaps.len().max(2), 0.into());
    let [first, second] = heaps.as_slice() else { return Err(no_theorem()) };
    Ok(Formula::or(
        [[1, 2], [2, 1]].map(|[i, j]| Formula::and([first.equals(Var(i)), second.equals(Var(j))])),
    ))
}
