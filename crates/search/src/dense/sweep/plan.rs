//! Sorts the moves by the rows that a finished row marks.

use pilewise_budget::{Lease, Meter, Stop};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::pattern::Pattern;
use crate::dense::losses::{Losses, Survey};
use crate::dense::weights::Vector;

/// A shorter series of moves is cheaper one by one than as a ray.
const LONG_RAY: i64 = 4;
/// What a group costs in the map while it is built, beside its place in the list.
const GROUP_BYTES: u64 = 200;

/// The marks in one layer of one later row.
pub(super) struct Group {
    pub offset: Vector,
    pub rows: usize,
    pub layer: usize,
    pub pattern: Pattern,
}

/// For "any amount along a direction": one flag for each line, set once the line has a loser.
pub(super) struct Ray {
    pub offset: Vector,
    pub rows: usize,
    pub shift: i64,
    /// The flags as they pass through the last `rows + 1` rows.
    pub flags: Vec<u64>,
}

/// The losers of one layer, or the flags of their lines, and what they mark.
pub(super) struct Source {
    pub layer: usize,
    pub ray: Option<Ray>,
    pub groups: Vec<Group>,
}

/// The marks that a loser makes in its own row.
pub(super) struct Within {
    pub loser: usize,
    pub layer: usize,
    pub pattern: Pattern,
    /// See [`Pattern::near`].
    pub near: (u64, bool),
}

pub(super) struct Plan {
    pub sources: Vec<Source>,
    pub within: Vec<Within>,
    /// For each layer, the least piles that allow a move. Only misère play needs them.
    pub floors: Vec<Vec<Vector>>,
    lease: Lease,
}

struct Builder<'a> {
    plan: Plan,
    frame: &'a Frame,
    sources: FxHashMap<(usize, Option<Vector>), usize>,
    groups: FxHashMap<(usize, usize, Vector), usize>,
}

impl Plan {
    pub fn new(survey: &Survey, frame: &Frame, is_misere: bool, meter: &mut Meter) -> Result<Self, Stop> {
        let floors = vec![Vec::new(); if is_misere { survey.layers.len() } else { 0 }];
        let plan = Self { sources: Vec::new(), within: Vec::new(), floors, lease: meter.budget().lease(0)? };
        let mut builder =
            Builder { plan, frame, sources: FxHashMap::default(), groups: FxHashMap::default() };
        for losses in &survey.losses {
            builder.add(losses, meter)?;
            if let Some(floors) = builder.plan.floors.get_mut(losses.from) {
                add_floors(floors, losses, meter)?;
            }
        }
        let Self { sources, within, lease, .. } = &mut builder.plan;
        let groups = sources.iter_mut().flat_map(|source| &mut source.groups).map(|group| &mut group.pattern);
        for pattern in groups.chain(within.iter_mut().map(|within| &mut within.pattern)) {
            meter.tick(8)?;
            pattern.finish(lease)?;
        }
        within.iter_mut().for_each(|within| within.near = within.pattern.near());
        Ok(builder.plan)
    }
}

fn add_floors(floors: &mut Vec<Vector>, losses: &Losses, meter: &mut Meter) -> Result<(), Stop> {
    let is_below = |low: &Vector, high: &Vector| low.iter().zip(high).all(|(low, high)| low <= high);
    let only_grows = losses.first.iter().zip(&losses.step).all(|(first, step)| *step >= 0 || *first <= 0);
    for index in 0..if only_grows { 1 } else { losses.count } {
        meter.tick(4 + floors.len() as u64)?;
        let floor: Vector = losses.nth(index).iter().map(|loss| *loss.max(&0)).collect();
        if !floors.iter().any(|other| is_below(other, &floor)) {
            floors.retain(|other| !is_below(&floor, other));
            floors.push(floor);
        }
    }
    Ok(())
}

