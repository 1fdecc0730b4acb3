//! Reading a soft body.

use super::{Soft, SoftKind, outline};
use crate::handle::{Id, LinkId, ParticleId};
use crate::particle::{Particle, Particles};
use glam::{DVec2, Vec2};

/// A view of a soft body.
#[derive(Clone, Copy, Debug)]
pub struct SoftBody<'a> {
    pub(super) store: &'a Particles,
    pub(super) soft: &'a Soft,
}

impl<'a> SoftBody<'a> {
    /// Which builder made it.
    pub fn kind(&self) -> SoftKind {
        self.soft.form.kind
    }

    /// Its particles: a rope's from end to end, a cloth's row by row from the top, and any other's
    /// with the outline first.
    pub fn particles(&self) -> impl Iterator<Item = ParticleId> + Clone + use<'a> {
        let store = self.store;
        self.soft.form.particles.iter().copied().filter(move |&id| store.index_of(id).is_ok())
    }

    /// Its links, with a rope's or an outline's first and in order.
    pub fn links(&self) -> impl Iterator<Item = LinkId> + use<'a> {
        let store = self.store;
        self.soft.form.links.iter().copied().filter(move |&id| store.link(id).is_ok())
    }

    /// The particles that go round it, turning from +x toward +y. A rope, a cloth and a torn body
    /// have none.
    pub fn outline_particles(&self) -> &'a [ParticleId] {
        &self.soft.form.particles[..if self.soft.torn { 0 } else { self.soft.form.outline }]
    }

    /// Its surface: the [outline](Self::outline_particles), moved out by its particles' radius.
    #[inline]
    pub fn outline(&self) -> impl ExactSizeIterator<Item = Vec2> + use<'a> {
        self.blended_outline(1.0)
    }

    /// Where to draw its surface, given [`World::blend`](crate::World::blend).
    #[inline]
    pub fn blended_outline(&self, blend: f32) -> impl ExactSizeIterator<Item = Vec2> + use<'a> {
        let (ids, store) = (self.outline_particles(), self.store);
        let read = move |id: &ParticleId| {
            let particle = store.at_slot(id.slot());
            (particle.blended_position(blend), particle.radius())
        };
        let [last, mut next] = [ids.last(), ids.first()].map(|id| id.map(read).unwrap_or_default());
        let mut onward = outline::outward(last.0, next.0);
        (1..ids.len() + 1).map(move |after| {
            let (corner, radius) =
                std::mem::replace(&mut next, read(ids.get(after).unwrap_or(&ids[0])));
            let back = std::mem::replace(&mut onward, outline::outward(corner, next.0));
            corner + outline::mitre(back, onward, radius)
        })
    }

    /// The area within its surface.
    pub fn area(&self) -> f32 {
        outline::signed_area(self.outline())
    }

    /// Whether a point is within its surface.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        let corners = || self.outline().map(|corner| corner - point);
        corners().last().is_some_and(|last| outline::surrounds(last, corners()))
    }

    /// Whether it has lost a link or a particle.
    pub fn is_torn(&self) -> bool {
        self.soft.torn
    }

    /// Its stiffness, in the sense of its definition. A rigid one has none.
    pub fn stiffness(&self) -> Option<f32> {
        self.soft.stiffness
    }

    /// The mass of all its particles.
    pub fn mass(&self) -> f32 {
        self.views().map(|it| it.mass()).sum()
    }

    /// Its centre of mass.
    pub fn position(&self) -> Vec2 {
        self.mean(Particle::position)
    }

    /// The velocity of its centre of mass.
    pub fn velocity(&self) -> Vec2 {
        self.mean(Particle::velocity)
    }

    /// Whether it sleeps.
    pub fn is_resting(&self) -> bool {
        self.views().all(|it| it.is_resting())
    }

    /// What it would take to draw a whole blob or jelly from its shape to where it is.
    pub(in crate::particle) fn shape_energy(&self) -> f64 {
        let strain = self.soft.strain(self.views().map(|it| it.position().as_dvec2()));
        f64::from(self.soft.shape_stiffness().unwrap_or(0.0)) * strain
    }

    fn views(&self) -> impl Iterator<Item = Particle<'a>> {
        self.particles().map(|id| self.store.at_slot(id.slot()))
    }

    fn mean(&self, of: impl Fn(&Particle<'a>) -> Vec2) -> Vec2 {
        let (sum, mass) = self.views().fold((DVec2::ZERO, 0.0), |(sum, mass), it| {
            (sum + of(&it).as_dvec2() * f64::from(it.mass()), mass + f64::from(it.mass()))
        });
        if mass > 0.0 { (sum / mass).as_vec2() } else { Vec2::ZERO }
    }
}
