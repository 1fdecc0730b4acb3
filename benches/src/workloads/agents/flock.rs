//! Boids in a wrapping square, each heeding all of its twenty or so neighbours.
//!
//! The baseline is what a careful programmer writes by hand: the same rules in a scalar loop with
//! no branch, over arrays that a counting sort keeps in the order of their cells.

use crate::harness::{Case, Goal, Value, Verdict, Workload};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "flock",
    about: "boids with about 20 neighbours each in a wrapping square, a whole step",
    item: "boid",
    sizes: &[100_000, 10_000, 1_000_000],
    variants: &["step"],
    peers: &["scalar grid"],
    goal: Goal::Faster(2.5),
    rounds: 20,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

const RADIUS: f32 = 40.0;
const NEIGHBOURS: f32 = 20.0;
/// The ticks that are timed in a round. It starts afresh, with one more that is not.
const TICKS: usize = 4;
/// The boids whose velocities are compared.
const SAMPLE: usize = 2000;

/// An answer lists velocities. A neighbour on the very rim counts or not by rounding, so a few differ.
fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let velocities = |answer: &Value| serde_json::from_value::<Vec<[f32; 2]>>(answer.clone());
    let ours = velocities(ours).map_err(|error| error.to_string())?;
    let mut least = 1.0f64;
    for peer in peers {
        let peer = velocities(peer).map_err(|error| error.to_string())?;
        let agree =
            |(a, b): &(&[f32; 2], &[f32; 2])| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 0.1;
        least = least.min(ours.iter().zip(&peer).filter(agree).count() as f64 / ours.len() as f64);
    }
    let words = format!("{:.1}% of velocities within 0.1 px/s of the baseline's", 100.0 * least);
    if least >= 0.98 { Ok(words) } else { Err(words) }
}

