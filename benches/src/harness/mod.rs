//! Runs a workload's contenders in turn, and judges their answers.
//!
//! Each contender lives in a process of its own (`process`), from the build that suits it. They
//! take turns at short rounds, so a busy spell falls on all alike, and each keeps its best round.
//! One thread is timed in processor time, which other programs hardly disturb; two by the wall.

mod process;
mod report;

pub use process::serve;
pub use serde_json::{Value, json};

use process::Contender;
use rand::SeedableRng;
use report::{Report, Row, Variant};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// The quality in a few words: `Ok` if it is good enough for the time to count.
pub type Verdict = Result<String, String>;

/// Sets up a contender.
pub type Start = fn(&Case) -> Box<dyn Trial>;

const OURS: &str = "ressort";
/// Under this key an answer may have the bytes held for each particle. They are no part of it.
pub const BYTES: &str = "bytes";

/// A job to time. List it in `workloads::all`.
pub struct Workload {
    pub name: &'static str,
    pub about: &'static str,
    /// What a time is given for: "box", "ray".
    pub item: &'static str,
    /// The first is the main size. The others run ressort alone, to show how its cost grows.
    pub sizes: &'static [usize],
    pub variants: &'static [&'static str],
    /// Names with versions. The fastest counts.
    pub peers: &'static [&'static str],
    pub goal: Goal,
    pub rounds: usize,
    /// Whether to run ressort on two threads too, where its answer must stay the same.
    pub threaded: bool,
    /// Weighs ressort's answer against the peers', of which there may be none.
    pub judge: fn(ours: &Value, peers: &[Value]) -> Verdict,
    #[cfg(feature = "ours")]
    pub ours: Start,
    #[cfg(feature = "peers")]
    pub peer: Option<Start>,
}

/// What a workload should show. Missing it is printed, but only a wrong answer fails the run.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This many times the speed of the fastest peer, in every variant.
    Faster(f64),
    /// The cost of an item at any size is at most this many times its cost at a smaller one.
    GrowthWithin(f64),
}

/// One contender on one input.
#[derive(Clone, Serialize, Deserialize)]
pub struct Case {
    /// "ressort", or one of `Workload::peers`.
    pub contender: String,
    pub variant: String,
    pub size: usize,
    pub threads: usize,
    pub seed: u64,
}

impl Case {
    pub fn rng(&self) -> rand_pcg::Pcg32 {
        rand_pcg::Pcg32::seed_from_u64(self.seed)
    }

    #[cfg(feature = "ours")]
    pub fn workers(&self) -> ressort::Workers {
        ressort::Workers::with_threads(self.threads).expect("the threads start")
    }

    /// An empty world on these workers, at 60 ticks a second, with gravity along y.
    #[cfg(feature = "ours")]
    pub fn world(&self, gravity: f32) -> ressort::World {
        let def = ressort::WorldDef::with_gravity((0.0, gravity));
        let mut world = ressort::World::new(def).expect("the gravity is finite");
        world.set_workers(self.workers());
        world
    }
}

/// A contender that is set up and warm.
pub trait Trial {
    /// Does some milliseconds of the job, with the part that counts inside `clock.time`. The best
    /// round is kept, so all of one [lap](Clock::lap) must be of like difficulty.
    fn round(&mut self, clock: &mut Clock);

    /// What `Workload::judge` needs to know, after the last round.
    fn answer(&mut self) -> Value;
}

/// Adds up the time and the items of one round.
pub struct Clock {
    by_wall: bool,
    spent: Duration,
    items: usize,
    /// A job too long for one round is cut into laps of as many items. The best of each counts.
    pub lap: usize,
}

impl Clock {
    /// Times `work`, which handles `items` items. A reading costs up to a microsecond.
    pub fn time<T>(&mut self, items: usize, work: impl FnOnce() -> T) -> T {
        let (wall, processor) = (Instant::now(), cpu_time::ProcessTime::now());
        let result = std::hint::black_box(work());
        self.spent += if self.by_wall { wall.elapsed() } else { processor.elapsed() };
        self.items += items;
        result
    }
}

pub struct Settings {
    pub seed: u64,
    pub quick: bool,
    /// The build of this program that holds the peers.
    pub peers: PathBuf,
}

pub fn measure(workload: &'static Workload, settings: &Settings) -> Result<Report> {
    let variants = workload.variants.iter().map(|name| measure_variant(workload, name, settings));
    Ok(Report { workload, seed: settings.seed, variants: variants.collect::<Result<_>>()? })
}

fn measure_variant(workload: &Workload, name: &str, settings: &Settings) -> Result<Variant> {
    let this_program = std::env::current_exe()?;
    let start = |case: Case| {
        let program = if case.contender == OURS { &this_program } else { &settings.peers };
        Contender::start(program, workload, case)
    };
    let cases = cases(workload, name, settings);
    let mut contenders = cases.into_iter().map(start).collect::<Result<Vec<_>>>()?;
    for _ in 0..workload.rounds {
        contenders.iter_mut().try_for_each(Contender::round)?;
    }
    let rows = contenders.into_iter().map(Contender::finish).collect::<Result<Vec<_>>>()?;
    Ok(Variant { verdict: judge(workload, &rows), rows })
}

/// Ressort at the main size on one thread comes first.
fn cases(workload: &Workload, variant: &str, settings: &Settings) -> Vec<Case> {
    let (size, seed) = (workload.sizes[0], settings.seed);
    let main = Case { contender: OURS.into(), variant: variant.into(), size, threads: 1, seed };
    let mut cases = vec![main.clone()];
    if !settings.quick {
        cases.extend(workload.threaded.then(|| Case { threads: 2, ..main.clone() }));
        cases.extend(workload.sizes[1..].iter().map(|&size| Case { size, ..main.clone() }));
    }
    cases
        .extend(workload.peers.iter().map(|&peer| Case { contender: peer.into(), ..main.clone() }));
    cases
}

fn judge(workload: &Workload, rows: &[Row]) -> Verdict {
    let main = &rows[0];
    for row in rows[1..].iter().filter(|row| row.is_ours()) {
        if row.case.size != main.case.size {
            (workload.judge)(&row.answer, &[])
                .map_err(|fault| format!("at size {}: {fault}", row.case.size))?;
        } else if row.answer != main.answer {
            return Err("the answer changes with the number of threads".into());
        }
    }
    let peers = rows.iter().filter(|row| !row.is_ours());
    (workload.judge)(&main.answer, &peers.map(|row| row.answer.clone()).collect::<Vec<_>>())
}
