//! The indices of recent common heaps as planes of bits, and the kernel that reads options off them.
//!
//! Plane p has a byte for each heap, with bit b set if its index is 8p + b. A byte a heap lets a
//! load start at any heap. To xor all indices with x, go to plane p xor (x / 8), and shuffle the
//! bits of each byte by x % 8.

use fearless_simd::{prelude::*, u8x16, u8x64};
use pilewise_budget::{Budget, Lease};

use super::BLOCK;

/// One plane of one block, in registers.
pub(super) type Lanes<S> = [u8x64<S>; BLOCK / 64];

/// For each plane, the options of each heap of a block.
pub(super) type Cover = Vec<[u8; BLOCK]>;

/// Each heap n has the option of index `index(n - distance) xor index`, if that heap is common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offset {
    pub(super) index: u32,
    pub(super) distance: usize,
}

/// Offsets that are read in one go, as places in the window.
#[derive(Debug)]
pub(super) struct Bundle {
    index: u32,
    places: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Window {
    bytes: Vec<u8>,
    stride: usize,
    /// How far back from the newest block a load may reach.
    history: usize,
    /// The place of the next heap in each plane.
    end: usize,
    lease: Lease,
}

impl Window {
    /// A window with no common heap in it yet.
    pub(super) fn new(planes: usize, history: usize, budget: &Budget) -> Option<Self> {
        let stride = (history + history / 4 + 32 * BLOCK).next_multiple_of(64);
        let lease = budget.lease((planes * stride) as u64).ok()?;
        Some(Self { bytes: vec![0; planes * stride], stride, history, end: history, lease })
    }

    pub(super) fn copy(&self, budget: &Budget) -> Option<Self> {
        let lease = budget.lease(self.lease.bytes()).ok()?;
        Some(Self { bytes: self.bytes.clone(), lease, ..*self })
    }

    pub(super) fn planes(&self) -> usize {
        self.bytes.len() / self.stride
    }

    /// For [`Window::cover`]: a bundle for each index. No offset may reach past the history.
    pub(super) fn bundles(&self, offsets: &[Offset]) -> Vec<Bundle> {
        bundle(offsets.iter().map(|offset| (offset.index, self.history - offset.distance)))
    }

    /// For [`Window::newest_options`]: what the offsets within reach give to plane `target`, in
    /// a bundle for each shuffle.
    pub(super) fn bundles_into(&self, target: usize, offsets: &[Offset]) -> Vec<Bundle> {
        bundle(offsets.iter().filter_map(|offset| {
            let source =
                Some(target ^ (offset.index / 8) as usize).filter(|&source| source < self.planes())?;
            Some((offset.index % 8, source * self.stride + self.history.checked_sub(offset.distance)?))
        }))
    }

    /// Indices beyond the planes are left out.
    #[inline(always)]
    pub(super) fn append(&mut self, indices: &[u32; BLOCK]) {
        if self.end + BLOCK > self.stride {
            for plane in self.bytes.chunks_exact_mut(self.stride) {
                plane.copy_within(self.end - self.history..self.end, 0);
            }
            self.end = self.history;
        }
        let (mut homes, mut bits) = ([0; BLOCK], [0; BLOCK]);
        for ((home, bit), index) in homes.iter_mut().zip(&mut bits).zip(indices) {
            (*home, *bit) = ((index / 8).min(255) as u8, (1u32 << (index % 8)) as u8);
        }
        for (number, plane) in self.bytes.chunks_exact_mut(self.stride).enumerate() {
            for ((byte, home), bit) in plane[self.end..][..BLOCK].iter_mut().zip(homes).zip(bits) {
                *byte = if home == number as u8 { bit } else { 0 };
            }
        }
        self.end += BLOCK;
    }

    /// Adds the options through `bundles` to the cover of the block `ahead` heaps past the next.
    #[inline(always)]
    pub(super) fn cover<S: Simd>(&self, simd: S, ahead: usize, bundles: &[Bundle], cover: &mut Cover) {
        // One plane at a time, so that it stays in the first-level cache.
        for (source, plane) in self.bytes.chunks_exact(self.stride).enumerate() {
            let past = &plane[self.end + ahead - self.history..self.end];
            for bundle in bundles {
                let Some(target) = cover.get_mut(source ^ (bundle.index / 8) as usize) else { continue };
                let options = gather(simd, past, bundle);
                for (bytes, options) in target.as_chunks_mut::<64>().0.iter_mut().zip(&options) {
                    (u8x64::load_array_ref(simd, bytes) | *options).store_array(bytes);
                }
            }
        }
    }

    /// The options that the newest block has through `bundle`.
    #[inline(always)]
    pub(super) fn newest_options<S: Simd>(&self, simd: S, bundle: &Bundle) -> Lanes<S> {
        gather(simd, &self.bytes[self.end - BLOCK - self.history..], bundle)
    }
}

fn bundle(places: impl Iterator<Item = (u32, usize)>) -> Vec<Bundle> {
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    let bundle = |same: &[(u32, usize)]| Bundle {
        index: same[0].0,
        places: same.iter().map(|&(_, place)| place as u32).collect(),
    };
    places.chunk_by(|a, b| a.0 == b.0).map(bundle).collect()
}

#[inline(always)]
fn gather<S: Simd>(simd: S, bytes: &[u8], bundle: &Bundle) -> Lanes<S> {
    let mut lanes = [u8x64::splat(simd, 0); BLOCK / 64];
    for &place in &bundle.places {
        let block = &bytes[place as usize..place as usize + BLOCK];
        for (number, lane) in lanes.iter_mut().enumerate() {
            *lane |= u8x64::from_slice(simd, &block[64 * number..][..64]);
        }
    }
    let [low, high] = &SHUFFLES[bundle.index as usize % 8];
    let low = u8x64::block_splat(u8x16::load_array_ref(simd, low));
    let high = u8x64::block_splat(u8x16::load_array_ref(simd, high));
    for lane in &mut lanes {
        *lane = low.swizzle_dyn_within_blocks(*lane & 15) | high.swizzle_dyn_within_blocks(*lane >> 4);
    }
    lanes
}

/// `SHUFFLES[x][half][nibble]`: that half of a byte, with each bit b moved to b xor x.
const SHUFFLES: [[[u8; 16]; 2]; 8] = {
    let mut table = [[[0; 16]; 2]; 8];
    let mut entry = 0;
    while entry < 8 * 8 * 16 {
        let (xor, bit, nibble) = (entry / 128, entry / 16 % 8, entry % 16);
        table[xor][bit / 4][nibble] |= (nibble as u8 >> (bit % 4) & 1) << (bit ^ xor);
        entry += 1;
    }
    table
};
