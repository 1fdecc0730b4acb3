//! `[[group]]`, `[[agent]]` and `[[crowd]]`.

use super::parts::{Beacon, Led};
use super::{Reader, Reference, Table, name_in};
use crate::allowance::Allowance;
use crate::scene::Result;
use crate::scene::file::spend;
use crate::scene::scatter::{APART, Scatter};
use crate::scene::sliders::Target;
use ressort::{AgentDef, Behaviour, Body, GroupDef, Handle, Weighted};
use serde::{Deserialize, Serialize};

/// Agents in all of a scene's crowds.
const MAX_IN_CROWDS: u64 = 1_000_000;
/// Behaviours of one agent, and points in the path of a crowd, each of whom has a copy.
const MAX_BEHAVIOURS: usize = 16;
const MAX_CROWD_WAYPOINTS: usize = 64;
/// As a share of `max_speed`.
const MOST_DEVIATION: f32 = 0.3;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Preset {
    Pedestrian,
}

impl Reader<'_> {
    pub(super) fn group(&mut self, mut table: Table) -> Result<()> {
        let name = name_in(&mut table)?.ok_or_else(|| table.missing("name"))?;
        let button = table.take("button")?;
        let id = self.scene.world.add_group(table.rest::<GroupDef>()?);
        let id = id.map_err(|error| table.refused(error))?;
        self.add_part(Beacon { led: Led::Group(id), button });
        self.name(&table, Some(name), id.into())
    }

    /// All are added before any is given its behaviours, so that two can name each other.
    pub(super) fn agents(&mut self, tables: Vec<Table>) -> Result<()> {
        let mut added = Vec::new();
        for mut table in tables {
            let (name, button) = (name_in(&mut table)?, table.take("button")?);
            let (body, behaviours) =
                (table.take::<String>("body")?, table.few_tables("behaviours", MAX_BEHAVIOURS)?);
            let def = self.agent_def(&mut table)?;
            let body = match (body, table.has("position")) {
                (None, true) => self.scene.world.add_agent(def).map(Body::from),
                (Some(body), false) => {
                    let body = self.body_named(&table, "body", &body)?;
                    self.scene.world.set_agent(body, def).map(|()| body)
                }
                _ => {
                    return Err(
                        table.error("body", "an agent needs `position` or `body`, and not both")
                    );
                }
            };
            let body = body.map_err(|error| table.refused(error))?;
            if button.is_some() {
                self.add_part(Beacon { led: Led::Agent(body), button });
            }
            self.name(&table, name, body.into())?;
            self.made(&table, Target::Agents([(body, 0.0)].into(), 0.0));
            added.push((body, behaviours, table));
        }
        added.into_iter().try_for_each(|(body, behaviours, table)| {
            let behaviours = self.behaviours(behaviours)?;
            self.scene.world.set_behaviours(body, behaviours).map_err(|error| table.refused(error))
        })
    }

    /// All are read before any is placed, so that too many agents are refused at once.
    pub(super) fn crowds(&mut self, tables: Vec<Table>) -> Result<()> {
        let (mut crowds, mut room) =
            (Vec::new(), Allowance::new(MAX_IN_CROWDS, "agents in crowds"));
        for (number, mut table) in (1..).zip(tables) {
            let scatter = Scatter::take(self, &mut table, number)?;
            spend(&mut room, scatter.count as u64, &table, "count")?;
            let deviation: f32 = table.take("speed_deviation")?.unwrap_or(0.0);
            let behaviours = self.behaviours(table.few_tables("behaviours", MAX_BEHAVIOURS)?)?;
            let def = AgentDef { behaviours, ..self.agent_def(&mut table)? };
            let is_long = |it: &Weighted| matches!(&it.behaviour, Behaviour::FollowPath { points, .. } if points.len() > MAX_CROWD_WAYPOINTS);
            def.validate().map_err(|error| table.refused(error))?;
            if table.has("position") {
                return Err(table.error("position", "a crowd has an `area`, and no `position`"));
            } else if !(0.0..=MOST_DEVIATION * def.top_speed()).contains(&deviation) {
                let cause = "speed_deviation must be from 0 to three tenths of max_speed";
                return Err(table.error("speed_deviation", cause));
            } else if def.behaviours.iter().any(is_long) {
                let cause =
                    format!("a crowd's path is past the limit of {MAX_CROWD_WAYPOINTS} points");
                return Err(table.error("behaviours", cause));
            }
            crowds.push((scatter, deviation, def, table));
        }
        for (scatter, deviation, def, table) in crowds {
            let places = scatter.places(self, &table, def.radius, APART * def.radius, def.mask)?;
            let mut agents = Vec::new();
            for (n, position) in places.into_iter().enumerate() {
                // The sum of three even draws is close to normal, and never far out.
                let normal = 2.0 * (2..5).map(|draw| scatter.share(n, draw) - 0.5).sum::<f32>();
                let max_speed = Some(def.top_speed() + deviation * normal);
                let added =
                    self.scene.world.add_agent(AgentDef { position, max_speed, ..def.clone() });
                agents.push((
                    added.map_err(|error| table.refused(error))?.into(),
                    deviation * normal,
                ));
            }
            self.made(&table, Target::Agents(agents.into(), deviation / MOST_DEVIATION));
        }
        Ok(())
    }

    /// The rest of a table, with its group and over its preset.
    fn agent_def(&self, table: &mut Table) -> Result<AgentDef> {
        let (group, preset) = (table.take::<String>("group")?, table.take("preset")?);
        let mut def: AgentDef = table.rest()?;
        if let Some(name) = group {
            let Some(&Handle::Group(id)) = self.names.handles.get(&name) else {
                return Err(table.error("group", format!("no group has the name {name:?}")));
            };
            def.group = Some(id);
        }
        if let Some(Preset::Pedestrian) = preset {
            let preset = AgentDef::pedestrian(def.position);
            macro_rules! unless_given {
                ($($key:ident),*) => {$(
                    def.$key = if table.has(stringify!($key)) { def.$key } else { preset.$key };
                )*};
            }
            unless_given!(
                radius,
                max_speed,
                max_acceleration,
                time_gap,
                jam_density,
                patience,
                mass
            );
        }
        Ok(def)
    }

    fn behaviours(&self, tables: Vec<Table>) -> Result<Vec<Weighted>> {
        let read = |mut table: Table| {
            let weight = table.take("weight")?.unwrap_or(1.0);
            let behaviour: Behaviour<Reference> = table.rest()?;
            Ok(behaviour.try_map(|reference| self.target(&table, reference))?.weighted(weight))
        };
        tables.into_iter().map(read).collect()
    }
}
