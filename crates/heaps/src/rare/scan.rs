//! Vector scans over the splits of one heap, 32 at a time.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u8x32};

use crate::values::Values;

/// The splits of `rest`, each named by one of its parts.
pub(super) struct Splits<'a> {
    low: &'a [u8],
    /// Empty while every value fits in a byte.
    high: &'a [u8],
    rest: usize,
}

/// A set of the 256 values that share a high byte, laid out for look-up by byte shuffles.
pub(super) struct Page {
    high: u8,
    /// Bit h of `halves[t][l]` stands for the low byte 128 t + 16 h + l.
    halves: [[u8; 16]; 2],
}

impl Page {
    #[inline(always)]
    pub(super) fn unmarked(high: u8, marks: &[u8]) -> Self {
        let mut halves = [[0; 16]; 2];
        for (row, marks) in marks[..256].chunks_exact(16).enumerate() {
            for (bits, &mark) in halves[row / 8].iter_mut().zip(marks) {
                *bits |= u8::from(mark == 0) << (row % 8);
            }
        }
        Self { high, halves }
    }

    #[inline(always)]
    fn remove(&mut self, low: u8) {
        self.halves[usize::from(low >> 7)][usize::from(low & 15)] &= !(1 << (low >> 4 & 7));
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.halves == [[0; 16]; 2]
    }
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
        let low = xor_across(simd, self.low, part, self.rest);
        match self.high.is_empty() {
            true => (low, u8x32::splat(simd, 0)),
            false => (low, xor_across(simd, self.high, part, self.rest)),
        }
    }

    /// Marks the values of the splits with a part below `end`.
    #[inline(always)]
    pub(super) fn mark<S: Simd>(&self, simd: S, end: usize, marks: &mut [u8]) {
        let mut part = 1;
        while part + 32 <= end {
            let (low, high) = self.vectors(simd, part);
            for (&low, &high) in low.as_array().iter().zip(high.as_array()) {
                marks[usize::from(low) | usize::from(high) << 8] = 1;
            }
            part += 32;
        }
        (part..end).for_each(|part| marks[self.value(part)] = 1);
    }

    /// The first of `parts` whose split has this value.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&self, simd: S, parts: Range<usize>, value: u32) -> Option<usize> {
        let mut part = parts.start;
        while part + 32 <= parts.end {
            let (low, high) = self.vectors(simd, part);
            let hits = ((low ^ value as u8) | (high ^ (value >> 8) as u8)).simd_eq(0).to_bitmask();
            if hits != 0 {
                return Some(part + hits.trailing_zeros() as usize);
            }
            part += 32;
        }
        (part..parts.end).find(|&part| self.value(part) == value as usize)
    }

    /// Takes the values of the splits in `parts` out of `wanted`, and sets their `marks` by low
    /// byte. It may look at the 31 parts before. Returns how many it went through.
    #[inline(always)]
    pub(super) fn strike<S: Simd>(
        &self,
        simd: S,
        parts: Range<usize>,
        wanted: &mut Page,
        marks: &mut [u8],
    ) -> usize {
        let bits = u8x32::from_fn(simd, |lane| 1 << (lane % 8));
        let mut part = parts.start;
        while part < parts.end && !wanted.is_empty() {
            let lower = u8x32::block_splat(u8x16::load_array(simd, wanted.halves[0]));
            let upper = u8x32::block_splat(u8x16::load_array(simd, wanted.halves[1]));
            while part < parts.end {
                let (low, high) = self.vectors(simd, part.min(parts.end - 32));
                part += 32;
                let column = low & 15;
                let (below, above) =
                    (lower.swizzle_dyn_within_blocks(column), upper.swizzle_dyn_within_blocks(column));
                let rows = low.cast_signed().simd_lt(0).select(above, below);
                let bit = bits.swizzle_dyn_within_blocks(low >> 4);
                let mut hits = ((rows & bit).simd_eq(bit) & high.simd_eq(wanted.high)).to_bitmask();
                if hits != 0 {
                    while hits != 0 {
                        let found = low.as_array()[hits.trailing_zeros() as usize % 32];
                        wanted.remove(found);
                        marks[usize::from(found)] = 1;
                        hits &= hits - 1;
                    }
                    break;
                }
            }
        }
        part - parts.start
    }
}

#[inline(always)]
fn xor_across<S: Simd>(simd: S, bytes: &[u8], part: usize, rest: usize) -> u8x32<S> {
    let partners = u8x32::from_slice(simd, &bytes[rest - part - 31..][..32]);
    u8x32::from_slice(simd, &bytes[part..][..32]) ^ partners.reverse()
}
