//! Tables over a whole box of piles, filled in order, and the choice of when to build one.
//!
//! A table is never wrong: a position that it can't settle, for whatever reason, is left unknown.

mod grid;
mod limit;
mod lines;
mod losses;
mod offsets;
mod ordered;
mod shelf;
mod sieve;
mod sweep;
#[cfg(test)]
mod tests;
mod uniform;

use pilewise_budget::{Lease, Meter, Stop};
use pilewise_rules::{Player, Result};

pub(crate) use limit::LimitTable;
pub(crate) use offsets::OffsetTable;
pub(crate) use ordered::OrderedTable;
pub(crate) use shelf::{Progress, Shelf};
pub(crate) use sieve::DivisorTable;
pub(crate) use sweep::Sweep;
pub(crate) use uniform::{has_uniform_moves, is_uniform};

use crate::Stripe;
use crate::graph::MOST_NODES;
use crate::machine::Generator;

/// The least that a table can cost.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    pub units: f64,
    pub bytes: f64,
}

/// Piles that are passed in lie within the last corner.
pub(crate) trait Table<Value>: Send {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price;

    /// Makes room for all piles up to `corner`. Gives false if the rules turn out not to suit it.
    fn resize(&mut self, corner: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool>;

    /// Goes on until `piles` and all below them are done. Gives false as `resize` does.
    fn fill(&mut self, piles: &[u64], generator: &mut Generator, meter: &mut Meter) -> Result<bool>;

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

fn price_of_cells<Cell>(corner: &[u64], layers: usize, units_each: u64) -> Price {
    let cells = volume(corner) * layers as f64;
    // Lengths and Grundy values are below the number of cells, and must fit their four bytes.
    let fits = size_of::<Cell>() != 4 || cells < MOST_NODES as f64 / 2.0;
    Price {
        units: cells * units_each as f64,
        bytes: if fits { cells * size_of::<Cell>() as f64 } else { f64::INFINITY },
    }
}

/// Room for all the cells of a table, added to the lease.
fn reserve<Cell>(price: Price, lease: &mut Lease) -> Result<Vec<Cell>, Stop> {
    lease.grow(price.bytes as u64)?;
    let mut cells = Vec::new();
    cells.try_reserve_exact((price.bytes / size_of::<Cell>() as f64) as usize).map_err(|_| Stop::Memory)?;
    Ok(cells)
}
