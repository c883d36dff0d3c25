//! Depth-first search with an explicit stack. It can pause, and it ends at the first loop.

use pilewise_budget::{Budget, Lease, Meter, Stop};
use pilewise_rules::Result;

use super::keys::Node;
use super::memo::Values;
use super::space::Space;
use crate::machine::Generator;
use crate::valuation::Valuation;

/// Marks a node that is one of a move's several heaps, and not the last.
const MORE: Node = 1 << 31;
/// In place of a node, for a move that leaves no heap.
const NOTHING: Node = MORE - 1;

struct Frame {
    node: Node,
    /// Its edges run from here to those of the next frame.
    start: u32,
    /// The edges before this lead to solved nodes.
    next: u32,
}

pub(super) enum Halt {
    Solved,
    /// The line of play has come back to this node.
    Loop(Node),
    Paused,
}

pub(super) struct Stack {
    frames: Vec<Frame>,
    edges: Vec<Node>,
    /// Beside the edges, in games with scores.
    scores: Vec<i64>,
    lease: Lease,
}

impl Stack {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { frames: Vec::new(), edges: Vec::new(), scores: Vec::new(), lease: budget.lease(0)? })
    }

    /// The line of play being searched.
    pub fn line(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator {
        self.frames.iter().map(|frame| frame.node)
    }

    /// Leaves only the first `depth` positions of the line.
    pub fn unwind<V: Valuation>(&mut self, depth: usize, values: &mut Values<V>) {
        if let Some(frame) = self.frames.get(depth) {
            self.cut_edges(frame.start as usize);
            self.frames.drain(depth..).for_each(|frame| values.close(frame.node));
        }
    }

    pub fn is_large(&self) -> bool {
        self.lease.bytes() > 1 << 20
    }

    fn cut_edges(&mut self, length: usize) {
        self.edges.truncate(length);
        self.scores.truncate(length);
    }

    /// Goes on with the line, or starts one at `root`, for about `moves` moves.
    #[expect(clippy::too_many_arguments, reason = "each is borrowed from a different owner")]
    pub fn search<V: Valuation>(
        &mut self,
        root: Node,
        mut moves: u64,
        tally: &mut V,
        values: &mut Values<V>,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Halt> {
        let mut wanted = self.frames.is_empty().then_some(root);
        let may_skip = !generator.may_fail();
        loop {
            if let Some(node) = wanted.take() {
                if moves == 0 {
                    return Ok(Halt::Paused);
                }
                let start = self.edges.len();
                self.enter(node, values, space, generator, meter).inspect_err(|_| self.cut_edges(start))?;
                moves = moves.saturating_sub(1 + (self.edges.len() - start) as u64);
            }
            let Some(frame) = self.frames.last_mut() else { return Ok(Halt::Solved) };
            let mut needed = frame.start as usize..self.edges.len();
            while let Some(edge) = self.edges.get(frame.next as usize) {
                let (node, value) = (edge & !MORE, values.get(edge & !MORE));
                if value == V::OPEN {
                    return Ok(Halt::Loop(node));
                } else if value == V::UNKNOWN && node != NOTHING {
                    wanted = Some(node);
                    break;
                } else if V::decides(value) && may_skip {
                    needed = frame.next as usize..frame.next as usize + 1;
                    break;
                }
                frame.next += 1;
            }
            if wanted.is_some() {
                continue;
            }
            let (node, start) = (frame.node, frame.start as usize);
            meter.tick(4 + needed.len() as u64)?;
            tally.clear();
            let mut place = needed.start;
            for edges in self.edges[needed].split_inclusive(|edge| edge & MORE == 0) {
                let heaps =
                    edges.iter().filter(|edge| **edge != NOTHING).map(|edge| values.get(edge & !MORE));
                tally.add(
                    V::of_heaps(heaps),
                    self.scores.get(place).copied().unwrap_or(0),
                    generator.words(),
                );
                place += edges.len();
            }
            values.set(node, tally.value(std::iter::empty(), generator.words()));
            self.frames.pop();
            self.cut_edges(start);
        }
    }

    /// Gives a node its value if play ends there, or else a frame.
    fn enter<V: Valuation>(
        &mut self,
        node: Node,
        values: &mut Values<V>,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<()> {
        let (start, may_skip) = (self.edges.len(), !generator.may_fail());
        let end = space.expand(node, generator, meter, |nodes, score| {
            let decides = matches!(nodes, [node] if V::decides(values.get(*node))) && may_skip;
            if decides {
                self.cut_edges(start);
            }
            self.lease.make_room(&mut self.edges, nodes.len() + 1)?;
            let (last, others) = nodes.split_last().unwrap_or((&NOTHING, &[]));
            others.iter().for_each(|node| self.edges.push(node | MORE));
            self.edges.push(*last);
            if V::IS_SCORED {
                self.lease.make_room(&mut self.scores, 1)?;
                self.scores.push(score);
            }
            Ok(!decides)
        })?;
        values.cover(space.len())?;
        self.lease.make_room(&mut self.frames, 1)?;
        u32::try_from(self.edges.len()).map_err(|_| Stop::Memory)?;
        values.set(node, end.map_or(V::OPEN, V::ended));
        if end.is_none() {
            self.frames.push(Frame { node, start: start as u32, next: start as u32 });
        }
        if space.len() > values.reported + (1 << 16) {
            values.reported = space.len();
            meter.budget().report("positions searched", space.len() as u64, None);
        }
        Ok(())
    }
}
