//! How a body gives way to the solids that move.
//!
//! Solids go to their new places first. A body's path through the tick is then swept against each
//! as that solid sees it, and where it is run into, its end is pushed out along the normal. The
//! push is itself swept against what is still, and may be turned along it. A body that has found
//! no place after a few such rounds is crushed.

use super::{Contact, Probe, Role, Roles, Terrain};
use crate::handle::{Collider, SolidId};
use glam::DVec2;

const ROUNDS: usize = 8;
/// A body is squeezed out of a wedge wider than about 12°, and crushed in a narrower one.
const LEAST_WEDGE_SINE: f64 = 0.2;

/// The body that is pushed.
pub(crate) trait Pushed {
    /// The direction in which to give way to a push along this normal.
    fn way(&self, normal: DVec2) -> DVec2;
    /// Moves against what is still: where the body ends, and what stopped it.
    fn shift(&mut self, probe: &Probe, from: DVec2, delta: DVec2) -> (DVec2, Option<Hold>);
    /// A solid has pushed the body.
    fn feel(&mut self, contact: &Contact);
}

/// A surface that a body is pressed against.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    normal: DVec2,
    collider: Collider,
    role: Role,
}

impl From<&Contact<'_>> for Hold {
    fn from(Contact { touch, piece, .. }: &Contact) -> Self {
        Self { normal: touch.normal, collider: piece.collider, role: piece.traits.role }
    }
}

pub(crate) struct Yielded {
    pub at: DVec2,
    pub crush: Option<(SolidId, Collider)>,
}

impl Terrain {
    /// Where a body that would go from `from` to `to` in this tick ends.
    pub fn give_way(
        &self,
        probe: &Probe,
        from: DVec2,
        to: DVec2,
        body: &mut impl Pushed,
    ) -> Yielded {
        let (mut at, mut probe) = (to, Probe { skip_moving: true, ..*probe });
        let mut behind: Option<Hold> = None;
        let mut rounds = 0;
        while let Some(contact) = self.overrun(&probe, from, at) {
            let pusher = Hold::from(&contact);
            body.feel(&contact);
            let mut way = body.way(pusher.normal);
            if let Some(wall) = behind.filter(|wall| wall.normal.dot(way) < -1e-9) {
                way = wall.normal.perp() * wall.normal.perp().dot(pusher.normal).signum();
            }
            let other = behind.unwrap_or(pusher);
            rounds += 1;
            if way.dot(pusher.normal) >= LEAST_WEDGE_SINE && rounds <= ROUNDS {
                let stopped_by;
                let push = way * (contact.touch.depth / way.dot(pusher.normal));
                (at, stopped_by) = body.shift(&probe, at, push);
                behind = stopped_by.or(Some(pusher));
            } else if pusher.role != Role::Solid {
                // A one-way lift goes on through a body that it cannot raise.
                (probe.roles, behind, rounds) = (Roles::SOLID, None, 0);
            } else if let Collider::Solid(by) = pusher.collider {
                return Yielded { at, crush: Some((by, other.collider)) };
            }
        }
        Yielded { at, crush: None }
    }
}
