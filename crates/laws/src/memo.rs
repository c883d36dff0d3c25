//! A map from three words to a node, for the sweep, whose time goes on cache misses in its memos.
//!
//! A general hash map misses twice on a look-up. Here keys lie beside their values, and keys that share
//! their first word, which the sweep asks about together, lie near each other.

use pilewise_budget::{Budget, Lease, Stop};

use crate::trie::Node;

/// The first word is never 0, which marks a free slot.
pub(crate) type Key = [u32; 3];

/// Keys with one first word start within this many slots.
const NEIGHBOURS: u64 = 8;
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(crate) struct Memo {
    /// A power of 2 of them, at most half in use.
    slots: Vec<(Key, Node)>,
    used: usize,
    lease: Lease,
}

impl Memo {
    pub(crate) fn new(budget: &Budget) -> Result<Self, Stop> {
        Ok(Self { slots: vec![([0; 3], 0); 64], used: 0, lease: budget.lease(0)? })
    }

    /// The slot that holds `key`, or else the free one where it belongs.
    #[inline]
    fn slot(&self, key: Key) -> usize {
        let [first, second, third] = key.map(u64::from);
        // Only neighbouring second words share a run of slots, so that no run grows long.
        let run = ((first << 32) | (second / NEIGHBOURS)).wrapping_mul(SCATTER).rotate_left(32) ^ third;
        let mut slot = ((run.wrapping_mul(SCATTER) >> 32) + second % NEIGHBOURS) as usize;
        loop {
            slot &= self.slots.len() - 1;
            if self.slots[slot].0 == key || self.slots[slot].0[0] == 0 {
                return slot;
            }
            slot += 1;
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<Node> {
        let (found, node) = self.slots[self.slot(key)];
        (found[0] != 0).then_some(node)
    }

    /// `key` must be new. Gives `node` back.
    pub(crate) fn insert(&mut self, key: Key, node: Node) -> Result<Node, Stop> {
        if 2 * self.used >= self.slots.len() {
            let (length, bytes) = (self.slots.len(), size_of_val(self.slots.as_slice()) as u64);
            self.lease.resize(3 * bytes)?;
            for entry in std::mem::replace(&mut self.slots, vec![([0; 3], 0); 2 * length]) {
                if entry.0[0] != 0 {
                    let slot = self.slot(entry.0);
                    self.slots[slot] = entry;
                }
            }
            self.lease.resize(2 * bytes)?;
        }
        let slot = self.slot(key);
        self.slots[slot] = (key, node);
        self.used += 1;
        Ok(node)
    }
}
