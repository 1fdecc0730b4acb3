//! Particles and attractors in a rig's pixels.

use crate::rig::{Point, Rig};
use glam::DVec2;
use ressort::*;

impl Rig {
    /// A strength is a length cubed over a time squared.
    pub fn strength(&self, strength: f64) -> f32 {
        (strength * f64::from(self.length(1.0)).powi(3)) as f32
    }

    pub fn planet(&self, at: Point, strength: f64, radius: f64) -> AttractorDef {
        let radius = self.length(radius);
        AttractorDef { radius, ..AttractorDef::new(self.point(at), self.strength(strength)) }
    }

    pub fn attract(&mut self, def: AttractorDef) -> AttractorId {
        self.world.add_attractor(def).unwrap()
    }

    /// A particle of radius 2 that meets no other.
    pub fn mote(&self, at: Point, velocity: Point) -> ParticleDef {
        let (velocity, radius) = (self.vector(velocity), self.length(2.0));
        ParticleDef { velocity, radius, solid: false, ..ParticleDef::at(self.point(at)) }
    }

    pub fn throw(&mut self, at: Point, velocity: Point) -> ParticleId {
        self.world.add_particle(self.mote(at, velocity)).unwrap()
    }

    /// A disc of this density.
    pub fn ball(&mut self, at: Point, radius: f64, density: f32) -> ParticleId {
        let radius = self.length(radius);
        let mass = density * std::f32::consts::PI * radius * radius;
        self.world.add_particle(ParticleDef { radius, mass, ..self.mote(at, (0.0, 0.0)) }).unwrap()
    }

    pub fn place_of(&self, id: ParticleId) -> DVec2 {
        self.read_point(self.world.particle(id).unwrap().position())
    }

    pub fn speed_of(&self, id: ParticleId) -> DVec2 {
        self.read_vector(self.world.particle(id).unwrap().velocity())
    }

    /// Water with its surface at y = 0, 2,000 wide and deep.
    pub fn sea(&mut self) -> ZoneId {
        self.world.add_water(self.rect(-1000.0, 0.0, 2000.0, 2000.0)).unwrap()
    }
}

pub fn crashes(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Crashed { .. })).count()
}

/// The share of a disc of radius 1 that lies within this depth of its rim.
pub fn cap_share(depth: f64) -> f64 {
    let line = (1.0 - depth).clamp(-1.0, 1.0);
    (line.acos() - line * (1.0 - line * line).sqrt()) / std::f64::consts::PI
}
