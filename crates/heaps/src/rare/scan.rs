//! Vector scans over the splits of one heap.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32, u8x64};

use crate::values::Values;

/// The splits of `rest`, each named by one of its parts.
pub(super) struct Splits<'a> {
    low: &'a [u8],
    /// Empty while every value fits in a byte.
    high: &'a [u8],
    rest: usize,
}

/// For each value, 1 if it is known to be an option.
pub(super) type Marks = [u8; 1 << 16];

pub(super) fn blank_marks() -> Box<Marks> {
    vec![0; size_of::<Marks>()].try_into().expect("the length is that of the type")
}

impl<'a> Splits<'a> {
    #[inline(always)]
    pub(super) fn of(values: &'a Values, rest: usize) -> Self {
        let slices = values.slices();
        Self { low: &slices[0], high: slices.get(1).map_or(&[], Vec::as_slice), rest }
    }

    #[inline(always)]
    pub(super) fn value(&self, part: usize) -> usize {
        let xor = |bytes: &[u8]| usize::from(bytes[part] ^ bytes[self.rest - part]);
        if self.high.is_empty() { xor(self.low) } else { xor(self.low) | xor(self.high) << 8 }
    }

    /// The low and high bytes of the values of 32 splits, from `part` on.
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, part: usize) -> (u8x32<S>, u8x32<S>) {
        let high = match self.high {
            [] => u8x32::splat(simd, 0),
            high => self.xor_across(simd, high, part),
        };
        (self.xor_across(simd, self.low, part), high)
    }

    #[inline(always)]
    fn xor_across<S: Simd>(&self, simd: S, bytes: &[u8], part: usize) -> u8x32<S> {
        let partners = u8x32::from_slice(simd, &bytes[self.rest - part - 31..][..32]);
        u8x32::from_slice(simd, &bytes[part..][..32]) ^ partners.reverse()
    }

    /// Marks the values of the splits in `parts`.
    #[inline(always)]
    pub(super) fn mark<S: Simd>(&self, simd: S, parts: Range<usize>, marks: &mut Marks) {
        let Range { start: mut part, end } = parts;
        while part + 32 <= end {
            let (low, high) = self.vectors(simd, part);
            let (first, second) = low.interleave(high);
            // Read back from memory, which is quicker than to pick each lane out of a register.
            let pairs = std::hint::black_box([first.to_array(), second.to_array()]);
            for pair in pairs.as_flattened().as_chunks().0 {
                marks[usize::from(u16::from_le_bytes(*pair))] = 1;
            }
            part += 32;
        }
        (part..end).for_each(|part| marks[self.value(part)] = 1);
    }

    /// The first of `parts` whose split has this value.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&self, simd: S, parts: Range<usize>, value: u32) -> Option<usize> {
        let mut part = parts.start;
        while part + 64 <= parts.end {
            let partners = u8x64::from_slice(simd, &self.low[self.rest - part - 63..][..64]);
            let low = u8x64::from_slice(simd, &self.low[part..][..64]) ^ partners.reverse();
            // Most values fit in a byte, so the high byte is looked at only where the low one fits.
            let mut hits = low.simd_eq(value as u8).to_bitmask();
            while hits != 0 {
                let hit = part + hits.trailing_zeros() as usize;
                if self.value(hit) == value as usize {
                    return Some(hit);
                }
                hits &= hits - 1;
            }
            part += 64;
        }
        (part..parts.end).find(|&part| self.value(part) == value as usize)
    }
}
