//! Bend limits, solved as angles.
//!
//! A strut across two rods limits their turn, but near a straight line it has almost no lever. So
//! wherever there is one, the joint is also held by impulses across its two arms.

use super::members::Members;
use super::nodes::Motion;
use crate::particle::link::{Entry, LinkKind, Links};
use crate::scalar::Bounded;
use glam::Vec2;

/// A strut is lever enough for a limit whose cosine is less than this.
const WIDE: f32 = 0.2;
/// The share of an excess turn that a substep takes out, and the most, in radians.
const MENDING: f32 = 0.1;
const MOST_MENDING: f32 = 0.01;
const PASSES: u32 = 2;
/// No joint is sought at a particle with more links, so that a hub costs no search.
const MOST_LINKS: u32 = 8;

pub struct Bend {
    /// The slot of the strut.
    pub link: u32,
    /// Members: an end, the joint and the other end.
    pub nodes: [u32; 3],
    /// The cosine and the sine of the greatest turn.
    limit: Vec2,
    /// The strut's distance from the joint.
    lever: f32,
    /// The impulse that the strut has been spared in this tick.
    pub total: f32,
}

fn is_rigid(link: Entry, kind: LinkKind) -> bool {
    let def = &link.style.def;
    def.kind == kind && def.stiffness.or(def.yield_force).is_none() && link.style.anchor.is_none()
}

impl Bend {
    /// The bend that a link limits, if any. Its nodes are particles' slots as yet.
    #[inline]
    pub fn of(links: &Links, strut: Entry) -> Option<Self> {
        let [a, c] = strut.ends;
        let plain = is_rigid(strut, LinkKind::Strut) && strut.style.def.strength.is_none();
        if !plain || links.degree(a).max(links.degree(c)) > MOST_LINKS {
            return None;
        }
        let rods = |end| links.links_of(end).filter(|&it| is_rigid(it, LinkKind::Rod));
        let (b, first, second) = rods(a).find_map(|first| {
            let second = rods(c).find(|second| second.other(c) == first.other(a))?;
            Some((first.other(a), first.length, second.length))
        })?;
        let chord = strut.length;
        let cos = (chord * chord - first * first - second * second) / (2.0 * first * second);
        let limit = Vec2::new(cos, (1.0 - cos * cos).at_least(1e-6).sqrt());
        let lever = first * second * limit.y / chord;
        (WIDE..1.001).contains(&cos).then_some(Self {
            link: strut.slot,
            nodes: [a, b, c],
            limit,
            lever,
            total: 0.0,
        })
    }

    #[inline]
    fn solve(&mut self, members: &Members, motions: &mut [Motion], h: f32) {
        let [a, b, c] = self.nodes.map(|node| (members.spot(node), motions[node as usize]));
        let first = (b.0.origin() - a.0.origin()) + (b.1.moved() - a.1.moved());
        let second = (c.0.origin() - b.0.origin()) + (c.1.moved() - b.1.moved());
        let (across, squares) = (first.perp_dot(second), [first, second].map(Vec2::length_squared));
        let side = if across < 0.0 { -1.0 } else { 1.0 };
        // The sine of how far it has turned past its limit.
        let excess = (across.abs() * self.limit.x - first.dot(second) * self.limit.y)
            / (squares[0] * squares[1]).sqrt();
        let (near, far) = (first.perp() * (side / squares[0]), second.perp() * (side / squares[1]));
        let rate =
            near.dot(a.1.velocity() - b.1.velocity()) + far.dot(c.1.velocity() - b.1.velocity());
        let wanted = rate + excess.at_most((excess * MENDING).at_most(MOST_MENDING)) / h;
        let ways = [(near, a.0.give()), (-near - far, b.0.give()), (far, c.0.give())];
        let impulse =
            wanted / ways.iter().map(|(way, give)| give * way.length_squared()).sum::<f32>();
        if impulse > 0.0 && impulse.is_finite() {
            for (node, (way, give)) in self.nodes.into_iter().zip(ways) {
                motions[node as usize].kick(way * (-give * impulse));
            }
            self.total += impulse / self.lever;
        }
    }
}

/// There and back, so that a row of them passes a load on both ways.
pub fn solve(bends: &mut [Bend], members: &Members, motions: &mut [Motion], h: f32) {
    for _ in 0..PASSES {
        for at in (0..bends.len()).chain((0..bends.len()).rev().skip(1)) {
            bends[at].solve(members, motions, h);
        }
    }
}
