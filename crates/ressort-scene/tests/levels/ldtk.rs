//! LDtk projects load with their levels in place and their values understood.

use ressort_scene::level::Meaning::*;
use ressort_scene::level::{Level, View};
use serde_json::{Value, json};

use crate::support::*;

/// An IntGrid of 4×2 cells of 8 px, whose values are named by the definition `uid`.
fn int_grid(name: &str, uid: u32, values: [u32; 8]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": 4, "__cHei": 2, "__gridSize": 8,
        "layerDefUid": uid, "intGridCsv": values})
}

fn entities(entities: Value) -> Value {
    json!({"__identifier": "Things", "__type": "Entities", "entityInstances": entities})
}

fn level(name: &str, x: i32, layers: Value) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": x, "pxWid": 32, "pxHei": 16, "layerInstances": layers})
}

fn floor(name: &str, x: i32) -> Value {
    level(name, x, json!([int_grid("Grid", 0, [0, 0, 0, 0, 1, 1, 1, 1])]))
}

/// A project whose definition 1 names its values, listed backwards as LDtk may list them.
fn project(names: &[&str], levels: Value) -> Value {
    let values =
        names.iter().enumerate().rev().map(|(i, name)| json!({"value": i + 1, "identifier": name}));
    let layers = [json!({"uid": 1, "intGridValues": values.collect::<Vec<_>>()})];
    json!({"worldLayout": "Free", "defs": {"layers": layers}, "levels": levels})
}

fn one_level(names: &[&str], layers: Value) -> Level {
    load("a.ldtk", &project(names, json!([level("A", 0, layers)])).to_string())
}

#[test]
fn an_entity_hangs_from_its_pivot() {
    let door = json!({"__identifier": "Door", "px": [40, 64], "__pivot": [0.5, 1], "width": 16, "height": 32,
        "fieldInstances": [{"__identifier": "locked", "__value": true}]});
    let level = one_level(&[], json!([entities(json!([door]))]));
    let door = level.objects().next().unwrap();
    assert_eq!((door.bounds(), &door.class[..]), (rect(32, 32, 16, 32), "Door"));
    assert_eq!(door.properties["locked"], true);
}

#[test]
fn values_are_solid_unless_their_names_say_otherwise() {
    let names = ["dirt", "Ladders", "deep_water", "oneWay", "lava", "bg_walls", "platform", ""];
    let level = one_level(&names, json!([int_grid("Grid", 1, [1, 2, 3, 4, 5, 6, 7, 8])]));
    assert_eq!(
        meanings(&level, "Grid"),
        [Solid, Ladder, Water, OneWay, Hazard, Empty, OneWay, Solid]
    );
}

#[test]
fn a_value_that_the_player_starts_in_is_a_floor() {
    let player = json!({"__identifier": "Player", "px": [8, 8], "width": 8, "height": 8});
    let layers = json!([entities(json!([player])), int_grid("Grid", 1, [1, 2, 2, 1, 1, 2, 2, 1])]);
    let next_room = level("B", 32, json!([int_grid("Grid", 1, [1, 2, 2, 2, 1, 2, 2, 2])]));
    let project = project(&["rock", "grass"], json!([level("A", 0, layers), next_room]));
    let level = load("a.ldtk", &project.to_string());
    assert_eq!((meanings(&level, "Grid"), level.view), (vec![Solid, Empty], View::TopDown));
    assert_eq!(level.solid_cells(), 6);
}

#[test]
fn a_grid_named_for_collision_leaves_other_grids_and_pictures_alone() {
    let tops = json!({"__identifier": "Wall_tops", "__type": "AutoLayer", "__cWid": 4, "__cHei": 2,
        "__gridSize": 8, "autoLayerTiles": [{"px": [8, 0], "t": 0, "f": 0}, {"px": [9, 1], "t": 5, "f": 2}]});
    let values = [0, 0, 0, 0, 1, 1, 0, 0];
    let level = one_level(
        &[],
        json!([tops, int_grid("Biomes", 0, values), int_grid("Collisions", 0, values)]),
    );
    let names: Vec<_> =
        level.layers.iter().map(|layer| (&layer.name[..], layer.count_cells(Solid))).collect();
    assert_eq!(names, [("Collisions", 2), ("Biomes", 0), ("Wall_tops", 0)]);
    let stamps =
        grid(&level, "Wall_tops").stamps.iter().map(|s| (s.rect, s.tile.id(), s.tile.flip_y()));
    assert_eq!(
        stamps.collect::<Vec<_>>(),
        [(rect(8, 0, 8, 8), 0, false), (rect(9, 1, 8, 8), 5, true)]
    );
}

