//! Lattices, blobs and shaped bodies.

use crate::support::*;
use rand::RngExt;

/// The greatest change in the distance between two of a body's particles, as a share of it.
fn distortion(rig: &Rig, body: SoftId, before: &[DVec2]) -> f64 {
    let now = places(rig, body);
    let pairs = (0..now.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let change =
        |(a, b): (usize, usize)| now[a].distance(now[b]) / before[a].distance(before[b]) - 1.0;
    pairs.map(change).fold(0.0, |worst, it| it.abs().max(worst))
}

fn places(rig: &Rig, body: SoftId) -> Vec<DVec2> {
    rig.parts(body).into_iter().map(|id| rig.at(id)).collect()
}

#[test]
fn a_stiff_lattice_is_dropped_gains_nothing_and_rests_in_shape() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let body = rig.lattice((0.0, -175.2), 10, Some(1e12));
        let before = places(rig, body);
        let energy = |rig: &Rig| {
            let Energy { kinetic, gravitational, .. } = rig.world.energy();
            (kinetic + gravitational) / f64::from(rig.length(1.0)).powi(2)
        };
        let first = energy(rig);
        for _ in 0..300 {
            rig.world.step();
            assert!(
                energy(rig) < first + 90_000.0 * (0.01 + rig.rounding()),
                "{}",
                (energy(rig) - first) / 90_000.0
            );
        }
        assert!(rig.all_rest() && distortion(rig, body, &before) < 0.05);
        rig.near(rig.extent(body).1.y, 0.0, 0.05);
    });
}

#[test]
fn a_lattice_sags_when_softened_and_jumps_when_stiffened() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let body = rig.lattice((0.0, -43.2), 6, None);
        rig.until(Rig::all_rest);
        let (top, stiffness) = (rig.extent(body).0.y, rig.body(body).stiffness().unwrap());
        rig.world.set_stiffness(body, stiffness / 10.0).unwrap();
        rig.steps(120);
        assert!(rig.extent(body).0.y > top + 5.0);
        rig.world.set_stiffness(body, stiffness).unwrap();
        assert!(rig.until(|rig| rig.extent(body).1.y < -3.0) < 30);
    });
}

#[test]
fn a_lattice_that_is_squashed_flat_comes_back_untangled() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let body = rig.lattice((0.0, -43.2), 6, None);
        let (before, mut scrambled) = (places(rig, body), rig.fork());
        let motion = Motion::Velocity(rig.vector((0.0, 93.0)));
        let press = rig.solid(SolidDef { motion, ..rig.rect(-400.0, -120.0, 800.0, 20.0).into() });
        rig.steps(60);
        rig.world.remove(press).unwrap();
        let mut rng = seeded(1);
        for id in scrambled.parts(body) {
            let place = scrambled.point((rng.random_range(-40.0..40.0), -3.2));
            scrambled.world.teleport(id, place).unwrap();
        }
        for rig in [rig, &mut scrambled] {
            rig.steps(400);
            rig.assert_untangled();
            assert!(distortion(rig, body, &before) < 0.1, "{}", distortion(rig, body, &before));
        }
    });
}

#[test]
fn two_blobs_that_meet_fast_stay_apart_and_regain_their_area() {
    for offset in [0.0, 7.0, 30.0] {
        from_above(|rig| {
            let blobs =
                [rig.blob((-50.0, 0.0), (400.0, 0.0)), rig.blob((50.0, offset), (-400.0, 0.0))];
            let area = rig.body(blobs[0]).area();
            for _ in 0..120 {
                rig.world.step();
                rig.assert_untangled();
            }
            assert!(rig.middle(blobs[0]).distance(rig.middle(blobs[1])) > 60.0);
            blobs
                .into_iter()
                .for_each(|it| rig.near((rig.body(it).area() / area).into(), 1.0, 0.05));
            rig.near(rig.read_vector(rig.world.energy().momentum).length() / 9600.0, 0.0, 1e-3);
        });
    }
}

