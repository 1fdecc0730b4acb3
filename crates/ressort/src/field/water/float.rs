//! One tick of a body in water.
//!
//! The surface is a spring, and a stiff one for a body that is light or small. While it is soft
//! against a tick, the push is taken where the body is, which keeps the energy. Otherwise it is
//! solved for at the end of the tick, which can only lose energy: nothing is shot out.

use super::super::{Kick, Medium};
use super::{Hull, Immersion, Nearby, Waters};

use crate::scalar::Bounded;
use crate::terrain::Terrain;
use glam::DVec2;

/// The surface is stiff if its full push moves a body by more than this share of its height in a tick.
const STIFF: f64 = 0.05;
const MAX_TRIES: usize = 40;
/// Water is searched for up to this many of a body's heights ahead of it.
const MAX_RISE: f64 = 64.0;

pub(crate) struct Floater<'a> {
    pub hull: Hull<'a>,
    pub at: DVec2,
    pub velocity: DVec2,
    /// Its uniform gravity.
    pub fall: DVec2,
    pub density: f64,
    pub mask: u32,
    /// The share of the tick at which its way of moving wants forces taken.
    pub lead: f64,
}

/// What a tick in water does.
pub(crate) struct Floated {
    pub kick: Kick,
    pub immersion: Immersion,
    /// How far its full push would move it in a tick, as a share of its height.
    #[allow(dead_code)]
    pub stiffness: f64,
}

impl Floater<'_> {
    /// The kick from `medium` and the water together; `None` if the body is dry.
    #[inline]
    pub fn float(
        &self,
        waters: &Waters,
        terrain: &Terrain,
        medium: Medium,
        dt: f64,
    ) -> Option<Floated> {
        let dry_move = self.last_velocity(medium, dt) * dt;

        let margin = self.fall.length() * dt * dt;
        let bounds = self.hull.bounds().moved(self.at).swept(dry_move).grown(margin);
        let nearby = waters.near(terrain, bounds, self.mask);
        if nearby.is_empty() {
            return None;
        }
        let height = self.hull.bounds().size().min_element();
        let stiffness = nearby.densest() / self.density * margin / height;
        if stiffness <= STIFF {
            let immersion =
                nearby.immersion(&self.hull, self.at + self.velocity * (self.lead * dt));
            let kick = self.with_water(medium, &immersion).kick(self.velocity, self.fall, dt);
            return (immersion.share > 0.0).then_some(Floated { kick, immersion, stiffness });
        }
        let unresisted = nearby.immersion(&self.hull, self.at + dry_move);
        if unresisted.share == 0.0 {
            return None;
        }
        let wet_move = self.last_velocity(self.with_water(medium, &unresisted), dt) * dt;
        let bounds = bounds.union(
            &self.hull.bounds().moved(self.at + wet_move.clamp_length_max(MAX_RISE * height)),
        );
        let immersion =
            self.solve(&waters.near(terrain, bounds, self.mask), medium, unresisted, dt);
        let change = self.last_velocity(self.with_water(medium, &immersion), dt) - self.velocity;
        Some(Floated { kick: Kick::giving(change, change, self.fall * dt), immersion, stiffness })
    }

    fn with_water(&self, mut medium: Medium, immersion: &Immersion) -> Medium {
        let ratio = immersion.displaced / self.density;
        medium.push -= self.fall * ratio;
        medium.flow(immersion.drag * ratio, immersion.current);
        medium
    }

    /// By a backward Euler step.
    #[inline]
    fn last_velocity(&self, medium: Medium, dt: f64) -> DVec2 {
        (self.velocity + (self.fall + medium.push) * dt) / (1.0 + medium.drag * dt)
    }

    /// The immersion whose push takes the body to where it has that immersion. It lies between none
    /// and `most`, and is closed in on by false position with halving.
    fn solve(&self, nearby: &Nearby, medium: Medium, most: Immersion, dt: f64) -> Immersion {
        let scaled = |part: f64| Immersion {
            share: most.share * part,
            displaced: most.displaced * part,
            ..most
        };
        let excess = |part: f64| {
            let end = self.at + self.last_velocity(self.with_water(medium, &scaled(part)), dt) * dt;
            nearby.immersion(&self.hull, end).displaced / most.displaced - part
        };
        let (mut other, mut latest) = ((0.0, 1.0), (1.0, excess(1.0)));
        let enough = 1e-5 * (self.density / most.displaced).at_most(1.0);
        if latest.1 > -enough {
            return most;
        }
        for _ in 0..MAX_TRIES {
            let part = (other.0 * latest.1 - latest.0 * other.1) / (latest.1 - other.1);
            let next = (part, excess(part));
            other = if next.1 * latest.1 < 0.0 { latest } else { (other.0, 0.5 * other.1) };
            latest = next;
            if next.1.abs() < enough {
                break;
            }
        }
        scaled(latest.0)
    }
}
