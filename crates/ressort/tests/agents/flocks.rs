//! Boids follow the three rules exactly as `docs/crowds.md` states them, and flock.

use crate::rig::{Rig, from_above, seeded};
use crate::support::*;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

/// Boids with random headings in a square room, or in the open.
fn scatter(rig: &mut Rig, def: FlockDef, count: usize, side: f64, edge: Option<Edge>) -> FlockId {
    let mut rng = seeded(count as u64);
    rig.world.set_room(edge.map(|edge| Room::new(rig.rect(0.0, 0.0, side, side), edge))).unwrap();
    let mut any = || rng.random_range(0.01..0.99);
    let positions: Vec<_> = (0..count).map(|_| rig.point((side * any(), side * any()))).collect();
    let velocities: Vec<_> = (0..count).map(|_| rig.vector(on_circle(90.0, any()))).collect();
    rig.world.add_flock(def, &positions, &velocities).unwrap()
}

fn plain_rig() -> Rig {
    Rig { world: empty_world(), frame: crate::rig::FRAMES[0] }
}

fn poses(rig: &Rig, flock: FlockId) -> Vec<(DVec2, DVec2)> {
    let boids = rig.world.boids(flock).unwrap();
    boids.map(|(_, it)| (rig.read_point(it.position()), rig.read_vector(it.velocity()))).collect()
}

fn across_wrap(offset: DVec2, side: f64) -> DVec2 {
    offset - (offset / side).round() * side
}

struct Measures {
    polarisation: f64,
    neighbours: f64,
    nearest: f64,
}

fn measure(rig: &mut Rig, def: FlockDef) -> Measures {
    let flock = scatter(rig, def, 1000, 800.0, Some(Edge::Wrap));
    rig.steps(1800);
    let boids = poses(rig, flock);
    let (mut neighbours, mut nearest) = (0.0, 0.0);
    for (own, (at, _)) in boids.iter().enumerate() {
        assert!(at.min_element() >= -rig.rounding() && at.max_element() <= 800.0 + rig.rounding());
        let others = boids[..own]
            .iter()
            .chain(&boids[own + 1..])
            .map(|it| across_wrap(it.0 - at, 800.0).length());
        neighbours += others.clone().filter(|&distance| distance < 40.0).count() as f64 / 1000.0;
        nearest += others.fold(f64::MAX, f64::min) / 1000.0;
    }
    let polarisation = boids.iter().map(|it| it.1.normalize()).sum::<DVec2>().length() / 1000.0;
    Measures { polarisation, neighbours, nearest }
}

#[test]
fn a_thousand_boids_come_to_fly_one_way() {
    from_above(|rig| assert!(measure(rig, FlockDef::seeing(rig.length(40.0))).polarisation > 0.9));
}

#[test]
fn each_rule_shows_in_its_own_measure() {
    in_four_frames(|rig| {
        let usual = FlockDef::seeing(rig.length(40.0));
        let with = |def| measure(&mut rig.fork(), def);
        let all = with(usual);
        assert!(with(FlockDef { alignment: 0.0, ..usual }).polarisation < 0.3);
        assert!(with(FlockDef { cohesion: 0.0, ..usual }).neighbours < 0.75 * all.neighbours);
        assert!(with(FlockDef { separation: 0.0, ..usual }).nearest < 0.5 * all.nearest);
    });
}

