//! The short ways for any character among anything: a flight that meets nothing, and a walk that
//! stays on one straight floor. Each takes a single search, and changes nothing unless it returns
//! true.

use super::body::Floor;
use super::def::Response;
use super::gait::Sides;
use super::travel::Actor;
use crate::geometry::Touch;
use crate::terrain::{Contact, Obstacles, Piece, Probe, Role};
use glam::DVec2;

impl<'a> Actor<'_, 'a> {
    #[inline(always)]
    pub fn go_unhindered(&mut self, delta: DVec2, response: Response) -> bool {
        let (gait, sides) = (&self.profile.gait, self.state.sides);
        let rise = delta.dot(gait.up);
        // What it met in its last move it is likely to meet again.
        if response == Response::Cross
            || sides.has(if gait.side_view { Sides::WALLS } else { Sides::ALL })
        {
            return false;
        }
        match self.state.floor {
            _ if !gait.side_view || rise > 0.0 => self.fly(delta),
            None => rise < 0.0 && self.fly(delta),
            Some(floor) => {
                response == Response::Slide && sides.has(Sides::FLOOR) && self.walk(delta, floor)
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
            self.arrive(start + delta, None);
        }
        !hindered
    }

    /// Whatever lies wholly under the floor's line is out of the way, and need not be swept.
    #[inline(never)]
    fn walk(&mut self, delta: DVec2, floor: Floor) -> bool {
        let (start, gait) = (self.state.position, &self.profile.gait);
        let (normal, probe) = (floor.normal(gait), self.profile.probe(start));
        let way = gait.follow_floor(delta, normal);
        let is_level_with_floor = |face: DVec2| {
            face.dot(gait.right) as f32 == floor.tilt && face.dot(gait.up) >= gait.floor
        };
        let (sole, tells) = (probe.shape.reach(-normal), self.hits.is_some());
        let (mut under_start, mut under_end, mut hindered) = (None, None, false);
        let mut corridor = probe.corridor(start, way);
        self.scene.visit(&mut corridor, probe.mask, probe.roles, &mut |piece, corridor| {
            let height = piece.convex.reach(normal) + (piece.origin - start).dot(normal) + sole;
            if height > probe.slop {
                hindered |= may_hinder(piece, &probe, start, way);
            } else if height >= -probe.slop
                // Exact, since a search may show more than is near, and that must decide nothing.
                && corridor.swept.meets(&piece.convex.bounds().moved(piece.origin))
                && let Some(face) = piece.convex.face(is_level_with_floor)
            {
                hindered |= piece.traits.role == Role::Ladder || piece.traits.surface.bounce > 0.0;
                offer_floor(&mut under_end, (piece, face), &probe, start + way);
                if tells {
                    offer_floor(&mut under_start, (piece, face), &probe, start);
                }
            }
            if hindered {
                corridor.close();
            }
        });
        let Some(end) = &under_end else { return false };
        if hindered || (tells && under_start.is_none()) {
            return false;
        }
        if let (Some(hits), Some(pressed)) = (&mut self.hits, &under_start)
            && pressed.touch.opposes(delta)
        {
            hits.push(pressed.hit(probe.shape, start));
        }
        let velocity = self.state.velocity.as_dvec2();
        self.state.velocity = gait.arrest(velocity, normal, Sides::FLOOR).as_vec2();
        self.arrive(end.at, Some(end));
        true
    }

    #[inline(always)]
    fn arrive(&mut self, at: DVec2, floor: Option<&Contact>) {
        (self.state.position, self.state.sides, self.state.embedded) =
            (at, self.state.pushed, false);
        self.stand_on(floor);
    }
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
    best: &mut Option<Contact<'a>>,
    (piece, (from, to, normal)): (&Piece<'a>, (DVec2, DVec2, DVec2)),
    probe: &Probe,
    at: DVec2,
) {
    let (foot, half_width) = probe.shape.foot(normal);
    let (foot, along) = (at - piece.origin + foot, normal.perp());
    let (depth, slack) = (normal.dot(from - foot), half_width - 2.0 * probe.slop);
    if (along.dot(from - foot) < slack)
        & (along.dot(foot - to) < slack)
        & (depth.abs() <= probe.slop)
    {
        let touch = Touch { time: 0.0, order: 0.0, normal, depth, corner: false };
        let contact = Contact { touch, piece: *piece, at: at + normal * depth };
        if best.as_ref().is_none_or(|best| contact.precedes(best)) {
            *best = Some(contact);
        }
    }
}
