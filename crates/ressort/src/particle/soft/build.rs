//! Turns each definition into particles and links, checked and ready to be added.

use super::def::{BlobDef, ClothDef, LatticeDef, Matter, RopeDef, ShapedDef};
use super::outline::{offset_corner, signed_area};
use super::{Form, SoftKind};
use crate::error::{Check, Result};
use crate::geometry::Shape;
use crate::lists::append;
use crate::particle::ParticleDef;
use crate::particle::link::{Anchor, LinkDef, LinkKind, check_force};
use crate::scalar::unit;
use glam::{DVec2, UVec2, Vec2};
use std::f64::consts::{PI, TAU};

/// The most particles in one soft body.
pub const MAX_SOFT_POINTS: u32 = 1 << 20;
/// The most on the outline of a blob or a shaped body, all of which a test for inside visits.
const MAX_OUTLINE: u32 = 4096;

/// An end of a link that is yet to be made.
#[derive(Clone, Copy)]
pub(super) enum End {
    /// By rank.
    Own(u32),
    /// By its place among the blueprint's anchors.
    Outside(u32),
}

/// A link that is yet to be made.
pub(super) struct Thread {
    pub ends: [End; 2],
    pub length: f32,
    /// Its place among the blueprint's definitions.
    pub def: u32,
}

pub(crate) struct Blueprint {
    pub(super) form: Form,
    pub(super) stiffness: Option<f32>,
    pub(super) particles: Vec<ParticleDef>,
    /// Those of the outline come first, in order.
    pub(super) links: Vec<Thread>,
    pub(super) defs: Vec<LinkDef>,
    pub(super) anchors: Vec<Anchor>,
}

impl Blueprint {
    /// `places` are from `centre`, and the first `outline` of them go round the body.
    fn new(
        kind: SoftKind,
        (centre, velocity): (Vec2, Vec2),
        places: Vec<Vec2>,
        outline: usize,
        radius: f32,
        matter: &Matter,
    ) -> Result<Self> {
        let area = signed_area(places[..outline].iter().copied());
        let share = match outline {
            0 => std::f32::consts::PI * radius * radius,
            _ => surface_area(&places[..outline], radius) / places.len() as f32,
        };
        kind.check().positive("density", matter.density.unwrap_or(1.0))?;
        let mass = matter.density.map_or(matter.mass, |density| density * share);
        let Matter { friction, bounce, drag, gravity_scale, mask, color, .. } = *matter;
        let particle = |(rank, &place)| ParticleDef {
            position: centre + place,
            velocity,
            radius,
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid: matter.solid && (outline == 0 || rank < outline),
            mask,
            report_impacts: matter.report_impacts,
            color,
        };
        let particles: Vec<_> = places.iter().enumerate().map(particle).collect();
        particles.iter().try_for_each(|it| it.validate_as(kind.check()))?;
        let form = Form { places: places.into(), outline, area, color, ..Form::new(kind) };
        let (links, defs, anchors) = Default::default();
        Ok(Self { form, stiffness: None, particles, links, defs, anchors })
    }

    fn outside(&mut self, anchor: Anchor) -> End {
        self.anchors.push(anchor);
        End::Outside(self.anchors.len() as u32 - 1)
    }

    fn link(&mut self, ends: [End; 2], length: f32, def: LinkDef) {
        let known = self.defs.iter().position(|it| *it == def);
        self.defs.extend(known.is_none().then_some(def));
        let def = known.unwrap_or(self.defs.len() - 1) as u32;
        append(&mut self.links, Thread { ends, length, def });
    }

    fn join(&mut self, a: usize, b: usize, def: LinkDef) {
        let length = self.form.places[a].distance(self.form.places[b]);
        self.link([a, b].map(|rank| End::Own(rank as u32)), length, def);
    }

    fn pin(&mut self, rank: usize, anchor: Anchor) {
        let ends = [End::Own(rank as u32), self.outside(anchor)];
        self.link(ends, 0.0, LinkKind::Pin.into());
    }

    /// Joins the outline, and sets what holds the body in shape.
    fn close(&mut self, stiffness: Option<f32>, settling: f32, skin: LinkDef) -> Result<()> {
        let (check, count) = (self.form.kind.check(), self.form.outline);
        check_force(check, "stiffness", stiffness)?;
        check_force(check, "strength", skin.strength)?;
        check_force(check, "yield_force", skin.yield_force)?;
        check.not_negative("settling", settling)?;
        (self.stiffness, self.form.settling) = (stiffness, settling);
        let (stiffness, solid) = (self.form.link_stiffness(stiffness), self.particles[0].solid);
        let skin = LinkDef { stiffness, solid, ..skin };
        (0..count).for_each(|rank| self.join(rank, (rank + 1) % count, skin));
        Ok(())
    }
}

