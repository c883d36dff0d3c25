//! Tables over a whole box of piles, filled in order, and the choice of when to build one.
//!
//! A table is never wrong: a position that it can't settle, for whatever reason, is left unknown.

mod general;
mod grid;
mod limit;
mod losses;
mod rays;
mod shelf;
mod sweep;
#[cfg(test)]
mod tests;
mod uniform;
mod weights;

pub(crate) use general::GeneralTable;
pub(crate) use limit::LimitTable;
use pilewise_budget::Meter;
use pilewise_rules::{Player, Result};
pub(crate) use rays::RayTable;
pub(crate) use shelf::{Progress, Shelf};
pub(crate) use sweep::Sweep;
pub(crate) use uniform::{has_rays, is_uniform, is_uniform_move};

use crate::Stripe;
use crate::machine::Generator;

/// The opening positions with piles from `low` to `high`; or else the one position `key`, which has those piles.
pub(crate) struct Asked<'a> {
    pub low: &'a [i64],
    pub high: &'a [i64],
    pub key: Option<&'a [i64]>,
}

/// The least that a table can cost.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    pub units: f64,
    pub bytes: f64,
}

/// A table for rules of one form, which takes far less than a step for each position.
/// Piles that are passed in lie within the last corner.
pub(crate) trait Shortcut<Value>: Lookup<Value> {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price;

    /// Makes room for all piles up to `corner`. Gives false if the rules turn out not to suit it.
    fn resize(&mut self, corner: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool>;

    /// Goes on until `piles` and all below them are done. Gives false as `resize` does.
    fn fill(&mut self, piles: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool>;
}

pub(crate) trait Lookup<Value>: Send {
    /// `None` if it has not got there yet. The value may be the unknown one.
    fn value(&mut self, key: &[i64], meter: &mut Meter) -> Result<Option<Value>>;

    /// The values of many opening positions, anywhere. Gives false unless it knows them all.
    fn gather(&self, _numbers: &[&[i64]], _turn: Player, _out: &mut [i64]) -> bool {
        false
    }

    /// See [`crate::Search::wins_along`].
    fn wins_along(&self, _stripe: &Stripe, _out: &mut Vec<u64>) -> bool {
        false
    }

    fn solved(&self) -> u64;
}

pub(crate) fn volume(corner: &[u64]) -> f64 {
    corner.iter().map(|&most| most as f64 + 1.0).product()
}
