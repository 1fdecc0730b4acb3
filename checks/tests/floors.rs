//! A crate's modules import only from the floors below them. Those of the lowest may use each other.

use std::path::Path;

#[test]
fn the_engine_imports_only_downward() {
    let floors = [
        "geometry handle event error parallel draw camera clock setting scalar saving lists sorting",
        "spatial report",
        "terrain",
        "character particle emitter field steering grid",
        "world",
    ];
    check("ressort", &floors);
}

#[test]
fn the_scene_crate_imports_only_downward() {
    check("ressort-scene", &["error allowance disk", "level", "scene"]);
}

#[test]
fn the_app_imports_only_downward() {
    check("ressort-app", &["paint paths", "playground", "command"]);
}

fn check(package: &str, floors: &[&str]) {
    let floor_of = |module: &str| floors.iter().position(|it| it.split(' ').any(|it| it == module));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/{package}/src"));
    let root = code_in(&folder.join("lib.rs"));
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let floor = floor_of(module).expect("every module has a floor");
        for name in code_in(&path).split("crate::").skip(1).flat_map(names_at) {
            let used = if floor_of(name).is_some() { name } else { home_of(name, &root) };
            let is_below = floor_of(used).is_some_and(|other| other < floor.max(1));
            assert!(is_below || [module, "glam"].contains(&used), "{module} uses crate::{name}");
        }
    }
}

/// The first name in this code, or all those of a list in braces.
fn names_at(code: &str) -> impl Iterator<Item = &str> {
    let count = if code.starts_with('{') { usize::MAX } else { 1 };
    words(code.split(';').next().unwrap()).filter(|word| !word.is_empty()).take(count)
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The module that a crate's root takes a name from, or else the name itself.
fn home_of<'a>(name: &'a str, root: &'a str) -> &'a str {
    let export = root.split("use ").skip(1).find(|export| words(export).any(|it| it == name));
    export.and_then(|export| words(export).next()).unwrap_or(name)
}

fn code_in(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = std::fs::read_to_string(path).unwrap();
            text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
        }
    }
}
