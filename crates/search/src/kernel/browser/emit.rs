//! The WebAssembly for each instruction of a program. Each register is a local.
//!
//! WebAssembly has no free jumps. A label that is jumped back to opens a `loop`, which ends with the last such jump.
//! One that is jumped forward to ends a `block`, which opens where the loop around it does.

use std::ops::Range;

use pilewise_rules::Compare;
use wasm_encoder::{
    BlockType, CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use crate::kernel::calls::Context;
use crate::kernel::program::{Address, Halt, Instr, Label, Op, Program, Reg, Source};

/// The first locals. The three arguments are addresses.
const MEMORY: u32 = 0;
const CELLS: u32 = 1;
const CONTEXT: u32 = 2;
const HALT: u32 = 3;
const FIRST_REGISTER: u32 = 4;
/// The types of functions, by their places in the module.
const RUN: u32 = 0;
const OF_TWO_WORDS: u32 = 1;
const DIVISORS: u32 = 2;
const AT: MemArg = MemArg { offset: 0, align: 0, memory_index: 0 };

struct Emitter<'a> {
    program: &'a Program,
    sink: InstructionSink<'a>,
    cell_width: u32,
    /// For each label, the places from the first jump to it to the last.
    jumps: Vec<Option<Range<usize>>>,
    /// The labels of the open blocks and loops, within the block that a halt leaves.
    open: Vec<Label>,
}

/// `None` if a jump goes into a loop from outside, which the builder never makes.
pub(super) fn module(program: &Program, cell_width: u32) -> Option<Vec<u8>> {
    use ValType::{I32, I64};
    let mut function = Function::new([(1, I32), (program.constants.len() as u32, I64)]);
    let mut jumps: Vec<Option<Range<usize>>> = vec![None; program.labels];
    for (place, instr) in program.code.iter().enumerate() {
        if let Instr::Jump(target) | Instr::Branch(.., target) | Instr::Spend(.., target) = instr {
            jumps[target.0 as usize].get_or_insert(place..place).end = place + 1;
        }
    }
    Emitter { program, sink: function.instructions(), cell_width, jumps, open: Vec::new() }.body()?;

    let (mut types, mut imports, mut module) = (TypeSection::new(), ImportSection::new(), Module::new());
    types.ty().function([I32, I32, I32], [I32]);
    types.ty().function([I64, I64], [I64]);
    types.ty().function([I32, I64, I32], [I64]);
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 0,
        maximum: None,
        shared: false,
    };
    imports.import("solver", "memory", EntityType::Memory(memory));
    imports.import("solver", "table", EntityType::Table(table));
    module.section(&types).section(&imports).section(FunctionSection::new().function(RUN));
    module.section(ExportSection::new().export("run", ExportKind::Func, 0));
    module.section(CodeSection::new().function(&function));
    Some(module.finish())
}

extern "C" fn multiply_high(left: i64, right: i64) -> i64 {
    Op::MulHigh.apply(left, right)
}

extern "C" fn list_divisors(context: &mut Context, number: i64, start: usize) -> i64 {
    context.list_divisors(number, start)
}

impl<'a> Emitter<'a> {
    fn body(&mut self) -> Option<()> {
        let ports = (0..self.program.ports as u32)
            .map(|port| (FIRST_REGISTER + port, MemArg { offset: 8 * u64::from(port), ..AT }));
        for (local, home) in ports.clone() {
            self.sink.local_get(MEMORY).i64_load(home).local_set(local);
        }
        self.sink.block(BlockType::Empty);
        self.stretch(0..self.program.code.len())?;
        self.sink.end();
        for (local, home) in ports {
            self.sink.local_get(MEMORY).local_get(local).i64_store(home);
        }
        self.sink.local_get(HALT).end();
        Some(())
    }

    /// The label at this place and the jumps to it, if there are any.
    fn target_at(&self, place: usize) -> Option<(Label, Range<usize>)> {
        let Instr::Label(label) = self.program.code[place] else { return None };
        Some((label, self.jumps[label.0 as usize].clone()?))
    }

    /// The whole program, or the inside of a loop.
    fn stretch(&mut self, places: Range<usize>) -> Option<()> {
        let after =
            |this: &Self, place| this.target_at(place).map_or(0, |(_, jumps)| jumps.end).max(place + 1);
        let outermost = std::iter::successors(Some(places.start), |&place| {
            Some(after(self, place)).filter(|next| *next < places.end)
        });
        let outermost = Vec::from_iter(outermost);
        for &place in outermost.iter().rev() {
            if let Some((label, _)) = self.target_at(place).filter(|(_, jumps)| jumps.start < place) {
                self.open.push(label);
                self.sink.block(BlockType::Empty);
            }
        }
        for place in outermost {
            let Some((label, jumps)) = self.target_at(place) else {
                self.instr(self.program.code[place])?;
                continue;
            };
            if jumps.start < place {
                self.close();
            }
            if jumps.end > place {
                (jumps.end <= places.end).then_some(())?;
                self.open.push(label);
                self.sink.loop_(BlockType::Empty);
                self.stretch(place + 1..jumps.end)?;
                self.close();
            }
        }
        Some(())
    }

    fn close(&mut self) {
        self.open.pop();
        self.sink.end();
    }

    fn depth(&self, target: Label) -> Option<u32> {
        self.open.iter().rev().position(|label| *label == target).map(|depth| depth as u32)
    }

