//! A table of any measure, for games with no memory in which moves lead to earlier cells.

use std::ops::Range;

use pilewise_budget::Meter;
use pilewise_rules::{Fault, Player, Result};

use super::grid::Grid;
use super::lines::{Course, Lines};
use super::{Price, Table, price_of_cells};
use crate::machine::{Batch, Fan, FanValues, Generator, KeyLayout, Words};
use crate::valuation::{Scan, Valuation};

/// Shorter fans are quicker to scan than to look up.
const LONG_FAN: u64 = 24;
/// A fan is scanned in blocks of this many moves, between looks at the budget.
const BLOCK: usize = 1 << 16;

pub(crate) struct OrderedTable<V: Valuation> {
    grid: Grid<V::Value>,
    blank: V,
    tally: V,
    lines: Lines<V>,
    /// The lines that belong to the tally.
    joined: Vec<usize>,
    /// The last cell that decided a long fan: the next position's fan often holds it too.
    witness: usize,
    unknown: usize,
}

impl<V: Valuation> OrderedTable<V> {
    pub fn new(blank: V, layout: KeyLayout) -> Self {
        let (grid, tally) = (Grid::new(layout), blank.clone());
        Self { grid, blank, tally, lines: Lines::new(), joined: Vec::new(), witness: 0, unknown: 0 }
    }

    #[inline]
    fn solve_next(&mut self, generator: &mut Generator, meter: &mut Meter) -> Result<V::Value> {
        match generator.expand(&self.grid.next, meter) {
            Ok(None) => {}
            Ok(Some(end)) => return Ok(V::ended(end)),
            // It counts only if the question reaches it, which search will find out.
            Err(Fault::Input(_)) => return Ok(V::UNKNOWN),
            Err(fault) => return Err(fault),
        }
        if generator.may_fail() && !self.knows_every_successor(generator.output().0, meter)? {
            return Ok(V::UNKNOWN);
        }
        let (batch, words) = generator.output();
        self.lines.settle((self.grid.cells.capacity() * size_of::<V::Value>()) as u64, meter)?;
        self.tally.clear();
        self.joined.clear();
        let mut is_blind = false;
        for fan in &batch.fans {
            let scan = match (fan.parts, fan.count) {
                (1, 1) => {
                    let cell = self
                        .grid
                        .index(batch.base(fan).iter().copied())
                        .and_then(|index| self.grid.cells.get(index));
                    self.tally.scan(cell.copied().unwrap_or(V::UNKNOWN), fan.score_at(fan.least), words)
                }
                (1, _) => self.add_fan(fan, batch, words, meter)?,
                _ => self.add_splits(fan, batch, words, meter)?,
            };
            is_blind = scan != Scan::Decided && (is_blind || scan == Scan::Blind);
            if scan == Scan::Decided {
                break;
            }
        }
        let lines = self.joined.iter().map(|&place| self.lines.tally(place));
        Ok(if is_blind { V::UNKNOWN } else { self.tally.value(lines, words) })
    }

