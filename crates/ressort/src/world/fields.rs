//! A world's attractors, regions, mutual gravity, water and held forces.

mod characters;
mod crash;
mod merge;
mod outlines;
mod particles;
mod sample;

use super::{State, World};
use crate::draw::DrawList;
use crate::error::{Check, Result};
use crate::event::Zone;
use crate::field::{Attractor, AttractorDef, MutualGravity, Region, RegionDef, Water, WaterDef};
use crate::geometry::Bounds;
use crate::handle::{AttractorId, Body, Id, ParticleId, RegionId, TileMapId, ZoneId};
use crate::terrain::{Role, TileKind};
use glam::Vec2;
use std::sync::Arc;

impl World {
    /// Adds an attractor.
    pub fn add_attractor(&mut self, def: AttractorDef) -> Result<AttractorId> {
        let State { fields, setting, .. } = &mut self.state;
        fields.attractors.push(Attractor::new(def, setting.dt)?);
        Ok(fields.attractor_ids.insert(self.lineage.maker()))
    }

    fn attractor_index(&self, id: AttractorId) -> Result<usize> {
        self.state.fields.attractor_ids.index(self.lineage.check(id)?)
    }

    /// An attractor as it is now.
    pub fn attractor(&self, id: AttractorId) -> Result<AttractorDef> {
        Ok(self.state.fields.attractors[self.attractor_index(id)?].def())
    }

    /// Every attractor.
    pub fn attractors(&self) -> impl ExactSizeIterator<Item = (AttractorId, AttractorDef)> {
        let fields = &self.state.fields;
        fields.attractor_ids.ids().iter().copied().zip(fields.attractors.iter().map(Attractor::def))
    }

    /// Moves an attractor, or changes anything else. Start from [`attractor`](Self::attractor).
    pub fn redefine_attractor(&mut self, id: AttractorId, def: AttractorDef) -> Result<()> {
        let index = self.attractor_index(id)?;
        self.state.fields.attractors[index] = Attractor::new(def, self.state.setting.dt)?;
        Ok(())
    }

    /// Adds a region of wind, drag or spin.
    pub fn add_region(&mut self, def: RegionDef) -> Result<RegionId> {
        let (region, fields) = (Region::new(def)?, &mut self.state.fields);
        Arc::make_mut(&mut fields.regions).push(region);
        fields.index_region(fields.regions.len() - 1);
        Ok(fields.region_ids.insert(self.lineage.maker()))
    }

    fn region_index(&self, id: RegionId) -> Result<usize> {
        self.state.fields.region_ids.index(self.lineage.check(id)?)
    }

    /// A region, to be read.
    pub fn region(&self, id: RegionId) -> Result<&RegionDef> {
        Ok(&self.state.fields.regions[self.region_index(id)?].def)
    }

