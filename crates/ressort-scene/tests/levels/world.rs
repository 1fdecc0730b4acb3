//! In a world, a level collides where its picture is.

use ressort::{Event, Filter, Rect, Vec2, World};
use ressort_scene::level::{AddLevel, Meaning};

use crate::support::*;

fn is_solid(world: &World, point: impl Into<Vec2>) -> bool {
    !world.query_point(point, Filter::WALLS).unwrap().is_empty()
}

/// Asserts that a box is solid just inside its corners, and free just outside its sides.
#[track_caller]
fn assert_fills(world: &World, rect: Rect) {
    assert!(rect.grown(-0.1).corners().iter().all(|&corner| is_solid(world, corner)));
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        assert!(!is_solid(world, rect.centre() + side * (rect.size / 2.0 + 0.1)), "{side}");
    }
}

/// A map with one tile, in cell (2, 2) of a collision layer.
fn one_tile(tileset: &str, gid: u32) -> String {
    tmx(tileset, &layer("Collision", "//007").replace('7', &gid.to_string()))
}

#[test]
fn a_turned_tile_object_is_solid_where_tiled_draws_it() {
    let object = r#"<object gid="1" x="100" y="100" width="32" height="16" rotation="90"/>"#;
    assert_fills(
        &world_of(&load("a.tmx", &tmx("", &objects("Collision", object)))),
        rect(100, 100, 16, 32),
    );
}

#[test]
fn a_negative_cell_of_an_infinite_map_is_solid() {
    for text in crate::tiled::infinite_twins() {
        assert_fills(&world_of(&load("map", &text)), rect(-16, -16, 16, 16));
    }
}

