//! Contacts between members and terrain.

use super::members::{FIXED, Members, VISITOR};
use super::memory::ContactKey;
use super::short::Short;
use super::touch::{Contacts, Profile, Touch};
use crate::geometry::{Bounds, Convex, Corridor};
use crate::particle::bounce::{disc, probe};
use crate::particle::flight::Unsettled;
use crate::particle::step::{LOOK_AHEAD, range_left};
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use crate::terrain::{ONE_WAY_UPNESS, Obstacles, Piece, Role, Roles, Terrain};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// Each sticky particle can bear this share of its body's weight.
const GLUE: f32 = 0.5;
/// It does not stick to what looks up this much, or it could never leave a floor for a wall.
const FLOOR: f64 = 0.7;

/// Terrain is sought within this many radii. The sweep at the end of the tick sees to the rest.
pub const FURTHEST: f32 = 128.0;

/// A plane that a member may reach.
struct Plane<'a> {
    piece: Piece<'a>,
    normal: DVec2,
    gap: f64,
    /// Its nearest point, from the member's centre.
    point: DVec2,
    order: f64,
    /// It touches a corner or a curve that is close.
    round: bool,
}

pub fn is_clear(terrain: &Terrain, bounds: &Bounds, mask: u32) -> bool {
    terrain.is_clear(bounds, mask)
        && !(terrain.solids.has_movers() && terrain.solids.any_moved_near(bounds))
}

/// How far a member must be from terrain, along both axes, to have no contact with it.
#[inline(always)]
fn reach(travel: Vec2, radius: f32) -> f32 {
    (1.5 * travel.x.abs().at_least(travel.y.abs()) + radius).at_most(FURTHEST * radius)
}

fn is_face(convex: &Convex, normal: DVec2) -> bool {
    match convex {
        Convex::Box { .. } => normal.x == 0.0 || normal.y == 0.0,
        Convex::Disc { .. } => false,
        Convex::Polygon(polygon) => polygon.faces().any(|(a, b, own)| own == normal && a != b),
    }
}

/// Names a contact by its direction, so that it is known again on the next tile.
fn bearing(normal: Vec2) -> u32 {
    let [x, y] = (normal * 2.0 + 2.5).to_array().map(|axis| axis as u32);
    8 * x + y
}

