//! A bad file gets one line with the file, the place and the cause, and never a panic.

use std::io::Write;

use base64::Engine;
use rand::{RngExt, SeedableRng};
use ressort::World;
use ressort_scene::level::{AddLevel, load_level};
use serde_json::json;

use crate::support::*;

#[track_caller]
fn refused(text: &str, parts: &[&str]) {
    assert_refused(try_load(&[("a.map", text)], ""), parts);
}

fn with_data(size: u32, attributes: &str, data: &str) -> String {
    tmx(
        "",
        &format!(
            r#"<layer name="L" width="{size}" height="{size}"><data {attributes}>{data}</data></layer>"#
        ),
    )
}

#[test]
fn other_orientations_are_refused_by_name() {
    for name in ["isometric", "staggered", "hexagonal"] {
        refused(&tmx("", "").replace("orthogonal", name), &["a.map", name, "not supported"]);
    }
}

#[test]
fn damage_is_named_with_its_place() {
    assert_refused(load_level("no/such.tmx"), &["no/such.tmx: cannot read it"]);
    refused(&tmx("", "<group>"), &["a.map: line 6"]);
    refused(&tmx("", "")[..100], &["line 2"]);
    refused(&tmx("", &objects("a", r#"<object x="NaN"/>"#)), &["line 5", "x cannot be \"NaN\""]);
    refused(
        &tmx("", &objects("a", r#"<object id="4" x="1e20"/>"#)),
        &["layer \"a\", object 4", "limit"],
    );
    refused(&tmx("", "").replace(r#"tilewidth="16""#, r#"tilewidth="0""#), &["tile size"]);
    refused(&with_data(2, r#"encoding="csv""#, "1,2,3"), &["layer \"L\"", "need 4", "has 3"]);
    refused(&with_data(2, r#"encoding="csv""#, "1,2,-3,4"), &["cell 3", "\"-3\""]);
    refused(&with_data(2, r#"encoding="csv""#, "1,2,4294967296,4"), &["cell 3"]);
    refused(&with_data(2, r#"encoding="csv""#, ""), &["no data"]);
    refused(&with_data(2, r#"encoding="base64""#, "!!!!"), &["damaged base64"]);
    refused(&with_data(2, r#"encoding="base64" compression="zlib""#, "AAAA"), &["damaged zlib"]);
    refused(&with_data(2, r#"encoding="base64" compression="lz4""#, "AAAA"), &["\"lz4\""]);
    refused(r#"<?xml version="1.0"?><tileset/>"#, &["expected a Tiled map", "tileset"]);
    refused("{\"layers\": [],\n\"tilewidth\": \"wide\"}", &["line 2, column", "\"wide\""]);
    refused(r#"{"name": "left-pad"}"#, &["not a Tiled map"]);
    refused("\u{1}\u{2}\u{3}", &["not text"]);
}

#[test]
fn a_fault_in_a_tileset_names_the_tileset() {
    let map = tmx("", r#"<tileset firstgid="10" source="b.tsx"/>"#);
    let files = [("a.tmx", &map[..]), ("b.tsx", "<tileset>\n<tile id=\"x\"/></tileset>")];
    assert_refused(try_load(&files, ""), &["b.tsx: line 2: id cannot be \"x\""]);
}

#[test]
fn a_file_that_refers_to_itself_is_refused() {
    let with_template = tmx("", &objects("a", r#"<object template="t.tx"/>"#));
    let own_template = r#"<template><object template="./t.tx"/></template>"#;
    assert_refused(
        try_load(&[("a.tmx", &with_template), ("t.tx", own_template)], ""),
        &["t.tx refers to itself"],
    );
    let template =
        r#"<template><tileset firstgid="1" source="s.tsx"/><object gid="1"/></template>"#;
    for tileset in [
        r#"<tileset source="x/../s.tsx"/>"#,
        r#"<tileset><tile id="0"><objectgroup><object template="t.tx"/></objectgroup></tile></tileset>"#,
    ] {
        let files = [("a.tmx", &with_template[..]), ("t.tx", template), ("s.tsx", tileset)];
        assert_refused(try_load(&files, ""), &["refers to itself"]);
    }
    let world = json!({"maps": [{"fileName": "w.world"}]}).to_string();
    assert_refused(try_load(&[("w.world", &world)], ""), &["refers to itself"]);
}

#[test]
fn a_level_past_a_limit_is_refused_before_it_is_unpacked() {
    refused(&with_data(100_000, r#"encoding="csv""#, "1"), &["limit of 67108864 cells"]);
    refused(&with_data(4_000_000_000, r#"encoding="csv""#, "1"), &["limit of 1048576 a side"]);
    refused(&format!("#{}#", "\n".repeat(1 << 21)), &["limit of 1048576 cells a side"]);
    refused(&format!("{}\n{}", "#".repeat(100_000), "#\n".repeat(1000)), &["limit of 67108864"]);
    for depth in [40, 100_000] {
        refused(
            &tmx("", &("<group>".repeat(depth) + &"</group>".repeat(depth))),
            &["limit", "deep"],
        );
    }
    let groups = r#"{"type": "group", "layers": ["#.repeat(10_000) + &"]}".repeat(10_000);
    refused(&format!(r#"{{"tilewidth": 1, "tileheight": 1, "layers": [{groups}]}}"#), &["limit"]);

    let mut zeros = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![0; 1 << 22]).unwrap();
    let data = base64::engine::general_purpose::STANDARD.encode(zeros.finish().unwrap());
    refused(
        &with_data(2, r#"encoding="base64" compression="zlib""#, &data),
        &["need 4", "has more"],
    );
}

#[test]
fn no_change_to_a_file_makes_the_loader_panic() {
    let tiles = r#"<tile id="0" type="Slope"/><tile id="1"><objectgroup><object x="1" y="2"><polygon points="0,0 9,0 3,7"/></object></objectgroup></tile>"#;
    let things = r#"<object name="player" gid="2" x="5" y="6" width="7" height="8" rotation="9"/><object type="wall" x="1" width="9" height="3"><ellipse/></object>"#;
    let ldtk = json!({"defs": {"layers": [{"uid": 1, "intGridValues": [{"value": 1}]}]}, "levels": [{"identifier": "A",
        "pxWid": 16, "pxHei": 8, "layerInstances": [{"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 8,
        "layerDefUid": 1, "intGridCsv": [0, 1], "autoLayerTiles": [{"px": [8, 0], "t": 3}]}]}]});
    let [chunks, _] = crate::tiled::infinite_twins();
    let map = tmx(tiles, &(layer("Ground", "//012/222222") + &objects("a", things)));
    let pieces = [
        "",
        "0",
        "-",
        "-1",
        "99999",
        "4294967295",
        "1e38",
        "1e-38",
        "\"",
        "é",
        "\n",
        ",",
        "<",
        "]",
    ];
    let mut rng = rand_pcg::Pcg32::seed_from_u64(3);
    let (mut loaded, mut refused) = (0, 0);
    for sample in [&map[..], &chunks, &ldtk.to_string(), "sep=,\n0,0,1\n1,1,1\n", ".P.-\n####\n"] {
        let digits = sample.match_indices(|c: char| c.is_ascii_digit() || c == '#');
        let digits: Vec<usize> = digits.map(|(at, _)| at).collect();
        for round in 0..1000 {
            let anywhere = rng.random_range(0..sample.len());
            let at = if round % 4 == 0 { anywhere } else { digits[anywhere % digits.len()] };
            let mut text = sample.to_owned();
            text.replace_range(at..=at, pieces[rng.random_range(0..pieces.len())]);
            match try_load(&[("a.map", &text)], "") {
                Ok(level) => {
                    loaded += usize::from(
                        World::new(ressort::WorldDef::with_gravity((0.0, 1.0)))
                            .unwrap()
                            .add_level(&level)
                            .is_ok(),
                    )
                }
                error => {
                    assert_refused(error, &["a.map: "]);
                    refused += 1;
                }
            }
        }
    }
    assert!(loaded > 500 && refused > 500, "{loaded} loaded, {refused} refused");
}
