//! Heaps a block at a time, for as long as none is rare: guess that all are common, then check.
//!
//! By induction the guesses are right up to the first heap that lacks a witness. The table is cut
//! back to that heap, and the blocks are spent.

use fearless_simd::{dispatch, prelude::*};
use pilewise_budget::{Budget, Stop};

use super::guess::{Guesser, read_indices};
use super::helpers::Helpers;
use super::single::has_option;
use super::window::{Bundle, Cover, Offset, Window, bundle};
use super::witnesses::Witnesses;
use super::{BLOCK, Census, Classes, Moves};
use crate::HeapGame;
use crate::values::Values;

/// The window never takes much more memory than this.
const WINDOW_BYTES: usize = if cfg!(test) { 1 << 14 } else { 1 << 24 };
/// Witnesses are planned among the parts up to this size.
const WITNESS_REACH: usize = 1 << 14;
/// Planes are numbered in a byte, and 255 stands for none.
const MOST_PLANES: usize = 255;

#[derive(Debug)]
pub(super) struct Blocks {
    classes: Classes,
    window: Window,
    far: Vec<Bundle>,
    cover: Cover,
    guesser: Guesser,
    witnesses: Witnesses,
    stragglers: Vec<(usize, u32)>,
    spent: bool,
}

impl Blocks {
    /// Roughly what [`Blocks::new`] costs, where values are below `bound`.
    pub(super) fn set_up_work(last_rare: usize, bound: usize) -> u64 {
        (last_rare / 2 + 256 * bound) as u64
    }

    /// The next heap must be further from the last rare one than any move takes. Declines where
    /// single heaps would be quicker, or memory is short.
    pub(super) fn new(moves: &Moves, census: &Census, values: &Values, budget: &Budget) -> Option<Self> {
        let (classes, heaps) = (census.classes, values.len());
        let (share, wanted) = sample(classes, values);
        // Indices so high that few heaps have them are not worth a plane in the cover.
        let mut tail = 0.0;
        let seldom = share.rchunks(8).take_while(|plane| {
            tail += plane.iter().sum::<f32>();
            tail < 1.0 / 400.0
        });
        let width = share.len() / 8 - seldom.count();
        let work = census.rare.len() * width / 32;
        if width > MOST_PLANES || work > 2 * census.rare.len().min(heaps / 16) + 64 * width {
            return None;
        }

        let offsets = offsets(moves, classes, values, census.rare.iter().copied(), true);
        let reach = offsets.last().map_or(0, |offset| offset.distance).max(WITNESS_REACH.min(heaps / 4));
        let planes = planes_needed(classes, values, reach + BLOCK).max(share.len() / 8);
        if planes > MOST_PLANES {
            return None;
        }
        let history = reach.min(WINDOW_BYTES / planes).max(BLOCK);
        let mut window = Window::new(planes, history, budget)?;
        dispatch!(moves.level, _ => fill(&mut window, classes, values, history));

        // A part this small is never half of a heap to come, so its splits are unequal.
        let small =
            (1..WITNESS_REACH.min(heaps / 4)).filter(|&part| classes.is_common(values.get(part), part));
        let mut parts = self::offsets(moves, classes, values, small, false);
        parts.retain(|part| part.distance <= history.min(heaps / 2 - 1));
        let guesser = Guesser::new(classes, offsets, history, values);
        Some(Self {
            classes,
            window,
            far: bundle(guesser.far_offsets()),
            cover: vec![[0; BLOCK]; width],
            guesser,
            witnesses: Witnesses::plan(&parts, &share, &wanted),
            stragglers: Vec::new(),
            spent: false,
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
        moves: &Moves,
        game: &HeapGame,
        values: &mut Values,
        end: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let far = self.guesser.far_offsets();
        let checking = self.witnesses.size() / self.cover.len();
        let work = (BLOCK + (far.len() + checking) * self.cover.len()) as u64;
        let (own, shares) = Helpers::divide(far, checking, self.cover.len(), end - values.len(), budget);
        let mut meter = budget.meter();
        std::thread::scope(|scope| {
            let helpers = Helpers::start(scope, moves.level, &self.window, self.cover.len(), shares, budget);
            while values.len() < end && !self.spent {
                meter.tick(work)?;
                let helped = helpers.as_ref().map(|helpers| (helpers, own.as_slice()));
                dispatch!(moves.level, simd => self.solve_block(simd, moves, game, values, helped))?;
                meter.tick(64 * self.stragglers.len() as u64)?;
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn solve_block<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        game: &HeapGame,
        values: &mut Values,
        helped: Option<(&Helpers, &[Bundle])>,
    ) -> Result<(), Stop> {
        let (classes, start) = (self.classes, values.len());
        self.spent = true;
        self.cover.fill([0; BLOCK]);
        self.window.cover(simd, 0, helped.map_or(&self.far, |(_, own)| own), &mut self.cover);
        if helped.is_some_and(|(helpers, _)| !helpers.add_to(&mut self.cover)) {
            return Ok(());
        }
        let indices = self.guesser.guess(&self.cover, values);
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
        values.append(&guesses)?;

        self.stragglers.clear();
        self.witnesses.stragglers(simd, &self.window, &needs, &mut self.stragglers);
        self.stragglers.sort_unstable();
        for &(place, index) in &self.stragglers {
            let heap = start + place;
            if !has_option(simd, moves, game, values, heap, classes.rare_value(index, heap)) {
                values.truncate(heap);
                return Ok(());
            }
        }
        self.spent = false;
        Ok(())
    }
}

/// The moves that leave one of `parts` or a single heap, nearest first. Where the other heap is
/// common, the option is common if `common`, and rare if not; `parts` must be such as give that.
fn offsets(
    moves: &Moves,
    classes: Classes,
    values: &Values,
    parts: impl Iterator<Item = usize>,
    common: bool,
) -> Vec<Offset> {
    let takes = moves.takes.iter().filter(|&&amount| classes.keeps_class(amount) == common);
    let mut offsets: Vec<Offset> = takes.map(|&distance| Offset { index: 0, distance }).collect();
    for part in parts {
        let index = classes.index(values.get(part));
        offsets.extend(moves.splits.iter().map(|amount| Offset { index, distance: part + amount }));
    }
    offsets.sort_unstable_by_key(|offset| (offset.distance, offset.index));
    offsets.dedup();
    offsets
}

/// Among recent heaps, the share that has each common index, and the share that needs each rare one.
fn sample(classes: Classes, values: &Values) -> (Vec<f32>, Vec<f32>) {
    let size = (values.len() / 2).min(1 << 13);
    let recent = || (values.len() - size..values.len()).map(|heap| values.get(heap));
    let shares = |measure: &dyn Fn(u32) -> u32| {
        let mut shares =
            vec![0.0; (recent().map(measure).max().unwrap_or(0) as usize + 1).next_multiple_of(8)];
        recent().for_each(|value| shares[measure(value) as usize] += 1.0 / size as f32);
        shares
    };
    let mut wanted = shares(&|value| classes.others_below(value));
    wanted.iter_mut().rev().fold(0.0, |above, share| above + std::mem::replace(share, above));
    (shares(&|value| classes.index(value)), wanted)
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
