//! One tick of one character: its floor, its controller, its move, and the edge of the room.

use super::body::State;
use super::def::{Drive, Response};
use super::gait::Sides;
use super::travel::Actor;
use crate::event::{Event, Side};
use crate::geometry::Bounds;
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::terrain::{Edge, Obstacles, Roles, Room, Surface};
use glam::{DVec2, IVec2};

/// What a floor does to the character on it.
pub(super) struct Footing {
    pub grip: f32,
    /// The run of its belt.
    pub belt: f64,
    /// Its own velocity and its belt's.
    pub velocity: DVec2,
}

impl Footing {
    const PLAIN: Self = Self { grip: 1.0, belt: 0.0, velocity: DVec2::ZERO };
}

impl State {
    /// The move of a character with no controller.
    #[inline(always)]
    pub fn fall_freely(&mut self, pull: DVec2, max_fall: f64, up: DVec2, dt: f64) -> DVec2 {
        let mut velocity = self.velocity.as_dvec2() + pull;
        if -velocity.dot(up) > max_fall {
            velocity -= up * (velocity.dot(up) + max_fall);
        }
        self.velocity = velocity.as_vec2();
        velocity * dt
    }
}

impl Actor<'_, '_> {
    #[inline(always)]
    pub fn tick(&mut self) {
        let delta = self.decide();
        self.carry_out(delta);
    }

    /// The move that the character wants in this tick.
    #[inline(never)]
    pub fn decide(&mut self) -> DVec2 {
        let (dt, up) = (self.setting.dt, self.profile.gait.up);
        match &self.profile.drive {
            Drive::Free { pull, max_fall } => self.state.fall_freely(*pull, *max_fall, up, dt),
            Drive::Platformer(tuning) => self.run_and_jump(tuning, self.footing().grip),
            Drive::TopDown(tuning) => tuning.walk(self.state, dt as f32),
        }
    }

    #[inline(always)]
    pub fn carry_out(&mut self, delta: DVec2) {
        if self.state.floor_is_special | (self.state.drift != 0.0) {
            self.travel_with_floor(delta);
        } else {
            self.travel(delta, self.profile.def.response);
        }
        self.state.pushed = Sides::NONE;
        self.keep_to_room(self.state.previous);
    }

    /// A move between ticks.
    #[inline(always)]
    pub fn travel_now(&mut self, delta: DVec2, response: Option<Response>) {
        let start = self.state.position;
        self.travel(delta, response.unwrap_or(self.profile.def.response));
        self.keep_to_room(start);
    }

    #[inline(always)]
    pub fn footing(&self) -> Footing {
        if self.state.floor_is_special { self.special_footing() } else { Footing::PLAIN }
    }

    #[inline(never)]
    fn special_footing(&self) -> Footing {
        let (terrain, gait) = (self.scene.terrain, &self.profile.gait);
        let Some(floor) = self.state.floor.filter(|_| gait.side_view) else {
            return Footing::PLAIN;
        };
        let found = match floor.collider {
            Collider::Cell { map, cell } => {
                terrain.maps.get(map).ok().map(|map| (map.traits(cell).surface, DVec2::ZERO))
            }
            Collider::Solid(id) => {
                terrain.solids.get(id).ok().map(|solid| (solid.traits().surface, solid.shift()))
            }
            Collider::Character(_) => Some((Surface::PLAIN, self.carrier_shift())),
            _ => None,
        };
        let (surface, shift) = found.unwrap_or((Surface::PLAIN, DVec2::ZERO));
        let belt = || surface.belt(floor.normal(gait), gait.up).dot(gait.right);
        let belt = if surface.speed == 0.0 { 0.0 } else { belt() };
        Footing {
            grip: surface.friction,
            belt,
            velocity: shift * self.setting.rate + gait.right * belt,
        }
    }

    /// A belt carries the character. On leaving a floor it takes the floor's speed along, and on
    /// landing it gives that back.
    #[inline(never)]
    fn travel_with_floor(&mut self, delta: DVec2) {
        let left = self.footing();
        self.travel(
            delta + self.profile.gait.right * (left.belt * self.setting.dt),
            self.profile.def.response,
        );
        let (state, gait) = (&mut *self.state, &self.profile.gait);
        if state.memory.climbing {
            state.drift = 0.0;
        } else if state.floor.is_some() {
            let drift = std::mem::take(&mut state.drift);
            state.velocity -=
                gait.right.as_vec2() * if state.sides.has(Sides::WALLS) { 0.0 } else { drift };
        } else if left.velocity != DVec2::ZERO {
            state.drift = left.velocity.dot(gait.right) as f32;
            state.velocity += gait.right.as_vec2() * state.drift;
        } else if state.sides.has(if state.drift < 0.0 { Sides::LEFT } else { Sides::RIGHT }) {
            // A wall ahead takes what it takes of the run, which is nothing if it moves along too.
            let run = state.velocity.dot(gait.right.as_vec2());
            state.drift = state.drift.at_least(run.at_most(0.0)).at_most(run.at_least(0.0));
        }
        if state.floor.is_none() {
            state.velocity += (gait.up * left.velocity.dot(gait.up).at_least(0.0)).as_vec2();
        }
    }

    /// Wraps or reports a character whose centre has left the room since it was at `start`.
    #[inline(always)]
    fn keep_to_room(&mut self, start: DVec2) {
        if let Some(room) = self.scene.terrain.room() {
            self.meet_edges(room, start);
        }
    }

    fn meet_edges(&mut self, room: &Room, start: DVec2) {
        let bounds = Bounds::from(room.bounds);
        for (axis, edge) in [room.x, room.y].into_iter().enumerate() {
            let (least, most, at) = (bounds.min[axis], bounds.max[axis], self.state.position);
            let beyond =
                |point: DVec2| i32::from(point[axis] > most) - i32::from(point[axis] < least);
            let outward = IVec2::AXES[axis] * beyond(at);
            let leaves = match edge {
                _ if outward == IVec2::ZERO => false,
                Edge::Block => false,
                Edge::Leave => beyond(start) != beyond(at),
                Edge::Wrap => {
                    let mut to = at;
                    to[axis] = least + (at[axis] - least).rem_euclid(most - least);
                    self.wrap(to, axis, start[axis].at_least(least).at_most(most))
                }
            };
            if leaves {
                let side = Side::toward(outward, self.setting.up.y > 0.0);
                self.report.events.push(Event::LeftRoom { character: self.id, side });
            }
        }
    }

    /// Jumps to the far side of the room; or, if a wall is there, goes back to `held` on this axis.
    fn wrap(&mut self, to: DVec2, axis: usize, held: f64) -> bool {
        let (at, mut blocked) = (self.state.position, false);
        let probe = self.profile.probe(to);
        self.scene.overlaps(&probe, to, Roles::SOLID, |_| blocked = true);
        if blocked {
            let back = DVec2::AXES[axis] * (held - at[axis]);
            self.state.position =
                self.scene.sweep(&probe, at, back).first.map_or(at + back, |contact| contact.at);
            self.state.velocity[axis] = 0.0;
        } else {
            self.report.bend(self.id, at, false);
            self.report.bend(self.id, to, true);
            self.state.position = to;
            self.state.wrapped = true;
        }
        !blocked
    }
}
