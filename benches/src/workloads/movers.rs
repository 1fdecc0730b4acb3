//! Boxes that walk, jump and slide on a tile map, and pass through each other.

use super::level::{Level, TILE};
use super::walkers::{self, Bodies, Met, SIZE, Walk, Walker};
use crate::harness::{Case, Goal, Trial, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "movers",
    about: "12×14 boxes that walk and jump on a 512×128 tile map",
    item: "move",
    sizes: &[10_000, 1_000, 100_000],
    variants: &[ONE_CALL, STEPPED],
    peers: &["macroquad-platformer 0.2"],
    goal: Goal::Faster(3.0),
    rounds: 60,
    threaded: true,
    judge: walkers::judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

pub const PLATFORMERS: Workload = Workload {
    name: "platformers",
    about: "the same boxes with the whole platformer controller; the peer only moves them",
    variants: &["inputs and step"],
    goal: Goal::Faster(1.5),
    ..WORKLOAD
};

const ONE_CALL: &str = "one call a move";
const STEPPED: &str = "velocities and step";

fn input(case: &Case) -> (Level, Vec<Walker>) {
    let mut rng = case.rng();
    let level = Level::standard(&mut rng);
    let walkers = Walker::scatter(&level, case.size, &mut rng);
    (level, walkers)
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use crate::workloads::characters::{Characters, Drive};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (level, walkers) = input(case);
        let drive = match &*case.variant {
            ONE_CALL => Drive::Moves,
            STEPPED => Drive::Velocities,
            _ => Drive::Inputs,
        };
        let (world, _) = level.world(case, walkers::GRAVITY);
        let characters = Characters::new(world, &walkers, drive, false);
        Walk::start(level, walkers, characters)
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use macroquad_platformer::{Actor, Tile, World};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (level, walkers) = input(case);
        let mut world = World::new();
        let tiles = level.solid.iter().map(|&solid| if solid { Tile::Solid } else { Tile::Empty });
        world.add_static_tiled_layer(tiles.collect(), TILE, TILE, level.columns, 1);
        let [width, height] = SIZE.map(|side| side as i32);
        let actors =
            walkers.iter().map(|it| world.add_actor(it.start.into(), width, height)).collect();
        Walk::start(level, walkers, Actors { world, actors })
    }

    struct Actors {
        world: World,
        actors: Vec<Actor>,
    }

    impl Bodies for Actors {
        /// Learns of the floor from the move alone, which is cheaper than the usual extra check.
        fn tick(&mut self, walkers: &mut [Walker]) {
            for (walker, &actor) in walkers.iter_mut().zip(&self.actors) {
                let [x, y] = walker.stride();
                let wall = !self.world.move_h(actor, x);
                let stopped = !self.world.move_v(actor, y);
                walker.react(Met { floor: stopped && y > 0.0, ceiling: stopped && y < 0.0, wall });
            }
        }

        fn least_corner(&self, index: usize) -> [f32; 2] {
            self.world.actor_pos(self.actors[index]).into()
        }
    }
}
