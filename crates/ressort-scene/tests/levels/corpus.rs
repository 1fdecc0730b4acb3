//! Real levels from public games and editors, which are not part of this project.
//!
//! These tests run when `RESSORT_LEVELS` names a folder that holds them and `expected.json`, the
//! counts of their layers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ressort::Vec2;
use ressort_scene::level::Meaning::*;
use ressort_scene::level::View::{Side, TopDown};
use ressort_scene::level::{Content, Layer, Level, LevelOptions, Outline, load_level_with};
use serde_json::{Value, json};

use crate::support::{grid, world_of};

struct Corpus {
    folder: PathBuf,
    maps: BTreeMap<String, Value>,
}

impl Corpus {
    fn open() -> Option<Self> {
        let Some(folder) = std::env::var_os("RESSORT_LEVELS").map(PathBuf::from) else {
            eprintln!("skipped: RESSORT_LEVELS is not set");
            return None;
        };
        let text = std::fs::read_to_string(folder.join("expected.json")).unwrap();
        let mut expected: Value = serde_json::from_str(&text).unwrap();
        Some(Self { folder, maps: serde_json::from_value(expected["maps"].take()).unwrap() })
    }

    /// Loads the map whose path has this ending.
    fn load(&self, ending: &str, options: &str) -> Level {
        let name = self.maps.keys().find(|name| name.ends_with(ending)).unwrap();
        let options: LevelOptions = toml::from_str(options).unwrap();
        load_level_with(self.folder.join(name), &options).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn tally<T: ToString>(items: impl Iterator<Item = T>) -> Value {
    let mut counts = BTreeMap::<String, usize>::new();
    items.for_each(|item| *counts.entry(item.to_string()).or_default() += 1);
    json!(counts)
}

/// Everything that `expected.json` may say of a layer.
fn facts(layer: &Layer, level: &Level) -> Value {
    let shape = |object: &ressort_scene::level::Object| match object.outline {
        _ if object.tile.is_some() => "tile",
        Outline::Point(_) => "point",
        Outline::Box(_) => "rectangle",
        Outline::Ellipse { .. } => "ellipse",
        Outline::Polygon(_) => "polygon",
        Outline::Polyline(_) => "polyline",
    };
    let mut facts = json!({
        "name": layer.path(),
        "offset": layer.offset,
        "visible": layer.visible,
        "objects": layer.objects().len(),
        "by_shape": tally(layer.objects().iter().map(shape)),
        "by_identifier": tally(layer.objects().iter().map(|object| &object.class)),
    });
    let Some(grid) = layer.tiles() else { return facts };
    let tiles = || grid.cells().map(|(_, tile)| tile);
    let is_ascii = json!(level.format) == "ascii";
    let value =
        |id| if is_ascii { char::from_u32(id).unwrap().to_string() } else { id.to_string() };
    facts["non_empty"] = grid.count().into();
    facts["tile_instances"] = grid.stamps.len().into();
    facts["flipped"] =
        tiles().filter(|t| t.flip_x() || t.flip_y() || t.flip_diagonal()).count().into();
    facts["bounds"] = json!(grid.extent().map(|(least, most)| [least.x, least.y, most.x, most.y]));
    facts["values"] = tally(tiles().map(|tile| value(tile.id())));
    facts["tile_size"] = json!(grid.tile_size().x as u32);
    facts
}

fn assert_layers<'a>(
    layers: impl Iterator<Item = &'a Layer>,
    level: &Level,
    expected: &[Value],
    name: &str,
) {
    let layers: Vec<_> =
        layers.filter(|layer| !matches!(layer.content, Content::Image(_))).collect();
    assert_eq!(layers.len(), expected.len(), "{name}");
    for (layer, expected) in layers.into_iter().zip(expected) {
        for (key, found) in facts(layer, level).as_object().unwrap() {
            let Some(wanted) = expected.get(key) else { continue };
            if key == "offset" {
                assert_eq!(layer.offset, serde_json::from_value::<Vec2>(wanted.clone()).unwrap());
            } else {
                assert_eq!(found, wanted, "{name}: {key} of {}", layer.name);
            }
        }
    }
}

#[test]
fn every_map_has_the_expected_counts() {
    let Some(corpus) = Corpus::open() else { return };
    assert!(!corpus.maps.is_empty());
    for (name, map) in &corpus.maps {
        let level = corpus.load(name, "");
        assert_eq!(json!(level.format), map["format"], "{name}");
        let size = |of: &Value, x: &str, y: &str| {
            Some(Vec2::new(of[x].as_f64()? as f32, of[y].as_f64()? as f32))
        };
        if let Some(tile_size) = size(map, "tile_width", "tile_height") {
            assert_eq!(level.tile_size, tile_size, "{name}");
        }
        if let Some(cells) = size(map, "width", "height").filter(|_| map["infinite"] != true) {
            assert_eq!(level.bounds.size, cells * level.tile_size, "{name}");
        }
        let Some(rooms) = map["levels"].as_array() else {
            let layers =
                map["layers"].as_array().map_or(std::slice::from_ref(map), |layers| layers);
            assert_layers(level.layers.iter(), &level, layers, name);
            continue;
        };
        assert_eq!(level.rooms.len() + level.other_rooms.len(), rooms.len(), "{name}");
        for (index, room) in rooms.iter().enumerate() {
            let level = corpus.load(name, &format!("level = {index}"));
            assert_eq!(room["name"], level.rooms[0].name);
            assert_eq!(Some(level.bounds.size), size(room, "width_px", "height_px"));
            if !room["layout"].as_str().unwrap().starts_with("Linear") {
                assert_eq!(Some(level.bounds.min), size(room, "world_x", "world_y"));
            }
            assert_layers(
                level.layers.iter().rev(),
                &level,
                room["layers"].as_array().unwrap(),
                name,
            );
        }
    }
}

#[test]
fn every_tmx_agrees_with_the_tiled_crate() {
    let Some(corpus) = Corpus::open() else { return };
    let mut compared = 0;
    for name in corpus.maps.keys().filter(|name| name.ends_with(".tmx")) {
        if let Ok(oracle) = tiled::Loader::new().load_tmx_map(corpus.folder.join(name)) {
            crate::tiled::assert_cells_match_oracle(&corpus.load(name, ""), &oracle);
            compared += 1;
        }
    }
    assert!(compared >= 9, "{compared}");
}

#[test]
fn every_map_that_marks_its_collision_gets_it_with_no_option() {
    let Some(corpus) = Corpus::open() else { return };
    // Solid, one-way, ladder, water and hazard: cells, then shapes. Then the view, and a spawn.
    #[rustfmt::skip]
    let maps = [
        ("sandbox.tmx", [0; 5], [12, 6, 0, 0, 0], Side, true),
        ("templates/example.tmx", [7229, 0, 0, 0, 0], [0; 5], TopDown, true),
        ("map_with_ladders.json", [50, 0, 6, 0, 0], [0, 0, 0, 0, 1], Side, false),
        ("pymunk_test_map.json", [65, 0, 7, 0, 0], [0; 5], Side, false),
        ("demo.tmx", [107, 0, 0, 0, 0], [0, 0, 0, 0, 1], Side, true),
        ("group_layers.tmx", [56, 0, 0, 0, 0], [7, 0, 0, 0, 0], Side, false),
        ("level1.tmj", [353, 9, 11, 0, 18], [0, 0, 0, 0, 3], Side, true),
        ("level2.tmj", [243, 34, 0, 0, 0], [0; 5], Side, true),
        ("map_everything.tmx", [1233, 48, 0, 0, 20], [0, 0, 4, 0, 0], Side, true),
        ("level.json", [987, 0, 0, 0, 0], [0; 5], Side, true),
        ("town.tmx", [0; 5], [256, 0, 0, 0, 0], TopDown, true),
        ("map1.tmx", [0; 5], [16, 0, 0, 0, 0], Side, true),
        ("levels/1.tmx", [455, 5, 0, 0, 0], [0, 0, 0, 1, 26], Side, true),
        ("platformer_example.ldtk", [2056, 0, 42, 0, 0], [0; 5], Side, true),
        ("GridVania_layout.ldtk", [9267, 0, 0, 1002, 0], [0, 0, 24, 0, 0], Side, true),
        ("sample.ldtk", [1569, 0, 29, 0, 26], [0; 5], Side, true),
        ("level.ldtk", [0; 5], [8, 0, 0, 0, 0], TopDown, true),
        ("Map1.csv", [1426, 0, 0, 0, 0], [0; 5], Side, false),
        ("Ladders.csv", [0, 0, 91, 0, 0], [0; 5], Side, false),
        ("Levels/1.txt", [41, 12, 0, 0, 0], [0; 5], Side, true),
    ];
    let meanings = [Solid, OneWay, Ladder, Water, Hazard];
    for (name, cells, shapes, view, has_spawn) in maps {
        let level = corpus.load(name, "");
        let found =
            (meanings.map(|m| level.count_cells(m)), meanings.map(|m| level.count_shapes(m)));
        assert_eq!(found, (cells, shapes), "{name}");
        assert_eq!((level.view, level.spawn.is_some()), (view, has_spawn), "{name}");
    }
}

#[test]
fn slopes_fitted_to_their_neighbours_are_those_that_the_game_uses() {
    let Some(corpus) = Corpus::open() else { return };
    let level = corpus.load("level1.tmj", "");
    let tilesets = &level.layer("main").unwrap().tilesets;
    let mut checked = 0;
    for (&id, tile) in &grid(&level, "main").uses {
        let Some(code) = tilesets.info(id).and_then(|info| info.properties.get("slope")) else {
            continue;
        };
        // This game writes 2 for half a tile.
        let heights = code
            .as_str()
            .unwrap()
            .split('_')
            .map(|digit| [0.0, 1.0, 0.5][digit.parse::<usize>().unwrap()]);
        assert_eq!(tile.slope.unwrap()[..], heights.collect::<Vec<_>>(), "tile {id}");
        checked += 1;
    }
    assert_eq!(checked, 8);
}

#[test]
fn a_map_whose_meanings_live_in_its_game_takes_them_as_options() {
    let Some(corpus) = Corpus::open() else { return };
    let level = corpus.load("slopemap.txt", "tile_size = 10\none_way = 4\nslopes = { 5 = [0, 1] }");
    assert_eq!((level.solid_cells(), level.count_cells(OneWay)), (1241 - 103, 103));
    assert_eq!(level.bounds.size, Vec2::splat(500.0));
}

#[test]
fn every_map_goes_into_a_world_with_room_to_start() {
    let Some(corpus) = Corpus::open() else { return };
    for name in corpus.maps.keys() {
        for options in ["", "y_up = true\ntile_size = 1"] {
            let level = corpus.load(name, options);
            let start = level.start(level.tile_size * 0.75).unwrap_or_else(|| panic!("{name}"));
            let walls = world_of(&level).query_box(start, ressort::Filter::WALLS).unwrap();
            assert_eq!(walls, [], "{name}");
            let near = |spawn: ressort::Rect| spawn.grown(level.tile_size.x).overlaps(&start);
            assert!(level.spawn.is_none_or(near), "{name}: {start:?}");
        }
    }
}
