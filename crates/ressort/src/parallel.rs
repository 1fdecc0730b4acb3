//! Threads and SIMD level: how work is run, never what it gives.
//!
//! Callers cut their work into jobs of a fixed size and give each job its own output, so the
//! result is the same however the jobs are shared out.

use crate::error::{Check, Result};
use fearless_simd::Level;

/// The threads and the SIMD level to compute with. No choice here changes any result.
///
/// The default uses rayon's global pool and the widest SIMD that the processor has.
#[derive(Clone, Debug)]
pub struct Workers {
    threads: Threads,
    pub(crate) simd: Level,
}

#[derive(Clone, Debug)]
enum Threads {
    Caller,
    #[cfg(feature = "threads")]
    Global,
    #[cfg(feature = "threads")]
    Pool(std::sync::Arc<rayon::ThreadPool>),
}

impl Default for Workers {
    fn default() -> Self {
        #[cfg(feature = "threads")]
        let threads = Threads::Global;
        #[cfg(not(feature = "threads"))]
        let threads = Threads::Caller;
        Self { threads, simd: Level::new() }
    }
}

impl Workers {
    /// Works on `count` threads, from 1 to 256. One means the calling thread alone, as does any
    /// count without the `threads` feature.
    pub fn with_threads(count: usize) -> Result<Self> {
        let check = Check("workers");
        check.that("threads", (1..=256).contains(&count), "must be from 1 to 256")?;
        #[cfg(feature = "threads")]
        if count > 1 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build();
            let pool = pool.map_err(|cause| check.error("threads", cause))?;
            return Ok(Self { threads: Threads::Pool(pool.into()), simd: Level::new() });
        }
        Ok(Self { threads: Threads::Caller, simd: Level::new() })
    }

    /// These threads at each SIMD level that this processor has, narrowest first.
    pub fn at_each_simd_level(&self) -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().map(Level::Avx2));
        }
        levels.push(best);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(|simd| Self { threads: self.threads.clone(), simd }).collect()
    }

    /// How many jobs to make of `pieces`, for work whose result does not show its grouping: one
    /// on a lone thread, else a few for each, so that a slow thread holds up little.
    pub(crate) fn job_count(&self, pieces: usize) -> usize {
        let threads = match &self.threads {
            #[cfg(feature = "threads")]
            Threads::Global if pieces > 1 => rayon::current_num_threads(),
            #[cfg(feature = "threads")]
            Threads::Pool(pool) => pool.current_num_threads(),
            _ => 1,
        };
        if threads == 1 { 1 } else { pieces.min(4 * threads) }
    }

    /// Runs `work` on every job, in any order. A lone job wakes no thread.
    pub(crate) fn run<Job: Send>(
        &self,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        work: impl Fn(Job) + Sync,
    ) {
        match &self.threads {
            #[cfg(feature = "threads")]
            Threads::Global if jobs.len() > 1 => {
                let helpers = rayon::current_num_threads().min(jobs.len()) - 1;
                let drain = drainer(jobs, work);
                rayon::in_place_scope(|scope| share(scope, helpers, &drain));
            }
            #[cfg(feature = "threads")]
            Threads::Pool(pool) if jobs.len() > 1 => {
                let helpers = pool.current_num_threads().min(jobs.len()) - 1;
                let drain = drainer(jobs, work);
                pool.in_place_scope(|scope| share(scope, helpers, &drain));
            }
            _ => jobs.for_each(work),
        }
    }
}

/// A function that any number of threads can call to work through the jobs together.
#[cfg(feature = "threads")]
fn drainer<Job>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) -> impl Fn() + Sync {
    let jobs = std::sync::Mutex::new(jobs);
    move || {
        while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
            work(job);
        }
    }
}

/// The caller works too, so a short step does not wait for a sleeping thread to start it.
#[cfg(feature = "threads")]
fn share<'a>(scope: &rayon::Scope<'a>, helpers: usize, drain: &'a (impl Fn() + Sync)) {
    for _ in 0..helpers {
        scope.spawn(|_| drain());
    }
    drain();
}
