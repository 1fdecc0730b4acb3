//! A world's links and soft bodies.

use super::{State, World};
use crate::error::{Check, Result};
use crate::geometry::segment_crossing;
use crate::handle::{Body, LinkId, ParticleId, SoftId};
use crate::particle::{
    Anchor, BlobController, BlobDef, BlobInput, Blueprint, ClothDef, LINK as CHECK, LatticeDef,
    Link, LinkDef, LinkKind, Particle, RopeDef, ShapedDef, SoftBody, SoftKind, check_surface,
    chord,
};
use crate::scalar::Bounded;
use glam::Vec2;

/// A grab follows the pointer like a critically damped spring of this many radians a second.
const GRAB_RATE: f32 = 25.0;
/// It stretches the springs of a lattice by about this share at most, but can lift this many weights.
const GRAB_STRAIN: f32 = 0.15;
const GRAB_LIFT: f32 = 2.0;

impl World {
    /// Ties two things together, of which at least one is a particle.
    ///
    /// ```
    /// use ressort::{LinkKind, ParticleDef, World, WorldDef};
    ///
    /// let mut world = World::new(WorldDef::with_gravity((0.0, 900.0)))?;
    /// let bob = world.add_particle(ParticleDef { mass: 2.0, ..ParticleDef::at((0.0, 50.0)) })?;
    /// let cord = world.add_link((0.0, 0.0), bob, LinkKind::Rope)?;
    /// world.steps(10);
    /// assert!((world.link(cord)?.tension() - 1800.0).abs() < 1.0);
    /// # Ok::<(), ressort::Error>(())
    /// ```
    pub fn add_link(
        &mut self,
        a: impl Into<Anchor>,
        b: impl Into<Anchor>,
        def: impl Into<LinkDef>,
    ) -> Result<LinkId> {
        let (a, b, def) = (a.into(), b.into(), def.into());
        let distance = self.locate(CHECK, "a", a)?.distance(self.locate(CHECK, "b", b)?);
        let ends = a.particle().map(|a| (a, b)).or(b.particle().map(|b| (b, a)));
        let ends = ends.ok_or_else(|| CHECK.error("a", "or b must be a particle"))?;
        CHECK.that("b", a != b, "must not be the same particle as a")?;
        def.validate()?;
        check_surface(&def, ends.1.particle().is_some())?;
        self.state.particles.check_room_for_links(1)?;
        Ok(self.state.particles.tie(ends, distance, def, None, self.lineage.maker()))
    }

    /// Adds an undamped spring that is at rest as its ends stand now.
    pub fn add_spring(
        &mut self,
        a: impl Into<Anchor>,
        b: impl Into<Anchor>,
        stiffness: f32,
    ) -> Result<LinkId> {
        self.add_link(a, b, LinkDef::spring(stiffness))
    }

    /// Holds a particle where it is.
    pub fn pin(&mut self, particle: ParticleId) -> Result<LinkId> {
        self.add_link(particle, self.particle(particle)?.position(), LinkKind::Pin)
    }

    /// Keeps the line through three particles from turning at the middle one by more than this many
    /// degrees. It is a strut between the outer two, so the arms should keep their present lengths.
    pub fn add_bend_limit(&mut self, particles: [ParticleId; 3], degrees: f32) -> Result<LinkId> {
        CHECK.within("degrees", degrees, 0.0, 180.0)?;
        let [a, b, c] = particles.map(|id| self.particle(id).map(|it| it.position()));
        let (a, b, c) = (a?, b?, c?);
        let length = Some(chord(a.distance(b), b.distance(c), degrees));
        self.add_link(particles[0], particles[2], LinkDef { length, ..LinkKind::Strut.into() })
    }

