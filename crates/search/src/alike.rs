//! Recognises rules that treat the piles of a row alike.
//!
//! Putting the piles in another order then only reorders each successor, and changes no score or ending.
//! So by induction on the play, or on the rounds of retrograde analysis, it changes no value.

use pilewise_rules::{
    Binder, Builtin, Compare, Core, Effect, Expr, ExprKind, FormKind, Int, Linear, Move, Objective, Piles,
    Step, Target, Var,
};

/// The slots that run over all the places of the row.
#[derive(Clone, Default)]
struct Places(Vec<usize>);

/// It is false where the rules may fail, since an error names its position.
pub(crate) fn treats_piles_alike(core: &Core) -> bool {
    let goal = core.goal.iter().flat_map(|goal| {
        goal.until.iter().chain(if let Objective::Final(value) = &goal.objective {
            Some(value)
        } else {
            None
        })
    });
    matches!(core.rules.piles, Piles::Row(_))
        && core
            .reaching
            .iter()
            .map(|end| &end.condition)
            .chain(goal)
            .all(|expr| Places::default().is_steady(expr))
        && core.moves.iter().all(is_even_handed)
        && !core.may_fail()
}

fn is_row(expr: &Expr) -> bool {
    expr.as_var() == Some(Var::Row)
}

/// The start of a range that runs by ones to the size of the row.
fn start_of_places(domain: &Expr) -> Option<Linear> {
    let ExprKind::Range { from, to: Some(to), step: None } = &domain.kind else { return None };
    matches!(&to.kind, ExprKind::Call(Builtin::Size, row) if row.iter().all(is_row)).then(|| from.linear())?
}

fn is_even_handed(rule: &Move) -> bool {
    let Effect::Assign(assignments) = &rule.effect else { return false };
    let (mut places, mut ordered_pair, mut conditions) = (Places::default(), None, Vec::new());
    for step in &rule.steps {
        match (step, places.pair_in(step)) {
            (_, Some(pair)) if ordered_pair.is_none() => {
                places.0.extend(pair);
                ordered_pair = Some(pair);
            }
            (Step::Guard(guard), _) if places.is_steady(guard) => conditions.push(guard),
            (Step::Bind(binder), _) if places.bind(binder) => {
                conditions.extend(Some(&binder.domain).filter(|_| !places.0.contains(&binder.slot)));
            }
            _ => return false,
        }
    }
    let is_fair = |(target, value): &(Target, Expr)| match target {
        Target::Row => {
            places.has_steady_members(value)
                && assignments.iter().all(|(other, _)| !matches!(other, Target::Cell(_)))
        }
        Target::Cell(index) => places.has(index) && places.is_steady(value),
        _ => places.is_steady(value),
    };
    assignments.iter().all(is_fair)
        && rule.spends.iter().chain(&rule.score).all(|number| places.is_steady(number))
        && ordered_pair.is_none_or(|pair| is_same_when_swapped(rule, assignments, &conditions, pair))
}

/// A move on the places i < j is a move on any two different places, if swapping their names changes nothing.
fn is_same_when_swapped(
    rule: &Move,
    assignments: &[(Target, Expr)],
    conditions: &[&Expr],
    [i, j]: [usize; 2],
) -> bool {
    let swapped = |expr: &Expr| {
        let (mut other, span) = (expr.clone(), expr.span);
        other.substitute(&|var| {
            [(i, j), (j, i)]
                .iter()
                .find(|(old, _)| var == Var::Slot(*old))
                .map(|(_, new)| Expr::var(Var::Slot(*new), span))
        });
        other
    };
    let is_guard = |expr: &Expr| expr.ty == pilewise_rules::Type::Truth;
    let has_twin = |condition: &&Expr| match swapped(condition) {
        twin if is_guard(condition) => conditions.iter().any(|other| other.is_same(&twin)),
        twin => condition.is_same(&twin),
    };
    let has_mirror = |(target, value): &(Target, Expr)| match target {
        Target::Cell(index) => assignments.iter().any(|(other, twin)| {
            matches!(other, Target::Cell(other) if other.is_same(&swapped(index)))
                && twin.is_same(&swapped(value))
        }),
        _ => value.is_same(&swapped(value)),
    };
    conditions.iter().all(has_twin)
        && assignments.iter().all(has_mirror)
        && rule.spends.iter().chain(&rule.score).all(|number| number.is_same(&swapped(number)))
}

