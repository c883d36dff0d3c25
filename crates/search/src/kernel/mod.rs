//! The loop that a contestant would write for one game and one table, compiled from the rules.
//!
//! `lower` turns the rules into a small register program, which `native` makes into machine code, `browser` into
//! WebAssembly, and `interpret` runs everywhere else. The program takes nothing on trust: a successor that lies
//! outside the table, or not before its position, leaves that position blind.

mod affine;
#[cfg(all(target_arch = "wasm32", feature = "browser"))]
mod browser;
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

#[cfg(all(target_arch = "wasm32", feature = "browser"))]
use self::browser::Native;
use self::calls::{Context, Factoring};
pub(crate) use self::cells::{BLIND, CELLS_PER_WORD, Cells, Coding, Quantity};
pub(crate) use self::frame::{Course, Frame, Order, dot};
use self::interpret::Interpreter;
#[cfg(target_arch = "x86_64")]
use self::native::Native;
pub(crate) use self::program::Halt;
use self::program::Port;
use crate::machine::Generator;

/// How much longer a step takes in the interpreter.
const INTERPRETED_WEIGHT: u64 = 8;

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

/// There is no compiler for this machine.
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "browser"))))]
enum Native {}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "browser"))))]
impl Native {
    fn new(_: &program::Program, _cell_width: u32) -> Option<Self> {
        None
    }

    fn run(&self, _: &mut Context, _: &Cells) -> Halt {
        match *self {}
    }
}

enum Code {
    Native(Native),
    Interpreted(Interpreter),
}

pub(crate) struct Kernel {
    code: Code,
    /// What a worker's memory starts as: the registers, then the data.
    memory: Vec<i64>,
    /// How long that memory is. The rest starts as 0.
    words: usize,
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
            Backend::Fastest if let Some(native) = Native::new(&program, coding.width()) => {
                Code::Native(native)
            }
            #[cfg(test)]
            Backend::None => return Ok(None),
            _ => Code::Interpreted(Interpreter::new(&program)),
        };
        let words = program.words();
        let registers = program.constants.iter().map(|constant| constant.unwrap_or(0));
        let (memory, cost) = (registers.chain(program.data).collect(), program.cost);
        Ok(Some(Self { code, memory, words, cost, frame: frame.clone(), coding, _lease: lease }))
    }

    pub fn worker(&self, budget: &Budget) -> Result<Worker, Stop> {
        let lease = budget.lease(8 * self.words as u64)?;
        let mut memory = bytemuck::try_zeroed_vec(self.words).map_err(|()| Stop::Memory)?;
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
