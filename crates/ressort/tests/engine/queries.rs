//! Queries of a world, against parry and against asking each shape in turn.

use crate::geometry::*;
use crate::rig::*;
use rand::RngExt;
use ressort::*;

/// A world of two tile maps and many solids, and every shape in it with its centre.
fn cluttered(seed: u64) -> (World, Vec<(Collider, Shape, Vec2)>) {
    let (mut rng, mut shapes) = (seeded(seed), Vec::new());
    let mut world = World::new(WorldDef::default()).unwrap();
    for _ in 0..2 {
        let rows: Vec<Vec<i32>> =
            (0..40).map(|_| (0..40).map(|_| rng.random_range(-60..3).max(0)).collect()).collect();
        let (size, origin) =
            (random_point(&mut rng, 4.0) + 10.0, random_point(&mut rng, 50.0) - 200.0);
        let kinds = [(2, TileKind::slope(0.0, 0.5))].into();
        let map = world
            .add_tiles(TileMapDef { origin, kinds, ..TileMapDef::from_rows(&rows, size) })
            .unwrap();
        let tiles = world.tiles(map).unwrap();
        tiles.each_tile(tiles.bounds(), |cell, value| {
            let rect = tiles.cell_rect(cell);
            let ramp = TileKind::slope(0.0, 0.5).shapes[0].scaled(size).translated(rect.min);
            shapes.push((
                Collider::Cell { map, cell },
                if value == 1 { rect.into() } else { ramp },
                rect.min + size * 0.9,
            ));
        });
    }
    for _ in 0..40 {
        let centre = random_point(&mut rng, 250.0);
        let shape = random_shape(&mut rng, centre);
        shapes.push((Collider::Solid(world.add_solid(shape.clone()).unwrap()), shape, centre));
    }
    (world, shapes)
}

#[test]
fn rays_through_a_world_agree_with_parry() {
    for seed in 0..6 {
        let ((world, shapes), mut rng) = (cluttered(seed), seeded(seed + 100));
        let parts: Vec<_> =
            shapes.iter().flat_map(|(_, shape, centre)| parry_parts(shape, *centre)).collect();
        let mut rays: Vec<_> = (0..1500)
            .map(|_| (random_point(&mut rng, 400.0), random_point(&mut rng, 400.0)))
            .collect();
        rays.iter_mut().step_by(5).for_each(|(start, end)| end.x = start.x);
        let mut hits = Vec::new();
        world.cast_rays(&rays, Filter::default(), &mut hits).unwrap();
        for (&(start, end), hit) in rays.iter().zip(hits) {
            assert_eq!(world.cast_ray(start, end).unwrap(), hit);
            let theirs = parry_ray(&parts, start, end);
            assert_eq!(hit.is_some(), theirs.is_some(), "seed {seed}: {start} {end}");
            if let Some((hit, theirs)) = hit.zip(theirs).filter(|(hit, _)| hit.distance > 0.0) {
                assert!(
                    (hit.distance - theirs.time_of_impact).abs() < 0.05,
                    "seed {seed}: {start} {end}"
                );
                assert!(
                    vector(hit.normal).distance(theirs.normal) < 0.05,
                    "seed {seed}: {start} {end}"
                );
                let named = shapes.iter().find(|(collider, ..)| *collider == hit.collider).unwrap();
                assert!(named.1.overlaps(&Shape::circle(hit.point, 0.01)).unwrap());
            }
        }
    }
}

