//! Listing what a field map is made of.

use crate::error::Result;
use crate::field::{FieldMap, Point, Tether};
use crate::handle::ParticleId;
use crate::particle::{Link, LinkKind, ParticleDef};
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
            if let Some((id, Ok(index))) = subject.map(|id| (id, self.particle_index(id))) {
                sources.tethers.extend(
                    self.state
                        .particles
                        .links_of(index)
                        .filter_map(|link| self.tether(&link, id, def.mass)),
                );
            }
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

    /// A spring on a particle, with its other end held where it is now. A rigid link has no field.
    fn tether(&self, link: &Link, id: ParticleId, mass: f32) -> Option<Tether> {
        let (def, other) =
            (link.def(), link.anchors().into_iter().find(|end| end.particle() != Some(id))?);
        let stiffness = f64::from(def.stiffness? / mass);
        Some(Tether {
            anchor: self.anchor_position(other).ok()?.as_dvec2(),
            length: def.length?.into(),
            pull: if def.kind == LinkKind::Strut { 0.0 } else { stiffness },
            push: if def.kind == LinkKind::Rope { 0.0 } else { stiffness },
        })
    }
}
