//! Lets several ways to an answer take turns, so that the cheapest decides the cost.
//!
//! Turns are measured in units of work, not in time, so the winner is the same on every run.

use pilewise_budget::{Budget, Stop};
use pilewise_proof::{Attempt, Found};
use pilewise_rules::{Basis, Fault};
use smallvec::SmallVec;

const FIRST_ALLOWANCE: u64 = 1 << 18;
/// A rival that starts over in each round wastes a seventh of its last turn.
const GROWTH: u64 = 8;
/// A conjecture waits this long, about a second, for an exact answer to overtake it.
const PATIENCE: u64 = 1 << 26;

/// Gives each rival its weight times the round's allowance, in order, until one answers. A rival
/// that declines, or that can't fit the limits, drops out; the last one left gets all there is.
pub fn race<Rival: Copy, T>(
    rivals: &[(Rival, u64)],
    budget: &Budget,
    mut run: impl FnMut(Rival, &Budget) -> Attempt<T>,
) -> Attempt<T> {
    let mut running: SmallVec<[(Rival, u64); 4]> = rivals.into();
    let (mut allowance, mut failure, mut conjecture) = (FIRST_ALLOWANCE, None, None::<Found<T>>);
    while !running.is_empty() {
        let (mut index, mut can_grow) = (0, false);
        while let Some(&(rival, weight)) = running.get(index) {
            let units = if conjecture.is_some() { PATIENCE } else { allowance.saturating_mul(weight) };
            let is_capped = (running.len() > 1 || conjecture.is_some()) && units < budget.work_left();
            let share = match (is_capped, &conjecture) {
                (true, Some(_)) => Some(budget.with_work(units).with_seconds(budget.seconds_left() / 2.0)),
                (true, None) => Some(budget.with_work(units)),
                (false, _) => None,
            };
            match run(rival, share.as_ref().unwrap_or(budget)) {
                Ok(Some(found)) if found.basis != Basis::Conjectured => return Ok(Some(found)),
                Ok(found) => conjecture = conjecture.or(found),
                Err(Fault::Stop(Stop::Work)) if conjecture.is_none() => {
                    can_grow |= is_capped;
                    index += 1;
                    continue;
                }
                Err(fault @ (Fault::Input(_) | Fault::Stop(Stop::Interrupted))) => return Err(fault),
                Err(_) if conjecture.is_some() => {}
                Err(fault) if budget.seconds_left() == 0.0 => return Err(fault),
                // A limit says more than "no method applies": the user can raise it.
                Err(fault) if !matches!(failure, Some(Fault::Stop(_))) => failure = Some(fault),
                Err(_) => {}
            }
            running.remove(index);
        }
        if !running.is_empty() && !can_grow && conjecture.is_none() {
            return Err(Stop::Work.into());
        }
        allowance = allowance.saturating_mul(GROWTH);
    }
    match (conjecture, failure) {
        (None, Some(fault)) => Err(fault),
        (conjecture, _) => Ok(conjecture),
    }
}

#[cfg(test)]
mod tests {
    use pilewise_proof::Warrant;

    use super::*;

    const EXACT: Warrant = Warrant::COMPUTED;

    fn costing(rival: (f64, Warrant), budget: &Budget) -> Attempt<f64> {
        budget.afford(rival.0)?;
        Ok(Some(Found { value: rival.0, basis: rival.1 }))
    }

    fn winner(rivals: &[(f64, Warrant)], budget: &Budget) -> Attempt<f64> {
        race(&rivals.iter().map(|rival| (*rival, 1)).collect::<Vec<_>>(), budget, costing)
    }

    #[test]
    fn the_cheaper_rival_wins_wherever_it_stands() {
        let found = winner(&[(1e12, EXACT), (1e8, EXACT)], &Budget::ample());
        assert_eq!(found, Ok(Some(Found::computed(1e8))));
    }

    #[test]
    fn a_conjecture_yields_to_an_exact_answer_in_reach() {
        let budget = Budget::ample();
        let guess = (1.0, Warrant::CONJECTURED);
        assert_eq!(winner(&[(1e7, EXACT), guess], &budget), Ok(Some(Found::computed(1e7))));
        assert_eq!(winner(&[(1e15, EXACT), guess], &budget).unwrap().unwrap().basis, Basis::Conjectured);
    }

    #[test]
    fn an_outer_allowance_ends_the_race() {
        let rivals = [(1e12, EXACT), (f64::INFINITY, EXACT), (1e13, EXACT)];
        assert_eq!(winner(&rivals, &Budget::ample().with_work(1 << 30)), Err(Stop::Work.into()));
    }
}
