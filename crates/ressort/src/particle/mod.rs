//! Particles, stored as arrays, with the links and soft bodies that join them.
//!
//! Particles lie sixteen to a block. One that is alone flies by an exact formula (`flight`), and is
//! swept only when it nears terrain (`bounce`). Those that are linked or may touch go to the `solver`.

mod bounce;
mod bulk;
mod contacts;
mod def;
mod energy;
mod flight;
mod link;
mod picture;
mod read;
#[cfg(feature = "serde")]
mod saved;
mod shelf;
mod soft;
mod solver;
mod step;
mod view;

pub use contacts::ContactPoint;
pub use def::ParticleDef;
pub use energy::Energy;
pub(crate) use flight::FlightArc;
pub use link::{Anchor, Link, LinkDef, LinkKind, MAX_LINKS};
pub(crate) use link::{CHECK as LINK, check_surface};
pub use soft::{
    BlobController, BlobDef, BlobInput, ClothDef, LatticeDef, MAX_SOFT_POINTS, Matter, RopeDef,
    ShapedDef, SoftBody, SoftKind,
};
pub(crate) use soft::{Blueprint, chord};
pub(crate) use solver::{Shove, Visitor};
pub use view::Particle;

use crate::draw::Color;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::handle::{Handles, Id, Maker, ParticleId};
use crate::lists::resize;
use crate::setting::Setting;
use def::{CHECK, Material, Materials};
use flight::{Air, Block, LANES};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::Deserialize;
use std::sync::Arc;

/// The most particles that a world holds.
pub const MAX_PARTICLES: usize = 1 << 24;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "saved::Saved"))]
pub(crate) struct Particles {
    handles: Handles<ParticleId>,
    blocks: Vec<Block>,
    /// One for each block, or none while every particle has the usual air.
    airs: Vec<Air>,
    materials: Arc<Materials>,
    /// How many are solid.
    solids: usize,
    /// How many of those are sure to meet neither each other nor a character in this tick.
    pub aloof: usize,
    links: link::Links,
    softs: soft::Softs,
    memory: solver::Memory,
    scratch: solver::Scratch,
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
        self.outdate_at(first);
        resize(&mut self.blocks, (first + defs.len()).div_ceil(LANES), Block::default());
        self.handles.make_room(defs.len());
        let materials = Arc::make_mut(&mut self.materials);
        defs.iter().for_each(|def| materials.push(def.into()));
        self.solids += defs.iter().filter(|def| def.solid).count();
        for (index, def) in (first..).zip(&defs) {
            self.handles.insert(maker);
            self.write(index, def, setting);
        }
        Ok(&self.ids()[first..])
    }

    pub fn redefine(&mut self, index: usize, def: &ParticleDef, setting: &Setting) -> Result<()> {
        def.validate()?;
        self.vacate(index);
        self.solids =
            self.solids + usize::from(def.solid) - usize::from(self.materials[index].solid);
        if self.materials[index] != def.into() {
            Arc::make_mut(&mut self.materials).set(index, def.into());
            self.outdate_at(index);
        }
        self.write(index, def, setting);
        Ok(())
    }

    fn write(&mut self, index: usize, def: &ParticleDef, setting: &Setting) {
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        block.radius[lane] = def.radius;
        block.set_previous(lane, def.position);
        self.set_air(index, setting.dt);
        self.launch(index, def.position, def.velocity);
    }

    fn set_air(&mut self, index: usize, dt: f64) {
        let material = &self.materials[index];
        if self.airs.is_empty() && (material.drag, material.gravity_scale) == (0.0, 1.0) {
            return;
        }
        if self.airs.len() < self.blocks.len() {
            resize(&mut self.airs, self.blocks.len(), Air::usual(dt));
        }
        self.airs[index / LANES].set(index % LANES, dt, material);
    }

    /// Sets a particle's motion, and wakes it.
    fn launch(&mut self, index: usize, position: Vec2, velocity: Vec2) {
        self.blocks[index / LANES].set_motion(index % LANES, position, velocity);
        self.wake(index);
    }

    fn wake(&mut self, index: usize) {
        self.blocks[index / LANES].wake(index % LANES);
    }

    fn lay_to_rest(&mut self, index: usize) {
        let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
        block.set_motion(lane, block.position(lane), Vec2::ZERO);
        block.rest(lane);
    }

    /// The particle is about to leave its place, and whatever sleeps on it must wake.
    fn vacate(&mut self, index: usize) {
        let (particle, links) = (self.at(index), self.links.links_of(self.ids()[index].slot()));
        let own = if particle.material().solid { particle.surroundings() } else { Bounds::EMPTY };
        let place = links.fold(own, |all, link| all.union(&self.surroundings_of(link)));
        self.memory.disturbed = self.memory.disturbed.union(&place);
        self.memory.forget(index);
    }

    /// A colour is no part of the state, so this wakes nothing.
    pub fn recolor(&mut self, index: usize, color: Option<Color>) {
        let material = Material { color, ..self.materials[index] };
        if material != self.materials[index] {
            Arc::make_mut(&mut self.materials).set(index, material);
        }
    }

    pub fn set_velocity(&mut self, index: usize, velocity: Vec2) -> Result<()> {
        CHECK.vector("velocity", velocity)?;
        self.launch(index, self.at(index).position(), velocity);
        Ok(())
    }

    pub fn teleport(&mut self, index: usize, position: Vec2) {
        self.vacate(index);
        self.blocks[index / LANES].set_previous(index % LANES, position);
        self.launch(index, position, self.at(index).velocity());
    }

    pub fn remove(&mut self, id: ParticleId) -> Result<()> {
        self.vacate(self.index_of(id)?);
        self.untie(id.slot());
        self.leave_body(id.slot())?;
        let index = self.handles.remove(id)?;
        self.solids -= usize::from(self.materials[index].solid);
        Arc::make_mut(&mut self.materials).swap_remove(index);
        let last = self.materials.len();
        self.outdate_at(index);
        self.outdate_at(last);
        self.memory.swap_remove(index, last);
        if let Some(&from) = self.airs.get(last / LANES) {
            self.airs[index / LANES].copy_lane(index % LANES, from, last % LANES);
            self.airs.truncate(last.div_ceil(LANES));
        }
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
            index,
            materials: &self.materials,
        }
    }

    #[inline]
    pub fn all(&self) -> impl ExactSizeIterator<Item = Particle<'_>> {
        (0..self.materials.len()).map(|index| self.at(index))
    }

    /// Lets what has come to rest sleep, or not.
    pub fn set_sleeping(&mut self, allowed: bool) {
        self.memory.sleepless = !allowed;
        self.memory.disturbed = Bounds::EVERYWHERE;
    }

    fn update_plan(&mut self) {
        let Self { links, blocks, handles, .. } = self;
        let afresh = links.update_plan(|slot| {
            let index = handles.index_of_slot(slot);
            blocks[index / LANES].position(index % LANES)
        });
        if afresh {
            self.scratch.outdate();
        }
    }

    /// Whether the particle at this index has a link.
    #[inline]
    pub fn is_linked(&self, index: usize) -> bool {
        self.links.degree(self.ids()[index].slot()) > 0
    }

    /// The links of the particle at this index.
    pub fn links_of(&self, index: usize) -> impl Iterator<Item = Link<'_>> {
        self.links.around(self.ids()[index].slot()).map(|slot| self.link_in(slot))
    }
}
