//! One move of the rules as a set of amounts and the heaps that it may leave.

use std::sync::Arc;

use pilewise_budget::{Budget, Lease};
use pilewise_heaps::{Amounts, HeapGame, Interval};
use pilewise_rules::{Evaluator, Fault, Form, Int, Part, Result, Set, Value, Var};

use super::shape::Shape;

/// A finite set of more scattered amounts than this is listed only as far as it is needed.
const MOST_LISTED: f64 = 4e6;
/// So is a set with an amount past this, which no table will reach.
const GREATEST_LISTED: i64 = 1 << 62;

#[derive(Debug)]
pub struct Family {
    pub choices: Choices,
    /// Only the choices within these bounds are amounts.
    pub least: Int,
    pub most: Option<Int>,
    pub shape: Shape,
    /// How many heaps take the place of the old one, counting empty ones.
    pub heaps: usize,
    /// Whether the rule comes to a split with the smaller heap first before its mirror image.
    pub ascending: bool,
}

#[derive(Debug)]
pub enum Choices {
    /// Each member, plus the number.
    Shifted(Arc<Set>, Int),
    /// A `list` form. Only its binders' `until` may mention the heap.
    Listed(Box<Form>),
}

/// The amounts of each family, and the game that they make.
pub struct Listing {
    pub amounts: Vec<Amounts>,
    pub game: HeapGame,
    _lease: Lease,
}

impl Family {
    /// The first and the last amount, if it has just those from the one to the other.
    fn as_run(&self) -> Option<(Int, Option<Int>)> {
        let Choices::Shifted(set, shift) = &self.choices else { return None };
        let (first, last) = match &**set {
            Set::Range(range) if range.step == Int::ONE => (range.first.clone(), range.last.clone()),
            Set::Listed(members) if members.len() > 64 => return None,
            set => {
                set.runs().filter(|runs| runs.len() == 1)?.pop().map(|(first, last)| (first, Some(last)))?
            }
        };
        let last = last.map(|last| last + shift).into_iter().chain(self.most.clone()).min();
        Some(((first + shift).max(self.least.clone()), last))
    }

    /// Whether the two are written alike.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let same_choices = match (&self.choices, &other.choices) {
            (Choices::Shifted(a, by), Choices::Shifted(b, also_by)) => a == b && by == also_by,
            (Choices::Listed(a), Choices::Listed(b)) => {
                let parts = |form: &Form| {
                    Vec::from_iter(
                        form.binders
                            .iter()
                            .map(|binder| &binder.domain)
                            .chain(&form.filter)
                            .chain([&form.body])
                            .cloned(),
                    )
                };
                let slots = |form: &Form| Vec::from_iter(form.binders.iter().map(|binder| binder.slot));
                let (own, others) = (parts(a), parts(b));
                slots(a) == slots(b)
                    && own.len() == others.len()
                    && own.iter().zip(&others).all(|(a, b)| a.is_same(b))
            }
            _ => false,
        };
        same_choices && (&self.least, &self.most, self.shape) == (&other.least, &other.most, other.shape)
    }

    /// Whether all its amounts can be listed at once.
    fn is_finite(&self) -> bool {
        let is_small = |last: Option<&Int>| last.is_some_and(|last| *last <= Int::new(GREATEST_LISTED));
        match (&self.choices, self.as_run()) {
            (_, Some((_, last))) => is_small(last.as_ref()),
            (Choices::Shifted(..), _)
                if self.most.as_ref().is_some_and(|most| most.to_f64() <= MOST_LISTED) =>
            {
                true
            }
            (Choices::Shifted(set, shift), _) => {
                let last = set.greatest().and_then(|last| Some(last.as_int()? + shift));
                is_small(last.as_ref()) && (set.size_at_least() <= MOST_LISTED || set.runs().is_some())
            }
            (Choices::Listed(form), _) => {
                let size = |binder: &pilewise_rules::Binder| match binder
                    .domain
                    .as_const()
                    .and_then(Value::as_set)
                {
                    Some(set) => set.size_at_least(),
                    None if binder.domain.may_be_endless() => f64::INFINITY,
                    None => 1.0,
                };
                form.binders.iter().map(size).product::<f64>() <= MOST_LISTED
            }
        }
    }

    /// Adds the amounts below `horizon` to `runs`, or all of them. False if one is out of reach.
    fn list(
        &self,
        horizon: Option<u64>,
        runs: &mut Vec<(u64, u64)>,
        lease: &mut Lease,
        budget: &Budget,
    ) -> Result<bool> {
        let most = horizon.map(|horizon| Int::from(horizon) - 1).into_iter().chain(self.most.clone()).min();
        let mut meter = budget.meter();
        let mut add = |first: Int, last: Int| -> Result<bool> {
            meter.tick(16)?;
            let first = first.max(self.least.clone());
            let last = most.iter().fold(last, |last, most| last.min(most.clone()));
            if first <= last {
                let Some(run) = first.to_u64().zip(last.to_u64()) else { return Ok(false) };
                lease.make_room(runs, 1)?;
                runs.push(run);
            }
            Ok(true)
        };
        let mut fits = true;
        match &self.choices {
            Choices::Shifted(set, shift) => {
                let parts = if let Set::Union(parts) = &**set { parts } else { std::slice::from_ref(&**set) };
                for part in parts {
                    if let Set::Range(range) = part
                        && range.step == Int::ONE
                        && let Some(last) = range.last.as_ref().map(|last| last + shift).or(most.clone())
                    {
                        fits &= add(&range.first + shift, last)?;
                        continue;
                    }
                    for member in part.members() {
                        let Some(amount) = member.as_int().map(|member| member + shift) else {
                            return Ok(false);
                        };
                        if most.as_ref().is_some_and(|most| amount > *most) {
                            break;
                        }
                        fits &= add(amount.clone(), amount)?;
                    }
                }
            }
            Choices::Listed(form) => {
                // Any amount that is legal at a heap below the horizon is legal at this one too.
                let heap = Part::heap(horizon.map_or(Int::ZERO, |horizon| Int::from(horizon) + 3));
                let mut form = Form::clone(form);
                for binder in form.binders.iter_mut().filter(|_| horizon.is_none()) {
                    binder.until.take_if(|until| until.mentions(Var::Pile(0)));
                }
                let listed = match Evaluator::new(budget).with_part(&heap).enumerate(&form) {
                    // A mistake counts only where it is reached, which search can tell.
                    Err(Fault::Input(_)) => return Ok(false),
                    listed => listed?.value,
                };
                for member in listed.as_list().unwrap_or_default() {
                    let Some(amount) = member.as_int() else { return Ok(false) };
                    fits &= add(amount.clone(), amount.clone())?;
                }
            }
        }
        Ok(fits)
    }
}

