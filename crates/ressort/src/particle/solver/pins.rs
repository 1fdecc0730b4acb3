//! Pins that can give: those that are soft or can break, and those between things that move.

use super::Tick;
use super::members::Members;
use super::nodes::{Motion, Nodes};
use super::response::Response;
use crate::particle::LinkKind;
use glam::Vec2;

pub struct Pin {
    pub link: u32,
    pub nodes: [usize; 2],
    give: [f32; 2],
    span: Vec2,
    pull: f32,
    mass: f32,
    most: f32,
    pub total: Vec2,
}

#[derive(Default)]
pub struct Pins {
    pub all: Vec<Pin>,
    /// The slots of those that are awake, but have nothing to move.
    pub idle: Vec<u32>,
}

impl Pins {
    pub fn fill(&mut self, tick: &Tick, members: &Members, nodes: &mut Nodes) {
        self.all.clear();
        self.idle.clear();
        for &link in &members.specials {
            let entry = tick.store.links.get(link);
            let (first, def) = (tick.number(entry.ends[0]), &entry.style.def);
            if def.kind != LinkKind::Pin || entry.style.nails() {
                continue;
            }
            let (a, b) = (members.spot(first), members.far(tick, entry));
            let gives = [a.give(), b.number.map_or(0.0, |it| members.spot(it).give())];
            let give = gives[0] + gives[1];
            if give > 0.0 {
                let response = Response::new(def.stiffness, def.damping, give, give, tick.h);
                self.all.push(Pin {
                    link,
                    nodes: [first, b.number.unwrap_or_else(|| nodes.driven(b.velocity))]
                        .map(|node| node as usize),
                    give: gives,
                    span: b.origin - a.origin(),
                    pull: response.pull,
                    mass: 1.0 / (give + response.softness),
                    most: def.yield_force.map_or(1e18, |force| force * tick.h),
                    total: Vec2::ZERO,
                });
            } else if members.get(first).works() {
                self.idle.push(link);
            }
        }
    }

    pub fn solve(&mut self, motions: &mut [Motion]) {
        for pin in &mut self.all {
            let [a, b] = pin.nodes.map(|node| motions[node]);
            let apart = pin.span + b.moved() - a.moved();
            let impulse = (b.velocity() - a.velocity() + apart * pin.pull) * pin.mass;
            let impulse = impulse.clamp_length_max(pin.most);
            motions[pin.nodes[0]].kick(impulse * pin.give[0]);
            motions[pin.nodes[1]].kick(impulse * -pin.give[1]);
            pin.total += impulse;
        }
    }
}
