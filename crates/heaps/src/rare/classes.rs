//! The division of heaps into common and rare, and the search for the best one.

use pilewise_budget::{Budget, Stop};

use super::witnesses::Witnesses;
use crate::counting::walsh_hadamard;
use crate::values::Values;

/// A heap is common if its value has an odd number of the bits of `mask`. Where all splits take
/// amounts of one parity, the test may be reversed for the heaps of the other parity.
///
/// Either way, two heaps of the same class make an option that is rare for the heap they came
/// from, and two of different classes make a common one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Classes {
    mask: u32,
    /// The parity of the heaps for which the test is reversed, if any.
    reversed: Option<usize>,
}

/// The index of a rare heap where only common ones count. No xor of indices brings it in range.
pub(super) const NO_INDEX: u32 = 1 << 30;

impl Classes {
    #[inline(always)]
    pub(super) fn is_common(self, value: u32, heap: usize) -> bool {
        // Values have 16 bits here. Unlike a count of bits, this folding vectorises well.
        let folded = [8, 4, 2, 1].iter().fold(value & self.mask, |bits, shift| bits ^ bits >> shift);
        (folded & 1 == 1) != (self.reversed == Some(heap % 2))
    }

    /// Whether a common heap is a common option of the heap `amount` above it.
    pub(super) fn keeps_class(self, amount: usize) -> bool {
        self.reversed.is_none() || amount.is_multiple_of(2)
    }

    /// The lowest bit of the mask. Within a class the higher bits decide it.
    #[inline(always)]
    fn pivot(self) -> u32 {
        self.mask & self.mask.wrapping_neg()
    }

    /// The rank of a value within its class: the value without the pivot. It commutes with xor.
    #[inline(always)]
    pub(super) fn index(self, value: u32) -> u32 {
        let below = self.pivot() - 1;
        (value >> 1) & !below | value & below
    }

    #[inline(always)]
    pub(super) fn common_index(self, value: u32, heap: usize) -> u32 {
        if self.is_common(value, heap) { self.index(value) } else { NO_INDEX }
    }

    #[inline(always)]
    pub(super) fn common_value(self, index: u32, heap: usize) -> u32 {
        let below = self.pivot() - 1;
        let value = (index & !below) << 1 | index & below;
        if self.is_common(value, heap) { value } else { value | self.pivot() }
    }

    #[inline(always)]
    pub(super) fn rare_value(self, index: u32, heap: usize) -> u32 {
        self.common_value(index, heap) ^ self.pivot()
    }

    /// How many values of the other class are less than `value`.
    #[inline(always)]
    pub(super) fn others_below(self, value: u32) -> u32 {
        (self.index(value) & !(self.pivot() - 1)) + (value & self.pivot())
    }
}

/// More rare heaps than this are not listed, so that memory stays bounded.
const MOST_RARE: usize = 1 << 20;

/// Classes, and every rare heap from 1 on.
#[derive(Debug)]
pub(super) struct Census {
    pub(super) classes: Classes,
    pub(super) rare: Vec<usize>,
    pub(super) witnesses: Witnesses,
}

impl Census {
    pub(super) fn greatest_value(values: &Values) -> u32 {
        (0..values.len()).map(|heap| values.get(heap)).max().unwrap_or(0)
    }

    /// The classes with the fewest rare heaps. The Walsh–Hadamard transform of the counts of
    /// (value, parity of heap) is rare less common heaps, for every mask at once.
    pub(super) fn take(
        splits: &[usize],
        values: &Values,
        greatest: u32,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let size = (greatest as usize + 1).next_power_of_two().max(2);
        budget.spend((values.len() + 8 * size) as u64)?;
        let odd_splits = splits[0] % 2;
        let mut excess = vec![0i64; 2 * size];
        for heap in 1..values.len() {
            excess[values.get(heap) as usize + size * ((heap + odd_splits) % 2)] += 1;
        }
        walsh_hadamard(&mut excess, |a, b| {
            (*a, *b) = (*a + *b, *a - *b);
            Ok(())
        })?;
        let one_parity = splits.iter().all(|amount| amount % 2 == odd_splits);
        let candidates = (1..if one_parity { 2 * size } else { size }).filter(|&key| key != size);
        let best = candidates.min_by_key(|&key| excess[key]).unwrap_or(1);
        let classes =
            Classes { mask: (best % size) as u32, reversed: (best > size).then_some(1 - odd_splits) };
        let count = (values.len() as i64 + excess[best]) as usize / 2;
        if count > MOST_RARE.min(values.len() / 3) {
            return Ok(None);
        }
        let rare = (1..values.len()).filter(|&heap| !classes.is_common(values.get(heap), heap)).collect();
        Ok(Some(Self { classes, rare, witnesses: Witnesses::default() }))
    }

    /// Returns false if the list is full.
    pub(super) fn add(&mut self, heap: usize) -> bool {
        self.rare.push(heap);
        self.rare.len() <= MOST_RARE
    }
}
