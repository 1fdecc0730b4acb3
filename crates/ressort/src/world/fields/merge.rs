//! Particles that become one.

use crate::event::Event;
use crate::field::Course;
use crate::handle::ParticleId;
use crate::particle::ParticleDef;
use crate::scalar::Bounded;
use crate::world::{State, World};
use crate::{MAX_MAGNITUDE, Vec2};

impl World {
    /// Merges those that would touch in this tick, before they could bounce off each other.
    pub(super) fn merge_particles(&mut self) {
        let State { fields, particles, setting, .. } = &mut self.state;
        let course = |index: usize| {
            let it = particles.at(index);
            Course {
                at: it.position(),
                delta: it.velocity() * setting.dt as f32,
                radius: it.radius(),
            }
        };
        let mut pairs = std::mem::take(&mut fields.scratch.pairs);
        fields.scratch.meetings.find(particles.ids().len(), course, &self.workers, &mut pairs);
        // The points of a rope or a blob always touch.
        pairs.retain(|pair| !pair.iter().any(|&it| particles.is_linked(it as usize)));
        // Removal changes indices.
        let ids: Vec<_> =
            pairs.iter().map(|pair| pair.map(|it| particles.ids()[it as usize])).collect();
        self.state.fields.scratch.pairs = pairs;
        for [a, b] in ids {
            self.merge(a, b);
        }
    }

    /// The heavier takes in the lighter. If either is gone, what it went into has its turn next tick.
    fn merge(&mut self, a: ParticleId, b: ParticleId) -> Option<()> {
        let (mut kept, mut lost) =
            ((a, self.particle(a).ok()?.def()), (b, self.particle(b).ok()?.def()));
        if lost.1.mass > kept.1.mass {
            std::mem::swap(&mut kept, &mut lost);
        }
        let ((into, big), (particle, small)) = (kept, lost);
        let share = f64::from(small.mass) / (f64::from(big.mass) + f64::from(small.mass));
        let mean = |big: Vec2, small: Vec2| big.as_dvec2().lerp(small.as_dvec2(), share).as_vec2();
        let both = ParticleDef {
            position: mean(big.position, small.position),
            velocity: mean(big.velocity, small.velocity),
            radius: Vec2::new(big.radius, small.radius).length().at_most(MAX_MAGNITUDE),
            mass: big.mass + small.mass,
            ..big
        };
        let index = self.particle_index(into).ok()?;
        let State { fields, particles, setting, .. } = &mut self.state;
        particles.redefine(index, &both, setting).ok()?;
        if fields.masses.get(into).or(fields.masses.get(particle)).is_some() {
            let mass = fields.mass_of(into, big.mass) + fields.mass_of(particle, small.mass);
            fields.masses.set(into, Some(mass));
        }
        self.refit_agent(into.into());
        self.reports.all.events.push(Event::Merged { particle, into });
        self.remove_body(particle.into()).ok()
    }
}
