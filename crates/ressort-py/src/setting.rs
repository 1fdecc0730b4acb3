//! The fields of a definition as attributes, so that none is listed here by hand.

use crate::give::{Context, Give, Given, json, json_field};
use crate::take::{Options, field_names, parsed};
use crate::{controller, grid, view};
use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A definition, given as a dict of what its keyword arguments would be.
pub struct Settings(pub Value);

impl Settings {
    pub fn of(definition: &impl Serialize) -> Self {
        Self(json(definition))
    }
}

impl<'py, C: Context<'py>> Give<'py, C> for Settings {
    fn give(self, context: C) -> Given<'py> {
        let Value::Object(fields) = self.0 else { return self.0.give(context) };
        let dict = PyDict::new(context.python());
        for (name, value) in fields {
            dict.set_item(&name, Field(&name, value).give(context)?)?;
        }
        Ok(dict.into_any())
    }
}

/// One field of a definition, given as its keyword argument would be.
pub struct Field<'a>(&'a str, Value);

impl<'a> Field<'a> {
    pub fn of(definition: &impl Serialize, name: &'a str) -> Self {
        Self(name, json_field(definition, name))
    }
}

impl<'py, C: Context<'py>> Give<'py, C> for Field<'_> {
    fn give(self, context: C) -> Given<'py> {
        let (Self(name, value), py) = (self, context.python());
        match name {
            _ if value.is_null() => value.give(py),
            "shape" => parsed::<ressort::Shape>(name, value)?.give(py),
            "shapes" => parsed::<Vec<ressort::Shape>>(name, value)?.give(py),
            "color" => parsed::<ressort::Color>(name, value)?.give(py),
            "controller" => parsed::<ressort::Controller>(name, value)?.give(py),
            _ => value.give(context),
        }
    }
}

/// A class whose objects have a definition.
pub trait Configured: PyTypeInfo {
    /// The kind of thing that it is, for errors.
    const OBJECT: &str;

    fn setting<'py>(slf: &Bound<'py, Self>, name: &str) -> Given<'py>;

    fn configure(slf: &Bound<'_, Self>, changes: Options) -> PyResult<()>;
}

/// One setting of an object, under the name of the argument that it was made with.
#[pyclass(frozen, module = "ressort")]
struct Setting {
    name: &'static str,
    read: for<'py> fn(&Bound<'py, PyAny>, &str) -> Given<'py>,
    write: fn(&Bound<'_, PyAny>, &str, &Bound<'_, PyAny>) -> PyResult<()>,
}

#[pymethods]
impl Setting {
    fn __get__<'py>(
        slf: Bound<'py, Self>,
        owner: &Bound<'py, PyAny>,
        _class: Option<&Bound<'py, PyAny>>,
    ) -> Given<'py> {
        if owner.is_none() { Ok(slf.into_any()) } else { (slf.get().read)(owner, slf.get().name) }
    }

    fn __set__(&self, owner: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        (self.write)(owner, self.name, value)
    }
}

/// Gives a class an attribute for each of these that it does not have already.
fn install<Class: Configured>(py: Python<'_>, names: &[&'static str]) -> PyResult<()> {
    let class = py.get_type::<Class>();
    for &name in names {
        let setting = Setting {
            name,
            read: |owner, name| Class::setting(owner.cast()?, name),
            write: |owner, name, value| {
                Class::configure(owner.cast()?, Options::new(Class::OBJECT, None).with(name, value))
            },
        };
        if !class.hasattr(name)? {
            class.setattr(name, setting)?;
        }
    }
    Ok(())
}

pub fn install_all(py: Python<'_>) -> PyResult<()> {
    fn fields<Class: Configured, Def: DeserializeOwned>(py: Python<'_>) -> PyResult<()> {
        install::<Class>(py, field_names::<Def>())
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
    install::<grid::GridWalker>(py, &walking)?;

    let of_particle = field_names::<ressort::ParticleDef>();
    let mut steering = field_names::<ressort::AgentDef>().to_vec();
    steering.retain(|name| !of_particle.contains(name));
    steering.extend(["group", "behaviours"]);
    install::<view::Body>(py, &steering)
}

/// The options of each method of `World` that takes a definition, with their defaults.
#[pyfunction]
pub fn _defaults(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    use ressort::*;
    let all = PyDict::new(py);
    macro_rules! defaults {
        ($($method:ident $def:ty,)*) => {
            $(all.set_item(stringify!($method), Settings::of(&<$def>::default()).give(py)?)?;)*
        };
    }
    defaults! {
        add_solid SolidDef, add_zone ZoneDef, add_character CharacterDef, add_particle ParticleDef,
        add_emitter EmitterDef, add_link LinkDef, add_spring LinkDef, add_rope RopeDef,
        add_bridge RopeDef, add_cloth ClothDef, add_lattice LatticeDef, add_blob BlobDef,
        add_shaped ShapedDef, add_attractor AttractorDef, add_region RegionDef, add_water WaterDef,
        set_mutual_gravity MutualGravity, add_agent AgentDef, add_group GroupDef, add_flock FlockDef,
    }
    Ok(all)
}