/// The side of the square, and each boid's position and velocity.
fn input(case: &Case) -> (f32, Vec<[f32; 4]>) {
    let side = RADIUS * (case.size as f32 * std::f32::consts::PI / NEIGHBOURS).sqrt();
    let (mut rng, ranges) = (case.rng(), [0.0..side, 0.0..side, -90.0..90.0, -90.0..90.0]);
    (side, (0..case.size).map(|_| ranges.clone().map(|range| rng.random_range(range))).collect())
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use crate::harness::{Clock, Trial, json};
    use ressort::{Edge, FlockDef, FlockId, Rect, Room, Snapshot, Vec2, World};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let ((side, boids), mut world) = (input(case), case.world(0.0));
        let room = Room::new(Rect::new(0.0, 0.0, side, side), Edge::Wrap);
        world.set_room(room).expect("the room is sound");
        let (positions, velocities): (Vec<_>, Vec<_>) =
            boids.iter().map(|&[x, y, vx, vy]| (Vec2::new(x, y), Vec2::new(vx, vy))).unzip();
        let flock = world.add_flock(FlockDef::seeing(RADIUS), &positions, &velocities);
        Box::new(Flock {
            flock: flock.expect("the boids are sound"),
            start: world.snapshot(),
            world,
        })
    }

    struct Flock {
        world: World,
        flock: FlockId,
        start: Snapshot,
    }

    impl Trial for Flock {
        fn round(&mut self, clock: &mut Clock) {
            self.world.restore(&self.start);
            self.world.step();
            let count = self.world.particles().len();
            clock.time(TICKS * count, || self.world.steps(TICKS as u32).len());
        }

        fn answer(&mut self) -> Value {
            let boids = self.world.boids(self.flock).expect("the flock is there").take(SAMPLE);
            json!(boids.map(|(_, boid)| boid.velocity().to_array()).collect::<Vec<_>>())
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use crate::harness::{Clock, Trial, json};

    const TOP_SPEED: f32 = 120.0;
    const PERSONAL: f32 = 20.0;
    const DT: f32 = 1.0 / 60.0;

    #[derive(Clone, Copy)]
    struct Boid {
        pose: [f32; 4],
        id: u32,
    }

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (side, boids) = input(case);
        let start: Vec<_> =
            boids.into_iter().zip(0..).map(|(pose, id)| Boid { pose, id }).collect();
        let (boids, sorted, cells) = (start.clone(), start.clone(), (side / RADIUS) as usize);
        Box::new(Baseline { side, cells, start, boids, sorted, starts: Vec::new() })
    }

    struct Baseline {
        side: f32,
        cells: usize,
        start: Vec<Boid>,
        boids: Vec<Boid>,
        sorted: Vec<Boid>,
        starts: Vec<u32>,
    }

    impl Baseline {
        fn cell(&self, Boid { pose, .. }: &Boid) -> [usize; 2] {
            [0, 1].map(|axis| {
                ((pose[axis] * (self.cells as f32 / self.side)) as usize).min(self.cells - 1)
            })
        }

        fn sort(&mut self) {
            let mut starts = std::mem::take(&mut self.starts);
            starts.clear();
            starts.resize(self.cells * self.cells + 2, 0);
            for boid in &self.boids {
                let [x, y] = self.cell(boid);
                starts[y * self.cells + x + 2] += 1;
            }
            (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
            for boid in &self.boids {
                let [x, y] = self.cell(boid);
                let next = &mut starts[y * self.cells + x + 1];
                self.sorted[*next as usize] = *boid;
                *next += 1;
            }
            self.starts = starts;
        }

        /// The count, and the sums of offsets, velocities and crowding.
        fn sums(&self, boid: &Boid) -> [f32; 7] {
            let ([column, row], last) = (self.cell(boid), self.cells - 1);
            // The loop counts the boid itself.
            let mut sums = [-1.0, 0.0, 0.0, -boid.pose[2], -boid.pose[3], 0.0, 0.0];
            let beside = |cell: usize| {
                let before = if cell == 0 { (last, -self.side) } else { (cell - 1, 0.0) };
                [before, (cell, 0.0), if cell == last { (0, self.side) } else { (cell + 1, 0.0) }]
            };
            for (row, down) in beside(row) {
                let mut add = |first: usize, last: usize, across: f32| {
                    let (starts, mut run) = (&self.starts[row * self.cells..], sums);
                    let (x, y) = (boid.pose[0] - across, boid.pose[1] - down);
                    for Boid { pose, .. } in
                        &self.sorted[starts[first] as usize..starts[last + 1] as usize]
                    {
                        let (dx, dy) = (pose[0] - x, pose[1] - y);
                        let squared = dx * dx + dy * dy;
                        // A mask, since the compiler turns a choice between two floats into a branch.
                        let only = |holds: bool, value: f32| {
                            f32::from_bits(value.to_bits() & u32::from(holds).wrapping_neg())
                        };
                        let seen = only(squared < RADIUS * RADIUS, 1.0);
                        let near = 1.0 / (squared + 1e-9) - 1.0 / (PERSONAL * PERSONAL);
                        let near = only(near > 0.0, near);
                        let [count, x, y, vx, vy, cx, cy] = run;
                        run = [
                            count + seen,
                            x + seen * dx,
                            y + seen * dy,
                            vx + seen * pose[2],
                            vy + seen * pose[3],
                            cx + near * dx,
                            cy + near * dy,
                        ];
                    }
                    sums = run;
                };
                if column > 0 && column < last {
                    add(column - 1, column + 1, 0.0);
                } else {
                    beside(column).into_iter().for_each(|(cell, across)| add(cell, cell, across));
                }
            }
            sums
        }

        fn step(&mut self) {
            self.sort();
            let length = |[x, y]: [f32; 2]| (x * x + y * y).sqrt();
            for index in 0..self.sorted.len() {
                let Boid { pose, id } = self.sorted[index];
                let (sums, speed) = (self.sums(&self.sorted[index]), length([pose[2], pose[3]]));
                let urge = [0, 1].map(|axis| {
                    let (own, share) = (pose[2 + axis], 1.0 / sums[0].max(1.0));
                    (sums[3 + axis] - own * sums[0]) * share / TOP_SPEED
                        + sums[1 + axis] * share * (0.25 / RADIUS)
                        - sums[5 + axis] * (0.125 * PERSONAL)
                        + own * (1.0 / speed - 1.0 / TOP_SPEED) * 0.125
                });
                let push = 4.0 * TOP_SPEED * DT / length(urge).max(1.0);
                let velocity = [0, 1].map(|axis| pose[2 + axis] + urge[axis] * push);
                let scale = length(velocity).clamp(0.5 * TOP_SPEED, TOP_SPEED) / length(velocity);
                let [vx, vy] = velocity.map(|speed| speed * scale);
                let wrap =
                    |at: f32| at + self.side * (f32::from(at < 0.0) - f32::from(at > self.side));
                self.boids[index] =
                    Boid { pose: [wrap(pose[0] + vx * DT), wrap(pose[1] + vy * DT), vx, vy], id };
            }
        }
    }

    impl Trial for Baseline {
        fn round(&mut self, clock: &mut Clock) {
            self.boids.clone_from(&self.start);
            self.step();
            clock.time(TICKS * self.boids.len(), || (0..TICKS).for_each(|_| self.step()));
        }

        fn answer(&mut self) -> Value {
            self.boids.sort_by_key(|boid| boid.id);
            json!(
                self.boids
                    .iter()
                    .take(SAMPLE)
                    .map(|it| [it.pose[2], it.pose[3]])
                    .collect::<Vec<_>>()
            )
        }
    }
}

#[test]
fn other_velocities_fail() {
    let ours = serde_json::json!([[60.0, 0.0], [0.0, 60.0]]);
    assert!(judge(&ours, std::slice::from_ref(&ours)).is_ok());
    assert!(judge(&ours, &[serde_json::json!([[60.0, 0.0], [1.0, 60.0]])]).is_err());
}