/// The area within an outline whose edges have been moved out by `skin`.
fn surface_area(corners: &[Vec2], skin: f32) -> f32 {
    let three = |at: usize| [at, at + 1, at + 2].map(|it| corners[it % corners.len()]);
    signed_area((0..corners.len()).map(|at| offset_corner(three(at), skin)))
}

fn thread(check: Check, def: LinkDef) -> Result<LinkDef> {
    check_force(check, "stiffness", def.stiffness)?;
    check_force(check, "damping", Some(def.damping))?;
    check_force(check, "strength", def.strength).map(|()| def)
}

fn check_grid(check: Check, points: UVec2, spacing: f32) -> Result<()> {
    let fits = points.min_element() >= 2 && points.x.saturating_mul(points.y) <= MAX_SOFT_POINTS;
    check.that("points", fits, "must be 2 or more each way, and at most 1,048,576 in all")?;
    check.positive("spacing", spacing)
}

fn grid_place(at: UVec2, points: UVec2, spacing: f32) -> Vec2 {
    (at.as_vec2() - (points - 1).as_vec2() * 0.5) * spacing
}

/// The distance between the far ends of two arms that turn by this many degrees.
pub(crate) fn chord(a: f32, b: f32, degrees: f32) -> f32 {
    (DVec2::X * f64::from(a) + unit(f64::from(degrees).to_radians()) * f64::from(b)).length() as f32
}

/// The joints of `count` equal links along an arc from the origin to `span`, bulging to `down`.
fn arc(span: DVec2, length: f64, count: u32, down: DVec2) -> Vec<Vec2> {
    let (links, distance) = (f64::from(count), span.length());
    if length <= distance * (1.0 + 1e-6) || count == 1 {
        return (0..=count).map(|at| (span * f64::from(at) / links).as_vec2()).collect();
    }
    let (mut least, mut most) = (0.0, PI / links);
    for _ in 0..50 {
        let half_turn = 0.5 * (least + most);
        let reach = length / links * libm::sin(links * half_turn) / libm::sin(half_turn);
        *(if reach > distance { &mut least } else { &mut most }) = half_turn;
    }
    let along = span.try_normalize().unwrap_or(down.perp());
    let half_turn = most.copysign(along.perp().dot(down));
    let mut at = DVec2::ZERO;
    let joints = (0..=count).map(|link| {
        let step = along.rotate(unit(half_turn * (links - 1.0 - 2.0 * f64::from(link))));
        let next = at + step * (length / links);
        std::mem::replace(&mut at, next).as_vec2()
    });
    joints.collect()
}

impl RopeDef {
    pub(crate) fn build(
        &self,
        kind: SoftKind,
        [(from, start), (to, end)]: [(Anchor, Vec2); 2],
        down: DVec2,
    ) -> Result<Blueprint> {
        let Self { links, stiffness, damping, strength, matter, .. } = *self;
        let (check, span, bridge) = (kind.check(), end - start, kind == SoftKind::Bridge);
        let fits = (2..MAX_SOFT_POINTS).contains(&links);
        check.that("links", fits, "must be from 2 to 1,048,575")?;
        let length = self.length.unwrap_or(span.length() * if bridge { 1.02 } else { 1.0 });
        check.positive("length", length)?;
        let reaches = stiffness.is_some() || length >= 0.999 * span.length();
        check.that("length", reaches, "must reach from end to end, unless it has a stiffness")?;
        check.within("max_bend", self.max_bend.unwrap_or(0.0), 0.0, 180.0)?;
        let step = length / links as f32;
        let link = LinkDef {
            kind: if bridge || self.max_bend.is_some() { LinkKind::Rod } else { LinkKind::Rope },
            color: matter.color,
            ..thread(check, LinkDef { stiffness, damping, strength, ..LinkDef::default() })?
        };

        // A body at an end is the last joint itself. Elsewhere a particle is pinned there.
        let anchors = [Some(from), Some(to).filter(|_| !self.loose_end)];
        let bodies = anchors
            .map(|it| it.filter(|it| matches!(it, Anchor::Particle(_) | Anchor::Character(..))));
        let [first, last] = bodies.map(|body| usize::from(body.is_some()));
        let joints = arc(span.as_dvec2(), length.into(), links, down);
        let places = joints[first..joints.len() - last].to_vec();
        let radius = matter.radius.unwrap_or(0.25 * step);
        let mut rope = Blueprint::new(kind, (start, Vec2::ZERO), places, 0, radius, &matter)?;
        let count = rope.particles.len();
        let [before, after] = bodies.map(|body| body.map(|it| rope.outside(it)));
        let ends: Vec<End> =
            before.into_iter().chain((0..count as u32).map(End::Own)).chain(after).collect();
        for pair in ends.windows(2) {
            let bare = pair.iter().any(|&end| match end {
                End::Own(_) => false,
                End::Outside(at) => matches!(rope.anchors[at as usize], Anchor::Character(..)),
            });
            rope.link([pair[0], pair[1]], step, LinkDef { solid: matter.solid && !bare, ..link });
        }
        for (end, rank) in [0, count - 1].into_iter().enumerate() {
            if let (Some(anchor), None) = (anchors[end], bodies[end]) {
                rope.pin(rank, anchor);
            }
        }
        if let Some(length) = self.max_bend.map(|degrees| chord(step, step, degrees)) {
            for rank in 2..count as u32 {
                rope.link([rank - 2, rank].map(End::Own), length, LinkKind::Strut.into());
            }
        }
        rope.stiffness = stiffness;
        Ok(rope)
    }
}

