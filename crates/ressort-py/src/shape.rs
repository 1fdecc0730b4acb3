//! Geometry that needs no world.

use crate::error::{guarded, wrong_type};
use crate::give::{Give, Given, Rows, json};
use crate::take::{Area, Keywords, Options, Point, Size, Stray, Table};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ressort::{PairFinder, Rect, Shape as Form, Vec2, geometry};

/// A shape, or four numbers for a box.
pub struct AnyShape(pub Form);

impl<'py> FromPyObject<'_, 'py> for AnyShape {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match value.cast::<Shape>() {
            Ok(shape) => Ok(Self(shape.get().0.clone())),
            Err(_) => value.extract().map(|Area(rect)| Self(rect.into())).map_err(|_| {
                wrong_type("a shape, such as rs.Box(x, y, width, height) or a pygame.Rect", &value)
            }),
        }
    }
}

/// A shape, placed in the plane. It is a value: its methods give new shapes.
///
/// Wherever one is wanted, a `pygame.Rect` or any four numbers will do for a box.
///
/// >>> rs.Box(0, 0, 10, 10).overlaps((10, 0, 10, 10))  # Touching is not overlapping.
/// False
/// >>> rs.Circle((0, 0), 2).sweep((100, 0), rs.Segment((50, -9), (50, 9))).distance
/// 48.0
#[pyclass(frozen, subclass, eq, module = "ressort")]
#[derive(PartialEq)]
pub struct Shape(Form);

/// A box, from its least corner and its size. pygame takes it as a rectangle.
#[pyclass(frozen, sequence, extends = Shape, module = "ressort")]
pub struct Box(Rect);

/// A disc.
#[pyclass(frozen, extends = Shape, module = "ressort")]
pub struct Circle(Vec2, f32);

/// A line with no thickness, which blocks from both sides.
#[pyclass(frozen, extends = Shape, module = "ressort")]
pub struct Segment(Vec2, Vec2);

/// Segments joined end to end. It is hollow even when closed.
#[pyclass(frozen, extends = Shape, module = "ressort")]
pub struct Chain(Vec<Vec2>, bool);

/// A filled polygon, convex or concave, wound either way. Its edges may not cross.
#[pyclass(frozen, extends = Shape, module = "ressort")]
pub struct Polygon(Vec<Vec2>);

gives! {
    Form => |it, py| {
        let base = PyClassInitializer::from(Shape(it.clone()));
        Ok(match it {
            Form::Box(rect) => Bound::new(py, base.add_subclass(Box(rect)))?.into_any(),
            Form::Circle { centre, radius } => {
                Bound::new(py, base.add_subclass(Circle(centre, radius)))?.into_any()
            }
            Form::Segment { a, b } => Bound::new(py, base.add_subclass(Segment(a, b)))?.into_any(),
            Form::Chain { points, closed } => {
                Bound::new(py, base.add_subclass(Chain(points, closed)))?.into_any()
            }
            Form::Polygon { points } => {
                Bound::new(py, base.add_subclass(Polygon(points)))?.into_any()
            }
        })
    };
    geometry::Penetration => |it, py| {
        record!(py, Penetration, it.normal, it.depth, it.offset(), it.axes)
    };
}

fn made<Class>(form: Form, class: Class) -> PyResult<PyClassInitializer<Class>>
where
    Class: pyo3::PyClass<BaseType = Shape>,
{
    guarded(|| form.validate())?;
    Ok(PyClassInitializer::from(Shape(form)).add_subclass(class))
}

