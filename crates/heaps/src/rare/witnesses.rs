//! The check of a guessed block: each rare value below a heap's own must be one of its options.
//!
//! A common small part gives each heap of the block a rare option. Some parts are tried for the
//! whole block at once, and the stragglers are left to the caller. Which parts do well can't be
//! told from how often values occur, as heaps are far from independent. So they are learnt from
//! the stragglers.

use std::collections::BinaryHeap;

use fearless_simd::{prelude::*, u8x64};

use super::BLOCK;
use super::window::{Bundle, Offset, Window};

/// How many stragglers a plane learns from at a time.
const SAMPLE: usize = 256;
/// Settling one straggler takes about as long as trying so many parts on a block.
const STRAGGLER_COST: usize = 24;

/// What has been learnt, for each plane of rare indices. It holds for as long as the classes do.
#[derive(Debug, Default)]
pub(super) struct Witnesses {
    planes: Vec<Plane>,
    blocks: usize,
}

#[derive(Debug, Default)]
struct Plane {
    parts: Vec<Offset>,
    /// The parts, as places in the window in use.
    bundles: Vec<Bundle>,
    /// Some witnesses of each straggler in the sample.
    sample: Vec<Vec<Offset>>,
    sampled_since: usize,
    rounds: u32,
    /// How many stragglers to pass over before the next sample: learning pays less and less.
    pause: usize,
}

impl Witnesses {
    pub(super) fn move_to(&mut self, window: &Window) {
        for (target, plane) in self.planes.iter_mut().enumerate() {
            plane.bundles = window.bundles_into(target, &plane.parts);
        }
    }

    /// How many parts are tried for a block.
    pub(super) fn size(&self) -> usize {
        self.planes.iter().map(|plane| plane.parts.len()).sum()
    }

    /// Lists each (place, rare index) of the newest block that is still without a witness.
    /// The heap at place j needs the indices below `needs[j]`.
    #[inline(always)]
    pub(super) fn stragglers<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        needs: &[u32; BLOCK],
        stragglers: &mut Vec<(usize, u32)>,
    ) {
        self.blocks += 1;
        let count = needs.iter().fold(0, |most, &need| need.max(most)).div_ceil(8) as usize;
        if count > self.planes.len() {
            self.planes.resize_with(count, Plane::default);
        }
        let (mut whole, mut partial) = ([0; BLOCK], [0; BLOCK]);
        for place in 0..BLOCK {
            whole[place] = (needs[place] / 8) as u16;
            partial[place] = ((1u32 << (needs[place] % 8)) - 1) as u8;
        }
        for (target, plane) in (0..).zip(&self.planes[..count]) {
            let mut missing = [0; BLOCK];
            for place in 0..BLOCK {
                let some = if whole[place] == target { partial[place] } else { 0 };
                missing[place] = if whole[place] > target { u8::MAX } else { some };
            }
            for bundle in &plane.bundles {
                let found = window.newest_options(simd, bundle);
                for (bytes, found) in missing.as_chunks_mut::<64>().0.iter_mut().zip(&found) {
                    (u8x64::load_array_ref(simd, bytes) & !*found).store_array(bytes);
                }
            }
            for (number, bytes) in missing.as_chunks::<64>().0.iter().enumerate() {
                let mut lanes = u8x64::load_array_ref(simd, bytes).simd_gt(0).to_bitmask();
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize;
                    let mut bits = bytes[lane];
                    while bits != 0 {
                        stragglers.push((64 * number + lane, 8 * u32::from(target) + bits.trailing_zeros()));
                        bits &= bits - 1;
                    }
                    lanes &= lanes - 1;
                }
            }
        }
    }

    /// Whether the witnesses of a straggler that lacks this index should be given to `learn`.
    #[inline]
    pub(super) fn is_curious(&mut self, index: u32) -> bool {
        let pause = &mut self.planes[index as usize / 8].pause;
        *pause = pause.saturating_sub(1);
        *pause == 0
    }

    pub(super) fn learn(&mut self, index: u32, witnesses: Vec<Offset>, window: &Window) {
        let target = index as usize / 8;
        let plane = &mut self.planes[target];
        if plane.sample.is_empty() {
            plane.sampled_since = self.blocks;
        }
        plane.sample.push(witnesses);
        if plane.sample.len() == SAMPLE {
            let least = ((self.blocks - plane.sampled_since) / STRAGGLER_COST).max(2);
            plane.parts.extend(greedy_cover(&std::mem::take(&mut plane.sample), least));
            plane.parts.sort_unstable();
            plane.parts.dedup();
            plane.bundles = window.bundles_into(target, &plane.parts);
            plane.rounds += 1;
            plane.pause = (SAMPLE << (plane.rounds / 2).min(20)) - SAMPLE;
        }
    }
}

/// Picks the part that settles the most stragglers, for as long as that is `least` or more.
fn greedy_cover(sample: &[Vec<Offset>], least: usize) -> Vec<Offset> {
    let pairs = sample
        .iter()
        .enumerate()
        .flat_map(|(straggler, parts)| parts.iter().map(move |&part| (part, straggler)));
    let mut pairs: Vec<(Offset, usize)> = pairs.collect();
    pairs.sort_unstable_by_key(|(part, _)| (part.distance as u64) << 32 | u64::from(part.index));
    let worthy = pairs.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() >= least);
    let entry = |same: &[(Offset, usize)]| {
        (same.len(), same[0].0, same.iter().map(|pair| pair.1).collect::<Vec<_>>())
    };
    let mut queue: BinaryHeap<_> = worthy.map(entry).collect();
    let mut settled = vec![false; sample.len()];
    let mut chosen = Vec::new();
    // A count only ever falls, so one that is still right when it comes to the top is the greatest.
    while let Some((count, part, mut stragglers)) = queue.pop() {
        stragglers.retain(|&straggler| !settled[straggler]);
        if stragglers.len() == count {
            stragglers.iter().for_each(|&straggler| settled[straggler] = true);
            chosen.push(part);
        } else if stragglers.len() >= least {
            queue.push((stragglers.len(), part, stragglers));
        }
    }
    chosen
}
