//! The pointer's tools work in any scene.

use crate::support::{player, run, scene};
use ressort::{Filter, Input, Vec2};
use ressort_scene::{Controls, Scene, Tool};

/// Presses at the first point, moves through the others a tick at a time, and does not let go.
fn stroke(scene: &mut Scene, tool: Tool, points: &[(f32, f32)]) {
    for &point in points {
        scene.step_with(Controls { pointer: point.into(), left: true, tool, ..Default::default() });
    }
}

fn is_wall(scene: &Scene, point: (f32, f32)) -> bool {
    !scene.world().query_point(point, Filter::WALLS).unwrap().is_empty()
}

#[test]
fn grab_moves_particles_characters_and_attractors_but_not_through_walls() {
    let mut scene = scene(
        "camera.bounds = [0, 0, 400, 300]\n[[solid]]\nshape.box = [200, 0, 1, 300]\n\
         [player]\nshape.box = [10, 10, 10, 10]\n[[particle]]\nposition = [15, 100]\n\
         [[attractor]]\nposition = [15, 200]\nstrength = 0\nradius = 5",
    );
    for y in [15.0, 100.0, 200.0] {
        stroke(&mut scene, Tool::Grab, &[(15.0, y)]);
        stroke(&mut scene, Tool::Grab, &[(300.0, y); 60]);
        scene.step();
    }
    let world = scene.world();
    assert_eq!(player(&scene).rect().max().x, 200.0);
    assert!((world.particles().next().unwrap().1.position().x - 196.0).abs() < 0.5);
    assert_eq!(world.attractors().next().unwrap().1.position, Vec2::new(300.0, 200.0));
    assert_eq!(world.links().len(), 0);
}

#[test]
fn a_tool_takes_the_left_button_from_the_scene() {
    let mut scene = scene(
        "[[particle]]\nname = 'bob'\nposition = [0, 50]\n[[link]]\na = 'bob'\nb = [0, 0]\n\
         [slingshot]\nposition = [90, 90]",
    );
    stroke(&mut scene, Tool::Cut, &[(-10.0, 25.0), (10.0, 25.0)]);
    scene.step();
    assert_eq!((scene.world().links().len(), scene.world().particles().len()), (0, 1));
    stroke(&mut scene, Tool::Scene, &[(80.0, 90.0)]);
    scene.step();
    assert_eq!(scene.world().particles().len(), 2);
}

#[test]
fn a_quick_stroke_paints_a_floor_with_no_gap_in_a_scene_with_no_tiles() {
    let mut scene = scene(
        "world.gravity = [0, 500]\ncamera.bounds = [0, 0, 480, 300]\n\
         [[spray]]\ncount = 50\narea = [20, 0, 440, 50]\nbounce = 0",
    );
    stroke(&mut scene, Tool::Paint, &[(5.0, 205.0), (475.0, 205.0)]);
    run(&mut scene, 120);
    assert!(scene.world().particles().all(|(_, it)| (it.position().y - 196.0).abs() < 0.1));
    stroke(&mut scene, Tool::Erase, &[(5.0, 205.0), (475.0, 205.0)]);
    run(&mut scene, 60);
    assert!(scene.world().particles().all(|(_, it)| it.position().y > 300.0));
}

#[test]
fn paint_goes_into_the_scenes_own_map_and_spares_the_player() {
    for sections in ["[[tiles]]", "[grid]\n[[grid.room]]"] {
        let mut scene = scene(&format!("{sections}\npicture = '.P..#'"));
        stroke(&mut scene, Tool::Paint, &[(8.0, 8.0), (40.0, 8.0)]);
        stroke(&mut scene, Tool::Erase, &[(72.0, 8.0)]);
        let walls = [8.0, 24.0, 40.0, 56.0, 72.0].map(|x| is_wall(&scene, (x, 8.0)));
        assert_eq!(walls, [true, false, true, false, false]);
        assert_eq!(scene.world().tile_maps().len(), 1);
        (0..60).for_each(|_| scene.step_with(Input { x: 1.0, ..Input::default() }));
        assert!(scene.player_rect().unwrap().max().x <= 32.0);
    }
}
