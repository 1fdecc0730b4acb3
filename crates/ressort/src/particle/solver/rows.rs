//! Lays strands side by side, eight to a bundle. The rows serve until a link or a mass changes.

use super::Tick;
use super::members::{ASLEEP, Members, Spot, outside};
use super::nodes::{Motion, Nodes};
use super::response::Response;
use super::strands::Work;
use super::wide::{Lanes, WIDTH, Wide, at_least, gather, load};
use crate::lists::{append, make_room, refill};
use crate::particle::link::{Entry, LinkKind, NONE, Run};
use crate::scalar::Bounded;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

/// A taut link resists sideways motion too, and a substep can follow that only while its impulse
/// would move its ends by less than about their distance. A strand is held to this share.
const MOST_LOAD: f32 = 0.8;

/// A node of each strand, and the link that leads to it.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub nodes: Lanes<u32>,
    /// Indices, or `NONE`.
    links: Lanes<u32>,
    /// From the node before, as the tick begins.
    pub span: [Lanes; 2],
    pub length: Lanes,
    /// The share of `MOST_LOAD` for each unit of impulse.
    pub frailty: Lanes,
    /// That share, in the last substep.
    pub load: Lanes,
    pub total: Lanes,
    pub kind: u32,
}

/// What is the same for many rows, if their links are alike.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Kind {
    pub give: Lanes,
    pub softness: Lanes,
    pub pull: Lanes,
    /// 1 if it only pulls, −1 if it only pushes.
    pub sense: Lanes,
    /// The fastest that it mends, for each unit of its length.
    pub haste: Lanes,
    /// Its greatest impulse.
    pub most: Lanes,
    /// Its frailty, times its length.
    frailty: Lanes,
}

impl Kind {
    const EMPTY: Self = {
        let (zero, softness) = ([0.0; WIDTH], [f32::INFINITY; WIDTH]);
        Self {
            give: zero,
            softness,
            pull: zero,
            sense: zero,
            haste: zero,
            most: zero,
            frailty: zero,
        }
    };

    #[inline]
    fn set(&mut self, lane: usize, link: &Entry, (give, crowding): (f32, f32), h: f32) {
        let def = &link.style.def;
        let Response { softness, pull, lag } =
            Response::new(def.stiffness, def.damping, give, crowding, h);
        // A rod stops its ends when it is mended, but a rope would fling them.
        let (sense, mended) = match def.kind {
            LinkKind::Rope => (1.0, 0.025),
            LinkKind::Strut => (-1.0, 0.025),
            _ => (0.0, 0.25),
        };
        (self.softness[lane], self.pull[lane], self.sense[lane]) = (softness, pull, sense);
        self.haste[lane] = if def.stiffness.is_none() { mended * pull } else { f32::MAX };
        self.most[lane] = def.yield_force.map_or(f32::MAX, |force| force * h);
        self.frailty[lane] = if lag < 0.5 { 0.0 } else { give * h / MOST_LOAD };
    }
}

pub struct Bundle {
    /// Bundles of one colour share no node.
    pub colour: u32,
    /// One more than the links of its longest strand.
    pub rows: usize,
}

#[derive(Default)]
pub struct Strands {
    pub(super) rows: Vec<Row>,
    pub(super) kinds: Vec<Kind>,
    pub(super) bundles: Vec<Bundle>,
    /// For each thread.
    pub(super) work: Vec<Vec<Work>>,
    pub(super) copy: Vec<Motion>,
    /// The kinds of the bundle that is being laid.
    unshared: Vec<Kind>,
    /// The links to points and solids. Their far ends are the first nodes after the members.
    anchored: Vec<u32>,
    /// For each link to a character: its row, its lane, and what the anchor adds to its span.
    offsets: Vec<(usize, usize, Vec2)>,
    /// The length of a substep and the number of members that the rows are for.
    pub made_for: Option<(f32, usize)>,
    /// Some link can break or yield.
    pub fragile: bool,
}

/// Where a strand is being laid.
struct Lane {
    first_row: usize,
    lane: usize,
}

impl Strands {
    /// Makes the rows if they are out of date, and gives each anchor its node.
    pub fn fill(&mut self, tick: &Tick, members: &mut Members, nodes: &mut Nodes) {
        let wanted = Some((tick.h, members.all.len()));
        if self.made_for != wanted {
            self.lay(tick, members);
            // A character's number and mass can change with no edit to the store.
            self.made_for = wanted.filter(|_| self.offsets.is_empty());
        }
        for &link in &self.anchored {
            let far = members.far(tick, &tick.store.links.all()[link as usize]);
            append(&mut members.spots, Spot::new(far.origin, 0.0, 0.0));
            nodes.add(far.velocity);
        }
    }

