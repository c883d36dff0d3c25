//! The check of a guessed block: each rare value below a heap's own must be one of its options.
//!
//! A common small part gives each heap of the block a rare option. The parts most likely to give
//! the values wanted are tried for the whole block, and the few stragglers are left to the caller.

use fearless_simd::{prelude::*, u8x32};

use super::BLOCK;
use super::window::{Bundle, Offset, Window};

/// How many parts are tried between two looks at what is still missing.
const BATCH: usize = 12;
/// Settling one straggler takes about as long as trying so many parts.
const STRAGGLER_COST: f32 = 40.0;
/// What a batch costs besides its parts.
const BATCH_COST: usize = 4;

/// For each plane of rare indices, the parts to try, in order.
#[derive(Debug)]
pub(super) struct Witnesses(Vec<Vec<Bundle>>);

impl Witnesses {
    /// `share[i]` of recent heaps had the common index i, and `wanted[i]` needed the rare index i.
    /// Both come in whole planes. The plan is greedy, and takes heaps to be independent.
    pub(super) fn plan(parts: &[Offset], share: &[f32], wanted: &[f32]) -> Self {
        let by_index = super::window::bundle(parts);
        let plane = |(target, wanted): (usize, &[f32])| {
            // For each index of a part: its unused parts, and the chance that one misses each rare index.
            let mut stock: Vec<(u32, &[usize], [f32; 8])> = by_index
                .iter()
                .filter_map(|bundle| {
                    let shares = share.chunks_exact(8).nth(target ^ (bundle.index / 8) as usize)?;
                    let misses = std::array::from_fn(|bit| 1.0 - shares[bit ^ bundle.index as usize % 8]);
                    Some((bundle.index, bundle.distances.as_slice(), misses))
                })
                .collect();
            plan_plane(&mut stock, std::array::from_fn(|bit| wanted[bit] * BLOCK as f32))
        };
        Self(wanted.chunks_exact(8).enumerate().map(plane).collect())
    }

    /// How many parts may be tried for a block.
    pub(super) fn size(&self) -> usize {
        self.0.iter().flatten().map(|batch| batch.distances.len() + BATCH_COST).sum()
    }

    /// Lists each (place, rare index) of the newest block that is still without a witness.
    /// The heap at place j needs the indices below `needs[j]`.
    #[inline(always)]
    pub(super) fn stragglers<S: Simd>(
        &self,
        simd: S,
        window: &Window,
        needs: &[u32; BLOCK],
        stragglers: &mut Vec<(usize, u32)>,
    ) {
        let most = needs.iter().fold(0, |most, &need| need.max(most));
        let (mut whole, mut partial) = ([0; BLOCK], [0; BLOCK]);
        for ((whole, partial), need) in whole.iter_mut().zip(&mut partial).zip(needs) {
            (*whole, *partial) = ((need / 8) as u16, ((1u32 << (need % 8)) - 1) as u8);
        }
        for target in 0..most.div_ceil(8) as u16 {
            let mut missing = [0; BLOCK];
            for ((missing, whole), partial) in missing.iter_mut().zip(whole).zip(partial) {
                *missing = if whole > target { u8::MAX } else { u8::from(whole == target) * partial };
            }
            let mut any_missing = true;
            for batch in self.0.get(usize::from(target)).into_iter().flatten() {
                let mut all = u8x32::splat(simd, 0);
                let found = window.newest_options(simd, target.into(), batch);
                for (bytes, found) in missing.chunks_exact_mut(32).zip(found) {
                    let left = u8x32::from_slice(simd, bytes) & !found;
                    left.store_slice(bytes);
                    all |= left;
                }
                any_missing = all.simd_eq(0).any_false();
                if !any_missing {
                    break;
                }
            }
            if any_missing {
                list_bits(&missing, 8 * u32::from(target), stragglers);
            }
        }
    }
}

fn list_bits(missing: &[u8; BLOCK], base: u32, stragglers: &mut Vec<(usize, u32)>) {
    for (number, bytes) in missing.as_chunks::<8>().0.iter().enumerate() {
        let mut bits = u64::from_le_bytes(*bytes);
        while bits != 0 {
            let bit = bits.trailing_zeros();
            stragglers.push((8 * number + bit as usize / 8, base + bit % 8));
            bits &= bits - 1;
        }
    }
}

/// `missing` is how many heaps of a block are expected to lack each of the plane's indices.
fn plan_plane(stock: &mut [(u32, &[usize], [f32; 8])], mut missing: [f32; 8]) -> Vec<Bundle> {
    let hits =
        |misses: [f32; 8], parts: &[usize]| misses.map(|miss| 1.0 - miss.powi(parts.len().min(BATCH) as i32));
    let mut next_hits: Vec<[f32; 8]> = stock.iter().map(|&(_, parts, misses)| hits(misses, parts)).collect();
    let mut batches = Vec::new();
    loop {
        let worth = |choice: usize| {
            let found: f32 = missing.iter().zip(next_hits[choice]).map(|(missing, hit)| missing * hit).sum();
            found * STRAGGLER_COST / (stock[choice].1.len().min(BATCH) + BATCH_COST) as f32
        };
        let best = (0..stock.len()).map(|choice| (worth(choice), choice)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, choice)) = best.filter(|&(worth, _)| worth > 1.0) else { return batches };
        let (index, parts, misses) = &mut stock[choice];
        let (taken, left) = parts.split_at(parts.len().min(BATCH));
        batches.push(Bundle { index: *index, distances: taken.to_vec() });
        missing.iter_mut().zip(next_hits[choice]).for_each(|(missing, hit)| *missing *= 1.0 - hit);
        (*parts, next_hits[choice]) = (left, hits(*misses, left));
    }
}
