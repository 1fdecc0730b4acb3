//! Bodies that have left the range that can be simulated.
//!
//! Such a body is neither removed, since the game still holds its handle, nor left to run on to
//! infinity. It is held where it last was, with its links cut, until it is teleported.

use super::{State, World};
use crate::error::MAX_MAGNITUDE;
use crate::event::Event;
use crate::handle::{Body, LinkId};
use crate::particle::Anchor;
use crate::terrain::Stage;
use glam::Vec2;
use std::collections::BTreeMap;

/// Where each is held.
pub(super) type Strays = BTreeMap<Body, Vec2>;

impl World {
    /// Whether a body is held still after an [`Event::SetAside`].
    pub fn is_set_aside(&self, body: impl Into<Body>) -> bool {
        let body = body.into();
        self.state.strays.contains_key(&body) && self.check_body(body).is_ok()
    }

    #[inline]
    pub(super) fn hold_strays(&mut self) {
        if !self.reports.all.strays.is_empty() {
            self.set_strays_aside();
        }
        if !self.state.strays.is_empty() {
            self.state.put_strays_back();
        }
    }

    #[cold]
    fn set_strays_aside(&mut self) {
        let held = self.state.strays.len();
        for body in std::mem::take(&mut self.reports.all.strays) {
            let before = match body {
                Body::Character(id) => self.character(id).map(|it| it.blended_position(0.0)),
                Body::Particle(id) => self.particle(id).map(|it| it.previous()),
            };
            let Ok(before) = before else { continue };
            if !self.is_set_aside(body) {
                let most = Vec2::splat(MAX_MAGNITUDE);
                let place = if before.is_nan() { most } else { before.clamp(-most, most) };
                self.state.strays.insert(body, place);
                self.reports.all.events.push(Event::SetAside { body });
            }
        }
        if self.state.strays.len() > held {
            let is_stray = |end: Anchor| match end {
                Anchor::Particle(id) => self.is_set_aside(id),
                Anchor::Character(id, _) => self.is_set_aside(id),
                _ => false,
            };
            let tied = self.links().filter(|(_, link)| link.anchors().into_iter().any(is_stray));
            for link in tied.map(|(id, _)| id).collect::<Vec<LinkId>>() {
                self.remove(link).ok();
            }
        }
    }
}

impl State {
    #[cold]
    fn put_strays_back(&mut self) {
        let Self { strays, characters, particles, terrain, setting, .. } = self;
        for (&body, &place) in strays.iter() {
            match body {
                Body::Character(id) => {
                    let Ok(index) = characters.index_of(id) else { continue };
                    characters.halt(index, place.as_dvec2(), Stage { terrain, setting });
                }
                Body::Particle(id) => {
                    let Ok(index) = particles.index_of(id) else { continue };
                    particles.set_velocity(index, Vec2::ZERO).ok();
                    particles.teleport(index, place);
                }
            }
        }
    }
}
