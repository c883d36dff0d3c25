//! The least missing common value of each heap of a block, given its options from earlier blocks.
//!
//! What is left are the offsets that reach into the block itself. Those of a step or more are
//! worked out for a step of heaps at once, and only the nearest go heap by heap.

use super::BLOCK;
use super::classes::{Classes, NO_INDEX};
use super::window::{Cover, Offset};
use crate::values::Values;

const STEP: usize = 8;

#[derive(Debug)]
pub(super) struct Guesser {
    classes: Classes,
    /// All offsets, nearest first.
    offsets: Vec<Offset>,
    /// How many are nearer than a step, and nearer than a block.
    within: (usize, usize),
    /// So many are nearer than the window is long. The rest are read from the table.
    windowed: usize,
    /// The indices of the last block, and of this one.
    recent: [u32; 2 * BLOCK],
    /// `words[w][j]` has a bit for each of the indices from 32 w on that heap j has as an option.
    words: Vec<[u32; BLOCK]>,
}

#[inline(always)]
fn bit(place: u32) -> u32 {
    1u32.checked_shl(place).unwrap_or(0)
}

/// The indices of the heaps from `start` on.
#[inline(always)]
pub(super) fn read_indices(classes: Classes, values: &Values, start: usize) -> [u32; BLOCK] {
    let mut indices = [0; BLOCK];
    values.read(start, &mut indices);
    for (place, value) in indices.iter_mut().enumerate() {
        *value = classes.common_index(*value, start + place);
    }
    if start == 0 {
        indices[0] = NO_INDEX;
    }
    indices
}

impl Guesser {
    pub(super) fn new(classes: Classes, offsets: Vec<Offset>, history: usize, values: &Values) -> Self {
        let nearer = |distance| offsets.partition_point(|offset| offset.distance < distance);
        let (within, windowed) = ((nearer(STEP), nearer(BLOCK)), nearer(history + 1));
        let mut recent = [NO_INDEX; 2 * BLOCK];
        recent[BLOCK..].copy_from_slice(&read_indices(classes, values, values.len() - BLOCK));
        Self { classes, offsets, within, windowed, recent, words: Vec::new() }
    }

    /// The offsets that the cover must account for.
    pub(super) fn far_offsets(&self) -> &[Offset] {
        &self.offsets[self.within.1..self.windowed]
    }

    /// The indices of the next block, if none of its heaps is rare.
    #[inline(always)]
    pub(super) fn guess(&mut self, cover: &Cover, values: &Values) -> [u32; BLOCK] {
        self.recent.copy_within(BLOCK.., 0);
        self.load(cover, values);
        let (nearest, near) = self.offsets[..self.within.1].split_at(self.within.0);
        for step in (0..BLOCK).step_by(STEP) {
            for (base, word) in (0..).step_by(32).zip(&mut self.words) {
                let mut options = [0; STEP];
                options.copy_from_slice(&word[step..step + STEP]);
                for offset in near {
                    let sources = &self.recent[(BLOCK + step - offset.distance) % (2 * BLOCK)..][..STEP];
                    for (options, source) in options.iter_mut().zip(sources) {
                        *options |= bit(source ^ (offset.index ^ base));
                    }
                }
                word[step..step + STEP].copy_from_slice(&options);
            }
            for place in step..step + STEP {
                let mut index = None;
                for (base, word) in (0..).step_by(32).zip(&self.words) {
                    let mut options = word[place];
                    if options == u32::MAX {
                        continue;
                    }
                    for offset in nearest {
                        let source = self.recent[(BLOCK + place - offset.distance) % (2 * BLOCK)];
                        options |= bit(source ^ (offset.index ^ base));
                    }
                    if options != u32::MAX {
                        index = Some(base + options.trailing_ones());
                        break;
                    }
                }
                self.recent[BLOCK + place] = index.unwrap_or_else(|| self.beyond_cover(place, values));
            }
        }
        std::array::from_fn(|place| self.recent[BLOCK + place])
    }

    /// Turns planes into words. Indices past the last plane count as options, so they are never chosen.
    #[inline(always)]
    fn load(&mut self, cover: &Cover, values: &Values) {
        self.words.resize(cover.len().div_ceil(4), [0; BLOCK]);
        for (word, planes) in self.words.iter_mut().zip(cover.chunks(4)) {
            word.fill(u32::MAX.checked_shl(8 * planes.len() as u32).unwrap_or(0));
            for (number, plane) in planes.iter().enumerate() {
                word.iter_mut().zip(plane).for_each(|(bits, &byte)| *bits |= u32::from(byte) << (8 * number));
            }
        }
        for offset in &self.offsets[self.windowed..] {
            let sources = read_indices(self.classes, values, values.len() - offset.distance);
            for (base, word) in (0..).step_by(32).zip(&mut self.words) {
                word.iter_mut()
                    .zip(sources)
                    .for_each(|(bits, source)| *bits |= bit(source ^ offset.index ^ base));
            }
        }
    }

    /// The least missing index, one offset at a time, for a heap that has all those of the cover.
    #[cold]
    fn beyond_cover(&self, place: usize, values: &Values) -> u32 {
        let mut is_option = vec![false; self.offsets.len()];
        for offset in &self.offsets {
            let source = (BLOCK + place).checked_sub(offset.distance).map_or_else(
                || {
                    let heap = values.len() + place - offset.distance;
                    self.classes.common_index(values.get(heap), heap)
                },
                |recent| self.recent[recent],
            );
            if let Some(mark) = is_option.get_mut((source ^ offset.index) as usize) {
                *mark = true;
            }
        }
        is_option.iter().take_while(|&&mark| mark).count() as u32
    }
}
