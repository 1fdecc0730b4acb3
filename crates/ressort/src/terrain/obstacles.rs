//! The read-only view through which every body sweeps, and the searches built on it.

use super::{Role, Roles, Terrain, Traits};
use crate::event::Hit;
use crate::geometry::{Bounds, Convex, Corridor, Pair, Touch, rounding_at, way_out};
use crate::handle::Collider;
use crate::scalar::Bounded;
use glam::DVec2;

/// A one-way face holds a body only if it looks up at least this much (about 84° from level).
pub(crate) const ONE_WAY_UPNESS: f64 = 0.1;

/// A convex part of something that is in the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub convex: &'a Convex,
    /// Where the part's own origin is in the world.
    pub origin: DVec2,
    pub collider: Collider,
    pub traits: &'a Traits,
    /// How far it moved in this tick.
    pub shift: DVec2,
}

impl<'a> Piece<'a> {
    #[inline]
    pub fn still(
        convex: &'a Convex,
        origin: DVec2,
        collider: Collider,
        traits: &'a Traits,
    ) -> Self {
        Self { convex, origin, collider, traits, shift: DVec2::ZERO }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.convex.bounds().moved(self.origin)
    }

    #[inline]
    pub fn against(&self, mover: &'a Convex, at: DVec2) -> Pair<'a> {
        Pair { mover, at: at - self.origin, obstacle: self.convex }
    }
}

/// A shape to move through the world, and what it can meet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe<'a> {
    pub shape: &'a Convex,
    pub mask: u32,
    pub roles: Roles,
    pub up: DVec2,
    /// Overlap no deeper than this is rounding, not contact.
    pub slop: f64,
    /// Leave out the solids that moved in this tick; [`Terrain::overrun`] deals with those.
    pub skip_moving: bool,
}

impl Probe<'_> {
    /// The slop for a body of this least half-width at this distance from the origin.
    #[inline]
    pub fn slop_for(half: f64, magnitude: f64) -> f64 {
        (half * (1.0 / 8192.0) + rounding_at(magnitude)).at_most(half * 0.25)
    }

    #[inline]
    pub fn corridor(&self, at: DVec2, delta: DVec2) -> Corridor {
        Corridor::new(self.shape.bounds().moved(at).grown(self.slop), delta)
    }

    #[inline]
    fn heeds(&self, piece: &Piece) -> bool {
        !self.skip_moving || piece.shift == DVec2::ZERO
    }
}

/// A touch with a piece of the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact<'a> {
    pub touch: Touch,
    pub piece: Piece<'a>,
    /// Where the mover is when it touches: flush, unless it began deep inside.
    pub at: DVec2,
}

impl<'a> Contact<'a> {
    #[inline]
    pub fn new(touch: Touch, piece: Piece<'a>, from: DVec2, delta: DVec2, slop: f64) -> Self {
        let lift = if touch.depth.abs() <= 2.0 * slop { touch.depth } else { 0.0 };
        Self { touch, piece, at: from + delta * touch.time + touch.normal * lift }
    }

    pub fn point(&self, mover: &Convex) -> DVec2 {
        self.piece.origin + self.piece.against(mover, self.at).contact_point(self.touch.normal)
    }

    pub fn hit(&self, mover: &Convex, start: DVec2) -> Hit {
        Hit {
            collider: self.piece.collider,
            point: self.point(mover).as_vec2(),
            normal: self.touch.normal.as_vec2(),
            distance: self.at.distance(start) as f32,
        }
    }

    /// Of two contacts at once, the one nearer the mover's centre is the one reported.
    #[inline]
    pub fn precedes(&self, other: &Self) -> bool {
        if self.touch.order != other.touch.order {
            return self.touch.order < other.touch.order;
        }
        let key = |Self { piece, touch, at }: &Self| {
            let off_centre = piece.convex.bounds().distance_squared(*at - piece.origin);
            (off_centre, piece.collider.rank(), touch.normal.to_array(), at.to_array())
        };
        key(self) < key(other)
    }
}

pub(crate) struct Swept<'a> {
    pub first: Option<Contact<'a>>,
    /// The move began inside something solid.
    pub overlapped: bool,
}

