//! The kernel that looks for up to 256 values at once among the splits of a chunk.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x64};

use super::mirror::{CHUNK, Chunk};
use crate::values::Values;

/// So many chunks are sifted against one state of the page.
const GROUP: usize = if cfg!(test) { 2 } else { 8 };
const VECTORS: usize = GROUP * CHUNK / 64;

/// A set of values that share a high byte, laid out for look-up by byte shuffles.
#[derive(Debug)]
pub(super) struct Page {
    high: u8,
    /// Bit h of `halves[t][l]` stands for the low byte 128 t + 16 h + l.
    halves: [[u8; 16]; 2],
}

impl Page {
    /// The values whose mark is 0. The others have 1.
    #[inline(always)]
    pub(super) fn unmarked<S: Simd>(simd: S, high: u8, marks: &[u8; 256]) -> Self {
        let mut halves = [[0; 16]; 2];
        for (half, marks) in halves.iter_mut().zip(marks.as_chunks::<128>().0) {
            let mut marked = u8x16::splat(simd, 0);
            for row in marks.as_chunks().0.iter().rev() {
                marked = marked + marked + u8x16::load_array_ref(simd, row);
            }
            *half = (!marked).to_array();
        }
        Self { high, halves }
    }

    fn least(&self) -> Option<usize> {
        let (half, columns) = self.halves.iter().enumerate().find(|(_, columns)| **columns != [0; 16])?;
        let row = columns.iter().fold(0, |rows, column| rows | column).trailing_zeros() as usize;
        let column = columns.iter().position(|column| column >> row & 1 == 1)?;
        Some(256 * usize::from(self.high) + 128 * half + 16 * row + column)
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, low: u8) {
        self.halves[usize::from(low >> 7)][usize::from(low & 15)] &= !(1 << (low >> 4 & 7));
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.halves == [[0; 16]; 2]
    }

    pub(super) fn pop_least(&mut self) -> Option<usize> {
        self.least().inspect(|&value| self.remove(value as u8))
    }

    /// Removes the values of the splits with a part in `chunks`. The partner of the first part is
    /// `partner`. Returns how many chunks it went through.
    pub(super) fn strike(
        &mut self,
        level: Level,
        chunks: &[Chunk],
        values: &Values,
        partner: usize,
    ) -> usize {
        let partners = partner + 1 - chunks.len() * CHUNK..partner + 1;
        let mut slices = values.slices().iter().map(|slice| slice[partners.clone()].as_chunks().0);
        match (slices.next(), slices.next()) {
            (Some(low), Some(high)) => {
                dispatch!(level, simd => self.strike_chunks::<_, true>(simd, chunks, low, high))
            }
            (Some(low), None) if self.high == 0 => {
                dispatch!(level, simd => self.strike_chunks::<_, false>(simd, chunks, low, low))
            }
            // Values of one byte have no xor on a higher page.
            _ => 0,
        }
    }

    #[inline(always)]
    fn strike_chunks<S: Simd, const WIDE: bool>(
        &mut self,
        simd: S,
        chunks: &[Chunk],
        low: &[[u8; CHUNK]],
        high: &[[u8; CHUNK]],
    ) -> usize {
        let (mut read, mut marks, mut hits) = (0, [0; 256], [0; VECTORS]);
        for (parts, (low, high)) in chunks.chunks(GROUP).zip(low.rchunks(GROUP).zip(high.rchunks(GROUP))) {
            read += parts.len();
            let busy = self.sift::<S, WIDE>(simd, parts, low, high, &mut hits);
            if busy == 0 {
                continue;
            }
            each_hit(busy, &mut hits, |split| {
                let (chunk, place) = (split / CHUNK, split % CHUNK);
                marks[usize::from(parts[chunk].0[0][place] ^ low[low.len() - 1 - chunk][place])] = 1;
            });
            let unmarked = Self::unmarked(simd, self.high, &marks).halves;
            for (own, other) in self.halves.as_flattened_mut().iter_mut().zip(unmarked.as_flattened()) {
                *own &= other;
            }
            if self.is_empty() {
                break;
            }
        }
        read
    }

