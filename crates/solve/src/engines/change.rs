//! A move by what it changes, so that many moves among many heaps take little room.

use pilewise_rules::{Int, Part, Position, Successor};
use smallvec::SmallVec;

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// The part that is played.
    pub part: usize,
    /// With this, only that pile of the part changes, and `becomes` is one heap of its new size.
    pub pile: Option<usize>,
    pub becomes: SmallVec<[Part; 1]>,
    pub score: Int,
}

impl Change {
    pub fn of(next: &Successor, from: &Position) -> Self {
        Self {
            part: next.part,
            pile: None,
            becomes: next.replacement(from).into(),
            score: next.score.clone(),
        }
    }

    /// One heap of a one-pile game becomes these.
    pub fn of_heap(part: usize, heaps: impl IntoIterator<Item = Int>) -> Self {
        Self { part, pile: None, becomes: heaps.into_iter().map(Part::heap).collect(), score: Int::ZERO }
    }

    /// Moves differ by where they play and by all that they leave there, memories too. Heaps have no order.
    pub fn identity(&self) -> (usize, Option<usize>, SmallVec<[Part; 1]>) {
        let mut left = self.becomes.clone();
        left.sort_unstable();
        (self.part, self.pile, left)
    }

    /// How much it lowers the total of the piles.
    pub fn taken(&self, from: &Position) -> Int {
        let old = &from.parts[self.part].piles;
        self.pile.map_or_else(|| old.iter().sum(), |pile| old[pile].clone())
            - self.becomes.iter().flat_map(|part| &part.piles).sum::<Int>()
    }

    pub fn successor(self, from: &Position) -> Successor {
        let mut parts = from.parts.clone();
        match self.pile {
            Some(pile) => parts[self.part].piles[pile] = self.becomes[0].piles[0].clone(),
            None => {
                parts.remove(self.part);
                parts.insert_many(self.part, self.becomes);
            }
        }
        Successor {
            position: Position { parts, turn: from.turn.other() },
            part: self.part,
            score: self.score,
        }
    }
}
