//! The world: the engine behind a lock.
//!
//! No Python code runs while the lock is held: arguments are read before, and results are made
//! after. So a finalizer or a signal handler can never meet a lock that its own thread holds, and
//! another thread just waits for a step to end.

/// Methods that take one field of a definition by position, and the others by keyword.
macro_rules! adders {
    ($($(#[$doc:meta])* $add:ident($first:ident) $object:literal $def:ty $(: $matter:ty)?;)*) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])*
            #[pyo3(signature = ($first, **options))]
            fn $add<'py>(
                slf: &Bound<'py, Self>,
                $first: &Bound<'py, PyAny>,
                options: Option<&Keywords<'py>>,
            ) -> Given<'py> {
                let mut options = Options::new($object, options).with(stringify!($first), $first);
                let data = options.take("data");
                let def: $def = options$(.flatten::<$def, $matter>("matter")?)?.parse()?;
                Self::add(slf, data, |engine| engine.$add(def))
            }
        )*}
    };
}

mod agents;
mod bodies;
mod fields;
mod queries;
mod registry;
mod saving;
mod soft;
mod step;
mod terrain;

pub use agents::{reactions, steered};
pub use bodies::vectors;
pub use saving::{_load_scene_snapshot, _load_view, _load_world, Snapshot};
pub use terrain::tile_kind;

use crate::error::{OrRaise, guarded};
use crate::give::{Give, Given};
use crate::scene::Show;
use crate::take::{Keywords, Options, Point, Stray};
use crate::threads;
use crate::view::Found;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};
use registry::Registry;
use ressort::{CharacterId, Event, Handle, Input, Result, WorldDef};
use ressort_scene::Controls;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub type Engine = ressort::World;

/// Terrain, and the bodies that move in it.
///
/// `World(gravity=(0, 0), rate=60, up=None, threads=None)` runs `rate` ticks a second. With no
/// gravity it is seen from above. Lengths are in any unit, and y may run either way.
///
/// Every `add_` method gives a live view of what it made, and takes `data=`: an object of your
/// own for the view to carry. A call that is refused raises, and changes nothing.
///
/// >>> world = rs.World(gravity=(0, 900))
/// >>> tiles = world.add_tiles(["#......#", "#......#", "########"], tile_size=16)
/// >>> hero = world.add_character(rs.Box(20, 0, 12, 14), controller=rs.Platformer())
/// >>> hero.input(x=1)
/// >>> events = world.step(120)
/// >>> hero.rect, hero.on_floor
/// ((100.0, 18.0, 12.0, 14.0), True)
#[pyclass(frozen, subclass, weakref, module = "ressort")]
pub struct World {
    core: Mutex<Core>,
    registry: Mutex<Registry>,
}

pub struct Core {
    pub stage: Stage,
    threads: Option<usize>,
    /// The count of forks when the engine was given its workers.
    forks: u32,
    /// Goes up whenever objects may have come or gone.
    pub revision: u64,
    /// All its characters, its particles and its agents.
    pub found: [Found; 3],
    /// The events of a step that was interrupted.
    undelivered: Vec<Event>,
    /// The ticks since events were last delivered may have removed something.
    may_have_lost: bool,
}

#[derive(Clone)]
pub enum Stage {
    Bare(Box<Engine>),
    Scene(Box<Show>),
}

impl Stage {
    #[inline(always)]
    pub fn engine(&mut self) -> &mut Engine {
        match self {
            Self::Bare(engine) => engine,
            Self::Scene(show) => show.scene.world_mut(),
        }
    }
}

impl Core {
    /// A scene gives its player its own controls in each tick, so the player's input goes to those.
    #[inline(always)]
    pub fn set_input(&mut self, id: CharacterId, input: Input) -> Result<()> {
        self.engine().set_input(id, input)?;
        if let Stage::Scene(show) = &mut self.stage
            && show.scene.player() == Some(id)
        {
            show.hold(Controls { input, ..show.held.unwrap_or_default() });
        }
        Ok(())
    }

