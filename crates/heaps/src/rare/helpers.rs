//! Other threads, which work out the options through the furthest offsets some blocks ahead.
//!
//! Each has a window of its own, and is told the indices of each block as it is guessed.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use fearless_simd::{Level, dispatch, prelude::*};
use pilewise_budget::Budget;

use super::BLOCK;
use super::window::{Bundle, Cover, Offset, Window};

/// How many blocks the helpers run ahead. That hides the time it takes to wake a thread.
const LEAD: usize = 4;
/// With fewer loads a block than this, or fewer heaps to go, a helper costs more than it saves.
const LEAST_LOADS: usize = if cfg!(test) { 16 } else { 4000 };
const LEAST_HEAPS: usize = if cfg!(test) { BLOCK } else { 32 * BLOCK };
/// How often an empty channel is looked at before a thread sleeps.
const LOOKS: usize = 1000;

pub(super) struct Helpers(Vec<(Sender<[u32; BLOCK]>, Receiver<Cover>)>);

impl Helpers {
    /// Divides `far`, nearest first, between this thread and its helpers. The rest of this
    /// thread's work is as much as `checking` more offsets.
    pub(super) fn divide(
        window: &Window,
        far: &[Offset],
        checking: usize,
        width: usize,
        heaps: usize,
        budget: &Budget,
    ) -> (Vec<Bundle>, Vec<Vec<Bundle>>) {
        let eligible = far.len() - far.partition_point(|offset| offset.distance < LEAD * BLOCK);
        let count = (budget.threads() - 1).min(eligible * width / LEAST_LOADS);
        if count == 0 || heaps < LEAST_HEAPS {
            return Default::default();
        }
        let each = ((far.len() + 3 * checking) / (count + 1)).min(eligible / count);
        if each == 0 {
            return Default::default();
        }
        let (own, given) = far.split_at(far.len() - each * count);
        (window.bundles(own), given.chunks(each).map(|share| window.bundles(share)).collect())
    }

    /// The helpers, and the job of each, which ends when they are dropped. None if there are no shares, or memory is short.
    pub(super) fn new(
        level: Level,
        window: &Window,
        width: usize,
        shares: Vec<Vec<Bundle>>,
        budget: &Budget,
    ) -> Option<(Self, Vec<impl FnOnce() + Send + use<>>)> {
        let prepare = |share: Vec<Bundle>| {
            let window = window.copy(budget)?;
            let ((tell, guesses), (answer, covers)) = (channel(), channel());
            let job = move || dispatch!(level, simd => help(simd, window, &share, width, guesses, answer));
            Some(((tell, covers), job))
        };
        let (helpers, jobs): (Vec<_>, _) = shares.into_iter().map(prepare).collect::<Option<_>>()?;
        (!helpers.is_empty()).then_some((Self(helpers), jobs))
    }

    /// Adds the helpers' options for the next block. Returns false if one of them has died.
    #[inline(always)]
    pub(super) fn add_to(&self, cover: &mut Cover) -> bool {
        for (_, covers) in &self.0 {
            let Some(theirs) = receive(covers) else { return false };
            cover
                .as_flattened_mut()
                .iter_mut()
                .zip(theirs.as_flattened())
                .for_each(|(own, theirs)| *own |= theirs);
        }
        true
    }

    pub(super) fn tell(&self, indices: &[u32; BLOCK]) {
        for (tell, _) in &self.0 {
            // A helper that has died is noticed by `add_to`.
            let _ = tell.send(*indices);
        }
    }
}

/// A block takes about as long as to wake a thread, so this looks for a while before it sleeps.
fn receive<T>(channel: &Receiver<T>) -> Option<T> {
    for _ in 0..LOOKS {
        match channel.try_recv() {
            Err(TryRecvError::Empty) => std::thread::yield_now(),
            outcome => return outcome.ok(),
        }
    }
    channel.recv().ok()
}

#[inline(always)]
fn help<S: Simd>(
    simd: S,
    mut window: Window,
    share: &[Bundle],
    width: usize,
    guesses: Receiver<[u32; BLOCK]>,
    answer: Sender<Cover>,
) {
    for block in 0.. {
        if block >= LEAD {
            let Some(indices) = receive(&guesses) else { return };
            window.append(&indices);
        }
        let mut cover = vec![[0; BLOCK]; width];
        window.cover(simd, block.min(LEAD - 1) * BLOCK, share, &mut cover);
        if answer.send(cover).is_err() {
            return;
        }
    }
}
