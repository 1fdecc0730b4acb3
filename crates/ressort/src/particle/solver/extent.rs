//! The box round all that a member may touch in a tick.

use super::Tick;
use super::members::{ASLEEP, MARGIN, Members};
use super::nodes::Nodes;
use super::wide::Quad;
use crate::geometry::Rect;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// Its least corner and minus its greatest, so that one instruction serves all four sides.
#[derive(Clone, Copy)]
pub struct Extent(Vec4);

impl Default for Extent {
    fn default() -> Self {
        Self::NOWHERE
    }
}

impl Extent {
    pub const NOWHERE: Self = Self(Vec4::MAX);

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(Vec4::select(self.0.cmplt(other.0), self.0, other.0))
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0.cmple(-other.0.zwxy()).all()
    }

    #[inline]
    pub fn corners(self) -> (Vec2, Vec2) {
        (self.0.xy(), -self.0.zw())
    }

    #[inline]
    pub fn rect(self) -> Rect {
        let (min, max) = self.corners();
        Rect { min, size: max - min }
    }
}

impl Members {
    /// Gives a member's extent by its number. That is quicker than keeping them.
    #[inline(always)]
    pub fn extents<'a>(
        &'a self,
        tick: &'a Tick,
        nodes: &'a Nodes,
    ) -> impl Fn(usize) -> Extent + Copy + 'a {
        let (all, signs) = (&self.all[..], Vec4::new(1.0, 1.0, -1.0, -1.0));
        let (spots, motions) = (&self.spots[..all.len()], &nodes.motions[..all.len()]);
        let (fall, span) = (tick.gravity * tick.dt, signs * tick.dt);
        let falls = [Vec4::from((fall, fall)), Vec4::ZERO];
        move |number| {
            let (member, spot) = (&all[number], Vec4::from(*spots[number].floats()));
            let half = tick.visitor(member).map_or(spot.zzzz(), |it| (it.half(), it.half()).into());
            let velocity = Vec4::from(motions[number].0).zwzw();
            let start = spot.xyxy() * signs;
            let end = start + (velocity + falls[usize::from(member.is(ASLEEP))]) * span;
            Extent(Extent(start).union(Extent(end)).0 - half * (1.0 + MARGIN))
        }
    }
}
