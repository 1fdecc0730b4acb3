//! The distance to one goal from every cell of a square map, a quarter of which is solid.

use crate::harness::{Case, Goal, Value, Verdict, Workload};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "flow-field",
    about: "a flow field over 1024×1024 tiles, a quarter of them solid",
    item: "cell",
    sizes: &[1 << 20, 320 * 320, 1 << 22],
    variants: &["a new goal", NEW_MAP],
    peers: &["pathfinding 4.18"],
    goal: Goal::Faster(1.0),
    rounds: 4,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

/// Ressort must also find out where an agent fits, which the peer is told.
const NEW_MAP: &str = "a new map";

/// An answer lists distances in tiles, or null. Ressort cuts the first corners, so its are shorter.
fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let distances = |answer: &Value| -> Vec<Option<f64>> {
        answer.as_array().into_iter().flatten().map(Value::as_f64).collect()
    };
    let ours = distances(ours);
    for peer in peers.iter().map(distances) {
        let agree = |(a, b): (&Option<f64>, &Option<f64>)| match (a, b) {
            (Some(a), Some(b)) => (a - b).abs() <= 1.5 + 0.01 * b,
            _ => a == b,
        };
        if peer.len() != ours.len() || !ours.iter().zip(&peer).all(agree) {
            return Err("a distance differs from the peer's".into());
        }
    }
    Ok(format!(
        "the same {} of {} cells reached, as far to 1%",
        ours.iter().flatten().count(),
        ours.len()
    ))
}

struct Maze {
    side: usize,
    solid: Vec<bool>,
    goal: usize,
    /// Open cells, whose distances are compared.
    sample: Vec<usize>,
}

fn input(case: &Case) -> Maze {
    let (side, mut rng) = (case.size.isqrt(), case.rng());
    let middle = side / 2;
    let mut is_solid = |x: usize, y: usize| {
        let by_goal = x.abs_diff(middle).max(y.abs_diff(middle)) < 4;
        x.min(y) == 0 || x.max(y) == side - 1 || (rng.random_bool(0.25) && !by_goal)
    };
    let solid: Vec<_> = (0..case.size).map(|cell| is_solid(cell % side, cell / side)).collect();
    let sample = (0..case.size).step_by(331).filter(|&cell| !solid[cell]).collect();
    Maze { side, solid, goal: middle * side + middle, sample }
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use crate::harness::{Clock, Trial};
    use ressort::{GroupDef, GroupId, Snapshot, TileMapDef, TileValues, Vec2, World};

    const TILE: f32 = 16.0;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (maze, mut world) = (input(case), case.world(0.0));
        let cells = TileValues::Dense(maze.solid.iter().map(|&solid| solid.into()).collect());
        let map = TileMapDef { cells, ..TileMapDef::empty([maze.side as u32; 2], [TILE; 2]) };
        world.add_tiles(map).expect("the map is sound");
        let group = world.add_group(GroupDef::default()).expect("the group is sound");
        world.step();
        let untouched = (case.variant == NEW_MAP).then(|| world.snapshot());
        Box::new(Field { maze, world, group, untouched })
    }

    struct Field {
        maze: Maze,
        world: World,
        group: GroupId,
        untouched: Option<Snapshot>,
    }

    impl Field {
        fn centre(&self, cell: usize) -> Vec2 {
            (Vec2::new((cell % self.maze.side) as f32, (cell / self.maze.side) as f32) + 0.5) * TILE
        }

        fn distance(&mut self, cell: usize) -> Option<f32> {
            let way = self.world.way_to_goal(self.group, self.centre(cell), 6.0);
            way.expect("the question is sound").map(|way| way.distance / TILE)
        }
    }

    impl Trial for Field {
        fn round(&mut self, clock: &mut Clock) {
            // Removing the group frees its field, which would otherwise serve again.
            self.world.remove(self.group).expect("the group is there");
            self.untouched.iter().for_each(|untouched| self.world.restore(untouched));
            self.group = self.world.add_group(GroupDef::default()).expect("the group is sound");
            clock.time(self.maze.solid.len(), || {
                let goal = self.centre(self.maze.goal);
                self.world.set_group_goal(self.group, goal).expect("the goal is finite");
                self.distance(self.maze.sample[0])
            });
        }

        fn answer(&mut self) -> Value {
            self.maze.sample.clone().into_iter().map(|cell| self.distance(cell)).collect()
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use crate::harness::{Clock, Trial};
    use pathfinding::directed::dijkstra::dijkstra_all;

    const SIDE_STEP: u32 = 12;
    const CORNER_STEP: u32 = 17;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        Box::new(Field { maze: input(case), distances: Vec::new() })
    }

    struct Field {
        maze: Maze,
        distances: Vec<Option<f32>>,
    }

    impl Trial for Field {
        fn round(&mut self, clock: &mut Clock) {
            let Maze { side, solid, goal, sample } = &self.maze;
            let steps = |&cell: &u32| {
                let at = move |x: i32, y: i32| cell.wrapping_add_signed(y * *side as i32 + x);
                let open = move |x, y| !solid[at(x, y) as usize];
                [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
                    .into_iter()
                    .filter(move |&(x, y)| open(x, y) && open(x, 0) && open(0, y))
                    .map(move |(x, y)| (at(x, y), if x * y == 0 { SIDE_STEP } else { CORNER_STEP }))
            };
            let field = clock.time(solid.len(), || dijkstra_all(&(*goal as u32), steps));
            let cost = |&cell: &usize| {
                field.get(&(cell as u32)).map(|it| it.1).or((cell == *goal).then_some(0))
            };
            self.distances =
                sample.iter().map(|cell| Some(cost(cell)? as f32 / SIDE_STEP as f32)).collect();
        }

        fn answer(&mut self) -> Value {
            self.distances.iter().copied().collect()
        }
    }
}

#[test]
fn a_cell_that_is_cut_off_or_further_fails() {
    use serde_json::json;
    assert!(judge(&json!([50.0, null]), &[json!([51.0, null])]).is_ok());
    assert!(judge(&json!([50.0, null]), &[json!([55.0, null])]).is_err());
    assert!(judge(&json!([50.0, null]), &[json!([50.0, 9.0])]).is_err());
}
