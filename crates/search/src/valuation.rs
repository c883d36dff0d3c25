//! What a position is worth, given what its successors are worth: one rule for each measure.

use pilewise_rules::{Core, Outcome};

use crate::kernel::Quantity;
use crate::machine::{End, NO_PLAY, OPEN, UNKNOWN, Words};

/// What is known of a position after some of its moves.
#[derive(PartialEq)]
pub(crate) enum Scan {
    Open,
    /// One move settles it.
    Decided,
    /// One move leads to a position with no value.
    Blind,
}

/// A tally of the moves of one position.
pub(crate) trait Valuation: Clone + Send + 'static {
    type Value: Copy + Eq + Send + Into<i64> + TryFrom<i64>;
    const QUANTITY: Quantity;
    const UNKNOWN: Self::Value;
    /// The mark of a position that is on the line of play being searched.
    const OPEN: Self::Value;
    const IS_SCORED: bool = false;
    /// Whether one move commonly decides a position.
    const MAY_DECIDE: bool = false;

    fn ended(end: End) -> Self::Value;

    /// Whether no move can be better than one to such a position.
    fn decides(_successor: Self::Value) -> bool {
        false
    }

    /// The value of heaps side by side. Only Grundy values are ever asked for it.
    fn of_heaps(mut heaps: impl Iterator<Item = Self::Value>) -> Self::Value {
        heaps.next().unwrap_or(Self::UNKNOWN)
    }

    fn clear(&mut self);

    fn add(&mut self, successor: Self::Value, score: i64, words: &mut Words);

    /// Adds a successor that may be unknown.
    #[inline]
    fn scan(&mut self, successor: Self::Value, score: i64, words: &mut Words) -> Scan {
        if successor == Self::UNKNOWN {
            return Scan::Blind;
        }
        self.add(successor, score, words);
        if Self::decides(successor) { Scan::Decided } else { Scan::Open }
    }

    /// Scans successors with their scores, while the position stays open. Also gives how many it saw.
    #[inline]
    fn add_all(
        &mut self,
        moves: impl Iterator<Item = (Self::Value, i64)>,
        words: &mut Words,
    ) -> (Scan, usize) {
        // A local copy stays in registers.
        let (mut tally, mut scan, mut seen) = (self.clone(), Scan::Open, 0);
        for (successor, score) in moves {
            (scan, seen) = (tally.scan(successor, score, words), seen + 1);
            if scan != Scan::Open {
                break;
            }
        }
        *self = tally;
        (scan, seen)
    }

    /// The value of a position with these moves and those of `others`, at least one in all.
    fn value<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone, words: &Words) -> Self::Value;

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// A measure that survives loops, since it follows from who wins and in how many moves.
pub(crate) trait Timed: Valuation {
    /// Whether the number of moves is part of the value.
    const COUNTS_MOVES: bool;
    /// Whether one player makes all the moves. A win is then a play that counts.
    const IS_SOLO: bool = false;

    fn timing(value: Self::Value) -> (Outcome, u32);

    fn timed(outcome: Outcome, moves: u32) -> Self::Value;
}

/// Values are `Outcome as u8`.
#[derive(Clone, Default)]
pub(crate) struct Outcomes {
    /// A bit for each outcome among the successors.
    seen: u8,
}

impl Valuation for Outcomes {
    type Value = u8;
    const QUANTITY: Quantity = Quantity::Outcome;
    const UNKNOWN: u8 = 3;
    const OPEN: u8 = 4;
    const MAY_DECIDE: bool = true;

    fn ended(end: End) -> u8 {
        end.outcome as u8
    }

    #[inline]
    fn decides(successor: u8) -> bool {
        successor == Outcome::Lose as u8
    }

    fn clear(&mut self) {
        self.seen = 0;
    }

    #[inline]
    fn add(&mut self, successor: u8, _: i64, _: &mut Words) {
        self.seen |= 1 << successor;
    }

    #[inline]
    fn value<'a>(&self, others: impl Iterator<Item = &'a Self>, _: &Words) -> u8 {
        let seen = others.fold(self.seen, |seen, other| seen | other.seen);
        let has = |outcome: Outcome| seen >> outcome as u8 & 1 == 1;
        (match (has(Outcome::Lose), has(Outcome::Draw)) {
            (true, _) => Outcome::Win,
            (_, true) => Outcome::Draw,
            _ => Outcome::Lose,
        }) as u8
    }
}

impl Timed for Outcomes {
    const COUNTS_MOVES: bool = false;

    fn timing(value: u8) -> (Outcome, u32) {
        ([Outcome::Lose, Outcome::Win, Outcome::Draw][usize::from(value)], 0)
    }

    fn timed(outcome: Outcome, _: u32) -> u8 {
        outcome as u8
    }
}

/// A value is twice the length, plus 1 for a win. Fewer than 2^31 - 2 positions are ever kept.
#[derive(Clone)]
pub(crate) struct Lengths {
    quickest_loss: u32,
    /// A draw counts as the slowest of all.
    slowest_win: u32,
}

pub(crate) const DRAWN: u32 = u32::MAX - 2;

impl Default for Lengths {
    fn default() -> Self {
        Self { quickest_loss: u32::MAX, slowest_win: 0 }
    }
}

impl Valuation for Lengths {
    type Value = u32;
    const QUANTITY: Quantity = Quantity::Length;
    const UNKNOWN: u32 = u32::MAX;
    const OPEN: u32 = u32::MAX - 1;

    fn ended(end: End) -> u32 {
        Self::timed(end.outcome, 0)
    }

    #[inline]
    fn decides(successor: u32) -> bool {
        successor == 0
    }

    fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline]
    fn add(&mut self, successor: u32, _: i64, _: &mut Words) {
        self.quickest_loss = self.quickest_loss.min(successor | (successor & 1).wrapping_neg());
        self.slowest_win = self.slowest_win.max(successor);
    }

    fn value<'a>(&self, others: impl Iterator<Item = &'a Self>, _: &Words) -> u32 {
        let all = (self.quickest_loss, self.slowest_win);
        match others
            .fold(all, |(loss, win), other| (loss.min(other.quickest_loss), win.max(other.slowest_win)))
        {
            (u32::MAX, DRAWN) => DRAWN,
            (u32::MAX, win) => win + 1,
            (loss, _) => loss + 3,
        }
    }
}

impl Timed for Lengths {
    const COUNTS_MOVES: bool = true;

    fn timing(value: u32) -> (Outcome, u32) {
        match value {
            DRAWN => (Outcome::Draw, 0),
            _ => (if value & 1 == 1 { Outcome::Win } else { Outcome::Lose }, value / 2),
        }
    }

    fn timed(outcome: Outcome, moves: u32) -> u32 {
        if outcome == Outcome::Draw { DRAWN } else { 2 * moves + outcome as u32 }
    }
}

/// The set of the successors' Grundy values.
#[derive(Clone, Default)]
pub(crate) struct Mex {
    /// The values below 64.
    small: u64,
    large: Vec<u64>,
    /// This many words at the start of `large` are full.
    full: usize,
}

impl Mex {
    #[inline]
    fn add_large(&mut self, value: u32) {
        let place = value as usize / 64 - 1;
        if place >= self.large.len() {
            self.large.resize(place + 1, 0);
        }
        self.large[place] |= 1 << (value % 64);
        if self.large[place] == u64::MAX {
            self.full += self.large[self.full..].iter().take_while(|word| **word == u64::MAX).count();
        }
    }
}

impl Valuation for Mex {
    type Value = u32;
    const QUANTITY: Quantity = Quantity::Grundy;
    const UNKNOWN: u32 = u32::MAX;
    const OPEN: u32 = u32::MAX - 1;

    fn ended(_: End) -> u32 {
        0
    }

    #[inline]
    fn of_heaps(heaps: impl Iterator<Item = u32>) -> u32 {
        heaps.fold(0, |sum, heap| sum ^ heap)
    }

    fn clear(&mut self) {
        (self.small, self.full) = (0, 0);
        self.large.clear();
    }

    #[inline]
    fn add(&mut self, successor: u32, _: i64, _: &mut Words) {
        if successor < 64 { self.small |= 1 << successor } else { self.add_large(successor) }
    }

    #[inline]
    fn add_all(&mut self, moves: impl Iterator<Item = (u32, i64)>, _: &mut Words) -> (Scan, usize) {
        let (mut small, mut seen) = (self.small, 0);
        for (successor, _) in moves {
            seen += 1;
            match successor {
                ..64 => small |= 1 << successor,
                Self::UNKNOWN => return (Scan::Blind, seen),
                _ => self.add_large(successor),
            }
        }
        self.small = small;
        (Scan::Open, seen)
    }

    #[inline]
    fn value<'a>(&self, others: impl Iterator<Item = &'a Self> + Clone, _: &Words) -> u32 {
        let mut seen = others.clone().fold(self.small, |seen, other| seen | other.small);
        let (mut word, mut below) = (others.clone().fold(self.full, |full, other| full.max(other.full)), 0);
        while seen == u64::MAX {
            let of = |set: &Self| set.large.get(word).copied().unwrap_or(0);
            seen = others.clone().fold(of(self), |seen, other| seen | of(other));
            word += 1;
            below = 64 * word as u32;
        }
        below + seen.trailing_ones()
    }

    fn heap_bytes(&self) -> usize {
        8 * self.large.capacity()
    }
}

/// The best value of a goal, or the margin of a scored game, as a word.
#[derive(Clone)]
pub(crate) struct Best {
    maximizes: bool,
    /// Whether what follows a move is the other player's.
    alternates: bool,
    best: i64,
}

impl Best {
    pub fn of(core: &Core) -> Self {
        let maximizes = core.goal.as_ref().is_none_or(|goal| goal.maximize);
        Self { maximizes, alternates: core.goal.is_none(), best: NO_PLAY }
    }

    #[inline]
    fn better(&self, old: i64, new: i64, words: &Words) -> i64 {
        if old == NO_PLAY || new != NO_PLAY && words.is_less(old, new) == self.maximizes { new } else { old }
    }
}

impl Valuation for Best {
    type Value = i64;
    const QUANTITY: Quantity = Quantity::Best;
    const UNKNOWN: i64 = UNKNOWN;
    const OPEN: i64 = OPEN;
    const IS_SCORED: bool = true;

    fn ended(end: End) -> i64 {
        end.value
    }

    fn clear(&mut self) {
        self.best = NO_PLAY;
    }

    #[inline]
    fn add(&mut self, successor: i64, score: i64, words: &mut Words) {
        if successor != NO_PLAY {
            let total = words.combine(score, successor, self.alternates);
            self.best = self.better(self.best, total, words);
        }
    }

    fn value<'a>(&self, others: impl Iterator<Item = &'a Self>, words: &Words) -> i64 {
        others.fold(self.best, |best, other| self.better(best, other.best, words))
    }
}

/// Only for `minimize moves until`.
impl Timed for Best {
    const COUNTS_MOVES: bool = true;
    const IS_SOLO: bool = true;

    fn timing(value: i64) -> (Outcome, u32) {
        if value == NO_PLAY { (Outcome::Draw, 0) } else { (Outcome::Win, value as u32) }
    }

    fn timed(outcome: Outcome, moves: u32) -> i64 {
        if outcome == Outcome::Draw { NO_PLAY } else { moves.into() }
    }
}
