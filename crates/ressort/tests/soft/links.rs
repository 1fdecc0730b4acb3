//! Springs, rods, ropes and pins, against closed forms.

use crate::support::*;
use std::f64::consts::TAU;

#[test]
fn a_spring_has_its_period_its_sag_and_keeps_its_swing_at_any_tick_rate() {
    for (rate, period) in
        [30.0, 60.0, 240.0].into_iter().flat_map(|it| [(it, 0.25), (it, 1.0), (it, 5.0)])
    {
        in_every_frame_at(rate, 900.0, |rig| {
            let stiffness = 3.0 * (TAU / period).powi(2);
            let (bob, sag) = (rig.mass((0.0, 100.0), 3.0), 2700.0 / stiffness);
            rig.world.add_spring(rig.point((0.0, 0.0)), bob, stiffness as f32).unwrap();
            let (first, mut before, mut crossings) = (rig.energy(), -sag, Vec::new());
            for tick in 0..(10.0 * period * rate) as u32 {
                rig.world.step();
                let now = rig.at(bob).y - 100.0 - sag;
                if before * now < 0.0 {
                    crossings.push((f64::from(tick) + before / (before - now)) / rate);
                }
                before = now;
                assert!(
                    rig.energy() <= first + 2700.0 * (1e-4 * sag + rig.rounding()),
                    "at {tick}"
                );
            }
            // The halves of a swing are equal only about the true point of rest.
            rig.near(2.0 * (crossings[1] - crossings[0]) / period, 1.0, 0.01);
            rig.near((crossings[18] - crossings[0]) / 9.0 / period, 1.0, 0.01);
            let swing = before.hypot(rig.speed(bob).y * period / TAU);
            assert!(swing > 0.95 * sag, "{swing} of {sag}");
        });
    }
}

#[test]
fn a_damped_spring_dies_away_at_its_rate_and_follows_a_new_definition() {
    in_every_frame(|rig| {
        let bob = rig.mass((0.0, 100.0), 2.0);
        let def = LinkDef { damping: 4.0, ..LinkDef::spring(2.0 + 2.0 * (TAU * TAU) as f32) };
        let link = rig.world.add_link(bob, rig.point((0.0, 0.0)), def).unwrap();
        let sag = 900.0 / (1.0 + TAU * TAU);
        rig.steps(60);
        rig.near(rig.at(bob).y, 100.0 + sag * (1.0 - f64::exp(-1.0)), 0.1);
        let def =
            LinkDef { length: Some(rig.length(50.0)), damping: 60.0, ..LinkDef::spring(450.0) };
        rig.world.redefine_link(link, def).unwrap();
        rig.until(Rig::all_rest);
        rig.near(rig.at(bob).y, 54.0, 0.05);
        rig.near(rig.tension(link), 1800.0, 10.0);
    });
}

#[test]
fn a_pendulum_on_a_rod_keeps_its_length_and_its_height() {
    in_every_frame(|rig| {
        let bob = rig.mass((100.0, 0.0), 1.0);
        rig.world.add_link(rig.point((0.0, 0.0)), bob, LinkKind::Rod).unwrap();
        let first = rig.energy();
        for _ in 0..600 {
            rig.world.step();
            rig.near(rig.at(bob).length(), 100.0, 0.02);
        }
        rig.near((rig.energy() - first) / 90_000.0, -0.005, 0.0051);
    });
}

fn loaded_rope(rig: &mut Rig, end: Point, mass: f32, def: RopeDef) -> (ParticleId, SoftId) {
    let load = rig.mass(end, mass);
    (load, rig.world.add_rope(rig.point((0.0, 0.0)), load, def).unwrap())
}

