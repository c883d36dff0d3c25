//! `count`, `sum` and their relatives, by going through every choice of the bound names.

use std::ops::ControlFlow;

use pilewise_budget::Lease;

use super::operators::{limited, order};
use super::{Evaluator, expected};
use crate::{Binder, Diagnostic, Form, FormKind, Int, Result, Set, Value};

/// The value of a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub value: Value,
    /// For a `check` that fails: a value for each binder.
    pub counterexample: Option<Vec<Value>>,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, counterexample: None }
    }
}

pub(crate) type Flow = Result<ControlFlow<()>>;

#[derive(Clone, Copy, PartialEq)]
enum Walk {
    /// Every choice is needed, so one that can't end in time is refused at once.
    Whole,
    Upwards,
    Downwards,
}

impl Evaluator<'_> {
    /// Works out a form itself, even where there is an oracle. Forms inside it go to the oracle.
    pub fn enumerate(&mut self, form: &Form) -> Result<Reply> {
        let go_on = ControlFlow::Continue(());
        Ok(Reply::from(match &form.kind {
            FormKind::Count => {
                let mut count = 0_u64;
                self.each(form, Walk::Whole, &mut |_| {
                    count += 1;
                    Ok(go_on)
                })?;
                Value::Int(count.into())
            }
            FormKind::Sum => {
                let mut sum = Int::ZERO;
                self.each(form, Walk::Whole, &mut |this| {
                    sum = limited(this.number(&form.body)? + &sum)?;
                    Ok(go_on)
                })?;
                Value::Int(sum)
            }
            FormKind::List => {
                let (mut items, mut lease) = (Vec::new(), self.meter.budget().lease(0)?);
                self.each(form, Walk::Whole, &mut |this| {
                    push_item(&mut items, this.value(&form.body)?, &mut lease)?;
                    Ok(go_on)
                })?;
                Value::List(items.into())
            }
            FormKind::Smallest => self.extreme(form, Walk::Upwards)?,
            FormKind::Largest => self.extreme(form, Walk::Downwards)?,
            FormKind::Nth(place) => {
                let mut left = self.place(place)?;
                let mut found = Value::None;
                self.each(form, Walk::Upwards, &mut |this| {
                    left = &left - 1;
                    if !left.is_zero() {
                        return Ok(go_on);
                    }
                    found = this.value(&form.body)?;
                    Ok(ControlFlow::Break(()))
                })?;
                found
            }
            FormKind::Check => {
                let mut counterexample = None;
                self.each(form, Walk::Upwards, &mut |this| {
                    if this.truth(&form.body)? {
                        return Ok(go_on);
                    }
                    counterexample =
                        Some(form.binders.iter().map(|binder| this.slots[binder.slot].clone()).collect());
                    Ok(ControlFlow::Break(()))
                })?;
                return Ok(Reply { value: Value::Truth(counterexample.is_none()), counterexample });
            }
        }))
    }

    /// The K of `nth K`.
    pub fn place(&mut self, expr: &crate::Expr) -> Result<Int> {
        match self.number(expr)? {
            place if place.is_positive() => Ok(place),
            place => {
                let message = format!("`nth` counts from 1, but this is {place}");
                Err(Diagnostic::new(message).at(expr.span).help("the first is `nth 1 of`").into())
            }
        }
    }

    fn extreme(&mut self, form: &Form, direction: Walk) -> Result<Value> {
        let beats =
            |order: std::cmp::Ordering| order.is_ne() && order.is_gt() == (direction == Walk::Downwards);
        // Sets ascend, so where the names themselves are wanted, the first that passes is the answer.
        let sorted = form.may_end_early();
        let mut extreme: Option<Value> = None;
        self.each(form, if sorted { direction } else { Walk::Whole }, &mut |this| {
            let value = this.value(&form.body)?;
            let rival = extreme.as_ref().unwrap_or(&value);
            let order = order(&value, rival, &mut this.meter).map_err(|fault| fault.or_at(form.body.span))?;
            if extreme.is_none() || beats(order) {
                extreme = Some(value);
            }
            Ok(if sorted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(extreme.unwrap_or(Value::None))
    }

    /// Calls `visit` for each choice that passes the filter.
    fn each(&mut self, form: &Form, walk: Walk, visit: &mut dyn FnMut(&mut Self) -> Flow) -> Result<()> {
        self.each_from(form, &form.binders, walk, visit).map(drop)
    }

    /// Calls `visit` with the bound names of each choice that passes the filter, until it breaks.
    pub fn each_choice(
        &mut self,
        form: &Form,
        visit: &mut dyn FnMut(Vec<Value>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.each(form, Walk::Upwards, &mut |this| {
            Ok(visit(form.binders.iter().map(|binder| this.slots[binder.slot].clone()).collect()))
        })
    }

    fn each_from(
        &mut self,
        form: &Form,
        binders: &[Binder],
        walk: Walk,
        visit: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let Some((binder, inner)) = binders.split_first() else {
            let passes = form.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter))?;
            return if passes { visit(self) } else { Ok(ControlFlow::Continue(())) };
        };
        let domain = self.value(&binder.domain)?;
        let budget = self.meter.budget();
        let mut body = |this: &mut Self| this.each_from(form, inner, walk, visit);
        if let (Some(set), None) = (domain.as_set(), &binder.until)
            && (walk == Walk::Whole && set.size_at_least() > 1e4
                || walk == Walk::Downwards && set.is_endless())
        {
            budget.afford(set.size_at_least())?;
        }
        if walk != Walk::Downwards {
            return self.bind_each(binder, &domain, &mut body);
        }
        if let Some(members) = domain.as_set().and_then(Set::members_descending) {
            return self.bind_members(binder.slot, members, &mut body);
        }
        let (mut members, mut lease) = (Vec::new(), budget.lease(0)?);
        let _ = self.bind_each(binder, &domain, &mut |this| {
            push_item(&mut members, this.slots[binder.slot].clone(), &mut lease)?;
            Ok(ControlFlow::Continue(()))
        })?;
        self.bind_members(binder.slot, members.into_iter().rev(), &mut body)
    }

    /// Runs `body` with the binder set to each member of `domain`, as far as its `until` allows.
    pub(crate) fn bind_each(
        &mut self,
        binder: &Binder,
        domain: &Value,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let members =
            domain.members().ok_or_else(|| expected("a set or a list", domain, binder.domain.span))?;
        let Some(until) = &binder.until else { return self.bind_members(binder.slot, members, body) };
        let mut flow = ControlFlow::Continue(());
        let _ = self.bind_members(binder.slot, members, &mut |this| {
            if this.truth(until)? {
                return Ok(ControlFlow::Break(()));
            }
            flow = body(this)?;
            Ok(flow)
        })?;
        Ok(flow)
    }

    fn bind_members(
        &mut self,
        slot: usize,
        members: impl Iterator<Item = Value>,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        for member in members {
            self.meter.tick(3 + member.heap_bytes() / 16)?;
            if let Value::Int(number) = &member {
                limited(number.clone())?;
            }
            self.set_slot(slot, member);
            if body(self)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn push_item(items: &mut Vec<Value>, item: Value, lease: &mut Lease) -> Result<()> {
    lease.make_room(items, 1)?;
    // The finished list is copied once, and the item may own memory of its own.
    lease.grow(size_of::<Value>() as u64 + item.heap_bytes())?;
    items.push(item);
    Ok(())
}
