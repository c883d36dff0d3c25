//! Heaps a block at a time, for as long as none is rare: guess that all are common, then check.
//!
//! By induction the guesses are right up to the first heap that lacks a witness. The table is cut
//! back to that heap, and the blocks are spent.

use fearless_simd::{dispatch, prelude::*};
use pilewise_budget::{Budget, Lease, Stop};

use super::guess::{Guesser, read_indices};
use super::helpers::Helpers;
use super::stragglers;
use super::window::{Bundle, Cover, Offset, Window};
use super::witnesses::Witnesses;
use super::{BLOCK, Census, Classes, Moves, Table};
use crate::values::Values;

/// The window never takes much more memory than this.
const WINDOW_BYTES: usize = if cfg!(test) { 1 << 14 } else { 1 << 24 };
/// Planes are numbered in a byte, and 255 stands for none.
const MOST_PLANES: usize = 255;

#[derive(Debug)]
pub(super) struct Blocks {
    classes: Classes,
    window: Window,
    far: Vec<Bundle>,
    cover: Cover,
    guesser: Guesser,
    stragglers: Vec<(usize, u32)>,
    spent: bool,
    _lease: Lease,
}

impl Blocks {
    /// Roughly what [`Blocks::new`] and a wasted block cost, where the values are below `bound`.
    pub(super) fn set_up_work(last_rare: usize, bound: usize) -> u64 {
        let filling = last_rare.saturating_mul(bound / 256).min(WINDOW_BYTES / 2);
        filling.max(last_rare) as u64 + 50_000
    }

    /// The next heap must be further from the last rare one than any move takes. Declines where
    /// batches or single heaps would be quicker, or memory is short.
    pub(super) fn new(moves: &Moves, census: &mut Census, values: &Values, budget: &Budget) -> Option<Self> {
        let (classes, heaps) = (census.classes, values.len());
        let width = width(classes, values);
        if width > MOST_PLANES || !beat_exact_heaps(census.rare.len(), width, heaps, moves.splits.len()) {
            return None;
        }

        // Each offset is held in a few forms, and the parts learnt come to a few megabytes.
        let count = (census.rare.len() as u64).saturating_mul(moves.splits.len() as u64);
        let lease = budget.lease(count.saturating_mul(64).saturating_add(4 << 20)).ok()?;
        let offsets = offsets(moves, census, values);
        let reach = offsets.last().map_or(0, |offset| offset.distance).max(stragglers::REACH.min(heaps));
        let planes = planes_needed(classes, values, reach + BLOCK).max(width);
        if planes > MOST_PLANES {
            return None;
        }
        let history = reach.min(WINDOW_BYTES / planes).max(BLOCK);
        let mut window = Window::new(planes, history, budget)?;
        dispatch!(moves.level, _ => fill(&mut window, classes, values, history));

        census.witnesses.move_to(&window);
        let guesser = Guesser::new(classes, offsets, history, values);
        Some(Self {
            classes,
            far: window.bundles(guesser.far_offsets()),
            window,
            cover: vec![[0; BLOCK]; width],
            guesser,

            stragglers: Vec::new(),
            spent: false,
            _lease: lease,
        })
    }

    /// No value that the blocks give has more bits than this and the mask.
    pub(super) fn greatest_value(&self) -> u32 {
        16 * self.window.planes() as u32 - 1
    }

    /// Whether the next heap must be solved singly, and these blocks given up.
    pub(super) fn is_spent(&self) -> bool {
        self.spent
    }

