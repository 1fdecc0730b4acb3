//! Which view stands for each object, and the user's objects that they carry.
//!
//! A world knows its views only weakly, so that there is one view of an object at a time and
//! still no cycle. It holds the user's objects itself, as views come and go. When an object is
//! removed, what it carried passes to its view, and is freed with that.

use super::{Engine, World, locked};
use crate::error::{Error, raised, wrong_type};
use crate::give::{Give, Given};
use crate::take::Stray;
use crate::view::{self, Bodies, View};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyWeakrefReference};
use pyo3::{PyTraverseError, PyVisit};
use ressort::{Body, Event, Handle, Zone};
use rustc_hash::{FxHashMap, FxHashSet};

pub type Carried = FxHashMap<Handle, Py<PyAny>>;

/// None of the user's objects may be dropped while this is locked: that can run any code.
#[derive(Default)]
pub struct Registry {
    views: FxHashMap<Handle, Py<PyWeakrefReference>>,
    carried: Carried,
    /// Those of `carried` that a tick can remove.
    mortal: FxHashSet<Handle>,
    /// Those that have been removed, and are kept for the next step's events.
    awaited: FxHashSet<Handle>,
}

fn is_mortal(handle: &Handle) -> bool {
    matches!(handle, Handle::Character(_) | Handle::Particle(_) | Handle::Link(_) | Handle::Soft(_))
}

impl Registry {
    pub fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.carried.values().try_for_each(|data| visit.call(data))
    }
}

gives_in_world! {
    Handle => |handle, world| {
        let registry = &world.get().registry;
        let known = locked(registry).views.get(&handle).and_then(|it| it.bind(world.py()).upgrade());
        if let Some(view) = known {
            return Ok(view);
        }
        let view = view::create(world, handle)?;
        let weak = PyWeakrefReference::new(&view)?.unbind();
        locked(registry).views.insert(handle, weak);
        Ok(view)
    };
}

impl World {
    /// The handle of a view of this world.
    pub fn handle_of(&self, view: &Bound<'_, PyAny>) -> PyResult<Handle> {
        let found = view.cast::<View>().map_err(|_| wrong_type("an object of the world", view))?;
        self.check_own(found.get().world.get(), view).map(|()| found.get().handle)
    }

    pub fn check_own(&self, owner: &World, what: &Bound<'_, PyAny>) -> PyResult<()> {
        match std::ptr::eq(self, owner) {
            true => Ok(()),
            false => Err(Error::new_err(format!("{what:?} belongs to another world"))),
        }
    }

    pub fn forget_view(&self, handle: Handle) {
        locked(&self.registry).views.remove(&handle);
    }

    pub fn carried_by(&self, py: Python<'_>, handle: Handle) -> Option<Py<PyAny>> {
        locked(&self.registry).carried.get(&handle).map(|data| data.clone_ref(py))
    }

    /// Gives what was carried before.
    pub fn carry(&self, handle: Handle, data: Option<Py<PyAny>>) -> Option<Py<PyAny>> {
        let Registry { carried, mortal, .. } = &mut *locked(&self.registry);
        let Some(data) = data else {
            mortal.remove(&handle);
            return carried.remove(&handle);
        };
        mortal.extend(Some(handle).filter(is_mortal));
        carried.insert(handle, data)
    }

    pub fn carries_anything(&self) -> bool {
        !locked(&self.registry).carried.is_empty()
    }

    pub fn all_carried(&self, py: Python<'_>) -> Carried {
        let registry = locked(&self.registry);
        registry.carried.iter().map(|(&handle, data)| (handle, data.clone_ref(py))).collect()
    }

    pub fn replace_carried(&self, carried: Carried) -> Carried {
        let mut registry = locked(&self.registry);
        registry.mortal = carried.keys().copied().filter(is_mortal).collect();
        // Any of them may be gone already.
        registry.awaited = carried.keys().copied().collect();
        std::mem::replace(&mut registry.carried, carried)
    }

    /// Hands what any removed object carried to its view, and gives those views.
    pub fn release_all(slf: &Bound<'_, Self>) -> PyResult<Vec<Py<PyAny>>> {
        let handles = locked(&slf.get().registry).carried.keys().copied().collect();
        Self::release(slf, handles)
    }

    /// [`release_all`](Self::release_all), at no cost for what a step cannot have removed.
    pub fn release_after_step(
        slf: &Bound<'_, Self>,
        may_have_lost: bool,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let handles = {
            let Registry { carried, mortal, awaited, .. } = &mut *locked(&slf.get().registry);
            let mut handles: Vec<_> = std::mem::take(awaited).into_iter().collect();
            handles.retain(|handle| carried.contains_key(handle));
            handles.extend(may_have_lost.then_some(&*mortal).into_iter().flatten());
            handles
        };
        Self::release(slf, handles)
    }

