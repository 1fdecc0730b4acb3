//! Mutual gravity: 1/r² in the plane, with no softening.
//!
//! Ressort is timed over a whole step, and the peer over its accelerations alone. Both are checked
//! against a direct sum in `f64`, body by body.

use crate::harness::{Case, Goal, Value, Verdict, Workload, json};
use rand::RngExt;

pub const ALL: &[Workload] = &[MANY, FEW, EXACT];

const MANY: Workload = Workload {
    name: "nbody",
    about: "bodies that all pull each other, in a uniform disc and in a Plummer cluster",
    item: "body",
    sizes: &[100_000, 10_000, 1_000_000],
    variants: &["disc", "plummer"],
    peers: &["particular 0.7 Barnes-Hut"],
    goal: Goal::Faster(8.0),
    rounds: 6,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| ours::start(case, ressort::MutualGravity::default().tolerance),
    #[cfg(feature = "peers")]
    peer: Some(peer::start),
};

const FEW: Workload = Workload {
    name: "nbody-small",
    about: "the same, few enough for the peer to sum every pair",
    sizes: &[4096, 410, 40_960],
    peers: &["particular 0.7 SIMD"],
    goal: Goal::Faster(2.0),
    rounds: 20,
    ..MANY
};

const EXACT: Workload = Workload {
    name: "nbody-exact",
    about: "the same, with ressort summing every pair too",
    sizes: &[4096],
    goal: Goal::Faster(1.0),
    #[cfg(feature = "ours")]
    ours: |case| ours::start(case, 0.0),
    ..FEW
};

/// The bodies whose pull is checked.
const CHECKED: usize = 400;
/// A round has at least this many bodies' worth of work.
const ROUND_BODIES: usize = 20_000;

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let percent = |answer: &Value| 100.0 * answer["error"].as_f64().unwrap_or(f64::NAN);
    let theirs: String = peers.iter().map(|it| format!(" (peer {:.2}%)", percent(it))).collect();
    let words = format!("RMS error {:.2}%{theirs}", percent(ours));
    if percent(ours) <= 1.0 { Ok(words) } else { Err(words) }
}

/// Places and masses.
fn bodies(case: &Case) -> Vec<([f32; 2], f32)> {
    let mut rng = case.rng();
    let body = |_| {
        let share: f32 = rng.random();
        let radius = match &*case.variant {
            "disc" => 1000.0 * share.sqrt(),
            _ => 100.0 * (share / (1.0 - share)).sqrt(),
        };
        let angle = rng.random_range(0.0..std::f64::consts::TAU);
        #[allow(clippy::disallowed_methods)]
        let (sin, cos) = angle.sin_cos();
        ([radius * cos as f32, radius * sin as f32], rng.random_range(0.5..1.5))
    };
    (0..case.size).map(body).collect()
}

/// The root mean square of each body's error as a share of its own pull, where G is 1.
fn error(bodies: &[([f32; 2], f32)], found: impl Fn(usize) -> [f32; 2]) -> Value {
    let squares = (0..CHECKED).map(|sample| sample * bodies.len() / CHECKED).map(|index| {
        let (own, mut pull) = (bodies[index].0.map(f64::from), [0.0; 2]);
        for &(at, mass) in bodies {
            let (x, y) = (f64::from(at[0]) - own[0], f64::from(at[1]) - own[1]);
            let squared = x * x + y * y;
            let scale =
                if squared > 0.0 { f64::from(mass) / (squared * squared.sqrt()) } else { 0.0 };
            pull = [pull[0] + x * scale, pull[1] + y * scale];
        }
        let [x, y] = [0, 1].map(|axis| f64::from(found(index)[axis]) - pull[axis]);
        (x * x + y * y) / (pull[0] * pull[0] + pull[1] * pull[1])
    });
    json!({ "error": (squares.sum::<f64>() / CHECKED as f64).sqrt() })
}

#[cfg(feature = "ours")]
mod ours {
    use crate::harness::{Case, Clock, Trial, Value};
    use ressort::{MutualGravity, ParticleDef, World};

    /// So weak that the bodies keep the shape that the peer is timed on. No step is the cheaper for
    /// it: each builds its tree from nothing.
    const STRENGTH: f32 = 1e-6;

    pub fn start(case: &Case, tolerance: f32) -> Box<dyn Trial> {
        let (bodies, mut world) = (super::bodies(case), case.world(0.0));
        let gravity =
            MutualGravity { tolerance, softening: Some(0.0), ..MutualGravity::new(STRENGTH) };
        world.set_mutual_gravity(gravity).expect("the settings are sound");
        let defs = bodies.iter().map(|&(at, mass)| ParticleDef {
            mass,
            solid: false,
            ..ParticleDef::at(at)
        });
        let ids = world.add_particles(defs).expect("the particles are sound").to_vec();
        world.step();
        let answer = super::error(&bodies, |index| {
            let velocity = world.particle(ids[index]).expect("none is removed").velocity();
            (velocity * world.rate() as f32 / STRENGTH).into()
        });
        Box::new(Ours { world, answer })
    }

    struct Ours {
        world: World,
        answer: Value,
    }

    impl Trial for Ours {
        fn round(&mut self, clock: &mut Clock) {
            let count = self.world.particles().len();
            let ticks = super::ROUND_BODIES.div_ceil(count);
            clock.time(ticks * count, || self.world.steps(ticks as u32).len());
        }

        fn answer(&mut self) -> Value {
            self.answer.clone()
        }
    }
}

#[cfg(feature = "peers")]
mod peer {
    use crate::harness::{Case, Clock, Trial, Value};
    use particular::math::Vec2;
    use particular::prelude::*;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let bodies = super::bodies(case);
        let masses = bodies.iter().map(|&(at, mass)| PointMass::new(at.into(), mass)).collect();
        let by_tree = case.contender.ends_with("Barnes-Hut");
        Box::new(Peer { bodies, masses, by_tree, pulls: Vec::new() })
    }

    struct Peer {
        bodies: Vec<([f32; 2], f32)>,
        masses: Vec<PointMass<Vec2, f32>>,
        by_tree: bool,
        pulls: Vec<Vec2>,
    }

    impl Trial for Peer {
        fn round(&mut self, clock: &mut Clock) {
            let masses = &self.masses[..];
            for _ in 0..super::ROUND_BODIES.div_ceil(masses.len()) {
                self.pulls = clock.time(masses.len(), || match self.by_tree {
                    true => sequential::BarnesHut { theta: 0.5 }
                        .compute(ParticleSystem::with(masses, &ParticleTree::from(masses))),
                    false => sequential::BruteForceSIMD::<8>
                        .compute(ParticleSystem::with(masses, masses)),
                });
            }
        }

        fn answer(&mut self) -> Value {
            super::error(&self.bodies, |index| self.pulls[index].into())
        }
    }
}
