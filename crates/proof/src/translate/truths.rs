//! Truth values as formulas.

use pilewise_automata::{Formula, Linear};
use pilewise_rules::{Compare, Expr, ExprKind, FormKind, Logic, Type, Value};

use super::{Clause, Translator};
use crate::{Obstacle, Result};

impl Translator<'_> {
    pub fn truth(&mut self, expr: &Expr) -> Result<Formula> {
        let formula = match &expr.kind {
            ExprKind::Not(inner) => !self.truth(inner)?,
            ExprKind::Logic(op, left, right) => {
                let left = self.truth(left)?;
                match op {
                    Logic::And => self.provided(left, |this| this.truth(right))?,
                    Logic::Or if left == Formula::TRUE => left,
                    Logic::Or => Formula::or([left.clone(), self.assuming(!left, |this| this.truth(right))?]),
                    Logic::Iff => left.iff(self.truth(right)?),
                }
            }
            ExprKind::If(condition, yes, no) => {
                self.branches(condition, |this| this.truth(yes), |this| this.truth(no))?
            }
            _ => match self.constant(expr)? {
                Some(Value::Truth(holds)) => Formula::Bool(holds),
                _ => self.closing(|this| this.open_truth(expr))?,
            },
        };
        self.limited(formula)
    }

    /// `condition` holds, and so does `then`, which is evaluated only if it does.
    pub fn provided(
        &mut self,
        condition: Formula,
        then: impl FnOnce(&mut Self) -> Result<Formula>,
    ) -> Result<Formula> {
        if condition == Formula::FALSE {
            return Ok(condition);
        }
        self.closing(|this| {
            this.scope.push((None, condition));
            then(this)
        })
    }

    pub(super) fn branches(
        &mut self,
        condition: &Expr,
        yes: impl FnOnce(&mut Self) -> Result<Formula>,
        no: impl FnOnce(&mut Self) -> Result<Formula>,
    ) -> Result<Formula> {
        let condition = self.truth(condition)?;
        Ok(Formula::or([self.provided(condition.clone(), yes)?, self.provided(!condition, no)?]))
    }

    /// May leave definitions in the scope.
    fn open_truth(&mut self, expr: &Expr) -> Result<Formula> {
        match &expr.kind {
            ExprKind::Compare(op, left, right) => match (left.ty, right.ty, op) {
                (Type::Truth, Type::Truth, Compare::Eq) => Ok(self.truth(left)?.iff(self.truth(right)?)),
                (Type::Truth, Type::Truth, Compare::Ne) => Ok((!self.truth(left)?).iff(self.truth(right)?)),
                (Type::List, Type::List, _) => Ok(compare(*op, &self.items(left)?, &self.items(right)?)),
                _ => Ok(compare(*op, &[self.number(left)?], &[self.number(right)?])),
            },
            ExprKind::In(member, collection) if member.ty == Type::List => {
                self.tuple_member(member, collection)
            }
            ExprKind::In(member, collection) => {
                let member = self.number(member)?;
                self.member(&member, collection)
            }
            ExprKind::Form(form) if matches!(form.kind, FormKind::Check) => {
                let failures =
                    self.cases(&Clause::of_form(form), &mut |this| Ok(((), !this.truth(&form.body)?)))?;
                Ok(!Formula::or(failures.into_iter().map(|((), failure)| failure)))
            }
            ExprKind::Query(query) => self.asking(expr, |queries, this| queries.truth(query, this, expr)),
            _ => Err(Obstacle::NotLinear(expr.span)),
        }
    }

    /// `(a, b) in {(0, 1), (2, 2)}`, against a constant collection.
    fn tuple_member(&mut self, tuple: &Expr, collection: &Expr) -> Result<Formula> {
        let items = self.items(tuple)?;
        let members = self.few_members(collection)?.ok_or(Obstacle::NotLinear(collection.span))?;
        let equals = |member: Value| {
            Ok(compare(Compare::Eq, &items, &self.items(&Expr::constant(member, collection.span))?))
        };
        Ok(Formula::or(members.into_iter().map(equals).collect::<Result<Vec<_>>>()?))
    }
}

/// Compares lists lexicographically; a number is a list of one.
fn compare(op: Compare, left: &[Linear], right: &[Linear]) -> Formula {
    let pairs = || left.iter().zip(right);
    match op {
        Compare::Eq => Formula::and(
            pairs().map(|(l, r)| l.equals(r.clone())).chain([Formula::Bool(left.len() == right.len())]),
        ),
        Compare::Lt => pairs().rfold(Formula::Bool(left.len() < right.len()), |later, (l, r)| {
            Formula::or([l.below(r.clone()), Formula::and([l.equals(r.clone()), later])])
        }),
        Compare::Ne => !compare(Compare::Eq, left, right),
        Compare::Ge => !compare(Compare::Lt, left, right),
        Compare::Gt => compare(Compare::Lt, right, left),
        Compare::Le => !compare(Compare::Lt, right, left),
    }
}