    /// Every region.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = (RegionId, &RegionDef)> {
        let fields = &self.state.fields;
        fields.region_ids.ids().iter().copied().zip(fields.regions.iter().map(|it| &it.def))
    }

    /// Changes anything about a region.
    pub fn redefine_region(&mut self, id: RegionId, def: RegionDef) -> Result<()> {
        let (index, region) = (self.region_index(id)?, Region::new(def)?);
        Arc::make_mut(&mut self.state.fields.regions)[index] = region;
        self.state.fields.index_region(index);
        Ok(())
    }

    /// The settings of gravity among particles, if it is on.
    pub fn mutual_gravity(&self) -> Option<MutualGravity> {
        self.state.fields.mutual
    }

    /// Has every particle pull every other; or, with `None`, not.
    pub fn set_mutual_gravity(&mut self, gravity: impl Into<Option<MutualGravity>>) -> Result<()> {
        let gravity = gravity.into();
        gravity.as_ref().map_or(Ok(()), MutualGravity::validate)?;
        self.state.fields.mutual = gravity;
        Ok(())
    }

    /// The mass that a particle pulls others with: its own, unless another was set.
    pub fn gravitational_mass(&self, id: ParticleId) -> Result<f32> {
        Ok(self.state.fields.mass_of(id, self.particle(id)?.mass()))
    }

    /// Sets the mass that a particle pulls others with. Negative repels them, 0 leaves them alone,
    /// and `None` goes back to its own. It falls toward the others just the same.
    pub fn set_gravitational_mass(
        &mut self,
        id: ParticleId,
        mass: impl Into<Option<f32>>,
    ) -> Result<()> {
        let mass = mass.into();
        self.particle_index(id)?;
        Check(ParticleId::NAME).number("gravitational_mass", mass.unwrap_or(0.0))?;
        self.state.fields.masses.set(id, mass);
        Ok(())
    }

    /// Adds water. It is a zone, and reports what enters and leaves it as any other does.
    pub fn add_water(&mut self, def: impl Into<WaterDef>) -> Result<ZoneId> {
        let (zone, water) = def.into().split()?;
        let id = self.add_zone(zone)?;
        self.state.fields.waters.set(Zone::Shape(id), Some(water));
        Ok(id)
    }

    /// Turns every cell of one value into a whole cell of water.
    pub fn flood_tiles(&mut self, map: TileMapId, value: i32, water: Water) -> Result<()> {
        water.validate()?;
        self.set_tile_kind(
            map,
            value,
            TileKind { color: Some(Water::COLOR), ..Role::Zone.into() },
        )?;
        self.set_water(Zone::Tiles { map, value }, water)
    }

    /// The water that fills a zone, if any does.
    pub fn water(&self, zone: Zone) -> Result<Option<Water>> {
        match zone {
            Zone::Shape(id) => self.zone(id).map(drop)?,
            Zone::Tiles { map, .. } | Zone::Cell { map, .. } => self.tiles(map).map(drop)?,
        }
        Ok(self.state.fields.waters.get(zone))
    }

    /// Fills a zone with water, changes its water, or with `None` drains it. Tiles hold water only
    /// while their role is [`Role::Zone`].
    pub fn set_water(&mut self, zone: Zone, water: impl Into<Option<Water>>) -> Result<()> {
        let water = water.into();
        self.water(zone)?;
        let is_cell = matches!(zone, Zone::Cell { .. });
        Check("water").that(
            "zone",
            !is_cell,
            "must be a shape or all the tiles of a value, not one cell",
        )?;
        water.as_ref().map_or(Ok(()), Water::validate)?;
        self.state.fields.waters.set(zone, water);
        Ok(())
    }

    /// Holds a force on a body until another is set, so it acts alike at any frame rate.
    pub fn set_force(&mut self, body: impl Into<Body>, force: impl Into<Vec2>) -> Result<()> {
        self.set_forces(&[body.into()], &[force.into()])
    }

    /// [`set_force`](Self::set_force) for many bodies: all of them, or none if one is refused.
    pub fn set_forces(&mut self, bodies: &[impl Into<Body> + Copy], forces: &[Vec2]) -> Result<()> {
        let check = Check("world");
        check.that("forces", forces.len() == bodies.len(), "must be as many as the bodies")?;
        bodies.iter().try_for_each(|&body| self.check_body(body.into()))?;
        forces.iter().try_for_each(|&force| check.vector("force", force))?;
        for (&body, &force) in bodies.iter().zip(forces) {
            self.state.fields.set_force(body.into(), force);
        }
        Ok(())
    }

    /// Lets go of every held force.
    pub fn clear_forces(&mut self) {
        self.state.fields.particle_forces.clear();
        self.state.fields.character_forces.clear();
    }

    pub(super) fn has_attractor(&self, id: AttractorId) -> bool {
        self.attractor_index(id).is_ok()
    }

    pub(super) fn has_region(&self, id: RegionId) -> bool {
        self.region_index(id).is_ok()
    }

    pub(super) fn remove_attractor(&mut self, id: AttractorId) -> Result<()> {
        let fields = &mut self.state.fields;
        fields.attractors.swap_remove(fields.attractor_ids.remove(self.lineage.check(id)?)?);
        Ok(())
    }

    pub(super) fn remove_region(&mut self, id: RegionId) -> Result<()> {
        let fields = &mut self.state.fields;
        let index = fields.region_ids.remove(self.lineage.check(id)?)?;
        Arc::make_mut(&mut fields.regions).swap_remove(index);
        [fields.regions.len(), index].into_iter().for_each(|index| fields.index_region(index));
        Ok(())
    }

    /// Forgets a body that is about to be removed.
    pub(super) fn leave_fields(&mut self, body: Body) {
        self.state.fields.set_force(body, Vec2::ZERO);
        if let Body::Particle(id) = body {
            self.state.fields.masses.set(id, None);
        }
    }

    /// Attractors move, and fields act on characters before those do.
    pub(super) fn pull_characters(&mut self) {
        let State { fields, terrain, setting, .. } = &mut self.state;
        fields.waters.review(terrain);
        if fields.is_active() || fields.was_active {
            fields.was_active = fields.is_active();
            fields.attractors.iter_mut().for_each(|attractor| attractor.advance(setting.dt));
            self.state.carry_characters(&self.workers);
        }
    }

    /// What fields do to particles before those move.
    pub(super) fn pull_particles(&mut self) {
        if self.state.fields.mutual.is_some_and(|gravity| gravity.merge) {
            self.merge_particles();
        }
        if self.state.fields.was_active {
            self.state.first_kicks(&self.workers);
        }
    }

    /// What fields do once everything has moved.
    pub(super) fn settle_fields(&mut self) {
        if self.state.fields.was_active {
            self.state.second_kicks(&self.workers);
            self.crash_bodies();
        }
    }

    pub(super) fn draw_fields(&self, list: &mut DrawList, view: &Bounds, blend: f32) {
        let fields = &self.state.fields;
        fields.regions.iter().for_each(|region| region.draw(&mut list.back, view));
        fields.attractors.iter().for_each(|it| it.draw(&mut list.terrain, view, blend));
    }
}
