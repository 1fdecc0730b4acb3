//! Tile maps. Bodies collide with the grid itself, so a hit names its cell and an edit counts at once.

mod cells;
mod def;
mod map;
mod neighbourhood;
mod opening;
mod ray;
#[cfg(feature = "serde")]
mod saved;
mod slide;

pub use def::{TileKind, TileMapDef, TileValues};
pub use map::TileMap;
pub(crate) use neighbourhood::{Neighbourhood, Reach};
pub(crate) use slide::BlockSlide;

use crate::error::Result;
use crate::geometry::Bounds;
use crate::handle::{Handles, Id, Maker, TileMapId};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct TileMaps {
    handles: Handles<TileMapId>,
    maps: Vec<Arc<TileMap>>,
}

impl TileMaps {
    pub fn revive(&self) -> Result<()> {
        crate::saving::ensure("tile maps", self.maps.iter().map(|map| &map.id).eq(self.ids()))
    }
    pub fn add(&mut self, def: TileMapDef, maker: Maker) -> Result<TileMapId> {
        let mut handles = self.handles.clone();
        let id = handles.insert(maker);
        self.maps.push(TileMap::new(id, def)?.into());
        self.handles = handles;
        Ok(id)
    }

    /// Gives the area that the map covered.
    pub fn remove(&mut self, id: TileMapId) -> Result<Bounds> {
        self.handles.remove(id).map(|index| self.maps.swap_remove(index).extent())
    }

    pub fn ids(&self) -> &[TileMapId] {
        self.handles.ids()
    }

    #[inline]
    pub fn all(&self) -> &[Arc<TileMap>] {
        &self.maps
    }

    #[inline]
    pub fn get(&self, id: TileMapId) -> Result<&TileMap> {
        Ok(&self.maps[self.handles.index(id)?])
    }

    /// Where a map that exists is in [`all`](Self::all).
    #[inline(always)]
    pub fn index_of(&self, id: TileMapId) -> usize {
        self.handles.index_of_slot(id.slot())
    }

    pub fn get_mut(&mut self, id: TileMapId) -> Result<&mut TileMap> {
        Ok(Arc::make_mut(&mut self.maps[self.handles.index(id)?]))
    }

    /// The cells in `bounds`, if at most one map has any that block, and those are plain.
    #[inline(always)]
    pub fn neighbourhood(&self, bounds: &Bounds, mask: u32) -> Option<Neighbourhood<'_>> {
        let (first, rest) = self.all().split_first()?;
        let Neighbourhood { mut map, mut corner, mut blocks, mut ledges } =
            first.neighbourhood(bounds, mask)?;
        for other in rest {
            let next = other.neighbourhood(bounds, mask)?;
            if !next.is_empty() {
                if blocks | ledges != 0 {
                    return None;
                }
                Neighbourhood { map, corner, blocks, ledges } = next;
            }
        }
        Some(Neighbourhood { map, corner, blocks, ledges })
    }
}
