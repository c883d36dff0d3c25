//! The cells of a table, each a code in as few bits as the values so far need.
//!
//! A cell is written once. So a thread that reads a cell of another finds it empty or final.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pilewise_budget::{Budget, Lease, Stop};
use pilewise_rules::Outcome;

use crate::machine::NO_PLAY;
use crate::valuation::{DRAWN, Lengths, Timed, Valuation};

/// Not solved yet.
pub(super) const EMPTY: u64 = 0;
/// The table can't settle it.
pub(crate) const BLIND: u64 = 1;
/// For a length, a draw; for a best value, that no play counts.
pub(super) const NO_NUMBER: u64 = 2;
/// Cells that are this far apart, and start at a multiple of it, share no word.
pub(crate) const CELLS_PER_WORD: usize = 32;

/// What the cells stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Outcome,
    Length,
    Grundy,
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Coding {
    pub quantity: Quantity,
    /// The binary digits of a code; but for Grundy values those of a value, so that the values are closed under xor.
    pub bits: u32,
}

impl Coding {
    pub fn narrowest(quantity: Quantity) -> Self {
        let bits = match quantity {
            Quantity::Outcome => 2,
            Quantity::Grundy => 6,
            Quantity::Length | Quantity::Best => 8,
        };
        Self { quantity, bits }
    }

    fn wider(self) -> Option<Self> {
        let ladder: &[u32] = match self.quantity {
            Quantity::Outcome => &[8],
            Quantity::Grundy => &[7, 15, 19, 23, 27],
            Quantity::Length => &[16, 31],
            Quantity::Best => &[16, 32, 61],
        };
        ladder.iter().find(|bits| **bits > self.bits).map(|&bits| Self { bits, ..self })
    }

    /// The bits of a cell.
    pub fn width(self) -> u32 {
        (self.most().ilog2() + 1).next_power_of_two()
    }

    /// A code less its value. A length keeps its parity.
    pub(super) fn offset(self) -> i64 {
        match self.quantity {
            Quantity::Outcome | Quantity::Grundy => 2,
            Quantity::Length => 4,
            Quantity::Best => 1 << (self.bits - 1),
        }
    }

    /// The least code of a number.
    pub(super) fn least(self) -> i64 {
        if self.quantity == Quantity::Best { NO_NUMBER as i64 + 1 } else { self.offset() }
    }

    pub(super) fn most(self) -> i64 {
        (1 << self.bits) - 1 + if self.quantity == Quantity::Grundy { self.offset() } else { 0 }
    }

    /// The value that [`NO_NUMBER`] stands for.
    #[inline]
    fn no_number(self) -> Option<i64> {
        match self.quantity {
            Quantity::Length => Some(DRAWN.into()),
            Quantity::Best => Some(NO_PLAY),
            Quantity::Outcome | Quantity::Grundy => None,
        }
    }

    /// `None` if the cells are too narrow for the value. All are for the word of a wide number.
    #[inline]
    fn encode(self, value: i64) -> Option<u64> {
        if self.no_number() == Some(value) {
            return Some(NO_NUMBER);
        }
        let code = value.checked_add(self.offset())?;
        (self.least()..=self.most()).contains(&code).then_some(code as u64)
    }

    /// The code of a position where play has ended so, in a game with no goal.
    pub(super) fn of_ending(self, outcome: Outcome) -> Option<i64> {
        let value = match self.quantity {
            Quantity::Outcome => outcome as i64,
            Quantity::Length => Lengths::timed(outcome, 0).into(),
            Quantity::Grundy | Quantity::Best => 0,
        };
        self.encode(value).map(|code| code as i64)
    }

    #[inline]
    fn decode(self, code: u64) -> Option<i64> {
        match (code, self.no_number()) {
            (EMPTY | BLIND, _) => None,
            (NO_NUMBER, Some(value)) => Some(value),
            _ => Some(code as i64 - self.offset()),
        }
    }
}

pub(crate) struct Cells {
    words: Box<[AtomicU64]>,
    coding: Coding,
    width: u32,
    len: usize,
    lease: Lease,
}

