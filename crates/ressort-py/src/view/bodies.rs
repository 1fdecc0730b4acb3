//! Many bodies at once, read and written as arrays.

use super::body::Boxed;
use crate::error::{Error, wrong_type};
use crate::give::{Column, Give, Given, Rows, WidePoint, wide};
use crate::pickle::{loader, read_back, written};
use crate::take::{Stray, Table, index};
use crate::view::View;
use crate::world::{Core, Engine, World, locked};
use numpy::{PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit, intern};
use ressort::{Body, Character, FlockId, Particle, ParticleId, Result, SoftId, Vec2};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};

#[derive(Serialize, Deserialize)]
pub enum Members {
    Characters,
    Particles,
    Agents,
    Flock(FlockId),
    Soft(SoftId),
    Listed(Vec<Body>),
    TheseParticles(Vec<ParticleId>),
}

impl Members {
    pub fn these(ids: Vec<Body>) -> Self {
        let particles: Option<_> = ids.iter().map(|&id| super::Kind::of(id.into())).collect();
        particles.map_or(Self::Listed(ids), Self::TheseParticles)
    }

    fn find(&self, engine: &Engine) -> Result<Arc<[Body]>> {
        Ok(match self {
            Self::Characters => engine.characters().map(|(id, _)| id.into()).collect(),
            Self::Particles => engine.particles().map(|(id, _)| id.into()).collect(),
            Self::Agents => engine.agents().map(|(id, _)| id).collect(),
            Self::Flock(id) => engine.boids(*id)?.map(|(id, _)| id.into()).collect(),
            Self::Soft(id) => engine.soft_body(*id)?.particles().map(Into::into).collect(),
            Self::TheseParticles(ids) => {
                ids.iter().filter(|&&id| engine.contains(id)).map(|&id| id.into()).collect()
            }
            Self::Listed(ids) => ids.iter().copied().filter(|&id| engine.contains(id)).collect(),
        })
    }
}

/// Some members, and the world's revision when they were found.
#[derive(Default)]
pub struct Found(Option<(u64, Arc<[Body]>)>);

impl Found {
    fn fresh(&mut self, members: &Members, engine: &Engine, revision: u64) -> Result<Arc<[Body]>> {
        match &self.0 {
            Some((seen, ids)) if *seen == revision => Ok(ids.clone()),
            _ => Ok(self.0.insert((revision, members.find(engine)?)).1.clone()),
        }
    }
}

/// Many characters or particles: a sequence of their views, with arrays for all at once.
///
/// Those that are removed drop out of it. Each array is a new copy with a row for each body, so to
/// change one, assign it back. `Bodies(views)` gathers any of your own.
///
/// >>> world = rs.World()
/// >>> balls = world.add_particles([(0, 0), (10, 0), (20, 0)])
/// >>> balls.velocities += (0, 5)
/// >>> balls[1:].velocities.tolist()
/// [[0.0, 5.0], [0.0, 5.0]]
#[pyclass(frozen, sequence, module = "ressort")]
pub struct Bodies {
    world: Py<World>,
    members: Members,
    found: Mutex<Found>,
}

impl Bodies {
    pub fn of(world: &Bound<'_, World>, members: Members) -> Self {
        Self { world: world.clone().unbind(), members, found: Mutex::default() }
    }

    fn ids(&self, core: &mut Core) -> Result<Arc<[Body]>> {
        // `world.particles` and the like are new at each use, so the world keeps what they found.
        let [characters, particles, agents] = &mut core.found;
        let found = match self.members {
            Members::Characters => characters,
            Members::Particles => particles,
            Members::Agents => agents,
            _ => &mut *locked(&self.found),
        };
        found.fresh(&self.members, core.stage.engine(), core.revision)
    }

    fn ids_now(&self, py: Python<'_>) -> PyResult<Arc<[Body]>> {
        self.world.get().with(py, |core| self.ids(core))
    }

    pub fn ids_in(slf: &Bound<'_, Self>, world: &World) -> PyResult<Arc<[Body]>> {
        let ids = slf.get().ids_now(slf.py())?;
        if !ids.is_empty() {
            world.check_own(slf.get().world.get(), slf)?;
        }
        Ok(ids)
    }

