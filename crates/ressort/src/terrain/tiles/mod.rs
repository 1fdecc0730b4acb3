//! Tile maps. Bodies collide with the grid itself, so a hit names its cell and an edit counts at once.

mod cells;
mod def;
mod map;
mod ray;
mod slide;

pub use def::{TileKind, TileMapDef, TileValues};
pub use map::TileMap;
pub(crate) use slide::{BlockSlide, Neighbourhood};

use crate::error::Result;
use crate::geometry::Bounds;
use crate::handle::{Handles, Maker, TileMapId};
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct TileMaps {
    handles: Handles<TileMapId>,
    maps: Vec<Arc<TileMap>>,
}

impl TileMaps {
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

    pub fn get_mut(&mut self, id: TileMapId) -> Result<&mut TileMap> {
        Ok(Arc::make_mut(&mut self.maps[self.handles.index(id)?]))
    }

    /// The cells about `bounds`, if at most one map has any that block, and those are plain.
    #[inline(always)]
    pub fn neighbourhood(&self, bounds: &Bounds, mask: u32) -> Option<Neighbourhood<'_>> {
        if let [map] = self.all() {
            return map.neighbourhood(bounds, mask);
        }
        let mut found: Option<Neighbourhood> = None;
        for map in self.all() {
            let next = map.neighbourhood(bounds, mask)?;
            match &found {
                Some(first) if !first.is_empty() && !next.is_empty() => return None,
                Some(_) if next.is_empty() => {}
                _ => found = Some(next),
            }
        }
        found
    }
}
