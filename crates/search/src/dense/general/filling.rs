//! Fills one table in order: by its kernel, in rounds; or by fans, where there is no kernel or they are the quicker.
//!
//! The size of each round follows from the work of those before it, and never from the clock or the threads.

use std::ops::Range;

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::Result;

use super::fans::{self, Fans};
use super::probe::Key;
use super::team::{Failure, Round};
use crate::allowance::within;
use crate::kernel::{BLIND, Backend, CELLS_PER_WORD, Cells, Coding, Frame, Kernel, Worker};
use crate::machine::Generator;
use crate::valuation::Valuation;

/// A round aims at a quarter of the work so far, within these bounds.
const ROUND_WORK: [u64; 2] = [1 << 12, 1 << 26];
/// Less than this is not worth waking a thread for.
const LEAST_SHARED_ROUND: f64 = (1 << 18) as f64;
/// The work that a share should have at best, and at least.
const SHARE_WORK: [f64; 2] = [8192.0, 1024.0];
/// Below this work for a cell, fans can't be the quicker.
const HEAVY_CELL: f64 = 256.0;
const PROBES: usize = 16;
/// With fewer moves than this for a cell, the kernel is the quicker.
const LIGHT_CELL: u64 = 32;
/// Fans report after so many cells, and keep a table for at least as many.
const STRETCH: usize = if cfg!(test) { 1 << 4 } else { 1 << 14 };

enum Route<V> {
    /// The kernel is made on first use, and again for wider cells.
    Uncompiled,
    Kernel(Box<Kernel>, Vec<Worker>),
    Fans(Box<Fans<V>>),
}

/// Whether threads pay, by the clock: the seconds that a unit of work took in the last round of each kind.
#[derive(Default)]
struct Pace {
    alone: f64,
    /// The rounds to go alone before threads are tried again, and how many that will be next time.
    pause: u32,
    next_pause: u32,
}

pub(super) struct Filling<V> {
    pub frame: Frame,
    pub cells: Cells,
    /// The cells before this are done, and all others are empty.
    pub solved: usize,
    blank: V,
    backend: Backend,
    route: Route<V>,
    /// The least distance from a cell to a successor, among the moves that were sampled.
    nearest: usize,
    work: u64,
    /// The work of a cell, and the number of cells, in the last round.
    rate: f64,
    last_round: usize,
    pace: Pace,
    /// Where fans were taken for their speed: the cells from which on the kernel may take over again.
    review: Option<usize>,
    /// How many times fans were taken for their speed. Each time they keep the table twice as long.
    changeovers: u32,
}

