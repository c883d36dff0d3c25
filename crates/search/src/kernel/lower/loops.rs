//! Loops over sets and lists. Only ranges and constant sets come in order, as nothing else depends on it.

use pilewise_rules::Compare;

use super::{FUEL, INSTRUCTIONS_PER_STEP, Lowering};
use crate::kernel::affine::{Affine, LIMIT, Span};
use crate::kernel::program::{Address, Instr, Label, Op, Port, Reg, Source};
use crate::machine::{Domain, MOST_DIVISORS, Range, Stage, Term};

/// A loop over this many constants or fewer is unrolled, unless the loops around it have been too often.
const MOST_UNROLLED: usize = 16;
const MOST_COPIES: usize = 32;
/// A position's fuel runs out before it has seen this many members.
const MOST_MEMBERS: i64 = 2 * FUEL * INSTRUCTIONS_PER_STEP as i64;

/// Builds the code for one member. It may jump to the label, to go on with the next.
pub(super) type Body<'f, 'a, 'b> = &'f mut dyn FnMut(&mut Lowering<'a, 'b>, Affine, Label) -> Option<()>;
pub(super) type Bottom<'f, 'a, 'b> = &'f mut dyn FnMut(&mut Lowering<'a, 'b>, Label) -> Option<()>;

/// Whether it matters that a member of a set comes twice.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    Harmless,
    Count,
}

/// The slot of a loop, the condition on it that ends the loop, and the stages inside.
#[derive(Clone, Copy)]
pub(super) struct Binding<'t> {
    pub slot: usize,
    pub until: Option<&'t Term>,
    pub rest: &'t [Stage],
}

impl<'a, 'b> Lowering<'a, 'b> {
    /// Builds `bottom` for each choice that passes the guards. The current block ends at `end`.
    pub(super) fn walk(
        &mut self,
        stages: &[Stage],
        repeats: Repeats,
        end: Label,
        bottom: Bottom<'_, 'a, 'b>,
    ) -> Option<()> {
        match stages.split_first() {
            None => bottom(self, end),
            Some((Stage::Guard(guard), rest)) => {
                self.require(guard, true, end)?;
                self.walk(rest, repeats, end, bottom)
            }
            Some((Stage::Bind { slot, domain, until, .. }, rest)) => self.each(
                domain,
                repeats,
                Some(Binding { slot: *slot, until: until.as_ref(), rest }),
                &mut |this, member, next| {
                    this.with_slot(*slot, member, |this| this.walk(rest, repeats, next, bottom))
                },
            ),
        }
    }

