//! Saving and restoring a pile of discs, as a game with rollback does in every frame.

use super::{Simulation, pile};
use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};

pub const WORKLOAD: Workload = Workload {
    name: "rollback",
    about: "one save and one restore of the pile, once it has fallen; a tick is run between them",
    item: "disc",
    sizes: &[10_000, 1_000, 100_000],
    variants: &["gravity 10"],
    peers: &["rapier2d 0.36 clone", "rapier2d 0.36 serde"],
    goal: Goal::Faster(10.0),
    rounds: 10,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Rewinding::start(case, pile::ours(case)),
    #[cfg(feature = "peers")]
    peer: Some(|case| Rewinding::start(case, rapier::Pile::new(case))),
};

/// By then the top row has landed.
const FALL: usize = 200;

trait Rewind: Simulation {
    type Saved;
    fn save(&self) -> Self::Saved;
    fn restore(&mut self, saved: &Self::Saved);
}

struct Rewinding<W> {
    world: W,
    discs: usize,
    exact: bool,
}

impl<W: Rewind + 'static> Rewinding<W> {
    fn start(case: &Case, mut world: W) -> Box<dyn Trial> {
        (0..FALL).for_each(|_| world.step());
        Box::new(Self { world, discs: case.size, exact: true })
    }
}

impl<W: Rewind> Trial for Rewinding<W> {
    fn round(&mut self, clock: &mut Clock) {
        let saved = clock.time(self.discs, || self.world.save());
        self.world.step();
        let first = self.world.positions();
        clock.time(0, || self.world.restore(&saved));
        self.world.step();
        self.exact &= self.world.positions() == first;
        clock.time(0, || drop(saved));
    }

    fn answer(&mut self) -> Value {
        json!(self.exact)
    }
}

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let exact = peers.iter().filter(|peer| **peer == true).count();
    let words =
        format!("the tick repeats exactly, as it does for {exact} of {} peers", peers.len());
    if *ours == true { Ok(words) } else { Err("the tick does not repeat".into()) }
}

#[cfg(feature = "ours")]
impl Rewind for ressort::World {
    type Saved = ressort::Snapshot;

    fn save(&self) -> Self::Saved {
        self.snapshot()
    }

    fn restore(&mut self, saved: &Self::Saved) {
        self.restore(saved);
    }
}

#[cfg(feature = "peers")]
mod rapier {
    use super::{Case, Rewind, Simulation, pile};
    use crate::workloads::soft::{Point, bin, rapier::world};
    use rapier2d::prelude::*;

    pub struct Pile {
        world: PhysicsWorld,
        by_serde: bool,
    }

    pub enum Saved {
        Copy(Box<PhysicsWorld>),
        Bytes(Vec<u8>),
    }

    impl Pile {
        pub fn new(case: &Case) -> Self {
            let mut world = world(10.0, &bin(pile::width(case)));
            for start in pile::starts(case) {
                let body = RigidBodyBuilder::dynamic().translation(start.into());
                let disc = ColliderBuilder::ball(pile::RADIUS).friction(pile::FRICTION);
                world.insert(body.lock_rotations().can_sleep(false), disc);
            }
            Self { world, by_serde: case.contender.ends_with("serde") }
        }
    }

    /// The parts that hold state. The pipelines are only scratch.
    fn copy(from: &PhysicsWorld, to: &mut PhysicsWorld) {
        to.islands.clone_from(&from.islands);
        to.broad_phase.clone_from(&from.broad_phase);
        to.narrow_phase.clone_from(&from.narrow_phase);
        to.bodies.clone_from(&from.bodies);
        to.colliders.clone_from(&from.colliders);
    }

    impl Simulation for Pile {
        fn step(&mut self) {
            self.world.step();
        }

        fn positions(&self) -> Vec<Point> {
            self.world.bodies.iter().map(|(_, body)| body.translation().into()).collect()
        }
    }

    impl Rewind for Pile {
        type Saved = Saved;

        fn save(&self) -> Saved {
            if self.by_serde {
                return Saved::Bytes(bincode::serialize(&self.world).expect("it is plain data"));
            }
            let mut saved = Box::default();
            copy(&self.world, &mut saved);
            Saved::Copy(saved)
        }

        fn restore(&mut self, saved: &Saved) {
            match saved {
                Saved::Copy(saved) => copy(saved, &mut self.world),
                Saved::Bytes(bytes) => {
                    self.world = bincode::deserialize(bytes).expect("it is whole")
                }
            }
        }
    }
}
