//! Compiled expressions that give a number, or a truth value as 0 or 1.

use std::sync::Arc;

use pilewise_budget::Meter;
use pilewise_rules::{Arith, Builtin, Compare, Expr, Int, Logic, Set, Value};

use super::domain::{Domain, Range};
use super::state::Machine;

/// A way to join numbers, whose result does not depend on their order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Combine {
    Count,
    Sum,
    Product,
    Xor,
    Min,
    Max,
    Gcd,
    BitAnd,
    BitOr,
}

/// Numbers in a list, or in lists of equal length within a list, one after another.
pub(crate) struct Array {
    pub items: Vec<i64>,
    /// The length at each level, from the outside in.
    pub lengths: Vec<usize>,
}

pub(crate) enum Term {
    Const(i64),
    /// A register plus a constant.
    Offset(usize, i64),
    /// A constant plus multiples of registers.
    Linear(i64, Box<[(usize, i64)]>),
    Arith(Arith, Box<[Term; 2]>),
    Compare(Compare, Box<[Term; 2]>),
    Logic(Logic, Box<[Term; 2]>),
    If(Box<[Term; 3]>),
    Not(Box<Term>),
    /// A function of one number, with its code.
    Unary(Builtin, fn(i64) -> Option<i64>, Box<Term>),
    Binary(Combine, Box<[Term; 2]>),
    /// An entry of a constant list, or of a list of lists, with a place from 1 for each level.
    Item(Array, Box<[Term]>),
    /// The digit of a number at a place, counted from 1 at the left, in a constant base.
    Digit(i64, Box<[Term; 2]>),
    /// The pile of the row at this index.
    Cell(Box<Term>),
    RowSize,
    /// Combines the members. It gives up where there are none, unless the result is then defined.
    Fold(Combine, Box<Domain>),
    InRange(Box<Term>, Box<Range>),
    InSorted(Box<Term>, Vec<i64>),
    InSet(Box<Term>, Arc<Set>),
    InList(Box<Term>, Box<Domain>),
    PlainNumber(Box<Expr>),
    PlainTruth(Box<Expr>),
}

impl Combine {
    /// The result for no numbers at all.
    pub fn of_none(self) -> Option<i64> {
        match self {
            Self::Count | Self::Sum | Self::Xor | Self::Gcd | Self::BitOr => Some(0),
            Self::Product => Some(1),
            Self::BitAnd => Some(-1),
            Self::Min | Self::Max => None,
        }
    }

    #[inline]
    fn join(self, total: i64, member: i64) -> Option<i64> {
        match self {
            Self::Count => Some(total + 1),
            Self::Sum => total.checked_add(member),
            Self::Product => total.checked_mul(member),
            Self::Xor => Some(total ^ member),
            Self::Min => Some(total.min(member)),
            Self::Max => Some(total.max(member)),
            Self::Gcd => gcd(total, member),
            Self::BitAnd => Some(total & member),
            Self::BitOr => Some(total | member),
        }
    }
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
            Self::Not(inner) => Some(1 - inner.value(machine, meter)?),
            Self::Unary(_, function, inner) => function(inner.value(machine, meter)?),
            Self::Binary(combine, sides) => {
                combine.join(sides[0].value(machine, meter)?, sides[1].value(machine, meter)?)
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
            Self::Item(array, places) => {
                let mut index = 0;
                for (place, &length) in places.iter().zip(&array.lengths) {
                    let place = usize::try_from(place.value(machine, meter)?).ok()?.checked_sub(1)?;
                    index = (place < length).then_some(index * length + place)?;
                }
                Some(array.items[index])
            }
            Self::Digit(base, parts) => {
                digit(parts[0].value(machine, meter)?, *base, parts[1].value(machine, meter)?)
            }
            Self::Fold(combine, members) => {
                let mut total = combine.of_none();
                members.each(machine, meter, &mut |_, _, member| {
                    total = Some(total.map_or(Some(member), |total| combine.join(total, member))?);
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
pub(crate) fn div_mod(left: i64, right: i64) -> Option<(i64, i64)> {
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

/// `None` for a negative number, or a place that it does not have.
pub(crate) fn digit(number: i64, base: i64, place: i64) -> Option<i64> {
    let length = if number == 0 { 1 } else { number.checked_ilog(base)? + 1 };
    let to_the_right = length.checked_sub(u32::try_from(place).ok().filter(|place| *place > 0)?)?;
    Some(div_mod(div_mod(number, base.pow(to_the_right))?.0, base)?.1)
}

/// Stein's algorithm.
#[inline]
pub(crate) fn gcd(left: i64, right: i64) -> Option<i64> {
    let (mut a, mut b) = (left.checked_abs()?, right.checked_abs()?);
    if a == 0 || b == 0 {
        return Some(a | b);
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    let mut zeros = b.trailing_zeros();
    while b != 0 {
        b >>= zeros;
        // The zeros do not wait for the sign, which shortens the chain of steps.
        zeros = (a - b).trailing_zeros();
        (a, b) = (a.min(b), (a - b).abs());
    }
    Some(a << twos)
}
