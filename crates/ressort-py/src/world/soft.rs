//! Adding links and soft bodies.

use super::World;
use crate::error::wrong_type;
use crate::give::{Column, Give, Given, Rows, WidePoint};
use crate::take::{Keywords, Options, Point, Stray};
use crate::view::View;
use pyo3::prelude::*;
use ressort::{Anchor, BlobDef, ClothDef, Handle, LatticeDef, LinkDef, Matter, RopeDef, ShapedDef};

adders! {
    /// Adds a pressure blob: a ring of particles that keeps its area.
    ///
    /// The options of its particles, such as `mass`, `friction` and `color`, go beside its own.
    ///
    /// >>> blob = rs.World().add_blob((0, 0), radius=32, points=24)
    /// >>> blob.outline.shape, blob.contains((30, 0))
    /// ((24, 2), True)
    add_blob(position) "blob" BlobDef: Matter;
    /// Adds a cloth about this centre, pinned along its top.
    add_cloth(position) "cloth" ClothDef: Matter;
    /// Adds a block of jelly about this centre: a braced grid of springs.
    add_lattice(position) "lattice" LatticeDef: Matter;
    /// Adds a body that keeps its shape: a crate that tumbles, or with a `stiffness` a jelly.
    add_shaped(shape) "shaped body" ShapedDef: Matter;
}

gives_in_world! {
    Anchor => |it, world| match it {
        Anchor::Particle(id) => id.give(world),
        Anchor::Point(point) => point.give(world),
        Anchor::Solid(id, offset) => (id, offset).give(world),
        Anchor::Character(id, offset) => (id, offset).give(world),
        _ => ().give(world),
    };
}

impl World {
    fn anchor(&self, given: &Bound<'_, PyAny>) -> PyResult<Anchor> {
        let (handle, offset) = if given.is_instance_of::<View>() {
            (Some(self.handle_of(given)?), None)
        } else if let Ok((view, Point(offset))) = given.extract::<(Bound<'_, PyAny>, _)>() {
            (Some(self.handle_of(&view)?), Some(offset))
        } else {
            (None, given.extract().ok().map(|Point(point)| point))
        };
        match (handle, offset) {
            (None, Some(point)) => Ok(point.into()),
            (Some(Handle::Particle(id)), None) => Ok(id.into()),
            (Some(Handle::Solid(id)), _) => Ok(Anchor::Solid(id, offset.unwrap_or_default())),
            (Some(Handle::Character(id)), _) => {
                Ok(Anchor::Character(id, offset.unwrap_or_default()))
            }
            _ => Err(wrong_type("a particle, (x, y), a solid or a character", given)),
        }
    }

    fn link<'py>(
        slf: &Bound<'py, Self>,
        ends: [&Bound<'py, PyAny>; 2],
        mut options: Options<'py>,
    ) -> Given<'py> {
        let (a, b) = (slf.get().anchor(ends[0])?, slf.get().anchor(ends[1])?);
        let data = options.take("data");
        let def: LinkDef = options.parse()?;
        Self::add(slf, data, |engine| engine.add_link(a, b, def))
    }
}

