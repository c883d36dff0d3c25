//! Forms over one range of any size, where all that they ask about repeats.
//!
//! The range falls into stretches, and each stretch into equal blocks in which the same choices
//! pass. So a few blocks are enumerated, and they stand for the rest.

mod closed;

use std::sync::Arc;

use pilewise_budget::{Budget, Stop};
use pilewise_proof::forms::{Periods, Repetition, Segment};
use pilewise_proof::{Attempt, Found, Period};
use pilewise_rules::{
    Core, Evaluator, Expr, Fault, Floors, Form, FormKind, Int, Measure, Player, Progression, Reply, Result,
    Set, Value,
};

use super::{enumerate, extent, infinite_list};
use crate::Method;
use crate::session::Session;

/// Shorter ranges are quicker to enumerate.
const SHORTEST: f64 = 4096.0;
/// Up to here, heaps are solved first, and a period is used only if it has turned up by then.
const IN_REACH: f64 = 4e9;

struct Blocks<'a> {
    form: &'a Form,
    session: &'a mut Session,
    budget: &'a Budget,
    degree: u32,
}

pub(super) fn answer(form: &Form, session: &mut Session, budget: &Budget) -> Attempt<Reply> {
    let [binder] = form.binders.as_slice() else { return Ok(None) };
    let Some(Set::Range(range)) = binder.domain.as_const().and_then(Value::as_set) else { return Ok(None) };
    let size = range.size().map_or(f64::INFINITY, |size| size.to_f64());
    if size < SHORTEST {
        return Ok(None);
    }
    let form = &closed::rewritten(form, session, budget)?;
    if !Repetition::may_hold(form, range)? {
        return Ok(None);
    }
    let in_reach = size <= IN_REACH && !form.may_end_early() && session.method != Method::Law;
    let glance = match in_reach.then(|| solve_heaps(form, size, session, budget)).transpose()? {
        Some(true) => Some(budget.with_work(size as u64 / 16)),
        _ => None,
    };
    let mut periods = InSession { session, budget: glance.as_ref().unwrap_or(budget) };
    let Found { value: Repetition { stretches, degree }, basis } =
        match Repetition::of(form, range, &mut periods) {
            Ok(Some(found)) => found,
            Err(Fault::Stop(_)) if glance.is_some() => return Ok(None),
            other => return other.map(|_| None),
        };
    if matches!(stretches.as_slice(), [only] if only.range.size().as_ref() == Some(&only.block)) {
        return Ok(None);
    }
    Ok(Blocks { form, session, budget, degree }.answer(&stretches)?.map(|value| Found { value, basis }))
}

struct InSession<'a> {
    session: &'a mut Session,
    budget: &'a Budget,
}

impl Periods for InSession<'_> {
    fn core(&mut self, settings: &[(usize, Value)]) -> Result<Arc<Core>> {
        Ok(self.session.planner(settings, self.budget)?.core().clone())
    }

    fn period(
        &mut self,
        settings: &[(usize, Value)],
        measure: Measure,
        starter: Option<Player>,
    ) -> Attempt<Period> {
        let turn = starter.unwrap_or(self.session.starter);
        self.session.planner(settings, self.budget)?.period_at_hand(measure, turn, self.budget)
    }
}

/// Whether the table could be made.
fn solve_heaps(form: &Form, size: f64, session: &mut Session, budget: &Budget) -> Result<bool> {
    match extent::prepare_tables(form, size, session, budget) {
        Ok(()) => Ok(true),
        Err(Fault::Stop(Stop::Time | Stop::Memory)) => budget.check().map(|()| false).map_err(Fault::from),
        Err(fault) => Err(fault),
    }
}

