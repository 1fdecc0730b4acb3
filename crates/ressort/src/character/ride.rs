//! Characters and the solids that move: being carried, pushed and crushed.

use super::gait::{Gait, Sides};
use super::slide::{Assist, Slider};
use super::travel::Actor;
use crate::event::Event;
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::terrain::{Contact, Hold, Probe, Pushed};
use glam::DVec2;

/// The tallest stack of characters that a solid carries.
pub(super) const MAX_STACK: usize = 64;

impl Actor<'_, '_> {
    /// Follows the solid underfoot, then gives way to any that runs into the character.
    #[inline]
    pub fn ride(&mut self, carry: bool) {
        let (from, was_crushed) = (self.state.previous, std::mem::take(&mut self.state.crushed));
        if self.profile.def.response == super::Response::Cross {
            return;
        }
        // A neighbour on the same solid may have pushed it part of the way already.
        let whole = if carry { self.carrier_shift() } else { DVec2::ZERO };
        let owed = whole - (self.state.position - from);
        let owed = owed.clamp(whole.min(DVec2::ZERO), whole.max(DVec2::ZERO));
        if owed != DVec2::ZERO {
            self.be_carried(owed, true);
        }
        let (to, terrain, profile) = (self.state.position, self.scene.terrain, self.profile);
        let yielded = terrain.give_way(&profile.probe(to), from, to, self);
        self.state.position = yielded.at;
        if yielded.at != from {
            self.report.bend(self.id, yielded.at, false);
        }
        if let Some((by, against)) = yielded.crush {
            self.state.crushed = true;
            if !was_crushed {
                self.report.events.push(Event::Crushed { character: self.id, by, against });
            }
        }
    }

    /// How far the solid at the bottom of the stack that the character stands on has just moved.
    #[inline]
    pub fn carrier_shift(&self) -> DVec2 {
        let mut floor = self.state.floor.filter(|_| self.profile.gait.side_view);
        for _ in 0..MAX_STACK {
            match (floor.map(|floor| floor.collider), self.scene.company) {
                (Some(Collider::Solid(id)), _) => {
                    return self
                        .scene
                        .terrain
                        .solids
                        .get(id)
                        .map_or(DVec2::ZERO, |solid| solid.shift());
                }
                (Some(Collider::Character(id)), Some(company)) => {
                    floor = company
                        .handles
                        .index(id)
                        .ok()
                        .and_then(|index| company.bodies[index].state.floor);
                }
                _ => break,
            }
        }
        DVec2::ZERO
    }

    /// Moves with what it stands on, and slides along whatever is in the way.
    pub fn be_carried(&mut self, delta: DVec2, by_solid: bool) {
        let (at, gait) = (self.state.position, Gait { side_view: false, ..self.profile.gait });
        let mut slider =
            Slider { gait, forced: by_solid, ..Slider::new(self.scene, self.profile, at) };
        slider.probe.skip_moving = by_solid;
        self.state.position = slider.slide_quietly(at, delta);
    }
}

impl Pushed for Actor<'_, '_> {
    /// A floor lifts straight up, and a steep slope pushes level, so the other axis is undisturbed.
    fn way(&self, normal: DVec2) -> DVec2 {
        let Gait { up, right, floor, side_view, .. } = self.profile.gait;
        match normal.dot(up) {
            upness if !side_view || upness < 0.0 => normal,
            upness if upness >= floor => up,
            _ => right * normal.dot(right).signum(),
        }
    }

    fn shift(&mut self, probe: &Probe, mut from: DVec2, mut delta: DVec2) -> (DVec2, Option<Hold>) {
        let (gait, profile) = (self.profile.gait, self.profile);
        let mut assist = self.assist(delta.dot(gait.up) > 0.0);
        let mut slider = Slider { forced: true, ..Slider::new(self.scene, profile, from) };
        slider.probe = *probe;
        while let Some(contact) = slider.sweep(from, delta) {
            (from, delta) = (contact.at, delta * (1.0 - contact.touch.time));
            let side = gait.side(&contact.touch);
            // It is helped over a lip or round a corner, once, as it would be on its own feet.
            slider.assist = std::mem::replace(&mut assist, Assist::None);
            if let Some((to, used)) =
                slider.get_round(&contact, side, delta).filter(|_| gait.side_view)
            {
                (from, delta) = (to, delta * (1.0 - used));
            } else if !slider.shove(&contact, side, delta) {
                self.state.pushed.set(side, side != Sides::FLOOR);
                return (from, Some(Hold::from(&contact)));
            }
        }
        (from + delta, None)
    }

    fn feel(&mut self, contact: &Contact) {
        let (gait, state) = (&self.profile.gait, &mut *self.state);
        let side = gait.side(&contact.touch);
        let (velocity, normal) = (state.velocity.as_dvec2(), contact.touch.normal);
        state.pushed.set(side, side != Sides::FLOOR);
        state.velocity = match side == Sides::FLOOR {
            // A floor that has caught up with it carries it from now on.
            true if gait.side_view => velocity - gait.up * velocity.dot(gait.up).at_least(0.0),
            _ => gait.arrest(velocity, normal, side),
        }
        .as_vec2();
    }
}
