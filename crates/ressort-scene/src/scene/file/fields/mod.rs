//! The sections of a scene file for force fields and water.

mod galaxy;
mod parts;

use super::{Reader, Table};
use crate::scene::Result;
use crate::scene::limits::MAX_BULK_SECTIONS;
use crate::scene::sliders::Target;
use parts::{Arrows, Thrust};
use ressort::{FieldMap, Handle, MutualGravity, Rect, UVec2, Water, WaterDef, World, Zone};

pub(super) const BUILT_IN: &[(&str, &str)] =
    built_in!["planets", "field", "orbits", "galaxy", "pool"];

/// Every particle feels each attractor and region, so their number multiplies the cost of a step.
const MAX_SOURCES: usize = 4096;
/// The columns of a field map that is given no size.
const USUAL_COLUMNS: f32 = 32.0;

pub(super) struct Sections<'a> {
    attractors: Vec<Table<'a>>,
    regions: Vec<Table<'a>>,
    waters: Vec<Table<'a>>,
    mutual_gravity: Option<Table<'a>>,
    galaxies: Vec<Table<'a>>,
    thrusts: Vec<Table<'a>>,
    field_map: Option<Table<'a>>,
}

impl<'a> Sections<'a> {
    pub fn take(root: &mut Table<'a>) -> Result<Self> {
        let sections = Self {
            attractors: root.tables("attractor")?,
            regions: root.tables("region")?,
            waters: root.few_tables("water", MAX_SOURCES)?,
            mutual_gravity: root.table("mutual_gravity")?,
            galaxies: root.few_tables("galaxy", MAX_BULK_SECTIONS)?,
            thrusts: root.tables("thrust")?,
            field_map: root.table("field_map")?,
        };
        match sections.attractors.iter().chain(&sections.regions).nth(MAX_SOURCES) {
            Some(table) => Err(table
                .error("", format!("attractors and regions are past the limit of {MAX_SOURCES}"))),
            None => Ok(sections),
        }
    }

    /// Comes before any body is placed, since tiles that are to be water are solid until then.
    pub fn flood(&mut self, reader: &mut Reader) -> Result<()> {
        self.waters.drain(..).try_for_each(|table| reader.water(table))
    }

    pub fn read(self, reader: &mut Reader) -> Result<()> {
        for table in self.attractors {
            reader.object(table, "strength", World::add_attractor)?;
        }
        self.regions.into_iter().try_for_each(|table| reader.region(table))?;
        self.mutual_gravity.into_iter().try_for_each(|table| reader.mutual_gravity(table))?;
        galaxy::read(self.galaxies, reader)?;
        self.thrusts.into_iter().try_for_each(|table| reader.thrust(table))?;
        self.field_map.into_iter().try_for_each(|table| reader.field_map(table))
    }
}

impl Reader<'_> {
    fn region(&mut self, mut table: Table) -> Result<()> {
        let name = super::name_in(&mut table)?;
        let id =
            self.scene.world.add_region(table.rest()?).map_err(|error| table.refused(error))?;
        self.name(&table, name, id.into())
    }

    /// A shape; or, with `tiles`, the cells that a picture's legend gives that name.
    fn water(&mut self, mut table: Table) -> Result<()> {
        let Some(name) = table.take::<String>("tiles")? else {
            return self.object(table, "shape", |world, def: WaterDef| world.add_water(def));
        };
        let (water, world): (Water, _) = (table.rest()?, &mut self.scene.world);
        let mut named = self.names.tiles.iter().filter(|(_, known)| **known == name).peekable();
        if named.peek().is_none() {
            return Err(table.error("tiles", format!("no tile of a legend has the name {name:?}")));
        }
        let mut zones = Vec::new();
        let flooded = named.try_for_each(|(&(map, value), _)| {
            zones.push(Zone::Tiles { map, value });
            // A zone keeps the shape and the colour that its legend gave it.
            if world.tiles(map)?.kind(value).role == ressort::Role::Zone {
                world.set_water(Zone::Tiles { map, value }, water)
            } else {
                world.flood_tiles(map, value, water)
            }
        });
        flooded.map_err(|error| table.refused(error))?;
        self.made(&table, Target::Waters(zones.into()));
        Ok(())
    }

    fn mutual_gravity(&mut self, mut table: Table) -> Result<()> {
        let masses: std::collections::BTreeMap<String, f32> =
            table.take("masses")?.unwrap_or_default();
        let gravity: MutualGravity = table.rest()?;
        self.scene.world.set_mutual_gravity(gravity).map_err(|error| table.refused(error))?;
        self.made(&table, Target::MutualGravity);
        masses.into_iter().try_for_each(|(name, mass)| {
            let id = self.particle_named(&table, "masses", &name)?;
            self.scene
                .world
                .set_gravitational_mass(id, mass)
                .map_err(|error| table.error("masses", error))
        })
    }

    fn particle_named(&self, table: &Table, key: &str, name: &str) -> Result<ressort::ParticleId> {
        match self.names.handles.get(name) {
            Some(&Handle::Particle(id)) => Ok(id),
            _ => Err(table.error(key, format!("no particle has the name {name:?}"))),
        }
    }

    fn thrust(&mut self, mut table: Table) -> Result<()> {
        let (body, force) = (self.named_body(&mut table)?, table.need::<f32>("force")?);
        Thrust::check(force).map_err(|cause| table.error("force", cause))?;
        let part = self.add_part(Thrust { body, force });
        self.made(&table, Target::Part(part));
        table.finish()
    }

    fn field_map(&mut self, mut table: Table) -> Result<()> {
        let area: Rect = table.need("area")?;
        let usual = (area.size * USUAL_COLUMNS / area.size.max_element())
            .round()
            .as_uvec2()
            .max(UVec2::ONE);
        let mut map = FieldMap::new(area, table.take("size")?.unwrap_or(usual))
            .map_err(|error| table.refused(error))?;
        if let Some(name) = table.take::<String>("body")? {
            map.subject = Some(self.particle_named(&table, "body", &name)?);
        }
        table.finish()?;
        self.add_part(Arrows::new(map));
        Ok(())
    }
}
