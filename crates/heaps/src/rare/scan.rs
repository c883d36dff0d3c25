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
        self.stretch::<32>(part).vectors(simd, 0)
    }

    #[inline(always)]
    fn stretch<const N: usize>(&self, part: usize) -> Stretch<'a, N> {
        let high = if self.high.is_empty() { None } else { Some(self.ends::<N>(self.high, part)) };
        Stretch { low: self.ends::<N>(self.low, part), high }
    }

    #[inline(always)]
    fn ends<const N: usize>(&self, bytes: &'a [u8], part: usize) -> (&'a [u8], &'a [u8]) {
        (&bytes[part..][..N], &bytes[self.rest - part - (N - 1)..][..N])
    }

    /// Marks the values of the splits with a part below `end`.
    #[inline(always)]
    pub(super) fn mark<S: Simd>(&self, simd: S, end: usize, marks: &mut [u8; 1 << 16]) {
        let mut part = 1;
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
        let mut part = parts.start;
        while parts.end.saturating_sub(part) >= STRETCH && !wanted.is_empty() {
            self.stretch::<STRETCH>(part).strike(simd, wanted, marks);
            part += STRETCH;
        }
        while part < parts.end && !wanted.is_empty() {
            self.stretch::<32>(part.min(parts.end - 32)).strike(simd, wanted, marks);
            part += 32;
        }
        part - parts.start
    }
}

/// So many splits are sifted between two branches, as those are hard to predict.
const STRETCH: usize = 256;

/// The bytes of `N` parts in a row, and of their partners, which run the other way.
struct Stretch<'a, const N: usize> {
    low: (&'a [u8], &'a [u8]),
    high: Option<(&'a [u8], &'a [u8])>,
}

impl<const N: usize> Stretch<'_, N> {
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, skip: usize) -> (u8x32<S>, u8x32<S>) {
        let high = match self.high {
            Some(high) => Self::xor_across(simd, high, skip),
            None => u8x32::splat(simd, 0),
        };
        (Self::xor_across(simd, self.low, skip), high)
    }

    #[inline(always)]
    fn xor_across<S: Simd>(simd: S, (parts, partners): (&[u8], &[u8]), skip: usize) -> u8x32<S> {
        let partners = u8x32::from_slice(simd, &partners[N - 32 - skip..][..32]);
        u8x32::from_slice(simd, &parts[skip..][..32]) ^ partners.reverse()
    }

    #[inline(always)]
    fn strike<S: Simd>(&self, simd: S, wanted: &mut Page, marks: &mut [u8]) {
        let bits = u8x32::from_fn(simd, |lane| 1 << (lane % 8));
        let lower = u8x32::block_splat(u8x16::load_array(simd, wanted.halves[0]));
        let upper = u8x32::block_splat(u8x16::load_array(simd, wanted.halves[1]));
        let (mut hits, mut busy) = ([0; STRETCH / 32], 0u32);
        for (vector, hits) in hits.iter_mut().enumerate().take(N / 32) {
            let (low, high) = self.vectors(simd, 32 * vector);
            let column = low & 15;
            let (below, above) =
                (lower.swizzle_dyn_within_blocks(column), upper.swizzle_dyn_within_blocks(column));
            let rows = low.cast_signed().simd_lt(0).select(above, below);
            let bit = bits.swizzle_dyn_within_blocks(low >> 4);
            *hits = ((rows & bit).simd_eq(bit) & high.simd_eq(wanted.high)).to_bitmask() as u32;
            busy |= u32::from(*hits != 0) << vector;
        }
        while busy != 0 {
            let vector = busy.trailing_zeros() as usize % hits.len();
            let place = 32 * vector + hits[vector].trailing_zeros() as usize;
            let found = self.low.0[place] ^ self.low.1[N - 1 - place];
            wanted.remove(found);
            marks[usize::from(found)] = 1;
            hits[vector] &= hits[vector] - 1;
            busy ^= u32::from(hits[vector] == 0) << vector;
        }
    }
}
