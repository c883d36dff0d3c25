//! Builds a condition from the tests of a pool: peel off what one test settles, and split into cases.

use fixedbitset::FixedBitSet as Bits;
use pilewise_budget::{Budget, Meter, Stop};
use pilewise_proof::condition::{Condition, Term};
use pilewise_rules::Int;

use super::pool::{Classes, Pool, Test};

/// Only tests as cheap as this may split the examples into cases.
const CHEAP_SPLIT: usize = 6;
const DEEPEST_SPLIT: usize = 3;
/// Exceptions may be listed if they are this few, and no coordinate is above the other number.
const MOST_EXCEPTIONS: usize = 6;
const LARGEST_EXCEPTION: Int = Int::new(7);

type Found = Result<Option<Condition>, Stop>;

struct Search<'a> {
    pool: &'a Pool<'a>,
    meter: Meter<'a>,
}

/// A test that only examples with one label pass, among those that are left.
struct Peel {
    condition: Condition,
    passed: Bits,
    label: bool,
}

/// The best peel so far. One that takes all of a label comes first; then, the share taken for the cost.
struct Choice {
    totals: [usize; 2],
    merit: f64,
    peel: Option<Peel>,
}

pub(super) fn simplest(pool: &Pool, bound: usize, budget: &Budget) -> Found {
    let mut all = Bits::with_capacity(pool.examples.len());
    all.toggle_range(..);
    Search { pool, meter: budget.meter() }.by_cases(&all, bound, DEEPEST_SPLIT)
}

impl Choice {
    /// `counts` are how many false and true examples pass.
    fn offer(&mut self, counts: [usize; 2], cost: usize, test: impl FnOnce() -> (Condition, Bits)) {
        let label = counts[1] > 0;
        let (taken, total) = (counts[usize::from(label)], self.totals[usize::from(label)]);
        let merit = if taken == total { 100.0 } else { taken as f64 / total as f64 } / (cost + 4) as f64;
        if counts.contains(&0) && merit > self.merit {
            let (condition, passed) = test();
            (self.merit, self.peel) = (merit, Some(Peel { condition, passed, label }));
        }
    }
}

