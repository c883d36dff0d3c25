//! The machine code for each instruction of a program. RAX, RCX and RDX hold values only within one.

use pilewise_rules::Compare;

use super::assembler::{Alu, Assembler, Gpr, Operand, Place, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, Shift};
use super::list_divisors;
use super::registers::{Allocation, KEPT};
use crate::kernel::CELLS_PER_WORD;
use crate::kernel::program::{Address, Instr, Label, Op, Program, Reg, Source};

const MEMORY: Gpr = RBX;
const CELLS: Gpr = RBP;
/// The word of two-bit cells that was last written, and its place in the table. Reading it back would hold up each cell.
const OPEN_WORD: Gpr = KEPT[3];
const OPEN_PLACE: Place = Place::Memory(RSP, None, 0);
const CONTEXT: Place = Place::Memory(RSP, None, 16);

struct Emitter<'a> {
    program: &'a Program,
    allocation: Allocation,
    assembler: Assembler,
    cell_width: u32,
}

/// A function of the type [`super::Entry`].
pub(super) fn machine_code(program: &Program, cell_width: u32) -> Vec<u8> {
    let (assembler, exit) = (Assembler::new(program.labels + 1), Label(program.labels as u32));
    let allocation = Allocation::new(program, (cell_width == 2).then_some(OPEN_WORD));
    let mut emitter = Emitter { program, allocation, assembler, cell_width };
    let held = emitter.allocation.gprs[..program.ports].iter().zip(0..);
    let ports: Vec<(Reg, Gpr)> = held.filter_map(|(gpr, reg)| Some((Reg(reg), (*gpr)?))).collect();
    // Nine words and the return address keep the stack aligned for calls. RDX has the context.
    let pushed = [KEPT.as_slice(), &[MEMORY, CELLS, RDX, RCX, RCX]].concat();
    pushed.iter().for_each(|gpr| emitter.assembler.push(*gpr));
    emitter.assembler.store_immediate(OPEN_PLACE, -1);
    emitter.assembler.load(MEMORY, RDI.into());
    emitter.assembler.load(CELLS, RSI.into());
    emitter.restore(&ports);
    for (&instr, time) in program.code.iter().zip(1..) {
        if emitter.allocation.starts_inner_loop(time) {
            emitter.assembler.align();
        }
        emitter.instr(instr, time, exit);
    }
    emitter.assembler.label(exit);
    emitter.save(&ports);
    pushed.iter().rev().for_each(|gpr| emitter.assembler.pop(*gpr));
    emitter.assembler.ret();
    emitter.assembler.finish()
}

fn home(reg: Reg) -> Place {
    Place::Memory(MEMORY, None, 8 * reg.0 as i32)
}