impl Blocks<'_> {
    fn answer(&mut self, stretches: &[Segment]) -> Result<Option<Reply>> {
        let value = match &self.form.kind {
            FormKind::Count => Some(self.count(stretches)?),
            FormKind::Sum => self.sum(stretches)?,
            FormKind::Smallest | FormKind::Largest => self.extreme(stretches)?,
            FormKind::List => Some(self.list(stretches)?),
            FormKind::Nth(place) => Some(self.nth(place, stretches)?),
            FormKind::Check => {
                for stretch in stretches {
                    let reply = self.over(FormKind::Check, stretch, &Int::ZERO, &stretch.block)?;
                    if reply.counterexample.is_some() {
                        return Ok(Some(reply));
                    }
                }
                Some(Value::Truth(true))
            }
        };
        Ok(value.map(Reply::from))
    }

    /// The form, as `kind`, over `count` members of the stretch after the first `skipped`.
    fn over(&mut self, kind: FormKind, stretch: &Segment, skipped: &Int, count: &Int) -> Result<Reply> {
        let Progression { first, step, .. } = &stretch.range;
        let first = skipped * step + first;
        let members = Set::range(first.clone(), Some((count - 1) * step + first), step.clone());
        let mut form = Form { kind, ..self.form.clone() };
        form.binders[0].domain = Expr::constant(members.into(), form.binders[0].domain.span);
        form.binders[0].until = None;
        // A remainder wraps only once in a block, so a long block may fall into stretches in its turn.
        if *count <= stretch.block
            && !form.filter.iter().chain([&form.body]).any(Expr::has_query)
            && let Some(found) = answer(&form, self.session, self.budget)?
        {
            return Ok(found.value);
        }
        enumerate::answer(&form, count.to_f64(), self.session, self.budget)
    }

    fn number_over(&mut self, kind: FormKind, stretch: &Segment, skipped: &Int, count: &Int) -> Result<Int> {
        Ok(self.over(kind, stretch, skipped, count)?.value.as_int().cloned().unwrap_or_default())
    }

    /// How many pass in one block, and in all; `None` for infinitely many.
    fn passing(&mut self, stretch: &Segment) -> Result<(Int, Option<Int>)> {
        let each = self.number_over(FormKind::Count, stretch, &Int::ZERO, &stretch.block)?;
        let all = match stretch.blocks() {
            Some((blocks, rest)) => {
                Some(blocks * &each + self.number_over(FormKind::Count, stretch, &Int::ZERO, &rest)?)
            }
            None => each.is_zero().then_some(Int::ZERO),
        };
        Ok((each, all))
    }

    fn count(&mut self, stretches: &[Segment]) -> Result<Value> {
        let mut count = Int::ZERO;
        for stretch in stretches {
            let (_, Some(all)) = self.passing(stretch)? else { return Ok(Value::Infinite) };
            count = count + all;
        }
        Ok(count.into())
    }

    fn nth(&mut self, place: &Expr, stretches: &[Segment]) -> Result<Value> {
        let mut before = Evaluator::new(self.budget).with_oracle(self.session).place(place)? - 1;
        for stretch in stretches {
            match self.passing(stretch)? {
                (_, Some(all)) if all <= before => before = before - all,
                (each, _) => {
                    let within = FormKind::Nth(Expr::number(before.mod_floor(&each) + 1, place.span));
                    return Ok(self
                        .over(within, stretch, &(before.div_floor(&each) * &stretch.block), &stretch.block)?
                        .value);
                }
            }
        }
        Ok(Value::None)
    }

    fn list(&mut self, stretches: &[Segment]) -> Result<Value> {
        let Value::Int(count) = self.count(stretches)? else { return Err(infinite_list(self.form)) };
        let _lease = self.budget.lease((count.to_f64() * 2.0 * size_of::<Value>() as f64) as u64)?;
        let mut items = Vec::new();
        for stretch in stretches {
            if let (Some(size), false) = (stretch.range.size(), self.passing(stretch)?.0.is_zero()) {
                let stride = if stretch.block.to_f64() < SHORTEST { &size } else { &stretch.block };
                let mut done = Int::ZERO;
                while done < size {
                    let part = self
                        .over(FormKind::List, stretch, &done, &(&size - &done).min(stride.clone()))?
                        .value;
                    items.extend_from_slice(part.as_list().unwrap_or_default());
                    done = done + stride;
                }
            }
        }
        Ok(Value::List(items.into()))
    }

    /// The sums of the blocks are a polynomial S(t), so the first T add up to Σ ΔᵏS(0)·C(T, k + 1).
    fn sum(&mut self, stretches: &[Segment]) -> Result<Option<Value>> {
        let mut sum = Int::ZERO;
        for stretch in stretches {
            let samples = stretch
                .blocks()
                .map_or(u64::MAX, |(blocks, _)| blocks.to_u64().unwrap_or(u64::MAX))
                .min(u64::from(self.degree) + 1);
            let mut sums = Vec::new();
            for block in 0..samples {
                sums.push(self.number_over(
                    FormKind::Sum,
                    stretch,
                    &(&stretch.block * block as i64),
                    &stretch.block,
                )?);
            }
            let Some((blocks, rest)) = stretch.blocks() else {
                return Ok(match (self.is_never_negative(stretch)?, sums.iter().all(Int::is_zero)) {
                    (true, true) => Some(sum.into()),
                    (true, false) => Some(Value::Infinite),
                    (false, _) => None,
                });
            };
            let mut binomial = Int::ONE;
            for order in 0..samples as i64 {
                binomial = (binomial * (&blocks - order)).div_floor(&Int::new(order + 1));
                sum = pilewise_rules::arith(pilewise_rules::Arith::Add, &sum, &(&sums[0] * &binomial))?;
                sums = sums.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
            }
            sum = sum + self.number_over(FormKind::Sum, stretch, &(blocks * &stretch.block), &rest)?;
        }
        Ok(Some(sum.into()))
    }

    /// Whether no term of an endless stretch is negative, so that its sum has one meaning.
    fn is_never_negative(&mut self, stretch: &Segment) -> Result<bool> {
        let mut floors = Floors::default();
        floors.bind(
            self.form.binders[0].slot,
            &Expr::constant(Set::Range(stretch.range.clone()).into(), self.form.body.span),
        );
        Ok(match self.over(FormKind::Smallest, stretch, &Int::ZERO, &stretch.block)?.value {
            Value::Int(least) if self.degree == 0 => !least.is_negative(),
            Value::Int(_) => floors.of(&self.form.body).is_some_and(|floor| !floor.is_negative()),
            _ => true,
        })
    }

    /// Along each residue the body is linear, so its extreme is in the first or the last block.
    fn extreme(&mut self, stretches: &[Segment]) -> Result<Option<Value>> {
        let (kind, is_largest) = (self.form.kind.clone(), matches!(self.form.kind, FormKind::Largest));
        let mut candidates = Vec::new();
        for stretch in stretches {
            let early = self.over(kind.clone(), stretch, &Int::ZERO, &stretch.block)?.value;
            if early == Value::None {
                continue;
            }
            candidates.push(early);
            if !is_largest && self.form.yields_names() {
                break;
            }
            let trend = Floors::default()
                .trend(&self.form.body, pilewise_rules::Var::Slot(self.form.binders[0].slot));
            match (stretch.range.size(), trend, is_largest) {
                _ if self.degree == 0 => {}
                (Some(size), ..) => candidates
                    .push(self.over(kind.clone(), stretch, &(size - &stretch.block), &stretch.block)?.value),
                (None, pilewise_rules::Trend::Up { for_ever: true }, true) => {
                    return Ok(Some(Value::Infinite));
                }
                (None, pilewise_rules::Trend::Up { .. }, false)
                | (None, pilewise_rules::Trend::Down { .. }, true) => {}
                (None, ..) => return Ok(None),
            }
        }
        Ok(Some(
            if is_largest { candidates.into_iter().max() } else { candidates.into_iter().min() }
                .unwrap_or(Value::None),
        ))
    }
}
