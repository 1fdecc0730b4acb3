//! Every overlapping pair among moving boxes, about one and a half to a box.

use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "pairs",
    about: "the overlapping pairs among moving boxes of 4 to 16 px",
    item: "box",
    sizes: &[100_000, 10_000, 1_000_000],
    variants: &["even sizes", MIXED],
    peers: &[BROCCOLI, "parry2d 0.31"],
    goal: Goal::Faster(2.5),
    rounds: 12,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

const MIXED: &str = "1% are 50 times larger";
const BROCCOLI: &str = "broccoli 6.3";
/// Timing starts here, when a tree that is kept between steps has had to follow its boxes.
const FIRST_STEP: u32 = 300;
const STEPS_PER_ROUND: usize = 3;

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    match peers.iter().find(|&peer| peer != ours) {
        Some(peer) => Err(format!("ressort found {ours}, a peer {peer}")),
        None => Ok(format!("the same pairs in every step, {} in the last", ours["last"])),
    }
}

/// x, y, width and height.
type Area = [f32; 4];

/// Boxes that fly straight and bounce off the sides of a square.
struct Swarm {
    side: f64,
    starts: Vec<Area>,
    velocities: Vec<[f32; 2]>,
}

impl Swarm {
    fn new(case: &Case) -> Self {
        let mut rng = case.rng();
        let mixed = case.variant == MIXED;
        let area_per_box = if mixed { 1870.0 } else { 133.0 };
        let side = (area_per_box * case.size as f64).sqrt();
        let (mut starts, mut velocities) = (Vec::new(), Vec::new());
        for index in 0..case.size {
            let scale = if mixed && index % 100 == 0 { 50.0 } else { 1.0 };
            let [x, y] = [(); 2].map(|()| rng.random_range(0.0..side as f32));
            let [width, height] = [(); 2].map(|()| scale * rng.random_range(4.0..16.0));
            starts.push([x, y, width, height]);
            velocities.push([(); 2].map(|()| rng.random_range(-1.0..1.0)));
        }
        Self { side, starts, velocities }
    }

    fn at(&self, step: u32) -> impl Iterator<Item = Area> {
        let fly = move |start: f32, speed: f32| {
            let free = (f64::from(start) + f64::from(speed) * f64::from(step)).abs();
            free.min(2.0 * self.side - free) as f32
        };
        let moving = self.starts.iter().zip(&self.velocities);
        moving.map(move |(&[x, y, w, h], &[vx, vy])| [fly(x, vx), fly(y, vy), w, h])
    }
}

trait Finder {
    /// Takes the boxes in the finder's own type. This is not timed.
    fn load(&mut self, boxes: &[Area]);
    fn find(&mut self) -> &[[u32; 2]];
    /// Whether boxes that only touch are reported too. Those are dropped, outside the timing.
    const REPORTS_TOUCHES: bool;
}

struct Run<F> {
    finder: F,
    swarm: Swarm,
    step: u32,
    last_count: usize,
    checksum: u64,
}

impl<F: Finder + 'static> Run<F> {
    fn start(finder: F, swarm: Swarm) -> Box<dyn Trial> {
        Box::new(Self { finder, swarm, step: FIRST_STEP, last_count: 0, checksum: 0 })
    }
}

impl<F: Finder> Trial for Run<F> {
    fn round(&mut self, clock: &mut Clock) {
        for _ in 0..STEPS_PER_ROUND {
            let boxes: Vec<Area> = self.swarm.at(self.step).collect();
            self.finder.load(&boxes);
            let pairs = clock.time(boxes.len(), || self.finder.find());
            self.last_count = 0;
            for &[a, b] in pairs {
                if !F::REPORTS_TOUCHES || overlap(boxes[a as usize], boxes[b as usize]) {
                    self.last_count += 1;
                    self.checksum = self.checksum.wrapping_add(scramble(a.min(b), a.max(b)));
                }
            }
            self.step += 1;
        }
    }

