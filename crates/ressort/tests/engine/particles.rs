//! Free particles, against closed forms.

use crate::rig::*;
use glam::DVec2;
use ressort::*;

fn ball(
    rig: &mut Rig,
    at: Point,
    velocity: Point,
    edit: impl FnOnce(&mut ParticleDef),
) -> ParticleId {
    let mut def = ParticleDef {
        solid: false,
        radius: rig.length(2.0),
        velocity: rig.vector(velocity),
        ..ParticleDef::at(rig.point(at))
    };
    edit(&mut def);
    rig.world.add_particle(def).unwrap()
}

fn place(rig: &Rig, id: ParticleId) -> DVec2 {
    rig.read_point(rig.world.particle(id).unwrap().position())
}

fn velocity(rig: &Rig, id: ParticleId) -> DVec2 {
    rig.read_vector(rig.world.particle(id).unwrap().velocity())
}

fn rests(rig: &Rig, id: ParticleId) -> bool {
    rig.world.particle(id).unwrap().is_resting()
}

#[test]
fn flight_follows_the_closed_form_at_any_tick_rate() {
    for (rate, drag) in [(1.0, 0.0), (60.0, 0.0), (2.0, 0.7), (60.0, 0.7)] {
        in_every_frame_at(rate, 9.0, |rig| {
            let id = ball(rig, (0.0, 0.0), (20.0, -50.0), |def| def.drag = drag as f32);
            rig.steps(5 * rate as u32);
            let (launch, gravity) = (DVec2::new(20.0, -50.0), DVec2::new(0.0, 9.0));
            let expected = match drag {
                0.0 => launch * 5.0 + gravity * 12.5,
                _ => {
                    gravity / drag * 5.0
                        + (launch - gravity / drag) * (1.0 - f64::exp(-5.0 * drag)) / drag
                }
            };
            rig.near(place(rig, id).distance(expected), 0.0, 0.001 + rig.rounding() * rate);
        });
    }
}

#[test]
fn a_segment_stops_a_disc_at_any_speed() {
    for speed in [600.0, 6000.0, 60_000.0, 6e8] {
        from_above(|rig| {
            rig.solid(Shape::segment(rig.point((100.0, -50.0)), rig.point((100.0, 50.0))));
            let id = ball(rig, (0.0, 0.0), (speed, 0.0), |def| {
                (def.bounce, def.report_impacts) = (0.0, true)
            });
            let events = rig.steps(20);
            rig.same(place(rig, id).x, 98.0);
            let [Event::Impact { hit, speed: struck, .. }] = events[..] else {
                panic!("{events:?}")
            };
            rig.same(rig.read_point(hit.point).x, 100.0);
            rig.near(f64::from(struck / rig.length(speed)), 1.0, 1e-6);
        });
    }
}

#[test]
fn bounces_lose_the_height_they_should_and_never_gain() {
    for bounce in [0.8, 1.0] {
        in_every_frame(|rig| {
            rig.floor(2.0);
            let id = ball(rig, (0.0, -100.0), (7.0, 0.0), |def| {
                (def.bounce, def.friction) = (bounce, 0.0)
            });
            for count in 1..=6 {
                rig.until(|rig| velocity(rig, id).y < 0.0);
                let height = -place(rig, id).y + velocity(rig, id).y.powi(2) / 1800.0;
                let expected = 100.0 * f64::from(bounce).powi(2 * count);
                let drift = rig.rounding() * 10.0 * f64::from(count);
                assert!(
                    height < expected + 0.001 + drift && height > expected - 0.2 - drift,
                    "{height} for {expected}"
                );
                rig.until(|rig| velocity(rig, id).y > 0.0);
            }
            rig.near(velocity(rig, id).x, 7.0, 1e-5);
        });
    }
}

#[test]
fn friction_stops_a_slide_where_coulomb_says() {
    in_every_frame(|rig| {
        rig.floor(2.0);
        let id = ball(rig, (0.0, 0.0), (300.0, 0.0), |def| def.friction = 0.25);
        rig.until(|rig| rests(rig, id));
        rig.near(
            place(rig, id).distance((300.0 * 300.0 / (2.0 * 0.25 * 900.0), 0.0).into()),
            0.0,
            0.05 + 10.0 * rig.rounding(),
        );
    });
}

