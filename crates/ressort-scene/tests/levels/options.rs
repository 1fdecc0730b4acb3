//! The explicit mapping overrides every rule, and a mistake in it is refused.

use ressort_scene::level::Meaning::*;
use ressort_scene::level::{LevelOptions, View};

use crate::support::*;

fn map() -> String {
    let tiles =
        format!(r#"<tile id="2" type="Ice">{}</tile>"#, properties("material=slick solid=false"));
    let things = r#"<object name="gate" x="0" y="0" width="8" height="16"/><object name="tent" x="40" y="8"/>"#;
    tmx(
        &tiles,
        &[layer("Ground", "///112233"), layer("Trees", "123"), objects("Things", things)].concat(),
    )
}

#[test]
fn selectors_name_layers_ids_classes_and_properties() {
    for (options, ground, trees) in [
        ("", [Solid, Solid, Empty], [Empty; 3]),
        ("solid = 'trees'", [Empty; 3], [Solid; 3]),
        ("one_way = 2", [Solid, OneWay, Empty], [Empty, OneWay, Empty]),
        ("ladder = 'Trees:1-2'", [Solid, Solid, Empty], [Ladder, Ladder, Empty]),
        ("water = 'ice'", [Solid, Solid, Water], [Empty, Empty, Water]),
        ("hazard = 'Ground:material=slick'", [Solid, Solid, Hazard], [Empty; 3]),
        (
            "solid = ['Ground', 'Trees:1']\nempty = [1]",
            [Empty, Solid, Solid],
            [Solid, Empty, Empty],
        ),
    ] {
        let level = load_with("a.tmx", &map(), options);
        assert_eq!(
            [meanings(&level, "Ground"), meanings(&level, "Trees")],
            [ground, trees],
            "{options}"
        );
    }
}

#[test]
fn options_name_objects_the_spawn_slopes_and_the_view() {
    let options =
        "solid = 'gate'\nspawn = 'tent'\nview = 'top-down'\nslopes = { 'Trees:2' = [0, 0.5] }";
    let level = load_with("a.tmx", &map(), options);
    assert_eq!(
        (level.solid_shapes(), level.spawn, level.view),
        (1, Some(rect(40, 8, 0, 0)), View::TopDown)
    );
    let ramp = grid(&level, "Trees").uses[&2];
    assert_eq!((ramp.meaning, ramp.slope), (Solid, Some([0.0, 0.5])));
}

#[test]
fn a_level_can_be_scaled_and_stood_upright() {
    let level = load_with("a.tmx", &map(), "tile_size = 2\ny_up = true\nspawn = 'tent'");
    assert_eq!((level.bounds, level.spawn), (rect(0, 0, 12, 8), Some(rect(5, 7, 0, 0))));
    assert_eq!(level.objects().next().unwrap().bounds(), rect(0, 6, 1, 2));
    let ground = grid(&level, "Ground");
    assert_eq!(
        (ground.cell_rect((1, 3)), ground.cell_at((3.0, 1.0))),
        (rect(2, 0, 2, 2), (1, 3).into())
    );
}

#[test]
fn a_mistake_in_the_options_is_refused() {
    let refused = |options, parts| assert_refused(try_load(&[("a.tmx", &map())], options), parts);
    refused(
        "solid = 'Grund'",
        &["a.tmx", "option solid", "\"Grund\"", r#""Ground", "Trees", "Things""#],
    );
    refused("spawn = 'hut'", &["option spawn", "\"hut\""]);
    refused("solid = 1\nwater = 1", &["both", "solid", "water"]);
    refused("slopes = { 1 = [0, 16] }", &["from 0 to 1", "16"]);
    refused("tile_size = 0", &["tile_size"]);
    refused("tile_size = 1e9", &["limit"]);
    refused("level = 'b'", &["option level", "only one"]);
    assert!(
        toml::from_str::<LevelOptions>("solids = 1").unwrap_err().to_string().contains("solids")
    );
}

#[test]
fn options_survive_being_written_out() {
    let options: LevelOptions =
        toml::from_str("solid = [1, 'a']\ntile_size = 8\nslopes = { 5 = [0, 1] }").unwrap();
    assert_eq!(
        toml::from_str::<LevelOptions>(&toml::to_string(&options).unwrap()).unwrap(),
        options
    );
}
