//! Recognises rules whose moves change the piles by the same amounts wherever they are played.

use pilewise_rules::{
    Arith, Binder, Builtin, Compare, Core, Effect, Expr, ExprKind, Linear, Move, Set, Step, Target, Value,
    Var,
};

/// Whether an expression depends on the size of a pile. The length of a row does not count.
fn reads_piles(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Var(var) => matches!(var, Var::Pile(_) | Var::Row),
        ExprKind::Call(Builtin::Size, row) if row.iter().all(|row| row.as_var() == Some(Var::Row)) => false,
        _ => expr.children().into_iter().any(reads_piles),
    }
}

fn names(target: &Target, expr: &Expr) -> bool {
    match (target, &expr.kind) {
        (Target::Pile(pile), ExprKind::Var(var)) => *var == Var::Pile(*pile),
        (Target::Cell(index), ExprKind::Index(row, other)) => {
            let is_same = index.linear().is_some_and(|index| other.linear() == Some(index));
            row.as_var() == Some(Var::Row) && is_same && !reads_piles(index)
        }
        _ => false,
    }
}

/// Whether `value` is the target's old value plus something that does not depend on the piles.
fn shifts(target: &Target, value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Arith(Arith::Add, left, right) if !reads_piles(left) => shifts(target, right),
        ExprKind::Arith(Arith::Add | Arith::Sub, left, right) => shifts(target, left) && !reads_piles(right),
        _ => names(target, value),
    }
}

/// Whether `amount <= bound` only says that a pile stays at 0 or more, as any legal move has it.
fn is_implied(assignments: &[(Target, Expr)], amount: Option<Linear>, bound: &Expr) -> bool {
    assignments.iter().any(|(target, value)| match &value.kind {
        ExprKind::Arith(Arith::Sub, pile, taken) => {
            names(target, bound) && names(target, pile) && amount.is_some() && taken.linear() == amount
        }
        _ => false,
    })
}

pub(crate) fn is_uniform_move(rule: &Move) -> bool {
    let Effect::Assign(assignments) = &rule.effect else { return false };
    let is_uniform_step = |step: &Step| match step {
        Step::Bind(binder) => match &binder.domain.kind {
            ExprKind::Range { from, to: Some(to), step } if reads_piles(to) => {
                let name = Expr::var(Var::Slot(binder.slot), to.span).linear();
                is_implied(assignments, name, to)
                    && !reads_piles(from)
                    && !step.as_deref().is_some_and(reads_piles)
            }
            _ => !reads_piles(&binder.domain),
        },
        Step::Guard(guard) => match &guard.kind {
            _ if !reads_piles(guard) => true,
            ExprKind::Compare(Compare::Le, amount, bound) | ExprKind::Compare(Compare::Ge, bound, amount) => {
                is_implied(assignments, amount.linear(), bound)
            }
            _ => false,
        },
    };
    let is_uniform_change = |(target, value): &(Target, Expr)| match target {
        Target::Memory(_) => !reads_piles(value),
        _ => shifts(target, value),
    };
    rule.steps.iter().all(is_uniform_step)
        && assignments.iter().all(is_uniform_change)
        && !rule.spends.iter().chain(&rule.score).any(reads_piles)
}

/// Whether the rules are uniform, and some move may take any amount that the piles allow.
pub(crate) fn has_rays(core: &Core) -> bool {
    let is_open_range = |step: &Step| match step {
        Step::Bind(Binder { domain: Expr { kind: ExprKind::Range { to, .. }, .. }, .. }) => {
            to.as_deref().is_none_or(reads_piles)
        }
        Step::Bind(binder) => {
            matches!(binder.domain.as_const().and_then(Value::as_set), Some(Set::Range(range)) if range.last.is_none())
        }
        Step::Guard(_) => false,
    };
    is_uniform(core) && core.moves.iter().any(|rule| rule.steps.last().is_some_and(is_open_range))
}

/// Whether the piles matter to a move only in that none may go below 0, and play goes on until no move is left.
pub(crate) fn is_uniform(core: &Core) -> bool {
    core.reaching.is_empty()
        && core.goal.as_ref().is_none_or(|goal| goal.until.is_none())
        && core.moves.iter().all(is_uniform_move)
        && !core.openings.iter().any(reads_piles)
}
