//! How far a character can go with nothing new to meet.
//!
//! After a move that needed a search, the open way ahead is noted. Most of the next moves stay
//! within it, and such a *stride* costs a few comparisons. This is only a cache: a stride ends
//! exactly as the search would have ended it, so a snapshot need not hold it.

use super::body::{Floor, State};
use super::def::Profile;
use super::gait::Sides;
use crate::event::Hit;
use crate::geometry::Bounds;
use crate::handle::Collider;
use crate::terrain::Terrain;
use glam::DVec2;

/// A stride must stop short of the edge by this share of the body, or rounding could make it touch.
const HAIR: f64 = 1e-5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leeway {
    scope: Scope,
    /// The terrain that it is true of. No terrain has revision 0.
    revision: u64,
}

/// Where the centre may be.
#[derive(Clone, Copy, Debug, Default)]
#[repr(u32)]
pub(super) enum Scope {
    #[default]
    Nowhere,
    Air(Bounds),
    /// On a row of plain tiles of the map with this index.
    Row {
        map: u32,
        row: i32,
        y: f64,
        span: [f64; 2],
    },
    /// Within `give` of standing on one face of its floor. `span` is along the face.
    Face {
        give: f32,
        stance: Stance,
        span: [f32; 2],
    },
}

/// The line on which a body's centre lies while it stands on a straight face.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stance {
    pub normal: DVec2,
    pub level: f64,
}

impl Stance {
    /// How far a body here is in the face.
    #[inline(always)]
    pub fn depth(&self, centre: DVec2) -> f64 {
        self.level - self.normal.dot(centre)
    }

    #[inline(always)]
    pub fn flush(&self, centre: DVec2) -> DVec2 {
        centre + self.normal * self.depth(centre)
    }

    /// The hit of a body that presses on the face, at `foot` from its centre.
    #[inline(always)]
    pub fn hit(&self, collider: Collider, centre: DVec2, foot: DVec2) -> Hit {
        Hit {
            collider,
            point: (self.flush(centre) + foot + 0.0).as_vec2(),
            normal: self.normal.as_vec2(),
            distance: self.depth(centre).abs() as f32,
        }
    }
}

impl Leeway {
    #[inline(always)]
    pub fn new(scope: Scope, terrain: &Terrain) -> Self {
        Self { scope, revision: terrain.revision() }
    }

    #[inline(always)]
    pub fn is_in_the_air(&self) -> bool {
        matches!(self.scope, Scope::Air(_))
    }

    #[inline(always)]
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

impl State {
    /// Slides by `delta` if that stays within the leeway, and says whether it did. If it presses
    /// on a floor, that hit goes to `on_floor`.
    #[inline(always)]
    pub fn stride(
        &mut self,
        delta: DVec2,
        leeway: &Leeway,
        profile: &Profile,
        terrain: &Terrain,
        on_floor: impl FnOnce(Hit),
    ) -> bool {
        let (start, Profile { half, gait, .. }) = (self.position, profile);
        if leeway.revision != terrain.revision() || may_meet_mover(terrain, profile, start, delta) {
            return false;
        }
        let (end, hair) = (start + delta, half.x * HAIR);
        match (&mut self.floor, &leeway.scope) {
            (None, Scope::Air(Bounds { min, max })) => {
                let past = end + DVec2::splat(hair).copysign(delta);
                // In this order an end that is no number is kept, and fails the test.
                if !(min.cmple(start.min(past)) & start.max(past).cmple(*max)).all() {
                    return false;
                }
                (self.position, self.sides) = (end, self.pushed);
            }
            (Some(floor), &Scope::Row { map, row, y, span: [least, most] }) => {
                let (map, fall) = (&*terrain.maps.all()[map as usize], delta.y * -gait.up.y);
                let ends = DVec2::new(start.x, end.x + hair.copysign(delta.x));
                let within = ends.cmpge(DVec2::splat(least)) & ends.cmple(DVec2::splat(most));
                // A longer fall could meet what is under the row.
                if !(within.all() && start.y == y && fall >= 0.0 && fall < map.half_depth()) {
                    return false;
                }
                *floor = Floor { collider: map.under(row, end.with_y(y), *half).0, tilt: 0.0 };
                if fall > 0.0 {
                    let ((collider, point), normal) =
                        (map.under(row, start, *half), gait.up.as_vec2());
                    on_floor(Hit { collider, point: point.as_vec2(), normal, distance: 0.0 });
                    self.velocity.y =
                        if self.velocity.y * normal.y < 0.0 { 0.0 } else { self.velocity.y };
                }
                (self.position.x, self.sides) = (end.x, self.pushed);
                self.sides.set(Sides::FLOOR, true);
            }
            (Some(floor), Scope::Face { give, stance, span }) => {
                let collider = floor.collider;
                let strode = self.stride_along(delta, (*give, stance, span), profile, terrain);
                if strode && crate::geometry::opposes(stance.normal, delta) {
                    on_floor(stance.hit(collider, start, profile.shape.foot(stance.normal).0));
                }
                return strode;
            }
            _ => return false,
        }
        (self.embedded, self.floor_is_special) = (false, false);
        true
    }

    #[inline(never)]
    fn stride_along(
        &mut self,
        delta: DVec2,
        (give, stance, &[least, most]): (f32, &Stance, &[f32; 2]),
        profile: &Profile,
        terrain: &Terrain,
    ) -> bool {
        let (start, gait) = (self.position, &profile.gait);
        let Some(floor) = self.floor.filter(|_| self.may_walk(delta, gait)) else { return false };
        let way = gait.follow_floor(delta, floor.normal(gait));
        let is_on_face = |at: DVec2| {
            (f64::from(least)..=f64::from(most)).contains(&stance.normal.perp_dot(at))
                & (stance.depth(at).abs() <= give.into())
        };
        let strides = is_on_face(start) & is_on_face(start + way)
            && !may_meet_mover(terrain, profile, start, way);
        if strides {
            self.walk_to(stance.flush(start + way), gait);
        }
        strides
    }
}

#[inline(always)]
fn may_meet_mover(terrain: &Terrain, profile: &Profile, start: DVec2, way: DVec2) -> bool {
    #[inline(never)]
    fn any_near(terrain: &Terrain, profile: &Profile, [x, y, across, down]: [f64; 4]) -> bool {
        terrain.solids.any_mover_near(&profile.vicinity(DVec2::new(x, y), DVec2::new(across, down)))
    }
    terrain.solids.has_movers() && any_near(terrain, profile, [start.x, start.y, way.x, way.y])
}
