//! Who wins a single heap of a game that never splits, normal or misère, at one bit a heap.
//!
//! The losing heaps are a [`Stratum`]. Long runs of amounts are dealt with here, and so is the
//! choice of a sieve.

mod sieve;

use pilewise_budget::{Budget, Lease, Stop};

use crate::period::{self, Terms};
use crate::stratum::{Steps, Stratum, places, settle};
use crate::{HeapGame, Period, TASK, clamp};
use sieve::Sieve;

#[derive(Debug)]
pub struct Outcomes {
    game: HeapGame,
    misere: bool,
    /// Heap 0 is left out: moves to it are counted apart.
    losing: Stratum,
    losers: usize,
    /// The amounts that are in no long run.
    scattered: Vec<usize>,
    steps: Steps,
    long_runs: Vec<LongRun>,
    sieve: Option<Sieve>,
    period: Option<Period>,
    /// How many words there were when a proof was last tried.
    tried_at: usize,
    lease: Lease,
}

/// At least 64 amounts in a row, none below 64.
#[derive(Debug)]
struct LongRun {
    first: usize,
    last: usize,
    /// The losing heaps that this run has passed make all heaps below this one win.
    wins_below: usize,
}

impl Outcomes {
    /// `game` must not split.
    pub fn new(game: HeapGame, misere: bool, budget: &Budget) -> Result<Self, Stop> {
        assert!(!game.splits(), "outcomes of single heaps don't decide a game that splits");
        let mut lease = budget.lease(0)?;
        let (mut scattered, mut long_runs) = (Vec::new(), Vec::new());
        for (first, last) in game.leave_one.runs().iter().map(|&(first, last)| (clamp(first), clamp(last))) {
            let long = last.saturating_sub(first.max(64)) >= 63;
            lease.make_room(&mut scattered, 128)?;
            scattered.extend(first..=if long { 63 } else { last });
            if long {
                long_runs.push(LongRun { first: first.max(64), last, wins_below: 0 });
            }
        }
        let steps = Steps::new(scattered.iter().copied(), &mut lease)?;
        let (losing, sieve, period) = (Stratum::new(), None, None);
        Ok(Self {
            game,
            misere,
            losing,
            losers: 0,
            scattered,
            steps,
            long_runs,
            sieve,
            period,
            tried_at: 0,
            lease,
        })
    }

    pub fn game(&self) -> &HeapGame {
        &self.game
    }

    /// How many heaps have been solved one by one, from heap 0 on.
    #[inline]
    pub fn solved(&self) -> u64 {
        (64 * self.losing.words.len() as u64).min(self.game.horizon.unwrap_or(u64::MAX))
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// How many of the last heaps solved have the outcome of the heap `shift` smaller.
    pub fn agreement(&self, shift: u64) -> u64 {
        Terms::agreement(self, clamp(shift)) as u64
    }

    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// Whether the player to move loses a heap that was solved, or any heap once there is a period.
    #[inline]
    pub fn loses(&self, heap: u64) -> Option<bool> {
        let heap = if heap < self.solved() { heap } else { self.period?.fold(heap) };
        Some(self.term(heap as usize) == 1)
    }

    /// Solves the heaps below `count`, or stops sooner at a period proof or the game's horizon.
    /// After a [`Stop`] the work done is kept.
    pub fn extend(&mut self, count: u64, budget: &Budget) -> Result<(), Stop> {
        let words = clamp(count.min(self.game.horizon.unwrap_or(u64::MAX)).div_ceil(64));
        if self.game.horizon.is_some() {
            // No period can cut this short, so what can't fit is refused now.
            let more = words.saturating_sub(self.losing.words.len());
            self.lease.make_room(&mut self.losing.words, more)?;
        }
        let mut meter = budget.meter();
        while self.period.is_none() && self.losing.words.len() < words {
            if self.losing.words.len() > usize::MAX / 256 {
                return Err(Stop::Memory);
            }
            self.lease.make_room(&mut self.losing.words, 1)?;
            let start = 64 * self.losing.words.len();
            if start.is_multiple_of(sieve::BLOCK) {
                budget.report(TASK, start as u64, (count < u64::MAX).then_some(count));
                self.open_block(start, budget)?;
            }
            let work = self.solve_word(start);
            meter.tick(work as u64)?;
            if self.losing.words.len() >= 2 * self.tried_at {
                self.period = period::prove(&self.game, self, &mut meter)?;
                self.tried_at = self.losing.words.len();
            }
        }
        Ok(())
    }

    /// A sieve costs a step for each losing heap and amount, and words one for each 64 heaps and amount.
    fn open_block(&mut self, start: usize, budget: &Budget) -> Result<(), Stop> {
        let sieve = self.sieve.take();
        if self.losers * 32 < start && self.scattered.len() > 32 {
            let mut sieve = sieve.map_or_else(|| Sieve::new(budget), Ok)?;
            // The planner's next call should not have to list the losing heaps again.
            let opened = sieve.open(&self.losing.words, &self.scattered, budget);
            self.sieve = Some(sieve);
            opened?;
        }
        Ok(())
    }

    /// Solves the 64 heaps from `start` on, and returns the work done.
    fn solve_word(&mut self, start: usize) -> usize {
        let mut open = !self.wins_outright(start as u64);
        let mut work = 8;
        for run in self.long_runs.iter_mut().take_while(|run| run.first < start + 64) {
            let reached = self.losing.word_before(run.first);
            open &= !(reached | reached.wrapping_neg() | lowest_bits(run.wins_below.saturating_sub(start)));
            if reached != 0 {
                run.wins_below = (start + reached.ilog2() as usize + 1).saturating_add(run.last - run.first);
            }
            work += 1;
        }
        let (open, more) = match &self.sieve {
            Some(sieve) => (open & !sieve.wins(start), 0),
            None => self.losing.out_of_reach(open, &self.steps, &self.game.leave_one),
        };
        let losers = settle(open, self.game.leave_one.word(0));
        if let Some(sieve) = &mut self.sieve {
            work +=
                places(losers).map(|place| sieve.add_loser(start + place, &self.scattered)).sum::<usize>();
        }
        self.losing.push(losers);
        self.losers += losers.count_ones() as usize;
        work + more + losers.count_ones() as usize
    }

    /// The heaps that win by being taken whole or, in misère play, by having no move. And heap 0.
    fn wins_outright(&self, start: u64) -> u64 {
        let whole = self.game.leave_none.word(start);
        let unreducible = self.game.leave_one.least().map_or(u64::MAX, |least| least.saturating_add(1));
        let wins =
            if self.misere { lowest_bits(clamp(unreducible.saturating_sub(start))) & !whole } else { whole };
        wins | u64::from(start == 0)
    }
}

fn lowest_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

impl Terms for Outcomes {
    fn count(&self) -> usize {
        64 * self.losing.words.len()
    }

    #[inline]
    fn term(&self, heap: usize) -> u32 {
        if heap == 0 {
            u32::from(!self.misere)
        } else {
            (self.losing.words[heap / 64] >> (heap % 64) & 1) as u32
        }
    }
}
