//! Force fields: attractors, regions, mutual gravity, water and the user's own forces.
//!
//! Nothing here moves a body. Fields read places and velocities, and give each body a [`Kick`]: a
//! change of velocity before its move and another after it.

mod attractor;
mod batch;
mod encounter;
mod gravity;
mod map;
mod medium;
mod merge;
mod region;
mod water;

pub use attractor::{AttractorDef, Crash, Orbit};
pub use gravity::MutualGravity;
pub use map::{Equilibrium, FieldMap};
pub use region::RegionDef;
pub use water::{Water, WaterDef};

pub(crate) use attractor::{Attractor, Landing, tick_length};
pub(crate) use batch::{Batch, Pulls};
pub(crate) use encounter::{Encounter, Orbiter, PARTY, at_same_energy};
pub(crate) use map::{Point, Tether};
pub(crate) use medium::{Kick, Medium};
pub(crate) use merge::Course;
pub(crate) use region::Region;
pub(crate) use water::{Floater, Hull, Turning, Waters};

use crate::geometry::{Bounds, Corridor};
use crate::handle::{AttractorId, Body, Handles, Id, ParticleId, RegionId};
use crate::spatial::BoxTree;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;

/// Up to this many regions, trying each is quicker than a search.
const FEW_REGIONS: usize = 16;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Fields {
    pub attractor_ids: Handles<AttractorId>,
    pub attractors: Vec<Attractor>,
    pub region_ids: Handles<RegionId>,
    pub regions: Arc<Vec<Region>>,
    /// Finds the regions by their indices.
    #[cfg_attr(feature = "serde", serde(skip))]
    region_tree: Arc<BoxTree>,
    pub waters: Waters,
    pub mutual: Option<MutualGravity>,
    /// The masses that particles pull with, where those are not their own.
    pub masses: BySlot<f32>,
    pub particle_forces: BySlot<Vec2>,
    pub character_forces: BySlot<Vec2>,
    /// Fields act in this tick. It is set as the tick starts; until then, it says that characters may
    /// hold something from the last that must be cleared.
    pub was_active: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub scratch: Scratch,
}

impl Fields {
    pub fn revive(&mut self) -> crate::Result<()> {
        (0..self.regions.len()).for_each(|index| self.index_region(index));
        self.mutual.as_ref().map_or(Ok(()), MutualGravity::validate)?;
        self.attractors.iter().try_for_each(Attractor::validate)?;
        self.waters.validate()?;
        let attractors = self.attractor_ids.ids().len() == self.attractors.len();
        crate::saving::ensure(
            "fields",
            attractors && self.region_ids.ids().len() == self.regions.len(),
        )
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.has_medium()
            || self.mutual.is_some()
            || !(self.attractors.is_empty() && self.character_forces.is_empty())
    }

    /// Whether anything but gravity, of whatever kind, acts on particles.
    #[inline]
    pub fn has_medium(&self) -> bool {
        !(self.regions.is_empty() && self.waters.is_empty() && self.particle_forces.is_empty())
    }

    /// The same fields, for a world with other bodies.
    pub fn without_bodies(&self) -> Self {
        let (masses, particle_forces, character_forces) = Default::default();
        Self { masses, particle_forces, character_forces, ..self.clone() }
    }

    pub fn set_force(&mut self, body: Body, force: Vec2) {
        let force = Some(force).filter(|&force| force != Vec2::ZERO);
        match body {
            Body::Character(id) => self.character_forces.set(id, force),
            Body::Particle(id) => self.particle_forces.set(id, force),
        }
    }

    /// What is still to be added to a particle's velocity in this tick.
    #[inline]
    pub fn second_kick(&self, index: usize) -> Vec2 {
        self.scratch
            .kicks
            .get(index)
            .filter(|_| self.was_active)
            .map_or(Vec2::ZERO, |kick| kick.after)
    }

    /// The mass that a particle pulls others with.
    #[inline]
    pub fn mass_of(&self, id: ParticleId, own: f32) -> f32 {
        if self.masses.is_empty() { own } else { self.masses.get(id).unwrap_or(own) }
    }

    /// What the regions do to a body here.
    #[inline]
    pub fn air_at(&self, at: DVec2, mask: u32, dt: f64) -> Medium {
        let mut medium = Medium::default();
        if self.regions.len() <= FEW_REGIONS {
            self.regions.iter().for_each(|region| region.act(at, mask, dt, &mut medium));
        } else {
            let (mut near, here) = (SmallVec::<[u32; 32]>::new(), Bounds { min: at, max: at });
            self.region_tree.visit(&mut Corridor::still(here), &mut |index, _| near.push(index));
            // Sums must not depend on the order in which a search finds things.
            near.sort_unstable();
            near.iter().for_each(|&it| self.regions[it as usize].act(at, mask, dt, &mut medium));
        }
        medium
    }

    /// Must follow any change of the region at this index, and its removal.
    pub fn index_region(&mut self, index: usize) {
        let tree = Arc::make_mut(&mut self.region_tree);
        match self.regions.get(index) {
            Some(region) => tree.insert(index as u32, region.bounds),
            None => tree.remove(index as u32),
        }
    }
}

/// A value for some of the bodies of one kind.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct BySlot<T>(Arc<Vec<Option<T>>>);

impl<T: Copy> BySlot<T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, id: impl Id) -> Option<T> {
        self.0.get(id.slot() as usize).copied().flatten()
    }

    #[inline]
    pub fn set(&mut self, id: impl Id, value: Option<T>) {
        if value.is_some() || self.get(id).is_some() {
            let (all, slot) = (Arc::make_mut(&mut self.0), id.slot() as usize);
            all.resize(all.len().max(slot + 1), None);
            all[slot] = value;
            while all.pop_if(|last| last.is_none()).is_some() {}
        }
    }

    pub fn clear(&mut self) {
        match Arc::get_mut(&mut self.0) {
            Some(all) => all.clear(),
            None => self.0 = Arc::default(),
        }
    }
}

/// A particle whose tick an encounter has worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swing {
    pub index: usize,
    pub end: Orbiter,
    /// Its second kick, if nothing knocks it off that path. Its [`Kick`] holds a tamer one.
    pub after: Vec2,
}

/// What lasts only within a tick. A copy starts empty.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub solver: gravity::Solver,
    pub meetings: merge::Meetings,
    pub pairs: Vec<[u32; 2]>,
    /// One for each particle.
    pub kicks: Vec<Kick>,
    /// One list for each job, in the order of the particles.
    pub swings: Vec<Vec<Swing>>,
    pub doomed: Vec<Body>,
    pub ring: Vec<DVec2>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
