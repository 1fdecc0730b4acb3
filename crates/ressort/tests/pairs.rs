//! The pair finder gives exactly the pairs for which `Rect::overlaps` holds, each once, in one
//! order on any workers, whatever the boxes are like. It refuses boxes that are not sound.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use ressort::{PairFinder, Rect, Vec2, Workers};

/// Makes the box at an index, for a crowd that fills a square of the given side.
type Layout = fn(&mut Pcg32, usize, f32) -> Rect;

const LAYOUTS: &[(&str, Layout)] =
    &[
        ("even", |rng, _, side| even(rng, side)),
        ("tiny units", |rng, _, side| scaled(even(rng, side), 1e-30)),
        ("subnormal units", |rng, _, side| scaled(even(rng, side), 1e-44)),
        ("the whole range of f32", |rng, _, side| scaled(even(rng, side), 1e38 / side * 5.0)),
        ("far from the origin", |rng, _, side| moved(even(rng, side), 1e8, -1e8)),
        ("mixed sizes", |rng, _, side| {
            let size = (1.0 / rng.random_range(1e-4..1.0f32)).min(side);
            Rect { size: Vec2::splat(size * rng.random_range(0.001..1.0)), ..even(rng, side) }
        }),
        ("a scale each", |rng, index, side| {
            scaled(moved(even(rng, side), side, side), (1u64 << (index % 60)) as f32)
        }),
        ("long and thin", |rng, _, side| Rect { size: Vec2::new(side, 0.01), ..even(rng, side) }),
        ("a few long ones", |rng, index, side| match index % 1000 {
            0 => Rect { size: Vec2::new(side, 0.5), ..even(rng, side) },
            1 => Rect { size: Vec2::new(0.5, side), ..even(rng, side) },
            _ => even(rng, side),
        }),
        ("a pinwheel of long ones", |rng, index, side| {
            let across = rng.random_range(0.0..side);
            match index % 4 {
                0 => Rect::new(0.0, across, 2.0 * side, 0.01),
                1 => Rect::new(2.0 * side + across, 0.0, 0.01, 2.0 * side),
                2 => Rect::new(side, 2.0 * side + across, 2.0 * side, 0.01),
                _ => Rect::new(across, side, 0.01, 2.0 * side),
            }
        }),
        ("clusters", |rng, index, side| {
            moved(even(rng, side / 3.0), (index % 3) as f32 * 1e6, (index / 3 % 3) as f32 * 1e6)
        }),
        ("an outlier", |rng, index, side| {
            if index == 1 { Rect::new(1e9, 1e9, 100.0, 100.0) } else { even(rng, side) }
        }),
        ("one over all", |rng, index, side| {
            if index == 1 { Rect::new(-1e9, -1e9, 2e9, 2e9) } else { even(rng, side) }
        }),
        ("a row", |rng, _, side| row(rng, side)),
        ("a column", |rng, _, side| transposed(row(rng, side))),
        (
            "a cross",
            |rng, index, side| {
                if index % 2 == 0 { row(rng, side) } else { transposed(row(rng, side)) }
            },
        ),
        ("tiles and points that touch", |rng, _, side| {
            let mut whole = |end: f32| rng.random_range(0.0..end).floor();
            Rect::new(whole(side / 10.0), whole(side / 10.0), whole(3.0), whole(3.0))
        }),
        (
            "mostly unused",
            |rng, index, side| {
                if index % 10 == 0 { even(rng, side) } else { Rect::default() }
            },
        ),
        ("flat on one line", |rng, _, side| {
            Rect::new(rng.random_range(0.0..side), -0.0, side, 0.0)
        }),
    ];

fn even(rng: &mut Pcg32, side: f32) -> Rect {
    let mut place = || rng.random_range(-0.5..0.5) * side;
    Rect::new(place(), place(), rng.random_range(4.0..16.0), rng.random_range(4.0..16.0))
}

fn row(rng: &mut Pcg32, side: f32) -> Rect {
    Rect::new(rng.random_range(-0.03..0.03) * side * side, 0.0, 10.0, 10.0)
}

fn scaled(rect: Rect, factor: f32) -> Rect {
    Rect { min: rect.min * factor, size: rect.size * factor }
}

fn moved(rect: Rect, x: f32, y: f32) -> Rect {
    Rect { min: rect.min + Vec2::new(x, y), ..rect }
}

fn transposed(rect: Rect) -> Rect {
    Rect::new(rect.min.y, rect.min.x, rect.size.y, rect.size.x)
}

fn crowd(layout: Layout, count: usize, seed: u64) -> Vec<Rect> {
    let mut rng = Pcg32::seed_from_u64(seed);
    let side = 100.0 + 12.0 * (count as f32).sqrt();
    (0..count).map(|index| layout(&mut rng, index, side)).collect()
}

