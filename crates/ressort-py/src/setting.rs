//! The fields of a definition as attributes, so that none is listed here by hand.

use crate::give::{Give, Given};
use crate::take::{field_names, parsed};
use crate::{controller, grid, view};
use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A definition, given as a dict of what its keyword arguments would be.
pub struct Settings(pub Value);

impl Settings {
    pub fn of(definition: &impl serde::Serialize) -> Self {
        Self(crate::give::json(definition))
    }
}

impl<'py, C: crate::give::Context<'py>> Give<'py, C> for Settings {
    fn give(self, context: C) -> Given<'py> {
        let Value::Object(fields) = self.0 else { return self.0.give(context) };
        let (py, dict) = (context.python(), PyDict::new(context.python()));
        for (name, value) in fields {
            let value = match name.as_str() {
                _ if value.is_null() => value.give(py),
                "shape" => parsed::<ressort::Shape>(&name, value)?.give(py),
                "shapes" => parsed::<Vec<ressort::Shape>>(&name, value)?.give(py),
                "color" => parsed::<ressort::Color>(&name, value)?.give(py),
                "controller" => parsed::<ressort::Controller>(&name, value)?.give(py),
                _ => value.give(context),
            };
            dict.set_item(name, value?)?;
        }
        Ok(dict.into_any())
    }
}

/// One setting of an object, under the name of the argument that it was made with.
#[pyclass(frozen, module = "ressort")]
struct Setting {
    name: &'static str,
    /// The property that gives all the settings, and the method that changes some.
    access: [&'static str; 2],
}

#[pymethods]
impl Setting {
    fn __get__<'py>(
        slf: Bound<'py, Self>,
        owner: Bound<'py, PyAny>,
        _class: Option<Bound<'py, PyAny>>,
    ) -> Given<'py> {
        if owner.is_none() {
            return Ok(slf.into_any());
        }
        let all = owner.getattr(slf.get().access[0])?;
        if all.is_none() { Ok(all) } else { all.get_item(slf.get().name) }
    }

    fn __set__(&self, owner: Bound<'_, PyAny>, value: Bound<'_, PyAny>) -> PyResult<()> {
        let change = [(self.name, value)].into_py_dict(owner.py())?;
        owner.call_method(self.access[1], (), Some(&change)).map(drop)
    }
}

/// Gives a class an attribute for each of these that it does not have already.
fn install<Class: PyTypeInfo>(
    py: Python<'_>,
    names: &[&'static str],
    access: [&'static str; 2],
) -> PyResult<()> {
    let class = py.get_type::<Class>();
    for &name in names {
        if !class.hasattr(name)? {
            class.setattr(name, Setting { name, access })?;
        }
    }
    Ok(())
}

pub fn install_all(py: Python<'_>) -> PyResult<()> {
    fn fields<Class: PyTypeInfo, Def: DeserializeOwned>(py: Python<'_>) -> PyResult<()> {
        install::<Class>(py, field_names::<Def>(), ["settings", "change"])
    }
    fields::<view::Character, ressort::CharacterDef>(py)?;
    fields::<view::Particle, ressort::ParticleDef>(py)?;
    fields::<view::Solid, ressort::Surface>(py)?;
    fields::<view::Emitter, ressort::EmitterDef>(py)?;
    fields::<view::Link, ressort::LinkDef>(py)?;
    fields::<view::Attractor, ressort::AttractorDef>(py)?;
    fields::<view::Region, ressort::RegionDef>(py)?;
    fields::<view::Group, ressort::GroupDef>(py)?;
    fields::<view::Flock, ressort::FlockDef>(py)?;
    fields::<controller::Platformer, ressort::Platformer>(py)?;
    fields::<controller::TopDown, ressort::TopDown>(py)?;

    let mut walking = field_names::<ressort::GridWalker>().to_vec();
    walking.retain(|&name| name != "lag");
    install::<grid::GridWalker>(py, &walking, ["settings", "change"])?;

    let of_particle = field_names::<ressort::ParticleDef>();
    let mut steering = field_names::<ressort::AgentDef>().to_vec();
    steering.retain(|name| !of_particle.contains(name));
    steering.extend(["group", "behaviours"]);
    install::<view::Body>(py, &steering, ["steering", "steer"])
}
