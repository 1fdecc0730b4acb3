//! The names that a scene gives to its objects and tiles, and what is reported under them.

use super::Scene;
use ressort::{Body, Census, Collider, Event, FlowMeter, Handle, TileMapId, Vec2, World, Zone};
use std::collections::{BTreeMap, HashMap};

/// The name of the player.
pub(super) const PLAYER: &str = "player";

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub handles: BTreeMap<String, Handle>,
    pub objects: HashMap<Handle, String>,
    pub tiles: BTreeMap<(TileMapId, i32), String>,
    pub measures: BTreeMap<String, Measure>,
}

/// Something that a scene asks to have measured of its agents.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// The flow across a line.
    Line(FlowMeter),
    /// The density in an area, and the time that it takes to empty.
    Area(Census),
}

impl Measure {
    /// Takes in the tick that has just run.
    pub fn record(&mut self, world: &World) {
        match self {
            Self::Line(meter) => world.measure_flow(meter),
            Self::Area(census) => world.take_census(census),
        }
    }
}

/// Where a named body or solid is, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tracked<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// Its centre.
    pub position: Vec2,
    /// Its velocity. A walker on a grid has none.
    pub velocity: Vec2,
    /// Whether it is a character that stands on something, or a particle at rest.
    pub on_floor: bool,
}

impl Scene {
    /// The object with this name.
    pub fn find(&self, name: &str) -> Option<Handle> {
        self.names.handles.get(name).copied()
    }

    /// Its measures by name, with nothing recorded yet.
    pub fn measures(&self) -> BTreeMap<String, Measure> {
        self.names.measures.clone()
    }

    /// The name of an object, if it has one.
    pub fn name_of_object(&self, handle: impl Into<Handle>) -> Option<&str> {
        let handle = handle.into();
        let is_player = self.player.is_some_and(|player| handle == player.into());
        self.names.objects.get(&handle).map(String::as_str).or(is_player.then_some(PLAYER))
    }

    /// The player, then the named solids, characters and particles in the order of their names.
    pub fn tracked(&self) -> impl Iterator<Item = Tracked<'_>> {
        let walker = self.state.walker.iter().map(|walker| Tracked {
            name: PLAYER,
            position: walker.rect().centre(),
            velocity: Vec2::ZERO,
            on_floor: false,
        });
        let player = self.player.and_then(|player| self.track(player.into(), PLAYER));
        let others = self.names.handles.iter().filter(|(name, _)| *name != PLAYER);
        let named = others.filter_map(|(name, &id)| self.track(id, name));
        walker.chain(player).chain(named)
    }

    fn track<'a>(&self, handle: Handle, name: &'a str) -> Option<Tracked<'a>> {
        let world = &self.world;
        let (position, velocity, on_floor) = match handle {
            Handle::Character(id) => {
                world.character(id).map(|it| (it.position(), it.velocity(), it.on_floor())).ok()?
            }
            Handle::Particle(id) => {
                world.particle(id).map(|it| (it.position(), it.velocity(), it.is_resting())).ok()?
            }
            Handle::Solid(id) => {
                let solid = world.solid(id).ok()?;
                (solid.position(), solid.last_move() * world.rate() as f32, false)
            }
            _ => return None,
        };
        Some(Tracked { name, position, velocity, on_floor })
    }

    /// The names of the objects and tiles that the player stood on, ran into or entered in the last
    /// step. A name may come more than once.
    pub fn touched(&self) -> impl Iterator<Item = &str> {
        let player = self.player.map(Body::from);
        let events = self.world.events().iter().filter(move |event| Some(event.body()) == player);
        let met = events.filter_map(|event| match *event {
            Event::Landed { hit, .. } | Event::Hit { hit, .. } => self.name_of(hit.collider),
            Event::Entered { zone: Zone::Shape(id), .. } => self.names.objects.get(&id.into()),
            Event::Entered { zone: Zone::Cell { map, column, row }, .. } => {
                self.name_of(Collider::Cell { map, cell: (column, row).into() })
            }
            Event::Entered { zone: Zone::Tiles { map, value }, .. } => {
                self.names.tiles.get(&(map, value))
            }
            _ => None,
        });
        let floor =
            self.player.and_then(|id| self.name_of(self.world.character(id).ok()?.floor()?));
        let found =
            self.state.walker.as_ref().and_then(|walker| self.names.tiles.get(&walker.found?));
        met.chain(floor).chain(found).map(String::as_str)
    }

    fn name_of(&self, collider: Collider) -> Option<&String> {
        let Names { objects, tiles, .. } = &*self.names;
        match collider {
            Collider::Cell { map, cell } => {
                tiles.get(&(map, self.world.tiles(map).ok()?.get(cell)))
            }
            Collider::Solid(id) => objects.get(&id.into()),
            Collider::Character(id) => objects.get(&id.into()),
            _ => None,
        }
    }
}
