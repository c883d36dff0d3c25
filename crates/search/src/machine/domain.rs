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

pub(crate) struct Range {
    pub from: Term,
    pub to: Option<Term>,
    pub step: Term,
}

pub(crate) enum Domain {
    One(Term),
    Range(Range),
    /// A constant set, as the index of its list in the batch.
    Constant(usize),
    /// A constant list.
    Listed(Vec<i64>),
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

#[allow(clippy::large_enum_variant, reason = "stages are few, and read for each move")]
pub(crate) enum Stage {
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
    #[inline(always)]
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
            Self::Listed(members) => visit_all(machine, meter, &mut members.iter().copied().map(Some)),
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
            Self::Divisors(..) | Self::Digits(..) | Self::Sorted(_) | Self::Gathered(_) => machine
                .with_buffer(|machine, members| {
                    self.gather(members, machine, meter)?;
                    if matches!(self, Self::Divisors(..) | Self::Sorted(_)) {
                        members.sort_unstable();
                        members.dedup();
                    }
                    machine.tick(meter, 4 * members.len() as u64)?;
                    members
                        .iter()
                        .try_fold(true, |goes_on, &member| Some(goes_on && visit(machine, meter, member)?))
                }),
        }
    }

    /// Puts the members in an empty buffer. Those of a set may come in any order, and repeat.
    pub fn gather(&self, out: &mut Vec<i64>, machine: &mut Machine, meter: &mut Meter) -> Option<()> {
        let mut copy = |domain: &Self, machine: &mut Machine, meter: &mut Meter| {
            domain
                .each(machine, meter, &mut |machine, _, member| machine.push(out, member).map(|()| true))
                .map(drop)
        };
        match self {
            Self::Divisors(number, call) => match number.value(machine, meter)? {
                0 => Some(()),
                number @ 1..=MOST_FACTORED => {
                    let room = machine.lease.make_room(out, MOST_DIVISORS);
                    let found = room.and_then(|()| machine.divisors.append(number as u64, out, meter));
                    machine.allow(found)
                }
                _ => copy(&Self::PlainMembers(call.clone()), machine, meter),
            },
            Self::Digits(number, base) => {
                let mut rest = number.value(machine, meter).filter(|number| *number >= 0)?;
                let base = base.value(machine, meter).filter(|base| *base >= 2)?;
                while rest > 0 || out.is_empty() {
                    let (quotient, digit) = div_mod(rest, base)?;
                    machine.push(out, digit)?;
                    rest = quotient;
                }
                out.reverse();
                Some(())
            }
            Self::Sorted(inner) | Self::Gathered(inner) => copy(inner, machine, meter),
            _ => copy(self, machine, meter),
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
