//! The short ways for any character among anything: a flight that meets nothing, and a walk that
//! stays on one straight floor. Each takes a single search, and changes nothing unless it returns
//! true.

use super::body::{Floor, State};
use super::def::Response;
use super::gait::{Gait, Sides};
use super::leeway::Stance;
use super::travel::Actor;
use crate::geometry::{Convex, Touch};
use crate::scalar::Bounded;
use crate::terrain::{Contact, Obstacles, Piece, Probe, Role};
use glam::DVec2;

impl State {
    /// Whether a move presses on the floor that it was on. What a character met in its last move
    /// it is likely to meet again, so one at a wall does not try.
    #[inline(always)]
    pub fn may_walk(&self, delta: DVec2, gait: &Gait) -> bool {
        self.sides.has(Sides::FLOOR) & !self.sides.has(Sides::WALLS) & (delta.dot(gait.up) <= 0.0)
    }

    #[inline(always)]
    pub fn walk_to(&mut self, at: DVec2, gait: &Gait) {
        self.velocity = gait.arrest(self.velocity.as_dvec2(), gait.up, Sides::FLOOR).as_vec2();
        (self.position, self.sides, self.embedded) = (at, self.pushed, false);
        self.sides.set(Sides::FLOOR, true);
    }
}

/// A face that a body can stand on.
#[derive(Clone, Copy)]
pub(super) struct Tread {
    pub stance: Stance,
    /// Where the centre is, along the face, when the middle of the foot is at each end.
    pub ends: [f64; 2],
    pub half_foot: f64,
}

/// A body on a floor, to which other pieces are compared.
pub(super) struct Footprint<'p> {
    pub normal: DVec2,
    shape: &'p Convex,
    /// The level of the floor along its normal.
    level: f64,
    tilt: f32,
    gait: &'p Gait,
}

impl<'p> Footprint<'p> {
    #[inline(always)]
    pub fn new(shape: &'p Convex, centre: DVec2, floor: &Floor, gait: &'p Gait) -> Self {
        let normal = floor.normal(gait);
        let level = centre.dot(normal) - shape.reach(-normal);
        Self { normal, shape, level, tilt: floor.tilt, gait }
    }

    /// How far a piece rises above the floor's line.
    #[inline(always)]
    pub fn height_of(&self, piece: &Piece) -> f64 {
        piece.convex.reach(self.normal) + piece.origin.dot(self.normal) - self.level
    }

    /// The face of a piece that slopes as the floor does.
    #[inline]
    pub fn tread_of(&self, piece: &Piece) -> Option<Tread> {
        let Gait { up, right, floor, .. } = *self.gait;
        let slopes_alike =
            |face: DVec2| face.dot(right) as f32 == self.tilt && face.dot(up) >= floor;
        let (from, to, normal) = piece.convex.face(slopes_alike)?;
        let (foot, half_foot) = self.shape.foot(normal);
        let (from, to) = (from + piece.origin - foot, to + piece.origin - foot);
        let ends = [normal.perp_dot(from), normal.perp_dot(to)];
        Some(Tread { stance: Stance { normal, level: normal.dot(from) }, ends, half_foot })
    }
}

