//! A ray through a tile map, one cell after another.

use super::cells::{Cursor, Plane};
use super::map::{TileMap, floor_each};
use crate::geometry::Corridor;
use crate::handle::Collider;
use crate::terrain::{Piece, Roles};
use glam::{DVec2, IVec2, Vec2};
use std::hint::select_unpredictable as pick;

/// A ray that crosses more cells than this is cut to the map, and a shorter one is not worth it.
const LONG: f64 = 64.0;

/// Shares of the ray are counted in fixed point, where choosing the next cell takes no branch.
/// A share above 1 only has to stay above it.
#[inline(always)]
fn fixed(share: DVec2) -> [u64; 2] {
    const ROUNDER: f64 = 4.0;
    let rounded = share.max(DVec2::ZERO).min(DVec2::splat(2.0)) + ROUNDER;
    rounded.to_array().map(|sum| sum.to_bits() - ROUNDER.to_bits())
}

impl TileMap {
    /// Visits the pieces in the cells that a ray passes, in order, until the corridor ends. A plain
    /// block ends the ray, and is returned with the time and normal that the walk has found anyway.
    #[inline(always)]
    pub(crate) fn trace<'a>(
        &'a self,
        ray: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) -> Option<(Collider, f64, Vec2)> {
        let (start, delta) = (ray.start.min, ray.delta);
        let (mut from, mut end) = (start, ray.limit);
        let reach = (delta * self.per_unit).abs().max_element();
        if self.layers & mask == 0 {
            return None;
        } else if reach > LONG || !self.extent().holds(&ray.start) {
            // Begin a little outside, so that the first cell is entered through a face too.
            let margin = self.extent().grown(0.5 * self.tile_size.min_element());
            let (enter, exit) = Some(ray.span(&margin)).filter(|_| ray.meets(&margin))?;
            (from, end) = (start + delta * enter, exit);
        }
        // A ray that starts on a border starts in the cell that it is heading into.
        let sign = DVec2::ONE.copysign(delta + 0.0);
        let backward =
            IVec2::from(sign.to_array().map(|sign| (sign.to_bits() as i64 >> 63) as i32));
        let cell = floor_each((from - self.origin) / self.tile_size * sign) ^ backward;
        let (step, pace) =
            ((backward | 1) * Cursor::STEPS, delta.abs().max(DVec2::splat(1e-100)).recip());
        let time_to = |border: IVec2| (self.corner(border) - start) * sign * pace;
        let [mut next_x, mut next_y] = fixed(time_to(cell + 1 + backward));
        let ([stride_x, stride_y], [mut last, _]) =
            (fixed(self.tile_size * pace), fixed(DVec2::splat(end)));
        let (mut cursor, mut across_x) = (self.cells.cursor(cell), None::<bool>);
        loop {
            let Some(index) = cursor.index() else {
                cursor = self.cells.cursor(cursor.cell());
                continue;
            };
            if index != 0
                && let tile = self.palette_tile(index)
                && roles.has(tile.traits.role)
            {
                let (cell, map) = (cursor.cell(), self.id);
                let collider = Collider::Cell { map, cell };
                if let Some(across_x) = across_x.filter(|_| tile.plane == Plane::Block) {
                    let axis = usize::from(!across_x);
                    let time = time_to(cell - backward).max(DVec2::ZERO).to_array()[axis];
                    return Some((collider, time, Vec2::ZERO - Vec2::AXES[axis] * sign.as_vec2()));
                }
                for convex in &tile.parts {
                    visit(&Piece::still(convex, self.corner(cell), collider, &tile.traits), ray);
                }
                last = last.min(fixed(DVec2::splat(ray.limit))[0]);
            }
            let x_first = next_x < next_y;
            if next_x.min(next_y) > last {
                return None;
            }
            next_x = pick(x_first, next_x + stride_x, next_x);
            next_y = pick(x_first, next_y, next_y + stride_y);
            cursor.step(pick(x_first, step.x, step.y));
            across_x = Some(x_first);
        }
    }
}