#[test]
fn a_ramp_collides_as_its_picture_does_under_all_eight_flips() {
    for (width, height) in [(16, 16), (32, 16), (16, 24)] {
        let half = height / 2;
        let ramp = format!(r#"<polygon points="0,{height} {width},{half} {width},{height}"/>"#);
        let tile =
            format!(r#"<tile id="0"><objectgroup><object>{ramp}</object></objectgroup></tile>"#);
        // The tile's picture, as rows of pixels; those on the ramp's edge are unknown.
        let pixel = |x: i32, y: i32| {
            let depth =
                y as f32 + 0.5 - (height as f32 - (x as f32 + 0.5) * half as f32 / width as f32);
            (depth.abs() > 0.01).then_some(depth > 0.0)
        };
        for (flags, y_up) in (0..8_u32).flat_map(|flags| [(flags, false), (flags, true)]) {
            let mut picture: Vec<Vec<_>> = match flags & 1 {
                0 => (0..height).map(|y| (0..width).map(|x| pixel(x, y)).collect()).collect(),
                _ => (0..width).map(|x| (0..height).map(|y| pixel(x, y)).collect()).collect(),
            };
            if flags & 4 != 0 {
                picture.iter_mut().for_each(|row| row.reverse());
            }
            if flags & 2 != 0 {
                picture.reverse();
            }
            let size = format!(r#"tilewidth="{width}" tileheight="{height}""#);
            let map = one_tile(&tile, flags << 29 | 1)
                .replace(r#"tilewidth="16" tileheight="16""#, &size);
            let world = world_of(&load_with("a.tmx", &map, &format!("y_up = {y_up}")));
            let top = 3 * height - picture.len() as i32;
            for (x, y) in (0..6 * width).flat_map(|x| (0..4 * height).map(move |y| (x, y))) {
                let drawn = picture
                    .get((y - top) as usize)
                    .and_then(|row| row.get((x - 2 * width) as usize));
                let Some(drawn) = drawn.copied().unwrap_or(Some(false)) else { continue };
                let y = if y_up { 4 * height - 1 - y } else { y };
                let solid = is_solid(&world, (x as f32 + 0.5, y as f32 + 0.5));
                assert_eq!(solid, drawn, "({x}, {y}) of {size}, flags {flags:03b}, y up {y_up}");
            }
        }
    }
}

#[test]
fn an_oversized_tile_stands_on_the_bottom_left_of_its_cell() {
    let image = |width, height| {
        format!(r#"<tile id="0"><image source="a.png" width="{width}" height="{height}"/></tile>"#)
    };
    let world = |map: String| world_of(&load("a.tmx", &map));
    assert_fills(&world(one_tile(&image(48, 32), 1)), rect(32, 16, 48, 32));
    assert_fills(
        &world(one_tile(&(image(48, 32) + r#"<tileoffset x="-8" y="4"/>"#), 1)),
        rect(24, 20, 48, 32),
    );
    let fitted =
        one_tile(&image(48, 32), 1).replace("<tileset ", r#"<tileset tilerendersize="grid" "#);
    for map in [one_tile(&image(16, 19), 1), fitted] {
        let world = world(map);
        assert_fills(&world, rect(32, 32, 16, 16));
        assert_eq!(world.solids().len(), 0);
    }
}

#[test]
fn a_shape_drawn_a_little_over_its_cell_stays_a_tile() {
    let tile = r#"<tile id="0"><objectgroup><object x="-0.4" y="8" width="16.9" height="8.3"/></objectgroup></tile>"#;
    let world = world_of(&load("a.tmx", &one_tile(tile, 1)));
    assert_fills(&world, rect(32, 40, 16, 8));
    assert_eq!(world.solids().len(), 0);
}

#[test]
fn slopes_rise_from_the_floor_or_hang_from_the_ceiling() {
    let level = load_with("a.csv", "0,0,0\n5,6,1", "slopes = { 5 = [0, 1], 6 = [-1, -0.5] }");
    let world = world_of(&level);
    let solid = [(2.0, 20.0), (14.0, 20.0), (30.0, 20.0), (30.0, 30.0), (40.0, 17.0)]
        .map(|point| is_solid(&world, point));
    assert_eq!(solid, [false, true, true, false, true]);
}

#[test]
fn shapes_that_cannot_be_filled_still_block() {
    for shape in [
        r#"<object y="20" width="40"/>"#,
        r#"<object y="20" width="40"><ellipse/></object>"#,
        r#"<object y="20"><polygon points="0,0 20,0 40,0"/></object>"#,
        r#"<object y="20"><polygon points="0,0 40,0 0,30 40,30"/></object>"#,
        r#"<object y="20"><polyline points="0,0 0,0 40,0"/></object>"#,
        r#"<object x="50" y="20" width="20" height="60" rotation="90"><ellipse/></object>"#,
        r#"<object x="15" y="20" width="10" height="10"><ellipse/></object>"#,
    ] {
        let world = world_of(&load("a.tmx", &tmx("", &objects("Collision", shape))));
        let hit = world.cast_ray((20.0, 0.0), (20.0, 60.0)).unwrap();
        assert!(hit.is_some_and(|hit| (hit.distance - 20.0).abs() < 1e-3), "{shape}: {hit:?}");
    }
}

#[test]
fn a_falling_character_meets_each_meaning() {
    let tiles = r#"<tile id="0" type="Spike"><objectgroup><object y="8" width="16" height="8"/></objectgroup></tile>"#;
    let pool = objects("Water", r#"<object y="32" width="16" height="8"/>"#);
    let level =
        load("a.tmx", &tmx(tiles, &[layer("x", "/1"), pool, layer("OneWay", "///2")].concat()));
    let mut world = world_of(&level);
    let stone = ressort::CharacterDef { density: 5.0, ..rect(2, 0, 8, 8).into() };
    let hero = world.add_character(stone).unwrap();
    let entered = |event: &Event| {
        if let Event::Entered { tag, .. } = *event { Some(Meaning::from_tag(tag)) } else { None }
    };
    let met: Vec<_> = world.steps(60).iter().filter_map(entered).collect();
    assert_eq!(met, [Meaning::Hazard, Meaning::Water]);
    assert_eq!(world.character(hero).unwrap().rect(), rect(2, 40, 8, 8));
    assert_eq!(world.cast_ray((12.0, 90.0), (12.0, 0.0)).unwrap(), None);
}

#[test]
fn water_buoys_as_tiles_as_objects_and_where_it_is_painted_later() {
    let floats = |world: &mut ressort::World| {
        let id = world.add_character(rect(4, 8, 8, 8)).unwrap();
        world.steps(900);
        let under = world.character(id).unwrap().rect().max().y - 16.0;
        assert!((under - 6.0).abs() < 0.01, "{under}");
    };
    floats(&mut world_of(&load("a.txt", ".#\n~#\n~#\n##")));
    let pool = objects("Water", r#"<object y="16" width="16" height="48"/>"#);
    floats(&mut world_of(&load("a.tmx", &tmx("", &pool))));

    let mut world = world_of(&load("a.txt", ".#\n.#\n.#\n##"));
    let map = world.tile_maps().next().unwrap().0;
    world.step();
    for row in [1, 2] {
        world.set_tile(map, (0, row), Meaning::Water.value()).unwrap();
    }
    floats(&mut world);
}

#[test]
fn the_handles_edit_and_remove_the_level() {
    let level = load(
        "a.tmx",
        &tmx(
            "",
            &(layer("Sky", "1")
                + &layer("Walls", "///11")
                + &objects("Solid", r#"<object width="4" height="4"/>"#)),
        ),
    );
    let mut world = World::new(ressort::WorldDef::with_gravity((0.0, 900.0))).unwrap();
    let handles = world.add_level(&level).unwrap();
    let origins: Vec<_> = handles.pieces.iter().map(|piece| (piece.layer, piece.object)).collect();
    assert_eq!(origins, [(1, None), (2, Some(0))]);
    world.set_tile(handles.tile_map(1).unwrap(), (5, 0), Meaning::Solid.value()).unwrap();
    assert_fills(&world, rect(80, 0, 16, 16));
    handles.remove_from(&mut world);
    assert_eq!((world.tile_maps().len(), world.solids().len()), (0, 0));
}

#[test]
fn a_level_that_is_refused_leaves_the_world_as_it_was() {
    let chunk = |x| format!(r#"<chunk x="{x}" y="0" width="1" height="1">1</chunk>"#);
    let wide = format!(
        r#"<layer name="Walls"><data encoding="csv">{}{}</data></layer>"#,
        chunk(-900_000),
        chunk(900_000)
    );
    let level = load(
        "a.tmx",
        &tmx("", &(layer("Solid", "1") + &wide)).replace("<map ", r#"<map infinite="1" "#),
    );
    let mut world = world_of(&load("b.txt", "#"));
    let before = world.state_hash();
    assert!(
        world.add_level(&level).unwrap_err().to_string().starts_with("a.tmx: layer \"Walls\": ")
    );
    assert_eq!(world.state_hash(), before);
}

#[test]
fn a_character_of_any_size_starts_on_the_spawn() {
    let level = load("a.txt", "......\n......\n..P...\n######");
    assert_eq!(level.start((8.0, 8.0)), Some(rect(36, 40, 8, 8)));
    assert_eq!(level.start((24.0, 40.0)), Some(rect(28, 8, 24, 40)));
    let upright = load_with("a.txt", "......\n......\n..P...\n######", "y_up = true");
    assert_eq!(upright.start((8.0, 8.0)), Some(rect(36, 16, 8, 8)));

    let at_the_feet = objects("Things", r#"<object name="player" x="40" y="49"><point/></object>"#);
    let level = load("a.tmx", &tmx("", &(layer("Ground", "///111111") + &at_the_feet)));
    assert_eq!(level.start((12.0, 14.0)), Some(rect(34, 34, 12, 14)));
}

#[test]
fn with_no_spawn_a_character_starts_safely_in_the_largest_space() {
    let cave = "########\n#.#....#\n###....#\n###^...#\n########";
    assert_eq!(load("a.txt", cave).start((8.0, 8.0)), Some(rect(68, 56, 8, 8)));
    assert_eq!(load_with("a.txt", cave, "y_up = true").start((8.0, 8.0)), Some(rect(68, 16, 8, 8)));
    assert_eq!(
        load_with("a.txt", cave, "view = 'top-down'").start((8.0, 8.0)),
        Some(rect(68, 36, 8, 8))
    );
    assert_eq!(load("a.txt", cave).start((70.0, 70.0)), None);
}