#[test]
fn fifty_blobs_fall_into_a_bin_and_none_tangles() {
    in_three_frames(|rig| {
        rig.bin(180.0);
        let mut rng = seeded(2);
        for at in 0..50 {
            let x = 70.0 * f64::from(at % 5 - 2) + rng.random_range(-3.0..3.0);
            rig.blob((x, -60.0 - 80.0 * f64::from(at / 5)), (0.0, 0.0));
        }
        let area = rig.world.soft_bodies().next().unwrap().1.area();
        for _ in 0..6 {
            rig.steps(50);
            rig.assert_untangled();
        }
        rig.world.soft_bodies().for_each(|(_, it)| rig.near((it.area() / area).into(), 1.0, 0.05));
    });
}

#[test]
fn blobs_made_overlapping_come_apart() {
    from_above(|rig| {
        rig.blob((0.0, 0.0), (0.0, 0.0));
        rig.blob((25.0, 3.0), (0.0, 0.0));
        rig.steps(120);
        rig.assert_untangled();
    });
}

#[test]
fn a_thin_spike_does_not_pass_between_a_blobs_points() {
    for x in [0.0, 2.0, 3.9, 6.0] {
        in_every_frame(|rig| {
            rig.floor(100.0);
            rig.solid(Shape::polygon(rig.points(&[(x, 0.0), (x + 0.5, 100.0), (x - 0.5, 100.0)])));
            let blob = rig.blob((0.0, -150.0), (0.0, 0.0));
            for tick in 0..120 {
                rig.world.step();
                assert!(
                    !rig.body(blob).contains(rig.point((x, 0.0))) || {
                        let ring = places(rig, blob);
                        let ring = Shape::polygon(ring.iter().map(|it| it.as_vec2()));
                        !ring.overlaps(&Shape::circle((x as f32, 0.0), 0.01)).unwrap()
                    },
                    "at {tick}"
                );
            }
        });
    }
}

#[test]
fn a_free_body_keeps_its_momentum_and_its_angular_momentum() {
    type Build = fn(&mut Rig) -> SoftId;
    fn ell(rig: &mut Rig, stiffness: Option<f32>) -> SoftId {
        let corners =
            [(0.0, 0.0), (60.0, 0.0), (60.0, 20.0), (20.0, 20.0), (20.0, 50.0), (0.0, 50.0)];
        rig.world
            .add_shaped(ShapedDef { stiffness, ..Shape::polygon(rig.points(&corners)).into() })
            .unwrap()
    }
    let builds: [Build; 6] = [
        |rig| rig.blob((0.0, 0.0), (0.0, 0.0)),
        |rig| rig.lattice((0.0, 0.0), 5, None),
        |rig| rig.lattice((0.0, 0.0), 5, Some(1e12)),
        |rig| ell(rig, None),
        |rig| ell(rig, Some(200.0)),
        |rig| {
            let (points, spacing) = (UVec2::splat(5), rig.length(8.0));
            let def = ClothDef {
                position: rig.point((0.0, 0.0)),
                points,
                spacing,
                pins: Some(0),
                ..ClothDef::default()
            };
            rig.world.add_cloth(def).unwrap()
        },
    ];
    for build in builds {
        from_above(|rig| {
            let (body, mut rng) = (build(rig), seeded(4));
            for id in rig.parts(body) {
                let noise =
                    DVec2::new(rng.random_range(-50.0..50.0), rng.random_range(-50.0..50.0));
                rig.launch(id, (rig.at(id).perp() * 4.0 + noise + DVec2::new(30.0, 10.0)).into());
            }
            let first = rig.world.energy();
            rig.steps(600);
            let last = rig.world.energy_of(rig.parts(body)).unwrap();
            assert!(last.momentum.distance(first.momentum) < 0.01 * first.momentum.length());
            assert!(
                (last.angular_momentum / first.angular_momentum - 1.0).abs() < 0.01,
                "{first:?} {last:?}"
            );
            assert!(last.kinetic < first.kinetic);
        });
    }
}

