//! What each section of a format 1 scene file means.

use crate::support::{player, read_among, run, scene};
use ressort::{Controller, Event, Filter, Handle, Input, Rect, Role, Shape, Vec2};
use ressort_scene::Scene;

const RAMP: &str = "[[tiles]]\npicture = '''\n.....\nP./##\n#####\n'''\n";
const WALK: &str = "[inputs]\nscript = '''\nstep,move_x\n1,1\n'''\n[room]\n";

#[test]
fn a_start_in_a_picture_gives_a_player_that_suits_the_world() {
    let side = scene(&format!("[world]\ngravity = [0, 900]\n{RAMP}"));
    assert_eq!(player(&side).rect(), Rect::new(2.0, 18.0, 12.0, 14.0));
    assert!(matches!(player(&side).def().controller, Some(Controller::Platformer(_))));
    let above = scene(&format!("{RAMP}[player]\nsize = [8, 8]"));
    assert_eq!(player(&above).rect(), Rect::new(4.0, 20.0, 8.0, 8.0));
    assert!(matches!(player(&above).def().controller, Some(Controller::TopDown(_))));
}

#[test]
fn a_picture_stands_upright_with_y_up() {
    for (gravity, top_of_ramp) in [(900, 2.0), (-900, 32.0)] {
        let mut scene = scene(&format!("[world]\ngravity = [0, {gravity}]\n{RAMP}{WALK}"));
        run(&mut scene, 90);
        assert_eq!(player(&scene).rect(), Rect::new(68.0, top_of_ramp, 12.0, 14.0));
        let camera = scene.camera(Vec2::new(80.0, 48.0)).unwrap();
        assert_eq!(camera.to_screen(player(&scene).position()), Vec2::new(74.0, 9.0));
    }
}

#[test]
fn indentation_and_line_endings_change_nothing() {
    let typed = "\u{feff}format = 1\r\n[tiles]\r\npicture = '''\r\n\r\n\t.....  \r\n\tP /##\r\n\t#####\r\n  '''";
    assert_eq!(read_among(typed, &[]).unwrap().state_hash(), scene(RAMP).state_hash());
}

#[test]
fn a_legend_gives_characters_kinds_values_and_names() {
    let mut scene = scene(&format!(
        "[[tiles]]\npicture = 'P.$-'\ntile_size = [10, 20]\norigin = [100, 0]\n[tiles.legend]\n\
         '$' = {{ role = 'zone', value = 50, name = 'coin' }}\n'-' = {{ color = '#102030' }}\n{WALK}"
    ));
    let (_, map) = scene.world().tile_maps().next().unwrap();
    assert_eq!(map.bounds(), Rect::new(100.0, 0.0, 40.0, 20.0));
    assert_eq!([map.role((2, 0)), map.role((3, 0))], [Role::Zone, Role::OneWay]);
    while scene.touched().next().is_none() && scene.world().ticks() < 100 {
        scene.step();
    }
    assert_eq!(scene.touched().collect::<Vec<_>>(), ["coin"]);
    assert!(matches!(scene.world().events(), [Event::Entered { tag: 50, .. }]));
}

#[test]
fn a_level_and_a_script_are_found_beside_the_scene() {
    let text =
        "format = 1\n[level]\nfile = 'maps\\cave.txt'\ntile_size = 32\n[inputs]\nfile = 'walk.csv'";
    let files = [("maps/cave.txt", "#P..#\n#####"), ("walk.csv", "step,move_x\n1,1\n80,0")];
    let mut scene = read_among(text, &files).unwrap();
    assert_eq!((scene.world().gravity(), scene.steps()), (Vec2::new(0.0, 1800.0), 80));
    run(&mut scene, 80);
    assert_eq!(player(&scene).rect(), Rect::new(104.0, 4.0, 24.0, 28.0));
}