#[test]
fn casts_and_overlaps_find_what_asking_each_shape_finds() {
    for seed in 0..4 {
        let ((world, shapes), mut rng) = (cluttered(seed), seeded(seed + 200));
        for _ in 0..150 {
            let (point, delta) = (random_point(&mut rng, 300.0), random_point(&mut rng, 300.0));
            let probe = random_shape(&mut rng, point);
            let those = |test: &dyn Fn(&Shape) -> bool| -> Vec<_> {
                shapes
                    .iter()
                    .filter(|(_, shape, _)| test(shape))
                    .map(|(collider, ..)| *collider)
                    .collect()
            };
            let same = |a: Vec<Collider>, b: Vec<Collider>| {
                a.len() == b.len() && a.iter().all(|one| b.contains(one))
            };
            assert!(same(
                world.query_point(point, Filter::default()).unwrap(),
                those(&|shape| shape.contains(point).unwrap())
            ));
            assert!(same(
                world.query_shape(&probe, Filter::default()).unwrap(),
                those(&|shape| probe.overlaps(shape).unwrap())
            ));
            let nearest = shapes
                .iter()
                .filter_map(|(_, shape, _)| Some(probe.sweep(delta, shape).unwrap()?.distance))
                .reduce(f32::min);
            let cast =
                world.cast_shape(&probe, delta, Filter::default()).unwrap().map(|hit| hit.distance);
            assert!(
                (cast.unwrap_or(-1.0) - nearest.unwrap_or(-1.0)).abs() < 0.01,
                "seed {seed}: {cast:?} {nearest:?}"
            );
        }
    }
}

#[test]
fn a_ray_slips_through_no_joint_and_leaves_a_surface_freely() {
    from_above(|rig| {
        rig.tiles(&[".#", "#."]);
        rig.solid(Shape::chain(rig.points(&[(100.0, -7.0), (103.0, 1.0), (101.0, 9.0)])));
        let cast = |from, to| rig.world.cast_ray(rig.point(from), rig.point(to)).unwrap();
        assert!(cast((8.0, 8.0), (24.0, 24.0)).is_some());
        assert!(cast((113.0, 4.0), (93.0, -2.0)).is_some());
        assert_eq!(cast((8.0, 24.0), (8.0, 24.0)).unwrap().distance, 0.0);
        if rig.name != "odd units" {
            assert_eq!(cast((8.0, 16.0), (8.0, 2.0)), None);
        }
    });
}

#[test]
fn a_filter_chooses_what_is_found() {
    in_every_frame(|rig| {
        let map = rig.tiles(&[".", "-", ".", "#"]);
        let zone = rig.world.add_zone(rig.rect(0.0, -20.0, 16.0, 4.0)).unwrap();
        let hero = rig.add(rig.standing(8.0, 10.0));
        let particle = rig
            .world
            .add_particle(ParticleDef {
                radius: rig.length(1.0),
                ..ParticleDef::at(rig.point((8.0, 40.0)))
            })
            .unwrap();
        let first = |from: f64, to: f64, filter| {
            rig.world
                .cast_ray_with(rig.point((8.0, from)), rig.point((8.0, to)), filter)
                .unwrap()
                .map(|hit| hit.collider)
        };
        let cell = |y| Some(Collider::Cell { map, cell: rig.cell(map, (8.0, y)) });
        assert_eq!(
            first(-50.0, 99.0, Filter { zones: true, ..Filter::default() }),
            Some(Collider::Zone(zone))
        );
        assert_eq!(first(-50.0, 99.0, Filter::default()), Some(Collider::Character(hero)));
        assert_eq!(first(3.0, 99.0, Filter::default()), cell(20.0));
        assert_eq!(first(44.0, 12.0, Filter::default()), None);
        assert_eq!(first(-50.0, 99.0, Filter::WALLS), cell(50.0));
        assert_eq!(first(-50.0, 99.0, Filter { mask: 2, ..Filter::default() }), None);
        assert_eq!(rig.world.query_particles(rig.rect(0.0, 32.0, 16.0, 7.5)).unwrap(), [particle]);

        rig.shift(hero, (100.0, 0.0));
        rig.steps(30);
        let found = rig.world.query_point(rig.get(hero).position(), Filter::default()).unwrap();
        assert_eq!(found, [Collider::Character(hero)]);
    });
}
