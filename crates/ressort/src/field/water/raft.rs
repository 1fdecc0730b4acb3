//! One tick in water of a body that can turn.
//!
//! On a soft surface the push simply has a torque. On a stiff one it is solved for at the point where
//! it acts, which gives way more easily than the centre does, since the body can turn as well.

use super::super::{Kick, Medium};
use super::{Floater, Nearby, Waters};
use crate::terrain::Terrain;
use glam::DVec2;

#[derive(Clone, Copy)]
pub(crate) struct Turning {
    /// Its moment of inertia over its mass.
    pub inertia: f64,
    /// In radians a second.
    pub spin: f64,
}

/// What a tick in water does to it.
pub(crate) struct Raft {
    pub kick: Kick,
    /// The changes of spin before the move and after it.
    pub spin: [f64; 2],
    /// The rate at which the water slows any motion about its centre.
    pub drag: f64,
}

impl Floater<'_> {
    pub fn float_and_turn(
        &self,
        turning: Turning,
        waters: &Waters,
        terrain: &Terrain,
        dt: f64,
    ) -> Option<Raft> {
        let upright = self.float(waters, terrain, Medium::default(), dt)?;
        let (arm, ratio) = (upright.immersion.centre, upright.immersion.displaced / self.density);
        if !upright.is_stiff {
            let half = arm.perp_dot(self.fall) * (-0.5 * ratio * dt / turning.inertia);
            return Some(Raft {
                kick: upright.kick,
                spin: [half; 2],
                drag: upright.immersion.drag * ratio,
            });
        }
        let down = self.fall.normalize_or_zero();
        let give = 1.0 + arm.perp_dot(down) * arm.perp_dot(down) / turning.inertia;
        let velocity = self.velocity + down * arm.perp().dot(down) * turning.spin;
        let point = Floater { velocity, density: self.density / give, ..*self };
        let floated = point.float(waters, terrain, Medium::default(), dt)?;

        let (push, fallen) = (floated.kick.total().as_dvec2() / give, self.fall * dt);
        let rocking =
            self.rocking(self.at + (velocity + fallen + push * give) * dt, waters, terrain, dt)
                / turning.inertia;
        let spin = (arm.perp_dot(down) * push.dot(down) / turning.inertia - rocking * turning.spin)
            / (1.0 + rocking);
        Some(Raft {
            kick: Kick::giving(fallen + push, fallen + push, fallen),
            spin: [spin, 0.0],
            drag: floated.immersion.drag * floated.immersion.displaced / self.density,
        })
    }

    /// How stiffly the waterline resists a tilt, over a tick and for a unit of mass. That goes by
    /// the cube of its width, which is found by letting the body sink for a tick.
    fn rocking(&self, at: DVec2, waters: &Waters, terrain: &Terrain, dt: f64) -> f64 {
        let (sunk, mut nearby) = (self.fall * (dt * dt), Nearby::default());
        waters.find(terrain, self.hull.bounds().moved(at).swept(sunk), self.mask, &mut nearby);
        let [now, then] = [at, at + sunk].map(|at| nearby.immersion(&self.hull, at));
        let width = (then.share - now.share) * self.hull.area() / sunk.length();
        (then.displaced - now.displaced).abs() / self.density * width * width / 12.0
    }
}
