//! Positions as numbered nodes, and the moves between them.

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{Player, Result};

use super::heaps::Heaps;
use super::keys::{Keys, Node};
use crate::machine::{End, Generator};

/// A node is one part, or else a whole position of several heaps.
pub(crate) struct Space {
    keys: Keys,
    heaps: Option<Heaps>,
    key: Vec<i64>,
    room: Vec<i64>,
    nodes: Vec<Node>,
    sorted: Vec<i64>,
}

/// The key with its piles in ascending order, built in `room`, if they are from `first_pile` on.
#[inline]
fn canonical<'a>(key: &'a [i64], first_pile: Option<usize>, room: &'a mut Vec<i64>) -> &'a [i64] {
    let Some(first_pile) = first_pile else { return key };
    key.clone_into(room);
    room[first_pile..].sort_unstable();
    room
}

fn first_sorted_pile(generator: &Generator) -> Option<usize> {
    generator.sorts_rows().then(|| generator.layout().piles)
}

impl Space {
    pub fn of_parts(budget: &Budget) -> Result<Self> {
        Ok(Self {
            keys: Keys::new(budget)?,
            heaps: None,
            key: Vec::new(),
            room: Vec::new(),
            nodes: Vec::new(),
            sorted: Vec::new(),
        })
    }

    pub fn of_sums(budget: &Budget) -> Result<Self> {
        Ok(Self { heaps: Some(Heaps::new(budget)?), ..Self::of_parts(budget)? })
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// `parts` holds the keys of the position's parts, side by side.
    pub fn node(
        &mut self,
        parts: &[i64],
        turn: Player,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Node> {
        let Some(heaps) = &mut self.heaps else {
            return Ok(self
                .keys
                .node(canonical(parts, first_sorted_pile(generator), &mut self.sorted), meter)?);
        };
        self.key.clear();
        heaps.append_live(&mut parts.to_vec(), &mut self.key, generator, meter)?;
        self.key.sort_unstable();
        if generator.layout().has_turn {
            self.key.insert(0, turn as i64);
        }
        Ok(self.keys.node(&self.key, meter)?)
    }

    /// Gives the ending, or visits the score and the nodes of each move until `visit` gives false.
    /// A move leads to one node, except where one part becomes several or none.
    #[inline]
    pub fn expand(
        &mut self,
        node: Node,
        generator: &mut Generator,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Node], i64) -> Result<bool>,
    ) -> Result<Option<End>> {
        let Self { keys, heaps, key, room, nodes, sorted } = self;
        keys.read(node, key);
        if let Some(heaps) = heaps {
            let visit = |next: &[i64], score, meter: &mut Meter| visit(&[keys.node(next, meter)?], score);
            return Ok((!heaps.each_move(key, room, generator, meter, visit)?).then(|| generator.stuck()));
        }
        if let Some(end) = generator.expand(key, meter)? {
            return Ok(Some(end));
        }
        let first_pile = first_sorted_pile(generator);
        generator.output().0.each_move(key, room, meter, |parts, fan, score, meter| {
            if fan.parts == 1 {
                return visit(&[keys.node(canonical(parts, first_pile, sorted), meter)?], score);
            }
            nodes.clear();
            for part in parts.chunks(key.len()) {
                nodes.push(keys.node(part, meter)?);
            }
            visit(nodes, score)
        })?;
        Ok(None)
    }

    fn part_keys(&self, node: Node, generator: &Generator) -> Vec<Vec<i64>> {
        let mut key = Vec::new();
        self.keys.read(node, &mut key);
        let Some(heaps) = &self.heaps else { return vec![key] };
        key[usize::from(generator.layout().has_turn)..]
            .iter()
            .map(|&heap| heaps.key(heap, 0, generator))
            .collect()
    }

    /// How far out a node lies: it grows without end along an endless line of play.
    pub fn magnitude(&self, node: Node, generator: &Generator) -> u64 {
        let first = generator.layout().memories;
        let keys = self.part_keys(node, generator);
        keys.iter().flat_map(|key| &key[first..]).fold(0, |sum, word| sum.saturating_add(word.unsigned_abs()))
    }

    pub fn describe(&self, node: Node, generator: &mut Generator) -> String {
        let (layout, rules) = (generator.layout(), generator.core.rules.clone());
        let keys = self.part_keys(node, generator);
        let parts: Vec<_> =
            keys.iter().map(|key| rules.describe(&layout.part(key, generator.words()))).collect();
        format!("({})", parts.join("; "))
    }
}
