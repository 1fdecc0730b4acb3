//! Links and soft bodies.

use super::{Link, Live, Members, SoftBody};
use crate::give::{Given, Rows};
use crate::take::{Keywords, Options, Point, Stray, Truth};
use pyo3::prelude::*;
use ressort::BlobInput;

redefinable!(Link: "link", |engine, id| engine.link(id)?.def(), redefine_link);

readings! { Link: |engine, id| it = engine.link(id);
    /// The two things that it ties together. The first is always a particle.
    anchors: (it.anchors()[0], it.anchors()[1]),
    /// Where its two ends are.
    ends: (engine.anchor_position(it.anchors()[0])?, engine.anchor_position(it.anchors()[1])?),
    /// The force with which it pulled, as a mean over the last tick. A push is negative.
    tension: it.tension(),
    /// The soft body that it is part of, or None.
    soft_body: it.soft_body(),
}

#[pymethods]
impl Link {
    /// Moves the end that is tied to a point in the world.
    #[pyo3(signature = (point, **_others))]
    fn drag(slf: &Bound<'_, Self>, point: Point, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, id| engine.drag(id, point.0))
    }
}

made_of_particles!(SoftBody: Members::Soft);

readings! { SoftBody: |engine, id| it = engine.soft_body(id);
    /// "rope", "bridge", "cloth", "lattice", "blob" or "shaped".
    kind: format!("{:?}", it.kind()).to_lowercase(),
    /// Its centre of mass. Setting it is a `teleport`.
    position: it.position(),
    /// The velocity of its centre of mass. Setting it keeps its spin and its wobble.
    velocity: it.velocity(),
    /// The corners of its surface, as an array. A rope, a cloth and a torn body have none.
    outline: Rows::of(it.outline()),
    /// Where to draw its surface in this frame, between the last two ticks.
    blended_outline: Rows::of(it.blended_outline(engine.blend())),
    /// A list of its links, with a rope's or an outline's first and in order.
    links: it.links().collect::<Vec<_>>(),
    /// The area within its surface.
    area: it.area(),
    /// The mass of all its particles.
    mass: it.mass(),
    /// Its stiffness, or None if it is rigid.
    stiffness: it.stiffness(),
    /// Whether it has lost a link or a particle.
    is_torn: it.is_torn(),
    /// Whether it sleeps.
    is_resting: it.is_resting(),
}

#[pymethods]
impl SoftBody {
    /// Puts its centre of mass here, with no sweep. It keeps its shape and its velocity.
    #[pyo3(signature = (position, **_others))]
    fn teleport(slf: &Bound<'_, Self>, position: Point, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, id| engine.teleport_soft(id, position.0))
    }

    #[setter]
    fn set_position(slf: &Bound<'_, Self>, position: Point) -> PyResult<()> {
        Self::teleport(slf, position, None)
    }

    #[setter]
    fn set_velocity(slf: &Bound<'_, Self>, velocity: Point) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_soft_velocity(id, velocity.0))
    }

    #[setter]
    fn set_stiffness(slf: &Bound<'_, Self>, stiffness: f32) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_stiffness(id, stiffness))
    }

    /// Whether a point is within its surface.
    #[pyo3(signature = (point, **_others))]
    fn contains(slf: &Bound<'_, Self>, point: Point, _others: Option<Stray>) -> PyResult<bool> {
        slf.ask(|engine, id| Ok(engine.soft_body(id)?.contains(point.0)))
    }

    /// Sets all the controls that are held: it rolls along `x`, jumps, sticks to walls, goes limp.
    #[pyo3(
        signature = (x=0.0, *, jump=Truth(false), stick=Truth(false), limp=Truth(false), **others),
        text_signature = "($self, x=0.0, *, jump=False, stick=False, limp=False, **others)"
    )]
    fn input(
        slf: &Bound<'_, Self>,
        x: f32,
        jump: Truth,
        stick: Truth,
        limp: Truth,
        others: Option<&Keywords>,
    ) -> PyResult<()> {
        Options::refuse("input", others, &["x", "jump", "stick", "limp"])?;
        let input = BlobInput { x, jump: jump.0, stick: stick.0, limp: limp.0 };
        slf.ask(|engine, id| engine.set_blob_input(id, input))
    }

    /// Sets the `roll_speed` and the `jump_height` with which it answers to `input`.
    #[pyo3(signature = (**options))]
    fn set_controller(slf: &Bound<'_, Self>, options: Option<&Keywords>) -> PyResult<()> {
        let controller = Options::new("blob controller", options).parse()?;
        slf.ask(|engine, id| engine.set_blob_controller(id, controller))
    }
}
