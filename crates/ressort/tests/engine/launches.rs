//! Predicted paths, trails and emitters.

use crate::rig::*;
use ressort::*;

fn spark(rig: &Rig, velocity: Point) -> ParticleDef {
    ParticleDef {
        radius: rig.length(2.0),
        velocity: rig.vector(velocity),
        ..ParticleDef::at(rig.point((0.0, 0.0)))
    }
}

fn places(rig: &Rig) -> Vec<glam::DVec2> {
    rig.world.particles().map(|(_, particle)| rig.read_point(particle.position())).collect()
}

#[test]
fn a_launch_follows_the_parabola_and_its_prediction_bounces_included() {
    in_every_frame_at(60.0, 9.0, |rig| {
        rig.floor(2.0);
        let motion = Motion::Velocity(rig.vector((-5.0, 0.0)));
        rig.solid(SolidDef { motion, ..rig.rect(320.0, -200.0, 9.0, 200.0).into() });
        let predicted = rig.world.predict(spark(rig, (20.0, -50.0)), 1500).unwrap();
        let id = rig.world.add_particle(spark(rig, (20.0, -50.0))).unwrap();
        let mut trail = Trail::new(id, 2000);
        for _ in 0..1500 {
            rig.world.step();
            trail.record(&rig.world);
        }
        assert!(trail.points().eq(predicted.iter().copied()));
        let path: Vec<_> = predicted.into_iter().map(|point| rig.read_point(point)).collect();
        rig.near(path.iter().map(|at| -at.y).fold(0.0, f64::max), 138.9, 0.005 * 138.9);
        let landing =
            path.windows(3).find(|three| three[1].y > three[0].y && three[1].y >= three[2].y);
        rig.near(landing.unwrap()[1].x, 222.2, 0.005 * 222.2);
        assert!(path[1500].x < 200.0, "the moving wall has sent it back");
    });
}

#[test]
fn a_trail_keeps_its_length_and_has_a_gap_at_a_teleport() {
    from_above(|rig| {
        let id = rig.world.add_particle(spark(rig, (60.0, 0.0))).unwrap();
        let mut trail = Trail::new(id, 30);
        for tick in 0..100 {
            if tick == 90 {
                rig.world.teleport(id, rig.point((0.0, 300.0))).unwrap();
            }
            rig.world.step();
            trail.record(&rig.world);
        }
        assert_eq!((trail.points().count(), trail.segments().count()), (30, 28));
        trail.segments().for_each(|(a, b)| rig.near(rig.read_vector(b - a).length(), 1.0, 1e-4));
    });
}

#[test]
fn a_moving_emitter_leaves_an_even_stream_and_none_across_a_jump() {
    for by_velocity in [false, true] {
        from_above(|rig| {
            let velocity = rig.vector((if by_velocity { 1200.0 } else { 0.0 }, 0.0));
            let def = EmitterDef { rate: 600.0, velocity, ..EmitterDef::at(rig.point((0.0, 0.0))) };
            let id = rig.world.add_emitter(def, spark(rig, (0.0, 0.0))).unwrap();
            for y in [0.0, 500.0] {
                rig.world
                    .redefine_emitter(id, EmitterDef { position: rig.point((0.0, y)), ..def })
                    .unwrap();
                for tick in 1..=15 {
                    if !by_velocity {
                        rig.world.move_emitter(id, rig.point((20.0 * f64::from(tick), y))).unwrap();
                    }
                    rig.world.step();
                }
            }
            assert_eq!(places(rig).len(), 300);
            for (index, at) in (0..).zip(places(rig)) {
                let expected = (f64::from(index % 150 + 1) * 2.0, f64::from(index / 150) * 500.0);
                rig.near(at.distance(expected.into()), 0.0, 0.001);
            }
        });
    }
}

#[test]
fn a_fountain_is_the_same_at_any_tick_rate() {
    let [slow, fast] = [10.0, 240.0].map(|rate| {
        let world = World::new(WorldDef { rate, ..WorldDef::with_gravity((0.0, 900.0)) }).unwrap();
        let rig = &mut Rig { world, frame: FRAMES[0] };
        let def =
            EmitterDef { rate: 37.0, spread: 40.0, speed_spread: 0.5, ..EmitterDef::default() };
        rig.world.add_emitter(def, spark(rig, (0.0, -300.0))).unwrap();
        rig.steps(rate as u32);
        places(rig)
    });
    assert_eq!((slow.len(), fast.len()), (37, 37));
    assert!(slow.iter().zip(&fast).all(|(a, b)| a.distance(*b) < 0.01));
    assert!(slow.iter().any(|at| at.x < -9.0) && slow.iter().any(|at| at.x > 9.0));
}

#[test]
fn emitted_particles_stay_inside_walls_and_go_in_their_time() {
    in_every_frame(|rig| {
        rig.solid(Shape::closed_chain(rig.rect(-9.0, -9.0, 18.0, 18.0).corners()));
        let def = EmitterDef {
            rate: 600.0,
            lifetime: 0.5,
            spread: 360.0,
            ..EmitterDef::at(rig.point((0.0, 0.0)))
        };
        let id = rig.world.add_emitter(def, spark(rig, (5000.0, 0.0))).unwrap();
        rig.steps(90);
        assert_eq!(places(rig).len(), 300);
        assert!(places(rig).iter().all(|at| at.abs().max_element() < 7.05));
        rig.world.remove(id).unwrap();
        rig.steps(15);
        assert_eq!(places(rig).len(), 150);
        rig.steps(15);
        assert_eq!(places(rig).len(), 0);
    });
}

#[test]
fn an_aimed_launch_has_the_textbook_angles_and_passes_through_its_target() {
    in_every_frame_at(240.0, 900.0, |rig| {
        let aim =
            |def, target, speed| rig.world.aim(def, rig.point(target), rig.length(speed)).unwrap();
        // Half of the greatest range is reached at 15° and at 75°.
        let angles = aim(spark(rig, (0.0, 0.0)), (50.0, 0.0), 300.0)
            .unwrap()
            .map(|launch| -rig.read_vector(launch).to_angle().to_degrees());
        assert!((angles[0] - 15.0).abs() < 0.01 && (angles[1] - 75.0).abs() < 0.01, "{angles:?}");
        assert_eq!(aim(spark(rig, (0.0, 0.0)), (100.1, 0.0), 300.0), None);

        for (drag, gravity_scale) in [(0.0, 1.0), (1.5, 1.0), (1.5, 0.0)] {
            let def = ParticleDef { drag, gravity_scale, ..spark(rig, (0.0, 0.0)) };
            for velocity in aim(def, (-60.0, -35.0), 500.0).unwrap() {
                let path = rig.world.predict(ParticleDef { velocity, ..def }, 400).unwrap();
                let miss = rig.disc((-60.0, -35.0), 0.01 + 100.0 * rig.rounding());
                assert!(Shape::chain(path).overlaps(&miss).unwrap());
            }
        }
    });
}

#[test]
fn a_trail_is_whole_at_any_frame_rate() {
    for frames in [20, 144] {
        let mut world = World::new(WorldDef::default()).unwrap();
        let fast = ParticleDef { velocity: Vec2::new(600.0, 0.0), ..ParticleDef::default() };
        let mut trail = Trail::new(world.add_particle(fast).unwrap(), 1000);
        for _ in 0..=frames {
            trail.record(&world);
            world.advance(1.0 / f64::from(frames)).unwrap();
        }
        let length: f32 = trail.segments().map(|(from, to)| from.distance(to)).sum();
        assert!((length - 600.0).abs() < 11.0 && trail.points().count() <= 62, "{length}");
    }
}
