//! The keys that say how many bodies there are, and where.

use super::{Reader, Table};
use crate::scene::Result;
use crate::scene::file::spend;
use crate::scene::scatter::{BAD_AREA, Scatter, is_sound};
use ressort::Vec2;

impl Scatter {
    pub(super) fn take(reader: &mut Reader, table: &mut Table, number: u64) -> Result<Self> {
        let count: u64 = table.need("count")?;
        spend(&mut reader.budget.particles, count, table, "count")?;
        let area = table.take("area")?.unwrap_or_else(|| reader.scene.bounds());
        if !is_sound(area) {
            return Err(table.error("area", format!("area {BAD_AREA}")));
        }
        Ok(Self { count: count as usize, area, seed: table.take("seed")?.unwrap_or(number) })
    }

    pub(super) fn places(
        &self,
        reader: &Reader,
        table: &Table,
        radius: f32,
        apart: f32,
        mask: u32,
    ) -> Result<Vec<Vec2>> {
        let places = self.among(&reader.scene.world, radius, apart, mask);
        let full = || table.error("count", "the area has too little free space for so many");
        places.map_err(|error| table.refused(error))?.ok_or_else(full)
    }
}
