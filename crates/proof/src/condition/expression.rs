//! Terms and conditions as expressions of the language, with `Var::Pile(i)` for coordinate i.

use pilewise_automata::Numeration;
use pilewise_budget::Budget;
use pilewise_rules::{
    Arith, Binder, Builtin, Compare, Evaluator, Expr, ExprKind, Form, FormKind, Int, Logic, Part, Set, Span,
    Type, Value, Var,
};

use super::{Condition, Family, Term};

fn constant(value: impl Into<Value>) -> Expr {
    Expr::constant(value.into(), Span::default())
}

fn number(number: impl Into<Int>) -> Expr {
    constant(number.into())
}

fn of_kind(kind: ExprKind, ty: Type) -> Expr {
    Expr { kind, ty, span: Span::default() }
}

fn each(terms: &[Term]) -> Vec<Expr> {
    terms.iter().map(Term::expr).collect()
}

/// Joins neighbours, so that a long chain makes a low tree.
fn chain(mut parts: Vec<Expr>, join: &impl Fn(Expr, Expr) -> Expr) -> Option<Expr> {
    if parts.len() <= 1 {
        return parts.pop();
    }
    let later = parts.split_off(parts.len().div_ceil(2));
    Some(join(chain(parts, join)?, chain(later, join)?))
}

/// What is added comes before what is taken away.
fn sum(parts: &[(Int, Term)], constant: &Int) -> Expr {
    let multiple = |(weight, term): &(Int, Term)| match weight.abs() {
        size if size == Int::ONE => (weight.is_negative(), term.expr()),
        size => (weight.is_negative(), number(size).arith(Arith::Mul, term.expr())),
    };
    let mut items: Vec<_> = parts.iter().map(multiple).collect();
    items.sort_by_key(|(is_taken, _)| *is_taken);
    let first = match items.first() {
        Some((false, _)) => {
            items.extend((!constant.is_zero()).then(|| (constant.is_negative(), number(constant.abs()))));
            items.remove(0).1
        }
        _ => number(constant.clone()),
    };
    items
        .into_iter()
        .fold(first, |sum, (is_taken, item)| sum.arith(if is_taken { Arith::Sub } else { Arith::Add }, item))
}

fn place(builtin: Builtin, numeration: Numeration, inner: &Term) -> Expr {
    let (a, b) = numeration.recurrence();
    Expr::call(builtin, vec![number(a), number(b), inner.expr()])
}

/// The bound name is left empty, for whoever prints it to choose.
fn count(terms: &[Term], wanted: &Term) -> Expr {
    let item = Expr::var(Var::Slot(0), Span::default());
    let domain = of_kind(ExprKind::Tuple(each(terms)), Type::List);
    let binders = vec![Binder { name: "".into(), slot: 0, domain, until: None }];
    let filter = Some(item.clone().compare(Compare::Eq, wanted.expr()));
    of_kind(ExprKind::Form(Form { kind: FormKind::Count, binders, filter, body: item }.into()), Type::Number)
}

/// Evaluates at one point after another. A guess that fails somewhere gives `None` there.
fn evaluation(mut expr: Expr) -> impl Fn(&[Int]) -> Option<Value> {
    let budget = Budget::timeless();
    let _ = expr.fold(&budget);
    move |point| {
        Evaluator::new(&budget).with_part(&Part { piles: point.into(), ..Part::default() }).value(&expr).ok()
    }
}

