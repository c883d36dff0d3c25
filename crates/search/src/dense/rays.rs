//! A table of any measure, for uniform moves that only shrink the piles, where some take any amount along a
//! direction. Such a ray adds one move to those of the position a step back, so it costs one step and not its length.

use pilewise_budget::{Lease, Meter, Stop};
use pilewise_rules::{Fault, Player, Result};

use super::losses::{Losses, Survey, shrinks};
use super::weights::Vector;
use super::{Lookup, Price, Shortcut, volume};
use crate::kernel::{Cells, Coding};
use crate::machine::Generator;
use crate::valuation::Valuation;

/// With more than these, a table that reads the rules at each position needs far less memory.
const MOST_OFFSETS: i64 = 1 << 20;
const MOST_RAYS: usize = 64;
/// That table also scans a longer range as quickly, and can often skip it.
const LONG_RANGE: i64 = 64;

#[derive(Clone, Copy)]
struct Offset {
    /// The least last pile that allows it.
    floor: i64,
    back: usize,
    score: i64,
}

/// Any amount along a direction. The moves from a position are one new one, and those from a step back.
struct Ray<V> {
    first: Offset,
    /// What the first two members take.
    takes: [Vector; 2],
    /// The least last piles that allow one member and two, in this row.
    floors: [i64; 2],
    /// A position shares its tally with the one a step back.
    tallies: Vec<V>,
    place: usize,
}

struct Layer<V> {
    head: Vec<i64>,
    /// With what each takes, in the order of their floors.
    offsets: Vec<(Offset, Vector)>,
    /// Those that the other piles of this row allow.
    allowed: Vec<Offset>,
    rays: Vec<Ray<V>>,
}

pub(crate) struct RayTable<V: Valuation> {
    tally: V,
    layers: Vec<Layer<V>>,
    /// Position by position, and for each layer by layer.
    cells: Option<Cells>,
    solved: usize,
    /// For each pile, its greatest value and how far one more moves the index.
    axes: Vec<(i64, usize)>,
    next: Vec<i64>,
    has_turn: bool,
    lease: Option<Lease>,
}

impl<V: Valuation> RayTable<V> {
    pub fn new(tally: V) -> Self {
        Self {
            tally,
            layers: Vec::new(),
            cells: None,
            solved: 0,
            axes: Vec::new(),
            next: Vec::new(),
            has_turn: false,
            lease: None,
        }
    }

    #[inline]
    fn index(&self, piles: impl Iterator<Item = i64>) -> Option<usize> {
        piles.zip(&self.axes).try_fold(0, |index, (pile, &(most, stride))| {
            (pile <= most).then(|| index + pile as usize * stride)
        })
    }

    /// Gives false if the moves are too many, or some do not shrink the piles.
    fn add(&mut self, losses: &Losses, lease: &mut Lease) -> Result<bool, Stop> {
        if !losses.ends().iter().all(|loss| shrinks(loss)) {
            return Ok(false);
        }
        let distance = |loss: &Vector| {
            loss.iter().zip(&self.axes).map(|(&taken, axis)| taken as usize * axis.1).sum::<usize>()
        };
        let offset = |index| {
            let loss = losses.nth(index);
            let (floor, back) = (loss[loss.len() - 1], distance(&loss) + losses.from - losses.to);
            (
                Offset {
                    floor,
                    back,
                    score: losses.score.wrapping_add(losses.score_step.wrapping_mul(index)),
                },
                loss,
            )
        };
        let leaves_box = losses.nth(losses.count).iter().zip(&self.axes).any(|(taken, axis)| *taken > axis.0);
        let (step, layer) = (&losses.step, &mut self.layers[losses.from]);
        if losses.count > 8 && leaves_box && losses.score_step == 0 && shrinks(step) {
            let lines = distance(step) / self.axes[self.axes.len() - 1].1;
            lease.grow(lines as u64 * size_of::<V>() as u64)?;
            let (takes, tallies) = ([losses.nth(0), losses.nth(1)], vec![self.tally.clone(); lines]);
            layer.rays.push(Ray { first: offset(0).0, takes, floors: [0; 2], tallies, place: 0 });
        } else if losses.count > LONG_RANGE {
            return Ok(false);
        } else {
            if layer.offsets.len() as i64 + losses.count > MOST_OFFSETS {
                return Ok(false);
            }
            lease.make_room(&mut layer.offsets, losses.count as usize)?;
            lease.grow(losses.count as u64 * size_of::<Offset>() as u64 * 2)?;
            layer.offsets.extend((0..losses.count).map(offset));
        }
        Ok(layer.rays.len() <= MOST_RAYS)
    }

