//! Boxes that walk a level, turn at walls and jump now and then, and a check that they do it well.

use super::level::Level;
use crate::harness::{Clock, Trial, Value, Verdict, json};
use rand::{Rng, RngExt};

pub const SIZE: [f32; 2] = [12.0, 14.0];
/// Lengths are in pixels, times in seconds, and y is down.
pub const TICK: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 900.0;
pub const JUMP_SPEED: f32 = 300.0;
pub const FALL_SPEED: f32 = 480.0;

/// Enough for all to have landed and jumped before the timing starts.
const WARM_UP_TICKS: usize = 90;
const AUDIT_TICKS: usize = 60;
/// A round has about this many moves.
const ROUND_MOVES: usize = 100_000;

/// What a box met in its last move.
#[derive(Clone, Copy, Default)]
pub struct Met {
    pub floor: bool,
    pub ceiling: bool,
    pub wall: bool,
}

/// The mind of one box. Every contender runs the same one, inside the timing.
#[derive(Clone)]
pub struct Walker {
    /// The least corner that it starts at.
    pub start: [f32; 2],
    pub velocity: [f32; 2],
    /// Ticks from one jump until it wants the next, and how many are left.
    patience: i32,
    wait: i32,
}

impl Walker {
    pub fn new(start: [f32; 2], rng: &mut impl Rng) -> Self {
        let speed = rng.random_range(60.0..180.0) * if rng.random() { 1.0 } else { -1.0 };
        let patience = rng.random_range(45..120);
        Self { start, velocity: [speed, 0.0], patience, wait: rng.random_range(0..patience) }
    }

    /// Walkers in empty cells. They may overlap each other.
    pub fn scatter(level: &Level, count: usize, rng: &mut impl Rng) -> Vec<Self> {
        (0..count).map(|_| Self::new(level.free_spot(SIZE, rng), rng)).collect()
    }

    /// Turns at a wall, and says whether it jumps now.
    #[inline]
    pub fn decide(&mut self, met: Met) -> bool {
        if met.wall {
            self.velocity[0] = -self.velocity[0];
        }
        let jumps = met.floor && self.wait <= 0;
        self.wait = if jumps { self.patience } else { self.wait - 1 };
        jumps
    }

    /// Whether it has jumped so lately that a player would still hold the button.
    #[inline]
    pub fn holds_jump(&self) -> bool {
        self.patience - self.wait < (JUMP_SPEED / GRAVITY / TICK) as i32
    }

    /// This tick's move, for contenders that leave gravity to the game.
    #[inline]
    pub fn stride(&mut self) -> [f32; 2] {
        // Reading both speeds back just after writing one would stall the processor.
        let (run, fall) = (self.velocity[0], (self.velocity[1] + GRAVITY * TICK).min(FALL_SPEED));
        self.velocity[1] = fall;
        [run * TICK, fall * TICK]
    }

    /// Follows `stride` with what the move met.
    #[inline]
    pub fn react(&mut self, met: Met) {
        if self.decide(met) {
            self.velocity[1] = -JUMP_SPEED;
        } else if met.floor || met.ceiling {
            self.velocity[1] = 0.0;
        }
    }
}

/// A contender's boxes, one for each walker.
pub trait Bodies {
    fn tick(&mut self, walkers: &mut [Walker]);

    fn least_corner(&self, index: usize) -> [f32; 2];

    /// The least share of its full stride that a box with a free way must cover in a tick.
    fn least_pace(&self) -> f32 {
        0.5
    }
}

pub fn warm_up(bodies: &mut impl Bodies, walkers: &mut [Walker]) {
    (0..WARM_UP_TICKS).for_each(|_| bodies.tick(walkers));
}

pub fn time_round(bodies: &mut impl Bodies, walkers: &mut [Walker], clock: &mut Clock) {
    let ticks = (ROUND_MOVES / walkers.len()).max(2);
    clock.time(ticks * walkers.len(), || (0..ticks).for_each(|_| bodies.tick(walkers)));
}

/// Walkers that pass through each other, so that only the level can hold one up.
pub struct Walk<B> {
    level: Level,
    walkers: Vec<Walker>,
    bodies: B,
}

