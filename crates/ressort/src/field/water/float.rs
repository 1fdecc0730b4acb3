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
/// The push is solved for to within this share of the body's weight.
const CLOSE_ENOUGH: f64 = 3e-4;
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
    pub is_stiff: bool,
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
        let mut nearby = Nearby::default();
        waters.find(terrain, bounds, self.mask, &mut nearby);
        if nearby.is_empty() {
            return None;
        }
        let height = self.hull.bounds().size().min_element();
        let stiffness = nearby.densest() / self.density * margin / height;
        if stiffness <= STIFF {
            let immersion =
                nearby.immersion(&self.hull, self.at + self.velocity * (self.lead * dt));
            let kick = self.with_water(medium, &immersion).kick(self.velocity, self.fall, dt);
            return (immersion.share > 0.0).then_some(Floated { kick, immersion, is_stiff: false });
        }
        let unresisted = nearby.immersion(&self.hull, self.at + dry_move);
        if unresisted.share == 0.0 {
            return None;
        }
        let wet_move = self.last_velocity(self.with_water(medium, &unresisted), dt) * dt;
        let pushed =
            self.hull.bounds().moved(self.at + wet_move.clamp_length_max(MAX_RISE * height));
        if !bounds.holds(&pushed) {
            waters.find(terrain, bounds.union(&pushed), self.mask, &mut nearby);
        }
        let immersion = self.solve(&nearby, medium, unresisted, dt);
        let change = self.last_velocity(self.with_water(medium, &immersion), dt) - self.velocity;
        Some(Floated {
            kick: Kick::giving(change, change, self.fall * dt),
            immersion,
            is_stiff: true,
        })
    }

    fn with_water(&self, mut medium: Medium, immersion: &Immersion) -> Medium {
        let ratio = immersion.displaced / self.density;
        medium.push -= self.fall * ratio;
        // What has no weight would be held fast if it were light, and has no push to free it.
        let dragged = if self.fall == DVec2::ZERO { ratio.at_most(immersion.share) } else { ratio };
        medium.flow(immersion.drag * dragged, immersion.current);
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
        let (mut other, mut latest) = (None, (0.0, 1.0));
        // Most bodies lie afloat, and for them the first guess is right.
        let mut part = (self.density / most.displaced).at_most(1.0);
        let (enough, mut tried) = (CLOSE_ENOUGH * part, most);
        for _ in 0..MAX_TRIES {
            tried =
                Immersion { share: most.share * part, displaced: most.displaced * part, ..most };
            let end = self.at + self.last_velocity(self.with_water(medium, &tried), dt) * dt;
            let found = nearby.immersion(&self.hull, end);
            let excess = found.displaced / most.displaced - part;
            tried.centre = found.centre;
            if excess.abs() < enough || (excess > 0.0 && part == 1.0) {
                break;
            }
            let halved = |(part, excess): (f64, f64)| (part, 0.5 * excess);
            other = if excess * latest.1 < 0.0 { Some(latest) } else { other.map(halved) };
            latest = (part, excess);
            part =
                other.map_or(1.0, |other| (other.0 * excess - part * other.1) / (excess - other.1));
        }
        tried
    }
}