    pub(super) fn with_slot<T>(
        &mut self,
        slot: usize,
        member: Affine,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.names[slot], member);
        let result = body(self);
        self.names[slot] = outer;
        result
    }

    /// Only a domain that comes in order heeds `until`. It is safe to ignore, as no member from there on gives a move.
    pub(super) fn each(
        &mut self,
        domain: &Domain,
        repeats: Repeats,
        binding: Option<Binding>,
        body: Body<'_, 'a, 'b>,
    ) -> Option<()> {
        match domain {
            Domain::One(term) => self.number(term).and_then(|member| self.unrolled(&[member], None, body)),
            Domain::Range(range) => self.block(|this, end| this.range(range, binding, end, body)),
            Domain::Constant(list) => self.constant_set(*list, binding, body),
            Domain::Listed(members) => self.listed(members, true, None, body),
            Domain::Row => self.unrolled(&self.piles(), None, body),
            Domain::Divisors(number, _) => self.block(|this, end| this.divisors(number, end, body)),
            Domain::Digits(number, base) => self.digits(number, base, body),
            Domain::Chain(parts) => parts.iter().try_for_each(|part| self.each(part, repeats, None, body)),
            Domain::Sorted(members) if repeats == Repeats::Count => self.distinct(members, body),
            Domain::Sorted(members) | Domain::Gathered(members) => self.each(members, repeats, None, body),
            Domain::Mapped(stages, item) => self.block(|this, end| {
                this.walk(stages, repeats, end, &mut |this, next| {
                    this.number(item).and_then(|member| body(this, member, next))
                })
            }),
            Domain::PlainMembers(_) | Domain::PlainNumbers(_) => None,
        }
    }

    /// At least 1, and at least the number of members.
    pub(super) fn most_members(&self, domain: &Domain) -> i64 {
        let of_stage = |stage: &Stage| {
            if let Stage::Bind { domain, .. } = stage { self.most_members(domain) } else { 1 }
        };
        let most = match domain {
            Domain::One(_) => 1,
            Domain::Listed(members) => members.len() as i64,
            Domain::Row => self.key().len() as i64,
            Domain::Divisors(..) => MOST_DIVISORS as i64,
            Domain::Digits(..) => i64::BITS.into(),
            Domain::Chain(parts) => parts.iter().map(|part| self.most_members(part)).sum(),
            Domain::Sorted(members) | Domain::Gathered(members) => self.most_members(members),
            Domain::Mapped(stages, _) => stages.iter().map(of_stage).fold(1, i64::saturating_mul),
            _ => MOST_MEMBERS,
        };
        most.clamp(1, MOST_MEMBERS)
    }

    /// The code for one member, which leaves for `end` if the loop is over.
    fn turn(
        &mut self,
        member: Affine,
        binding: Option<Binding>,
        end: Label,
        body: Body<'_, 'a, 'b>,
    ) -> Option<()> {
        self.block(|this, next| {
            if let Some(Binding { slot, until: Some(until), .. }) = binding {
                this.with_slot(slot, member.clone(), |this| this.require(until, false, end))?;
            }
            body(this, member, next)
        })
    }

    fn unrolled(
        &mut self,
        members: &[Affine],
        binding: Option<Binding>,
        body: Body<'_, 'a, 'b>,
    ) -> Option<()> {
        let copies = self.copies;
        self.copies = copies.saturating_mul(members.len());
        self.block(|this, end| {
            members.iter().try_for_each(|member| this.turn(member.clone(), binding, end, body))
        })?;
        self.copies = copies;
        Some(())
    }

    fn is_short(&self, members: i128) -> bool {
        members <= MOST_UNROLLED as i128 && members * self.copies as i128 <= MOST_COPIES as i128
    }

    /// A loop whose turns are paid for in fuel. `turn` must move the counter on, and give the test for another turn.
    fn repeat(
        &mut self,
        counter: Reg,
        turn: impl FnOnce(&mut Self) -> Option<(Source, Compare, Affine)>,
    ) -> Option<()> {
        let (size, looped, head) = (self.builder.size, self.looped, self.builder.open_loop(counter));
        let (next, op, bound) = turn(self)?;
        let length = self.builder.size - size;
        let steps = u16::try_from(1 + length / INSTRUCTIONS_PER_STEP).ok()?;
        self.builder.emit(Instr::Spend(Port::Fuel.reg(), steps, self.exits.declined));
        self.builder.emit(Instr::Set(counter, next));
        self.builder.jump_if(counter, op, &bound, head);
        self.builder.close_loop();
        self.looped = looped + self.builder.size - size;
        Some(())
    }

    /// A loop from `first` by `step` as far as `last`, which is not below `first`.
    fn count(
        &mut self,
        [first, last, step]: [&Affine; 3],
        body: impl FnOnce(&mut Self, Affine) -> Option<()>,
    ) -> Option<()> {
        let [from, to, by] = [first, last, step].map(|part| self.builder.span(part));
        let counter = self.builder.variable();
        self.builder.set(counter, first);
        self.repeat(counter, |this| {
            let furthest = from.plus(by.times(Span::new(0, FUEL))).high;
            let member = this.builder.known(counter, Span { low: from.low, high: to.high.min(furthest) });
            for gap in [member.minus(first)?, last.minus(&member)?] {
                this.builder.assume(&gap, Span { low: 0, ..Span::WORD });
            }
            body(this, member)?;
            Some((Source::Op(Op::Add, counter, this.builder.reg(step)), Compare::Le, last.clone()))
        })
    }

    pub(super) fn ends(&mut self, range: &Range) -> Option<(Affine, Option<Affine>, Affine)> {
        let first = self.number(&range.from)?;
        let last = match &range.to {
            Some(to) => Some(self.number(to)?),
            None => None,
        };
        let step = self.number(&range.step)?;
        self.builder.require(&step, Compare::Gt, self.exits.blind);
        Some((first, last, step))
    }

    fn range(
        &mut self,
        range: &Range,
        binding: Option<Binding>,
        end: Label,
        body: Body<'_, 'a, 'b>,
    ) -> Option<()> {
        let (mut first, mut last, step) = self.ends(range)?;
        let length = last.as_ref().and_then(|last| last.minus(&first)?.as_constant());
        if let (Some(length), Some(step @ 1..)) = (length, step.as_constant())
            && self.is_short(i128::from(length / step) + 1)
        {
            let members = (0..length.div_euclid(step) + 1).map(|place| first.shifted(place * step));
            return self.unrolled(&members.collect::<Option<Vec<_>>>()?, binding, body);
        }
        let (slot, mut certain) = (binding.map_or(0, |binding| binding.slot), Vec::new());
        for bound in binding.into_iter().flat_map(Binding::bounds) {
            if self.clip(&bound, slot, (&mut first, &mut last), &step)? {
                certain.push(bound);
            }
        }
        let (bound, beyond) = last.map_or((LIMIT.into(), self.exits.declined), |last| (last, end));
        self.builder.require(&bound.minus(&first)?, Compare::Ge, beyond);
        self.count([&first, &bound, &step], |this, member| {
            for bound in &certain {
                let slack = this.slack(bound, slot, &member)?;
                this.builder.learn(&slack, Compare::Ge);
            }
            this.turn(member, binding, end, body)
        })?;
        self.jump(beyond)
    }

    fn constant_set(&mut self, list: usize, binding: Option<Binding>, body: Body<'_, 'a, 'b>) -> Option<()> {
        // An amount above every word of every key is seldom of use. If it is, the position is declined.
        let sides = self.frame.low.iter().zip(&self.frame.high).map(|(low, high)| high - low.min(&0));
        let (set, greatest_word) = (self.set(list)?, sides.max().unwrap_or(0));
        let is_cut = binding.is_some_and(|binding| binding.until.is_some())
            && set.size_at_least() > f64::from(1 << 12);
        let (members, is_whole) =
            self.members(&set, if is_cut { greatest_word.into() } else { i128::MAX })?;
        self.listed(&members, is_whole, binding, body)
    }

    fn listed(
        &mut self,
        members: &[i64],
        is_whole: bool,
        binding: Option<Binding>,
        body: Body<'_, 'a, 'b>,
    ) -> Option<()> {
        let stored = self.store_numbers(members)?;
        if is_whole && (members.is_empty() || self.is_short(members.len() as i128)) {
            return self.unrolled(
                &Vec::from_iter(members.iter().map(|&member| member.into())),
                binding,
                body,
            );
        }
        let last = Affine::from(members.len().checked_sub(1)? as i64);
        self.block(|this, end| {
            this.count([&0.into(), &last, &1.into()], |this, index| {
                let member = this.read_within(stored, &index);
                this.turn(member, binding, end, body)
            })?;
            this.jump(if is_whole { end } else { this.exits.declined })
        })
    }

    fn divisors(&mut self, number: &Term, end: Label, body: Body<'_, 'a, 'b>) -> Option<()> {
        let (number, area, count) =
            (self.number(number)?, self.builder.scratch(MOST_DIVISORS), self.builder.variable());
        self.builder.require(&number, Compare::Ge, self.exits.blind);
        let argument = self.builder.reg(&number);
        self.builder.emit(Instr::Divisors(count, argument, area));
        let last = self.builder.known(count, Span::new(-1, MOST_DIVISORS as i64)).shifted(-1)?;
        self.builder.require(&count.into(), Compare::Ge, self.exits.declined);
        self.builder.require(&last, Compare::Ge, end);
        self.count([&0.into(), &last, &1.into()], |this, index| {
            let (divisor, index) = (this.builder.variable(), this.builder.reg(&index));
            this.builder.emit(Instr::Set(divisor, Source::Data(Address { area, index })));
            let divisor =
                this.builder.known(divisor, Span { low: 1, high: this.builder.span(&number).high.max(1) });
            this.builder.assume(&number.minus(&divisor)?, Span::new(0, LIMIT));
            this.turn(divisor, None, end, body)
        })
    }

    fn digits(&mut self, number: &Term, base: &Term, body: Body<'_, 'a, 'b>) -> Option<()> {
        let (number, base, rest) = (self.number(number)?, self.number(base)?, self.builder.variable());
        self.builder.require(&number, Compare::Ge, self.exits.blind);
        self.builder.require(&base.shifted(-2)?, Compare::Ge, self.exits.blind);
        self.builder.set(rest, &number);
        self.block(|this, end| {
            this.repeat(rest, |this| {
                let rest =
                    this.builder.known(rest, Span { low: 0, high: this.builder.span(&number).high.max(0) });
                let (quotient, digit) = (this.quotient(&rest, &base)?, this.remainder(&rest, &base)?);
                this.builder.assume(&number.minus(&digit)?, Span::new(0, LIMIT));
                this.turn(digit, None, end, body)?;
                Some((Source::Copy(this.builder.reg(&quotient)), Compare::Gt, 0.into()))
            })
        })
    }

    /// Each of a few numbers once.
    fn distinct(&mut self, members: &Domain, body: Body<'_, 'a, 'b>) -> Option<()> {
        let Domain::Chain(parts) = members else { return None };
        let mut earlier: Vec<Affine> = Vec::new();
        for part in parts {
            let Domain::One(term) = part else { return None };
            let member = self.number(term)?;
            self.block(|this, next| {
                for other in &earlier {
                    this.builder.require(&member.minus(other)?, Compare::Ne, next);
                }
                body(this, member.clone(), next)
            })?;
            earlier.push(member);
        }
        Some(())
    }
}
