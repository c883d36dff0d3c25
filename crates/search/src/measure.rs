//! For each measure, which search finds it and which tables can hold it.

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{Core, Objective, Result};

use crate::dense::{
    DivisorTable, LimitTable, OffsetTable, OrderedTable, Sweep, Table, has_uniform_moves, is_uniform,
};
use crate::graph::{Memo, Node, Space};
use crate::machine::Generator;
use crate::store::Valued;
use crate::valuation::{Best, Lengths, Mex, Outcomes, Valuation};

/// The positions of a loop, as a message shows them.
pub(crate) type Looping = String;

type Tables<V> = Vec<Box<dyn Table<<V as Valuation>::Value>>>;

pub(crate) trait Measured: Valuation {
    fn blank(core: &Core) -> Self;

    fn solve(
        memo: &mut Memo<Self>,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<Self>;

    /// The best comes last.
    fn tables(generator: &Generator, _budget: &Budget) -> Result<Tables<Self>> {
        Ok(general::<Self>(generator))
    }
}

/// The tables that can hold any measure.
fn general<V: Measured>(generator: &Generator) -> Tables<V> {
    let (layout, blank) = (generator.layout(), || V::blank(&generator.core));
    let mut tables: Tables<V> = Vec::new();
    if layout.piles == usize::from(layout.has_turn) {
        tables.push(Box::new(OrderedTable::new(blank(), layout)));
    }
    if has_uniform_moves(&generator.core) {
        tables.push(Box::new(OffsetTable::new(blank())));
    }
    if let Some(table) = DivisorTable::recognise(blank(), generator) {
        tables.push(Box::new(table));
    }
    tables
}

impl Measured for Outcomes {
    fn blank(_: &Core) -> Self {
        Self::default()
    }

    fn solve(
        memo: &mut Memo<Self>,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<Self> {
        memo.with_loops(root, space, generator, meter).map(Ok)
    }

    fn tables(generator: &Generator, budget: &Budget) -> Result<Tables<Self>> {
        let mut tables = general::<Self>(generator);
        // It stops at the first winning move.
        if !generator.may_fail()
            && let Some(table) = LimitTable::recognise(&generator.core, budget)?
        {
            tables.push(Box::new(table));
        }
        if is_uniform(&generator.core) {
            tables.push(Box::new(Sweep::default()));
        }
        Ok(tables)
    }
}

impl Measured for Lengths {
    fn blank(_: &Core) -> Self {
        Self::default()
    }

    fn solve(
        memo: &mut Memo<Self>,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<Self> {
        memo.with_loops(root, space, generator, meter).map(Ok)
    }
}

impl Measured for Mex {
    fn blank(_: &Core) -> Self {
        Self::default()
    }

    fn solve(
        memo: &mut Memo<Self>,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<Self> {
        memo.without_loops(root, space, generator, meter)
    }
}

impl Measured for Best {
    fn blank(core: &Core) -> Self {
        Self::of(core)
    }

    fn solve(
        memo: &mut Memo<Self>,
        root: Node,
        space: &mut Space,
        generator: &mut Generator,
        meter: &mut Meter,
    ) -> Valued<Self> {
        match &generator.core.goal {
            Some(goal)
                if !goal.maximize && goal.until.is_some() && matches!(goal.objective, Objective::Moves) =>
            {
                memo.breadth_first(root, space, generator, meter).map(Ok)
            }
            _ => memo.without_loops(root, space, generator, meter),
        }
    }
}
