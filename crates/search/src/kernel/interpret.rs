//! Runs a program on any machine.

use std::hint::black_box;

use pilewise_rules::Compare;

use super::Cells;
use super::calls::{Context, Function};
use super::program::{Halt, Instr, Op, Program, Source};

/// An instruction as one choice, so that it takes one jump to find its code.
#[derive(Clone, Copy)]
enum Kind {
    Copy,
    Add,
    Sub,
    Mul,
    And,
    Min,
    Max,
    Other(Op),
    TrailingZeros,
    Call(Function),
    Data,
    Cell,
    SetData,
    SetCell,
    Divisors,
    Jump,
    Spend(u16),
    IfEqual,
    IfUnequal,
    IfLess,
    IfAtMost,
    Halt(Halt),
}

/// Each field is a place in the memory, but `target` is a place in the code for a jump, and `right` the start of an area.
#[derive(Clone, Copy)]
struct Step {
    kind: Kind,
    target: u32,
    left: u32,
    right: u32,
}

pub(super) struct Interpreter(Vec<Step>);

impl Interpreter {
    pub fn new(program: &Program) -> Self {
        let (mut places, mut place) = (vec![0; program.labels], 0);
        for instr in &program.code {
            match instr {
                Instr::Label(label) => places[label.0 as usize] = place,
                _ => place += 1,
            }
        }
        let start = |area| program.start(area) as u32;
        let step = |instr: &Instr| {
            let (kind, target, left, right) = match *instr {
                Instr::Label(_) => return None,
                Instr::Jump(label) => (Kind::Jump, places[label.0 as usize], 0, 0),
                Instr::Spend(fuel, steps, label) => (Kind::Spend(steps), places[label.0 as usize], fuel.0, 0),
                Instr::Branch(op, left, right, label) => {
                    let (kind, left, right) = match op {
                        Compare::Eq => (Kind::IfEqual, left, right),
                        Compare::Ne => (Kind::IfUnequal, left, right),
                        Compare::Lt => (Kind::IfLess, left, right),
                        Compare::Le => (Kind::IfAtMost, left, right),
                        Compare::Gt => (Kind::IfLess, right, left),
                        Compare::Ge => (Kind::IfAtMost, right, left),
                    };
                    (kind, places[label.0 as usize], left.0, right.0)
                }
                Instr::Set(target, Source::Data(at)) => (Kind::Data, target.0, at.index.0, start(at.area)),
                Instr::Set(target, source) => {
                    (kind_of(source), target.0, source.reads()[0].0, source.reads()[1].0)
                }
                Instr::SetData(at, value) => (Kind::SetData, value.0, at.index.0, start(at.area)),
                Instr::SetCell(index, code) => (Kind::SetCell, 0, index.0, code.0),
                Instr::Divisors(count, number, area) => (Kind::Divisors, count.0, number.0, start(area)),
                Instr::Halt(halt) => (Kind::Halt(halt), 0, 0, 0),
            };
            Some(Step { kind, target, left, right })
        };
        Self(program.code.iter().filter_map(step).collect())
    }

    pub fn run(&self, context: &mut Context, cells: &Cells) -> Halt {
        let mut place = 0;
        loop {
            let Step { kind, target, left, right } = *self.run_plainly(&mut place, context.memory, cells);
            match kind {
                Kind::Halt(halt) => return halt,
                _ => {
                    context.memory[target as usize] =
                        context.list_divisors(context.memory[left as usize], right as usize)
                }
            }
        }
    }

    /// Goes on past the next step that needs more than the memory and the cells, and gives that step.
    fn run_plainly(&self, resumed: &mut usize, memory: &mut [i64], cells: &Cells) -> &Step {
        let mut steps = self.0[*resumed..].iter();
        while let Some(step) = steps.next() {
            let (target, left, right) = (step.target as usize, step.left as usize, step.right as usize);
            // A jump that became a conditional move would hold up every step after it.
            let mut jump_if = |condition: bool| {
                if condition {
                    steps = black_box(&self.0[target..]).iter();
                }
            };
            match step.kind {
                Kind::Copy => memory[target] = memory[left],
                Kind::Add => memory[target] = Op::Add.apply(memory[left], memory[right]),
                Kind::Sub => memory[target] = Op::Sub.apply(memory[left], memory[right]),
                Kind::Mul => memory[target] = Op::Mul.apply(memory[left], memory[right]),
                Kind::And => memory[target] = Op::And.apply(memory[left], memory[right]),
                Kind::Min => memory[target] = Op::Min.apply(memory[left], memory[right]),
                Kind::Max => memory[target] = Op::Max.apply(memory[left], memory[right]),
                Kind::Other(op) => memory[target] = op.apply(memory[left], memory[right]),
                Kind::TrailingZeros => memory[target] = memory[left].trailing_zeros().into(),
                Kind::Call(function) => memory[target] = function.apply(memory[left], memory[right]),
                Kind::Data => memory[target] = memory[right + memory[left] as usize],
                Kind::Cell => memory[target] = cells.code(memory[left] as usize) as i64,
                Kind::SetData => memory[right + memory[left] as usize] = memory[target],
                Kind::SetCell => cells.set(memory[left] as usize, memory[right] as u64),
                Kind::Jump => jump_if(true),
                Kind::Spend(amount) => {
                    memory[left] -= i64::from(amount);
                    jump_if(memory[left] < 0);
                }
                Kind::IfEqual => jump_if(memory[left] == memory[right]),
                Kind::IfUnequal => jump_if(memory[left] != memory[right]),
                Kind::IfLess => jump_if(memory[left] < memory[right]),
                Kind::IfAtMost => jump_if(memory[left] <= memory[right]),
                Kind::Divisors | Kind::Halt(_) => break,
            }
        }
        *resumed = self.0.len() - steps.len();
        &self.0[*resumed - 1]
    }
}

fn kind_of(source: Source) -> Kind {
    match source {
        Source::Copy(_) => Kind::Copy,
        Source::Op(Op::Add, ..) => Kind::Add,
        Source::Op(Op::Sub, ..) => Kind::Sub,
        Source::Op(Op::Mul, ..) => Kind::Mul,
        Source::Op(Op::And, ..) => Kind::And,
        Source::Op(Op::Min, ..) => Kind::Min,
        Source::Op(Op::Max, ..) => Kind::Max,
        Source::Op(op, ..) => Kind::Other(op),
        Source::TrailingZeros(_) => Kind::TrailingZeros,
        Source::Call(function, ..) => Kind::Call(function),
        Source::Data(_) => Kind::Data,
        Source::Cell(_) => Kind::Cell,
    }
}