    #[inline(always)]
    pub fn engine(&mut self) -> &mut Engine {
        self.stage.engine()
    }

    #[cold]
    fn set_threads(&mut self, threads: Option<usize>) -> PyResult<()> {
        self.engine().set_workers(threads::workers(threads)?);
        (self.threads, self.forks) = (threads, threads::forks());
        Ok(())
    }
}

/// A panic is reported where it happens, and does not spoil the lock.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn empty_engine() -> PyResult<Engine> {
    Engine::new(WorldDef::default()).or_raise()
}

impl World {
    pub fn empty() -> PyResult<Self> {
        let stage = Stage::Bare(Box::new(empty_engine()?));
        let (found, undelivered, may_have_lost) = Default::default();
        let core =
            Core { stage, threads: None, forks: 0, revision: 0, found, undelivered, may_have_lost };
        Ok(Self { core: core.into(), registry: Default::default() })
    }

    #[inline(always)]
    fn lock(&self, py: Python<'_>) -> PyResult<MutexGuard<'_, Core>> {
        let mut core = self.core.try_lock().ok().unwrap_or_else(|| self.wait_for_lock(py));
        if core.forks != threads::forks() {
            let threads = core.threads;
            core.set_threads(threads)?;
        }
        Ok(core)
    }

    #[cold]
    fn wait_for_lock(&self, py: Python<'_>) -> MutexGuard<'_, Core> {
        let _busy = threads::Busy::begin(py);
        self.core.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn with<T>(&self, py: Python, work: impl FnOnce(&mut Core) -> Result<T>) -> PyResult<T> {
        let mut core = self.lock(py)?;
        guarded(|| work(&mut core))
    }

    /// For reading, and for a change by which nothing comes or goes.
    #[inline(always)]
    pub fn ask<T>(&self, py: Python, work: impl FnOnce(&mut Engine) -> Result<T>) -> PyResult<T> {
        self.with(py, |core| work(core.engine()))
    }

    /// For any other change.
    pub fn edit<T>(&self, py: Python, work: impl FnOnce(&mut Engine) -> Result<T>) -> PyResult<T> {
        self.with(py, |core| {
            core.revision += 1;
            work(core.engine())
        })
    }

    /// For what may take long. Other Python threads run meanwhile.
    pub fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Core) -> Result<T> + Send,
    ) -> PyResult<T> {
        drop(self.lock(py)?);
        let _busy = threads::Busy::begin(py);
        py.detach(|| guarded(|| work(&mut locked(&self.core))))
    }

    /// Starts afresh with this engine or scene.
    pub fn install(&self, py: Python, stage: Stage, threads: Option<usize>) -> PyResult<()> {
        threads::workers(threads)?;
        let mut core = self.lock(py)?;
        core.stage = stage;
        core.revision += 1;
        core.set_threads(threads)
    }

    /// Makes something, and gives its view, which carries `data`.
    pub fn add<'py, Id: Into<Handle>>(
        slf: &Bound<'py, Self>,
        data: Option<Bound<'py, PyAny>>,
        make: impl FnOnce(&mut Engine) -> Result<Id>,
    ) -> Given<'py> {
        let handle = slf.get().edit(slf.py(), make)?.into();
        let view = handle.give(slf)?;
        // After a rollback, the handle may be one that an old view still has.
        view.setattr(pyo3::intern!(slf.py(), "data"), data)?;
        Ok(view)
    }
}

/// Read-only properties of the world.
macro_rules! readings {
    (|$engine:ident| $($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])*
            #[getter]
            fn $name<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                slf.get().ask(slf.py(), |$engine| Ok($value))?.give(slf)
            }
        )*}
    };
}

fn ids<Id, T>(all: impl Iterator<Item = (Id, T)>) -> Vec<Id> {
    all.map(|(id, _)| id).collect()
}