    pub(super) fn extend(
        &mut self,
        mut table: Table,
        witnesses: &mut Witnesses,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let level = table.moves.level;
        let far = self.guesser.far_offsets();
        let checking = witnesses.size() / self.cover.len();
        let work = (BLOCK + (far.len() + checking) * self.cover.len()) as u64;
        let (own, shares) =
            Helpers::divide(&self.window, far, checking, self.cover.len(), end - table.values.len(), budget);
        let mut meter = budget.meter();
        let crew = budget.crew(shares.len());
        let (helpers, jobs) = Helpers::new(level, &self.window, self.cover.len(), shares, budget)
            .filter(|_| !crew.is_empty())
            .unzip();
        crew.run(jobs.into_iter().flatten(), move || {
            while table.values.len() < end && !self.spent {
                meter.tick(work)?;
                let helped = helpers.as_ref().map(|helpers| (helpers, own.as_slice()));
                dispatch!(level, simd => self.solve_block(simd, &mut table, witnesses, helped))?;
                meter.tick(64 * self.stragglers.len() as u64)?;
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn solve_block<S: Simd>(
        &mut self,
        simd: S,
        table: &mut Table,
        witnesses: &mut Witnesses,
        helped: Option<(&Helpers, &[Bundle])>,
    ) -> Result<(), Stop> {
        let (classes, start) = (self.classes, table.values.len());
        self.spent = true;
        self.cover.fill([0; BLOCK]);
        self.window.cover(simd, 0, helped.map_or(&self.far, |(_, own)| own), &mut self.cover);
        if helped.is_some_and(|(helpers, _)| !helpers.add_to(&mut self.cover)) {
            return Ok(());
        }
        let indices = self.guesser.guess(&self.cover, table.values);
        if indices.iter().fold(0, |most, &index| index.max(most)) as usize >= 8 * self.window.planes() {
            return Ok(());
        }
        helped.inspect(|(helpers, _)| helpers.tell(&indices));
        self.window.append(&indices);
        let (mut guesses, mut needs) = ([0; BLOCK], [0; BLOCK]);
        for place in 0..BLOCK {
            guesses[place] = classes.common_value(indices[place], start + place);
            needs[place] = classes.others_below(guesses[place]);
        }
        table.values.append(&guesses)?;

        self.stragglers.clear();
        witnesses.stragglers(simd, &self.window, &needs, &mut self.stragglers);
        let mut first_wrong = start + BLOCK;
        for &(place, index) in &self.stragglers {
            let heap = start + place;
            if heap >= first_wrong {
                continue;
            }
            let value = classes.rare_value(index, heap);
            if !stragglers::has_option(simd, table, heap, value) {
                first_wrong = heap;
            } else if witnesses.is_curious(index) {
                let found = stragglers::some_witnesses(simd, table, classes, heap, value);
                witnesses.learn(index, found, &self.window);
            }
        }
        table.values.truncate(first_wrong);
        self.spent = first_wrong < start + BLOCK;
        Ok(())
    }
}

/// Whether blocks are quicker than both other ways, by rough units of work for a heap and an amount.
fn beat_exact_heaps(rare: usize, width: usize, heaps: usize, amounts: usize) -> bool {
    let cover = rare * width / BLOCK;
    let single = rare / 4 + 8 * width;
    let batch = heaps / 48 + (64 + 12 * width) / amounts;
    // Where batches come close, witnesses are scarce: to find them costs some times the cover.
    cover <= single && 6 * cover <= batch
}

/// The moves that have a common value wherever the heap at their distance is common, nearest first.
fn offsets(moves: &Moves, census: &Census, values: &Values) -> Vec<Offset> {
    let takes = moves.takes.iter().filter(|&&amount| census.classes.keeps_class(amount));
    let mut offsets: Vec<Offset> = takes.map(|&distance| Offset { index: 0, distance }).collect();
    for &part in &census.rare {
        let index = census.classes.index(values.get(part));
        offsets.extend(moves.splits.iter().map(|amount| Offset { index, distance: part + amount }));
    }
    offsets.sort_unstable_by_key(|offset| (offset.distance, offset.index));
    offsets.dedup();
    offsets
}

/// The planes that hold nearly all recent heaps. One more would cost more than the rest do singly.
fn width(classes: Classes, values: &Values) -> usize {
    let recent = values.len() - (values.len() / 2).min(1 << 12)..values.len();
    let mut indices: Vec<u32> = recent.map(|heap| classes.index(values.get(heap))).collect();
    let rank = indices.len() - 1 - indices.len() / 160;
    *indices.select_nth_unstable(rank).1 as usize / 8 + 1
}

/// Enough planes for the last `count` heaps, and one to spare for a new greatest value.
fn planes_needed(classes: Classes, values: &Values, count: usize) -> usize {
    let heaps = values.len().saturating_sub(count)..values.len();
    heaps.map(|heap| classes.index(values.get(heap))).max().unwrap_or(0) as usize / 8 + 2
}

#[inline(always)]
fn fill(window: &mut Window, classes: Classes, values: &Values, history: usize) {
    for back in (1..=history.div_ceil(BLOCK)).rev().map(|blocks| blocks * BLOCK) {
        let mut indices = read_indices(classes, values, values.len().saturating_sub(back));
        // A block that starts before heap 0 has no common heaps there.
        let before = back.saturating_sub(values.len());
        indices.rotate_right(before);
        indices[..before].fill(super::classes::NO_INDEX);
        window.append(&indices);
    }
}
