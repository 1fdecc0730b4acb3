//! Particles as they are hashed and saved.

use super::def::Material;
use super::flight::{Block, LANES};
use super::{ParticleId, Particles, link, soft, solver};
use crate::error::Result;
use crate::handle::Handles;
use crate::saving::{ensure, is_hash};
use crate::setting::Setting;
use glam::Vec2;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};
use std::sync::Arc;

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
        let runs = self.materials.chunk_by(|a, b| kept(a) == kept(b));
        let materials: Vec<_> = runs.map(|run| (run.len() as u32, kept(&run[0]))).collect();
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
        let count: u64 = materials.iter().map(|run| u64::from(run.0)).sum();
        ensure("particles", count == motions.len() as u64 && handles.ids().len() == motions.len())?;
        let materials = materials.into_iter().flat_map(|(run, it)| (0..run).map(move |_| it));
        let materials: Arc<Vec<Material>> = Arc::new(materials.collect());
        let solids = materials.iter().filter(|material| material.solid).count();
        let blocks = vec![Block::default(); motions.len().div_ceil(LANES)];
        let scratch = solver::Scratch::default();
        let mut all = Self { handles, blocks, materials, solids, links, softs, memory, scratch };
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
        for (index, material) in self.materials.iter().enumerate() {
            let arc = super::flight::Arc::over(setting.dt, material.drag);
            self.blocks[index / LANES].set_arc(index % LANES, arc);
        }
        self.links.revive()
    }
}
