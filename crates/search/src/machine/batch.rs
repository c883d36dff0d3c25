//! The moves of one position, as fans: a fan of any size is written in a few words.

use pilewise_budget::Meter;
use pilewise_rules::Result;

/// Loops longer than this are refused at once if they can't end in time.
pub(super) const LONG: u64 = 1 << 20;
/// The work of finding a successor in a memo.
const MOVE_COST: u64 = 8;

/// A key is copied several times on its way, so there must be room for one wider than this.
const WIDE: usize = 1 << 12;
const BYTES_PER_WORD: u64 = 96;

/// The values of k in a fan.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FanValues {
    /// From the least to the most, by this step.
    Stride(i64),
    /// In any order, from this place in one of the batch's lists.
    Listed { list: usize, start: usize },
}

/// Legal moves to the keys `base + k·slope`, for at least one k. The results fit in words, so
/// wrapping arithmetic gives them exactly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fan {
    /// Where the base starts among the batch's words. The slope follows, if `count` is over 1.
    pub start: usize,
    pub width: usize,
    /// How many keys of equal width a move leaves: other than 1 only in one-pile games.
    pub parts: usize,
    pub amounts: FanValues,
    pub count: u64,
    pub least: i64,
    pub most: i64,
    pub score: i64,
    pub score_slope: i64,
}

impl Fan {
    pub fn single(start: usize, width: usize, parts: usize, score: i64) -> Self {
        let amounts = FanValues::Stride(1);
        Self { start, width, parts, amounts, count: 1, least: 0, most: 0, score, score_slope: 0 }
    }

    #[inline]
    pub fn score_at(&self, k: i64) -> i64 {
        self.score.wrapping_add(self.score_slope.wrapping_mul(k))
    }
}

pub(crate) struct Batch {
    pub fans: Vec<Fan>,
    pub words: Vec<i64>,
    /// The first is this position's own. The others are the members of constant sets.
    pub lists: Vec<Vec<i64>>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.fans.clear();
        self.words.clear();
        self.lists[0].clear();
    }

    #[inline]
    pub fn base(&self, fan: &Fan) -> &[i64] {
        &self.words[fan.start..][..fan.width]
    }

    /// Only for a fan of several moves.
    #[inline]
    pub fn slope(&self, fan: &Fan) -> &[i64] {
        &self.words[fan.start + fan.width..][..fan.width]
    }

    /// The k of the move at `index`.
    #[inline]
    pub fn amount(&self, fan: &Fan, index: u64) -> i64 {
        match fan.amounts {
            FanValues::Stride(step) => fan.least.wrapping_add(step.wrapping_mul(index as i64)),
            FanValues::Listed { list, start } => self.lists[list][start + index as usize],
        }
    }

    /// Visits the moves until `visit` gives false. Those that change most come first, which keeps
    /// a depth-first search shallow.
    #[inline]
    pub fn each_move(
        &self,
        key: &[i64],
        room: &mut Vec<i64>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[i64], &Fan, i64, &mut Meter) -> Result<bool>,
    ) -> Result<()> {
        for fan in self.fans.iter().rev() {
            if fan.count > LONG {
                meter.budget().afford(fan.count as f64 * MOVE_COST as f64)?;
            }
            if fan.width > WIDE {
                meter.budget().lease(BYTES_PER_WORD * fan.width as u64)?;
            }
            let mut change = |k| {
                let pairs = self.successor(fan, k, room).iter().zip(key);
                pairs.fold(0_u64, |sum, (new, old)| sum.saturating_add(new.abs_diff(*old)))
            };
            let ascends = fan.count > 4 && change(fan.least) > change(fan.most);
            for index in 0..fan.count {
                meter.tick(MOVE_COST + fan.width as u64)?;
                let k = self.amount(fan, if ascends { index } else { fan.count - 1 - index });
                if !visit(self.successor(fan, k, room), fan, fan.score_at(k), meter)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The words that the move with this k leaves, built in `room` if need be.
    #[inline(always)]
    pub fn successor<'a>(&'a self, fan: &Fan, k: i64, room: &'a mut Vec<i64>) -> &'a [i64] {
        if fan.count == 1 {
            return self.base(fan);
        }
        room.clear();
        let words = self.base(fan).iter().zip(self.slope(fan));
        room.extend(words.map(|(base, slope)| base.wrapping_add(slope.wrapping_mul(k))));
        room
    }
}
