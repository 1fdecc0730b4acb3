//! The camera.

use crate::error::{OrRaise, guarded};
use crate::give::{Give, Given, Rows};
use crate::take::{Area, Keywords, Options, Point, Stray, Table, Truth};
use crate::view::View;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use ressort::{Rect, Vec2};

/// What can be set, in an order in which none undoes another.
const SETTINGS: [&str; 7] =
    ["y_up", "pixel_snap", "half_life", "dead_zone", "zoom", "limits", "centre"];

/// A view of the world on a screen: `screen = size / 2 + (point - centre) * zoom`.
///
/// Any of its attributes can be given as a keyword.
///
/// >>> camera = rs.Camera((640, 360), zoom=2)
/// >>> camera.to_screen((10, 0))
/// (340.0, 180.0)
#[pyclass(from_py_object, module = "ressort")]
#[derive(Clone)]
pub struct Camera(pub ressort::Camera);

properties! { Camera: |this|
    /// The screen's size in pixels.
    size: this.0.size(),
    /// The point of the world in the middle of the screen.
    centre: this.0.centre(),
    /// Pixels to a unit of the world.
    zoom: this.0.zoom(),
    /// The (x, y, width, height) of the world that is on the screen.
    view: this.0.view(),
    /// Whether the world's y runs up, so that the picture is flipped.
    y_up: this.0.y_up,
    /// A box that the view stays inside, or None.
    limits: this.0.limits,
    /// The size of a box about the centre, in the world, in which a target moves unfollowed.
    dead_zone: this.0.dead_zone,
    /// The seconds in which `follow` closes half of the gap.
    half_life: this.0.half_life,
    /// Whether every point lands on a whole pixel.
    pixel_snap: this.0.pixel_snap,
}

/// A point, or where a view is drawn.
fn place(target: &Bound<'_, PyAny>) -> PyResult<Vec2> {
    if !target.is_instance_of::<View>() {
        return target.extract().map(|Point(point)| point);
    }
    let blended = target.getattr_opt(pyo3::intern!(target.py(), "blended_position"))?;
    place(&blended.map_or_else(|| target.getattr("position"), Ok)?)
}

#[pymethods]
impl Camera {
    #[new]
    #[pyo3(signature = (size, **options))]
    fn new<'py>(
        py: Python<'py>,
        size: Point,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Py<Self>> {
        let camera = Bound::new(py, Self(ressort::Camera::new(size.0).or_raise()?))?;
        let mut options = Options::new("camera", options);
        for name in SETTINGS {
            if let Some(value) = options.take(name) {
                camera.setattr(name, value).map_err(|error| options.about(py, name, error))?;
            }
        }
        options.finish().map(|()| camera.unbind())
    }

    #[setter]
    fn set_size(&mut self, size: Point) -> PyResult<()> {
        self.0.resize(size.0).or_raise()
    }

    #[setter]
    fn set_centre(&mut self, centre: Point) -> PyResult<()> {
        guarded(|| self.0.set_centre(centre.0))
    }

    #[setter]
    fn set_zoom(&mut self, zoom: f32) -> PyResult<()> {
        guarded(|| self.0.set_zoom(zoom))
    }

    #[setter]
    fn set_y_up(&mut self, y_up: Truth) {
        self.0.y_up = y_up.0;
    }

    #[setter]
    fn set_limits(&mut self, limits: Option<Area>) {
        self.0.limits = limits.map(|it| it.0);
    }

    #[setter]
    fn set_dead_zone(&mut self, size: Point) {
        self.0.dead_zone = size.0;
    }

    #[setter]
    fn set_half_life(&mut self, seconds: f32) {
        self.0.half_life = seconds;
    }

    #[setter]
    fn set_pixel_snap(&mut self, snap: Truth) {
        self.0.pixel_snap = snap.0;
    }

    /// Moves toward a body or a point, for a frame of this many seconds. Call it once a frame.
    #[pyo3(signature = (target, seconds, **_others))]
    fn follow(
        &mut self,
        target: &Bound<'_, PyAny>,
        seconds: f32,
        _others: Option<Stray>,
    ) -> PyResult<()> {
        let target = place(target)?;
        guarded(|| self.0.follow(target, seconds))
    }

    /// Centres on a box, at the greatest zoom that shows all of it.
    #[pyo3(signature = (area, **_others))]
    fn fit(&mut self, area: Area, _others: Option<Stray>) -> PyResult<()> {
        guarded(|| self.0.fit(area.0))
    }

    /// Moves the centre by this much of the world.
    #[pyo3(signature = (by, **_others))]
    fn pan(&mut self, by: Point, _others: Option<Stray>) -> PyResult<()> {
        guarded(|| self.0.pan(by.0))
    }

    /// Multiplies the zoom, keeping the point of the world under `cursor` where it is.
    #[pyo3(signature = (cursor, factor, **_others))]
    fn zoom_at(&mut self, cursor: Point, factor: f32, _others: Option<Stray>) -> PyResult<()> {
        guarded(|| self.0.zoom_at(cursor.0, factor))
    }

    /// Where a point or a body is on the screen.
    #[pyo3(signature = (point, **_others))]
    fn to_screen<'py>(&self, point: &Bound<'py, PyAny>, _others: Option<Stray>) -> Given<'py> {
        self.0.to_screen(place(point)?).give(point.py())
    }

    /// The point of the world at this place on the screen.
    #[pyo3(signature = (pixel, **_others))]
    fn to_world<'py>(&self, py: Python<'py>, pixel: Point, _others: Option<Stray>) -> Given<'py> {
        self.0.to_world(pixel.0).give(py)
    }

    /// Where many points are on the screen, as an array.
    #[pyo3(signature = (points, **_others))]
    fn points_to_screen<'py>(
        &self,
        py: Python<'py>,
        points: Table<2>,
        _others: Option<Stray>,
    ) -> Given<'py> {
        let points = points.rows::<Vec2>().into_iter();
        Rows::of(points.map(|point| self.0.to_screen(point))).give(py)
    }

    /// The (x, y, width, height) on the screen of a box of the world.
    #[pyo3(signature = (rect, **_others))]
    fn rect_to_screen<'py>(
        &self,
        py: Python<'py>,
        rect: Area,
        _others: Option<Stray>,
    ) -> Given<'py> {
        Rect::from_corners(self.0.to_screen(rect.0.min), self.0.to_screen(rect.0.max())).give(py)
    }

    fn __getnewargs_ex__<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let settings = PyDict::new(slf.py());
        for name in SETTINGS {
            settings.set_item(name, slf.getattr(name)?)?;
        }
        pyo3::IntoPyObjectExt::into_bound_py_any(((slf.getattr("size")?,), settings), slf.py())
    }

    fn __repr__(&self) -> String {
        let (size, centre, zoom) = (self.0.size(), self.0.centre(), self.0.zoom());
        format!(
            "Camera(({}, {}), centre=({}, {}), zoom={zoom})",
            size.x, size.y, centre.x, centre.y
        )
    }
}
