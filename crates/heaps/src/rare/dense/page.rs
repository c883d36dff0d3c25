//! The kernel that looks for up to 256 values at once among the splits of a chunk.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::mirror::{CHUNK, Chunk};
use crate::values::Values;

/// The low and the high bytes of the values of a chunk's worth of heaps.
type Bytes<'a> = [&'a [u8; CHUNK]; 2];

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
        for (number, (parts, (low, high))) in
            chunks.iter().zip(low.iter().rev().zip(high.iter().rev())).enumerate()
        {
            if self.strike_chunk::<S, WIDE>(simd, parts.0.each_ref(), [low, high]) && self.is_empty() {
                return number + 1;
            }
        }
        chunks.len()
    }

    /// Removes the xor of each part and its partner, and says whether any was there. Unless the
    /// values are `WIDE`, the high bytes are not read.
    #[inline(always)]
    fn strike_chunk<S: Simd, const WIDE: bool>(&mut self, simd: S, parts: Bytes, partners: Bytes) -> bool {
        let bits = u8x32::from_fn(simd, |lane| 1 << (lane % 8));
        let lower = u8x32::block_splat(u8x16::load_array_ref(simd, &self.halves[0]));
        let upper = u8x32::block_splat(u8x16::load_array_ref(simd, &self.halves[1]));
        let mut any = u8x32::splat(simd, 0);
        let mut hits = [any; CHUNK / 32];
        for (vector, hits) in hits.iter_mut().enumerate() {
            let low = xor(simd, parts[0], partners[0], vector);
            *hits = column(lower, upper, low) & bits.swizzle_dyn_within_blocks(low >> 4);
            if WIDE {
                let on_page = xor(simd, parts[1], partners[1], vector).simd_eq(self.high);
                *hits = on_page.select(*hits, u8x32::splat(simd, 0));
            }
            any |= *hits;
        }
        if any.simd_eq(0).all_true() {
            return false;
        }
        let mut words = [0; CHUNK / 64];
        let mut busy = 0u32;
        for (number, (word, pair)) in words.iter_mut().zip(hits.as_chunks::<2>().0).enumerate() {
            *word = !(pair[0].simd_eq(0).to_bitmask() | pair[1].simd_eq(0).to_bitmask() << 32);
            busy |= u32::from(*word != 0) << number;
        }
        // One loop for all the words, as the end of each would be hard to predict.
        while busy != 0 {
            let number = busy.trailing_zeros() as usize % words.len();
            let place = (64 * number + words[number].trailing_zeros() as usize) % CHUNK;
            self.remove(parts[0][place] ^ partners[0][place]);
            words[number] &= words[number] - 1;
            busy ^= u32::from(words[number] == 0) << number;
        }
        true
    }
}

/// The byte of the page that has the bit of each value.
#[inline(always)]
fn column<S: Simd>(lower: u8x32<S>, upper: u8x32<S>, low: u8x32<S>) -> u8x32<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = low.simd.level().as_avx2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn shuffle(avx2: Avx2, table: [u8; 32], indices: [u8; 32]) -> [u8; 32] {
                let (table, indices) = (u8x32::load_array(avx2, table), u8x32::load_array(avx2, indices));
                let bytes: u8x32<_> =
                    std::arch::x86_64::_mm256_shuffle_epi8(table.into(), indices.into()).simd_into(avx2);
                bytes.to_array()
            }
        );
        // This shuffle reads the low nibble of an index, and gives 0 where its top bit is set.
        let below = shuffle(avx2, lower.to_array(), low.to_array());
        let above = shuffle(avx2, upper.to_array(), (low ^ 128).to_array());
        return u8x32::load_array(low.simd, below) | u8x32::load_array(low.simd, above);
    }
    let (below, above) =
        (lower.swizzle_dyn_within_blocks(low & 15), upper.swizzle_dyn_within_blocks(low & 15));
    low.cast_signed().simd_lt(0).select(above, below)
}

#[inline(always)]
fn xor<S: Simd>(simd: S, parts: &[u8; CHUNK], partners: &[u8; CHUNK], vector: usize) -> u8x32<S> {
    u8x32::from_slice(simd, &parts[32 * vector..][..32])
        ^ u8x32::from_slice(simd, &partners[32 * vector..][..32])
}
