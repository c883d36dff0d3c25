//! Rewrites a move in terms of the heaps x and y that it leaves and the amount that it takes.
//!
//! x and y equal the move's items, and the amount is n - x - y. Each equation is solved for an
//! unknown with the factor 1 or -1, so whole solutions correspond one to one.

use pilewise_rules::{Arith, Compare, Expr, ExprKind, Int, Linear, Logic, Span, Type, Var};

use super::recognise::HEAP;
use super::shape::Shape;

pub(super) struct Equations {
    /// The first slot that the move does not use. x, y, the amount and the atoms follow.
    free_slot: usize,
    unknowns: Vec<Var>,
    solved: Vec<(Var, Linear)>,
    /// Parts without unknowns that are not linear, such as `k * k`. Each counts as one name.
    atoms: Vec<Expr>,
    /// What the heaps left come to: a name, or 0.
    heaps: Vec<Linear>,
    amount: Linear,
}

const MINUS: Int = Int::new(-1);

fn named(var: Var) -> Linear {
    Linear { constant: Int::ZERO, terms: vec![(var, Int::ONE)] }
}

fn number(constant: Int) -> Linear {
    Linear { constant, terms: Vec::new() }
}

impl Equations {
    pub fn new(free_slot: usize) -> Self {
        let (solved, atoms, heaps) = Default::default();
        Self { free_slot, unknowns: vec![HEAP], solved, atoms, heaps, amount: Linear::default() }
    }

    fn name(&self, number: usize) -> Var {
        Var::Slot(self.free_slot + number)
    }

    pub fn add_unknown(&mut self, name: Var) {
        self.unknowns.push(name);
    }

    pub fn has_unknown(&self, expr: &Expr) -> bool {
        expr.mentions(HEAP) || self.has_unknown_besides_heap(expr)
    }

    pub fn has_unknown_besides_heap(&self, expr: &Expr) -> bool {
        self.unknowns[1..].iter().any(|&unknown| expr.mentions(unknown))
    }

    /// Returns the heaps that may be left, before any guard is looked at.
    pub fn solve(&mut self, items: &[&Expr]) -> Option<Shape> {
        if !(1..=2).contains(&items.len()) {
            return None;
        }
        let mut amount = named(HEAP);
        for (place, item) in items.iter().enumerate() {
            let (item, name) = (self.linear(item)?, named(self.name(place)));
            let heap = if item == Linear::default() {
                item
            } else {
                self.eliminate(&item, &name).then_some(name)?
            };
            amount = amount.plus(&MINUS, &heap);
            self.heaps.push(heap);
        }
        let (amount, name) = (self.substituted(amount), named(self.name(2)));
        self.amount = if self.eliminate(&amount, &name) { name } else { amount };
        let is_free = |place| self.amount.coefficient(self.name(place)).is_zero();
        let may_be_left = |place: usize| self.heaps.get(place).is_some_and(|heap| !heap.terms.is_empty());
        (self.solved.len() == self.unknowns.len() && is_free(0) && is_free(1))
            .then(|| Shape::where_(|x, y| (x == 0 || may_be_left(0)) && (y == 0 || may_be_left(1))))
    }

    /// Solves `left = right` for an unknown, if it can.
    fn eliminate(&mut self, left: &Linear, right: &Linear) -> bool {
        let zero = left.clone().plus(&MINUS, right);
        let solvable =
            |(name, factor): &&(Var, Int)| self.unknowns.contains(name) && factor.abs() == Int::ONE;
        let Some((name, factor)) = zero.terms.iter().find(solvable) else { return false };
        self.solved.push((*name, named(*name).plus(&-factor, &zero)));
        true
    }

    /// Each solution has none of the names solved before it, so one pass in order is enough.
    fn substituted(&self, linear: Linear) -> Linear {
        self.solved.iter().fold(linear, |linear, (name, value)| {
            let factor = linear.coefficient(*name);
            linear.plus(&-&factor, &named(*name)).plus(&factor, value)
        })
    }

    fn linear(&mut self, expr: &Expr) -> Option<Linear> {
        if let Some(linear) = expr.linear() {
            return Some(self.substituted(linear));
        }
        if let ExprKind::Arith(op @ (Arith::Add | Arith::Sub), left, right) = &expr.kind {
            let sign = if *op == Arith::Add { Int::ONE } else { MINUS };
            return Some(self.linear(left)?.plus(&sign, &self.linear(right)?));
        }
        if expr.ty != Type::Number || self.has_unknown(expr) {
            return None;
        }
        let place = self.atoms.iter().position(|atom| atom.is_same(expr)).unwrap_or(self.atoms.len());
        if place == self.atoms.len() {
            self.atoms.push(expr.clone());
        }
        Some(named(self.name(3 + place)))
    }

    fn expression(&self, linear: &Linear) -> Expr {
        let span = Span::default();
        linear.terms.iter().fold(Expr::number(linear.constant.clone(), span), |sum, (name, factor)| {
            let atom = (0..self.atoms.len()).find(|place| self.name(3 + place) == *name);
            let term = atom.map_or_else(|| Expr::var(*name, span), |place| self.atoms[place].clone());
            sum.arith(Arith::Add, Expr::number(factor.clone(), span).arith(Arith::Mul, term))
        })
    }

    /// The amount taken, from the move's choices or from [`Self::amount_slot`].
    pub fn amount(&self) -> Expr {
        self.expression(&self.amount)
    }

    /// The amount's own name, where it is not a function of the choices.
    pub fn amount_slot(&self) -> Option<usize> {
        (self.amount == named(self.name(2))).then_some(self.free_slot + 2)
    }

    pub fn heaps_left(&self) -> usize {
        self.heaps.len()
    }

