//! Compiled sets and lists of numbers, and the nested loops over them.

use pilewise_budget::Meter;
use pilewise_rules::{Expr, Int};

use super::batch::LONG;
use super::divisors::{MOST_DIVISORS, MOST_FACTORED};
use super::state::Machine;
use super::term::{Term, div_mod};

/// Gives whether to go on.
pub(super) type Visit<'a> = dyn FnMut(&mut Machine, &mut Meter, i64) -> Option<bool> + 'a;
pub(super) type Bottom<'a> = dyn FnMut(&mut Machine, &mut Meter) -> Option<()> + 'a;

pub(super) struct Range {
    pub from: Term,
    pub to: Option<Term>,
    pub step: Term,
}

pub(super) enum Domain {
    One(Term),
    Range(Range),
    /// A constant set, as the index of its list in the batch.
    Constant(usize),
    Row,
    /// The number, and the whole call for when it is too large.
    Divisors(Term, Expr),
    Digits(Term, Term),
    Chain(Vec<Domain>),
    /// The set of the members of another domain.
    Sorted(Box<Domain>),
    /// Another domain, worked out in full first: its slots may be those of the loop's own body.
    Gathered(Box<Domain>),
    Mapped(Vec<Stage>, Term),
    PlainMembers(Expr),
    /// Every number in a value, however deep.
    PlainNumbers(Expr),
}

pub(super) enum Stage {
    /// The cost is the work of one turn of the loop.
    Bind {
        slot: usize,
        domain: Domain,
        until: Option<Term>,
        cost: u64,
    },
    Guard(Term),
}

impl Range {
    #[inline]
    pub fn ends(&self, machine: &mut Machine, meter: &mut Meter) -> Option<(i64, Option<i64>, i64)> {
        let first = self.from.value(machine, meter)?;
        let last = match &self.to {
            Some(to) => Some(to.value(machine, meter)?),
            None => None,
        };
        Some((first, last, self.step.value(machine, meter).filter(|step| *step > 0)?))
    }
}

impl Domain {
    /// Visits the members in order. Gives whether it reached the end.
    pub fn each(&self, machine: &mut Machine, meter: &mut Meter, visit: &mut Visit) -> Option<bool> {
        let mut visit_all =
            |machine: &mut Machine, meter: &mut Meter, members: &mut dyn Iterator<Item = Option<i64>>| {
                for member in members {
                    machine.tick(meter, 8)?;
                    if !visit(machine, meter, member?)? {
                        return Some(false);
                    }
                }
                Some(true)
            };
        match self {
            Self::One(term) => {
                let member = term.value(machine, meter)?;
                visit(machine, meter, member)
            }
            Self::Range(range) => {
                let (mut member, last, step) = range.ends(machine, meter)?;
                while last.is_none_or(|last| member <= last) {
                    machine.tick(meter, 1)?;
                    if !visit(machine, meter, member)? {
                        return Some(false);
                    }
                    member = member.checked_add(step)?;
                }
                Some(true)
            }
            Self::Constant(list) => {
                let mut index = 0;
                while index < machine.batch.lists[*list].len() || machine.extend_list(*list, meter)? {
                    machine.tick(meter, 1)?;
                    if !visit(machine, meter, machine.batch.lists[*list][index])? {
                        return Some(false);
                    }
                    index += 1;
                }
                Some(true)
            }
            Self::Row => {
                machine.tick(meter, machine.piles().len() as u64)?;
                for index in 0..machine.piles().len() {
                    if !visit(machine, meter, machine.piles()[index])? {
                        return Some(false);
                    }
                }
                Some(true)
            }
            Self::Chain(parts) => parts
                .iter()
                .try_fold(true, |goes_on, part| Some(goes_on && part.each(machine, meter, visit)?)),
            Self::Mapped(stages, body) => {
                let mut goes_on = true;
                walk(stages, machine, meter, &mut |machine, meter| {
                    let member = body.value(machine, meter)?;
                    goes_on = goes_on && visit(machine, meter, member)?;
                    Some(())
                })?;
                Some(goes_on)
            }
            Self::PlainMembers(expr) => {
                let value = machine.evaluate(meter, |plain| plain.value(expr))?;
                visit_all(machine, meter, &mut value.members()?.map(|member| member.as_int()?.to_i64()))
            }
            Self::PlainNumbers(expr) => {
                let numbers = machine.evaluate(meter, |plain| plain.numbers(std::slice::from_ref(expr)))?;
                visit_all(machine, meter, &mut numbers.iter().map(Int::to_i64))
            }
            Self::Divisors(..) | Self::Digits(..) | Self::Sorted(_) | Self::Gathered(_) => {
                let start = machine.stack.len();
                self.stack_members(machine, meter)?;
                let mut goes_on = true;
                for index in start..machine.stack.len() {
                    // A set has each member once.
                    let is_repeat = matches!(self, Self::Sorted(_))
                        && index > start
                        && machine.stack[index - 1] == machine.stack[index];
                    goes_on = goes_on && (is_repeat || visit(machine, meter, machine.stack[index])?);
                }
                machine.stack.truncate(start);
                Some(goes_on)
            }
        }
    }

