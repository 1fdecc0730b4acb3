//! Energy and momentum, for plots.

use super::link::{Entry, Links};
use super::solver::is_followed;
use super::{Anchor, Particles};
use crate::handle::Id;
use crate::scalar::Bounded;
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
            let links = self.links.links_of(id.slot()).filter(|link| link.ends[0] == id.slot());
            energy.elastic +=
                links.filter_map(|link| self.elastic_energy(link, &locate)).sum::<f64>();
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

    fn elastic_energy(&self, link: Entry, locate: impl Fn(Anchor) -> Option<Vec2>) -> Option<f64> {
        let own = self.at_slot(link.ends[0]);
        let (far, far_give) = match link.style.anchor {
            Some(anchor) => (locate(anchor)?, 0.0),
            None => Some(self.at_slot(link.ends[1])).map(|it| (it.position(), 1.0 / it.mass()))?,
        };
        let distance = far.as_dvec2().distance(own.position().as_dvec2());
        Some(self.links.stored_in(link, distance, 1.0 / own.mass() + far_give))
    }
}

impl Links {
    /// The energy in a link whose ends are this far apart, and have this give between them.
    pub fn stored_in(&self, link: Entry, distance: f64, give: f32) -> f64 {
        let Some(stiffness) = link.style.def.stiffness else { return 0.0 };
        let mut stretch = link.style.def.kind.resisted(distance - f64::from(link.length)).abs();
        // What acts as a rod is off its length mostly by error. Its force tells the true stretch.
        if !is_followed(stiffness, give) {
            stretch = stretch.at_most((self.tensions[link.slot as usize] / stiffness).abs().into());
        }
        0.5 * f64::from(stiffness) * stretch * stretch
    }
}
