//! One round of a kernel, on one thread or several.
//!
//! The threads take shares of the cells in turn. One that meets an empty cell waits for the earlier shares, so
//! no proof of independence is needed: where rows depend on each other, the threads follow one another along them.
//! The cells and the count of work come out the same for any number of threads.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use pilewise_budget::{Budget, Stop};

use crate::kernel::{Cells, Halt, Kernel, Worker};

/// The work between a thread's looks at the budget.
const LOOK: u64 = 1 << 16;
/// A waiting thread spins for up to 2 to this power of turns, and then gives way.
const MOST_SPINS: u32 = 7;

/// Why a round was given up. Its cells must then be emptied.
#[derive(Clone, Copy)]
pub(super) enum Failure {
    /// It needs more than its `most_work`.
    Overrun,
    Narrow,
    Declined,
    Stop(Stop),
}

pub(super) struct Round<'a> {
    pub kernel: &'a Kernel,
    pub cells: &'a Cells,
    pub range: Range<usize>,
    /// Each share ends at a multiple of this, so that no two threads write to one word.
    pub share: usize,
    pub most_work: u64,
    pub budget: &'a Budget,
}

/// On a cache line of its own.
#[repr(align(128))]
struct Desk(AtomicUsize);

struct Board {
    /// The next share that nobody has taken.
    next: Desk,
    /// For each thread, no share that it has yet to finish comes before this.
    unfinished: Vec<Desk>,
    work: AtomicU64,
    failure: OnceLock<Failure>,
}

impl Round<'_> {
    /// Gives the work done. There is a thread for each worker.
    pub fn solve(&self, workers: &mut [Worker]) -> Result<u64, Failure> {
        let board = Board {
            next: Desk((self.range.start / self.share).into()),
            unfinished: workers.iter().map(|_| Desk(usize::MAX.into())).collect(),
            work: 0.into(),
            failure: OnceLock::new(),
        };
        let take_part = |worker: &mut Worker, own: &Desk| {
            if let Err(failure) = self.take_shares(worker, own, &board) {
                board.failure.get_or_init(|| failure);
            }
        };
        let (crew, mut seats) =
            (self.budget.crew(workers.len() - 1), workers.iter_mut().zip(&board.unfinished));
        if let Some((worker, own)) = seats.next() {
            // If the other threads can't start, this one does their part.
            crew.run(seats.map(|(worker, own)| || take_part(worker, own)), || take_part(worker, own));
        }
        board.failure.into_inner().map_or(Ok(board.work.into_inner()), Err)
    }

    fn take_shares(&self, worker: &mut Worker, own: &Desk, board: &Board) -> Result<(), Failure> {
        // What the kernel's helpers do depends on the thread's own past, so it is not counted as work.
        let (uncounted, mut unreported) = (self.budget.apart(), 0);
        own.0.store(0, SeqCst);
        loop {
            let share = board.next.0.fetch_add(1, SeqCst);
            let mut next = self.range.start.max(share.saturating_mul(self.share));
            let (end, mut waits) = (self.range.end.min((share + 1).saturating_mul(self.share)), 0);
            if next >= end {
                own.0.store(usize::MAX, SeqCst);
                return self.report(unreported, board);
            }
            own.0.store(share, SeqCst);
            while next < end {
                let is_patient = board.unfinished.iter().any(|other| other.0.load(SeqCst) < share);
                let run = self.kernel.run(worker, self.cells, next..end, is_patient, &uncounted);
                (waits, next, unreported) =
                    (if run.next > next { 4 } else { waits + 1 }, run.next, unreported + run.work);
                match run.halt {
                    Halt::Done | Halt::Paused => {}
                    Halt::Narrow => return Err(Failure::Narrow),
                    Halt::Declined => return Err(Failure::Declined),
                    Halt::Pending if waits > MOST_SPINS => std::thread::yield_now(),
                    Halt::Pending => (0..1 << waits).for_each(|_| std::hint::spin_loop()),
                }
                board.failure.get().map_or(Ok(()), |failure| Err(*failure))?;
                if unreported >= LOOK {
                    self.report(std::mem::take(&mut unreported), board)?;
                }
            }
        }
    }

    fn report(&self, work: u64, board: &Board) -> Result<(), Failure> {
        if board.work.fetch_add(work, Relaxed) + work > self.most_work {
            return Err(Failure::Overrun);
        }
        self.budget.check().map_err(Failure::Stop)
    }
}
