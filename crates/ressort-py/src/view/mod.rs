//! Views: a world and a handle, with the attributes of the object that the handle names.

#[macro_use]
mod macros;

mod agents;
mod bodies;
mod body;
mod character;
mod fields;
mod particle;
mod soft;
mod terrain;

pub use bodies::{_load_bodies, Bodies, Found, Members};
pub use character::Move;
pub use terrain::slope;

use crate::error::wrong_type;
use crate::give::{Give, Given};
use crate::pickle::{loader, read_back, written};
use crate::repr::described;
use crate::world::{Engine, World, locked};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use ressort::{Handle, Result};
use std::hash::BuildHasher;
use std::sync::Mutex;

/// An object in a world. It is live: it always shows the object as it is now.
///
/// There is one view of an object, so `is` works, and views are keys in a dict or a set.
#[pyclass(frozen, subclass, weakref, module = "ressort")]
pub struct View {
    pub world: Py<World>,
    pub handle: Handle,
    /// What it carried when it was removed.
    kept: Mutex<Option<Py<PyAny>>>,
}

impl Drop for View {
    fn drop(&mut self) {
        self.world.get().forget_view(self.handle);
    }
}

impl View {
    /// Gives what was kept before.
    pub fn keep(&self, data: Option<Py<PyAny>>) -> Option<Py<PyAny>> {
        std::mem::replace(&mut locked(&self.kept), data)
    }

    fn kept(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        locked(&self.kept).as_ref().map(|data| data.clone_ref(py))
    }

    /// The handle in the form that any world takes.
    pub fn portable_handle(&self) -> PyResult<Handle> {
        read_back(&written(&self.handle)?)
    }
}

#[pymethods]
impl View {
    /// The world that it was made in.
    #[getter]
    fn world(&self, py: Python<'_>) -> Py<World> {
        self.world.clone_ref(py)
    }

    /// Whether it is still in its world.
    #[getter]
    fn alive(&self, py: Python<'_>) -> PyResult<bool> {
        self.world.get().ask(py, |engine| Ok(engine.contains(self.handle)))
    }

    /// An object of your own, such as its sprite. None at first.
    #[getter]
    fn data(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let kept = self.kept(py);
        // After a rollback, its handle may have come to name a new object.
        if kept.is_some() && !self.alive(py)? {
            return Ok(kept);
        }
        self.keep(None);
        Ok(self.world.get().carried_by(py, self.handle))
    }

    #[setter]
    fn set_data(&self, py: Python<'_>, data: Option<Py<PyAny>>) -> PyResult<()> {
        let (carried, kept) = if self.alive(py)? { (data, None) } else { (None, data) };
        drop((self.world.get().carry(self.handle, carried), self.keep(kept)));
        Ok(())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.world.is(&other.world) && self.handle == other.handle
    }

    fn __hash__(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(self.handle)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let (py, this) = (slf.py(), slf.get());
        let mut text = slf.get_type().name()?.to_string();
        // Only a plain label is shown, since the repr of another object may well show this one.
        if let Some(data) = this.data(py)?.map(|data| data.into_bound(py)) {
            let is_label = data.is_instance_of::<pyo3::types::PyString>()
                || data.is_instance_of::<pyo3::types::PyInt>();
            text += &match is_label {
                true => format!(" {data:?}"),
                false => format!(" of {}", data.get_type().name()?),
            };
        }
        if !this.alive(py)? {
            return Ok(format!("<{text}, removed>"));
        }
        described(slf, text, summary(this.handle))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
        let arguments = (&self.world, written(&self.handle)?);
        (loader(py, "_load_view")?, arguments, self.kept(py).map(|it| (it,))).into_bound_py_any(py)
    }

    fn __setstate__(&self, kept: (Py<PyAny>,)) {
        self.keep(Some(kept.0));
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> std::result::Result<(), PyTraverseError> {
        visit.call(&self.world)?;
        self.kept.try_lock().map_or(Ok(()), |kept| visit.call(kept.as_ref()))
    }

    fn __clear__(&self) {
        self.keep(None);
    }
}

/// The attributes that a repr shows.
fn summary(handle: Handle) -> &'static [&'static str] {
    match handle {
        Handle::TileMap(_) => &["size", "tile_size"],
        Handle::Solid(_) | Handle::Region(_) => &["shape"],
        Handle::Zone(_) => &["shape", "tag"],
        Handle::Link(_) => &["kind", "length"],
        Handle::Soft(_) => &["kind", "position"],
        Handle::Attractor(_) => &["position", "strength"],
        Handle::Group(_) => &["goal", "exits"],
        Handle::Flock(_) => &["particles"],
        _ => &["position", "velocity"],
    }
}

