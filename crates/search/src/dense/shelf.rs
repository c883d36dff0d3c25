//! The table for one measure and one number of piles, and the account that pays for it.
//!
//! A table may hold far more than a question needs. So search goes first, and each unit that it
//! spends earns the table [`CREDIT`] units: neither can then cost much more than the other would.

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::{Fault, Result};

use super::{Asked, GeneralTable, Lookup, Shortcut};
use crate::allowance::within;
use crate::machine::Generator;
use crate::valuation::Valuation;

const CREDIT: u64 = 16;

pub(crate) enum Progress {
    Done,
    /// The credit does not reach yet.
    Waiting,
    /// No table suits the rules and fits the limits.
    Impossible,
}

pub(crate) struct Shelf<V: Valuation> {
    /// The shortcuts that may suit the rules, the best last. Only that one is in use.
    shortcuts: Vec<Box<dyn Shortcut<V::Value>>>,
    corner: Option<Vec<u64>>,
    /// The memory that the shortcut took when it was sized.
    bytes: u64,
    /// It serves once no shortcut is left.
    general: Option<GeneralTable<V>>,
    credit: u64,
}

impl<V: Valuation> Shelf<V> {
    pub fn new(shortcuts: Vec<Box<dyn Shortcut<V::Value>>>, general: Option<GeneralTable<V>>) -> Self {
        Self { shortcuts, corner: None, bytes: 0, general, credit: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.shortcuts.is_empty() && self.general.is_none()
    }

    pub fn solved(&self) -> u64 {
        self.table().map_or(0, Lookup::solved)
    }

    pub fn earn(&mut self, units: u64) {
        self.credit = self.credit.saturating_add(units.saturating_mul(CREDIT));
    }

    fn covers(&self, piles: impl Iterator<Item = u64>) -> bool {
        self.corner.as_ref().is_some_and(|corner| piles.zip(corner).all(|(pile, most)| pile <= *most))
    }

    pub fn value(&mut self, key: &[i64], piles: &[i64], meter: &mut Meter) -> Result<Option<V::Value>> {
        match (
            self.covers(piles.iter().map(|&pile| pile as u64)),
            self.shortcuts.last_mut(),
            &mut self.general,
        ) {
            (true, Some(shortcut), _) => shortcut.value(key, meter),
            (_, None, Some(general)) => general.value(key, meter),
            _ => Ok(None),
        }
    }

    pub fn table(&self) -> Option<&dyn Lookup<V::Value>> {
        match self.shortcuts.last() {
            Some(shortcut) => self.corner.as_ref().map(|_| &**shortcut as _),
            None => self.general.as_ref().map(|general| general as _),
        }
    }

    /// Works towards what is asked, as far as the credit goes.
    pub fn advance(&mut self, asked: &Asked, generator: &mut Generator, budget: &Budget) -> Result<Progress> {
        let (spent, credit) = (budget.spent(), self.credit);
        let progress = within(credit, budget, |budget| self.reach(asked, credit, generator, budget));
        self.credit = credit.saturating_sub(budget.spent() - spent);
        Ok(progress?.unwrap_or(Progress::Waiting))
    }

    /// Works until what is asked is done, unless the table's price is above `most_units`.
    pub fn reach(
        &mut self,
        asked: &Asked,
        most_units: u64,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<Progress> {
        let progress = match (self.by_shortcut(asked, most_units, generator, budget), &mut self.general) {
            (Ok(None), Some(general)) => general.reach(asked, most_units, generator, budget),
            (progress, _) => progress.map(|progress| progress.unwrap_or(Progress::Impossible)),
        };
        match progress {
            Err(Fault::Stop(Stop::Memory | Stop::Time)) => {
                Ok(budget.check().map(|()| Progress::Impossible)?)
            }
            progress => progress,
        }
    }

    /// `None` if no shortcut suits the rules.
    fn by_shortcut(
        &mut self,
        asked: &Asked,
        most_units: u64,
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<Option<Progress>> {
        let meter = &mut budget.meter();
        while let Some(table) = self.shortcuts.last() {
            let (piles, mut suits) = (Vec::from_iter(asked.high.iter().map(|&pile| pile as u64)), true);
            if !self.covers(piles.iter().copied()) {
                let Some(corner) = self.next_corner(&**table, &piles, generator, budget) else {
                    return Ok(Some(Progress::Impossible));
                };
                if table.price(&corner, generator).units > most_units as f64 {
                    return Ok(Some(Progress::Waiting));
                }
                suits = self.resize(corner, generator, meter)?;
            }
            if let (true, Some(table)) = (suits, self.shortcuts.last_mut())
                && table.fill(&piles, generator, meter)?
            {
                return Ok(Some(Progress::Done));
            }
            (self.corner, self.bytes, _) = (None, 0, self.shortcuts.pop());
        }
        Ok(None)
    }

    fn resize(&mut self, corner: Vec<u64>, generator: &mut Generator, meter: &mut Meter) -> Result<bool> {
        let Some(table) = self.shortcuts.last_mut() else { return Ok(false) };
        (self.corner, self.bytes) = (None, 0);
        let suits = table.resize(&corner, generator, meter)?;
        (self.bytes, self.corner) = (table.price(&corner, generator).bytes as u64, Some(corner));
        Ok(suits)
    }

    /// Doubles each side that is too short, so that growth costs no more than the last table; or
    /// grows by less, if that is all that fits.
    fn next_corner(
        &self,
        table: &dyn Shortcut<V::Value>,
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