impl Cells {
    /// All are empty. The system gives their memory only as they are written.
    pub fn new(len: usize, coding: Coding, budget: &Budget) -> Result<Self, Stop> {
        let width = coding.width();
        // The place of each bit fits a `usize` too.
        let words = len.checked_mul(width as usize).ok_or(Stop::Memory)?.div_ceil(64);
        let lease = budget.lease(8 * words as u64)?;
        let words = bytemuck::try_zeroed_slice_box(words).map_err(|()| Stop::Memory)?;
        Ok(Self { words, coding, width, len, lease })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn coding(&self) -> Coding {
        self.coding
    }

    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    #[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "browser")))]
    pub(super) fn as_ptr(&self) -> *const AtomicU64 {
        self.words.as_ptr()
    }

    #[inline]
    pub fn code(&self, index: usize) -> u64 {
        let bit = index * self.width as usize;
        self.words[bit / 64].load(Relaxed) >> (bit % 64) & u64::MAX >> (64 - self.width)
    }

    /// Puts the value of each cell in place of its index. Gives false unless all have one.
    pub fn look_up(&self, lanes: &mut [i64]) -> bool {
        let least = match self.width {
            2 => self.read_codes::<2>(lanes),
            8 => self.read_codes::<8>(lanes),
            16 => self.read_codes::<16>(lanes),
            32 => self.read_codes::<32>(lanes),
            _ => self.read_codes::<64>(lanes),
        };
        let offset = self.coding.offset();
        if least >= self.coding.least() as u64 {
            lanes.iter_mut().for_each(|code| *code -= offset);
            return true;
        }
        lanes.iter_mut().all(|lane| self.coding.decode(*lane as u64).map(|value| *lane = value).is_some())
    }

    /// Gives the least code. An index past the end reads as empty.
    fn read_codes<const WIDTH: u64>(&self, lanes: &mut [i64]) -> u64 {
        lanes.iter_mut().fold(u64::MAX, |least, lane| {
            let (word, place) = (*lane as u64 / (64 / WIDTH), *lane as u64 % (64 / WIDTH));
            let word = usize::try_from(word).ok().and_then(|word| self.words.get(word));
            let code =
                word.map_or(EMPTY, |word| word.load(Relaxed) >> (place * WIDTH) & u64::MAX >> (64 - WIDTH));
            *lane = code as i64;
            least.min(code)
        })
    }

    /// The first blind cell, or `end` if there is none before that.
    pub fn first_blind(&self, end: usize) -> usize {
        (0..end).find(|&index| self.code(index) == BLIND).unwrap_or(end)
    }

    /// Takes on the next wider coding. The cells from `end` on must be empty. Gives false if there is none.
    #[cold]
    pub fn widen(&mut self, end: usize, budget: &Budget) -> Result<bool, Stop> {
        let Some(coding) = self.coding.wider() else { return Ok(false) };
        if (coding.width(), coding.offset()) == (self.width, self.coding.offset()) {
            self.coding = coding;
            return Ok(true);
        }
        let wider = Self::new(self.len, coding, budget)?;
        wider.copy(self, end, budget)?;
        *self = wider;
        Ok(true)
    }

    /// Gives a value to the first cell that is still to be solved. Gives false if no cells are wide enough for it.
    #[inline]
    pub fn put(&mut self, index: usize, value: i64, budget: &Budget) -> Result<bool, Stop> {
        loop {
            if let Some(code) = self.coding.encode(value) {
                self.set(index, code);
                return Ok(true);
            } else if !self.widen(index, budget)? {
                return Ok(false);
            }
        }
    }

    /// The unknown value if the cell has none.
    #[inline(always)]
    pub fn value<V: Valuation>(&self, index: usize) -> V::Value {
        let value = Coding { quantity: V::QUANTITY, ..self.coding }.decode(self.code(index));
        value.and_then(|value| value.try_into().ok()).unwrap_or(V::UNKNOWN)
    }

    /// The cell must be empty, and no other thread may be writing to its word.
    #[inline]
    pub fn set(&self, index: usize, code: u64) {
        let bit = index * self.width as usize;
        let word = &self.words[bit / 64];
        word.store(word.load(Relaxed) | code << (bit % 64), Relaxed);
    }

    /// Empties the cells of `range`. Those after it must be empty already.
    pub fn clear(&mut self, range: Range<usize>) {
        let [first, end] = [range.start, range.end].map(|index| index * self.width as usize);
        let mut kept = !(u64::MAX << (first % 64));
        for word in &mut self.words[first / 64..end.div_ceil(64)] {
            // Reading does not make the system give a page that was never written.
            if *word.get_mut() != 0 {
                *word.get_mut() &= kept;
            }
            kept = 0;
        }
    }

    /// Takes over the cells before `end` from a table that is no wider. Its own must all be empty.
    pub fn copy(&self, other: &Self, end: usize, budget: &Budget) -> Result<(), Stop> {
        let (least, raise) =
            (other.coding.least() as u64, (self.coding.offset() - other.coding.offset()) as u64);
        let per_word = 64 / self.width as usize;
        for (place, word) in self.words[..end.div_ceil(per_word)].iter().enumerate() {
            let indices = place * per_word..end.min((place + 1) * per_word);
            let codes = indices
                .rev()
                .map(|index| other.code(index))
                .map(|code| if code < least { code } else { code + raise });
            word.store(codes.fold(0, |word, code| word.wrapping_shl(self.width) | code), Relaxed);
            if place % (1 << 16) == 0 {
                // The work is not counted, so no allowance can keep it from ever being done.
                budget.apart().check()?;
            }
        }
        Ok(())
    }

    /// As [`Self::wins`], for cells that lie `step` apart.
    pub fn spaced_wins(&self, first: usize, step: isize, count: usize) -> Option<u32> {
        (self.width == 2).then_some(())?;
        let (wins, common) = (0..count).rev().fold((0, u64::MAX), |(wins, common), lane| {
            let index = first.wrapping_add_signed(step * lane as isize);
            let code = self.words[index / CELLS_PER_WORD].load(Relaxed) >> (2 * (index % CELLS_PER_WORD));
            (wins << 1 | code as u32 & 1, common & code)
        });
        (common & 2 != 0).then_some(wins)
    }

    /// For up to 32 cells of two bits, a bit each: set if it is won. `None` unless all are solved.
    #[inline]
    pub fn wins(&self, first: usize, count: usize) -> Option<u32> {
        const LOW_BITS: u64 = 0x5555_5555_5555_5555;
        let word = |index: usize| u128::from(self.words[index / CELLS_PER_WORD].load(Relaxed));
        let codes = ((word(first + count - 1) << 64 | word(first)) >> (2 * (first % CELLS_PER_WORD))) as u64;
        let wanted = LOW_BITS >> (64 - 2 * count);
        let mut wins = codes & wanted;
        for (shift, mask) in
            [(1, 0x3333_3333_3333_3333), (2, 0x0f0f_0f0f_0f0f_0f0f), (4, 0x00ff_00ff_00ff_00ff)]
        {
            wins = (wins | wins >> shift) & mask;
        }
        wins = (wins | wins >> 8) & 0x0000_ffff_0000_ffff;
        (self.width == 2 && codes >> 1 & wanted == wanted).then_some((wins | wins >> 16) as u32)
    }
}
