//! A world's tile maps, solids, zones and room.

use super::World;
use crate::error::Result;
use crate::geometry::{Bounds, Rect, rounding_at};
use crate::handle::{SolidId, TileMapId, ZoneId};
use crate::terrain::{Fixture, Motion, Room, SolidDef, TileKind, TileMap, TileMapDef, ZoneDef};
use glam::{IVec2, Vec2};

impl World {
    /// Adds a tile map. A world may have many, and they may overlap.
    pub fn add_tiles(&mut self, def: TileMapDef) -> Result<TileMapId> {
        let id = self.state.terrain.maps.add(def, self.lineage.maker())?;
        self.edited(self.tiles(id)?.bounds());
        Ok(id)
    }

    /// A tile map, to be read.
    #[inline]
    pub fn tiles(&self, id: TileMapId) -> Result<&TileMap> {
        self.state.terrain.maps.get(self.lineage.check(id)?)
    }

    /// Every tile map.
    pub fn tile_maps(&self) -> impl ExactSizeIterator<Item = (TileMapId, &TileMap)> {
        let maps = &self.state.terrain.maps;
        maps.ids().iter().copied().zip(maps.all().iter().map(|map| &**map))
    }

    /// Changes one cell. It counts at once.
    pub fn set_tile(&mut self, id: TileMapId, cell: impl Into<IVec2>, value: i32) -> Result<()> {
        let (map, cell) = (self.state.terrain.maps.get_mut(self.lineage.check(id)?)?, cell.into());
        map.set(cell, value)?;
        let rect = map.cell_rect(cell);
        self.edited(rect);
        Ok(())
    }

    /// Changes what every cell of one value is.
    pub fn set_tile_kind(
        &mut self,
        id: TileMapId,
        value: i32,
        kind: impl Into<TileKind>,
    ) -> Result<()> {
        self.state.terrain.maps.get_mut(self.lineage.check(id)?)?.set_kind(value, kind.into())?;
        self.edited(self.tiles(id)?.bounds());
        Ok(())
    }

    /// Adds a solid.
    pub fn add_solid(&mut self, def: impl Into<SolidDef>) -> Result<SolidId> {
        let id = self.state.terrain.solids.add(def.into(), self.lineage.maker())?;
        self.edited(self.solid(id)?.bounds());
        Ok(id)
    }

    /// A solid, to be read.
    pub fn solid(&self, id: SolidId) -> Result<Fixture<'_>> {
        self.state.terrain.solids.get(self.lineage.check(id)?)
    }

    /// Every solid.
    pub fn solids(&self) -> impl ExactSizeIterator<Item = (SolidId, Fixture<'_>)> {
        self.state.terrain.solids.ids().iter().copied().zip(self.state.terrain.solids.all())
    }

    /// Drives a solid. It carries what stands on it, and pushes what is in its way.
    pub fn set_motion(&mut self, id: SolidId, motion: Motion) -> Result<()> {
        self.state.terrain.set_motion(self.lineage.check(id)?, motion)
    }

    /// Changes a solid's friction, bounce and conveyor speed.
    pub fn set_surface(&mut self, id: SolidId, surface: crate::Surface) -> Result<()> {
        self.state.terrain.solids.set_surface(self.lineage.check(id)?, surface)?;
        self.edited(self.solid(id)?.bounds());
        Ok(())
    }

    /// Puts the centre of a solid's bounds here at once. It carries and pushes nothing on the way.
    pub fn teleport_solid(&mut self, id: SolidId, position: impl Into<Vec2>) -> Result<()> {
        let before = self.solid(id)?.bounds();
        self.state.terrain.solids.teleport(id, position.into())?;
        self.state.characters.unseat(id);
        self.edited(before.union(&self.solid(id)?.bounds()));
        Ok(())
    }

    /// Adds a zone or a ladder.
    pub fn add_zone(&mut self, def: impl Into<ZoneDef>) -> Result<ZoneId> {
        let id = self.state.terrain.zones.add(def.into(), self.lineage.maker())?;
        self.edited(self.zone(id)?.bounds());
        Ok(id)
    }

    /// A zone, to be read.
    pub fn zone(&self, id: ZoneId) -> Result<Fixture<'_>> {
        self.state.terrain.zones.get(self.lineage.check(id)?)
    }

    /// Every zone.
    pub fn zones(&self) -> impl ExactSizeIterator<Item = (ZoneId, Fixture<'_>)> {
        self.state.terrain.zones.ids().iter().copied().zip(self.state.terrain.zones.all())
    }

    /// Puts the centre of a zone's bounds here at once.
    pub fn teleport_zone(&mut self, id: ZoneId, position: impl Into<Vec2>) -> Result<()> {
        let before = self.zone(id)?.bounds();
        self.state.terrain.zones.teleport(id, position.into())?;
        self.edited(before.union(&self.zone(id)?.bounds()));
        Ok(())
    }

    /// The room, if there is one.
    pub fn room(&self) -> Option<Room> {
        self.state.terrain.room().copied()
    }

    /// Says what happens at the edge of the map. With no room, which is the default, nothing does.
    pub fn set_room(&mut self, room: impl Into<Option<Room>>) -> Result<()> {
        let room = room.into();
        room.as_ref().map_or(Ok(()), Room::validate)?;
        self.state.terrain.set_room(room);
        Ok(())
    }

    #[inline]
    fn edited(&mut self, area: Rect) {
        let area = Bounds::from(area);
        self.state.terrain.mark_changed(area.grown(rounding_at(area.magnitude())));
        self.watch_zones();
    }
}
