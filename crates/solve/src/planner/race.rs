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
    let mut running: SmallVec<[(Rival, u64); 6]> = rivals.into();
    let (mut allowance, mut best) = (FIRST_ALLOWANCE, Fallback::Nothing);
    while !running.is_empty() {
        let (mut index, mut can_grow) = (0, false);
        while let Some(&(rival, weight)) = running.get(index) {
            let share = best.share(allowance.saturating_mul(weight), running.len() > 1, budget);
            match run(rival, share.as_ref().unwrap_or(budget)) {
                Ok(Some(found)) if found.basis != Basis::Conjectured => return Ok(Some(found)),
                Err(fault @ (Fault::Input(_) | Fault::Stop(Stop::Interrupted))) => return Err(fault),
                Err(Fault::Stop(Stop::Work)) if !best.is_conjecture() => {
                    can_grow |= share.is_some();
                    index += 1;
                }
                Err(fault) if !best.is_conjecture() && budget.seconds_left() == 0.0 => return Err(fault),
                parting => {
                    best = best.or(parting);
                    running.remove(index);
                }
            }
        }
        if !running.is_empty() && !can_grow && !best.is_conjecture() {
            return Err(Stop::Work.into());
        }
        allowance = allowance.saturating_mul(GROWTH);
    }
    match best {
        Fallback::Nothing => Ok(None),
        Fallback::Failure(fault) => Err(fault),
        Fallback::Conjecture(found) => Ok(Some(found)),
    }
}

/// The best that the rivals who dropped out have left.
enum Fallback<T> {
    Nothing,
    Failure(Fault),
    Conjecture(Found<T>),
}

impl<T> Fallback<T> {
    fn is_conjecture(&self) -> bool {
        matches!(self, Self::Conjecture(_))
    }

    /// A conjecture says most. A limit says more than "no method applies": the user can raise it.
    fn or(self, parting: Attempt<T>) -> Self {
        match (self, parting) {
            (first @ Self::Conjecture(_), _)
            | (first, Ok(None))
            | (first @ Self::Failure(Fault::Stop(_)), Err(_)) => first,
            (_, Ok(Some(found))) => Self::Conjecture(found),
            (_, Err(fault)) => Self::Failure(fault),
        }
    }

    /// The budget for one turn, or `None` if the rival may have all there is.
    fn share(&self, units: u64, has_rivals: bool, budget: &Budget) -> Option<Budget> {
        match self.is_conjecture() {
            true => (PATIENCE < budget.work_left())
                .then(|| budget.with_work(PATIENCE).with_seconds(budget.seconds_left() / 2.0)),
            false => (has_rivals && units < budget.work_left()).then(|| budget.with_work(units)),
        }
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
