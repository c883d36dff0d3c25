//! Solves a cell from the fans of its moves. It serves all rules, and it can skip most of a long fan.

use std::ops::Range;

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{Fault, Result};

use super::lines::{Course, Lines};
use crate::kernel::{Cells, Frame};
use crate::machine::{Batch, Fan, FanValues, Generator, Words};
use crate::valuation::{Scan, Valuation};

/// Shorter fans are quicker to scan than to look up.
const LONG_FAN: u64 = 24;
/// A fan is scanned in blocks of this many moves, between looks at the budget.
const BLOCK: usize = 1 << 16;
/// In the kernel's units: the work for a cell, a fan and a move, and how much longer one of the generator's units takes.
const CELL_WORK: u64 = 40;
const FAN_WORK: u64 = 20;
const MOVE_WORK: u64 = 2;
const GENERATOR_WEIGHT: u64 = 6;

pub(super) struct Fans<V> {
    blank: V,
    tally: V,
    lines: Lines<V>,
    /// The lines that belong to the tally.
    joined: Vec<usize>,
    /// The last cell that decided a long fan: the next position's fan often holds it too.
    witness: usize,
    key: Vec<i64>,
    pub has_blind: bool,
    /// The moves of all the cells since this was last reset.
    pub moves: u64,
}

/// The cells before a position's own.
#[derive(Clone, Copy)]
struct Earlier<'a> {
    frame: &'a Frame,
    cells: &'a Cells,
    end: usize,
}

fn key_at(
    fan: &Fan,
    batch: &Batch,
    words: Range<usize>,
    k: i64,
) -> impl ExactSizeIterator<Item = i64> + Clone {
    let (base, slope) = (&batch.base(fan)[words.clone()], &batch.slope(fan)[words]);
    base.iter().zip(slope).map(move |(base, slope)| base.wrapping_add(slope.wrapping_mul(k)))
}

/// About the work that fans take for a cell, beyond what this spends.
pub(super) fn work_at<V: Valuation>(
    index: usize,
    frame: &Frame,
    generator: &mut Generator,
    budget: &Budget,
) -> Result<u64> {
    let (mut key, spent) = (Vec::new(), budget.spent());
    match frame.read_key(index, &mut key).then(|| generator.expand(&key, &mut budget.meter())) {
        Some(Ok(None)) => {}
        None | Some(Ok(Some(_)) | Err(Fault::Input(_))) => return Ok(CELL_WORK),
        Some(Err(fault)) => return Err(fault),
    }
    let (may_skip, batch) = (V::MAY_DECIDE && !generator.may_fail(), generator.output().0);
    let scanned = |fan: &Fan| match fan.amounts {
        FanValues::Stride(step) if fan.count >= LONG_FAN && fan.parts == 1 && fan.score_slope == 0 => {
            let index = |k: i64| frame.index(key_at(fan, batch, 0..fan.width, k));
            let beyond = if index(fan.least) < index(fan.most) {
                fan.least.wrapping_sub(step)
            } else {
                fan.most.wrapping_add(step)
            };
            // A fan that runs to the edge of the table is a line.
            if may_skip || index(beyond).is_none() { 0 } else { fan.count }
        }
        _ => fan.count,
    };
    let scanning = batch
        .fans
        .iter()
        .fold(CELL_WORK, |work, fan| work.saturating_add(FAN_WORK + scanned(fan).saturating_mul(MOVE_WORK)));
    Ok(scanning.saturating_add((GENERATOR_WEIGHT - 1) * (budget.spent() - spent)))
}

impl Earlier<'_> {
    /// The index at k = 0 and its slope, if both ends of the fan are earlier cells. A frame is convex,
    /// so then all are.
    #[inline]
    fn locate(self, fan: &Fan, batch: &Batch, words: Range<usize>) -> Option<(usize, usize)> {
        if fan.count == 1 {
            let index = self.frame.index(batch.base(fan)[words].iter().copied())?;
            return (index < self.end).then_some((index, 0));
        }
        let [first, last] =
            [fan.least, fan.most].map(|k| self.frame.index(key_at(fan, batch, words.clone(), k)));
        let slope = self.frame.offset(&batch.slope(fan)[words]);
        (first?.max(last?) < self.end)
            .then_some((first?.wrapping_sub(slope.wrapping_mul(fan.least as usize)), slope))
    }
}

impl<V: Valuation> Fans<V> {
    pub fn new(blank: V, has_blind: bool) -> Self {
        let (tally, lines) = (blank.clone(), Lines::new());
        Self { blank, tally, lines, joined: Vec::new(), witness: 0, key: Vec::new(), has_blind, moves: 0 }
    }

