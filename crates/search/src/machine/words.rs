//! One word for any integer, and one for any set of used amounts.

use std::hash::{BuildHasher, Hash};

use pilewise_rules::Int;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Words from here up stand for themselves. Those below are marks, or index a wide number.
pub(crate) const LEAST_PLAIN: i64 = -(1 << 62);
pub(crate) const UNKNOWN: i64 = i64::MIN;
pub(crate) const NO_PLAY: i64 = i64::MIN + 1;
pub(crate) const OPEN: i64 = i64::MIN + 2;
const FIRST_WIDE: i64 = i64::MIN + 3;
/// The first amounts that are met get a bit each.
const MASK_BITS: usize = 63;
/// What an entry costs in a list and a map, both with room to grow.
const ENTRY_BYTES: u64 = 200;

/// Gives equal things equal indices.
#[derive(Default)]
struct Pool<T> {
    items: Vec<T>,
    /// By the hash, or by the next free number after it. Growth then never has to read the items,
    /// which would hold up a stop for seconds.
    indices: FxHashMap<u64, usize>,
    bytes: u64,
}

impl<T: Hash + Eq> Pool<T> {
    fn index(&mut self, item: T, bytes: u64) -> i64 {
        let mut hash = FxBuildHasher.hash_one(&item);
        loop {
            let index = *self.indices.entry(hash).or_insert(self.items.len());
            if index == self.items.len() {
                self.items.push(item);
                self.bytes += ENTRY_BYTES + bytes;
            } else if self.items[index] != item {
                hash = hash.wrapping_add(1);
                continue;
            }
            return index as i64;
        }
    }
}

#[derive(Default)]
pub(crate) struct Words {
    wide: Pool<Int>,
    /// The amount of each bit. A set with any other amount is a negative word, and indexes `sets`.
    amounts: Vec<Int>,
    bits: FxHashMap<i64, u32>,
    sets: Pool<Box<[Int]>>,
}

impl Words {
    pub fn bytes(&self) -> u64 {
        self.wide.bytes + self.sets.bytes
    }

    pub fn word(&mut self, number: &Int) -> i64 {
        match number.to_i64() {
            Some(word @ LEAST_PLAIN..) => word,
            _ => FIRST_WIDE + self.wide.index(number.clone(), number.bits() / 8),
        }
    }

    pub fn number(&self, word: i64) -> Int {
        if word >= LEAST_PLAIN {
            Int::new(word)
        } else {
            self.wide.items[(word - FIRST_WIDE) as usize].clone()
        }
    }

    /// `score + rest`, or `score - rest`.
    #[inline]
    pub fn combine(&mut self, score: i64, rest: i64, subtracts: bool) -> i64 {
        match if subtracts { score.checked_sub(rest) } else { score.checked_add(rest) } {
            Some(word) if word.min(score).min(rest) >= LEAST_PLAIN => word,
            _ => self.combine_wide(score, rest, subtracts),
        }
    }

    #[cold]
    fn combine_wide(&mut self, score: i64, rest: i64, subtracts: bool) -> i64 {
        let (score, rest) = (self.number(score), self.number(rest));
        self.word(&if subtracts { score - rest } else { score + rest })
    }

    #[inline]
    pub fn is_less(&self, left: i64, right: i64) -> bool {
        if left.min(right) >= LEAST_PLAIN { left < right } else { self.number(left) < self.number(right) }
    }

    /// Once the bits run out no amount gets one, so a set never has two words.
    fn bit(&mut self, amount: i64) -> Option<u32> {
        if self.amounts.len() < MASK_BITS && !self.bits.contains_key(&amount) {
            self.bits.insert(amount, self.amounts.len() as u32);
            self.amounts.push(Int::new(amount));
        }
        self.bits.get(&amount).copied()
    }

    /// `used` ascends.
    pub fn set_word(&mut self, used: &[Int]) -> i64 {
        let mask = used.iter().try_fold(0, |mask, amount| Some(mask | 1 << self.bit(amount.to_i64()?)?));
        let bytes = || used.iter().map(|amount| size_of::<Int>() as u64 + amount.bits() / 8).sum();
        mask.unwrap_or_else(|| !self.sets.index(used.into(), bytes()))
    }

    pub fn set(&self, word: i64) -> Vec<Int> {
        if word < 0 {
            return self.sets.items[!word as usize].to_vec();
        }
        let bits = self.amounts.iter().enumerate().filter(|(bit, _)| word >> bit & 1 == 1);
        let mut used: Vec<Int> = bits.map(|(_, amount)| amount.clone()).collect();
        used.sort_unstable();
        used
    }

    pub fn set_size(&self, word: i64) -> usize {
        if word < 0 { self.sets.items[!word as usize].len() } else { word.count_ones() as usize }
    }

    pub fn is_used(&self, word: i64, amount: i64) -> bool {
        match word {
            ..0 => self.sets.items[!word as usize].binary_search(&Int::new(amount)).is_ok(),
            _ => self.bits.get(&amount).is_some_and(|bit| word >> bit & 1 == 1),
        }
    }

    /// The set with one more amount, which was not in it.
    pub fn spend(&mut self, word: i64, amount: i64) -> i64 {
        if let (0.., Some(bit)) = (word, self.bit(amount)) {
            return word | 1 << bit;
        }
        let (mut used, amount) = (self.set(word), Int::new(amount));
        used.insert(used.partition_point(|other| *other < amount), amount);
        self.set_word(&used)
    }
}
