//! A square of masses hangs from its top row. It is built link by link, as any graph would be.

use super::{Point, Run, distance, number, verdict};
use crate::harness::{Case, Goal, Value, Verdict, Workload, json};

pub const WORKLOAD: Workload = Workload {
    name: "cloth",
    about: "a square of 1 kg masses, 0.1 m apart, hangs from its top row; nothing sleeps",
    item: "mass",
    sizes: &[10_000, 1_024, 99_856],
    variants: &["hanging", "swinging"],
    peers: &["rapier2d 0.36"],
    goal: Goal::Faster(10.0),
    rounds: 2,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Box::new(run(case, ours)),
    #[cfg(feature = "peers")]
    peer: Some(|case| Box::new(run(case, rapier))),
};

const GRAVITY: f32 = 9.81;
const SPACING: f32 = 0.1;

fn run<S>(case: &Case, build: fn(&Case) -> S) -> Run<S> {
    Run { case: case.clone(), steps: 180, build, measure, answer: json!({ "stretch": 0.0 }) }
}

/// One that is to swing starts sheared by 20°.
fn starts(case: &Case) -> Vec<Point> {
    let (side, lean) = (case.size.isqrt(), if case.variant == "hanging" { 0.0 } else { 20f32 });
    let (sin, cos) = libm::sincosf(lean.to_radians());
    let place = |at: usize| {
        let [x, y] = [at % side, at / side].map(|it| it as f32 * SPACING);
        [x + y * sin, -y * cos]
    };
    (0..case.size).map(place).collect()
}

fn links(case: &Case) -> impl Iterator<Item = [usize; 2]> {
    let side = case.size.isqrt();
    (0..case.size).flat_map(move |at| {
        let before = [(at % side > 0).then(|| at - 1), at.checked_sub(side)];
        before.into_iter().flatten().map(move |other| [other, at])
    })
}

/// The most that any link is stretched, at any step.
fn measure(case: &Case, _: usize, now: &[Point], _: &[Point], answer: &mut Value) {
    let longest = links(case).map(|[a, b]| distance(now[a], now[b])).fold(0.0, f32::max);
    let stretch = f64::from(longest / SPACING - 1.0);
    *answer = json!({ "stretch": stretch.max(number(answer, "stretch")), "last": stretch });
}

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    verdict(number(ours, "stretch") <= 0.023, ours, peers, |it| {
        let [worst, last] = ["stretch", "last"].map(|key| 100.0 * number(it, key));
        format!("worst link stretched {worst:.2}%, {last:.2}% at the end")
    })
}

#[cfg(feature = "ours")]
fn ours(case: &Case) -> ressort::World {
    use ressort::{LinkKind, ParticleDef};
    let mut world = super::ours::world(case, GRAVITY, &[]);
    let mass = |at| ParticleDef { radius: 0.02, solid: false, ..ParticleDef::at(at) };
    let ids =
        world.add_particles(starts(case).into_iter().map(mass)).expect("sound masses").to_vec();
    for [a, b] in links(case) {
        world.add_link(ids[a], ids[b], LinkKind::Rod).expect("a sound link");
    }
    for &id in &ids[..case.size.isqrt()] {
        world.pin(id).expect("a sound pin");
    }
    world
}

#[cfg(feature = "peers")]
fn rapier(case: &Case) -> rapier2d::prelude::PhysicsWorld {
    use rapier2d::prelude::*;
    let mut world = super::rapier::world(GRAVITY, &[]);
    world.integration_parameters.num_solver_iterations = 16;
    let cloth = SoftBodyBuilder::new(starts(case).into_iter().map(Into::into).collect())
        .edges(links(case).map(|ends| ends.map(|end| end as u32)).collect())
        .particle_mass(1.0)
        .pinned_particles(0..case.size.isqrt() as u32)
        .softness(SpringCoefficients::new(1000.0, 1.0))
        .no_surface_collider()
        .can_sleep(false);
    world.insert_soft_body(cloth);
    world
}
