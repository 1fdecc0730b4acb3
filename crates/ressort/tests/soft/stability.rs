//! Random graphs of any stiffness and mass stay finite and gain no energy.

use crate::support::*;
use rand::RngExt;

#[test]
fn random_graphs_stay_finite_and_gain_no_energy() {
    let mut gains = Vec::new();
    for seed in 0..300 {
        let mut rng = seeded(seed);
        let gravity = if rng.random() { 900.0 } else { 0.0 };
        let mut world = World::new(WorldDef::with_gravity((0.0, gravity))).unwrap();
        let (count, ratio) = (rng.random_range(2..30), rng.random_range(0.0..4.0f32));
        let defs: Vec<_> = (0..count)
            .map(|_| ParticleDef {
                mass: 10f32.powf(ratio * rng.random_range(0.0..1.5f32).min(1.0)),
                velocity: [(); 2].map(|()| rng.random_range(-200.0..200.0)).into(),
                solid: false,
                ..ParticleDef::at([(); 2].map(|()| rng.random_range(-100.0..100.0)))
            })
            .collect();
        let ids = world.add_particles(defs).unwrap().to_vec();
        let softest = rng.random_range(0.0..12.0);
        for _ in 0..rng.random_range(1..3 * count) {
            let (a, b) = (rng.random_range(0..count), rng.random_range(1..count));
            let def = LinkDef {
                kind: [LinkKind::Rod, LinkKind::Rod, LinkKind::Rope, LinkKind::Strut]
                    [rng.random_range(0..4)],
                stiffness: rng
                    .random_bool(0.8)
                    .then(|| 10f32.powf(rng.random_range(softest..12.0))),
                ..LinkDef::default()
            };
            world.add_link(ids[a], ids[(a + b) % count], def).unwrap();
        }
        if gravity > 0.0 {
            world.pin(ids[0]).unwrap();
        }
        let (first, mut gain) = (world.energy(), 0.0f64);
        for _ in 0..240 {
            world.step();
            let now = world.energy();
            assert!(now.total().is_finite(), "seed {seed}");
            gain = gain.max((now.total() - first.total()) / first.kinetic.max(now.kinetic));
        }
        gains.extend((gain > 1e-5).then_some((seed, gain)));
    }
    assert_eq!(gains, []);
}

#[test]
fn a_bridge_throws_no_body_higher_than_it_fell_from() {
    for (mass, kind) in
        [1.0, 5.0, 20.0, 100.0].into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)])
    {
        let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
        world.add_bridge((50.0, 150.0), (350.0, 150.0), RopeDef::default()).unwrap();
        // One who stands by is part of the island.
        world.add_character(Rect::new(70.0, 130.0, 12.0, 14.0)).unwrap();
        let (position, matter) = (Vec2::new(200.0, 40.0), Matter { mass, ..Matter::default() });
        let body = match kind {
            0 => world.add_shaped(ShapedDef {
                matter,
                ..Rect::from_centre(position, (40.0, 40.0)).into()
            }),
            1 => world.add_blob(BlobDef { position, matter, ..BlobDef::default() }),
            _ => world.add_lattice(LatticeDef { position, matter, ..LatticeDef::default() }),
        };
        let (body, mut heights) = (body.unwrap(), Vec::new());
        for _ in 0..240 {
            world.step();
            heights.push(world.soft_body(body).unwrap().position().y);
        }
        let span = heights.iter().fold([f32::MAX, f32::MIN], |[a, b], &y| [a.min(y), b.max(y)]);
        assert!(span[0] > 40.0 && span[1] < 220.0, "kind {kind}, mass {mass}: {span:?}");
    }
}

#[test]
fn a_lattice_that_is_dragged_into_a_floor_lies_still() {
    for depth in [10.0, 40.0, 200.0] {
        in_three_frames(|rig| {
            rig.bin(400.0);
            let jelly = rig.lattice((0.0, -45.0), 6, None);
            rig.steps(60);
            let hand =
                rig.world.grab(rig.body(jelly).position(), rig.length(20.0)).unwrap().unwrap();
            rig.world.drag(hand, rig.point((0.0, depth))).unwrap();
            rig.steps(240);
            let fastest =
                rig.parts(jelly).iter().map(|&it| rig.speed(it).length()).fold(0.0, f64::max);
            assert!(fastest < 10.0, "{fastest} at a depth of {depth}");
            rig.world.drag(hand, rig.point((200.0, -300.0))).unwrap();
            rig.steps(120);
            assert!(rig.middle(jelly).distance(DVec2::new(200.0, -300.0)) < 25.0);
            rig.assert_untangled();
        });
    }
}
