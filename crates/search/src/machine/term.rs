//! Compiled expressions that give a number, or a truth value as 0 or 1.

use std::sync::Arc;

use pilewise_budget::Meter;
use pilewise_rules::{Arith, Compare, Expr, Int, Logic, Set, Value};

use super::domain::{Domain, Range};
use super::state::Machine;

pub(super) enum Term {
    Const(i64),
    /// A register plus a constant.
    Offset(usize, i64),
    /// A constant plus multiples of registers.
    Linear(i64, Box<[(usize, i64)]>),
    Arith(Arith, Box<[Term; 2]>),
    Compare(Compare, Box<[Term; 2]>),
    Logic(Logic, Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    Unary(fn(i64) -> Option<i64>, Box<Term>),
    Binary(fn(i64, i64) -> Option<i64>, Box<[Term; 2]>),
    /// The pile of the row at this index.
    Cell(Box<Term>),
    RowSize,
    /// Combines the members from left to right. It gives up where there are none and no start.
    Fold(Option<i64>, fn(i64, i64) -> Option<i64>, Box<Domain>),
    InRange(Box<Term>, Box<Range>),
    InSorted(Box<Term>, Vec<i64>),
    InSet(Box<Term>, Arc<Set>),
    InList(Box<Term>, Box<Domain>),
    PlainNumber(Box<Expr>),
    PlainTruth(Box<Expr>),
}

impl Term {
    #[inline(always)]
    pub fn value(&self, machine: &mut Machine, meter: &mut Meter) -> Option<i64> {
        match *self {
            Self::Const(value) => Some(value),
            Self::Offset(register, offset) => machine.registers[register].checked_add(offset),
            _ => self.compound(machine, meter),
        }
    }

    #[inline]
    pub fn holds(&self, machine: &mut Machine, meter: &mut Meter) -> Option<bool> {
        Some(self.value(machine, meter)? != 0)
    }

    fn compound(&self, machine: &mut Machine, meter: &mut Meter) -> Option<i64> {
        match self {
            Self::Linear(constant, terms) => terms.iter().try_fold(*constant, |sum, &(register, factor)| {
                sum.checked_add(machine.registers[register].checked_mul(factor)?)
            }),
            Self::Arith(op, sides) => {
                arith(*op, sides[0].value(machine, meter)?, sides[1].value(machine, meter)?)
            }
            Self::Compare(op, sides) => {
                let (left, right) = (sides[0].value(machine, meter)?, sides[1].value(machine, meter)?);
                Some(op.holds(left.cmp(&right)).into())
            }
            Self::Logic(op, sides) => match (op, sides[0].value(machine, meter)?) {
                (Logic::And, 0) => Some(0),
                (Logic::Or, 1) => Some(1),
                (Logic::Iff, left) => Some((left == sides[1].value(machine, meter)?).into()),
                _ => sides[1].value(machine, meter),
            },
            Self::If(parts) => {
                parts[if parts[0].holds(machine, meter)? { 1 } else { 2 }].value(machine, meter)
            }
            Self::Unary(function, inner) => function(inner.value(machine, meter)?),
            Self::Binary(function, sides) => {
                function(sides[0].value(machine, meter)?, sides[1].value(machine, meter)?)
            }
            Self::Cell(index) => {
                let place = usize::try_from(index.value(machine, meter)?).ok()?.checked_sub(1)?;
                machine.piles().get(place).copied()
            }
            Self::RowSize => Some(machine.piles().len() as i64),
            _ => self.collective(machine, meter),
        }
    }

    /// The rarer kinds, kept apart so that the common ones stay quick.
    #[inline(never)]
    fn collective(&self, machine: &mut Machine, meter: &mut Meter) -> Option<i64> {
        match self {
            Self::Fold(start, combine, members) => {
                let mut total = *start;
                members.each(machine, meter, &mut |_, _, member| {
                    total = Some(total.map_or(Some(member), |total| combine(total, member))?);
                    Some(true)
                })?;
                total
            }
            Self::InRange(member, range) => {
                let (member, (first, last, step)) =
                    (member.value(machine, meter)?, range.ends(machine, meter)?);
                let is_inside = member >= first && last.is_none_or(|last| member <= last);
                Some((is_inside && member.checked_sub(first)? % step == 0).into())
            }
            Self::InSorted(member, members) => {
                Some(members.binary_search(&member.value(machine, meter)?).is_ok().into())
            }
            Self::InSet(member, set) => {
                let member = Value::Int(Int::new(member.value(machine, meter)?));
                machine.settle(set.contains(&member, meter)).map(i64::from)
            }
            Self::InList(member, members) => {
                let (wanted, mut is_found) = (member.value(machine, meter)?, false);
                members.each(machine, meter, &mut |_, _, member| {
                    is_found |= member == wanted;
                    Some(true)
                })?;
                Some(is_found.into())
            }
            Self::PlainNumber(expr) => machine.evaluate(meter, |plain| plain.number(expr))?.to_i64(),
            Self::PlainTruth(expr) => machine.evaluate(meter, |plain| plain.truth(expr)).map(i64::from),
            _ => self.value(machine, meter),
        }
    }
}

/// The quotient rounded down, and the remainder with the divisor's sign.
#[inline]
pub(super) fn div_mod(left: i64, right: i64) -> Option<(i64, i64)> {
    if right > 0 && right & (right - 1) == 0 {
        return Some((left >> right.trailing_zeros(), left & (right - 1)));
    }
    // On many processors a narrow division is several times quicker.
    if let (Ok(left), Ok(right @ 1..)) = (u32::try_from(left), u32::try_from(right)) {
        return Some(((left / right).into(), (left % right).into()));
    }
    let (quotient, remainder) = (left.checked_div(right)?, left.checked_rem(right)?);
    let is_high = remainder != 0 && (remainder < 0) != (right < 0);
    Some(if is_high { (quotient - 1, remainder + right) } else { (quotient, remainder) })
}

#[inline]
fn arith(op: Arith, left: i64, right: i64) -> Option<i64> {
    match op {
        Arith::Add => left.checked_add(right),
        Arith::Sub => left.checked_sub(right),
        Arith::Mul => left.checked_mul(right),
        Arith::Div => Some(div_mod(left, right)?.0),
        Arith::Mod => Some(div_mod(left, right)?.1),
        Arith::Pow => left.checked_pow(right.try_into().ok()?),
        Arith::Xor => Some(left ^ right),
    }
}

/// Stein's algorithm.
pub(super) fn gcd(left: i64, right: i64) -> Option<i64> {
    let (mut a, mut b) = (left.checked_abs()?, right.checked_abs()?);
    if a == 0 || b == 0 {
        return Some(a | b);
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), (a - b).abs());
    }
    Some(a << twos)
}
