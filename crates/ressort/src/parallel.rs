//! Threads and SIMD level: how work is run, never what it gives.
//!
//! Callers cut their work into jobs of a fixed size and give each job its own output, so the
//! result is the same however the jobs are shared out.

use crate::error::{Check, Result};
use fearless_simd::Level;
#[cfg(feature = "threads")]
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

    /// How many threads `run` would put to this many jobs. One job starts no pool.
    pub(crate) fn threads_for(&self, jobs: usize) -> usize {
        match &self.threads {
            #[cfg(feature = "threads")]
            Threads::Global if jobs > 1 => rayon::current_num_threads().min(jobs),
            #[cfg(feature = "threads")]
            Threads::Pool(pool) => pool.current_num_threads().min(jobs),
            _ => jobs.min(1),
        }
    }

    /// Runs `work` on every job, in any order. A lone job wakes no thread.
    pub(crate) fn run<Job: Send>(
        &self,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        work: impl Fn(Job) + Sync,
    ) {
        #[cfg(feature = "threads")]
        if let threads @ 2.. = self.threads_for(jobs.len()) {
            let (drain, helping) = (drainer(jobs, work), AtomicUsize::new(threads - 1));
            return match &self.threads {
                Threads::Pool(pool) => pool.in_place_scope(|scope| share(scope, &helping, &drain)),
                _ => rayon::in_place_scope(|scope| share(scope, &helping, &drain)),
            };
        }
        jobs.for_each(work);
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
fn share<'a>(scope: &rayon::Scope<'a>, helping: &'a AtomicUsize, drain: &'a (impl Fn() + Sync)) {
    /// Some tens of microseconds: about what it costs to sleep and be woken.
    const SPINS: usize = 4000;
    for _ in 0..helping.load(Relaxed) {
        scope.spawn(|_| {
            drain();
            helping.fetch_sub(1, Relaxed);
        });
    }
    drain();
    // The scope would put the caller to sleep until the last job ends, which is usually soon.
    for _ in (0..SPINS).take_while(|_| helping.load(Relaxed) > 0) {
        std::hint::spin_loop();
    }
}
