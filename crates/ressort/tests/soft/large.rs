//! Worlds that are large enough to be divided among threads.

use crate::support::*;
use rand::RngExt;

fn bin(width: f32) -> World {
    let mut world = World::new(WorldDef::with_gravity((0.0, 10.0))).unwrap();
    world.set_workers(Workers::with_threads(1).unwrap());
    world.add_solid(Rect::new(-5.0, 0.0, width + 10.0, 5.0)).unwrap();
    _ = [-5.0, width].map(|x| world.add_solid(Rect::new(x, -200.0, 5.0, 200.0)).unwrap());
    world
}

fn pile(columns: u32, rows: u32) -> World {
    let (mut world, mut rng) = (bin(1.12 * columns as f32), seeded(5));
    let disc = |at: u32| {
        let [x, y] = [at % columns, at / columns].map(|it| 1.12 * (it as f32 + 0.5));
        let place = (x + rng.random_range(-0.05..0.05), -y);
        ParticleDef { radius: 0.5, bounce: 0.0, ..ParticleDef::at(place) }
    };
    world.add_particles((0..columns * rows).map(disc)).unwrap();
    world
}

fn add_blobs(world: &mut World, columns: u32, rows: u32, height: f32) {
    let mut rng = seeded(6);
    for at in 0..columns * rows {
        let [x, y] = [at % columns, at / columns].map(|it| 1.2 * (it as f32 + 0.5));
        let position = Vec2::new(x + rng.random_range(-0.09..0.09), -height - y);
        let matter = Matter { radius: Some(0.04), ..Matter::default() };
        world.add_blob(BlobDef { position, radius: 0.5, matter, ..BlobDef::default() }).unwrap();
    }
}

fn add_cloth(world: &mut World, side: u32) -> SoftId {
    let (position, points) = (Vec2::new(-50.0, 0.0), UVec2::splat(side));
    let matter = Matter { solid: false, ..Matter::default() };
    let def = ClothDef { position, points, spacing: 0.1, matter, ..ClothDef::default() };
    world.add_cloth(def).unwrap()
}

/// Grains, blobs, a cloth and a character, in several patches.
fn medley() -> World {
    let mut world = pile(400, 12);
    add_blobs(&mut world, 30, 7, 13.5);
    let cloth = add_cloth(&mut world, 96);
    let corner = world.soft_body(cloth).unwrap().particles().last().unwrap();
    world.set_velocity(corner, (3.0, 0.0)).unwrap();
    world.add_character(Rect::new(220.0, -16.0, 1.0, 2.0)).unwrap();
    world
}

/// Edits that tie patches together, and that change their members.
fn play(world: &mut World) -> u64 {
    world.steps(12);
    let ids: Vec<_> = world.particles().map(|(id, _)| id).collect();
    world.add_spring(ids[3], ids[4400 - 3], 0.1).unwrap();
    world.remove(ids[700]).unwrap();
    world.add_particle(ParticleDef { radius: 0.5, ..ParticleDef::at((300.0, -15.0)) }).unwrap();
    world.steps(12);
    world.state_hash()
}

#[test]
fn threads_simd_levels_and_saving_change_nothing() {
    let mut world = medley();
    world.steps(30);
    let saved = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
    let expected = play(&mut world);
    let mut all = Workers::with_threads(2).unwrap().at_each_simd_level();
    all.extend([1, 7].map(|count| Workers::with_threads(count).unwrap()));
    for workers in all {
        let mut other = World::from_snapshot(&saved);
        other.set_workers(workers);
        assert_eq!(play(&mut other), expected);
    }
}

#[test]
fn a_deep_pile_sleeps_with_no_overlap_across_patches_and_wakes_as_one() {
    let mut world = pile(150, 40);
    let rests = |world: &World| world.particles().filter(|(_, it)| it.is_resting()).count();
    assert!((0..180).any(|_| {
        world.steps(10);
        rests(&world) == 6000
    }));
    let around = |(_, it): (_, Particle)| Rect::from_centre(it.position(), (1.0, 1.0));
    let boxes: Vec<Rect> = world.particles().map(around).collect();
    for &[a, b] in PairFinder::new().find(&boxes).unwrap() {
        assert!(boxes[a as usize].min.distance(boxes[b as usize].min) > 0.97);
    }
    let (corner, _) = world.particles().next().unwrap();
    world.remove(corner).unwrap();
    world.step();
    assert!(rests(&world) < 100, "{}", rests(&world));
}

