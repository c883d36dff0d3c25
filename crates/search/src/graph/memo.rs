//! The values of one measure, and the choice of search that finds more of them.

use pilewise_budget::{Budget, Lease, Meter, Stop};
use pilewise_rules::{Fault, Result};

use super::depth::{Halt, Stack};
use super::keys::Node;
use super::retrograde::{Survey, survey};
use super::space::Space;
use crate::machine::Generator;
use crate::valuation::{Timed, Valuation};

/// The moves in the first round of a search. Each round has [`GROWTH`] times more.
const FIRST_ROUND: u64 = 256;
const GROWTH: u64 = 3;
/// A line of play shorter than this is not suspected of going on for ever.
const SHALLOW: usize = 48;
/// The most positions of a loop that a message shows.
const SHOWN: usize = 8;

pub(super) struct Values<V: Valuation> {
    values: Vec<V::Value>,
    place_hints: Vec<u32>,
    /// The number of nodes when progress was last shown.
    pub reported: usize,
    lease: Lease,
}

impl<V: Valuation> Values<V> {
    #[inline]
    pub fn get(&self, node: Node) -> V::Value {
        self.values.get(node as usize).copied().unwrap_or(V::UNKNOWN)
    }

    pub fn known(&self, node: Node) -> Option<V::Value> {
        Some(self.get(node)).filter(|value| *value != V::UNKNOWN && *value != V::OPEN)
    }

    /// The node must be covered.
    #[inline]
    pub fn set(&mut self, node: Node, value: V::Value) {
        self.values[node as usize] = value;
    }

    /// Takes a node off the line of play, unsolved.
    pub fn close(&mut self, node: Node) {
        self.set(node, self.known(node).unwrap_or(V::UNKNOWN));
    }

    /// Makes room for the values of this many nodes.
    #[inline]
    pub fn cover(&mut self, nodes: usize) -> Result<(), Stop> {
        let more = nodes - self.values.len();
        self.lease.make_room(&mut self.values, more).map(|()| self.values.resize(nodes, V::UNKNOWN))
    }

    #[inline]
    pub fn place_hint(&mut self, node: Node) -> Result<&mut u32, Stop> {
        if let Some(beyond) = (node as usize).checked_sub(self.place_hints.len()) {
            self.lease.make_room(&mut self.place_hints, beyond + 1)?;
            self.place_hints.resize(node as usize + 1, 0);
        }
        Ok(&mut self.place_hints[node as usize])
    }
}

pub(crate) struct Memo<V: Valuation> {
    tally: V,
    values: Values<V>,
    /// After a stop it keeps the line of play, so the same root goes on from there.
    stack: Stack,
}

impl<V: Valuation> Memo<V> {
    pub fn new(tally: V, budget: &Budget) -> Result<Self> {
        let values =
            Values { values: Vec::new(), place_hints: Vec::new(), reported: 0, lease: budget.lease(0)? };
        Ok(Self { tally, values, stack: Stack::new(budget)? })
    }

    fn descend(
        &mut self,
        root: Node,
        moves: u64,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Halt> {
        if self.values.known(root).is_some() {
            return Ok(Halt::Solved);
        }
        let solved = self.stack.line().position(|node| self.values.known(node).is_some());
        let kept = if self.stack.line().next() == Some(root) { solved.unwrap_or(usize::MAX) } else { 0 };
        self.stack.unwind(kept, &mut self.values);
        let halt =
            self.stack.search(root, moves, &mut self.tally, &mut self.values, space, generator, meter)?;
        if matches!(halt, Halt::Solved) && self.stack.is_large() {
            self.stack = Stack::new(meter.budget())?;
        }
        Ok(halt)
    }

    /// The value of `root`, or else a loop that play from it can go round.
    pub fn without_loops(
        &mut self,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Result<V::Value, String>> {
        let Halt::Loop(repeated) = self.descend(root, u64::MAX, space, generator, meter)? else {
            return Ok(Ok(self.values.get(root)));
        };
        let mut nodes = self.stack.line().skip_while(|node| *node != repeated);
        let mut steps: Vec<_> =
            nodes.by_ref().take(SHOWN).map(|node| space.describe(node, generator)).collect();
        if let more @ 1.. = nodes.count() {
            steps.push(format!("{more} more"));
        }
        steps.push(space.describe(repeated, generator));
        Ok(Err(steps.join(" → ") + if generator.sorts_rows() { ", with each row sorted" } else { "" }))
    }
}

impl<V: Timed> Memo<V> {
    /// Depth first while no loop is met. Where the line of play keeps moving outwards it may never
    /// end, so a share of each round then goes to the positions near the root.
    pub fn with_loops(
        &mut self,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<V::Value> {
        let mut moves = FIRST_ROUND;
        loop {
            match self.descend(root, moves, space, generator, meter) {
                Ok(Halt::Solved) => return Ok(self.values.get(root)),
                Ok(Halt::Loop(_)) => break,
                Ok(Halt::Paused) => {}
                // A number has passed the limit on this line of play, and the answer may not need it.
                Err(Fault::Input(_)) if !generator.may_fail() => break,
                Err(fault) => return Err(fault),
            }
            let magnitude = |node| space.magnitude(node, generator);
            if self.stack.line().skip(SHALLOW).next_back().is_some_and(|tip| magnitude(tip) > magnitude(root))
            {
                survey(root, moves / 8, &mut self.values, space, generator, meter)?;
            }
            moves = moves.saturating_mul(GROWTH);
        }
        self.stack.unwind(0, &mut self.values);
        self.breadth_first(root, space, generator, meter)
    }

    pub fn breadth_first(
        &mut self,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<V::Value> {
        let mut moves = FIRST_ROUND;
        while self.values.known(root).is_none() {
            if let Survey::Failed(fault) = survey(root, moves, &mut self.values, space, generator, meter)? {
                return Err(fault);
            }
            moves = moves.saturating_mul(GROWTH);
        }
        Ok(self.values.get(root))
    }
}
