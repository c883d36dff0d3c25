//! Works out a move's bound names from the piles that it must leave, so that checking a typed move
//! does not go through all the moves.
//!
//! This only narrows the loops of a move. Whatever is left of it is then run as usual, so a move
//! is never accepted on the strength of the algebra here.

use pilewise_budget::Budget;
use pilewise_rules::{
    Arith, Binder, Effect, Evaluator, Expr, ExprKind, Fault, Floors, FormKind, Int, Linear, Move, Part,
    Result, Set, Span, Step, Target, Trend, Type, Value, Var,
};

/// A name with at most this many values is tried at each, where that may settle another name.
const FEW: f64 = 256.0;

/// Ways for a part of the move to come out right. Each is a list of expressions that must be 0.
type Alternatives = Vec<Vec<Expr>>;

/// Versions of `rule` that between them make every move of it from `part` to the piles `wanted`.
/// For a `leave`, those are the heaps that are not empty, in any order.
pub(super) fn narrowed(rule: &Move, part: &Part, wanted: &[Int], budget: &Budget) -> Result<Vec<Move>> {
    let mut pinner = Pinner { rule, part, budget, found: Vec::new() };
    pinner.solve(Vec::new(), &demands(&rule.effect, part, wanted), Vec::new())?;
    Ok(pinner.found)
}

fn number(value: &Int) -> Expr {
    Expr::number(value.clone(), Span::default())
}

fn equation(expr: &Expr, value: &Int) -> Expr {
    expr.clone().arith(Arith::Sub, number(value))
}

fn demands(effect: &Effect, part: &Part, wanted: &[Int]) -> Vec<Alternatives> {
    let assignments = match effect {
        Effect::Assign(assignments) => assignments,
        Effect::Leave(items) => {
            let is_any_heap =
                |item| wanted.iter().chain([&Int::ZERO]).map(|heap| vec![equation(item, heap)]).collect();
            return items.iter().filter(|item| item.ty == Type::Number).map(is_any_heap).collect();
        }
    };
    let demand = |(target, value): &(Target, Expr)| match target {
        Target::Memory(_) => None,
        Target::Pile(pile) => Some(vec![vec![equation(value, wanted.get(*pile).unwrap_or(&Int::ZERO))]]),
        Target::Cell(index) => {
            let cells = wanted.iter().zip(1_usize..);
            Some(cells.map(|(new, cell)| vec![equation(index, &cell.into()), equation(value, new)]).collect())
        }
        // The first pile of `list BODY for x in h` comes from one of the old piles.
        Target::Row => {
            let ExprKind::Form(form) = &value.kind else { return None };
            let ([binder], FormKind::List, [_]) = (&form.binders[..], &form.kind, &assignments[..]) else {
                return None;
            };
            let first = wanted.first().filter(|_| binder.domain.as_var() == Some(Var::Row))?;
            let from = |old| {
                let mut body = form.body.clone();
                body.substitute(&|var| (var == Var::Slot(binder.slot)).then(|| number(old)));
                vec![equation(&body, first)]
            };
            (form.body.ty == Type::Number).then(|| part.piles.iter().map(from).collect())
        }
    };
    assignments.iter().filter_map(demand).collect()
}

/// A bound name lies from `least` to `greatest`.
#[derive(Clone)]
struct Pin {
    slot: usize,
    least: Int,
    greatest: Int,
}

struct Pinner<'a> {
    rule: &'a Move,
    part: &'a Part,
    budget: &'a Budget,
    found: Vec<Move>,
}

