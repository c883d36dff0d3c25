//! The table for any measure and any game that has an order and a box.
//!
//! Both are guessed from a sample of moves (`scout`, `order`). A wrong guess only leaves cells
//! blind, and the move that is to blame then mends it (`blame`).

mod blame;
mod fans;
mod filling;
mod lines;
mod order;
mod probe;
mod scout;
mod team;

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::{Core, Effect, Expr, ExprKind, Form, FormKind, Player, Result, Target, Var};

use self::filling::Filling;
use self::scout::{Region, Scout};
use super::{Asked, Lookup, Progress};
use crate::Stripe;
use crate::allowance::within;
use crate::kernel::{BLIND, Backend, Coding, Frame};
use crate::machine::{Generator, KeyLayout};
use crate::valuation::Valuation;

/// Scouting and compiling are not worth it for less.
const LEAST_CREDIT: u64 = 1 << 19;
/// A table holds each row in every order, which outweighs its speed from here on.
const LONGEST_UNSORTED: usize = 4;

struct Plan {
    scout: Scout,
    frame: Frame,
}

pub(crate) struct GeneralTable<V: Valuation> {
    blank: V,
    backend: Backend,
    layout: KeyLayout,
    /// The memories before the opening move, if they are the same for all piles.
    openings: Option<Vec<i64>>,
    /// The next table, which waits for credit.
    planned: Option<Plan>,
    current: Option<(Scout, Filling<V>)>,
    /// The credit that the next scouting needs. It doubles with each that comes to nothing.
    rest: u64,
    /// Whether blind cells are past mending.
    is_final: bool,
}

impl<V: Valuation> GeneralTable<V> {
    /// `None` if the keys of so many piles do not suit a box: they hold a set of used amounts, or a row that may change
    /// its length, or a long row of which search needs only one order.
    pub fn new(blank: V, piles: usize, backend: Backend, generator: &Generator) -> Option<Self> {
        let layout = generator.layout();
        if layout.used.is_some()
            || may_resize_row(&generator.core)
            || generator.sorts_rows() && piles > LONGEST_UNSORTED
        {
            return None;
        }
        let openings = generator.core.openings.iter().map(|opening| opening.as_int()?.to_i64()).collect();
        let (planned, current, rest, is_final) = (None, None, LEAST_CREDIT, false);
        Some(Self { blank, backend, layout, openings, planned, current, rest, is_final })
    }