/// A boid's next velocity, from every other boid, for the default radius and speeds.
fn by_brute_force(
    def: &FlockDef,
    own: (DVec2, DVec2),
    boids: &[(DVec2, DVec2)],
    side: f64,
) -> DVec2 {
    let (heading, cosine) =
        (own.1.normalize(), libm::cos(f64::from(def.field_of_view).to_radians() / 2.0));
    let (mut count, mut offsets, mut velocities, mut crowding) =
        (0.0f64, DVec2::ZERO, DVec2::ZERO, DVec2::ZERO);
    for &(at, velocity) in boids {
        let offset = across_wrap(at - own.0, side);
        let distance = offset.length();
        if distance > 0.0 && distance < 40.0 && offset.dot(heading) >= cosine * distance {
            (count, offsets, velocities) =
                (count + 1.0, offsets + offset, velocities + velocity - own.1);
            crowding += offset * (1.0 / (distance * distance) - 1.0 / 400.0).max(0.0);
        }
    }
    let urge = velocities / count.max(1.0) / 120.0 * f64::from(def.alignment)
        + offsets / count.max(1.0) / 40.0 * f64::from(def.cohesion) / 4.0
        - crowding * 20.0 * f64::from(def.separation) / 8.0
        + (heading - own.1 / 120.0) / 8.0;
    (own.1 + urge.clamp_length_max(1.0) * 480.0 / 60.0).clamp_length(60.0, 120.0)
}

/// Steps once, and compares up to 500 boids with brute force.
fn compare_with_brute_force(rig: &mut Rig, flock: FlockId, side: f64) {
    let (def, before) = (rig.world.flock(flock).unwrap().def(), poses(rig, flock));
    rig.steps(1);
    let pairs = before.iter().zip(poses(rig, flock)).step_by(before.len().div_ceil(500));
    let errors = pairs.map(|(&own, new)| new.1.distance(by_brute_force(&def, own, &before, side)));
    let mut errors: Vec<_> = errors.collect();
    errors.sort_by(f64::total_cmp);
    // Across a wrap, rounding moves a neighbour a little, and now and then over the edge of sight.
    let rounded = if rig.name == "plain" { 0 } else { errors.len() / 50 };
    assert!(errors[errors.len() - 1 - rounded] < 2e-3 + rig.rounding(), "{errors:?}");
}

#[test]
fn sums_match_brute_force_across_the_wrap_and_with_a_stray_far_away() {
    let wrapping =
        [(1500, 500.0), (60, 90.0), (300, 2500.0)].map(|(n, side)| (n, side, Some(Edge::Wrap)));
    for (count, side, edge) in wrapping.into_iter().chain([(800, 400.0, None)]) {
        for field_of_view in [360.0, 270.0, 100.0] {
            from_above(|rig| {
                let usual = FlockDef::seeing(rig.length(40.0));
                let def = FlockDef { field_of_view, cohesion: 1.5, separation: 0.3, ..usual };
                let flock = scatter(rig, def, count, side, edge);
                if edge.is_none() {
                    let (far, velocity) = (rig.point((-9e8, -9e8)), rig.vector((90.0, 0.0)));
                    rig.world.add_boids(flock, &[far], &[velocity]).unwrap();
                }
                rig.steps(5);
                compare_with_brute_force(rig, flock, edge.map_or(1e30, |_| side));
            });
        }
    }
}

#[test]
fn a_large_flock_matches_brute_force_as_particles_come_and_go() {
    let mut rig = plain_rig();
    let stone = rig.world.add_particle(ParticleDef::at((5.0, 5.0))).unwrap();
    let flock = scatter(&mut rig, FlockDef::default(), 30_000, 2500.0, Some(Edge::Wrap));
    compare_with_brute_force(&mut rig, flock, 2500.0);
    rig.world.remove(stone).unwrap();
    let stone = rig.world.add_particle(ParticleDef::at((5.0, 5.0))).unwrap();
    compare_with_brute_force(&mut rig, flock, 2500.0);
    assert_eq!(rig.world.particle(stone).unwrap().velocity(), Vec2::ZERO);
}

#[test]
fn a_weight_that_is_changed_counts_at_once() {
    let mut rig = plain_rig();
    let flock = scatter(&mut rig, FlockDef::default(), 200, 200.0, Some(Edge::Wrap));
    let def = FlockDef { alignment: 0.0, cohesion: 3.0, size: Some(1.0), ..FlockDef::default() };
    rig.world.redefine_flock(flock, def).unwrap();
    compare_with_brute_force(&mut rig, flock, 200.0);
    assert!(rig.world.boids(flock).unwrap().all(|(_, boid)| boid.radius() == 1.0));
}