#[test]
fn crates_stack_flush_sleep_and_topple_when_struck() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let crates = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
            .map(|at| rig.rigid(at % 2.0 * 3.0, -33.0 * at, 32.0, 32.0));
        assert!(rig.until(Rig::all_rest) < 300);
        rig.near(rig.extent(crates[5]).0.y, -192.0, 0.5);
        rig.near(rig.extent(crates[5]).0.x, 0.0, 1.0);
        let ball = rig.grain((-100.0, -130.0), 8.0, |def| def.mass = 40.0);
        rig.launch(ball, (600.0, 0.0));
        rig.steps(400);
        rig.assert_untangled();
        assert!(rig.middle(crates[5]).y > -120.0);
    });
}

#[test]
fn a_crate_slides_over_tiles_as_far_as_friction_says() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let def = ShapedDef {
            velocity: rig.vector((400.0, 0.0)),
            ..rig.rect(-24.0, -16.0, 48.0, 16.0).into()
        };
        let body = rig.world.add_shaped(def).unwrap();
        rig.until(Rig::all_rest);
        rig.near(rig.middle(body).x, 400.0 * 400.0 / (2.0 * 0.6 * 900.0), 3.0);
    });
}

#[test]
fn a_blob_that_is_cut_bursts_and_one_that_is_removed_leaves_nothing() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let blob = rig.blob((0.0, -32.0), (0.0, 0.0));
        rig.world.cut(rig.point((1.0, -32.0)), rig.point((2.0, -90.0))).unwrap();
        rig.steps(180);
        assert!(rig.body(blob).outline().len() == 0 && rig.middle(blob).y > -10.0);
        rig.world.remove(blob).unwrap();
        assert_eq!((rig.world.particles().len(), rig.world.links().len()), (0, 0));
    });
}

fn hold(rig: &mut Rig, blob: SoftId, input: BlobInput, ticks: u32) {
    rig.world
        .set_blob_input(blob, BlobInput { x: rig.input((input.x.into(), 0.0), false).x, ..input })
        .unwrap();
    rig.steps(ticks);
}

#[test]
fn a_driven_blob_rolls_jumps_and_climbs() {
    in_every_frame(|rig| {
        rig.bin(500.0);
        let (blob, idle) = (rig.blob((0.0, -32.0), (0.0, 0.0)), BlobInput::default());
        rig.until(Rig::all_rest);
        hold(rig, blob, BlobInput { jump: true, ..idle }, 27);
        assert!((-140.0..-80.0).contains(&rig.extent(blob).1.y), "{:?}", rig.extent(blob));
        hold(rig, blob, BlobInput { x: 1.0, ..idle }, 100);
        rig.near(rig.read_vector(rig.body(blob).velocity()).x, 224.0, 40.0);
        hold(rig, blob, BlobInput { x: 1.0, ..idle }, 120);
        assert!(rig.middle(blob).y > -80.0);
        hold(rig, blob, BlobInput { x: 1.0, stick: true, ..idle }, 150);
        assert!(rig.middle(blob).y < -200.0 && rig.middle(blob).x > 460.0, "{}", rig.middle(blob));
        rig.assert_untangled();
    });
}

#[test]
fn only_a_limp_blob_squeezes_through_a_gap() {
    in_every_frame(|rig| {
        for side in [-1.0, 1.0] {
            let corners = [(18.0, 0.0), (100.0, -80.0), (100.0, 20.0), (18.0, 20.0)];
            rig.solid(Shape::polygon(rig.points(&corners.map(|(x, y)| (x * side, y)))));
        }
        let blob = rig.blob((0.0, -32.0), (0.0, 0.0));
        rig.steps(180);
        assert!(rig.middle(blob).y < 0.0);
        hold(rig, blob, BlobInput { limp: true, ..BlobInput::default() }, 120);
        assert!(rig.middle(blob).y > 100.0, "{}", rig.middle(blob));
        hold(rig, blob, BlobInput::default(), 60);
        rig.assert_untangled();
    });
}

