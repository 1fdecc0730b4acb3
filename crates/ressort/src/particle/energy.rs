//! Energy and momentum, for plots.

use super::{Anchor, Particles};
use crate::handle::Id;
use glam::{DVec2, Vec2};

/// The energy and momentum of some particles, and of the links between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// The sum of ½mv².
    pub kinetic: f64,
    /// In the world's uniform gravity, from zero at the origin.
    pub gravitational: f64,
    /// In springs, and in the shapes of blobs and jellies.
    pub elastic: f64,
    /// The sum of mv.
    pub momentum: Vec2,
    /// About their centre of mass; positive from +x toward +y.
    pub angular_momentum: f64,
}

impl Energy {
    /// Kinetic, gravitational and elastic together.
    pub fn total(&self) -> f64 {
        self.kinetic + self.gravitational + self.elastic
    }
}

impl Particles {
    /// Of the particles at these indices, with the links whose first end they are and the bodies
    /// whose first particle they are.
    pub fn energy(
        &self,
        indices: impl Iterator<Item = usize>,
        gravity: DVec2,
        locate: impl Fn(Anchor) -> Option<Vec2>,
    ) -> Energy {
        let mut energy = Energy::default();
        let (mut mass, mut moment, mut momentum) = (0.0, DVec2::ZERO, DVec2::ZERO);
        for index in indices {
            let (particle, id) = (self.at(index), self.ids()[index]);
            let (at, velocity) = (particle.position().as_dvec2(), particle.velocity().as_dvec2());
            let own = f64::from(particle.mass());
            (mass, moment, momentum) = (mass + own, moment + at * own, momentum + velocity * own);
            energy.kinetic += 0.5 * own * velocity.length_squared();
            energy.gravitational -=
                own * f64::from(particle.material().gravity_scale) * gravity.dot(at);
            energy.angular_momentum += own * at.perp_dot(velocity);
            for link in self.links.links_of(id.slot()).filter(|link| link.ends[0] == id.slot()) {
                let other = || Some(self.at_slot(link.ends[1]).position());
                let other = link.style.anchor.map_or_else(other, &locate);
                let stretch =
                    other.map_or(0.0, |it| it.as_dvec2().distance(at) - f64::from(link.length));
                let stretch = link.style.def.kind.resisted(stretch);
                energy.elastic +=
                    0.5 * f64::from(link.style.def.stiffness.unwrap_or(0.0)) * stretch * stretch;
            }
            if let Some(body) = self.soft_of(index).and_then(|body| self.soft_body(body).ok())
                && body.outline_particles().first() == Some(&id)
            {
                energy.elastic += body.shape_energy();
            }
        }
        if mass > 0.0 {
            energy.angular_momentum -= (moment / mass).perp_dot(momentum);
        }
        Energy { momentum: momentum.as_vec2(), ..energy }
    }
}