impl<B: Bodies + 'static> Walk<B> {
    pub fn start(level: Level, mut walkers: Vec<Walker>, mut bodies: B) -> Box<dyn Trial> {
        warm_up(&mut bodies, &mut walkers);
        Box::new(Self { level, walkers, bodies })
    }
}

impl<B: Bodies> Trial for Walk<B> {
    fn round(&mut self, clock: &mut Clock) {
        time_round(&mut self.bodies, &mut self.walkers, clock);
    }

    /// Walks on, and holds every move up against the level.
    fn answer(&mut self) -> Value {
        let Self { level, walkers, bodies } = self;
        let (mut sunk, mut stalled, mut travel) = (0, 0, [0.0; 2]);
        let blocked = |a: [f32; 2], b: [f32; 2]| {
            let min = [0, 1].map(|axis| a[axis].min(b[axis]));
            level.blocks(min, [0, 1].map(|axis| a[axis].max(b[axis]) + SIZE[axis]))
        };
        for _ in 0..AUDIT_TICKS {
            let plan =
                |(index, it): (_, &Walker)| (bodies.least_corner(index), it.velocity[0] * TICK);
            let plans: Vec<_> = walkers.iter().enumerate().map(plan).collect();
            bodies.tick(walkers);
            for (index, (from, stride)) in plans.into_iter().enumerate() {
                let to = bodies.least_corner(index);
                let slow = (to[0] - from[0]).abs() <= bodies.least_pace() * stride.abs();
                // A whole pixel more, since one contender rounds its strides.
                let aim = [from[0] + stride + stride.signum(), to[1]];
                stalled += usize::from(slow && !blocked(from, aim));
                sunk += usize::from(blocked(to, to));
                (0..2).for_each(|axis| travel[axis] += f64::from((to[axis] - from[axis]).abs()));
            }
        }
        let moves = (AUDIT_TICKS * walkers.len()) as f64;
        json!({ "sunk": sunk, "stalled": stalled, "x": travel[0] / moves, "y": travel[1] / moves })
    }
}

/// No box may stall or sink, and all must get about as far as the peer's do.
pub fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    if ours["sunk"] != 0 || ours["stalled"] != 0 {
        return Err(format!("{} moves sank and {} stalled", ours["sunk"], ours["stalled"]));
    }
    let travel = |answer: &Value| ["x", "y"].map(|axis| answer[axis].as_f64().unwrap_or(0.0));
    let [x, y] = travel(ours);
    let mut words =
        format!("no stall, no sinking; a move goes {x:.2} px across, {y:.2} up or down");
    for [peer_x, peer_y] in peers.iter().map(travel) {
        words += &format!(" (peer: {peer_x:.2}, {peer_y:.2})");
        if x < 0.8 * peer_x || y < 0.8 * peer_y {
            return Err(format!("too little movement: {words}"));
        }
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;

    /// Boxes that go this share of their stride, through anything.
    struct Ghosts(f32, Vec<[f32; 2]>);

    impl Bodies for Ghosts {
        fn tick(&mut self, walkers: &mut [Walker]) {
            for (corner, walker) in self.1.iter_mut().zip(walkers) {
                corner[0] += self.0 * walker.stride()[0];
            }
        }

        fn least_corner(&self, index: usize) -> [f32; 2] {
            self.1[index]
        }
    }

    fn audit(pace: f32) -> Value {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(1);
        let level = Level::standard(&mut rng);
        let walkers = Walker::scatter(&level, 50, &mut rng);
        let ghosts = Ghosts(pace, walkers.iter().map(|walker| walker.start).collect());
        Walk::start(level, walkers, ghosts).answer()
    }

    #[test]
    fn the_audit_tells_sinking_from_stalling_and_fails_both() {
        let (ghosts, statues) = (audit(1.0), audit(0.0));
        assert!(ghosts["sunk"] != 0 && ghosts["stalled"] == 0, "{ghosts}");
        assert!(statues["sunk"] == 0 && statues["stalled"] != 0, "{statues}");
        assert!(judge(&ghosts, &[]).is_err() && judge(&statues, &[]).is_err());
    }
}
