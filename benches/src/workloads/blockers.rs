//! Movers that block each other, on a map that grows with their number.

use crate::harness::{Goal, Value, Verdict, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "blockers",
    about: "movers that block each other, one to 13 cells of map",
    item: "move",
    sizes: &[10_000, 1_000],
    variants: &["velocities and step"],
    peers: &[],
    goal: Goal::GrowthWithin(2.0),
    rounds: 10,
    threaded: true,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: None,
};

fn judge(ours: &Value, _: &[Value]) -> Verdict {
    let speed = ours["speed"].as_f64().unwrap_or(0.0);
    let words =
        format!("{} sunk, {} overlaps; {speed:.0} px/s across", ours["sunk"], ours["overlaps"]);
    if ours["sunk"] == 0 && ours["overlaps"] == 0 && speed > 30.0 { Ok(words) } else { Err(words) }
}

#[cfg(feature = "ours")]
mod ours {
    use crate::harness::{Case, Clock, Trial, Value, json};
    use crate::workloads::characters::{Characters, Drive};
    use crate::workloads::level::{Level, TILE};
    use crate::workloads::walkers::{self, Bodies, GRAVITY, SIZE, TICK, Walker};
    use ressort::{PairFinder, Rect};
    use std::collections::BTreeSet;

    const ROWS: usize = 128;
    const CELLS_EACH: usize = 13;
    /// A position that is read is rounded to `f32`, so boxes that touch may seem to overlap.
    const ROUNDING: f32 = 0.002;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let mut rng = case.rng();
        let level = Level::new(case.size * CELLS_EACH / ROWS, ROWS, &mut rng);
        let (mut walkers, mut taken) = (Vec::new(), BTreeSet::new());
        while walkers.len() < case.size {
            let spot = level.free_spot(SIZE, &mut rng);
            if taken.insert(spot.map(|pixels| (pixels / TILE) as u32)) {
                walkers.push(Walker::new(spot, &mut rng));
            }
        }
        let (world, _) = level.world(case, GRAVITY);
        let mut characters = Characters::new(world, &walkers, Drive::Velocities, true);
        walkers::warm_up(&mut characters, &mut walkers);
        Box::new(Blockers { level, walkers, characters })
    }

    struct Blockers {
        level: Level,
        walkers: Vec<Walker>,
        characters: Characters,
    }

    impl Blockers {
        fn boxes(&self) -> Vec<Rect> {
            self.characters.world.characters().map(|(_, it)| it.rect().grown(-ROUNDING)).collect()
        }
    }

    impl Trial for Blockers {
        fn round(&mut self, clock: &mut Clock) {
            walkers::time_round(&mut self.characters, &mut self.walkers, clock);
        }

        fn answer(&mut self) -> Value {
            let before = self.boxes();
            self.characters.tick(&mut self.walkers);
            let boxes = self.boxes();
            let sunk = boxes.iter().filter(|it| self.level.blocks(it.min.into(), it.max().into()));
            let overlaps = PairFinder::new().find(&boxes).expect("the boxes are sound").len();
            let travel: f32 =
                before.iter().zip(&boxes).map(|(a, b)| (b.min.x - a.min.x).abs()).sum();
            let speed = travel / boxes.len() as f32 / TICK;
            json!({ "sunk": sunk.count(), "overlaps": overlaps, "speed": speed })
        }
    }
}
