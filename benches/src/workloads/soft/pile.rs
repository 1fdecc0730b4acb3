//! Discs that do not turn fall into a bin, and lie about 80 deep.

use super::{Point, Run, bin, distance, number, verdict};
use crate::harness::{Case, Goal, Value, Verdict, Workload, json};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "pile",
    about: "discs of radius 0.5 and friction 0.3 fall into a bin for 600 steps; nothing sleeps",
    item: "disc",
    sizes: &[10_000, 1_000, 100_000],
    variants: &["gravity 10", "gravity 56"],
    peers: &["Box2D 3.2"],
    goal: Goal::Faster(3.0),
    rounds: 1,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Box::new(run(case, ours)),
    #[cfg(feature = "peers")]
    peer: Some(|case| Box::new(run(case, box2d::Pile::new))),
};

const STEPS: usize = 600;
pub(super) const RADIUS: f32 = 0.5;
pub(super) const FRICTION: f32 = 0.3;

fn run<S>(case: &Case, build: fn(&Case) -> S) -> Run<S> {
    Run { case: case.clone(), steps: STEPS, build, measure, answer: Value::Null }
}

fn gravity(case: &Case) -> f32 {
    if case.variant == "gravity 10" { 10.0 } else { 56.0 }
}

pub(super) fn width(case: &Case) -> f32 {
    1.12 * (case.size / 100) as f32
}

pub(super) fn starts(case: &Case) -> Vec<Point> {
    let (columns, mut rng) = (case.size / 100, case.rng());
    let place = |at: usize| {
        let [x, y] = [at % columns, at / columns].map(|it| 1.12 * (it as f32 + 0.5));
        [x + rng.random_range(-0.05..0.05), y]
    };
    (0..case.size).map(place).collect()
}

fn measure(case: &Case, step: usize, now: &[Point], before: &[Point], answer: &mut Value) {
    if step < STEPS {
        return;
    }
    let speeds = now.iter().zip(before).map(|(&a, &b)| 60.0 * distance(a, b));
    let (mut sorted, mut overlaps) = (now.to_vec(), Vec::new());
    sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for (at, &a) in sorted.iter().enumerate() {
        let near = sorted[at + 1..].iter().take_while(|b| b[0] - a[0] < 2.0 * RADIUS);
        let walls = [a[0], width(case) - a[0], a[1]].map(|gap| RADIUS - gap);
        let depths = near.map(|&b| 2.0 * RADIUS - distance(a, b)).chain(walls);
        overlaps.extend(depths.filter(|&depth| depth > 0.0).map(|depth| depth / RADIUS));
    }
    *answer = json!({
        "worst": overlaps.iter().copied().fold(0.0, f32::max),
        "mean": overlaps.iter().sum::<f32>() / overlaps.len().max(1) as f32,
        "speed": speeds.sum::<f32>() / now.len() as f32,
        "gravity": gravity(case),
    });
}

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let [worst, mean, speed, gravity] =
        ["worst", "mean", "speed", "gravity"].map(|it| number(ours, it));
    let apart = if gravity == 10.0 { worst <= 0.21 && mean <= 0.03 } else { worst < 0.5 };
    // At rest: slower than a fall of a fifth of a tick. The sizes that have no peer only show how
    // the cost grows, and the widest has not settled by the last step.
    verdict(apart && (peers.is_empty() || speed < gravity / 300.0), ours, peers, |it| {
        let [worst, mean, speed] = ["worst", "mean", "speed"].map(|key| number(it, key));
        format!("overlap {worst:.3} radii, mean {mean:.3}, mean speed {speed:.4}")
    })
}

#[cfg(feature = "ours")]
pub(super) fn ours(case: &Case) -> ressort::World {
    use ressort::ParticleDef;
    let mut world = super::ours::world(case, gravity(case), &bin(width(case)));
    let disc =
        |at| ParticleDef { radius: RADIUS, friction: FRICTION, bounce: 0.0, ..ParticleDef::at(at) };
    world.add_particles(starts(case).into_iter().map(disc)).expect("the discs are sound");
    world
}

#[cfg(feature = "peers")]
mod box2d {
    use super::{Case, FRICTION, Point, RADIUS, bin, gravity, starts, width};
    use crate::workloads::soft::Simulation;
    use boxdd_sys::ffi::*;

    pub struct Pile {
        world: b2WorldId,
        discs: Vec<b2BodyId>,
    }

    impl Pile {
        pub fn new(case: &Case) -> Self {
            // SAFETY: every definition starts from Box2D's default, and every id is of this world.
            unsafe {
                let gravity = b2Vec2 { x: 0.0, y: -gravity(case) };
                let world = b2CreateWorld(&b2WorldDef {
                    gravity,
                    enableSleep: false,
                    ..b2DefaultWorldDef()
                });
                let mut shape = b2DefaultShapeDef();
                shape.material.friction = FRICTION;
                let body = |[x, y]: Point, type_| {
                    let mut def =
                        b2BodyDef { type_, position: b2Pos { x, y }, ..b2DefaultBodyDef() };
                    def.motionLocks.angularZ = true;
                    b2CreateBody(world, &def)
                };
                for (centre, [x, y]) in bin(width(case)) {
                    b2CreatePolygonShape(
                        body(centre, b2BodyType_b2_staticBody),
                        &shape,
                        &b2MakeBox(x, y),
                    );
                }
                let circle = b2Circle { center: b2Vec2 { x: 0.0, y: 0.0 }, radius: RADIUS };
                let discs = starts(case).into_iter().map(|at| body(at, b2BodyType_b2_dynamicBody));
                let discs = discs.inspect(|&disc| _ = b2CreateCircleShape(disc, &shape, &circle));
                Self { world, discs: discs.collect() }
            }
        }
    }

    impl Simulation for Pile {
        fn step(&mut self) {
            // SAFETY: the world lives as long as `self`.
            unsafe { b2World_Step(self.world, 1.0 / 60.0, 4) }
        }

        fn positions(&self) -> Vec<Point> {
            // SAFETY: so do its bodies.
            let places = self.discs.iter().map(|&disc| unsafe { b2Body_GetPosition(disc) });
            places.map(|at| [at.x, at.y]).collect()
        }
    }

    impl Drop for Pile {
        fn drop(&mut self) {
            // SAFETY: nothing uses the world after this.
            unsafe { b2DestroyWorld(self.world) }
        }
    }
}
