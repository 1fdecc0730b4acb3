//! Listing what a field map is made of.

use crate::error::Result;
use crate::field::{FieldMap, Point};
use crate::particle::ParticleDef;
use crate::world::{State, World};

impl World {
    /// Fills in a map of gravity, attractors, regions, mutual gravity, and what its
    /// [`subject`](FieldMap::subject) adds. It is worked out again only if one of those has
    /// changed, and the result says whether it was.
    pub fn sample_field(&self, map: &mut FieldMap) -> Result<bool> {
        let State { fields, setting, .. } = &self.state;
        let (subject, area) = (map.subject, map.area());
        let def = subject
            .map_or(Ok(ParticleDef::default()), |id| self.particle(id).map(|it| it.def()))?;
        Ok(map.refresh(|sources| {
            let force = subject.and_then(|id| fields.particle_forces.get(id)).unwrap_or_default();
            sources.uniform =
                setting.gravity * f64::from(def.gravity_scale) + (force / def.mass).as_dvec2();
            (sources.regions, sources.mask, sources.dt) =
                (fields.regions.clone(), def.mask, setting.dt);
            sources.points.extend(fields.attractors.iter().filter(|it| it.acts_on(def.mask)).map(
                |it| Point {
                    at: it.to,
                    strength: it.strength,
                    surface: it.surface(0.0).unwrap_or(0.0),
                    softening: 0.0,
                },
            ));
            if let Some(gravity) = fields.mutual {
                let others =
                    self.particles().filter(|&(id, _)| Some(id) != subject).map(|(id, it)| Point {
                        at: it.position().as_dvec2(),
                        strength: f64::from(gravity.strength)
                            * f64::from(fields.mass_of(id, it.mass())),
                        surface: 0.0,
                        softening: gravity.softening.unwrap_or(0.0).into(),
                    });
                sources.add_bodies(area, self.particles().len(), others);
            }
        }))
    }
}
