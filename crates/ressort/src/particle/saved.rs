//! Particles as they are hashed and saved.

use super::def::{Material, Materials};
use super::flight::{Block, LANES};
use super::shelf::{runs, unrolled};
use super::{ParticleDef, ParticleId, Particles, link, soft, solver};
use crate::error::Result;
use crate::handle::Handles;
use crate::saving::{CHECK, ensure, is_hash};
use crate::setting::Setting;
use glam::Vec2;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

/// Position, velocity, radius, whether it rests, and where its last tick began.
type Motion = (Vec2, Vec2, f32, bool, Option<Vec2>);

#[derive(Deserialize)]
pub(super) struct Saved {
    handles: Handles<ParticleId>,
    /// Each with the number of particles in a row that have it.
    materials: Vec<(u32, Material)>,
    motions: Vec<Motion>,
    links: link::Links,
    softs: soft::Softs,
    memory: solver::Memory,
}

struct Motions<'a>(&'a Particles);

impl Serialize for Motions<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = !is_hash(&to);
        to.collect_seq(self.0.all().map(|it| -> Motion {
            let previous = saved.then(|| it.block.previous(it.lane));
            (it.position(), it.velocity(), it.radius(), it.is_resting(), previous)
        }))
    }
}

impl Serialize for Particles {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = !is_hash(&to);
        let kept = |it: &Material| Material { color: it.color.filter(|_| saved), ..*it };
        let materials = runs(self.materials.iter().map(kept));
        let mut fields = to.serialize_struct("Particles", 6)?;
        fields.serialize_field("handles", &self.handles)?;
        fields.serialize_field("materials", &materials)?;
        fields.serialize_field("motions", &Motions(self))?;
        fields.serialize_field("links", &self.links)?;
        fields.serialize_field("softs", &self.softs)?;
        fields.serialize_field("memory", &self.memory)?;
        fields.end()
    }
}

impl TryFrom<Saved> for Particles {
    type Error = crate::Error;

    fn try_from(saved: Saved) -> Result<Self> {
        let Saved { handles, materials, motions, links, softs, memory } = saved;
        ensure("particles", handles.ids().len() == motions.len())?;
        memory.check(motions.len())?;
        let listed = unrolled(materials, motions.len())
            .ok_or_else(|| CHECK.error("materials", "must be as many as the particles"))?;
        let mut materials = Materials::default();
        listed.for_each(|material| materials.push(material));
        let solids = materials.iter().filter(|material| material.solid).count();
        let blocks = vec![Block::default(); motions.len().div_ceil(LANES)];
        let materials = materials.into();
        let mut all =
            Self { handles, blocks, materials, solids, links, softs, memory, ..Self::default() };
        for (index, (position, velocity, radius, rests, previous)) in
            motions.into_iter().enumerate()
        {
            let (block, lane) = (&mut all.blocks[index / LANES], index % LANES);
            block.radius[lane] = radius;
            block.set_previous(lane, previous.unwrap_or(position));
            all.launch(index, position, velocity);
            if rests {
                all.lay_to_rest(index);
            }
        }
        Ok(all)
    }
}

impl Particles {
    pub fn revive(&mut self, setting: &Setting) -> Result<()> {
        for index in 0..self.ids().len() {
            let def = self.at(index).def();
            ParticleDef { position: Vec2::ZERO, velocity: Vec2::ZERO, ..def }.validate()?;
            self.set_air(index, setting.dt);
        }
        self.links.revive(&self.handles)?;
        self.softs.revive(&self.handles)
    }
}
