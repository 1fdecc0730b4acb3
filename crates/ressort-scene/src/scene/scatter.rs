//! Places for many bodies: a shaken lattice over an area, less what is in a wall.

use super::limits::MAX_PARTICLES;
use super::spray::miss_cost;
use ressort::{Error, Filter, Rect, Result, Shape, Vec2, World};

/// The lattice is made finer until it has this many times as many places as are wanted.
const MOST_SURPLUS: f32 = 30.0;
/// Agents start this many radii apart.
pub(super) const APART: f32 = 2.1;
pub(super) const BAD_AREA: &str = "must be finite, with both sides above zero";

/// Centres for `count` discs in an area, clear of the walls and of each other, as a scene's crowd
/// is placed. The same seed gives the same places on every machine.
///
/// ```
/// let world = ressort::World::new(Default::default())?;
/// let room = ressort::Rect::new(0.0, 0.0, 6.0, 6.0);
/// assert_eq!(ressort_scene::free_places(&world, room, 20, 0.25, 1)?.len(), 20);
/// assert!(ressort_scene::free_places(&world, room, 200, 0.25, 1).is_err());
/// # Ok::<(), ressort::Error>(())
/// ```
pub fn free_places(
    world: &World,
    area: Rect,
    count: usize,
    radius: f32,
    seed: u64,
) -> Result<Vec<Vec2>> {
    let invalid = |field, problem| Error::Invalid { object: "places", field, problem };
    if !is_sound(area) {
        return Err(invalid("area", BAD_AREA.into()));
    } else if count as u64 > MAX_PARTICLES {
        return Err(invalid("count", format!("is past the limit of {MAX_PARTICLES}")));
    }
    Shape::circle(area.min, radius).validate()?;
    let places = Scatter { count, area, seed }.among(world, radius, APART * radius, u32::MAX)?;
    places.ok_or_else(|| invalid("count", "is more than the area has free space for".into()))
}

pub(super) fn is_sound(area: Rect) -> bool {
    area.max().is_finite() && area.size.min_element() > 0.0
}

/// How many there are, and where.
pub(super) struct Scatter {
    pub count: usize,
    pub area: Rect,
    pub seed: u64,
}

impl Scatter {
    /// A number from 0 to 1 for each purpose of each body.
    pub fn share(&self, body: usize, purpose: u8) -> f32 {
        let key = ((body as u64) << 8 | u64::from(purpose)).to_le_bytes();
        (xxhash_rust::xxh3::xxh3_64_with_seed(&key, self.seed) >> 40) as f32 / (1 << 24) as f32
    }

    /// Centres for discs that are clear of the walls, and at least `apart` from each other. None if
    /// there is too little room.
    pub fn among(
        &self,
        world: &World,
        radius: f32,
        apart: f32,
        mask: u32,
    ) -> Result<Option<Vec<Vec2>>> {
        let (Rect { min, size }, filter) = (self.area, Filter { mask, ..Filter::WALLS });
        let mut wanted = self.count.max(1) as f32;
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
                let walls = world.query_shape(&Shape::circle(place, radius), filter)?;
                let Some(left) = patience.checked_sub(miss_cost(walls.len())) else {
                    return Ok(None);
                };
                patience = left;
                places.extend(walls.is_empty().then_some(place));
            }
            if places.len() >= self.count {
                return Ok(Some(
                    (0..self.count as u64)
                        .map(|n| places[(n * places.len() as u64 / self.count as u64) as usize])
                        .collect(),
                ));
            } else if cells == most
                || (wanted > 1e4 && MOST_SURPLUS * (places.len() as f32) < wanted)
            {
                break;
            }
            wanted *= (self.count as f32 / places.len().max(1) as f32).clamp(1.05, 4.0);
        }
        Ok(None)
    }
}
