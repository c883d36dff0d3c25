//! The canonical automaton of a set of tuples of natural numbers.

use std::collections::{HashMap, HashSet, VecDeque};

use num_bigint::BigUint;
use pilewise_budget::Budget;

use crate::compile::{compile_loosely, keep_greedy};
use crate::{Alphabet, Failure, Formula, Numeration, State, Table, Var};

/// The minimal automaton that accepts the greedy digits of a set of tuples, after any number of leading
/// zeros, and nothing else. Two with one alphabet are equal just when their sets are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dfa {
    alphabet: Alphabet,
    table: Table,
}

impl Dfa {
    /// The tuples that satisfy `formula`, with `Var(i)` on track i. It may have no other free variable.
    pub fn compile(
        formula: &Formula,
        tracks: usize,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        let vars: Vec<_> = (0..tracks).map(Var).collect();
        let alphabet = Alphabet::new(numeration, tracks)?;
        Self::of_greedy_words(alphabet, compile_loosely(formula, &vars, numeration, budget)?, budget)
    }

    /// The tuples whose shortest words lead `step` from state 0 to a state that `accepts`.
    pub fn from_steps(
        alphabet: Alphabet,
        step: impl Fn(State, usize) -> State,
        accepts: impl Fn(State) -> bool,
        budget: &Budget,
    ) -> Result<Self, Failure> {
        // `None` is the state in which only zeros have been read.
        let skipping_zeros = |state: &Option<State>, &letter: &usize, _: &mut u64| {
            (state.is_some() || letter != 0).then(|| step(state.unwrap_or(0), letter))
        };
        let table = Table::explore(
            0..alphabet.letters(),
            None,
            skipping_zeros,
            |state| accepts(state.unwrap_or(0)),
            budget,
        )?;
        Self::of_greedy_words(alphabet, table, budget)
    }

    /// Just these tuples.
    pub fn of_tuples(alphabet: Alphabet, tuples: &[Vec<BigUint>], budget: &Budget) -> Result<Self, Failure> {
        const REJECTED: State = State::MAX;
        let (mut children, mut ends) = (HashMap::<(State, usize), State>::new(), HashSet::new());
        for tuple in tuples {
            budget.spend(500)?;
            ends.insert(alphabet.word(tuple).into_iter().fold(0, |state, letter| {
                let unused = children.len() as State + 1;
                *children.entry((state, letter)).or_insert(unused)
            }));
        }
        let step = |state, letter| children.get(&(state, letter)).copied().unwrap_or(REJECTED);
        Self::from_steps(alphabet, step, |state| ends.contains(&state), budget)
    }

    fn of_greedy_words(alphabet: Alphabet, table: Table, budget: &Budget) -> Result<Self, Failure> {
        let table = (0..alphabet.tracks())
            .try_fold(table, |table, track| keep_greedy(table, alphabet, track, budget))?;
        Ok(Self { alphabet, table })
    }

    pub fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    pub fn numeration(&self) -> Numeration {
        self.alphabet.numeration()
    }

    pub fn tracks(&self) -> usize {
        self.alphabet.tracks()
    }

    /// How many states it has, the dead one included.
    pub fn states(&self) -> usize {
        self.table.states()
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn is_empty(&self) -> bool {
        !self.table.accepting.contains(&true)
    }

    pub fn accepts(&self, numbers: &[BigUint]) -> bool {
        assert_eq!(numbers.len(), self.tracks(), "an automaton reads one number a track");
        let word = self.alphabet.word(numbers);
        self.table.is_accepting(word.into_iter().fold(0, |state, letter| self.table.step(state, letter)))
    }

    /// The member with the first of the shortest words, if there is one.
    pub fn witness(&self) -> Option<Vec<BigUint>> {
        let mut came_from = vec![None; self.states()];
        let mut queue = VecDeque::from([0]);
        while let Some(mut state) = queue.pop_front() {
            if self.table.is_accepting(state) {
                let mut word = Vec::new();
                while let Some((previous, letter)) = came_from[state as usize] {
                    word.push(letter);
                    state = previous;
                }
                word.reverse();
                return Some(self.alphabet.numbers(&word));
            }
            for letter in 0..self.alphabet.letters() {
                let target = self.table.step(state, letter);
                if target != 0 && came_from[target as usize].is_none() {
                    came_from[target as usize] = Some((state, letter));
                    queue.push_back(target);
                }
            }
        }
        None
    }
}
