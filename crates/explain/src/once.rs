//! The best value of a one-player `once` game, as a formula with the params left as symbols.
//!
//! Exactly j distinct amounts of a range reach every total from the j smallest to the j largest.

use std::collections::BTreeSet;

use pilewise_budget::Budget;
use pilewise_rules::{
    Arith, Basis, Builtin, Compare, Evaluator, Expr, ExprKind, Int, Result, Set, Span, Var,
};

use super::Explanation;
use super::page::Section;
use super::subject::Subject;
use crate::print::Printer;
use pilewise_solve::engines::once::{Shape, SubsetSum};
use pilewise_solve::words::listed;

/// The amounts run from `low` to `high`, or without end.
struct Range {
    low: Expr,
    high: Option<Expr>,
}

fn number(number: impl Into<Int>) -> Expr {
    Expr::number(number, Span::default())
}

/// `left op right`, with what is plain worked out.
fn join(left: Expr, op: Arith, right: Expr) -> Expr {
    let is = |expr: &Expr, value: i64| expr.as_int() == Some(&value.into());
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
        && let Ok(result) = pilewise_rules::arith(op, a, b)
    {
        return number(result);
    }
    match op {
        Arith::Add | Arith::Sub if is(&right, 0) => left,
        Arith::Add if is(&left, 0) => right,
        Arith::Mul if is(&left, 1) => right,
        _ => left.arith(op, right),
    }
}

/// `sum + weight·term`.
fn plus(sum: Expr, weight: &Int, term: Expr) -> Expr {
    match weight.is_zero() {
        true => sum,
        false => join(
            sum,
            if weight.is_negative() { Arith::Sub } else { Arith::Add },
            join(number(weight.abs()), Arith::Mul, term),
        ),
    }
}

impl Range {
    /// `None` unless the amounts, with the params as they are set, are one run.
    fn of(shape: &Shape, subject: &Subject, budget: &Budget) -> Result<Option<Self>> {
        let mut evaluator = Evaluator::new(budget).with_params(&subject.core.params);
        let sets = shape
            .items
            .iter()
            .map(|item| Ok(Set::of_amounts(&evaluator.value(item)?, item.span, budget)?.into()));
        let amounts = Set::of(sets.collect::<Result<_>>()?, budget)?;
        let runs = amounts.runs();
        Ok(match (shape.items.as_slice(), &amounts, runs.as_deref()) {
            _ if amounts.is_empty() => None,
            ([Expr { kind: ExprKind::Range { from, to, step: None }, .. }], ..) => {
                Some(Self { low: (**from).clone(), high: to.as_deref().cloned() })
            }
            (_, Set::Range(range), _) if range.step == Int::ONE => {
                Some(Self { low: number(range.first.clone()), high: range.last.clone().map(number) })
            }
            (_, _, Some([(low, high)])) => {
                Some(Self { low: number(low.clone()), high: Some(number(high.clone())) })
            }
            _ => None,
        })
    }

    /// The last amount, if the first is 1.
    fn only_high(&self) -> Option<&Expr> {
        self.high.as_ref().filter(|_| self.low.as_int() == Some(&Int::ONE))
    }

    /// How many of the smallest amounts fit in `cap`: the root of j·(2·low + j − 1) / 2 = cap, rounded down.
    fn most_that_fit(&self, high: &Expr, cap: &Expr) -> Expr {
        let odd = join(join(number(2), Arith::Mul, self.low.clone()), Arith::Sub, number(1));
        let root = Expr::call(
            Builtin::Isqrt,
            vec![plus(join(odd.clone(), Arith::Pow, number(2)), &Int::new(8), cap.clone())],
        );
        let count = join(join(high.clone(), Arith::Sub, self.low.clone()), Arith::Add, number(1));
        Expr::call(Builtin::Min, vec![count, join(join(root, Arith::Sub, odd), Arith::Div, number(2))])
    }

    /// The greatest total of distinct amounts up to `cap`.
    fn best_total(&self, cap: &Expr) -> Expr {
        let most = match (&self.high, self.only_high()) {
            (_, Some(high)) => join(twice_the_sum_to(high), Arith::Div, number(2)),
            (Some(high), _) => {
                let count = self.most_that_fit(high, cap);
                let ends = join(plus(number(1), &Int::new(2), high.clone()), Arith::Sub, count.clone());
                join(join(count, Arith::Mul, ends), Arith::Div, number(2))
            }
            (None, _) if self.low.as_int() == Some(&Int::ONE) => return cap.clone(),
            (None, _) => {
                let fits = cap.clone().compare(Compare::Ge, self.low.clone());
                return fits.choose(cap.clone(), number(0));
            }
        };
        match &cap.kind {
            ExprKind::Call(Builtin::Min, piles) => Expr::call(Builtin::Min, [&piles[..], &[most]].concat()),
            _ => Expr::call(Builtin::Min, vec![cap.clone(), most]),
        }
    }
}

fn twice_the_sum_to(high: &Expr) -> Expr {
    join(high.clone(), Arith::Mul, join(high.clone(), Arith::Add, number(1)))
}

