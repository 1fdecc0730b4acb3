//! With no options, the usual ways of marking collision are understood, surest first.

use ressort_scene::level::Meaning::{self, *};
use ressort_scene::level::{Level, View};

use crate::support::*;

const FLOOR: &str = "///111111";
const EVERYWHERE: &str = "111111/111111/111111/111111";
const SHAPE: &str = r#"<objectgroup><object width="16" height="8"/></objectgroup>"#;

fn map(tiles: &str, layers: &[String]) -> Level {
    load("a.tmx", &tmx(tiles, &layers.concat()))
}

/// An object of 16×8 at (32, 16).
fn thing(attributes: &str, inner: &str) -> String {
    format!(r#"<object x="32" y="16" width="16" height="8" {attributes}>{inner}</object>"#)
}

fn named(name: &str) -> String {
    thing(&format!(r#"name="{name}""#), "")
}

/// Two layers that no rule reads, so that no other is the only one.
fn unnamed_layers() -> String {
    layer("x", "1") + &layer("y", "1")
}

#[test]
fn layer_names_match_as_whole_words() {
    let cases: [(Meaning, &[&str]); 6] = [
        (
            Solid,
            &["Collision", "COLLISIONS", "solidTiles", "Walls2", "my-wall layer", "collisionlayer"],
        ),
        (Solid, &["Ground", "terrain_1", "Platforms", "Background Collision"]),
        (OneWay, &["OneWay", "one-way platforms", "oneway", "semisolid", "JumpThru"]),
        (Ladder, &["Ladders", "ladder_collision"]),
        (Hazard, &["Spikes", "Lava", "kill tiles"]),
        (
            Empty,
            &[
                "Wallpaper",
                "ForeGround",
                "Underground",
                "Ground Decoration",
                "bg_walls",
                "non-solid",
            ],
        ),
    ];
    for (meaning, names) in cases {
        for name in names {
            assert_eq!(
                meanings(&map("", &[layer(name, FLOOR), unnamed_layers()]), name),
                [meaning],
                "{name}"
            );
        }
    }
}

#[test]
fn tile_properties_and_classes_say_what_a_tile_is() {
    for (stated, meaning) in [
        ("solid=true", Solid),
        ("isBlocked=1", Solid),
        ("ge_collide=true", Solid),
        ("Collidable=True", Solid),
        ("walkable=false", Solid),
        ("type=wall", Solid),
        ("solid=true coin=true", Solid),
        ("collides=true water=true", Solid),
        ("collision=oneway", OneWay),
        ("solid=true one_way=true", OneWay),
        ("collideUp=true collideDown=false", OneWay),
        ("climbable=true", Ladder),
        ("water=true solid=false", Water),
        ("deadly=true", Hazard),
        ("wall_jump=true", Empty),
        ("solidity=true", Empty),
    ] {
        let tile = format!(r#"<tile id="0">{}</tile>"#, properties(stated));
        assert_eq!(meanings(&map(&tile, &[unnamed_layers()]), "x"), [meaning], "{stated}");
    }
    let classes = r#"<tile id="0" class="Solid"/><tile id="1" type="SpikesUp"/><tile id="2" type="WallTorch"/>"#;
    assert_eq!(meanings(&map(classes, &[layer("x", "123")]), "x"), [Solid, Hazard, Empty]);
}

#[test]
fn a_false_solid_property_is_not_solid_in_any_layer() {
    let tile = format!(r#"<tile id="0">{}{SHAPE}</tile>"#, properties("solid=false"));
    for name in ["Collision", "Ground", "Tile Layer 1"] {
        assert_eq!(meanings(&map(&tile, &[layer(name, "1")]), name), [Empty], "{name}");
    }
    assert_eq!(meanings(&map(&tile, &[layer("Ground", "12")]), "Ground"), [Empty, Solid]);
}

#[test]
fn a_surer_rule_silences_the_weaker_ones() {
    let tiles =
        format!(r#"<tile id="1">{}</tile><tile id="2">{SHAPE}</tile>"#, properties("solid=true"));
    let hidden = layer("Collision", FLOOR).replace("<layer ", r#"<layer visible="0" "#);
    let (ground, shaped, plain) = (layer("Ground", FLOOR), layer("x", "13"), layer("y", "1"));
    let solid_layers = |layers: &[&String]| {
        let level = map(&tiles, &layers.iter().copied().cloned().collect::<Vec<_>>());
        let solid = level.layers.iter().filter(|layer| layer.count_cells(Solid) > 0);
        solid
            .map(|layer| format!("{}:{} ", layer.name, layer.count_cells(Solid)))
            .collect::<String>()
    };
    assert_eq!(solid_layers(&[&layer("z", "12"), &ground, &shaped]), "z:1 ");
    assert_eq!(solid_layers(&[&hidden, &ground, &shaped]), "Collision:6 ");
    assert_eq!(solid_layers(&[&objects("Collision", &thing("", "")), &ground]), "");
    assert_eq!(solid_layers(&[&objects("Things", &named("wall")), &ground]), "Ground:6 ");
    assert_eq!(solid_layers(&[&ground, &shaped]), "Ground:6 ");
    assert_eq!(solid_layers(&[&shaped, &plain, &layer("Coins", "3")]), "x:1 ");
    assert_eq!(solid_layers(&[&plain]), "y:1 ");
    assert_eq!(solid_layers(&[&layer("background", FLOOR)]), "background:6 ");
}

#[test]
fn thin_platforms_beside_other_ground_are_one_way() {
    let platforms =
        |rows, other: String| meanings(&map("", &[layer("Platforms", rows), other]), "Platforms");
    assert_eq!(platforms("/0111", layer("Terrain", FLOOR)), [OneWay]);
    assert_eq!(platforms("/0111", layer("Walls", FLOOR)), [OneWay]);
    assert_eq!(platforms("/0111/0111", layer("Terrain", FLOOR)), [Solid]);
    assert_eq!(platforms("/0111", layer("Sky", FLOOR)), [Solid]);
    assert_eq!(platforms("/0111", layer("Collision", "/0111//111111")), [Empty]);
}

#[test]
fn ground_that_is_walked_over_is_a_floor_seen_from_above() {
    let player = objects("Things", &named("player"));
    for layers in [
        [layer("Ground", EVERYWHERE), layer("Walls", FLOOR)],
        [layer("Ground", "0111/0111"), player],
    ] {
        let level = map("", &layers);
        assert_eq!((meanings(&level, "Ground"), level.view), (vec![Empty], View::TopDown));
    }
    let level = map(
        "",
        &[layer("Sky", EVERYWHERE), layer("Ground", FLOOR), objects("Things", &named("player"))],
    );
    assert_eq!((level.solid_cells(), level.view, level.warnings.len()), (6, View::Side, 0));
}

#[test]
fn tiles_with_shapes_are_solid_in_a_floor_and_on_it() {
    let layers = [layer("Ground", "222222/211112/211112/222222"), layer("Trees", "/012")];
    let level = map(&format!(r#"<tile id="1">{SHAPE}</tile>"#), &layers);
    assert_eq!([meanings(&level, "Ground"), meanings(&level, "Trees")], [[Empty, Solid]; 2]);
    assert_eq!(level.view, View::TopDown);
}

#[test]
fn an_object_called_floor_is_not_solid_with_the_player_inside() {
    let floor = r#"<object name="floor" width="96" height="64"/>"#;
    let level = map("", &[objects("Things", &(named("player") + floor))]);
    assert_eq!(meanings(&level, "Things"), [Empty, Empty]);
    assert_eq!(meanings(&map("", &[objects("Things", floor)]), "Things"), [Solid]);
}

#[test]
fn ground_beside_walls_is_solid_where_it_is_open_above() {
    let ground =
        |rows, walls| meanings(&map("", &[layer("Ground", rows), layer("Walls", walls)]), "Ground");
    assert_eq!(ground(FLOOR, "100001/100001/100001"), [Solid]);
    assert_eq!(ground("/0111/0111", "11111/10001/10001/11111"), [Empty]);
}

#[test]
fn a_coin_toss_lists_the_layers_and_the_option() {
    let level = map("", &[unnamed_layers()]);
    assert_eq!(
        level.warnings,
        [r#"nothing is solid; name what is with the option solid: the layers are "x", "y""#]
    );
    let level = map("", &[layer("Collision", "111111/122221/122221/111111")]);
    assert!(level.warnings[0].ends_with("option empty: its ids are 1, 2"), "{:?}", level.warnings);
    let level = map("", &[layer("Sea", EVERYWHERE), layer("Ground", "/0110")]);
    assert!(
        level.warnings[0].contains(r#"option view to top-down; the layers are "Sea", "Ground""#)
    );
    let level = map("", &[layer("Sky", EVERYWHERE), layer("x", FLOOR), layer("FG", "1")]);
    assert!(level.solid_cells() == 6 && level.warnings[0].starts_with(r#""x" is taken as solid"#));
}

#[test]
fn objects_are_judged_by_their_own_words_and_then_by_their_layer() {
    let with = |pairs| thing("", &properties(pairs));
    for (layer, object, meaning) in [
        ("Collisions", thing("", ""), Solid),
        ("Ground", thing("", ""), Solid),
        ("Things", thing(r#"class="CollisionBox""#, ""), Solid),
        ("Things", named("InvisibleWall"), Solid),
        ("Things", with("bodyType=static"), Solid),
        ("Things", with("bodyType=static floating=true"), OneWay),
        ("Collisions", named("ladder"), Ladder),
        ("Water", thing("", ""), Water),
        ("Things", named("KillZone"), Hazard),
        ("Things", with("floating=true"), Empty),
        ("Things", named("WaterBottle"), Empty),
        ("Collisions", with("sensor=true"), Empty),
        ("Collisions", named("exit"), Empty),
        ("Enemies", named("spike"), Empty),
        ("Moving Platforms", thing("", ""), Empty),
        ("Collisions", thing("", "<point/>"), Empty),
    ] {
        assert_eq!(
            meanings(&map("", &[objects(layer, &object)]), layer),
            [meaning],
            "{layer} {object}"
        );
    }
    let both = objects("collision", &(thing("", "") + &thing(r#"type="platform""#, "")));
    assert_eq!(meanings(&map("", &[both]), "collision"), [Solid, OneWay]);
}

#[test]
fn the_spawn_is_the_thing_most_like_the_player() {
    let decoy = |name| format!(r#"<object name="{name}" x="1" y="1"/>"#);
    let decoys = ["EnemySpawn", "player_death_zone", "StartButton"].map(decoy).concat();
    for layers in [
        objects("Things", &(decoys.clone() + &decoy("spawn") + &named("Player 1"))),
        objects("Things", &(decoys.clone() + &decoy("hero") + &thing(r#"type="PlayerStart""#, ""))),
        objects("Enemies", &decoy("spawn")) + &objects("Things", &named("spawnpoint")),
        objects("Things", &decoys) + &objects("playerSpawnLocation", &thing("", "")),
        objects("Spawns", &(decoy("a") + &thing("", &properties("playable=true")))),
    ] {
        assert_eq!(load("a.tmx", &tmx("", &layers)).spawn, Some(rect(32, 16, 16, 8)), "{layers}");
    }
    for layer in ["Things", "Spawnpoints"] {
        assert_eq!(map("", &[objects(layer, &decoys)]).spawn, None);
    }
    let level = map(r#"<tile id="1" type="Player"/>"#, &[layer("x", "//002/111111")]);
    assert_eq!((level.spawn, level.solid_cells()), (Some(rect(32, 32, 16, 16)), 6));
}

#[test]
fn slopes_take_their_heights_from_properties_or_from_their_neighbours() {
    let slope = |id, extra: &str| format!(r#"<tile id="{id}" type="Slope">{extra}</tile>"#);
    let tiles = [
        slope(1, ""),
        slope(2, ""),
        slope(3, ""),
        slope(4, &properties("LeftTop=4 RightTop=16")),
        slope(5, ""),
    ];
    let level = map(&tiles.concat(), &[layer("Ground", "600005//02314/111111")]);
    let slopes: Vec<_> = grid(&level, "Ground").uses.values().map(|tile| tile.slope).collect();
    assert_eq!(
        slopes,
        [None, Some([0.0, 0.5]), Some([0.5, 1.0]), Some([1.0, 0.0]), Some([0.25, 1.0]), None]
    );
    assert!(
        level.warnings[0].starts_with("the slope tiles 6 in \"Ground\""),
        "{:?}",
        level.warnings
    );
}

#[test]
fn each_layer_says_which_rules_decided_it() {
    let level =
        map(r#"<tile id="1" type="Spike"/>"#, &[layer("Ground", "///111211"), layer("Sky", "1")]);
    let expected = r#"solid: layer name "Ground" (5 cells); hazard: tile class "Spike" (1 cell)"#;
    assert_eq!(level.layers[0].rule, expected);
    assert_eq!(level.layers[1].rule, r#"empty: layer name "Sky" (1 cell)"#);
}
