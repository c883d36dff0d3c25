//! From the rules to a program that fills a table. Each method gives `None` for what it can't compile.
//!
//! The program tests for all that the plain evaluator would call an error, and leaves such a position blind.

mod arith;
mod clip;
mod data;
mod loops;
mod moves;
mod tally;
mod terms;

use std::sync::Arc;

use pilewise_budget::{Lease, Meter, Stop};
use pilewise_rules::{Compare, Core, Set};

use self::tally::Tally;
use super::affine::{Affine, Span};
use super::builder::Builder;
use super::cells::EMPTY;
use super::frame::Axis;
use super::program::{Halt, Instr, Label, Op, Port, Program, Reg};
use super::{BLIND, Coding, Frame};
use crate::machine::{Compiler, Generator};

/// The steps that a run may take. A position that it ends in is declined, so that no run is long.
pub(super) const FUEL: i64 = 1 << 24;
/// A run pauses after this many steps.
const STEPS_PER_RUN: i64 = 1 << 18;
/// About this many instructions are a step, which is a unit of work.
const INSTRUCTIONS_PER_STEP: usize = 16;
/// Longer programs are not built.
const MOST_INSTRUCTIONS: usize = 1 << 13;

/// Where the code for a position can end up.
#[derive(Clone, Copy)]
struct Exits {
    blind: Label,
    /// With a successor's code in `Lowering::code`, which is no value.
    unsolved: Label,
    /// The position's own code is in `Lowering::code`.
    solved: Label,
    narrow: Label,
    declined: Label,
}

struct Lowering<'a, 'b> {
    builder: Builder,
    compiler: Compiler,
    core: &'a Arc<Core>,
    frame: &'a Frame,
    coding: Coding,
    /// Whether a position must look at all its successors, so that none hides an error.
    may_fail: bool,
    /// The slots, then the key.
    names: Vec<Affine>,
    /// The index of the position.
    here: Affine,
    exits: Exits,
    code: Reg,
    /// The instructions in the loops of the rules.
    looped: usize,
    /// How many times the code being built is repeated by unrolled loops.
    copies: usize,
    lease: &'a mut Lease,
    meter: &'a mut Meter<'b>,
    /// Set where the budget is why a method gave up.
    stop: Option<Stop>,
}

pub(super) fn program(
    generator: &Generator,
    frame: &Frame,
    coding: Coding,
    lease: &mut Lease,
    meter: &mut Meter,
) -> Result<Option<Program>, Stop> {
    let (core, mut builder) = (&generator.core, Builder::new(Port::COUNT + frame.axes().len()));
    let [blind, unsolved, solved, narrow, declined] = [(); 5].map(|()| builder.label());
    let mut lowering = Lowering {
        compiler: Compiler::new(core.slots, generator.layout()),
        core,
        frame,
        coding,
        may_fail: generator.may_fail(),
        names: std::iter::repeat_n(0, core.slots)
            .chain(frame.origin.iter().copied())
            .map(Affine::from)
            .collect(),
        here: 0.into(),
        exits: Exits { blind, unsolved, solved, narrow, declined },
        code: builder.variable(),
        looped: 0,
        copies: 1,
        builder,
        lease,
        meter,
        stop: None,
    };
    let is_built = lowering.table().is_some();
    lowering.stop.map_or(Ok(()), Err)?;
    lowering.meter.tick(64 * lowering.builder.size as u64)?;
    Ok(is_built.then(|| lowering.builder.finish()))
}

impl Lowering<'_, '_> {
    fn allow(&mut self, result: Result<(), Stop>) -> Option<()> {
        result.map_err(|stop| self.stop = Some(stop)).ok()
    }

    fn key(&self) -> &[Affine] {
        &self.names[self.core.slots..]
    }

    fn set(&self, list: usize) -> Option<Arc<Set>> {
        self.compiler.sources[list].clone()
    }

    /// Runs `body` in a block, and gives it the label of the block's end.
    fn block<T>(&mut self, body: impl FnOnce(&mut Self, Label) -> Option<T>) -> Option<T> {
        let end = self.builder.open();
        let result = body(self, end)?;
        self.builder.close(end);
        (self.builder.size < MOST_INSTRUCTIONS).then_some(result)
    }

    fn table(&mut self) -> Option<()> {
        let [done, paused, pending] = [(); 3].map(|()| self.builder.label());
        self.axis(0, [done, paused, pending])?;
        let Exits { narrow, declined, .. } = self.exits;
        for (label, halt) in [
            (done, Halt::Done),
            (paused, Halt::Paused),
            (pending, Halt::Pending),
            (narrow, Halt::Narrow),
            (declined, Halt::Declined),
        ] {
            self.builder.emit(Instr::Label(label));
            self.builder.emit(Instr::Halt(halt));
        }
        Some(())
    }

