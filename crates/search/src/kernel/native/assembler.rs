//! The few x86-64 instruction forms that programs need. All work on 64 bits, unless their names say otherwise.

use std::arch::x86_64::__cpuid;
use std::sync::LazyLock;

use pilewise_rules::Compare;

use crate::kernel::program::Label;

/// A general register, by its number in the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gpr(pub u8);

pub(super) const RAX: Gpr = Gpr(0);
pub(super) const RCX: Gpr = Gpr(1);
pub(super) const RDX: Gpr = Gpr(2);
pub(super) const RBX: Gpr = Gpr(3);
pub(super) const RSP: Gpr = Gpr(4);
pub(super) const RBP: Gpr = Gpr(5);
pub(super) const RSI: Gpr = Gpr(6);
pub(super) const RDI: Gpr = Gpr(7);

/// Processors fetch code in blocks of so many bytes.
const BLOCK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Gpr(Gpr),
    /// A base, an index with its factor of 1, 2, 4 or 8, and an offset.
    Memory(Gpr, Option<(Gpr, u8)>, i32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operand {
    Place(Place),
    Immediate(i32),
}

/// Each is its number within the group.
#[derive(Clone, Copy)]
pub(super) enum Alu {
    Add = 0,
    Or = 1,
    And = 4,
    Sub = 5,
    Xor = 6,
    Compare = 7,
}

#[derive(Clone, Copy)]
pub(super) enum Shift {
    Left,
    Right,
    RightWithSign,
}

#[derive(Clone, Copy, PartialEq)]
enum Size {
    Byte,
    Default,
    Wide,
}

pub(super) struct Assembler {
    bytes: Vec<u8>,
    labels: Vec<usize>,
    /// The end of each jump, and its target.
    jumps: Vec<(usize, Label)>,
    /// Many Intel processors decode a block anew each time if a jump reaches its end. Others only lose by the padding.
    pads_jumps: bool,
}

impl From<Gpr> for Place {
    fn from(gpr: Gpr) -> Self {
        Self::Gpr(gpr)
    }
}

impl From<Gpr> for Operand {
    fn from(gpr: Gpr) -> Self {
        Self::Place(gpr.into())
    }
}

impl Place {
    /// The fourth bits of the index and of the base, as a prefix holds them.
    fn extension(self) -> u8 {
        match self {
            Self::Gpr(base) => base.0 >> 3,
            Self::Memory(base, index, _) => index.map_or(0, |(index, _)| index.0 >> 3 << 1) | base.0 >> 3,
        }
    }
}

fn condition(op: Compare) -> u8 {
    match op {
        Compare::Eq => 0x4,
        Compare::Ne => 0x5,
        Compare::Lt => 0xc,
        Compare::Ge => 0xd,
        Compare::Le => 0xe,
        Compare::Gt => 0xf,
    }
}

impl Assembler {
    pub fn new(labels: usize) -> Self {
        static IS_INTEL: LazyLock<bool> = LazyLock::new(|| __cpuid(0).ebx.to_le_bytes() == *b"Genu");
        Self { bytes: Vec::new(), labels: vec![0; labels], jumps: Vec::new(), pads_jumps: *IS_INTEL }
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub fn finish(mut self) -> Vec<u8> {
        for (end, target) in self.jumps {
            let distance = self.labels[target.0 as usize] as i32 - end as i32;
            self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        }
        self.bytes
    }

    /// The ModRM byte and what follows it. `field` is a register, or more of the opcode.
    fn operands(&mut self, field: u8, place: Place) {
        let field = (field & 7) << 3;
        let (base, index, offset) = match place {
            Place::Gpr(gpr) => return self.bytes.push(0xc0 | field | gpr.0 & 7),
            Place::Memory(base, index, offset) => (base, index, offset),
        };
        let length = if i8::try_from(offset).is_ok() { 1 } else { 4 };
        let mode = if length == 1 { 0x40 } else { 0x80 };
        // RSP as an index stands for none, and as a base calls for the byte that holds the index.
        match index.or((base.0 & 7 == RSP.0).then_some((RSP, 1))) {
            Some((index, factor)) => self
                .bytes
                .extend([mode | field | 4, (factor.ilog2() as u8) << 6 | (index.0 & 7) << 3 | base.0 & 7]),
            None => self.bytes.push(mode | field | base.0 & 7),
        }
        self.bytes.extend(&offset.to_le_bytes()[..length]);
    }

    fn instruction(&mut self, size: Size, opcode: &[u8], field: u8, place: Place) {
        let prefix = u8::from(size == Size::Wide) << 3 | field >> 3 << 2 | place.extension();
        // With no prefix, the low bytes of some registers can't be named.
        if prefix != 0 || size == Size::Byte {
            self.bytes.push(0x40 | prefix);
        }
        self.bytes.extend(opcode);
        self.operands(field, place);
    }

    /// An instruction of BMI2. `variant` stands for its legacy prefix.
    fn extended(&mut self, variant: u8, opcode: u8, target: Gpr, second: Gpr, place: Place) {
        let extension = target.0 >> 3 << 2 | place.extension();
        self.bytes.extend([0xc4, !extension << 5 | 2, 0x80 | (!second.0 & 15) << 3 | variant, opcode]);
        self.operands(target.0, place);
    }

    /// An instruction that ends with a number. Its opcode for a short one is 2 more.
    fn with_immediate(&mut self, opcode: u8, field: u8, place: Place, number: i32) {
        let is_short = i8::try_from(number).is_ok();
        self.instruction(Size::Wide, &[opcode + 2 * u8::from(is_short)], field, place);
        self.bytes.extend(&number.to_le_bytes()[..if is_short { 1 } else { 4 }]);
    }

    pub fn load(&mut self, target: Gpr, source: Operand) {
        match source {
            Operand::Place(place) if place == target.into() => {}
            Operand::Place(place) => self.instruction(Size::Wide, &[0x8b], target.0, place),
            Operand::Immediate(number) => self.store_immediate(target.into(), number),
        }
    }

    pub fn store_immediate(&mut self, target: Place, number: i32) {
        self.instruction(Size::Wide, &[0xc7], 0, target);
        self.bytes.extend(number.to_le_bytes());
    }

    pub fn store(&mut self, target: Place, source: Gpr) {
        if target != source.into() {
            self.store_bits(64, target, source);
        }
    }

    /// Reads 8, 16, 32 or 64 bits, with no sign.
    pub fn load_bits(&mut self, bits: u32, target: Gpr, source: Place) {
        let opcode: &[u8] = match bits {
            8 => &[0x0f, 0xb6],
            16 => &[0x0f, 0xb7],
            _ => &[0x8b],
        };
        self.instruction(if bits == 64 { Size::Wide } else { Size::Default }, opcode, target.0, source);
    }

    pub fn store_bits(&mut self, bits: u32, target: Place, source: Gpr) {
        self.bytes.extend((bits == 16).then_some(0x66));
        match bits {
            8 => self.instruction(Size::Byte, &[0x88], source.0, target),
            64 => self.instruction(Size::Wide, &[0x89], source.0, target),
            _ => self.instruction(Size::Default, &[0x89], source.0, target),
        }
    }

    pub fn address(&mut self, target: Gpr, place: Place) {
        self.instruction(Size::Wide, &[0x8d], target.0, place);
    }

    /// At most one of the two is in memory.
    pub fn alu(&mut self, op: Alu, target: Place, source: Operand) {
        let opcode = (op as u8) << 3;
        match (target, source) {
            (_, Operand::Immediate(number)) => self.with_immediate(0x81, op as u8, target, number),
            (Place::Gpr(target), Operand::Place(source)) => {
                self.instruction(Size::Wide, &[opcode | 3], target.0, source)
            }
            (_, Operand::Place(Place::Gpr(source))) => {
                self.instruction(Size::Wide, &[opcode | 1], source.0, target)
            }
            _ => unreachable!("both operands are in memory"),
        }
    }

    pub fn negate(&mut self, target: Gpr) {
        self.instruction(Size::Wide, &[0xf7], 3, target.into());
    }

    pub fn multiply(&mut self, target: Gpr, source: Place) {
        self.instruction(Size::Wide, &[0x0f, 0xaf], target.0, source);
    }

    pub fn multiply_by(&mut self, target: Gpr, source: Place, factor: i32) {
        self.with_immediate(0x69, target.0, source, factor);
    }

    /// The upper half of the product of RDX and `source`.
    pub fn multiply_high(&mut self, target: Gpr, source: Place) {
        self.extended(3, 0xf6, target, target, source);
    }

    pub fn shift(&mut self, shift: Shift, target: Gpr, source: Place, count: Gpr) {
        self.extended([1, 3, 2][shift as usize], 0xf7, target, count, source);
    }

    pub fn shift_by(&mut self, shift: Shift, target: Gpr, count: u8) {
        self.instruction(Size::Wide, &[0xc1], [4, 5, 7][shift as usize], target.into());
        self.bytes.push(count);
    }

    pub fn trailing_zeros(&mut self, target: Gpr, source: Place) {
        self.bytes.push(0xf3);
        self.instruction(Size::Wide, &[0x0f, 0xbc], target.0, source);
    }

    pub fn load_if(&mut self, op: Compare, target: Gpr, source: Place) {
        self.instruction(Size::Wide, &[0x0f, 0x40 | condition(op)], target.0, source);
    }

    pub fn label(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.bytes.len();
    }

    pub fn align(&mut self) {
        self.pad(self.bytes.len());
    }

    /// Moves the code from `start` on to the next block.
    fn pad(&mut self, start: usize) {
        const NOPS: [&[u8]; 4] =
            [&[0x90], &[0x66, 0x90], &[0x0f, 0x1f, 0x40, 0], &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0]];
        let padding = start.next_multiple_of(BLOCK) - start;
        let mut filler: Vec<u8> = Vec::new();
        while filler.len() < padding {
            filler.extend(NOPS[(padding - filler.len()).ilog2().min(3) as usize]);
        }
        self.bytes.splice(start..start, filler);
    }

    /// `test` is a subtraction, which may keep its result. It jumps if the two sides compare so.
    pub fn branch(&mut self, test: Alu, left: Place, right: Operand, op: Compare, target: Label) {
        let start = self.bytes.len();
        self.alu(test, left, right);
        self.jump_with(start, &[0x0f, 0x80 | condition(op)], target);
    }

    pub fn jump(&mut self, target: Label) {
        self.jump_with(self.bytes.len(), &[0xe9], target);
    }

    fn jump_with(&mut self, start: usize, opcode: &[u8], target: Label) {
        if self.pads_jumps && start / BLOCK != (self.bytes.len() + opcode.len() + 4) / BLOCK {
            self.pad(start);
        }
        self.bytes.extend(opcode);
        self.bytes.extend([0; 4]);
        self.jumps.push((self.bytes.len(), target));
    }

    /// It goes by way of RAX.
    pub fn call(&mut self, function: *const ()) {
        self.bytes.extend([0x48, 0xb8]);
        self.bytes.extend((function as u64).to_le_bytes());
        self.instruction(Size::Default, &[0xff], 2, RAX.into());
    }

    pub fn push(&mut self, gpr: Gpr) {
        self.instruction(Size::Default, &[0xff], 6, gpr.into());
    }

    pub fn pop(&mut self, gpr: Gpr) {
        self.instruction(Size::Default, &[0x8f], 0, gpr.into());
    }

    pub fn ret(&mut self) {
        self.bytes.push(0xc3);
    }
}
