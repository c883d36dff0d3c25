//! What the loops and tests around an expression say about its numbers.

use std::collections::VecDeque;

use crate::{
    Arith, Binder, Builtin, Compare, Expr, ExprKind, Floors, FormKind, Int, Linear, Logic, Set, Value, Var,
};

/// These bound the time on huge rules. What they cut off is merely not proved.
const MOST_ASSUMED: usize = 64;
const MOST_STEPS: usize = 64;

/// Besides names, its linear forms have `Var::Row` for `size(h)`, and `Var::Param(s)` for the cell
/// whose index is in slot s: core rules have no params.
#[derive(Clone, Default)]
pub(super) struct Facts {
    floors: Floors,
    not_negative: Vec<Linear>,
    not_zero: Vec<Linear>,
    assumed: usize,
}

fn name(var: Var) -> Linear {
    Linear { constant: Int::ZERO, terms: vec![(var, Int::ONE)] }
}

pub(super) fn constant(number: impl Into<Int>) -> Linear {
    Linear { constant: number.into(), terms: Vec::new() }
}

pub(super) fn row_size() -> Linear {
    name(Var::Row)
}

pub(super) fn minus(left: &Linear, right: &Linear) -> Linear {
    left.clone().plus(&Int::new(-1), right)
}

pub(super) fn linear(expr: &Expr) -> Option<Linear> {
    let is_row = |expr: &Expr| expr.as_var() == Some(Var::Row);
    match &expr.kind {
        ExprKind::Call(Builtin::Size, of) if of.iter().all(is_row) => Some(row_size()),
        ExprKind::Index(row, index) if is_row(row) => match index.as_var()? {
            Var::Slot(slot) => Some(name(Var::Param(slot))),
            _ => None,
        },
        ExprKind::Arith(Arith::Add, left, right) => Some(linear(left)?.plus(&Int::ONE, &linear(right)?)),
        ExprKind::Arith(Arith::Sub, left, right) => Some(minus(&linear(left)?, &linear(right)?)),
        _ => expr.linear(),
    }
}

/// How many members a list or a range has, unless that comes out negative.
pub(super) fn length(items: &Expr) -> Option<Linear> {
    match &items.kind {
        ExprKind::Var(Var::Row) => Some(row_size()),
        ExprKind::Tuple(items) => Some(constant(items.len())),
        ExprKind::Const(list) => Some(constant(list.as_list()?.len())),
        ExprKind::Range { from, to: Some(to), step: None } => {
            Some(minus(&linear(to)?, &minus(&linear(from)?, &constant(1))))
        }
        ExprKind::Form(form) => match (&form.kind, form.binders.as_slice(), &form.filter) {
            (FormKind::List, [binder], None) => length(&binder.domain),
            _ => None,
        },
        _ => None,
    }
}

impl Facts {
    pub fn note_at_most(&mut self, lesser: &Linear, greater: &Linear) {
        self.not_negative.push(minus(greater, lesser));
    }

    /// Notes that the binder's name is a member of its domain.
    pub fn bind(&mut self, binder: &Binder) {
        self.floors.bind(binder.slot, &binder.domain);
        let member = name(Var::Slot(binder.slot));
        let (first, last) = match &binder.domain.kind {
            ExprKind::Range { from, to, .. } => (linear(from), to.as_deref().and_then(linear)),
            domain => {
                let greatest =
                    if let ExprKind::Const(Value::Set(set)) = domain { Set::greatest(set) } else { None };
                (None, greatest.as_ref().and_then(Value::as_int).cloned().map(constant))
            }
        };
        for first in first.into_iter().chain(self.floors.of_members(&binder.domain).map(constant)) {
            self.note_at_most(&first, &member);
        }
        last.iter().for_each(|last| self.note_at_most(&member, last));
    }

    /// Notes that `condition` came out as `holds`.
    pub fn assume(&mut self, condition: &Expr, holds: bool) {
        if self.assumed == MOST_ASSUMED {
            return;
        }
        self.assumed += 1;
        match &condition.kind {
            ExprKind::Not(inner) => self.assume(inner, !holds),
            ExprKind::Logic(op @ (Logic::And | Logic::Or), left, right) if holds == (*op == Logic::And) => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            ExprKind::Compare(op, left, right) => {
                if holds {
                    self.floors.assume(condition);
                }
                if let (Some(left), Some(right)) = (linear(left), linear(right)) {
                    self.compare(if holds { *op } else { op.opposite() }, &left, &right);
                }
            }
            _ => {}
        }
    }

    fn compare(&mut self, op: Compare, left: &Linear, right: &Linear) {
        match op {
            Compare::Le => self.note_at_most(left, right),
            Compare::Lt => self.note_at_most(left, &minus(right, &constant(1))),
            Compare::Ge => self.compare(Compare::Le, right, left),
            Compare::Gt => self.compare(Compare::Lt, right, left),
            Compare::Eq => {
                [Compare::Le, Compare::Ge].into_iter().for_each(|op| self.compare(op, left, right))
            }
            Compare::Ne if self.is_at_most(right, left) => self.compare(Compare::Gt, left, right),
            Compare::Ne if self.is_at_most(left, right) => self.compare(Compare::Lt, left, right),
            Compare::Ne => self.not_zero.extend([minus(left, right), minus(right, left)]),
        }
    }

    pub fn is_at_least(&self, expr: &Expr, least: i64) -> bool {
        self.floors.of(expr).is_some_and(|floor| floor >= Int::new(least))
            || linear(expr).is_some_and(|number| self.is_at_most(&constant(least), &number))
    }

    pub fn differ(&self, left: &Linear, right: &Linear) -> bool {
        let gap = minus(left, right);
        self.not_zero.contains(&gap)
            || self.is_at_most(&constant(1), &gap)
            || self.is_at_most(&gap, &constant(-1))
    }

    /// Subtracts facts from the difference, one name at a time, until it plainly is not negative.
    pub fn is_at_most(&self, lesser: &Linear, greater: &Linear) -> bool {
        let may_lower = |(var, factor): &&(Var, Int)| {
            factor.is_negative() || matches!(var, Var::Memory(_) | Var::Slot(_))
        };
        let mut claims = VecDeque::from([minus(greater, lesser)]);
        for _ in 0..MOST_STEPS {
            let Some(claim) = claims.pop_front() else { break };
            let to_cancel = match claim.terms.iter().find(may_lower) {
                Some(term) => std::slice::from_ref(term),
                None if claim.constant.is_negative() => &claim.terms,
                None => return true,
            };
            for (var, factor) in to_cancel {
                for fact in
                    self.not_negative.iter().filter(|fact| (fact.coefficient(*var) * factor).is_positive())
                {
                    let scaled = Linear::default().plus(&fact.coefficient(*var).abs(), &claim);
                    claims.push_back(scaled.plus(&(factor.abs() * -1), fact));
                }
            }
        }
        false
    }
}
