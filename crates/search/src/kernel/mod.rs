//! The loop that a contestant would write for one game and one table, compiled from the rules.
//!
//! `lower` turns the rules into a small register program, which `native` makes into machine code
//! and `interpret` runs everywhere else. The program takes nothing on trust: a successor that lies
//! outside the table, or not before its position, leaves that position blind.

mod affine;
mod builder;
mod calls;
mod cells;
mod frame;
mod interpret;
mod lower;
#[cfg(target_arch = "x86_64")]
mod native;
mod program;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pilewise_budget::{Budget, Lease, Meter, Stop};

use self::calls::{Context, Factoring};
pub(crate) use self::cells::{BLIND, CELLS_PER_WORD, Cells, Coding, Quantity};
pub(crate) use self::frame::{Course, Frame, Order};
use self::interpret::Interpreter;
pub(crate) use self::program::Halt;
use self::program::Port;
use crate::machine::Generator;

/// How much longer a step takes in the interpreter.
const INTERPRETED_WEIGHT: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Backend {
    /// Machine code where the processor and the system allow it.
    Fastest,
    #[cfg(test)]
    Interpreter,
    /// No kernel at all.
    #[cfg(test)]
    None,
}

enum Code {
    #[cfg(target_arch = "x86_64")]
    Native(native::Native),
    Interpreted(Interpreter),
}

pub(crate) struct Kernel {
    code: Code,
    /// What a worker's memory starts as: the registers, then the data.
    memory: Vec<i64>,
    /// The words after that, which start as 0.
    scratch: usize,
    /// The work of a position, loops apart.
    cost: u64,
    frame: Frame,
    coding: Coding,
    _lease: Lease,
}

/// What one thread needs to run a kernel.
pub(crate) struct Worker {
    memory: Vec<i64>,
    factoring: Factoring,
    _lease: Lease,
}

/// How a run ended.
pub(crate) struct Run {
    pub halt: Halt,
    /// The first cell that is still to be solved.
    pub next: usize,
    /// The work of the positions that were finished.
    pub work: u64,
}

impl Kernel {
    /// `None` if some part of the rules has no compiled form.
    pub fn new(
        generator: &Generator,
        frame: &Frame,
        coding: Coding,
        backend: Backend,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut lease = meter.budget().lease(0)?;
        let Some(program) = lower::program(generator, frame, coding, &mut lease, meter)? else {
            return Ok(None);
        };
        let code = match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Fastest if let Some(native) = native::Native::new(&program, coding.width()) => {
                Code::Native(native)
            }
            #[cfg(test)]
            Backend::None => return Ok(None),
            _ => Code::Interpreted(Interpreter::new(&program)),
        };
        let registers = program.constants.iter().map(|constant| constant.unwrap_or(0));
        let (memory, scratch, cost) =
            (registers.chain(program.data).collect(), program.scratch, program.cost);
        Ok(Some(Self { code, memory, scratch, cost, frame: frame.clone(), coding, _lease: lease }))
    }

    pub fn worker(&self, budget: &Budget) -> Result<Worker, Stop> {
        let words = self.memory.len() + self.scratch;
        let lease = budget.lease(8 * words as u64)?;
        let mut memory = bytemuck::try_zeroed_vec(words).map_err(|()| Stop::Memory)?;
        memory[..self.memory.len()].copy_from_slice(&self.memory);
        Ok(Worker { memory, factoring: Factoring::default(), _lease: lease })
    }

    /// Solves the cells of `range` in order, for a millisecond or so at most, short of one long position.
    /// If `is_patient`, an empty cell may yet be filled by another thread, and the run halts for it.
    pub fn run(
        &self,
        worker: &mut Worker,
        cells: &Cells,
        range: Range<usize>,
        is_patient: bool,
        budget: &Budget,
    ) -> Run {
        // Machine code reads and writes the cells with no check of its own.
        assert!(cells.coding() == self.coding && cells.len() == self.frame.cells());
        let (start, axes) = (self.frame.first_from(range.start), self.frame.axes());
        if start >= range.end.min(cells.len()) {
            return Run {
                halt: Halt::Done,
                next: range.end,
                work: self.weight() * self.cost * range.len() as u64,
            };
        }
        let end = range.end.min(start + (1 << 16)).min(cells.len());
        let memory = &mut worker.memory;
        (memory[Port::End as usize], memory[Port::Patience as usize]) = (end as i64, is_patient.into());
        (memory[Port::Fuel as usize], memory[Port::FuelLeft as usize]) = (lower::FUEL, lower::FUEL);
        for (register, coordinate) in memory[Port::COUNT..].iter_mut().zip(self.frame.coordinates(start)) {
            *register = coordinate;
        }
        let mut context = Context { memory, factoring: &mut worker.factoring, meter: budget.meter() };
        let halt = match &self.code {
            #[cfg(target_arch = "x86_64")]
            Code::Native(native) => native.run(&mut context, cells),
            Code::Interpreted(interpreter) => interpreter.run(&mut context, cells),
        };
        let stopped_at =
            axes.iter().zip(&context.memory[Port::COUNT..]).map(|(axis, &at)| axis.stride * at as usize);
        let (halt, next) = match halt {
            Halt::Done if end < range.end => (Halt::Paused, end),
            Halt::Done => (halt, end),
            _ => (halt, stopped_at.sum()),
        };
        let steps = (lower::FUEL - context.memory[Port::FuelLeft as usize]) as u64
            + self.cost * (next - range.start) as u64;
        Run { halt, next, work: self.weight() * steps }
    }

    fn weight(&self) -> u64 {
        if matches!(self.code, Code::Interpreted(_)) { INTERPRETED_WEIGHT } else { 1 }
    }
}
