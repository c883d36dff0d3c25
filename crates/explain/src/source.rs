//! Expressions of the rules as text again, without the comments and line breaks that they were typed with.

use std::collections::BTreeMap;
use std::sync::Arc;

use pilewise_rules::{Arith, Binder, Expr, ExprKind, Form, FormKind, Logic, Piles, Rules, Set, Value, Var};

use crate::print::{commas, sign};

/// How tightly each kind of expression binds.
const LOOSEST: u8 = 0;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const RANGE: u8 = 5;
const XOR: u8 = 6;
const SUM: u8 = 7;
const PRODUCT: u8 = 8;
const POWER: u8 = 9;
const ATOM: u8 = 10;

#[derive(Clone)]
pub(super) struct Source<'a> {
    rules: &'a Rules,
    slots: BTreeMap<usize, Arc<str>>,
}

impl<'a> Source<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self { rules, slots: BTreeMap::new() }
    }

    /// With the names of `binders` in scope.
    pub fn within(&self, binders: &[Binder]) -> Self {
        let mut inner = self.clone();
        inner.slots.extend(binders.iter().map(|binder| (binder.slot, binder.name.clone())));
        inner
    }

    pub fn text(&self, expr: &Expr) -> String {
        self.binding(expr, LOOSEST)
    }

    /// Marked as source text, for prose. A plain number needs no mark.
    pub fn quoted(&self, expr: &Expr) -> String {
        expr.as_int().map_or_else(|| format!("`{}`", self.text(expr)), ToString::to_string)
    }

    pub fn name(&self, var: Var) -> &str {
        match (var, &self.rules.piles) {
            (Var::Param(index), _) => &self.rules.params[index].name,
            (Var::Memory(index), _) => &self.rules.memories[index].name,
            (Var::Slot(slot), _) => self.slots.get(&slot).map_or("_", |name| name),
            (Var::Pile(index), Piles::Named(names)) => &names[index],
            (_, Piles::Named(names)) => &names[0],
            (_, Piles::Row(name)) => name,
        }
    }

    fn binding(&self, expr: &Expr, needed: u8) -> String {
        match self.bare(expr) {
            (text, binds) if binds >= needed => text,
            (text, _) => format!("({text})"),
        }
    }

    fn bare(&self, expr: &Expr) -> (String, u8) {
        let items = |items: &[Expr]| commas(items.iter().map(|item| self.text(item)));
        let infix = |left, sign: &str, right, binds, left_needs| {
            (format!("{}{sign}{}", self.binding(left, left_needs), self.binding(right, binds + 1)), binds)
        };
        let atom = match &expr.kind {
            ExprKind::Const(Value::Int(number)) if number.is_negative() => return (number.to_string(), SUM),
            ExprKind::Const(Value::Set(set)) if matches!(**set, Set::Range(_)) => {
                return (set.to_string(), RANGE);
            }
            ExprKind::Const(value) => value.to_string(),
            ExprKind::Var(var) => self.name(*var).into(),
            ExprKind::Not(inner) => match &inner.kind {
                ExprKind::In(member, set) => return infix(member, " not in ", set, COMPARISON, RANGE),
                _ => return (format!("not {}", self.binding(inner, NOT)), NOT),
            },
            ExprKind::Arith(Arith::Sub, zero, right) if zero.as_int().is_some_and(|zero| zero.is_zero()) => {
                return (format!("-{}", self.binding(right, POWER)), SUM);
            }
            ExprKind::Arith(op, left, right) => {
                let (sign, binds) = match op {
                    Arith::Xor => (" xor ", XOR),
                    Arith::Add => (" + ", SUM),
                    Arith::Sub => (" - ", SUM),
                    Arith::Mul => ("*", PRODUCT),
                    Arith::Div => (" / ", PRODUCT),
                    Arith::Mod => (" % ", PRODUCT),
                    Arith::Pow => return infix(left, "**", right, POWER, ATOM),
                };
                return infix(left, sign, right, binds, binds);
            }
            ExprKind::Compare(op, left, right) => {
                return infix(left, &format!(" {} ", sign(*op)), right, COMPARISON, RANGE);
            }
            ExprKind::In(member, set) => return infix(member, " in ", set, COMPARISON, RANGE),
            ExprKind::Logic(Logic::Iff, left, right) => return infix(left, " iff ", right, LOOSEST, 1),
            ExprKind::Logic(Logic::Or, left, right) => return infix(left, " or ", right, 1, 1),
            ExprKind::Logic(Logic::And, left, right) => return infix(left, " and ", right, 2, 2),
            ExprKind::If(test, yes, no) => {
                format!("(if {} then {} else {})", self.text(test), self.text(yes), self.text(no))
            }
            ExprKind::Range { from, to, step } => {
                let part = |lead: &str, end: Option<&Expr>| {
                    end.map(|end| format!("{lead}{}", self.binding(end, XOR))).unwrap_or_default()
                };
                return (
                    format!(
                        "{}..{}{}",
                        self.binding(from, XOR),
                        part("", to.as_deref()),
                        part(" by ", step.as_deref())
                    ),
                    RANGE,
                );
            }
            ExprKind::SetOf(members) => format!("{{{}}}", items(members)),
            ExprKind::Tuple(members) => {
                format!("({}{})", items(members), if members.len() == 1 { "," } else { "" })
            }
            ExprKind::Index(list, place) => format!("{}[{}]", self.binding(list, ATOM), self.text(place)),
            ExprKind::Call(builtin, arguments) => {
                format!("{}({})", format!("{builtin:?}").to_lowercase(), items(arguments))
            }
            ExprKind::Form(form) => self.within(&form.binders).form(form),
            ExprKind::Query(_) => unreachable!("rules can't ask about their own game"),
        };
        (atom, ATOM)
    }

    fn form(&self, form: &Form) -> String {
        let word = match &form.kind {
            FormKind::Nth(place) => format!("nth {} of", self.binding(place, ATOM)),
            kind => format!("{kind:?}").to_lowercase(),
        };
        let body =
            if form.yields_names() { String::new() } else { format!("{} for ", self.text(&form.body)) };
        let binders = commas(
            form.binders
                .iter()
                .map(|binder| format!("{} in {}", binder.name, self.binding(&binder.domain, RANGE))),
        );
        let filter = form.filter.as_ref().map(|filter| format!(" where {}", self.text(filter)));
        format!("({word} {body}{binders}{})", filter.unwrap_or_default())
    }
}