impl<'a> Contacts<'_, 'a> {
    pub fn add_terrain(&mut self) {
        let unsettled = Unsettled::of(self.tick.stage.terrain);
        let (mut first, mut near_terrain) = (0, 0..0);
        while let Some((number, look_ahead)) = self.next_in_doubt(first, unsettled) {
            let (reach, radius) = (self.reach(number), self.members.spot(number).radius());
            let room = self.find_room(number, reach, look_ahead * (reach + radius));
            self.members.all[number as usize].room = Short::toward_zero(room);
            first = number + 1;
            if room < 0.0 {
                near_terrain =
                    if near_terrain.is_empty() { number } else { near_terrain.start }..first;
            }
        }
        (0..self.members.edges.len()).for_each(|edge| self.add_corners(self.members.edges[edge]));
        self.next_round();
        for number in near_terrain {
            if self.members.get(number).room.get() < 0.0 {
                self.add_planes(number);
            }
        }
    }

    fn reach(&self, number: u32) -> f32 {
        reach(
            self.members.travel(self.tick, self.nodes, number),
            self.members.spot(number).radius(),
        )
    }

    /// The next member for which what is left of its room will not do, and the ticks to look ahead.
    #[inline(never)]
    fn next_in_doubt(&mut self, first: u32, unsettled: Unsettled) -> Option<(u32, f32)> {
        let (Members { all, spots, .. }, from) = (&mut *self.members, first as usize);
        let (fall, dt) = (self.tick.gravity * self.tick.dt, self.tick.dt);
        let nodes = spots[from..].iter().zip(&self.nodes.motions[from..]);
        for (number, (member, (spot, motion))) in (first..).zip(all[from..].iter_mut().zip(nodes)) {
            if !member.works() || member.is(FIXED) {
                member.room = Short::default();
                continue;
            }
            let (left, radius) = (member.room.get(), spot.radius());
            let reach = reach((motion.velocity() + fall) * dt, radius);
            if member.is(VISITOR)
                || (unsettled.min.x <= unsettled.max.x
                    && unsettled.meets(spot.origin(), radius + left.at_least(reach)))
            {
                return Some((number, 0.0));
            }
            if left.at_least(0.0) <= 1.05 * reach {
                return Some((number, LOOK_AHEAD as f32));
            }
        }
        None
    }

    /// Negative if terrain is within its reach.
    #[inline(never)]
    fn find_room(&self, number: u32, reach: f32, wanted: f32) -> f32 {
        let (stage, (shape, at, mask)) = (self.tick.stage, self.outline(number));
        let own =
            shape.bounds().moved(at).grown(2.0 * probe(&shape, at, mask, stage.setting.up).slop);
        let clear = |room: f32| is_clear(stage.terrain, &own.grown(1.01 * f64::from(room)), mask);
        let found = [wanted, wanted.at_most(2.0 * reach), reach]
            .into_iter()
            .find(|&room| room > 0.0 && clear(room));
        found.map_or(-1.0, |room| room.at_most(range_left(at.as_vec2())))
    }

    /// A member's shape, its place and its mask.
    fn outline(&self, number: u32) -> (Convex, DVec2, u32) {
        let (member, spot) = (self.members.get(number), self.members.spot(number));
        if let Some(visitor) = self.tick.visitor(member) {
            return (visitor.shape.clone(), visitor.from, visitor.mask);
        }
        let at = spot.origin().as_dvec2();
        (disc(spot.radius(), at), at, member.material(self.tick).mask)
    }

    /// The planes that are close or on the member's way, less those that lie behind a nearer one.
    fn planes(
        &self,
        number: u32,
        shape: &Convex,
        at: DVec2,
        mask: u32,
    ) -> SmallVec<[Plane<'a>; 8]> {
        let (stage, radius) = (self.tick.stage, f64::from(self.members.spot(number).radius()));
        let travel = self.members.travel(self.tick, self.nodes, number).as_dvec2();
        let bounds = shape.bounds().moved(at).grown(self.reach(number).into());
        let slop = probe(shape, at, mask, stage.setting.up).slop;
        let close = radius + stage.setting.gravity.length() * stage.setting.dt * stage.setting.dt;
        let mut planes = SmallVec::<[Plane; 8]>::new();
        stage.terrain.visit(
            &mut Corridor::still(bounds),
            mask,
            Roles::BLOCKING,
            &mut |piece, _| {
                // A solid that moves is already where it ends the tick.
                let pair = piece.against(shape, at + piece.shift);
                let (normal, gap) = pair.separation();
                let (normal, gap, order, moved) = if gap < close {
                    (normal, gap, gap, DVec2::ZERO)
                } else {
                    let delta = 1.25 * (travel - piece.shift);
                    let Some(touch) = pair.sweep(delta, slop) else { return };
                    let moved = delta * touch.time;
                    (touch.normal, -moved.dot(touch.normal), close + touch.order * radius, moved)
                };
                let holds = match piece.traits.role {
                    Role::Solid => gap > -radius,
                    _ => gap >= -2.0 * slop && normal.dot(stage.setting.up) > ONE_WAY_UPNESS,
                };
                if holds {
                    let point = match shape {
                        Convex::Disc { radius, .. } if moved == DVec2::ZERO => {
                            normal * -(gap + radius)
                        }
                        _ => pair.moved(moved).contact_point(normal) - pair.at,
                    };
                    let round =
                        matches!(shape, Convex::Disc { .. }) && !is_face(piece.convex, normal);
                    planes.push(Plane { piece: *piece, normal, gap, point, order, round });
                }
            },
        );
        sort_by(&mut planes, |a, b| {
            let tie = |it: &Plane| {
                (it.round, it.piece.collider.rank(), it.normal.to_array().map(f64::to_bits))
            };
            a.order.total_cmp(&b.order).then(tie(a).cmp(&tie(b)))
        });
        let mut kept = 0;
        for at in 0..planes.len() {
            let Plane { point, piece, .. } = planes[at];
            let hides = |it: &Plane| {
                it.piece.shift == piece.shift && it.normal.dot(point - it.point) <= 2.0 * slop
            };
            if !planes[..kept].iter().any(hides) {
                planes.swap(kept, at);
                kept += 1;
            }
        }
        planes.truncate(kept);
        planes
    }

    fn add_planes(&mut self, number: u32) {
        let (tick, member, spot) =
            (self.tick, *self.members.get(number), *self.members.spot(number));
        let ((shape, at, mask), visitor) = (self.outline(number), tick.visitor(&member));
        let (setting, sticky) =
            (tick.stage.setting, self.members.soft(tick, number).filter(|it| it.input().stick));
        let weight = tick.gravity.length() * tick.h / spot.give();
        let glue = sticky.map_or(0.0, |soft| GLUE * weight * soft.form.places.len() as f32);
        let friction = if visitor.is_some() { 0.0 } else { self.members.frictions.get(number) };
        for plane in self.planes(number, &shape, at, mask) {
            let (normal, Piece { traits, shift, collider, .. }) =
                (plane.normal.as_vec2(), plane.piece);
            let key = ContactKey::new(ContactKey::TERRAIN, bearing(normal));
            let mut touch = Touch {
                nodes: [self.nodes.driven((shift * setting.rate).as_vec2()); 3],
                friction: friction * traits.surface.friction,
                belt: traits.surface.belt(plane.normal, setting.up).dot(plane.normal.perp()) as f32,
                glue: if plane.normal.dot(setting.up) < FLOOR { glue } else { 0.0 },
                ..Touch::new(key, normal, plane.gap as f32, spot.radius())
            };
            if plane.round {
                let bulge = if let Convex::Disc { radius, .. } = plane.piece.convex {
                    *radius
                } else {
                    0.0
                };
                touch.offset = (plane.normal * bulge - plane.point).as_vec2();
                (touch.reach, touch.profile) =
                    ((shape.reach(DVec2::X) + bulge) as f32, Profile::Round);
                touch.normal = touch.offset.try_normalize().unwrap_or(normal);
            }
            let bounce = if visitor.is_some() { 0.0 } else { traits.surface.bounce };
            self.add(touch.with_point(self.members, number), || [collider; 2], bounce);
        }
    }
}
