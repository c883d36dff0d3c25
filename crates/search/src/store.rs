//! All that is known of one measure, and the turns that search and tables take at finding more.

use pilewise_budget::{Budget, Meter, Stop};
use pilewise_rules::{Fault, Player, Result};

use crate::allowance::within;
use crate::dense::{Asked, GeneralTable, Lookup, Progress, Shelf, volume};
use crate::far::check_reach;
use crate::graph::{Memo, Space};
use crate::kernel::Backend;
use crate::machine::Generator;
use crate::measure::{Looping, Measured};

/// The work of search in its first turn. Each turn has twice as much.
const FIRST_TURN: u64 = 1 << 12;
const SHORT_SEARCH: u64 = 1 << 22;
/// Piles up to this are near the end of play, unless they grow.
const NEAR: u64 = 1 << 24;
/// Tables for more piles than this are never small enough.
const MOST_PILES: usize = 24;
/// The least that search keeps for each position of a box, of which a sixth may be asked.
const BYTES_PER_POSITION: f64 = 4.0;
/// The price up to which a table is filled at once for a box: so much for each position, and a fixed part.
const UNITS_PER_POSITION: f64 = 256.0;
const SMALL_TABLE: f64 = 1e6;

/// A value, or else a loop that leaves the position without one.
pub(crate) type Valued<V> = Result<Result<<V as crate::valuation::Valuation>::Value, Looping>>;

struct Graph<V: Measured> {
    space: Space,
    memo: Memo<V>,
}

pub(crate) struct Store<V: Measured> {
    parts: Option<Graph<V>>,
    sums: Option<Graph<V>>,
    /// By the number of piles.
    shelves: Vec<Option<Shelf<V>>>,
}

impl<V: Measured> Default for Store<V> {
    fn default() -> Self {
        Self { parts: None, sums: None, shelves: Vec::new() }
    }
}

fn search<V: Measured>(
    slot: &mut Option<Graph<V>>,
    new_space: fn(&Budget) -> Result<Space>,
    (parts, turn): (&[i64], Player),
    generator: &mut Generator,
    meter: &mut Meter,
) -> Valued<V> {
    let Graph { space, memo } = match slot {
        Some(graph) => graph,
        None => slot.insert(Graph {
            space: new_space(meter.budget())?,
            memo: Memo::new(V::blank(&generator.core), meter.budget())?,
        }),
    };
    meter.tick(8)?;
    let root = space.node(parts, turn, generator, meter)?;
    V::solve(memo, root, space, generator, meter)
}

fn shelf<'a, V: Measured>(
    shelves: &'a mut Vec<Option<Shelf<V>>>,
    piles: usize,
    generator: &Generator,
    budget: &Budget,
) -> Result<Option<&'a mut Shelf<V>>> {
    if !(1..=MOST_PILES).contains(&piles) {
        return Ok(None);
    }
    if shelves.len() <= piles {
        shelves.resize_with(piles + 1, || None);
    }
    let shelf = match &mut shelves[piles] {
        Some(shelf) => shelf,
        empty => {
            let general = GeneralTable::new(V::blank(&generator.core), piles, Backend::Fastest, generator);
            empty.insert(Shelf::new(V::shortcuts(generator, budget)?, general))
        }
    };
    Ok((!shelf.is_empty()).then_some(shelf))
}

impl<V: Measured> Store<V> {
    /// How many positions were searched, and how many are in tables.
    pub fn sizes(&self) -> [u64; 2] {
        let searched = self.parts.iter().chain(&self.sums).map(|graph| graph.space.len() as u64);
        [searched.sum(), self.shelves.iter().flatten().map(Shelf::solved).sum()]
    }

    pub fn table(&self, piles: usize) -> Option<&dyn Lookup<V::Value>> {
        self.shelves.get(piles)?.as_ref()?.table()
    }

