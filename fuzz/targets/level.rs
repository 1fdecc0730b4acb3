//! A level of any format, and after each zero byte a file that it refers to.
#![no_main]

use ressort::{World, WorldDef};
use ressort_scene::AddLevel;
use ressort_scene::level::{LevelOptions, load_level_from_bytes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.split(|&byte| byte == 0);
    let first = files.next().unwrap_or_default();
    let resolver = |_: &_| files.next().map(Vec::from).ok_or(std::io::ErrorKind::NotFound.into());
    // With this ending, the format is told from the text.
    if let Ok(level) = load_level_from_bytes("a.txt", first, &LevelOptions::default(), resolver) {
        let mut world = World::new(WorldDef::default()).unwrap();
        if world.add_level(&level).is_ok() {
            world.step();
        }
    }
});