impl Search<'_> {
    fn by_cases(&mut self, region: &Bits, bound: usize, depth: usize) -> Found {
        let mut best = self.by_peeling(region, bound)?;
        // The split that settles one side best, should none settle both.
        let mut half: Option<(f64, Condition, Condition, Bits)> = None;
        for test in self.pool.tests.iter().take_while(|test| test.cost <= CHEAP_SPLIT) {
            let left = best.as_ref().map_or(bound, Condition::cost).saturating_sub(test.cost + 2);
            let (inside, outside) = (region & &test.passed, without(region, &test.passed));
            if left <= 6 || inside.is_clear() || outside.is_clear() {
                continue;
            }
            let then = self.by_peeling(&inside, left - 3)?;
            let otherwise =
                self.by_peeling(&outside, left.saturating_sub(then.as_ref().map_or(3, Condition::cost)))?;
            let (case, answer, rest) = match (then, otherwise) {
                (Some(then), Some(otherwise)) => {
                    best = best
                        .into_iter()
                        .chain([test.condition.clone().choose(then, otherwise)])
                        .min_by_key(Condition::cost);
                    continue;
                }
                (Some(then), None) => (test.condition.clone(), then, outside),
                (None, Some(otherwise)) => (!test.condition.clone(), otherwise, inside),
                (None, None) => continue,
            };
            let merit = region.difference_count(&rest) as f64 / (test.cost + answer.cost()) as f64;
            if half.as_ref().is_none_or(|(old, ..)| merit > *old) {
                half = Some((merit, case, answer, rest));
            }
        }
        match (best, half) {
            (None, Some((_, case, answer, rest))) if depth > 1 => {
                let left = bound.saturating_sub(case.cost() + answer.cost() + 2);
                Ok(self.by_cases(&rest, left, depth - 1)?.map(|otherwise| case.choose(answer, otherwise)))
            }
            (best, _) => Ok(best),
        }
    }

    /// A chain of `and` and `or` whose tests cost less than `bound`. Negating them may add a little.
    fn by_peeling(&mut self, region: &Bits, bound: usize) -> Found {
        let sides = [without(region, &self.pool.labelled_true), region & &self.pool.labelled_true];
        if sides.iter().any(Bits::is_clear) {
            return Ok(Some(Condition::Always(sides[0].is_clear())));
        }
        let Some(Peel { condition, passed, label }) = self.best_peel(&sides, bound)? else { return Ok(None) };
        let rest = self.by_peeling(&without(region, &passed), bound.saturating_sub(condition.cost() + 1))?;
        Ok(rest.map(|rest| condition.choose(Condition::Always(label), rest)))
    }

    fn best_peel(&mut self, sides: &[Bits; 2], bound: usize) -> Result<Option<Peel>, Stop> {
        let totals = sides.each_ref().map(|side| side.count_ones(..));
        let counts = |passed: &Bits| sides.each_ref().map(|side| side.intersection_count(passed));
        let work = 4 + sides[0].len() as u64 / 64;
        let mut choice = Choice { totals, merit: 0.0, peel: None };
        for Test { condition, cost, passed } in self.pool.tests.iter().take_while(|test| test.cost < bound) {
            self.meter.tick(work)?;
            let [no, yes] = counts(passed);
            choice.offer([no, yes], *cost, || (condition.clone(), passed.clone()));
            let failed = || (!condition.clone(), without(&(&sides[0] | &sides[1]), passed));
            choice.offer([totals[0] - no, totals[1] - yes], *cost, failed);
        }
        for classes in self.pool.classes.iter().filter(|classes| classes.cost + 2 < bound) {
            self.meter.tick(work * classes.members.len() as u64 / 2)?;
            offer_remainders(&mut choice, classes, sides, bound);
        }
        for (label, side) in sides.iter().enumerate() {
            let points = side.ones().map(|index| &self.pool.examples[index].0);
            if totals[label] <= MOST_EXCEPTIONS
                && points.clone().flatten().all(|value| (Int::ZERO..=LARGEST_EXCEPTION).contains(value))
            {
                let terms = Term::coordinates(self.pool.examples[0].0.len());
                let listed = Condition::at(terms, points.cloned().collect());
                if listed.cost() < bound {
                    choice.offer(counts(side), listed.cost(), || (listed, side.clone()));
                }
            }
        }
        Ok(choice.peel)
    }
}

/// For each label, offers the remainders that only its examples have.
fn offer_remainders(choice: &mut Choice, classes: &Classes, sides: &[Bits; 2], bound: usize) {
    let (mut pure, mut others) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    let has = Vec::from_iter(
        classes.members.iter().map(|class| sides.each_ref().map(|side| !side.is_disjoint(class))),
    );
    for label in 0..2 {
        if has.iter().all(|has| has[1 - label] || !has[label]) {
            continue;
        }
        for (rest, has) in has.iter().enumerate().filter(|(_, has)| has[0] || has[1]) {
            if has[1 - label] { &mut others[label] } else { &mut pure[label] }.push(rest);
        }
        let among =
            |rests: &[usize]| Condition::among(classes.term.clone(), rests.iter().map(|&rest| rest.into()));
        let condition = std::cmp::min_by_key(among(&pure[label]), !among(&others[label]), Condition::cost);
        let mut passed = Bits::with_capacity(sides[0].len());
        pure[label].iter().for_each(|&rest| passed.union_with(&classes.members[rest]));
        if condition.cost() < bound {
            let counts = sides.each_ref().map(|side| side.intersection_count(&passed));
            choice.offer(counts, condition.cost(), || (condition, passed));
        }
    }
}

fn without(kept: &Bits, removed: &Bits) -> Bits {
    let mut rest = kept.clone();
    rest.difference_with(removed);
    rest
}
