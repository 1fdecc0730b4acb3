//! The camera.

use crate::geometry::random_point;
use crate::rig::*;
use rand::RngExt;
use ressort::*;

fn camera() -> Camera {
    Camera::new((640.0, 360.0)).unwrap()
}

#[test]
fn the_screen_and_the_world_map_to_each_other_and_zoom_keeps_the_cursor() {
    let mut rng = seeded(1);
    for _ in 0..500 {
        let (mut camera, centre, zoom) =
            (camera(), random_point(&mut rng, 500.0), rng.random_range(0.1..8.0));
        camera.y_up = rng.random();
        camera.set_centre(centre).unwrap();
        camera.set_zoom(zoom).unwrap();
        let (point, flip) =
            (random_point(&mut rng, 500.0), Vec2::new(1.0, if camera.y_up { -1.0 } else { 1.0 }));
        let cursor = camera.to_screen(point);
        assert!(cursor.distance(Vec2::new(320.0, 180.0) + (point - centre) * zoom * flip) < 0.01);
        assert!(camera.to_world(cursor).distance(point) < 0.01);
        camera.zoom_at(cursor, rng.random_range(0.3..3.0)).unwrap();
        assert!(camera.to_world(cursor).distance(point) < 0.01);
    }
}

#[test]
fn following_halves_the_gap_in_a_half_life_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        let mut camera = camera();
        camera.follow((0.0, 0.0), 1.0 / rate as f32).unwrap();
        (0..rate / 2).for_each(|_| camera.follow((500.0, 0.0), 1.0 / rate as f32).unwrap());
        assert!((500.0 - camera.centre().x - 15.625).abs() < 0.01);
    }
}

#[test]
fn a_steady_target_holds_still_on_the_screen() {
    for (pixel_snap, uneven) in [(false, false), (true, false), (false, true), (true, true)] {
        from_above(|rig| {
            let (hero, mut camera, mut rng) =
                (rig.add(rig.standing(0.0, 0.0)), camera(), seeded(1));
            rig.launch(hero, (400.0, 0.0));
            camera.pixel_snap = pixel_snap;
            camera.set_zoom(1.0 / rig.length(1.0)).unwrap();
            camera.set_centre(rig.get(hero).position()).unwrap();
            let places: Vec<_> = (0..720)
                .map(|_| {
                    let seconds = if uneven { rng.random_range(0.004..0.012) } else { 1.0 / 144.0 };
                    rig.world.advance(seconds).unwrap();
                    let drawn = rig.get(hero).blended_position(rig.world.blend());
                    camera.follow(drawn, seconds).unwrap();
                    camera.to_screen(drawn)
                })
                .collect();
            for place in &places[400..] {
                rig.near(
                    place.distance(places[400]).into(),
                    0.0,
                    if pixel_snap { 0.0 } else { 0.02 + 3.0 * rig.rounding() },
                );
                assert!(!pixel_snap || *place == place.round());
            }
        });
    }
}

#[test]
fn a_target_inside_the_dead_zone_moves_nothing() {
    let mut camera = camera();
    camera.dead_zone = Vec2::new(100.0, 40.0);
    (0..300).for_each(|_| camera.follow((45.0, -50.0), 1.0 / 60.0).unwrap());
    assert!(camera.centre().distance(Vec2::new(0.0, -30.0)) < 1e-3);
}

#[test]
fn limits_stop_the_view_centre_a_small_room_and_store_no_overshoot() {
    let mut camera = camera();
    camera.limits = Some(Rect::new(0.0, 0.0, 1000.0, 600.0));
    (0..300).for_each(|_| camera.follow((990.0, 300.0), 1.0 / 60.0).unwrap());
    assert_eq!(camera.centre().x, 680.0);
    camera.pan((300.0, 0.0)).unwrap();
    camera.pan((-10.0, 0.0)).unwrap();
    assert_eq!(camera.centre().x, 670.0);
    camera.limits = Some(Rect::new(0.0, 0.0, 200.0, 600.0));
    assert_eq!(camera.view().centre().x, 100.0);
}
