//! What the moves of uniform rules take from the piles, read off the moves at the far corner: any
//! move that is legal somewhere in the box is legal there.

use pilewise_budget::{Lease, Meter};
use pilewise_rules::{Fault, Player, Result};

use super::weights::Vector;
use crate::machine::{Batch, Fan, FanValues, Generator};

/// With more states than this, search, which visits only those that occur, does better.
const MOST_LAYERS: usize = 128;
/// No table is this wide, and below it no sum of coordinates can overflow.
const MOST_PILE: i64 = 1 << 40;

/// Moves between two layers that take `first`, `first + step` and so on from the piles.
pub(super) struct Losses {
    pub from: usize,
    pub to: usize,
    pub first: Vector,
    pub step: Vector,
    pub count: i64,
    pub score: i64,
    pub score_step: i64,
}

pub(super) struct Survey {
    /// A layer is a turn and a state of the memories: the start of a key. The openings come first.
    pub layers: Vec<Vec<i64>>,
    pub losses: Vec<Losses>,
    lease: Lease,
}

impl Losses {
    pub fn nth(&self, index: i64) -> Vector {
        self.first.iter().zip(&self.step).map(|(first, step)| first + index * step).collect()
    }

    pub fn ends(&self) -> [Vector; 2] {
        [self.nth(0), self.nth(self.count - 1)]
    }
}

pub(super) fn shrinks(loss: &[i64]) -> bool {
    loss.iter().all(|taken| *taken >= 0) && loss.iter().any(|taken| *taken > 0)
}

/// The step between the amounts of a fan, if it is always the same.
fn even_step(fan: &Fan, batch: &Batch) -> Option<i64> {
    let step = batch.amount(fan, 1).checked_sub(fan.least)?;
    let is_even = |index| {
        i128::from(batch.amount(fan, index)) == i128::from(fan.least) + i128::from(step) * i128::from(index)
    };
    (matches!(fan.amounts, FanValues::Stride(_)) || (0..fan.count).all(is_even)).then_some(step)
}

impl Survey {
    /// `None` if there are too many layers, or the rules fail or grow a pile beyond all reason.
    pub fn at(corner: &[i64], generator: &mut Generator, meter: &mut Meter) -> Result<Option<Self>> {
        let mut survey = Self { layers: Vec::new(), losses: Vec::new(), lease: meter.budget().lease(0)? };
        match survey.explore(corner, generator, meter) {
            Ok(true) => Ok(Some(survey)),
            Ok(false) | Err(Fault::Input(_)) => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    fn explore(&mut self, corner: &[i64], generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let (layout, mut key, mut room) = (generator.layout(), Vec::new(), Vec::new());
        for turn in [Player::First, Player::Second].into_iter().take(layout.turns()) {
            generator.open(corner.iter().copied(), turn, &mut key, meter)?;
            self.layers.push(key[..layout.piles].to_vec());
        }
        let mut from = 0;
        while let Some(layer) = self.layers.get(from) {
            generator.moves(&[layer, corner].concat(), meter)?;
            let batch = generator.output().0;
            for fan in &batch.fans {
                let stays = fan.count > 1 && batch.slope(fan)[..layout.piles].iter().all(|slope| *slope == 0);
                let step = stays.then(|| even_step(fan, batch)).flatten();
                for index in 0..if step.is_some() { 1 } else { fan.count } {
                    meter.tick(16 + (self.layers.len() + fan.width) as u64)?;
                    let (head, piles) =
                        batch.successor(fan, batch.amount(fan, index), &mut room).split_at(layout.piles);
                    let to = self.layers.iter().position(|layer| layer == head).unwrap_or(self.layers.len());
                    if to == self.layers.len() {
                        self.layers.push(head.to_vec());
                    }
                    let first = corner.iter().zip(piles).map(|(old, new)| old.wrapping_sub(*new)).collect();
                    let mut loss = Losses {
                        from,
                        to,
                        first,
                        step: Vector::from_elem(0, corner.len()),
                        count: 1,
                        score: fan.score_at(batch.amount(fan, index)),
                        score_step: 0,
                    };
                    let mut is_modest = piles.iter().all(|pile| (0..MOST_PILE).contains(pile));
                    if let Some(step) = step {
                        loss.step = batch.slope(fan)[layout.piles..]
                            .iter()
                            .map(|slope| slope.wrapping_mul(-step))
                            .collect();
                        (loss.count, loss.score_step) =
                            (fan.count as i64, fan.score_slope.wrapping_mul(step));
                        is_modest &= fan.count < MOST_PILE as u64;
                        is_modest &= batch.successor(fan, fan.most, &mut room)[layout.piles..]
                            .iter()
                            .all(|pile| *pile < MOST_PILE);
                    }
                    if to >= MOST_LAYERS || !is_modest {
                        return Ok(false);
                    }
                    self.lease.make_room(&mut self.losses, 1)?;
                    self.lease.grow(if loss.first.spilled() { 32 * corner.len() as u64 } else { 0 })?;
                    self.losses.push(loss);
                }
            }
            from += 1;
        }
        Ok(true)
    }
}
