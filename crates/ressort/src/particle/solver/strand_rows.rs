//! Lays strands side by side, eight to a bundle. The rows serve until a link or a mass changes.

use super::Tick;
use super::members::{ASLEEP, Members, Spot, outside};
use super::nodes::Nodes;
use super::response::Response;
use super::strand_kernel::Work;
use super::wide::{Lanes, TINY, WIDTH, Wide, at_least, gather, load, write};
use crate::lists::{append, refill, resize};
use crate::particle::link::{Anchor, Entry, LinkKind, Links, Run};
use crate::scalar::Bounded;
use fearless_simd::{f32x8, prelude::*};

/// A taut link resists sideways motion too, and a substep can follow that only while its impulse
/// would move its ends by less than about their distance. A strand is held to this share.
const MOST_LOAD: f32 = 0.8;
/// A stiff link that is off its length by more than this share has given way.
const MOST_ERROR: f32 = 0.05;

/// The worst that some links have borne in a tick.
#[derive(Clone, Copy, Default)]
pub struct Burden {
    /// The greatest share of `MOST_LOAD`, summed over the substeps.
    pub load: f32,
    pub gave_way: bool,
}

/// A node of each strand, and the link that leads to it.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub nodes: Lanes<u32>,
    pub length: Lanes,
    /// Its impulse in the last substep, and in all so far.
    pub last: Lanes,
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
    /// What an anchor on a character adds to its span.
    offset: [Lanes; 2],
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
            offset: [zero; 2],
        }
    };

    /// A row's span as the tick begins, from where its nodes and those before them are.
    #[cfg_attr(optimised, inline(always))]
    pub fn span<S: Simd>(&self, simd: S, origin: Wide<S>, before: Wide<S>) -> Wide<S> {
        origin - before + Wide::load(simd, &self.offset)
    }

    /// The share of `MOST_LOAD` for each unit of impulse, in a row whose ends are this far apart.
    #[cfg_attr(optimised, inline(always))]
    pub fn frailty<S: Simd>(&self, simd: S, row: &Row, distance: f32x8<S>) -> f32x8<S> {
        let size = at_least(load(simd, &row.length), distance);
        let frailty = load(simd, &self.frailty) / size;
        (size * size).simd_gt(2.0 * TINY).select(frailty, f32x8::splat(simd, 0.0))
    }

    #[inline]
    fn set(&mut self, lane: usize, link: Entry, (give, crowding): (f32, f32), h: f32) {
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
    /// Each lane's first cell in the plan, and the number of its links.
    strands: Lanes<[u32; 2]>,
}

