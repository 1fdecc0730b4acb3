//! What characters and particles have in common.

use super::{Body, Live};
use crate::error::Error;
use crate::give::{Give, Given, json};
use crate::setting::{Configured, Field};
use crate::take::{Keywords, Options, Point, Stray, field_names};
use crate::world::steered;
use pyo3::prelude::*;
use ressort::{AgentDef, ParticleDef, Rect, Vec2};

/// Finds a body of either kind, and reads it by the same expression.
macro_rules! either {
    ($engine:ident, $id:ident, $it:ident => $value:expr) => {
        match $id {
            ressort::Body::Character(id) => $engine.character(id).map(|$it| $value)?,
            ressort::Body::Particle(id) => $engine.particle(id).map(|$it| $value)?,
            _ => return Err(ressort::Error::Removed { object: "body" }),
        }
    };
}

/// The box that holds a body.
pub trait Boxed {
    fn rect(&self) -> Rect;
}

impl Boxed for ressort::Particle<'_> {
    fn rect(&self) -> Rect {
        Rect::from_centre(self.position(), Vec2::splat(2.0 * self.radius()))
    }
}

readings! { Body: |engine, id| blend = Ok(engine.blend());
    /// Its centre. Setting it is a `teleport`.
    position: either!(engine, id, it => it.position()),
    /// Its velocity. While a character stands on something, this is relative to that.
    velocity: either!(engine, id, it => it.velocity()),
    /// The (x, y, width, height) of its box, from the least corner.
    rect: either!(engine, id, it => it.rect()),
    /// Where to draw its centre in this frame, between the last two ticks.
    blended_position: either!(engine, id, it => it.blended_position(blend)),
    /// Where to draw its box in this frame.
    blended_rect: either!(engine, id, it => {
        Rect::from_centre(it.blended_position(blend), it.rect().size)
    }),
}

readings! { Body: |engine, id| zones = engine.zones_of(id);
    /// A list of the zones that it is in.
    zones: zones.collect::<Vec<_>>(),
    /// Whether it is held still, having flown out of range.
    is_set_aside: engine.is_set_aside(id),
    /// Its settings as an agent, or None if it is not one. Each is also an attribute.
    steering: engine.agent_def(id).ok(),
    /// The point that it finds its way to, or None. Setting one makes it an agent.
    goal: engine.agent(id).ok().and_then(|agent| agent.goal()),
    /// How far from its centre it heeds others as an agent, or None.
    sight: engine.agent_sight(id).ok(),
    /// How it is getting on as an agent: "idle", "going", "arrived", "stuck" or "unreachable".
    progress: json(&engine.agent(id).map(|agent| agent.progress()).unwrap_or_default()),
}

impl Configured for Body {
    const OBJECT: &str = "agent";

    fn setting<'py>(slf: &Bound<'py, Self>, name: &str) -> Given<'py> {
        match (slf.ask(|engine, id| Ok(engine.agent_def(id).ok()))?, name) {
            (None, _) => ().give(slf.py()),
            (Some(def), "group") => def.group.give(slf.world()),
            (Some(def), "behaviours") => def.behaviours.give(slf.world()),
            (Some(def), _) => Field::of(&def, name).give(slf.world()),
        }
    }

    fn configure(slf: &Bound<'_, Self>, changes: Options) -> PyResult<()> {
        // An agent does not fall, so only something to steer by may make one.
        let has_aim = changes.has("group") || changes.has("behaviours");
        if !has_aim
            && slf.ask(|engine, id| engine.zones_of(id).map(|_| engine.agent(id).is_err()))?
        {
            return Err(Error::new_err("agent: this body is not one; call its steer() first"));
        }
        Self::set_steering(slf, changes)
    }
}

impl Body {
    fn set_steering(slf: &Bound<'_, Self>, changes: Options) -> PyResult<()> {
        let usual = slf.ask(|engine, id| Ok(engine.agent_def(id).unwrap_or_default()))?;
        let def = steered(slf.world().get(), usual, changes)?;
        slf.edit(|engine, id| engine.set_agent(id, def))
    }
}

#[pymethods]
impl Body {
    /// Puts its centre here, with no sweep. It keeps its velocity.
    #[pyo3(signature = (position, **_others))]
    fn teleport(slf: &Bound<'_, Self>, position: Point, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, id| engine.teleport(id, position.0))
    }

    /// Changes its momentum by this much.
    #[pyo3(signature = (impulse, **_others))]
    fn apply_impulse(
        slf: &Bound<'_, Self>,
        impulse: Point,
        _others: Option<Stray>,
    ) -> PyResult<()> {
        slf.ask(|engine, id| engine.apply_impulse(id, impulse.0))
    }

    /// Holds a force on it until another is set, so that it acts alike at any frame rate.
    #[pyo3(signature = (force, **_others))]
    fn set_force(slf: &Bound<'_, Self>, force: Point, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_force(id, force.0))
    }

    /// Has it steer itself, or changes how it does, with the steering options of `World.add_agent`.
    ///
    /// A character must have a `TopDown` controller.
    #[pyo3(signature = (**options))]
    fn steer(slf: &Bound<'_, Self>, options: Option<&Keywords>) -> PyResult<()> {
        for name in field_names::<ParticleDef>().iter().chain(&["pedestrian"]) {
            if options.map_or(Ok(false), |options| options.contains(name))? {
                let text = format!("steer: {name} belongs to the body; set it there");
                return Err(pyo3::exceptions::PyTypeError::new_err(text));
            }
        }
        Self::set_steering(slf, Options::new(Self::OBJECT, options))
    }

    /// Makes an agent a plain body again.
    fn stop_steering(slf: &Bound<'_, Self>) -> PyResult<()> {
        slf.edit(|engine, id| engine.release_agent(id))
    }

    #[setter]
    fn set_position(slf: &Bound<'_, Self>, position: Point) -> PyResult<()> {
        Self::teleport(slf, position, None)
    }

    #[setter]
    fn set_velocity(slf: &Bound<'_, Self>, velocity: Point) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_velocity(id, velocity.0))
    }

    #[setter]
    fn set_goal(slf: &Bound<'_, Self>, goal: Option<Point>) -> PyResult<()> {
        let goal = goal.map(|it| it.0);
        slf.edit(|engine, id| match engine.agent(id) {
            Ok(_) => engine.set_goal(id, goal),
            Err(_) if goal.is_none() => Ok(()),
            Err(_) => engine.set_agent(id, AgentDef { goal, ..AgentDef::default() }),
        })
    }
}
