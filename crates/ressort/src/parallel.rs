//! Threads and SIMD level: how work is run, never what it gives.
//!
//! Callers cut their work into jobs of a fixed size and give each job its own output, so the
//! result is the same however the jobs are shared out.

use crate::error::{Check, Result};
use fearless_simd::Level;
#[cfg(threads)]
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// `dispatch!(level, simd => kernel)` runs a kernel at a SIMD level.
///
/// The kernel is compiled once for each level, so x86-64 gets only those that pay: AVX-512, AVX2
/// and SSE2. `dispatch!(narrow level, ..)` is for kernels of eight lanes, which need no AVX-512.
macro_rules! dispatch {
    (narrow $level:expr, $simd:pat => $kernel:expr) => {
        $crate::parallel::dispatch!([as_avx2 as_sse2] $level, $simd => $kernel)
    };
    ([$($as_level:ident)*] $level:expr, $simd:pat => $kernel:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = $(if let Some(token) = level.$as_level() {
            let $simd = token;
            fearless_simd::Simd::vectorize(token, #[cfg_attr(optimised, inline(always))] || $kernel)
        } else)* {
            unreachable!("every x86-64 has SSE2")
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $kernel);
        result
    }};
    ($level:expr, $simd:pat => $kernel:expr) => {
        $crate::parallel::dispatch!([as_avx512 as_avx2 as_sse2] $level, $simd => $kernel)
    };
}
pub(crate) use dispatch;

/// `piece!(simd, call)` has one part of a large kernel optimised before it is inlined.
///
/// The time that LLVM takes grows with the square of all that it is forced to inline at once.
macro_rules! piece {
    ($simd:expr, $call:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[cfg_attr(optimised, inline(always))]
            || $call,
        )
    };
}
pub(crate) use piece;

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
    #[cfg(threads)]
    Global,
    #[cfg(threads)]
    Pool(std::sync::Arc<rayon_core::ThreadPool>),
}

impl Default for Workers {
    fn default() -> Self {
        #[cfg(threads)]
        let threads = Threads::Global;
        #[cfg(not(threads))]
        let threads = Threads::Caller;
        Self { threads, simd: Level::new() }
    }
}

impl Workers {
    /// Works on `count` threads, from 1 to 256. One means the calling thread alone, as does any
    /// count on wasm or without the `threads` feature.
    pub fn with_threads(count: usize) -> Result<Self> {
        let check = Check("workers");
        check.that("threads", (1..=256).contains(&count), "must be from 1 to 256")?;
        #[cfg(threads)]
        if count > 1 {
            let pool = rayon_core::ThreadPoolBuilder::new().num_threads(count).build();
            let pool = pool.map_err(|cause| check.error("threads", cause))?;
            return Ok(Self { threads: Threads::Pool(pool.into()), simd: Level::new() });
        }
        Ok(Self { threads: Threads::Caller, simd: Level::new() })
    }

    /// These threads at each SIMD level that this processor has, narrowest first.
    #[doc(hidden)]
    pub fn at_each_simd_level(&self) -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.push(best);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels.into_iter().map(|simd| Self { threads: self.threads.clone(), simd }).collect()
    }

    /// How many threads `run` would put to this many jobs. One job starts no pool.
    pub(crate) fn threads_for(&self, jobs: usize) -> usize {
        match &self.threads {
            #[cfg(threads)]
            Threads::Global if jobs > 1 => rayon_core::current_num_threads().min(jobs),
            #[cfg(threads)]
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
        #[cfg(threads)]
        if let threads @ 2.. = self.threads_for(jobs.len()) {
            let jobs = std::sync::Mutex::new(jobs);
            return self.on_threads(threads, &|| {
                while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                    out_of_line(&work, job);
                }
            });
        }
        for job in jobs {
            out_of_line(&work, job);
        }
    }

    /// Calls `drain` on this many threads at once. The caller's is one of them, so a short step
    /// does not wait for a sleeping thread to start it.
    #[cfg(threads)]
    fn on_threads(&self, threads: usize, drain: &(dyn Fn() + Sync)) {
        let helping = AtomicUsize::new(threads - 1);
        match &self.threads {
            Threads::Pool(pool) => pool.in_place_scope(|scope| share(scope, &helping, drain)),
            _ => rayon_core::in_place_scope(|scope| share(scope, &helping, drain)),
        }
    }
}

/// So that the work is compiled once, and not once for one thread and again for many.
#[inline(never)]
pub(crate) fn out_of_line<Job>(work: &impl Fn(Job), job: Job) {
    work(job);
}

#[cfg(threads)]
fn share<'a>(
    scope: &rayon_core::Scope<'a>,
    helping: &'a AtomicUsize,
    drain: &'a (dyn Fn() + Sync),
) {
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
