//! Random graphs of any stiffness and mass stay finite and gain no energy.

use crate::support::*;
use rand::RngExt;

/// The energy in the springs that swing slowly enough for a substep to follow. The others act as
/// rods: what they are stretched by is an error, which never comes back as motion.
fn in_springs(world: &World) -> f64 {
    let stored = |(_, link): (_, Link)| {
        let [a, b] = link.anchors().map(|end| world.particle(end.particle()?).ok());
        let (a, b, def) = (a?, b?, link.def());
        let stiffness =
            def.stiffness.filter(|it| it * (1.0 / a.mass() + 1.0 / b.mass()) < 240.0 * 240.0)?;
        let stretch = a.position().distance(b.position()) - def.length?;
        let slack = def.kind == if stretch < 0.0 { LinkKind::Rope } else { LinkKind::Strut };
        (!slack).then_some(f64::from(0.5 * stiffness * stretch * stretch))
    };
    world.links().filter_map(stored).sum()
}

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
            let Energy { kinetic, gravitational, .. } = world.energy();
            assert!(kinetic.is_finite() && gravitational.is_finite(), "seed {seed}");
            let total = kinetic + gravitational + in_springs(&world);
            gain = gain.max((total - first.total()) / first.kinetic.max(kinetic));
        }
        gains.extend((gain > 1e-5).then_some((seed, gain)));
    }
    assert_eq!(gains, []);
}
