//! Does what `wasm-bindgen --target web` does, without compiling that command's test runner and
//! web server. Then it packs the module for the download.

use std::io::Write;
use std::path::Path;

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        return Err("give the .wasm file, and the folder to write to".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("pilewise").web(true)?.typescript(true);
    bindgen.omit_default_module_path(true).remove_name_section(true).demangle(false).generate(folder)?;
    let solver = std::fs::read(Path::new(folder).join("pilewise_bg.wasm"))?;
    Ok(std::fs::write(Path::new(folder).join("packed.wasm"), packed(&solver)?)?)
}

/// An empty module with the solver in a custom section named `xz`. That is a quarter smaller than with gzip, needs no
/// help from the host, and is still a kind of file that every host hands out.
fn packed(solver: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    let mut writer = XzWriter::new(b"\x02xz".to_vec(), options)?;
    writer.write_all(solver)?;
    let section = writer.finish()?;
    // In LEB128, padded to five bytes.
    let length =
        [0, 7, 14, 21, 28].map(|shift| (section.len() >> shift) as u8 & 0x7f | u8::from(shift < 28) << 7);
    Ok([b"\0asm\x01\0\0\0\0".as_slice(), &length, &section].concat())
}
