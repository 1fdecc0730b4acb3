//! The sections of a scene file for links and soft bodies.

mod play;

use super::{Reader, Table, name_in, spend};
use crate::scene::Result;
use crate::scene::controls::Button;
use crate::scene::sliders::Target;
use crate::scene::tools::Hand;
use play::{Driver, Tuner};
use ressort::{
    Anchor, BlobController, Color, Handle, LinkDef, MAX_MAGNITUDE, ParticleDef, RopeDef, ShapedDef,
    SoftId, UVec2, Vec2, World,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) const BUILT_IN: &[(&str, &str)] =
    built_in!["springs", "lattice", "gish", "cloth", "bridge", "sand"];

/// The particles that a scene may have once these sections are read.
const MAX_PARTICLES: u64 = 1 << 20;

/// An end of a link.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a name, a point such as [0, 1], or { on = \"name\", … }")]
enum End {
    Point(Vec2),
    Name(String),
    On(On),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct On {
    on: String,
    /// From the centre of a solid or a character.
    offset: Option<Vec2>,
    /// Which of a soft body's particles.
    particle: Option<usize>,
}

type Read = fn(&mut Reader, Table) -> Result<()>;

/// In the order in which they are read: what can be tied to comes first.
const SECTIONS: [(&str, Read); 8] = [
    ("grains", |reader, table| reader.grains(table)),
    ("blob", |reader, table| reader.soft_body(table, "position", World::add_blob)),
    ("lattice", |reader, table| reader.soft_body(table, "position", World::add_lattice)),
    ("shaped", |reader, table| {
        reader.soft_body(table, "shape", |it, def: ShapedDef| it.add_shaped(def))
    }),
    ("cloth", |reader, table| reader.soft_body(table, "position", World::add_cloth)),
    ("bridge", |reader, table| reader.row(table, |it, a, b, def| it.add_bridge(a, b, def))),
    ("rope", |reader, table| reader.row(table, |it, a, b, def| it.add_rope(a, b, def))),
    ("link", |reader, table| reader.link(table)),
];

pub(super) struct Sections<'a> {
    tables: Vec<(Table<'a>, Read)>,
    hand: Option<Table<'a>>,
}

impl<'a> Sections<'a> {
    pub fn take(root: &mut Table<'a>) -> Result<Self> {
        let mut tables = Vec::new();
        for (key, read) in SECTIONS {
            tables.extend(root.tables(key)?.into_iter().map(|table| (table, read)));
        }
        Ok(Self { tables, hand: root.table("hand")? })
    }

    pub fn read(self, reader: &mut Reader) -> Result<()> {
        for (table, read) in self.tables {
            let (place, before) = (table.clone(), reader.scene.world.particles().len());
            reader.check_room(&place, stated_points(&place))?;
            read(reader, table)?;
            reader.check_room(&place, 0)?;
            let added = reader.scene.world.particles().len() - before;
            spend(&mut reader.budget.particles, added as u64, &place, "points")?;
        }
        self.hand.into_iter().try_for_each(|table| reader.hand(table))
    }
}

/// About how many particles a soft body will have, so that it can be refused before it is built.
/// What no one body may have is left for the engine to refuse.
fn stated_points(table: &Table) -> u64 {
    let grid = table.clone().take::<UVec2>("points").ok().flatten();
    let row = table.clone().take::<u64>("links").ok().flatten();
    let points = grid.map(|grid| u64::from(grid.x) * u64::from(grid.y)).or(row);
    points.filter(|&points| points <= MAX_PARTICLES).unwrap_or(0)
}

fn positive(table: &Table, key: &str, value: f32) -> Result<f32> {
    match value > 0.0 && value <= MAX_MAGNITUDE {
        true => Ok(value),
        false => {
            Err(table.error(key, format!("{}: {key} must be above zero, and finite", table.title)))
        }
    }
}

impl Reader<'_> {
    fn check_room(&self, table: &Table, more: u64) -> Result<()> {
        if self.scene.world.particles().len() as u64 + more > MAX_PARTICLES {
            let cause = format!(
                "{} takes the scene past the limit of {MAX_PARTICLES} particles",
                table.title
            );
            return Err(table.error("points", cause));
        }
        Ok(())
    }

