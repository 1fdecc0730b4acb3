//! Adding fields and water.

use super::World;
use crate::give::Given;
use crate::take::{Keywords, Options};
use pyo3::prelude::*;
use ressort::{AttractorDef, MutualGravity, RegionDef, WaterDef};

adders! {
    /// Adds a region of `wind`, `drag`, `spin` or `acceleration`. With None it is everywhere.
    add_region(shape) "region" RegionDef;
    /// Adds water, in which what is less dense floats. It is a zone, and reports as one.
    add_water(shape) "water" WaterDef;
}

#[pymethods]
impl World {
    /// Adds an attractor, which gives the acceleration `strength` / distance². Negative repels.
    ///
    /// A body that touches its `radius` crashes.
    #[pyo3(signature = (position, strength=None, **options))]
    fn add_attractor<'py>(
        slf: &Bound<'py, Self>,
        position: &Bound<'py, PyAny>,
        strength: Option<f32>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("attractor", options).with("position", position);
        let data = options.take("data");
        let def: AttractorDef = options.parse()?;
        let def = AttractorDef { strength: strength.unwrap_or(def.strength), ..def };
        Self::add(slf, data, |engine| engine.add_attractor(def))
    }

    /// Has every particle pull every other, with `strength` as G; or with None, not.
    #[pyo3(signature = (strength, **options))]
    fn set_mutual_gravity<'py>(
        &self,
        strength: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<()> {
        let options = Options::new("mutual gravity", options).with("strength", strength);
        let gravity =
            (!strength.is_none()).then(|| options.parse::<MutualGravity>()).transpose()?;
        self.ask(strength.py(), |engine| engine.set_mutual_gravity(gravity))
    }

    /// Lets go of every force that was set on a body.
    fn clear_forces(&self, py: Python<'_>) -> PyResult<()> {
        self.ask(py, |engine| {
            engine.clear_forces();
            Ok(())
        })
    }
}