/// Compares the partners of every `stride`th box with a test against all the others.
fn assert_matches_brute_force(name: &str, boxes: &[Rect], pairs: &[[u32; 2]], stride: usize) {
    let mut partners = vec![Vec::new(); boxes.len()];
    for &[a, b] in pairs {
        assert!(a < b, "{name}: {a} and {b} are out of order");
        partners[a as usize].push(b as usize);
        partners[b as usize].push(a as usize);
    }
    for (a, found) in partners.iter_mut().enumerate().step_by(stride) {
        let overlapping = (0..boxes.len()).filter(|&b| b != a && boxes[a].overlaps(&boxes[b]));
        found.sort_unstable();
        assert_eq!(*found, overlapping.collect::<Vec<_>>(), "{name}: box {a} of {}", boxes.len());
    }
}

#[test]
fn one_finder_matches_brute_force_on_every_layout() {
    let mut finder = PairFinder::new();
    for (seed, count) in (0..).zip([2500, 0, 1, 2, 10, 16, 17, 100, 768, 769]) {
        for &(name, layout) in LAYOUTS {
            let boxes = crowd(layout, count, seed);
            assert_matches_brute_force(name, &boxes, finder.find(&boxes).unwrap(), 1);
        }
    }
}

#[test]
fn blends_of_layouts_match_brute_force() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut finder = PairFinder::new();
    for seed in 0..60 {
        let mut boxes = Vec::new();
        for _ in 0..3 {
            let (_, layout) = LAYOUTS[rng.random_range(0..LAYOUTS.len())];
            boxes.extend(crowd(layout, rng.random_range(0..1500), seed));
        }
        assert_matches_brute_force("blend", &boxes, finder.find(&boxes).unwrap(), 11);
    }
}

#[test]
fn large_crowds_are_right_and_in_one_order_on_any_workers() {
    let mut workers = Workers::with_threads(2).unwrap().at_each_simd_level();
    workers.push(Workers::with_threads(7).unwrap());
    let mut finders: Vec<_> = workers.into_iter().map(PairFinder::with_workers).collect();
    for &(name, layout) in LAYOUTS {
        let boxes = crowd(layout, 30_000, 2);
        let mut alone = PairFinder::with_workers(Workers::with_threads(1).unwrap());
        let expected = alone.find(&boxes).unwrap();
        assert_matches_brute_force(name, &boxes, expected, 149);
        for finder in &mut finders {
            assert!(finder.find(&boxes).unwrap() == expected, "{name} differs on {finder:?}");
        }
    }
}

#[test]
fn a_heap_of_equal_boxes_gives_every_pair() {
    let boxes = vec![Rect::new(3.0, 4.0, 5.0, 6.0); 1000];
    assert_matches_brute_force("heap", &boxes, PairFinder::new().find(&boxes).unwrap(), 1);
}

#[test]
fn memory_follows_boxes_plus_pairs_and_is_reused() {
    for &(name, layout) in LAYOUTS {
        let boxes = crowd(layout, 30_000, 3);
        let mut finder = PairFinder::with_workers(Workers::with_threads(1).unwrap());
        let mut pairs = 0;
        let first = allocation_counter::measure(|| pairs = finder.find(&boxes).unwrap().len());
        let allowed = 200 * boxes.len() + 32 * pairs;
        assert!(first.bytes_max <= allowed as u64, "{name}: {} bytes", first.bytes_max);
        // Buffers trade places, so the second call may still grow one.
        finder.find(&boxes).unwrap();
        let steady = allocation_counter::measure(|| drop(finder.find(&boxes)));
        assert_eq!(steady.count_total, 0, "{name}");
    }
}

#[test]
fn an_unsound_box_is_named_and_the_finder_still_works() {
    let unsound = [
        Rect::new(f32::NAN, 0.0, 1.0, 1.0),
        Rect::new(0.0, 0.0, 1.0, f32::NAN),
        Rect::new(0.0, f32::NEG_INFINITY, 1.0, f32::INFINITY),
        Rect::new(0.0, 0.0, f32::INFINITY, 1.0),
        Rect::new(f32::MAX, 0.0, f32::MAX, 1.0),
        Rect::new(0.0, 0.0, -1.0, 1.0),
        Rect::new(0.0, 0.0, 1.0, -1e6),
    ];
    let mut finder = PairFinder::new();
    for count in [10, 20_000] {
        let sound = crowd(LAYOUTS[0].1, count, 4);
        let expected = finder.find(&sound).unwrap().to_vec();
        for rect in unsound {
            let mut boxes = sound.clone();
            boxes[7..].iter_mut().step_by(2).for_each(|spoilt| *spoilt = rect);
            let message = finder.find(&boxes).unwrap_err().to_string();
            assert!(message.contains("no negative size; box 7 is ["), "{message}");
        }
        assert_eq!(finder.find(&sound).unwrap(), expected);
    }
}
