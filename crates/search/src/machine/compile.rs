//! From expressions to terms and domains. What has no compiled form is left to the evaluator.

use std::sync::Arc;

use pilewise_rules::{Binder, Builtin, Expr, ExprKind, Form, FormKind, Int, Set, Step, Type, Value, Var};

use super::KeyLayout;
use super::domain::{Domain, Range, Stage};
use super::term::{Array, Combine, Term};

/// Linear forms are sought in expressions up to this size, which keeps compiling linear in time.
const MOST_LINEAR: u64 = 64;

pub(crate) struct Compiler {
    pub slots: usize,
    pub layout: KeyLayout,
    /// The constant sets met so far, after a first place that is kept free.
    pub sources: Vec<Option<Arc<Set>>>,
}

/// The number of nodes, as far as `most`.
pub(super) fn size(expr: &Expr, most: u64) -> u64 {
    let mut size = 0;
    expr.any(&mut |_| {
        size += 1;
        size >= most
    });
    size
}

/// A slot holds a number whenever compiled code runs, whatever its type says.
pub(crate) fn is_number(expr: &Expr) -> bool {
    expr.ty == Type::Number || matches!(expr.as_var(), Some(Var::Slot(_)))
}

fn word(value: &Value) -> Option<i64> {
    value.as_int()?.to_i64()
}

/// `None` unless the value holds only words, in lists that are `levels` deep and equally long at each level.
fn array(value: &Value, levels: usize) -> Option<Array> {
    let (mut parts, mut lengths) = (vec![value], Vec::new());
    for _ in 0..levels {
        let lists: Vec<&[Value]> = parts.into_iter().map(listed).collect::<Option<_>>()?;
        let length = lists.first()?.len();
        if lists.iter().any(|list| list.len() != length) {
            return None;
        }
        lengths.push(length);
        parts = lists.into_iter().flatten().collect();
    }
    Some(Array { items: parts.into_iter().map(word).collect::<Option<_>>()?, lengths })
}

fn listed(value: &Value) -> Option<&[Value]> {
    match value.as_set() {
        Some(Set::Listed(members)) => Some(members),
        _ => value.as_list(),
    }
}

impl Compiler {
    pub fn new(slots: usize, layout: KeyLayout) -> Self {
        Self { slots, layout, sources: vec![None] }
    }

    fn register(&self, var: Var) -> Option<usize> {
        match var {
            Var::Slot(slot) => Some(slot),
            Var::Memory(memory) => Some(self.slots + self.layout.memories + memory),
            Var::Pile(pile) => Some(self.slots + self.layout.piles + pile),
            Var::Row | Var::Param(_) => None,
        }
    }

    pub fn number(&mut self, expr: &Expr) -> Term {
        let term = self.linear(expr).or_else(|| self.compiled_number(expr));
        term.unwrap_or_else(|| Term::PlainNumber(expr.clone().into()))
    }

    pub fn truth(&mut self, expr: &Expr) -> Term {
        self.compiled_truth(expr).unwrap_or_else(|| Term::PlainTruth(expr.clone().into()))
    }

    fn linear(&self, expr: &Expr) -> Option<Term> {
        let linear = (size(expr, MOST_LINEAR) < MOST_LINEAR).then(|| expr.linear())??;
        let term = |(var, factor): &(Var, Int)| Some((self.register(*var)?, factor.to_i64()?));
        let terms: Box<[_]> = linear.terms.iter().map(term).collect::<Option<_>>()?;
        let constant = linear.constant.to_i64()?;
        Some(match *terms {
            [] => Term::Const(constant),
            [(register, 1)] => Term::Offset(register, constant),
            _ => Term::Linear(constant, terms),
        })
    }

    fn compiled_number(&mut self, expr: &Expr) -> Option<Term> {
        Some(match &expr.kind {
            ExprKind::Var(var) => Term::Offset(self.register(*var)?, 0),
            ExprKind::Arith(op, left, right) => {
                Term::Arith(*op, [self.number(left), self.number(right)].into())
            }
            ExprKind::If(test, yes, no) => {
                Term::If([self.truth(test), self.number(yes), self.number(no)].into())
            }
            ExprKind::Index(row, index) if row.as_var() == Some(Var::Row) => {
                Term::Cell(self.number(index).into())
            }
            ExprKind::Index(list, place) => self.item(list, place)?,
            ExprKind::Call(builtin, arguments) => self.call(*builtin, arguments)?,
            ExprKind::Form(form) => {
                let combine = match form.kind {
                    FormKind::Count => {
                        let ones = Domain::Mapped(self.form_stages(form)?, Term::Const(1));
                        return Some(Term::Fold(Combine::Count, ones.into()));
                    }
                    FormKind::Sum => Combine::Sum,
                    FormKind::Product => Combine::Product,
                    FormKind::Xor => Combine::Xor,
                    // The evaluator stops at the first that passes.
                    _ if form.may_end_early() => return None,
                    FormKind::Smallest => Combine::Min,
                    FormKind::Largest => Combine::Max,
                    _ => return None,
                };
                Term::Fold(combine, self.mapped(form)?.into())
            }
            _ => return None,
        })
    }