#[derive(Default)]
pub struct Strands {
    pub(super) rows: Vec<Row>,
    pub(super) kinds: Vec<Kind>,
    pub(super) bundles: Vec<Bundle>,
    /// For each thread.
    pub(super) work: Vec<Vec<Work>>,
    /// The kinds of the bundle that is being laid.
    unshared: Vec<Kind>,
    /// The links to points and solids. Their far ends are the first nodes after the members.
    anchored: Vec<u32>,
    /// The fixed members that links pull on, each with such a link.
    pub braces: Vec<[u32; 2]>,
    /// The links that cannot act: they have no stiffness, or nothing to move.
    pub idle: Vec<u32>,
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
            let mut anchors =
                members.specials.iter().map(|&it| tick.store.links.get(it).style.anchor);
            let on_character = anchors.any(|it| matches!(it, Some(Anchor::Character(..))));
            self.made_for = wanted.filter(|_| !on_character);
        }
        for &link in &self.anchored {
            let far = members.far(tick, tick.store.links.get(link));
            append(&mut members.spots, Spot::new(far.origin, 0.0, 0.0));
            nodes.add(far.velocity);
        }
        let links = &tick.store.links;
        let mut rows = &mut self.rows[..];
        for bundle in &self.bundles {
            let rows = rows.split_off_mut(..bundle.rows).unwrap_or_default();
            rows.iter_mut().for_each(|row| row.total = [0.0; WIDTH]);
            for lane in 0..WIDTH {
                for (row, slot) in rows[1..].iter_mut().zip(bundle.slots(links, lane)) {
                    row.last[lane] = links.tensions[slot as usize] * tick.h;
                }
            }
        }
    }

    fn lay(&mut self, tick: &Tick, members: &Members) {
        self.rows.clear();
        self.kinds.clear();
        self.bundles.clear();
        self.anchored.clear();
        self.braces.clear();
        self.idle.clear();
        self.fragile = false;
        let (links, cells) = (&tick.store.links, &tick.store.links.plan.cells);
        let awake = |run: &&Run| {
            let link = links.get(cells[run.first as usize] / 2);
            !members.get(tick.number(link.ends[0])).is(ASLEEP)
        };
        let mut kinds = std::mem::take(&mut self.unshared);
        for alike in members.runs.chunk_by(|a, b| a.colour == b.colour) {
            let mut runs = alike.iter().filter(awake).peekable();
            while let Some(longest) = runs.peek() {
                let (colour, rows) = (longest.colour, longest.length as usize + 1);
                let mut bundle = Bundle { colour, rows, strands: [[0; 2]; WIDTH] };
                let (first_row, mut any) = (self.rows.len(), false);
                resize(&mut self.rows, first_row + bundle.rows, Row::default());
                refill(&mut kinds, bundle.rows, Kind::EMPTY);
                for (lane, run) in (0..WIDTH).zip(&mut runs) {
                    let cells = &cells[run.first as usize..][..run.length as usize];
                    bundle.strands[lane] = [run.first, run.length];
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
        let (mut any, links) = (false, &tick.store.links);
        for (at, &cell) in cells.iter().enumerate() {
            let (link, row) = (links.get(cell / 2), first_row + at + 1);
            let def = &link.style.def;
            let far = tick.directory.far(tick.store, link).map(|it| it.number);
            let [a, b] = [tick.number(link.ends[0]), far.unwrap_or(0)];
            let (a_give, b_give) = (members.spot(a).give(), members.spot(b).give());
            if a_give + b_give == 0.0 || (def.stiffness == Some(0.0) && def.damping == 0.0) {
                append(&mut self.idle, link.slot);
                continue;
            }
            let [a_links, b_links] = link.ends.map(|end| links.degree(end) as f32);
            let crowding = a_give * a_links + b_give * b_links;
            if a_give == 0.0 || (b_give == 0.0 && link.style.anchor.is_none()) {
                append(&mut self.braces, [if a_give == 0.0 { a } else { b }, link.slot]);
            }
            let b = far.unwrap_or_else(|| {
                self.anchored.push(cell / 2);
                (members.all.len() + self.anchored.len() - 1) as u32
            });
            if link.style.anchor.is_some() && far.is_some() {
                let offset = outside(tick.stage, link.style.anchor).0;
                write(
                    &mut kinds[at + 1].offset,
                    lane,
                    if cell & 1 == 0 { offset } else { -offset },
                );
            }
            let ends = [(a, a_give), (b, b_give)];
            (self.rows[row - 1].nodes[lane], kinds[at].give[lane]) = ends[cell as usize & 1];
            (self.rows[row].nodes[lane], kinds[at + 1].give[lane]) = ends[!cell as usize & 1];
            self.rows[row].length[lane] = link.length;
            kinds[at + 1].set(lane, link, (a_give + b_give, crowding), tick.h);
            self.fragile |= def.strength.is_some() || def.yield_force.is_some();
            any = true;
        }
        any
    }

    /// The worst that its links have borne in this tick.
    #[cfg_attr(optimised, inline(always))]
    pub fn burden<S: Simd>(&self, simd: S, spots: &[Spot]) -> Burden {
        let zero = f32x8::splat(simd, 0.0);
        let (mut most, mut excess, mut before) = (zero, zero, Wide(zero, zero));
        for row in &self.rows {
            let (kind, origin) =
                (&self.kinds[row.kind as usize], gather(simd, spots, &row.nodes).0);
            let span = kind.span(simd, origin, std::mem::replace(&mut before, origin));
            let (distance, length) = (span.dot(span).sqrt(), load(simd, &row.length));
            let own = load(simd, &row.total).abs() * kind.frailty(simd, row, distance);
            let (stretch, sense) = (distance - length, load(simd, &kind.sense));
            let error =
                sense.simd_eq(zero).select(stretch.abs(), stretch * sense) - length * MOST_ERROR;
            most = at_least(own, most);
            excess = at_least(own.simd_gt(zero).select(error, zero), excess);
        }
        let load = most.to_array().into_iter().fold(0.0, Bounded::at_least);
        Burden { load, gave_way: excess.simd_gt(zero).any_true() }
    }

    /// Visits each link of the rows with its slot, a number for its strand and its whole
    /// impulse. The links of a strand come together.
    #[inline]
    pub fn each_impulse(&self, links: &Links, mut visit: impl FnMut(u32, usize, f32)) {
        let mut rows = &self.rows[..];
        for (number, bundle) in self.bundles.iter().enumerate() {
            let rows = rows.split_off(..bundle.rows).unwrap_or_default();
            for lane in 0..WIDTH {
                for (row, slot) in rows[1..].iter().zip(bundle.slots(links, lane)) {
                    visit(slot, number * WIDTH + lane, row.total[lane]);
                }
            }
        }
    }
}

impl Bundle {
    #[inline]
    fn slots<'a>(&self, links: &'a Links, lane: usize) -> impl Iterator<Item = u32> + use<'a> {
        let [first, length] = self.strands[lane];
        links.plan.slots(Run { first, length, colour: self.colour })
    }
}
