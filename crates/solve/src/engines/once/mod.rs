//! One player who takes each amount at most once, and does better the more is taken: a subset sum.
//!
//! A subset with the greatest total that the piles allow leaves no legal move, so it is a whole
//! play. That is why the goal must improve with the total: otherwise play would have to go on.

mod dense;
mod intervals;
mod progression;

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_proof::Found;
use pilewise_rules::{
    Action, Diagnostic, Evaluator, Expr, Floors, Int, Objective, Part, Progression, Result, Rules, Set,
    Touched, Trend, Value, Var,
};
use progression::Amounts;

#[derive(Clone)]
pub struct SubsetSum(Arc<Shape>);

pub struct Shape {
    /// Each move takes its amount from every one of these.
    pub piles: Vec<usize>,
    /// Sets of amounts, which mention params but not the position.
    pub items: Vec<Expr>,
    pub goal: Expr,
}

/// The amounts of a best play, as ascending runs that share no amount.
pub struct Pick {
    pub total: Int,
    pub runs: Vec<Progression>,
}

impl SubsetSum {
    pub const METHOD: &str = "the greatest sum of distinct amounts that the piles allow";

    pub fn recognise(rules: &Rules) -> Option<Self> {
        let goal = rules.goal.as_ref().filter(|goal| goal.until.is_none())?;
        let Objective::Final(value) = &goal.objective else { return None };
        let (mut piles, mut items) = (None, Vec::new());
        for line in &rules.lines {
            let Action::Amounts(amounts) = &line.action else { return None };
            let Touched::Groups(groups) = &amounts.piles else { return None };
            let [group] = groups.as_slice() else { return None };
            let mut group = group.clone();
            group.sort_unstable();
            group.dedup();
            let is_bare = line.binders.is_empty() && line.condition.is_none() && line.player.is_none();
            let is_fixed = |item: &Expr| item.free_vars().iter().all(|var| matches!(var, Var::Param(_)));
            let is_take = !amounts.adds && !amounts.may_split && amounts.once.is_some();
            if !(is_bare && is_take && amounts.items.iter().all(is_fixed))
                || *piles.get_or_insert(group.clone()) != group
            {
                return None;
            }
            items.extend(amounts.items.iter().cloned());
        }
        let piles = piles.filter(|_| rules.memories.is_empty() && rules.reaching.is_empty())?;
        improves_with_total(value, &piles, goal.maximize)
            .then(|| Self(Shape { piles, items, goal: value.clone() }.into()))
    }

    pub fn shape(&self) -> &Shape {
        &self.0
    }

    pub fn best(&self, params: &[Value], start: &Part, budget: &Budget) -> Result<Found<Int>> {
        let (amounts, cap) = self.amounts(params, start, budget)?;
        let total = match &amounts {
            Set::Range(range) if start.used.is_empty() => {
                Found::proved(Amounts::within(range, &cap).best(&cap, budget)?.0)
            }
            _ => pick(&amounts, &start.used, &cap, budget)?.map(|pick| pick.total),
        };
        let value = Evaluator::new(budget)
            .with_params(params)
            .with_part(&self.after(start, &total.value))
            .number(&self.0.goal)?;
        Ok(total.map(|_| value))
    }

    pub fn pick(&self, params: &[Value], start: &Part, budget: &Budget) -> Result<Pick> {
        let (amounts, cap) = self.amounts(params, start, budget)?;
        Ok(pick(&amounts, &start.used, &cap, budget)?.value)
    }

    /// The piles once `total` is taken.
    pub fn after(&self, start: &Part, total: &Int) -> Part {
        let mut end = Part { piles: start.piles.clone(), ..Part::default() };
        for &pile in &self.0.piles {
            end.piles[pile] = &end.piles[pile] - total;
        }
        end
    }

