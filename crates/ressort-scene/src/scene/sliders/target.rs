//! What each section of a scene file became, and how a number of it is changed as it runs.

use super::turn::{Miss, Outcome, Turn, fixed};
use crate::scene::parts::Part;
use crate::scene::state::State;
use ressort::{
    AgentDef, Body, CharacterDef, Handle, LinkKind, ParticleId, SoftId, SoftKind, TileMapId, World,
    Zone,
};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(in crate::scene) enum Target {
    World,
    MutualGravity,
    Walker,
    Object(Handle),
    /// A map, and the value of each character of its legend.
    Tiles(TileMapId, Arc<BTreeMap<char, i32>>),
    Particles(Arc<[ParticleId]>),
    /// Each agent with what it adds to `max_speed`, and the least that this may be.
    Agents(Arc<[(Body, f32)]>, f32),
    Waters(Arc<[Zone]>),
    /// One of the scene's parts.
    Part(usize),
    /// A soft body, and the part that drives it.
    Driven(SoftId, usize),
}

impl Target {
    pub fn visit(&self, world: &mut World, state: &mut State, turn: Turn) -> Outcome {
        match *self {
            Self::World if turn.first_key() == "gravity" => {
                turn.inward().on(world.gravity(), |it| world.set_gravity(it))
            }
            Self::World => fixed(),
            Self::MutualGravity => {
                turn.on(world.mutual_gravity(), |it| world.set_mutual_gravity(it))
            }
            Self::Walker => state.walker.as_mut().map_or(fixed(), |it| it.tune(world, turn)),
            Self::Object(handle) => object(world, handle, turn),
            Self::Tiles(id, ref legend) => tile(world, id, legend, turn),
            Self::Particles(ref ids) => matter(world, ids.iter().copied(), turn),
            Self::Agents(_, least) if is_speed(turn) && turn.to.is_some_and(|to| to < least) => {
                Err(format!("its speed_deviation needs a max_speed of {least} or more").into())
            }
            Self::Agents(ref all, _) => each(all.iter(), turn, |&it| agent(world, it, turn)),
            Self::Waters(ref zones) => each(zones.iter(), turn, |&zone| {
                turn.on(world.water(zone)?, |it| world.set_water(zone, it))
            }),
            Self::Part(index) => state.parts[index].tune(world, turn),
            Self::Driven(_, driver) if turn.first_key() == "controller" => {
                state.parts[driver].tune(world, turn.inward())
            }
            Self::Driven(id, _) => soft(world, id, turn),
        }
    }
}

/// Visits all that are still there, and tells of the first.
fn each<T>(all: impl Iterator<Item = T>, turn: Turn, visit: impl FnMut(T) -> Outcome) -> Outcome {
    let mut outcomes = all.map(visit);
    let first = outcomes.find(|it| !matches!(it, Err(Miss::Gone))).unwrap_or(Err(Miss::Gone));
    if turn.to.is_some() && !turn.is_trial {
        outcomes.for_each(drop);
    }
    first
}

