//! Free particles, stored as arrays.

mod bounce;
mod bulk;
mod def;
mod flight;
mod step;

pub use def::ParticleDef;

use crate::draw::{Color, DrawLayer};
use crate::error::Result;
use crate::geometry::{Bounds, Rect};
use crate::handle::{Handles, Maker, ParticleId};
use crate::setting::Setting;
use crate::terrain::Probe;
use def::{CHECK, Material};
use flight::{Block, LANES};
use glam::{DVec2, Vec2};
use serde::Serialize;
use std::sync::Arc;

/// The most particles that a world holds.
pub const MAX_PARTICLES: usize = 1 << 24;

#[derive(Clone, Debug, Default)]
pub(crate) struct Particles {
    handles: Handles<ParticleId>,
    blocks: Vec<Block>,
    materials: Arc<Vec<Material>>,
}

/// A view of a particle.
#[derive(Clone, Copy, Debug)]
pub struct Particle<'a> {
    block: &'a Block,
    lane: usize,
    material: &'a Material,
}

impl Particle<'_> {
    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.block.position(self.lane)
    }

    /// Where to draw its centre, given [`World::blend`](crate::World::blend).
    #[inline]
    pub fn blended_position(&self, blend: f32) -> Vec2 {
        self.position() + (self.block.previous(self.lane) - self.position()) * (1.0 - blend)
    }

    /// Its velocity.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.block.velocity(self.lane)
    }

    /// Its radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.block.radius[self.lane]
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.material.mass
    }

    /// Whether it lies still on something. It wakes when that changes, or when it is pushed.
    pub fn is_resting(&self) -> bool {
        self.block.pull[self.lane] != self.material.gravity_scale
    }

    /// A definition that gives this particle as it is now.
    pub fn def(&self) -> ParticleDef {
        let Material {
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid,
            mask,
            report_impacts,
            color,
        } = *self.material;
        let (position, velocity, radius) = (self.position(), self.velocity(), self.radius());
        ParticleDef {
            position,
            velocity,
            radius,
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid,
            mask,
            report_impacts,
            color,
        }
    }

    pub(crate) fn meets(&self, area: &Rect) -> bool {
        let radius = f64::from(self.radius());
        Bounds::from(*area).distance_squared(self.position().as_dvec2()) < radius * radius
    }

    /// Calls `track` with where its last tick began, where it is, and what to test zones with.
    #[inline]
    pub(crate) fn track(&self, up: DVec2, track: impl FnOnce(DVec2, DVec2, &Probe)) {
        let (from, to) = (self.block.previous(self.lane).as_dvec2(), self.position().as_dvec2());
        let shape = bounce::disc(self.radius(), to);
        track(from, to, &bounce::probe(&shape, to, self.material.mask, up));
    }
}

impl Serialize for Particles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Motions<'a>(&'a Particles);
        impl Serialize for Motions<'_> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(
                    self.0.all().map(|p| (p.position(), p.velocity(), p.radius(), p.is_resting())),
                )
            }
        }
        (&self.handles, &self.materials, Motions(self)).serialize(serializer)
    }
}

impl Particles {
    /// Adds all of them, or none.
    pub fn add(
        &mut self,
        defs: impl ExactSizeIterator<Item = ParticleDef>,
        setting: &Setting,
        maker: Maker,
    ) -> Result<&[ParticleId]> {
        let first = self.materials.len();
        CHECK.that("count", defs.len() <= MAX_PARTICLES - first, "must stay within 16,777,216")?;
        let defs: smallvec::SmallVec<[ParticleDef; 1]> = defs.collect();
        defs.iter().try_for_each(ParticleDef::validate)?;
        self.blocks.resize((first + defs.len()).div_ceil(LANES), Block::default());
        Arc::make_mut(&mut self.materials).extend(defs.iter().map(Material::from));
        for (index, def) in (first..).zip(&defs) {
            self.handles.insert(maker);
            self.write(index, def, setting);
        }
        Ok(&self.ids()[first..])
    }

    pub fn redefine(&mut self, index: usize, def: &ParticleDef, setting: &Setting) -> Result<()> {
        def.validate()?;
        Arc::make_mut(&mut self.materials)[index] = def.into();
        self.write(index, def, setting);
        Ok(())
    }

    fn write(&mut self, index: usize, def: &ParticleDef, setting: &Setting) {
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        block.radius[lane] = def.radius;
        block.set_arc(lane, flight::Arc::over(setting.dt, def.drag));
        block.set_previous(lane, def.position);
        self.launch(index, def.position, def.velocity);
    }

    /// Sets a particle's motion, and wakes it.
    fn launch(&mut self, index: usize, position: Vec2, velocity: Vec2) {
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        block.set_motion(lane, position, velocity);
        (block.pull[lane], block.room[lane]) = (self.materials[index].gravity_scale, -1.0);
    }

    pub fn set_velocity(&mut self, index: usize, velocity: Vec2) -> Result<()> {
        CHECK.vector("velocity", velocity)?;
        self.launch(index, self.at(index).position(), velocity);
        Ok(())
    }

    pub fn teleport(&mut self, index: usize, position: Vec2) {
        self.blocks[index / LANES].set_previous(index % LANES, position);
        self.launch(index, position, self.at(index).velocity());
    }

    pub fn remove(&mut self, id: ParticleId) -> Result<()> {
        let index = self.handles.remove(id)?;
        Arc::make_mut(&mut self.materials).swap_remove(index);
        let last = self.materials.len();
        let from = self.blocks[last / LANES];
        self.blocks[index / LANES].copy_lane(index % LANES, from, last % LANES);
        self.blocks[last / LANES].copy_lane(last % LANES, Block::default(), 0);
        self.blocks.truncate(last.div_ceil(LANES));
        Ok(())
    }

    #[inline]
    pub fn ids(&self) -> &[ParticleId] {
        self.handles.ids()
    }

    #[inline]
    pub fn index_of(&self, id: ParticleId) -> Result<usize> {
        self.handles.index(id)
    }

    #[inline]
    pub fn at(&self, index: usize) -> Particle<'_> {
        Particle {
            block: &self.blocks[index / LANES],
            lane: index % LANES,
            material: &self.materials[index],
        }
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Particle<'_>> {
        (0..self.materials.len()).map(|index| self.at(index))
    }

    pub fn draw(&self, layer: &mut DrawLayer, view: &Bounds, blend: f32) {
        let (min, max) = (view.min.as_vec2(), view.max.as_vec2());
        let discs = self.all().map(|particle| {
            (
                particle.blended_position(blend),
                particle.radius(),
                particle.material.color.unwrap_or(Color::PARTICLE),
            )
        });
        layer.discs.extend(discs.filter(|&(at, radius, _)| {
            ((at + radius).cmpge(min) & (at - radius).cmple(max)).all()
        }));
    }
}
