//! Formulas of linear arithmetic, as plain data.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::{Dfa, Linear, Numeration, Var, atoms, eliminate};

/// A relation between natural numbers. It is false where an argument is negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// The xor of all the arguments is 0. Needs a base that is a power of 2.
    XorIsZero,
    /// The argument is 1, k, k², and so on, for k ≥ 2. Needs a base with the same root as k.
    Power(u64),
    /// The argument is 1, 2, 3, 5, 8, and so on. Needs the Zeckendorf numeration.
    Fibonacci,
    /// The automaton accepts the arguments. Needs its own numeration.
    Automaton(Arc<Dfa>),
}

impl Predicate {
    /// The simplest numeration that can read it, if any can.
    pub fn numeration(&self) -> Option<Numeration> {
        match self {
            Self::XorIsZero => Some(Numeration::BINARY),
            Self::Power(base) => Numeration::base(atoms::root(*base)?.0),
            Self::Fibonacci => Some(Numeration::ZECKENDORF),
            Self::Automaton(dfa) => Some(dfa.numeration()),
        }
    }

    pub fn is_readable_in(&self, numeration: Numeration) -> bool {
        let root = numeration.as_base().and_then(|base| Numeration::base(atoms::root(base.into())?.0));
        match self {
            Self::XorIsZero | Self::Power(_) => root.is_some() && root == self.numeration(),
            Self::Fibonacci | Self::Automaton(_) => Some(numeration) == self.numeration(),
        }
    }
}

/// A statement about integers. When it is compiled or solved its free variables are natural numbers,
/// while `Exists` ranges over all integers. The constructors simplify, so prefer them to the variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Bool(bool),
    AtMostZero(Linear),
    Zero(Linear),
    /// The modulus, which is positive, divides the term.
    Divides(BigInt, Linear),
    Holds(Predicate, Vec<Linear>),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Var, Box<Formula>),
}

impl Formula {
    pub const TRUE: Self = Self::Bool(true);
    pub const FALSE: Self = Self::Bool(false);

    pub fn at_most_zero(term: Linear) -> Self {
        if let Some(constant) = term.as_constant() {
            return Self::Bool(!constant.is_positive());
        }
        let content = term.content();
        Self::AtMostZero(term.map(|number| number.div_ceil(&content)))
    }

    pub fn zero(term: Linear) -> Self {
        let Some((_, first)) = term.terms().first() else { return Self::Bool(term.constant().is_zero()) };
        let content = term.content() * first.signum();
        if !term.constant().is_multiple_of(&content) {
            return Self::FALSE;
        }
        Self::Zero(term.map(|number| number / &content))
    }

    /// `term` is a multiple of `modulus`.
    pub fn divides(modulus: impl Into<BigInt>, term: Linear) -> Self {
        let modulus = modulus.into().abs();
        if modulus.is_zero() {
            return Self::zero(term);
        }
        let term = term.map(|number| number.mod_floor(&modulus));
        match term.as_constant() {
            Some(constant) => Self::Bool(constant.is_zero()),
            None => Self::Divides(modulus, term),
        }
    }

    pub fn xor_is_zero(terms: impl IntoIterator<Item = Linear>) -> Self {
        Self::Holds(Predicate::XorIsZero, terms.into_iter().collect())
    }

    pub fn power(base: u64, term: Linear) -> Self {
        Self::Holds(Predicate::Power(base), vec![term])
    }

    pub fn fibonacci(term: Linear) -> Self {
        Self::Holds(Predicate::Fibonacci, vec![term])
    }

    /// `dfa` accepts `terms`, one a track.
    pub fn accepted(dfa: Arc<Dfa>, terms: impl IntoIterator<Item = Linear>) -> Self {
        Self::Holds(Predicate::Automaton(dfa), terms.into_iter().collect())
    }

    pub fn and(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn or(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    fn join(parts: impl IntoIterator<Item = Self>, all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Bool(value) if value == all => {}
                Self::Bool(value) => return Self::Bool(value),
                Self::And(inner) if all => kept.extend(inner),
                Self::Or(inner) if !all => kept.extend(inner),
                // Looking for repeats is quadratic, and only saves time.
                part if kept.len() < 32 && kept.contains(&part) => {}
                part => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Bool(all),
            1 => kept.swap_remove(0),
            _ if all => Self::And(kept),
            _ => Self::Or(kept),
        }
    }

    pub fn implies(self, other: Self) -> Self {
        Self::or([!self, other])
    }

    pub fn iff(self, other: Self) -> Self {
        self.choose(other.clone(), !other)
    }

    /// `then` where this holds, and `otherwise` elsewhere.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        Self::or([Self::and([self.clone(), then]), Self::and([!self, otherwise])])
    }

