//! Whether a set of positions satisfies the equation of the lost ones.
//!
//! In a game that ends, the lost positions are the one set L such that a position is in L just when it is
//! open and no move leads from it into L. The positions with a move into L are never determinised whole:
//! the search is breadth first and stops at the first flaw, so a wrong guess is cheap to refute.

use std::hash::Hash;
use std::sync::Arc;

use num_bigint::BigUint;
use pilewise_automata::{Dfa, Failure, Formula, Linear, State, Var};
use pilewise_budget::{Budget, Lease, Meter, Stop};
use rustc_hash::FxHashSet;

use crate::Arena;
use crate::pairs::{Pair, Pairs};

/// How many earlier sets a new one is compared with. The earliest are the smallest, and so the most useful.
const SETS_COMPARED: usize = 16;

/// A position, as tracks, at which the equation fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It is called lost, but it is won already, or is no position.
    NotOpen(Vec<BigUint>),
    /// It is called lost, but a move leads to another that is called lost.
    HasWinningMove(Vec<BigUint>),
    /// It is called won, but no move leads to a position that is called lost.
    HasNoWinningMove(Vec<BigUint>),
}

/// `lost` must have the arena's alphabet.
pub(crate) fn find_flaw(arena: &Arena, lost: &Arc<Dfa>, budget: &Budget) -> Result<Option<Flaw>, Failure> {
    let alphabet = arena.alphabet;
    assert_eq!(lost.alphabet(), alphabet, "a law reads the tracks of its game");
    let difference = |kept: &Arc<Dfa>, removed: &Arc<Dfa>| {
        let accepts = |dfa: &Arc<Dfa>| {
            Formula::accepted(dfa.clone(), (0..alphabet.tracks()).map(|i| Linear::from(Var(i))))
        };
        Dfa::compile(
            &Formula::and([accepts(kept), !accepts(removed)]),
            alphabet.tracks(),
            alphabet.numeration(),
            budget,
        )
    };
    if let Some(position) = difference(lost, &arena.open)?.witness() {
        return Ok(Some(Flaw::NotOpen(position)));
    }
    let pairs = Pairs::new(arena, lost, budget)?;
    if let Some(word) = attacked(lost, &pairs, budget)? {
        return Ok(Some(Flaw::HasWinningMove(alphabet.numbers(&word))));
    }
    let word = unattacked(&difference(&arena.open, lost)?, &pairs, budget)?;
    Ok(word.map(|word| Flaw::HasNoWinningMove(alphabet.numbers(&word))))
}

/// The word of a position in `positions` that has a move into L.
fn attacked(positions: &Dfa, pairs: &Pairs, budget: &Budget) -> Result<Option<Vec<usize>>, Stop> {
    let (table, dead) = (positions.table(), positions.table().dead_state());
    let mut search = Frontier::new(pairs.start().iter().map(|&pair| (0, pair)), budget)?;
    while let Some((index, (state, pair))) = search.next() {
        if table.is_accepting(state) && pairs.is_accepting(pair) {
            return Ok(Some(search.word(index)));
        }
        search.meter.tick(pairs.letters() as u64)?;
        for letter in (0..pairs.letters()).filter(|&letter| Some(table.step(state, letter)) != dead) {
            for &next in pairs.step(pair, letter) {
                search.visit((table.step(state, letter), next), index, letter, 0)?;
            }
        }
    }
    Ok(None)
}

/// The word of a position in `positions` that has no move into L.
fn unattacked(positions: &Dfa, pairs: &Pairs, budget: &Budget) -> Result<Option<Vec<usize>>, Stop> {
    let (table, dead) = (positions.table(), positions.table().dead_state());
    let mut search = Frontier::<(State, Arc<[Pair]>)>::new([(0, pairs.start().into())], budget)?;
    let mut earliest: Vec<Vec<Arc<[Pair]>>> = vec![Vec::new(); positions.states()];
    let (mut next, mut is_in_next) = (Vec::new(), vec![false; pairs.count()]);
    while let Some((index, (state, set))) = search.next() {
        if table.is_accepting(state) && !set.iter().any(|&pair| pairs.is_accepting(pair)) {
            return Ok(Some(search.word(index)));
        }
        for letter in (0..pairs.letters()).filter(|&letter| Some(table.step(state, letter)) != dead) {
            let (target, mut work) = (table.step(state, letter), 10 + set.len());
            next.clear();
            for &pair in set.iter().flat_map(|&pair| pairs.step(pair, letter)) {
                work += 1;
                if !std::mem::replace(&mut is_in_next[pair as usize], true) {
                    next.push(pair);
                }
            }
            // A pair adds nothing beside a wider one. A set that offers all the moves of an earlier one can
            // only lead to flaws that the earlier one leads to as well.
            let has_wider = |pair: Pair| pairs.wider(pair).iter().any(|&wide| is_in_next[wide as usize]);
            let smaller = &mut earliest[target as usize];
            let is_covered = smaller
                .iter()
                .any(|old| old.iter().all(|&pair| is_in_next[pair as usize] || has_wider(pair)));
            let widest = (!is_covered)
                .then(|| next.iter().copied().filter(|&pair| !has_wider(pair)).collect::<Vec<_>>());
            next.iter().for_each(|&pair| is_in_next[pair as usize] = false);
            search.meter.tick((work + 2 * smaller.len() + 6 * next.len()) as u64)?;
            if let Some(mut widest) = widest {
                widest.sort_unstable();
                let set: Arc<[Pair]> = widest.into();
                if search.visit((target, set.clone()), index, letter, 4 * set.len() + 32)?
                    && smaller.len() < SETS_COMPARED
                {
                    smaller.push(set);
                }
            }
        }
    }
    Ok(None)
}

/// A breadth-first search that can spell the way to each node.
struct Frontier<'a, N> {
    /// Each node, with the index of the node and the letter that led to it.
    nodes: Vec<(N, Option<(usize, usize)>)>,
    seen: FxHashSet<N>,
    done: usize,
    lease: Lease,
    meter: Meter<'a>,
}

impl<'a, N: Clone + Eq + Hash> Frontier<'a, N> {
    fn new(starts: impl IntoIterator<Item = N>, budget: &'a Budget) -> Result<Self, Stop> {
        let nodes: Vec<_> = starts.into_iter().map(|node| (node, None)).collect();
        let seen = nodes.iter().map(|(node, _)| node.clone()).collect();
        Ok(Self { nodes, seen, done: 0, lease: budget.lease(0)?, meter: budget.meter() })
    }

    fn next(&mut self) -> Option<(usize, N)> {
        let (node, _) = self.nodes.get(self.done)?;
        self.done += 1;
        Some((self.done - 1, node.clone()))
    }

    /// Whether the node is new. It holds `bytes` on the heap.
    fn visit(&mut self, node: N, parent: usize, letter: usize, bytes: usize) -> Result<bool, Stop> {
        self.meter.tick(6)?;
        let is_new = self.seen.insert(node.clone());
        if is_new {
            self.lease.grow((bytes + 3 * size_of::<N>()) as u64)?;
            self.lease.make_room(&mut self.nodes, 1)?;
            self.nodes.push((node, Some((parent, letter))));
        }
        Ok(is_new)
    }

    fn word(&self, index: usize) -> Vec<usize> {
        let steps = std::iter::successors(self.nodes[index].1, |&(parent, _)| self.nodes[parent].1);
        let mut word: Vec<_> = steps.map(|(_, letter)| letter).collect();
        word.reverse();
        word
    }
}
