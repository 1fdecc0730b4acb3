//! What an agent senses of the terrain: the walls beside it, and whether a way is clear.

use crate::geometry::{Bounds, Convex, Corridor};
use crate::scalar::Bounded;
use crate::terrain::{Obstacles, Piece, Probe, Roles, Terrain};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// A wall, as seen from a disc.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    /// Out of the wall.
    pub normal: Vec2,
    /// From the disc's rim; negative if they overlap.
    pub gap: f32,
}

impl Wall {
    pub const NONE: Self = Self { normal: Vec2::ZERO, gap: 1e18 };
}

/// The solid terrain on some layers.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    pub terrain: &'a Terrain,
    pub mask: u32,
    /// Leaves out the solids that moved in the last tick.
    pub still_only: bool,
}

impl<'a> Walls<'a> {
    pub fn all(terrain: &'a Terrain, mask: u32) -> Self {
        Self { terrain, mask, still_only: false }
    }

    pub fn still(terrain: &'a Terrain, mask: u32) -> Self {
        Self { terrain, mask, still_only: true }
    }

    pub fn exist(terrain: &Terrain) -> bool {
        terrain.has_shapes() || !terrain.maps.ids().is_empty()
    }

    #[inline]
    pub fn none_within(&self, (min, max): (Vec2, Vec2)) -> bool {
        self.terrain.is_clear(&Bounds { min: min.as_dvec2(), max: max.as_dvec2() }, self.mask)
    }

    pub fn each_in(&self, area: Bounds, mut visit: impl FnMut(&Piece)) {
        self.terrain.visit(&mut Corridor::still(area), self.mask, Roles::SOLID, &mut |piece, _| {
            if !self.still_only || piece.shift == DVec2::ZERO {
                visit(piece);
            }
        });
    }

    /// The nearest wall within `reach` of a disc's rim, and the nearest that is not behind that
    /// one's face. So a row of tiles is one wall, and its seams are not felt.
    pub fn beside(&self, centre: Vec2, radius: f32, reach: f32) -> [Wall; 2] {
        let (at, mut found) = (centre.as_dvec2(), SmallVec::<[Wall; 32]>::new());
        let key = |wall: &Wall| (wall.gap, wall.normal.x, wall.normal.y);
        self.each_in(Bounds::around(at, DVec2::splat((radius + reach).into())), |piece| {
            let (normal, distance) = distance_to(piece, at);
            let wall = Wall { normal: normal.as_vec2(), gap: distance as f32 - radius };
            if wall.gap >= reach {
                return;
            }
            if found.len() < found.inline_size() {
                found.push(wall);
            } else if let Some(far) =
                found.iter_mut().reduce(|a, b| if key(a) < key(b) { b } else { a })
                && key(&wall) < key(far)
            {
                *far = wall;
            }
        });
        let nearer = |a: Wall, b: &Wall| if key(b) < key(&a) { *b } else { a };
        let first = found.iter().fold(Wall::NONE, nearer);
        let depth = |wall: &Wall| (wall.gap + radius) * wall.normal.dot(first.normal);
        let in_front = |wall: &&Wall| depth(wall) < first.gap + 0.999 * radius;
        [first, found.iter().filter(in_front).fold(Wall::NONE, nearer)]
    }

    /// The share of a move that a disc can make, and the normal of the wall that then stops it.
    pub fn ahead(&self, from: Vec2, to: Vec2, radius: f32) -> Option<(f32, Vec2)> {
        let (from, delta) = (from.as_dvec2(), to.as_dvec2() - from.as_dvec2());
        let shape = Convex::Disc { centre: DVec2::ZERO, radius: radius.into() };
        let probe = Probe {
            shape: &shape,
            mask: self.mask,
            roles: Roles::SOLID,
            up: DVec2::NEG_Y,
            slop: Probe::slop_for(radius.into(), from.abs().max_element()),
            skip_moving: self.still_only,
        };
        let touch = self.terrain.sweep(&probe, from, delta).first?.touch;
        Some((touch.time as f32, touch.normal.as_vec2()))
    }

    /// Whether a disc can go straight from one place to the other. It may graze a wall, and may
    /// be stopped within `short` of the end.
    pub fn can_pass(&self, from: Vec2, to: Vec2, radius: f32, short: f32) -> bool {
        let left = |(share, _): (f32, Vec2)| (1.0 - share).at_least(0.0) * from.distance(to);
        self.ahead(from, to, 0.97 * radius)
            .is_none_or(|hit| left(hit) <= short && self.ahead(from, to, 0.01 * radius).is_none())
    }
}

/// The direction from a piece to a point, and the distance, which is negative inside.
#[inline]
pub(super) fn distance_to(piece: &Piece, point: DVec2) -> (DVec2, f64) {
    if let Convex::Box { centre, half } = piece.convex {
        let offset = point - piece.origin - *centre;
        let outside = offset - offset.max(-*half).min(*half);
        if outside != DVec2::ZERO {
            return (outside / outside.length(), outside.length());
        }
    }
    piece.against(&Convex::Disc { centre: DVec2::ZERO, radius: 0.0 }, point).separation()
}
