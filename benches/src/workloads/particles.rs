//! Free particles that bounce about a tile map. They lose no energy, so none is spared by resting.

use crate::harness::{Goal, Value, Verdict, Workload};

pub const WORKLOAD: Workload = Workload {
    name: "particles",
    about: "discs of radius 2 px that bounce under gravity in a 512×128 tile map",
    item: "particle",
    sizes: &[100_000, 10_000, 1_000_000],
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
    let speed = ours["speed"].as_f64().unwrap_or(0.0);
    let words = format!("{} sunk, {} at rest; {speed:.0} px/s", ours["sunk"], ours["resting"]);
    if ours["sunk"] == 0 && speed > 100.0 { Ok(words) } else { Err(words) }
}

#[cfg(feature = "ours")]
mod ours {
    use crate::harness::{Case, Clock, Trial, Value, json};
    use crate::workloads::level::Level;
    use crate::workloads::walkers::GRAVITY;
    use rand::RngExt;
    use ressort::{ParticleDef, Rect, Vec2, World};

    const RADIUS: f32 = 2.0;
    /// A square of this side lies just inside a disc.
    const CORE: f32 = 1.4 * RADIUS;
    const ROUND_MOVES: usize = 500_000;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let mut rng = case.rng();
        let level = Level::standard(&mut rng);
        let (mut world, _) = level.world(case, GRAVITY);
        let defs = (0..case.size).map(|_| ParticleDef {
            solid: false,
            velocity: [(); 2].map(|()| rng.random_range(-200.0..200.0)).into(),
            radius: RADIUS,
            bounce: 1.0,
            friction: 0.0,
            ..ParticleDef::at(Vec2::from(level.free_spot([2.0 * RADIUS; 2], &mut rng)) + RADIUS)
        });
        world.add_particles(defs).expect("the particles are sound");
        world.steps(30);
        Box::new(Particles { level, world })
    }

    struct Particles {
        level: Level,
        world: World,
    }

    impl Trial for Particles {
        fn round(&mut self, clock: &mut Clock) {
            let count = self.world.particles().len();
            let ticks = ROUND_MOVES.div_ceil(count);
            clock.time(ticks * count, || self.world.steps(ticks as u32).len());
        }

        fn answer(&mut self) -> Value {
            let all = || self.world.particles().map(|(_, particle)| particle);
            let cores = all().map(|it| Rect::from_centre(it.position(), Vec2::splat(CORE)));
            let sunk = cores.filter(|it| self.level.blocks(it.min.into(), it.max().into()));
            let speeds: f64 = all().map(|it| f64::from(it.velocity().length())).sum();
            json!({
                "sunk": sunk.count(),
                "resting": all().filter(|it| it.is_resting()).count(),
                "speed": speeds / all().len() as f64,
            })
        }
    }
}
