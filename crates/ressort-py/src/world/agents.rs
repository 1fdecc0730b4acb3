//! Adding agents, groups and flocks.

use super::World;
use super::bodies::{one_each, vectors};
use crate::error::{Error, wrong_type};
use crate::give::{Give, Given, Rows, exact_json, json};
use crate::take::{Area, Keywords, Options, Point, Stray, Table, Truth, parsed, plain};
use crate::view::{Bodies, Members};
use pyo3::prelude::*;
use ressort::{
    AgentDef, Behaviour, Body, GroupDef, Handle, Reaction, Subject, Target, Vec2, Weighted,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a behaviour or a reaction is aimed at, as plain data.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected (x, y), a character, a particle or a flock")]
enum Aim {
    Point(Vec2),
    Object(Handle),
}

impl Aim {
    fn target(self) -> PyResult<Target> {
        match self {
            Self::Point(point) => Ok(Target::Point(point)),
            Self::Object(Handle::Character(id)) => Ok(Target::Body(id.into())),
            Self::Object(Handle::Particle(id)) => Ok(Target::Body(id.into())),
            Self::Object(_) => Err(Error::new_err("a target is (x, y), a character or a particle")),
        }
    }

    fn subject(self) -> PyResult<Subject> {
        Ok(match self {
            Self::Object(Handle::Flock(id)) => id.into(),
            _ => match self.target()? {
                Target::Point(point) => point.into(),
                Target::Body(body) => body.into(),
            },
        })
    }
}

impl From<Target> for Aim {
    fn from(target: Target) -> Self {
        match target {
            Target::Point(point) => Self::Point(point),
            Target::Body(body) => Self::Object(body.into()),
        }
    }
}

/// Each item of a list of what `rs.seek` and the like make, and its weight if it has one.
fn weighted(world: &World, list: &Bound<'_, PyAny>) -> PyResult<Vec<(Value, Option<f32>)>> {
    let items = match plain("behaviours", list, Some(world))? {
        Value::Array(items) => items,
        one @ Value::Object(_) => vec![one],
        _ => return Err(wrong_type("a list, such as [rs.flee(hero, radius=90)]", list)),
    };
    let split = |mut item: Value| {
        let weight = item.as_object_mut().and_then(|fields| fields.remove("weight"));
        Ok((item, parsed("weight", weight.unwrap_or_default())?))
    };
    items.into_iter().map(split).collect()
}

fn behaviours(world: &World, list: &Bound<'_, PyAny>) -> PyResult<Vec<Weighted>> {
    let read = |(item, weight): (_, Option<f32>)| {
        let usual =
            Weighted::from(parsed::<Behaviour<Aim>>("behaviour", item)?.try_map(Aim::target)?);
        Ok(Weighted { weight: weight.unwrap_or(usual.weight), ..usual })
    };
    weighted(world, list)?.into_iter().map(read).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Urge {
    Chase { subject: Aim, radius: f32 },
    Flee { from: Aim, radius: f32 },
}

pub fn reactions(world: &World, list: &Bound<'_, PyAny>) -> PyResult<Vec<Reaction>> {
    let read = |(item, weight): (_, Option<f32>)| {
        let full = match parsed("reaction", item)? {
            Urge::Chase { subject, radius } => Reaction::chase(subject.subject()?, radius),
            Urge::Flee { from, radius } => Reaction::flee(from.subject()?, radius),
        };
        Ok(Reaction { weight: weight.map_or(full.weight, |weight| weight * full.weight), ..full })
    };
    weighted(world, list)?.into_iter().map(read).collect()
}

fn with_weight(item: &impl Serialize, weight: f32) -> Value {
    let mut item = json(item);
    item["weight"] = json(&weight);
    item
}

gives_in_world! {
    Weighted => |it, world| {
        let Ok(behaviour) = it.behaviour.try_map(|target| {
            Ok::<_, std::convert::Infallible>(Aim::from(target))
        });
        with_weight(&behaviour, it.weight).give(world)
    };
    Reaction => |Reaction { subject, weight, radius }, world| {
        let aim = match subject {
            Subject::Flock(id) => Aim::Object(id.into()),
            Subject::Body(body) => Aim::Object(body.into()),
            Subject::Point(point) => Aim::Point(point),
            _ => return ().give(world),
        };
        let urge = match weight < 0.0 {
            true => Urge::Flee { from: aim, radius },
            false => Urge::Chase { subject: aim, radius },
        };
        with_weight(&urge, weight.abs()).give(world)
    };
    AgentDef => |mut it, world| {
        let (group, behaviours) = (it.group.take(), std::mem::take(&mut it.behaviours));
        let settings = crate::setting::Settings::of(&it).give(world)?;
        settings.set_item("group", group.give(world)?)?;
        settings.set_item("behaviours", behaviours.give(world)?)?;
        Ok(settings)
    };
}

/// An agent like `usual`, with these options.
pub fn steered(world: &World, mut usual: AgentDef, mut options: Options) -> PyResult<AgentDef> {
    if let Some(Truth(true)) = options.take_as("pedestrian")? {
        usual = AgentDef::pedestrian(usual.position);
    }
    let group = match options.take("group") {
        Some(group) if group.is_none() => None,
        Some(group) => Some(world.id_of(&group)?),
        None => usual.group,
    };
    let behaviours = match options.take("behaviours") {
        Some(list) => behaviours(world, &list)?,
        None => std::mem::take(&mut usual.behaviours),
    };
    let mut fields = exact_json(&usual);
    fields.as_object_mut().map(|fields| ["group", "behaviours"].map(|name| fields.remove(name)));
    Ok(AgentDef { group, behaviours, ..options.over(&fields).parse()? })
}

#[pymethods]
impl World {
    /// Adds a particle that steers itself: to a `goal`, with its `group`, or by its `behaviours`.
    ///
    /// With `pedestrian=True` it starts as a person on foot, in metres.
    ///
    /// >>> world = rs.World()
    /// >>> wall = world.add_solid(rs.Box(90, -50, 20, 100))
    /// >>> agent = world.add_agent((0, 0), radius=8, max_speed=60, goal=(200, 0))
    /// >>> world.step(360) == [rs.Arrived(agent)]
    /// True
    #[pyo3(signature = (position, **options))]
    fn add_agent<'py>(
        slf: &Bound<'py, Self>,
        position: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("agent", options).with("position", position);
        let data = options.take("data");
        let def = steered(slf.get(), AgentDef::default(), options)?;
        Self::add(slf, data, |engine| engine.add_agent(def))
    }

    /// Adds an agent at each of these positions, with the options of `add_agent`.
    ///
    /// `radius`, `mass`, `max_speed` and `goal` may be arrays.
    #[pyo3(signature = (positions, **options))]
    fn add_agents(
        slf: &Bound<'_, Self>,
        positions: Table<2>,
        options: Option<&Keywords>,
    ) -> PyResult<Bodies> {
        let (positions, mut options) = (positions.rows::<Vec2>(), Options::new("agents", options));
        let [radii, masses, speeds] = ["radius", "mass", "max_speed"]
            .map(|name| one_each(&mut options, name, positions.len()));
        let (radii, masses, speeds) = (radii?, masses?, speeds?);
        let goals = vectors(options.take("goal").filter(|it| !it.is_none()), positions.len())?;
        let usual = steered(slf.get(), AgentDef::default(), options)?;
        let defs = || {
            positions.iter().enumerate().map(|(index, &position)| AgentDef {
                position,
                radius: radii.get(index).copied().unwrap_or(usual.radius),
                mass: masses.get(index).copied().unwrap_or(usual.mass),
                max_speed: speeds.get(index).copied().or(usual.max_speed),
                goal: goals.get(index).copied(),
                ..usual.clone()
            })
        };
        let ids = slf.get().edit(slf.py(), |engine| {
            defs().try_for_each(|def| def.validate())?;
            defs().map(|def| engine.add_agent(def).map(Body::from)).collect()
        })?;
        Ok(Bodies::of(slf, Members::these(ids)))
    }

    /// Adds a group, whose agents share the way to its `goal` or to the nearest of its `exits`.
    #[pyo3(signature = (goal=None, **options))]
    fn add_group<'py>(
        slf: &Bound<'py, Self>,
        goal: Option<Bound<'py, PyAny>>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("group", options).with("goal", &goal.give(slf)?);
        let data = options.take("data");
        let def: GroupDef = options.parse()?;
        Self::add(slf, data, |engine| engine.add_group(def))
    }

    /// Adds a flock, with a boid at each position. With no velocities, they set off every way.
    ///
    /// >>> birds = rs.World().add_flock([(0, 0), (9, 0), (0, 9)], cohesion=2)
    /// >>> birds.positions.shape, birds.cohesion
    /// ((3, 2), 2.0)
    #[pyo3(signature = (positions, velocities=None, **options))]
    fn add_flock<'py>(
        slf: &Bound<'py, Self>,
        positions: Table<2>,
        velocities: Option<Bound<'py, PyAny>>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let (positions, mut options) = (positions.rows::<Vec2>(), Options::new("flock", options));
        let (velocities, data) = (vectors(velocities, positions.len())?, options.take("data"));
        options.take("velocities");
        let def = options.parse()?;
        Self::add(slf, data, |engine| engine.add_flock(def, &positions, &velocities))
    }

    /// Centres for `count` discs in a box, clear of the walls and of each other, as an array.
    #[pyo3(signature = (area, count, radius, seed=1, **others))]
    fn free_places<'py>(
        slf: &Bound<'py, Self>,
        area: Area,
        count: usize,
        radius: f32,
        seed: u64,
        others: Option<&Keywords>,
    ) -> Given<'py> {
        Options::refuse("free_places", others, &["area", "count", "radius", "seed"])?;
        let places = slf.get().detached(slf.py(), |core| {
            ressort_scene::free_places(core.engine(), area.0, count, radius, seed)
        })?;
        Rows::of(places).give(slf.py())
    }

    /// The start, corners and end of a shortest path for a disc; None if there is none.
    #[pyo3(signature = (start, end, radius, **_others))]
    fn shortest_path<'py>(
        &self,
        py: Python<'py>,
        start: Point,
        end: Point,
        radius: f32,
        _others: Option<Stray>,
    ) -> Given<'py> {
        self.detached(py, |core| core.engine().shortest_path(start.0, end.0, radius))?.give(py)
    }

    /// Every agent. Boids are not among them.
    #[getter]
    fn agents(slf: &Bound<'_, Self>) -> Bodies {
        Bodies::of(slf, Members::Agents)
    }
}
