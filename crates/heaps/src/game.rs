//! What a take-and-break game is: the amounts that may be taken, by how many heaps they leave.

use crate::Amounts;

/// Every heap that a move leaves is non-empty. Only `leave_two` may hold the amount 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HeapGame {
    /// The heaps that may be taken whole.
    pub leave_none: Amounts,
    pub leave_one: Amounts,
    pub leave_two: Amounts,
    /// The two heaps of a split must differ.
    pub unequal: bool,
    /// For a game with endless amounts: those below this are listed, so the heaps below it can be
    /// solved. No period is ever proved for such a game.
    pub horizon: Option<u64>,
}

impl HeapGame {
    pub fn subtraction(amounts: Amounts) -> Self {
        Self { leave_none: amounts.clone(), leave_one: amounts, ..Self::default() }
    }

    /// `digits[0]` is the digit before the point, of which only the 4 counts.
    pub fn octal(digits: &[u8]) -> Self {
        let with = |bit: u8, least: u64| {
            (0..).zip(digits).filter(|&(k, digit)| k >= least && digit & bit != 0).map(|(k, _)| k).collect()
        };
        Self { leave_none: with(1, 1), leave_one: with(2, 1), leave_two: with(4, 0), ..Self::default() }
    }

    pub fn splits(&self) -> bool {
        !self.leave_two.is_empty()
    }

    /// Whether a move is just "take one of these amounts", whatever is left.
    pub fn is_subtraction(&self) -> bool {
        !self.splits() && self.leave_none == self.leave_one
    }

    /// The most that a move removes.
    pub fn most_taken(&self) -> u64 {
        let all = [&self.leave_none, &self.leave_one, &self.leave_two];
        all.into_iter().filter_map(Amounts::greatest).max().unwrap_or(0)
    }

    /// The greatest smaller part among the splits of `rest`.
    pub(crate) fn widest_split(&self, rest: usize) -> usize {
        rest.saturating_sub(usize::from(self.unequal)) / 2
    }

    /// How many heaps can be solved at most.
    pub(crate) fn limit(&self) -> usize {
        self.horizon.map_or(usize::MAX, crate::clamp)
    }
}
