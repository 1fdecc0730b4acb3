//! Tells the engine whether the build is optimised, and whether it has threads.
//!
//! The parts of a SIMD kernel must be inlined to use the level that is chosen at run time. But with
//! no optimisation each inlined value keeps a stack slot of its own, and the stack overflows.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised, threads)");
    if var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
    let is_wasm = var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    if cfg!(feature = "threads") && !is_wasm {
        println!("cargo::rustc-cfg=threads");
    }
}
