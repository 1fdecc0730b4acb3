//! Tile maps, solids and zones: all that bodies move among.
//!
//! Whatever it is made of, terrain shows itself to a search as convex [`Piece`]s. Sweeps, overlap
//! tests and casts are written once, against that view ([`Obstacles`]). Only the two commonest
//! jobs, a box sliding among plain tiles and a ray through a map, also read the grid directly.

mod fixture_def;
mod fixtures;
mod motion;
mod obstacles;
mod push;
mod room;
mod search;
mod surface;
mod tiles;
mod zones;

pub use fixture_def::{SolidDef, ZoneDef};
pub use fixtures::Fixture;
pub(crate) use fixtures::Fixtures;
pub use motion::{Motion, Repeat};
pub(crate) use obstacles::{Contact, ONE_WAY_UPNESS, Obstacles, Piece, Probe};
pub(crate) use push::{Hold, Pushed};
pub use room::{Edge, Room};
pub(crate) use search::Search;
pub use surface::{Role, Surface};
pub(crate) use surface::{Roles, Traits};
pub(crate) use tiles::{BlockSlide, Neighbourhood, Reach, TileMaps};
pub use tiles::{TileKind, TileMap, TileMapDef, TileValues};
pub(crate) use zones::Occupancy;

use crate::draw::DrawList;
use crate::geometry::{Bounds, Corridor};
use crate::handle::{Collider, SolidId, ZoneId};
use crate::setting::Setting;
use room::Fence;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a body reads of the rest of the world.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub terrain: &'a Terrain,
    pub setting: &'a Setting,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Terrain {
    pub maps: TileMaps,
    pub solids: Fixtures<SolidId>,
    pub zones: Fixtures<ZoneId>,
    fence: Option<Arc<Fence>>,
    /// Holds every edit since the last tick, so that only what is near one need look again.
    pub changed: Bounds,
    /// Goes up with every edit.
    #[cfg_attr(feature = "serde", serde(skip))]
    revision: u64,
}

impl Default for Terrain {
    fn default() -> Self {
        let (maps, solids, zones) = Default::default();
        Self { maps, solids, zones, fence: None, changed: Bounds::EMPTY, revision: 1 }
    }
}

impl Terrain {
    pub fn revive(&mut self) -> crate::Result<()> {
        self.revision = 1;
        self.maps.revive()?;
        self.solids.revive()?;
        self.zones.revive()
    }

    pub fn mark_changed(&mut self, bounds: Bounds) {
        self.changed = self.changed.union(&bounds);
        self.revision += 1;
    }

    /// Drives a solid.
    pub fn set_motion(&mut self, id: SolidId, motion: Motion) -> crate::Result<()> {
        let could_move = self.solids.get(id)?.can_move();
        self.solids.set_motion(id, motion)?;
        // What is known of the still terrain no longer holds.
        self.revision += u64::from(self.solids.get(id)?.can_move() != could_move);
        Ok(())
    }

    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn room(&self) -> Option<&Room> {
        self.fence.as_ref().map(|fence| &fence.room)
    }

    pub fn set_room(&mut self, room: Option<Room>) {
        self.fence = room.map(|room| Arc::new(Fence::new(room)));
        self.mark_changed(Bounds::EVERYWHERE);
    }

    pub fn has_zones(&self) -> bool {
        self.zones.has_role(Role::Zone) || self.maps.all().iter().any(|map| map.has_zones())
    }

    /// The tiles in `bounds`, if all that could block a body there is plain tiles of one map.
    #[inline(always)]
    pub fn plain_tiles(&self, bounds: &Bounds, mask: u32) -> Option<Neighbourhood<'_>> {
        if self.maps.all().is_empty() || (self.has_shapes() && self.any_shape_near(*bounds)) {
            return None;
        }
        self.maps.neighbourhood(bounds, mask)
    }

    #[inline(always)]
    pub fn has_shapes(&self) -> bool {
        !self.solids.ids().is_empty() | !self.zones.ids().is_empty() | self.fence.is_some()
    }

    #[inline(never)]
    fn any_shape_near(&self, bounds: Bounds) -> bool {
        self.solids.any_near(&bounds)
            || (self.zones.has_role(Role::Ladder) && self.zones.any_near(&bounds))
            || self.fence.as_ref().is_some_and(|fence| fence.meets(&bounds))
    }

    /// Whether it has no tiles, solids or walls anywhere.
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.maps.ids().is_empty()
            && self.solids.ids().is_empty()
            && !self.fence.as_ref().is_some_and(|fence| fence.has_walls())
    }

    /// Whether nothing that blocks a particle is near `bounds`.
    #[inline]
    pub fn is_clear(&self, bounds: &Bounds, mask: u32) -> bool {
        !self.solids.any_near(bounds)
            && !self.fence.as_ref().is_some_and(|fence| fence.meets(bounds))
            && !self.maps.all().iter().any(|map| map.any_near(bounds, mask, Roles::BLOCKING))
    }

    /// Visits everything but tiles.
    #[inline(never)]
    pub fn visit_shapes<'a>(
        &'a self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        if roles.has(Role::Solid) | roles.has(Role::OneWay) {
            self.solids.visit(corridor, mask, roles, Collider::Solid, visit);
        }
        if roles.has(Role::Zone) | (roles.has(Role::Ladder) & self.zones.has_role(Role::Ladder)) {
            self.zones.visit(corridor, mask, roles, Collider::Zone, visit);
        }
        if let Some(fence) = self.fence.as_ref().filter(|_| roles.has(Role::Solid)) {
            fence.visit(corridor, visit);
        }
    }

    pub fn bounds(&self) -> Bounds {
        let maps = self.maps.all().iter().map(|map| Bounds::from(map.bounds()));
        let shapes = self.solids.all().chain(self.zones.all()).map(|shape| shape.bounds().into());
        let room = self.room().map(|room| room.bounds.into());
        maps.chain(shapes).chain(room).fold(Bounds::EMPTY, |all, one| all.union(&one))
    }

    pub fn draw(&self, list: &mut DrawList, view: &Bounds, blend: f32) {
        self.maps.all().iter().for_each(|map| map.draw(list, view));
        self.zones.draw(&mut list.back, view, blend);
        self.solids.draw(&mut list.terrain, view, blend);
    }
}

impl<'a> Obstacles<'a> for &'a Terrain {
    #[inline]
    fn visit(
        &self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) {
        for map in self.maps.all() {
            map.visit(corridor, mask, roles, visit);
        }
        if self.has_shapes() {
            self.visit_shapes(corridor, mask, roles, visit);
        }
    }
}
