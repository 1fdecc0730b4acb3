//! Shapes with no world, against closed forms and against parry.

use crate::rig::*;
use parry2d::math::{Pose, Vector};
use parry2d::query::{self, Ray, ShapeCastOptions};
use parry2d::shape::SharedShape;
use rand::RngExt;
use ressort::geometry::{segment_crossing, side_of_line};
use ressort::*;
use std::cmp::Ordering;

pub fn random_point(rng: &mut impl RngExt, reach: f32) -> Vec2 {
    Vec2::new(rng.random_range(-reach..reach), rng.random_range(-reach..reach))
}

/// Any kind of shape, some 10 to 40 across.
pub fn random_shape(rng: &mut impl RngExt, centre: Vec2) -> Shape {
    let corners = rng.random_range(4..9);
    let star: Vec<_> = (0..corners)
        .map(|i| {
            let angle =
                (i as f32 + rng.random_range(0.0..0.8)) * std::f32::consts::TAU / corners as f32;
            centre + Vec2::from_angle(angle) * rng.random_range(5.0..20.0)
        })
        .collect();
    let rect = Shape::Box(Rect::from_centre(centre, random_point(rng, 14.0) + 16.0));
    match rng.random_range(0..7) {
        0 => rect,
        1 => rect.rotated(rng.random_range(0.0..6.0), centre),
        2 => Shape::circle(centre, rng.random_range(1.0..15.0)),
        3 => Shape::segment(star[0], star[2]),
        4 => Shape::chain(star),
        5 => Shape::closed_chain(star),
        _ => Shape::polygon(star),
    }
}

pub fn vector(point: Vec2) -> Vector {
    Vector::new(point.x, point.y)
}

/// The shape as convex parry shapes. A polygon must be a star about the mean of its corners or
/// about `centre`.
pub fn parry_parts(shape: &Shape, centre: Vec2) -> Vec<(Pose, SharedShape)> {
    let ring = |points: &[Vec2], closed: bool| -> Vec<(Vector, Vector)> {
        let count = points.len() - usize::from(!closed);
        (0..count).map(|i| (vector(points[i]), vector(points[(i + 1) % points.len()]))).collect()
    };
    let at = |point: Vec2| Pose::from_translation(vector(point));
    let segment = |(a, b)| (Pose::IDENTITY, SharedShape::segment(a, b));
    match shape {
        Shape::Box(rect) => {
            vec![(at(rect.centre()), SharedShape::cuboid(rect.size.x / 2.0, rect.size.y / 2.0))]
        }
        Shape::Circle { centre, radius } => vec![(at(*centre), SharedShape::ball(*radius))],
        Shape::Segment { a, b } => vec![segment((vector(*a), vector(*b)))],
        Shape::Chain { points, closed } => ring(points, *closed).into_iter().map(segment).collect(),
        Shape::Polygon { points } => {
            let fan = ring(points, true).into_iter();
            fan.map(|(a, b)| (Pose::IDENTITY, SharedShape::triangle(vector(centre), a, b)))
                .collect()
        }
    }
}

pub fn parry_ray(
    parts: &[(Pose, SharedShape)],
    start: Vec2,
    end: Vec2,
) -> Option<query::RayIntersection> {
    let ray = Ray::new(vector(start), vector((end - start).normalize()));
    let hits = parts.iter().filter_map(|(pose, part)| {
        part.cast_ray_and_get_normal(pose, &ray, start.distance(end), true)
    });
    hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
}

fn parry_distance(a: &[(Pose, SharedShape)], shift: Vec2, b: &[(Pose, SharedShape)]) -> f32 {
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
    let moved = |pose: &Pose| Pose::from_translation(pose.translation + vector(shift));
    pairs
        .map(|(a, b)| query::distance(&moved(&a.0), &*a.1, &b.0, &*b.1).unwrap().distance)
        .fold(f32::MAX, f32::min)
}

pub fn parry_sweep(
    a: &[(Pose, SharedShape)],
    delta: Vec2,
    b: &[(Pose, SharedShape)],
) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(delta.length());
    let pairs = a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
    let hits = pairs.filter_map(|(a, b)| {
        query::cast_shapes(
            &a.0,
            vector(delta.normalize()),
            &*a.1,
            &b.0,
            Vector::ZERO,
            &*b.1,
            options,
        )
        .unwrap()
    });
    hits.map(|hit| hit.time_of_impact).reduce(f32::min)
}