impl<'a> Actor<'_, 'a> {
    #[inline(always)]
    pub fn go_unhindered(&mut self, delta: DVec2, response: Response) -> bool {
        let (gait, rise) = (&self.profile.gait, delta.dot(self.profile.gait.up));
        let met = self.state.sides.has(if gait.side_view { Sides::WALLS } else { Sides::ALL });
        match self.state.floor {
            _ if response == Response::Cross || met => false,
            _ if !gait.side_view || rise > 0.0 => self.fly(delta),
            None => rise < 0.0 && self.fly(delta),
            Some(floor) => {
                response == Response::Slide
                    && self.state.may_walk(delta, gait)
                    && self.walk(delta, floor)
            }
        }
    }

    #[inline(never)]
    fn fly(&mut self, delta: DVec2) -> bool {
        let (start, mut hindered) = (self.state.position, false);
        let probe = self.profile.probe(start);
        let mut corridor = probe.corridor(start, delta);
        self.scene.visit(&mut corridor, probe.mask, probe.roles, &mut |piece, corridor| {
            if may_hinder(piece, &probe, start, delta) {
                hindered = true;
                corridor.close();
            }
        });
        if !hindered {
            let state = &mut *self.state;
            (state.position, state.sides, state.embedded) = (start + delta, state.pushed, false);
            self.stand_on(None);
            self.survey_air(delta);
        }
        !hindered
    }

    /// Whatever lies wholly under the floor's line is out of the way, and need not be swept.
    #[inline(never)]
    fn walk(&mut self, delta: DVec2, floor: Floor) -> bool {
        let (start, gait) = (self.state.position, &self.profile.gait);
        let probe = self.profile.probe(start);
        let footprint = Footprint::new(probe.shape, start, &floor, gait);
        let (way, tells) = (gait.follow_floor(delta, footprint.normal), self.hits.is_some());
        let (mut under_start, mut under_end, mut hindered) = (None, None, false);
        let mut corridor = probe.corridor(start, way);
        self.scene.visit(&mut corridor, probe.mask, probe.roles, &mut |piece, corridor| {
            let height = footprint.height_of(piece);
            if height > probe.slop {
                hindered |= may_hinder(piece, &probe, start, way);
            } else if height >= -probe.slop
                // Exact, since a search may show more than is near, and that must decide nothing.
                && corridor.swept.meets(&piece.bounds())
                && let Some(tread) = footprint.tread_of(piece)
            {
                hindered |= needs_care(piece);
                offer_floor(&mut under_end, piece, &tread, probe.slop, start + way);
                if tells {
                    offer_floor(&mut under_start, piece, &tread, probe.slop, start);
                }
            }
            if hindered {
                corridor.close();
            }
        });
        let Some((end, tread)) = &under_end else { return false };
        if hindered || (tells && under_start.is_none()) {
            return false;
        }
        if let (Some(hits), Some((pressed, tread))) = (&mut self.hits, &under_start)
            && pressed.touch.opposes(delta)
        {
            hits.push(tread.stance.hit(pressed.piece.collider, start, tread.foot(&probe, start)));
        }
        self.state.walk_to(end.at, gait);
        self.stand_on(Some(end));
        self.survey_floor(&end.piece, tread, way);
        true
    }
}

impl Tread {
    /// From a body's centre to the middle of what it stands on.
    fn foot(&self, probe: &Probe, centre: DVec2) -> DVec2 {
        let (normal, [from, to]) = (self.stance.normal, self.ends);
        let place = normal.perp_dot(centre);
        let shared =
            (from - place).at_least(-self.half_foot) + (to - place).at_most(self.half_foot);
        probe.shape.foot(normal).0 + normal.perp() * (0.5 * shared)
    }
}

/// Whether a floor is one that only the general slide knows how to walk on.
pub(super) fn needs_care(floor: &Piece) -> bool {
    floor.traits.role == Role::Ladder || floor.traits.surface.bounce > 0.0
}

fn may_hinder(piece: &Piece, probe: &Probe, start: DVec2, way: DVec2) -> bool {
    piece.against(probe.shape, start).sweep(way, probe.slop).is_some_and(|touch| {
        piece.traits.role == Role::Solid
            || !touch.starts_inside() && touch.normal.dot(probe.up) > 0.0
    })
}

/// Keeps a piece as the floor at `at`, if the body stands well within this face of it, and on no
/// better one.
#[inline(always)]
fn offer_floor<'a>(
    best: &mut Option<(Contact<'a>, Tread)>,
    piece: &Piece<'a>,
    tread: &Tread,
    slop: f64,
    at: DVec2,
) {
    let Tread { stance, ends: [from, to], half_foot } = *tread;
    let (place, depth) = (stance.normal.perp_dot(at), stance.depth(at));
    if ((from - place).at_least(place - to) < half_foot - 2.0 * slop) & (depth.abs() <= slop) {
        let touch = Touch { time: 0.0, order: 0.0, normal: stance.normal, depth, corner: false };
        let contact = Contact { touch, piece: *piece, at: stance.flush(at) };
        if best.as_ref().is_none_or(|(best, _)| contact.precedes(best)) {
            *best = Some((contact, *tread));
        }
    }
}
