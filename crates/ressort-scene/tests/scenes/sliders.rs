//! Sliders change the running world as an edit of the file would, and are written back to it.

use crate::support::{built_in, player, read_among, run, scene, slider};
use ressort::{Input, Vec2};
use ressort_scene::level::View;
use ressort_scene::{LevelOptions, Scene};
use std::fs;
use std::path::Path;

const CAVE: &str =
    "#......#\n#......#\n#......#\n#......#\n#......#\n#......#\n#.P....#\n########\n";

fn jump_height(scene: &mut Scene) -> f32 {
    (0..20).for_each(|_| scene.step_with(Input::default()));
    let (floor, held) = (player(scene).position().y, Input { jump: true, ..Input::default() });
    let heights = (0..90).map(|_| {
        scene.step_with(held);
        (player(scene).position().y - floor).abs()
    });
    heights.fold(0.0, f32::max)
}

fn reopened(scene: &Scene) -> Scene {
    read_among(&scene.to_toml(Path::new("scenes/test.toml")), &[]).unwrap()
}

#[test]
fn each_built_in_slider_changes_the_state_and_is_saved() {
    for scene in built_in().filter(|scene| scene.world().particles().len() < 10_000) {
        let (mut untouched, mut all_moved) = (scene.clone(), scene.clone());
        untouched.step();
        for it in scene.sliders() {
            let mut moved = scene.clone();
            let end = if it.start == *it.range.end() { it.range.start() } else { it.range.end() };
            moved.set_slider(&it.label, *end).unwrap();
            all_moved.set_slider(&it.label, *end).unwrap();
            moved.step();
            assert_ne!(moved.state_hash(), untouched.state_hash(), "{} {}", scene.name(), it.label);
            assert_eq!(slider(&moved, &it.label).value, *end);
        }
        for (saved, moved) in reopened(&all_moved).sliders().iter().zip(all_moved.sliders()) {
            assert_eq!(saved.start, moved.value, "{} {}", scene.name(), moved.label);
        }
    }
}

#[test]
fn a_slider_gives_the_motion_that_the_edited_file_does() {
    let mut tuned = scene(
        "world.gravity = [0, 100]\n\
         [[particle]]\nname = 'a.b'\nposition = [0, 0]\n[[particle]]\nposition = [50, 0]\n\
         [[link]]\na = 'a.b'\nb = [0, -20]\nstiffness = 30\n\
         [[spray]]\ncount = 5\narea = [100, 0, 50, 50]\n\
         [[slider]]\nlabel = 'k'\ntunes = 'link.stiffness'\n\
         [[slider]]\nlabel = 'g'\ntunes = 'world.gravity.x'\nrange = [-50, 50]\n\
         [[slider]]\nlabel = 'm'\ntunes = 'particle.a.b.mass'\n\
         [[slider]]\nlabel = 'v'\ntunes = 'particle.2.velocity.y'\nrange = [-9, 9]\n\
         [[slider]]\nlabel = 'air'\ntunes = ['spray.drag', 'particle.drag']\nrange = [0, 2]",
    );
    for (label, value) in [("k", 55.5), ("g", -7.1), ("m", 2.3), ("v", 4.0), ("air", 0.3)] {
        tuned.set_slider(label, value).unwrap();
    }
    let mut edited = reopened(&tuned);
    run(&mut tuned, 60);
    run(&mut edited, 60);
    for ((_, a), (_, b)) in tuned.world().particles().zip(edited.world().particles()) {
        assert!(a.position().distance(b.position()) < 1e-3 && a.def().drag == 0.3);
    }
}

#[test]
fn values_are_kept_in_range_and_follow_a_rewind() {
    let mut scene = Scene::built_in("platformer").unwrap();
    let start = scene.snapshot();
    scene.set_slider("jump height", f32::INFINITY).unwrap();
    scene.set_slider("air jumps", 1.6).unwrap();
    assert_eq!(
        [slider(&scene, "jump height").value, slider(&scene, "air jumps").value],
        [160.0, 2.0]
    );
    assert!(scene.set_slider("gravity", f32::NAN).is_err());
    assert!(scene.set_slider("gravty", 1.0).unwrap_err().cause.contains("\"gravity\""));
    scene.step();
    scene.restore(&start).unwrap();
    assert!(scene.sliders().iter().all(|it| it.value == it.start));
}

#[test]
fn the_saved_file_differs_only_in_the_tuned_numbers() {
    let text = "format = 1 # mine\n\n[world]\ngravity = [ 0,  900 ]  # heavy\n\n\
                # Our hero.\n[player]\nshape.box = [0, 0, 12, 14]\n\
                controller.platformer = { run_speed = 120 }\n";
    let mut scene = read_among(text, &[]).unwrap();
    assert_eq!(scene.to_toml(Path::new("elsewhere.toml")), text);
    scene.set_slider("gravity", 1000.1).unwrap();
    scene.set_slider("air jumps", 2.0).unwrap();
    let expected = text.replace("900", "1000.1").replace("120", "120, air_jumps = 2");
    assert_eq!(scene.to_toml(Path::new("elsewhere.toml")), expected);
}

