//! A few movers on a map that is edited every tick. The size of the map should not matter.

use super::walkers;
use crate::harness::{Goal, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "edits",
    about: "100 movers and 100 tile edits a tick, on a square map of this many tiles a side",
    item: "move",
    sizes: &[32, 1024],
    variants: &["set_tile and step"],
    peers: &[],
    goal: Goal::GrowthWithin(2.0),
    rounds: 20,
    threaded: false,
    judge: walkers::judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: None,
};

#[cfg(feature = "ours")]
mod ours {
    use crate::harness::{Case, Trial};
    use crate::workloads::characters::{Characters, Drive};
    use crate::workloads::level::Level;
    use crate::workloads::walkers::{Bodies, GRAVITY, Walk, Walker};
    use rand::RngExt;
    use ressort::{IVec2, TileMapId};

    const MOVERS: usize = 100;
    const EDITS: usize = 100;
    /// The edits repeat after this many ticks, by when they have been all over the larger map.
    const PLANNED_TICKS: usize = 1000;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let mut rng = case.rng();
        let level = Level::new(case.size, case.size, &mut rng);
        let walkers = Walker::scatter(&level, MOVERS, &mut rng);
        let cells = std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0..case.size)));
        let solid = cells.filter(|&[column, row]| level.is_solid(column, row));
        let solid = solid.map(|cell| IVec2::from(cell.map(|index| index as i32)));
        let cells = solid.take(PLANNED_TICKS * EDITS / 2).collect();
        let (world, map) = level.world(case, GRAVITY);
        let characters = Characters::new(world, &walkers, Drive::Velocities, false);
        Walk::start(level, walkers, Edited { characters, map, cells, tick: 0 })
    }

    struct Edited {
        characters: Characters,
        map: TileMapId,
        cells: Vec<IVec2>,
        tick: usize,
    }

    impl Bodies for Edited {
        /// Digs tiles out and puts them back. Lasting edits would bury the movers of the small map,
        /// and make it slow for another reason.
        fn tick(&mut self, walkers: &mut [Walker]) {
            let cells = &self.cells[self.tick * EDITS / 2..][..EDITS / 2];
            for value in [0, 1] {
                for &cell in cells {
                    let edit = self.characters.world.set_tile(self.map, cell, value);
                    edit.expect("the cell is on the map");
                }
            }
            self.tick = (self.tick + 1) % PLANNED_TICKS;
            self.characters.tick(walkers);
        }

        fn least_corner(&self, index: usize) -> [f32; 2] {
            self.characters.least_corner(index)
        }
    }
}