    fn start_row(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (last, next) = (self.next.len() - 1, &self.next);
        let fits = |loss: &Vector| loss.iter().zip(&next[..last]).all(|(taken, pile)| taken <= pile);
        for layer in &mut self.layers {
            layer.allowed.clear();
            layer
                .allowed
                .extend(layer.offsets.iter().filter(|(_, loss)| fits(loss)).map(|(offset, _)| offset));
            for ray in &mut layer.rays {
                ray.floors = ray.takes.each_ref().map(|loss| if fits(loss) { loss[last] } else { i64::MAX });
            }
            meter.tick(4 + 2 * layer.offsets.len() as u64)?;
        }
        Ok(())
    }

    /// Solves every layer of the next position, with no stop in between. Gives the work that it took
    /// and the bytes by which the tallies grew.
    #[inline]
    fn solve_next(
        &mut self,
        values: &mut [Option<V::Value>],
        cells: &Cells,
        generator: &mut Generator,
    ) -> (u64, u64) {
        let (pile, words) = (self.next[self.next.len() - 1], generator.words());
        let (mut work, mut growth) = (0, 0);
        for ((layer, value), index) in self.layers.iter_mut().zip(values).zip(self.solved..) {
            for ray in &mut layer.rays {
                ray.place = if ray.place + 1 < ray.tallies.len() { ray.place + 1 } else { 0 };
                let tally = &mut ray.tallies[ray.place];
                let bytes = tally.heap_bytes();
                if pile < ray.floors[1] {
                    tally.clear();
                }
                if pile >= ray.floors[0] {
                    tally.add(cells.value::<V>(index - ray.first.back), ray.first.score, words);
                }
                (work, growth) =
                    (work + 4 + (bytes as u64 / 64).min(16), growth + (tally.heap_bytes() - bytes) as u64);
            }
            self.tally.clear();
            let allowed = layer.allowed.iter().take_while(|offset| offset.floor <= pile);
            let moves = allowed.map(|offset| (cells.value::<V>(index - offset.back), offset.score));
            work += 2 + self.tally.add_all(moves, words).1 as u64 / 2;
            let lines = layer.rays.iter().map(|ray| &ray.tallies[ray.place]);
            value.get_or_insert_with(|| self.tally.value(lines, words));
        }
        (work, growth)
    }

