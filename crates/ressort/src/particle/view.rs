//! Reading a particle.

use super::def::{Material, Materials};
use super::flight::Block;
use super::{ParticleDef, bounce};
use crate::geometry::{Bounds, Rect};
use crate::terrain::Probe;
use glam::{DVec2, Vec2};

/// A view of a particle.
#[derive(Clone, Copy, Debug)]
pub struct Particle<'a> {
    pub(super) block: &'a Block,
    pub(super) lane: usize,
    pub(super) index: usize,
    pub(super) materials: &'a Materials,
}

impl<'a> Particle<'a> {
    #[inline]
    pub(super) fn material(&self) -> &'a Material {
        &self.materials[self.index]
    }

    /// How far it is known to be from terrain, along both axes.
    #[inline]
    pub(super) fn room(&self) -> f32 {
        self.block.room[self.lane]
    }

    /// Holds all that can rest on it.
    pub(super) fn surroundings(&self) -> Bounds {
        Bounds::around(self.position().as_dvec2(), DVec2::splat(1.5 * f64::from(self.radius())))
    }

    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.block.position(self.lane)
    }

    /// Where to draw its centre, given [`World::blend`](crate::World::blend).
    #[inline]
    pub fn blended_position(&self, blend: f32) -> Vec2 {
        self.position() + (self.block.previous(self.lane) - self.position()) * (1.0 - blend)
    }

    /// Its velocity.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.block.velocity(self.lane)
    }

    /// Its radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.block.radius[self.lane]
    }

    /// Its mass.
    #[inline]
    pub fn mass(&self) -> f32 {
        self.material().mass
    }

    /// Whether it lies still on something. It wakes when that changes, or when it is pushed.
    #[inline]
    pub fn is_resting(&self) -> bool {
        self.block.rests(self.lane)
    }

    /// A definition that gives this particle as it is now.
    pub fn def(&self) -> ParticleDef {
        let Material {
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid,
            mask,
            report_impacts,
            color,
        } = *self.material();
        let (position, velocity, radius) = (self.position(), self.velocity(), self.radius());
        ParticleDef {
            position,
            velocity,
            radius,
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid,
            mask,
            report_impacts,
            color,
        }
    }

    pub(crate) fn meets(&self, area: &Rect) -> bool {
        let radius = f64::from(self.radius());
        Bounds::from(*area).distance_squared(self.position().as_dvec2()) < radius * radius
    }

    /// Calls `track` with where its last tick began, where it is, and what to test zones with.
    #[inline]
    pub(crate) fn track(&self, up: DVec2, track: impl FnOnce(DVec2, DVec2, &Probe)) {
        let (from, to) = (self.block.previous(self.lane).as_dvec2(), self.position().as_dvec2());
        let shape = bounce::disc(self.radius(), to);
        track(from, to, &bounce::probe(&shape, to, self.material().mask, up));
    }

    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.material().solid
    }

    /// Where its last tick began.
    #[inline]
    pub(crate) fn previous(&self) -> Vec2 {
        self.block.previous(self.lane)
    }
}