#[test]
fn a_spray_keeps_to_its_ranges_and_to_free_space() {
    let spray = "[[spray]]\ncount = 500\nradius = [1, 3]\nspeed = [10, 20]\ndirection = [0, 90]\nbounce = 1";
    let sprayed = scene(&format!("{RAMP}{spray}"));
    assert_eq!(sprayed.world().particles().len(), 500);
    for (_, particle) in sprayed.world().particles() {
        let (velocity, disc) =
            (particle.velocity(), Shape::circle(particle.position(), particle.radius()));
        assert!((1.0..=3.0).contains(&particle.radius()) && particle.def().bounce == 1.0);
        assert!((9.99..=20.01).contains(&velocity.length()) && velocity.min_element() >= 0.0);
        assert_eq!(sprayed.world().query_shape(&disc, Filter::WALLS).unwrap(), []);
    }
    assert_ne!(scene(&format!("{RAMP}{spray}\nseed = 7")).state_hash(), sprayed.state_hash());
}

#[test]
fn a_seed_gives_the_places_that_pcg32_does() {
    // The published generator, written out, so that no change in a library can move old scenes.
    let advance = |state: u64| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    let states = std::iter::successors(Some(advance(42 + 1)), |&state| Some(advance(state)));
    let output =
        |state: u64| (((state >> 18 ^ state) >> 27) as u32).rotate_right((state >> 59) as u32);
    let draws: Vec<_> = states.take(10).map(|state| (output(state) >> 8) as f32).collect();
    let scene = scene("[[spray]]\ncount = 2\nseed = 42\narea = [0, 0, 16777216, 16777216]");
    let places: Vec<_> =
        scene.world().particles().map(|(_, it)| it.position().to_array()).collect();
    assert_eq!(places, [[draws[1], draws[2]], [draws[6], draws[7]]]);
}

#[test]
fn named_objects_are_found_and_tracked() {
    let mut scene = scene(
        "[[solid]]\nname = 'raft'\nshape.box = [0, 0, 10, 2]\nmotion.velocity = [60, 0]\n\
         [[particle]]\nname = 'ball'\nposition = [0, 50]\nvelocity = [0, 120]\n\
         [[particle]]\nposition = [90, 90]",
    );
    scene.step();
    let tracked: Vec<_> = scene.tracked().map(|it| (it.name, it.position, it.velocity)).collect();
    let ball = ("ball", Vec2::new(0.0, 52.0), Vec2::new(0.0, 120.0));
    assert_eq!(tracked, [ball, ("raft", Vec2::new(6.0, 1.0), Vec2::new(60.0, 0.0))]);
    assert!(matches!(scene.find("raft"), Some(Handle::Solid(_))));
}

#[test]
fn a_following_camera_stays_within_the_bounds() {
    let mut scene = scene(&format!(
        "[[tiles]]\npicture = 'P{}'\n{WALK}[camera]\nfollow = [64, 16]",
        ".".repeat(19)
    ));
    let mut camera = scene.camera(Vec2::new(128.0, 32.0)).unwrap();
    assert_eq!(camera.view(), Rect::new(0.0, 0.0, 64.0, 16.0));
    for _ in 0..400 {
        scene.step();
        scene.aim(&mut camera, 1.0 / 60.0).unwrap();
        assert!(camera.view().contains(player(&scene).position()));
    }
    assert_eq!(camera.view(), Rect::new(256.0, 0.0, 64.0, 16.0));
}

fn cell_after(scene: &mut Scene, x: f32) -> [i32; 2] {
    scene.step_with(Input { x, ..Input::default() });
    (scene.player_rect().unwrap().centre() / 16.0).floor().as_ivec2().to_array()
}

#[test]
fn a_walker_opens_what_lies_just_inside_the_next_room() {
    let mut scene = scene(
        "[grid]\nstep_time = 0\nlegend.D.becomes = '.'\n\
         [[grid.room]]\npicture = '.P'\n[[grid.room]]\nat = [1, 0]\npicture = 'D.'",
    );
    assert_eq!([1.0; 4].map(|x| cell_after(&mut scene, x)), [[1, 0], [2, 0], [3, 0], [3, 0]]);
}

#[test]
fn a_walker_wraps_and_takes_passages() {
    let mut scene = scene(
        "[grid]\nstep_time = 0\nx_edges = 'wrap'\n[grid.legend]\n\
         a = { role = 'empty', leads_to = 'b' }\nb = { role = 'empty' }\n\
         [[grid.room]]\npicture = 'P.a.'\n[[grid.room]]\nat = [0, 3]\npicture = '#b..'",
    );
    assert_eq!([-1.0; 3].map(|x| cell_after(&mut scene, x)), [[3, 0], [1, 3], [1, 3]]);
}
