//! The draw list as a camera sees it: as arrays, as SVG, and painted on pixels.

mod canvas;
mod svg;

pub use canvas::_paint;
pub use svg::to_svg;

use crate::camera::Camera;
use crate::error::wrong_type;
use crate::give::{Column, Give, Given, Rows};
use crate::probes::{FieldMap, Trail};
use crate::take::{Keywords, Options};
use crate::world::{Stage, World};
use pyo3::prelude::*;
use ressort::{Color, DrawLayer, DrawList, Rect, Vec2};

/// A disc is never painted smaller than this many pixels in radius.
const LEAST_RADIUS: f32 = 0.75;
/// The longest barb of an arrow, in pixels.
const LONGEST_BARB: f32 = 7.0;

type Line = (Vec2, Vec2, Color);

/// Moves every point of a list, and scales its discs.
fn transform(list: &mut DrawList, zoom: f32, place: impl Fn(Vec2) -> Vec2) {
    let DrawList { back, terrain, particles, characters, overlay } = list;
    for layer in [back, terrain, particles, characters, overlay] {
        for (rect, _) in &mut layer.boxes {
            *rect = Rect::from_corners(place(rect.min), place(rect.max()));
        }
        for (centre, radius, _) in &mut layer.discs {
            (*centre, *radius) = (place(*centre), *radius * zoom);
        }
        let ends = layer.lines.iter_mut().chain(&mut layer.arrows).flat_map(|(a, b, _)| [a, b]);
        ends.chain(&mut layer.points).for_each(|point| *point = place(*point));
    }
}

fn colors<T>(shapes: &[T], color: impl Fn(&T) -> Color) -> Rows<u8, 4> {
    Rows(shapes.iter().map(|shape| color(shape).0).collect())
}

gives! {
    &DrawLayer => |DrawLayer { boxes, polygons, points, discs, lines, arrows, .. }, py| {
        let ends = |&(a, b, _): &Line| [a.x, a.y, b.x, b.y];
        let (mut corners, mut starts) = (Vec::with_capacity(points.len()), vec![0]);
        for (range, _) in polygons {
            corners.extend_from_slice(&points[range.clone()]);
            starts.push(corners.len() as i64);
        }
        record!(
            py,
            DrawLayer,
            Rows::of(boxes.iter().map(|it| it.0)),
            colors(boxes, |it| it.1),
            Rows::of(corners),
            Column(starts),
            colors(polygons, |it| it.1),
            Rows::of(discs.iter().map(|it| it.0.extend(it.1))),
            colors(discs, |it| it.2),
            Rows::of(lines.iter().map(ends)),
            colors(lines, |it| it.2),
            Rows::of(arrows.iter().map(ends)),
            colors(arrows, |it| it.2),
        )
    };
}

impl World {
    /// What a camera sees, in pixels; or with none, everything in the world's units.
    fn picture(
        &self,
        py: Python<'_>,
        camera: Option<&ressort::Camera>,
        marks: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<DrawList> {
        let (view, mut list) = (camera.map(ressort::Camera::view), DrawList::default());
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
                map.try_borrow()?.0.draw(&mut list.back);
            } else {
                return Err(wrong_type("a Trail or a FieldMap", &mark));
            }
        }
        if let Some(camera) = camera {
            transform(&mut list, camera.zoom(), |point| camera.to_screen(point));
        }
        Ok(list)
    }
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
        camera: Option<Camera>,
        marks: Option<&Bound<'_, PyAny>>,
        others: Option<&Keywords>,
    ) -> Given<'py> {
        Options::refuse("draw_list", others, &["camera", "marks"])?;
        self.picture(py, camera.as_ref().map(|it| &it.0), marks)?.layers().to_vec().give(py)
    }

    /// A picture of the whole world, which a notebook shows.
    fn _repr_svg_(slf: &Bound<'_, Self>) -> PyResult<String> {
        to_svg(slf, None, None, None)
    }
}
