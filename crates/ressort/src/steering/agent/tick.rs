//! What agents do in a tick: decide before anything moves, and take stock after.

use super::journey::Guide;
use super::wish::Wisher;
use super::{Crowd, Groups, Memory, Mind};
use crate::event::Event;
use crate::geometry::Bounds;
use crate::handle::{Body, CharacterId};
use crate::report::Reports;
use crate::steering::avoidance::{Avoidance, Figure, Will};
use crate::steering::navigation::Uncharted;
use crate::steering::walls::Walls;
use crate::steering::{Bodies, Pose, Scenery};
use glam::Vec2;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Agents to a job.
const JOB: usize = 1024;
/// A character is taken to reach this many times its radius, with its corners and its next move.
const CHARACTER_REACH: f32 = 1.5;
/// The seat of an agent that is no particle.
const NO_SEAT: u32 = u32::MAX;

/// What is worked out in a tick.
#[derive(Debug, Default)]
pub(super) struct Workings {
    /// `seats` and the gaits hold, since no agent has changed and no body has been removed.
    pub briefed: bool,
    /// The index of each agent among the particles.
    seats: Vec<u32>,
    avoidance: Avoidance,
    /// What was decided for each agent.
    velocities: Vec<Vec2>,
}

#[inline(always)]
fn pose_of(mind: &Mind, seat: u32, bodies: &impl Bodies) -> Pose {
    match seat {
        NO_SEAT => bodies.pose(mind.body).unwrap_or_default(),
        seat => bodies.pose_in_seat(seat),
    }
}

#[inline(always)]
fn is_solid(seat: u32, bodies: &impl Bodies) -> bool {
    seat != NO_SEAT && bodies.is_solid(seat)
}

impl Crowd {
    fn brief(&mut self, bodies: &impl Bodies, dt: f32) {
        let Workings { briefed, seats, avoidance, .. } = &mut self.scratch.0;
        if !std::mem::replace(briefed, true) {
            seats.clear();
            seats.extend(self.minds.iter().map(|mind| match mind.body {
                Body::Particle(id) => bodies.seat(id).unwrap_or(NO_SEAT),
                Body::Character(_) => NO_SEAT,
            }));
            avoidance.enrol(self.minds.iter().map(|mind| mind.gait(dt)));
        }
    }

    /// The agents that have arrived and are to be removed, one at a time.
    pub fn next_to_leave(&mut self) -> Option<Body> {
        self.leaving.pop()
    }

    /// Works out every agent's next velocity. Gives how many are solid particles that will touch
    /// neither each other nor a character.
    pub fn decide(
        &mut self,
        bodies: &impl Bodies,
        scenery: Scenery,
        reports: &mut Reports,
    ) -> usize {
        self.atlas.refresh(scenery.terrain, scenery.ticks);
        if self.minds.is_empty() {
            return 0;
        }
        self.brief(bodies, scenery.dt);
        let mut aloof = self.plan(bodies, scenery, reports);
        let Workings { seats, avoidance, velocities, .. } = &mut self.scratch.0;
        bodies.each_character(|body, pose, radius| {
            if self.roll.get(body).is_none() {
                avoidance.add_bystander(pose, radius);
            }
        });
        avoidance.resolve(scenery);
        velocities.resize(seats.len(), Vec2::ZERO);
        let jobs = self.memories.chunks_mut(JOB).zip(velocities.chunks_mut(JOB)).enumerate();
        scenery.workers.run(jobs, |(job, (memories, velocities))| {
            for (index, (memory, velocity)) in
                (job * JOB..).zip(memories.iter_mut().zip(velocities))
            {
                (*velocity, memory.sign) = avoidance.outcome(index);
            }
        });
        let is_solid = |index| seats.get(index).is_some_and(|&seat| is_solid(seat, bodies));
        bodies.each_character(|_, Pose { position, velocity }, radius| {
            let reach = CHARACTER_REACH * (radius + velocity.length() * scenery.dt);
            if aloof > 0 && avoidance.any_near((position, reach), scenery.dt, is_solid) {
                aloof = 0;
            }
        });
        aloof
    }