macro_rules! rows {
    ($($(#[$doc:meta])* $add:ident $object:literal;)*) => {
        #[pymethods]
        impl World {$(
            $(#[$doc])*
            #[pyo3(signature = (a, b, **options))]
            fn $add<'py>(
                slf: &Bound<'py, Self>,
                a: &Bound<'py, PyAny>,
                b: &Bound<'py, PyAny>,
                options: Option<&Keywords<'py>>,
            ) -> Given<'py> {
                let (a, b) = (slf.get().anchor(a)?, slf.get().anchor(b)?);
                let mut options = Options::new($object, options);
                let data = options.take("data");
                let def = options.flatten::<RopeDef, Matter>("matter")?.parse()?;
                Self::add(slf, data, |engine| engine.$add(a, b, def))
            }
        )*}
    };
}

rows! {
    /// Adds a rope between two anchors, as `add_link` takes them. It goes slack, and does not stretch.
    add_rope "rope";
    /// Adds a bridge of hinged planks between two anchors, as `add_link` takes them.
    add_bridge "bridge";
}

#[pymethods]
impl World {
    /// Ties two anchors, of which at least one is a particle, with a rod or another `kind` of link.
    ///
    /// An anchor is a particle, a point, a solid or a character, or `(solid or character, offset)`.
    #[pyo3(signature = (a, b, **options))]
    fn add_link<'py>(
        slf: &Bound<'py, Self>,
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        Self::link(slf, [a, b], Options::new("link", options))
    }

    /// Adds a link with a stiffness: the force for each unit of stretch.
    ///
    /// >>> world = rs.World(gravity=(0, 10))
    /// >>> bob = world.add_particle((0, 1), mass=2, radius=0.1)
    /// >>> spring = world.add_spring((0, 0), bob, stiffness=50, damping=20)
    /// >>> events = world.step(300)
    /// >>> round(spring.tension)
    /// 20
    #[pyo3(signature = (a, b, stiffness, **options))]
    fn add_spring<'py>(
        slf: &Bound<'py, Self>,
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        stiffness: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        Self::link(slf, [a, b], Options::new("spring", options).with("stiffness", stiffness))
    }

    /// Keeps the line through three particles from turning at `b` by more than this many degrees.
    #[pyo3(signature = (a, b, c, degrees, **_others))]
    fn add_bend_limit<'py>(
        slf: &Bound<'py, Self>,
        a: &Bound<'py, PyAny>,
        b: &Bound<'py, PyAny>,
        c: &Bound<'py, PyAny>,
        degrees: f32,
        _others: Option<Stray>,
    ) -> Given<'py> {
        let particles = [slf.get().id_of(a)?, slf.get().id_of(b)?, slf.get().id_of(c)?];
        Self::add(slf, None, |engine| engine.add_bend_limit(particles, degrees))
    }

    /// Takes hold of the nearest particle within `reach`, or of the soft body at the point.
    ///
    /// `drag` the link that this gives, and remove it to let go. With nothing there it is None.
    #[pyo3(signature = (point, reach, **_others))]
    fn grab<'py>(
        slf: &Bound<'py, Self>,
        point: Point,
        reach: f32,
        _others: Option<Stray>,
    ) -> Given<'py> {
        slf.get().edit(slf.py(), |engine| engine.grab(point.0, reach))?.give(slf)
    }

    /// Removes the links that a segment crosses, and gives them.
    #[pyo3(signature = (start, end, **_others))]
    fn cut<'py>(
        slf: &Bound<'py, Self>,
        start: Point,
        end: Point,
        _others: Option<Stray>,
    ) -> Given<'py> {
        let links = slf.get().edit(slf.py(), |engine| engine.cut(start.0, end.0))?.give(slf)?;
        Self::release_all(slf).map(|_| links)
    }

    /// Where particles touch anything, as arrays: `(points, normals)`.
    fn contacts<'py>(&self, py: Python<'py>) -> Given<'py> {
        let (points, normals): (Vec<_>, Vec<_>) =
            self.ask(py, |engine| Ok(engine.contacts().map(|it| (it.point, it.normal)).unzip()))?;
        (Rows::of(points), Rows::of(normals)).give(py)
    }

    /// The surfaces of all `soft_bodies` at once, as `(points, starts)`.
    ///
    /// Body `i` has the corners `points[starts[i]:starts[i + 1]]`.
    fn outlines<'py>(&self, py: Python<'py>) -> Given<'py> {
        let (points, starts) = self.ask(py, |engine| Ok(engine.outlines::<WidePoint>()))?;
        let starts = starts.into_iter().map(|start| start as i64).collect();
        (Rows::from(points), Column(starts)).give(py)
    }
}
