//! What the playground needs from the place where it runs: a window, files, and links to scenes.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;

#[cfg(target_arch = "wasm32")]
pub use browser::{Host, main};
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::{Host, has_display, open_window};

use ressort_scene::Scene;
use std::path::Path;

pub enum News {
    Opened(Scene),
    /// The scene that is being played, after a change to its files.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "a page cannot watch files"))]
    Reloaded(Scene),
    Failed(anyhow::Error),
}

/// The one to open of the files that are dropped together: the one likeliest to refer to the rest.
fn principal<'a>(paths: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    const ENDINGS: [&str; 9] =
        ["toml", "world", "ldtk", "tmx", "tmj", "json", "ldtkl", "csv", "txt"];
    paths.min_by_key(|path| {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        ENDINGS.iter().position(|&it| ending == it).unwrap_or(ENDINGS.len())
    })
}

fn title(scene: &Scene) -> String {
    format!("{} · ressort", scene.about().title.replace(char::is_control, " "))
}
