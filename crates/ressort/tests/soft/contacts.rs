//! Particles against each other, alone and in piles.

use crate::support::*;
use rand::RngExt;

#[test]
fn two_discs_part_as_their_masses_and_bounce_say_at_any_speed() {
    for (speed, bounce) in [(120.0, 1.0), (600.0, 0.5), (60_000.0, 0.0)] {
        from_above(|rig| {
            let light =
                rig.grain((0.0, 0.0), 2.0, |def| (def.bounce, def.report_impacts) = (bounce, true));
            let heavy = rig.grain((100.0, 0.0), 20.0, |def| (def.bounce, def.mass) = (0.0, 3.0));
            rig.launch(light, (speed, 0.0));
            let events = rig.steps(60);
            let bounce = f64::from(bounce);
            rig.near(rig.speed(light).x / speed, (1.0 - 3.0 * bounce) / 4.0, 1e-3);
            rig.near(rig.speed(heavy).x / speed, (1.0 + bounce) / 4.0, 1e-3);
            let [Event::Impact { particle, hit, speed: struck }] = events[..] else {
                panic!("{events:?}")
            };
            assert_eq!((particle, hit.collider), (light, Collider::Particle(heavy)));
            rig.near(f64::from(struck / rig.length(speed)), 1.0, 1e-3);
        });
    }
}

#[test]
fn what_is_not_solid_passes_through_and_a_lone_particle_flies_exactly() {
    in_every_frame(|rig| {
        rig.floor(100.0);
        let [ghost, lone] =
            [false, true].map(|solid| rig.grain((0.0, 0.0), 2.0, |def| def.solid = solid));
        rig.mass((300.0, 0.0), 1.0);
        rig.steps(100);
        assert_eq!(rig.at(ghost), rig.at(lone));
    });
}

fn pour(rig: &mut Rig, columns: u32, rows: u32, friction: f32) -> Vec<ParticleId> {
    let mut rng = seeded(3);
    let grain = |at: u32| {
        let x = (f64::from(at % columns) - 0.5 * f64::from(columns - 1)) * 7.0
            + rng.random_range(-0.5..0.5);
        let place = (x, -10.0 - 7.0 * f64::from(at / columns));
        rig.grain(place, rng.random_range(1.5..3.0), |def| def.friction = friction)
    };
    (0..columns * rows).map(grain).collect()
}

fn worst_overlap(rig: &Rig) -> f32 {
    let all: Vec<_> = rig.world.particles().map(|(_, it)| (it.position(), it.radius())).collect();
    let pairs = all.iter().enumerate().flat_map(|(at, a)| all[..at].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| (a.1 + b.1 - a.0.distance(b.0)) / a.1.min(b.1)).fold(0.0, f32::max)
}

#[test]
fn a_pile_of_mixed_grains_sleeps_without_overlap_and_wakes_when_its_tile_goes() {
    in_three_frames(|rig| {
        let floor = rig.floor(0.0);
        rig.block(-80.0, -400.0, 16.0, 400.0);
        rig.block(64.0, -400.0, 16.0, 400.0);
        let grains = pour(rig, 16, 30, 0.3);
        assert!(rig.until(Rig::all_rest) < 600);
        assert!(worst_overlap(rig) < 0.05, "{}", worst_overlap(rig));
        assert!(grains.iter().all(|&id| rig.at(id).y < -1.49 && rig.at(id).x.abs() < 62.51));
        for x in [-8.0, 8.0] {
            rig.world.set_tile(floor, rig.cell(floor, (x, 8.0)), 0).unwrap();
        }
        rig.steps(120);
        assert!(grains.iter().filter(|&&id| rig.at(id).y > 16.0).count() > 50);
    });
}

#[test]
fn friction_holds_a_heap_up() {
    in_three_frames(|rig| {
        let [rough, smooth] = [0.8, 0.02].map(|friction| {
            let mut rig = rig.fork();
            rig.floor(0.0);
            let grains = pour(&mut rig, 10, 20, friction);
            rig.steps(300);
            grains.iter().map(|&id| -rig.at(id).y).fold(0.0, f64::max)
        });
        assert!(rough > 20.0 && smooth < 10.0, "{rough}, {smooth}");
    });
}

#[test]
fn a_sleeper_wakes_when_it_is_hit_or_what_it_lies_on_is_removed() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let [under, over] = [-2.0, -6.0].map(|y| rig.mass((0.0, y), 1.0));
        rig.until(Rig::all_rest);
        let mut other = rig.fork();
        other.world.remove(under).unwrap();
        other.steps(60);
        other.near(other.at(over).y, -2.0, 0.01);
        let bullet = rig.mass((-50.0, -7.0), 1.0);
        rig.launch(bullet, (1500.0, 0.0));
        rig.steps(10);
        assert!(rig.at(over).x > 20.0);
    });
}

#[test]
fn grains_made_in_one_place_come_apart_without_flying() {
    from_above(|rig| {
        (0..40).for_each(|_| _ = rig.mass((0.0, 0.0), 1.0));
        rig.steps(60);
        assert!(
            worst_overlap(rig) < 0.05 && rig.energy() < 40.0,
            "{} {}",
            worst_overlap(rig),
            rig.energy()
        );
    });
}

#[test]
fn a_pile_rides_a_lift_and_a_belt() {
    in_every_frame(|rig| {
        let (motion, surface) = (
            Motion::Velocity(rig.vector((0.0, -40.0))),
            Surface { speed: rig.vector((30.0, 0.0)).x, ..Surface::default() },
        );
        rig.solid(SolidDef {
            motion,
            surface,
            one_way: true,
            ..rig.rect(-100.0, 0.0, 400.0, 4.0).into()
        });
        let grains = [0.0, 4.1, 8.2].map(|x| rig.grain((x, -2.0), 2.0, |def| def.bounce = 0.0));
        rig.steps(90);
        for id in grains {
            rig.near(rig.speed(id).distance((30.0, -40.0).into()), 0.0, 0.5);
            rig.near(rig.at(id).y, -62.0, 0.02);
        }
    });
}

#[test]
fn friction_holds_a_lone_particle_against_a_force_until_that_is_greater() {
    for (force, slides) in [(100.0, false), (260.0, false), (290.0, true)] {
        in_every_frame(|rig| {
            rig.floor(0.0);
            let grain = rig.mass((0.0, -2.0), 1.0);
            rig.until(Rig::all_rest);
            rig.world.set_force(grain, rig.vector((force, 0.0))).unwrap();
            rig.steps(120);
            assert!(
                if slides { rig.at(grain).x > 20.0 } else { rig.at(grain).x < 0.05 },
                "{}",
                rig.at(grain)
            );
        });
    }
}

#[test]
fn contacts_are_listed_where_things_touch_even_asleep() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        _ = [-2.0, -6.0].map(|y| rig.mass((0.0, y), 1.0));
        rig.rigid(100.0, -20.0, 60.0, 20.0);
        rig.mass((122.0, -22.0), 1.0);
        rig.until(Rig::all_rest);
        for (place, count) in
            [((0.0, 0.0), 1), ((0.0, -4.0), 1), ((122.0, -20.0), 1), ((0.0, -8.0), 0)]
        {
            let here = |it: &ContactPoint| rig.read_point(it.point).distance(place.into()) < 0.2;
            let found: Vec<_> = rig.world.contacts().filter(here).collect();
            assert_eq!(found.len(), count, "{place:?}");
            assert!(found.iter().all(|it| it.normal.dot(rig.world.up()).abs() > 0.99));
        }
    });
}
