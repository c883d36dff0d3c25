//! The store of all that is proved or conjectured about one game. Whatever one call puts here, every later one uses.

use std::sync::Arc;

use pilewise_automata::{Dfa, Numeration};
use pilewise_proof::heap_game::HeapRules;
use pilewise_proof::subset_sum::SubsetSum;
use pilewise_proof::values::Values;
use pilewise_proof::{Claim, Law, Openings, Theorem};
use pilewise_rules::{Core, Measure, Player};

pub(super) struct Theorems {
    pub heap_rules: Option<Theorem<HeapRules>>,
    pub subset_sum: Option<Theorem<SubsetSum>>,
    pub laws: Vec<Claim<Law>>,
    pub values: Vec<Claim<Values>>,
    pub finite_play: Vec<Claim<Openings>>,
}

fn suits(lost: &Dfa, numeration: Option<Numeration>) -> bool {
    numeration.is_none_or(|numeration| numeration == lost.numeration())
}

impl Theorems {
    /// With those that take only a look at the rules.
    pub fn new(core: &Arc<Core>, subset_sum: Option<Theorem<SubsetSum>>) -> Self {
        Self {
            heap_rules: HeapRules::recognise(core),
            subset_sum,
            laws: Vec::new(),
            values: Vec::new(),
            finite_play: Vec::new(),
        }
    }

    /// A theorem comes before a conjecture.
    pub fn law(&self, piles: usize, numeration: Option<Numeration>) -> Option<&Claim<Law>> {
        let fitting =
            self.laws.iter().filter(|law| law.domain().piles == Some(piles) && suits(&law.lost, numeration));
        fitting.min_by_key(|law| law.basis())
    }

    pub fn finite_play(&self, piles: usize, numeration: Option<Numeration>) -> Option<&Claim<Openings>> {
        self.finite_play
            .iter()
            .find(|openings| openings.domain().piles == Some(piles) && suits(&openings.lost, numeration))
    }

    /// Values that tell `measure` for a single opening heap. Grundy values tell the outcome too.
    pub fn values(&self, measure: Measure, turn: Player) -> Option<&Claim<Values>> {
        let tells =
            |values: &&Claim<Values>| values.measure == Measure::Grundy || measure == Measure::Outcome;
        self.values.iter().filter(tells).find(|values| values.domain().covers_openings(1, turn))
    }
}
