//! Evaluates an expression for many values of one name at once, in machine words.
//!
//! Anything out of the ordinary (an overflow, a mistake, a rare construct) makes it step back, and
//! the plain evaluator then goes through the same values and says what is so.

use std::borrow::Cow;

use super::Tally;
use crate::{Arith, Builtin, Expr, ExprKind, Fault, Form, FormKind, Logic, Query, Set, Type, Value, Var};

/// A few columns of this length stay in the first-level cache.
pub const MOST_LANES: usize = 1024;

pub enum Setback {
    Unsuited,
    Fault(Fault),
}

impl From<Fault> for Setback {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// One number for each lane, with truth as 0 and 1.
type Column<'a> = Result<Cow<'a, [i64]>, Setback>;

/// What a column can't work out by itself.
pub trait Surroundings {
    /// The value of an expression that is the same in all lanes.
    fn plainly(&mut self, expr: &Expr) -> Result<Value, Fault>;

    /// For each of so many lanes, the answer at the position whose numbers stand in `numbers`.
    fn query(&mut self, query: &Query, numbers: &[&[i64]], lanes: usize) -> Result<Vec<i64>, Setback>;
}

pub struct Lanes<'a> {
    pub around: &'a mut dyn Surroundings,
    /// The name that differs from lane to lane.
    pub name: Var,
}

impl Lanes<'_> {
    /// Tallies what it can, and returns the lanes that pass the filter and are still to be tallied.
    pub fn tally(&mut self, form: &Form, lanes: &[i64], tally: &mut Tally) -> Result<Vec<i64>, Setback> {
        let passed: Cow<[i64]> = match (&form.filter, &form.kind) {
            (Some(filter), FormKind::Count) => {
                tally.add_count(self.typed(Type::Truth, filter, lanes)?.iter().sum::<i64>() as u64);
                return Ok(Vec::new());
            }
            (Some(filter), _) => self.select(filter, true, lanes)?.into(),
            (None, _) => lanes.into(),
        };
        let numbers = match form.kind {
            FormKind::Check => return self.select(&form.body, false, &passed),
            FormKind::Count => {
                tally.add_count(passed.len() as u64);
                return Ok(Vec::new());
            }
            FormKind::Nth(_) => return Ok(passed[tally.skip(passed.len())..].to_vec()),
            _ if form.may_end_early() => return Ok(passed.into_owned()),
            _ => match self.typed(Type::Number, &form.body, &passed) {
                Ok(numbers) => numbers,
                Err(Setback::Unsuited) => return Ok(passed.to_vec()),
                Err(fault) => return Err(fault),
            },
        };
        tally.add_numbers(form, &numbers)?;
        Ok(Vec::new())
    }

    /// The lanes for which `condition` is `wanted`.
    fn select(&mut self, condition: &Expr, wanted: bool, lanes: &[i64]) -> Result<Vec<i64>, Setback> {
        Ok(keep(lanes, &self.typed(Type::Truth, condition, lanes)?, wanted))
    }

    fn typed<'l>(&mut self, ty: Type, expr: &Expr, lanes: &'l [i64]) -> Column<'l> {
        if expr.ty == ty { self.column(expr, lanes) } else { Err(Setback::Unsuited) }
    }

    fn column<'l>(&mut self, expr: &Expr, lanes: &'l [i64]) -> Column<'l> {
        if lanes.is_empty() || expr.as_var() == Some(self.name) {
            return Ok(lanes.into());
        }
        if !expr.mentions(self.name) {
            return Ok(vec![self.same_for_all(expr)?; lanes.len()].into());
        }
        let mut number = |expr| self.typed(Type::Number, expr, lanes);
        Ok(Cow::Owned(match &expr.kind {
            ExprKind::Not(inner) => {
                self.typed(Type::Truth, inner, lanes)?.iter().map(|truth| 1 - truth).collect()
            }
            ExprKind::Arith(op, left, right) => arith(*op, &number(left)?, &number(right)?)?,
            ExprKind::Compare(op, left, right) if matches!(left.ty, Type::Number | Type::Truth) => {
                let (left, right) = (self.column(left, lanes)?, self.typed(left.ty, right, lanes)?);
                left.iter().zip(&*right).map(|(a, b)| op.holds(a.cmp(b)).into()).collect()
            }
            ExprKind::Logic(Logic::Iff, left, right) => {
                let (left, right) =
                    (self.typed(Type::Truth, left, lanes)?, self.typed(Type::Truth, right, lanes)?);
                left.iter().zip(&*right).map(|(a, b)| (a == b).into()).collect()
            }
            ExprKind::Logic(op, left, right) => {
                let mut result = self.typed(Type::Truth, left, lanes)?.into_owned();
                let test = result.clone();
                self.fill_where(&test, *op == Logic::And, Type::Truth, right, lanes, &mut result)?;
                result
            }
            ExprKind::If(condition, yes, no) => {
                let (test, mut result) = (self.typed(Type::Truth, condition, lanes)?, vec![0; lanes.len()]);
                self.fill_where(&test, true, expr.ty, yes, lanes, &mut result)?;
                self.fill_where(&test, false, expr.ty, no, lanes, &mut result)?;
                result
            }
            ExprKind::In(member, set) => members(&number(member)?, set.as_const().and_then(Value::as_set))?,
            ExprKind::Index(list, place) if expr.ty == Type::Number => {
                items_at(&number(place)?, list.as_const().and_then(Value::as_list))?
            }
            ExprKind::Call(builtin, items) => {
                call(*builtin, items.iter().map(number).collect::<Result<_, _>>()?)?
            }
            ExprKind::Query(query) => self.query(query, lanes)?,
            _ => return Err(Setback::Unsuited),
        }))
    }

    /// Evaluates `expr` only in the lanes that reach it.
    fn fill_where(
        &mut self,
        test: &[i64],
        wanted: bool,
        ty: Type,
        expr: &Expr,
        lanes: &[i64],
        out: &mut [i64],
    ) -> Result<(), Setback> {
        let reached = keep(lanes, test, wanted);
        let values = self.typed(ty, expr, &reached)?;
        let cells = out.iter_mut().zip(test).filter(|(_, test)| (**test != 0) == wanted);
        cells.zip(&*values).for_each(|((cell, _), value)| *cell = *value);
        Ok(())
    }

    fn same_for_all(&mut self, expr: &Expr) -> Result<i64, Setback> {
        match (self.around.plainly(expr)?, expr.ty) {
            (Value::Int(number), Type::Number) => number.to_i64().ok_or(Setback::Unsuited),
            (Value::Truth(truth), Type::Truth) => Ok(truth.into()),
            _ => Err(Setback::Unsuited),
        }
    }

    fn query(&mut self, query: &Query, lanes: &[i64]) -> Result<Vec<i64>, Setback> {
        if !query.has_columns() || query.settings.iter().any(|(_, value)| value.mentions(self.name)) {
            return Err(Setback::Unsuited);
        }
        let columns = query.position.iter().map(|number| self.typed(Type::Number, number, lanes));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        self.around.query(query, &Vec::from_iter(columns.iter().map(|column| &**column)), lanes.len())
    }
}

