//! The engine for a subset sum: the unused amounts with the greatest total that the piles allow.

mod dense;
mod intervals;
mod progression;

use pilewise_budget::Budget;
use pilewise_proof::subset_sum::SubsetSum;
use pilewise_proof::{Attempt, Found, Theorem, Warrant};
use pilewise_rules::{Diagnostic, Evaluator, Int, Part, Position, Progression, Result, Set, Value};
use progression::Ladder;
use smallvec::SmallVec;

use super::{Engine, Spree};

pub struct SubsetEngine {
    pub game: Theorem<SubsetSum>,
    pub params: SmallVec<[Value; 2]>,
}

/// The amounts of a best play, as ascending runs that share no amount.
struct Pick {
    total: Int,
    runs: Vec<Progression>,
}

impl SubsetEngine {
    /// The amounts, the most that they may add up to, and what the best total rests on: one range has a closed form.
    fn problem(&self, start: &Part, budget: &Budget) -> Result<(Set, Int, Warrant)> {
        let amounts = self.game.amounts(&self.params, budget)?;
        let cap = self.game.piles.iter().map(|&pile| &start.piles[pile]).min().cloned().unwrap_or_default();
        let is_closed = matches!(amounts, Set::Range(_)) && start.used.is_empty();
        Ok((amounts, cap, if is_closed { self.game.basis() } else { Warrant::COMPUTED }))
    }

    /// The piles once `total` is taken.
    fn after(&self, start: &Part, total: &Int) -> Part {
        let mut end = Part { piles: start.piles.clone(), ..Part::default() };
        for &pile in &self.game.piles {
            end.piles[pile] = &end.piles[pile] - total;
        }
        end
    }
}

impl Engine for SubsetEngine {
    fn method(&self) -> String {
        "the greatest sum of distinct amounts that the piles allow".into()
    }

    fn best(&mut self, position: &Position, budget: &Budget) -> Attempt<Option<Int>> {
        let [start] = position.parts.as_slice() else { return Ok(None) };
        let (amounts, cap, basis) = self.problem(start, budget)?;
        let total = match &amounts {
            Set::Range(range) if start.used.is_empty() => Ladder::within(range, &cap).best(&cap, budget)?.0,
            _ => pick(&amounts, &start.used, &cap, budget)?.total,
        };
        let end = self.after(start, &total);
        let value =
            Evaluator::new(budget).with_params(&self.params).with_part(&end).number(&self.game.goal)?;
        Ok(Some(Found { value: Some(value), basis }))
    }

    fn line(&mut self, position: &Position, budget: &Budget) -> Attempt<Vec<Spree>> {
        let [start] = position.parts.as_slice() else { return Ok(None) };
        let ((amounts, cap, basis), mut total) = (self.problem(start, budget)?, Int::ZERO);
        let spree = |amounts: Progression| {
            let (count, last) =
                (amounts.size().unwrap_or_default(), amounts.last.clone().unwrap_or_default());
            total = &total + &((&amounts.first + &last) * &count).div_floor(&Int::new(2));
            Spree { amounts, piles: self.game.piles.clone(), leaves: self.after(start, &total).piles }
        };
        Ok(Some(Found {
            value: pick(&amounts, &start.used, &cap, budget)?.runs.into_iter().map(spree).collect(),
            basis,
        }))
    }
}

/// The unused amounts with the greatest total up to `cap`.
fn pick(amounts: &Set, used: &[Int], cap: &Int, budget: &Budget) -> Result<Pick> {
    if let (Set::Range(range), []) = (amounts, used) {
        let amounts = Ladder::within(range, cap);
        let (total, count) = amounts.best(cap, budget)?;
        return Ok(Pick { runs: amounts.reaching(&total, &count), total });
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
            if found.total == *cap {
                return Ok(found);
            }
            plenty = &sum * &sum;
        }
    }
    pick_unused(runs, used, cap, budget)
}

fn pick_unused(mut runs: Vec<(Int, Int)>, used: &[Int], cap: &Int, budget: &Budget) -> Result<Pick> {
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
    Ok(pick)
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
    let runs: Vec<Ladder> = runs.into_iter().map(|(first, last)| Ladder::run(first, &last)).collect();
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
            assert_best(&pick(&set, &used, &cap.into(), &budget).unwrap(), &amounts, cap);

            let all = Set::Listed(amounts.iter().map(|n| Int::new(*n).into()).collect());
            let runs: Vec<Ladder> =
                all.runs().unwrap().into_iter().map(|(first, last)| Ladder::run(first, &last)).collect();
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
        let pick = pick(&set, &[], &cap, &budget).unwrap();
        let taken =
            Set::of(pick.runs.into_iter().map(|run| Set::Range(run).into()).collect(), &budget).unwrap();
        assert!(taken.members().all(|amount| set.contains(&amount, &mut budget.meter()).unwrap()));
        assert_eq!(taken.members().fold(Int::ZERO, |sum, amount| sum + amount.as_int().unwrap()), cap);
    }
}