    /// Has everyone look at the way if that is due, and make a wish. Gives how many are solid and avoid.
    fn plan(&mut self, bodies: &impl Bodies, scenery: Scenery, reports: &mut Reports) -> usize {
        let Self { minds, memories, groups, gatherings, atlas, scratch, .. } = self;
        let (Scenery { terrain, dt, workers, .. }, seats) = (scenery, &scratch.0.seats);
        let (figures, wills) = scratch.0.avoidance.begin();
        let edited = terrain.changed != Bounds::EMPTY
            || terrain.solids.has_movers() && scenery.ticks.is_multiple_of(64);
        let guide = Guide { terrain, atlas, gatherings, edited, dt };
        let agents = minds.chunks(JOB).zip(seats.chunks(JOB)).zip(memories.chunks_mut(JOB));
        let plans = figures.chunks_mut(JOB).zip(wills.chunks_mut(JOB));
        let (aloof, first_lost) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        reports.run(workers, agents.zip(plans).enumerate(), |(job, (agents, plans)), report| {
            let (((minds, seats), memories), (figures, wills)) = (agents, plans);
            let (agents, mut count) = (minds.iter().zip(seats).zip(memories), 0);
            let plans = figures.iter_mut().zip(wills);
            for (at, (((mind, &seat), memory), (figure, will))) in agents.zip(plans).enumerate() {
                let (index, pose) = (job * JOB + at, pose_of(mind, seat, bodies));
                count += usize::from(mind.avoid && is_solid(seat, bodies));
                if memory.journey.is_due(mind, pose.position, &guide) {
                    match look(mind, memory, pose.position, groups, &guide) {
                        Ok(event) => report.events.extend(event),
                        Err(_) => {
                            memory.is_lost = true;
                            first_lost.fetch_min(index, Relaxed);
                            continue;
                        }
                    }
                }
                (*figure, *will) =
                    Wisher { mind, pose, bodies, scenery: &scenery }.plan(index, memory);
            }
            aloof.fetch_add(count, Relaxed);
        });

        // Those for whom the atlas lacked something go again, one at a time.
        for index in first_lost.into_inner()..minds.len() {
            let (mind, memory) = (&minds[index], &mut memories[index]);
            if std::mem::take(&mut memory.is_lost) {
                let pose = pose_of(mind, seats[index], bodies);
                let walls = Walls::still(terrain, mind.mask);
                reports.all.events.extend(atlas.insist(walls, groups.goal_of(mind).1, |atlas| {
                    let guide = Guide { terrain, atlas, gatherings, edited, dt };
                    look(mind, memory, pose.position, groups, &guide)
                }));
                let wisher = Wisher { mind, pose, bodies, scenery: &scenery };
                (figures[index], wills[index]) = wisher.plan(index, memory);
            }
        }
        aloof.into_inner()
    }

    /// Visits each agent with the velocity that was decided for it: a particle by its seat, and a
    /// character by its handle.
    #[inline]
    pub fn each_decision(
        &self,
        mut particle: impl FnMut(u32, Vec2),
        mut character: impl FnMut(CharacterId, Vec2),
    ) {
        let Workings { seats, velocities, .. } = &self.scratch.0;
        for (index, (&seat, &velocity)) in
            seats.iter().zip(velocities).enumerate().take(self.minds.len())
        {
            if seat != NO_SEAT {
                particle(seat, velocity);
            } else if let Body::Character(id) = self.minds[index].body {
                character(id, velocity);
            }
        }
    }

    /// Finds who has arrived, and who is stuck.
    pub fn review(&mut self, bodies: &impl Bodies, scenery: Scenery, reports: &mut Reports) {
        self.brief(bodies, scenery.dt);
        let (groups, first) = (&self.groups, reports.all.events.len());
        let agents = self.minds.chunks(JOB).zip(self.scratch.0.seats.chunks(JOB));
        let agents = agents.zip(self.memories.chunks_mut(JOB));
        reports.run(scenery.workers, agents, |((minds, seats), memories), report| {
            for ((mind, &seat), memory) in minds.iter().zip(seats).zip(memories) {
                let position = pose_of(mind, seat, bodies).position;
                if let Some(event) = review(mind, memory, position, groups, &scenery) {
                    report.events.push(event);
                }
            }
        });
        for event in &reports.all.events[first..] {
            if let &Event::Arrived { body } = event
                && let Some(index) = self.roll.get(body)
            {
                let group = self.minds[index].group.and_then(|id| groups.get(id).ok());
                self.leaving.extend(group.is_some_and(|def| def.remove_on_arrival).then_some(body));
                let point = self.memories[index].journey.gathered_at;
                point.into_iter().for_each(|point| self.gatherings.join(point));
            }
        }
    }
}

#[inline(never)]
fn look(
    mind: &Mind,
    memory: &mut Memory,
    position: Vec2,
    groups: &Groups,
    guide: &Guide,
) -> Result<Option<Event>, Uncharted> {
    let phase = (memory.habits.seed % 256) as f32 / 256.0;
    memory.journey.look(mind, (position, phase), groups.goal_of(mind), guide)
}

#[inline(always)]
fn review(
    mind: &Mind,
    memory: &mut Memory,
    position: Vec2,
    groups: &Groups,
    scenery: &Scenery,
) -> Option<Event> {
    let goal = groups.goal_of(mind).1;
    if goal.exists() {
        return memory.journey.review(mind, position, goal, scenery.terrain, scenery.dt);
    }
    let points = mind.path().filter(|_| !memory.path_done)?;
    let last = points.len() - 1;
    memory.path_done = memory.habits.waypoint as usize >= last
        && position.distance(points[last]) <= 0.25 * mind.radius;
    memory.path_done.then_some(Event::Arrived { body: mind.body })
}

impl<B: Bodies> Wisher<'_, B> {
    #[inline(always)]
    fn plan(&self, index: usize, memory: &mut Memory) -> (Figure, Will) {
        let (mind, wish) = (self.mind, self.wish(&memory.journey, &mut memory.habits));
        let sign = mind.avoid.then_some(memory.sign);
        let figure = Figure::new(index, self.pose, mind.radius, sign, mind.party);
        (figure, Will::new(wish.velocity, wish.rank, mind.party))
    }
}