#[test]
fn a_bare_level_is_tuned_and_saved_in_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [level, first, second] = ["maps/it's a cave.txt", "saves/deep/mine.toml", "again.toml"]
        .map(|it| folder.path().join(it));
    [&level, &first].iter().for_each(|it| fs::create_dir_all(it.parent().unwrap()).unwrap());
    fs::write(&level, CAVE).unwrap();
    for y_up in [false, true] {
        let (tile_size, view) = (Some(Vec2::splat(32.0)), Some(View::Side));
        let options = LevelOptions { tile_size, view, y_up, ..LevelOptions::default() };
        let mut scene = Scene::open_with(&level, &options).unwrap();
        assert_eq!(scene.files(), std::slice::from_ref(&level));
        let usual = slider(&scene, "jump height").value;
        assert!((jump_height(&mut scene) - usual).abs() < 1.0);
        scene.set_slider("jump height", 130.0).unwrap();
        scene.set_slider("gravity", 1.5 * slider(&scene, "gravity").start).unwrap();
        assert!((jump_height(&mut scene) - 130.0).abs() < 1.0);

        for path in [&first, &second] {
            fs::write(path, scene.to_toml(path)).unwrap();
            let before = std::mem::replace(&mut scene, Scene::open(path).unwrap());
            assert_eq!(scene.files(), [path.clone(), level.clone()]);
            assert_eq!(scene.world().gravity(), before.world().gravity());
            assert_eq!(scene.world().room(), before.world().room());
            assert!((jump_height(&mut scene) - 130.0).abs() < 1.0);
        }
    }
}

#[test]
fn a_level_seen_from_above_gets_a_walking_speed() {
    let level = "#####\n#P..#\n#####";
    let text = "format = 1\nlevel = { file = 'a.txt', view = 'top_down' }";
    let mut scene = read_among(text, &[("a.txt", level)]).unwrap();
    scene.set_slider("speed", 60.0).unwrap();
    scene.step_with(Input { x: 1.0, ..Input::default() });
    assert_eq!(player(&scene).velocity().x, 60.0);
    let bare = read_among(&format!("{text}\nslider = []"), &[("a.txt", level)]).unwrap();
    assert_eq!(bare.sliders(), []);
}

#[test]
fn a_slider_that_cannot_work_is_refused_on_its_line() {
    let objects = "format = 1\n[[spray]]\ncount = 1\narea = [0, 0, 9, 9]\n[[flock]]\ncount = 1\n\
                   [[emitter]]\n[[emitter]]\n[[slider]]\nlabel = 'a'\n";
    for (keys, line, cause) in [
        ("tunes = 'water.drag'", 11, "no `water`"),
        ("tunes = 'spray.count'", 11, "can change while"),
        ("tunes = 'spray.2.drag'", 11, "no such"),
        ("tunes = 'flock.cohesoin'", 11, "no `cohesoin`"),
        ("tunes = 'flock.max_speed'", 11, "write a value"),
        ("tunes = 'world.gravity'", 11, "`.x` or `.y`"),
        ("tunes = []", 11, "must name"),
        ("tunes = 'spray.mass'\nrange = [0, 5]", 12, "reaches 0"),
        ("tunes = 'spray.mass'\nrange = [1, nan]", 12, "finite"),
        ("tunes = 'spray.drag'\nrange = [0, 1]\nlogarithmic = true", 12, "above zero"),
        ("tunes = 'emitter.rate'\nrange = [0, 5e5]", 12, "limit"),
        ("tunes = 'spray.mass'\n[[slider]]\nlabel = 'a'\ntunes = 'spray.mass'", 13, "is taken"),
    ] {
        let error = read_among(&format!("{objects}{keys}"), &[]).unwrap_err();
        assert!(error.place == format!("line {line}") && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn gravity_tuned_to_zero_or_below_turns_nothing_over() {
    let file = "world.gravity = [0, 900]\n[[tiles]]\npicture = \"P.\\n#.\"\n\
                [[slider]]\nlabel = 'g'\ntunes = 'world.gravity.y'\nrange = [-900, 900]";
    for gravity in [0.0, -300.0] {
        let mut played = crate::support::scene(file);
        played.set_slider("g", gravity).unwrap();
        played.step();
        let text = played.to_toml("scenes/test.toml".as_ref());
        for scene in [crate::support::read_among(&text, &[]).unwrap(), played] {
            assert!(!scene.camera((100.0, 100.0).into()).unwrap().y_up, "{text}");
            assert_eq!(scene.world().tile_maps().next().unwrap().1.get((0, 1)), 1);
            let controller = crate::support::player(&scene).def().controller;
            assert!(matches!(controller, Some(ressort::Controller::Platformer(_))), "{text}");
        }
    }
}
