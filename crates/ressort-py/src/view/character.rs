//! Characters. Their calls are made for every character in every frame, so they go straight through.

use super::{Character, Live};
use crate::give::{Give, Given};
use crate::take::{Keywords, Options, Point, Truth, parsed};
use crate::world::World;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use ressort::{Input, Response, Vec2};

redefinable!(Character: "character", |engine, id| engine.character(id)?.def(), redefine_character);

readings! { Character: |engine, id| it = engine.character(id);
    /// Whether it stands on something.
    on_floor: it.on_floor(),
    /// Whether its last move met a wall.
    on_wall: it.on_wall(),
    /// Whether its last move met a ceiling.
    on_ceiling: it.on_ceiling(),
    /// -1 if its last move met a wall on the left, 1 on the right, 0 if neither or both.
    wall_side: it.wall_side(),
    /// What it stands on, or None.
    floor: it.floor(),
    /// The normal of what it stands on, or None.
    floor_normal: it.floor_normal(),
    /// The way along x that its input last pointed: 1 or -1.
    facing: it.facing() as i32,
    /// Whether it is inside something solid that it could not be moved out of.
    is_embedded: it.is_embedded(),
    /// Whether a moving solid is crushing it.
    is_crushed: it.is_crushed(),
    /// Whether it is on a ladder.
    is_climbing: it.is_climbing(),
    /// Whether it is a platformer that is swimming.
    is_swimming: it.is_swimming(),
    /// Whether it is in a dash.
    is_dashing: it.is_dashing(),
    /// Its controller, with the values in use for those that were left out.
    controller_in_effect: engine.controller_in_effect(id)?,
}

/// What came of a character's move.
#[pyclass(frozen, module = "ressort")]
pub struct Move {
    world: Py<World>,
    outcome: ressort::Move,
    /// The views of what it met, so that they keep their `data` if they are removed.
    met: Vec<Py<PyAny>>,
}

impl Move {
    #[inline]
    fn new(world: &Bound<'_, World>, outcome: ressort::Move) -> PyResult<Self> {
        let mut met = Vec::new();
        for hit in outcome.hits().iter().filter(|hit| hit.cell().is_none()) {
            met.push(hit.collider.give(world)?.unbind());
        }
        Ok(Self { world: world.clone().unbind(), outcome, met })
    }
}

#[pymethods]
impl Move {
    /// Where the character's centre ends.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Given<'py> {
        self.outcome.position.give(py)
    }

    /// A list of what it met, in order.
    #[getter]
    fn hits<'py>(&self, py: Python<'py>) -> Given<'py> {
        self.outcome.hits().to_vec().give(self.world.bind(py))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Move(position={:?}, hits={:?})", self.position(py)?, self.hits(py)?))
    }

    /// A copy has the same attributes, in a plain object.
    fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
        let fields =
            [("position", self.position(py)?), ("hits", self.hits(py)?)].into_py_dict(py)?;
        (py.import("types")?.getattr("SimpleNamespace")?, PyTuple::empty(py), fields)
            .into_bound_py_any(py)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.met.iter().try_for_each(|view| visit.call(view))?;
        visit.call(&self.world)
    }
}

/// One pair or two numbers, as `pygame.Rect.move` takes.
#[inline]
fn offset(delta: &Bound<'_, PyAny>, dy: Option<f32>) -> PyResult<Vec2> {
    match dy {
        Some(dy) => Ok(Vec2::new(delta.extract()?, dy)),
        None => delta.extract().map(|Point(delta)| delta),
    }
}

#[inline]
fn response(name: Option<&str>, others: Option<&Keywords>) -> PyResult<Option<Response>> {
    Options::refuse("move", others, &["delta", "response"])?;
    name.map(|name| parsed("move: response", name.into())).transpose()
}

#[pymethods]
impl Character {
    /// Moves it by `delta` at once, as far as its surroundings allow, and says what it met.
    ///
    /// `move(dx, dy)` works too. `response` is "slide", "stop", "cross" or "bounce".
    ///
    /// >>> world = rs.World()
    /// >>> tiles = world.add_tiles(["...#", "...#"], tile_size=16)
    /// >>> body = world.add_character(rs.Box(0, 0, 12, 14))
    /// >>> body.move((100, 10)).hits[0].cell, body.rect
    /// ((3, 0), (36.0, 10.0, 12.0, 14.0))
    #[pyo3(name = "move", signature = (delta, dy=None, *, response=None, **others))]
    fn travel(
        slf: &Bound<'_, Self>,
        delta: &Bound<'_, PyAny>,
        dy: Option<f32>,
        response: Option<&str>,
        others: Option<&Keywords>,
    ) -> PyResult<Move> {
        let delta = offset(delta, dy)?;
        let outcome = match self::response(response, others)? {
            None => slf.ask(|engine, id| engine.move_character(id, delta)),
            Some(response) => slf.ask(|engine, id| engine.move_character_as(id, delta, response)),
        }?;
        Move::new(slf.world(), outcome)
    }

    /// What `move` would do. Nothing changes.
    #[pyo3(signature = (delta, dy=None, *, response=None, **others))]
    fn check(
        slf: &Bound<'_, Self>,
        delta: &Bound<'_, PyAny>,
        dy: Option<f32>,
        response: Option<&str>,
        others: Option<&Keywords>,
    ) -> PyResult<Move> {
        let (delta, response) = (offset(delta, dy)?, self::response(response, others)?);
        let outcome = slf.ask(|engine, id| engine.check_move(id, delta, response))?;
        Move::new(slf.world(), outcome)
    }

    /// Sets all the controls that are held, until the next call. A tap between two ticks counts.
    ///
    /// `x` and `y` are from -1 to 1 along the world's axes: with y down, `y=-1` climbs a ladder.
    #[pyo3(
        signature = (x=0.0, y=0.0, *, jump=Truth(false), dash=Truth(false), **others),
        text_signature = "($self, x=0.0, y=0.0, *, jump=False, dash=False, **others)"
    )]
    fn input(
        slf: &Bound<'_, Self>,
        x: f32,
        y: f32,
        jump: Truth,
        dash: Truth,
        others: Option<&Keywords>,
    ) -> PyResult<()> {
        Options::refuse("input", others, &["x", "y", "jump", "dash"])?;
        let input = Input { x, y, jump: jump.0, dash: dash.0 };
        slf.world().get().with(slf.py(), |core| core.set_input(slf.id(), input))
    }

    /// Lets it fall through the one-way floor that it stands on. Says whether it was on one.
    fn drop_through(slf: &Bound<'_, Self>) -> PyResult<bool> {
        slf.ask(|engine, id| engine.drop_through(id))
    }
}
