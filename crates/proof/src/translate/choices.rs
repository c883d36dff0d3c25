//! Binders: as variables where that is linear, and spelt out member by member where it is not.

use pilewise_automata::Formula;
use pilewise_rules::{Binder, Expr, Form, Step, Type};

use super::members::MOST_MEMBERS;
use super::{Bound, Translator};
use crate::{Obstacle, Result};

/// One of the nested loops and tests of a move or a form.
#[derive(Clone, Copy, Debug)]
pub enum Clause<'a> {
    Bind(&'a Binder),
    Test(&'a Expr),
}

impl<'a> Clause<'a> {
    pub fn of_form(form: &'a Form) -> Vec<Self> {
        form.binders.iter().map(Self::Bind).chain(form.filter.iter().map(Self::Test)).collect()
    }

    pub fn of_steps(steps: &'a [Step]) -> Vec<Self> {
        let clause = |step: &'a Step| match step {
            Step::Bind(binder) => Self::Bind(binder),
            Step::Guard(condition) => Self::Test(condition),
        };
        steps.iter().map(clause).collect()
    }
}

type Leaf<'l, 'a, T> = &'l mut dyn FnMut(&mut Translator<'a>) -> Result<T>;

impl<'a> Translator<'a> {
    /// The ways through `clauses`, each with a label and with the formula that says: some choice passes
    /// the tests and satisfies what `leaf` gives.
    pub fn cases<T>(
        &mut self,
        clauses: &[Clause<'_>],
        leaf: Leaf<'_, 'a, (T, Formula)>,
    ) -> Result<Vec<(T, Formula)>> {
        let mark = self.scope.len();
        self.descend(clauses, &mut |this| {
            let (label, body) = leaf(this)?;
            Ok((label, this.within_scope(mark, body)?))
        })
    }

    fn descend<T>(&mut self, clauses: &[Clause<'_>], leaf: Leaf<'_, 'a, T>) -> Result<Vec<T>> {
        let (mark, hazards) = (self.scope.len(), self.hazards.len());
        let mut found = match clauses {
            [] => leaf(self).map(|one| vec![one]),
            _ if clauses.len() > super::DEEPEST_SCOPE => Err(Obstacle::too_intricate()),
            [Clause::Test(test), rest @ ..] => match self.truth(test)? {
                Formula::Bool(false) => Ok(Vec::new()),
                passes => self.assuming(passes, |this| this.descend(rest, leaf)),
            },
            [Clause::Bind(binder), rest @ ..] => {
                self.introduce(|this, member| this.member(&member, &binder.domain)).and_then(|member| {
                    self.set_slot(binder.slot, member);
                    self.descend(rest, leaf)
                })
            }
        };
        self.scope.truncate(mark);
        if let ([Clause::Bind(binder), rest @ ..], Err(Obstacle::NotLinear(_))) = (clauses, &found)
            && let Some(members) = self.few_members(&binder.domain)?
        {
            self.hazards.truncate(hazards);
            found = self
                .each_of(binder, members.into_iter().map(Bound::Value), &mut |this| this.descend(rest, leaf));
        }
        found
    }

    fn each_of<T>(
        &mut self,
        binder: &Binder,
        members: impl Iterator<Item = Bound>,
        rest: Leaf<'_, 'a, Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for member in members {
            self.budget.spend(100)?;
            self.bind(binder.slot, member);
            found.extend(rest(self)?);
            if found.len() > MOST_MEMBERS {
                return Err(Obstacle::too_intricate());
            }
        }
        Ok(found)
    }

    /// What `leaf` gives for each choice, in order. The choices must not depend on the position.
    pub(super) fn each_spelt_out<T>(
        &mut self,
        clauses: &[Clause<'_>],
        leaf: Leaf<'_, 'a, T>,
    ) -> Result<Vec<T>> {
        match clauses {
            [] => Ok(vec![leaf(self)?]),
            _ if clauses.len() > super::DEEPEST_SCOPE => Err(Obstacle::too_intricate()),
            [Clause::Test(test), rest @ ..] => match self.truth(test)? {
                Formula::Bool(true) => self.each_spelt_out(rest, leaf),
                Formula::Bool(false) => Ok(Vec::new()),
                _ => Err(Obstacle::NotLinear(test.span)),
            },
            [Clause::Bind(binder), rest @ ..] => {
                let members: Vec<_> = match self.few_members(&binder.domain)? {
                    Some(members) => members.into_iter().map(Bound::Value).collect(),
                    None if binder.domain.ty == Type::Set => {
                        return Err(Obstacle::NotLinear(binder.domain.span));
                    }
                    None => self.items(&binder.domain)?.into_iter().map(Bound::Term).collect(),
                };
                self.each_of(binder, members.into_iter(), &mut |this| this.each_spelt_out(rest, leaf))
            }
        }
    }
}
