//! Pressure blobs fall into a bin, and lie about 20 deep.

use super::{Point, Run, bin, number, verdict};
use crate::harness::{Case, Goal, Value, Verdict, Workload, json};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "blobs",
    about: "pressure blobs of 24 points and radius 0.5 fall into a bin for 300 steps; nothing sleeps",
    item: "blob",
    sizes: &[500, 60, 5_000],
    variants: &["fall"],
    peers: &["rapier2d 0.36"],
    goal: Goal::Faster(4.0),
    rounds: 1,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Box::new(run(case, ours)),
    #[cfg(feature = "peers")]
    peer: Some(|case| Box::new(run(case, rapier))),
};

const GRAVITY: f32 = 10.0;
const POINTS: usize = 24;
const RADIUS: f32 = 0.5;
/// The radius of each point.
const SKIN: f32 = 0.04;
const ROWS: usize = 20;

fn run<S>(case: &Case, build: fn(&Case) -> S) -> Run<S> {
    Run { case: case.clone(), steps: 300, build, measure, answer: json!({ "tangled": 0 }) }
}

fn width(case: &Case) -> f32 {
    1.2 * (case.size / ROWS) as f32
}

fn centres(case: &Case) -> Vec<Point> {
    let (columns, mut rng) = (case.size / ROWS, case.rng());
    let place = |at: usize| {
        let [x, y] = [at % columns, at / columns].map(|it| 1.2 * (it as f32 + 0.5));
        [x + rng.random_range(-0.09..0.09), y]
    };
    (0..case.size).map(place).collect()
}

fn turn(a: Point, b: Point, c: Point) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn edges(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..POINTS).map(|at| [ring[at], ring[(at + 1) % POINTS]])
}

fn cross(first: &[Point], second: &[Point]) -> bool {
    let straddles = |[a, b]: [Point; 2], [c, d]: [Point; 2]| turn(a, b, c) * turn(a, b, d) < 0.0;
    edges(first).any(|ours| edges(second).any(|it| straddles(ours, it) && straddles(it, ours)))
}

/// Twice a second: the blobs whose outline crosses any, or that are inside out or out of the bin.
fn measure(case: &Case, step: usize, now: &[Point], _: &[Point], answer: &mut Value) {
    if !step.is_multiple_of(30) {
        return;
    }
    let rings: Vec<&[Point]> = now.chunks(POINTS).collect();
    let span = |ring: &[Point], axis: usize| {
        ring.iter().fold([f32::MAX, f32::MIN], |[lo, hi], it| [lo.min(it[axis]), hi.max(it[axis])])
    };
    let boxes: Vec<_> = rings.iter().map(|ring| [span(ring, 0), span(ring, 1)]).collect();
    let area = |ring: &[Point]| 0.5 * edges(ring).map(|[a, b]| turn(ring[0], a, b)).sum::<f32>();
    let tangled = (0..rings.len()).filter(|&a| {
        let meets = |b: usize| {
            (0..2).all(|it| boxes[a][it][0] < boxes[b][it][1] && boxes[b][it][0] < boxes[a][it][1])
        };
        let within = boxes[a][0][0] > 0.0 && boxes[a][0][1] < width(case) && boxes[a][1][0] > 0.0;
        !within
            || area(rings[a]) <= 0.0
            || (0..rings.len()).any(|b| meets(b) && cross(rings[a], rings[b]))
    });
    let whole = 0.5
        * POINTS as f32
        * (RADIUS - SKIN)
        * (RADIUS - SKIN)
        * libm::sinf(std::f32::consts::TAU / POINTS as f32);
    *answer = json!({
        "tangled": number(answer, "tangled").max(tangled.count() as f64),
        "area": rings.iter().map(|ring| area(ring) / whole).fold(f32::MAX, f32::min),
    });
}

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    verdict(number(ours, "tangled") == 0.0 && number(ours, "area") > 0.95, ours, peers, |it| {
        format!("{} tangled, least area {:.1}%", number(it, "tangled"), 100.0 * number(it, "area"))
    })
}

#[cfg(feature = "ours")]
fn ours(case: &Case) -> ressort::World {
    use ressort::{BlobDef, Matter};
    let mut world = super::ours::world(case, GRAVITY, &bin(width(case)));
    let matter = Matter { radius: Some(SKIN), friction: 0.5, ..Matter::default() };
    let blob = BlobDef { radius: RADIUS, points: POINTS as u32, matter, ..BlobDef::default() };
    for centre in centres(case) {
        world.add_blob(BlobDef { position: centre.into(), ..blob }).expect("a sound blob");
    }
    world
}

#[cfg(feature = "peers")]
fn rapier(case: &Case) -> rapier2d::prelude::PhysicsWorld {
    use rapier2d::prelude::*;
    let mut world = super::rapier::world(GRAVITY, &bin(width(case)));
    for centre in centres(case) {
        let blob = SoftBodyBuilder::disk(centre.into(), RADIUS - SKIN, POINTS);
        world.insert_soft_body(blob.particle_mass(1.0).particle_radius(SKIN).can_sleep(false));
    }
    world
}