#[test]
fn boxes_that_share_only_an_edge_or_a_corner_do_not_overlap() {
    for frame in FRAMES {
        let a = Shape::from(frame.rect(0.0, 0.0, 16.0, 16.0));
        for (x, y) in [(16.0, 3.0), (-16.0, 0.0), (5.0, 16.0), (16.0, 16.0), (-16.0, 16.0)] {
            let b = Shape::from(frame.rect(x, y, 16.0, 16.0));
            assert_eq!((a.overlaps(&b), a.penetration(&b)), (Ok(false), Ok(None)));
        }
        let depth = a.penetration(&frame.rect(13.0, -11.0, 16.0, 16.0).into()).unwrap().unwrap();
        assert!(frame.read_vector(depth.offset()).distance((-3.0, 0.0).into()) <= frame.rounding());
        assert!(frame.read_vector(depth.axes).distance((-3.0, 5.0).into()) <= frame.rounding());
    }
    assert!(!Rect::new(0.0, 0.0, 2.0, 2.0).overlaps(&Rect::new(2.0, 2.0, 2.0, 2.0)));
}

#[test]
fn the_way_out_of_a_concave_corner_clears_both_walls() {
    let corner = Shape::polygon([
        (0.0, 0.0),
        (10.0, 0.0),
        (10.0, 50.0),
        (60.0, 50.0),
        (60.0, 60.0),
        (0.0, 60.0),
    ]);
    let way = Shape::from(Rect::new(7.0, 34.0, 20.0, 20.0)).penetration(&corner).unwrap().unwrap();
    assert!(way.offset().distance(Vec2::new(3.0, -4.0)) < 1e-5);
    assert!(corner.contains((5.0, 55.0)).unwrap() && corner.contains((10.0, 20.0)).unwrap());
    assert!(!corner.contains((30.0, 20.0)).unwrap());
    assert!(corner.overlaps(&corner).unwrap());
}

#[test]
fn sides_and_crossings_of_lines() {
    let sides = [1.0, 0.0, -1e-9].map(|y| side_of_line((0.0, 0.0), (4.0, 0.0), (9.0, y)));
    assert_eq!(sides, [Ordering::Greater, Ordering::Equal, Ordering::Less]);
    let cross = |c: (f32, f32), d: (f32, f32)| segment_crossing((0.0, 0.0), (4.0, 4.0), c, d);
    assert_eq!(cross((0.0, 2.0), (2.0, 0.0)), Some(Vec2::ONE));
    assert_eq!(cross((4.0, 4.0), (9.0, 0.0)), Some(Vec2::splat(4.0)));
    assert_eq!(cross((9.0, 9.0), (3.0, 3.0)), Some(Vec2::splat(3.0)));
    assert_eq!(
        [
            cross((5.0, 5.0), (9.0, 9.0)),
            cross((0.0, 1.0), (4.0, 5.0)),
            cross((0.0, 9.0), (9.0, 0.0))
        ],
        [None; 3]
    );
}

#[test]
fn a_quarter_turn_keeps_a_box_a_box() {
    let turned = Shape::from(Rect::new(100.0, 84.0, 32.0, 16.0))
        .rotated(std::f32::consts::FRAC_PI_2, (100.0, 100.0));
    assert_eq!(turned, Rect::new(100.0, 100.0, 16.0, 32.0).into());
}

#[test]
fn rays_agree_with_parry() {
    let (mut rng, mut hits) = (seeded(1), 0);
    for _ in 0..20_000 {
        let shape = random_shape(&mut rng, Vec2::ZERO);
        let (start, end) = (random_point(&mut rng, 40.0), random_point(&mut rng, 40.0));
        let (ours, theirs) = (
            shape.cast_ray(start, end).unwrap(),
            parry_ray(&parry_parts(&shape, Vec2::ZERO), start, end),
        );
        assert_eq!(ours.is_some(), theirs.is_some(), "{shape:?} {start} {end}");
        if let Some((ours, theirs)) = ours.zip(theirs) {
            hits += 1;
            assert!(
                (ours.distance - theirs.time_of_impact).abs() < 0.01,
                "{shape:?} {start} {end}"
            );
            assert!(
                ours.distance == 0.0 || vector(ours.normal).distance(theirs.normal) < 0.01,
                "{shape:?} {start} {end}"
            );
            assert!(ours.point.distance(start.move_towards(end, ours.distance)) < 1e-4);
        }
    }
    assert!(hits > 4000);
}