/// Anything that can list its pieces along a corridor.
pub(crate) trait Obstacles<'a> {
    /// Visits each piece that may lie in the corridor, which the visitor may shorten.
    fn visit(
        &self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    );

    /// The first thing that blocks a move.
    fn sweep(&self, probe: &Probe, from: DVec2, delta: DVec2) -> Swept<'a> {
        let mut swept = Swept { first: None, overlapped: false };
        let mut corridor = probe.corridor(from, delta);
        self.visit(&mut corridor, probe.mask, probe.roles, &mut |piece, corridor| {
            let pair = probe.heeds(piece).then(|| piece.against(probe.shape, from));
            let Some(touch) = pair.and_then(|pair| pair.sweep(delta, probe.slop)) else { return };
            swept.overlapped |= touch.starts_inside() && piece.traits.role == Role::Solid;
            let contact = Contact::new(touch, *piece, from, delta, probe.slop);
            if swept.first.as_ref().is_none_or(|first| contact.precedes(first))
                && self.blocks(probe, &contact, delta)
            {
                corridor.shorten(touch.order);
                swept.first = Some(contact);
            }
        });
        swept
    }

    /// Whether a contact stops a move by `delta`.
    #[inline]
    fn blocks(&self, probe: &Probe, contact: &Contact, delta: DVec2) -> bool {
        let (touch, role) = (&contact.touch, contact.piece.traits.role);
        if role == Role::Solid {
            return touch.opposes(delta);
        }
        // The joint of two ladders, or of two one-way slopes, is no top to stand on.
        let may_be_joint = role == Role::Ladder || touch.corner;
        !touch.starts_inside()
            && touch.normal.dot(probe.up) > ONE_WAY_UPNESS
            && !(may_be_joint && self.continues_past(probe, contact))
    }

    /// Whether a piece like the one touched goes on from the point of contact into the mover.
    #[inline(never)]
    fn continues_past(&self, probe: &Probe, contact: &Contact) -> bool {
        let (point, mut found) = (contact.point(probe.shape), false);
        let mut near = Corridor::still(Bounds::around(point, DVec2::splat(2.0 * probe.slop)));
        let roles = Roles::only(contact.piece.traits.role);
        self.visit(&mut near, probe.mask, roles, &mut |piece, _| {
            found |= piece.against(&Convex::POINT, point).separation().1 <= 2.0 * probe.slop
                && piece.against(probe.shape, contact.at).overlaps(2.0 * probe.slop);
        });
        found
    }

    /// Visits each piece with one of these roles that the probe overlaps.
    fn overlaps(&self, probe: &Probe, at: DVec2, roles: Roles, mut visit: impl FnMut(&Piece<'a>)) {
        self.visit(&mut probe.corridor(at, DVec2::ZERO), probe.mask, roles, &mut |piece, _| {
            if piece.against(probe.shape, at).overlaps(probe.slop) {
                visit(piece);
            }
        });
    }

    /// The least shift, up to `limit`, that takes the probe out of everything solid without
    /// passing through anything else.
    fn way_out(&self, probe: &Probe, at: DVec2, limit: f64) -> Option<DVec2> {
        way_out(limit, probe.slop, probe.up, true, |reach, pairs| {
            let mut near = Corridor::still(probe.shape.bounds().moved(at).grown(reach));
            self.visit(&mut near, probe.mask, Roles::SOLID, &mut |piece, _| {
                let pair = piece.against(probe.shape, at);
                if pair.separation().1 <= reach {
                    pairs.push(pair);
                }
            });
        })
    }
}

impl Terrain {
    /// The first moving solid to run into a body that goes from `from` to `to` during this tick.
    /// The contact is as at the end of the tick, and its depth is how far `to` must give way.
    pub fn overrun(&self, probe: &Probe, from: DVec2, to: DVec2) -> Option<Contact<'_>> {
        let mut first: Option<Contact> = None;
        let mut path = probe.corridor(from, to - from);
        self.solids.each_mover(&mut path, |id, solid, _| {
            let shift = solid.shift();
            if shift == DVec2::ZERO || !solid.answers(probe.mask, probe.roles) {
                return;
            }
            // Seen from the solid, which is already in its new place, the body began at `start`.
            let (start, delta) = (from + shift, to - from - shift);
            solid.visit(Collider::Solid(id), &mut probe.corridor(start, delta), &mut |piece, _| {
                let Some(touch) = piece.against(probe.shape, start).sweep(delta, probe.slop) else {
                    return;
                };
                let mut contact = Contact::new(touch, *piece, start, delta, probe.slop);
                contact.touch.depth = (contact.at - to).dot(touch.normal);
                if contact.touch.depth > probe.slop / 64.0
                    && first.as_ref().is_none_or(|first| contact.precedes(first))
                    && self.blocks(probe, &contact, delta)
                {
                    first = Some(contact);
                }
            });
        });
        first
    }
}
