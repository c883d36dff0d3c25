//! A program as a WebAssembly module of its own, which the browser compiles. It shares the solver's memory and functions.

mod emit;

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::Cells;
use super::calls::Context;
use super::program::{Halt, Program};

#[wasm_bindgen(inline_js = "
const programs = new Map();
let count = 0;
export function load(bytes, memory, table) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { solver: { memory, table } });
  programs.set(++count, exports.run);
  return count;
}
export const run = (program, memory, cells, context) => programs.get(program)(memory, cells, context);
export const unload = (program) => void programs.delete(program);
")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn load(bytes: &[u8], memory: JsValue, table: JsValue) -> Result<u32, JsValue>;
    fn run(program: u32, memory: usize, cells: usize, context: usize) -> usize;
    fn unload(program: u32);
}

pub(super) struct Native {
    program: u32,
    /// The words of memory that the code uses.
    words: usize,
}

impl Native {
    /// `None` if the browser refuses the module.
    pub fn new(program: &Program, cell_width: u32) -> Option<Self> {
        let module = emit::module(program, cell_width)?;
        let loaded = load(&module, wasm_bindgen::memory(), wasm_bindgen::function_table()).ok()?;
        Some(Self { program: loaded, words: program.words() })
    }

    /// `cells` must be those that the program was built for. Like machine code, it checks no index of its own.
    pub fn run(&self, context: &mut Context, cells: &Cells) -> Halt {
        assert!(context.memory.len() == self.words);
        let memory = context.memory.as_mut_ptr().expose_provenance();
        let (cells, context) =
            (cells.as_ptr().expose_provenance(), std::ptr::from_mut(context).expose_provenance());
        Halt::ALL[run(self.program, memory, cells, context)]
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        unload(self.program);
    }
}