    /// The amounts, and the most that they may add up to.
    fn amounts(&self, params: &[Value], start: &Part, budget: &Budget) -> Result<(Set, Int)> {
        let mut evaluator = Evaluator::new(budget).with_params(params);
        let mut sets = Vec::with_capacity(self.0.items.len());
        for item in &self.0.items {
            sets.push(Set::of_amounts(&evaluator.value(item)?, item.span, budget)?.into());
        }
        let cap = self.0.piles.iter().map(|&pile| &start.piles[pile]).min().cloned().unwrap_or_default();
        Ok((Set::of(sets, budget)?, cap))
    }
}

fn improves_with_total(goal: &Expr, piles: &[usize], maximize: bool) -> bool {
    if let Some(linear) = goal.linear() {
        let slope = piles.iter().fold(Int::ZERO, |slope, &pile| slope + linear.coefficient(Var::Pile(pile)));
        return slope.is_zero() || slope.is_positive() != maximize;
    }
    goal.never_fails()
        && piles.iter().all(|&pile| match Floors::default().trend(goal, Var::Pile(pile)) {
            Trend::Flat => true,
            Trend::Up { .. } => !maximize,
            Trend::Down { .. } => maximize,
            Trend::Unknown => false,
        })
}

/// The unused amounts with the greatest total up to `cap`.
fn pick(amounts: &Set, used: &[Int], cap: &Int, budget: &Budget) -> Result<Found<Pick>> {
    if let (Set::Range(range), []) = (amounts, used) {
        let amounts = Amounts::within(range, cap);
        let (total, count) = amounts.best(cap, budget)?;
        return Ok(Found::proved(Pick { runs: amounts.reaching(&total, &count), total }));
    }
    if let Some(runs) = amounts.runs() {
        return pick_unused(runs, used, cap, budget);
    }
    let (mut runs, mut lease, mut meter) = (Vec::new(), budget.lease(0)?, budget.meter());
    let (mut sum, mut plenty) = (Int::ZERO, cap * 2);
    for member in amounts.members() {
        let amount = member.as_int().ok_or_else(|| Diagnostic::new("amounts must be numbers"))?;
        if amount > cap {
            break;
        }
        meter.tick(16)?;
        lease.make_room(&mut runs, 1)?;
        runs.push((amount.clone(), amount.clone()));
        sum = sum + amount;
        // The smaller members may well make the cap itself, and then the rest don't matter.
        if sum > plenty && runs.len() > 64 {
            let found = pick_unused(runs.clone(), used, cap, budget)?;
            if found.value.total == *cap {
                return Ok(found);
            }
            plenty = &sum * &sum;
        }
    }
    pick_unused(runs, used, cap, budget)
}

fn pick_unused(mut runs: Vec<(Int, Int)>, used: &[Int], cap: &Int, budget: &Budget) -> Result<Found<Pick>> {
    for amount in used {
        if let Some(index) = runs.iter().position(|(first, last)| first <= amount && amount <= last) {
            let (first, last) = runs[index].clone();
            runs.splice(index..=index, [(first, amount - 1), (amount + 1, last)]);
        }
    }
    runs.iter_mut().for_each(|(_, last)| *last = cap.min(last).clone());
    runs.retain(|(first, last)| first <= last);
    let mut pick = pick_from_runs(runs, cap, budget)?;
    pick.runs.sort_unstable();
    Ok(Found::computed(pick))
}

