//! Worlds that are legal but absurd stay finite, in memory that follows their size.

use crate::support::*;

/// Runs a few ticks, and gives their events.
#[track_caller]
fn survives(build: impl FnOnce(&mut World)) -> (World, Vec<Event>) {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    world.set_workers(Workers::with_threads(1).unwrap());
    build(&mut world);
    let mut events = Vec::new();
    let heap = allocation_counter::measure(|| events = world.steps(5).to_vec());
    let each = heap.bytes_max / world.particles().len() as u64;
    assert!(each < 6000, "{each} bytes a particle");
    assert!(
        world.particles().all(|(_, it)| it.position().is_finite() && it.velocity().is_finite())
    );
    (world, events)
}

fn block(world: &mut World) -> Vec<ParticleId> {
    let grain = |at: u32| ParticleDef::at(((at % 100) as f32 * 8.5, (at / 100) as f32 * 8.5));
    world.add_particles((0..10_000).map(grain)).unwrap().to_vec()
}

#[test]
fn a_crowd_on_one_point_spreads() {
    let (world, _) =
        survives(|world| _ = world.add_particles(vec![ParticleDef::default(); 20_000]));
    assert!(world.bounds().unwrap().size.x > 12.0);
}

#[test]
fn a_crowd_of_blobs_on_one_point_costs_no_square() {
    survives(|world| (0..1000).for_each(|_| _ = world.add_blob(BlobDef::default()).unwrap()));
}

#[test]
fn a_giant_is_held_up_by_the_grains_under_it() {
    let (world, _) = survives(|world| {
        block(world).into_iter().take(100).for_each(|id| _ = world.pin(id).unwrap());
        world
            .add_particle(ParticleDef { radius: 4e6, ..ParticleDef::at((400.0, -4e6 - 4.0)) })
            .unwrap();
    });
    assert!(world.particles().last().unwrap().1.velocity().y < 30.0);
}

#[test]
fn the_greatest_speed_breaks_nothing() {
    survives(|world| {
        for id in block(world).into_iter().step_by(1000) {
            world.set_velocity(id, (1e9, 1e8)).unwrap();
        }
    });
}

#[test]
fn a_linked_particle_that_is_flung_out_of_range_is_set_aside_and_harms_no_other() {
    let mut flung = None;
    let (world, events) = survives(|world| {
        let rope = RopeDef { links: 400, loose_end: true, ..RopeDef::default() };
        let rope = world.add_rope((0.0, 0.0), (0.0, 2000.0), rope).unwrap();
        let id = *flung.insert(world.add_particle(ParticleDef::at((9.99e8, 0.0))).unwrap());
        world
            .add_spring(world.soft_body(rope).unwrap().particles().last().unwrap(), id, 1e6)
            .unwrap();
        world.set_velocity(id, (1e9, 0.0)).unwrap();
    });
    assert!(matches!(events[..], [Event::SetAside { body }] if body == flung.unwrap().into()));
    assert!(world.particles().take(401).all(|(_, it)| it.position().x.abs() < 100.0));
}

#[test]
fn a_stale_handle_stays_stale_when_its_slot_runs_out_of_generations() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let post = world.add_particle(ParticleDef::default()).unwrap();
    let add = |world: &mut World| {
        let spark = world.add_particle(ParticleDef::default()).unwrap();
        (spark, world.add_link(post, spark, LinkKind::Rope).unwrap())
    };
    let first @ (mut spark, _) = add(&mut world);
    for _ in 0..(1 << 21) + 2 {
        world.remove(spark).unwrap();
        spark = add(&mut world).0;
        assert!(world.particle(first.0).is_err() && world.link(first.1).is_err());
    }
    let loaded = World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert!(loaded.particle(spark).is_ok() && loaded.links().len() == 1);
}
