//! Counts and sums over positions of several heaps, from how many sizes have each Grundy value.

mod draws;
mod histogram;
#[cfg(test)]
mod tests;

use draws::{Draws, Source};
use histogram::Values;
use num_bigint::BigInt;
use num_traits::Zero;
use pilewise_budget::Budget;
use pilewise_heaps::{Group, count_by_xor, count_partitions_by_xor};
use pilewise_proof::{Attempt, Found};
use pilewise_rules::{
    Arguments, Evaluator, Expr, ExprKind, Fault, Form, FormKind, Function, Int, Last, MAX_BITS, Oracle,
    Query, Reply, Result, Set, Value, Var,
};

use crate::session::Session;

/// A first name that is not a heap is gone through one by one, if it has no more values than this.
const MOST_OUTER: f64 = 1e4;

pub(super) fn answer(form: &Form, session: &mut Session, budget: &Budget) -> Attempt<Reply> {
    if !matches!(form.kind, FormKind::Count | FormKind::Sum) {
        return Ok(None);
    }
    match total(form, session, budget) {
        // The mistake may lie where the question never goes, which enumeration can tell.
        Err(Fault::Input(_) | Fault::Unknown(_)) => Ok(None),
        total => {
            Ok(total?.filter(Int::is_within_limit).map(|total| Found::computed(Value::Int(total).into())))
        }
    }
}

fn total(form: &Form, session: &mut Session, budget: &Budget) -> Result<Option<Int>> {
    if let Some(draws) = Draws::of(form) {
        return over_draws(form, &draws, session, budget);
    }
    let [outer, _, ..] = form.binders.as_slice() else { return Ok(None) };
    let few = |set: &&Set| set.size_at_least() <= MOST_OUTER;
    let Some(members) = outer.domain.as_const().and_then(Value::as_set).filter(few) else { return Ok(None) };
    let mut sum = Int::ZERO;
    for member in members.members() {
        budget.spend(1000)?;
        let inner = Form { binders: form.binders[1..].to_vec(), ..form.clone() };
        let mut whole = Expr { kind: ExprKind::Form(inner.into()), ..form.body.clone() };
        let member = Expr::constant(member, outer.domain.span);
        whole.substitute(&|name| (name == Var::Slot(outer.slot)).then(|| member.clone()));
        whole.children_mut().into_iter().try_for_each(|part| part.fold(budget))?;
        let ExprKind::Form(inner) = &whole.kind else { return Ok(None) };
        let Some(part) = total(inner, session, budget)? else { return Ok(None) };
        sum = sum + part;
    }
    Ok(Some(sum))
}

fn over_draws(form: &Form, draws: &Draws, session: &mut Session, budget: &Budget) -> Result<Option<Int>> {
    let Some(settings) = draws.query.constant_settings() else { return Ok(None) };
    let misere = session.rules.last == Last::Loses;
    let Some(mut values) = Values::new(session, settings, draws.heaps(), budget)? else { return Ok(None) };
    let (mut groups, mut parts) = (Vec::new(), None);
    for source in &draws.sources {
        match source {
            Source::Drawn(sizes, draw, heaps) => {
                let histogram = match draws.heaps() {
                    // One heap alone is no quicker this way than by its period, but for a closed form.
                    Some(1) if draws.asks_grundy => None,
                    Some(1) => values.closed_histogram(sizes)?,
                    _ => values.histogram(sizes)?,
                };
                let Some(histogram) = histogram else { return Ok(None) };
                groups.push(Group { histogram, draw: *draw, heaps: *heaps });
            }
            Source::Partitions(total) => {
                let Some(of_parts) = values.up_to(*total)? else { return Ok(None) };
                parts = Some(of_parts);
            }
        }
    }
    if groups.iter().map(|group| group.most_bits() as f64).sum::<f64>() > 2.0 * MAX_BITS as f64 {
        return Ok(None);
    }
    // The positions whose values are all below `bound`, by their xor.
    let counts_below = |bound: usize| -> Result<Vec<BigInt>> {
        let mut groups = groups.clone();
        groups.iter_mut().for_each(|group| group.histogram.truncate(bound));
        if let Some(parts) = &parts {
            let allowed: Vec<_> =
                parts.iter().map(|&value| ((value as usize) < bound).then_some(value)).collect();
            let histogram = count_partitions_by_xor(&allowed, budget)?;
            groups.push(Group { histogram, draw: pilewise_heaps::Draw::Tuple, heaps: 1 });
        }
        Ok(count_by_xor(&groups, budget)?)
    };
    let mut counts = counts_below(usize::MAX)?;
    if misere {
        // With no value above 1, the xors 0 and 1 change places.
        let small = counts_below(2)?;
        let surplus = &small[0] - small.get(1).unwrap_or(&BigInt::ZERO);
        counts.resize(counts.len().max(2), BigInt::ZERO);
        counts[0] -= &surplus;
        counts[1] += surplus;
    }
    let mut total = BigInt::ZERO;
    for (xor, count) in counts.iter().enumerate().filter(|(_, count)| !count.is_zero()) {
        budget.spend(64)?;
        let mut position = KnownValue(xor);
        let mut evaluator = Evaluator::new(budget).with_oracle(&mut position);
        if draws.tests.iter().try_fold(true, |all, test| Ok::<_, Fault>(all && evaluator.truth(test)?))? {
            let term =
                if matches!(form.kind, FormKind::Sum) { evaluator.number(&draws.body)? } else { Int::ONE };
            total += count * term.to_big();
        }
    }
    Ok(Some(total.into()))
}

/// Answers for a position that loses if this value is 0.
struct KnownValue(usize);

impl Oracle for KnownValue {
    fn query(&mut self, query: &Query, _: &Arguments, _: &Budget) -> Result<Value> {
        Ok(match query.function {
            Function::Win => Value::Truth(self.0 != 0),
            Function::Lose => Value::Truth(self.0 == 0),
            Function::Draw => Value::Truth(false),
            _ => Value::Int(self.0.into()),
        })
    }

    fn form(&mut self, form: &Form, params: &[Value], slots: &[Value], budget: &Budget) -> Result<Value> {
        Ok(Evaluator::new(budget)
            .with_params(params)
            .with_slots(slots)
            .with_oracle(self)
            .enumerate(form)?
            .value)
    }
}
