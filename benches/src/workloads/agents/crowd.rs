//! Two blocks of people meet head-on, each making for the other's ground. A round is a second of that.

use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "crowd",
    about: "two blocks of people of radius 0.25 m meet head-on at 1.3 m/s, for 10 s",
    item: "agent",
    sizes: &[10_000, 1_000, 100_000],
    variants: &["step"],
    peers: &["dodgy_2d 0.5"],
    goal: Goal::Faster(4.0),
    rounds: 20,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

/// Blocks that are too dense to slip through each other. The variant is how far apart people stand.
pub const DENSE: Workload = Workload {
    name: "crowd-dense",
    about: "the same, standing closer, for 20 s",
    sizes: &[2_500],
    variants: &["0.8 m", "0.7 m", "0.6 m"],
    goal: Goal::Faster(3.0),
    threaded: false,
    ..WORKLOAD
};

const RADIUS: f32 = 0.25;
const SPEED: f32 = 1.3;
/// Overlap is looked for after each run of this many ticks.
const RUN: usize = 20;
const TICKS_IN_A_LAP: usize = 60;
const MOST_OVERLAP: f64 = 0.012;

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let figures =
        |it: &Value| ["overlap", "progress"].map(|key| it[key].as_f64().unwrap_or(f64::NAN));
    let describe = |[overlap, progress]: [f64; 2]| {
        format!("overlap {:.2} cm, {progress:.2} m gained", 100.0 * overlap)
    };
    let [overlap, progress] = figures(ours);
    let (mut words, mut good) =
        (describe([overlap, progress]), overlap < MOST_OVERLAP && progress > 0.0);
    for peer in peers.iter().map(figures) {
        words = format!("{words}; peer: {}", describe(peer));
        good &= progress >= peer[1];
    }
    if good { Ok(words) } else { Err(words) }
}

type Point = [f32; 2];

fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// How far apart people stand, and the ticks for which they walk.
fn setting(case: &Case) -> (f32, usize) {
    let spacing = case.variant.strip_suffix(" m").and_then(|number| number.parse().ok());
    spacing.map_or((1.0, 600), |spacing| (spacing, 1200))
}

/// Each agent's start and goal. A block is twice as wide as it is deep, and 2 m from the other.
fn input(case: &Case) -> Vec<[Point; 2]> {
    let (mut rng, rows) = (case.rng(), (case.size as f32).sqrt().round() as usize);
    let (spacing, ticks) = setting(case);
    let across = (rows / 2) as f32 * spacing + (ticks / 30) as f32;
    let shake = (0.2 * spacing).min(0.5 * spacing - RADIUS);
    let agent = |n: usize| {
        let (side, place) = (if n.is_multiple_of(2) { -1.0 } else { 1.0 }, n / 2);
        let [x, y] = [place / rows, place % rows]
            .map(|it| it as f32 * spacing + rng.random_range(-shake..shake));
        [[side * (1.0 + x), y], [side * (1.0 + x - across), y]]
    };
    (0..case.size).map(agent).collect()
}

trait Simulator {
    fn restart(&mut self);
    fn step(&mut self);
    fn positions(&self) -> Vec<Point>;
}

struct Meeting<S> {
    simulator: S,
    errands: Vec<[Point; 2]>,
    ticks: usize,
    overlap: f32,
    rounds: usize,
}

impl<S: Simulator> Trial for Meeting<S> {
    fn round(&mut self, clock: &mut Clock) {
        clock.lap = self.rounds % (self.ticks / TICKS_IN_A_LAP);
        self.rounds += 1;
        if clock.lap == 0 {
            self.simulator.restart();
        }
        for _ in 0..TICKS_IN_A_LAP / RUN {
            clock.time(RUN * self.errands.len(), || (0..RUN).for_each(|_| self.simulator.step()));
            let mut all = self.simulator.positions();
            all.sort_by(|a, b| a[0].total_cmp(&b[0]));
            for (index, &at) in all.iter().enumerate() {
                for &other in all[index + 1..].iter().take_while(|it| it[0] - at[0] < 2.0 * RADIUS)
                {
                    self.overlap = self.overlap.max(2.0 * RADIUS - distance(at, other));
                }
            }
        }
    }