pub(super) fn are_finite(families: &[Family]) -> bool {
    families.iter().all(Family::is_finite)
}

/// Whether each move is just "take one of these amounts".
pub(super) fn are_subtraction(families: &[Family]) -> bool {
    families
        .iter()
        .all(|Family { shape, .. }| shape.leaves_none() && shape.leaves_one() && shape.splits().is_none())
}

/// The game as one run of amounts of any size, if it is that.
pub(super) fn interval(families: &[Family]) -> Option<Interval> {
    let is_plain = are_subtraction(families) && families.iter().all(|family| family.heaps == 1);
    let mut runs = families.iter().map(Family::as_run).collect::<Option<Vec<_>>>().filter(|_| is_plain)?;
    runs.retain(|(first, last)| last.as_ref().is_none_or(|last| first <= last));
    runs.sort();
    let (least, mut most) = runs.first()?.clone();
    for (first, last) in runs {
        if most.as_ref().is_some_and(|most| first > most + 1) {
            return None;
        }
        most = most.zip(last).map(|(most, last)| most.max(last));
    }
    Some(Interval { least: least.to_big(), most: most.map(|most| most.to_big()) })
}

/// `None` if some amount can't be worked out.
pub(super) fn list(families: &[Family], horizon: Option<u64>, budget: &Budget) -> Result<Option<Listing>> {
    let mut lease = budget.lease(0)?;
    let mut amounts = Vec::new();
    for family in families {
        let mut runs = Vec::new();
        if !family.list(horizon, &mut runs, &mut lease, budget)? {
            return Ok(None);
        }
        // The game has each run up to twice, and each table a copy of the game.
        lease.grow(4 * size_of_val(runs.as_slice()) as u64)?;
        amounts.push(Amounts::from_runs(runs));
    }
    let union = |leaves: fn(Shape) -> bool| {
        let chosen = families.iter().zip(&amounts).filter(|(family, _)| leaves(family.shape));
        Amounts::from_runs(chosen.flat_map(|(_, amounts)| amounts.runs()).copied().collect())
    };
    let game = HeapGame {
        leave_none: union(Shape::leaves_none),
        leave_one: union(Shape::leaves_one),
        leave_two: union(|shape| shape.splits().is_some()),
        unequal: families.iter().any(|family| family.shape.splits() == Some(true)),
        horizon,
    };
    Ok(Some(Listing { amounts, game, _lease: lease }))
}