fn checked(py: Python<'_>, form: Form) -> Given<'_> {
    guarded(|| form.validate())?;
    form.give(py)
}

properties! { Shape: |this|
    /// The least box that holds it, as (x, y, width, height).
    bounds: this.0.bounds(),
}

#[pymethods]
impl Shape {
    /// Whether the point is in it or on its outline.
    #[pyo3(signature = (point, **_others))]
    fn contains(&self, point: Point, _others: Option<Stray>) -> PyResult<bool> {
        guarded(|| self.0.contains(point.0))
    }

    /// Whether the two share any area.
    #[pyo3(signature = (other, **_others))]
    fn overlaps(&self, other: AnyShape, _others: Option<Stray>) -> PyResult<bool> {
        guarded(|| self.0.overlaps(&other.0))
    }

    /// The shortest way out of `other`, or None if they do not overlap.
    #[pyo3(signature = (other, **_others))]
    fn penetration<'py>(
        &self,
        py: Python<'py>,
        other: AnyShape,
        _others: Option<Stray>,
    ) -> Given<'py> {
        guarded(|| self.0.penetration(&other.0))?.give(py)
    }

    /// Where it first meets `other` as it moves by `delta`, or None.
    #[pyo3(signature = (delta, other, **_others))]
    fn sweep<'py>(
        &self,
        py: Python<'py>,
        delta: Point,
        other: AnyShape,
        _others: Option<Stray>,
    ) -> Given<'py> {
        guarded(|| self.0.sweep(delta.0, &other.0))?.give(py)
    }

    /// Where the ray from `start` to `end` first meets it, or None.
    #[pyo3(signature = (start, end, **_others))]
    fn cast_ray<'py>(
        &self,
        py: Python<'py>,
        start: Point,
        end: Point,
        _others: Option<Stray>,
    ) -> Given<'py> {
        guarded(|| self.0.cast_ray(start.0, end.0))?.give(py)
    }

    /// The shape moved by `offset`.
    #[pyo3(signature = (offset, **_others))]
    fn translated<'py>(
        &self,
        py: Python<'py>,
        offset: Point,
        _others: Option<Stray>,
    ) -> Given<'py> {
        checked(py, self.0.translated(offset.0))
    }

    /// The shape stretched about the origin. A negative factor mirrors it.
    #[pyo3(signature = (factors, **_others))]
    fn scaled<'py>(&self, py: Python<'py>, factors: Size, _others: Option<Stray>) -> Given<'py> {
        checked(py, self.0.scaled(factors.0))
    }

    /// The shape turned from +x toward +y, about `pivot` or the middle of its bounds.
    #[pyo3(signature = (radians, pivot=None, **others))]
    fn rotated<'py>(
        &self,
        py: Python<'py>,
        radians: f32,
        pivot: Option<Point>,
        others: Option<&Keywords>,
    ) -> Given<'py> {
        Options::refuse("rotated", others, &["radians", "pivot"])?;
        checked(py, self.0.rotated(radians, pivot.map_or(self.0.bounds().centre(), |it| it.0)))
    }

    /// The ellipse that fills a box: a disc, or a polygon of 32 corners.
    #[staticmethod]
    #[pyo3(signature = (rect, **_others))]
    fn ellipse(py: Python<'_>, rect: Area, _others: Option<Stray>) -> Given<'_> {
        checked(py, Form::ellipse(rect.0))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Given<'py> {
        let arguments = match &self.0 {
            Form::Box(rect) => json(rect),
            Form::Circle { centre, radius } => json(&(centre, radius)),
            Form::Segment { a, b } => json(&(a, b)),
            Form::Chain { points, closed } => json(&(points, closed)),
            Form::Polygon { points } => json(&(points,)),
        };
        arguments.give(py)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.__getnewargs__(py)?.hash()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let arguments = slf.get().__getnewargs__(slf.py())?.cast_into::<PyTuple>()?;
        let arguments: Vec<_> = arguments.iter().map(|value| format!("{value:?}")).collect();
        Ok(format!("{}({})", slf.get_type().name()?, arguments.join(", ")))
    }
}

properties! { Box: |this|
    /// Its least x.
    x: this.0.min.x,
    /// Its least y: the top, when y is down.
    y: this.0.min.y,
    /// Its size along x.
    width: this.0.size.x,
    /// Its size along y.
    height: this.0.size.y,
    /// Its middle.
    centre: this.0.centre(),
}

#[pymethods]
impl Box {
    #[new]
    #[pyo3(signature = (x, y, width, height, **_others))]
    fn new(
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        _others: Option<Stray>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let rect = Rect::new(x, y, width, height);
        made(rect.into(), Self(rect))
    }