    /// The value of several heaps together, whose keys lie side by side in `parts`.
    pub fn sum(
        &mut self,
        parts: &[i64],
        turn: Player,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<V> {
        search(&mut self.sums, Space::of_sums, (parts, turn), generator, meter)
    }

    pub fn part(&mut self, key: &[i64], generator: &mut Generator, meter: &mut Meter) -> Valued<V> {
        let (layout, budget) = (generator.layout(), meter.budget());
        let (piles, root) = (&key[layout.piles..], (key, layout.turn(key)));
        let mut shelf = shelf::<V>(&mut self.shelves, piles.len(), generator, budget)?
            .filter(|_| piles.iter().all(|pile| *pile >= 0));
        let (mut turn, mut refusal) = (FIRST_TURN, None);
        while let Some(tables) = &mut shelf {
            match tables.value(key, piles, meter)? {
                Some(value) if value != V::UNKNOWN => return Ok(Ok(value)),
                Some(_) => break,
                None => {}
            }
            let asked = Asked { low: piles, high: piles, key: Some(key) };
            let progress = match refusal {
                None => tables.advance(&asked, generator, budget)?,
                Some(_) => tables.reach(&asked, u64::MAX, generator, budget)?,
            };
            match progress {
                Progress::Done => continue,
                Progress::Waiting if refusal.is_none() => {}
                _ => break,
            }
            let spent = budget.spent();
            let found = within(turn, budget, |budget| {
                search(&mut self.parts, Space::of_parts, root, generator, &mut budget.meter())
            });
            tables.earn(if matches!(found, Ok(None)) { turn } else { budget.spent() - spent });
            match found {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => turn = turn.saturating_mul(2),
                Err(Fault::Stop(stop @ (Stop::Memory | Stop::Time))) => {
                    (self.parts, refusal) = (None, Some(stop))
                }
                Err(fault) => return Err(fault),
            }
        }
        if let Some(stop) = refusal {
            return Err(stop.into());
        }
        // With small piles, only the end of a race can be far. That is looked into once search has taken a while.
        if piles.iter().all(|pile| *pile as u64 <= NEAR)
            && let Some(value) = within(SHORT_SEARCH, budget, |budget| {
                search(&mut self.parts, Space::of_parts, root, generator, &mut budget.meter())
            })?
        {
            return Ok(value);
        }
        let position = layout.position(key, generator.words());
        check_reach(&generator.core, &position, budget)?;
        search(&mut self.parts, Space::of_parts, root, generator, meter)
    }

    /// Solves a whole box in a table, where the rules suit one.
    pub fn prepare(&mut self, corner: &[u64], generator: &mut Generator, budget: &Budget) -> Result<()> {
        let high = Vec::from_iter(corner.iter().map(|&most| i64::try_from(most).unwrap_or(i64::MAX)));
        let asked = Asked { low: &vec![0; corner.len()], high: &high, key: None };
        let worth = volume(corner) * UNITS_PER_POSITION + SMALL_TABLE;
        let progress = match shelf::<V>(&mut self.shelves, corner.len(), generator, budget)? {
            Some(shelf) => shelf.reach(&asked, worth as u64, generator, budget)?,
            None => Progress::Impossible,
        };
        if matches!(progress, Progress::Impossible) {
            budget.lease((volume(corner) * BYTES_PER_POSITION) as u64)?;
        }
        Ok(())
    }

    /// Gives whether a table had the values of all these opening positions, or was worth filling for them.
    pub fn gather(
        &mut self,
        numbers: &[&[i64]],
        turn: Player,
        out: &mut [i64],
        generator: &mut Generator,
        budget: &Budget,
    ) -> Result<bool> {
        let Some(shelf) = shelf::<V>(&mut self.shelves, numbers.len(), generator, budget)? else {
            return Ok(false);
        };
        if shelf.table().is_some_and(|table| table.gather(numbers, turn, out)) {
            return Ok(true);
        }
        let ends = |pick: fn(i64, i64) -> i64| {
            Vec::from_iter(numbers.iter().map(|column| column.iter().copied().reduce(pick).unwrap_or(0)))
        };
        let asked = Asked { low: &ends(i64::min), high: &ends(i64::max), key: None };
        // Search would spend at least this much on them.
        shelf.earn(out.len() as u64 * generator.cost());
        Ok(matches!(shelf.advance(&asked, generator, budget)?, Progress::Done)
            && shelf.table().is_some_and(|table| table.gather(numbers, turn, out)))
    }
}
