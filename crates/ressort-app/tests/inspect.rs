//! `ressort inspect` reports a level, and the level options reach every command.

use serde_json::{Value, json};
use std::process::{Command, Output};

/// Runs `ressort COMMAND FILE OPTIONS` on a file with this name and text.
fn ressort(command: &str, name: &str, text: &str, options: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_ressort"));
    program.current_dir(&folder).args([command, name]).args(options.split_whitespace());
    program.output().unwrap()
}

fn report(output: Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

const CAVE: &str = ".P-.\n##^#\n";
const MATRIX: &str = "0,0,0,0\n9,4,0,7\n1,5,2,3\n";

#[test]
fn the_report_has_the_counts_the_spawn_and_the_rule_of_each_layer() {
    let found = report(ressort("inspect", "cave.txt", CAVE, "--json"));
    let keys = ["solid_cells", "solid_shapes", "one_way_cells", "hazard_cells", "spawn"];
    assert_eq!(json!(keys.map(|key| &found[key])), json!([3, 0, 1, 1, [24.0, 8.0]]));
    let rule = found["layers"][0]["rule"].as_str().unwrap();
    assert!(rule.starts_with("solid: '#' in the legend (3 cells)"), "{rule}");
    let text = String::from_utf8(ressort("inspect", "cave.txt", CAVE, "").stdout).unwrap();
    assert!(text.contains(rule) && text.contains("spawn    (24, 8)"), "{text}");
}

#[test]
fn every_option_reaches_the_level() {
    let options = "--json --solid 1,8 --one-way 4 --ladder 7 --water 2 --hazard 3 --slope 5=0,0.5 \
        --spawn 9 --tile-size 10x20 --top-down --y-up --level 0";
    let found = report(ressort("inspect", "a.csv", MATRIX, options));
    let counts = ["solid", "one_way", "ladder", "water", "hazard"];
    assert_eq!(counts.map(|name| &found[format!("{name}_cells")]), [2, 1, 1, 1, 1]);
    assert_eq!((&found["view"], &found["spawn"]), (&json!("top-down"), &json!([5.0, 30.0])));
}

#[test]
fn a_run_takes_the_same_options() {
    let height = |options| {
        let options = format!("--json --steps 60 {options}");
        report(ressort("run", "a.txt", "P\nX\n.\n#", &options))["player"]["position"][1]
            .as_f64()
            .unwrap()
    };
    assert!(height("--solid X") < 16.0 && height("") > 16.0);
}

#[test]
fn a_doubt_is_a_warning_and_a_mistake_is_one_line() {
    let doubt = ressort("inspect", "a.csv", MATRIX, "--empty 1-9");
    let warning = String::from_utf8(doubt.stderr).unwrap();
    assert!(doubt.status.success() && warning.contains("a.csv: nothing is solid"), "{warning}");
    for (options, part) in
        [("--solid Rocks", "\"Rocks\""), ("--slope 5", "5=0,1"), ("--tile-size big", "40x32")]
    {
        let refusal = ressort("inspect", "a.csv", MATRIX, options);
        let message = String::from_utf8(refusal.stderr).unwrap();
        assert!(!refusal.status.success() && message.contains(part), "{message}");
        assert_eq!(message.lines().count(), 1, "{message}");
    }
}