    /// Some integer `var` satisfies `body`. The variable is solved for where that is possible.
    pub fn exists(var: Var, body: Self) -> Self {
        eliminate::exists(var, body)
    }

    pub fn exists_all(vars: impl IntoIterator<Item = Var>, body: Self) -> Self {
        vars.into_iter().fold(body, |body, var| Self::exists(var, body))
    }

    /// The parts that must all hold.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::And(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` on this formula and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Not(inner) | Self::Exists(_, inner) => inner.walk(visit),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| part.walk(visit)),
            _ => {}
        }
    }

    /// The terms of an atom; none for any other formula.
    pub fn terms(&self) -> &[Linear] {
        match self {
            Self::AtMostZero(term) | Self::Zero(term) | Self::Divides(_, term) => std::slice::from_ref(term),
            Self::Holds(_, terms) => terms,
            _ => &[],
        }
    }

    pub fn predicates(&self) -> Vec<&Predicate> {
        let mut predicates = Vec::new();
        self.walk(&mut |part| {
            if let Self::Holds(predicate, _) = part {
                predicates.push(predicate);
            }
        });
        predicates
    }

    /// How many atoms and connectives it has.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    pub fn free_vars(&self) -> BTreeSet<Var> {
        match self {
            Self::Not(inner) => inner.free_vars(),
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::free_vars).collect(),
            Self::Exists(var, body) => body.free_vars().into_iter().filter(|other| other != var).collect(),
            atom => atom.terms().iter().flat_map(Linear::terms).map(|(var, _)| *var).collect(),
        }
    }

    /// A variable above all that it uses, free or bound.
    pub fn fresh_var(&self) -> Var {
        let mut fresh = 0;
        self.walk(&mut |part| {
            let bound = if let Self::Exists(var, _) = part { Some(var) } else { None };
            let used = part.terms().iter().flat_map(Linear::terms).map(|(var, _)| var).chain(bound);
            fresh = used.fold(fresh, |fresh, var| fresh.max(var.0 + 1));
        });
        Var(fresh)
    }

    /// Replaces, all at once, each free variable that `image` has a term for.
    pub fn substitute(&self, image: &dyn Fn(Var) -> Option<Linear>) -> Self {
        match self {
            Self::Exists(var, body) => {
                // The bound variable is renamed, so that it captures nothing.
                let images = self.free_vars().into_iter().filter_map(image);
                let last_used = images.filter_map(|term| term.terms().last().map(|(var, _)| var.0 + 1));
                let fresh = Var(last_used.fold(self.fresh_var().0, usize::max));
                let inner = |other| if other == *var { Some(fresh.into()) } else { image(other) };
                Self::exists(fresh, body.substitute(&inner))
            }
            _ => self.rebuild(&mut |part| part.substitute(image), &mut |term| term.substitute(image)),
        }
    }

    /// Replaces `Var(i)` by `terms[i]`.
    pub fn at(&self, terms: &[Linear]) -> Self {
        self.substitute(&|var| terms.get(var.0).cloned())
    }

    /// The same kind of formula, with its direct parts or terms changed.
    pub(crate) fn rebuild(
        &self,
        part: &mut dyn FnMut(&Self) -> Self,
        term: &mut dyn FnMut(&Linear) -> Linear,
    ) -> Self {
        match self {
            Self::Bool(value) => Self::Bool(*value),
            Self::AtMostZero(old) => Self::at_most_zero(term(old)),
            Self::Zero(old) => Self::zero(term(old)),
            Self::Divides(modulus, old) => Self::divides(modulus.clone(), term(old)),
            Self::Holds(predicate, old) => Self::Holds(predicate.clone(), old.iter().map(term).collect()),
            Self::Not(inner) => !part(inner),
            Self::And(parts) => Self::and(parts.iter().map(part)),
            Self::Or(parts) => Self::or(parts.iter().map(part)),
            Self::Exists(var, body) => Self::exists(*var, part(body)),
        }
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Bool(value) => Self::Bool(!value),
            Self::AtMostZero(term) => term.above(0),
            Self::Not(inner) => *inner,
            Self::Or(parts) => Self::and(parts.into_iter().map(|part| !part)),
            other => Self::Not(Box::new(other)),
        }
    }
}
