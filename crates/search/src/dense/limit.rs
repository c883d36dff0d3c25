//! Outcomes where the memories only set a limit on the next amount, as in Fibonacci Nim.
//!
//! A higher limit only adds moves, so for given piles the position is won from some least limit on.
//! One number for each set of piles then stands for all values of the memories.

use std::sync::Arc;

use pilewise_budget::{Budget, Meter};
use pilewise_rules::{
    Arith, Builtin, Compare, Core, Effect, Expr, ExprKind, Fault, Move, Outcome, Result, Step, Target, Var,
};

use super::grid::Grid;
use super::{Lookup, Price, Shortcut, volume};
use crate::machine::{FanValues, Formula, Generator, LEAST_PLAIN};
use crate::valuation::{Outcomes, Valuation};

/// The amount of a move that the limit does not bind.
const FREE: i64 = LEAST_PLAIN;
const NEVER: i64 = i64::MAX;

/// The least limits that allow any move, and a winning move.
#[derive(Clone, Copy)]
struct Least {
    moving: i64,
    winning: i64,
}

pub(crate) struct LimitTable {
    /// For the game with no limit, in which each move's score is its amount.
    generator: Generator,
    limit: Formula,
    grid: Grid<Least>,
    room: Vec<i64>,
}

fn has_memory(expr: &Expr) -> bool {
    expr.any(&mut |part| matches!(part.as_var(), Some(Var::Memory(_))))
}

/// A pile that the amount can't pass: the move takes at least the amount from it.
fn ceiling(assignments: &[(Target, Expr)], amount: &Expr) -> Option<Expr> {
    assignments.iter().find_map(|(target, value)| {
        let Target::Pile(pile) = *target else { return None };
        let pile = Expr::var(Var::Pile(pile), value.span);
        let taken = pile.clone().arith(Arith::Sub, value.clone()).linear()?;
        let is_multiple = matches!(taken.terms.as_slice(), [(name, factor)] if Some(*name) == amount.as_var() && factor.is_positive());
        (is_multiple && !taken.constant.is_negative()).then_some(pile)
    })
}

/// Takes the one limit out of a move, and gives it. The inner `None`: the move has none.
fn lift_limit(rule: &mut Move) -> Option<Option<Expr>> {
    let Effect::Assign(assignments) = &rule.effect else { return None };
    rule.score = Some(Expr::number(FREE, pilewise_rules::Span::default()));
    let Some(place) = rule.steps.iter().position(|step| has_memory(step_expr(step))) else {
        return Some(None);
    };
    let (amount, limit) = match &mut rule.steps[place] {
        Step::Bind(binder) => {
            let amount = Expr::var(Var::Slot(binder.slot), binder.domain.span);
            let ExprKind::Range { to: Some(to), .. } = &mut binder.domain.kind else { return None };
            let open = match &mut to.kind {
                ExprKind::Call(Builtin::Min, ends) => ends.iter_mut().find(|end| has_memory(end))?,
                _ => &mut **to,
            };
            // A negative amount is below any pile too.
            let limit = std::mem::replace(open, ceiling(assignments, &amount)?);
            (amount, limit)
        }
        Step::Guard(guard) => {
            let ExprKind::Compare(op, left, right) = guard.kind.clone() else { return None };
            let (amount, limit) = match op {
                Compare::Le | Compare::Lt => (*left, *right),
                Compare::Ge | Compare::Gt => (*right, *left),
                _ => return None,
            };
            let slack = Expr::number(i64::from(matches!(op, Compare::Lt | Compare::Gt)), guard.span);
            rule.steps.remove(place);
            (amount.arith(Arith::Add, slack), limit)
        }
    };
    let is_lifted = !has_memory(&amount) && !rule.steps.iter().any(|step| has_memory(step_expr(step)));
    rule.score = Some(amount);
    (is_lifted && !limit.free_vars().iter().any(|var| matches!(var, Var::Slot(_)))).then_some(Some(limit))
}

fn step_expr(step: &Step) -> &Expr {
    match step {
        Step::Bind(binder) => &binder.domain,
        Step::Guard(guard) => guard,
    }
}

/// Whether a move sets every memory, and no new value depends on an old memory.
fn forgets(rule: &Move, memories: usize) -> bool {
    let Effect::Assign(assignments) = &rule.effect else { return false };
    let sets = |memory| {
        assignments.iter().any(|(target, _)| matches!(target, Target::Memory(set) if *set == memory))
    };
    let is_free = |(target, value): &(Target, Expr)| {
        !has_memory(value) && !matches!(target, Target::Cell(index) if has_memory(index))
    };
    let stops_early =
        |step: &Step| matches!(step, Step::Bind(binder) if binder.until.as_ref().is_some_and(has_memory));
    (0..memories).all(sets) && assignments.iter().all(is_free) && !rule.steps.iter().any(stops_early)
}

