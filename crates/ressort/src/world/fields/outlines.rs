//! Soft bodies in water. One with an outline floats as a whole, by the area of that.

use crate::field::{Floater, Hull, Kick, Medium, Turning};
use crate::particle::{Particle, SoftBody};
use crate::world::State;
use glam::DVec2;

impl State {
    /// Whether water acts on the particle at this index through its body's outline.
    #[inline]
    pub(super) fn is_within_outline(&self, index: usize) -> bool {
        let body = self.particles.soft_of(index).and_then(|id| self.particles.soft_body(id).ok());
        body.is_some_and(|body| !body.outline_particles().is_empty())
    }

    pub(super) fn float_outlines(&self, kicks: &mut [Kick], ring: &mut Vec<DVec2>) {
        for (_, body) in self.particles.soft_bodies() {
            self.float_outline(&body, kicks, ring);
        }
    }

    /// The push is shared out as a rigid body would take it, so it lifts and turns but never dents.
    fn float_outline(
        &self,
        body: &SoftBody,
        kicks: &mut [Kick],
        ring: &mut Vec<DVec2>,
    ) -> Option<()> {
        let (particles, dt) = (&self.particles, self.setting.dt);
        let view = |id| particles.index_of(id).ok().map(|index| (index, particles.at(index)));
        let first = self.orbiter(&view(*body.outline_particles().first()?)?.1);
        let (at, velocity, mass) =
            (body.position().as_dvec2(), body.velocity().as_dvec2(), f64::from(body.mass()));
        let own_velocity = |it: &Particle| it.velocity().as_dvec2() - velocity;

        // As it will have turned by the middle of the tick, or a rocking raft would gain energy.
        let corners =
            body.outline().zip(body.outline_particles().iter().filter_map(|&id| view(id)));
        ring.clear();
        ring.extend(
            corners
                .map(|(corner, (_, it))| corner.as_dvec2() - at + own_velocity(&it) * (0.5 * dt)),
        );
        let (hull, fall) = (Hull::Outline(ring), first.fall);
        let density = mass / hull.area();
        let floater = Floater { hull, at, velocity, fall, density, mask: first.mask, lead: 0.5 };

        let members = || body.particles().filter_map(view);
        let arm = |it: &Particle| it.position().as_dvec2() - at;
        let (inertia, momentum) = members().fold((0.0, 0.0), |(inertia, momentum), (_, it)| {
            let share = f64::from(it.mass()) / mass;
            (
                inertia + share * arm(&it).length_squared(),
                momentum + share * arm(&it).perp_dot(own_velocity(&it)),
            )
        });
        let turning = Turning { inertia, spin: momentum / inertia };
        let raft = floater.float_and_turn(turning, &self.fields.waters, &self.terrain, dt)?;
        for (index, it) in members() {
            let stirring = Medium { push: DVec2::ZERO, drag: raft.drag }.kick(
                own_velocity(&it),
                DVec2::ZERO,
                dt,
            );
            let [before, after] = raft.spin.map(|change| (arm(&it).perp() * change).as_vec2());
            kicks[index] = kicks[index] + raft.kick + stirring + Kick { before, after };
        }
        Some(())
    }
}
