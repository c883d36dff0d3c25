//! The proved period of a one-pile game, from the heap engines or from a law.

use pilewise_budget::Budget;
use pilewise_laws::apparent_period;
use pilewise_proof::{Attempt, Found, Period};
use pilewise_rules::{
    Arith, Basis, Binder, Diagnostic, Expr, ExprKind, Fault, Form, FormKind, Function, Int, Logic, Measure,
    Player, Query, Result, Set, Span, Type, Value, Var,
};

use super::by_law;
use crate::planner::race;
use crate::session::Session;

/// The longest stretch of heaps in which a period is looked for, to be proved from a law.
const LONGEST_SAMPLE: usize = 1 << 18;

pub fn find(
    settings: &[(usize, Value)],
    turn: Player,
    session: &mut Session,
    budget: &Budget,
) -> Result<Found<Period>> {
    if session.rules.goal.is_some() {
        return Err(Diagnostic::new("a one-player game has no outcomes that could repeat")
            .help("ask about `best`")
            .into());
    }
    let measure = if session.rules.has_grundy_values() { Measure::Grundy } else { Measure::Outcome };
    let suits_law = measure == Measure::Outcome || session.rules.check_several_heaps().is_ok();
    let found = race(&[(true, 256), (false, 1)], budget, |by_engine, budget| match by_engine {
        true => session.planner(settings, budget)?.period(measure, turn, budget),
        false if suits_law => from_law(measure, settings, turn, session, budget),
        false => Ok(None),
    })?;
    found.ok_or_else(|| Fault::Unknown("no period is proved for such rules".into()))
}

/// Reads a period off the first values, and has the law prove it for all the rest.
fn from_law(
    measure: Measure,
    settings: &[(usize, Value)],
    turn: Player,
    session: &mut Session,
    budget: &Budget,
) -> Attempt<Period> {
    // One claim, so that a game with no law is turned away before any table is made.
    if by_law::answer(&repeats(measure, 0, 1, settings, turn), session, budget)?.is_none() {
        return Ok(None);
    }
    let mut length = 256;
    while length <= LONGEST_SAMPLE {
        let heaps: Vec<i64> = (0..length as i64).collect();
        let mut values = vec![0; length];
        let sample =
            session.planner(settings, budget)?.column(measure, &[&heaps], turn, &mut values, budget)?;
        length *= 4;
        let Some((preperiod, period)) = apparent_period(&values) else { continue };
        let Some(proof) =
            by_law::answer(&repeats(measure, preperiod, period, settings, turn), session, budget)?
        else {
            return Ok(None);
        };
        if proof.value.value == Value::Truth(true) {
            let value = Period { preperiod: preperiod.into(), period: period.into() };
            return Ok(Some(Found { value, basis: Basis::Proved.max(proof.basis).max(sample.basis) }));
        }
    }
    Ok(None)
}

/// The claim that heap n has the value of heap n + period, from the preperiod on.
fn repeats(
    measure: Measure,
    preperiod: usize,
    period: usize,
    settings: &[(usize, Value)],
    turn: Player,
) -> Form {
    let span = Span::default();
    let settings: Vec<_> =
        settings.iter().map(|(param, value)| (*param, Expr::constant(value.clone(), span))).collect();
    let lose = |position| {
        let query = Query {
            function: Function::Lose,
            position,
            settings: settings.clone(),
            memories: Vec::new(),
            starter: Some(turn),
        };
        Expr { kind: ExprKind::Query(query.into()), ty: Type::Truth, span }
    };
    let heap = Expr::var(Var::Slot(0), span);
    let later = heap.clone().arith(Arith::Add, Expr::number(period, span));
    let body = match measure {
        // A game with a law has no draws.
        Measure::Outcome => lose(vec![heap]).logic(Logic::Iff, lose(vec![later])),
        // Two heaps lose together iff their Grundy values are equal.
        Measure::Grundy => lose(vec![heap, later]),
    };
    let domain = Expr::constant(Set::range(preperiod.into(), None, Int::ONE).into(), span);
    Form {
        kind: FormKind::Check,
        binders: vec![Binder { name: "n".into(), slot: 0, domain, until: None }],
        filter: None,
        body,
    }
}
