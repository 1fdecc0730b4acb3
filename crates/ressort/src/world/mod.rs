//! The world: it holds the stores, and its step calls them in order.
//!
//! No store knows another. Each file here gives [`World`] the calls of one subject, and carries plain
//! data between stores; `step` has the order of a tick. All that the future depends on is in
//! `State`, so a snapshot is a clone of it.

mod agents;
mod aim;
mod bodies;
#[cfg(feature = "serde")]
mod bytes;
mod characters;
mod emitters;
mod fields;
#[cfg(feature = "serde")]
mod hash;
mod particles;
mod paths;
mod queries;
mod snapshot;
mod soft;
mod step;
mod stopwatch;
mod strays;
mod terrain;

pub use paths::Trail;
pub use queries::Filter;
pub use snapshot::Snapshot;

use crate::character::Characters;
use crate::clock::Clock;
use crate::draw::DrawList;
use crate::emitter::Emitters;
use crate::error::{Check, Result};
use crate::event::Event;
use crate::field::Fields;
use crate::geometry::{Bounds, Rect};
use crate::handle::{Handle, Lineage};
use crate::parallel::Workers;
use crate::particle::{Anchor, ParticleDef, Particles};
use crate::report::Reports;
use crate::setting::Setting;
use crate::steering::Agents;
use crate::terrain::{Occupancy, Terrain};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

const CHECK: Check = Check("world");

/// A world's settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct WorldDef {
    /// The acceleration of everything that falls. None by default: the world is seen from above.
    pub gravity: Vec2,
    /// Ticks a second, from 0.001 to 10,000. 60 by default.
    pub rate: f64,
    /// Which way floors face. By default against gravity, or toward −y if there is none. Set it if
    /// you apply gravity yourself, so that characters still keep to slopes.
    pub up: Option<Vec2>,
}

impl Default for WorldDef {
    fn default() -> Self {
        Self { gravity: Vec2::ZERO, rate: 60.0, up: None }
    }
}

impl WorldDef {
    /// This gravity, at 60 ticks a second.
    pub fn with_gravity(gravity: impl Into<Vec2>) -> Self {
        Self { gravity: gravity.into(), ..Self::default() }
    }

    fn setting(&self) -> Result<Setting> {
        CHECK.vector("gravity", self.gravity)?;
        CHECK.within("rate", self.rate as f32, 0.001, 10_000.0)?;
        CHECK.vector("up", self.up.unwrap_or_default())?;
        CHECK.that("up", self.up != Some(Vec2::ZERO), "must not be zero")?;
        Ok(Setting::new(self.gravity, self.up, self.rate))
    }
}

/// Everything that the future of a world depends on.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct State {
    ticks: u64,
    setting: Setting,
    terrain: Terrain,
    characters: Characters,
    particles: Particles,
    emitters: Emitters<ParticleDef>,
    fields: Fields,
    agents: Agents,
    occupancy: Occupancy,
    strays: strays::Strays,
}

/// Terrain, and the bodies that move in it.
///
/// A call that is refused returns an [`Error`](crate::Error) and changes nothing.
#[derive(Clone, Debug)]
pub struct World {
    state: State,
    lineage: Lineage,
    clock: Clock,
    workers: Workers,
    /// Between steps, the events that the next one will return.
    reports: Reports,
    events: Vec<Event>,
    stopwatch: stopwatch::Stopwatch,
}

impl State {
    fn empty(setting: Setting) -> Self {
        let (terrain, characters, particles, emitters, fields, agents, occupancy, strays) =
            Default::default();
        Self {
            ticks: 0,
            setting,
            terrain,
            characters,
            particles,
            emitters,
            fields,
            agents,
            occupancy,
            strays,
        }
    }
}

impl World {
    /// An empty world.
    pub fn new(def: WorldDef) -> Result<Self> {
        Ok(Self::of(State::empty(def.setting()?)))
    }

    fn of(state: State) -> Self {
        let (clock, workers, reports, events, stopwatch) = Default::default();
        Self { state, lineage: Lineage::new(), clock, workers, reports, events, stopwatch }
    }

    /// Chooses the threads and the SIMD level. They change the speed, and nothing else.
    pub fn set_workers(&mut self, workers: Workers) {
        self.workers = workers;
    }

