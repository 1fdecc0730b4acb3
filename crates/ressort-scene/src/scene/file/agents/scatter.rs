//! Places for many bodies: a shaken lattice over an area, less what is in a wall.

use super::{Reader, Table};
use crate::scene::Result;
use crate::scene::file::spend;
use crate::scene::spray::miss_cost;
use ressort::{Filter, Rect, Shape, Vec2};

/// The lattice is made finer until it has this many times as many places as are wanted.
const MOST_SURPLUS: f32 = 30.0;

/// The keys that say how many there are, and where.
pub(super) struct Scatter {
    pub count: usize,
    area: Rect,
    seed: u64,
}

impl Scatter {
    pub fn take(reader: &mut Reader, table: &mut Table, number: u64) -> Result<Self> {
        let count: u64 = table.need("count")?;
        spend(&mut reader.budget.particles, count, table, "count")?;
        let area = table.take("area")?.unwrap_or_else(|| reader.scene.bounds());
        if !(area.max().is_finite() && area.size.min_element() > 0.0) {
            return Err(table.error("area", "area must be finite, with both sides above zero"));
        }
        Ok(Self { count: count as usize, area, seed: table.take("seed")?.unwrap_or(number) })
    }

    /// A number from 0 to 1 for each purpose of each body.
    pub fn share(&self, body: usize, purpose: u8) -> f32 {
        let key = ((body as u64) << 8 | u64::from(purpose)).to_le_bytes();
        (xxhash_rust::xxh3::xxh3_64_with_seed(&key, self.seed) >> 40) as f32 / (1 << 24) as f32
    }

    /// Centres for discs that are clear of the walls, and at least `apart` from each other.
    pub fn places(
        &self,
        reader: &Reader,
        table: &Table,
        radius: f32,
        apart: f32,
        mask: u32,
    ) -> Result<Vec<Vec2>> {
        let (Rect { min, size }, filter) = (self.area, Filter { mask, ..Filter::WALLS });
        let mut wanted = self.count.max(1) as f32;
        let full = || table.error("count", "the area has too little free space for so many");
        let mut patience = 10_000 + 2 * MOST_SURPLUS as usize * self.count;
        while wanted <= MOST_SURPLUS * self.count.max(16) as f32 {
            let most = (size / apart).floor().max(Vec2::ONE);
            let rows =
                (wanted * size.y / size.x).sqrt().round().clamp(1.0, wanted.ceil()).min(most.y);
            let cells = Vec2::new((wanted / rows).ceil().min(most.x), rows);
            let (cell, rows, mut places) = (size / cells, rows as usize, Vec::new());
            for n in 0..cells.x as usize * rows {
                let shake = Vec2::new(self.share(n, 0), self.share(n, 1)) - 0.5;
                let middle = (Vec2::new((n / rows) as f32, (n % rows) as f32) + 0.5) * cell;
                let place = min + middle + shake * (cell - apart).max(Vec2::ZERO);
                let walls = reader.scene.world.query_shape(&Shape::circle(place, radius), filter);
                let walls = walls.map_err(|error| table.refused(error))?;
                patience = patience.checked_sub(miss_cost(walls.len())).ok_or_else(full)?;
                places.extend(walls.is_empty().then_some(place));
            }
            if places.len() >= self.count {
                return Ok((0..self.count as u64)
                    .map(|n| places[(n * places.len() as u64 / self.count as u64) as usize])
                    .collect());
            } else if cells == most
                || (wanted > 1e4 && MOST_SURPLUS * (places.len() as f32) < wanted)
            {
                break;
            }
            wanted *= (self.count as f32 / places.len().max(1) as f32).clamp(1.05, 4.0);
        }
        Err(full())
    }
}
