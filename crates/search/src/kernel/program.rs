//! Programs over registers of 64 bits. No instruction can fail: arithmetic wraps, and the program
//! itself tests for whatever would make that wrong.

use pilewise_rules::Compare;

use super::calls::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reg(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label(pub u32);

/// The first registers, which the caller sets and reads. The coordinates of the next cell follow.
#[derive(Clone, Copy)]
pub(super) enum Port {
    /// The cell to stop at.
    End,
    /// 1 if an empty cell is worth waiting for.
    Patience,
    /// The steps that loops may still take.
    Fuel,
    /// The same, after the last whole position.
    FuelLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Done,
    /// It is time to look at the budget.
    Paused,
    /// A successor is not solved yet.
    Pending,
    /// A value does not fit the cells.
    Narrow,
    /// The position is beyond compiled code: a number is too large, or a loop too long.
    Declined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    /// The upper half of the product, with no signs.
    MulHigh,
    And,
    Or,
    Xor,
    /// Both shifts take their count modulo 64.
    ShiftLeft,
    /// It keeps the sign.
    ShiftRight,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Copy(Reg),
    Op(Op, Reg, Reg),
    /// 64 for the number 0.
    TrailingZeros(Reg),
    Call(Function, Reg, Reg),
    Data(Address),
    /// The code in the cell at this index.
    Cell(Reg),
}

/// A word of the worker's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub area: Area,
    pub index: Reg,
}

/// The start of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Area {
    Constant(i64),
    Scratch(i64),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instr {
    Label(Label),
    Jump(Label),
    /// Jumps if the comparison holds.
    Branch(Compare, Reg, Reg, Label),
    /// Lowers a register, and jumps if it falls below 0.
    Spend(Reg, u16, Label),
    Set(Reg, Source),
    SetData(Address, Reg),
    /// An index and a code. The cell must be empty.
    SetCell(Reg, Reg),
    /// Lists the divisors of the second register in an area, and puts their number in the first; or −1 if it can't.
    Divisors(Reg, Reg, Area),
    Halt(Halt),
}

pub(super) struct Program {
    pub code: Vec<Instr>,
    /// For each register, its value if that never changes.
    pub constants: Vec<Option<i64>>,
    /// How many registers, from the first, the caller sets and reads.
    pub ports: usize,
    pub labels: usize,
    pub data: Vec<i64>,
    /// The number of words in all scratch areas.
    pub scratch: usize,
    /// The work of a position, loops apart.
    pub cost: u64,
}

impl Halt {
    /// By the number that compiled code returns.
    #[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "browser")))]
    pub(super) const ALL: [Self; 5] = [Self::Done, Self::Paused, Self::Pending, Self::Narrow, Self::Declined];
}

impl Port {
    pub const COUNT: usize = 4;

    pub fn reg(self) -> Reg {
        Reg(self as u32)
    }
}

impl Op {
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Sub => left.wrapping_sub(right),
            Self::Mul => left.wrapping_mul(right),
            Self::MulHigh => ((u128::from(left as u64) * u128::from(right as u64)) >> 64) as i64,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

impl Source {
    /// The registers that it reads. One may come twice.
    pub fn reads(self) -> [Reg; 2] {
        match self {
            Self::Op(_, left, right) | Self::Call(_, left, right) => [left, right],
            Self::Copy(only) | Self::TrailingZeros(only) | Self::Cell(only) => [only; 2],
            Self::Data(address) => [address.index; 2],
        }
    }
}

impl Area {
    pub fn moved(self, words: i64) -> Self {
        match self {
            Self::Constant(offset) => Self::Constant(offset + words),
            Self::Scratch(offset) => Self::Scratch(offset + words),
        }
    }
}

impl Program {
    /// The length of a worker's memory.
    pub fn words(&self) -> usize {
        self.constants.len() + self.data.len() + self.scratch
    }

    /// Where an area starts in a worker's memory: after the registers come the constants, and then the scratch.
    pub fn start(&self, area: Area) -> usize {
        match area {
            Area::Constant(offset) => self.constants.len().wrapping_add_signed(offset as isize),
            Area::Scratch(offset) => {
                (self.constants.len() + self.data.len()).wrapping_add_signed(offset as isize)
            }
        }
    }
}
