//! Numbers that are worked out from a position.

use pilewise_automata::Numeration;
use pilewise_rules::{Compare, Int};

use super::Condition;

/// It means what [`Term::expr`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    Number(Int),
    Coordinate(usize),
    /// Multiples of terms, and a constant.
    Sum(Vec<(Int, Term)>, Int),
    Product(Box<[Term; 2]>),
    Abs(Box<Term>),
    Min(Vec<Term>),
    Max(Vec<Term>),
    /// The divisor is positive, here and in `Div`.
    Mod(Box<Term>, Int),
    Div(Box<Term>, Int),
    Xor(Vec<Term>),
    /// ⌊kα⌋ for α = (2 − t + √(t² + 4)) / 2, which is the golden ratio at t = 1.
    Beatty(u32, Box<Term>),
    /// How many of the terms equal the other one.
    Count(Vec<Term>, Box<Term>),
    /// The value at this index, from 0.
    Lookup(Vec<Int>, Box<Term>),
    If(Box<Condition>, Box<[Term; 2]>),
    /// The least and the greatest place with a digit other than 0, or 0 if there is none.
    Lowest(Numeration, Box<Term>),
    Highest(Numeration, Box<Term>),
}

impl<T: Into<Int>> From<T> for Term {
    fn from(number: T) -> Self {
        Self::Number(number.into())
    }
}

impl Term {
    pub fn coordinates(count: usize) -> Vec<Self> {
        (0..count).map(Self::Coordinate).collect()
    }

    pub fn total(terms: &[Self]) -> Self {
        terms.iter().fold(Self::from(0), |sum, term| sum.plus(1, term.clone()))
    }

    /// `many(terms)`, unless there is only one.
    pub fn joined(mut terms: Vec<Self>, many: fn(Vec<Self>) -> Self) -> Self {
        if terms.len() == 1 { terms.swap_remove(0) } else { many(terms) }
    }

    /// `self + factor·other`, with like terms gathered.
    pub fn plus(self, factor: impl Into<Int>, other: impl Into<Self>) -> Self {
        let ((mut parts, constant), (added, more)) = (self.summands(), other.into().summands());
        let factor = factor.into();
        for (weight, term) in added {
            match parts.iter_mut().find(|(_, old)| *old == term) {
                Some((old, _)) => *old = weight * &factor + &*old,
                None => parts.push((weight * &factor, term)),
            }
        }
        parts.retain(|(weight, _)| !weight.is_zero());
        let constant = more * &factor + constant;
        match parts.as_slice() {
            [] => Self::Number(constant),
            [(weight, only)] if *weight == Int::ONE && constant.is_zero() => only.clone(),
            _ => Self::Sum(parts, constant),
        }
    }

    pub fn summands(self) -> (Vec<(Int, Self)>, Int) {
        match self {
            Self::Number(number) => (Vec::new(), number),
            Self::Sum(parts, constant) => (parts, constant),
            other => (vec![(Int::ONE, other)], Int::ZERO),
        }
    }

    pub fn modulo(self, modulus: impl Into<Int>) -> Self {
        Self::Mod(self.into(), modulus.into())
    }

    pub fn divided(self, divisor: impl Into<Int>) -> Self {
        let divisor = divisor.into();
        if divisor == Int::ONE { self } else { Self::Div(self.into(), divisor) }
    }

    pub fn is(self, op: Compare, other: impl Into<Self>) -> Condition {
        Condition::Compare(op, self, other.into())
    }

    /// A bound, where it plainly runs from 0 to no more than that.
    pub fn most(&self) -> Option<Int> {
        self.expr().ceiling()
    }

    fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Coordinate(_) => Vec::new(),
            Self::Sum(parts, _) => parts.iter().map(|(_, term)| term).collect(),
            Self::Product(pair) | Self::If(_, pair) => pair.iter().collect(),
            Self::Min(terms) | Self::Max(terms) | Self::Xor(terms) => terms.iter().collect(),
            Self::Count(terms, wanted) => terms.iter().chain([&**wanted]).collect(),
            Self::Abs(term)
            | Self::Mod(term, _)
            | Self::Div(term, _)
            | Self::Beatty(_, term)
            | Self::Lookup(_, term)
            | Self::Lowest(_, term)
            | Self::Highest(_, term) => vec![term],
        }
    }

    /// This term and every one inside it.
    pub fn terms(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.operands().into_iter().flat_map(Self::terms)).collect()
    }

    /// Whether it is piecewise linear, so that any numeration reads it and SMT-LIB can state it.
    pub fn is_linear(&self) -> bool {
        self.terms().iter().all(|term| match term {
            Self::Product(_) | Self::Beatty(..) | Self::Lowest(..) | Self::Highest(..) => false,
            Self::Xor(_) => term.most().is_some(),
            _ => true,
        })
    }

    /// How much there is to read.
    pub fn cost(&self) -> usize {
        let own = match self {
            Self::Sum(parts, constant) => {
                let weights = parts.iter().filter(|(weight, _)| weight.abs() != Int::ONE).count();
                parts.len() - 1 + weights + 2 * usize::from(!constant.is_zero())
            }
            Self::Mod(_, number) | Self::Div(_, number) => 1 + usize::from(*number != Int::new(2)),
            Self::Xor(terms) => terms.len(),
            Self::Count(..) | Self::Beatty(..) | Self::Lowest(..) | Self::Highest(..) => 2,
            Self::Lookup(values, _) => values.len(),
            Self::If(test, _) => 2 + test.cost(),
            _ => 1,
        };
        own + self.operands().into_iter().map(Self::cost).sum::<usize>()
    }
}
