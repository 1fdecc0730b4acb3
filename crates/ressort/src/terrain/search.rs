//! Rays, casts and overlap queries, against terrain and any other obstacles.

use super::{Contact, Obstacles, Piece, Probe, Role, Roles, Terrain};
use crate::event::Hit;
use crate::geometry::{Bounds, Convex, Corridor, ShapeHit, Touch};
use crate::handle::{CharacterId, Collider};
use glam::DVec2;

pub(crate) struct Search<'a, Others> {
    pub terrain: &'a Terrain,
    pub others: Option<Others>,
    pub mask: u32,
    pub roles: Roles,
    pub up: DVec2,
    /// The character that asks, if one does.
    pub ignore: Option<CharacterId>,
}

/// The first hit found so far, and when it came.
type Best = Option<(f64, Hit)>;

#[inline]
fn offer(best: &mut Best, order: f64, hit: Hit) {
    let key = |order: f64, hit: &Hit| {
        (order, hit.collider.rank(), hit.normal.to_array(), hit.point.to_array())
    };
    if best.as_ref().is_none_or(|(first, held)| key(order, &hit) < key(*first, held)) {
        *best = Some((order, hit));
    }
}

impl<'a, Others: Obstacles<'a>> Search<'a, Others> {
    fn visit(&self, corridor: &mut Corridor, visit: &mut impl FnMut(&Piece<'a>, &mut Corridor)) {
        self.terrain.visit(corridor, self.mask, self.roles, visit);
        self.visit_others(corridor, visit);
    }

    #[inline]
    fn visit_others(
        &self,
        corridor: &mut Corridor,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) {
        if let Some(others) = &self.others {
            let ignored = self.ignore.map(Collider::Character);
            others.visit(corridor, self.mask, self.roles, &mut |piece, corridor| {
                if Some(piece.collider) != ignored {
                    visit(piece, corridor);
                }
            });
        }
    }

    pub fn ray(&self, start: DVec2, end: DVec2) -> Option<Hit> {
        let (delta, mut best, maps) = (end - start, None, self.terrain.maps.all());
        let mut ray = Corridor::new(Bounds { min: start, max: start }, delta);
        let only_tiles = !self.terrain.has_shapes() & self.others.is_none();
        for map in maps {
            let mut visit = |piece: &Piece<'a>, ray: &mut Corridor| {
                self.meet(&Convex::POINT, start, piece, ray, &mut best)
            };
            if let Some((collider, time, normal)) =
                map.trace(&mut ray, self.mask, self.roles, &mut visit)
            {
                let (point, distance) =
                    ((start + delta * time).as_vec2(), (delta.length() * time) as f32);
                let hit = Hit { collider, point, normal, distance };
                if only_tiles & (maps.len() == 1) & best.is_none() {
                    return Some(hit);
                }
                ray.shorten(time);
                offer(&mut best, time, hit);
            }
        }
        if !only_tiles {
            let mut visit = |piece: &Piece<'a>, ray: &mut Corridor| {
                self.meet(&Convex::POINT, start, piece, ray, &mut best)
            };
            self.terrain.visit_shapes(&mut ray, self.mask, self.roles, &mut visit);
            self.visit_others(&mut ray, &mut visit);
        }
        best.map(|(_, hit)| hit)
    }

    pub fn cast(&self, parts: &[Convex], delta: DVec2) -> Option<Hit> {
        let mut best: Best = None;
        for part in parts {
            let mut corridor = Corridor::new(part.bounds(), delta);
            corridor.shorten(best.map_or(1.0, |(order, _)| order));
            self.visit(&mut corridor, &mut |piece, corridor| {
                self.meet(part, DVec2::ZERO, piece, corridor, &mut best)
            });
        }
        best.map(|(_, hit)| hit)
    }

    #[inline(never)]
    fn meet(
        &self,
        mover: &Convex,
        start: DVec2,
        piece: &Piece,
        corridor: &mut Corridor,
        best: &mut Best,
    ) {
        let (pair, delta) = (piece.against(mover, start), corridor.delta);
        let slop = pair.query_slop(piece.origin);
        let counts = |touch: &Touch| match (piece.traits.role, piece.collider) {
            (Role::OneWay, _) => {
                let (mask, roles, up) = (self.mask, self.roles, self.up);
                let probe = Probe { shape: mover, mask, roles, up, slop, skip_moving: false };
                self.terrain.blocks(
                    &probe,
                    &Contact::new(*touch, *piece, start, delta, slop),
                    delta,
                )
            }
            (_, Collider::Character(_)) => self.ignore.is_some() || !touch.starts_inside(),
            _ => true,
        };
        if let Some(touch) = pair.sweep(delta, slop).filter(counts) {
            corridor.shorten(touch.order);
            offer(
                best,
                touch.order,
                Hit::new(piece.collider, ShapeHit::new(pair, piece.origin, delta, &touch)),
            );
        }
    }

    pub fn holding(&self, point: DVec2) -> Vec<Collider> {
        let area = Bounds::around(point, DVec2::splat(1e-9 * (1.0 + point.abs().max_element())));
        self.collect([area], |_, piece| piece.against(&Convex::POINT, point).holds_point())
    }

    pub fn overlapping(&self, parts: &[Convex]) -> Vec<Collider> {
        self.collect(parts.iter().map(Convex::bounds), |part, piece| {
            let pair = piece.against(&parts[part], DVec2::ZERO);
            pair.overlaps(pair.query_slop(piece.origin))
        })
    }

    /// What passes `test` in any of the areas, each once and in a fixed order.
    fn collect(
        &self,
        areas: impl IntoIterator<Item = Bounds>,
        test: impl Fn(usize, &Piece) -> bool,
    ) -> Vec<Collider> {
        let mut found = Vec::new();
        for (number, area) in areas.into_iter().enumerate() {
            self.visit(&mut Corridor::still(area), &mut |piece, _| {
                found.extend(test(number, piece).then_some(piece.collider));
            });
        }
        found.sort_unstable_by_key(|collider| collider.rank());
        found.dedup();
        found
    }
}
