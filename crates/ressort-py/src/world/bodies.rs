//! Adding characters and particles.

use super::World;
use crate::error::Error;
use crate::give::{Give, Given, Rows};
use crate::take::{Keywords, Options, Point, Table, numbers};
use crate::view::{Bodies, Members};
use pyo3::prelude::*;
use ressort::{CharacterDef, EmitterDef, ParticleDef, Vec2};

adders! {
    /// Adds a character: a box or a disc that moves by sweeps and never turns.
    ///
    /// With no `controller` it falls, keeps its velocity and slides.
    add_character(shape) "character" CharacterDef;
    /// Adds a particle: a disc that flies, bounces and comes to rest.
    ///
    /// >>> world = rs.World(gravity=(0, 10))
    /// >>> ball = world.add_particle((0, 0), velocity=(3, 0), radius=0.5, bounce=0.8)
    /// >>> events = world.step(60)
    /// >>> [round(axis, 3) for axis in ball.position], ball.bounce
    /// ([3.0, 5.0], 0.8)
    add_particle(position) "particle" ParticleDef;
}

/// Takes out an option if it has a number for each of `count` things.
pub fn one_each(options: &mut Options, name: &'static str, count: usize) -> PyResult<Vec<f32>> {
    let Some(value) = options.take(name).filter(|it| !it.is_none()) else { return Ok(Vec::new()) };
    let (shape, values) =
        numbers(&value).map_err(|error| options.about(value.py(), name, error))?;
    match shape[..] {
        [] => Ok(vec![values[0]; count]),
        [length] if length == count => Ok(values),
        _ => Err(Error::new_err(format!("{name} must be a number, or {count} numbers"))),
    }
}

/// A vector for each of `count` bodies, or none.
pub fn vectors(given: Option<Bound<'_, PyAny>>, count: usize) -> PyResult<Vec<Vec2>> {
    given.map_or(Ok(Vec::new()), |given| Table::<2>::for_each_of(&given, count))
}

/// A particle of this world as it is now, or one at a point; with these changes.
fn launch<'py>(
    world: &World,
    from: &Bound<'py, PyAny>,
    changes: Option<&Keywords<'py>>,
) -> PyResult<ParticleDef> {
    let options = Options::new("particle", changes);
    if from.is_instance_of::<crate::view::View>() {
        let id = world.id_of(from)?;
        options.over(&world.ask(from.py(), |engine| Ok(engine.particle(id)?.def()))?).parse()
    } else {
        options.with("position", from).parse()
    }
}

#[pymethods]
impl World {
    /// Adds a particle at each of these positions: all of them, or none if one is refused.
    ///
    /// It takes the options of `add_particle`. `radius` and `mass` may be arrays.
    ///
    /// >>> grains = rs.World().add_particles([(0, 0), (10, 0)], radius=[1, 2])
    /// >>> grains.positions.shape, grains[1].radius
    /// ((2, 2), 2.0)
    #[pyo3(signature = (positions, velocities=None, **options))]
    fn add_particles(
        slf: &Bound<'_, Self>,
        positions: Table<2>,
        velocities: Option<Bound<'_, PyAny>>,
        options: Option<&Keywords>,
    ) -> PyResult<Bodies> {
        let (positions, mut options) =
            (positions.rows::<Vec2>(), Options::new("particles", options));
        let velocities = vectors(velocities, positions.len())?;
        let radii = one_each(&mut options, "radius", positions.len())?;
        let masses = one_each(&mut options, "mass", positions.len())?;
        options.take("velocities");
        let usual: ParticleDef = options.parse()?;
        let defs = positions.iter().enumerate().map(|(index, &position)| ParticleDef {
            position,
            velocity: velocities.get(index).copied().unwrap_or(usual.velocity),
            radius: radii.get(index).copied().unwrap_or(usual.radius),
            mass: masses.get(index).copied().unwrap_or(usual.mass),
            ..usual
        });
        let ids = slf.get().edit(slf.py(), |engine| {
            Ok(engine.add_particles(defs)?.iter().map(|&id| id.into()).collect())
        })?;
        Ok(Bodies::of(slf, Members::these(ids)))
    }

    /// Adds an emitter. `particle` is a dict of the options of `add_particle`, for those it makes.
    #[pyo3(signature = (position, **options))]
    fn add_emitter<'py>(
        slf: &Bound<'py, Self>,
        position: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("emitter", options).with("position", position);
        let (data, particle) = (options.take("data"), options.take("particle"));
        let particle = particle.as_ref().map(Bound::cast).transpose()?;
        let (def, particle): (EmitterDef, _) =
            (options.parse()?, Options::new("particle", particle).parse()?);
        Self::add(slf, data, |engine| engine.add_emitter(def, particle))
    }

    /// Where a particle would be, at first and after each of these ticks, as an array.
    ///
    /// `start` is a point or a particle, and the options are those of `add_particle`. It flies among
    /// terrain and fields; other bodies count only under mutual gravity.
    #[pyo3(signature = (start, ticks, **options))]
    fn predict<'py>(
        &self,
        start: &Bound<'py, PyAny>,
        ticks: u32,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let (py, particle) = (start.py(), launch(self, start, options)?);
        Rows::of(self.detached(py, |core| core.engine().predict(particle, ticks))?).give(py)
    }

    /// The flat and the high velocity of this speed that take a particle through `target`.
    ///
    /// It is None if that is out of range. They allow for gravity and drag, not for terrain.
    #[pyo3(signature = (start, target, speed, **options))]
    fn aim<'py>(
        &self,
        start: &Bound<'py, PyAny>,
        target: Point,
        speed: f32,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let (py, particle) = (start.py(), launch(self, start, options)?);
        let launches = self.ask(py, |engine| engine.aim(particle, target.0, speed))?;
        launches.map(|[flat, high]| (flat, high)).give(py)
    }

    /// The energy and momentum of all particles, links and soft bodies.
    fn energy<'py>(&self, py: Python<'py>) -> Given<'py> {
        self.ask(py, |engine| Ok(engine.energy()))?.give(py)
    }

    /// Every character.
    #[getter]
    fn characters(slf: &Bound<'_, Self>) -> Bodies {
        Bodies::of(slf, Members::Characters)
    }

    /// Every particle, with those of soft bodies, agents and flocks.
    #[getter]
    fn particles(slf: &Bound<'_, Self>) -> Bodies {
        Bodies::of(slf, Members::Particles)
    }
}
