//! Groups and flocks.

use super::{Flock, Group, Live, Members};
use crate::give::Given;
use crate::take::{Keywords, Options, Point, Stray, Table};
use crate::world::{reactions, vectors};
use pyo3::prelude::*;

redefinable!(Group: "group", |engine, id| engine.group(id)?.clone(), redefine_group);

#[pymethods]
impl Group {
    /// The way to its goal for a disc at this point, or None if there is none.
    #[pyo3(signature = (point, radius, **_others))]
    fn way_from<'py>(
        slf: &Bound<'py, Self>,
        point: Point,
        radius: f32,
        _others: Option<Stray>,
    ) -> Given<'py> {
        slf.read(|engine, id| engine.way_to_goal(id, point.0, radius))
    }
}

redefinable!(Flock: "flock", |engine, id| engine.flock(id)?.def(), redefine_flock);
made_of_particles!(Flock: Members::Flock);

readings! { Flock: |engine, id| it = engine.flock(id);
    /// What its boids chase and flee: a list of what `rs.chase` and `rs.flee` make.
    reactions: it.reactions().to_vec(),
}

#[pymethods]
impl Flock {
    #[setter]
    fn set_reactions(slf: &Bound<'_, Self>, list: &Bound<'_, PyAny>) -> PyResult<()> {
        let reactions = reactions(slf.world().get(), list)?;
        slf.ask(|engine, id| engine.set_reactions(id, reactions))
    }

    /// Adds a boid at each position.
    #[pyo3(signature = (positions, velocities=None, **others))]
    fn add(
        slf: &Bound<'_, Self>,
        positions: Table<2>,
        velocities: Option<Bound<'_, PyAny>>,
        others: Option<&Keywords>,
    ) -> PyResult<()> {
        Options::refuse("flock", others, &["positions", "velocities"])?;
        let positions = positions.rows();
        let velocities = vectors(velocities, positions.len())?;
        slf.edit(|engine, id| engine.add_boids(id, &positions, &velocities))
    }

    fn __len__(slf: &Bound<'_, Self>) -> PyResult<usize> {
        slf.ask(|engine, id| Ok(engine.boids(id)?.count()))
    }
}