#[test]
fn blobs_do_not_tangle_across_patches() {
    let mut rig = Rig { world: bin(36.0), frame: FRAMES[0] };
    add_blobs(&mut rig.world, 30, 6, 0.0);
    rig.steps(120);
    rig.assert_untangled();
}

/// A restored world lists every patch afresh; one that runs on lists only those that were edited.
#[test]
fn an_edit_to_one_patch_gives_what_listing_all_again_would() {
    let (mut world, mut rng) = (medley(), seeded(7));
    world.steps(3);
    for round in 0..48 {
        let mut pick = |count: usize| rng.random_range(0..count);
        let particles: Vec<_> = world.particles().map(|(id, _)| id).collect();
        let [a, b] = [(); 2].map(|()| particles[pick(particles.len())]);
        let link = world.links().nth(pick(world.links().len())).unwrap().0;
        let blob = world.soft_bodies().nth(pick(world.soft_bodies().len() / 2)).unwrap().0;
        let def = world.particle(a).unwrap().def();
        match round % 8 {
            0 => world.remove(a),
            1 => world.remove(link),
            2 => world.remove(blob),
            3 => world.set_stiffness(blob, 900.0),
            4 => world.redefine_particle(a, ParticleDef { solid: !def.solid, mass: 2.0, ..def }),
            5 => world.add_particle(ParticleDef { solid: true, ..def }).map(drop),
            6 => world.pin(a).map(drop),
            _ => world.add_spring(a, b, 0.1).map(drop),
        }
        .unwrap();
        let mut restored = World::from_snapshot(&world.snapshot());
        restored.step();
        world.step();
        assert_eq!(restored.state_hash(), world.state_hash(), "round {round}");
    }
}

/// The bytes that a world holds for each particle, once it has run for this many ticks.
fn held(build: impl Fn() -> World, ticks: u32) -> i64 {
    let mut kept = None;
    let heap = allocation_counter::measure(|| {
        let world = kept.insert(build());
        world.set_sleeping(false);
        world.steps(ticks);
    });
    heap.bytes_current / kept.unwrap().particles().len() as i64
}

#[test]
fn a_world_at_work_holds_little_memory() {
    let blobs = || {
        let mut world = bin(30.0);
        add_blobs(&mut world, 25, 20, 0.0);
        world
    };
    let net = || {
        let mut world = bin(1.0);
        let place = |at: usize| ((at % 100) as f32 * 0.1 - 50.0, (at / 100) as f32 * 0.1);
        let mass = |at| ParticleDef { radius: 0.02, solid: false, ..ParticleDef::at(place(at)) };
        let ids = world.add_particles((0..10_000).map(mass)).unwrap().to_vec();
        for at in 0..ids.len() {
            for other in [(at % 100 > 0).then(|| at - 1), at.checked_sub(100)].iter().flatten() {
                world.add_link(ids[*other], ids[at], LinkKind::Rod).unwrap();
            }
        }
        ids[..100].iter().for_each(|&id| _ = world.pin(id).unwrap());
        world
    };
    let each = [held(|| pile(2000, 20), 120), held(net, 30), held(blobs, 150)];
    assert!(each[0] < 200 && each[1] < 200 && each[2] < 460, "{each:?} bytes a particle");
}

#[test]
fn a_heavy_pile_does_not_crush() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 70.0))).unwrap();
    for wall in [[-9., 0., 99., 9.], [-9., -200., 9., 200.], [67.2, -200., 9., 200.]] {
        world.add_solid(Rect::from(wall)).unwrap();
    }
    let disc = |at: u32| {
        let place = Vec2::new((at % 60) as f32 + (at % 7) as f32 / 70.0, (at / 60) as f32);
        let position = (place + 0.5) * Vec2::new(1.12, -1.12);
        ParticleDef { radius: 0.5, bounce: 0.0, ..ParticleDef::at(position) }
    };
    world.add_particles((0..6000).map(disc)).unwrap();
    world.steps(300);
    let mut places: Vec<Vec2> = world.particle_positions();
    places.sort_by(|a, b| a.y.total_cmp(&b.y));
    let gaps = places.windows(160).flat_map(|it| it[1..].iter().map(|other| other.distance(it[0])));
    let least = gaps.fold(f32::MAX, f32::min);
    assert!(least > 0.9, "two centres are {least} apart");
}
