//! Sets of words of one length, as tries in which equal subtrees are one node.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use pilewise_automata::{Dfa, State};
use pilewise_budget::{Budget, Lease, Meter, Stop};
use rustc_hash::FxBuildHasher;

/// A set of words. How long they are is for the holder to know.
pub(crate) type Node = u32;

pub(crate) const EMPTY: Node = 0;
pub(crate) const FULL: Node = 1;

pub(crate) struct Trie {
    letters: usize,
    children: Vec<Node>,
    index: HashTable<Node>,
    lease: Lease,
}

impl Trie {
    pub(crate) fn new(letters: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut trie =
            Self { letters, children: Vec::new(), index: HashTable::new(), lease: budget.lease(0)? };
        trie.node(&vec![EMPTY; letters])?;
        trie.node(&vec![FULL; letters])?;
        Ok(trie)
    }

    pub(crate) fn letters(&self) -> usize {
        self.letters
    }

    #[inline]
    pub(crate) fn children(&self, node: Node) -> &[Node] {
        &self.children[node as usize * self.letters..][..self.letters]
    }

    #[inline]
    pub(crate) fn child(&self, node: Node, letter: usize) -> Node {
        self.children[node as usize * self.letters + letter]
    }

    /// The one node with these children.
    pub(crate) fn node(&mut self, children: &[Node]) -> Result<Node, Stop> {
        // Many results are empty, and need no look-up.
        if !self.index.is_empty() && children.iter().all(|&child| child == EMPTY) {
            return Ok(EMPTY);
        }
        let hash = FxBuildHasher.hash_one(children);
        if let Some(&node) = self.index.find(hash, |&node| self.children(node) == children) {
            return Ok(node);
        }
        let node = Node::try_from(self.index.len()).map_err(|_| Stop::Memory)?;
        if node % 1024 == 0 {
            self.lease.grow(1024 * 16)?;
        }
        self.lease.make_room(&mut self.children, self.letters)?;
        self.children.extend(children);
        let (all, letters) = (&self.children, self.letters);
        self.index.insert_unique(hash, node, |&node| {
            FxBuildHasher.hash_one(&all[node as usize * letters..][..letters])
        });
        Ok(node)
    }

    /// Given the words of one length that `dfa` accepts from each state, those of the next length.
    pub(crate) fn lengthen(
        &mut self,
        dfa: &Dfa,
        nodes: &[Node],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Node>, Stop> {
        let mut children = Vec::new();
        let mut lengthen = |state| {
            meter.tick(10 + self.letters as u64)?;
            children.clear();
            children.extend((0..self.letters).map(|letter| nodes[dfa.table().step(state, letter) as usize]));
            self.node(&children)
        };
        (0..dfa.states() as State).map(&mut lengthen).collect()
    }

    /// The words of no letters that `dfa` accepts from each state.
    pub(crate) fn leaves(dfa: &Dfa) -> Vec<Node> {
        (0..dfa.states() as State).map(|state| Node::from(dfa.table().is_accepting(state))).collect()
    }
}
