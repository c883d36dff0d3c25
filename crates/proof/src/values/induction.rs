//! Proves a formula for Grundy values, in a game whose moves are linear but may split a heap.
//!
//! If every move leaves smaller heaps, the values are the one function g for which g(n) is the least
//! number that is no xor of g over what a move leaves. Automata decide that for all n.

use std::sync::Arc;

use pilewise_automata::{Formula, Linear, Numeration, Solutions, Var};
use pilewise_budget::{Budget, Stop};
use pilewise_rules::{Compare, Core, Effect, Int, Measure};

use super::{Argument, Pattern, Stretch, Values};
use crate::condition::{Logic, Term};
use crate::{
    Checked, Clause, Domain, Obstacle, Result, Theorem, Translator, counterexample, needed_numeration,
};

/// The variables: the heap, a value, and then the heaps that a move leaves.
const HEAP: usize = 0;
const VALUE: usize = 1;
const LEFT: usize = 2;
const MOST_LEFT: usize = 3;

/// The moves, each with how many heaps it leaves.
#[derive(Debug)]
pub struct HeapMoves {
    core: Arc<Core>,
    moves: Vec<(usize, Formula)>,
    numeration: Numeration,
}

fn left(count: usize) -> impl Iterator<Item = Var> {
    (LEFT..LEFT + count).map(Var)
}

impl HeapMoves {
    /// Fails unless every move is free of errors and leaves a few smaller heaps.
    pub fn new(core: &Arc<Core>, budget: &Budget) -> Result<Arc<Self>> {
        let unsuited = || {
            Obstacle::out_of_reach(
                "it is not a game of Grundy values in which each move leaves up to three smaller heaps",
            )
        };
        let rules = &core.rules;
        if !rules.is_one_pile()
            || !rules.has_grundy_values()
            || !rules.memories.is_empty()
            || rules.once().is_some()
        {
            return Err(unsuited());
        }
        let (mut translator, mut moves) = (Translator::new(LEFT + MOST_LEFT, None, budget), Vec::new());
        for rule in &core.moves {
            let heaps = match &rule.effect {
                Effect::Leave(heaps) => heaps.clone(),
                Effect::Assign(assignments) => assignments.iter().map(|(_, heap)| heap.clone()).collect(),
            };
            let mut leaves = |translator: &mut Translator<'_>| {
                let heaps = translator.flattened(&heaps)?;
                let ties = heaps
                    .iter()
                    .zip(left(MOST_LEFT))
                    .flat_map(|(heap, var)| [heap.equals(var), Linear::from(var).at_least(0)]);
                Ok((heaps.len(), Formula::and(ties)))
            };
            let steps = Clause::of_steps(&rule.steps);
            moves.extend(
                translator
                    .at_part(&[Var(HEAP).into()], &[], |translator| translator.cases(&steps, &mut leaves))?,
            );
        }
        if moves.iter().any(|(count, _)| *count > MOST_LEFT) {
            return Err(unsuited());
        }
        let grows = moves.iter().map(|(count, relation)| {
            let is_no_smaller = Formula::or(left(*count).map(|var| Linear::from(var).at_least(Var(HEAP))));
            Formula::exists_all(left(*count), Formula::and([relation.clone(), is_no_smaller]))
        });
        let trouble = Formula::or(grows.chain(translator.into_hazards()));
        let numeration =
            needed_numeration(moves.iter().map(|(_, relation)| relation))?.unwrap_or(Numeration::BINARY);
        match counterexample(!trouble, 1, numeration, budget)? {
            None => Ok(Self { core: core.clone(), moves, numeration }.into()),
            Some(heap) => Err(Obstacle::out_of_reach(format!(
                "at heap {} the rules have an error, or a move that does not leave only smaller heaps",
                heap[HEAP]
            ))),
        }
    }

    /// Checks that these are the Grundy values. The flaw is a heap that breaks the rule.
    pub fn check(
        self: &Arc<Self>,
        stretches: Vec<Stretch>,
        budget: &Budget,
    ) -> Result<Checked<Theorem<Values>, Int>> {
        if !Pattern::is_sound(&stretches) {
            return Ok(Err(Int::ZERO));
        }
        let pattern = Pattern::Repeating(stretches);
        let ways = self
            .moves
            .iter()
            .map(|rule| Ok(Formula::exists_all(left(rule.0), leaving_value(rule, &pattern, budget)?)));
        let is_reached = Formula::or(ways.collect::<Result<Vec<_>>>()?);
        let own = |op| value_is(op, pattern.term(Term::Coordinate(HEAP)), budget);
        let is_least_missing = own(Compare::Le)?.implies(is_reached.iff(own(Compare::Lt)?));
        if let Some(mut flaw) = counterexample(is_least_missing, 2, self.numeration, budget)? {
            return Ok(Err(flaw.swap_remove(HEAP)));
        }
        let (core, argument) = (self.core.clone(), Argument::Induction(self.clone()));
        Ok(Ok(Theorem::new(Values { core, measure: Measure::Grundy, pattern, argument }, Domain::EVERYWHERE)))
    }

    /// What the moves from `heap` leave, where that is worth `value`: for each move, the first `enough` ways. With
    /// `None`, one way for each total that it can leave.
    pub fn options(
        &self,
        pattern: &Pattern,
        [heap, value]: [&Int; 2],
        enough: Option<usize>,
        budget: &Budget,
    ) -> Result<Vec<Vec<Int>>> {
        let mut options = Vec::new();
        for rule in &self.moves {
            let ways =
                leaving_value(rule, pattern, budget)?.at(&[heap.to_big().into(), value.to_big().into()]);
            let vars = Vec::from_iter(left(rule.0));
            let solve =
                |formula: &Formula, vars: &[Var]| Solutions::new(formula, vars, self.numeration, budget);
            let Some(enough) = enough else {
                let total = vars.iter().fold(Linear::default(), |total, var| total + *var);
                let is_total =
                    Formula::exists_all(vars.clone(), Formula::and([ways.clone(), total.equals(Var(0))]));
                for sum in solve(&is_total, &[Var(0)])?.list(budget)?.into_iter().flatten().flatten() {
                    options.extend(
                        solve(&Formula::and([ways.clone(), total.equals(sum)]), &vars)?.least(budget)?,
                    );
                }
                continue;
            };
            let solutions = solve(&ways, &vars)?;
            if solutions.count(budget)?.is_some_and(|count| count <= enough.into()) || enough == usize::MAX {
                options.extend(solutions.list(budget)?.ok_or(Stop::Memory)?);
            } else {
                for index in 0..enough {
                    options.extend(solutions.nth(&index.into(), budget)?);
                }
            }
        }
        Ok(options
            .into_iter()
            .map(|heaps| heaps.into_iter().map(|heap| num_bigint::BigInt::from(heap).into()).collect())
            .collect())
    }
}

fn value_is(op: Compare, term: Term, budget: &Budget) -> Result<Formula> {
    Logic::new(LEFT + MOST_LEFT, budget).formula(&Term::Coordinate(VALUE).is(op, term))
}

/// The move is legal, and the xor of the values that it leaves is the value.
fn leaving_value(
    (count, relation): &(usize, Formula),
    pattern: &Pattern,
    budget: &Budget,
) -> Result<Formula> {
    let xor = pattern.xor(LEFT..LEFT + count);
    Ok(Formula::and([relation.clone(), value_is(Compare::Eq, xor, budget)?]))
}
