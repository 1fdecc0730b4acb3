//! Snapshots, hashes, pickles and copies.

use super::registry::Carried;
use super::{Engine, Stage, World, locked};
use crate::error::{Error, guarded};
use crate::give::{Give, Given};
use crate::pickle::{loader, read_back, written};
use crate::scene::{Origin, Show};
use crate::source::{Source, refused};
use crate::take::Stray;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyType};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use ressort::Handle;
use ressort_scene::SceneSnapshot;
use std::sync::{Arc, Mutex};

/// A world as it was, and the `data` that its objects carried.
///
/// It shares with the world all that has not changed since, so it costs about as much as the
/// things that move.
#[pyclass(frozen, module = "ressort")]
pub struct Snapshot {
    saved: Saved,
    /// None if it came from bytes, which say nothing of data.
    carried: Mutex<Option<Carried>>,
}

enum Saved {
    Bare(Box<ressort::Snapshot>),
    Scene(Box<SceneSnapshot>, Arc<Source>, Option<ressort_scene::Controls>),
}

/// What objects carry, as a pickle holds it.
type Listed = Vec<(String, Py<PyAny>)>;

/// In a fixed order, so that equal worlds give equal pickles.
fn listed(carried: Carried) -> PyResult<Listed> {
    let list = carried.into_iter().map(|(handle, data)| Ok((written(&handle)?, data)));
    let mut list = list.collect::<PyResult<Vec<_>>>()?;
    list.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(list)
}

fn unlisted(list: Listed) -> PyResult<Carried> {
    list.into_iter().map(|(text, data)| Ok((read_back(&text)?, data))).collect()
}

impl Saved {
    fn of(stage: &Stage) -> Self {
        match stage {
            Stage::Bare(engine) => Self::Bare(engine.snapshot().into()),
            Stage::Scene(show) => {
                Self::Scene(show.scene.snapshot().into(), show.source.clone(), show.held)
            }
        }
    }
}

impl Snapshot {
    fn carried(&self, py: Python<'_>) -> Option<Carried> {
        let carried = locked(&self.carried);
        Some(carried.as_ref()?.iter().map(|(&handle, data)| (handle, data.clone_ref(py))).collect())
    }
}

#[pymethods]
impl Snapshot {
    /// `Snapshot(data)` is `from_bytes`.
    #[new]
    #[pyo3(signature = (data, **_others))]
    fn new(data: std::borrow::Cow<'_, [u8]>, _others: Option<Stray>) -> PyResult<Self> {
        let saved = Saved::Bare(guarded(|| ressort::Snapshot::from_bytes(&data))?.into());
        Ok(Self { saved, carried: Default::default() })
    }

    /// Reads what `to_bytes` wrote, on any machine. Give it to `World.restore`.
    #[staticmethod]
    #[pyo3(signature = (data, **_others))]
    fn from_bytes(data: std::borrow::Cow<'_, [u8]>, _others: Option<Stray>) -> PyResult<Self> {
        Self::new(data, None)
    }

    /// The snapshot without the `data`, as portable, checksummed bytes.
    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        match &self.saved {
            Saved::Bare(snapshot) => guarded(|| Ok(snapshot.to_bytes())),
            Saved::Scene(..) => Err(Error::new_err("to store a scene, use its save_state")),
        }
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let (py, this) = (slf.py(), slf.get());
        let carried = this.carried(py).map(listed).transpose()?;
        let Saved::Scene(saved, source, held) = &this.saved else {
            return (slf.get_type(), (this.to_bytes()?,), carried).into_bound_py_any(py);
        };
        let mut show = Show { scene: source.load()?, held: *held, source: source.clone() };
        guarded(|| Ok(show.scene.restore(saved)))?.map_err(refused)?;
        let state = guarded(|| Ok(show.scene.save_state()))?;
        (loader(py, "_load_scene_snapshot")?, (state, show.origin()?), carried)
            .into_bound_py_any(py)
    }

    fn __setstate__(&self, carried: Listed) -> PyResult<()> {
        let mut carried = Some(unlisted(carried)?);
        std::mem::swap(&mut *locked(&self.carried), &mut carried);
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let Ok(carried) = self.carried.try_lock() else { return Ok(()) };
        carried.iter().flat_map(Carried::values).try_for_each(|data| visit.call(data))
    }
}

impl World {
    fn blank<'py>(class: &Bound<'py, PyType>) -> PyResult<Bound<'py, World>> {
        Ok(class.call_method1("__new__", (class,))?.cast_into()?)
    }

    /// What a subclass adds, and what the objects carry.
    fn extras<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let carried = listed(slf.get().all_carried(slf.py()))?;
        (slf.getattr_opt("__dict__")?, carried).into_bound_py_any(slf.py())
    }

    /// A copy without its extras.
    fn twin<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, World>> {
        let (stage, threads) =
            slf.get().with(slf.py(), |core| Ok((core.stage.clone(), core.threads)))?;
        let twin = Self::blank(&slf.get_type())?;
        twin.get().install(slf.py(), stage, threads)?;
        Ok(twin)
    }
}