#[test]
fn sweeps_agree_with_parry() {
    let (mut rng, mut hits, mut disagreements) = (seeded(2), 0, 0);
    for _ in 0..6000 {
        let start = random_point(&mut rng, 50.0);
        let (mover, obstacle) = (random_shape(&mut rng, start), random_shape(&mut rng, Vec2::ZERO));
        let (a, b) = (parry_parts(&mover, start), parry_parts(&obstacle, Vec2::ZERO));
        let delta = random_point(&mut rng, 40.0) - start;
        let (ours, theirs) = (mover.sweep(delta, &obstacle).unwrap(), parry_sweep(&a, delta, &b));
        let distance = ours.map(|hit| hit.distance);
        // Parry's casts iterate, and now and then stop short. Its distances settle who is right.
        if (distance.unwrap_or(-1.0) - theirs.unwrap_or(-1.0)).abs() > 0.05 {
            disagreements += 1;
            assert!(theirs.is_none_or(|theirs| theirs > distance.unwrap_or(f32::MAX)
                || parry_distance(&a, delta.normalize() * theirs, &b) > 0.0));
        }
        if let Some(hit) = ours.filter(|hit| hit.distance > 0.0) {
            hits += 1;
            let shift = delta.normalize() * hit.distance;
            assert!(parry_distance(&a, shift, &b) < 0.01, "{mover:?} {delta} {obstacle:?}");
            assert!(
                hit.normal.dot(delta) < 0.0
                    && !mover.translated(shift * 0.999).overlaps(&obstacle).unwrap()
            );
            let spot = parry_parts(&Shape::circle(hit.point, 0.01), hit.point);
            assert!(
                parry_distance(&spot, Vec2::ZERO, &b).max(parry_distance(&spot, -shift, &a)) < 0.01,
                "{mover:?} {delta} {obstacle:?} {hit:?}"
            );
        }
    }
    assert!(hits > 1500 && disagreements < 30, "{hits} hits, {disagreements} disagreements");
}

#[test]
fn overlap_agrees_with_parry_and_no_way_out_is_shorter_than_the_one_given() {
    let (mut rng, mut overlaps) = (seeded(3), 0);
    for _ in 0..1500 {
        let centre = random_point(&mut rng, 25.0);
        let (a, b) = (random_shape(&mut rng, centre), random_shape(&mut rng, Vec2::ZERO));
        let gap =
            parry_distance(&parry_parts(&a, centre), Vec2::ZERO, &parry_parts(&b, Vec2::ZERO));
        let Some(way) = a.penetration(&b).unwrap() else {
            assert!(gap > 0.0 && !a.overlaps(&b).unwrap(), "{a:?} {b:?}");
            continue;
        };
        overlaps += 1;
        let overlaps_at = |shift: Vec2| a.translated(shift).overlaps(&b).unwrap();
        let still_in = |shift: Vec2| {
            a.translated(shift).penetration(&b).unwrap().is_some_and(|left| left.depth > 1e-3)
        };
        assert!(gap < 1e-3 && !still_in(way.offset()), "{a:?} {b:?}");
        assert!(!still_in(way.axes * Vec2::X) && !still_in(way.axes * Vec2::Y), "{a:?} {b:?}");
        // In a pocket between curves, a shorter way may exist.
        let is_disc = |shape: &Shape| matches!(shape, Shape::Circle { .. });
        let share = if is_disc(&a) || is_disc(&b) { 0.8 } else { 0.99 };
        for turn in 0..24 {
            assert!(
                overlaps_at(Vec2::from_angle(turn as f32 * 0.2618) * way.depth * share),
                "{a:?} {b:?} {way:?}"
            );
        }
    }
    assert!(overlaps > 400);
}

#[test]
fn round_polygons_part_as_their_circles_do() {
    let ring = |centre: Vec2, dent: f32| {
        let radius = |corner: u8| if corner == 0 { 10.0 - dent } else { 10.0 };
        let way = |corner: u8| Vec2::from_angle(f32::from(corner) * std::f32::consts::TAU / 96.0);
        Shape::polygon((0..96).map(|corner| centre + way(corner) * radius(corner)))
    };
    let (centre, origin) = (Vec2::new(-9.0, 12.0), Vec2::ZERO);
    for other in [ring(origin, 0.0), ring(origin, 3.0), Shape::circle(origin, 10.0)] {
        let found = ring(centre, 0.0).penetration(&other).unwrap().unwrap();
        assert!((found.depth - 5.0).abs() < 0.02 && found.normal.dot(centre) > 14.9, "{found:?}");
    }
}
