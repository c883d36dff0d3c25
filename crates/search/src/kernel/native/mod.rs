//! A program as x86-64 code. It takes some tens of microseconds to make.
#![expect(
    unsafe_code,
    reason = "running the code that was made; it is about ten times as fast as the interpreter"
)]

mod assembler;
mod emit;
mod registers;

use std::sync::atomic::AtomicU64;

use memmap2::{Mmap, MmapMut};

use super::Cells;
use super::calls::Context;
use super::program::{Halt, Program};

type Entry = unsafe extern "sysv64" fn(*mut i64, *const AtomicU64, *mut Context) -> usize;

pub(super) struct Native {
    code: Mmap,
    /// The words of memory that the code uses.
    words: usize,
}

impl Native {
    /// `None` if the processor is from before about 2013, or the system allows no new code.
    pub fn new(program: &Program, cell_width: u32) -> Option<Self> {
        if !(is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2")) {
            return None;
        }
        let words = program.words();
        // Each word must lie within reach of a signed offset of 32 bits.
        i32::try_from(8 * words).ok()?;
        let bytes = emit::machine_code(program, cell_width);
        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        Some(Self { code: pages.make_exec().ok()?, words })
    }

    /// `cells` must be those that the program was built for, and the ports must name one of them.
    pub fn run(&self, context: &mut Context, cells: &Cells) -> Halt {
        assert!(context.memory.len() == self.words);
        // SAFETY: the pages hold a function of this type. It does just what the interpreter does, whose every
        // index is in range: `lower` tests each successor against the frame, and masks or bounds each index of data.
        Halt::ALL[unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.code.as_ptr());
            entry(context.memory.as_mut_ptr(), cells.as_ptr(), context)
        }]
    }
}

extern "sysv64" fn list_divisors(context: &mut Context, number: i64, start: usize) -> i64 {
    context.list_divisors(number, start)
}
