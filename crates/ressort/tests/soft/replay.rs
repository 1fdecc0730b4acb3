//! The same bits on any threads and SIMD level and through a snapshot, at a bounded cost.

use crate::support::*;

/// A little of everything, with a cloth that tears.
fn medley() -> World {
    let mut rig =
        Rig { world: World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap(), frame: FRAMES[0] };
    rig.bin(200.0);
    rig.world.add_bridge((-190.0, -60.0), (190.0, -60.0), RopeDef::default()).unwrap();
    let blob = rig.blob((-100.0, -120.0), (50.0, 0.0));
    rig.world.set_blob_input(blob, BlobInput { x: 1.0, ..BlobInput::default() }).unwrap();
    rig.lattice((60.0, -130.0), 4, None);
    rig.rigid(-20.0, -200.0, 30.0, 20.0);
    rig.hero(0.0, -80.0, rig.runner(100.0));
    let position = Vec2::new(0.0, -400.0);
    rig.world
        .add_cloth(ClothDef { position, pins: Some(3), strength: Some(6e4), ..ClothDef::default() })
        .unwrap();
    (0..300).for_each(|at| {
        _ = rig.mass((f64::from(at % 60) * 5.1 - 150.0, -230.0 - f64::from(at / 60) * 5.0), 1.0)
    });
    rig.world
}

#[test]
fn threads_and_simd_levels_give_the_same_hash() {
    let run = |workers| {
        let mut world = medley();
        world.set_workers(workers);
        assert!(world.steps(90).iter().any(|event| matches!(event, Event::Broke { .. })));
        world.state_hash()
    };
    let mut all = Workers::default().at_each_simd_level();
    all.extend([1, 2, 7].map(|count| Workers::with_threads(count).unwrap()));
    let hashes: Vec<_> = all.into_iter().map(run).collect();
    assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:?}");
}

#[test]
fn a_snapshot_replays_through_tears_cuts_and_new_links() {
    let play = |world: &mut World| {
        let mut events = world.steps(30).to_vec();
        world.cut((-50.0, -300.0), (0.0, 0.0)).unwrap();
        let grab = world.grab((0.0, -100.0), 1e3).unwrap();
        events.extend(world.steps(30));
        (events, grab, world.state_hash())
    };
    let mut world = medley();
    for _ in 0..3 {
        let (saved, mut other) = (world.snapshot(), World::new(WorldDef::default()).unwrap());
        other.restore(&saved);
        assert_eq!(play(&mut world), play(&mut other));
    }
}

#[test]
fn a_steady_step_allocates_nothing_and_a_snapshot_is_small() {
    let mut rig =
        Rig { world: World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap(), frame: FRAMES[0] };
    rig.world.set_workers(Workers::with_threads(1).unwrap());
    rig.world.set_sleeping(false);
    rig.bin(100.0);
    rig.blob((0.0, -150.0), (0.0, 0.0));
    let def = ClothDef {
        position: Vec2::new(900.0, 0.0),
        points: UVec2::splat(32),
        ..ClothDef::default()
    };
    let cloth = rig.world.add_cloth(def).unwrap();
    (0..1000).for_each(|at| {
        _ = rig.mass((f64::from(at % 40) * 4.5 - 90.0, -3.0 - f64::from(at / 40) * 4.5), 1.0)
    });
    rig.steps(400);
    assert_eq!(allocation_counter::measure(|| _ = rig.world.steps(20)).count_total, 0);
    let link = rig.body(cloth).links().nth(500).unwrap();
    let tear = allocation_counter::measure(|| {
        rig.world.remove(link).unwrap();
        rig.world.step();
    });
    // A few short lists may grow. The world holds some 400,000 bytes.
    assert!(tear.bytes_total < 20_000, "{tear:?}");
    let bytes = allocation_counter::measure(|| drop(rig.world.snapshot())).bytes_total;
    assert!(bytes < 120 * 2048, "{bytes}");
}

#[test]
fn the_sign_of_a_zero_changes_no_hash_after_loading() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let bob = world.add_particle(ParticleDef { friction: 0.0, ..ParticleDef::default() }).unwrap();
    let pin = world.add_link(bob, (0.0, 5.0), LinkKind::Pin).unwrap();
    world.remove(pin).unwrap();
    let loaded = World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    let [ours, theirs] = [world, loaded].map(|mut world| {
        world.add_link(bob, (-0.0, 5.0), LinkKind::Pin).unwrap();
        world.add_particle(ParticleDef { friction: -0.0, ..ParticleDef::default() }).unwrap();
        world.state_hash()
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_fork_that_adds_a_link_still_names_the_old_ones_for_its_parent() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let bob = world.add_particle(ParticleDef::default()).unwrap();
    world.pin(bob).unwrap();
    let mut fork = World::from_snapshot(&world.snapshot());
    fork.pin(bob).unwrap();
    let known: Vec<_> = fork.links().map(|(id, _)| world.link(id).is_ok()).collect();
    assert_eq!(known, [true, false]);
}
