//! For each measure, which search finds it and which tables can hold it.

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{Core, Objective, Result};

use crate::dense::{LimitTable, RayTable, Shortcut, Sweep, has_rays, is_uniform};
use crate::graph::{Memo, Node, Space};
use crate::machine::Generator;
use crate::store::Valued;
use crate::valuation::{Best, Lengths, Mex, Outcomes, Valuation};

/// The positions of a loop, as a message shows them.
pub(crate) type Looping = String;

type Shortcuts<V> = Vec<Box<dyn Shortcut<<V as Valuation>::Value>>>;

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
    fn shortcuts(generator: &Generator, _: &Budget) -> Result<Shortcuts<Self>> {
        let rays =
            has_rays(&generator.core).then(|| Box::new(RayTable::new(Self::blank(&generator.core))) as _);
        Ok(Vec::from_iter(rays))
    }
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

    fn shortcuts(generator: &Generator, budget: &Budget) -> Result<Shortcuts<Self>> {
        let mut tables: Shortcuts<Self> = Vec::new();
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