impl Emitter<'_> {
    fn save(&mut self, held: &[(Reg, Gpr)]) {
        held.iter().for_each(|&(reg, gpr)| self.assembler.store(home(reg), gpr));
    }

    fn restore(&mut self, held: &[(Reg, Gpr)]) {
        held.iter().for_each(|&(reg, gpr)| self.assembler.load(gpr, Operand::Place(home(reg))));
    }

    /// A constant is in memory too.
    fn place(&self, reg: Reg) -> Place {
        self.allocation.gprs[reg.0 as usize].map_or(home(reg), Place::Gpr)
    }

    fn operand(&self, reg: Reg) -> Operand {
        let small = self.program.constants[reg.0 as usize].and_then(|constant| i32::try_from(constant).ok());
        small.map_or(Operand::Place(self.place(reg)), Operand::Immediate)
    }

    /// The register that holds it, which is `spare` if it has none of its own.
    fn in_gpr(&mut self, reg: Reg, spare: Gpr) -> Gpr {
        let gpr = self.allocation.gprs[reg.0 as usize].unwrap_or(spare);
        self.assembler.load(gpr, self.operand(reg));
        gpr
    }

    fn instr(&mut self, instr: Instr, time: usize, exit: Label) {
        match instr {
            Instr::Label(label) => self.assembler.label(label),
            Instr::Jump(target) => self.assembler.jump(target),
            Instr::Branch(op, left, right, target) => {
                let left = match (self.place(left), self.operand(right)) {
                    (Place::Memory(..), Operand::Place(Place::Memory(..))) => self.in_gpr(left, RAX).into(),
                    (place, _) => place,
                };
                self.assembler.branch(Alu::Compare, left, self.operand(right), op, target);
            }
            Instr::Spend(fuel, steps, target) => {
                self.assembler.branch(
                    Alu::Sub,
                    self.place(fuel),
                    Operand::Immediate(steps.into()),
                    Compare::Lt,
                    target,
                );
            }
            Instr::Set(target, source) => {
                let result =
                    self.source(source, self.allocation.gprs[target.0 as usize].unwrap_or(RAX), time);
                self.assembler.store(self.place(target), result);
            }
            Instr::SetData(address, value) => {
                let (place, value) = (self.data(address), self.in_gpr(value, RAX));
                self.assembler.store(place, value);
            }
            Instr::SetCell(index, code) => self.set_cell(index, code),
            Instr::Divisors(count, number, area) => {
                let start = Operand::Immediate(self.program.start(area) as i32);
                self.call(
                    list_divisors as *const (),
                    &[Operand::Place(CONTEXT), self.operand(number), start],
                    time,
                );
                self.assembler.store(self.place(count), RAX);
            }
            Instr::Halt(halt) => {
                self.assembler.load(RAX, Operand::Immediate(halt as i32));
                self.assembler.jump(exit);
            }
        }
    }

    /// Gives the register with the value, which is `wanted` where that is easy.
    fn source(&mut self, source: Source, wanted: Gpr, time: usize) -> Gpr {
        match source {
            Source::Copy(reg) => return self.in_gpr(reg, wanted),
            Source::Op(op, left, right) => return self.op(op, left, right, wanted),
            Source::Call(function, left, right) => {
                self.call(function.entry() as *const (), &[self.operand(left), self.operand(right)], time);
                return RAX;
            }
            Source::TrailingZeros(reg) => self.assembler.trailing_zeros(wanted, self.place(reg)),
            Source::Data(address) => {
                let place = self.data(address);
                self.assembler.load(wanted, Operand::Place(place));
            }
            Source::Cell(index) if self.cell_width == 2 => {
                let word = self.word_and_shift(index);
                self.assembler.shift(Shift::Right, wanted, word, RCX);
                self.assembler.alu(Alu::And, wanted.into(), Operand::Immediate(3));
            }
            Source::Cell(index) => {
                let cell = self.whole_cell(index);
                self.assembler.load_bits(self.cell_width, wanted, cell);
            }
        }
        wanted
    }

    fn op(&mut self, op: Op, left: Reg, right: Reg, wanted: Gpr) -> Gpr {
        let shift = if op == Op::ShiftLeft { Shift::Left } else { Shift::RightWithSign };
        match (op, self.place(left), self.operand(right)) {
            (Op::Add, Place::Gpr(base), Operand::Immediate(offset)) => {
                self.assembler.address(wanted, Place::Memory(base, None, offset));
            }
            (Op::Add, Place::Gpr(base), Operand::Place(Place::Gpr(index))) if base != wanted => {
                self.assembler.address(wanted, Place::Memory(base, Some((index, 1)), 0));
            }
            (Op::Mul, left, Operand::Immediate(factor)) => self.assembler.multiply_by(wanted, left, factor),
            (Op::MulHigh, ..) => {
                self.assembler.load(RDX, self.operand(left));
                self.assembler.multiply_high(wanted, self.place(right));
            }
            (Op::ShiftLeft | Op::ShiftRight, _, Operand::Immediate(count)) => {
                self.assembler.load(wanted, self.operand(left));
                self.assembler.shift_by(shift, wanted, (count & 63) as u8);
            }
            (Op::ShiftLeft | Op::ShiftRight, left, _) => {
                let count = self.in_gpr(right, RCX);
                self.assembler.shift(shift, wanted, left, count);
            }
            (Op::Sub, left, _) if self.place(right) == wanted.into() && left != wanted.into() => {
                self.assembler.negate(wanted);
                self.assembler.alu(Alu::Add, wanted.into(), Operand::Place(left));
            }
            _ => return self.in_place(op, left, right, wanted),
        }
        wanted
    }

    /// An operation that writes over its left operand. The operands may be swapped, if the right one is in `result`.
    fn in_place(&mut self, op: Op, mut left: Reg, mut right: Reg, result: Gpr) -> Gpr {
        if self.place(right) == result.into() {
            (left, right) = (right, left);
        }
        self.assembler.load(result, self.operand(left));
        let alu = match op {
            Op::Add => Alu::Add,
            Op::Sub => Alu::Sub,
            Op::And => Alu::And,
            Op::Or => Alu::Or,
            Op::Xor => Alu::Xor,
            Op::Min | Op::Max => Alu::Compare,
            _ => {
                self.assembler.multiply(result, self.place(right));
                return result;
            }
        };
        self.assembler.alu(alu, result.into(), self.operand(right));
        if let Alu::Compare = alu {
            self.assembler.load_if(
                if op == Op::Min { Compare::Gt } else { Compare::Lt },
                result,
                self.place(right),
            );
        }
        result
    }

    /// It may use RCX.
    fn data(&mut self, Address { area, index }: Address) -> Place {
        Place::Memory(MEMORY, Some((self.in_gpr(index, RCX), 8)), 8 * self.program.start(area) as i32)
    }

    /// A cell of whole bytes. It may use RCX.
    fn whole_cell(&mut self, index: Reg) -> Place {
        Place::Memory(CELLS, Some((self.in_gpr(index, RCX), self.cell_width as u8 / 8)), 0)
    }

    /// The word that holds a cell of two bits, by way of RDX. The low bits of RCX get the cell's place in it.
    fn word_and_shift(&mut self, index: Reg) -> Place {
        self.assembler.load(RDX, self.operand(index));
        self.assembler.address(RCX, Place::Memory(RDX, Some((RDX, 1)), 0));
        self.assembler.shift_by(Shift::Right, RDX, CELLS_PER_WORD.ilog2() as u8);
        Place::Memory(CELLS, Some((RDX, 8)), 0)
    }

    fn set_cell(&mut self, index: Reg, code: Reg) {
        if self.cell_width == 2 {
            let (word, is_open) = (self.word_and_shift(index), self.assembler.new_label());
            self.assembler.branch(Alu::Compare, OPEN_PLACE, RDX.into(), Compare::Eq, is_open);
            self.assembler.store(OPEN_PLACE, RDX);
            self.assembler.load(OPEN_WORD, Operand::Place(word));
            self.assembler.label(is_open);
            self.assembler.shift(Shift::Left, RAX, self.place(code), RCX);
            self.assembler.alu(Alu::Or, OPEN_WORD.into(), RAX.into());
            self.assembler.store(word, OPEN_WORD);
        } else {
            let (cell, code) = (self.whole_cell(index), self.in_gpr(code, RAX));
            self.assembler.store_bits(self.cell_width, cell, code);
        }
    }

    /// Leaves the result in RAX.
    fn call(&mut self, function: *const (), arguments: &[Operand], time: usize) {
        let at_risk = self.allocation.at_risk(time);
        self.save(&at_risk);
        // The second argument may be in RDI, so the first goes there last.
        [RAX, RSI, RDX]
            .into_iter()
            .zip(arguments)
            .for_each(|(gpr, argument)| self.assembler.load(gpr, *argument));
        self.assembler.load(RDI, RAX.into());
        self.assembler.call(function);
        self.restore(&at_risk);
    }
}
