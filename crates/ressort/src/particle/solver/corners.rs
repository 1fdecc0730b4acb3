//! Contacts between the corners of terrain and soft edges, so that no spike slips between two particles.

use super::ground::{FURTHEST, is_clear};
use super::members::{Edge, FIXED};
use super::memory::ContactKey;
use super::near::nearest;
use super::touch::{Contacts, Profile, Touch};
use crate::geometry::{Bounds, Convex, Corridor};
use crate::handle::Collider;
use crate::particle::link::NONE;
use crate::scalar::Bounded;
use crate::sorting::{sort_by, sort_by_key};
use crate::terrain::{ONE_WAY_UPNESS, Obstacles, Piece, Role, Roles};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// The most corners that an edge meets.
const MOST_CORNERS: usize = 64;

impl Contacts<'_, '_> {
    #[inline]
    pub fn add_corners(&mut self, edge: Edge) {
        let ([a, b], radius) =
            (edge.ends.map(|end| self.members.get(end)), self.members.thickness(&edge));
        // An edge may well be pinned to a corner.
        if a.is(FIXED) || b.is(FIXED) {
            return;
        }
        let [u, v] = edge.ends.map(|end| self.members.travel(self.tick, self.nodes, end).abs());
        let reach = (2.0 * radius + 1.5 * u.max(v).element_sum()).at_most(FURTHEST * radius);
        let [from, to] = edge.ends.map(|end| self.members.spot(end).origin());
        let span = (to - from).abs();
        if 1.05 * (span.x.at_least(span.y) + reach) > a.room.get() {
            self.seek_corners(edge, reach);
        }
    }

    #[inline(never)]
    fn seek_corners(&mut self, edge @ Edge { ends, link, ring, .. }: Edge, reach: f32) {
        let (tick, a, radius) =
            (self.tick, *self.members.get(ends[0]), self.members.thickness(&edge));
        let [from, to] = ends.map(|end| self.members.spot(end).origin());
        let (start, edge, mask) = (from.as_dvec2(), to - from, a.material(tick).mask);
        let bounds = Bounds::of_points([start, to.as_dvec2()]).grown(reach.into());
        // An edge that has been flung apart could cross a whole map.
        let longest = FURTHEST * radius + 4.0 * tick.store.links.get(link).length;
        if edge.length_squared() > longest * longest || is_clear(tick.stage.terrain, &bounds, mask)
        {
            return;
        }
        let setting = tick.stage.setting;
        let outward = -edge.perp().normalize_or_zero();
        let mut corners = SmallVec::<[Corner; 16]>::new();
        let mut corridor = Corridor::still(bounds);
        tick.stage.terrain.visit(&mut corridor, mask, Roles::BLOCKING, &mut |piece, _| {
            let from = piece.origin - piece.shift - start;
            let reach = reach + 1.5 * piece.shift.abs().element_sum() as f32;
            each_corner(piece.convex, |local, bulge| {
                let offset = (from + local).as_vec2();
                if nearest(offset, edge).1.length() > reach + bulge {
                    return;
                }
                corners.push(Corner { piece: *piece, local, offset, bulge });
            });
        });
        keep_outstanding(&mut corners, edge, radius);
        for Corner { piece, local, offset, bulge } in corners {
            let (along, away) = nearest(offset, edge);
            let distance = away.length();
            // A corner that has got under the skin of a body is put out again.
            let under = ring != NONE && away.dot(outward) < 0.0 && distance < radius;
            let normal = if under { outward } else { away.try_normalize().unwrap_or(outward) };
            let above =
                -normal.as_dvec2().dot(setting.up) > ONE_WAY_UPNESS && distance > 0.9 * radius;
            if piece.traits.role != Role::Solid && !above {
                continue;
            }
            let [x, y] = local.as_vec2().to_array().map(f32::to_bits);
            let digest = x ^ y.rotate_left(13) ^ link;
            let key = ContactKey::new(ContactKey::CORNER, digest ^ digest >> 16);
            let surface = piece.traits.surface;
            let touch = Touch {
                nodes: [self.nodes.driven((piece.shift * setting.rate).as_vec2()); 3],
                offset,
                edge,
                along,
                friction: self.members.frictions.get(ends[0]) * surface.friction,
                belt: surface.belt(normal.as_dvec2(), setting.up).as_vec2().dot(normal.perp()),
                profile: Profile::Middle,
                ..Touch::new(key, normal, 0.0, radius + bulge)
            };
            self.add(
                touch.with_ends(self.members, ends),
                || [piece.collider, Collider::Link(tick.store.links.id(link))],
                0.0,
            );
        }
    }
}

/// A corner of terrain, or the centre of a disc, that is near an edge.
struct Corner<'a> {
    piece: Piece<'a>,
    /// From the piece's origin, and from the edge's first end.
    local: DVec2,
    offset: Vec2,
    bulge: f32,
}

/// Keeps one of the corners at each place, or none where two tiles meet; and of those the nearest.
fn keep_outstanding(corners: &mut SmallVec<[Corner; 16]>, edge: Vec2, radius: f32) {
    let place = |it: &Corner| (it.offset * (1e3 / radius)).as_ivec2().to_array();
    let order =
        |it: &Corner| (place(it), it.piece.collider.rank(), it.local.to_array().map(f64::to_bits));
    sort_by_key(corners, order);
    let (mut kept, mut first) = (0, 0);
    while let Some(corner) = corners.get(first) {
        let same = corners[first..].iter().take_while(|it| place(it) == place(corner));
        let (count, tiles) =
            (same.clone().count(), same.filter(|it| is_square_tile(&it.piece)).count());
        if tiles < 2 {
            corners.swap(kept, first);
            kept += 1;
        }
        first += count;
    }
    corners.truncate(kept);
    if kept > MOST_CORNERS {
        let distance = |it: &Corner| nearest(it.offset, edge).1.length() - it.bulge;
        sort_by(corners, |a, b| distance(a).total_cmp(&distance(b)));
        corners.truncate(MOST_CORNERS);
    }
}

fn is_square_tile(piece: &Piece) -> bool {
    piece.collider.cell().is_some() && matches!(piece.convex, Convex::Box { .. })
}

fn each_corner(convex: &Convex, mut visit: impl FnMut(DVec2, f32)) {
    match convex {
        Convex::Disc { centre, radius } => visit(*centre, *radius as f32),
        Convex::Polygon(polygon) => polygon.corners().iter().for_each(|&it| visit(it, 0.0)),
        Convex::Box { centre, half } => {
            let across = DVec2::new(half.x, -half.y);
            [*half, across, -*half, -across].into_iter().for_each(|it| visit(*centre + it, 0.0));
        }
    }
}
