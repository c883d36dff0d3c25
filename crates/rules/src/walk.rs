//! Ways to go through the parts of an expression.

use crate::{Arith, Expr, ExprKind, FormKind, Logic, Var};

/// One body serves both kinds of borrow.
macro_rules! children {
    ($kind:expr, $iter:ident $(, $mut:tt)?) => {
        match $kind {
            ExprKind::Const(_) | ExprKind::Var(_) => vec![],
            ExprKind::Not(only) => vec![only],
            ExprKind::Arith(_, a, b)
            | ExprKind::Compare(_, a, b)
            | ExprKind::Logic(_, a, b)
            | ExprKind::In(a, b)
            | ExprKind::Index(a, b) => vec![a, b],
            ExprKind::If(a, b, c) => vec![a, b, c],
            ExprKind::Range { from, to, step } => {
                std::iter::once(from).chain(to).chain(step).map(|part| &$($mut)? **part).collect()
            }
            ExprKind::SetOf(items) | ExprKind::Tuple(items) | ExprKind::Call(_, items) => items.$iter().collect(),
            ExprKind::Form(form) => {
                let mut parts = Vec::new();
                if let FormKind::Nth(place) = &$($mut)? form.kind {
                    parts.push(place);
                }
                for binder in form.binders.$iter() {
                    parts.push(&$($mut)? binder.domain);
                    parts.extend(binder.until.$iter());
                }
                parts.extend(form.filter.$iter());
                parts.push(&$($mut)? form.body);
                parts
            }
            ExprKind::Query(query) => {
                let named = query.settings.$iter().chain(query.memories.$iter());
                query.position.$iter().chain(named.map(|(_, value)| value)).collect()
            }
        }
    };
}

impl Expr {
    pub fn children(&self) -> Vec<&Self> {
        children!(&self.kind, iter)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        children!(&mut self.kind, iter_mut, mut)
    }

    /// Whether `test` holds for this expression or any part of it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(&mut |part| part.as_var() == Some(var))
    }

    pub fn has_query(&self) -> bool {
        self.any(&mut |part| matches!(part.kind, ExprKind::Query(_)))
    }

    /// Whether the two are written alike, but for their places and how their chains are grouped.
    pub fn is_same(&self, other: &Self) -> bool {
        use ExprKind::*;
        let are_alike = match (&self.kind, &other.kind) {
            (Const(a), Const(b)) => a == b,
            (Var(a), Var(b)) => a == b,
            (Arith(a, ..), Arith(b, ..)) => a == b,
            (Compare(a, ..), Compare(b, ..)) => a == b,
            (Logic(a, ..), Logic(b, ..)) => a == b,
            (Call(a, _), Call(b, _)) => a == b,
            (Range { to: a, .. }, Range { to: b, .. }) => a.is_some() == b.is_some(),
            (Form(_) | Query(_), _) => false,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        let (own, others) = (self.links(), other.links());
        are_alike && own.len() == others.len() && own.iter().zip(others).all(|(a, b)| a.is_same(b))
    }

    /// Its children, or all the parts of the chain of `xor`, `and` or `or` that it heads.
    pub fn links(&self) -> Vec<&Self> {
        let goes_on = |child: &Self| match (&self.kind, &child.kind) {
            (ExprKind::Arith(Arith::Xor, ..), ExprKind::Arith(Arith::Xor, ..)) => true,
            (ExprKind::Logic(own, ..), ExprKind::Logic(next, ..)) => own == next && *own != Logic::Iff,
            _ => false,
        };
        self.children()
            .into_iter()
            .flat_map(|child| if goes_on(child) { child.links() } else { vec![child] })
            .collect()
    }

    /// The names that it takes from outside, ascending and each once.
    pub fn free_vars(&self) -> Vec<Var> {
        let mut vars: Vec<Var> = self.as_var().into_iter().collect();
        vars.extend(self.children().into_iter().flat_map(Self::free_vars));
        if let ExprKind::Form(form) = &self.kind {
            vars.retain(|var| form.binders.iter().all(|binder| *var != Var::Slot(binder.slot)));
        }
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    /// Puts `replacement(var)` in the place of each name for which it gives one.
    pub fn substitute(&mut self, replacement: &impl Fn(Var) -> Option<Self>) {
        match self.as_var() {
            Some(var) => {
                if let Some(new) = replacement(var) {
                    *self = Self { span: self.span, ..new };
                }
            }
            None => self.children_mut().into_iter().for_each(|child| child.substitute(replacement)),
        }
    }
}