readings! { |engine|
    /// The acceleration of everything that falls.
    gravity: engine.gravity(),
    /// The direction that floors face.
    up: engine.up(),
    /// Ticks a second.
    rate: engine.rate(),
    /// The ticks that have been run.
    ticks: engine.ticks(),
    /// The seconds that have been run.
    time: engine.ticks() as f64 / engine.rate(),
    /// Where the present frame lies between the last two ticks, from 0 to 1.
    blend: engine.blend(),
    /// The least box that holds all the terrain, or all the bodies if there is none.
    bounds: engine.bounds(),
    /// The room's `bounds` and edges, or None.
    room: crate::setting::Settings::of(&engine.room()),
    /// The settings of gravity among particles, or None.
    mutual_gravity: crate::setting::Settings::of(&engine.mutual_gravity()),
    /// A list of every tile map.
    tile_maps: ids(engine.tile_maps()),
    /// A list of every solid.
    solids: ids(engine.solids()),
    /// A list of every zone, water included.
    zones: ids(engine.zones()),
    /// A list of every emitter.
    emitters: ids(engine.emitters()),
    /// A list of every link.
    links: ids(engine.links()),
    /// A list of every soft body.
    soft_bodies: ids(engine.soft_bodies()),
    /// A list of every attractor.
    attractors: ids(engine.attractors()),
    /// A list of every region.
    regions: ids(engine.regions()),
    /// A list of every group.
    groups: ids(engine.groups()),
    /// A list of every flock.
    flocks: ids(engine.flocks()),
}

#[pymethods]
impl World {
    /// It takes anything, so that a subclass may have arguments of its own.
    #[new]
    #[pyo3(signature = (*_args, **_options), text_signature = "(*args, **options)")]
    fn new(_args: &Bound<'_, PyTuple>, _options: Option<&Keywords>) -> PyResult<Self> {
        Self::empty()
    }

    #[pyo3(signature = (gravity=None, **options))]
    fn __init__(
        &self,
        py: Python<'_>,
        gravity: Option<Bound<'_, PyAny>>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let mut options = Options::new("world", options);
        if let Some(gravity) = gravity {
            options = options.with("gravity", &gravity);
        }
        let threads = options.take_as("threads")?;
        let engine = Engine::new(options.parse()?).or_raise()?;
        self.install(py, Stage::Bare(Box::new(engine)), threads)
    }

    #[setter]
    fn set_gravity(&self, py: Python<'_>, gravity: Point) -> PyResult<()> {
        self.ask(py, |engine| engine.set_gravity(gravity.0))
    }

    /// The threads to compute with, which change the speed and nothing else.
    ///
    /// None is all cores, or one in a process that was forked, as a pool's are.
    #[getter]
    fn threads(&self, py: Python<'_>) -> PyResult<Option<usize>> {
        self.with(py, |core| Ok(core.threads))
    }

    #[setter(threads)]
    fn choose_threads(&self, py: Python<'_>, threads: Option<usize>) -> PyResult<()> {
        self.lock(py)?.set_threads(threads)
    }

    /// Whether piles and soft bodies that have come to rest may sleep. They may by default.
    #[pyo3(signature = (allowed, **_others))]
    fn set_sleeping(&self, py: Python<'_>, allowed: bool, _others: Option<Stray>) -> PyResult<()> {
        self.ask(py, |engine| {
            engine.set_sleeping(allowed);
            Ok(())
        })
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (ticks, counts) = slf.get().ask(slf.py(), |engine| {
            let counts = [
                ("tile_maps", engine.tile_maps().len()),
                ("solids", engine.solids().len()),
                ("zones", engine.zones().len()),
                ("characters", engine.characters().len()),
                ("particles", engine.particles().len()),
                ("links", engine.links().len()),
            ];
            Ok((engine.ticks(), counts))
        })?;
        let counts = counts.iter().filter(|(_, count)| *count > 0);
        let counts: String = counts.map(|(name, count)| format!(" {name}={count}")).collect();
        Ok(format!("<{} ticks={ticks}{counts}>", slf.get_type().name()?))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        self.registry.try_lock().map_or(Ok(()), |registry| registry.traverse(visit))
    }

    fn __clear__(&self) {
        self.replace_carried(Default::default());
    }
}
