//! Contacts with terrain: its faces and corners against members, and its corners against edges.

use super::members::{Member, Members};
use super::memory::Key;
use super::near::{Edge, Near, nearest};
use super::nodes::GROUND;
use super::touches::{Contacts, Profile, Touch};
use crate::geometry::{Bounds, Convex, Corridor};
use crate::handle::{Collider, Id};
use crate::particle::bounce::{disc, probe};
use crate::particle::link::NONE;
use crate::terrain::{Obstacles, Piece, Role, Roles, Terrain};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// A one-way face holds only what is this much above it.
const ONE_WAY_UPNESS: f64 = 0.1;
/// Each sticky particle can bear this share of its body's weight.
const GLUE: f32 = 0.5;
/// It does not stick to what looks up this much, or it could never leave a floor for a wall.
const FLOOR: f64 = 0.7;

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

fn is_clear(terrain: &Terrain, bounds: &Bounds, mask: u32) -> bool {
    terrain.is_clear(bounds, mask)
        && !(terrain.solids.has_movers() && terrain.solids.any_moved_near(bounds))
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

impl<'a> Contacts<'a> {
    pub fn add_terrain(&mut self, members: &mut Members, near: &Near) {
        let (tick, terrain) = (self.tick, self.tick.stage.terrain);
        for edge in &near.edges {
            self.add_corners(members, edge);
        }
        for number in 0..members.all.len() as u32 {
            let member = &members.all[number as usize];
            if member.node == GROUND || member.give == 0.0 {
                continue;
            }
            let (at, mask, half) = match members.visitor(number) {
                Some(visitor) => (visitor.from, visitor.mask, visitor.half()),
                None => {
                    let mask = tick.store.materials[member.index as usize].mask;
                    (member.origin.as_dvec2(), mask, Vec2::splat(member.radius))
                }
            };
            let room = 1.5 * member.travel(&tick).abs().max_element() + member.radius;
            let bounds = Bounds::around(at, (half + room).as_dvec2());
            if is_clear(terrain, &bounds, mask) {
                members.all[number as usize].room = 0.99 * room;
            } else {
                self.add_planes(members, number, at, mask, bounds);
            }
        }
    }

    /// The planes that are close or on the member's way, less those that lie behind a nearer one.
    fn planes(
        &self,
        member: &Member,
        shape: &Convex,
        at: DVec2,
        mask: u32,
        bounds: Bounds,
    ) -> SmallVec<[Plane<'a>; 8]> {
        let stage = self.tick.stage;
        let (travel, radius) = (member.travel(&self.tick).as_dvec2(), f64::from(member.radius));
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
        planes.sort_unstable_by(|a, b| {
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

    fn add_planes(&mut self, members: &Members, number: u32, at: DVec2, mask: u32, bounds: Bounds) {
        let (member, setting) = (&members.all[number as usize], self.tick.stage.setting);
        let (own, visitor) = (disc(member.radius, at), members.visitor(number));
        let shape = visitor.map_or(&own, |visitor| &visitor.shape);
        let sticky = member.soft(&self.tick).filter(|soft| soft.input().stick);
        let weight = self.tick.gravity.length() * self.tick.h / member.give;
        let glue = sticky.map_or(0.0, |soft| GLUE * weight * soft.form.places.len() as f32);
        for plane in self.planes(member, shape, at, mask, bounds) {
            let (normal, Piece { traits, shift, collider, .. }) =
                (plane.normal.as_vec2(), plane.piece);
            let owner = if visitor.is_some() { NONE } else { member.slot };
            let name = (owner, Key::new(Key::TERRAIN, bearing(normal)));
            let mut touch = Touch {
                nodes: [self.nodes.driven((shift * setting.rate).as_vec2()); 3],
                friction: member.friction * traits.surface.friction,
                belt: traits.surface.belt(plane.normal, setting.up).dot(plane.normal.perp()) as f32,
                glue: if plane.normal.dot(setting.up) < FLOOR { glue } else { 0.0 },
                ..Touch::new(name, normal, plane.gap as f32, member.radius)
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
            self.add(members, touch.with_point(members, number), [collider; 2], bounce);
        }
    }

    fn add_corners(&mut self, members: &Members, &Edge { ends, link, radius, encloses }: &Edge) {
        let (tick, [a, b]) = (self.tick, ends.map(|end| &members.all[end as usize]));
        // An edge may well be pinned to a corner.
        if a.node == GROUND || a.give == 0.0 || b.give == 0.0 {
            return;
        }
        let mask = tick.store.materials[a.index as usize].mask;
        let travel = a.travel(&tick).abs().max(b.travel(&tick).abs());
        let reach = 2.0 * radius + 1.5 * travel.element_sum();
        let (start, edge) = (a.origin.as_dvec2(), b.origin - a.origin);
        let bounds = Bounds::of_points([start, b.origin.as_dvec2()]).grown(reach.into());
        if is_clear(tick.stage.terrain, &bounds, mask) {
            return;
        }
        let (link, setting) = (tick.store.links.handles.ids()[link as usize], tick.stage.setting);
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
                let same = |it: &&mut Corner| it.offset.distance(offset) < 1e-3 * radius;
                match corners.iter_mut().find(same) {
                    Some(known) => known.seam |= [known.piece, *piece].iter().all(is_square_tile),
                    None => {
                        corners.push(Corner { piece: *piece, local, offset, bulge, seam: false })
                    }
                }
            });
        });
        corners.retain(|corner| !corner.seam);
        corners.sort_unstable_by_key(|corner| corner.offset.to_array().map(f32::to_bits));
        for Corner { piece, local, offset, bulge, .. } in corners {
            let (along, away) = nearest(offset, edge);
            let distance = away.length();
            // A corner that has got under the skin of a body is put out again.
            let under = encloses != NONE && away.dot(outward) < 0.0 && distance < radius;
            let normal = if under { outward } else { away.try_normalize().unwrap_or(outward) };
            let above =
                -normal.as_dvec2().dot(setting.up) > ONE_WAY_UPNESS && distance > 0.9 * radius;
            if piece.traits.role != Role::Solid && !above {
                continue;
            }
            let [x, y] = local.as_vec2().to_array().map(f32::to_bits);
            let digest = x ^ y.rotate_left(13) ^ link.slot();
            let name = (a.slot, Key::new(Key::CORNER, digest ^ digest >> 16));
            let surface = piece.traits.surface;
            let touch = Touch {
                nodes: [self.nodes.driven((piece.shift * setting.rate).as_vec2()); 3],
                offset,
                edge,
                along,
                friction: a.friction * surface.friction,
                belt: surface.belt(normal.as_dvec2(), setting.up).as_vec2().dot(normal.perp()),
                profile: Profile::Middle,
                ..Touch::new(name, normal, 0.0, radius + bulge)
            };
            self.add(
                members,
                touch.with_ends(members, ends),
                [piece.collider, Collider::Link(link)],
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
    /// Two tiles share it, so it does not stand out.
    seam: bool,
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
