//! Threads, which do not survive a fork.
//!
//! A child has its parent's pools but none of their threads, and would wait for them for ever. So
//! forks are counted, and a world that finds the count changed asks for its workers again. A fork
//! also waits for any step in another thread, or the child would find that world locked for ever.

use crate::error::OrRaise;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use ressort::Workers;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

// The GIL orders every use of these.
static FORKS: AtomicU32 = AtomicU32::new(0);
static BUSY: AtomicU32 = AtomicU32::new(0);
static FORKING: AtomicBool = AtomicBool::new(false);

/// How many forks lie between the import and this process.
#[inline]
pub fn forks() -> u32 {
    FORKS.load(Relaxed)
}

/// The workers for this many threads. With none, that is all cores; but one in a forked child,
/// which is usually one of many.
pub fn workers(threads: Option<usize>) -> PyResult<Workers> {
    // Worlds share pools, and none is ever dropped: in a child, that too could wait for ever.
    static POOLS: Mutex<BTreeMap<(u32, usize), Workers>> = Mutex::new(BTreeMap::new());
    let key = match (forks(), threads) {
        (0, None) => return Ok(Workers::default()),
        (forks, threads) => (forks, threads.unwrap_or(1)),
    };
    let mut pools = crate::world::locked(&POOLS);
    if let Some(pool) = pools.get(&key) {
        return Ok(pool.clone());
    }
    let pool = Workers::with_threads(key.1).or_raise()?;
    pools.insert(key, pool.clone());
    Ok(pool)
}

/// Held by a thread that may hold a world's lock without the GIL.
pub struct Busy(());

impl Busy {
    pub fn begin(py: Python<'_>) -> Self {
        wait_while(py, || FORKING.load(Relaxed));
        BUSY.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, Relaxed);
    }
}

fn wait_while(py: Python<'_>, condition: impl Fn() -> bool) {
    while condition() {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

#[pyfunction]
fn before(py: Python<'_>) {
    FORKING.store(true, Relaxed);
    wait_while(py, || BUSY.load(Relaxed) > 0);
}

#[pyfunction]
fn after_in_parent() {
    FORKING.store(false, Relaxed);
}

#[pyfunction]
fn after_in_child() {
    FORKING.store(false, Relaxed);
    FORKS.fetch_add(1, Relaxed);
}

pub fn watch_for_forks(py: Python<'_>) -> PyResult<()> {
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let hooks = [
            ("before", wrap_pyfunction!(before, py)?),
            ("after_in_parent", wrap_pyfunction!(after_in_parent, py)?),
            ("after_in_child", wrap_pyfunction!(after_in_child, py)?),
        ];
        register.call((), Some(&hooks.into_py_dict(py)?))?;
    }
    Ok(())
}