impl<V: Valuation> Filling<V> {
    /// It takes over what it can from a table that has been outgrown.
    pub fn new<'a>(
        frame: Frame,
        changes: impl Iterator<Item = &'a Key>,
        blank: V,
        backend: Backend,
        outgrown: Option<Self>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let has_room = |old: &Self| {
            frame.cells() as u64 * u64::from(old.cells.coding().width()) / 8 < budget.bytes_left() / 2
        };
        let outgrown = outgrown.filter(|old| frame.extends(&old.frame) && has_room(old));
        let coding = outgrown.as_ref().map_or(Coding::narrowest(V::QUANTITY), |old| old.cells.coding());
        let cells = Cells::new(frame.cells(), coding, budget)?;
        let nearest = changes.map(|change| frame.offset(change).wrapping_neg()).min().unwrap_or(usize::MAX);
        let (route, pace) = (Route::Uncompiled, Pace::default());
        let mut filling = Self {
            frame,
            cells,
            solved: 0,
            blank,
            backend,
            route,
            nearest,
            work: 0,
            rate: 16.0,
            last_round: 16,
            pace,
            review: None,
            changeovers: 0,
        };
        if let Some(old) = outgrown {
            (filling.solved, filling.work, filling.rate) =
                (old.cells.first_blind(old.solved), old.work, old.rate);
            filling.cells.copy(&old.cells, filling.solved, budget)?;
        }
        Ok(filling)
    }

    /// Goes on until the cells before `end` are done.
    pub fn fill(&mut self, end: usize, generator: &mut Generator, meter: &mut Meter) -> Result<()> {
        while self.solved < end {
            match &mut self.route {
                Route::Uncompiled => {
                    match Kernel::new(generator, &self.frame, self.cells.coding(), self.backend, meter)? {
                        Some(kernel) => self.route = Route::Kernel(kernel.into(), Vec::new()),
                        None => self.take_to_fans(),
                    }
                }
                Route::Kernel(..) => self.round(end, generator, meter.budget())?,
                Route::Fans(fans) => {
                    if let Some(value) =
                        fans.solve(self.solved, &self.frame, &self.cells, generator, meter)?
                    {
                        let is_stored = value != V::UNKNOWN
                            && self.cells.put(self.solved, value.into(), meter.budget())?;
                        if !is_stored {
                            self.cells.set(self.solved, BLIND);
                            fans.has_blind = true;
                        }
                    }
                    self.solved += 1;
                    if self.solved.is_multiple_of(STRETCH) {
                        let is_light = std::mem::take(&mut fans.moves) < LIGHT_CELL * STRETCH as u64;
                        if self.review.take_if(|first| is_light && self.solved >= *first).is_some() {
                            self.route = Route::Uncompiled;
                        }
                        self.report(meter.budget());
                    }
                }
            }
        }
        Ok(())
    }

    fn report(&self, budget: &Budget) {
        budget.report("positions solved", self.solved as u64, Some(self.cells.len() as u64));
    }

    fn take_to_fans(&mut self) {
        let has_blind = self.cells.first_blind(self.solved) < self.solved;
        self.route = Route::Fans(Fans::new(self.blank.clone(), has_blind).into());
    }

    fn round(&mut self, end: usize, generator: &mut Generator, budget: &Budget) -> Result<()> {
        let aim = (self.work / 4).min(budget.work_left()).clamp(ROUND_WORK[0], ROUND_WORK[1]);
        let length = ((aim as f64 / self.rate) as usize).clamp(1, 2 * self.last_round);
        // Questions often come one position at a time, so a short round may run ahead of them.
        let range =
            self.solved..(self.solved + length).min(end.max(self.solved + 1024)).min(self.cells.len());
        let most_work = if range.len() > 1 { 16 * aim } else { u64::MAX };
        let work = match self.run(range.clone(), most_work, budget) {
            Ok(work) => work,
            Err(failure) => {
                self.cells.clear(range);
                match failure {
                    Failure::Overrun => (self.rate, self.last_round) = (8.0 * self.rate, length.div_ceil(16)),
                    Failure::Narrow if self.cells.widen(self.solved, budget)? => {
                        self.route = Route::Uncompiled
                    }
                    Failure::Narrow | Failure::Declined => self.take_to_fans(),
                    Failure::Stop(stop) => return Err(stop.into()),
                }
                return Ok(budget.spend(aim)?);
            }
        };
        (self.solved, self.work, self.last_round) = (range.end, self.work + work, length);
        self.rate = (work as f64 / range.len() as f64).max(1.0);
        self.report(budget);
        budget.spend(work)?;
        if self.rate > HEAVY_CELL
            && range.len() >= PROBES
            && self.are_fans_quicker(range, generator, budget)?
        {
            self.take_to_fans();
            self.review = Some(self.solved.saturating_add(STRETCH << self.changeovers.min(16)));
            self.changeovers += 1;
        }
        Ok(())
    }

    fn run(&mut self, range: Range<usize>, most_work: u64, budget: &Budget) -> Result<u64, Failure> {
        let share = self.share(range.len(), budget.threads()).filter(|_| self.pace.pause == 0);
        let threads = share.map_or(1, |share| budget.threads().min(range.len() / share));
        let Route::Kernel(kernel, workers) = &mut self.route else { return Err(Failure::Declined) };
        while workers.len() < threads {
            match kernel.worker(budget) {
                Ok(worker) => workers.push(worker),
                Err(stop) if workers.is_empty() => return Err(Failure::Stop(stop)),
                Err(_) => break,
            }
        }
        let (threads, began) = (threads.min(workers.len()), (budget.threads() > 1).then(|| budget.now()));
        let round = Round {
            kernel,
            cells: &self.cells,
            range: range.clone(),
            share: share.unwrap_or(usize::MAX),
            most_work,
            budget,
        };
        let work = match round.solve(&mut workers[..threads]) {
            // Which failure threads meet first is chance, so one thread decides what comes next.
            Err(Failure::Overrun | Failure::Narrow | Failure::Declined) if threads > 1 => {
                self.cells.clear(range.clone());
                return self.run(range, most_work, &budget.with_threads(1));
            }
            work => work?,
        };
        if let Some(began) = began {
            self.pace.note((budget.now() - began) / work.max(1) as f64, threads);
        }
        Ok(work)
    }

    /// The cells that a thread takes at a time: few enough to be independent, or else the shortest rows that are worth it.
    fn share(&self, cells: usize, threads: usize) -> Option<usize> {
        if threads == 1 || cells as f64 * self.rate < LEAST_SHARED_ROUND {
            return None;
        }
        let independent =
            (self.nearest / threads).min(cells / (8 * threads)) / CELLS_PER_WORD * CELLS_PER_WORD;
        let rows = self.frame.axes().iter().rev().map(|axis| axis.stride);
        let shares = [independent]
            .into_iter()
            .chain(rows.filter(|row| row.is_multiple_of(CELLS_PER_WORD) && 3 * row <= cells));
        SHARE_WORK.iter().find_map(|least| shares.clone().find(|share| *share as f64 * self.rate >= *least))
    }

    /// Whether fans would have taken under half the kernel's work, on some cells from all over its last round.
    fn are_fans_quicker(
        &self,
        range: Range<usize>,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<bool> {
        let mut rng = fastrand::Rng::with_seed(range.start as u64);
        let probed = within((self.rate / 2.0) as u64 * PROBES as u64, budget, |budget| {
            for _ in 0..PROBES {
                let scanning = fans::work_at::<V>(rng.usize(range.clone()), &self.frame, generator, budget)?;
                budget.spend(scanning)?;
            }
            Ok(())
        })?;
        Ok(probed.is_some())
    }
}

impl Pace {
    fn note(&mut self, seconds_per_unit: f64, threads: usize) {
        if threads == 1 {
            (self.alone, self.pause) = (seconds_per_unit, self.pause.saturating_sub(1));
        } else if seconds_per_unit > 0.9 * self.alone {
            self.next_pause = 2 * self.next_pause + 1;
            self.pause = self.next_pause;
        } else {
            self.next_pause /= 2;
        }
    }
}
