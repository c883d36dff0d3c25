//! Proves a formula for Grundy values, in a game whose moves are linear but may split a heap.
//!
//! If every move leaves smaller heaps, the values are the one function g for which g(n) is the least
//! number that is no xor of g over what a move leaves. Automata decide that for all n.

use crate::{Clause, Result, Translator, needed_numeration};
use pilewise_automata::{Formula, Linear, Numeration, Var};
use pilewise_budget::Budget;
use pilewise_rules::{Compare, Core, Effect};

use crate::condition::{Logic, Term};
use crate::counterexample;

/// The variables: the heap, a value, and then the heaps that a move leaves.
const HEAP: usize = 0;
const VALUE: usize = 1;
const LEFT: usize = 2;
const MOST_LEFT: usize = 3;

/// The moves, each with how many heaps it leaves.
pub struct Options {
    moves: Vec<(usize, Formula)>,
    numeration: Numeration,
}

fn left(count: usize) -> impl Iterator<Item = Var> {
    (LEFT..LEFT + count).map(Var)
}

impl Options {
    /// `None` unless every move is free of errors and leaves a few smaller heaps.
    pub fn new(core: &Core, budget: &Budget) -> Result<Option<Self>> {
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
            return Ok(None);
        }
        let grows = moves.iter().map(|(count, relation)| {
            let is_no_smaller = Formula::or(left(*count).map(|var| Linear::from(var).at_least(Var(HEAP))));
            Formula::exists_all(left(*count), Formula::and([relation.clone(), is_no_smaller]))
        });
        let trouble = Formula::or(grows.chain(translator.into_hazards()));
        let numeration =
            needed_numeration(moves.iter().map(|(_, relation)| relation))?.unwrap_or(Numeration::BINARY);
        Ok(counterexample(!trouble, 1, numeration, budget)?.is_none().then_some(Self { moves, numeration }))
    }

    /// Whether `value`, which is never negative, gives the Grundy value of every heap.
    pub fn have_values(&self, value: &dyn Fn(Term) -> Term, budget: &Budget) -> Result<bool> {
        let logic = Logic::new(LEFT + MOST_LEFT, budget);
        let value_is = |op, term: Term| logic.formula(&Term::Coordinate(VALUE).is(op, term));
        let mut ways = Vec::new();
        for (count, relation) in &self.moves {
            let values = Vec::from_iter(left(*count).map(|var| value(Term::Coordinate(var.0))));
            let xor = if values.is_empty() { 0.into() } else { Term::joined(values, Term::Xor) };
            ways.push(Formula::exists_all(
                left(*count),
                Formula::and([relation.clone(), value_is(Compare::Eq, xor)?]),
            ));
        }
        let own = value(Term::Coordinate(HEAP));
        let is_least_missing =
            value_is(Compare::Le, own.clone())?.implies(Formula::or(ways).iff(value_is(Compare::Lt, own)?));
        Ok(counterexample(is_least_missing, 2, self.numeration, budget)?.is_none())
    }
}
