//! The same bits however the work is done, and bad input that changes nothing.

use crate::mutual::{cloud, world_of};
use ressort::*;

/// Some of everything, with enough particles for several jobs.
fn busy_world(count: usize, merge: bool) -> World {
    let (mut world, ids) =
        world_of(&cloud("masses", count), MutualGravity { merge, ..MutualGravity::new(50.0) });
    world.set_gravity((0.0, 300.0)).unwrap();
    for (x, crash) in [(-400.0, Crash::Stop), (0.0, Crash::Bounce), (400.0, Crash::Remove)] {
        let velocity = Vec2::new(30.0, 0.0);
        world
            .add_attractor(AttractorDef {
                radius: 40.0,
                crash,
                velocity,
                ..AttractorDef::new((x, 0.0), 1e7)
            })
            .unwrap();
    }
    world.add_region(RegionDef::vortex(Shape::circle((0.0, -500.0), 300.0), 3.0)).unwrap();
    world.add_water(Rect::new(-1000.0, 700.0, 2000.0, 500.0)).unwrap();
    let swimmer =
        CharacterDef::new(Rect::new(0.0, 690.0, 12.0, 14.0)).with_controller(Platformer::default());
    world.add_character(CharacterDef { feels_fields: true, ..swimmer }).unwrap();
    world.add_blob(BlobDef { position: Vec2::new(300.0, 690.0), ..BlobDef::default() }).unwrap();
    world.set_force(ids[1], (100.0, 0.0)).unwrap();
    world.set_gravitational_mass(ids[2], -500.0).unwrap();
    world
}

#[test]
fn hashes_are_equal_across_threads_and_simd_levels() {
    for count in [9, 500, 9000] {
        let start = busy_world(count, true);
        let threads = [1, 2, 7].map(|count| Workers::with_threads(count).unwrap());
        let runs = threads.iter().cloned().chain(threads[0].at_each_simd_level()).map(|workers| {
            let mut world = start.clone();
            world.set_workers(workers);
            (world.steps(15).to_vec(), world.state_hash())
        });
        let runs: Vec<_> = runs.collect();
        assert!(runs.iter().all(|run| *run == runs[0]));
    }
}

#[test]
fn a_restored_world_goes_the_same_way() {
    let mut world = busy_world(2000, true);
    world.steps(10);
    let saved = world.snapshot();
    let first = (world.steps(30).to_vec(), world.state_hash());
    let mut other = World::new(WorldDef::default()).unwrap();
    for world in [&mut world, &mut other] {
        world.restore(&saved);
        assert!((world.steps(30).to_vec(), world.state_hash()) == first);
    }
    assert!(first.0.iter().any(|event| matches!(event, Event::Crashed { .. })));
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    world.set_mutual_gravity(MutualGravity { merge: true, ..MutualGravity::default() }).unwrap();
    world.add_water(Rect::new(-100.0, 0.0, 9000.0, 500.0)).unwrap();
    world
        .add_attractor(AttractorDef { radius: 5.0, ..AttractorDef::new((0.0, -900.0), 1e3) })
        .unwrap();
    world.add_region(RegionDef { drag: Some(1.0), ..RegionDef::default() }).unwrap();
    world
        .add_particles(
            (0..100u8).map(|x| ParticleDef {
                solid: false,
                ..ParticleDef::at((30.0 * f32::from(x), 0.0))
            }),
        )
        .unwrap();
    world.steps(120);
    assert_eq!(allocation_counter::measure(|| _ = world.steps(60)).count_total, 0);
}

#[test]
fn bad_input_names_its_object_and_field_and_changes_nothing() {
    let mut world = busy_world(20, false);
    let (before, nan) = (world.state_hash(), f32::NAN);
    let (particle, planet) =
        (world.particles().next().unwrap().0, world.attractors().next().unwrap().0);
    let (pool, usual) = (Rect::new(0.0, 0.0, 9.0, 9.0), AttractorDef::default());
    let orbit = Some(Orbit { centre: Vec2::ZERO, period: 0.0 });
    let refusals = [
        ("attractor: strength", world.add_attractor(AttractorDef { strength: nan, ..usual }).err()),
        (
            "attractor: radius",
            world.redefine_attractor(planet, AttractorDef { radius: -1.0, ..usual }).err(),
        ),
        ("attractor: orbit.period", world.add_attractor(AttractorDef { orbit, ..usual }).err()),
        ("region: wind", world.add_region(RegionDef::wind(pool, (nan, 0.0))).err()),
        ("region: drag", world.add_region(RegionDef::drag(pool, -1.0)).err()),
        (
            "region: shape",
            world.add_region(RegionDef::drag(Shape::segment((0.0, 0.0), (1.0, 0.0)), 1.0)).err(),
        ),
        ("water: density", world.add_water(WaterDef { density: 0.0, ..pool.into() }).err()),
        ("water: ", world.add_water(Rect::new(0.0, 0.0, -1.0, nan)).err()),
        (
            "mutual gravity: tolerance",
            world
                .set_mutual_gravity(MutualGravity { tolerance: 0.5, ..MutualGravity::default() })
                .err(),
        ),
        ("particle: gravitational_mass", world.set_gravitational_mass(particle, nan).err()),
        ("world: force ", world.set_forces(&[particle; 2], &[Vec2::ONE, Vec2::NAN]).err()),
        ("world: forces", world.set_forces(&[particle], &[]).err()),
        (
            "character: density",
            world.add_character(CharacterDef { density: 0.0, ..pool.into() }).err(),
        ),
    ];
    for (expected, error) in refusals {
        let message = error.expect(expected).to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    assert_eq!(world.state_hash(), before);
    world.remove(planet).unwrap();
    assert_eq!(world.attractor(planet), Err(Error::Removed { object: "attractor" }));
    let foreign = busy_world(3, false).regions().next().unwrap().0;
    assert_eq!(world.remove(foreign), Err(Error::Foreign { object: "region" }));
}
