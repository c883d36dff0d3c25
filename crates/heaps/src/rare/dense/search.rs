//! The search for the least value that a heap lacks, which can be left and taken up again.
//!
//! A move is near if it leaves a heap of the batch, and far if not. At first most far splits have a
//! new value, so those of the opening are marked one by one. Then each page of values in turn goes
//! through the other chunks, until it is empty or has passed them all.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};

use super::mirror::{CHUNK, Chunk};
use super::page::Page;
use crate::HeapGame;
use crate::rare::Moves;
use crate::rare::scan::{Marks, Splits};
use crate::values::Values;

/// The split amounts take turns of so many chunks: one may have early what another has not at all.
/// The bytes of a turn fit the first-level cache.
const TURN: usize = if cfg!(test) { 3 } else { 16 };

/// What the searches of a batch read.
pub(super) struct Past<'a> {
    pub(super) moves: &'a Moves,
    pub(super) game: &'a HeapGame,
    pub(super) values: &'a Values,
    pub(super) mirror: &'a [Chunk],
    pub(super) batch: Batch,
}

impl Past<'_> {
    /// The chunks after the opening that hold only smaller parts of `rest`.
    fn sifted_chunks(&self, rest: usize) -> Range<usize> {
        let whole = (self.game.widest_split(rest) + 1) / CHUNK;
        self.batch.opening.min(whole)..whole
    }
}

#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub(super) first_heap: usize,
    /// How many chunks are marked split by split: one at least, which has all near splits.
    pub(super) opening: usize,
    /// A power of two above every value, in whole pages.
    pub(super) bound: usize,
}

impl Batch {
    /// The splits of `rest` are far from this part on.
    fn first_far_part(self, rest: usize) -> usize {
        rest.saturating_sub(self.first_heap) + 1
    }

    /// The heaps that the near and the far takes leave.
    fn left_by_takes(self, moves: &Moves, heap: usize) -> [impl Iterator<Item = usize>; 2] {
        let takes = &moves.takes[..moves.takes.partition_point(|&amount| amount < heap)];
        let (near, far) = takes.split_at(takes.partition_point(|amount| heap - amount >= self.first_heap));
        [near, far].map(|takes| takes.iter().map(move |amount| heap - amount))
    }
}

#[derive(Debug, Default)]
pub(super) struct Search {
    heap: usize,
    /// The values not known to be options, highest page first. No far move has one of the last page.
    pages: Vec<Page>,
    work: usize,
}

impl Search {
    pub(super) fn bytes(bound: usize) -> u64 {
        (size_of::<Self>() + bound / 128 * size_of::<Page>()) as u64
    }

    pub(super) fn work(&self) -> u64 {
        self.work as u64
    }

    /// Takes the searches of the heaps from `first_heap` on as far as the far moves allow.
    pub(super) fn start(searches: &mut [Self], past: &Past, first_heap: usize, marks: &mut Marks) {
        for (search, heap) in searches.iter_mut().zip(first_heap..) {
            search.heap = heap;
            dispatch!(past.moves.level, simd => search.open(simd, past, marks));
        }
        drop_full_pages(searches, past);
    }

    /// The value of the heap, once all before it are in the table.
    pub(super) fn settle(&mut self, past: &Past) -> usize {
        let [near, _] = past.batch.left_by_takes(past.moves, self.heap);
        for value in near.map(|left| past.values.get(left) as usize) {
            if let Some(page) = self.pages.get_mut((past.batch.bound - 1 - value) / 256) {
                page.remove(value as u8);
            }
        }
        while let Some(page) = self.pages.last_mut() {
            while let Some(value) = page.pop_least() {
                if !dispatch!(past.moves.level, simd => has_near_split(simd, past, self.heap, value as u32)) {
                    return value;
                }
            }
            drop_full_pages(std::slice::from_mut(self), past);
        }
        past.batch.bound
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, past: &Past, marks: &mut Marks) {
        let Past { moves, game, values, batch, .. } = *past;
        let heap = self.heap;
        marks[..batch.bound].fill(0);
        for rest in moves.rests(heap) {
            let (splits, sifted) = (Splits::of(values, rest), past.sifted_chunks(rest));
            splits.mark(simd, batch.first_far_part(rest)..sifted.start * CHUNK, marks);
            splits.mark(simd, (sifted.end * CHUNK).max(1)..game.widest_split(rest) + 1, marks);
        }
        marks[0] |= u8::from(game.leave_none.contains(heap as u64));
        let [_, far] = batch.left_by_takes(moves, heap);
        far.for_each(|left| marks[values.get(left) as usize] = 1);
        self.pages.clear();
        for (high, marks) in marks[..batch.bound].as_chunks().0.iter().enumerate().rev() {
            self.pages.push(Page::unmarked(simd, high as u8, marks));
        }
        self.work = 64 + (moves.takes.len() + moves.splits.len() * batch.opening * CHUNK) / 4;
    }

    /// Takes the values of the splits in one turn of chunks out of the last page. Drops it and gives true if it is then empty.
    fn sift(&mut self, past: &Past, turn: usize) -> bool {
        let Some(page) = self.pages.last_mut() else { return true };
        for rest in past.moves.rests(self.heap) {
            let end = past.sifted_chunks(rest).end.min(turn + TURN);
            if turn < end && !page.is_empty() {
                let read =
                    page.strike(past.moves.level, &past.mirror[turn..end], past.values, rest - turn * CHUNK);
                self.work += read * CHUNK / 32;
            }
        }
        self.pages.pop_if(|page| page.is_empty()).is_some()
    }
}

/// Drops each search's pages all of whose values are options, up to the first with one that no far move has.
/// The searches go through the chunks side by side, as neighbouring heaps read nearly the same bytes.
fn drop_full_pages(searches: &mut [Search], past: &Past) {
    let mut sifting = Vec::from_iter(searches);
    while !sifting.is_empty() {
        sifting.retain_mut(|search| {
            while search.pages.pop_if(|page| page.is_empty()).is_some() {}
            !search.pages.is_empty()
        });
        let mut emptied = Vec::new();
        for turn in (past.batch.opening..past.mirror.len()).step_by(TURN) {
            emptied.extend(sifting.extract_if(.., |search| search.sift(past, turn)));
        }
        sifting = emptied;
    }
}

#[inline(always)]
fn has_near_split<S: Simd>(simd: S, past: &Past, heap: usize, value: u32) -> bool {
    let Past { moves, game, values, batch, .. } = *past;
    for rest in moves.rests(heap) {
        // Whole vectors are quicker, and the far splits in them do no harm.
        let parts = 1..batch.first_far_part(rest).next_multiple_of(64).min(game.widest_split(rest)) + 1;
        if Splits::of(values, rest).find(simd, parts, value).is_some() {
            return true;
        }
    }
    false
}