    fn release(slf: &Bound<'_, Self>, mut handles: Vec<Handle>) -> PyResult<Vec<Py<PyAny>>> {
        if handles.is_empty() {
            return Ok(Vec::new());
        }
        let awaited = slf.get().ask(slf.py(), |engine| {
            handles.retain(|&handle| !engine.contains(handle));
            Ok(take_awaited(engine, &mut handles))
        })?;
        locked(&slf.get().registry).awaited.extend(awaited);
        let hand_over = |handle: Handle| {
            let view = handle.give(slf)?;
            if let Some(data) = slf.get().carry(handle, None) {
                view.cast::<View>()?.get().keep(Some(data));
            }
            Ok(view.unbind())
        };
        handles.into_iter().map(hand_over).collect()
    }

    /// The handles of views, and of any collections of them.
    fn gather(&self, objects: &Bound<'_, PyTuple>) -> PyResult<Vec<Handle>> {
        let mut handles = Vec::new();
        for object in objects {
            if object.is_instance_of::<View>() {
                handles.push(self.handle_of(&object)?);
            } else if let Ok(bodies) = object.cast::<Bodies>() {
                handles.extend(Bodies::ids_in(bodies, self)?.iter().map(|&id| Handle::from(id)));
            } else {
                let views = object.try_iter().map_err(|_| wrong_type("a view", &object))?;
                for view in views {
                    handles.push(self.handle_of(&view?)?);
                }
            }
        }
        Ok(handles)
    }
}

/// Takes out the removed objects that the next step's `Exited` events will name.
fn take_awaited(engine: &Engine, gone: &mut Vec<Handle>) -> Vec<Handle> {
    if gone.is_empty() {
        return Vec::new();
    }
    let of_zone = |zone| match zone {
        Zone::Shape(id) => Handle::from(id),
        Zone::Tiles { map, .. } | Zone::Cell { map, .. } => map.into(),
    };
    let mut awaited = FxHashSet::default();
    for event in engine.waiting_events() {
        if let Event::Exited { body, zone, .. } = *event {
            awaited.extend([body.into(), of_zone(zone)]);
        }
    }
    if gone.iter().any(|handle| matches!(handle, Handle::Zone(_) | Handle::TileMap(_))) {
        let characters = engine.characters().map(|(id, _)| Body::from(id));
        let bodies = characters.chain(engine.particles().map(|(id, _)| id.into()));
        awaited.extend(bodies.flat_map(|body| engine.zones_of(body)).flatten().map(of_zone));
    }
    gone.extract_if(.., |handle| awaited.contains(handle)).collect()
}

pub(super) fn population(engine: &Engine) -> usize {
    engine.particles().len() + engine.links().len() + engine.soft_bodies().len()
}

#[pymethods]
impl World {
    /// Takes objects, or lists of them, out of the world: all, or none if one is refused.
    ///
    /// A removed object's view keeps its `data`, is no longer `alive`, and raises `RemovedError`.
    #[pyo3(signature = (*objects))]
    fn remove(slf: &Bound<'_, Self>, objects: &Bound<'_, PyTuple>) -> PyResult<()> {
        let mut handles = slf.get().gather(objects)?;
        let took_more = slf.get().edit(slf.py(), |engine| {
            if let Some(&stale) = handles.iter().find(|&&handle| !engine.contains(handle)) {
                return engine.remove(stale).map(|()| false);
            }
            let mut took_more = false;
            for &handle in &handles {
                let own = matches!(handle, Handle::Particle(_) | Handle::Link(_));
                let before = population(engine);
                // It may have gone with an earlier one, as a link goes with its particle.
                if engine.contains(handle) {
                    engine.remove(handle)?;
                }
                took_more |= before - population(engine) > usize::from(own);
            }
            Ok(took_more)
        })?;
        handles.retain(|&handle| slf.get().carried_by(slf.py(), handle).is_some());
        if took_more { Self::release_all(slf) } else { Self::release(slf, handles) }.map(drop)
    }

    /// This world's view of an object of the world that it was copied from, or of another copy.
    ///
    /// >>> import copy
    /// >>> world = rs.World()
    /// >>> ball = world.add_particle((5, 5))
    /// >>> copy.deepcopy(world).counterpart(ball).position
    /// (5.0, 5.0)
    #[pyo3(signature = (view, **_others))]
    fn counterpart<'py>(
        slf: &Bound<'py, Self>,
        view: &Bound<'py, View>,
        _others: Option<Stray>,
    ) -> Given<'py> {
        let handle = view.get().portable_handle()?;
        match slf.get().ask(slf.py(), |engine| Ok(engine.contains(handle)))? {
            true => handle.give(slf),
            false => Err(raised(ressort::Error::Removed { object: "object" })),
        }
    }

    fn __contains__(&self, view: &Bound<'_, PyAny>) -> PyResult<bool> {
        let Ok(handle) = self.handle_of(view) else { return Ok(false) };
        self.ask(view.py(), |engine| Ok(engine.contains(handle)))
    }
}
