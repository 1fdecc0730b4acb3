//! Particles as they are hashed and saved.

use super::def::Material;
use super::flight::{Block, LANES};
use super::link::NONE;
use super::materials::Materials;
use super::{ParticleDef, ParticleId, Particles, link, soft, solver};
use crate::error::Result;
use crate::handle::{Handles, Id, SoftId};
use crate::saving::{ensure, is_hash};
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
        let mut materials = Vec::<(u32, Material)>::new();
        for material in self.materials.iter().map(kept) {
            match materials.last_mut() {
                Some((run, last)) if *last == material => *run += 1,
                _ => materials.push((1, material)),
            }
        }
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
        memory.check(motions.len())?;
        let (runs, mut materials) = (materials, Materials::default());
        materials.extend(runs.into_iter().flat_map(|(run, it)| (0..run).map(move |_| it)));
        let solids = materials.iter().filter(|material| material.solid).count();
        let blocks = vec![Block::default(); motions.len().div_ceil(LANES)];
        let scratch = solver::Scratch::default();
        let mut all =
            Self { handles, blocks, materials, solids, aloof: 0, links, softs, memory, scratch };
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
            let def = self.at(index).def();
            ParticleDef { position: Vec2::ZERO, velocity: Vec2::ZERO, ..def }.validate()?;
            let arc = super::flight::Arc::over(setting.dt, material.drag);
            self.blocks[index / LANES].set_arc(index % LANES, arc);
        }
        self.links.revive(&self.handles)?;
        ensure("soft bodies", self.softs_are_sound())
    }

    fn softs_are_sound(&self) -> bool {
        let (ids, tie) =
            (self.softs.handles.ids(), |id: &ParticleId| self.links.graph.tie(id.slot()));
        let knows = |id: &ParticleId| {
            let soft =
                self.softs.handles.find_slot(tie(id).body).and_then(|it| self.softs.all.get(it));
            tie(id).body == NONE
                || soft.is_some_and(|it| it.form.particles.get(tie(id).rank as usize) == Some(id))
        };
        let sound = |(body, soft): (&SoftId, &soft::Soft)| {
            let (form, count) = (&soft.form, soft.form.particles.len());
            let mut parts = (0..).zip(&form.particles);
            let holds = |(rank, id): (u32, &ParticleId)| {
                self.index_of(*id).is_ok() && (tie(id).body, tie(id).rank) == (body.slot(), rank)
            };
            form.places.len() == count
                && form.outline <= count
                && form.cells.as_flattened().iter().all(|&rank| (rank as usize) < count)
                && (!soft.is_closed() || parts.all(holds))
        };
        ids.len() == self.softs.all.len()
            && self.ids().iter().all(knows)
            && ids.iter().zip(&self.softs.all).all(sound)
    }
}
