//! One player who takes each amount at most once, and does better the more is taken: a subset sum.
//!
//! A subset with the greatest total that the piles allow leaves no legal move, so it is a whole
//! play. That is why the goal must improve with the total: otherwise play would have to go on.

mod formula;

pub use formula::{BestValue, Range};
use pilewise_budget::Budget;
use pilewise_rules::{
    Action, Evaluator, Expr, Floors, Int, Objective, Result, Rules, Set, Touched, Trend, Value, Var,
};

use crate::{Domain, Theorem};

/// Under every setting of the params, a best play is a set of unused amounts with the greatest total that fits.
#[derive(Debug)]
pub struct SubsetSum {
    /// Each move takes its amount from every one of these.
    pub piles: Vec<usize>,
    /// Sets of amounts, which mention params but not the position.
    items: Vec<Expr>,
    pub goal: Expr,
}

impl SubsetSum {
    /// It reads the rules with their params open, so that a row of a batch needs no core form.
    pub fn recognise(rules: &Rules) -> Option<Theorem<Self>> {
        let goal = rules.goal.as_ref().filter(|goal| goal.until.is_none())?;
        let Objective::Final(value) = &goal.objective else { return None };
        let (mut piles, mut items) = (None, Vec::new());
        for line in &rules.lines {
            let Action::Amounts(amounts) = &line.action else { return None };
            let Touched::Groups(groups) = &amounts.piles else { return None };
            let [group] = groups.as_slice() else { return None };
            let mut group = group.clone();
            group.sort_unstable();
            group.dedup();
            let is_bare = line.binders.is_empty() && line.condition.is_none() && line.player.is_none();
            let is_fixed = |item: &Expr| item.free_vars().iter().all(|var| matches!(var, Var::Param(_)));
            let is_take = !amounts.adds && !amounts.may_split && amounts.once.is_some();
            if !(is_bare && is_take && amounts.items.iter().all(is_fixed))
                || *piles.get_or_insert(group.clone()) != group
            {
                return None;
            }
            items.extend(amounts.items.iter().cloned());
        }
        let piles = piles.filter(|_| rules.memories.is_empty() && rules.reaching.is_empty())?;
        improves_with_total(value, &piles, goal.maximize)
            .then(|| Theorem::new(Self { piles, items, goal: value.clone() }, Domain::EVERYWHERE))
    }

    pub fn amounts(&self, params: &[Value], budget: &Budget) -> Result<Set> {
        let mut evaluator = Evaluator::new(budget).with_params(params);
        let mut sets = Vec::with_capacity(self.items.len());
        for item in &self.items {
            sets.push(Set::of_amounts(&evaluator.value(item)?, item.span, budget)?.into());
        }
        Set::of(sets, budget)
    }
}

fn improves_with_total(goal: &Expr, piles: &[usize], maximize: bool) -> bool {
    if let Some(linear) = goal.linear() {
        let slope = piles.iter().fold(Int::ZERO, |slope, &pile| slope + linear.coefficient(Var::Pile(pile)));
        return slope.is_zero() || slope.is_positive() != maximize;
    }
    goal.never_fails()
        && piles.iter().all(|&pile| match Floors::default().trend(goal, Var::Pile(pile)) {
            Trend::Flat => true,
            Trend::Up { .. } => !maximize,
            Trend::Down { .. } => maximize,
            Trend::Unknown => false,
        })
}