    fn soft_body<Def: DeserializeOwned + Serialize>(
        &mut self,
        mut table: Table,
        needed: &str,
        add: impl FnOnce(&mut World, Def) -> ressort::Result<SoftId>,
    ) -> Result<()> {
        let (drive, range) = (
            table.take::<BlobController>("controller")?,
            table.take::<[f32; 2]>("stiffness_range")?,
        );
        let (place, mut made) = (table.clone(), None);
        self.object(table, needed, |world, def| add(world, def).inspect(|&id| made = Some(id)))?;
        let Some(body) = made else { return Ok(()) };
        if let Some(controller) = drive {
            let set = self.scene.world.set_blob_controller(body, controller);
            set.map_err(|error| place.error("controller", error))?;
            let driver = self.add_part(Driver { body, controller });
            self.made(&place, Target::Driven(body, driver));
        }
        if let Some(range) = range {
            let [least, most] = range.map(|it| positive(&place, "stiffness_range", it));
            let (least, most) = (least?, most?);
            self.add_part(Tuner { body, least: least.min(most), most: most.max(least) });
        }
        Ok(())
    }

    fn anchor(&mut self, table: &mut Table, key: &'static str) -> Result<Anchor> {
        let On { on, offset, particle } = match table.need(key)? {
            End::Point(point) => return Ok(point.into()),
            End::Name(on) => On { on, offset: None, particle: None },
            End::On(on) => on,
        };
        let anchor = match (self.names.handles.get(&on), offset, particle) {
            (Some(&Handle::Particle(id)), None, None) => Some(id.into()),
            (Some(&Handle::Solid(id)), _, None) => {
                Some(Anchor::Solid(id, offset.unwrap_or_default()))
            }
            (Some(&Handle::Character(id)), _, None) => {
                Some(Anchor::Character(id, offset.unwrap_or_default()))
            }
            (Some(&Handle::Soft(id)), None, Some(rank)) => {
                let body = self.scene.world.soft_body(id).ok();
                let list = || body.iter().flat_map(|body| body.particles()).collect();
                self.members.entry(id).or_insert_with(list).get(rank).copied().map(Anchor::from)
            }
            (None, ..) => {
                return Err(table.error(key, format!("nothing before this has the name {on:?}")));
            }
            _ => None,
        };
        let rule = "a particle, a solid or a character with any `offset`, or one `particle` of a soft body";
        anchor.ok_or_else(|| table.error(key, format!("{key} must be {rule}")))
    }

    fn row(
        &mut self,
        mut table: Table,
        add: impl FnOnce(&mut World, Anchor, Anchor, RopeDef) -> ressort::Result<SoftId>,
    ) -> Result<()> {
        let (a, b) = (self.anchor(&mut table, "a")?, self.anchor(&mut table, "b")?);
        self.object(table, "a", |world, def| add(world, a, b, def))
    }

    fn link(&mut self, mut table: Table) -> Result<()> {
        let (a, b) = (self.anchor(&mut table, "a")?, self.anchor(&mut table, "b")?);
        self.object(table, "a", |world, def: LinkDef| world.add_link(a, b, def))
    }

    /// A block of particles in staggered rows.
    fn grains(&mut self, mut table: Table) -> Result<()> {
        if name_in(&mut table)?.is_some() {
            return Err(table.error("name", "grains cannot have a name"));
        }
        let (points, centre): (UVec2, Vec2) = (table.need("points")?, table.need("position")?);
        let colors: Vec<Color> = table.take("colors")?.unwrap_or_default();
        let (spacing, variety) = (table.take("spacing")?, table.take("variety")?.unwrap_or(0.2f32));
        let grain: ParticleDef = table.rest()?;
        let spacing = positive(&table, "spacing", spacing.unwrap_or(2.05 * grain.radius.abs()))?;
        if !(0.0..1.0).contains(&variety) {
            return Err(table.error("variety", "grains: variety must be from 0 to under 1"));
        }
        let count = u64::from(points.x) * u64::from(points.y);
        self.check_room(&table, count)?;
        let grains = (0..count as u32).map(|number| {
            let (x, y) = (number % points.x, number / points.x);
            let place =
                Vec2::new(x as f32 + 0.5 * (y % 2) as f32, y as f32) - 0.5 * (points - 1).as_vec2();
            // Multiples of the golden ratio spread evenly, and never fall into a pattern.
            let share = (number.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
            let band = y as usize * colors.len() / points.y as usize;
            ParticleDef {
                position: centre + place * spacing,
                radius: grain.radius * (1.0 - variety * share),
                color: colors.get(band).copied().or(grain.color),
                ..grain
            }
        });
        let added = self.scene.world.add_particles(grains).map_err(|error| table.refused(error))?;
        let target = Target::Particles(added.into());
        self.made(&table, target);
        Ok(())
    }

    fn hand(&mut self, mut table: Table) -> Result<()> {
        let grab = table.take("grab")?.unwrap_or(Button::LeftClick);
        let cut = table.take("cut")?.unwrap_or(Button::RightClick);
        let reach = table.take("reach")?.unwrap_or(Hand::usual_reach(self.scene.bounds().size));
        let reach = positive(&table, "reach", reach)?;
        self.add_part(Hand::new(grab, cut, reach));
        table.finish()
    }
}
