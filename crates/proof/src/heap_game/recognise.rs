//! Reads a take-and-break game off the core moves, one move at a time.

use std::sync::Arc;

use pilewise_budget::Budget;
use pilewise_rules::{
    Binder, Builtin, Compare, Core, Effect, Expr, ExprKind, Floors, Form, FormKind, Int, Logic, Move, Set,
    Step, Target, Type, Value, Var,
};

use super::equations::Equations;
use super::family::{Choices, Family, are_finite, list};

pub(super) const HEAP: Var = Var::Pile(0);

/// The moves of one heap, if every pile is a heap of one take-and-break game.
pub(super) fn families(core: &Core) -> Option<Vec<Family>> {
    let is_plain = |rule: &Move| rule.player.is_none() && rule.spends.is_none() && rule.score.is_none();
    if !core.openings.is_empty()
        || !core.reaching.is_empty()
        || core.goal.is_some()
        || !core.moves.iter().all(is_plain)
        || core.may_fail()
    {
        return None;
    }
    let mut by_pile = Vec::from_iter((0..core.rules.pile_count().unwrap_or(1)).map(|_| Vec::new()));
    for rule in &core.moves {
        let (pile, on_heap) = match core.rules.pile_count() {
            None => (0, &on_any_cell(rule)?),
            Some(1) => (0, rule),
            Some(_) => {
                let (pile, renamed) = on_one_pile(rule)?;
                (pile, &{ renamed })
            }
        };
        by_pile[pile].push(
            [false, true].into_iter().find_map(|solve_ranges| family(on_heap, core.slots, solve_ranges))?,
        );
    }
    let families = by_pile.swap_remove(0);
    let splits = |unequal| families.iter().any(|family| family.shape.splits() == Some(unequal));
    (by_pile.iter().all(|others| are_one_game(&families, others)) && !(splits(true) && splits(false)))
        .then_some(families)
}

/// Whether two piles have the same moves: as they are written, or else as their amounts are listed.
fn are_one_game(first: &[Family], second: &[Family]) -> bool {
    let is_within =
        |some: &[Family], all: &[Family]| some.iter().all(|own| all.iter().any(|other| own.is_same(other)));
    let game = |families: &[Family]| {
        let budget = Budget::timeless().with_work(1 << 20);
        Some(are_finite(families).then(|| list(families, None, &budget))?.ok()??.game)
    };
    is_within(first, second) && is_within(second, first)
        || game(first).is_some_and(|own| Some(own) == game(second))
}

/// A move that looks at one named pile alone: which pile, and the move with the heap in its place.
fn on_one_pile(rule: &Move) -> Option<(usize, Move)> {
    let Effect::Assign(assignments) = &rule.effect else { return None };
    let [(Target::Pile(pile), _)] = assignments.as_slice() else { return None };
    let is_other = |var: &Var| matches!(var, Var::Pile(other) if other != pile);
    if parts(rule).any(|expr| expr.free_vars().iter().any(is_other)) {
        return None;
    }
    let mut renamed = rule.clone();
    for expr in renamed.exprs_mut() {
        expr.substitute(&|var| (var == Var::Pile(*pile)).then(|| Expr::var(HEAP, Default::default())));
    }
    Some((*pile, renamed))
}

/// The expressions that say which moves there are.
fn parts(rule: &Move) -> impl Iterator<Item = &Expr> {
    let steps = rule.steps.iter().map(|step| match step {
        Step::Bind(binder) => &binder.domain,
        Step::Guard(guard) => guard,
    });
    steps.chain(items(&rule.effect))
}

/// What the heap becomes.
fn items(effect: &Effect) -> Vec<&Expr> {
    match effect {
        Effect::Assign(assignments) => assignments.iter().map(|(_, value)| value).collect(),
        Effect::Leave(items) => items.iter().collect(),
    }
}

/// A move on any one cell of a row, which looks at that cell alone, as a move on one heap.
fn on_any_cell(rule: &Move) -> Option<Move> {
    let Effect::Assign(assignments) = &rule.effect else { return None };
    let [(Target::Cell(index), value)] = assignments.as_slice() else { return None };
    let index = index.as_var()?;
    let is_index = |step: &Step| matches!(step, Step::Bind(binder) if Var::Slot(binder.slot) == index);
    let mut steps = rule.steps.clone();
    let Step::Bind(binder) = steps.remove(steps.iter().position(is_index)?) else { return None };
    let ExprKind::Range { from, to: Some(to), step: None } = &binder.domain.kind else { return None };
    let is_size = matches!(&to.kind, ExprKind::Call(Builtin::Size, of) if of[0].as_var() == Some(Var::Row));

    fn name_cell(expr: &mut Expr, index: Var) {
        match &expr.kind {
            ExprKind::Index(row, place)
                if (row.as_var(), place.as_var()) == (Some(Var::Row), Some(index)) =>
            {
                *expr = Expr::var(HEAP, expr.span)
            }
            _ => expr.children_mut().into_iter().for_each(|child| name_cell(child, index)),
        }
    }
    let mut rule =
        Move { steps, effect: Effect::Assign(vec![(Target::Pile(0), value.clone())]), ..rule.clone() };
    rule.exprs_mut().into_iter().for_each(|expr| name_cell(expr, index));
    let looks_around = parts(&rule).any(|expr| expr.mentions(Var::Row) || expr.mentions(index));
    (is_size && from.as_int() == Some(&Int::ONE) && !looks_around).then_some(rule)
}