#[test]
fn a_light_rope_does_not_stretch_under_a_heavy_load_and_goes_slack() {
    for mass in [100.0, 1000.0] {
        in_every_frame(|rig| {
            let (load, rope) = loaded_rope(rig, (200.0, 0.0), mass, RopeDef::default());
            let joints = [rig.parts(rope), vec![load]].concat();
            let (first, mut furthest) = (rig.energy(), 0.0f64);
            for tick in 0..600 {
                rig.world.step();
                let length: f64 =
                    joints.windows(2).map(|it| rig.at(it[0]).distance(rig.at(it[1]))).sum();
                assert!(length < 202.0, "{length} at {tick}");
                assert!(rig.energy() < first + f64::from(mass) * 900.0 * 0.2);
                furthest = furthest.min(rig.at(load).x);
            }
            assert!(furthest < -195.0, "{furthest}");
            rig.launch(load, (rig.at(load) * -3.0).into());
            rig.steps(10);
            assert!(rig.at(load).length() < 120.0);
        });
    }
}

#[test]
fn a_loaded_rope_keeps_most_of_a_wide_swing() {
    in_three_frames(|rig| {
        loaded_rope(rig, (200.0, 0.0), 100.0, RopeDef::default());
        let first = rig.energy();
        rig.steps(900);
        let lost = (first - rig.energy()) / (110.0 * 900.0 * 200.0);
        assert!(lost < 0.33, "{lost}");
    });
}

#[test]
fn each_link_of_a_hanging_rope_bears_what_is_below_it() {
    in_every_frame(|rig| {
        let (_, rope) = loaded_rope(rig, (0.0, 200.0), 100.0, RopeDef::default());
        rig.until(Rig::all_rest);
        // The last is the pin, which bears the first particle too.
        for (link, below) in rig.body(rope).links().zip((100..120).rev().chain([120])) {
            rig.near(rig.tension(link) / 900.0, below.into(), 0.3);
        }
    });
}

#[test]
fn an_overloaded_rope_breaks_once_and_says_where() {
    in_every_frame(|rig| {
        let strength = Some(rig.length(900.0 * 118.5));
        let (load, rope) =
            loaded_rope(rig, (0.0, 200.0), 100.0, RopeDef { strength, ..RopeDef::default() });
        let top = rig.body(rope).links().next().unwrap();
        let events = rig.steps(30);
        let [Event::Broke { link, point, .. }] = events[..] else { panic!("{events:?}") };
        assert!(link == top && !rig.world.contains(link) && rig.body(rope).is_torn());
        rig.near(rig.read_point(point).y, 5.0, 0.1);
        assert!(rig.at(load).y > 280.0);
    });
}

#[test]
fn a_link_yields_past_its_limit_and_keeps_its_new_length() {
    for stiffness in [None, Some(1e4)] {
        from_above(|rig| {
            let bob = rig.mass((50.0, 0.0), 1.0);
            let def =
                LinkDef { stiffness, yield_force: Some(rig.length(1000.0)), ..LinkDef::default() };
            let link = rig.world.add_link(bob, rig.point((0.0, 0.0)), def).unwrap();
            rig.launch(bob, (200.0, 0.0));
            rig.steps(60);
            // Its energy is spent against the yield force.
            rig.near(
                f64::from(rig.world.link(link).unwrap().def().length.unwrap() / rig.length(1.0)),
                70.0,
                0.5,
            );
            rig.near(rig.at(bob).x, 70.0, 0.6);
        });
    }
}

#[test]
fn a_bend_limit_holds_a_row_out_and_goes_with_a_cut() {
    in_every_frame(|rig| {
        let def = RopeDef { links: 6, max_bend: Some(20.0), loose_end: true, ..RopeDef::default() };
        let rope = rig.world.add_rope(rig.point((0.0, 0.0)), rig.point((120.0, 0.0)), def).unwrap();
        let parts = rig.parts(rope);
        rig.launch(parts[6], (0.0, -300.0));
        for _ in 0..200 {
            rig.world.step();
            for [a, b, c] in parts.windows(3).map(|it| [0, 1, 2].map(|at| rig.at(it[at]))) {
                assert!(
                    (b - a).normalize().dot((c - b).normalize()) > 24f64.to_radians().cos(),
                    "{}",
                    (b - a).normalize().dot((c - b).normalize()).acos().to_degrees()
                );
            }
        }
        let link = rig.body(rope).links().nth(2).unwrap();
        rig.world.remove(link).unwrap();
        rig.steps(90);
        assert!(rig.at(parts[3]).length() > 300.0);
    });
}