impl Builder<'_> {
    fn add(&mut self, losses: &Losses, meter: &mut Meter) -> Result<(), Stop> {
        meter.tick(32)?;
        let (step, outer) = (self.frame.coordinates(&losses.step), self.frame.sides.len() - 1);
        let at = |index| self.frame.coordinates(&losses.nth(index));
        if step[..outer].iter().all(|change| *change == 0) {
            return self.mark(losses, None, &at(0), step[outer], losses.count);
        }
        if self.is_ray(losses) {
            // The flags of a row are not known until it is finished, so a move inside it goes apart.
            let is_within = at(0)[..outer].iter().all(|change| *change == 0);
            if is_within {
                self.mark(losses, None, &at(0), 0, 1)?;
            }
            return self.mark(losses, Some(step), &at(is_within.into()), 0, 1);
        }
        for index in 0..losses.count {
            meter.tick(32)?;
            self.mark(losses, None, &at(index), 0, 1)?;
        }
        Ok(())
    }

    /// Whether the series goes on as far as the box allows, by way of rows that exist.
    fn is_ray(&self, losses: &Losses) -> bool {
        let beyond = losses.nth(losses.count);
        let leaves_box =
            (0..beyond.len()).any(|pile| losses.step[pile] > 0 && beyond[pile] > self.frame.corner[pile]);
        let stays_inside = match self.frame.weights {
            None => losses.step.iter().all(|change| *change >= 0),
            Some(_) => losses.first == losses.step,
        };
        losses.count >= LONG_RAY && leaves_box && stays_inside
    }

    /// Adds the marks at `first`, and at `count - 1` more steps along its row.
    fn mark(
        &mut self,
        losses: &Losses,
        ray: Option<Vector>,
        first: &[i64],
        step: i64,
        count: i64,
    ) -> Result<(), Stop> {
        let (offset, shift) = (Vector::from_slice(&first[..first.len() - 1]), first[first.len() - 1]);
        if offset.iter().zip(&self.frame.sides).any(|(change, side)| change.abs() >= *side) {
            return Ok(());
        }
        if offset.iter().all(|change| *change == 0) {
            let Plan { within, lease, .. } = &mut self.plan;
            let place = within
                .iter()
                .position(|within| (within.loser, within.layer) == (losses.to, losses.from))
                .unwrap_or(within.len());
            if place == within.len() {
                within.push(Within {
                    loser: losses.to,
                    layer: losses.from,
                    pattern: Pattern::default(),
                    near: (0, false),
                });
            }
            return within[place].pattern.add(shift, step, count, lease);
        }
        let source = self.source(losses.to, ray)?;
        let (groups, lease) = (&mut self.plan.sources[source].groups, &mut self.plan.lease);
        let place = *self.groups.entry((source, losses.from, offset.clone())).or_insert(groups.len());
        if place == groups.len() {
            lease.grow(GROUP_BYTES)?;
            lease.make_room(groups, 1)?;
            groups.push(Group {
                rows: self.frame.row(&offset) as usize,
                offset,
                layer: losses.from,
                pattern: Pattern::default(),
            });
        }
        groups[place].pattern.add(shift, step, count, lease)
    }

    fn source(&mut self, layer: usize, step: Option<Vector>) -> Result<usize, Stop> {
        let place = *self.sources.entry((layer, step.clone())).or_insert(self.plan.sources.len());
        if place == self.plan.sources.len() {
            let mut ray = None;
            if let Some(mut offset) = step {
                let shift = offset.pop().unwrap_or(0);
                let rows = self.frame.row(&offset) as usize;
                let words = (rows + 1) * self.frame.row_words() as usize;
                self.plan.lease.grow(GROUP_BYTES + 8 * words as u64)?;
                ray = Some(Ray { offset, rows, shift, flags: vec![0; words] });
            }
            self.plan.sources.push(Source { layer, ray, groups: Vec::new() });
        }
        Ok(place)
    }
}
