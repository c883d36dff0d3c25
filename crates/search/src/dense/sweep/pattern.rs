//! The shifts by which a losing position marks one row: those that can move to it are won.

use pilewise_budget::{Lease, Meter, Stop};

use super::bits::{or_shifted, places, set, set_run};

/// Shorter runs are kept as single shifts.
const LONG_RUN: i64 = 8;
/// Runs with a step up to this remember how far they have marked.
const SMALL_STEP: i64 = 64;

struct Run {
    first: i64,
    last: i64,
    step: i64,
    /// For each remainder by the step, the first place in this row that is not marked yet. Losing
    /// positions come in order, so nothing before it needs marking again.
    fresh: Vec<i64>,
}

#[derive(Default)]
pub(super) struct Pattern {
    shifts: Vec<i64>,
    runs: Vec<Run>,
    /// The single shifts as a row that starts at the least of them, where they lie close enough.
    bitmap: Vec<u64>,
}

impl Pattern {
    pub fn add(&mut self, first: i64, step: i64, count: i64, lease: &mut Lease) -> Result<(), Stop> {
        let last = first + step * (count - 1);
        let (first, last, step) = (first.min(last), first.max(last), step.abs());
        if count < LONG_RUN || step == 0 {
            lease.make_room(&mut self.shifts, LONG_RUN.min(count) as usize)?;
            self.shifts.extend((0..LONG_RUN.min(count)).map(|index| first + index * step));
            return Ok(());
        }
        let fresh = vec![i64::MIN; if step <= SMALL_STEP { step as usize } else { 0 }];
        lease.grow(8 * fresh.len() as u64 + 16)?;
        lease.make_room(&mut self.runs, 1).map(|()| self.runs.push(Run { first, last, step, fresh }))
    }

    pub fn finish(&mut self, lease: &mut Lease) -> Result<(), Stop> {
        self.shifts.sort_unstable();
        self.shifts.dedup();
        if let [first, .., last] = *self.shifts
            && (last - first) / 32 + 4 < self.shifts.len() as i64
        {
            lease.make_room(&mut self.bitmap, ((last - first) / 64 + 1) as usize)?;
            self.bitmap.resize(((last - first) / 64 + 1) as usize, 0);
            self.shifts.iter().for_each(|shift| set(&mut self.bitmap, shift - first));
        }
        Ok(())
    }

    /// The shifts from 0 to 63 as a word, and whether there are others.
    pub fn near(&self) -> (u64, bool) {
        let mut near = [0];
        self.shifts.iter().for_each(|&shift| set(&mut near, shift));
        self.runs.iter().for_each(|run| set_run(&mut near, run.first, run.last, run.step));
        (
            near[0],
            self.shifts
                .last()
                .into_iter()
                .chain(self.runs.iter().map(|run| &run.last))
                .any(|last| *last >= 64),
        )
    }

    pub fn start_row(&mut self) {
        self.runs.iter_mut().for_each(|run| run.fresh.fill(i64::MIN));
    }

    /// Marks from one losing position, later than any before it in this row. Gives the work done.
    #[inline]
    pub fn mark(&mut self, row: &mut [u64], loser: i64) -> u64 {
        self.mark_shifts(row, loser) + self.mark_runs(row, loser)
    }

    #[inline]
    fn mark_shifts(&self, row: &mut [u64], loser: i64) -> u64 {
        if self.bitmap.is_empty() {
            let room = 64 * row.len() as i64 - loser;
            self.shifts.iter().take_while(|shift| **shift < room).for_each(|shift| set(row, loser + shift));
            return 1 + self.shifts.len() as u64 / 2;
        }
        or_shifted(row, &self.bitmap, loser + self.shifts[0]);
        2 + self.bitmap.len() as u64 / 4
    }

    #[inline]
    fn mark_runs(&mut self, row: &mut [u64], loser: i64) -> u64 {
        let mut work = 0;
        for Run { first, last, step, fresh } in &mut self.runs {
            let (mut start, end) = (loser + *first, loser + *last);
            if let Some(fresh) = fresh.get_mut(if *step == 1 { 0 } else { (loser % *step) as usize }) {
                start = start.max(std::mem::replace(fresh, end + *step));
            }
            set_run(row, start, end, *step);
            work += 3 + (end - start).max(0) as u64 / if *step > 16 { *step as u64 } else { 128 };
        }
        work
    }

    /// Marks from all the bits of `losers`, of which there are `count`.
    #[inline]
    pub fn mark_all(
        &mut self,
        row: &mut [u64],
        losers: &[u64],
        count: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let each = if self.bitmap.is_empty() { self.shifts.len() } else { 4 + self.bitmap.len() / 2 };
        let by_rows = self.shifts.len() as u64 * losers.len() as u64
            <= 2 * each as u64 * count as u64 + losers.len() as u64;
        if by_rows {
            for &shift in &self.shifts {
                or_shifted(row, losers, shift);
                meter.tick(2 + losers.len() as u64 / 4)?;
            }
            if self.runs.is_empty() {
                return Ok(());
            }
        }
        self.start_row();
        for loser in losers.iter().enumerate().flat_map(|(index, word)| places(*word, index)) {
            meter.tick(if by_rows { self.mark_runs(row, loser) } else { self.mark(row, loser) })?;
        }
        meter.tick(losers.len() as u64 / 4)
    }
}
