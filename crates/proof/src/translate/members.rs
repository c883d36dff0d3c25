//! Membership in sets and lists, and the items of lists whose length is known.

use pilewise_automata::{Formula, Linear};
use pilewise_rules::{Builtin, Expr, ExprKind, Form, FormKind, Int, Set, Type, Value, Var};

use super::{Clause, Translator};
use crate::{Obstacle, Result};

/// The most members of a set or list that are spelt out one by one.
pub(super) const MOST_MEMBERS: usize = 512;

impl Translator<'_> {
    /// `term` is among the numbers that `collection` gives. A number counts as a collection of one.
    pub fn member(&mut self, term: &Linear, collection: &Expr) -> Result<Formula> {
        let not_linear = Obstacle::NotLinear(collection.span);
        if let Some(value) = self.constant(collection)? {
            return member_of_value(term, &value).ok_or(not_linear);
        }
        self.closing(|this| match &collection.kind {
            _ if collection.ty == Type::Number => Ok(term.equals(this.number(collection)?)),
            ExprKind::Range { from, to, step } => {
                let (first, last) = (this.number(from)?, to.as_ref().map(|to| this.number(to)).transpose()?);
                let step = step.as_ref().map_or(Ok(Some(Int::ONE.into())), |step| this.constant(step))?;
                let step = step.as_ref().and_then(Value::as_int).filter(|step| step.is_positive());
                Ok(in_range(term, first, last, step.ok_or(not_linear)?))
            }
            ExprKind::SetOf(items)
                if items.iter().all(|item| matches!(item.ty, Type::Number | Type::Set)) =>
            {
                this.member_of_any(term, items)
            }
            ExprKind::If(condition, yes, no) => {
                this.branches(condition, |this| this.member(term, yes), |this| this.member(term, no))
            }
            ExprKind::Form(form) if matches!(form.kind, FormKind::List) => this.yields(form, term),
            ExprKind::Call(Builtin::Multiples | Builtin::Powers | Builtin::Divisors, _) => Err(not_linear),
            _ => Ok(Formula::or(this.items(collection)?.into_iter().map(|item| term.equals(item)))),
        })
    }

    pub(super) fn member_of_any(&mut self, term: &Linear, collections: &[Expr]) -> Result<Formula> {
        Ok(Formula::or(collections.iter().map(|items| self.member(term, items)).collect::<Result<Vec<_>>>()?))
    }

    /// Some choice in `form` gives its body the value `term`.
    pub(super) fn yields(&mut self, form: &Form, term: &Linear) -> Result<Formula> {
        let cases =
            self.cases(&Clause::of_form(form), &mut |this| Ok(((), term.equals(this.number(&form.body)?))))?;
        Ok(Formula::or(cases.into_iter().map(|((), case)| case)))
    }

    /// The members of a constant set or list, unless there are many.
    pub(super) fn few_members(&self, collection: &Expr) -> Result<Option<Vec<Value>>> {
        let Some(value) = self.constant(collection)? else { return Ok(None) };
        let members = value.members().map(|members| members.take(MOST_MEMBERS + 1).collect::<Vec<_>>());
        Ok(members.filter(|members| members.len() <= MOST_MEMBERS))
    }

    /// The numbers in a list whose length does not depend on the position.
    pub fn items(&mut self, list: &Expr) -> Result<Vec<Linear>> {
        let not_linear = Obstacle::NotLinear(list.span);
        if let Some(members) = self.few_members(list)? {
            let terms: Option<_> =
                members.iter().map(|member| Some(member.as_int()?.to_big().into())).collect();
            return terms.ok_or(not_linear);
        }
        if let Some(items) = self.named_tuple(list) {
            return Ok(items.to_vec());
        }
        match &list.kind {
            ExprKind::Var(Var::Row) => Ok(self.names.piles.clone()),
            ExprKind::Tuple(items) => items.iter().map(|item| self.number(item)).collect(),
            ExprKind::Form(form) if matches!(form.kind, FormKind::List) => {
                self.each_spelt_out(&Clause::of_form(form), &mut |this| this.number(&form.body))
            }
            _ => Err(not_linear),
        }
    }

    /// The numbers that `items` give, where a list gives its members.
    pub fn flattened(&mut self, items: &[Expr]) -> Result<Vec<Linear>> {
        let mut numbers = Vec::new();
        for item in items {
            match item.ty {
                Type::List | Type::Set => numbers.extend(self.items(item)?),
                Type::Any if self.named_tuple(item).is_some() => numbers.extend(self.items(item)?),
                _ => numbers.push(self.number(item)?),
            }
        }
        Ok(numbers)
    }
}

fn in_range(term: &Linear, first: Linear, last: Option<Linear>, step: &Int) -> Formula {
    let below_last = last.map_or(Formula::TRUE, |last| term.at_most(last));
    Formula::and([
        term.at_least(first.clone()),
        below_last,
        Formula::divides(step.to_big(), term.clone() - first),
    ])
}

/// `None` where the value holds anything but numbers, or is not a linear set.
fn member_of_value(term: &Linear, value: &Value) -> Option<Formula> {
    match value {
        Value::Int(number) => Some(term.equals(number.to_big())),
        Value::Set(set) => member_of_set(term, set),
        _ => {
            let items = value.as_list().filter(|items| items.len() <= MOST_MEMBERS)?;
            let cases: Option<Vec<_>> =
                items.iter().map(|item| Some(term.equals(item.as_int()?.to_big()))).collect();
            cases.map(Formula::or)
        }
    }
}

fn member_of_set(term: &Linear, set: &Set) -> Option<Formula> {
    let linear = |number: &Int| Linear::from(number.to_big());
    Some(match set {
        Set::Range(range) => {
            in_range(term, linear(&range.first), range.last.as_ref().map(linear), &range.step)
        }
        Set::Listed(_) => {
            let runs = set.runs().filter(|runs| runs.len() <= MOST_MEMBERS)?;
            Formula::or(runs.iter().map(|(first, last)| match first == last {
                true => term.equals(linear(first)),
                false => in_range(term, linear(first), Some(linear(last)), &Int::ONE),
            }))
        }
        Set::Fibonacci => Formula::fibonacci(term.clone()),
        Set::Powers(base) => Formula::power(base.to_u64()?, term.clone()),
        Set::Union(parts) => {
            Formula::or(parts.iter().map(|part| member_of_set(term, part)).collect::<Option<Vec<_>>>()?)
        }
        _ => return None,
    })
}