    /// For each layer of the next position, its value if it has no move.
    #[inline]
    fn find_ends(
        &self,
        ends: &mut [Option<V::Value>],
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<()> {
        let pile = self.next[self.next.len() - 1];
        for (layer, end) in self.layers.iter().zip(ends) {
            let can_move = layer.allowed.first().is_some_and(|offset| offset.floor <= pile)
                || layer.rays.iter().any(|ray| ray.floors[0] <= pile);
            *end = if can_move {
                None
            } else {
                generator.expand(&[&layer.head[..], &self.next].concat(), meter)?.map(V::ended)
            };
        }
        Ok(())
    }

    /// Goes on until the cell at `target` is done. Gives false if the rules turn out not to suit it.
    fn fill_cells(
        &mut self,
        cells: &mut Cells,
        target: usize,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Result<bool> {
        let mut values = vec![None; self.layers.len()];
        while self.solved <= target {
            if self.next[self.next.len() - 1] == 0 {
                self.start_row(meter)?;
            }
            match self.find_ends(&mut values, generator, meter) {
                Err(Fault::Input(_)) => return Ok(false),
                other => other?,
            }
            let (work, bytes) = self.solve_next(&mut values, cells, generator);
            for value in values.iter().flatten() {
                // The tallies have moved on, so after a stop here the table is of no more use.
                if !cells.put(self.solved, (*value).into(), meter.budget()).unwrap_or(false) {
                    return Ok(false);
                }
                self.solved += 1;
            }
            for (pile, &(most, _)) in self.next.iter_mut().zip(&self.axes).rev() {
                *pile = if *pile < most { *pile + 1 } else { 0 };
                if *pile > 0 {
                    break;
                }
            }
            if let (1.., Some(lease)) = (bytes, &mut self.lease) {
                lease.grow(bytes)?;
            }
            if self.solved % (1 << 16) < self.layers.len() {
                meter.budget().report("positions solved", self.solved as u64, Some(cells.len() as u64));
            }
            meter.tick(work)?;
        }
        Ok(true)
    }

    fn value_at(&self, index: Option<usize>) -> Option<V::Value> {
        Some(self.cells.as_ref()?.value::<V>(index.filter(|index| *index < self.solved)?))
    }
}

impl<V: Valuation> Shortcut<V::Value> for RayTable<V> {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price {
        let cells = volume(corner) * generator.layout().turns() as f64;
        Price { units: 4.0 * cells, bytes: cells * f64::from(Coding::narrowest(V::QUANTITY).width()) / 8.0 }
    }

    fn resize(&mut self, corner: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        *self = Self { has_turn: generator.layout().has_turn, ..Self::new(self.tally.clone()) };
        let far: Vec<i64> = corner.iter().map(|&most| most as i64).collect();
        let Some(survey) = Survey::at(&far, generator, meter)? else { return Ok(false) };
        let mut lease = meter.budget().lease(0)?;
        let cells = (volume(corner) * survey.layers.len() as f64) as usize;
        self.cells = Some(Cells::new(cells, Coding::narrowest(V::QUANTITY), meter.budget())?);
        let mut stride = survey.layers.len();
        for &most in far.iter().rev() {
            self.axes.insert(0, (most, stride));
            stride *= most as usize + 1;
        }
        let layer = |head: &Vec<i64>| Layer {
            head: head.clone(),
            offsets: Vec::new(),
            allowed: Vec::new(),
            rays: Vec::new(),
        };
        (self.layers, self.next) = (survey.layers.iter().map(layer).collect(), vec![0; far.len()]);
        for losses in &survey.losses {
            meter.tick(32)?;
            if !self.add(losses, &mut lease)? {
                return Ok(false);
            }
        }
        self.layers.iter_mut().for_each(|layer| layer.offsets.sort_by_key(|(offset, _)| offset.floor));
        self.lease = Some(lease);
        Ok(true)
    }

    fn fill(&mut self, piles: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let Some(target) = self.index(piles.iter().map(|&pile| pile as i64)) else { return Ok(false) };
        let Some(mut cells) = self.cells.take() else { return Ok(false) };
        let suits = self.fill_cells(&mut cells, target, generator, meter);
        self.cells = Some(cells);
        suits
    }
}

impl<V: Valuation> Lookup<V::Value> for RayTable<V> {
    fn value(&mut self, key: &[i64], _: &mut Meter) -> Result<Option<V::Value>> {
        let (head, piles) = key.split_at(key.len() - self.axes.len());
        let Some(layer) = self.layers.iter().position(|layer| layer.head == head) else {
            return Ok(Some(V::UNKNOWN));
        };
        Ok(self.value_at(self.index(piles.iter().copied()).map(|index| index + layer)))
    }

    fn gather(&self, numbers: &[&[i64]], turn: Player, out: &mut [i64]) -> bool {
        let layer = if self.has_turn { turn as usize } else { 0 };
        out.iter_mut().enumerate().all(|(lane, out)| {
            let index = self.index(numbers.iter().map(|column| column[lane]));
            self.value_at(index.map(|index| index + layer)).map(|value| *out = value.into()).is_some()
        })
    }

    fn solved(&self) -> u64 {
        self.solved as u64
    }
}