    /// Writes the lanes of each vector whose split has a value on the page, and gives a bit for each vector with any.
    /// Unless the values are `WIDE`, the high bytes are not read.
    #[inline(always)]
    fn sift<S: Simd, const WIDE: bool>(
        &self,
        simd: S,
        parts: &[Chunk],
        low: &[[u8; CHUNK]],
        high: &[[u8; CHUNK]],
        hits: &mut [u64; VECTORS],
    ) -> u64 {
        let bits = u8x64::from_fn(simd, |lane| 1 << (lane % 8));
        let lower = !u8x64::block_splat(u8x16::load_array_ref(simd, &self.halves[0]));
        let upper = !u8x64::block_splat(u8x16::load_array_ref(simd, &self.halves[1]));
        let (page, mut busy) = (u8x64::splat(simd, self.high), 0);
        for chunk in (0..parts.len().min(GROUP)).rev() {
            let (Chunk(parts), low, high) =
                (&parts[chunk], &low[low.len() - 1 - chunk], &high[high.len() - 1 - chunk]);
            for vector in (0..CHUNK / 64).rev() {
                let low = xor(simd, &parts[0], low, vector);
                let mut misses = column(lower, upper, low) & bits.swizzle_dyn_within_blocks(low >> 4);
                if WIDE {
                    misses |= xor(simd, &parts[1], high, vector) ^ page;
                }
                let lanes = misses.simd_eq(0).to_bitmask();
                hits[chunk * CHUNK / 64 + vector] = lanes;
                busy = 2 * busy + u64::from(lanes != 0);
            }
        }
        busy
    }
}

/// Visits each split that hit, by its place in the group. Where hits fall is hard to predict, so each round
/// takes one from every vector that has any left.
#[inline(always)]
fn each_hit(mut busy: u64, hits: &mut [u64; VECTORS], mut visit: impl FnMut(usize)) {
    while busy != 0 {
        let mut round = std::mem::take(&mut busy);
        while round != 0 {
            let vector = round.trailing_zeros() as usize % VECTORS;
            let lanes = hits[vector];
            visit(64 * vector + lanes.trailing_zeros() as usize % 64);
            hits[vector] = lanes & lanes.wrapping_sub(1);
            busy |= u64::from(hits[vector] != 0) << vector;
            round &= round - 1;
        }
    }
}

/// The byte of the page that has the bit of each value.
#[inline(always)]
fn column<S: Simd>(lower: u8x64<S>, upper: u8x64<S>, low: u8x64<S>) -> u8x64<S> {
    #[cfg(target_arch = "x86_64")]
    if let (Some(below), Some(above)) = (shuffle(lower, low), shuffle(upper, low ^ 128)) {
        return below | above;
    }
    let (below, above) =
        (lower.swizzle_dyn_within_blocks(low & 15), upper.swizzle_dyn_within_blocks(low & 15));
    low.cast_signed().simd_lt(0).select(above, below)
}

/// The processor's own shuffle, which reads the low nibble of an index, and gives 0 where its top bit is set.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn shuffle<S: Simd>(table: u8x64<S>, indices: u8x64<S>) -> Option<u8x64<S>> {
    use std::arch::x86_64::{_mm256_shuffle_epi8, _mm512_shuffle_epi8};

    use fearless_simd::u8x32;
    fearless_simd::kernel!(
        #[inline(always)]
        fn whole(avx512: Avx512, table: [u8; 64], indices: [u8; 64]) -> [u8; 64] {
            let (table, indices) = (u8x64::load_array(avx512, table), u8x64::load_array(avx512, indices));
            u8x64::simd_from(avx512, _mm512_shuffle_epi8(table.into(), indices.into())).to_array()
        }
    );
    fearless_simd::kernel!(
        #[inline(always)]
        fn by_halves(avx2: Avx2, table: [u8; 64], indices: [u8; 64]) -> [u8; 64] {
            let (table, indices) =
                (u8x64::load_array(avx2, table).split(), u8x64::load_array(avx2, indices).split());
            let first = u8x32::simd_from(avx2, _mm256_shuffle_epi8(table.0.into(), indices.0.into()));
            first
                .combine(u8x32::simd_from(avx2, _mm256_shuffle_epi8(table.1.into(), indices.1.into())))
                .to_array()
        }
    );
    let (simd, table, indices) = (table.simd, table.to_array(), indices.to_array());
    let bytes = match simd.level().as_avx512() {
        Some(avx512) => whole(avx512, table, indices),
        None => by_halves(simd.level().as_avx2()?, table, indices),
    };
    Some(u8x64::load_array(simd, bytes))
}

#[inline(always)]
fn xor<S: Simd>(simd: S, parts: &[u8; CHUNK], partners: &[u8; CHUNK], vector: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &parts[64 * vector..][..64])
        ^ u8x64::from_slice(simd, &partners[64 * vector..][..64])
}