    /// `None` if the cell has no key. All before it must be done.
    #[inline]
    pub fn solve(
        &mut self,
        index: usize,
        frame: &Frame,
        cells: &Cells,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<Option<V::Value>> {
        if !frame.read_key(index, &mut self.key) {
            return Ok(meter.tick(4).map(|()| None)?);
        }
        self.solve_key(Earlier { frame, cells, end: index }, generator, meter).map(Some)
    }

    #[inline]
    fn solve_key(
        &mut self,
        earlier: Earlier,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<V::Value> {
        match generator.expand(&self.key, meter) {
            Ok(None) => {}
            Ok(Some(end)) => return Ok(V::ended(end)),
            // It counts only if the question reaches it, which search will find out.
            Err(Fault::Input(_)) => return Ok(V::UNKNOWN),
            Err(fault) => return Err(fault),
        }
        if generator.may_fail() && !self.knows_every_successor(earlier, generator.output().0, meter)? {
            return Ok(V::UNKNOWN);
        }
        let (batch, words) = generator.output();
        self.lines.settle(4 * earlier.cells.len() as u64, meter)?;
        self.moves = batch.fans.iter().fold(self.moves, |moves, fan| moves.saturating_add(fan.count));
        self.tally.clear();
        self.joined.clear();
        let mut is_blind = false;
        for fan in &batch.fans {
            let scan = match (fan.parts, fan.count) {
                (1, 1) => {
                    let cell = earlier
                        .locate(fan, batch, 0..fan.width)
                        .map(|(index, _)| earlier.cells.value::<V>(index));
                    self.tally.scan(cell.unwrap_or(V::UNKNOWN), fan.score_at(fan.least), words)
                }
                (1, _) => self.add_fan(earlier, fan, batch, words, meter)?,
                _ => self.add_splits(earlier, fan, batch, words, meter)?,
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
    fn knows_every_successor(&self, earlier: Earlier, batch: &Batch, meter: &mut Meter) -> Result<bool> {
        for fan in batch.fans.iter().filter(|fan| fan.parts == 1) {
            let Some((base, slope)) = earlier.locate(fan, batch, 0..fan.width) else { return Ok(false) };
            for place in 0..if self.has_blind { fan.count } else { 0 } {
                meter.tick(1)?;
                let k = batch.amount(fan, place) as usize;
                if earlier.cells.value::<V>(base.wrapping_add(slope.wrapping_mul(k))) == V::UNKNOWN {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    #[inline]
    fn add_fan(
        &mut self,
        earlier: Earlier,
        fan: &Fan,
        batch: &Batch,
        words: &mut Words,
        meter: &mut Meter,
    ) -> Result<Scan> {
        let Some((base, slope)) = earlier.locate(fan, batch, 0..fan.width) else { return Ok(Scan::Blind) };
        let (cell, count) = (|index| earlier.cells.value::<V>(index), fan.count as usize);
        let index = |k: i64| base.wrapping_add(slope.wrapping_mul(k as usize));
        let step = match fan.amounts {
            FanValues::Stride(step) => step,
            FanValues::Listed { list, start } => {
                meter.tick(fan.count / 2)?;
                let amounts = batch.lists[list][start..][..count].iter();
                return Ok(self.tally.add_all(amounts.map(|&k| (cell(index(k)), fan.score_at(k))), words).0);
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
                && V::decides(cell(self.witness))
                && (last - self.witness).is_multiple_of(course.step)
            {
                return Ok(self.tally.scan(cell(self.witness), fan.score, words));
            }
            if let Some(line) = self.lines.find(course, count, earlier.cells, &self.blank, words) {
                self.joined.push(line);
                return Ok(Scan::Open);
            }
        }
        for start in (0..count).step_by(BLOCK) {
            let amount = |place: usize| fan.least.wrapping_add(step.wrapping_mul(place as i64));
            let moves = (start..count.min(start + BLOCK))
                .map(|place| (cell(index(amount(place))), fan.score_at(amount(place))));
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
    fn add_splits(
        &mut self,
        earlier: Earlier,
        fan: &Fan,
        batch: &Batch,
        words: &mut Words,
        meter: &mut Meter,
    ) -> Result<Scan> {
        let width = self.key.len();
        let parts: Option<smallvec::SmallVec<[_; 4]>> =
            (0..fan.parts).map(|part| earlier.locate(fan, batch, part * width..(part + 1) * width)).collect();
        // So many moves can only be repeats, and the loop below does not look at the budget.
        let Some(parts) = parts.filter(|_| fan.count <= (earlier.end + BLOCK) as u64) else {
            return Ok(Scan::Blind);
        };
        meter.tick(fan.count * fan.parts as u64)?;
        let sum = |k: i64| {
            let heaps = parts.iter().map(|(base, slope)| {
                earlier.cells.value::<V>(base.wrapping_add(slope.wrapping_mul(k as usize)))
            });
            // An unknown heap would vanish in a sum.
            let is_known = !self.has_blind || heaps.clone().all(|heap| heap != V::UNKNOWN);
            (if is_known { V::of_heaps(heaps) } else { V::UNKNOWN }, 0)
        };
        Ok(self.tally.add_all((0..fan.count).map(|place| sum(batch.amount(fan, place))), words).0)
    }
}
