//! The draw list as arrays, for the painters in Python.

use crate::camera::Camera;
use crate::error::wrong_type;
use crate::give::{Column, Give, Given, Rows};
use crate::probes::{FieldMap, Trail};
use crate::take::{Keywords, Options};
use crate::world::{Stage, World};
use pyo3::prelude::*;
use ressort::{Color, DrawLayer, DrawList, Rect, Vec2};

pub fn on_screen(camera: &ressort::Camera, rect: Rect) -> Rect {
    Rect::from_corners(camera.to_screen(rect.min), camera.to_screen(rect.max()))
}

fn colors<T>(shapes: &[T], color: impl Fn(&T) -> Color) -> Rows<u8, 4> {
    Rows(shapes.iter().map(|shape| color(shape).0).collect())
}

fn layer<'py>(py: Python<'py>, layer: &DrawLayer, camera: Option<&ressort::Camera>) -> Given<'py> {
    let point = |point: Vec2| camera.map_or(point, |camera| camera.to_screen(point));
    let rect = |rect: Rect| camera.map_or(rect, |camera| on_screen(camera, rect));
    let zoom = camera.map_or(1.0, ressort::Camera::zoom);
    let ends = |&(a, b, _): &(Vec2, Vec2, Color)| {
        let (a, b) = (point(a), point(b));
        [a.x, a.y, b.x, b.y]
    };
    let DrawLayer { boxes, polygons, points, discs, lines, arrows, .. } = layer;
    let (mut corners, mut starts) = (Vec::with_capacity(points.len()), vec![0]);
    for (range, _) in polygons {
        corners.extend(points[range.clone()].iter().map(|&corner| point(corner)));
        starts.push(corners.len() as i64);
    }
    record!(
        py,
        DrawLayer,
        Rows::of(boxes.iter().map(|it| rect(it.0))),
        colors(boxes, |it| it.1),
        Rows::of(corners),
        Column(starts),
        colors(polygons, |it| it.1),
        Rows::of(discs.iter().map(|it| point(it.0).extend(it.1 * zoom))),
        colors(discs, |it| it.2),
        Rows::of(lines.iter().map(ends)),
        colors(lines, |it| it.2),
        Rows::of(arrows.iter().map(ends)),
        colors(arrows, |it| it.2),
    )
}

#[pymethods]
impl World {
    /// All that there is to paint, as layers from back to front, placed by `blend`.
    ///
    /// With a camera it is what that sees, in pixels. `marks` are trails and field maps to show.
    #[pyo3(signature = (camera=None, marks=None, **others))]
    fn draw_list<'py>(
        &self,
        py: Python<'py>,
        camera: Option<PyRef<'_, Camera>>,
        marks: Option<Bound<'_, PyAny>>,
        others: Option<&Keywords>,
    ) -> Given<'py> {
        Options::refuse("draw_list", others, &["camera", "marks"])?;
        let camera = camera.map(|camera| camera.0.clone());
        let (view, mut list) = (camera.as_ref().map(ressort::Camera::view), DrawList::default());
        self.with(py, |core| {
            match &core.stage {
                Stage::Bare(engine) => engine.draw(&mut list, view),
                Stage::Scene(show) => show.scene.draw(&mut list, view),
            }
            Ok(())
        })?;
        for mark in marks.map(|marks| marks.try_iter()).transpose()?.into_iter().flatten() {
            let mark = mark?;
            if let Ok(trail) = mark.cast::<Trail>() {
                trail.try_borrow()?.draw(&mut list.back);
            } else if let Ok(map) = mark.cast::<FieldMap>() {
                map.try_borrow()?.map.draw(&mut list.back);
            } else {
                return Err(wrong_type("a Trail or a FieldMap", &mark));
            }
        }
        let layers = list.layers().into_iter().map(|it| layer(py, it, camera.as_ref()));
        layers.collect::<PyResult<Vec<_>>>()?.give(py)
    }

    /// A picture of the whole world, which a notebook shows.
    fn _repr_svg_<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        slf.py().import("ressort")?.call_method1("to_svg", (slf,))
    }
}