    fn item(&mut self, mut list: &Expr, place: &Expr) -> Option<Term> {
        if let Some(Domain::Digits(number, Term::Const(base @ 2..))) = self.digits(list) {
            return Some(Term::Digit(base, [number, self.number(place)].into()));
        }
        let mut places = vec![place];
        while let ExprKind::Index(outer, place) = &list.kind {
            places.push(place);
            list = outer;
        }
        let array = array(list.as_const()?, places.len())?;
        Some(Term::Item(array, places.into_iter().rev().map(|place| self.number(place)).collect()))
    }

    fn digits(&mut self, expr: &Expr) -> Option<Domain> {
        let ExprKind::Call(Builtin::Digits, arguments) = &expr.kind else { return None };
        let base = arguments.get(1).map_or(Term::Const(10), |base| self.number(base));
        Some(Domain::Digits(self.number(arguments.first()?), base))
    }

    fn call(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<Term> {
        if let (Some(function), [only]) = (builtin.of_word(), arguments) {
            return Some(Term::Unary(builtin, function, self.number(only).into()));
        }
        let combine = match (builtin, arguments) {
            (Builtin::Size, [row]) if row.as_var() == Some(Var::Row) => return Some(Term::RowSize),
            (Builtin::Size, [list]) => {
                return Some(Term::Fold(Combine::Count, self.short_list(list)?.into()));
            }
            (Builtin::Min, _) => Combine::Min,
            (Builtin::Max, _) => Combine::Max,
            (Builtin::Gcd, _) => Combine::Gcd,
            (Builtin::BitAnd, _) if arguments.iter().all(is_number) => Combine::BitAnd,
            (Builtin::BitOr, _) if arguments.iter().all(is_number) => Combine::BitOr,
            _ => return None,
        };
        if let [left, right] = arguments
            && arguments.iter().all(is_number)
        {
            return Some(Term::Binary(combine, [self.number(left), self.number(right)].into()));
        }
        let members = arguments.iter().map(|item| self.number_or_short_list(item)).collect::<Option<_>>()?;
        Some(Term::Fold(combine, Domain::Chain(members).into()))
    }

    fn compiled_truth(&mut self, expr: &Expr) -> Option<Term> {
        Some(match &expr.kind {
            ExprKind::Const(Value::Truth(truth)) => Term::Const((*truth).into()),
            ExprKind::Not(inner) => Term::Not(self.truth(inner).into()),
            ExprKind::Logic(op, left, right) => {
                Term::Logic(*op, [self.truth(left), self.truth(right)].into())
            }
            ExprKind::If(test, yes, no) => {
                Term::If([self.truth(test), self.truth(yes), self.truth(no)].into())
            }
            ExprKind::Compare(op, left, right) if is_number(left) && is_number(right) => {
                Term::Compare(*op, [self.number(left), self.number(right)].into())
            }
            ExprKind::In(member, members) if is_number(member) => {
                let member = self.number(member).into();
                match (self.range(members), members.as_const()) {
                    (Some(range), _) => Term::InRange(member, range.into()),
                    (_, Some(Value::Set(set))) => match &**set {
                        Set::Listed(members) => {
                            Term::InSorted(member, members.iter().filter_map(word).collect())
                        }
                        _ => Term::InSet(member, set.clone()),
                    },
                    _ => Term::InList(member, self.short_list(members)?.into()),
                }
            }
            _ => return None,
        })
    }

    fn range(&mut self, expr: &Expr) -> Option<Range> {
        let constant = |number: &Int| number.to_i64().map(Term::Const);
        Some(match &expr.kind {
            ExprKind::Range { from, to, step } => Range {
                from: self.number(from),
                to: to.as_ref().map(|to| self.number(to)),
                step: step.as_ref().map_or(Term::Const(1), |step| self.number(step)),
            },
            ExprKind::Call(Builtin::Multiples, step) if step.len() == 1 => {
                Range { from: self.number(&step[0]), to: None, step: self.number(&step[0]) }
            }
            _ => {
                let Set::Range(range) = expr.as_const()?.as_set()? else { return None };
                // An end past every word is never met: code gives up when a member overflows.
                let to = range.last.as_ref().and_then(constant);
                Range { from: constant(&range.first)?, to, step: constant(&range.step)? }
            }
        })
    }

    /// A collection of numbers that even the evaluator has to go through.
    fn short_list(&mut self, expr: &Expr) -> Option<Domain> {
        Some(match &expr.kind {
            ExprKind::Var(Var::Row) => Domain::Row,
            ExprKind::Tuple(items) | ExprKind::SetOf(items) if items.iter().all(is_number) => {
                let chain = Domain::Chain(items.iter().map(|item| Domain::One(self.number(item))).collect());
                if matches!(expr.kind, ExprKind::SetOf(_)) { Domain::Sorted(chain.into()) } else { chain }
            }
            ExprKind::Form(form) if matches!(form.kind, FormKind::List) => self.mapped(form)?,
            ExprKind::Call(builtin, arguments) => match (builtin, arguments.as_slice()) {
                (Builtin::Divisors, [number]) => Domain::Divisors(self.number(number), expr.clone()),
                _ => self.digits(expr)?,
            },
            ExprKind::Const(list) if list.as_list().is_some() => Domain::Listed(array(list, 1)?.items),
            _ => return None,
        })
    }

    fn number_or_short_list(&mut self, expr: &Expr) -> Option<Domain> {
        if is_number(expr) { Some(Domain::One(self.number(expr))) } else { self.short_list(expr) }
    }

    /// The heaps of a `leave`, or the piles of a new row.
    pub fn numbers(&mut self, expr: &Expr) -> Domain {
        self.number_or_short_list(expr).unwrap_or_else(|| Domain::PlainNumbers(expr.clone()))
    }

    fn compiled_domain(&mut self, expr: &Expr) -> Option<Domain> {
        if let Some(range) = self.range(expr) {
            return Some(Domain::Range(range));
        }
        match expr.as_const() {
            // Members ascend, and numbers come before lists.
            Some(Value::Set(set))
                if [set.least(), set.greatest()]
                    .iter()
                    .flatten()
                    .all(|end| matches!(end, Value::Int(_) | Value::Infinite)) =>
            {
                self.sources.push(Some(set.clone()));
                Some(Domain::Constant(self.sources.len() - 1))
            }
            _ => self.short_list(expr).map(|list| match list {
                Domain::Mapped(..) => Domain::Gathered(list.into()),
                _ => list,
            }),
        }
    }

    pub fn domain(&mut self, expr: &Expr) -> Domain {
        self.compiled_domain(expr).unwrap_or_else(|| Domain::PlainMembers(expr.clone()))
    }

    fn bind(&mut self, binder: &Binder, domain: Domain, cost: u64) -> Stage {
        Stage::Bind {
            slot: binder.slot,
            domain,
            until: binder.until.as_ref().map(|until| self.truth(until)),
            cost,
        }
    }

    pub fn stages(&mut self, steps: &[Step], cost: u64) -> Vec<Stage> {
        let stage = |step: &Step| match step {
            Step::Guard(guard) => Stage::Guard(self.truth(guard)),
            Step::Bind(binder) => {
                let domain = self.domain(&binder.domain);
                self.bind(binder, domain, cost)
            }
        };
        steps.iter().map(stage).collect()
    }

    fn form_stages(&mut self, form: &Form) -> Option<Vec<Stage>> {
        let cost = form.filter.iter().chain([&form.body]).map(|part| size(part, u64::MAX)).sum();
        let mut stages = Vec::new();
        for binder in &form.binders {
            let domain = self.compiled_domain(&binder.domain)?;
            stages.push(self.bind(binder, domain, cost));
        }
        stages.extend(form.filter.as_ref().map(|filter| Stage::Guard(self.truth(filter))));
        Some(stages)
    }

    fn mapped(&mut self, form: &Form) -> Option<Domain> {
        is_number(&form.body)
            .then(|| Some(Domain::Mapped(self.form_stages(form)?, self.number(&form.body))))?
    }
}
