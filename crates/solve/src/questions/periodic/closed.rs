//! Writes questions about `take a..b` as arithmetic, since its period can be too long to go through.

use pilewise_budget::Budget;
use pilewise_proof::condition::Term;
use pilewise_rules::{Compare, Expr, ExprKind, Floors, Form, Function, Result, Type};

use crate::session::Session;

/// The same form, with the closed form in place of each query about one heap that has one.
pub(super) fn rewritten(form: &Form, session: &mut Session, budget: &Budget) -> Result<Form> {
    let (mut form, mut floors) = (form.clone(), Floors::default());
    form.binders.iter().for_each(|binder| floors.bind(binder.slot, &binder.domain));
    for expr in form.filter.iter_mut().chain([&mut form.body]) {
        rewrite(expr, &floors, session, budget)?;
    }
    Ok(form)
}

fn rewrite(expr: &mut Expr, floors: &Floors, session: &mut Session, budget: &Budget) -> Result<()> {
    let query = match &expr.kind {
        ExprKind::Query(query) => query,
        // Its names could hide those that `floors` knows.
        ExprKind::Form(_) => return Ok(()),
        _ => {
            return expr
                .children_mut()
                .into_iter()
                .try_for_each(|part| rewrite(part, floors, session, budget));
        }
    };
    let test = match query.function {
        Function::Grundy => None,
        Function::Lose => Some(Compare::Eq),
        Function::Win => Some(Compare::Ne),
        _ => return Ok(()),
    };
    let ([heap], Some(settings)) = (query.position.as_slice(), query.constant_settings()) else {
        return Ok(());
    };
    // A negative heap must stay an error.
    if heap.ty != Type::Number || floors.of(heap).is_none_or(|floor| floor.is_negative()) {
        return Ok(());
    }
    let Some(range) = session.planner(&settings, budget)?.range() else { return Ok(()) };
    let (span, lost_value, mut value) =
        (expr.span, i64::from(range.is_misere()), range.pattern.term(Term::Coordinate(0)).expr());
    value.substitute(&|_| Some(heap.clone()));
    *expr = test.into_iter().fold(value, |value, test| value.compare(test, Expr::number(lost_value, span)));
    Ok(())
}
