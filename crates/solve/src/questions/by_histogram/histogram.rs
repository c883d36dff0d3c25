//! How many of a set of sizes have each Grundy value, from whichever engine has the values.

use num_bigint::BigInt;
use pilewise_budget::{Budget, Lease, Stop};
use pilewise_proof::Period;
use pilewise_proof::values::Pattern;
use pilewise_rules::{Int, Progression, Result, Set, Value};

use crate::session::Session;

/// How many sizes are asked about at once.
const BATCH: usize = 1024;

pub(super) struct Values<'a> {
    session: &'a mut Session,
    settings: Vec<(usize, Value)>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Values<'a> {
    /// `None` unless the values of single heaps decide a position of so many.
    pub fn new(
        session: &'a mut Session,
        settings: Vec<(usize, Value)>,
        heaps: Option<usize>,
        budget: &'a Budget,
    ) -> Result<Option<Self>> {
        let rules = session.rules.clone();
        let is_named = rules.pile_count().is_some_and(|piles| piles > 1);
        let adds_up = match session.planner(&settings, budget)?.heap_rules() {
            Some(heaps) => heaps.adds_up,
            None => rules.is_one_pile() && rules.has_grundy_values(),
        };
        let fits = if is_named { heaps == rules.pile_count() } else { rules.check_pile_count(2).is_ok() };
        Ok((adds_up && fits).then_some(Self { session, settings, budget, lease: budget.lease(0)? }))
    }

    fn of(&mut self, heaps: &[i64]) -> Result<Option<Vec<i64>>> {
        self.budget.spend(2 * heaps.len() as u64)?;
        let mut values = vec![0; heaps.len()];
        let found = self.session.planner(&self.settings, self.budget)?.heap_values(
            heaps,
            &mut values,
            self.budget,
        )?;
        Ok(found.map(|found| self.session.rely_on(found.map(|()| values))))
    }

    /// The values of the heaps from 1 to `last`.
    pub fn up_to(&mut self, last: usize) -> Result<Option<Vec<u32>>> {
        self.budget.afford((last as f64).powi(2))?;
        self.lease.grow((last as u64).saturating_mul(32))?;
        let values = self.of(&(1..=last as i64).collect::<Vec<_>>())?;
        Ok(values.and_then(|values| values.into_iter().map(|value| value.try_into().ok()).collect()))
    }

    /// In a game with a closed form: how many of a run of sizes have the value 0, 1, and more.
    pub fn closed_histogram(&mut self, sizes: &Set) -> Result<Option<Vec<BigInt>>> {
        let Some(range) = self.session.planner(&self.settings, self.budget)?.range() else { return Ok(None) };
        let (Pattern::Range(interval), Set::Range(Progression { first, last: Some(last), step })) =
            (&range.pattern, sizes)
        else {
            return Ok(None);
        };
        if *step != Int::ONE || first.is_negative() {
            return Ok(None);
        }
        let (first, end) = (first.to_big(), last.to_big() + 1);
        let [zero, small] =
            [1, 2].map(|value| interval.count_below(&end, value) - interval.count_below(&first, value));
        Ok(Some(self.session.rely_on(range.gives(vec![zero.clone(), &small - zero, end - first - small]))))
    }

    pub fn histogram(&mut self, sizes: &Set) -> Result<Option<Vec<BigInt>>> {
        let mut histogram = Vec::new();
        let (least, greatest) = match (sizes.least(), sizes.greatest()) {
            (None, _) => return Ok(Some(histogram)),
            (Some(Value::Int(least)), Some(Value::Int(greatest))) => (least, greatest),
            _ => return Ok(None),
        };
        if least.is_negative() {
            return Ok(None);
        }
        let found = self.session.planner(&self.settings, self.budget)?.period_by(&greatest, self.budget)?;
        let found = found.filter(|found| &found.value.preperiod + &found.value.period < greatest);
        let period = found.map(|found| self.session.rely_on(found));
        let stretches = match (sizes, &period) {
            (Set::Range(range), Some(period)) => stretches(range, period),
            _ => vec![(sizes.clone(), Int::ONE)],
        };
        for (sizes, weight) in stretches {
            let Some(counts) = self.count(&sizes, period.as_ref())? else { return Ok(None) };
            self.lease.grow(counts.len() as u64 * (64 + weight.bits() / 8))?;
            histogram.resize(histogram.len().max(counts.len()), BigInt::ZERO);
            let weight = weight.to_big();
            histogram.iter_mut().zip(counts).for_each(|(total, count)| *total += &weight * count);
        }
        Ok(Some(histogram))
    }

    fn count(&mut self, sizes: &Set, period: Option<&Period>) -> Result<Option<Vec<u64>>> {
        self.budget.afford(4.0 * sizes.size_at_least())?;
        let fold = |size: Value| match (size.as_int()?, period) {
            (size, Some(Period { preperiod, period })) if size > preperiod => {
                ((size - preperiod).mod_floor(period) + preperiod).to_i64()
            }
            (size, _) => size.to_i64(),
        };
        let (mut sizes, mut counts) = (sizes.members().map(fold).peekable(), Vec::new());
        while sizes.peek().is_some() {
            let Some(batch) = sizes.by_ref().take(BATCH).collect::<Option<Vec<i64>>>() else {
                return Ok(None);
            };
            let Some(values) = self.of(&batch)? else { return Ok(None) };
            for value in values {
                let value = usize::try_from(value).map_err(|_| Stop::Memory)?;
                let more = (value + 1).saturating_sub(counts.len());
                self.lease.make_room(&mut counts, more)?;
                counts.resize(counts.len() + more, 0);
                counts[value] += 1;
            }
        }
        Ok(Some(counts))
    }
}

/// The members before the preperiod, and one cycle of the rest in two parts, each with how often
/// its values come in the whole range.
fn stretches(range: &Progression, Period { preperiod, period }: &Period) -> Vec<(Set, Int)> {
    let (first, step, size) = (&range.first, &range.step, range.size().unwrap_or_default());
    let early = (preperiod - first + step - 1).div_floor(step).clamp(Int::ZERO, size.clone());
    let cycle = period.div_floor(&period.gcd(step));
    let (cycles, more) = ((&size - &early).div_floor(&cycle), (size - &early).mod_floor(&cycle));
    let members =
        |from: &Int, to: &Int| Set::range(from * step + first, Some((to - 1) * step + first), step.clone());
    let (middle, end) = (&early + &more, &early + &cycle);
    let mut stretches =
        vec![(members(&Int::ZERO, &early), Int::ONE), (members(&early, &middle), &cycles + 1)];
    stretches.extend(cycles.is_positive().then(|| (members(&middle, &end), cycles)));
    stretches
}
