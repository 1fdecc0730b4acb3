//! Particles and their emitters.

use super::{Emitter, Live, Particle};
use crate::give::Given;
use crate::setting::Settings;
use crate::take::{Keywords, Options, Point, Stray};
use crate::world::World;
use pyo3::prelude::*;
use ressort::ParticleDef;

redefinable!(Particle: "particle", |engine, id| engine.particle(id)?.def(), redefine_particle);

readings! { Particle: |engine, id| it = engine.particle(id);
    /// Its radius.
    radius: it.radius(),
    /// Whether it lies still on something.
    is_resting: it.is_resting(),
    /// The mass that it pulls others with, under mutual gravity. Set it to None for its own.
    gravitational_mass: engine.gravitational_mass(id)?,
}

#[pymethods]
impl Particle {
    /// Holds it where it is. Remove the link that this gives to let go.
    fn pin<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        World::add(slf.world(), None, |engine| engine.pin(slf.id()))
    }

    #[setter]
    fn set_radius(slf: &Bound<'_, Self>, radius: f32) -> PyResult<()> {
        slf.ask(|engine, id| {
            engine.redefine_particle(id, ParticleDef { radius, ..engine.particle(id)?.def() })
        })
    }

    #[setter]
    fn set_gravitational_mass(slf: &Bound<'_, Self>, mass: Option<f32>) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_gravitational_mass(id, mass))
    }
}

redefinable!(Emitter: "emitter", |engine, id| engine.emitter(id)?, redefine_emitter);

#[pymethods]
impl Emitter {
    /// The options of the particles that it makes. Assign a dict to change some of them.
    #[getter]
    fn particle<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        slf.read(|engine, id| Ok(Settings::of(&engine.emitter_particle(id)?)))
    }

    #[setter]
    fn set_particle(slf: &Bound<'_, Self>, changes: &Keywords) -> PyResult<()> {
        let before = slf.ask(|engine, id| engine.emitter_particle(id))?;
        let particle = Options::new("particle", Some(changes)).over(&before).parse()?;
        slf.ask(|engine, id| engine.set_emitter_particle(id, particle))
    }

    /// Has it glide here in the next tick, leaving particles on the way. Setting `position` jumps.
    #[pyo3(signature = (position, **_others))]
    fn move_to(slf: &Bound<'_, Self>, position: Point, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, id| engine.move_emitter(id, position.0))
    }
}