#[test]
fn a_floor_seen_from_above_beside_walls_is_not_solid() {
    let layers =
        json!([int_grid("Walls", 0, [1, 0, 0, 0, 1, 0, 0, 0]), int_grid("Floor", 0, [1; 8])]);
    let project = project(&[], json!([level("A", 0, layers)]));
    assert_eq!(load_with("a.ldtk", &project.to_string(), "view = 'top-down'").solid_cells(), 2);
}

#[test]
fn enum_tags_mark_tiles() {
    let tiles = json!({"__identifier": "Art", "__type": "Tiles", "__cWid": 4, "__cHei": 2, "__gridSize": 8,
        "__tilesetDefUid": 3, "gridTiles": [{"px": [0, 8], "t": 0}, {"px": [8, 8], "t": 1}]});
    let mut project = project(&[], json!([level("A", 0, json!([tiles]))]));
    project["defs"]["tilesets"] =
        json!([{"uid": 3, "enumTags": [{"enumValueId": "Solid", "tileIds": [0]}]}]);
    assert_eq!(meanings(&load("a.json", &project.to_string()), "Art"), [Solid, Empty]);
}

#[test]
fn every_layout_places_its_levels_and_their_offset_layers() {
    for (layout, second) in [
        ("Free", (-64, -64)),
        ("GridVania", (-64, -64)),
        ("LinearHorizontal", (32, 0)),
        ("LinearVertical", (0, 16)),
    ] {
        let mut project = project(&[], json!([floor("A", 0), floor("B", -64)]));
        project["worldLayout"] = layout.into();
        project["levels"][1]["layerInstances"][0]["__pxTotalOffsetX"] = 3.into();
        let level = load("a.ldtk", &project.to_string());
        assert_eq!(level.rooms[1].bounds, rect(second.0, second.1, 32, 16), "{layout}");
        let cell = level.layers[1].tiles().unwrap().cell_rect((0, 1));
        assert_eq!(cell, rect(second.0 + 3, second.1 + 8, 8, 8), "{layout}");
    }
}

#[test]
fn one_depth_of_the_first_world_loads_unless_another_is_named() {
    let mut cellar = floor("Cellar", 0);
    cellar["worldDepth"] = (-1).into();
    let mut project = project(&[], json!([]));
    project["worlds"] = json!([
        {"identifier": "Town", "worldLayout": "Free", "levels": [floor("Gate", 0), cellar, floor("Inn", 64)]},
        {"identifier": "Moon", "worldLayout": "Free", "levels": [floor("Gate", 32), floor("Crater", 0)]},
    ]);
    let text = project.to_string();
    let rooms = |options| {
        let rooms = load_with("a.ldtk", &text, options).rooms;
        rooms.iter().map(|room| format!("{}@{} ", room.name, room.bounds.min.x)).collect::<String>()
    };
    assert_eq!(rooms(""), "Gate@0 Inn@64 ");
    assert_eq!(rooms("level = 'moon'"), "Gate@32 Crater@0 ");
    assert_eq!(rooms("level = 'Cellar'"), "Cellar@0 ");
    assert_eq!(rooms("level = 'Moon/Gate'"), "Gate@32 ");
    assert_eq!(rooms("level = 2"), "Inn@64 ");
    assert_refused(
        try_load(&[("a.ldtk", &text)], "level = 'Sun'"),
        &["\"Sun\"", "\"Moon\"", "\"Inn\""],
    );
}

#[test]
fn an_external_level_loads_from_its_project_or_by_itself() {
    let inner = level("A", 0, json!([int_grid("Grid", 1, [0, 0, 0, 2, 1, 1, 1, 1])])).to_string();
    let mut stub = level("A", 0, Value::Null);
    stub["externalRelPath"] = "game/A.ldtkl".into();
    let project = project(&["rock", "ladder"], json!([stub])).to_string();
    let (project, inner) = (("maps/game.ldtk", &project[..]), ("maps/game/A.ldtkl", &inner[..]));
    for files in [[project, inner], [inner, project]] {
        assert_eq!(meanings(&try_load(&files, "").unwrap(), "Grid"), [Solid, Ladder]);
    }
    assert_refused(try_load(&[project], ""), &["game.ldtk", "level \"A\"", "A.ldtkl"]);
}

#[test]
fn an_old_project_counts_its_values_from_zero() {
    let mut old = int_grid("Grid", 1, [0; 8]);
    old["intGridCsv"] = Value::Null;
    old["intGrid"] = json!([{"coordId": 5, "v": 0}, {"coordId": 2, "v": 1}]);
    let mut project = project(&[], json!([level("A", 0, json!([old]))]));
    project["defs"]["layers"][0]["intGridValues"] =
        json!([{"identifier": "rock"}, {"identifier": "water"}]);
    let level = load("a.ldtk", &project.to_string());
    assert_eq!(meanings(&level, "Grid"), [Solid, Water]);
    assert_eq!(grid(&level, "Grid").get((1, 1)).unwrap().id(), 1);
}