fn object(world: &mut World, handle: Handle, turn: Turn) -> Outcome {
    match (handle, turn.first_key()) {
        (Handle::Character(id), _) => {
            let def = world.character(id)?.def();
            // What is left to the engine is read as it came out, and stays left to it.
            let in_effect = world.controller_in_effect(id)?.filter(|_| turn.to.is_none());
            let def = CharacterDef { controller: in_effect.or(def.controller), ..def };
            turn.on(def, |it| world.redefine_character(id, it))
        }
        (Handle::Particle(id), _) => {
            turn.on(world.particle(id)?.def(), |it| world.redefine_particle(id, it))
        }
        (Handle::Link(id), _) => turn.on(world.link(id)?.def(), |it| world.redefine_link(id, it)),
        (Handle::Emitter(id), _) => {
            turn.on(world.emitter(id)?, |it| world.redefine_emitter(id, it))
        }
        (Handle::Attractor(id), _) => {
            turn.on(world.attractor(id)?, |it| world.redefine_attractor(id, it))
        }
        (Handle::Region(id), _) => {
            turn.on(world.region(id)?.clone(), |it| world.redefine_region(id, it))
        }
        (Handle::Group(id), _) => {
            turn.on(world.group(id)?.clone(), |it| world.redefine_group(id, it))
        }
        // Boids keep the size that they were made with.
        (Handle::Flock(id), key) if key != "size" => {
            turn.on(world.flock(id)?.def(), |it| world.redefine_flock(id, it))
        }
        (Handle::Solid(id), "motion") => {
            let motion = world.solid(id)?.motion().clone();
            turn.inward().on(motion, |it| world.set_motion(id, it))
        }
        (Handle::Solid(id), "surface") => {
            let surface = world.solid(id)?.surface();
            turn.inward().on(surface, |it| world.set_surface(id, it))
        }
        (Handle::Zone(id), _) => {
            let zone = Zone::Shape(id);
            turn.on(world.water(zone)?, |it| world.set_water(zone, it))
        }
        (Handle::Soft(id), _) => soft(world, id, turn),
        _ => fixed(),
    }
}

fn tile(world: &mut World, id: TileMapId, legend: &BTreeMap<char, i32>, turn: Turn) -> Outcome {
    let symbol = turn.inward().first_key().parse().ok().filter(|_| turn.first_key() == "legend");
    let Some(&value) = symbol.and_then(|symbol| legend.get(&symbol)) else { return fixed() };
    let kind = world.tiles(id)?.kind(value);
    turn.inward().inward().on(kind, |it| world.set_tile_kind(id, value, it))
}

fn matter(world: &mut World, ids: impl Iterator<Item = ParticleId>, turn: Turn) -> Outcome {
    each(ids, turn, |id| {
        let mut def = world.particle(id)?.def();
        let found = turn.on_matter(&mut def)?;
        turn.to.map_or(Ok(()), |_| world.redefine_particle(id, def))?;
        Ok(found)
    })
}

fn soft(world: &mut World, id: SoftId, turn: Turn) -> Outcome {
    let body = world.soft_body(id)?;
    let is_threads = matches!(body.kind(), SoftKind::Rope | SoftKind::Bridge | SoftKind::Cloth);
    match turn.first_key() {
        "stiffness" => turn.inward().on(body.stiffness(), |stiffness: Option<f32>| {
            stiffness.map_or(Ok(()), |it| world.set_stiffness(id, it))
        }),
        "matter" => matter(world, body.particles().collect::<Vec<_>>().into_iter(), turn.inward()),
        "strength" | "damping" if is_threads => {
            let is_thread = |kind| !matches!(kind, LinkKind::Pin | LinkKind::Strut);
            let threads =
                body.links().filter(|&id| world.link(id).is_ok_and(|it| is_thread(it.def().kind)));
            let threads: Vec<_> = threads.collect();
            each(threads.into_iter(), turn, |link| object(world, link.into(), turn))
        }
        _ => fixed(),
    }
}

fn is_speed(turn: Turn) -> bool {
    turn.first_key() == "max_speed"
}

fn agent(world: &mut World, (body, extra_speed): (Body, f32), turn: Turn) -> Outcome {
    // These belong to its body, which keeps them.
    if ["position", "velocity", "radius", "mass", "mask"].contains(&turn.first_key()) {
        return fixed();
    }
    let extra = if is_speed(turn) { extra_speed } else { 0.0 };
    let old = world.agent_def(body)?;
    let mut written = serde_json::to_value(&old).map_err(|error| error.to_string())?;
    // A file does not give these through serde.
    written.as_object_mut().into_iter().for_each(|keys| {
        keys.retain(|key, _| key != "group" && key != "behaviours");
    });
    let turn = Turn { to: turn.to.map(|to| to + extra), ..turn };
    let mut found = turn.on_value(written, |new: AgentDef| {
        world.set_agent(body, AgentDef { group: old.group, behaviours: old.behaviours, ..new })
    })?;
    found.value = found.value.map(|value| value - extra);
    Ok(found)
}
