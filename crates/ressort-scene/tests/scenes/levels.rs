//! A bare level becomes a scene with a player that finds its own way through it.

use crate::support::{player, run};
use ressort::{Event, Filter, Shape, Vec2};
use ressort_scene::level::{View, load_level_from_bytes};
use ressort_scene::{LevelOptions, Scene};

fn level(picture: &str, options: LevelOptions) -> Scene {
    let level = load_level_from_bytes("cave.txt", picture.as_bytes(), &options, |_| unreachable!());
    Scene::from_level(&level.unwrap()).unwrap()
}

const COURSE: &str = "\
..............................
..............................
............#.................
.P..........#.........^.......
#####...######################
";

#[test]
fn the_tour_jumps_pits_walls_and_spikes_at_any_scale_and_either_way_up() {
    for (tile, y_up) in [(16.0, false), (64.0, false), (1.0, true)] {
        let (tile_size, view) = (Some(Vec2::splat(tile)), Some(View::Side));
        let mut scene = level(COURSE, LevelOptions { tile_size, view, y_up, ..Default::default() });
        assert_eq!(scene.world().gravity().y, if y_up { -56.25 } else { 56.25 } * tile);
        for _ in 0..scene.steps() {
            scene.step();
            assert!(scene.bounds().grown(0.01 * tile).contains(player(&scene).position()));
            assert!(!scene.world().events().iter().any(|it| matches!(it, Event::Entered { .. })));
        }
        assert!(player(&scene).position().x > 24.0 * tile && player(&scene).on_floor(), "{tile}");
    }
}

#[test]
fn a_level_seen_from_above_is_walked_to_the_end_of_its_maze() {
    let maze = "#######\n#P....#\n#####.#\n#.....#\n#######\n";
    let mut scene = level(maze, LevelOptions { view: Some(View::TopDown), ..Default::default() });
    assert_eq!(scene.world().gravity(), Vec2::ZERO);
    let steps = scene.steps();
    run(&mut scene, steps);
    assert_eq!((player(&scene).position() / 16.0).floor(), Vec2::new(1.0, 3.0));
}

#[test]
fn scattered_particles_stay_out_of_the_terrain_and_leave_the_player_alone() {
    let mut bare = level(COURSE, LevelOptions::default());
    let mut scene = bare.clone();
    scene.scatter_particles(1000).unwrap();
    run(&mut bare, 200);
    run(&mut scene, 200);
    assert_eq!(player(&scene).rect(), player(&bare).rect());
    assert_eq!(scene.world().particles().filter(|(_, it)| !it.is_resting()).count(), 1000);
    for (_, particle) in scene.world().particles() {
        let core = Shape::circle(particle.position(), 0.9 * particle.radius());
        assert_eq!(scene.world().query_shape(&core, Filter::WALLS).unwrap(), []);
    }
}
