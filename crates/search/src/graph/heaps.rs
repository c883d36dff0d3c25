//! Several heaps as one position: the turn, then the sorted nodes of the heaps that can still move.

use pilewise_budget::{Budget, Lease, Meter};
use pilewise_rules::{Fault, Result};

use super::keys::{Keys, Node};
use crate::machine::Generator;

#[derive(Clone, Copy, Default)]
struct Heap {
    is_live: Option<bool>,
    /// For each player, the range of `options` that holds the moves, once they are known.
    moves: [Option<(usize, usize)>; 2],
}

pub(super) struct Heaps {
    /// Each heap is keyed with the first player to move.
    keys: Keys,
    heaps: Vec<Heap>,
    /// For each move: its score, how many heaps it leaves, and their nodes.
    options: Vec<i64>,
    lease: Lease,
}

impl Heaps {
    pub fn new(budget: &Budget) -> Result<Self> {
        Ok(Self { keys: Keys::new(budget)?, heaps: Vec::new(), options: Vec::new(), lease: budget.lease(0)? })
    }

    pub fn key(&self, heap: i64, turn: usize, generator: &Generator) -> Vec<i64> {
        let mut key = Vec::new();
        self.keys.read(heap as Node, &mut key);
        if generator.layout().has_turn {
            key[0] = turn as i64;
        }
        key
    }

    /// Appends the nodes of the live heaps among `parts`, which are keys side by side.
    pub fn append_live(
        &mut self,
        parts: &mut [i64],
        out: &mut Vec<i64>,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<()> {
        let layout = generator.layout();
        for key in parts.chunks_mut(layout.piles + 1) {
            if layout.has_turn {
                key[0] = 0;
            }
            meter.tick(8)?;
            self.lease.make_room(&mut self.heaps, 1)?;
            let node = self.keys.node(key, meter)?;
            self.heaps.resize(self.keys.len(), Heap::default());
            if self.is_live(node, generator, meter)? {
                out.push(node.into());
            }
        }
        Ok(())
    }

    /// A heap on which neither player can move changes nothing, under any ending.
    fn is_live(&mut self, node: Node, generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        if let Some(is_live) = self.heaps[node as usize].is_live {
            return Ok(is_live);
        }
        let mut is_live = false;
        for turn in 0..generator.layout().turns() {
            is_live |= match generator.expand(&self.key(node.into(), turn, generator), meter) {
                Ok(end) => end.is_none(),
                // It counts only if play comes here with that player to move.
                Err(Fault::Input(_)) => true,
                Err(fault) => return Err(fault),
            };
        }
        self.heaps[node as usize].is_live = Some(is_live);
        Ok(is_live)
    }

    /// The moves on one heap, laid out as in `options`.
    #[inline]
    fn options(
        &mut self,
        heap: i64,
        turn: usize,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<&[i64]> {
        let (start, end) = match self.heaps[heap as usize].moves[turn] {
            Some(range) => range,
            None => self.find_options(heap, turn, generator, meter)?,
        };
        self.heaps[heap as usize].moves[turn] = Some((start, end));
        Ok(&self.options[start..end])
    }

    #[cold]
    fn find_options(
        &mut self,
        heap: i64,
        turn: usize,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<(usize, usize)> {
        let (key, start) = (self.key(heap, turn, generator), self.options.len());
        // Testing the new heaps for life overwrites the generator's output, so it is copied first.
        let (mut copied, mut lease) = (Vec::new(), meter.budget().lease(0)?);
        if generator.expand(&key, meter)?.is_none() {
            generator.output().0.each_move(&key, &mut Vec::new(), meter, |parts, _, score, _| {
                lease.make_room(&mut copied, 2 + parts.len())?;
                copied.extend([score, parts.len() as i64].iter().chain(parts));
                Ok(true)
            })?;
        }
        let (mut rest, mut live) = (copied.as_mut_slice(), Vec::new());
        while let [score, width, tail @ ..] = rest {
            let parts;
            (parts, rest) = tail.split_at_mut(*width as usize);
            live.clear();
            self.append_live(parts, &mut live, generator, meter)?;
            self.lease.make_room(&mut self.options, 2 + live.len())?;
            self.options.extend([*score, live.len() as i64].iter().chain(&live));
        }
        Ok((start, self.options.len()))
    }

    /// Visits the key and the score of each move, until `visit` gives false. Gives whether there is one.
    #[inline]
    pub fn each_move(
        &mut self,
        key: &[i64],
        next: &mut Vec<i64>,
        generator: &mut Generator,
        meter: &mut Meter,
        mut visit: impl FnMut(&[i64], i64, &mut Meter) -> Result<bool>,
    ) -> Result<bool> {
        let (turn, heaps) = key.split_at(usize::from(generator.layout().has_turn));
        let mut has_move = false;
        for (place, &heap) in
            heaps.iter().enumerate().filter(|&(place, heap)| place == 0 || heaps[place - 1] != *heap)
        {
            let mut rest =
                self.options(heap, turn.first().map_or(0, |turn| *turn as usize), generator, meter)?;
            while let [score, count, tail @ ..] = rest {
                let left;
                (left, rest) = tail.split_at(*count as usize);
                meter.tick(12 + 2 * (key.len() + left.len()) as u64)?;
                next.clear();
                next.extend(turn.iter().map(|turn| turn ^ 1));
                next.extend(heaps[..place].iter().chain(&heaps[place + 1..]).chain(left));
                next[turn.len()..].sort_unstable();
                has_move = true;
                if !visit(next, *score, meter)? {
                    return Ok(true);
                }
            }
        }
        Ok(has_move)
    }
}
