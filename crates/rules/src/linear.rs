//! Expressions that are a constant plus multiples of names.

use crate::{Arith, Expr, ExprKind, Int, Type, Value, Var};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: Int,
    /// Ascending by name, with no zero coefficient.
    pub terms: Vec<(Var, Int)>,
}

impl Linear {
    pub fn coefficient(&self, var: Var) -> Int {
        self.terms.iter().find(|(name, _)| *name == var).map_or(Int::ZERO, |(_, factor)| factor.clone())
    }

    /// `self + factor·other`.
    pub fn plus(mut self, factor: &Int, other: &Self) -> Self {
        self.constant = factor * &other.constant + &self.constant;
        for (var, coefficient) in &other.terms {
            let added = factor * coefficient;
            match self.terms.binary_search_by_key(var, |(name, _)| *name) {
                Ok(index) => self.terms[index].1 = added + &self.terms[index].1,
                Err(index) => self.terms.insert(index, (*var, added)),
            }
        }
        self.terms.retain(|(_, coefficient)| !coefficient.is_zero());
        self
    }
}

impl Expr {
    /// A bound, where it plainly runs from 0 to no more than that.
    pub fn ceiling(&self) -> Option<Int> {
        let positive = |divisor: &'_ Self| divisor.as_int().filter(|divisor| divisor.is_positive()).cloned();
        let natural = |value: &Value| value.as_int().filter(|number| !number.is_negative()).cloned();
        match &self.kind {
            ExprKind::Const(value) => natural(value),
            ExprKind::Arith(Arith::Mod, _, modulus) => Some(positive(modulus)? - 1),
            ExprKind::Arith(Arith::Div, dividend, divisor) => {
                Some(dividend.ceiling()?.div_floor(&positive(divisor)?))
            }
            ExprKind::Arith(Arith::Xor, left, right) => {
                Some(Int::new(2).pow(left.ceiling()?.max(right.ceiling()?).bits().try_into().ok()?) - 1)
            }
            ExprKind::Index(list, _) => list
                .as_const()?
                .as_list()?
                .iter()
                .try_fold(Int::ZERO, |most, item| Some(most.max(natural(item)?))),
            ExprKind::If(_, yes, no) => Some(yes.ceiling()?.max(no.ceiling()?)),
            _ => None,
        }
    }

    /// Its linear form, if it is built from numbers, names, `+`, `-` and products with a constant.
    pub fn linear(&self) -> Option<Linear> {
        match &self.kind {
            ExprKind::Const(value) => Some(Linear { constant: value.as_int()?.clone(), terms: Vec::new() }),
            ExprKind::Var(var) if self.ty == Type::Number => {
                Some(Linear { constant: Int::ZERO, terms: vec![(*var, Int::ONE)] })
            }
            ExprKind::Arith(op @ (Arith::Add | Arith::Sub | Arith::Mul), left, right) => {
                let (left, right) = (left.linear()?, right.linear()?);
                let linear = match op {
                    Arith::Add => left.plus(&Int::ONE, &right),
                    Arith::Sub => left.plus(&Int::new(-1), &right),
                    _ if left.terms.is_empty() => Linear::default().plus(&left.constant, &right),
                    _ if right.terms.is_empty() => Linear::default().plus(&right.constant, &left),
                    _ => return None,
                };
                let fits = linear.terms.iter().all(|(_, factor)| factor.is_within_limit());
                (fits && linear.constant.is_within_limit()).then_some(linear)
            }
            _ => None,
        }
    }
}
