//! A ray through a tile map, one cell after another.

use super::cells::{Plane, corner_of};
use super::map::{TileMap, bits_for, floor_each};
use crate::geometry::Corridor;
use crate::handle::Collider;
use crate::terrain::{Piece, Roles};
use glam::{DVec2, IVec2, Vec2};

impl TileMap {
    /// Visits the pieces in the cells that a ray passes, in order, until the corridor ends. A plain
    /// block ends the ray, and is returned with the time and normal that the walk has found anyway.
    #[inline]
    pub(crate) fn trace<'a>(
        &'a self,
        ray: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut impl FnMut(&Piece<'a>, &mut Corridor),
    ) -> Option<(Collider, f64, Vec2)> {
        let (start, delta) = (ray.start.min, ray.delta);
        let (mut time, mut end) = (0.0, ray.limit);
        if !self.extent().holds(&ray.swept) {
            // Begin a little outside, so that the first cell is entered through a face too.
            let margin = self.extent().grown(0.5 * self.tile_size.min_element());
            (time, end) = ray.span(&margin);
            if !ray.meets(&margin) {
                return None;
            }
        }
        if self.layers & mask == 0 {
            return None;
        }
        // A ray that starts on a border starts in the cell that it is heading into.
        let backward = delta.cmplt(DVec2::ZERO);
        let sign = DVec2::select(backward, DVec2::NEG_ONE, DVec2::ONE);
        let ahead = floor_each((start + delta * time - self.origin) / self.tile_size * sign);
        let mut cell = IVec2::select(backward, !ahead, ahead);
        let step = IVec2::select(backward, IVec2::NEG_ONE, IVec2::ONE);
        let pace = delta.abs().max(DVec2::splat(1e-100)).recip();
        let border = self.corner(cell + step.max(IVec2::ZERO));
        let (mut next, stride) =
            (((border - start) * sign).max(DVec2::ZERO) * pace, self.tile_size * pace);
        let mut across_x = None;
        loop {
            let (window, within) = (self.cells.window(cell), cell - corner_of(cell));
            let bit = 1 << (8 * within.y + within.x);
            if bits_for(roles, window) & bit != 0 {
                let collider = Collider::Cell { map: self.id, cell };
                if let Some(across_x) =
                    across_x.filter(|_| window[Plane::Block as usize] & bit != 0)
                {
                    let normal = if across_x { (-sign).with_y(0.0) } else { (-sign).with_x(0.0) };
                    ray.shorten(time);
                    return Some((collider, time, normal.as_vec2()));
                }
                let tile = self.tile(cell);
                for convex in tile.parts.iter().filter(|_| roles.has(tile.traits.role)) {
                    visit(&Piece::still(convex, self.corner(cell), collider, &tile.traits), ray);
                }
                end = if ray.limit < end { ray.limit } else { end };
            }
            let x_first = next.x < next.y;
            time = std::hint::select_unpredictable(x_first, next.x, next.y);
            if time > end {
                return None;
            }
            let share = f64::from(u8::from(x_first));
            next += stride * DVec2::new(share, 1.0 - share);
            cell += step * IVec2::new(i32::from(x_first), i32::from(!x_first));
            across_x = Some(x_first);
        }
    }
}
