//! Turns large constants into variables of known value, so that no automaton has to count their digits.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::{Formula, Linear, Var};

/// A constant this near to zero, or to one already lifted, costs only a few states.
const NEAR: u32 = 64;

/// The constants lifted so far: `values[i]` is the value of `Var(first.0 + i)`.
pub(super) struct Constants {
    pub(super) first: Var,
    pub(super) values: Vec<BigUint>,
}

impl Constants {
    pub(super) fn lift(&mut self, formula: &Formula) -> Formula {
        match formula {
            Formula::Divides(..) => formula.clone(),
            // Bound variables keep their names, which are all below `first`.
            Formula::Exists(var, body) => Formula::Exists(*var, Box::new(self.lift(body))),
            _ if formula.terms().is_empty() => {
                formula.rebuild(&mut |part| self.lift(part), &mut Linear::clone)
            }
            _ => formula.rebuild(&mut Formula::clone, &mut |term| self.lift_term(term)),
        }
    }

    fn lift_term(&mut self, term: &Linear) -> Linear {
        let (sign, size) = (term.constant().signum(), term.constant().magnitude());
        // An argument that is all constant is cheapest as exactly one variable.
        let near = BigUint::from(if term.terms().is_empty() { 0 } else { NEAR });
        if *size <= near {
            return term.clone();
        }
        let index = self.values.iter().position(|value| value.max(size) - value.min(size) <= near);
        let index = index.unwrap_or_else(|| {
            self.values.push(size.clone());
            self.values.len() - 1
        });
        term.clone()
            + (Linear::from(Var(self.first.0 + index)) - BigInt::from(self.values[index].clone())) * sign
    }
}