#[test]
fn a_whole_body_can_be_put_elsewhere_and_thrown() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    let blob = world.add_blob(BlobDef::default()).unwrap();
    let position = Vec2::new(500.0, 0.0);
    let cloth = world.add_cloth(ClothDef { position, ..ClothDef::default() }).unwrap();
    let hash = world.state_hash();
    assert!(world.teleport_soft(cloth, (1e9 + 1e3, 0.0)).is_err());
    assert!(world.set_soft_velocity(blob, (f32::NAN, 0.0)).is_err());
    assert_eq!(world.state_hash(), hash);

    world.teleport_soft(blob, (-300.0, 100.0)).unwrap();
    world.set_soft_velocity(blob, (60.0, -450.0)).unwrap();
    world.teleport_soft(cloth, (900.0, 40.0)).unwrap();
    world.steps(60);
    let place = |id| world.soft_body(id).unwrap().position();
    assert!(place(blob).distance(Vec2::new(-240.0, 100.0)) < 0.1, "{}", place(blob));
    assert!(place(cloth).distance(Vec2::new(900.0, 40.0)) < 0.5, "{}", place(cloth));
}

#[test]
fn a_density_gives_a_body_the_mass_of_its_area() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
    let matter = Matter { density: Some(0.5), ..Matter::default() };
    let bodies = [
        world.add_shaped(ShapedDef { matter, ..Rect::new(100.0, 0.0, 40.0, 30.0).into() }),
        world.add_blob(BlobDef { matter, ..BlobDef::default() }),
        world.add_lattice(LatticeDef { matter, ..LatticeDef::default() }),
    ];
    for body in bodies.map(|id| world.soft_body(id.unwrap()).unwrap()) {
        assert!((body.mass() / body.area() - 0.5).abs() < 1e-4);
    }
}

#[test]
fn a_body_goes_with_its_last_particle_and_a_link_with_its_solid() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    let stiff = BlobDef { stiffness: Some(1e17), ..BlobDef::default() };
    let [first, second] = [stiff; 2].map(|def| world.add_blob(def).unwrap());
    let parts: Vec<_> = world.soft_body(first).unwrap().particles().collect();
    world.remove_particles(&parts[1..]).unwrap();
    let post = world.add_solid(Rect::new(100.0, 0.0, 10.0, 10.0)).unwrap();
    let tether = world.add_link(parts[0], post, LinkKind::Rope).unwrap();
    world.remove(post).unwrap();
    assert!(!world.contains(tether));
    let mut world =
        World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert!(world.contains(first));
    world.remove(parts[0]).unwrap();
    assert!(!world.contains(first) && world.contains(second));
}

#[test]
fn a_crate_with_no_bounce_hardly_rebounds_even_off_a_lighter_one() {
    for mass in [0.25, 1.0, 4.0, 16.0] {
        in_three_frames(|rig| {
            rig.bin(400.0);
            rig.rigid(-25.0, -40.0, 50.0, 40.0);
            let matter = Matter { mass, ..Matter::default() };
            let def = ShapedDef { matter, ..rig.rect(-25.0, -200.0, 50.0, 40.0).into() };
            let upper = rig.world.add_shaped(def).unwrap();
            rig.until(|rig| rig.middle(upper).y > -64.0);
            let mut highest = 0.0f64;
            for _ in 0..40 {
                rig.world.step();
                highest = highest.max(-60.0 - rig.middle(upper).y);
            }
            assert!(highest < 0.1 * 120.0, "a mass of {mass} rose {highest}");
        });
    }
}
