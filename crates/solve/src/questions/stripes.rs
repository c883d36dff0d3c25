//! A filter that opens with `win` or `lose` along one pile, read 64 positions at a time from a
//! table of bits.

use pilewise_budget::Budget;
use pilewise_rules::{
    Binder, Expr, ExprKind, Form, FormKind, Function, Int, Linear, Query, Result, Value, Var,
};
use pilewise_search::Stripe;

use crate::session::Session;

pub(super) struct Stripes<'a> {
    query: &'a Query,
    settings: Vec<(usize, Value)>,
    numbers: Vec<Linear>,
    /// The one number that moves with the innermost name, which is this slot.
    pile: usize,
    slot: usize,
    /// Whether the form only counts the positions that pass.
    pub is_whole_count: bool,
    first: Vec<i64>,
    /// The lanes that passed in the last stripe.
    bits: Vec<u64>,
}

impl<'a> Stripes<'a> {
    pub fn of(form: &'a Form, inner: &Binder) -> Option<Self> {
        let tests = form.filter.as_ref()?.conjuncts();
        let ExprKind::Query(query) = &tests.first()?.kind else { return None };
        query.tabled().filter(|_| matches!(query.function, Function::Win | Function::Lose))?;
        let numbers: Vec<Linear> = query.position.iter().map(Expr::linear).collect::<Option<_>>()?;
        let slopes = || numbers.iter().map(|number| number.coefficient(Var::Slot(inner.slot)));
        let pile = slopes().position(|slope| slope == Int::ONE)?;
        (slopes().filter(|slope| !slope.is_zero()).count() == 1).then_some(())?;
        Some(Self {
            query,
            settings: query.constant_settings()?,
            numbers,
            pile,
            slot: inner.slot,
            is_whole_count: tests.len() == 1 && matches!(form.kind, FormKind::Count),
            first: Vec::new(),
            bits: Vec::new(),
        })
    }

    /// How many of the `count` values from `first` on pass the opening test, if a table has them.
    pub fn read(
        &mut self,
        first: i64,
        count: usize,
        slots: &[Value],
        session: &mut Session,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let add_term = |sum: i64, (name, factor): &(Var, Int)| {
            let Var::Slot(slot) = *name else { return None };
            let value = if slot == self.slot { first } else { slots.get(slot)?.as_int()?.to_i64()? };
            sum.checked_add(value.checked_mul(factor.to_i64()?)?)
        };
        self.first.clear();
        self.first.extend(
            self.numbers
                .iter()
                .map_while(|number| number.terms.iter().try_fold(number.constant.to_i64()?, add_term)),
        );
        let stripe = Stripe {
            first: &self.first,
            pile: self.pile,
            count,
            turn: self.query.starter.unwrap_or(session.starter),
        };
        if self.first.len() < self.numbers.len()
            || !session.planner(&self.settings, budget)?.wins_along(&stripe, &mut self.bits)
        {
            return Ok(None);
        }
        if self.query.function == Function::Lose {
            for (index, word) in self.bits.iter_mut().enumerate() {
                *word ^= u64::MAX >> (64 * (index + 1)).saturating_sub(count);
            }
        }
        Ok(Some(self.bits.iter().map(|word| word.count_ones() as usize).sum()))
    }

    /// The values that passed.
    pub fn lanes(&self, first: i64) -> Vec<i64> {
        let mut lanes = Vec::new();
        for (index, mut word) in self.bits.iter().copied().enumerate() {
            while word != 0 {
                lanes.push(first + 64 * index as i64 + i64::from(word.trailing_zeros()));
                word &= word - 1;
            }
        }
        lanes
    }
}