impl Pinner<'_> {
    fn solve(&mut self, mut zeros: Vec<Expr>, demands: &[Alternatives], mut pins: Vec<Pin>) -> Result<()> {
        loop {
            self.budget.spend(100 + self.part.piles.len() as u64)?;
            zeros = zeros.iter().map(|zero| self.reduced(zero, &pins)).collect::<Result<_>>()?;
            if zeros.iter().any(|zero| zero.as_int().is_some_and(|value| !value.is_zero())) {
                return Ok(());
            }
            let pin = match by_elimination(&zeros) {
                Some(pin) => Some(pin),
                None => self.by_bisection(&zeros, &pins)?,
            };
            match pin {
                Some(pin) if pin.least > pin.greatest => return Ok(()),
                Some(pin) => {
                    pins.retain(|other| other.slot != pin.slot);
                    pins.push(pin);
                }
                None => break,
            }
        }
        if let Some((alternatives, later)) = demands.split_first() {
            return alternatives
                .iter()
                .try_for_each(|more| self.solve([&zeros[..], more].concat(), later, pins.clone()));
        }
        for binder in binders(self.rule) {
            if zeros.iter().any(|zero| zero.mentions(Var::Slot(binder.slot)))
                && let Some(values) = few_numbers(&self.reduced(&binder.domain, &pins)?)
            {
                return values.into_iter().try_for_each(|value| {
                    let pin = Pin { slot: binder.slot, least: value.clone(), greatest: value };
                    self.solve(zeros.clone(), &[], [&[pin], &pins[..]].concat())
                });
            }
        }
        self.found.push(pinned(self.rule, &pins));
        Ok(())
    }

    /// `expr` with all that is known worked out.
    fn reduced(&self, expr: &Expr, pins: &[Pin]) -> Result<Expr> {
        let mut expr = expr.clone();
        expr.substitute(&|var| {
            let pin = pins.iter().find(|pin| var == Var::Slot(pin.slot) && pin.least == pin.greatest)?;
            Some(number(&pin.least))
        });
        self.fold(&mut expr)?;
        Ok(expr)
    }

    fn fold(&self, expr: &mut Expr) -> Result<()> {
        if expr.free_vars().iter().any(|var| matches!(var, Var::Slot(_))) {
            return expr.children_mut().into_iter().try_for_each(|child| self.fold(child));
        }
        match Evaluator::new(self.budget).with_part(self.part).value(expr) {
            Ok(value) => *expr = Expr::constant(value, expr.span),
            // A condition may keep the real move away from this mistake.
            Err(Fault::Input(_)) => {}
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Solves an equation in one name, such as `n - k*k == 5`, that only rises or only falls.
    fn by_bisection(&self, zeros: &[Expr], pins: &[Pin]) -> Result<Option<Pin>> {
        for binder in binders(self.rule).filter(|binder| pins.iter().all(|pin| pin.slot != binder.slot)) {
            let (slot, domain) = (binder.slot, self.reduced(&binder.domain, pins)?);
            let Some(set) = domain.as_const().and_then(Value::as_set) else { continue };
            let Some(Value::Int(least)) = set.least() else { continue };
            let end = set.greatest().and_then(|greatest| Some(greatest.as_int()? + &Int::ONE));
            let mut floors = Floors::default();
            floors.bind(slot, &domain);
            for zero in zeros.iter().filter(|zero| zero.free_vars() == [Var::Slot(slot)]) {
                let sign = match floors.trend(zero, Var::Slot(slot)) {
                    Trend::Up { for_ever } if for_ever || end.is_some() => Int::ONE,
                    Trend::Down { for_ever } if for_ever || end.is_some() => Int::new(-1),
                    _ => continue,
                };
                let first_at = |level: Int| {
                    first_where(&least, end.as_ref(), |value| {
                        self.budget.spend(100 + value.bits())?;
                        let mut evaluator = Evaluator::new(self.budget).with_part(self.part);
                        evaluator.set_slot(slot, value.clone().into());
                        Ok(evaluator.number(zero)? * &sign >= level)
                    })
                };
                match first_at(Int::ZERO).and_then(|least| Ok((least, first_at(Int::ONE)? - 1))) {
                    Ok((least, greatest)) => return Ok(Some(Pin { slot, least, greatest })),
                    Err(Fault::Input(_)) => {}
                    Err(fault) => return Err(fault),
                }
            }
        }
        Ok(None)
    }
}

fn binders(rule: &Move) -> impl Iterator<Item = &Binder> {
    rule.steps.iter().filter_map(|step| if let Step::Bind(binder) = step { Some(binder) } else { None })
}

fn few_numbers(domain: &Expr) -> Option<Vec<Int>> {
    let domain = domain.as_const()?;
    if domain.as_set().is_some_and(|set| set.is_endless() || set.size_at_least() > FEW) {
        return None;
    }
    domain.members()?.map(|member| member.as_int().cloned()).collect()
}

/// A name that the linear equations settle. Where it is no whole number, the next round of
/// [`Pinner::solve`] finds that they don't hold.
fn by_elimination(zeros: &[Expr]) -> Option<Pin> {
    let mut rows: Vec<Linear> = zeros.iter().filter_map(Expr::linear).collect();
    while let Some(pivot) = rows.pop() {
        let Some((name @ Var::Slot(slot), factor)) = pivot.terms.first() else { continue };
        if pivot.terms.len() == 1 {
            let value = (-&pivot.constant).div_floor(factor);
            return Some(Pin { slot: *slot, least: value.clone(), greatest: value });
        }
        for row in &mut rows {
            *row = Linear::default().plus(factor, row).plus(&-&row.coefficient(*name), &pivot);
        }
    }
    None
}

/// The first number from `start` at which `holds` turns true for good, or else `end`. It gallops,
/// so that `2^k` is never tried at a huge `k`.
fn first_where(start: &Int, end: Option<&Int>, holds: impl Fn(&Int) -> Result<bool>) -> Result<Int> {
    let (mut low, mut high, mut stride) = (start.clone(), start.clone(), Int::ONE);
    loop {
        if let Some(end) = end.filter(|end| high >= **end) {
            high = end.clone();
            break;
        }
        if holds(&high)? {
            break;
        }
        (low, high, stride) = (&high + &Int::ONE, &high + &stride, &stride + &stride);
    }
    while low < high {
        let middle = (&low + &high).div_floor(&Int::new(2));
        if holds(&middle)? { high = middle } else { low = middle + 1 }
    }
    Ok(high)
}

/// Each pinned name runs over its pin, and is tested against its own domain.
fn pinned(rule: &Move, pins: &[Pin]) -> Move {
    let steps = rule.steps.iter().flat_map(|step| {
        let Step::Bind(binder) = step else { return vec![step.clone()] };
        let Some(pin) = pins.iter().find(|pin| pin.slot == binder.slot) else { return vec![step.clone()] };
        let span = binder.domain.span;
        let range = Set::range(pin.least.clone(), Some(pin.greatest.clone()), Int::ONE);
        let test = ExprKind::In(Expr::var(Var::Slot(pin.slot), span).into(), binder.domain.clone().into());
        vec![
            Step::Bind(Binder { domain: Expr::constant(range.into(), span), until: None, ..binder.clone() }),
            Step::Guard(Expr { kind: test, ty: Type::Truth, span }),
        ]
    });
    Move { steps: steps.collect(), ..rule.clone() }
}
