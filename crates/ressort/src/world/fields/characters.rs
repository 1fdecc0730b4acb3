//! What fields and water do to characters.

use crate::character::{Exposure, Sway};
use crate::field::{Fields, Floater, Hull, Medium};
use crate::handle::CharacterId;
use crate::parallel::Workers;
use crate::terrain::Terrain;
use crate::world::State;

impl State {
    pub(super) fn carry_characters(&mut self, workers: &Workers) {
        let Self { characters, fields, terrain, setting, .. } = self;
        characters.sway(setting, workers, |id, body| sway(fields, terrain, id, body, setting.dt));
    }
}

#[inline]
fn sway(fields: &Fields, terrain: &Terrain, id: CharacterId, body: &Exposure, dt: f64) -> Sway {
    let Exposure { at, velocity, fall, half, density, mask, .. } = *body;
    let mut medium = Medium::default();
    if body.feels_fields {
        medium = fields.air_at(at, mask, dt);
        for attractor in fields.attractors.iter().filter(|it| it.acts_on(mask)) {
            medium.push += attractor.tame_pull(at - attractor.from);
        }
    }
    medium.push += fields.character_forces.get(id).unwrap_or_default().as_dvec2() / body.mass;
    let hull = if body.is_disc { Hull::Disc { radius: half.x } } else { Hull::Box { half } };
    // A character moves by the velocity that it ends the tick with, so forces are taken at the start.
    let floater = Floater { hull, at, velocity, fall, density, mask, lead: 0.0 };
    let floated =
        (!fields.waters.is_empty()).then(|| floater.float(&fields.waters, terrain, medium, dt));
    let (kick, immersion) = match floated.flatten() {
        Some(floated) => (floated.kick, floated.immersion),
        None => (medium.kick(velocity, fall, dt), Default::default()),
    };
    Sway {
        change: kick.total(),
        push: medium.push,
        drag: medium.drag,
        immersed: immersion.share,
        current: immersion.current,
    }
}
