//! Tiled's maps load as Tiled shows them, from either syntax and any encoding.

use std::io::Write;
use std::path::Path;

use base64::Engine;
use rand::{RngExt, SeedableRng};
use ressort::{IVec2, Vec2};
use ressort_scene::level::{Level, Meaning, Outline, load_level};
use serde_json::json;

use crate::support::*;

fn packed(gids: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut out = Vec::new();
    let effort = flate2::Compression::default();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut out, effort).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut out, effort).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &bytes[..],
            &mut out,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => out = bytes,
    }
    base64::engine::general_purpose::STANDARD.encode(out)
}

fn data_layer(data: &str) -> String {
    tmx("", &format!(r#"<layer name="walls" width="6" height="4">{data}</layer>"#))
}

/// Compares every cell of the top-level tile layers with what the `tiled` crate reads.
pub fn assert_cells_match_oracle(level: &Level, map: &tiled::Map) {
    for theirs in map.layers() {
        let Some(tiles) = theirs.as_tile_layer() else { continue };
        let layer = level.layer(&theirs.name).unwrap();
        let ours = layer.tiles().unwrap();
        let (least, most) = ours.extent().unwrap_or_default();
        for (x, y) in
            (least.y - 2..most.y + 3).flat_map(|y| (least.x - 2..most.x + 3).map(move |x| (x, y)))
        {
            let expected = tiles
                .get_tile(x, y)
                .map(|t| (t.get_tileset().name.clone(), t.id(), t.flip_h, t.flip_v, t.flip_d));
            let found = ours.get((x, y)).map(|t| {
                let (tileset, index) = layer.tilesets.find(t.id()).unwrap();
                (tileset.name.clone(), index, t.flip_x(), t.flip_y(), t.flip_diagonal())
            });
            assert_eq!(found, expected, "{} at ({x}, {y})", theirs.name);
        }
    }
}

#[test]
fn every_encoding_agrees_with_the_tiled_crate_and_with_json() {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(7);
    for compression in ["", "zlib", "gzip", "zstd"] {
        let gid = |_| match rng.random_range(0..10) {
            0 => 0,
            id => id | rng.random_range(0..8) << 29,
        };
        let gids: Vec<u32> = (0..24).map(gid).collect();
        let text = packed(&gids, compression);
        let attribute =
            format!(r#" compression="{compression}""#).replace(r#" compression="""#, "");
        let xml = data_layer(&format!("<data encoding=\"base64\"{attribute}>\n  {text}\n</data>"));
        let level = load("a.tmx", &xml);
        let reader = |_: &Path| Ok::<_, std::io::Error>(std::io::Cursor::new(xml.clone()));
        let oracle = tiled::Loader::with_reader(reader).load_tmx_map("a.tmx").unwrap();
        assert_cells_match_oracle(&level, &oracle);

        let csv: Vec<_> = gids.iter().map(u32::to_string).collect();
        let elements: String = gids.iter().map(|gid| format!(r#"<tile gid="{gid}"/>"#)).collect();
        let in_json = |data| {
            let layer = json!({"type": "tilelayer", "name": "walls", "width": 6, "height": 4,
                "compression": compression, "data": data});
            json!({"tilewidth": 16, "tileheight": 16, "layers": [layer]}).to_string()
        };
        for twin in [
            data_layer(&format!("<data encoding=\"csv\">\r\n{}\r\n</data>", csv.join(",\r\n"))),
            data_layer(&format!("<data>{elements}</data>")),
            in_json(json!(gids)),
            in_json(json!(text)).replace('/', "\\/"),
        ] {
            assert_eq!(grid(&load("twin", &twin), "walls"), grid(&level, "walls"), "{twin}");
        }
    }
}

#[test]
fn the_hexagonal_flag_is_no_part_of_an_id_and_flags_alone_are_no_tile() {
    let mut gids = [0; 24];
    gids[..2].copy_from_slice(&[0x1000_0003, 0xF000_0000]);
    let level = load(
        "a.tmx",
        &data_layer(&format!(r#"<data encoding="base64">{}</data>"#, packed(&gids, ""))),
    );
    let cells: Vec<_> =
        grid(&level, "walls").cells().map(|(cell, tile)| (cell, tile.id())).collect();
    assert_eq!(cells, [(IVec2::ZERO, 3)]);
}

/// An infinite map whose only tiles are at cells (-1, -1) and (31, 15), as TMX and as JSON.
pub fn infinite_twins() -> [String; 2] {
    let chunks = [(-16, -16, 1), (0, 0, 0), (16, 0, 2)].map(|(x, y, last)| {
        let mut gids = [0_u32; 256];
        gids[255] = last;
        (x, y, gids)
    });
    let in_xml = chunks.map(|(x, y, gids)| {
        format!(
            r#"<chunk x="{x}" y="{y}" width="16" height="16">{}</chunk>"#,
            packed(&gids, "zlib")
        )
    });
    let data = format!(r#"<data encoding="base64" compression="zlib">{}</data>"#, in_xml.concat());
    let in_json = chunks
        .map(|(x, y, gids)| json!({"x": x, "y": y, "width": 16, "height": 16, "data": gids[..]}));
    let layer = json!({"type": "tilelayer", "name": "walls", "chunks": in_json});
    [
        data_layer(&data).replace("<map ", r#"<map infinite="1" "#),
        json!({"infinite": true, "tilewidth": 16, "tileheight": 16, "layers": [layer]}).to_string(),
    ]
}

#[test]
fn an_infinite_map_keeps_its_negative_cells_in_both_syntaxes() {
    let [xml, json] = infinite_twins().map(|text| load("map", &text));
    assert_eq!(grid(&xml, "walls"), grid(&json, "walls"));
    assert_eq!(grid(&xml, "walls").get((-1, -1)).map(|tile| tile.id()), Some(1));
    assert_eq!(grid(&xml, "walls").cell_rect((-1, -1)), rect(-16, -16, 16, 16));
    assert_eq!((xml.bounds, json.bounds), (rect(-16, -16, 528, 272), rect(-16, -16, 528, 272)));
}

fn only_outline(map: &str) -> Outline {
    load("a.tmx", map).objects().next().unwrap().outline.clone()
}

#[test]
fn a_tile_object_turns_about_its_bottom_left_corner() {
    let object = r#"<object gid="1" x="100" y="100" width="32" height="16" rotation="90"/>"#;
    assert_eq!(only_outline(&tmx("", &objects("a", object))), Outline::Box(rect(100, 100, 16, 32)));
}

#[test]
fn a_tile_object_follows_its_alignment_and_its_scaled_offset() {
    let map = |tileset: &str, extra, size| {
        let object = format!(r#"<object gid="1" x="100" y="100" {size}/>"#);
        tmx(extra, &objects("a", &object)).replace("<tileset ", &format!("<tileset {tileset} "))
    };
    let doubled = r#"width="32" height="32""#;
    for (map, expected) in [
        (map("", "", ""), rect(100, 84, 16, 16)),
        (map(r#"objectalignment="center""#, "", doubled), rect(84, 84, 32, 32)),
        (map(r#"objectalignment="topright""#, "", doubled), rect(68, 100, 32, 32)),
        (map("", r#"<tileoffset x="2" y="3"/>"#, doubled), rect(104, 74, 32, 32)),
        (
            map(r#"fillmode="preserve-aspect-fit""#, "", r#"width="32" height="16""#),
            rect(108, 84, 16, 16),
        ),
    ] {
        assert_eq!(only_outline(&map), Outline::Box(expected), "{map}");
    }
}

#[test]
fn a_tile_object_scales_and_flips_the_shapes_of_its_tile() {
    let tile = r#"<tile id="0" type="Wall"><objectgroup><object x="0" y="8" width="4" height="8"/></objectgroup></tile>"#;
    let object = r#"<object gid="2147483649" x="0" y="32" width="64" height="32"/>"#;
    let level = load("a.tmx", &tmx(tile, &objects("a", object)));
    let object = level.objects().next().unwrap();
    assert_eq!(object.collision(), [Outline::Box(rect(48, 16, 16, 16))]);
    assert_eq!((&object.class[..], object.meaning), ("Wall", Meaning::Solid));
}

#[test]
fn drawn_shapes_turn_about_their_origin() {
    let outline = |inner: &str| {
        let object =
            format!(r#"<object x="10" y="20" width="8" height="4" rotation="90">{inner}</object>"#);
        only_outline(&tmx("", &objects("a", &object)))
    };
    let corners = vec![Vec2::new(10.0, 20.0), Vec2::new(10.0, 26.0), Vec2::new(7.0, 20.0)];
    assert_eq!(outline(""), Outline::Box(rect(6, 20, 4, 8)));
    assert_eq!(outline("<point/>"), Outline::Point(corners[0]));
    assert_eq!(outline(r#"<polygon points="0,0 6,0 0,3"/>"#), Outline::Polygon(corners.clone()));
    assert_eq!(outline(r#"<polyline points="0,0 6,0 0,3"/>"#), Outline::Polyline(corners));
    assert!(matches!(outline("<ellipse/>"), Outline::Ellipse { .. }));
    assert_eq!(
        [outline("<ellipse/>").bounds(), outline("<capsule/>").bounds()],
        [rect(6, 20, 4, 8); 2]
    );
}

#[test]
fn groups_add_their_offsets_and_pass_on_being_hidden() {
    let inner =
        layer("walls", "1") + &objects("things", r#"<object x="1" y="1" width="2" height="2"/>"#);
    let body = format!(
        r#"<group name="a" offsetx="5" visible="0"><group name="b" offsetx="0.5" offsety="-3">{inner}</group></group>"#
    );
    let level = load("a.tmx", &tmx("", &body));
    assert_eq!(grid(&level, "a/b/walls").cell_rect((0, 0)).min, Vec2::new(5.5, -3.0));
    assert_eq!(level.objects().next().unwrap().position, Vec2::new(6.5, -2.0));
    assert!(level.layers.iter().all(|layer| !layer.visible));
}

#[test]
fn tilesets_and_templates_load_from_either_syntax_by_relative_paths() {
    let map = r#"<map width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="40" source="..\art\set.tsj"/>
        <objectgroup name="things">
          <object id="1" template="../art/kit/crate.tj" x="32" y="32"/>
          <object id="2" template="../art/kit/crate.tj" name="big" width="48" x="0" y="16">
            <properties><property name="weight" type="int" value="9"/></properties>
          </object>
        </objectgroup></map>"#;
    let set = json!({"name": "set", "tilewidth": 16, "tileheight": 16, "tiles": [{"id": 2, "class": "Box",
        "properties": [{"name": "solid", "type": "bool", "value": true}],
        "objectgroup": {"objects": [{"template": "kit/half.tx", "x": 0, "y": 8}]}}]});
    let template = json!({"tileset": {"firstgid": 1, "source": "../set.tsj"}, "object": {"gid": 3,
        "name": "crate", "width": 16, "height": 16, "properties": [{"name": "weight", "value": 2}]}});
    let files = [
        ("game/maps/a.tmx", map),
        ("game/art/set.tsj", &set.to_string()),
        ("game/art/kit/crate.tj", &template.to_string()),
        ("game/art/kit/half.tx", r#"<template><object width="16" height="8"/></template>"#),
    ];
    let level = try_load(&files, "").unwrap();
    let [plain, big] = level.layers[0].objects() else { panic!() };
    assert_eq!((&plain.name[..], &plain.class[..], plain.tile.unwrap().id()), ("crate", "Box", 42));
    assert_eq!(plain.collision(), [Outline::Box(rect(32, 24, 16, 8))]);
    assert_eq!((&big.name[..], big.bounds()), ("big", rect(0, 0, 48, 16)));
    assert_eq!([&plain.properties["weight"], &big.properties["weight"]], [2, 9]);
    assert_eq!(level.solid_shapes(), 2);
}

#[test]
fn properties_have_the_types_that_json_gives_them() {
    let object = r#"<object><properties>
        <property name="hp" type="int" value="3"/><property name="g" type="float" value="0.5"/>
        <property name="say">a &amp; b
c</property><property name="on" type="bool" value="true"/>
        <property name="drop" type="class"><properties><property name="id" value="&lt;x&gt;"/></properties></property>
        </properties></object>"#;
    let level = load("a.tmx", &tmx("", &objects("a", object)));
    let expected = json!({"hp": 3, "g": 0.5, "say": "a & b\nc", "on": true, "drop": {"id": "<x>"}});
    assert_eq!(json!(level.objects().next().unwrap().properties), expected);
}

#[test]
fn old_json_keeps_tiles_and_properties_in_objects() {
    let map = json!({"version": 1, "width": 3, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": {"music": "cave"},
        "layers": [{"type": "tilelayer", "name": "a", "width": 3, "height": 1, "data": [1, 2, 3]}],
        "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "a.png", "imagewidth": 20,
            "margin": 1, "spacing": 2, "tileproperties": {"1": {"Collidable": "True"}},
            "tiles": {"2": {"type": "ladder"}}}]});
    let level = load("a.json", &map.to_string());
    assert_eq!(meanings(&level, "a"), [Meaning::Empty, Meaning::Solid, Meaning::Ladder]);
    assert_eq!(level.rooms[0].properties["music"], "cave");
    let (tileset, index) = level.layers[0].tilesets.find(3).unwrap();
    assert_eq!(tileset.source_rect(index), rect(1, 11, 8, 8));
}

#[test]
fn a_missing_tileset_matters_only_if_its_tiles_are_used() {
    let map = |rows| {
        tmx("", &format!(r#"<tileset firstgid="5" source="gone.tsx"/>{}"#, layer("walls", rows)))
    };
    assert!(load("a.tmx", &map("14")).warnings[0].contains("gone.tsx"));
    assert_refused(try_load(&[("a.tmx", &map("15"))], ""), &["a.tmx", "tileset gone.tsx"]);
}

#[test]
fn a_world_places_its_maps_and_can_load_one() {
    let world = json!({"type": "world", "maps": [
        {"fileName": "west.tmx", "x": -96, "y": 0}, {"fileName": "rooms/east.tmx", "x": 0, "y": 16}]});
    let (west, east) = (tmx("", &layer("a", "11")), tmx("", &layer("b", "1")));
    let files =
        [("all.world", &world.to_string()[..]), ("west.tmx", &west), ("rooms/east.tmx", &east)];
    let level = try_load(&files, "").unwrap();
    assert_eq!((level.bounds, level.solid_cells()), (rect(-96, 0, 192, 80), 3));
    assert_eq!(grid(&level, "b").cell_rect((0, 0)), rect(0, 16, 16, 16));
    let east = try_load(&files, "level = 'east'").unwrap();
    assert_eq!((east.solid_cells(), &east.other_rooms[..]), (1, &["west".to_owned()][..]));
    assert_refused(try_load(&files, "level = 'north'"), &["all.world", "\"west\", \"east\""]);
}

#[test]
fn a_world_of_patterns_finds_its_maps_in_its_folder() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("patterns");
    std::fs::create_dir_all(&folder).unwrap();
    let pattern = json!({"regexp": r"p(\d+)-(\d+)\.tmx", "multiplierX": 96, "multiplierY": 64, "offsetX": -96});
    std::fs::write(folder.join("all.world"), json!({"patterns": [pattern]}).to_string()).unwrap();
    for name in ["p0-0.tmx", "p2-1.tmx", "other.tmx"] {
        std::fs::write(folder.join(name), tmx("", &layer("walls", "1"))).unwrap();
    }
    let rooms = load_level(folder.join("all.world")).unwrap().rooms;
    let bounds: Vec<_> = rooms.iter().map(|room| room.bounds).collect();
    assert_eq!(bounds, [rect(-96, 0, 96, 64), rect(96, 64, 96, 64)]);
}