    /// Moves that leave several heaps are left to [`Self::add_splits`], which never skips one.
    fn knows_every_successor(&self, batch: &Batch, meter: &mut Meter) -> Result<bool> {
        for fan in batch.fans.iter().filter(|fan| fan.parts == 1) {
            let Some((base, slope)) = self.locate(fan, batch, 0..fan.width) else { return Ok(false) };
            for place in 0..if self.unknown == 0 { 0 } else { fan.count } {
                meter.tick(1)?;
                let k = batch.amount(fan, place) as usize;
                if self.grid.cells[base.wrapping_add(slope.wrapping_mul(k))] == V::UNKNOWN {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The index at k = 0 and its slope, if both ends of the fan are solved cells. The box is convex,
    /// so then all are.
    #[inline]
    fn locate(&self, fan: &Fan, batch: &Batch, words: Range<usize>) -> Option<(usize, usize)> {
        let base = &batch.base(fan)[words.clone()];
        if fan.count == 1 {
            return self
                .grid
                .index(base.iter().copied())
                .filter(|index| *index < self.grid.cells.len())
                .map(|index| (index, 0));
        }
        let slope = &batch.slope(fan)[words];
        let at = |k: i64| {
            self.grid
                .index(base.iter().zip(slope).map(|(base, slope)| base.wrapping_add(slope.wrapping_mul(k))))
        };
        (at(fan.least)?.max(at(fan.most)?) < self.grid.cells.len())
            .then(|| (self.grid.offset(base), self.grid.offset(slope)))
    }

    #[inline]
    fn add_fan(&mut self, fan: &Fan, batch: &Batch, words: &mut Words, meter: &mut Meter) -> Result<Scan> {
        let Some((base, slope)) = self.locate(fan, batch, 0..fan.width) else { return Ok(Scan::Blind) };
        let (cells, count) = (self.grid.cells.as_slice(), fan.count as usize);
        let index = |k: i64| base.wrapping_add(slope.wrapping_mul(k as usize));
        let step = match fan.amounts {
            FanValues::Stride(step) => step,
            FanValues::Listed { list, start } => {
                meter.tick(fan.count / 2)?;
                let amounts = batch.lists[list][start..][..count].iter();
                return Ok(self.tally.add_all(amounts.map(|&k| (cells[index(k)], fan.score_at(k))), words).0);
            }
        };
        let (first, last) = (index(fan.least).min(index(fan.most)), index(fan.least).max(index(fan.most)));
        if fan.count >= LONG_FAN && fan.score_slope == 0 && first < last {
            let course = Course {
                first,
                step: (slope.wrapping_mul(step as usize) as isize).unsigned_abs(),
                score: fan.score,
            };
            meter.tick(8)?;
            if (first..=last).contains(&self.witness)
                && V::decides(cells[self.witness])
                && (last - self.witness).is_multiple_of(course.step)
            {
                return Ok(self.tally.scan(cells[self.witness], fan.score, words));
            }
            if let Some(line) = self.lines.find(course, count, cells, &self.blank, words) {
                self.joined.push(line);
                return Ok(Scan::Open);
            }
        }
        for start in (0..count).step_by(BLOCK) {
            let amount = |place: usize| fan.least.wrapping_add(step.wrapping_mul(place as i64));
            let moves = (start..count.min(start + BLOCK))
                .map(|place| (cells[index(amount(place))], fan.score_at(amount(place))));
            let (scan, seen) = self.tally.add_all(moves, words);
            meter.tick(seen as u64 / 2)?;
            if scan != Scan::Open {
                self.witness = index(amount(start + seen - 1));
                return Ok(scan);
            }
        }
        Ok(Scan::Open)
    }

    /// Moves that leave several heaps, or none.
    fn add_splits(&mut self, fan: &Fan, batch: &Batch, words: &mut Words, meter: &mut Meter) -> Result<Scan> {
        let width = self.grid.next.len();
        let parts: Option<smallvec::SmallVec<[_; 4]>> =
            (0..fan.parts).map(|part| self.locate(fan, batch, part * width..(part + 1) * width)).collect();
        // An unknown heap would vanish in a sum.
        let (Some(parts), 0) = (parts, self.unknown) else { return Ok(Scan::Blind) };
        // So many moves can only be repeats, and the loop below does not look at the budget.
        if fan.count > (self.grid.cells.len() + BLOCK) as u64 {
            return Ok(Scan::Blind);
        }
        meter.tick(fan.count * fan.parts as u64)?;
        let cells = self.grid.cells.as_slice();
        let cell = |&(base, slope): &(usize, usize), k: i64| {
            cells[base.wrapping_add(slope.wrapping_mul(k as usize))]
        };
        let amounts = (0..fan.count).map(|place| batch.amount(fan, place));
        Ok(match parts.as_slice() {
            [left, right] => {
                self.tally
                    .add_all(
                        amounts.map(|k| (V::of_heaps([cell(left, k), cell(right, k)].into_iter()), 0)),
                        words,
                    )
                    .0
            }
            _ => {
                self.tally
                    .add_all(amounts.map(|k| (V::of_heaps(parts.iter().map(|part| cell(part, k))), 0)), words)
                    .0
            }
        })
    }
}

impl<V: Valuation> Table<V::Value> for OrderedTable<V> {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price {
        price_of_cells::<V::Value>(corner, generator.layout().turns(), generator.cost())
    }

    fn resize(&mut self, corner: &[u64], _: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let kept = self.grid.resize(corner, meter);
        if self.grid.cells.is_empty() {
            (self.lines, self.unknown) = (Lines::new(), 0);
        }
        Ok(kept.map(|()| true)?)
    }

    fn fill(&mut self, piles: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        for solved in self.grid.cells.len()..self.grid.count_to(piles) {
            let value = self.solve_next(generator, meter)?;
            self.grid.push(value, meter);
            self.unknown += usize::from(value == V::UNKNOWN);
            if self.unknown > 64 + solved / 4 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn value(&mut self, key: &[i64], _: &mut Meter) -> Result<Option<V::Value>> {
        Ok(self.grid.index(key.iter().copied()).and_then(|index| self.grid.cells.get(index)).copied())
    }

    fn gather(&self, numbers: &[&[i64]], turn: Player, out: &mut [i64]) -> bool {
        out.iter_mut().enumerate().all(|(lane, out)| {
            let cell = self.grid.lane(numbers, lane, turn as usize).filter(|cell| **cell != V::UNKNOWN);
            cell.map(|cell| *out = (*cell).into()).is_some()
        })
    }

    fn solved(&self) -> u64 {
        (self.grid.cells.len() - self.unknown) as u64
    }
}
