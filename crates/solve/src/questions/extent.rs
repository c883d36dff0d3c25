//! How far a closed form reaches: about how many choices it has, and which positions it asks about.

use pilewise_budget::{Budget, Stop};
use pilewise_rules::{
    Arith, Builtin, Evaluator, Expr, ExprKind, Fault, Form, FormKind, Int, Logic, Query, Result, Set, Value,
    Var,
};

use crate::session::Session;

/// A table may hold this many times more positions than are asked about.
const SPARSEST: f64 = 64.0;
/// A table this small is never too sparse.
const SMALL_TABLE: f64 = 1e5;

/// The product of the sizes of the domains, each taken with the names before it in mid-range.
pub(super) fn choices(form: &Form, budget: &Budget) -> f64 {
    let glance = budget.with_work(100_000);
    let mut evaluator = Evaluator::new(&glance);
    let mut product = 1.0;
    for binder in &form.binders {
        let domain = match evaluator.value(&binder.domain) {
            Ok(domain) => domain,
            Err(Fault::Stop(Stop::Memory)) => return f64::INFINITY,
            Err(_) => break,
        };
        let size = domain.size_at_least().unwrap_or(1.0);
        if size == 0.0 {
            return if binder.domain.as_const().is_some() { 0.0 } else { 1.0 };
        }
        product *= if binder.until.is_some() { 1.0 } else { size };
        if binder.slot == form.binders[form.binders.len() - 1].slot {
            break;
        }
        let middle = match domain.as_set() {
            Some(Set::Range(range)) => {
                range.last.as_ref().map(|last| (last + &range.first).div_floor(&Int::new(2)).into())
            }
            _ => None,
        };
        let Some(member) = middle.or_else(|| domain.members()?.next()) else { break };
        evaluator.set_slot(binder.slot, member);
    }
    product
}

/// Whether a name runs over tuples so long that no automaton reads them, and their count has too many digits.
pub(super) fn has_many_heaps(form: &Form) -> bool {
    const MANY: f64 = 1e4;
    let length = |domain: &Expr| match (&domain.kind, domain.as_const().and_then(Value::as_set)) {
        (ExprKind::Call(Builtin::Tuples | Builtin::Multisets, parts), _) => {
            Some(parts.first()?.as_int()?.to_f64())
        }
        (_, Some(Set::Tuples(length, _) | Set::Multisets(length, _))) => Some(*length as f64),
        _ => None,
    };
    form.binders.iter().any(|binder| length(&binder.domain) > Some(MANY))
}

/// Sizes a table for each query that is sure to be asked for every choice, where they fill it.
pub(super) fn prepare_tables(
    form: &Form,
    choices: f64,
    session: &mut Session,
    budget: &Budget,
) -> Result<()> {
    if form.may_end_early() || choices < 1.0 {
        return Ok(());
    }
    let mut spans = Spans::default();
    for binder in &form.binders {
        let span = spans.of_members(&binder.domain).filter(|_| binder.until.is_none());
        spans.0.extend(span.map(|span| (binder.slot, span)));
    }
    let mut queries = Vec::new();
    match (&form.filter, &form.kind) {
        (Some(filter), _) => always_asked(filter, &mut queries),
        (None, FormKind::Count) => {}
        (None, _) => always_asked(&form.body, &mut queries),
    }
    // A position that never changes is asked about alone, however often.
    queries.retain(|query| query.position.iter().any(|number| number.as_const().is_none()));
    for query in queries {
        let ceiling = |number| u64::try_from(spans.of(number).filter(|(least, _)| *least >= 0)?.1).ok();
        let corner: Option<Vec<u64>> = query.position.iter().map(ceiling).collect();
        let (true, Some(corner), Some(settings)) = (query.has_columns(), corner, query.constant_settings())
        else {
            continue;
        };
        let cells: f64 = corner.iter().map(|&side| side as f64 + 1.0).product();
        if cells <= SMALL_TABLE.max(choices * SPARSEST)
            && session.rules.check_pile_count(corner.len()).is_ok()
        {
            match query.tabled() {
                Some(measure) => session.planner(&settings, budget)?.prepare(measure, &corner, budget)?,
                None if session.subset_sum.is_some() => {}
                None => session.planner(&settings, budget)?.prepare_numbers(
                    query.function,
                    &corner,
                    choices,
                    budget,
                )?,
            }
        }
    }
    Ok(())
}

fn always_asked<'a>(expr: &'a Expr, queries: &mut Vec<&'a Query>) {
    match &expr.kind {
        ExprKind::Query(query) => queries.push(query),
        ExprKind::Logic(Logic::And | Logic::Or, first, _) | ExprKind::If(first, ..) => {
            always_asked(first, queries)
        }
        ExprKind::Form(_) => {}
        _ => expr.children().into_iter().for_each(|child| always_asked(child, queries)),
    }
}

/// The least and the greatest value of each bound name.
#[derive(Default)]
struct Spans(Vec<(usize, (i64, i64))>);

impl Spans {
    fn of_members(&self, domain: &Expr) -> Option<(i64, i64)> {
        match &domain.kind {
            ExprKind::Const(Value::Set(set)) => {
                Some((set.least()?.as_int()?.to_i64()?, set.greatest()?.as_int()?.to_i64()?))
            }
            ExprKind::Range { from, to: Some(to), .. } => Some((self.of(from)?.0, self.of(to)?.1)),
            _ => None,
        }
    }

    fn of(&self, expr: &Expr) -> Option<(i64, i64)> {
        let combine = |left, right, op: fn(i64, i64) -> Option<i64>| {
            let ((a, b), (c, d)) = (self.of(left)?, self.of(right)?);
            let corners = [op(a, c)?, op(a, d)?, op(b, c)?, op(b, d)?];
            corners.into_iter().min().zip(corners.into_iter().max())
        };
        match &expr.kind {
            ExprKind::Const(value) => value.as_int()?.to_i64().map(|number| (number, number)),
            ExprKind::Var(Var::Slot(slot)) => {
                self.0.iter().find(|(bound, _)| bound == slot).map(|(_, span)| *span)
            }
            ExprKind::Arith(Arith::Add, left, right) => combine(left, right, i64::checked_add),
            ExprKind::Arith(Arith::Sub, left, right) => combine(left, right, i64::checked_sub),
            ExprKind::Arith(Arith::Mul, left, right) => combine(left, right, i64::checked_mul),
            ExprKind::Arith(Arith::Div, left, right) if right.as_int().is_some_and(Int::is_positive) => {
                combine(left, right, i64::checked_div_euclid)
            }
            ExprKind::Call(Builtin::Min, items) if items.len() == 2 => {
                combine(&items[0], &items[1], |a, b| Some(a.min(b)))
            }
            ExprKind::Call(Builtin::Max, items) if items.len() == 2 => {
                combine(&items[0], &items[1], |a, b| Some(a.max(b)))
            }
            _ => None,
        }
    }
}
