//! Variables, and sums of their multiples.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use crate::Formula;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

/// A constant plus multiples of variables. The terms are ascending, and none is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    terms: Vec<(Var, BigInt)>,
    constant: BigInt,
}

impl Linear {
    pub fn new(terms: impl IntoIterator<Item = (Var, BigInt)>, constant: BigInt) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by_key(|(var, _)| *var);
        terms.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Self { terms, constant }
    }

    /// The sum of `weights[i]` times `Var(i)`.
    pub fn weighted(weights: &[i64]) -> Self {
        Self::new(weights.iter().enumerate().map(|(i, &weight)| (Var(i), weight.into())), BigInt::ZERO)
    }

    pub fn terms(&self) -> &[(Var, BigInt)] {
        &self.terms
    }

    pub fn constant(&self) -> &BigInt {
        &self.constant
    }

    pub fn coefficient(&self, var: Var) -> BigInt {
        self.terms.iter().find(|(other, _)| *other == var).map_or(BigInt::ZERO, |(_, c)| c.clone())
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.terms.as_slice() {
            [(var, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    pub fn without(&self, var: Var) -> Self {
        Self::new(self.terms.iter().filter(|(other, _)| *other != var).cloned(), self.constant.clone())
    }

    /// Whether it never falls when a variable rises.
    pub fn is_rising(&self) -> bool {
        self.terms.iter().all(|(_, coefficient)| coefficient.is_positive())
    }

    /// Its value where `Var(i)` is `values[i]`.
    pub fn value(&self, values: &[BigInt]) -> BigInt {
        self.terms.iter().map(|(var, c)| c * &values[var.0]).sum::<BigInt>() + &self.constant
    }

    /// Replaces, all at once, each variable that `image` has a term for.
    pub fn substitute(&self, image: &dyn Fn(Var) -> Option<Linear>) -> Self {
        self.terms.iter().fold(self.constant.clone().into(), |sum: Self, (var, coefficient)| {
            sum + image(*var).unwrap_or_else(|| (*var).into()) * coefficient.clone()
        })
    }

    /// The greatest common divisor of the coefficients.
    pub(crate) fn content(&self) -> BigInt {
        self.terms.iter().fold(BigInt::ZERO, |gcd, (_, coefficient)| gcd.gcd(coefficient))
    }

    /// Applies `change` to each coefficient and to the constant.
    pub(crate) fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Self {
        Self::new(self.terms.iter().map(|(var, c)| (*var, change(c))), change(&self.constant))
    }

    pub fn at_most(&self, other: impl Into<Linear>) -> Formula {
        Formula::at_most_zero(self.clone() - other)
    }

    pub fn at_least(&self, other: impl Into<Linear>) -> Formula {
        other.into().at_most(self.clone())
    }

    pub fn below(&self, other: impl Into<Linear>) -> Formula {
        self.at_most(other.into() - 1)
    }

    pub fn above(&self, other: impl Into<Linear>) -> Formula {
        self.at_least(other.into() + 1)
    }

    pub fn equals(&self, other: impl Into<Linear>) -> Formula {
        Formula::zero(self.clone() - other)
    }
}

impl From<Var> for Linear {
    fn from(var: Var) -> Self {
        Self { terms: vec![(var, BigInt::one())], constant: BigInt::ZERO }
    }
}

macro_rules! from_constant {
    ($($number:ty),*) => {$(
        impl From<$number> for Linear {
            fn from(constant: $number) -> Self {
                Self { terms: Vec::new(), constant: constant.into() }
            }
        }
    )*};
}

from_constant!(i32, i64, u64, usize, BigInt, num_bigint::BigUint);

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        Self::new(self.terms.into_iter().chain(other.terms), self.constant + other.constant)
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().neg())
    }
}

impl<T: Into<BigInt>> Mul<T> for Linear {
    type Output = Self;

    fn mul(self, factor: T) -> Self {
        let factor = factor.into();
        self.map(|number| number * &factor)
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(|number| -number)
    }
}