#[test]
fn anchors_follow_a_solid_and_go_with_it() {
    in_every_frame(|rig| {
        let motion = Motion::Velocity(rig.vector((0.0, -30.0)));
        let lift = rig.solid(SolidDef { motion, ..rig.rect(-5.0, -5.0, 10.0, 10.0).into() });
        let [pinned, hung] = [(40.0, 0.0), (0.0, 50.0)].map(|at| rig.mass(at, 1.0));
        rig.world
            .add_link(pinned, Anchor::Solid(lift, rig.vector((40.0, 0.0))), LinkKind::Pin)
            .unwrap();
        rig.world.add_link(lift, hung, LinkKind::Rope).unwrap();
        rig.steps(120);
        rig.near(rig.at(pinned).distance((40.0, -60.0).into()), 0.0, 0.01);
        rig.near(rig.at(hung).y, -10.0, 0.05);
        rig.world.remove(lift).unwrap();
        rig.steps(30);
        assert!(rig.world.links().len() == 0 && rig.at(pinned).y > 0.0);
    });
}

#[test]
fn a_cloth_hangs_without_stretch_sleeps_and_falls_when_cut() {
    in_every_frame(|rig| {
        let def = ClothDef {
            position: rig.point((0.0, 76.0)),
            spacing: rig.length(8.0),
            ..ClothDef::default()
        };
        let cloth = rig.world.add_cloth(def).unwrap();
        let parts = rig.parts(cloth);
        rig.until(Rig::all_rest);
        rig.near(rig.at(parts[399]).y, 152.0, 0.05);
        assert_eq!(
            rig.world.cut(rig.point((-100.0, 44.0)), rig.point((100.0, 44.0))).unwrap().len(),
            20
        );
        rig.steps(30);
        rig.near(rig.at(parts[399]).y, 152.0 + 112.5, 0.5);
        rig.near(rig.at(parts[100]).y, 40.0, 0.05);
    });
}

#[test]
fn a_grab_drags_a_whole_body_and_lets_go() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let body = rig.rigid(-20.0, -40.0, 40.0, 40.0);
        rig.until(Rig::all_rest);
        assert_eq!(rig.world.grab(rig.point((90.0, -20.0)), rig.length(5.0)), Ok(None));
        let grab = rig.world.grab(rig.point((0.0, -30.0)), 0.0).unwrap().unwrap();
        rig.world.drag(grab, rig.point((100.0, -200.0))).unwrap();
        rig.steps(120);
        assert!(rig.middle(body).distance((100.0, -200.0).into()) < 30.0, "{}", rig.middle(body));
        rig.world.remove(grab).unwrap();
        rig.until(Rig::all_rest);
        rig.near(rig.middle(body).y, -20.0, 0.3);
    });
}

#[test]
fn removing_particles_takes_their_links_and_leaves_the_rest_tied() {
    from_above(|rig| {
        let ids: Vec<_> = (0..9).map(|at| rig.mass((10.0 * f64::from(at), 0.0), 1.0)).collect();
        for pair in ids.windows(2) {
            rig.world.add_link(pair[0], pair[1], LinkKind::Rod).unwrap();
        }
        rig.world.step();
        rig.world.remove_particles([ids[0], ids[4], ids[4]]).unwrap();
        assert!(
            rig.world.remove_particles([ids[1], ids[4]]).is_err() && rig.world.contains(ids[1])
        );
        assert_eq!(rig.world.links().len(), 5);
        rig.launch(ids[8], (40.0, 0.0));
        rig.steps(10);
        rig.near(rig.speed(ids[5]).x, 10.0, 0.05);
        rig.near(rig.speed(ids[3]).x, 0.0, 0.05);
    });
}

#[test]
fn a_link_that_can_no_longer_act_has_no_tension() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    let bob = world.add_particle(ParticleDef::at((0.0, 50.0))).unwrap();
    let cord = world.add_link((0.0, 0.0), bob, LinkKind::Rod).unwrap();
    world.steps(10);
    assert!((world.link(cord).unwrap().tension() - 900.0).abs() < 1.0);
    let nail = world.pin(bob).unwrap();
    world.step();
    assert_eq!([cord, nail].map(|id| world.link(id).unwrap().tension()), [0.0, 900.0]);
}
