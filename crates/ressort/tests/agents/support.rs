//! What the tests of agents share.

use crate::rig::{Point, Rig, from_above};
use glam::DVec2;
use ressort::*;

impl Rig {
    /// An agent of this radius that goes at 60 px/s.
    pub fn walker(&self, at: Point, radius: f64) -> AgentDef {
        let max_speed = Some(self.length(60.0));
        AgentDef { radius: self.length(radius), max_speed, ..AgentDef::at(self.point(at)) }
    }

    pub fn agent(&mut self, def: AgentDef) -> ParticleId {
        self.world.add_agent(def).unwrap()
    }

    pub fn send(&mut self, from: Point, to: Point, radius: f64) -> ParticleId {
        self.agent(self.walker(from, radius).with_goal(self.point(to)))
    }

    pub fn place_of(&self, body: impl Into<Body>) -> DVec2 {
        self.read_point(self.world.agent(body).unwrap().position())
    }

    pub fn pace_of(&self, body: impl Into<Body>) -> DVec2 {
        self.read_vector(self.world.agent(body).unwrap().velocity())
    }

    pub fn progress(&self, body: impl Into<Body>) -> Progress {
        self.world.agent(body).unwrap().progress()
    }
}

pub fn empty_world() -> World {
    World::new(WorldDef::default()).unwrap()
}

/// The pixels to a metre.
pub const METRE: f64 = 16.0;

/// For a long test: the fewest frames that between them are mirrored, at negative coordinates, far
/// away, in pixels, and in metres with y up.
pub fn in_four_frames(mut test: impl FnMut(&mut Rig)) {
    from_above(|rig| {
        if ["mirrored", "negative", "far", "metres"].contains(&rig.name) {
            test(rig);
        }
    });
}

/// The point this share of a turn round the origin.
pub fn on_circle(radius: f64, share: f64) -> Point {
    let (sin, cos) = libm::sincos(share * std::f64::consts::TAU);
    (radius * cos, radius * sin)
}

/// The most that any two agents overlap.
pub fn deepest_overlap(world: &World) -> f32 {
    let mut discs: Vec<_> = world.agents().map(|(_, it)| (it.position(), it.radius())).collect();
    discs.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let widest = discs.iter().map(|disc| disc.1).fold(0.0, f32::max);
    let depths = discs.iter().enumerate().flat_map(|(index, &(at, radius))| {
        let near = discs[index + 1..].iter().take_while(move |it| it.0.x - at.x < radius + widest);
        near.map(move |other| radius + other.1 - at.distance(other.0))
    });
    depths.fold(0.0, f32::max)
}

/// Whether any agent is in a wall by more than a hundredth of its radius.
pub fn any_in_a_wall(world: &World) -> bool {
    world.agents().any(|(_, agent)| {
        let core = Shape::circle(agent.position(), 0.99 * agent.radius());
        !world.query_shape(&core, Filter::WALLS).unwrap().is_empty()
    })
}

/// What came of running until everyone had arrived.
#[derive(Debug)]
pub struct Outcome {
    pub seconds: f64,
    pub overlap: f32,
}

/// Steps until every agent has arrived or left, which must be within `limit` seconds, with nobody
/// ever in a wall. `watch` sees every tick.
#[track_caller]
pub fn run_watching(world: &mut World, limit: f64, mut watch: impl FnMut(&World)) -> Outcome {
    let (start, mut overlap) = (world.ticks(), 0.0f32);
    loop {
        world.step();
        watch(world);
        let seconds = (world.ticks() - start) as f64 / world.rate();
        if world.agents().len() <= 100 || world.ticks().is_multiple_of(8) {
            overlap = overlap.max(deepest_overlap(world));
        }
        assert!(
            !world.ticks().is_multiple_of(16) || !any_in_a_wall(world),
            "in a wall at {seconds} s"
        );
        let late = || world.agents().filter(|(_, agent)| agent.progress() != Progress::Arrived);
        let Some((_, first)) = late().next() else {
            println!("{seconds:.1} s, overlap {overlap}");
            return Outcome { seconds, overlap };
        };
        let (at, progress) = (first.position(), first.progress());
        assert!(
            seconds < limit,
            "{} have not arrived; one is {progress:?} at {at}",
            late().count()
        );
    }
}

#[track_caller]
pub fn run(world: &mut World, limit: f64) -> Outcome {
    run_watching(world, limit, |_| ())
}

pub fn lattice(count: usize, columns: usize, spacing: f32) -> impl Iterator<Item = Vec2> {
    (0..count)
        .map(move |n| Vec2::new((n % columns) as f32 + 0.5, (n / columns) as f32 + 0.5) * spacing)
}
