//! Makes a test of the Rust on each page of the manual, for `tests/manual.rs` to include.
//!
//! A page is one function, and each block a scope inside the one before.

use std::path::PathBuf;

#[path = "tests/support/pages.rs"]
mod pages;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=../README.md\ncargo::rerun-if-changed=../docs");
    let mut tests = String::new();
    // That page quotes an example, which is played as a whole.
    for (name, text) in pages::all().filter(|(name, _)| name != "first-game") {
        let blocks: Vec<_> = pages::blocks(&text, "rust").collect();
        if !blocks.is_empty() {
            let name = name.replace('-', "_").to_lowercase();
            let (code, ends) = (blocks.join("{\n"), "}".repeat(blocks.len()));
            tests += &format!("#[test]\nfn {name}() -> Result<()> {{\nenter()?;\n");
            tests += &format!("{{\n{code}{ends}\nOk(())\n}}\n");
        }
    }
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("pages.rs"), tests)
}