    fn answer(&mut self) -> Value {
        json!({ "last": self.last_count, "checksum": self.checksum })
    }
}

fn overlap(a: Area, b: Area) -> bool {
    (0..2).all(|axis| a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2])
}

/// Summed, these tell sets of pairs apart in any order.
fn scramble(a: u32, b: u32) -> u64 {
    let mixed = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use ressort::{PairFinder, Rect};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let finder = PairFinder::with_workers(case.workers());
        Run::start(Ours { finder, boxes: Vec::new() }, Swarm::new(case))
    }

    struct Ours {
        finder: PairFinder,
        boxes: Vec<Rect>,
    }

    impl Finder for Ours {
        const REPORTS_TOUCHES: bool = false;

        fn load(&mut self, boxes: &[Area]) {
            self.boxes.clear();
            self.boxes.extend(boxes.iter().copied().map(Rect::from));
        }

        fn find(&mut self) -> &[[u32; 2]] {
            self.finder.find(&self.boxes).expect("the boxes are sound")
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use parry2d::bounding_volume::Aabb;
    use parry2d::math::Vector;
    use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let swarm = Swarm::new(case);
        if case.contender == BROCCOLI {
            Run::start(Broccoli::new(case.size), swarm)
        } else {
            Run::start(Parry::following(&swarm), swarm)
        }
    }

    /// Builds its tree afresh each step. The boxes stay in the order that the last build left
    /// them in, which makes the next one faster.
    struct Broccoli {
        boxes: Vec<(broccoli::axgeom::Rect<f32>, u32)>,
        pairs: Vec<[u32; 2]>,
    }

    impl Broccoli {
        fn new(count: usize) -> Self {
            let boxes = (0..count as u32).map(|index| (broccoli::rect(0.0, 0.0, 0.0, 0.0), index));
            Self { boxes: boxes.collect(), pairs: Vec::new() }
        }
    }

    impl Finder for Broccoli {
        const REPORTS_TOUCHES: bool = true;

        fn load(&mut self, boxes: &[Area]) {
            for (rect, index) in &mut self.boxes {
                let [x, y, width, height] = boxes[*index as usize];
                *rect = broccoli::rect(x, x + width, y, y + height);
            }
        }

        fn find(&mut self) -> &[[u32; 2]] {
            self.pairs.clear();
            let mut tree = broccoli::Tree::new(&mut self.boxes);
            tree.find_colliding_pairs(|a, b| self.pairs.push([a.1, b.1]));
            &self.pairs
        }
    }

    /// Keeps its tree, and refits and improves it each step.
    #[derive(Default)]
    struct Parry {
        tree: Bvh,
        workspace: BvhWorkspace,
        boxes: Vec<Aabb>,
        pairs: Vec<[u32; 2]>,
    }

    impl Parry {
        fn following(swarm: &Swarm) -> Self {
            let mut parry = Self::default();
            parry.load(&swarm.starts);
            parry.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &parry.boxes);
            for step in 1..FIRST_STEP {
                parry.load(&swarm.at(step).collect::<Vec<_>>());
                parry.refit();
            }
            parry
        }

        fn refit(&mut self) {
            for (aabb, index) in self.boxes.iter().zip(0..) {
                self.tree.insert_or_update_partially(*aabb, index, 0.0);
            }
            self.tree.optimize_incremental(&mut self.workspace);
            self.tree.refit(&mut self.workspace);
        }
    }

    impl Finder for Parry {
        const REPORTS_TOUCHES: bool = true;

        fn load(&mut self, boxes: &[Area]) {
            let aabb =
                |&[x, y, w, h]: &Area| Aabb::new(Vector::new(x, y), Vector::new(x + w, y + h));
            self.boxes.clear();
            self.boxes.extend(boxes.iter().map(aabb));
        }

        fn find(&mut self) -> &[[u32; 2]] {
            self.refit();
            self.pairs.clear();
            let mut report = |a, b| self.pairs.push([a, b]);
            self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut report);
            &self.pairs
        }
    }
}