    fn answer(&mut self) -> Value {
        let ends = self.simulator.positions().into_iter().zip(&self.errands);
        let gains =
            ends.map(|(at, &[start, goal])| f64::from(distance(start, goal) - distance(at, goal)));
        json!({ "overlap": self.overlap, "progress": gains.sum::<f64>() / self.errands.len() as f64 })
    }
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use ressort::{AgentDef, Snapshot, World};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (errands, mut world) = (input(case), case.world(0.0));
        for &[start, goal] in &errands {
            let def = AgentDef { radius: RADIUS, max_speed: Some(SPEED), ..AgentDef::at(start) };
            world.add_agent(def.with_goal(goal)).expect("the agent is sound");
        }
        let simulator = (world.snapshot(), world);
        Box::new(Meeting { simulator, errands, ticks: setting(case).1, overlap: 0.0, rounds: 0 })
    }

    impl Simulator for (Snapshot, World) {
        fn restart(&mut self) {
            self.1.restore(&self.0);
        }

        fn step(&mut self) {
            self.1.step();
        }

        fn positions(&self) -> Vec<Point> {
            self.1.agents().map(|(_, agent)| agent.position().into()).collect()
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
    use std::borrow::Cow;

    const NEIGHBOURS: usize = 10;
    /// The reach of the search, which holds ten neighbours at the widest spacing.
    const CELL: f32 = 2.0;
    const OPTIONS: AvoidanceOptions =
        AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 1.0, obstacle_time_horizon: 1.0 };
    const DT: f32 = 1.0 / 60.0;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let errands = input(case);
        let simulator = Dodgy { errands: errands.clone(), ..Dodgy::default() };
        Box::new(Meeting { simulator, errands, ticks: setting(case).1, overlap: 0.0, rounds: 0 })
    }

    #[derive(Default)]
    struct Dodgy {
        errands: Vec<[Point; 2]>,
        agents: Vec<Agent>,
        velocities: Vec<Vec2>,
        starts: Vec<u32>,
        sorted: Vec<(Vec2, usize)>,
    }

    impl Simulator for Dodgy {
        fn restart(&mut self) {
            let agent = |&[start, _]: &[Point; 2]| Agent {
                position: start.into(),
                velocity: Vec2::ZERO,
                radius: RADIUS,
                avoidance_responsibility: 1.0,
            };
            self.agents = self.errands.iter().map(agent).collect();
            self.velocities = vec![Vec2::ZERO; self.agents.len()];
            self.sorted = vec![(Vec2::ZERO, 0); self.agents.len()];
        }

        fn step(&mut self) {
            let Self { errands, agents, velocities, starts, sorted } = self;
            let corner =
                |pick: fn(Vec2, Vec2) -> Vec2| agents.iter().map(|it| it.position).reduce(pick);
            let min = corner(Vec2::min).unwrap_or_default() - 1.5 * CELL;
            let size = ((corner(Vec2::max).unwrap_or_default() - min) / CELL).as_uvec2() + 2;
            let cell = |at: Vec2| ((at - min) / CELL).as_uvec2().dot([1, size.x].into()) as usize;
            starts.clear();
            starts.resize((size.x * size.y) as usize + 2, 0);
            agents.iter().for_each(|agent| starts[cell(agent.position) + 2] += 1);
            (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
            for (index, agent) in agents.iter().enumerate() {
                let next = &mut starts[cell(agent.position) + 1];
                sorted[*next as usize] = (agent.position, index);
                *next += 1;
            }

            let (mut near, mut neighbours) = (Vec::new(), Vec::new());
            for &(at, index) in &*sorted {
                near.clear();
                for middle in [cell(at) - size.x as usize, cell(at), cell(at) + size.x as usize] {
                    let run = &sorted[starts[middle - 1] as usize..starts[middle + 2] as usize];
                    let run = run.iter().map(|&(other, id)| (other.distance_squared(at), id));
                    near.extend(run.filter(|&(squared, id)| squared < CELL * CELL && id != index));
                }
                if near.len() > NEIGHBOURS {
                    near.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
                }
                neighbours.clear();
                neighbours
                    .extend(near.iter().take(NEIGHBOURS).map(|it| Cow::Borrowed(&agents[it.1])));
                let wish = (Vec2::from(errands[index][1]) - at).normalize_or_zero() * SPEED;
                velocities[index] = agents[index].compute_avoiding_velocity(
                    &neighbours,
                    &[],
                    wish,
                    SPEED,
                    DT,
                    &OPTIONS,
                );
            }
            for (agent, &velocity) in agents.iter_mut().zip(&*velocities) {
                (agent.position, agent.velocity) = (agent.position + velocity * DT, velocity);
            }
        }

        fn positions(&self) -> Vec<Point> {
            self.agents.iter().map(|agent| agent.position.into()).collect()
        }
    }
}

#[test]
fn overlap_or_less_progress_fails() {
    let answer = |overlap: f64, progress: f64| json!({ "overlap": overlap, "progress": progress });
    assert!(judge(&answer(0.01, 9.0), &[answer(0.1, 9.0)]).is_ok());
    assert!(judge(&answer(0.02, 9.0), &[answer(0.1, 9.0)]).is_err());
    assert!(judge(&answer(0.0, 8.9), &[answer(0.1, 9.0)]).is_err());
}
