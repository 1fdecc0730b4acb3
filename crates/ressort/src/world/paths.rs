//! Paths: where a launch will go, and where a body has been.

use super::{State, World};
use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::handle::Body;
use crate::particle::ParticleDef;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const CHECK: Check = Check("path");
const MAX_TICKS: u32 = 1_000_000;

impl World {
    /// Where a particle that was added now would be, at first and after each of these ticks.
    ///
    /// It is flown by the ordinary step, among the terrain and the fields as they will move, but
    /// with no other bodies. Under mutual gravity those are the field, so the whole world is run.
    /// The path ends early if the particle is removed, as by a crash.
    pub fn predict(&self, particle: ParticleDef, ticks: u32) -> Result<Vec<Vec2>> {
        CHECK.that("ticks", ticks <= MAX_TICKS, "must be at most 1,000,000")?;
        let State { ticks: now, setting, terrain, fields, .. } = &self.state;
        let state = State {
            ticks: *now,
            terrain: terrain.clone(),
            fields: fields.without_bodies(),
            ..State::empty(*setting)
        };
        let state = if fields.mutual.is_some() { self.state.clone() } else { state };
        let mut scratch = World {
            lineage: self.lineage.clone(),
            workers: self.workers.clone(),
            ..World::of(state)
        };
        let id = scratch.add_particle(particle)?;
        let flown = (0..ticks).map_while(|_| {
            scratch.step();
            scratch.particle(id).ok().map(|particle| particle.position())
        });
        Ok(std::iter::once(particle.position).chain(flown).collect())
    }
}

/// The last places of one body. It is no part of a world's state.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Trail {
    body: Option<Body>,
    length: usize,
    /// Each place, and whether the body jumped to it.
    places: VecDeque<(Vec2, bool)>,
    /// The tick at which it last recorded.
    seen: Option<u64>,
}

impl Trail {
    /// An empty trail that keeps up to this many places.
    pub fn new(body: impl Into<Body>, length: usize) -> Self {
        Self { body: Some(body.into()), ..Self::unattached(length) }
    }

    /// An empty trail of something that is no body. Feed it with [`extend`](Self::extend).
    #[doc(hidden)]
    pub fn unattached(length: usize) -> Self {
        Self { body: None, length, places: VecDeque::new(), seen: None }
    }

    /// Notes where the body is. Call it after each step or frame. A teleport or a wrap leaves a gap,
    /// unless several ticks have passed, and the trail of a removed body stays as it was.
    pub fn record(&mut self, world: &World) {
        let (now, seen) = (world.ticks(), self.seen.replace(world.ticks()));
        let Some(body) = self.body.filter(|_| seen != Some(now)) else { return };
        let ends = match body {
            Body::Character(id) => world
                .character(id)
                .map(|it| (it.blended_position(0.0), it.position(), it.rect().size)),
            Body::Particle(id) => world
                .particle(id)
                .map(|it| (it.previous(), it.position(), Vec2::splat(it.radius()))),
        };
        if let Ok((from, to, size)) = ends {
            let skipped = seen.is_some_and(|seen| now > seen + 1);
            self.extend(from, to, if skipped { f32::INFINITY } else { size.max_element() });
        }
    }

    /// Notes a move. One that starts further than `slack` from the last place leaves a gap.
    pub fn extend(&mut self, from: Vec2, to: Vec2, slack: f32) {
        if self.places.back().is_none_or(|(last, _)| last.distance(from) > slack) {
            self.places.push_back((from, true));
        }
        self.places.push_back((to, false));
        self.places.drain(..self.places.len().saturating_sub(self.length));
    }

    /// The places, oldest first.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.places.iter().map(|(place, _)| *place)
    }

    /// The stretches that the body really went along, oldest first.
    pub fn segments(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let pairs = self.places.iter().zip(self.places.iter().skip(1));
        pairs.filter(|(_, (_, jumped))| !jumped).map(|(from, to)| (from.0, to.0))
    }

    /// Adds the trail to a layer, fainter toward its old end.
    pub fn draw(&self, layer: &mut DrawLayer, color: Color) {
        // In a few steps, so that a painter can join the lines of each.
        const SHADES: usize = 8;
        layer.lines.extend(self.segments().enumerate().map(|(index, (from, to))| {
            let shade = SHADES / 2 + 1 + index * SHADES / self.places.len();
            let alpha = usize::from(color.0[3]) * shade / (SHADES * 3 / 2);
            (from, to, color.with_alpha(alpha as u8))
        }));
    }
}
