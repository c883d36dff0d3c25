//! A game on tracks, compiled to automata in one numeration.

use std::collections::BTreeMap;
use std::sync::Arc;

use pilewise_automata::{Alphabet, Dfa, Failure, Formula, Numeration, State, Table, Var, compile_loosely};
use pilewise_budget::{Budget, Stop};

use crate::TrackGame;

const MOST_STATES_COMPARED: usize = 2048;

#[derive(Debug)]
pub struct Arena {
    pub alphabet: Alphabet,
    /// The positions that are lost unless a move leads to a lost one: the domain, less those already won.
    pub open: Arc<Dfa>,
    pub moves: Vec<MoveAutomaton>,
}

/// All the moves that change one set of tracks. It reads the old tracks and only the changed new ones.
/// It is right where the digits of both positions are greedy.
#[derive(Debug)]
pub struct MoveAutomaton {
    table: Table,
    dead: Option<State>,
    /// For each letter of a position, the number formed by its digits on the changed tracks.
    choice_of: Vec<usize>,
    /// For each such number, the letter with those digits and zeros elsewhere.
    letter_of: Vec<usize>,
}

impl Arena {
    pub fn new(game: &TrackGame, numeration: Numeration, budget: &Budget) -> Result<Self, Failure> {
        let alphabet = Alphabet::new(numeration, game.tracks)?;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for rule in &game.moves {
            groups.entry(&rule.changed).or_default().push(rule.relation.clone());
        }
        let mut moves = Vec::new();
        for (changed, relations) in groups {
            let vars: Vec<_> =
                (0..game.tracks).chain(changed.iter().map(|track| game.tracks + track)).map(Var).collect();
            let table = compile_loosely(&Formula::or(relations), &vars, numeration, budget)?;
            let strides: Vec<_> = changed.iter().map(|&track| alphabet.stride(track) as i64).collect();
            let letter_of = Alphabet::new(numeration, changed.len())?.weighted_sums(&strides);
            let letter_of = letter_of.into_iter().map(|letter| letter as usize).collect();
            moves.push(MoveAutomaton {
                dead: table.dead_state(),
                table,
                choice_of: alphabet.restrictions(changed),
                letter_of,
            });
        }
        let open = Formula::and([game.domain.clone(), !game.won.clone()]);
        Ok(Self { alphabet, open: Dfa::compile(&open, game.tracks, numeration, budget)?.into(), moves })
    }
}

impl MoveAutomaton {
    pub fn is_accepting(&self, state: State) -> bool {
        self.table.is_accepting(state)
    }

    /// How many letters agree with a given one on the tracks that stay.
    pub fn choices(&self) -> usize {
        self.letter_of.len()
    }

    /// For each state, some others that accept every word that it does.
    pub(crate) fn wider_states(&self, budget: &Budget) -> Result<Vec<Vec<State>>, Stop> {
        match self.table.states() {
            ..=MOST_STATES_COMPARED => self.table.wider_states(budget),
            states => Ok(vec![Vec::new(); states]),
        }
    }

    /// The state after both positions have `letter`, unless it is dead.
    pub fn staying(&self, state: State, letter: usize) -> Option<State> {
        Some(self.table.step(state, letter * self.choices() + self.choice_of[letter]))
            .filter(|&next| Some(next) != self.dead)
    }

    /// Given the letter `new` of the position moved to: each letter that the position moved from may have
    /// there, ascending, with the state that follows `state`. The dead state is left out.
    #[inline]
    pub fn sources(&self, state: State, new: usize) -> impl Iterator<Item = (usize, State)> {
        let choice = self.choice_of[new];
        let kept = new - self.letter_of[choice];
        self.letter_of.iter().filter_map(move |changed| {
            let next = self.table.step(state, (kept + changed) * self.choices() + choice);
            (Some(next) != self.dead).then_some((kept + changed, next))
        })
    }
}