impl ClothDef {
    pub(crate) fn build(&self, up: DVec2) -> Result<Blueprint> {
        let Self { position, points, spacing, stiffness, damping, strength, matter, .. } = *self;
        let (kind, check) = (SoftKind::Cloth, SoftKind::Cloth.check());
        check_grid(check, points, spacing)?;
        let pins = self.pins.unwrap_or(points.x);
        check.that("pins", pins <= points.x, "must not outnumber the points along x")?;
        let link = LinkDef { stiffness, damping, strength, ..LinkKind::Rope.into() };
        let link = LinkDef { color: matter.color, ..thread(check, link)? };
        let downward = Vec2::new(1.0, if up.y > 0.0 { -1.0 } else { 1.0 });
        let grid = (0..points.y).flat_map(|y| (0..points.x).map(move |x| UVec2::new(x, y)));
        let places = grid.map(|at| grid_place(at, points, spacing) * downward).collect();
        let radius = matter.radius.unwrap_or(0.25 * spacing);
        let mut cloth = Blueprint::new(kind, (position, Vec2::ZERO), places, 0, radius, &matter)?;
        let (width, count) = (points.x as usize, cloth.particles.len());
        (width..count).for_each(|rank| cloth.join(rank - width, rank, link));
        (0..count)
            .filter(|rank| rank % width > 0)
            .for_each(|rank| cloth.join(rank - 1, rank, link));
        if (2..points.x).contains(&pins) {
            // A thread that is straight between two pins could bear nothing without an endless tension.
            let hem = &mut cloth.links[count - width..][..width - 1];
            hem.iter_mut().for_each(|link| link.length = 1.1 * spacing);
        }
        for pin in 0..pins as usize {
            let rank = (pin * (width - 1)).checked_div(pins as usize - 1).unwrap_or(width / 2);
            cloth.pin(rank, cloth.particles[rank].position.into());
        }
        cloth.stiffness = stiffness;
        Ok(cloth)
    }
}

impl LatticeDef {
    pub(crate) fn build(&self) -> Result<Blueprint> {
        let Self { position, velocity, points, spacing, strength, yield_force, matter, .. } = *self;
        let kind = SoftKind::Lattice;
        check_grid(kind.check(), points, spacing)?;
        let (last, at) = (points - 1, UVec2::new);
        let mut order: Vec<UVec2> = (0..last.x).map(|x| at(x, 0)).collect();
        order.extend((0..last.y).map(|y| at(last.x, y)));
        order.extend((0..last.x).map(|x| at(last.x - x, last.y)));
        order.extend((0..last.y).map(|y| at(0, last.y - y)));
        let outline = order.len();
        order.extend((1..last.y).flat_map(|y| (1..last.x).map(move |x| at(x, y))));
        let mut ranks = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, at)| ranks[(at.y * points.x + at.x) as usize] = rank);
        let rank = |x, y| ranks[(y * points.x + x) as usize];

        let places = order.iter().map(|&at| grid_place(at, points, spacing)).collect();
        let radius = matter.radius.unwrap_or(0.2 * spacing);
        let mut body =
            Blueprint::new(kind, (position, velocity), places, outline, radius, &matter)?;
        let stiffness = self.stiffness.or(Some(8000.0 * body.particles[0].mass));
        let spring = LinkDef { stiffness, strength, yield_force, ..LinkDef::default() };
        body.close(stiffness, self.settling, spring)?;
        for (x, y) in (0..last.y).flat_map(|y| (0..last.x).map(move |x| (x, y))) {
            let cell = [rank(x, y), rank(x + 1, y), rank(x + 1, y + 1), rank(x, y + 1)];
            for (a, b, wanted) in [(0, 1, y > 0), (0, 3, x > 0), (0, 2, true), (1, 3, true)] {
                if wanted {
                    body.join(cell[a] as usize, cell[b] as usize, spring);
                }
            }
            body.form.cells.push(cell);
        }
        Ok(body)
    }
}