#[test]
fn a_slope_holds_a_particle_only_below_the_angle_of_friction() {
    in_every_frame(|rig| {
        rig.solid(Shape::segment(rig.point((-40.0, -30.0)), rig.point((4000.0, 3000.0))));
        let [held, slides] = [0.76, 0.5]
            .map(|friction| ball(rig, (1.2, -1.6), (0.0, 0.0), |def| def.friction = friction));
        rig.steps(60);
        assert!(rests(rig, held));
        rig.near(place(rig, held).distance((1.2, -1.6).into()), 0.0, 0.01);
        rig.near(
            velocity(rig, slides).length(),
            900.0 * (0.6 - 0.5 * 0.8),
            0.1 + 100.0 * rig.rounding(),
        );
    });
}

#[test]
fn a_particle_rests_in_a_corner_and_wakes_when_its_support_goes() {
    in_every_frame(|rig| {
        let funnel =
            rig.solid(Shape::chain(rig.points(&[(-30.0, -140.0), (8.0, -60.0), (80.0, -120.0)])));
        let map = rig.tiles(&["#"]);
        let id = ball(rig, (8.0, -150.0), (20.0, 0.0), |def| def.friction = 0.0);
        rig.until(|rig| rests(rig, id));
        assert!(place(rig, id).distance((8.0, -60.0).into()) < 3.3);
        rig.world.remove(funnel).unwrap();
        rig.world.step();
        rig.until(|rig| rests(rig, id));
        rig.same(place(rig, id).y, -2.0);
        rig.world.set_tile(map, (0, 0), 0).unwrap();
        rig.steps(60);
        rig.near(place(rig, id).y, 448.0, 0.001 + 30.0 * rig.rounding());
    });
}

#[test]
fn a_wall_built_in_front_of_a_particle_counts_at_once() {
    from_above(|rig| {
        let id = ball(rig, (0.0, 0.0), (600.0, 0.0), |def| def.bounce = 0.0);
        rig.steps(2);
        rig.block(40.0, -9.0, 1.0, 18.0);
        rig.steps(9);
        rig.same(place(rig, id).x, 38.0);
    });
}

#[test]
fn an_impulse_is_divided_by_the_mass() {
    in_every_frame(|rig| {
        rig.floor(2.0);
        let id = ball(rig, (0.0, 0.0), (0.0, 0.0), |def| def.mass = 4.0);
        rig.until(|rig| rests(rig, id));
        rig.world.apply_impulse(id, rig.vector((0.0, -1200.0))).unwrap();
        rig.steps(20);
        rig.near(place(rig, id).y, -50.0, 0.001 + 10.0 * rig.rounding());
    });
}

#[test]
fn moving_solids_bat_and_carry_particles() {
    in_every_frame(|rig| {
        let tray = rig.block(-50.0, 2.0, 100.0, 1.0);
        let carried = ball(rig, (0.0, 0.0), (0.0, 0.0), |_| {});
        rig.until(|rig| rests(rig, carried));
        rig.world.set_motion(tray, Motion::Velocity(rig.vector((30.0, -20.0)))).unwrap();
        let motion = Motion::Velocity(rig.vector((3000.0, 0.0)));
        rig.solid(SolidDef { motion, ..rig.rect(0.0, 500.0, 1.0, 50.0).into() });
        let batted = ball(rig, (70.0, 525.0), (0.0, 0.0), |def| {
            (def.bounce, def.gravity_scale) = (1.0, 0.0)
        });
        rig.steps(60);
        rig.near(velocity(rig, carried).distance((30.0, -20.0).into()), 0.0, 0.01);
        rig.near(place(rig, carried).y, -20.0, 0.001);
        rig.near(velocity(rig, batted).x, 6000.0, 0.01);
    });
}

#[test]
fn removing_some_leaves_the_others_as_they_were() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let def = |i: usize| ParticleDef {
        solid: false,
        velocity: Vec2::new(0.0, 60.0 * i as f32),
        radius: 1.0 + i as f32,
        ..ParticleDef::at((i as f32, 0.0))
    };
    let ids = world.add_particles((0..100).map(def)).unwrap().to_vec();
    ids.iter().step_by(3).for_each(|&id| world.remove(id).unwrap());
    world.step();
    for (i, &id) in ids.iter().enumerate() {
        let expected = ParticleDef { position: Vec2::splat(i as f32), ..def(i) };
        let found = world.particle(id).ok().map(|particle| ParticleDef {
            position: particle.position().round(),
            ..particle.def()
        });
        assert_eq!(found, (i % 3 != 0).then_some(expected));
    }
}
