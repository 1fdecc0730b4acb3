//! Asking a world what is where.

use super::World;
use crate::character::Company;
use crate::error::{Check, Result};
use crate::event::Hit;
use crate::geometry::{Rect, Shape};
use crate::handle::{CharacterId, Collider, ParticleId};
use crate::terrain::{Role, Roles, Search};
use glam::Vec2;

const CHECK: Check = Check("query");
/// Rays to a job: enough work to be worth waking a thread for.
const RAY_JOB: usize = 1024;

/// What a query looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The layers. All by default.
    pub mask: u32,
    /// One-way tiles and solids, which stop a ray or a cast only from above. On by default.
    pub one_ways: bool,
    /// Characters. On by default.
    pub characters: bool,
    /// The character that looks or shoots, which is left out. With none, a ray or a cast leaves out
    /// every character that it starts inside.
    pub ignore: Option<CharacterId>,
    /// Zones and ladders. Off by default.
    pub zones: bool,
}

impl Filter {
    /// Tiles and solids that block from every side, and nothing else: what stops sight.
    pub const WALLS: Self =
        Self { mask: u32::MAX, one_ways: false, characters: false, ignore: None, zones: false };

    #[inline]
    fn roles(&self) -> Roles {
        Roles::SOLID
            .with(Role::OneWay, self.one_ways)
            .with(Role::Zone, self.zones)
            .with(Role::Ladder, self.zones)
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self { one_ways: true, characters: true, ..Self::WALLS }
    }
}

impl World {
    /// The first thing on the way from `start` to `end`. A ray that starts inside a solid hits it
    /// at distance 0.
    #[inline]
    pub fn cast_ray(&self, start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Option<Hit>> {
        self.cast_ray_with(start, end, Filter::default())
    }

    /// [`cast_ray`](Self::cast_ray), with a filter.
    #[inline]
    pub fn cast_ray_with(
        &self,
        start: impl Into<Vec2>,
        end: impl Into<Vec2>,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        let (start, end) = (start.into(), end.into());
        check_ray(&(start, end))?;
        Ok(self.search(&filter).ray(start.as_dvec2(), end.as_dvec2()))
    }

    /// Casts many rays, each a start and an end, on all threads. `hits` gets one answer for each.
    pub fn cast_rays(
        &self,
        rays: &[(Vec2, Vec2)],
        filter: Filter,
        hits: &mut Vec<Option<Hit>>,
    ) -> Result<()> {
        rays.iter().try_for_each(check_ray)?;
        hits.resize(rays.len(), None);
        let search = self.search(&filter);
        self.workers.run(rays.chunks(RAY_JOB).zip(hits.chunks_mut(RAY_JOB)), |(rays, hits)| {
            for ((start, end), hit) in rays.iter().zip(hits) {
                *hit = search.ray(start.as_dvec2(), end.as_dvec2());
            }
        });
        Ok(())
    }

    /// The first thing that a shape meets as it moves by `delta`. Sliding along a surface is no hit.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        delta: impl Into<Vec2>,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        let delta = delta.into();
        CHECK.vector("delta", delta)?;
        Ok(self.search(&filter).cast(&shape.parts(CHECK)?, delta.as_dvec2()))
    }

    /// Everything that holds this point or has it on its outline.
    pub fn query_point(&self, point: impl Into<Vec2>, filter: Filter) -> Result<Vec<Collider>> {
        let point = point.into();
        CHECK.vector("point", point)?;
        Ok(self.search(&filter).holding(point.as_dvec2()))
    }

    /// Everything that overlaps this box.
    pub fn query_box(&self, rect: Rect, filter: Filter) -> Result<Vec<Collider>> {
        self.query_shape(&rect.into(), filter)
    }

    /// Everything that overlaps this shape. Touching is not overlapping.
    pub fn query_shape(&self, shape: &Shape, filter: Filter) -> Result<Vec<Collider>> {
        Ok(self.search(&filter).overlapping(&shape.parts(CHECK)?))
    }

    /// The particles that overlap this box. The other queries leave particles out.
    pub fn query_particles(&self, rect: Rect) -> Result<Vec<ParticleId>> {
        CHECK.vector("position", rect.min)?;
        CHECK.not_negative("size", rect.size.x)?;
        CHECK.not_negative("size", rect.size.y)?;
        Ok(self
            .particles()
            .filter(|(_, particle)| particle.meets(&rect))
            .map(|(id, _)| id)
            .collect())
    }

    #[inline]
    fn search(&self, filter: &Filter) -> Search<'_, Company<'_>> {
        let characters = &self.state.characters;
        Search {
            terrain: &self.state.terrain,
            others: (filter.characters && !characters.ids().is_empty())
                .then(|| characters.company()),
            mask: filter.mask,
            ignore: filter.ignore,
            roles: filter.roles(),
            up: self.state.setting.up,
        }
    }
}

#[inline]
fn check_ray(&(start, end): &(Vec2, Vec2)) -> Result<()> {
    CHECK.vector("start", start)?;
    CHECK.vector("end", end)
}
