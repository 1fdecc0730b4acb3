//! The commands in the manual run.

#[path = "../../../../checks/tests/support/pages.rs"]
mod pages;

use crate::Folder;

#[test]
fn every_command_in_the_manual_succeeds() {
    let (level, walk) =
        (include_str!("../../../../examples/macroquad/level.tmx"), "step,jump\n1,1");
    let folder = Folder::with(&[
        ("level.tmx", level),
        ("level.csv", "1,0,4,0,1\n1,0,0,0,1\n1,1,1,1,1"),
        ("my.toml", "format = 1\n[level]\nfile = 'level.tmx'"),
        ("walk.csv", walk),
        ("bridge-inputs.csv", walk),
    ]);
    let mut count = 0;
    for (_, text) in pages::all() {
        let lines = pages::blocks(&text, "sh").flat_map(str::lines);
        for line in lines.filter_map(|line| line.split('#').next()?.strip_prefix("ressort ")) {
            let is_open_ended = !line.starts_with("inspect") && !line.contains("--steps");
            folder.ressort(&format!("{line} {}", if is_open_ended { "--steps 2" } else { "" }));
            count += 1;
        }
    }
    assert!(count >= 10);
}