    fn lay(&mut self, tick: &Tick, members: &Members) {
        self.rows.clear();
        self.kinds.clear();
        self.bundles.clear();
        self.anchored.clear();
        self.offsets.clear();
        self.fragile = false;
        let (links, cells) = (tick.store.links.all(), &tick.store.links.graph.plan.cells);
        let awake = |run: &&Run| {
            let link = &links[cells[run.first as usize] as usize / 2];
            !members.get(tick.number(link.ends[0])).is(ASLEEP)
        };
        let mut kinds = std::mem::take(&mut self.unshared);
        for alike in members.runs.chunk_by(|a, b| a.colour == b.colour) {
            let mut runs = alike.iter().filter(awake).peekable();
            while let Some(longest) = runs.peek() {
                let bundle = Bundle { colour: longest.colour, rows: longest.length as usize + 1 };
                let (first_row, mut any) = (self.rows.len(), false);
                make_room(&mut self.rows, bundle.rows);
                self.rows.resize(
                    first_row + bundle.rows,
                    Row { links: [NONE; WIDTH], ..Row::default() },
                );
                refill(&mut kinds, bundle.rows, Kind::EMPTY);
                for (lane, run) in (0..WIDTH).zip(&mut runs) {
                    let cells = &cells[run.first as usize..][..run.length as usize];
                    any |=
                        self.lay_strand(tick, members, cells, Lane { first_row, lane }, &mut kinds);
                }
                if !any {
                    self.rows.truncate(first_row);
                    continue;
                }
                for (row, kind) in self.rows[first_row..].iter_mut().zip(&kinds) {
                    let mut recent = self.kinds.iter().enumerate().rev().take(4);
                    let known = recent.find(|it| it.1 == kind).map(|it| it.0);
                    row.kind = known.unwrap_or(self.kinds.len()) as u32;
                    known.is_none().then(|| append(&mut self.kinds, *kind));
                }
                append(&mut self.bundles, bundle);
            }
        }
        self.unshared = kinds;
    }

    /// Says whether any of its links can act.
    fn lay_strand(
        &mut self,
        tick: &Tick,
        members: &Members,
        cells: &[u32],
        Lane { first_row, lane }: Lane,
        kinds: &mut [Kind],
    ) -> bool {
        let mut any = false;
        for (at, &cell) in cells.iter().enumerate() {
            let (link, row) = (&tick.store.links.all()[cell as usize / 2], first_row + at + 1);
            let def = &link.style.def;
            if def.stiffness == Some(0.0) && def.damping == 0.0 {
                continue;
            }
            let far = tick.directory.far(tick.store, link).map(|it| it.number);
            let [a, b] = [tick.number(link.ends[0]), far.unwrap_or(0)];
            let (a_give, b_give) = (members.spot(a).give(), members.spot(b).give());
            if a_give + b_give == 0.0 {
                continue;
            }
            let crowding = a_give * f32::from(members.get(a).degree)
                + b_give * f32::from(members.get(b).degree);
            let b = far.unwrap_or_else(|| {
                self.anchored.push(cell / 2);
                (members.all.len() + self.anchored.len() - 1) as u32
            });
            if link.style.anchor.is_some() && far.is_some() {
                let offset = outside(tick.stage, link.style.anchor).0;
                self.offsets.push((row, lane, if cell & 1 == 0 { offset } else { -offset }));
            }
            let ends = [(a, a_give), (b, b_give)];
            (self.rows[row - 1].nodes[lane], kinds[at].give[lane]) = ends[cell as usize & 1];
            (self.rows[row].nodes[lane], kinds[at + 1].give[lane]) = ends[!cell as usize & 1];
            (self.rows[row].links[lane], self.rows[row].length[lane]) = (cell / 2, link.length);
            kinds[at + 1].set(lane, link, (a_give + b_give, crowding), tick.h);
            self.fragile |= def.strength.is_some() || def.yield_force.is_some();
            any = true;
        }
        any
    }

    /// Takes the links' spans and loads as the tick begins.
    #[cfg_attr(optimised, inline(always))]
    pub fn measure<S: Simd>(&mut self, simd: S, tick: &Tick, spots: &[Spot]) {
        let (zero, tensions) = (f32x8::splat(simd, 0.0), &tick.store.links.tensions[..]);
        let mut before = Wide(zero, zero);
        for row in &mut self.rows {
            let (at, mut tension) = (gather(simd, spots, &row.nodes).0, [0.0; WIDTH]);
            for (tension, &link) in tension.iter_mut().zip(&row.links) {
                *tension = tensions.get(link as usize).copied().unwrap_or(0.0);
            }
            let span = at - std::mem::replace(&mut before, at);
            let size = at_least(load(simd, &row.length), at_least(span.0.abs(), span.1.abs()));
            let frailty = load(simd, &self.kinds[row.kind as usize].frailty) / size;
            let frailty = size.simd_gt(zero).select(frailty, zero);
            (row.span, row.frailty, row.total) = (span.lanes(), frailty.to_array(), [0.0; WIDTH]);
            row.load = (load(simd, &tension).abs() * tick.h * frailty).to_array();
        }
        for &(row, lane, offset) in &self.offsets {
            let [x, y] = &mut self.rows[row].span;
            (x[lane], y[lane]) = (x[lane] + offset.x, y[lane] + offset.y);
        }
    }

    /// The greatest share of its load that a strand bore, summed over the substeps.
    pub fn greatest_load(&self) -> f32 {
        let mut loads = [0.0; WIDTH];
        for row in &self.rows {
            for (lane, load) in loads.iter_mut().enumerate() {
                *load = (row.total[lane].abs() * row.frailty[lane]).at_least(*load);
            }
        }
        loads.into_iter().fold(0.0, Bounded::at_least)
    }

    /// Visits each link that was solved with its index, a number for its strand and its whole
    /// impulse. The strands of a bundle come together.
    #[inline]
    pub fn each_impulse(&self, mut visit: impl FnMut(usize, usize, f32)) {
        let mut rows = self.rows.iter();
        for (number, bundle) in self.bundles.iter().enumerate() {
            for row in rows.by_ref().take(bundle.rows) {
                for lane in (0..WIDTH).filter(|&lane| row.links[lane] != NONE) {
                    visit(row.links[lane] as usize, number * WIDTH + lane, row.total[lane]);
                }
            }
        }
    }
}
