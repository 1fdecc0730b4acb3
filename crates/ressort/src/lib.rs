//! A deterministic 2D game physics engine.
//!
//! ```
//! use ressort::{CharacterDef, Input, Platformer, Rect, TileMapDef, World, WorldDef};
//!
//! let mut world = World::new(WorldDef::with_gravity((0.0, 900.0)))?;
//! world.add_tiles(TileMapDef::from_text(&["#......#", "#......#", "########"], (16.0, 16.0))?)?;
//! let hero = CharacterDef::new(Rect::new(20.0, 0.0, 12.0, 14.0));
//! let hero = world.add_character(hero.with_controller(Platformer::default()))?;
//!
//! world.set_input(hero, Input { x: 1.0, ..Input::default() })?;
//! world.steps(120);
//!
//! let hero = world.character(hero)?;
//! assert!(hero.on_floor() && hero.on_wall());
//! assert_eq!(hero.rect(), Rect::new(100.0, 18.0, 12.0, 14.0));
//! # Ok::<(), ressort::Error>(())
//! ```
//!
//! Each object is made from a definition with defaults, and is named from then on by a handle.
//!
//! | For | Start at |
//! |---|---|
//! | The loop | [`World::advance`], [`Event`], [`World::draw`], [`Camera`] |
//! | Terrain | [`TileMapDef`], [`SolidDef`], [`ZoneDef`], [`World::cast_ray`] |
//! | Characters | [`CharacterDef`], [`Platformer`], [`TopDown`], [`World::move_character`] |
//! | Particles and soft bodies | [`ParticleDef`], [`LinkDef`], [`RopeDef`], [`ClothDef`], [`BlobDef`] |
//! | Fields and water | [`AttractorDef`], [`RegionDef`], [`MutualGravity`], [`Water`] |
//! | Crowds | [`AgentDef`], [`GroupDef`], [`FlockDef`] |
//! | Rollback and saved games | [`Snapshot`], [`World::state_hash`] |
//! | With no world | [`geometry`], [`PairFinder`], [`GridWalker`] |
//!
//! The crate `ressort-scene` loads Tiled and LDtk levels. Have your game optimise its dependencies
//! in debug builds too, with `opt-level = 2` under `[profile.dev.package."*"]`.
//!
//! | Feature | Default | Effect |
//! |---|---|---|
//! | `threads` | On | Large worlds use every core, except on wasm. See [`Workers`]. |
//! | `serde` | On | [`World::state_hash`], [`Snapshot::to_bytes`] and `from_bytes`, and serde for definitions, handles and events. The crate builds faster without it; `ressort-scene` needs it. |
//! | `mint` | Off | Vectors convert to and from those of `mint`. |

#![cfg_attr(not(feature = "serde"), allow(dead_code, reason = "the checks of a loaded state"))]

mod camera;
mod character;
mod clock;
mod draw;
mod emitter;
mod error;
mod event;
mod field;
pub mod geometry;
mod grid;
mod handle;
mod lists;
mod parallel;
mod particle;
mod report;
mod saving;
mod scalar;
mod setting;
mod sorting;
mod spatial;
mod steering;
mod terrain;
mod world;

pub use camera::Camera;
pub use character::{
    Character, CharacterDef, Controller, Input, Move, Platformer, Response, TopDown,
};
pub use draw::{Color, DrawLayer, DrawList};
pub use emitter::EmitterDef;
pub use error::{Error, MAX_MAGNITUDE, Result};
pub use event::{Event, Hit, Side, Zone};
pub use field::*;
pub use geometry::{Rect, Shape};
pub use glam::{IVec2, UVec2, Vec2};
pub use grid::{Found, Grid, GridObject, GridStep, GridWalker, Matrix, Outcome, SparseGrid};
pub use handle::{
    AttractorId, Body, CharacterId, Collider, EmitterId, FlockId, GroupId, Handle, LinkId,
    ParticleId, RegionId, SoftId, SolidId, TileMapId, ZoneId,
};
pub use parallel::Workers;
pub use particle::*;
pub use spatial::PairFinder;
pub use steering::*;
pub use terrain::{
    Edge, Fixture, Motion, Repeat, Role, Room, SolidDef, Surface, TileKind, TileMap, TileMapDef,
    TileValues, ZoneDef,
};
pub use world::{Filter, Snapshot, Trail, World, WorldDef};
