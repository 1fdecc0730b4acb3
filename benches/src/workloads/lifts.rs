//! Moving solids, each with a rider.

use crate::harness::{Goal, Value, Verdict, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "lifts",
    about: "solids that shuttle between two waypoints, each carrying a character",
    item: "solid",
    sizes: &[10_000, 1_000],
    variants: &["step"],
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
    let words = format!("{} riders out of place, {} standing still", ours["lost"], ours["still"]);
    if ours["lost"] == 0 && ours["still"] == 0 { Ok(words) } else { Err(words) }
}

#[cfg(feature = "ours")]
mod ours {
    use crate::harness::{Case, Clock, Trial, Value, json};
    use crate::workloads::walkers::{GRAVITY, SIZE};
    use rand::RngExt;
    use ressort::{CharacterId, Motion, Rect, Repeat, SolidDef, SolidId, Vec2, World};

    const LIFT: Vec2 = Vec2::new(48.0, 8.0);
    /// Each lift keeps to a square plot of this side, so that none crushes a rider.
    const PLOT: f32 = 160.0;
    const REACH: f32 = 50.0;
    /// From the centre of a lift to the centre of its rider.
    const SEAT: Vec2 = Vec2::new(0.0, -(LIFT.y + SIZE[1]) / 2.0);
    const ROUND_MOVES: usize = 50_000;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (mut rng, mut world) = (case.rng(), case.world(GRAVITY));
        let columns = case.size.isqrt();
        let mut rides = Vec::new();
        for index in 0..case.size {
            let centre = Vec2::new((index % columns) as f32, (index / columns) as f32) * PLOT;
            let way = Vec2::new(rng.random_range(10.0..REACH), rng.random_range(-REACH..REACH));
            let motion = Motion::Waypoints {
                points: vec![centre + way, centre - way],
                speed: rng.random_range(30.0..120.0),
                pause: 0.0,
                repeat: Repeat::Reverse,
            };
            let lift =
                world.add_solid(SolidDef { motion, ..Rect::from_centre(centre, LIFT).into() });
            let rider = world.add_character(Rect::from_centre(centre + SEAT, SIZE));
            rides.push((lift.expect("the lift is sound"), rider.expect("the rider is sound")));
        }
        world.steps(30);
        Box::new(Lifts { world, rides })
    }

    struct Lifts {
        world: World,
        rides: Vec<(SolidId, CharacterId)>,
    }

    impl Lifts {
        /// The centres of each lift and its rider.
        fn places(&self) -> Vec<[Vec2; 2]> {
            let place = |&(lift, rider)| {
                Ok([self.world.solid(lift)?.position(), self.world.character(rider)?.position()])
            };
            self.rides.iter().map(place).collect::<ressort::Result<_>>().expect("none is removed")
        }
    }

    impl Trial for Lifts {
        fn round(&mut self, clock: &mut Clock) {
            let ticks = ROUND_MOVES / self.rides.len();
            clock.time(ticks * self.rides.len(), || self.world.steps(ticks as u32).len());
        }

        fn answer(&mut self) -> Value {
            // A lift that turns in the middle of a tick ends it where it began, so look twice.
            let [first, second, last] = [(); 3].map(|()| {
                self.world.step();
                self.places()
            });
            let lost = last.iter().filter(|&&[lift, rider]| rider.distance(lift + SEAT) > 0.01);
            let still =
                (0..last.len()).filter(|&it| first[it] == last[it] && second[it] == last[it]);
            json!({ "lost": lost.count(), "still": still.count() })
        }
    }
}
