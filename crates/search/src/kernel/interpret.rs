//! Runs a program on any machine.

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
        let mut place = *resumed;
        loop {
            let step = &self.0[place];
            place += 1;
            let (target, start) = (step.target as usize, step.right as usize);
            let (left, right) = (memory[step.left as usize], memory[start]);
            match step.kind {
                Kind::Copy => memory[target] = left,
                Kind::Add => memory[target] = Op::Add.apply(left, right),
                Kind::Sub => memory[target] = Op::Sub.apply(left, right),
                Kind::Mul => memory[target] = Op::Mul.apply(left, right),
                Kind::And => memory[target] = Op::And.apply(left, right),
                Kind::Min => memory[target] = Op::Min.apply(left, right),
                Kind::Max => memory[target] = Op::Max.apply(left, right),
                Kind::Other(op) => memory[target] = op.apply(left, right),
                Kind::TrailingZeros => memory[target] = left.trailing_zeros().into(),
                Kind::Call(function) => memory[target] = function.apply(left, right),
                Kind::Data => memory[target] = memory[start + left as usize],
                Kind::Cell => memory[target] = cells.code(left as usize) as i64,
                Kind::SetData => memory[start + left as usize] = memory[target],
                Kind::SetCell => cells.set(left as usize, right as u64),
                Kind::Jump => place = target,
                Kind::Spend(steps) => {
                    memory[step.left as usize] = left - i64::from(steps);
                    place = if left < steps.into() { target } else { place };
                }
                Kind::IfEqual if left == right => place = target,
                Kind::IfUnequal if left != right => place = target,
                Kind::IfLess if left < right => place = target,
                Kind::IfAtMost if left <= right => place = target,
                Kind::IfEqual | Kind::IfUnequal | Kind::IfLess | Kind::IfAtMost => {}
                Kind::Divisors | Kind::Halt(_) => {
                    *resumed = place;
                    return step;
                }
            }
        }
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
