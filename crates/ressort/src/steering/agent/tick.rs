//! What agents do in a tick: decide before anything moves, and take stock after.

use super::journey::Guide;
use super::wish::Wisher;
use super::{Crowd, Memory, Mind};
use crate::event::Event;
use crate::geometry::Bounds;
use crate::handle::Body;
use crate::steering::avoidance::{Plan, Sign};
use crate::steering::{Bodies, Pose, Scenery};
use glam::Vec2;

/// Agents to a job.
const JOB: usize = 1024;

impl Crowd {
    /// The agents that have arrived and are to be removed, one at a time.
    pub fn next_to_leave(&mut self) -> Option<Body> {
        self.leaving.pop()
    }

    /// Works out every agent's next velocity.
    pub fn decide(&mut self, bodies: &impl Bodies, scenery: Scenery, events: &mut Vec<Event>) {
        self.atlas.refresh(scenery.terrain, scenery.ticks);
        if self.minds.is_empty() {
            return;
        }
        self.navigate(bodies, scenery, events);

        let avoidance = &mut self.avoidance.0;
        avoidance.plans.resize(self.minds.len(), Plan::default());
        let agents = self.minds.chunks(JOB).zip(self.memories.chunks_mut(JOB));
        scenery.workers.run(
            agents.zip(avoidance.plans.chunks_mut(JOB)),
            |((minds, memories), plans)| {
                for ((mind, memory), plan) in minds.iter().zip(memories).zip(plans) {
                    *plan = plan_of(mind, memory, bodies, &scenery);
                }
            },
        );
        bodies.each_character(|body, pose, radius| {
            if self.roll.get(body).is_none() {
                avoidance.plans.push(Plan::of_bystander(pose, radius));
            }
        });
        avoidance.resolve(scenery);
    }

    fn navigate(&mut self, bodies: &impl Bodies, scenery: Scenery, events: &mut Vec<Event>) {
        let Scenery { terrain, dt, .. } = scenery;
        let edited = terrain.changed != Bounds::EMPTY
            || terrain.solids.has_movers() && scenery.ticks.is_multiple_of(64);
        let mut guide =
            Guide { terrain, atlas: &mut self.atlas, gatherings: &self.gatherings, edited, dt };
        for (mind, Memory { journey, habits, .. }) in self.minds.iter().zip(&mut self.memories) {
            let position = bodies.pose(mind.body).unwrap_or_default().position;
            if journey.is_due(mind, position, &guide) {
                let phase = (habits.seed % 256) as f32 / 256.0;
                events.extend(journey.look(
                    mind,
                    (position, phase),
                    self.groups.goal_of(mind),
                    &mut guide,
                ));
            }
        }
    }

    /// Visits each agent with the velocity that was decided for it.
    #[inline]
    pub fn each_decision(&mut self, mut visit: impl FnMut(Body, Vec2)) {
        if self.minds.is_empty() {
            return;
        }
        self.avoidance.0.each_outcome(|index, velocity, sign| {
            if let Some(mind) = self.minds.get(index) {
                self.memories[index].sign = sign;
                visit(mind.body, velocity);
            }
        });
    }

    /// Finds who has arrived, and who is stuck.
    pub fn review(&mut self, bodies: &impl Bodies, scenery: Scenery, events: &mut Vec<Event>) {
        for (mind, memory) in self.minds.iter().zip(&mut self.memories) {
            let position = bodies.pose(mind.body).unwrap_or_default().position;
            let (journey, goal) = (&mut memory.journey, self.groups.goal_of(mind).1);
            let mut event = journey.review(mind, position, goal, scenery.terrain, scenery.dt);
            if let Some(points) = mind.path().filter(|_| !memory.path_done && !goal.exists()) {
                let last = points.len() - 1;
                memory.path_done = memory.habits.waypoint as usize >= last
                    && position.distance(points[last]) <= 0.25 * mind.radius;
                event = memory.path_done.then_some(Event::Arrived { body: mind.body });
            }
            if let Some(Event::Arrived { body }) = event {
                let group = mind.group.and_then(|id| self.groups.get(id).ok());
                self.leaving.extend(group.is_some_and(|def| def.remove_on_arrival).then_some(body));
                journey.gathered_at.into_iter().for_each(|point| self.gatherings.join(point));
            }
            events.extend(event);
        }
    }
}

#[inline]
fn plan_of(mind: &Mind, memory: &mut Memory, bodies: &impl Bodies, scenery: &Scenery) -> Plan {
    let pose: Pose = bodies.pose(mind.body).unwrap_or_default();
    let wish = Wisher { mind, pose, bodies, scenery }.wish(&memory.journey, &mut memory.habits);
    let (personal_radius, separation) = mind.separation();
    Plan {
        pose,
        sign: if mind.avoids { memory.sign } else { Sign::insisting_on(pose.velocity) },
        wish: wish.velocity,
        rank: wish.rank,
        party: mind.party,
        radius: mind.radius,
        max_speed: mind.max_speed,
        max_acceleration: mind.max_acceleration,
        time_gap: mind.time_gap,
        jam_area: mind.jam_area,
        personal_radius,
        separation,
        avoids: mind.avoids,
        mask: mind.mask,
    }
}
