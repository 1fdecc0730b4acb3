//! Tells the SIMD kernels whether the build is optimised.
//!
//! Their parts must be inlined to use the SIMD level that is chosen at run time. But with no
//! optimisation each inlined value keeps a stack slot of its own, and the stack overflows.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
