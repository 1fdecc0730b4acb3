//! A tile map as it is hashed and saved.

use super::{TileMap, TileMapDef, TileValues};
use crate::error::Result;
use crate::handle::TileMapId;
use crate::saving::is_hash;
use serde::{Deserialize, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    id: TileMapId,
    def: TileMapDef,
}

impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut def = self.def_without_cells();
        if is_hash(&to) {
            def.kinds.values_mut().for_each(|kind| kind.color = None);
            return (self.id, def, self.digest).serialize(to);
        }
        let mut cells = Vec::new();
        self.each_in(&self.extent(), |cell| cells.push((cell, self.get(cell))));
        Saved { id: self.id, def: TileMapDef { cells: TileValues::Sparse(cells), ..def } }
            .serialize(to)
    }
}

impl TryFrom<Saved> for TileMap {
    type Error = crate::Error;

    fn try_from(saved: Saved) -> Result<Self> {
        Self::new(saved.id, saved.def)
    }
}
