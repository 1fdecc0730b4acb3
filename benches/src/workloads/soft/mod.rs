//! The workloads of contacts, links and soft bodies.
//!
//! A round is a whole run from the start, since falling and resting do not cost the same.

mod blobs;
mod cloth;
mod pile;
mod rollback;

use crate::harness::{BYTES, Case, Clock, Trial, Value, Workload};

pub const ALL: &[Workload] =
    &[pile::WORKLOAD, cloth::WORKLOAD, blobs::WORKLOAD, rollback::WORKLOAD];

type Point = [f32; 2];

/// One engine's world, with y up.
trait Simulation {
    fn step(&mut self);
    /// In the order in which they were given.
    fn positions(&self) -> Vec<Point>;
}

/// Runs a simulation, and shows its positions to a measure after every step.
struct Run<S> {
    case: Case,
    steps: usize,
    build: fn(&Case) -> S,
    measure: fn(case: &Case, step: usize, now: &[Point], before: &[Point], answer: &mut Value),
    answer: Value,
}

impl<S: Simulation> Trial for Run<S> {
    fn round(&mut self, clock: &mut Clock) {
        let (empty, mut simulation) = (heap(), (self.build)(&self.case));
        let mut before = simulation.positions();
        for step in 1..=self.steps {
            clock.time(self.case.size, || simulation.step());
            let now = simulation.positions();
            (self.measure)(&self.case, step, &now, &before, &mut self.answer);
            before = now;
        }
        let count = before.len();
        drop(before);
        self.answer[BYTES] = heap().zip(empty).map(|(now, empty)| (now - empty) / count).into();
    }

    fn answer(&mut self) -> Value {
        self.answer.clone()
    }
}

/// The bytes that this process has taken from the allocator, where that can be asked.
fn heap() -> Option<usize> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only reads the allocator's counters.
    return Some(unsafe { libc::mallinfo2() }).map(|it| it.uordblks + it.hblkhd);
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    None
}

fn distance(a: Point, b: Point) -> f32 {
    libm::hypotf(a[0] - b[0], a[1] - b[1])
}

fn number(answer: &Value, key: &str) -> f64 {
    answer[key].as_f64().unwrap_or(f64::NAN)
}

/// Our quality and then each peer's, as a verdict.
fn verdict(
    good: bool,
    ours: &Value,
    peers: &[Value],
    words: fn(&Value) -> String,
) -> Result<String, String> {
    let words = peers.iter().fold(words(ours), |all, peer| format!("{all}; peer: {}", words(peer)));
    if good { Ok(words) } else { Err(words) }
}

/// The centres and half sizes of the floor and walls of a bin from x = 0 to `width`.
fn bin(width: f32) -> [(Point, Point); 3] {
    let wall = [5.0, 200.0];
    [
        ([0.5 * width, -5.0], [0.5 * width + 10.0, 5.0]),
        ([-5.0, 200.0], wall),
        ([width + 5.0, 200.0], wall),
    ]
}

#[cfg(feature = "ours")]
mod ours {
    use super::{Case, Point, Simulation};
    use ressort::{Rect, Vec2, World};

    /// A world in which nothing sleeps.
    pub fn world(case: &Case, gravity: f32, boxes: &[(Point, Point)]) -> World {
        let mut world = case.world(-gravity);
        world.set_sleeping(false);
        for &(centre, half) in boxes {
            world
                .add_solid(Rect::from_centre(centre, 2.0 * Vec2::from(half)))
                .expect("the bin is sound");
        }
        world
    }

    impl Simulation for World {
        fn step(&mut self) {
            World::step(self);
        }

        fn positions(&self) -> Vec<Point> {
            self.particles().map(|(_, particle)| particle.position().into()).collect()
        }
    }
}

#[cfg(feature = "peers")]
mod rapier {
    use super::{Point, Simulation};
    use rapier2d::prelude::*;

    pub fn world(gravity: f32, boxes: &[(Point, Point)]) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -gravity);
        for &(centre, [x, y]) in boxes {
            world.insert_collider(ColliderBuilder::cuboid(x, y).translation(centre.into()), None);
        }
        world
    }

    impl Simulation for PhysicsWorld {
        fn step(&mut self) {
            PhysicsWorld::step(self);
        }

        fn positions(&self) -> Vec<Point> {
            let bodies = self.soft_bodies.iter();
            bodies.flat_map(|(_, body)| body.particle_positions()).map(Into::into).collect()
        }
    }
}