    /// A link, to be read.
    pub fn link(&self, id: LinkId) -> Result<Link<'_>> {
        self.state.particles.link(self.lineage.check(id)?)
    }

    /// Every link.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, Link<'_>)> {
        self.state.particles.links()
    }

    /// Changes a link's stiffness, length or anything else. Start from [`Link::def`].
    pub fn redefine_link(&mut self, id: LinkId, def: LinkDef) -> Result<()> {
        self.state.particles.redefine_link(self.lineage.check(id)?, def)
    }

    /// Where an anchor is.
    pub fn anchor_position(&self, anchor: impl Into<Anchor>) -> Result<Vec2> {
        self.locate(CHECK, "anchor", anchor.into())
    }

    fn locate(&self, check: Check, field: &'static str, anchor: Anchor) -> Result<Vec2> {
        let (centre, offset) = match anchor {
            Anchor::Particle(id) => (self.particle(id)?.position(), Vec2::ZERO),
            Anchor::Point(point) => (Vec2::ZERO, point),
            Anchor::Solid(id, offset) => (self.solid(id)?.position(), offset),
            Anchor::Character(id, offset) => (self.character(id)?.position(), offset),
        };
        check.vector(field, offset).map(|()| centre + offset)
    }

    /// Takes hold of the nearest particle within `reach` of a point, or of the soft body that the
    /// point is in. [`drag`](Self::drag) the link that this gives, and remove it to let go.
    pub fn grab(&mut self, point: impl Into<Vec2>, reach: f32) -> Result<Option<LinkId>> {
        let (point, check) = (point.into(), Check("grab"));
        check.vector("point", point)?;
        check.not_negative("reach", reach)?;
        let gap = |id| {
            self.particle(id).map_or(f32::MAX, |it| it.position().distance(point) - it.radius())
        };
        let nearer = |a: &ParticleId, b: &ParticleId| gap(*a).total_cmp(&gap(*b));
        let near = self.particles().map(|(id, _)| id).min_by(nearer).filter(|&id| gap(id) <= reach);
        let around = || self.soft_bodies().find(|(_, body)| body.contains(point));
        let Some(id) = near.or_else(|| around()?.1.particles().min_by(nearer)) else {
            return Ok(None);
        };
        let particles = &self.state.particles;
        let index = self.particle_index(id)?;
        let body = particles.soft_of(index).map(|it| particles.soft_body(it)).transpose()?;
        let mass = body.map_or(particles.at(index).mass(), |it| it.mass());
        // A harder pull would turn a lattice inside out.
        let yield_force = body.filter(|it| it.kind() == SoftKind::Lattice).map(|_| {
            let springs = particles.links_of(index).map(|it| it.def());
            let bearable: f32 = springs.filter_map(|it| Some(it.stiffness? * it.length?)).sum();
            (GRAB_STRAIN * bearable).at_least(GRAB_LIFT * mass * self.gravity().length())
        });
        let (stiffness, damping) = (Some(mass * GRAB_RATE * GRAB_RATE), 2.0 * mass * GRAB_RATE);
        let def = LinkDef { stiffness, damping, yield_force, ..LinkKind::Pin.into() };
        self.add_link(id, point, def).map(Some)
    }

    /// Moves the end of a link that is tied to a point in the world.
    pub fn drag(&mut self, id: LinkId, point: impl Into<Vec2>) -> Result<()> {
        self.state.particles.move_anchor(self.lineage.check(id)?, point.into())
    }

    /// Removes the links that a segment crosses, and gives them. It spares pins and shaped bodies.
    pub fn cut(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Vec<LinkId>> {
        let (from, to, check) = (from.into(), to.into(), Check("cut"));
        check.vector("from", from)?;
        check.vector("to", to)?;
        let crossed = self.links().filter(|(_, link)| {
            let [Ok(a), Ok(b)] = link.anchors().map(|it| self.anchor_position(it)) else {
                return false;
            };
            let body = || link.soft_body().and_then(|id| self.soft_body(id).ok());
            segment_crossing(from, to, a, b).is_some()
                && link.def().kind != LinkKind::Pin
                && body().is_none_or(|body| body.kind() != SoftKind::Shaped)
        });
        let crossed: Vec<LinkId> = crossed.map(|(id, _)| id).collect();
        // A strut may have gone with the link beside it.
        crossed.iter().for_each(|&id| drop(self.remove_link(id)));
        Ok(crossed)
    }

    /// Adds a rope between two anchors. It goes slack, and does not stretch.
    pub fn add_rope(
        &mut self,
        a: impl Into<Anchor>,
        b: impl Into<Anchor>,
        def: RopeDef,
    ) -> Result<SoftId> {
        self.add_row(SoftKind::Rope, a.into(), b.into(), &def)
    }

    /// Adds a bridge of hinged planks between two anchors.
    pub fn add_bridge(
        &mut self,
        a: impl Into<Anchor>,
        b: impl Into<Anchor>,
        def: RopeDef,
    ) -> Result<SoftId> {
        self.add_row(SoftKind::Bridge, a.into(), b.into(), &def)
    }

    fn add_row(&mut self, kind: SoftKind, a: Anchor, b: Anchor, def: &RopeDef) -> Result<SoftId> {
        let check = kind.check();
        let ends = [(a, self.locate(check, "a", a)?), (b, self.locate(check, "b", b)?)];
        self.add_soft(def.build(kind, ends, -self.state.setting.up)?)
    }

    /// Adds a cloth.
    pub fn add_cloth(&mut self, def: ClothDef) -> Result<SoftId> {
        self.add_soft(def.build(self.state.setting.up)?)
    }

    /// Adds a lattice of springs.
    pub fn add_lattice(&mut self, def: LatticeDef) -> Result<SoftId> {
        self.add_soft(def.build()?)
    }

    /// Adds a pressure blob.
    pub fn add_blob(&mut self, def: BlobDef) -> Result<SoftId> {
        self.add_soft(def.build()?)
    }

    /// Adds a body that keeps its shape.
    pub fn add_shaped(&mut self, def: impl Into<ShapedDef>) -> Result<SoftId> {
        self.add_soft(def.into().build()?)
    }

    fn add_soft(&mut self, blueprint: Blueprint) -> Result<SoftId> {
        let State { particles, setting, .. } = &mut self.state;
        particles.add_soft(blueprint, setting, self.lineage.maker())
    }

    /// A soft body, to be read.
    pub fn soft_body(&self, id: SoftId) -> Result<SoftBody<'_>> {
        self.state.particles.soft_body(self.lineage.check(id)?)
    }

    /// Every soft body.
    pub fn soft_bodies(&self) -> impl ExactSizeIterator<Item = (SoftId, SoftBody<'_>)> {
        self.state.particles.soft_bodies()
    }

    /// The [outlines](SoftBody::outline) of all the [`soft_bodies`](Self::soft_bodies) at once: the
    /// corners, and where each body's start, with the number of corners last.
    pub fn outlines<P: From<Vec2>>(&self) -> (Vec<P>, Vec<usize>) {
        self.state.particles.outlines(self.workers.simd)
    }

    /// Puts a soft body's centre of mass here, with no sweep. It keeps its shape and its velocity,
    /// and its own pins to points in the world go with it.
    pub fn teleport_soft(&mut self, id: SoftId, position: impl Into<Vec2>) -> Result<()> {
        let (body, position) = (self.soft_body(id)?, position.into());
        let (check, shift) = (body.kind().check(), position - body.position());
        check.vector("position", position)?;
        let places = self.changed_by(body.particles(), |it| it.position() + shift);
        let pins = body.links().filter_map(|link| match self.link(link).ok()?.anchors()[1] {
            Anchor::Point(point) => Some((link, point + shift)),
            _ => None,
        });
        let pins: Vec<_> = pins.collect();
        let mut points = places.iter().map(|it| it.1).chain(pins.iter().map(|it| it.1));
        points.try_for_each(|point| check.vector("position", point))?;
        places.into_iter().try_for_each(|(particle, place)| self.teleport(particle, place))?;
        pins.into_iter().try_for_each(|(link, point)| self.drag(link, point))
    }

    /// Sets the velocity of a soft body's centre of mass. It keeps its spin and its wobble.
    pub fn set_soft_velocity(&mut self, id: SoftId, velocity: impl Into<Vec2>) -> Result<()> {
        let (body, velocity) = (self.soft_body(id)?, velocity.into());
        let (check, change) = (body.kind().check(), velocity - body.velocity());
        check.vector("velocity", velocity)?;
        let velocities = self.changed_by(body.particles(), |it| it.velocity() + change);
        velocities.iter().try_for_each(|it| check.vector("velocity", it.1))?;
        velocities.into_iter().try_for_each(|(id, velocity)| self.set_velocity(id, velocity))
    }

    fn changed_by(
        &self,
        ids: impl Iterator<Item = ParticleId>,
        change: impl Fn(Particle) -> Vec2,
    ) -> Vec<(ParticleId, Vec2)> {
        ids.filter_map(|id| Some((id, change(self.particle(id).ok()?)))).collect()
    }

    /// Changes the stiffness of a whole soft body, in the sense of its definition.
    pub fn set_stiffness(&mut self, id: SoftId, stiffness: f32) -> Result<()> {
        self.state.particles.set_stiffness(self.lineage.check(id)?, stiffness)
    }

    /// Sets the controls that the player of a blob, a lattice or a shaped body holds.
    pub fn set_blob_input(&mut self, id: SoftId, input: BlobInput) -> Result<()> {
        self.state.particles.set_blob_input(self.lineage.check(id)?, input)
    }

    /// Changes how a soft body answers to its controls.
    pub fn set_blob_controller(&mut self, id: SoftId, controller: BlobController) -> Result<()> {
        self.state.particles.set_blob_controller(self.lineage.check(id)?, controller)
    }

    pub(super) fn has_link(&self, id: LinkId) -> bool {
        self.link(id).is_ok()
    }

    pub(super) fn has_soft(&self, id: SoftId) -> bool {
        self.soft_body(id).is_ok()
    }

    pub(super) fn remove_link(&mut self, id: LinkId) -> Result<()> {
        self.state.particles.remove_link(self.lineage.check(id)?)
    }

    pub(super) fn remove_soft(&mut self, id: SoftId) -> Result<()> {
        self.remove_particles(self.soft_body(id)?.particles().collect::<Vec<_>>())
    }

    /// Lets go of a body that is about to be removed. A particle sees to that itself.
    pub(super) fn unlink(&mut self, body: Body) {
        if let Body::Character(gone) = body {
            self.state
                .particles
                .drop_anchors(|it| matches!(it, Anchor::Character(id, _) if id == gone));
        }
    }
}
