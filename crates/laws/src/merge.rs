//! Guesses an automaton from the lost positions of a box.
//!
//! A prefix's signature is the set of its lost endings for each length that the box still knows. Prefixes
//! are visited breadth first, and each joins the first state whose signature starts with its own.

use pilewise_automata::{Alphabet, Dfa, Failure, State};
use pilewise_budget::{Budget, Stop};
use rustc_hash::FxHashMap;

use crate::trie::{EMPTY, FULL, Node, Trie};

/// The states so far, found by any start of their signatures.
#[derive(Default)]
struct Signatures {
    /// From a start of a signature, by its number, and the next node: the number of the longer start.
    longer: FxHashMap<(usize, Node), usize>,
    /// The first state with each start, from number 1 on.
    first: Vec<State>,
}

impl Signatures {
    /// The first state that agrees with `signature`. If there is none, it becomes that of `state`.
    fn find_or_add(&mut self, signature: &[Node], state: State) -> State {
        let start = signature.iter().fold(0, |start, &node| {
            *self.longer.entry((start, node)).or_insert_with(|| {
                self.first.push(state);
                self.first.len()
            })
        });
        self.first[start - 1]
    }
}

/// An automaton as it was merged, which is far cheaper to compare than to minimise.
#[derive(PartialEq, Eq)]
pub(crate) struct Draft {
    next: Vec<State>,
    accepting: Vec<bool>,
}

/// `roots[m]` holds the lost positions of m digits. There is no draft where a state has no digit of lookahead.
pub(crate) fn draft(trie: &Trie, roots: &[Node], budget: &Budget) -> Result<Option<Draft>, Stop> {
    const DEAD: State = 1;
    let (mut meter, mut lease, letters) = (budget.meter(), budget.lease(0)?, trie.letters());
    let mut states = vec![roots.to_vec(), vec![EMPTY; roots.len()]];
    let mut signatures = Signatures::default();
    signatures.find_or_add(&states[DEAD as usize], DEAD);
    signatures.find_or_add(roots, 0);
    let (mut next, mut signature, mut done) = (Vec::new(), Vec::new(), 0);
    while done < states.len() {
        let known = states[done].len();
        meter.tick((letters * known * 5) as u64)?;
        lease.grow((8 * letters + 64 * known) as u64)?;
        for letter in 0..letters {
            signature.clear();
            signature.extend(states[done][1..].iter().map(|&node| trie.child(node, letter)));
            if signature.len() < 2 {
                return Ok(None);
            }
            let target = if (done, letter) == (0, 0) {
                0
            } else {
                signatures.find_or_add(&signature, states.len() as State)
            };
            if target as usize == states.len() {
                states.push(signature.clone());
            }
            next.push(target);
        }
        done += 1;
    }
    Ok(Some(Draft { next, accepting: states.iter().map(|signature| signature[0] == FULL).collect() }))
}

impl Draft {
    /// The automaton, if it gives back the box that it was read from.
    pub(crate) fn finish(
        &self,
        alphabet: Alphabet,
        trie: &mut Trie,
        roots: &[Node],
        budget: &Budget,
    ) -> Result<Option<Dfa>, Failure> {
        let step = |state, letter| self.next[state as usize * alphabet.letters() + letter];
        let dfa = Dfa::from_steps(alphabet, step, |state| self.accepting[state as usize], budget)?;
        let (mut nodes, mut meter) = (Trie::leaves(&dfa), budget.meter());
        for &root in roots.iter().skip(1) {
            nodes = trie.lengthen(&dfa, &nodes, &mut meter)?;
            if nodes[0] != root {
                return Ok(None);
            }
        }
        Ok(Some(dfa))
    }
}
