//! Finding a leeway among any terrain, after an unhindered move.
//!
//! One search looks some ticks ahead, and each piece that it shows cuts the leeway short. The body
//! is taken as a little larger than it is, so that no stride comes near a choice made by rounding.

use super::leeway::{Leeway, Scope};
use super::travel::Actor;
use super::unhindered::{Footprint, Tread, needs_care};
use crate::error::MAX_MAGNITUDE;
use crate::geometry::{Bounds, Convex, Corridor};
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::terrain::{Obstacles, Piece};
use glam::DVec2;

/// The ticks for which a survey looks ahead, through the air and along a floor.
const FLIGHT: f64 = 12.0;
const WALK: f64 = 32.0;
/// It looks no further than this many times the body's least half-width.
const FURTHEST: f64 = 16.0;
/// It is not worth a search unless it can serve this many moves.
const WORTH: f64 = 2.5;

impl Actor<'_, '_> {
    /// How far to look, unless no stride could follow.
    fn horizon(&self) -> Option<f64> {
        let horizon = FURTHEST * self.profile.half.min_element();
        // So that a stride never takes a body out of range.
        let in_range =
            self.state.position.abs().max_element() + 2.0 * horizon < MAX_MAGNITUDE.into();
        (self.profile.slides && self.scene.company.is_none() && in_range).then_some(horizon)
    }

    pub(super) fn survey_air(&mut self, delta: DVec2) {
        let Some(horizon) = self.horizon().filter(|&it| WORTH * delta.abs().max_element() < it)
        else {
            return;
        };
        let (at, terrain) = (self.state.position, self.scene.terrain);
        let probe = self.profile.probe(at);
        let (shape, most) = (probe.shape.grown(4.0 * probe.slop), DVec2::splat(horizon));
        let body = shape.bounds().moved(at);
        let covered = |room: &Bounds| Bounds { min: body.min + room.min, max: body.max + room.max };
        let mut room = Bounds::around(DVec2::ZERO, most * (0.5 / FURTHEST))
            .swept((delta * FLIGHT).clamp(-most, most));
        let mut area = Corridor::still(covered(&room));
        terrain.visit(&mut area, probe.mask, probe.roles, &mut |piece, area| {
            if !area.swept.meets(&piece.bounds()) {
                return;
            }
            let (away, gap) = piece.against(&shape, at).clearance();
            let (below, above) = (away.cmpgt(DVec2::ZERO), away.cmplt(DVec2::ZERO));
            let approach = -away.dot(DVec2::select(below, room.min, room.max));
            if gap <= 0.0 {
                area.close();
            } else if gap < approach {
                room.min = DVec2::select(below, room.min * (gap / approach), room.min);
                room.max = DVec2::select(above, room.max * (gap / approach), room.max);
                area.swept = covered(&room);
            }
        });
        if area.swept != Bounds::EMPTY {
            *self.leeway = Leeway::new(Scope::Air(room.moved(at)), terrain);
        }
    }

    /// For a body that has walked by `way`, and stands on this face of `floor`.
    pub(super) fn survey_floor(&mut self, floor: &Piece, tread: &Tread, way: DVec2) {
        let terrain = self.scene.terrain;
        let lasts = match floor.collider {
            Collider::Solid(id) => terrain.solids.get(id).is_ok_and(|solid| !solid.can_move()),
            // The tile slide may take over there at any move, and rounds in its own way.
            Collider::Cell { .. } if self.profile.fits_grid => {
                !matches!(floor.convex, Convex::Box { .. })
            }
            _ => true,
        };
        if lasts && let Some(scope) = self.scope_on(floor, tread, way) {
            *self.leeway = Leeway::new(scope, terrain);
        }
    }

    fn scope_on(&self, floor: &Piece, tread: &Tread, way: DVec2) -> Option<Scope> {
        let (at, Tread { stance, ends, half_foot }) = (self.state.position, *tread);
        let (probe, along) = (self.profile.probe(at), stance.normal.perp());
        let (slop, here, pace) = (probe.slop, along.dot(at), along.dot(way));
        let (margin, sign) = (half_foot + 4.0 * slop, 1f64.copysign(pace));
        // The distances from here, forward, between which a face with these ends lies.
        let from_here = |[from, to]: [f64; 2]| match sign > 0.0 {
            true => (from - here, to - here),
            false => (here - to, here - from),
        };
        let (first, last) = from_here(ends);
        let behind = -4.0 * slop;
        let mut ahead =
            (WALK * pace.abs() - behind).at_most(self.horizon()?).at_most(last - margin);
        let footprint =
            Footprint::new(probe.shape, at, self.state.floor.as_ref()?, &self.profile.gait);
        if first + margin > behind
            || ahead < WORTH * pace.abs()
            || footprint.height_of(floor).abs() > 0.5 * slop
        {
            return None;
        }
        let (shape, start) = (probe.shape.grown(slop), at + along * (sign * behind));
        let (length, terrain) = (ahead - behind, self.scene.terrain);
        let path = along * (sign * length);
        let mut corridor = Corridor::new(shape.bounds().moved(start).grown(slop), path);
        terrain.visit(&mut corridor, probe.mask, probe.roles, &mut |piece, _| {
            let height = footprint.height_of(piece);
            if height > 0.5 * slop {
                let free = piece.against(&shape, start).free_share(path);
                ahead = ahead.at_most(behind + free * length);
            } else if height > -2.0 * slop
                && !(std::ptr::eq(piece.convex, floor.convex) && piece.collider == floor.collider)
                && let Some(other) = footprint.tread_of(piece)
            {
                let (first, last) = from_here(other.ends);
                if needs_care(piece) {
                    ahead = behind;
                } else if last + half_foot > behind {
                    ahead = ahead.at_most(first - margin);
                }
            }
        });
        let [from, to] = [behind, ahead].map(|distance| here + sign * distance);
        let span = [(from.at_most(to) as f32).next_up(), (from.at_least(to) as f32).next_down()];
        (ahead > 0.0).then_some(Scope::Face { give: (slop / 8.0) as f32, stance, span })
    }
}
