//! Writes the playground's two modules, with the scripts that load them, and packs the solver.
//!
//! It is wasm-bindgen's command in the version that `Cargo.lock` holds, so that none need be installed.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{CheckType, XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, built, site] = &Vec::from_iter(std::env::args_os().map(PathBuf::from))[..] else {
        return Err("expected the folder of the build, and that of the site".into());
    };
    for (module, name) in [("backtrail_web", "solver"), ("backtrail_web_unpacker", "unpacker")] {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(built.join(module).with_extension("wasm")).out_name(name);
        bindgen.web(true)?.typescript(false).remove_name_section(true).generate(site)?;
    }

    let mut options = XzOptions::with_preset(6);
    options.set_check_sum_type(CheckType::Crc32);
    // Instructions are aligned to nothing, and follow from the byte before.
    (options.lzma_options.pb, options.lzma_options.lc) = (0, 4);
    let solver = site.join("solver_bg.wasm");
    let mut packed = XzWriter::new(File::create(site.join("solver.wasm.xz"))?, options)?;
    packed.write_all(&fs::read(&solver)?)?;
    packed.finish()?;
    Ok(fs::remove_file(solver)?)
}