    /// The acceleration of everything that falls.
    pub fn gravity(&self) -> Vec2 {
        self.state.setting.gravity.as_vec2()
    }

    /// Changes gravity, and with it which way is up, unless that was chosen.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let State { setting, terrain, characters, .. } = &mut self.state;
        let def = WorldDef { gravity: gravity.into(), rate: setting.rate, up: setting.chosen_up };
        // A slider sets it in every frame, and a change wakes everything.
        if std::mem::replace(setting, def.setting()?) != *setting {
            characters.retune(setting);
            terrain.mark_changed(Bounds::EVERYWHERE);
        }
        Ok(())
    }

    /// The direction that floors face.
    pub fn up(&self) -> Vec2 {
        self.state.setting.up.as_vec2()
    }

    /// Ticks a second.
    pub fn rate(&self) -> f64 {
        self.state.setting.rate
    }

    /// The ticks that have been run.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// Whether the handle names something that is in this world now.
    pub fn contains(&self, handle: impl Into<Handle>) -> bool {
        match handle.into() {
            Handle::TileMap(id) => self.tiles(id).is_ok(),
            Handle::Solid(id) => self.solid(id).is_ok(),
            Handle::Zone(id) => self.zone(id).is_ok(),
            Handle::Character(id) => self.character(id).is_ok(),
            Handle::Particle(id) => self.particle(id).is_ok(),
            Handle::Emitter(id) => self.emitter(id).is_ok(),
            Handle::Link(id) => self.has_link(id),
            Handle::Soft(id) => self.has_soft(id),
            Handle::Attractor(id) => self.has_attractor(id),
            Handle::Region(id) => self.has_region(id),
            Handle::Group(id) => self.has_group(id),
            Handle::Flock(id) => self.has_flock(id),
        }
    }

    /// Takes something out of the world. Its handle goes stale, and never names anything else.
    pub fn remove(&mut self, handle: impl Into<Handle>) -> Result<()> {
        let (lineage, terrain) = (&self.lineage, &mut self.state.terrain);
        let vacated = match handle.into() {
            Handle::TileMap(id) => terrain.maps.remove(lineage.check(id)?)?,
            Handle::Solid(id) => {
                let vacated = terrain.solids.remove(lineage.check(id)?)?;
                let on_it = |it| matches!(it, Anchor::Solid(solid, _) if solid == id);
                self.state.particles.drop_anchors(on_it);
                vacated
            }
            Handle::Zone(id) => terrain.zones.remove(lineage.check(id)?)?,
            Handle::Character(id) => return self.remove_body(id.into()),
            Handle::Particle(id) => return self.remove_body(id.into()),
            Handle::Emitter(id) => return self.state.emitters.remove(lineage.check(id)?),
            Handle::Link(id) => return self.remove_link(id),
            Handle::Soft(id) => return self.remove_soft(id),
            Handle::Attractor(id) => return self.remove_attractor(id),
            Handle::Region(id) => return self.remove_region(id),
            Handle::Group(id) => return self.remove_group(id),
            Handle::Flock(id) => return self.remove_flock(id),
        };
        terrain.mark_changed(vacated);
        Ok(())
    }

    /// The least box that holds all the terrain, or all the bodies if there is none.
    pub fn bounds(&self) -> Option<Rect> {
        let characters = self.characters().map(|(_, character)| character.rect());
        let particles = self
            .particles()
            .map(|(_, p)| Rect::from_centre(p.position(), Vec2::splat(2.0 * p.radius())));
        let terrain = Some(self.state.terrain.bounds()).filter(|bounds| *bounds != Bounds::EMPTY);
        terrain
            .map(Bounds::to_rect)
            .or_else(|| characters.chain(particles).reduce(|all, one| all.union(&one)))
    }

    /// Fills `list` with what is in `view`, or with everything, placed by [`blend`](Self::blend).
    pub fn draw(&self, list: &mut DrawList, view: Option<Rect>) {
        let (view, blend) = (view.map_or(Bounds::EVERYWHERE, Bounds::from), self.blend());
        list.clear();
        self.state.terrain.draw(list, &view, blend);
        self.draw_fields(list, &view, blend);
        self.draw_agents(list, &view, blend);
        self.draw_particles(list, &view, blend);
        for character in self.state.characters.all() {
            character.draw(&mut list.characters, &view, blend);
        }
    }
}