    /// A box of this size about this centre.
    #[staticmethod]
    #[pyo3(signature = (centre, size, **_others))]
    fn from_centre<'py>(
        py: Python<'py>,
        centre: Point,
        size: Size,
        _others: Option<Stray>,
    ) -> Given<'py> {
        checked(py, Rect::from_centre(centre.0, size.0).into())
    }

    fn __len__(&self) -> usize {
        4
    }

    fn __getitem__<'py>(&self, index: Bound<'py, PyAny>) -> Given<'py> {
        self.0.give(index.py())?.get_item(index)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Given<'py> {
        Ok(self.0.give(py)?.try_iter()?.into_any())
    }
}

properties! { Circle: |this|
    /// Its middle.
    centre: this.0,
    /// Its radius.
    radius: this.1,
}

#[pymethods]
impl Circle {
    #[new]
    #[pyo3(signature = (centre, radius, **_others))]
    fn new(
        centre: Point,
        radius: f32,
        _others: Option<Stray>,
    ) -> PyResult<PyClassInitializer<Self>> {
        made(Form::circle(centre.0, radius), Self(centre.0, radius))
    }
}

properties! { Segment: |this|
    /// One end.
    a: this.0,
    /// The other.
    b: this.1,
}

#[pymethods]
impl Segment {
    #[new]
    #[pyo3(signature = (a, b, **_others))]
    fn new(a: Point, b: Point, _others: Option<Stray>) -> PyResult<PyClassInitializer<Self>> {
        made(Form::segment(a.0, b.0), Self(a.0, b.0))
    }
}

properties! { Chain: |this|
    /// Its joints, in order.
    points: this.0.clone(),
    /// Whether the last point joins the first.
    closed: this.1,
}

#[pymethods]
impl Chain {
    #[new]
    #[pyo3(signature = (points, closed=false, **others))]
    fn new(
        points: Table<2>,
        closed: bool,
        others: Option<&Keywords>,
    ) -> PyResult<PyClassInitializer<Self>> {
        Options::refuse("chain", others, &["points", "closed"])?;
        made(Form::Chain { points: points.rows(), closed }, Self(points.rows(), closed))
    }
}

properties! { Polygon: |this|
    /// Its corners, in order.
    points: this.0.clone(),
}

#[pymethods]
impl Polygon {
    #[new]
    #[pyo3(signature = (points, **_others))]
    fn new(points: Table<2>, _others: Option<Stray>) -> PyResult<PyClassInitializer<Self>> {
        made(Form::Polygon { points: points.rows() }, Self(points.rows()))
    }
}

/// The pairs of indices of the boxes that overlap, as an array with the lesser of each first.
///
/// >>> rs.find_pairs([(0, 0, 10, 10), (10, 0, 10, 10), (15, 5, 10, 10)]).tolist()
/// [[1, 2]]
#[pyfunction]
#[pyo3(signature = (boxes, **_others))]
pub fn find_pairs(py: Python<'_>, boxes: Table<4>, _others: Option<Stray>) -> Given<'_> {
    let mut finder = PairFinder::with_workers(crate::threads::workers(None)?);
    py.detach(|| guarded(|| Ok(Rows(finder.find(&boxes.rows())?.to_vec()))))?.give(py)
}

/// The first point from `a` to `b` that is also on the segment from `c` to `d`, or None.
#[pyfunction]
#[pyo3(signature = (a, b, c, d, **_others))]
pub fn segment_crossing(
    py: Python<'_>,
    a: Point,
    b: Point,
    c: Point,
    d: Point,
    _others: Option<Stray>,
) -> Given<'_> {
    geometry::segment_crossing(a.0, b.0, c.0, d.0).give(py)
}

/// 1 if the point is on the side of the line from `a` to `b` that +y is of +x; -1; or 0 on it.
#[pyfunction]
#[pyo3(signature = (a, b, point, **_others))]
pub fn side_of_line(a: Point, b: Point, point: Point, _others: Option<Stray>) -> i32 {
    geometry::side_of_line(a.0, b.0, point.0) as i32
}
