//! The sections of a scene file for agents, crowds and flocks. `docs/crowds.md` is their manual.

mod crowd;
mod flock;
mod parts;
mod scatter;

use super::{Reader, Table, name_in};
use crate::scene::Result;
use crate::scene::limits::MAX_BULK_SECTIONS;
use crate::scene::names::Measure;
use ressort::{Body, Census, FlowMeter, Handle, Target, Vec2};
use serde::{Deserialize, Serialize};

pub(super) const BUILT_IN: &[(&str, &str)] =
    built_in!["seek", "crossing", "flock", "murmuration", "evacuation"];

pub(super) struct Sections<'a> {
    groups: Vec<Table<'a>>,
    agents: Vec<Table<'a>>,
    crowds: Vec<Table<'a>>,
    flocks: Vec<Table<'a>>,
    measures: Vec<Table<'a>>,
}

impl<'a> Sections<'a> {
    pub fn take(root: &mut Table<'a>) -> Result<Self> {
        Ok(Self {
            groups: root.few_tables("group", MAX_BULK_SECTIONS)?,
            agents: root.tables("agent")?,
            crowds: root.few_tables("crowd", MAX_BULK_SECTIONS)?,
            flocks: root.few_tables("flock", MAX_BULK_SECTIONS)?,
            measures: root.few_tables("measure", MAX_BULK_SECTIONS)?,
        })
    }

    pub fn read(self, reader: &mut Reader) -> Result<()> {
        self.groups.into_iter().try_for_each(|table| reader.group(table))?;
        reader.agents(self.agents)?;
        reader.crowds(self.crowds)?;
        reader.flocks(self.flocks)?;
        self.measures.into_iter().try_for_each(|table| reader.measure(table))
    }
}

/// Something to head for or away from, as a file writes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a name, or a point such as [10, 20]")]
enum Reference {
    Name(String),
    Point(Vec2),
}

impl Reader<'_> {
    pub(super) fn body_named(&self, table: &Table, key: &str, name: &str) -> Result<Body> {
        match self.names.handles.get(name) {
            Some(&Handle::Character(id)) => Ok(id.into()),
            Some(&Handle::Particle(id)) => Ok(id.into()),
            _ => Err(table.error(key, format!("no character or particle has the name {name:?}"))),
        }
    }

    fn target(&self, table: &Table, reference: Reference) -> Result<Target> {
        match reference {
            Reference::Point(point) => Ok(point.into()),
            Reference::Name(name) => self.body_named(table, "", &name).map(Target::from),
        }
    }

    fn measure(&mut self, mut table: Table) -> Result<()> {
        let name = name_in(&mut table)?.ok_or_else(|| table.missing("name"))?;
        let measure = match (table.take::<[Vec2; 2]>("line")?, table.take("area")?) {
            (Some([a, b]), None) => FlowMeter::new(a, b).map(Measure::Line),
            (None, Some(area)) => Census::new(area).map(Measure::Area),
            _ => return Err(table.error("line", "a measure needs `line` or `area`, and not both")),
        };
        let measure = measure.map_err(|error| table.refused(error))?;
        if let Measure::Line(meter) = &measure {
            self.add_part(parts::Tape(meter.line()));
        }
        match self.names.measures.insert(name.clone(), measure) {
            Some(_) => Err(table.error("name", format!("the name {name:?} is taken"))),
            None => table.finish(),
        }
    }
}
