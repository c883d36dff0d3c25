//! Numbers the keys that are met, in about 24 bytes each.
//!
//! The table is our own because growing it must be paid for first, and must be able to stop.

use std::hash::BuildHasher;

use pilewise_budget::{Budget, Lease, Meter, Stop};
use rustc_hash::FxBuildHasher;

pub(crate) type Node = u32;

/// A node leaves its top bit free, and twice a length fits in 32 bits.
const MOST_NODES: usize = (1 << 31) - 8;
/// A code is a key's length, and its words in equal shares of this many bits.
const PACKED_BITS: u32 = 60;
/// In place of the length, where the rest of the code is an offset among the spilt bytes.
const SPILT: u64 = 15;
/// Keys that differ only in their lowest bits share one cache line of slots.
const LANES: u32 = 8;
/// Odd, so that probes reach every slot; and neighbours go on to the same next line.
const PROBE: usize = LANES as usize + 1;

pub(crate) struct Keys {
    codes: Vec<u64>,
    /// Keys too wide for a code: their length and their words, in seven bits a byte.
    spilt: Vec<u8>,
    /// A hash in the high half and the node plus 1 in the low, or 0.
    slots: Vec<u64>,
    bytes: Vec<u8>,
    lease: Lease,
    slots_lease: Lease,
}

#[inline]
fn pack(key: &[i64]) -> Option<u64> {
    const WIDTHS: [u32; SPILT as usize] = [60, 60, 30, 20, 15, 12, 10, 8, 7, 6, 6, 5, 5, 4, 4];
    let width = *WIDTHS.get(key.len())?;
    let (code, all) =
        key.iter().fold((0, 0), |(code, all), &word| (code << width | word as u64, all | word as u64));
    (all >> width == 0).then_some((key.len() as u64) << PACKED_BITS | code)
}

fn mix(bits: u64) -> u32 {
    let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
    ((product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

fn write_word(word: i64, bytes: &mut Vec<u8>) {
    let mut rest = (word << 1 ^ word >> 63) as u64;
    while rest >= 128 {
        bytes.push(rest as u8 | 128);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

fn read_word(bytes: &mut std::slice::Iter<u8>) -> i64 {
    let mut bits = 0;
    for (place, byte) in bytes.enumerate() {
        bits |= u64::from(byte & 127) << (7 * place);
        if *byte < 128 {
            break;
        }
    }
    (bits >> 1) as i64 ^ -((bits & 1) as i64)
}

/// The first slot to try. It follows the top of the hash, so growth writes the slots in order.
#[inline]
fn home(hash: u32, slots: usize) -> usize {
    (hash >> (32 - slots.trailing_zeros()) & !(LANES - 1) | hash & (LANES - 1)) as usize
}

impl Keys {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let (lease, slots_lease) = (budget.lease(0)?, budget.lease(0)?);
        Ok(Self {
            codes: Vec::new(),
            spilt: Vec::new(),
            slots: Vec::new(),
            bytes: Vec::new(),
            lease,
            slots_lease,
        })
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// The node of a key, which is new if the key is.
    #[inline(always)]
    pub fn node(&mut self, key: &[i64], meter: &mut Meter) -> Result<Node, Stop> {
        if self.codes.len() >= self.slots.len() / 8 * 5 {
            self.grow(meter)?;
        }
        let packed = pack(key);
        let hash = match packed {
            Some(code) => {
                let line = mix(code / u64::from(LANES));
                line & !(LANES - 1) | line.wrapping_add(code as u32) & (LANES - 1)
            }
            None => self.spell(key),
        };
        let mut place = home(hash, self.slots.len());
        while let slot @ 1.. = self.slots[place] {
            let node = slot as Node - 1;
            if (slot >> 32) as u32 == hash {
                let code = self.codes[node as usize];
                // No spelling begins with another, as each begins with its length.
                if packed
                    .map_or_else(|| self.spilt_at(code).starts_with(&self.bytes), |packed| packed == code)
                {
                    return Ok(node);
                }
            }
            place = (place + PROBE) & (self.slots.len() - 1);
        }
        meter.tick(16)?;
        self.lease.make_room(&mut self.codes, 1)?;
        if packed.is_none() {
            self.lease.make_room(&mut self.spilt, self.bytes.len())?;
        }
        self.codes.push(packed.unwrap_or(SPILT << PACKED_BITS | self.spilt.len() as u64));
        if packed.is_none() {
            self.spilt.extend_from_slice(&self.bytes);
        }
        self.slots[place] = u64::from(hash) << 32 | self.codes.len() as u64;
        Ok(self.codes.len() as Node - 1)
    }

    /// Writes the key of a node over `key`.
    pub fn read(&self, node: Node, key: &mut Vec<i64>) {
        let code = self.codes[node as usize];
        key.clear();
        match (code >> PACKED_BITS) as u32 {
            length if u64::from(length) < SPILT => {
                let width = PACKED_BITS / length.max(1);
                key.extend(
                    (0..length).rev().map(|place| (code >> (place * width) & ((1 << width) - 1)) as i64),
                );
            }
            _ => {
                let mut bytes = self.spilt_at(code).iter();
                key.extend((0..read_word(&mut bytes)).map(|_| read_word(&mut bytes)));
            }
        }
    }

    /// Empty for a packed code.
    fn spilt_at(&self, code: u64) -> &[u8] {
        code.checked_sub(SPILT << PACKED_BITS).map_or(&[], |offset| &self.spilt[offset as usize..])
    }

    /// Spells a key into `self.bytes`, and gives its hash.
    fn spell(&mut self, key: &[i64]) -> u32 {
        self.bytes.clear();
        write_word(key.len() as i64, &mut self.bytes);
        key.iter().for_each(|&word| write_word(word, &mut self.bytes));
        mix(FxBuildHasher.hash_one(&self.bytes))
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let size = (2 * self.slots.len() as u64).max(64);
        if size > MOST_NODES as u64 + 8 || size * 8 > isize::MAX as u64 {
            return Err(Stop::Memory);
        }
        let lease = meter.budget().lease(8 * size)?;
        let mut slots = vec![0; size as usize];
        crate::pages::prefer_large(&slots);
        for block in self.slots.chunks(1 << 12) {
            meter.tick(2 * block.len() as u64)?;
            for &slot in block.iter().filter(|slot| **slot != 0) {
                let mut place = home((slot >> 32) as u32, slots.len());
                while slots[place] != 0 {
                    place = (place + PROBE) & (slots.len() - 1);
                }
                slots[place] = slot;
            }
        }
        (self.slots, self.slots_lease) = (slots, lease);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn keys_of_any_shape_get_one_node_each_and_read_back() {
        let (budget, mut rng) = (Budget::ample(), fastrand::Rng::with_seed(1));
        let (mut keys, mut expected, mut read) = (Keys::new(&budget).unwrap(), HashMap::new(), Vec::new());
        for _ in 0..50_000 {
            let (length, shift) = (rng.usize(0..18) / rng.usize(1..6), rng.u32(0..64));
            let sign = if rng.bool() { i64::MAX } else { -1 };
            let key: Vec<i64> = (0..length).map(|_| (rng.i64(..) & sign) >> shift).collect();
            let next = expected.len() as Node;
            let node = keys.node(&key, &mut budget.meter()).unwrap();
            keys.read(node, &mut read);
            assert_eq!(read, key);
            assert_eq!(node, *expected.entry(key).or_insert(next));
        }
    }
}
