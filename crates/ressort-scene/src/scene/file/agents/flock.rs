//! `[[flock]]`.

use super::parts::{Mute, Muted};
use super::{Reader, Reference, Table, name_in};
use crate::scene::Result;
use crate::scene::scatter::Scatter;
use ressort::{FlockDef, Handle, Reaction, Subject, Vec2};

/// Every boid looks to each of its reactions in every tick.
const MAX_REACTIONS: usize = 64;

impl Reader<'_> {
    /// All are read before any is placed, and placed before any is given its reactions.
    pub(super) fn flocks(&mut self, tables: Vec<Table>) -> Result<()> {
        let (mut flocks, mut added) = (Vec::new(), Vec::new());
        for (number, mut table) in (1..).zip(tables) {
            flocks.push((Scatter::take(self, &mut table, number)?, table));
        }
        for (scatter, mut table) in flocks {
            let (name, reactions) =
                (name_in(&mut table)?, table.few_tables("reactions", MAX_REACTIONS)?);
            let buttons: Option<Muted> = table.take("mute")?;
            let def: FlockDef = table.rest()?;
            let id =
                self.scene.world.add_flock(def, &[], &[]).map_err(|error| table.refused(error))?;
            let places = scatter.places(self, &table, def.body_radius(), 0.0, def.mask)?;
            let heading = |n| libm::sincosf(std::f32::consts::TAU * scatter.share(n, 2));
            let velocities = (0..scatter.count).map(|n| Vec2::from(heading(n)) * def.top_speed());
            let boids = self.scene.world.add_boids(id, &places, &velocities.collect::<Vec<_>>());
            boids.map_err(|error| table.refused(error))?;
            if let Some(buttons) = buttons {
                self.add_part(Mute { flock: id, buttons, weights: [0.0; 3] });
            }
            self.name(&table, name, id.into())?;
            added.push((id, reactions, table));
        }
        added.into_iter().try_for_each(|(id, reactions, table)| {
            let reactions: Result<Vec<_>> =
                reactions.into_iter().map(|it| self.reaction(it)).collect();
            self.scene.world.set_reactions(id, reactions?).map_err(|error| table.refused(error))
        })
    }

    fn reaction(&self, mut table: Table) -> Result<Reaction> {
        let (reference, sign) = match (table.take("chase")?, table.take("flee")?) {
            (Some(reference), None) => (reference, 1.0),
            (None, Some(reference)) => (reference, -1.0),
            _ => return Err(table.error("", "a reaction needs `chase` or `flee`, and not both")),
        };
        let subject = match reference {
            Reference::Point(point) => Subject::Point(point),
            Reference::Name(name) => match self.names.handles.get(&name) {
                Some(&Handle::Flock(id)) => id.into(),
                _ => self.body_named(&table, "", &name)?.into(),
            },
        };
        let (weight, radius) = (table.take("weight")?.unwrap_or(1.0), table.need("radius")?);
        table.finish().map(|()| Reaction { subject, weight: sign * weight, radius })
    }
}