/// A view of one kind, and the way to its object.
pub trait Live<'py> {
    type Id: Copy;

    fn world(&self) -> &Bound<'py, World>;

    fn id(&self) -> Self::Id;

    /// See [`World::ask`].
    #[inline(always)]
    fn ask<T>(&self, work: impl FnOnce(&mut Engine, Self::Id) -> Result<T>) -> PyResult<T> {
        self.world().get().ask(self.world().py(), |engine| work(engine, self.id()))
    }

    /// See [`World::edit`].
    fn edit<T>(&self, work: impl FnOnce(&mut Engine, Self::Id) -> Result<T>) -> PyResult<T> {
        self.world().get().edit(self.world().py(), |engine| work(engine, self.id()))
    }

    #[inline(always)]
    fn read<T>(&self, work: impl FnOnce(&mut Engine, Self::Id) -> Result<T>) -> Given<'py>
    where
        T: for<'a> Give<'py, &'a Bound<'py, World>>,
    {
        self.ask(work)?.give(self.world())
    }
}

/// A kind of handle that an argument may have to be.
pub trait Kind: Sized {
    const WANTED: &str;

    fn of(handle: Handle) -> Option<Self>;
}

impl World {
    /// The handle of a view of this world, which must be of one kind.
    pub fn id_of<Id: Kind>(&self, view: &Bound<'_, PyAny>) -> PyResult<Id> {
        Id::of(self.handle_of(view)?).ok_or_else(|| wrong_type(Id::WANTED, view))
    }
}

/// A character or a particle. Either can be an agent: see `steer`.
#[pyclass(frozen, subclass, extends = View, module = "ressort")]
pub struct Body(ressort::Body);

impl<'py> Live<'py> for Bound<'py, Body> {
    type Id = ressort::Body;

    #[inline(always)]
    fn world(&self) -> &Bound<'py, World> {
        self.as_super().get().world.bind(self.py())
    }

    #[inline(always)]
    fn id(&self) -> Self::Id {
        self.get().0
    }
}

impl Kind for ressort::Body {
    const WANTED: &str = "a Character or a Particle";

    fn of(handle: Handle) -> Option<Self> {
        Kind::of(handle).map(Self::Character).or(Kind::of(handle).map(Self::Particle))
    }
}

gives_in_world! {
    ressort::Body => |it, world| Handle::from(it).give(world);
}

macro_rules! views {
    ($($(#[$doc:meta])* $class:ident($id:ident) = $variant:ident: $base:ident $(+ $body:ident)?;)*) => {
        $(
            $(#[$doc])*
            #[pyclass(frozen, extends = $base, module = "ressort")]
            pub struct $class(ressort::$id);

            impl<'py> Live<'py> for Bound<'py, $class> {
                type Id = ressort::$id;

                #[inline(always)]
                fn world(&self) -> &Bound<'py, World> {
                    let view = self$(.$body())?.as_super();
                    view.get().world.bind(self.py())
                }

                #[inline(always)]
                fn id(&self) -> Self::Id {
                    self.get().0
                }
            }

            impl Kind for ressort::$id {
                const WANTED: &str = concat!("a ", stringify!($class));

                fn of(handle: Handle) -> Option<Self> {
                    if let Handle::$variant(id) = handle { Some(id) } else { None }
                }
            }

            gives_in_world! {
                ressort::$id => |it, world| Handle::from(it).give(world);
            }
        )*

        /// A new view. To find the one that there is, `give` the handle.
        pub fn create<'py>(world: &Bound<'py, World>, handle: Handle) -> Given<'py> {
            let view = View { world: world.clone().unbind(), handle, kept: Mutex::new(None) };
            let (py, view) = (world.py(), PyClassInitializer::from(view));
            Ok(match handle {
                $(Handle::$variant(id) => {
                    let base = views!(@$base view, id);
                    Bound::new(py, base.add_subclass($class(id)))?.into_any()
                })*
                _ => Bound::new(py, view)?.into_any(),
            })
        }
    };
    (@View $view:ident, $id:ident) => { $view };
    (@Body $view:ident, $id:ident) => { $view.add_subclass(Body($id.into())) };
}

views! {
    /// A tile map. `tiles[column, row]` reads and sets a cell, and an edit counts at once.
    TileMap(TileMapId) = TileMap: View;
    /// A shape that blocks. When it moves, it carries what stands on it and pushes what is in its way.
    Solid(SolidId) = Solid: View;
    /// A shape that reports the bodies entering and leaving it. Water and ladders are zones too.
    Zone(ZoneId) = Zone: View;
    /// A box or a disc that moves by sweeps and never turns.
    Character(CharacterId) = Character: Body + as_super;
    /// A disc that flies, bounces and comes to rest.
    Particle(ParticleId) = Particle: Body + as_super;
    /// A source of particles.
    Emitter(EmitterId) = Emitter: View;
    /// A spring, a rod, a rope, a strut or a pin.
    Link(LinkId) = Link: View;
    /// A rope, a bridge, a cloth, a lattice, a blob or a shaped body.
    SoftBody(SoftId) = Soft: View;
    /// Something that pulls, and that nothing pulls.
    Attractor(AttractorId) = Attractor: View;
    /// Moving or thick air.
    Region(RegionId) = Region: View;
    /// Where some agents are going.
    Group(GroupId) = Group: View;
    /// Particles that steer by their neighbours.
    Flock(FlockId) = Flock: View;
}
