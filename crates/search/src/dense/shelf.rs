//! The table for one measure and one number of piles, and the account that pays for it.
//!
//! A table may hold far more than a question needs. So search goes first, and each unit that it
//! spends earns the table [`CREDIT`] units: neither can then cost much more than the other would.

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::{Fault, Result};

use super::Table;
use crate::allowance::within;
use crate::machine::Generator;

const CREDIT: u64 = 16;

pub(crate) enum Progress {
    Done,
    /// The credit does not reach yet.
    Waiting,
    /// No table suits the rules and fits the limits.
    Impossible,
}

pub(crate) struct Shelf<Value> {
    /// The kinds of table that may suit the rules, the best last. Only that one is in use.
    tables: Vec<Box<dyn Table<Value>>>,
    corner: Option<Vec<u64>>,
    /// The memory that the table took when it was sized.
    bytes: u64,
    credit: u64,
}

impl<Value> Shelf<Value> {
    pub fn new(tables: Vec<Box<dyn Table<Value>>>) -> Self {
        Self { tables, corner: None, bytes: 0, credit: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub fn solved(&self) -> u64 {
        self.tables.last().map_or(0, |table| table.solved())
    }

    pub fn earn(&mut self, units: u64) {
        self.credit = self.credit.saturating_add(units.saturating_mul(CREDIT));
    }

    fn covers(&self, piles: impl Iterator<Item = u64>) -> bool {
        self.corner.as_ref().is_some_and(|corner| piles.zip(corner).all(|(pile, most)| pile <= *most))
    }

    pub fn value(&mut self, key: &[i64], piles: &[i64], meter: &mut Meter) -> Result<Option<Value>> {
        match (self.covers(piles.iter().map(|&pile| pile as u64)), self.tables.last_mut()) {
            (true, Some(table)) => table.value(key, meter),
            _ => Ok(None),
        }
    }

    pub fn table(&self) -> Option<&dyn Table<Value>> {
        self.tables.last().filter(|_| self.corner.is_some()).map(|table| &**table)
    }

    /// Works towards `piles` as far as the credit goes.
    pub fn advance(&mut self, piles: &[u64], generator: &mut Generator, budget: &Budget) -> Result<Progress> {
        let (spent, credit) = (budget.spent(), self.credit);
        let progress = within(credit, budget, |budget| self.reach(piles, credit, generator, budget));
        self.credit = credit.saturating_sub(budget.spent() - spent);
        Ok(progress?.unwrap_or(Progress::Waiting))
    }

    /// Works until `piles` are done, unless the table's price is above `most_units`.
    pub fn reach(
        &mut self,
        piles: &[u64],
        most_units: u64,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<Progress> {
        let meter = &mut budget.meter();
        while let Some(table) = self.tables.last() {
            let mut suits = Ok(true);
            if !self.covers(piles.iter().copied()) {
                let Some(corner) = self.next_corner(&**table, piles, generator, budget) else {
                    return Ok(Progress::Impossible);
                };
                if table.price(&corner, generator).units > most_units as f64 {
                    return Ok(Progress::Waiting);
                }
                suits = self.resize(corner, generator, meter);
            }
            if let (Ok(true), Some(table)) = (&suits, self.tables.last_mut()) {
                suits = table.fill(piles, generator, meter);
            }
            match suits {
                Ok(true) => return Ok(Progress::Done),
                Ok(false) => (self.corner, self.bytes, _) = (None, 0, self.tables.pop()),
                Err(Fault::Stop(Stop::Memory | Stop::Time)) => {
                    budget.check()?;
                    return Ok(Progress::Impossible);
                }
                Err(fault) => return Err(fault),
            }
        }
        Ok(Progress::Impossible)
    }

    fn resize(&mut self, corner: Vec<u64>, generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let Some(table) = self.tables.last_mut() else { return Ok(false) };
        (self.corner, self.bytes) = (None, 0);
        let suits = table.resize(&corner, generator, meter)?;
        (self.bytes, self.corner) = (table.price(&corner, generator).bytes as u64, Some(corner));
        Ok(suits)
    }

    /// Doubles each side that is too short, so that growth costs no more than the last table; or
    /// grows by less, if that is all that fits.
    fn next_corner(
        &self,
        table: &dyn Table<Value>,
        piles: &[u64],
        generator: &Generator,
        budget: &Budget,
    ) -> Option<Vec<u64>> {
        let fitting = |corner: Vec<u64>| {
            let price = table.price(&corner, generator);
            let room = budget.bytes_left().saturating_add(self.bytes).min(isize::MAX as u64);
            (price.bytes <= room as f64 && budget.afford(price.units) != Err(Stop::Time)).then_some(corner)
        };
        let Some(old) = &self.corner else { return fitting(piles.to_vec()) };
        let grown = |divisor: u64| {
            let side = |(&old, &pile): (&u64, &u64)| {
                if pile > old { pile.max(old + old / divisor + 1) } else { old }
            };
            fitting(old.iter().zip(piles).map(side).collect())
        };
        grown(1).or_else(|| grown(8)).or_else(|| fitting(piles.to_vec()))
    }
}
