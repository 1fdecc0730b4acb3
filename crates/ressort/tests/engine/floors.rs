//! The engine's modules import only from the floors below them.

use std::path::Path;

const FLOORS: [&str; 5] = [
    "geometry handle event error parallel draw camera clock setting scalar saving lists",
    "spatial report",
    "terrain",
    "character particle emitter field steering grid",
    "world",
];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.split(' ').any(|name| name == module))
}

/// The module that the crate's root takes a name from, or else the name itself.
fn home_of(name: &str) -> &str {
    let exports = include_str!("../../src/lib.rs").split("pub use ").skip(1);
    let mut words = exports.map(|export| export.split(|c: char| !c.is_alphanumeric()));
    let export = words.find(|words| words.clone().any(|word| word == name));
    export.filter(|_| floor_of(name).is_none()).and_then(|mut words| words.next()).unwrap_or(name)
}

fn source_of(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn imports_run_only_downward() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let (floor, source) =
            (floor_of(module).expect("every module has a floor"), source_of(&path));
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        for used in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used: String =
                used.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
            let used = home_of(&used);
            let allowed =
                used == module || floor_of(used).is_some_and(|other| other < floor.max(1));
            assert!(allowed, "{module} uses crate::{used}");
        }
    }
}