/// Without a branch for each lane, since the tests follow no pattern.
fn keep(lanes: &[i64], test: &[i64], wanted: bool) -> Vec<i64> {
    let count = test.iter().sum::<i64>() as usize;
    let mut kept = vec![0; if wanted { count } else { lanes.len() - count } + 1];
    let mut length = 0;
    if kept.len() > 1 {
        for (lane, test) in lanes.iter().zip(test) {
            kept[length] = *lane;
            length += usize::from((*test != 0) == wanted);
        }
    }
    kept.truncate(length);
    kept
}

fn arith(op: Arith, left: &[i64], right: &[i64]) -> Result<Vec<i64>, Setback> {
    fn checked(
        left: &[i64],
        right: &[i64],
        op: impl Fn(i64, i64) -> Option<i64>,
    ) -> Result<Vec<i64>, Setback> {
        let mut failed = false;
        let results = left.iter().zip(right).map(|(a, b)| {
            let result = op(*a, *b);
            failed |= result.is_none();
            result.unwrap_or(0)
        });
        let results = results.collect();
        if failed { Err(Setback::Unsuited) } else { Ok(results) }
    }
    // For a positive divisor, Euclidean division rounds down.
    match op {
        Arith::Add => checked(left, right, i64::checked_add),
        Arith::Sub => checked(left, right, i64::checked_sub),
        Arith::Mul => checked(left, right, i64::checked_mul),
        Arith::Div => checked(left, right, |a, b| (b > 0).then(|| a.div_euclid(b))),
        Arith::Mod => checked(left, right, |a, b| (b > 0).then(|| a.rem_euclid(b))),
        Arith::Pow => checked(left, right, |a, b| a.checked_pow(b.try_into().ok()?)),
        Arith::Xor => checked(left, right, |a, b| Some(a ^ b)),
    }
}

fn members(numbers: &[i64], set: Option<&Set>) -> Result<Vec<i64>, Setback> {
    /// Longer sets would cost more to read for each column than the lanes do.
    const LONGEST: f64 = 256.0;
    let set = set.filter(|set| set.size_at_least() <= LONGEST).ok_or(Setback::Unsuited)?;
    let words: Option<Vec<i64>> = set.members().map(|member| member.as_int()?.to_i64()).collect();
    let words = words.ok_or(Setback::Unsuited)?;
    Ok(numbers.iter().map(|number| words.binary_search(number).is_ok().into()).collect())
}

/// Places count from 1.
fn items_at(places: &[i64], list: Option<&[Value]>) -> Result<Vec<i64>, Setback> {
    let item = |place: &i64| list?.get(usize::try_from(*place).ok()?.checked_sub(1)?)?.as_int()?.to_i64();
    places.iter().map(item).collect::<Option<_>>().ok_or(Setback::Unsuited)
}

fn call(builtin: Builtin, columns: Vec<Cow<[i64]>>) -> Result<Vec<i64>, Setback> {
    let mut columns = columns.into_iter();
    let mut result = columns.next().ok_or(Setback::Unsuited)?.into_owned();
    let each = match builtin {
        Builtin::Min | Builtin::Max | Builtin::BitAnd | Builtin::BitOr => Some,
        Builtin::Gcd => i64::checked_abs,
        _ => builtin.of_word().ok_or(Setback::Unsuited)?,
    };
    for cell in &mut result {
        *cell = each(*cell).ok_or(Setback::Unsuited)?;
    }
    for column in columns {
        for (cell, number) in result.iter_mut().zip(&*column) {
            let number = each(*number).ok_or(Setback::Unsuited)?;
            *cell = match builtin {
                Builtin::Min => number.min(*cell),
                Builtin::Max => number.max(*cell),
                Builtin::BitAnd => number & *cell,
                Builtin::BitOr => number | *cell,
                _ => num_integer::gcd(number, *cell),
            };
        }
    }
    Ok(result)
}