    /// A value for each member. Each function also gets the world's blend.
    fn each<T>(
        &self,
        py: Python<'_>,
        of_character: impl Fn(&Character, f32) -> T,
        of_particle: impl Fn(Particle, f32) -> T,
    ) -> PyResult<Vec<T>> {
        self.world.get().ask(py, |engine| {
            let blend = engine.blend();
            let of = |&id: &Body| match id {
                Body::Character(id) => engine.character(id).ok().map(|it| of_character(it, blend)),
                Body::Particle(id) => engine.particle(id).ok().map(|it| of_particle(it, blend)),
                _ => None,
            };
            Ok(match &self.members {
                Members::Characters => {
                    engine.characters().map(|(_, it)| of_character(it, blend)).collect()
                }
                Members::Particles => {
                    engine.particles().map(|(_, it)| of_particle(it, blend)).collect()
                }
                Members::Flock(id) => {
                    engine.boids(*id)?.map(|(_, it)| of_particle(it, blend)).collect()
                }
                Members::Listed(ids) => reserved(ids.len(), ids.iter().filter_map(of)),
                Members::TheseParticles(ids) => {
                    reserved(ids.len(), ids.iter().filter_map(|&id| of(&id.into())))
                }
                others => others.find(engine)?.iter().filter_map(of).collect(),
            })
        })
    }

    /// Sets a vector on each member: on all, or on none if one is refused.
    fn write(
        &self,
        array: &Bound<'_, PyAny>,
        set: impl Fn(&mut Engine, Body, Vec2) -> Result<()>,
    ) -> PyResult<()> {
        let ids = self.ids_now(array.py())?;
        let vectors = Table::<2>::for_each_of::<Vec2>(array, ids.len())?;
        self.world.get().ask(array.py(), |engine| {
            // The engine refuses only what is out of range, so that is put to it first.
            let is_sound =
                |vector: &Vec2| vector.abs().cmple(Vec2::splat(ressort::MAX_MAGNITUDE)).all();
            let doubtful = vectors.iter().position(|vector| !is_sound(vector));
            doubtful
                .into_iter()
                .chain(0..ids.len())
                .try_for_each(|at| set(engine, ids[at], vectors[at]))
        })
    }

    fn place_of(&self, body: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        let Ok(id) = self.world.get().id_of::<Body>(body) else { return Ok(None) };
        Ok(self.ids_now(body.py())?.iter().position(|&member| member == id))
    }
}

/// An array that refuses an edit in place, which would change no body.
fn reading(py: Python<'_>, rows: Rows<f64, 2>) -> Given<'_> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = rows.give(py)?;
    array.cast::<PyArray2<f64>>()?.readwrite().make_nonwriteable();
    array.call_method1(intern!(py, "view"), (CLASS.import(py, "ressort._arrays", "Reading")?,))
}

fn reserved<T>(most: usize, items: impl Iterator<Item = T>) -> Vec<T> {
    let mut all = Vec::with_capacity(most);
    items.for_each(|item| all.push(item));
    all
}