impl LimitTable {
    /// `None` unless every move that has a limit has the same.
    pub fn recognise(core: &Core, budget: &Budget) -> Result<Option<Self>> {
        let memories = core.rules.memories.len();
        if memories == 0
            || core.rules.once().is_some()
            || core
                .reaching
                .iter()
                .any(|end| has_memory(&end.condition) || end.verdict == pilewise_rules::Verdict::Draws)
            || !core.moves.iter().all(|rule| forgets(rule, memories))
        {
            return Ok(None);
        }
        let mut lifted = core.clone();
        let Some(limits) = lifted.moves.iter_mut().map(lift_limit).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let mut limits = limits.into_iter().flatten();
        let Some(limit) = limits.next() else { return Ok(None) };
        if !limits.all(|other| limit.linear().is_some_and(|form| other.linear() == Some(form))) {
            return Ok(None);
        }
        let mut generator = Generator::new(&Arc::new(lifted), budget)?;
        let (limit, grid) = (generator.compile(&limit), Grid::new(generator.layout()));
        Ok(Some(Self { generator, limit, grid, room: Vec::new() }))
    }

    /// `None` if the key's cell is not solved, or its limit is not a plain number.
    fn outcome(&mut self, key: &[i64], meter: &mut Meter) -> Result<Option<Outcome>> {
        let Some(&least) = self.grid.index(key.iter().copied()).and_then(|index| self.grid.cells.get(index))
        else {
            return Ok(None);
        };
        Ok(match self.generator.evaluate(&self.limit, key, meter) {
            Ok(limit) if limit < FREE || limit == NEVER => None,
            Ok(limit) if limit < least.moving => Some(self.generator.stuck().outcome),
            Ok(limit) => Some(if limit < least.winning { Outcome::Lose } else { Outcome::Win }),
            Err(Fault::Input(_)) => None,
            Err(fault) => return Err(fault),
        })
    }

    fn solve_next(&mut self, meter: &mut Meter) -> Result<Option<Least>> {
        match self.generator.expand(&self.grid.next, meter) {
            Ok(None) => {}
            Ok(Some(end)) => {
                return Ok(Some(Least {
                    moving: FREE,
                    winning: if end.outcome == Outcome::Win { FREE } else { NEVER },
                }));
            }
            Err(Fault::Input(_)) => return Ok(None),
            Err(fault) => return Err(fault),
        }
        let mut least = Least { moving: NEVER, winning: NEVER };
        let (mut room, mut key) = (std::mem::take(&mut self.room), Vec::new());
        for place in 0..self.generator.output().0.fans.len() {
            let fan = self.generator.output().0.fans[place];
            let ascends = matches!(fan.amounts, FanValues::Stride(_)) && fan.score_slope >= 0;
            for index in 0..fan.count {
                meter.tick(2)?;
                let batch = self.generator.output().0;
                let k = batch.amount(&fan, index);
                let amount = fan.score_at(k);
                if amount < FREE {
                    return Ok(None);
                }
                least.moving = least.moving.min(amount);
                if amount < least.winning {
                    batch.successor(&fan, k, &mut room).clone_into(&mut key);
                    match self.outcome(&key, meter)? {
                        Some(Outcome::Lose) => least.winning = amount,
                        Some(_) => {}
                        None => return Ok(None),
                    }
                } else if ascends {
                    break;
                }
            }
        }
        self.room = room;
        Ok(Some(least))
    }
}

impl Shortcut<u8> for LimitTable {
    fn price(&self, corner: &[u64], generator: &Generator) -> Price {
        let cells = volume(corner) * generator.layout().turns() as f64;
        Price { units: cells * generator.cost() as f64, bytes: cells * size_of::<Least>() as f64 }
    }

    fn resize(&mut self, corner: &[u64], _: &mut Generator, meter: &mut Meter) -> Result<bool> {
        Ok(self.grid.resize(corner, meter).map(|()| true)?)
    }

    fn fill(&mut self, piles: &[u64], _: &mut Generator, meter: &mut Meter) -> Result<bool> {
        while self.grid.cells.len() < self.grid.count_to(piles) {
            let Some(least) = self.solve_next(meter)? else { return Ok(false) };
            self.grid.push(least, meter);
        }
        Ok(true)
    }
}

impl Lookup<u8> for LimitTable {
    fn value(&mut self, key: &[i64], meter: &mut Meter) -> Result<Option<u8>> {
        let is_solved =
            self.grid.index(key.iter().copied()).is_some_and(|index| index < self.grid.cells.len());
        // A wide memory has its word from another generator.
        let outcome =
            if key.iter().all(|word| *word >= LEAST_PLAIN) { self.outcome(key, meter)? } else { None };
        Ok(is_solved.then(|| outcome.map_or(Outcomes::UNKNOWN, |outcome| outcome as u8)))
    }

    fn solved(&self) -> u64 {
        self.grid.cells.len() as u64
    }
}