impl Places {
    fn slot_of(&self, expr: &Expr) -> Option<usize> {
        self.0.iter().copied().find(|slot| expr.as_var() == Some(Var::Slot(*slot)))
    }

    fn has(&self, expr: &Expr) -> bool {
        self.slot_of(expr).is_some()
    }

    /// The two places of `j in i + 1..size(h)`, or of `i < j`.
    fn pair_in(&self, step: &Step) -> Option<[usize; 2]> {
        match step {
            Step::Guard(Expr { kind: ExprKind::Compare(Compare::Lt | Compare::Gt, left, right), .. }) => {
                Some([self.slot_of(left)?, self.slot_of(right)?])
            }
            Step::Guard(_) => None,
            Step::Bind(binder) => {
                let start = start_of_places(&binder.domain).filter(|start| start.constant == Int::ONE)?;
                let [(Var::Slot(first), factor)] = &start.terms[..] else { return None };
                (*factor == Int::ONE && self.0.contains(first)).then_some([*first, binder.slot])
            }
        }
    }

    /// Gives whether the choices are the same in any order of the row.
    fn bind(&mut self, binder: &Binder) -> bool {
        let is_place =
            start_of_places(&binder.domain) == Some(Linear { constant: Int::ONE, terms: Vec::new() });
        let is_steady = is_place || self.has_steady_members(&binder.domain);
        self.0.retain(|slot| *slot != binder.slot);
        self.0.extend(is_place.then_some(binder.slot));
        is_steady
    }

