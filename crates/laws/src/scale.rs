//! How large the piles must be before every constant of the rules has had its say.

use pilewise_rules::{Arith, Binder, Builtin, Core, Expr, ExprKind, Set, Step, Value, Var};

/// A sample goes this many times as far as the constants do, so that what follows them shows too.
const MARGIN: f64 = 4.0;

/// No conjecture may rest on a box of positions with a shorter side.
pub fn least_sample_side(core: &Core) -> f64 {
    let mut scale = Scale { slots: vec![1.0; core.slots], greatest: 1.0 };
    for mut rule in core.moves.iter().cloned() {
        for step in &rule.steps {
            if let Step::Bind(binder) = step {
                scale.bind(binder);
            }
        }
        rule.exprs_mut().into_iter().for_each(|expr| scale.note(expr));
    }
    let conditions = core.reaching.iter().map(|end| &end.condition);
    let goal = core.goal.iter().filter_map(|goal| goal.until.as_ref());
    conditions.chain(&core.openings).chain(goal).for_each(|expr| scale.note(expr));
    MARGIN * scale.greatest
}

struct Scale {
    /// The size of each bound name.
    slots: Vec<f64>,
    greatest: f64,
}

impl Scale {
    fn bind(&mut self, binder: &Binder) {
        let size = self.size(&binder.domain);
        if let Some(slot) = self.slots.get_mut(binder.slot) {
            *slot = size;
        }
    }

    fn note(&mut self, expr: &Expr) {
        if let ExprKind::Form(form) = &expr.kind {
            form.binders.iter().for_each(|binder| self.bind(binder));
        }
        let own = match &expr.kind {
            ExprKind::Compare(_, left, right) | ExprKind::In(left, right) => {
                self.piles_for(left, self.size(right)).max(self.piles_for(right, self.size(left)))
            }
            _ => self.piles_for(expr, self.size(expr).min(2.0)).max(self.size(expr)),
        };
        self.greatest = self.greatest.max(own);
        expr.children().into_iter().for_each(|child| self.note(child));
    }

    /// About the most that `expr` comes to while the piles and memories are small.
    fn size(&self, expr: &Expr) -> f64 {
        match &expr.kind {
            ExprKind::Const(value) => size_of_value(value),
            ExprKind::Var(Var::Slot(slot)) => self.slots.get(*slot).copied().unwrap_or(1.0),
            ExprKind::Arith(Arith::Mul, left, right) => self.size(left) * self.size(right),
            ExprKind::Arith(Arith::Pow, base, power) => self.size(base).powf(self.size(power)),
            _ => expr.children().into_iter().map(|child| self.size(child)).fold(1.0, f64::max),
        }
    }

    /// How large the piles must be for `expr` to come to `wanted`, where it grows more slowly than they do.
    fn piles_for(&self, expr: &Expr, wanted: f64) -> f64 {
        let needed = match &expr.kind {
            ExprKind::Const(_) => return 1.0,
            ExprKind::Var(_) => return wanted,
            ExprKind::Arith(Arith::Div, dividend, divisor) => {
                return self.piles_for(dividend, wanted * self.size(divisor));
            }
            ExprKind::Arith(Arith::Add | Arith::Sub, ..) => wanted.max(self.size(expr)),
            ExprKind::Call(Builtin::Isqrt, _) => wanted * wanted,
            ExprKind::Call(Builtin::Popcount, _) => wanted.exp2(),
            ExprKind::Call(Builtin::Size, of) if let ExprKind::Call(Builtin::Digits, parts) = &of[0].kind => {
                parts.get(1).map_or(10.0, |base| self.size(base)).powf(wanted)
            }
            _ => wanted,
        };
        expr.children().into_iter().map(|child| self.piles_for(child, needed)).fold(1.0, f64::max)
    }
}

/// The greatest magnitude among the numbers that describe `value`.
fn size_of_value(value: &Value) -> f64 {
    match value {
        Value::Int(number) => number.abs().to_f64().max(1.0),
        Value::List(items) | Value::Tuple(items) => items.iter().map(size_of_value).fold(1.0, f64::max),
        Value::Set(set) => size_of_set(set),
        _ => 1.0,
    }
}

fn size_of_set(set: &Set) -> f64 {
    match set {
        Set::Listed(members) => members.iter().map(size_of_value).fold(1.0, f64::max),
        Set::Range(range) => range
            .last
            .iter()
            .chain([&range.first, &range.step])
            .map(|number| number.abs().to_f64())
            .fold(1.0, f64::max),
        Set::Powers(base) => base.to_f64(),
        Set::Union(parts) => parts.iter().map(size_of_set).fold(1.0, f64::max),
        Set::Tuples(_, members) | Set::Multisets(_, members) => size_of_set(members),
        Set::Partitions(total) => *total as f64,
        _ => 1.0,
    }
}