/// `runs` are disjoint and ascend.
fn pick_from_runs(mut runs: Vec<(Int, Int)>, cap: &Int, budget: &Budget) -> Result<Pick> {
    // With a common factor divided out, the totals close up into fewer intervals.
    let factor = runs
        .iter()
        .fold(Int::ZERO, |factor, (first, last)| if first == last { factor.gcd(first) } else { Int::ONE })
        .max(Int::ONE);
    runs.iter_mut().for_each(|run| *run = (run.0.div_floor(&factor), run.1.div_floor(&factor)));
    let cap = cap.div_floor(&factor);
    let runs: Vec<Amounts> = runs.into_iter().map(|(first, last)| Amounts::run(first, &last)).collect();
    let mut pick = match intervals::fill_exactly(&runs, &cap, budget)? {
        Some(pick) => pick,
        None => dense::pick(&runs, &cap, budget)?.map_or_else(|| intervals::pick(&runs, &cap, budget), Ok)?,
    };
    pick.total = pick.total * &factor;
    for run in &mut pick.runs {
        *run = Progression {
            first: &run.first * &factor,
            last: run.last.as_ref().map(|last| last * &factor),
            step: factor.clone(),
        };
    }
    Ok(pick)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_best(amounts: &[i64], cap: i64) -> i64 {
        let mut totals = std::collections::BTreeSet::from([0]);
        for amount in amounts {
            totals
                .extend(totals.clone().into_iter().map(|total| total + amount).filter(|total| *total <= cap));
        }
        *totals.last().unwrap()
    }

    fn assert_best(pick: &Pick, amounts: &[i64], cap: i64) {
        let sets: Vec<Set> = pick.runs.iter().cloned().map(Set::Range).collect();
        let mut taken: Vec<i64> =
            sets.iter().flat_map(Set::members).map(|n| n.as_int().unwrap().to_i64().unwrap()).collect();
        taken.sort_unstable();
        assert!(
            taken.is_sorted_by(|a, b| a < b) && taken.iter().all(|n| amounts.contains(n)),
            "{taken:?} {amounts:?}"
        );
        assert_eq!(pick.total, taken.iter().sum::<i64>().into());
        assert_eq!(pick.total, plain_best(amounts, cap).into(), "{amounts:?} up to {cap}");
    }

    #[test]
    fn ranges_and_sets_give_the_best_total_and_a_play_that_reaches_it() {
        let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::ample());
        for _ in 0..1500 {
            let scale = [1, 1, 6][random.usize(..3)];
            let parts = (0..random.usize(1..5)).map(|_| {
                let (first, step) = (random.i64(1..60) * scale, [1, 1, 2, 7][random.usize(..4)] * scale);
                Set::range(first.into(), Some((first + step * random.i64(0..9)).into()), step.into()).into()
            });
            let set = Set::of(parts.collect(), &budget).unwrap();
            let used: Vec<Int> = (0..random.usize(..2)).map(|_| random.i64(1..60).into()).collect();
            let members = set.members().map(|member| member.as_int().unwrap().clone());
            let amounts: Vec<i64> =
                members.filter(|n| !used.contains(n)).map(|n| n.to_i64().unwrap()).collect();
            let cap = random.i64(0..=amounts.iter().sum::<i64>() + 3);
            assert_best(&pick(&set, &used, &cap.into(), &budget).unwrap().value, &amounts, cap);

            let all = Set::Listed(amounts.iter().map(|n| Int::new(*n).into()).collect());
            let runs: Vec<Amounts> =
                all.runs().unwrap().into_iter().map(|(first, last)| Amounts::run(first, &last)).collect();
            assert_best(&intervals::pick(&runs, &cap.into(), &budget).unwrap(), &amounts, cap);
            assert_best(&dense::pick(&runs, &cap.into(), &budget).unwrap().unwrap(), &amounts, cap);
        }
    }

    #[test]
    fn many_large_amounts_are_filled_exactly() {
        let (mut random, budget) = (fastrand::Rng::with_seed(4), Budget::ample());
        let set = Set::of((0..500).map(|_| Int::new(random.i64(1..100_000_000)).into()).collect(), &budget)
            .unwrap();
        let cap = Int::new(12_345_678_901);
        let pick = pick(&set, &[], &cap, &budget).unwrap().value;
        let taken =
            Set::of(pick.runs.into_iter().map(|run| Set::Range(run).into()).collect(), &budget).unwrap();
        assert!(taken.members().all(|amount| set.contains(&amount, &mut budget.meter()).unwrap()));
        assert_eq!(taken.members().fold(Int::ZERO, |sum, amount| sum + amount.as_int().unwrap()), cap);
    }
}