    /// Puts the members on the machine's stack, in order.
    fn stack_members(&self, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let start = machine.stack.len();
        if let Self::Digits(number, base) = self {
            let mut rest = number.value(machine, meter).filter(|number| *number >= 0)?;
            let base = base.value(machine, meter).filter(|base| *base >= 2)?;
            while rest > 0 || machine.stack.len() == start {
                let (quotient, digit) = div_mod(rest, base)?;
                machine.stack.push(digit);
                rest = quotient;
            }
            machine.stack[start..].reverse();
        } else {
            self.stack_unsorted(machine, meter)?;
            if !matches!(self, Self::Gathered(_)) {
                machine.stack[start..].sort_unstable();
            }
        }
        machine.tick(meter, 4 * (machine.stack.len() - start) as u64)
    }

    /// Puts the members on the machine's stack, in any order.
    pub fn stack_unsorted(&self, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let push = &mut |machine: &mut Machine, _: &mut Meter, member| machine.push(member).map(|()| true);
        match self {
            Self::Divisors(number, call) => match number.value(machine, meter)? {
                0 => Some(()),
                number @ 1..=MOST_FACTORED => {
                    let Machine { lease, stack, divisors, .. } = machine;
                    let found = lease
                        .make_room(stack, MOST_DIVISORS)
                        .and_then(|()| divisors.append(number as u64, stack, meter));
                    machine.allow(found)
                }
                _ => Self::PlainMembers(call.clone()).each(machine, meter, push).map(drop),
            },
            Self::Sorted(inner) | Self::Gathered(inner) => inner.each(machine, meter, push).map(drop),
            _ => self.each(machine, meter, push).map(drop),
        }
    }
}

/// Runs `bottom` for each choice of the bound names that passes the guards.
#[inline]
pub(super) fn walk(
    stages: &[Stage],
    machine: &mut Machine,
    meter: &mut Meter,
    bottom: &mut Bottom,
) -> Option<()> {
    for (index, stage) in stages.iter().enumerate() {
        let (slot, domain, until, cost) = match stage {
            Stage::Guard(guard) if guard.holds(machine, meter)? => continue,
            Stage::Guard(_) => return Some(()),
            Stage::Bind { slot, domain, until, cost } => (*slot, domain, until, *cost),
        };
        if let (Domain::Range(range), None) = (domain, until)
            && let (first, Some(last), step) = range.ends(machine, meter)?
            && last.saturating_sub(first) > LONG as i64
        {
            machine.allow(meter.budget().afford((last as f64 - first as f64) / step as f64))?;
        }
        let turn = &mut |machine: &mut Machine, meter: &mut Meter, member| {
            machine.registers[slot] = member;
            machine.tick(meter, cost)?;
            if let Some(until) = until
                && until.holds(machine, meter)?
            {
                return Some(false);
            }
            walk(&stages[index + 1..], machine, meter, bottom).map(|()| true)
        };
        return domain.each(machine, meter, turn).map(drop);
    }
    bottom(machine, meter)
}