/// The goal once the best total is taken.
fn best_value(shape: &Shape, range: &Range, cap: &Expr) -> Expr {
    let total = range.best_total(cap);
    let Some(goal) = shape.goal.linear() else {
        let mut goal = shape.goal.clone();
        goal.substitute(&|var| match var {
            Var::Pile(pile) if shape.piles.contains(&pile) => {
                Some(Expr::var(var, Span::default()).arith(Arith::Sub, total.clone()))
            }
            _ => None,
        });
        return goal;
    };
    let weights = Vec::from_iter(shape.piles.iter().map(|&pile| goal.coefficient(Var::Pile(pile))));
    let slope: Int = weights.iter().sum();
    let Some(high) = range.only_high().filter(|_| !slope.is_zero()) else {
        return plus(shape.goal.clone(), &-&slope, total);
    };
    // The total is the lesser of two bounds, so the goal is the worse of its values at them.
    let by_amounts = match slope.div_mod(&Int::new(2)) {
        Some((half, rest)) if rest.is_zero() => plus(shape.goal.clone(), &-&half, twice_the_sum_to(high)),
        _ => plus(shape.goal.clone(), &-&slope, join(twice_the_sum_to(high), Arith::Div, number(2))),
    };
    let name = |var| Expr::var(var, Span::default());
    let is_untouched = |var: &Var| !matches!(var, Var::Pile(pile) if shape.piles.contains(pile));
    let untouched = goal.terms.iter().filter(|(var, _)| is_untouched(var));
    let rest =
        untouched.fold(number(goal.constant.clone()), |sum, (var, weight)| plus(sum, weight, name(*var)));
    let by_piles = match (shape.piles.as_slice(), weights.as_slice()) {
        ([_], _) => rest,
        (&[a, b], [weight, same]) if weight == same => plus(
            rest,
            weight,
            Expr::call(Builtin::Abs, vec![name(Var::Pile(a)).arith(Arith::Sub, name(Var::Pile(b)))]),
        ),
        _ => plus(shape.goal.clone(), &-&slope, cap.clone()),
    };
    Expr::call(if slope.is_positive() { Builtin::Max } else { Builtin::Min }, vec![by_amounts, by_piles])
}

pub(super) fn write(
    explanation: &mut Explanation,
    subject: &Subject,
    game: &SubsetSum,
    budget: &Budget,
) -> Result<()> {
    let (shape, source) = (game.shape(), Printer::of_rules(subject.rules()));
    let mut piles =
        Vec::from_iter(shape.piles.iter().map(|&pile| Expr::var(Var::Pile(pile), Span::default())));
    let names = listed(piles.iter().map(|pile| source.quoted(pile)), "and");
    let cap = if piles.len() == 1 { piles.swap_remove(0) } else { Expr::call(Builtin::Min, piles) };
    let reduction = format!(
        "Only the total of the amounts matters. It comes off {names}, so it is at most {}, and a larger total is never worse. \
         A choice with the greatest total leaves no move, so it is a whole play, in any order.",
        source.quoted(&cap)
    );
    let Some(range) = Range::of(shape, subject, budget)? else {
        let mut section = Section::new("The strategy");
        section.say(reduction);
        section.say("That is a subset-sum problem, and no formula is known for these amounts. `pilewise solve` finds the best choice.");
        explanation.sections.push(section);
        return Ok(());
    };
    let formula = source.text(&best_value(shape, &range, &cap));
    let (mut law, mut strategy, mut proof) =
        (Section::new("The law"), Section::new("The strategy"), Section::new("Why it is true"));
    let ends = [Some(&range.low), range.high.as_ref()];
    let params = BTreeSet::from_iter(ends.iter().flatten().flat_map(|end| end.free_vars()));
    law.say(match listed(params.into_iter().map(|param| format!("`{}`", source.name(param))), "and") {
        params if params.is_empty() => "The best value is:".into(),
        params => format!("For any {params} with at least one amount to take, the best value is:"),
    });
    law.formula(formula.clone());
    let (cap_text, low) = (source.quoted(&cap), source.quoted(&range.low));
    proof.say(reduction);
    match (&range.high, range.only_high()) {
        (_, Some(high)) => {
            strategy.say(format!(
                "Always take the largest unused amount that fits. That takes {} in all.",
                source.quoted(&range.best_total(&cap))
            ));
            proof.say(format!(
                "Distinct amounts from 1 to {} make every total up to their sum. Take them from the largest down: the first time \
                 that one does not fit, what is missing is smaller than it, so it is 0 or an unused amount. So the best total is \
                 the lesser of that sum and {cap_text}, and the formula is the goal at that total.",
                source.quoted(high)
            ));
        }
        (Some(high), _) => {
            strategy.say(format!(
                "Pick as many of the smallest amounts as fit in {cap_text}: that is {} of them. Then raise them, the largest \
                 first and each as far as it can go, until the total is {cap_text} or none can rise.",
                source.quoted(&range.most_that_fit(high, &cap))
            ));
            proof.say(
                "A fixed number of distinct amounts make every total from that of the smallest to that of the largest, since \
                 raising one amount by 1 raises the total by 1. More amounts reach further, so it is best to use as many as fit.",
            );
        }
        (None, _) => {
            strategy.say(format!("Take {cap_text} in one move, if that is at least {low}."));
            proof.say(format!(
                "The amounts have no upper end, so {cap_text} is one of them, unless none fits at all."
            ));
        }
    }
    (explanation.basis, explanation.value_formula) = (Basis::Proved, Some(formula));
    explanation.sections.extend([law, strategy, proof]);
    Ok(())
}