/// The names of a move fall in two: unknowns, which the heaps left and the amount taken determine,
/// and choices, which don't depend on the heap. `solve_ranges` makes constant ranges unknowns too.
fn family(rule: &Move, free_slot: usize, solve_ranges: bool) -> Option<Family> {
    let mut equations = Equations::new(free_slot);
    let (mut binders, mut guards) = (Vec::new(), Vec::new());
    for step in &rule.steps {
        match step {
            Step::Guard(guard) => guards.extend([guard.clone()].into_iter().chain(implied_bounds(guard))),
            Step::Bind(binder) => match bounds(binder) {
                Some(bounds) if solve_ranges || equations.has_unknown(&binder.domain) => {
                    equations.add_unknown(Var::Slot(binder.slot));
                    guards.extend(bounds);
                }
                _ if equations.has_unknown(&binder.domain) => return None,
                _ => binders.push(binder.clone()),
            },
        }
    }
    let mut shape = equations.solve(&items(&rule.effect))?;
    let amount = equations.amount();
    let (mut least, mut most) = (None::<Int>, None::<Int>);
    let (mut filters, mut only_bounds) = (Vec::new(), true);
    for guard in &guards {
        if let Some((low, high)) = equations.bounds_on_amount(guard) {
            least = least.max(low);
            most = most.into_iter().chain(high).min();
            filters.extend((!equations.has_unknown(guard)).then(|| guard.clone()));
        } else if let Some(filter) = equations.without_unknowns(guard) {
            filters.push(filter);
            only_bounds = false;
        } else {
            shape = shape.and(equations.allowed_by(guard)?);
        }
    }
    if let Some(slot) = equations.amount_slot() {
        let domain = Expr::constant(Set::range(least.clone()?, most.clone(), Int::ONE).into(), amount.span);
        let until = Some(amount.clone().compare(Compare::Gt, Expr::var(HEAP, amount.span)));
        binders.push(Binder { name: "amount".into(), slot, domain, until });
    }
    let mut floors = Floors::default();
    binders.iter().for_each(|binder| floors.bind(binder.slot, &binder.domain));
    let least = least.max(floors.of(&amount))?;
    // A move must take something, or else split: so play ends.
    if !shape.is_regular() || least < Int::from(u32::from(shape.leaves_none() || shape.leaves_one())) {
        return None;
    }
    let choices = match shifted_set(&binders, &amount).filter(|_| only_bounds) {
        Some(choices) => choices,
        None => {
            let sees_more = |until: &Expr| equations.has_unknown_besides_heap(until);
            let needs_until = binders.iter().any(|binder| binder.domain.may_be_endless());
            if binders.iter().filter_map(|binder| binder.until.as_ref()).any(sees_more)
                || needs_until && !shape.leaves_one() && shape.splits().is_none()
            {
                return None;
            }
            let filter = filters.into_iter().reduce(|all, filter| all.logic(Logic::And, filter));
            Choices::Listed(Box::new(Form { kind: FormKind::List, binders, filter, body: amount }))
        }
    };
    Some(Family {
        choices,
        least,
        most,
        shape,
        heaps: equations.heaps_left(),
        ascending: equations.is_ascending(),
    })
}

/// The tests that say a name lies in its range, if that has no step.
fn bounds(binder: &Binder) -> Option<Vec<Expr>> {
    let span = binder.domain.span;
    let (from, to) = match (&binder.domain.kind, binder.domain.as_const().and_then(Value::as_set)) {
        (ExprKind::Range { from, to, step: None }, _) => (Expr::clone(from), to.as_deref().cloned()),
        (_, Some(Set::Range(range))) if range.step == Int::ONE => {
            (Expr::number(range.first.clone(), span), range.last.clone().map(|last| Expr::number(last, span)))
        }
        _ => return None,
    };
    let name = || Expr::var(Var::Slot(binder.slot), span);
    Some(
        [name().compare(Compare::Ge, from)]
            .into_iter()
            .chain(to.map(|to| name().compare(Compare::Le, to)))
            .collect(),
    )
}

/// What `x in SET` says about how small and how large x is.
fn implied_bounds(guard: &Expr) -> Vec<Expr> {
    let ExprKind::In(member, set) = &guard.kind else { return Vec::new() };
    let Some(set) = set.as_const().and_then(Value::as_set).filter(|_| member.linear().is_some()) else {
        return Vec::new();
    };
    let bound = |(end, op): (Option<Value>, Compare)| {
        Some(Expr::clone(member).compare(op, Expr::number(end?.as_int()?.clone(), guard.span)))
    };
    [(set.least(), Compare::Ge), (set.greatest(), Compare::Le)].into_iter().filter_map(bound).collect()
}

/// The usual case: one amount, or each member of a constant set plus a constant.
fn shifted_set(binders: &[Binder], amount: &Expr) -> Option<Choices> {
    let linear = amount.linear().filter(|_| amount.ty == Type::Number)?;
    let set = match (binders, linear.terms.as_slice()) {
        ([], []) => Arc::new(Set::range(Int::ZERO, Some(Int::ZERO), Int::ONE)),
        ([binder], [(name, factor)]) if *name == Var::Slot(binder.slot) && *factor == Int::ONE => {
            let Value::Set(set) = binder.domain.as_const()? else { return None };
            set.clone()
        }
        _ => return None,
    };
    Some(Choices::Shifted(set, linear.constant))
}
