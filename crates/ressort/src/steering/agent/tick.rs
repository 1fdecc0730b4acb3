//! What agents do in a tick: decide before anything moves, and take stock after.

use super::journey::Guide;
use super::wish::Wisher;
use super::{Brief, Crowd, Groups, Memory, Mind, Progress};
use crate::event::Event;
use crate::geometry::Bounds;
use crate::handle::{Body, CharacterId};
use crate::report::Reports;
use crate::steering::avoidance::{Avoidance, Figure};
use crate::steering::navigation::{Goal, Uncharted};
use crate::steering::walls::Walls;
use crate::steering::{Bodies, Driven, Pose, Scenery};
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
    /// The seats, briefs and gaits hold, since no agent has changed and no body has been removed.
    pub briefed: bool,
    /// The index of each agent among the particles.
    seats: Vec<u32>,
    pub briefs: Vec<Brief>,
    /// The agents that have no seat, by index.
    characters: Vec<(usize, CharacterId)>,
    avoidance: Avoidance,
    /// The new signs are still in `avoidance`. The review takes them, which spares a pass over
    /// the memories.
    signs_wait: bool,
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
        let Workings { briefed, seats, briefs, characters, avoidance, .. } = &mut self.scratch.0;
        if !std::mem::replace(briefed, true) {
            seats.clear();
            seats.extend(self.minds.iter().map(|mind| match mind.body {
                Body::Particle(id) => bodies.seat(id).unwrap_or(NO_SEAT),
                Body::Character(_) => NO_SEAT,
            }));
            briefs.clear();
            briefs.extend(self.minds.iter().map(Brief::of));
            characters.clear();
            for (index, mind) in self.minds.iter().enumerate() {
                if let Body::Character(id) = mind.body {
                    characters.push((index, id));
                }
            }
            avoidance.enrol(self.minds.iter().map(|mind| mind.gait(dt)));
        }
    }

    /// The index of each agent among the particles. That of a character is past the last.
    pub fn seats(&mut self, bodies: &impl Bodies, dt: f32) -> &[u32] {
        self.brief(bodies, dt);
        &self.scratch.0.seats
    }

    /// It must be called before any agent takes another index.
    pub(super) fn take_signs(&mut self) {
        let Workings { avoidance, signs_wait, .. } = &mut self.scratch.0;
        if std::mem::take(signs_wait) {
            take_signs(avoidance, 0, &mut self.memories);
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
        self.groups.age(scenery.dt, |group| self.atlas.doubt(group));
        if self.minds.is_empty() {
            return 0;
        }
        self.brief(bodies, scenery.dt);
        let mut aloof = self.plan(bodies, scenery, reports);
        let Workings { seats, avoidance, signs_wait, .. } = &mut self.scratch.0;
        bodies.each_character(|body, pose, radius| {
            if self.roll.get(body).is_none() {
                avoidance.add_bystander(pose, radius);
            }
        });
        avoidance.resolve(scenery);
        *signs_wait = true;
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
        let Scenery { terrain, dt, workers, .. } = scenery;
        let Workings { seats, briefs, avoidance, .. } = &mut scratch.0;
        let figures = avoidance.begin();
        let edited = terrain.changed != Bounds::EMPTY
            || terrain.solids.has_movers() && scenery.ticks.is_multiple_of(64);
        let guide = Guide { terrain, atlas, gatherings, edited, dt };
        let agents = minds.chunks(JOB).zip(seats.chunks(JOB)).zip(memories.chunks_mut(JOB));
        let jobs = agents.zip(figures.chunks_mut(JOB)).enumerate();
        let (aloof, first_lost) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        reports.run(workers, jobs, |(job, (((minds, seats), memories), figures)), report| {
            let (agents, mut count) = (minds.iter().zip(seats).zip(memories), 0);
            for (at, (((mind, &seat), memory), figure)) in agents.zip(figures).enumerate() {
                let (index, pose) = (job * JOB + at, pose_of(mind, seat, bodies));
                let brief = &briefs[index];
                count += usize::from(brief.avoid && is_solid(seat, bodies));
                if memory.journey.is_due(mind, brief, pose.position, &guide) {
                    match look((mind, brief), memory, (pose.position, bodies), groups, &guide) {
                        Ok(event) => report.events.extend(event),
                        Err(_) => {
                            memory.is_lost = true;
                            first_lost.fetch_min(index, Relaxed);
                            continue;
                        }
                    }
                }
                *figure =
                    Wisher { mind, brief, pose, bodies, scenery: &scenery }.plan(index, memory);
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
                    look((mind, &briefs[index]), memory, (pose.position, bodies), groups, &guide)
                }));
                let wisher =
                    Wisher { mind, brief: &briefs[index], pose, bodies, scenery: &scenery };
                figures[index] = wisher.plan(index, memory);
            }
        }
        aloof.into_inner()
    }

    /// Gives every agent the velocity that was decided for it.
    pub fn drive(&self, bodies: &mut impl Driven) {
        let Workings { seats, characters, avoidance, .. } = &self.scratch.0;
        if !self.minds.is_empty() {
            avoidance.drive(seats, bodies);
            for &(index, id) in characters {
                bodies.drive_character(id, avoidance.outcome(index).0);
            }
        }
    }

    /// Finds who has arrived, and who is stuck.
    pub fn review(&mut self, bodies: &impl Bodies, scenery: Scenery, reports: &mut Reports) {
        self.brief(bodies, scenery.dt);
        let (groups, first) = (&self.groups, reports.all.events.len());
        let Workings { seats, briefs, avoidance, signs_wait, .. } = &mut self.scratch.0;
        let takes_signs = std::mem::take(signs_wait);
        let agents = self.minds.chunks(JOB).zip(seats.chunks(JOB));
        let jobs = agents.zip(self.memories.chunks_mut(JOB)).enumerate();
        reports.run(scenery.workers, jobs, |(job, ((minds, seats), memories)), report| {
            if takes_signs {
                take_signs(avoidance, job * JOB, memories);
            }
            for (at, ((mind, &seat), memory)) in minds.iter().zip(seats).zip(memories).enumerate() {
                let index = job * JOB + at;
                let position = pose_of(mind, seat, bodies).position;
                if let Some(event) =
                    review((mind, &briefs[index]), memory, position, groups, &scenery)
                {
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

/// A loop of its own, so that the scattered reads overlap.
fn take_signs(avoidance: &Avoidance, first: usize, memories: &mut [Memory]) {
    for (index, memory) in (first..).zip(memories) {
        memory.sign = avoidance.outcome(index).1;
    }
}

#[inline(never)]
fn look(
    (mind, brief): (&Mind, &Brief),
    memory: &mut Memory,
    (position, bodies): (Vec2, &impl Bodies),
    groups: &Groups,
    guide: &Guide,
) -> Result<Option<Event>, Uncharted> {
    let phase = (memory.habits.seed % 256) as f32 / 256.0;
    let keeps_apart = brief.avoid || mind.separates() || bodies.blocks_others(mind.body);
    let goal =
        if brief.follows_group { groups.goal_of(mind) } else { (None, Goal::own(brief.goal)) };
    let is_cut_off = memory.journey.look(brief, (position, phase), keeps_apart, goal, guide)?;
    Ok(if is_cut_off { Some(Event::Unreachable { body: mind.body }) } else { None })
}

#[inline(always)]
fn review(
    (mind, brief): (&Mind, &Brief),
    memory: &mut Memory,
    position: Vec2,
    groups: &Groups,
    scenery: &Scenery,
) -> Option<Event> {
    let journey = &mut memory.journey;
    match journey.progress {
        Progress::Idle if brief.has_behaviours && !memory.path_done => {}
        Progress::Going | Progress::Stuck => {
            let left = journey.left_from(position);
            let may_arrive = brief.follows_group || journey.is_near_end(left, brief.radius);
            if may_arrive
                && journey.arrives(mind, (position, left), groups.goal_of(mind).1, scenery.terrain)
            {
                return Some(Event::Arrived { body: mind.body });
            }
            return journey
                .gets_stuck(brief, left, scenery.dt)
                .then_some(Event::Stuck { body: mind.body });
        }
        _ => return None,
    }
    let points = mind.path()?;
    let last = points.len() - 1;
    memory.path_done = memory.habits.waypoint as usize >= last
        && position.distance(points[last]) <= 0.25 * mind.radius;
    memory.path_done.then_some(Event::Arrived { body: mind.body })
}

impl<B: Bodies> Wisher<'_, B> {
    #[inline(always)]
    fn plan(&self, index: usize, memory: &mut Memory) -> Figure {
        let Brief { radius, party, avoid, .. } = *self.brief;
        let wish = self.wish(&memory.journey, &mut memory.habits);
        let figure = Figure::new(index, self.pose, radius, avoid.then_some(memory.sign), party);
        figure.wanting(wish.velocity, wish.rank)
    }
}
