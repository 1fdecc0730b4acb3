//! Moves the particles that are linked, or near enough to touch: all others just fly.
//!
//! A tick is cut into substeps of about 1/480 s. Each is half a drift, a kick and half a drift, so
//! free fall is exact and a spring keeps its swing. Positions are displacements from the start of
//! the tick, and lose nothing far from the origin. In the kick, in this order:
//!
//! - pins are solved one by one (`pins`), and other links exactly along each strand (`strands`);
//! - bodies with an outline are drawn to their shape and area (`bodies`);
//! - contacts are solved, between discs (`discs`) and then of all other kinds (`touching`).
//!
//! Contacts start from the impulses of the last substep, so a deep pile needs one pass to stand
//! still. Overlap is taken out of positions and never becomes speed. The tick ends with the swept
//! test of free flight, so whatever the solver did, nothing has passed through terrain.

mod bodies;
mod colours;
mod discs;
mod finish;
mod governor;
mod ground;
mod islands;
mod members;
mod memory;
mod near;
mod nodes;
mod pins;
mod strands;
mod strikes;
mod touches;
mod touching;
mod visitors;
mod wide;

pub(super) use memory::Memory;
pub(crate) use visitors::{Shove, Visitor};

use super::Particles;
use super::link::Anchor;
use crate::handle::Collider;
use crate::parallel::Workers;
use crate::report::Report;
use crate::terrain::Stage;
use fearless_simd::dispatch;
use glam::Vec2;

const SUBSTEPS_A_SECOND: f64 = 480.0;
/// With no links, and gravity under this many radii a second squared, half as many will do.
const LIGHT: f32 = 150.0;
/// A heavy load on light links takes up to this many times the usual substeps.
const MOST_REFINEMENT: f32 = 12.0;

/// Scratch: nothing in it outlives a tick, so a copy is empty.
#[derive(Default)]
pub(super) struct Solver {
    members: members::Members,
    near: near::Near,
    islands: islands::Islands,
    ledgers: Vec<governor::Ledger>,
    nodes: nodes::Nodes,
    strands: strands::Strands,
    pins: pins::Pins,
    bodies: bodies::Bodies,
    discs: discs::Discs,
    touches: Vec<touches::Touch>,
    touching: touching::Touching,
    strikes: Vec<strikes::Strike>,
    /// The touches of visitors, by index, and what they touch.
    visits: Vec<(usize, Collider)>,
    /// The length of a substep.
    h: f32,
    /// For each block, the lanes that free flight must leave alone.
    pub held: Vec<u16>,
    pub shoves: Vec<Shove>,
}

#[derive(Default)]
pub(super) struct Scratch(pub Option<Box<Solver>>);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Scratch")
    }
}

/// By a particle's index. The solver spreads both halves over its substeps, as it does gravity, so
/// that links and contacts hold against a field exactly.
pub(super) type HalfKick<'a> = &'a (dyn Fn(usize) -> Vec2 + Sync);

/// What every part of the solver reads.
#[derive(Clone, Copy)]
struct Tick<'a> {
    store: &'a Particles,
    stage: Stage<'a>,
    gravity: Vec2,
    half_kick: HalfKick<'a>,
    dt: f32,
    substeps: u32,
    /// The length of a substep.
    h: f32,
}

impl Solver {
    /// Works out the tick, but changes no position. Says whether there is anything to `finish`.
    pub fn solve(
        &mut self,
        store: &mut Particles,
        stage: Stage,
        visitors: impl Iterator<Item = Visitor>,
        half_kick: HalfKick,
        workers: &Workers,
        report: &mut Report,
    ) -> bool {
        self.held.clear();
        self.shoves.clear();
        let solids = &stage.terrain.solids;
        store.drop_anchors(|it| matches!(it, Anchor::Solid(id, _) if solids.get(id).is_err()));
        store.update_plan();

        let (gravity, dt) = (stage.setting.gravity.as_vec2(), stage.setting.dt as f32);
        let mut tick = Tick { store, stage, gravity, half_kick, dt, substeps: 1, h: dt };
        if !self.members.enlist(tick, visitors) {
            return false;
        }
        let light = |it: &members::Member| {
            gravity.length_squared() < (LIGHT * it.radius) * (LIGHT * it.radius)
        };
        let easy = store.links.all().is_empty() && self.members.all.iter().all(light);
        let rate = SUBSTEPS_A_SECOND * if easy { 0.5 } else { 1.0 };
        let usual = (stage.setting.dt * rate - 1e-6).ceil().clamp(1.0, 512.0) as f32;
        tick.substeps = (usual * (1.0 + store.memory.refinement)).round() as u32;
        tick.h = dt / tick.substeps as f32;
        self.near.search(tick, &mut self.members, workers);
        self.islands.wake(tick, &mut self.members, &self.near);
        self.prepare(tick);
        if !self.nodes.is_empty() {
            self.run(tick, workers, report);
        }
        true
    }

    /// The indices of the particles that this tick wakes.
    pub fn woken(&self) -> impl Iterator<Item = usize> {
        self.members.woken.iter().map(|&index| index as usize)
    }

    fn prepare(&mut self, tick: Tick) {
        let Self { members, near, nodes, touches, strikes, visits, .. } = self;
        self.h = tick.h;
        visits.clear();
        nodes.seat(tick, members, &mut self.held);
        self.strands.fill(tick, members, nodes);
        self.pins.fill(tick, members, nodes);

        touches.clear();
        strikes.clear();
        self.discs.fill(tick, members, &near.discs, nodes, strikes);
        let mut contacts = touches::Contacts { tick, nodes, touches, strikes, visits };
        contacts.add_edges(members, near);
        contacts.add_visitors(members, near);
        contacts.add_terrain(members, near);
        self.bodies.fill(tick, members, nodes, touches);
    }

    fn run(&mut self, tick: Tick, workers: &Workers, report: &mut Report) {
        let Self {
            members, nodes, strands, pins, bodies, discs, touches, touching, strikes, ..
        } = self;
        let (h, simd) = (tick.h, workers.simd);
        let any_contact = !(discs.is_empty() && touches.is_empty());
        dispatch!(simd, simd => discs.warm(simd, nodes));
        touching.fill(touches, nodes);
        for substep in 0..tick.substeps {
            let drift = if substep == 0 { 0.5 * h } else { h };
            dispatch!(simd, simd => nodes.advance(simd, drift));
            // Pins first, so that a hand that pulls on a rope cannot stretch it.
            pins.solve(&mut nodes.motions);
            dispatch!(simd, simd => strands.solve(simd, &mut nodes.motions, h));
            bodies.solve(&mut nodes.motions, h);
            if any_contact {
                nodes.before.clone_from(&nodes.motions);
                dispatch!(simd, simd => discs.solve(simd, &mut nodes.motions, h));
                dispatch!(simd, simd => touching.solve(simd, nodes, h));
                dispatch!(simd, simd => nodes.learn(simd));
                strikes::rebound(strikes, tick, members, (discs, touching, touches), nodes, report);
            }
        }
        touches.iter_mut().enumerate().for_each(|(index, touch)| touching.update(index, touch));
        nodes.motions.iter_mut().for_each(|motion| motion.shift(motion.velocity() * (0.5 * h)));
    }
}
