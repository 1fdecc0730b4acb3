//! Rays, casts and what is where.

use super::World;
use crate::give::{Column, Give, Given, Rows};
use crate::shape::AnyShape;
use crate::take::{Area, Bits, Keywords, Options, Point, Stray, Table, Truth};
use crate::view::{Bodies, Members};
use pyo3::prelude::*;
use ressort::{Filter, Hit, IVec2, Vec2};

fn filter(world: &World, keywords: Option<&Keywords>) -> PyResult<Filter> {
    let mut filter = Filter::default();
    if keywords.is_some() {
        let mut options = Options::new("query", keywords);
        filter.mask = options.take_as("mask")?.map_or(filter.mask, |Bits(bits)| bits);
        let ignored = options.take("ignore").filter(|it| !it.is_none());
        filter.ignore = ignored.map(|it| world.id_of(&it)).transpose()?;
        let Filter { one_ways, characters, zones, .. } = &mut filter;
        for (name, flag) in [("one_ways", one_ways), ("characters", characters), ("zones", zones)] {
            *flag = options.take_as(name)?.map_or(*flag, |Truth(flag)| flag);
        }
        options.finish()?;
    }
    Ok(filter)
}

#[pymethods]
impl World {
    /// The first thing on the way from `start` to `end`, or None. Rays pass through particles.
    ///
    /// Every query takes `mask`, `one_ways=True`, `characters=True`, `zones=False`, and a character
    /// to `ignore`. With none to ignore, a ray leaves out every character that it starts inside.
    ///
    /// >>> world = rs.World()
    /// >>> tiles = world.add_tiles(["..#"], tile_size=16)
    /// >>> hit = world.cast_ray((0, 8), (100, 8))
    /// >>> hit.point, hit.distance, hit.cell
    /// ((32.0, 8.0), 32.0, (2, 0))
    #[pyo3(signature = (start, end, **options))]
    fn cast_ray<'py>(
        slf: &Bound<'py, Self>,
        start: Point,
        end: Point,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        let filter = filter(slf.get(), options)?;
        slf.get().ask(slf.py(), |engine| engine.cast_ray_with(start.0, end.0, filter))?.give(slf)
    }

    /// Casts a ray to each of `ends`, on all threads, from as many `starts` or from one.
    #[pyo3(signature = (starts, ends, **options))]
    fn cast_rays<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        ends: Table<2>,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        let (py, filter, ends) = (starts.py(), filter(self, options)?, ends.rows::<Vec2>());
        let starts = Table::<2>::for_each_of::<Vec2>(starts, ends.len())?;
        let (rays, mut hits): (Vec<_>, _) = (starts.into_iter().zip(ends).collect(), Vec::new());
        self.detached(py, |core| core.engine().cast_rays(&rays, filter, &mut hits))?;
        let ends = hits.iter().zip(&rays).map(|(hit, &(start, end))| match hit {
            Some(hit) => (hit.point, f64::from(hit.distance)),
            None => (end, f64::from(start.distance(end))),
        });
        let (points, distances): (Vec<_>, _) = ends.unzip();
        let cell = |hit: &Option<Hit>| hit.as_ref().and_then(Hit::cell).unwrap_or(IVec2::NEG_ONE);
        record!(
            py,
            Contacts,
            Column(hits.iter().map(Option::is_some).collect()),
            Rows::of(points),
            Rows::of(hits.iter().map(|hit| hit.map_or(Vec2::ZERO, |hit| hit.normal))),
            Column(distances),
            Rows(hits.iter().map(|hit| cell(hit).to_array()).collect()),
        )
    }

    /// The first thing that a shape meets as it moves by `delta`, or None.
    #[pyo3(signature = (shape, delta, **options))]
    fn cast_shape<'py>(
        slf: &Bound<'py, Self>,
        shape: AnyShape,
        delta: Point,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        let filter = filter(slf.get(), options)?;
        slf.get().ask(slf.py(), |engine| engine.cast_shape(&shape.0, delta.0, filter))?.give(slf)
    }

    /// A list of everything, but particles, that holds this point.
    #[pyo3(signature = (point, **options))]
    fn query_point<'py>(
        slf: &Bound<'py, Self>,
        point: Point,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        let filter = filter(slf.get(), options)?;
        slf.get().ask(slf.py(), |engine| engine.query_point(point.0, filter))?.give(slf)
    }

    /// A list of everything, but particles, that overlaps this shape.
    #[pyo3(signature = (shape, **options))]
    fn query_shape<'py>(
        slf: &Bound<'py, Self>,
        shape: AnyShape,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        let filter = filter(slf.get(), options)?;
        slf.get().ask(slf.py(), |engine| engine.query_shape(&shape.0, filter))?.give(slf)
    }

    /// A list of everything, but particles, that overlaps this box.
    #[pyo3(signature = (rect, **options))]
    fn query_box<'py>(
        slf: &Bound<'py, Self>,
        rect: Area,
        options: Option<&Keywords>,
    ) -> Given<'py> {
        Self::query_shape(slf, AnyShape(rect.0.into()), options)
    }

    /// The particles that overlap this box.
    #[pyo3(signature = (rect, **_others))]
    fn query_particles(
        slf: &Bound<'_, Self>,
        rect: Area,
        _others: Option<Stray>,
    ) -> PyResult<Bodies> {
        let ids = slf.get().ask(slf.py(), |engine| engine.query_particles(rect.0))?;
        Ok(Bodies::of(slf, Members::these(ids.into_iter().map(Into::into).collect())))
    }
}