    /// Whether the first heap left grows as the move goes through its splits of one amount.
    pub fn is_ascending(&self) -> bool {
        let slope = |&unknown: &Var| {
            let value = self.substituted(named(unknown));
            Some(value.coefficient(self.name(0)) - value.coefficient(self.name(1)))
                .filter(|slope| !slope.is_zero())
        };
        self.unknowns[1..].iter().find_map(slope).is_none_or(|slope| slope.is_positive())
    }

    /// What is at least 0 exactly where `small <= large`, or `small < large` if `strict`.
    fn slack(&mut self, small: &Expr, large: &Expr, strict: bool) -> Option<Linear> {
        let quotient = |expr: &'_ Expr| match &expr.kind {
            ExprKind::Arith(Arith::Div, top, bottom) if self.has_unknown(top) => {
                Some((Expr::clone(top), bottom.as_int().filter(|bottom| bottom.is_positive())?.clone()))
            }
            _ => None,
        };
        let gap = number(u32::from(strict).into());
        match (quotient(small), quotient(large)) {
            // s <= t / d iff d s <= t, as division rounds down.
            (None, Some((top, divisor))) => {
                Some(self.linear(&top)?.plus(&-&divisor, &self.linear(small)?.plus(&Int::ONE, &gap)))
            }
            // t / d <= l iff t <= d l + d - 1.
            (Some((top, divisor)), None) => {
                let most = number(&divisor - 1).plus(&divisor, &self.linear(large)?.plus(&MINUS, &gap));
                Some(most.plus(&MINUS, &self.linear(&top)?))
            }
            _ => Some(self.linear(large)?.plus(&MINUS, &self.linear(small)?).plus(&MINUS, &gap)),
        }
    }

    /// The slacks that are all at least 0 exactly where a comparison holds.
    fn slacks(&mut self, op: Compare, left: &Expr, right: &Expr) -> Option<Vec<Linear>> {
        match op {
            Compare::Le | Compare::Lt => Some(vec![self.slack(left, right, op == Compare::Lt)?]),
            Compare::Ge | Compare::Gt => Some(vec![self.slack(right, left, op == Compare::Gt)?]),
            Compare::Eq => Some(vec![self.slack(left, right, false)?, self.slack(right, left, false)?]),
            Compare::Ne => None,
        }
    }

    /// The least and the greatest amount, where that is all that `guard` is about.
    pub fn bounds_on_amount(&mut self, guard: &Expr) -> Option<(Option<Int>, Option<Int>)> {
        let ExprKind::Compare(op, left, right) = &guard.kind else { return None };
        let (mut least, mut most) = (None, None);
        for slack in self.slacks(*op, left, right)? {
            let (factor, rest) = self.by_amount(slack);
            match (rest.terms.is_empty(), factor.is_positive(), factor.is_negative()) {
                (true, true, _) => least = Some(-&rest.constant.div_floor(&factor)),
                (true, _, true) => most = Some(rest.constant.div_floor(&-&factor)),
                _ => return None,
            }
        }
        Some((least, most))
    }

    /// `guard` as a test of the choices and the amount, if it does not depend on what is left.
    pub fn without_unknowns(&self, guard: &Expr) -> Option<Expr> {
        let mut guard = guard.clone();
        guard.substitute(&|name| {
            self.unknowns.contains(&name).then(|| self.expression(&self.substituted(named(name))))
        });
        (!guard.mentions(self.name(0)) && !guard.mentions(self.name(1))).then_some(guard)
    }

    fn is_heap(&self, name: Var) -> bool {
        name == self.name(0) || name == self.name(1)
    }

    /// `slack` as a multiple of the amount, and the rest.
    fn by_amount(&self, slack: Linear) -> (Int, Linear) {
        let factor = self
            .amount
            .terms
            .first()
            .map_or(Int::ZERO, |(name, unit)| slack.coefficient(*name).div_floor(unit));
        let rest = slack.plus(&-&factor, &self.amount);
        (factor, rest)
    }

    /// Whether `slack` is at least 0 just because the heaps and the amount are.
    fn is_implied(&self, slack: &Linear) -> bool {
        let (factor, rest) = self.by_amount(slack.clone());
        let only_adds = rest.terms.iter().all(|(name, factor)| self.is_heap(*name) && factor.is_positive());
        only_adds && !factor.is_negative() && !rest.constant.is_negative()
    }

    /// The heaps that `guard` allows to be left, if it depends on nothing else.
    pub fn allowed_by(&mut self, guard: &Expr) -> Option<Shape> {
        match &guard.kind {
            ExprKind::Not(inner) => Some(self.allowed_by(inner)?.not()),
            ExprKind::Logic(Logic::And, a, b) => Some(self.allowed_by(a)?.and(self.allowed_by(b)?)),
            ExprKind::Logic(Logic::Or, a, b) => {
                Some(self.allowed_by(a)?.not().and(self.allowed_by(b)?.not()).not())
            }
            ExprKind::Compare(op, left, right) => {
                let slacks = self.slacks(if *op == Compare::Ne { Compare::Eq } else { *op }, left, right)?;
                let shape = slacks.iter().try_fold(Shape::where_(|_, _| true), |shape, slack| {
                    let (of_x, of_y) = (slack.coefficient(self.name(0)), slack.coefficient(self.name(1)));
                    if self.is_implied(slack) {
                        return Some(shape);
                    }
                    slack.terms.iter().all(|(name, _)| self.is_heap(*name)).then_some(())?;
                    Some(shape.and(Shape::half_plane(
                        of_x.to_i64()?,
                        of_y.to_i64()?,
                        slack.constant.to_i64()?,
                    )?))
                })?;
                Some(if *op == Compare::Ne { shape.not() } else { shape })
            }
            _ => None,
        }
    }
}
