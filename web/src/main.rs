//! What the `wasm-bindgen` command does for the site, without having to install it.

use anyhow::{Result, bail};
use std::env;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, wasm, site] = &env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: ressort-site FILE.wasm FOLDER");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.typescript(false).omit_default_module_path(false);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(site)
}
