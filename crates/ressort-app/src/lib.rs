//! The `ressort` command and its playground. `docs/command-line.md` and `docs/playground.md` are
//! the manuals.

#[cfg(not(target_arch = "wasm32"))]
mod command;
mod paint;
mod paths;
mod playground;

#[cfg(not(target_arch = "wasm32"))]
pub use command::main;
use paths::is_among;
pub use playground::Playground;
#[cfg(target_arch = "wasm32")]
pub use playground::host::main;
