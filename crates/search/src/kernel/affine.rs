//! What is known of a number while a program is built: its linear form, and the span that it lies in.

use smallvec::{SmallVec, smallvec};

use super::program::Reg;

/// Each number of the rules is kept within this size, so that sums and differences fit a word.
pub(super) const LIMIT: i64 = 1 << 61;

pub(super) type Terms = SmallVec<[(Reg, i64); 4]>;

/// A constant plus multiples of registers, as an exact integer.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Affine {
    pub constant: i64,
    /// Ascending by register, with no factor 0.
    pub terms: Terms,
}

/// Both ends belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub low: i128,
    pub high: i128,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { constant, terms: Terms::new() }
    }
}

impl From<Reg> for Affine {
    fn from(reg: Reg) -> Self {
        Self { constant: 0, terms: smallvec![(reg, 1)] }
    }
}

impl Affine {
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + factor·other`. `None` if a coefficient grows too large to be negated.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let grown =
            |own: i64, added: i64| own.checked_add(factor.checked_mul(added)?).filter(|sum| *sum > i64::MIN);
        let mut terms = self.terms.clone();
        for &(reg, coefficient) in &other.terms {
            match terms.binary_search_by_key(&reg, |term| term.0) {
                Ok(place) => terms[place].1 = grown(terms[place].1, coefficient)?,
                Err(place) => terms.insert(place, (reg, grown(0, coefficient)?)),
            }
        }
        terms.retain(|term| term.1 != 0);
        Some(Self { constant: grown(self.constant, other.constant)?, terms })
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i64) -> Option<Self> {
        Self::from(0).plus(factor, self)
    }

    pub fn shifted(&self, by: i64) -> Option<Self> {
        self.plus(1, &by.into())
    }
}

impl Span {
    pub const WORD: Self = Self::new(i64::MIN, i64::MAX);
    pub const LIMITED: Self = Self::new(-LIMIT, LIMIT);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low: low as i128, high: high as i128 }
    }

    pub const fn point(number: i64) -> Self {
        Self::new(number, number)
    }

    pub fn lies_in(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// The greatest absolute value.
    pub fn size(self) -> i128 {
        self.low.saturating_neg().max(self.high)
    }

    /// Spans that do not meet arise only in code that never runs, so any result will do for them.
    pub fn meet(self, other: Self) -> Self {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { low: self.low.saturating_add(other.low), high: self.high.saturating_add(other.high) }
    }

    pub fn times(self, other: Self) -> Self {
        let by = |factor: i128| {
            let ends = [self.low.saturating_mul(factor), self.high.saturating_mul(factor)];
            Self { low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) }
        };
        by(other.low).hull(by(other.high))
    }

    /// The numbers whose product with `factor`, which is positive, lies in it.
    pub fn over(self, factor: i64) -> Self {
        let factor = i128::from(factor);
        Self { low: -(self.low.saturating_neg().div_euclid(factor)), high: self.high.div_euclid(factor) }
    }

    /// A span that holds its numbers, and is closed under `and`, `or` and `xor`.
    pub fn of_bits(self) -> Self {
        let bound = (self.size().min(LIMIT.into()) as u64 + 1).next_power_of_two() as i64;
        Self::new(if self.low < 0 { -bound } else { 0 }, bound - 1)
    }
}
