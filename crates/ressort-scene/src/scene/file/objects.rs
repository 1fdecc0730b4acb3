//! The sections of a scene file that each add one object, or a spray of them.

use super::picture::{Legend, START};
use super::table::Table;
use super::{Reader, name_in, spend};
use crate::scene::Result;
use crate::scene::names::PLAYER;
use crate::scene::player::{Spawn, controller_for, room_for};
use crate::scene::sliders::Target;
use crate::scene::spray::{Spray, Spread};
use ressort::{CharacterDef, Handle, ParticleDef, Room, SolidDef, Vec2, World, ZoneDef};
use serde::Serialize;
use serde::de::DeserializeOwned;

impl Reader<'_> {
    /// Adds an object whose table is a name and one of the engine's definitions. `needed` is the
    /// key whose default would only hide a mistake.
    pub(super) fn object<Def: DeserializeOwned + Serialize, Id: Into<Handle>>(
        &mut self,
        mut table: Table,
        needed: &str,
        add: impl FnOnce(&mut World, Def) -> ressort::Result<Id>,
    ) -> Result<()> {
        let (name, def) = (name_in(&mut table)?, table.rest()?);
        if !table.has(needed) {
            return Err(table.missing(needed));
        }
        let id = add(&mut self.scene.world, def).map_err(|error| table.refused(error))?;
        self.name(&table, name, id.into())
    }

    pub(super) fn name(
        &mut self,
        table: &Table,
        name: Option<String>,
        handle: Handle,
    ) -> Result<()> {
        self.made(table, Target::Object(handle));
        let Some(name) = name else { return Ok(()) };
        if name == PLAYER || self.names.handles.insert(name.clone(), handle).is_some() {
            return Err(table.error("name", format!("the name {name:?} is taken")));
        }
        self.ranks.insert(name.clone(), (table.title.to_owned(), table.rank));
        self.names.objects.insert(handle, name);
        Ok(())
    }

    pub(super) fn solid(&mut self, table: Table) -> Result<()> {
        self.object(table, "shape", |world, def: SolidDef| world.add_solid(def))
    }

    pub(super) fn zone(&mut self, table: Table) -> Result<()> {
        self.object(table, "shape", |world, def: ZoneDef| world.add_zone(def))
    }

    pub(super) fn character(&mut self, table: Table) -> Result<()> {
        self.object(table, "shape", |world, def: CharacterDef| world.add_character(def))
    }

    pub(super) fn particle(&mut self, table: Table) -> Result<()> {
        spend(&mut self.budget.particles, 1, &table, "position")?;
        self.object(table, "position", World::add_particle)
    }

    pub(super) fn tiles(&mut self, mut table: Table) -> Result<()> {
        let name = name_in(&mut table)?;
        let legend = Legend::read(&mut table, |_, _| Ok(()))?;
        let picture = legend.picture(&mut table, self.scene.is_y_up(), &mut self.budget)?;
        let mut map = picture.map;
        map.origin = table.take("origin")?.unwrap_or(map.origin);
        map.layers = table.take("layers")?.unwrap_or(map.layers);
        table.finish()?;
        let id = self.scene.world.add_tiles(map).map_err(|error| table.refused(error))?;
        if let (Some(cell), Ok(map)) = (picture.start, self.scene.world.tiles(id))
            && self.start.replace(map.cell_rect(cell)).is_some()
        {
            return Err(table.error("picture", format!("another picture has the start {START:?}")));
        }
        legend.name_tiles(id, &mut self.names);
        self.name(&table, name, id.into())?;
        self.made(&table, Target::Tiles(id, legend.values.into()));
        Ok(())
    }

    /// A start in a picture or a level is enough to give a scene a player.
    pub(super) fn player(&mut self, table: Option<Table>, root: &Table) -> Result<()> {
        let (mut def, mut size) = (CharacterDef::default(), None::<Vec2>);
        let spawn = self.start.map(Spawn::Cell).or(self.level.as_deref().map(Spawn::Level));
        let table = match table {
            Some(table) if self.scene.state.walker.is_some() => {
                return Err(table.error("", "a scene with a [grid] has its walker as the player"));
            }
            Some(mut table) => {
                (size, def) = (table.take("size")?, table.rest()?);
                table
            }
            None if spawn.is_some() && self.scene.state.walker.is_none() => root.clone(),
            None => return Ok(()),
        };
        let world = &mut self.scene.world;
        match (table.has("shape"), spawn) {
            (true, _) if size.is_some() => {
                return Err(table.error("size", "give `size` or `shape`, not both"));
            }
            (true, _) => {}
            (false, Some(spawn)) => {
                let no_room = || table.error("size", "there is no free place for the player");
                def.shape = spawn.place(world.gravity(), size).ok_or_else(no_room)?.into();
            }
            (false, None) => {
                let cause =
                    format!("player needs the key `shape`, a level, or a {START:?} in a picture");
                return Err(table.error("", cause));
            }
        }
        def.controller.get_or_insert_with(|| controller_for(world));
        let id = world.add_character(def).map_err(|error| table.refused(error))?;
        self.names.handles.insert(PLAYER.to_owned(), id.into());
        self.made.note(PLAYER, 0, Target::Object(id.into()));
        self.scene.player = Some(id);
        Ok(())
    }

    pub(super) fn room(&mut self, mut table: Table) -> Result<()> {
        let level = self.level.as_deref().zip(self.scene.player_rect());
        let suited = level.map(|(level, player)| room_for(level, player));
        let terrain =
            self.scene.world.bounds().into_iter().chain(suited).reduce(|a, b| a.union(&b));
        let bounds = table.take("bounds")?.or(terrain).ok_or_else(|| table.missing("bounds"))?;
        let (x, y) = (table.take("x")?.unwrap_or_default(), table.take("y")?.unwrap_or_default());
        table.finish()?;
        self.scene.world.set_room(Room { bounds, x, y }).map_err(|error| table.refused(error))
    }

    /// All are read before any is placed, so that too many particles are refused at once.
    pub(super) fn sprays(&mut self, tables: Vec<Table>) -> Result<()> {
        let mut sprays = Vec::new();
        for (number, mut table) in (1..).zip(tables) {
            let usual_radius = Spread::Exactly(ParticleDef::default().radius);
            // Drawn at random, they may overlap.
            let solid = table.take("solid")?.unwrap_or(false);
            let spray = Spray {
                count: table.need("count")?,
                seed: table.take("seed")?.unwrap_or(number),
                area: table.take("area")?.unwrap_or_else(|| self.scene.bounds()),
                radius: table.take("radius")?.unwrap_or(usual_radius),
                speed: table.take("speed")?.unwrap_or(Spread::Exactly(0.0)),
                direction: table.take("direction")?.unwrap_or(Spray::ANY_DIRECTION),
                colors: table.take("colors")?.unwrap_or_default(),
                particle: ParticleDef { solid, ..table.rest()? },
            };
            if table.has("position") {
                return Err(table.error("position", "a spray has an `area`, and no `position`"));
            }
            spend(&mut self.budget.particles, spray.count, &table, "count")?;
            sprays.push((spray, table));
        }
        for (spray, table) in sprays {
            let added =
                spray.add_to(&mut self.scene.world).map_err(|error| table.refused(error))?;
            self.made(&table, Target::Particles(added));
        }
        Ok(())
    }
}