impl Term {
    pub fn expr(&self) -> Expr {
        match self {
            Self::Number(value) => number(value.clone()),
            Self::Coordinate(index) => Expr::var(Var::Pile(*index), Span::default()),
            Self::Sum(parts, constant) => sum(parts, constant),
            Self::Product(pair) if pair[0] == pair[1] => pair[0].expr().arith(Arith::Pow, number(2)),
            Self::Product(pair) => pair[0].expr().arith(Arith::Mul, pair[1].expr()),
            Self::Abs(inner) => Expr::call(Builtin::Abs, vec![inner.expr()]),
            Self::Min(terms) => Expr::call(Builtin::Min, each(terms)),
            Self::Max(terms) => Expr::call(Builtin::Max, each(terms)),
            Self::Mod(inner, modulus) => inner.expr().arith(Arith::Mod, number(modulus.clone())),
            Self::Div(inner, divisor) => inner.expr().arith(Arith::Div, number(divisor.clone())),
            Self::Xor(terms) => {
                chain(each(terms), &|a, b| a.arith(Arith::Xor, b)).unwrap_or_else(|| number(0))
            }
            Self::Beatty(t, index) => Expr::call(Builtin::Beatty, vec![number(*t), index.expr()]),
            Self::Count(terms, wanted) => count(terms, wanted),
            Self::Lookup(values, index) => {
                let place = (**index).clone().plus(1, 1).expr();
                of_kind(ExprKind::Index(constant(Value::tuple_of(values)).into(), place.into()), Type::Number)
            }
            Self::If(test, pair) => test.expr().choose(pair[0].expr(), pair[1].expr()),
            Self::Lowest(numeration, inner) => place(Builtin::LowestPlace, *numeration, inner),
            Self::Highest(numeration, inner) => place(Builtin::HighestPlace, *numeration, inner),
        }
    }

    /// Its value, as a function of the point.
    pub fn reader(&self) -> impl Fn(&[Int]) -> Int + use<> {
        let value = evaluation(self.expr());
        move |point| value(point).and_then(|value| value.as_int().cloned()).unwrap_or_default()
    }
}

impl Family {
    /// The members of short runs, and long ones whole.
    pub fn spelt(runs: &[(Int, Int)]) -> Vec<(Int, Int)> {
        let pieces = |(first, last): &(Int, Int)| match last - first <= Int::new(2) {
            true => (0..3)
                .map(|step| first + step)
                .filter(|member| member <= last)
                .map(|member| (member.clone(), member))
                .collect(),
            false => vec![(first.clone(), last.clone())],
        };
        runs.iter().flat_map(pieces).collect()
    }

    fn expr(&self) -> Expr {
        let item = |(first, last): (Int, Int)| {
            if first == last { number(first) } else { number(first).up_to(number(last)) }
        };
        match self {
            Self::Runs(runs) => {
                of_kind(ExprKind::SetOf(Self::spelt(runs).into_iter().map(item).collect()), Type::Set)
            }
            Self::Powers(base) => of_kind(ExprKind::Call(Builtin::Powers, vec![number(*base)]), Type::Set),
            Self::Fibonacci => constant(Set::Fibonacci),
        }
    }
}

impl Condition {
    pub fn expr(&self) -> Expr {
        let joined = |parts: &[Self], op: Logic| {
            let whole = chain(parts.iter().map(Self::expr).collect(), &|a, b| a.logic(op, b));
            whole.unwrap_or_else(|| constant(Value::Truth(op == Logic::And)))
        };
        let membership = |member: Expr, set: Expr, inside: bool| {
            let test = of_kind(ExprKind::In(member.into(), set.into()), Type::Truth);
            if inside { test } else { test.negated() }
        };
        match self {
            Self::Always(holds) => constant(Value::Truth(*holds)),
            Self::Compare(op, left, right) => left.expr().compare(*op, right.expr()),
            Self::In(term, family, inside) => membership(term.expr(), family.expr(), *inside),
            Self::At(terms, points, inside) => {
                let tuple = of_kind(ExprKind::Tuple(each(terms)), Type::List);
                let mut points = Vec::from_iter(points.iter().map(|point| constant(Value::tuple_of(point))));
                match points.len() {
                    1 => tuple.compare(if *inside { Compare::Eq } else { Compare::Ne }, points.remove(0)),
                    _ => membership(tuple, of_kind(ExprKind::SetOf(points), Type::Set), *inside),
                }
            }
            Self::All(parts) => joined(parts, Logic::And),
            Self::Any(parts) => joined(parts, Logic::Or),
            Self::If(parts) => parts[0].expr().choose(parts[1].expr(), parts[2].expr()),
        }
    }

    /// Whether it holds, as a function of the point.
    pub fn tester(&self) -> impl Fn(&[Int]) -> bool + use<> {
        let value = evaluation(self.expr());
        move |point| value(point) == Some(Value::Truth(true))
    }
}