macro_rules! arrays {
    ($($(#[$doc:meta])* $name:ident: $array:ident($of_character:expr, $of_particle:expr),)*) => {
        #[pymethods]
        impl Bodies {$(
            $(#[$doc])*
            #[getter]
            pub fn $name<'py>(&self, py: Python<'py>) -> Given<'py> {
                $array(self.each(py, $of_character, $of_particle)?).give(py)
            }
        )*}
    };
}

arrays! {
    /// Where to draw their centres in this frame, of shape (n, 2).
    blended_positions: Rows(
        |it, blend| wide(it.blended_position(blend)),
        |it, blend| wide(it.blended_position(blend))
    ),
    /// Their (x, y, width, height), of shape (n, 4).
    rects: Rows(
        |it, _| wide(it.rect()),
        |it, _| wide(it.rect())
    ),
    /// Whether each is a character that stands on something, or a particle at rest.
    on_floor: Column(|it, _| it.on_floor(), |it, _| it.is_resting()),
    /// Whether each is a character whose last move met a wall.
    on_wall: Column(|it, _| it.on_wall(), |_, _| false),
    /// Whether each is a character whose last move met a ceiling.
    on_ceiling: Column(|it, _| it.on_ceiling(), |_, _| false),
}

#[pymethods]
impl Bodies {
    #[new]
    #[pyo3(signature = (views, **_others))]
    fn new(py: Python<'_>, views: &Bound<'_, PyAny>, _others: Option<Stray>) -> PyResult<Self> {
        let views = views.try_iter()?.collect::<PyResult<Vec<_>>>()?;
        let Some(first) = views.first() else {
            return Ok(Self::of(&Bound::new(py, World::empty()?)?, Members::Listed(Vec::new())));
        };
        let world = &first.cast::<View>().map_err(|_| wrong_type("a body", first))?.get().world;
        let ids = views.iter().map(|view| world.get().id_of(view)).collect::<PyResult<_>>()?;
        Ok(Self::of(world.bind(first.py()), Members::these(ids)))
    }

    /// Their centres, of shape (n, 2). Setting them teleports.
    #[getter]
    pub fn positions<'py>(&self, py: Python<'py>) -> Given<'py> {
        let at_once = self.world.get().ask(py, |engine| {
            Ok(match &self.members {
                Members::Particles => Some(engine.particle_positions::<WidePoint>()),
                Members::TheseParticles(ids) => Some(engine.positions_of(ids)),
                _ => None,
            })
        })?;
        let one_by_one = || self.each(py, |it, _| wide(it.position()), |it, _| wide(it.position()));
        reading(py, at_once.map_or_else(|| one_by_one().map(Rows), |points| Ok(points.into()))?)
    }

    /// Their velocities, of shape (n, 2).
    #[getter]
    pub fn velocities<'py>(&self, py: Python<'py>) -> Given<'py> {
        reading(py, Rows(self.each(py, |it, _| wide(it.velocity()), |it, _| wide(it.velocity()))?))
    }

    /// The place of a body among them.
    #[pyo3(signature = (body, **_others))]
    fn index(&self, body: &Bound<'_, PyAny>, _others: Option<Stray>) -> PyResult<usize> {
        self.place_of(body)?.ok_or_else(|| Error::new_err(format!("{body:?} is not among them")))
    }

    fn __contains__(&self, body: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.place_of(body)?.is_some())
    }

    #[setter]
    pub fn set_positions(&self, array: &Bound<'_, PyAny>) -> PyResult<()> {
        self.write(array, |engine, id, position| engine.teleport(id, position))
    }

    #[setter]
    pub fn set_velocities(&self, array: &Bound<'_, PyAny>) -> PyResult<()> {
        self.write(array, |engine, id, velocity| engine.set_velocity(id, velocity))
    }

    /// Holds a force on each until another is set. One force will do for all.
    #[pyo3(signature = (forces, **_others))]
    fn set_forces(&self, forces: &Bound<'_, PyAny>, _others: Option<Stray>) -> PyResult<()> {
        let ids = self.ids_now(forces.py())?;
        let vectors = Table::<2>::for_each_of::<Vec2>(forces, ids.len())?;
        self.world.get().ask(forces.py(), |engine| engine.set_forces(&ids, &vectors))
    }

    /// The energy and momentum of the particles among them.
    fn energy<'py>(&self, py: Python<'py>) -> Given<'py> {
        let ids = self.ids_now(py)?;
        let particles = ids.iter().filter_map(|&id| super::Kind::of(id.into()));
        self.world.get().ask(py, |engine| engine.energy_of(particles))?.give(py)
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.world.get().with(py, |core| {
            Ok(match self.members {
                Members::Characters => core.engine().characters().len(),
                Members::Particles => core.engine().particles().len(),
                Members::Agents => core.engine().agents().len(),
                _ => self.ids(core)?.len(),
            })
        })
    }

    /// An index gives a view. A slice, a mask or a list of indices gives `Bodies`.
    fn __getitem__<'py>(&self, which: &Bound<'py, PyAny>) -> Given<'py> {
        let (py, ids) = (which.py(), self.ids_now(which.py())?);
        if let Ok(place) = which.extract() {
            return ids[index(place, ids.len())?].give(self.world.bind(py));
        }
        let places = py.import("numpy")?.call_method1("arange", (ids.len(),))?.get_item(which)?;
        let places = crate::take::numbers::<i64>(&places)?.1;
        let chosen = places.into_iter().map(|place| ids[place as usize]).collect();
        Self::of(self.world.bind(py), Members::these(chosen)).into_bound_py_any(py)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Given<'py> {
        Ok(self.ids_now(py)?.to_vec().give(self.world.bind(py))?.try_iter()?.into_any())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        self.ids_now(py).map_or("<Bodies, removed>".into(), |ids| format!("<{} Bodies>", ids.len()))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let members = written(&slf.get().members)?;
        let load = loader(slf.py(), "_load_bodies")?;
        (load, (&slf.get().world, members)).into_bound_py_any(slf.py())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.world)
    }
}

/// A [`loader`].
#[pyfunction]
pub fn _load_bodies(world: &Bound<'_, World>, members: &str) -> PyResult<Bodies> {
    Ok(Bodies::of(world, read_back(members)?))
}