#[pymethods]
impl World {
    /// Saves everything: bodies, terrain, held input, and which objects come next.
    ///
    /// >>> world = rs.World(gravity=(0, 900))
    /// >>> ball = world.add_particle((0, 0))
    /// >>> saved = world.snapshot()
    /// >>> world.remove(ball)
    /// >>> world.restore(saved)
    /// >>> ball.position
    /// (0.0, 0.0)
    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        let saved = self.with(py, |core| Ok(Saved::of(&core.stage)))?;
        Ok(Snapshot { saved, carried: Some(self.all_carried(py)).into() })
    }

    /// Goes back to a snapshot. Views stay good, and the same calls give the same results.
    #[pyo3(signature = (snapshot, **_others))]
    fn restore(slf: &Bound<'_, Self>, snapshot: &Snapshot, _others: Option<Stray>) -> PyResult<()> {
        let fits = slf.get().with(slf.py(), |core| {
            match (&mut core.stage, &snapshot.saved) {
                (Stage::Bare(engine), Saved::Bare(saved)) => engine.restore(saved),
                (Stage::Scene(show), Saved::Scene(saved, source, held))
                    if Arc::ptr_eq(&show.source, source) || show.source == *source =>
                {
                    let Ok(()) = show.scene.restore(saved) else { return Ok(false) };
                    show.held = *held;
                }
                _ => return Ok(false),
            }
            core.revision += 1;
            core.undelivered.clear();
            Ok(true)
        })?;
        if !fits {
            return Err(Error::new_err("a snapshot of a scene fits only that scene"));
        }
        let _departed = Self::release_all(slf)?;
        let _replaced =
            snapshot.carried(slf.py()).map(|carried| slf.get().replace_carried(carried));
        Ok(())
    }

    /// A hash of the whole state, the same on every machine that made the same calls.
    fn state_hash(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |core| {
            Ok(match &core.stage {
                Stage::Bare(engine) => engine.state_hash(),
                Stage::Scene(show) => show.scene.state_hash(),
            })
        })
    }

    /// A hash for each part of the state, by name. When two worlds differ, these say where.
    fn part_hashes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        pyo3::types::IntoPyDict::into_py_dict(self.ask(py, |engine| Ok(engine.part_hashes()))?, py)
    }

    /// The extras come after the world exists, as they may hold views of it.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let py = slf.py();
        let (bytes, threads, origin) = slf.get().detached(py, |core| {
            Ok(match &core.stage {
                Stage::Bare(engine) => (engine.snapshot().to_bytes(), core.threads, None),
                Stage::Scene(show) => (show.scene.save_state(), core.threads, Some(show.origin())),
            })
        })?;
        let arguments = (slf.get_type(), PyBytes::new(py, &bytes), threads, origin.transpose()?);
        (loader(py, "_load_world")?, arguments, Self::extras(slf)?).into_bound_py_any(py)
    }

    fn __setstate__(
        slf: &Bound<'_, Self>,
        extras: (Option<Bound<'_, PyDict>>, Listed),
    ) -> PyResult<()> {
        slf.get().replace_carried(unlisted(extras.1)?);
        let update = |fields| slf.getattr("__dict__")?.call_method1("update", (fields,));
        extras.0.map(update).transpose().map(drop)
    }

    fn __copy__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, World>> {
        let twin = Self::twin(slf)?;
        Self::__setstate__(&twin, Self::extras(slf)?.extract()?)?;
        Ok(twin)
    }

    fn __deepcopy__<'py>(
        slf: &Bound<'py, Self>,
        memo: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, World>> {
        let twin = Self::twin(slf)?;
        memo.set_item(slf.as_ptr().addr(), &twin)?;
        let extras =
            slf.py().import("copy")?.call_method1("deepcopy", (Self::extras(slf)?, memo))?;
        Self::__setstate__(&twin, extras.extract()?)?;
        Ok(twin)
    }
}

/// A [`loader`].
#[pyfunction]
pub fn _load_world<'py>(
    class: &Bound<'py, PyType>,
    bytes: &[u8],
    threads: Option<usize>,
    origin: Option<Origin>,
) -> PyResult<Bound<'py, World>> {
    let stage = match origin {
        Some(origin) => Stage::Scene(Box::new(Show::revive(origin, bytes)?)),
        None => Stage::Bare(Box::new(guarded(|| {
            Ok(Engine::from_snapshot(&ressort::Snapshot::from_bytes(bytes)?))
        })?)),
    };
    let world = World::blank(class)?;
    world.get().install(class.py(), stage, threads)?;
    Ok(world)
}

/// A [`loader`].
#[pyfunction]
pub fn _load_view<'py>(world: &Bound<'py, World>, handle: &str) -> Given<'py> {
    read_back::<Handle>(handle)?.give(world)
}

/// A [`loader`].
#[pyfunction]
pub fn _load_scene_snapshot(state: &[u8], origin: Origin) -> PyResult<Snapshot> {
    let saved = Saved::of(&Stage::Scene(Box::new(Show::revive(origin, state)?)));
    Ok(Snapshot { saved, carried: Default::default() })
}
