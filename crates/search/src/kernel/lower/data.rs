//! Constant lists and sets, as arrays in the worker's memory.

use pilewise_rules::{Compare, Set, Value};

use super::Lowering;
use crate::kernel::affine::{Affine, LIMIT, Span};
use crate::kernel::program::{Address, Area, Label, Op, Source};
use crate::machine::Array;

/// Larger data is not compiled in.
const MOST_WORDS: usize = 1 << 24;
/// Sets up to this size are tested member by member.
const FEW_MEMBERS: usize = 4;

/// An array whose length is padded to a power of 2.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    area: Area,
    mask: i64,
    span: Span,
}

impl Lowering<'_, '_> {
    pub(super) fn store(&mut self, items: &[i64]) -> Option<Stored> {
        let (start, length) = (self.builder.program.data.len(), items.len().next_power_of_two());
        if start + length > MOST_WORDS {
            return None;
        }
        let paid = self.lease.grow(8 * length as u64).and_then(|()| self.meter.tick(length as u64));
        self.allow(paid)?;
        self.builder.program.data.extend(items);
        self.builder.program.data.resize(start + length, 0);
        let span = items.iter().map(|&item| Span::point(item)).reduce(Span::hull).unwrap_or(Span::point(0));
        Some(Stored { area: Area::Constant(start as i64), mask: length as i64 - 1, span })
    }

    /// The mask makes any index safe to read, so the read may come before the tests on the index.
    pub(super) fn read(&mut self, array: Stored, index: &Affine) -> Affine {
        let [index, mask] = [self.builder.reg(index), self.builder.literal(array.mask)];
        let index = self.builder.op(Op::And, index, mask);
        self.read_within(array, &index.into())
    }

    /// The index must lie within the array wherever it has a value.
    pub(super) fn read_within(&mut self, array: Stored, index: &Affine) -> Affine {
        let index = self.builder.reg(index);
        let item = self.builder.value(Source::Data(Address { area: array.area, index }));
        self.builder.known(item, array.span)
    }

    /// An array whose items may serve as numbers of the rules.
    pub(super) fn store_numbers(&mut self, items: &[i64]) -> Option<Stored> {
        self.store(items).filter(|stored| stored.span.lies_in(Span::LIMITED))
    }

    pub(super) fn item(&mut self, array: &Array, places: &[Affine]) -> Option<Affine> {
        let mut index = Affine::from(0);
        for (place, &length) in places.iter().zip(&array.lengths) {
            self.builder.require_within(place, 1, length as i64, self.exits.blind)?;
            index = place.shifted(-1)?.plus(length as i64, &index)?;
        }
        let stored = self.store_numbers(&array.items)?;
        Some(self.read(stored, &index))
    }

    /// The members from the least on, up to the first above `most`. Also gives whether they are all.
    pub(super) fn members(&mut self, set: &Set, most: i128) -> Option<(Vec<i64>, bool)> {
        let (mut members, mut lease) = (Vec::new(), self.meter.budget().lease(0).ok()?);
        // A list may cost as much as the table, but no more.
        let most_members = MOST_WORDS.min(self.frame.cells().saturating_add(1 << 16));
        for member in set.members() {
            let paid = self.meter.tick(8).and_then(|()| lease.make_room(&mut members, 1));
            self.allow(paid).filter(|()| members.len() < most_members)?;
            let Value::Int(member) = member else { return None };
            let is_past = members.last().is_some_and(|last| i128::from(*last) > most);
            match member.to_i64().filter(|member| (-LIMIT..=LIMIT).contains(member)) {
                Some(member) if !is_past => members.push(member),
                None if member.is_negative() => return None,
                _ => return Some((members, false)),
            }
        }
        Some((members, true))
    }

    /// Goes on only if `number` is among the ascending `members`.
    pub(super) fn require_member(
        &mut self,
        number: &Affine,
        members: &[i64],
        otherwise: Label,
    ) -> Option<()> {
        let span = self.builder.span(number);
        let members =
            Vec::from_iter(members.iter().copied().filter(|&member| Span::point(member).lies_in(span)));
        if let [first, .., last] = members[..]
            && members.len() > FEW_MEMBERS
            && (last - first) / 64 < (1 << 12) + 4 * members.len() as i64
        {
            let mut bits = vec![0_i64; ((last - first) / 64 + 1) as usize];
            members
                .iter()
                .for_each(|member| bits[((member - first) / 64) as usize] |= 1 << ((member - first) % 64));
            let bits = self.store(&bits)?;
            self.builder.require_within(number, first, last, otherwise)?;
            let place = number.shifted(-first)?;
            let index = self.apply(Op::ShiftRight, &place, &6.into(), Span::WORD);
            let word = self.read(bits, &index);
            let shifted = self.apply(Op::ShiftRight, &word, &place, Span::WORD);
            let bit = self.apply(Op::And, &shifted, &1.into(), Span::new(0, 1));
            self.builder.require(&bit, Compare::Ne, otherwise);
            return Some(());
        }
        self.block(|this, found| {
            match this.nearest(number, &members)? {
                Some(nearest) => this.builder.require(&number.minus(&nearest)?, Compare::Ne, found),
                None => {
                    for member in &members {
                        this.builder.require(&number.shifted(-member)?, Compare::Ne, found);
                    }
                }
            }
            this.jump(otherwise)
        })
    }

    /// By bisection with no jumps, the greatest of many ascending members that is at most `number`, or else the first.
    fn nearest(&mut self, number: &Affine, members: &[i64]) -> Option<Option<Affine>> {
        let Some(&last) = members.last().filter(|_| members.len() > FEW_MEMBERS) else { return Some(None) };
        let mut padded = members.to_vec();
        padded.resize(members.len().next_power_of_two(), last);
        let (stored, mut index) = (self.store(&padded)?, Affine::from(0));
        for half in (0..padded.len().ilog2()).rev().map(|bits| 1 << bits) {
            let middle = self.read(stored, &index.shifted(half)?);
            let is_at_most =
                self.apply(Op::ShiftRight, &middle.minus(number)?.shifted(-1)?, &63.into(), Span::WORD);
            let step = self.apply(Op::And, &is_at_most, &half.into(), Span::WORD);
            index = self.apply(Op::Add, &index, &step, Span::WORD);
        }
        Some(Some(self.read(stored, &index)))
    }
}
