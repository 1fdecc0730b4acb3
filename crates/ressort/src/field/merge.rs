//! Finding the particles that touch within a tick.

use crate::geometry::Rect;
use crate::parallel::Workers;
use crate::scalar::Bounded;
use crate::spatial::PairFinder;
use glam::Vec2;

/// Solid particles are kept just apart, and must count as touching even so.
const MARGIN: f32 = 1.01;

/// A disc, and its move in the coming tick.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub at: Vec2,
    pub delta: Vec2,
    pub radius: f32,
}

impl Course {
    fn bounds(&self) -> Rect {
        // One that has flown out of range would have the whole search refused.
        let within = |point: Vec2| point.clamp(Vec2::splat(-2e8), Vec2::splat(2e8));
        let path = Rect::from_corners(within(self.at), within(self.at + self.delta));
        path.grown((self.radius * MARGIN).at_most(2e8))
    }

    fn meets(&self, other: &Self) -> bool {
        let (start, delta) = (self.at - other.at, self.delta - other.delta);
        let nearest = (-start.dot(delta) / delta.length_squared()).at_least(0.0).at_most(1.0);
        (start + delta * nearest).length() <= (self.radius + other.radius) * MARGIN
    }
}

#[derive(Debug, Default)]
pub(crate) struct Meetings {
    finder: PairFinder,
    boxes: Vec<Rect>,
}

impl Meetings {
    /// Fills `pairs` with those that meet, in order.
    pub fn find(
        &mut self,
        count: usize,
        course: impl Fn(usize) -> Course,
        workers: &Workers,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        self.finder.set_workers(workers);
        // Those that are passed over in a dense heap meet in a later tick.
        self.finder.thin_crowds();
        self.boxes.clear();
        self.boxes.extend((0..count).map(|index| course(index).bounds()));
        let near = self.finder.find(&self.boxes).unwrap_or_default().iter();
        pairs.clear();
        pairs.extend(
            near.filter(|&&[a, b]| course(a as usize).meets(&course(b as usize)))
                .map(|&[a, b]| [a.min(b), a.max(b)]),
        );
        pairs.sort_unstable();
    }
}