fn ring(radius: f32, count: u32) -> Vec<Vec2> {
    (0..count).map(|at| unit(TAU * f64::from(at) / f64::from(count)).as_vec2() * radius).collect()
}

impl BlobDef {
    pub(crate) fn build(&self) -> Result<Blueprint> {
        let Self { position, velocity, radius, points, strength, matter, .. } = *self;
        let (kind, check) = (SoftKind::Blob, SoftKind::Blob.check());
        check.that("points", (3..=MAX_OUTLINE).contains(&points), "must be from 3 to 4,096")?;
        check.positive("radius", radius)?;
        let skin = matter.radius.unwrap_or(radius * 2.0 / (points + 2).clamp(16, 64) as f32);
        check.that("matter.radius", skin < 0.5 * radius, "must be under half the blob's radius")?;
        let places = ring(radius - skin, points);
        let mut blob =
            Blueprint::new(kind, (position, velocity), places, points as usize, skin, &matter)?;
        let stiffness = self.stiffness.or(Some(300.0 * blob.particles[0].mass));
        blob.close(stiffness, self.settling, LinkDef { strength, ..LinkDef::default() })?;
        // A skin under tension does not wrinkle.
        blob.links.iter_mut().for_each(|link| link.length *= 0.96);
        Ok(blob)
    }
}

impl ShapedDef {
    pub(crate) fn build(&self) -> Result<Blueprint> {
        let (kind, check) = (SoftKind::Shaped, SoftKind::Shaped.check());
        self.shape.parts(check)?;
        let centre = self.shape.bounds().centre();
        let mut corners: Vec<Vec2> = match &self.shape {
            Shape::Box(rect) => {
                let half = 0.5 * rect.size;
                vec![-half, Vec2::new(half.x, -half.y), half, Vec2::new(-half.x, half.y)]
            }
            Shape::Circle { radius, .. } => ring(*radius, 20),
            Shape::Polygon { .. } => self.shape.edges().map(|(from, _)| from - centre).collect(),
            _ => return Err(check.error("shape", "must be a box, a circle or a polygon")),
        };
        let area = signed_area(corners.iter().copied());
        if area < 0.0 {
            corners.reverse();
        }
        let count = corners.len();
        let corner = |at: usize| corners[at % count];
        let side = |at: usize| corner(at).distance(corner(at + 1));
        let perimeter: f32 = (0..count).map(side).sum();
        let spacing = self.spacing.unwrap_or(perimeter / 11.99);
        check.positive("spacing", spacing)?;
        let fits = perimeter / spacing + count as f32 <= MAX_OUTLINE as f32;
        check.that("spacing", fits, "and the corners must give at most 4,096 points")?;
        // Twice the area over the perimeter is about half the thickness, whatever the shape.
        let depth = 2.0 * area.abs() / perimeter;
        let skin = self.matter.radius.unwrap_or(0.15 * depth);
        check.that("matter.radius", skin < 0.5 * depth, "is too large for so thin a shape")?;
        let inset = |at: usize| offset_corner([at + count - 1, at, at + 1].map(corner), -skin);
        let places = (0..count).flat_map(|at| {
            let (from, to, parts) = (inset(at), inset(at + 1), (side(at) / spacing).ceil());
            (0..parts as u32).map(move |part| from + (to - from) * (part as f32 / parts))
        });
        let (places, motion): (Vec<Vec2>, _) = (places.collect(), (centre, self.velocity));
        let outline = places.len();
        let mut body = Blueprint::new(kind, motion, places, outline, skin, &self.matter)?;
        body.close(self.stiffness, self.settling, LinkDef::default())?;
        Ok(body)
    }
}