    /// The loop along one axis. It starts from the coordinate that it finds, and leaves 0 for the next row.
    fn axis(&mut self, depth: usize, halts @ [done, ..]: [Label; 3]) -> Option<()> {
        let (axis, coordinate) = (&self.frame.axes()[depth], Reg((Port::COUNT + depth) as u32));
        let is_innermost = depth + 1 == self.frame.axes().len();
        let end = self.builder.known(Port::End.reg(), Span::new(0, self.frame.cells() as i64));
        let (side, mut limit) = (axis.side as i64, Affine::from(axis.side as i64));
        if is_innermost && side == 2 {
            return self.pair(axis, coordinate, &end, halts);
        } else if is_innermost {
            let left = end.minus(&self.here)?;
            self.builder.require(&left, Compare::Gt, done);
            limit = self.extreme(Op::Min, &left, &limit)?;
        }
        let head = self.builder.open_loop(coordinate);
        let at = self.builder.known(coordinate, Span::new(0, side - 1));
        self.advance(axis, &at)?;
        if is_innermost {
            self.block(|this, skipped| this.cell(skipped, halts))?;
        } else {
            self.axis(depth + 1, halts)?;
        }
        self.builder.update(coordinate, Op::Add, &1.into());
        self.builder.jump_if(coordinate, Compare::Lt, &limit, head);
        self.builder.close_loop();
        self.builder.set(coordinate, &0.into());
        Some(())
    }

    /// An innermost axis of two cells, unrolled. It is mostly the turn, and each copy then has only one player's moves.
    fn pair(&mut self, axis: &Axis, coordinate: Reg, end: &Affine, halts: [Label; 3]) -> Option<()> {
        for at in [0, 1] {
            self.block(|this, skipped| {
                if at == 0 {
                    this.builder.jump_if(coordinate, Compare::Ne, &0.into(), skipped);
                }
                this.builder.require(&end.minus(&this.here)?, Compare::Gt, halts[0]);
                this.cell(skipped, halts)
            })?;
            self.builder.set(coordinate, &(1 - at).into());
            self.advance(axis, &1.into())?;
        }
        Some(())
    }

    fn advance(&mut self, axis: &Axis, steps: &Affine) -> Option<()> {
        self.here = self.here.plus(axis.stride as i64, steps)?;
        for (word, &step) in self.names[self.core.slots..].iter_mut().zip(&axis.step) {
            *word = word.plus(step, steps)?;
        }
        Some(())
    }

    /// Jumps unless a key has a cell.
    fn require_cell(&mut self, key: &[Affine], otherwise: Label) -> Option<()> {
        for ((word, &low), &high) in key.iter().zip(&self.frame.low).zip(&self.frame.high) {
            self.builder.require_within(word, low, high, otherwise)?;
        }
        for (weights, most) in &self.frame.ceilings {
            let mut words = key.iter().zip(weights);
            let excess =
                words.try_fold(Affine::from(-most), |sum, (word, &weight)| sum.plus(weight, word))?;
            self.builder.require(&excess, Compare::Le, otherwise);
        }
        Some(())
    }

    fn cell(&mut self, skipped: Label, [_, paused, pending]: [Label; 3]) -> Option<()> {
        let ([blind, unsolved, solved], size) = ([(); 3].map(|()| self.builder.label()), self.builder.size);
        (self.exits, self.looped) = (Exits { blind, unsolved, solved, ..self.exits }, 0);
        let key = self.key().to_vec();
        self.require_cell(&key, skipped)?;
        let here = self.builder.reg(&self.here);
        let start = self.builder.mark();
        self.block(|this, _| {
            let tally = Tally::new(this);
            this.position(&tally)?;
            this.builder.emit(Instr::Jump(solved));
            this.builder.emit(Instr::Label(unsolved));
            tally.settle_early(this);
            this.builder.jump_if(this.code, Compare::Ne, &(EMPTY as i64).into(), blind);
            this.builder.jump_if(Port::Patience.reg(), Compare::Ne, &0.into(), pending);
            this.builder.emit(Instr::Label(blind));
            this.builder.set(this.code, &(BLIND as i64).into());
            Some(())
        })?;
        self.builder.emit(Instr::Label(solved));
        self.builder.emit(Instr::SetCell(here, self.code));
        if self.looped > 0 {
            // Only whole positions are paid for, so the count does not depend on where runs halt.
            let low = self.builder.literal(FUEL - STEPS_PER_RUN);
            self.builder.insert(start, Instr::Branch(Compare::Lt, Port::Fuel.reg(), low, paused));
            self.builder.set(Port::FuelLeft.reg(), &Port::Fuel.reg().into());
        }
        // A position skips about half of its code.
        let straight = self.builder.size - size - self.looped;
        self.builder.program.cost = (straight / (2 * INSTRUCTIONS_PER_STEP)).max(1) as u64;
        Some(())
    }
}
