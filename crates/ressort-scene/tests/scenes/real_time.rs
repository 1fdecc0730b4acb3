//! `advance` runs the same ticks as `step`, whatever the frames, and loses no tap.

use crate::support::{run, scene};
use ressort::{DrawList, Event, Input};
use ressort_scene::{Controls, Scene};

#[test]
fn any_frame_rate_gives_the_same_ticks_and_events() {
    for (name, frame) in [("parkour", 1.0 / 144.0), ("bridge", 0.07), ("dungeon", 0.011)] {
        let mut timed = Scene::built_in(name).unwrap();
        let mut stepped = timed.clone();
        while timed.world().ticks() < 320 {
            let mut expected = Vec::new();
            let events = timed.advance_with(frame, None, |scene| {
                stepped.step();
                assert_eq!(scene.state_hash(), stepped.state_hash());
                expected.extend_from_slice(stepped.world().events());
            });
            assert_eq!(events.unwrap(), expected);
        }
    }
}

#[test]
fn a_tap_or_a_release_between_two_ticks_counts() {
    let mut scene = Scene::built_in("parkour").unwrap();
    run(&mut scene, 10);
    let (up, down) = (Controls::default(), Input { jump: true, ..Input::default() }.into());
    let mut jumps = |frames: [Controls; 2]| {
        frames.into_iter().for_each(|held| assert!(scene.advance(0.001, Some(held)).is_ok()));
        let events = scene.advance(0.1, Some(frames[1])).unwrap();
        events.iter().filter(|it| matches!(it, Event::Jumped { .. })).count()
    };
    assert_eq!(jumps([down, up]), 1);
    assert_eq!(jumps([up, up]), 0);

    let mut scene = Scene::built_in("slingshot").unwrap();
    scene.start_recording();
    let click = |x| Controls { left: true, pointer: (x, 5.0).into(), ..up };
    scene.hold(click(1.0));
    scene.hold(up);
    scene.advance(2.0 / 60.0, Some(up)).unwrap();
    scene.advance(1.0 / 60.0, Some(click(2.0))).unwrap();
    scene.hold(up);
    scene.advance(2.0 / 60.0, Some(click(3.0))).unwrap();
    let recording = scene.recording().unwrap();
    let played = [1, 2, 3, 4, 5].map(|step| recording.controls_at(step));
    assert_eq!(played, [click(1.0), up, click(2.0), up, click(3.0)]);
}

#[test]
fn a_walker_is_drawn_between_its_ticks() {
    let mut scene = scene("[grid]\nstep_time = 1\n[[grid.room]]\npicture = 'P....'");
    let (mut list, mut places) = (DrawList::default(), Vec::new());
    for _ in 0..20 {
        scene.advance(1.0 / 240.0, Some(Input { x: 1.0, ..Input::default() }.into())).unwrap();
        scene.draw(&mut list, None);
        places.push(list.characters.boxes[0].0.min.x);
    }
    assert!(
        places[4..].windows(2).all(|it| (it[1] - it[0] - 16.0 / 240.0).abs() < 1e-3),
        "{places:?}"
    );
}

#[test]
fn a_stall_is_not_caught_up_and_a_bad_time_is_refused() {
    let mut scene = Scene::built_in("platformer").unwrap();
    scene.advance(3600.0, None).unwrap();
    assert!(scene.advance(f64::NAN, None).is_err() && scene.advance(-1.0, None).is_err());
    assert_eq!(scene.world().ticks(), 15);
}