    fn get(&mut self, reg: Reg) -> &mut InstructionSink<'a> {
        match self.program.constants[reg.0 as usize] {
            Some(constant) => self.sink.i64_const(constant),
            None => self.sink.local_get(FIRST_REGISTER + reg.0),
        }
    }

    fn get_both(&mut self, left: Reg, right: Reg) -> &mut InstructionSink<'a> {
        self.get(left);
        self.get(right)
    }

    fn instr(&mut self, instr: Instr) -> Option<()> {
        match instr {
            Instr::Label(_) => &mut self.sink,
            Instr::Jump(target) => self.depth(target).map(|depth| self.sink.br(depth))?,
            Instr::Branch(op, left, right, target) => {
                let depth = self.depth(target)?;
                compare(self.get_both(left, right), op).br_if(depth)
            }
            Instr::Spend(fuel, steps, target) => {
                let depth = self.depth(target)?;
                self.get(fuel).i64_const(steps.into()).i64_sub().local_tee(FIRST_REGISTER + fuel.0);
                self.sink.i64_const(0).i64_lt_s().br_if(depth)
            }
            Instr::Set(target, source) => self.source(source).local_set(FIRST_REGISTER + target.0),
            Instr::SetData(address, value) => {
                self.data(address);
                self.get(value).i64_store(AT)
            }
            Instr::SetCell(index, code) => self.set_cell(index, code),
            Instr::Divisors(count, number, area) => {
                let start = self.program.start(area) as i32;
                self.sink.local_get(CONTEXT);
                self.get(number).i32_const(start);
                self.call(list_divisors as *const (), DIVISORS).local_set(FIRST_REGISTER + count.0)
            }
            Instr::Halt(halt) => self.halt(halt),
        };
        Some(())
    }

    fn halt(&mut self, halt: Halt) -> &mut InstructionSink<'a> {
        self.sink.i32_const(halt as i32).local_set(HALT).br(self.open.len() as u32)
    }

    /// The address of a function is its place in the table.
    fn call(&mut self, function: *const (), kind: u32) -> &mut InstructionSink<'a> {
        self.sink.i32_const(function as i32).call_indirect(0, kind)
    }

    fn source(&mut self, source: Source) -> &mut InstructionSink<'a> {
        match source {
            Source::Copy(reg) => self.get(reg),
            Source::Op(op, left, right) => self.op(op, left, right),
            Source::TrailingZeros(reg) => self.get(reg).i64_ctz(),
            Source::Call(function, left, right) => {
                self.get_both(left, right);
                self.call(function.entry() as *const (), OF_TWO_WORDS)
            }
            Source::Data(address) => self.data(address).i64_load(AT),
            Source::Cell(index) => match self.cell_width {
                2 => {
                    self.cell(index).i64_load8_u(AT);
                    self.place_in_byte(index).i64_shr_u().i64_const(3).i64_and()
                }
                8 => self.cell(index).i64_load8_u(AT),
                16 => self.cell(index).i64_load16_u(AT),
                32 => self.cell(index).i64_load32_u(AT),
                _ => self.cell(index).i64_load(AT),
            },
        }
    }

    fn op(&mut self, op: Op, left: Reg, right: Reg) -> &mut InstructionSink<'a> {
        self.get_both(left, right);
        match op {
            Op::Add => self.sink.i64_add(),
            Op::Sub => self.sink.i64_sub(),
            Op::Mul => self.sink.i64_mul(),
            Op::MulHigh => self.call(multiply_high as *const (), OF_TWO_WORDS),
            Op::And => self.sink.i64_and(),
            Op::Or => self.sink.i64_or(),
            Op::Xor => self.sink.i64_xor(),
            Op::ShiftLeft => self.sink.i64_shl(),
            Op::ShiftRight => self.sink.i64_shr_s(),
            Op::Min => self.get_both(left, right).i64_lt_s().select(),
            Op::Max => self.get_both(left, right).i64_gt_s().select(),
        }
    }

    /// Pushes the address of a word of the worker's memory.
    fn data(&mut self, Address { area, index }: Address) -> &mut InstructionSink<'a> {
        let start = self.program.start(area) as i32;
        self.get(index)
            .i32_wrap_i64()
            .i32_const(start)
            .i32_add()
            .i32_const(8)
            .i32_mul()
            .local_get(MEMORY)
            .i32_add()
    }

    /// Pushes the address of the first byte of a cell.
    fn cell(&mut self, index: Reg) -> &mut InstructionSink<'a> {
        match self.cell_width {
            2 => self.get(index).i64_const(2).i64_shr_u(),
            width => self.get(index).i64_const((width / 8).into()).i64_mul(),
        };
        self.sink.i32_wrap_i64().local_get(CELLS).i32_add()
    }

    /// Pushes the lowest bit of a cell of two.
    fn place_in_byte(&mut self, index: Reg) -> &mut InstructionSink<'a> {
        self.get(index).i64_const(3).i64_and().i64_const(1).i64_shl()
    }

    fn set_cell(&mut self, index: Reg, code: Reg) -> &mut InstructionSink<'a> {
        self.cell(index);
        self.get(code);
        match self.cell_width {
            2 => {
                self.place_in_byte(index).i64_shl();
                self.cell(index).i64_load8_u(AT).i64_or().i64_store8(AT)
            }
            8 => self.sink.i64_store8(AT),
            16 => self.sink.i64_store16(AT),
            32 => self.sink.i64_store32(AT),
            _ => self.sink.i64_store(AT),
        }
    }
}

fn compare<'s, 'a>(sink: &'s mut InstructionSink<'a>, op: Compare) -> &'s mut InstructionSink<'a> {
    match op {
        Compare::Eq => sink.i64_eq(),
        Compare::Ne => sink.i64_ne(),
        Compare::Lt => sink.i64_lt_s(),
        Compare::Le => sink.i64_le_s(),
        Compare::Gt => sink.i64_gt_s(),
        Compare::Ge => sink.i64_ge_s(),
    }
}