    /// Works until all that is asked is done, unless the table has more cells than `most_units`.
    pub fn reach(
        &mut self,
        asked: &Asked,
        most_units: u64,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<Progress> {
        loop {
            let end = self.current.as_ref().and_then(|(_, filling)| end_of(asked, &filling.frame));
            let (Some((_, filling)), Some(end)) = (&mut self.current, end) else {
                match self.replace(asked, most_units, generator, budget)? {
                    Progress::Done => continue,
                    progress => return Ok(progress),
                }
            };
            filling.fill(end, generator, &mut budget.meter())?;
            match asked.key {
                Some(key) if filling.cells.code(end - 1) == BLIND && !self.is_final => {
                    self.mend(key, generator, budget)?
                }
                _ => return Ok(Progress::Done),
            }
        }
    }

    /// Plans another table in the light of why this key is blind, or else gives up on blind keys.
    fn mend(&mut self, key: &[i64], generator: &mut Generator, budget: &Budget) -> Result<()> {
        let Some((scout, filling)) = &self.current else { return Ok(()) };
        let (mut scout, meter) = (scout.clone(), &mut budget.meter());
        let mut frame = None;
        if let Some([from, to]) = blame::stray_move(key, &filling.frame, &filling.cells, generator, meter)?
            && scout.allow_for(&from, &to, &filling.frame, generator, meter)?
        {
            frame = scout.frame().filter(|frame| self.fits(frame, budget));
        }
        match frame {
            Some(frame) => (self.planned, self.current) = (Some(Plan { scout, frame }), None),
            None => self.is_final = true,
        }
        Ok(())
    }

    fn fits(&self, frame: &Frame, budget: &Budget) -> bool {
        let held = self.current.as_ref().map_or(0, |(_, filling)| filling.cells.bytes());
        let bytes = frame.cells() as u64 * u64::from(Coding::narrowest(V::QUANTITY).width()) / 8;
        bytes <= budget.bytes_left().saturating_add(held)
            && budget.afford(frame.cells() as f64) != Err(Stop::Time)
    }

    /// Starts a table that has cells for all that is asked.
    fn replace(
        &mut self,
        asked: &Asked,
        most_units: u64,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<Progress> {
        if self.planned.as_ref().is_none_or(|plan| end_of(asked, &plan.frame).is_none()) {
            if most_units < self.rest {
                return Ok(Progress::Waiting);
            }
            let spent = budget.spent();
            let plan = within(most_units, budget, |budget| self.plan(asked, generator, budget));
            self.rest =
                self.rest.saturating_add((budget.spent() - spent).saturating_mul(32)).saturating_mul(2);
            match plan? {
                Some(None) => return Ok(Progress::Impossible),
                None => return Ok(Progress::Waiting),
                Some(plan) => self.planned = plan,
            }
        }
        let Some(Plan { scout, frame }) =
            self.planned.take_if(|plan| plan.frame.cells() as u64 <= most_units)
        else {
            return Ok(Progress::Waiting);
        };
        let outgrown = self.current.take().map(|(_, filling)| filling);
        let filling =
            Filling::new(frame, scout.changes(), self.blank.clone(), self.backend, outgrown, budget)?;
        (self.current, self.rest, self.is_final) = (Some((scout, filling)), LEAST_CREDIT, false);
        Ok(Progress::Done)
    }

    /// A table that has been outgrown is at least doubled if that fits, so that growth costs no more than the last one.
    fn plan(&self, asked: &Asked, generator: &mut Generator, budget: &Budget) -> Result<Option<Plan>> {
        let wanted = Region { low: asked.low.to_vec(), high: asked.high.to_vec() };
        let old = self.current.as_ref().map(|(scout, _)| scout);
        let stretched = old
            .into_iter()
            .flat_map(|old| [1, 8].map(|share| (old.asked.stretched(&wanted, share), Some(old))));
        for (piles, old) in stretched.chain([(wanted.clone(), None)]) {
            let Some(scout) = Scout::new(piles, asked.key, old, generator, &mut budget.meter())? else {
                continue;
            };
            let suits = |frame: &Frame| self.fits(frame, budget) && end_of(asked, frame).is_some();
            if let Some(frame) = scout.frame().filter(suits) {
                return Ok(Some(Plan { scout, frame }));
            }
        }
        Ok(None)
    }

    /// The index that the piles 0 would have at the opening, in wrapping arithmetic.
    fn opening_index(&self, frame: &Frame, turn: Player) -> Option<i64> {
        let head = self
            .layout
            .has_turn
            .then_some(turn as i64)
            .into_iter()
            .chain(self.openings.as_ref()?.iter().copied());
        let mut index = (frame.offset(&frame.origin) as i64).wrapping_neg();
        for (place, word) in head.enumerate() {
            (frame.low[place]..=frame.high[place]).contains(&word).then_some(())?;
            index = index.wrapping_add(frame.weights[place].wrapping_mul(word));
        }
        Some(index)
    }
}

fn may_resize_row(core: &Core) -> bool {
    let maps_row = |form: &Form| matches!((&form.kind, &form.binders[..], &form.filter), (FormKind::List, [only], None) if only.domain.as_var() == Some(Var::Row));
    let resizes = |(target, value): &(Target, Expr)| {
        matches!(target, Target::Row) && !matches!(&value.kind, ExprKind::Form(form) if maps_row(form))
    };
    core.moves
        .iter()
        .any(|rule| matches!(&rule.effect, Effect::Assign(assignments) if assignments.iter().any(resizes)))
}

/// An index after all that is asked, if all of that has cells.
fn end_of(asked: &Asked, frame: &Frame) -> Option<usize> {
    if let Some(key) = asked.key {
        return Some(frame.index(key.iter().copied())? + 1);
    }
    let head = frame.low.len() - asked.low.len();
    frame.end_of(&[&frame.low[..head], asked.low].concat(), &[&frame.high[..head], asked.high].concat())
}

impl<V: Valuation> Lookup<V::Value> for GeneralTable<V> {
    fn value(&mut self, key: &[i64], _: &mut Meter) -> Result<Option<V::Value>> {
        let Some((_, filling)) = &self.current else { return Ok(None) };
        let index = filling.frame.index(key.iter().copied()).filter(|index| *index < filling.solved);
        let value = index.map(|index| filling.cells.value::<V>(index));
        Ok(value.filter(|value| *value != V::UNKNOWN || self.is_final))
    }

    fn gather(&self, numbers: &[&[i64]], turn: Player, out: &mut [i64]) -> bool {
        let Some((_, Filling { frame, cells, .. })) = &self.current else { return false };
        let Some(start) = self.opening_index(frame, turn) else { return false };
        out.fill(start);
        for (column, place) in numbers.iter().zip(self.layout.piles..) {
            let (low, high, weight, mut outside) =
                (frame.low[place], frame.high[place], frame.weights[place], 0);
            for (index, &pile) in out.iter_mut().zip(*column) {
                outside |= pile.wrapping_sub(low) | high.wrapping_sub(pile);
                *index = index.wrapping_add(weight.wrapping_mul(pile));
            }
            if outside < 0 {
                return false;
            }
        }
        // A key of the box that is over a ceiling has an index past the end, or that of a cell that stays empty.
        cells.look_up(out)
    }

    fn wins_along(&self, &Stripe { first, pile, count, turn }: &Stripe, out: &mut Vec<u64>) -> bool {
        let (Some((_, Filling { frame, cells, .. })), Some(openings)) = (&self.current, &self.openings)
        else {
            return false;
        };
        let mut key = [self.layout.has_turn.then_some(turn as i64).as_slice(), openings, first].concat();
        let (place, start) = (self.layout.piles + pile, frame.index(key.iter().copied()));
        key[place] = key[place].saturating_add(count as i64 - 1);
        let (Some(start), Some(_), step) = (start, frame.index(key.into_iter()), frame.weights[place]) else {
            return false;
        };
        out.clear();
        out.resize(count.div_ceil(64), 0);
        (0..count).step_by(32).all(|lane| {
            let lanes = (count - lane).min(32);
            let wins = match step {
                1 => cells.wins(start + lane, lanes),
                -1 => cells
                    .wins(start + 1 - lane - lanes, lanes)
                    .map(|wins| wins.reverse_bits() >> (32 - lanes)),
                _ => cells.spaced_wins(
                    start.wrapping_add_signed(step as isize * lane as isize),
                    step as isize,
                    lanes,
                ),
            };
            wins.map(|wins| out[lane / 64] |= u64::from(wins) << (lane % 64)).is_some()
        })
    }

    fn solved(&self) -> u64 {
        self.current.as_ref().map_or(0, |(_, filling)| filling.solved as u64)
    }
}
