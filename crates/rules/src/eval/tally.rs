//! What a form has gathered from the choices that passed so far.

use std::ops::ControlFlow;

use pilewise_budget::Lease;

use super::Evaluator;
use super::operators::{limited, order};
use crate::{Form, FormKind, Int, Result, Value};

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

pub struct Tally {
    /// The count, the sum, or how many `nth` has still to skip.
    number: Int,
    /// The extreme so far, or the one that `nth` wants.
    chosen: Option<Value>,
    /// The list, or the counterexample.
    items: Vec<Value>,
    lease: Lease,
    ends_early: bool,
}

impl Tally {
    pub fn new(form: &Form, evaluator: &mut Evaluator) -> Result<Self> {
        let number =
            if let FormKind::Nth(place) = &form.kind { evaluator.place(place)? - 1 } else { Int::ZERO };
        let lease = evaluator.meter.budget().lease(0)?;
        Ok(Self { number, chosen: None, items: Vec::new(), lease, ends_early: form.may_end_early() })
    }

    /// Takes the choice that `evaluator` holds, and breaks once the answer is known. Where a form
    /// may end early, choices must come in its order: downwards for `largest`.
    pub fn add(&mut self, form: &Form, evaluator: &mut Evaluator) -> Result<ControlFlow<()>> {
        match &form.kind {
            FormKind::Count => self.add_count(1),
            FormKind::Sum => self.number = limited(evaluator.number(&form.body)? + &self.number)?,
            FormKind::List => push_item(&mut self.items, evaluator.value(&form.body)?, &mut self.lease)?,
            FormKind::Nth(_) if self.skip(1) == 1 => {}
            FormKind::Check if evaluator.truth(&form.body)? => {}
            FormKind::Check => {
                self.items = evaluator.choice(form);
                return Ok(ControlFlow::Break(()));
            }
            FormKind::Nth(_) => {
                self.chosen = Some(evaluator.value(&form.body)?);
                return Ok(ControlFlow::Break(()));
            }
            FormKind::Smallest | FormKind::Largest => {
                let value = evaluator.value(&form.body)?;
                // Only to refuse values that have no order.
                let rival = self.chosen.as_ref().unwrap_or(&value);
                order(&value, rival, &mut evaluator.meter).map_err(|fault| fault.or_at(form.body.span))?;
                self.offer(form, value);
                if self.ends_early {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn add_count(&mut self, count: u64) {
        self.number = Int::from(count) + &self.number;
    }

    /// How many of the next `count` choices come before the one that `nth` wants.
    pub fn skip(&mut self, count: usize) -> usize {
        let skipped = self.number.to_usize().map_or(count, |left| left.min(count));
        self.number = &self.number - skipped as i64;
        skipped
    }

    /// Takes many values of the body of a `sum`, `list`, `smallest` or `largest`.
    pub fn add_numbers(&mut self, form: &Form, numbers: &[i64]) -> Result<()> {
        let mut numbers = numbers.iter().copied();
        let extreme = match form.kind {
            FormKind::Smallest => numbers.min(),
            FormKind::Largest => numbers.max(),
            FormKind::List => {
                return numbers.try_for_each(|number| {
                    push_item(&mut self.items, Int::new(number).into(), &mut self.lease)
                });
            }
            _ => {
                self.number = Int::from(numbers.map(i128::from).sum::<i128>()) + &self.number;
                None
            }
        };
        extreme.into_iter().for_each(|number| self.offer(form, Int::new(number).into()));
        Ok(())
    }

    fn offer(&mut self, form: &Form, value: Value) {
        if self
            .chosen
            .as_ref()
            .is_none_or(|chosen| (value > *chosen) == matches!(form.kind, FormKind::Largest))
        {
            self.chosen = Some(value);
        }
    }

    pub fn finish(self, form: &Form) -> Reply {
        match form.kind {
            FormKind::Count | FormKind::Sum => Value::Int(self.number).into(),
            FormKind::List => Value::List(self.items.into()).into(),
            FormKind::Smallest | FormKind::Largest | FormKind::Nth(_) => {
                self.chosen.unwrap_or(Value::None).into()
            }
            FormKind::Check if self.items.is_empty() => Value::Truth(true).into(),
            FormKind::Check => Reply { value: Value::Truth(false), counterexample: Some(self.items) },
        }
    }
}

pub(super) fn push_item(items: &mut Vec<Value>, item: Value, lease: &mut Lease) -> Result<()> {
    lease.make_room(items, 1)?;
    // The finished list is copied once, and the item may own memory of its own.
    lease.grow(size_of::<Value>() as u64 + item.heap_bytes())?;
    items.push(item);
    Ok(())
}
