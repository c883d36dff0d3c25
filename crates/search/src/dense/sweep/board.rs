//! One bit for each position, set if it is won, filled a row at a time.
//!
//! Marks are only ever added, so after a stop any step can be taken again.

use pilewise_budget::{Lease, Meter, Stop};

use super::bits::{or_shifted, places, set_run, up_to};
use super::frame::Frame;
use super::plan::{Plan, Source};
use crate::dense::losses::Survey;
use crate::dense::weights::Vector;

pub(super) struct Board {
    pub frame: Frame,
    pub layers: Vec<Vec<i64>>,
    /// Row by row, and in each row layer by layer.
    pub wins: Vec<u64>,
    /// The words in one layer of one row.
    pub width: usize,
    /// How many rows are finished.
    pub rows: usize,
    plan: Plan,
    /// The coordinates of the next row, and how many of its words are settled.
    outer: Vector,
    settled: usize,
    spare: Vec<u64>,
    _lease: Lease,
}

impl Board {
    pub fn new(frame: Frame, survey: Survey, is_misere: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let words = frame.row_words() * (frame.rows() * survey.layers.len() as f64);
        // A game of one row has no later rows to mark.
        let spare = if frame.sides.len() > 1 || is_misere { frame.row_words() } else { 0.0 };
        let bytes = 8.0 * (words + spare);
        let lease = meter.budget().lease(if bytes < isize::MAX as f64 { bytes as u64 } else { u64::MAX })?;
        Ok(Self {
            plan: Plan::new(&survey, &frame, is_misere, meter)?,
            layers: survey.layers,
            wins: vec![0; words as usize],
            width: frame.row_words() as usize,
            rows: 0,
            outer: Vector::from_elem(0, frame.sides.len() - 1),
            settled: 0,
            spare: vec![0; spare as usize],
            frame,
            _lease: lease,
        })
    }

    /// The place of a position's bit in the first layer. It is linear in the piles.
    pub fn bit(&self, piles: &[i64]) -> u64 {
        let mut coordinates = self.frame.coordinates(piles);
        let inner = coordinates.pop().unwrap_or(0);
        self.frame.row(&coordinates) as u64 * self.row_bits() + inner as u64
    }

    pub fn row_bits(&self) -> u64 {
        64 * (self.width * self.layers.len()) as u64
    }

    pub fn solve_row(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let last = self.frame.span(&self.outer, &Vector::from_elem(0, self.frame.sides.len())).1;
        meter.tick(8 + self.layers.len() as u64)?;
        if self.settled == 0 {
            self.mark_stuck(meter)?;
        }
        self.scan(last, meter)?;
        self.mark_later_rows(last, meter)?;
        (self.rows, self.settled) = (self.rows + 1, 0);
        for (coordinate, side) in self.outer.iter_mut().zip(&self.frame.sides[..]).rev() {
            *coordinate = if *coordinate + 1 < *side { *coordinate + 1 } else { 0 };
            if *coordinate > 0 {
                break;
            }
        }
        if self.rows.is_multiple_of(1 << 10) {
            meter.budget().report(
                "rows of positions solved",
                self.rows as u64,
                Some(self.frame.rows() as u64),
            );
        }
        Ok(())
    }

    /// In misère play, a position with no move is won.
    fn mark_stuck(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let rows = self.wins[self.rows * self.layers.len() * self.width..].chunks_mut(self.width);
        for (row, floors) in rows.zip(&self.plan.floors) {
            self.spare.fill(0);
            for floor in floors {
                let (first, last) = self.frame.span(&self.outer, floor);
                set_run(&mut self.spare, first, last, 1);
            }
            row.iter_mut().zip(&self.spare).for_each(|(word, can_move)| *word |= !can_move);
            meter.tick((1 + floors.len() as u64) * (4 + self.width as u64 / 8))?;
        }
        Ok(())
    }

    /// Goes along the row. A position that is still unmarked is lost, and marks others in the row.
    fn scan(&mut self, last: i64, meter: &mut Meter) -> Result<(), Stop> {
        let (width, within) = (self.width, self.plan.within.as_mut_slice());
        let row = &mut self.wins[self.rows * self.layers.len() * width..][..self.layers.len() * width];
        within.iter_mut().for_each(|within| within.pattern.start_row());
        let near = match within {
            [] => return Ok(()),
            [only] if self.layers.len() == 1 => Some(only.near),
            _ => None,
        };
        while self.settled < width {
            let (index, mut work) = (self.settled, 1);
            let mut open = up_to(last, index);
            if let Some((near, has_far)) = near {
                let (mut won, mut spilt) = (row[index], 0);
                let mut free = open & !won;
                while free != 0 {
                    let bit = free.trailing_zeros();
                    (won, spilt) = (won | near << bit, spilt | near >> 1 >> (63 - bit));
                    free &= (free - 1) & !won;
                    work += 1;
                }
                row[index] = won;
                if has_far {
                    work += places(open & !won, index)
                        .map(|loser| within[0].pattern.mark(row, loser))
                        .sum::<u64>();
                } else if let Some(next) = row.get_mut(index + 1) {
                    *next |= spilt;
                }
            } else {
                while let free @ 1.. =
                    open & !row.iter().skip(index).step_by(width).fold(u64::MAX, |all, word| all & word)
                {
                    let bit = free.trailing_zeros();
                    open &= u64::MAX << bit << 1;
                    for within in within.iter_mut() {
                        if row[within.loser * width + index] >> bit & 1 == 0 {
                            work += within.pattern.mark(
                                &mut row[within.layer * width..][..width],
                                64 * index as i64 + i64::from(bit),
                            );
                        }
                    }
                    work += within.len() as u64;
                }
            }
            self.settled += 1;
            meter.tick(work)?;
            if self.settled.is_multiple_of(1 << 12) {
                meter.budget().report("positions solved", 64 * self.settled as u64, Some(last as u64 + 1));
            }
        }
        Ok(())
    }

    fn mark_later_rows(&mut self, last: i64, meter: &mut Meter) -> Result<(), Stop> {
        let Self { frame, wins, outer, spare, .. } = self;
        let (width, layers, rows) = (self.width, self.layers.len(), self.rows);
        for Source { layer, ray, groups } in &mut self.plan.sources {
            let row = &wins[(rows * layers + *layer) * width..][..width];
            spare.iter_mut().zip(row).for_each(|(loser, won)| *loser = !won);
            spare
                .iter_mut()
                .enumerate()
                .skip((last.max(0) / 64) as usize)
                .for_each(|(index, word)| *word &= up_to(last, index));
            if let Some(ray) = ray {
                let place = rows % (ray.rows + 1);
                if frame.has_row(outer, -1, &ray.offset) {
                    let oldest = if place == ray.rows { 0 } else { place + 1 };
                    or_shifted(spare, &ray.flags[oldest * width..][..width], ray.shift);
                }
                ray.flags[place * width..][..width].copy_from_slice(spare);
            }
            meter.tick(8 + width as u64 / 2 + groups.len() as u64)?;
            // Flags are dense, and counting them would cost as much as using them.
            let count = if ray.is_some() {
                64 * width
            } else {
                spare.iter().map(|word| word.count_ones() as usize).sum()
            };
            for group in groups.iter_mut().filter(|group| count > 0 && frame.has_row(outer, 1, &group.offset))
            {
                let target = &mut wins[((rows + group.rows) * layers + group.layer) * width..][..width];
                group.pattern.mark_all(target, spare, count, meter)?;
            }
        }
        Ok(())
    }
}
