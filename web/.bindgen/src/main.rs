//! Does what `wasm-bindgen --target web` does, without compiling that command's test runner and
//! web server.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("give the .wasm file, and the folder to write to".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("pilewise").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).demangle(false).generate(folder)?;
    Ok(())
}