#[test]
fn boids_that_have_merged_part_again() {
    let mut world = empty_world();
    let flock =
        world.add_flock(FlockDef::default(), &[Vec2::ONE; 2], &[Vec2::X * 90.0; 2]).unwrap();
    world.steps(120);
    let boids: Vec<_> = world.boids(flock).unwrap().map(|(_, boid)| boid.position()).collect();
    assert!(boids[0].distance(boids[1]) > 5.0);
}

#[test]
fn boids_turn_before_walls() {
    from_above(|rig| {
        let flock = scatter(rig, FlockDef::seeing(rig.length(40.0)), 300, 500.0, Some(Edge::Block));
        rig.solid(rig.disc((250.0, 250.0), 3.0));
        rig.steps(120);
        let mut touching = 0;
        for _ in 0..100 {
            rig.steps(6);
            let gaps = poses(rig, flock).into_iter().map(|it| it.0.min(500.0 - it.0).min_element());
            touching += gaps.inspect(|&gap| assert!(gap > 2.49)).filter(|&gap| gap < 2.6).count();
        }
        assert!(touching < 30, "{touching} of 30,000");
    });
}

#[test]
fn prey_keep_away_from_hunters_that_chase_them() {
    let near_misses = |flee: bool, chase: bool| {
        let mut rig = plain_rig();
        let prey = scatter(&mut rig, FlockDef::default(), 400, 600.0, Some(Edge::Wrap));
        let hunters = scatter(&mut rig, FlockDef::seeing(30.0), 5, 600.0, Some(Edge::Wrap));
        rig.world.set_reactions(prey, flee.then(|| Reaction::flee(hunters, 100.0))).unwrap();
        rig.world.set_reactions(hunters, chase.then(|| Reaction::chase(prey, 150.0))).unwrap();
        let mut count = 0;
        for _ in 0..100 {
            rig.steps(12);
            for (hunter, _) in poses(&rig, hunters) {
                count += poses(&rig, prey).iter().filter(|it| it.0.distance(hunter) < 25.0).count();
            }
        }
        count
    };
    let counts = [near_misses(true, true), near_misses(false, false), near_misses(false, true)];
    assert!(3 * counts[0] < counts[2] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn a_flock_scatters_from_a_character_and_circles_a_roost() {
    let mut rig = plain_rig();
    let flock = scatter(&mut rig, FlockDef::default(), 200, 300.0, None);
    let player = rig.add(Shape::circle((150.0, 150.0), 8.0));
    let roost = Reaction { weight: 0.3, ..Reaction::chase(Vec2::splat(150.0), 5000.0) };
    rig.world.set_reactions(flock, [Reaction::flee(player, 90.0), roost]).unwrap();
    rig.steps(900);
    let distances = poses(&rig, flock).into_iter().map(|it| it.0.distance(DVec2::splat(150.0)));
    distances.for_each(|distance| assert!((30.0..300.0).contains(&distance), "{distance}"));
}

#[test]
fn boids_can_be_removed_one_by_one_or_with_their_flock() {
    let mut rig = plain_rig();
    let [first, second] =
        [30, 20].map(|count| scatter(&mut rig, FlockDef::default(), count, 99.0, None));
    rig.world.set_reactions(second, [Reaction::flee(first, 50.0)]).unwrap();
    let boid = rig.world.boids(second).unwrap().next().unwrap().0;
    rig.world.remove(boid).unwrap();
    let stone = rig.world.add_particle(ParticleDef::at((5.0, 5.0))).unwrap();
    rig.world.remove(first).unwrap();
    rig.steps(2);
    assert_eq!((rig.world.boids(second).unwrap().count(), rig.world.particles().len()), (19, 20));
    assert_eq!(rig.world.particle(stone).unwrap().velocity(), Vec2::ZERO);
    assert!(!rig.world.contains(first));
}
