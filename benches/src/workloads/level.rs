//! The tile map that several workloads share: storeys of floors, blocks and ledges, 20% solid.

use rand::{Rng, RngExt};

pub const TILE: f32 = 16.0;
const SOLID_SHARE: f64 = 0.2;
/// Rows from one floor to the next.
const STOREY: usize = 10;

pub struct Level {
    pub columns: usize,
    pub rows: usize,
    /// Row after row, with y down.
    pub solid: Vec<bool>,
    solid_count: usize,
}

impl Level {
    /// The map of `movers` and `rays`.
    pub fn standard(rng: &mut impl Rng) -> Self {
        Self::new(512, 128, rng)
    }

    /// A map with a wall all round.
    pub fn new(columns: usize, rows: usize, rng: &mut impl Rng) -> Self {
        let mut level = Self { columns, rows, solid: vec![false; columns * rows], solid_count: 0 };
        level.fill(0, 0, columns, 1);
        level.fill(0, rows - 1, columns, 1);
        level.fill(0, 0, 1, rows);
        level.fill(columns - 1, 0, 1, rows);
        let floors: Vec<usize> = (STOREY - 1..rows).rev().step_by(STOREY).collect();
        for &floor in &floors {
            let mut column = 0;
            while column < columns {
                let run = rng.random_range(8..40);
                level.fill(column, floor, run, 1);
                column += run + rng.random_range(2..7);
            }
        }
        while (level.solid_count as f64) < SOLID_SHARE * (columns * rows) as f64 {
            let (column, floor) =
                (rng.random_range(0..columns), floors[rng.random_range(0..floors.len())]);
            if rng.random_bool(0.6) {
                let height = rng.random_range(1..5);
                level.fill(column, floor - height, rng.random_range(1..6), height);
            } else {
                level.fill(column, floor - rng.random_range(3..7), rng.random_range(3..9), 1);
            }
        }
        level
    }

    /// The least corner of a box of this size, inside an empty cell. It is on whole pixels.
    pub fn free_spot(&self, size: [f32; 2], rng: &mut impl Rng) -> [f32; 2] {
        loop {
            let cell = [rng.random_range(0..self.columns), rng.random_range(0..self.rows)];
            if !self.is_solid(cell[0], cell[1]) {
                let mut inside = |axis: usize| rng.random_range(0.0..=TILE - size[axis]).floor();
                return [0, 1].map(|axis| cell[axis] as f32 * TILE + inside(axis));
            }
        }
    }

    /// Whether the box between two corners shares area with a solid cell, or leaves the map.
    pub fn blocks(&self, min: [f32; 2], max: [f32; 2]) -> bool {
        let cells = |axis: usize| (min[axis] / TILE) as usize..(max[axis] / TILE).ceil() as usize;
        min.iter().any(|&least| least < 0.0)
            || cells(1).any(|row| cells(0).any(|column| self.is_solid(column, row)))
    }

    /// All beyond the map is solid.
    pub fn is_solid(&self, column: usize, row: usize) -> bool {
        column >= self.columns || row >= self.rows || self.solid[row * self.columns + column]
    }

    fn fill(&mut self, column: usize, row: usize, width: usize, height: usize) {
        for line in self.solid.chunks_mut(self.columns).skip(row).take(height) {
            for cell in line.iter_mut().skip(column).take(width) {
                self.solid_count += usize::from(!std::mem::replace(cell, true));
            }
        }
    }

    /// A world that holds this map.
    #[cfg(feature = "ours")]
    pub fn world(
        &self,
        case: &crate::harness::Case,
        gravity: f32,
    ) -> (ressort::World, ressort::TileMapId) {
        let values = |row: &[bool]| row.iter().map(|&solid| i32::from(solid)).collect();
        let rows: Vec<Vec<i32>> = self.solid.chunks(self.columns).map(values).collect();
        let mut world = case.world(gravity);
        let map = world.add_tiles(ressort::TileMapDef::from_rows(&rows, (TILE, TILE)));
        (world, map.expect("the map is sound"))
    }
}