    /// Whether its value stays the same when the row is reordered, and the places follow their piles.
    fn is_steady(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Var(_) => !is_row(expr) && !self.has(expr),
            ExprKind::Index(row, index) if is_row(row) => self.has(index),
            ExprKind::Compare(Compare::Eq | Compare::Ne, left, right) if self.has(left) => self.has(right),
            ExprKind::In(member, members) => self.is_steady(member) && self.has_steady_members(members),
            ExprKind::Call(
                Builtin::Size
                | Builtin::Min
                | Builtin::Max
                | Builtin::Gcd
                | Builtin::Sorted
                | Builtin::Set
                | Builtin::Mex,
                items,
            ) => items.iter().all(|item| self.has_steady_members(item)),
            ExprKind::Form(form) => {
                !matches!(form.kind, FormKind::List | FormKind::Nth(_) | FormKind::Check)
                    && self.yields_steadily(form)
            }
            _ => expr.children().into_iter().all(|child| self.is_steady(child)),
        }
    }

    /// The same, but that a list may change its order.
    fn has_steady_members(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Form(form) if matches!(form.kind, FormKind::List) => self.yields_steadily(form),
            _ => is_row(expr) || self.is_steady(expr),
        }
    }

    fn yields_steadily(&self, form: &pilewise_rules::Form) -> bool {
        let mut inner = self.clone();
        form.binders.iter().all(|binder| inner.bind(binder))
            && form.filter.iter().chain([&form.body]).all(|part| inner.is_steady(part))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::ControlFlow;

    use fastrand::Rng;
    use pilewise_budget::Budget;
    use pilewise_rules::Player;

    use super::*;
    use crate::testing::{core, rules};

    const ALIKE: &[&str] = &[
        "take 1..#",
        "take # from each",
        "move h[i] -= k for i in 1..size(h), k in 1..h[i] if h[i] == max(h) score k",
        "move h[i] -= #, h[j] += 1 for i in 1..size(h), j in 1..size(h) if i != j and h[i] > h[j]",
        "move h[i] -= k, h[j] -= k for i in 1..size(h), j in i + 1..size(h), k in 1..#",
        "move h[i] -= 1, h[j] -= 1 for i in 1..size(h), j in 1..size(h) if i < j and h[i] > 4 and h[j] > 4",
        "move h = (list x - k for x in h where x > k) for k in h",
        "take (count x in h where x % 2 == 1)",
        "take 1 if # in h",
    ];
    const UNEVEN: &[&str] = &[
        "move h[i] -= 1, h[i - 1] += 1 for i in 2..size(h)",
        "move h[i] -= i for i in 1..size(h)",
        "move h[i] -= 1 for i in 1..size(h) if h[1] > #",
        "move h[i] -= 1 for i in 1..size(h) - 1",
        "move h[i] -= 1 for i in 1..size(h) by 2",
        "move h[i] -= 1, h[j] -= 2 for i in 1..size(h), j in i + 1..size(h)",
        "move h[i] -= 1, h[j] -= 1 for i in 1..size(h), j in i + 1..size(h) if h[i] < h[j]",
        "move h[i] -= k, h[j] -= k for i in 1..size(h), j in i + 1..size(h), k in 1..h[i] / 2",
        "move h[i] -= 1, h[j] -= 1 for i in 1..size(h), j in i + 1..size(h) score h[j]",
        "move h[i] -= 1 for i in 1..size(h), j in 1..size(h), l in 1..size(h) if j < i and i < l",
        "take 1 if h == sorted(h)",
        "take (sum i * h[i] for i in 1..size(h)) % 3",
    ];

    /// Each move's score and sorted row.
    fn moves(core: &Core, row: &[Int], budget: &Budget) -> BTreeSet<(Int, Vec<Int>)> {
        let mut moves = BTreeSet::new();
        let position = core.start(row, &[], Player::First, budget).unwrap();
        let listed = core.successors(&position, budget, &mut |next| {
            let mut piles = Vec::from_iter(next.position.piles().cloned());
            piles.sort();
            moves.insert((next.score, piles));
            Ok(ControlFlow::Continue(()))
        });
        listed.map(|()| moves).unwrap()
    }

    #[test]
    fn rules_that_are_found_alike_have_the_same_moves_in_any_order_of_the_row() {
        let (budget, mut found) = (Budget::ample(), 0);
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let text = rules(rng, 1, &[ALIKE, ALIKE, UNEVEN].concat(), &["piles h[]"]);
            let core = core(&text, &budget).unwrap();
            for _ in 0..if treats_piles_alike(&core) { 12 } else { 0 } {
                let mut row = Vec::from_iter((0..rng.usize(2..5)).map(|_| Int::new(rng.i64(0..8))));
                let before = moves(&core, &row, &budget);
                rng.shuffle(&mut row);
                assert_eq!(before, moves(&core, &row, &budget), "{text} at {row:?}");
                found += 1;
            }
        }
        assert!(found > 600, "{found}");
    }

    #[test]
    fn a_place_in_the_row_is_seen_wherever_it_counts() {
        let is_alike = |line: &str| {
            treats_piles_alike(
                &core(&format!("piles h[]; {}", line.replace('#', "4")), &Budget::ample()).unwrap(),
            )
        };
        let endings = [
            "take 1; reaching h[1] == 0 wins",
            "take 1; maximize h[size(h)]",
            "take 1; minimize moves until h == (0, 1)",
        ];
        assert_eq!(Vec::from_iter(UNEVEN.iter().chain(&endings).filter(|line| is_alike(line))), [&""; 0]);
        assert_eq!(Vec::from_iter(ALIKE.iter().filter(|line| !is_alike(line))), [&""; 0]);
    }
}
