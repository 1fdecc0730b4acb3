//! Links, solved exactly along each strand, for eight strands at once.
//!
//! A link of stiffness `k` and damping `c`, stretched by `s` at a rate `u`, gives the impulse
//! `h (k (s + θ h u) + c u)`. For a spring that a substep can follow, θ is nearly 0, which keeps
//! its energy; for stiffer ones it grows, until they are rods that lose a share of their error in
//! each substep. The rate `u` is that after all impulses, which ties each link to its two neighbours:
//! one sweep along the strand and one back solve that. Impulses lie along the links as they stand,
//! so momentum and angular momentum are kept.

use super::Tick;
use super::members::Members;
use super::nodes::{Motion, Nodes};
use super::wide::{Lanes, TINY, Wide, at_least, at_most, gather, load, scatter, within};
use crate::particle::link::{LinkDef, LinkKind, NONE, Plan, WIDTH};
use crate::scalar::Bounded;
use fearless_simd::{f32x8, prelude::*};

/// The greatest θ: a rigid thing loses its error over this many substeps.
const LAG: f32 = 6.0;
/// A taut link resists sideways motion too, and a substep can follow that only while its impulse
/// would move its ends by less than about their distance. A strand is held to this share.
const MOST_LOAD: f32 = 0.8;

/// Past this share of that load an impulse starts to lean, by this much for each unit more.
const LIGHT_LOAD: f32 = 0.003;
const LEANING: f32 = 12.0;

/// How something elastic answers in one substep: `softness × impulse = rate + pull × stretch`.
pub struct Response {
    pub softness: f32,
    pub pull: f32,
    pub lag: f32,
}

impl Response {
    /// `give` is one over the mass that it moves; `crowding` is that, for all its ends' links.
    #[inline]
    pub fn new(stiffness: Option<f32>, damping: f32, give: f32, crowding: f32, h: f32) -> Self {
        // A strand that is taut between two pins would have no solution without this.
        let least = 1e-5 * give;
        let Some(stiffness) = stiffness else {
            return Self { softness: least, pull: 1.0 / (LAG * h), lag: LAG };
        };
        let speed = stiffness * h * h * crowding;
        // The first term takes away just what the leapfrog would show as a gain within a swing.
        let lag = (0.25 * speed.sqrt() + speed * speed).at_most(LAG);
        let softness = (1.0 / (h * (lag * h * stiffness + damping))).at_most(1e6 * give);
        Self { softness: softness.at_least(least), pull: h * stiffness * softness, lag }
    }
}

/// A node of each strand, and the link that leads to it.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row {
    nodes: Lanes<u32>,
    give: Lanes,
    /// From the node before, as the tick begins.
    span: [Lanes; 2],
    length: Lanes,
    softness: Lanes,
    pull: Lanes,
    /// 1 if it only pulls, −1 if it only pushes.
    sense: Lanes,
    /// The fastest that it mends its length.
    haste: Lanes,
    /// Its greatest impulse.
    most: Lanes,
    /// The share of `MOST_LOAD` for each unit of impulse.
    frailty: Lanes,
    /// That share, in the last substep.
    load: Lanes,
    total: Lanes,
}

impl Row {
    const EMPTY: Self = {
        let (zero, softness) = ([0.0; WIDTH], [f32::INFINITY; WIDTH]);
        Self {
            nodes: [0; WIDTH],
            give: zero,
            span: [zero; 2],
            length: zero,
            softness,
            pull: zero,
            sense: zero,
            haste: zero,
            most: zero,
            frailty: zero,
            load: zero,
            total: zero,
        }
    };
}

/// What the sweep forward leaves for the sweep back.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Work {
    moved: [Lanes; 2],
    velocity: [Lanes; 2],
    way: [Lanes; 2],
    /// How much an impulse in the link before stretches this one.
    coupling: Lanes,
    inverse: Lanes,
    /// The pivot, for links that are too stiff to be left alone.
    weight: Lanes,
    impulse: Lanes,
}

#[derive(Default)]
pub struct Strands {
    rows: Vec<Row>,
    /// For each bundle that is awake: its first row in the plan, and its links to a strand.
    bundles: Vec<(usize, usize)>,
    work: Vec<Work>,
}

impl Strands {
    pub fn fill(&mut self, tick: Tick, members: &Members, nodes: &mut Nodes) {
        let (links, Plan { rows: cells, bundles, .. }) =
            (tick.store.links.all(), &tick.store.links.graph.plan);
        self.rows.clear();
        self.bundles.clear();
        let mut first = 0;
        for count in bundles.iter().map(|&count| count as usize) {
            let (head, mut any) = (self.rows.len(), false);
            self.rows.push(Row::EMPTY);
            for cells in &cells[first..first + count] {
                self.rows.push(Row::EMPTY);
                let [.., before, row] = &mut self.rows[..] else { continue };
                for (lane, &cell) in cells.iter().enumerate().filter(|(_, cell)| **cell != NONE) {
                    let link = &links[cell as usize / 2];
                    let (a, def) = (members.of_slot(link.ends[0]), &link.style.def);
                    if a.asleep || (def.stiffness == Some(0.0) && def.damping == 0.0) {
                        continue;
                    }
                    let b = members.far(&tick, link, nodes);
                    let (give, span) = (a.give + b.give, b.origin - a.origin);
                    if give == 0.0 {
                        continue;
                    }
                    any = true;
                    let (near, far, span) = match cell & 1 {
                        0 => ((a.node, a.give), (b.node, b.give), span),
                        _ => ((b.node, b.give), (a.node, a.give), -span),
                    };
                    (before.nodes[lane], before.give[lane]) = near;
                    (row.nodes[lane], row.give[lane]) = far;
                    (row.span[0][lane], row.span[1][lane]) = span.into();
                    let crowding = a.give * f32::from(a.degree) + b.give * f32::from(b.degree);
                    let size = link.length.at_least(span.x.abs()).at_least(span.y.abs());
                    row.length[lane] = link.length;
                    row.set(lane, def, (give, crowding), size, tick.h);
                    let tension = tick.store.links.tensions[cell as usize / 2];
                    row.load[lane] = tension.abs() * tick.h * row.frailty[lane];
                }
            }
            if any {
                self.bundles.push((first, count));
                self.work.resize(self.work.len().max(count + 1), Work::default());
            } else {
                self.rows.truncate(head);
            }
            first += count;
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, motions: &mut [Motion], h: f32) {
        let mut rows = &mut self.rows[..];
        for &(_, count) in &self.bundles {
            let (bundle, work);
            ((bundle, rows), work) = (rows.split_at_mut(count + 1), &mut self.work[..=count]);
            eliminate(simd, bundle, work, motions, h);
            let scale = substitute(simd, bundle, work);
            apply(simd, bundle, work, motions, scale);
        }
    }

    /// Visits each link that was solved with its index, a number for its strand and its whole
    /// impulse. Gives the greatest share of its load that a strand bore, summed over the substeps.
    pub fn each_impulse(&self, plan: &Plan, mut visit: impl FnMut(usize, usize, f32)) -> f32 {
        let (mut rows, mut loads) = (self.rows.iter(), [0.0; WIDTH]);
        for &(first, count) in &self.bundles {
            for (cells, row) in plan.rows[first..first + count].iter().zip(rows.by_ref().skip(1)) {
                for lane in 0..WIDTH {
                    loads[lane] = (row.total[lane].abs() * row.frailty[lane]).at_least(loads[lane]);
                    if row.softness[lane] < f32::INFINITY {
                        visit(cells[lane] as usize / 2, first * WIDTH + lane, row.total[lane]);
                    }
                }
            }
        }
        loads.into_iter().fold(0.0, Bounded::at_least)
    }
}

impl Row {
    #[inline]
    fn set(&mut self, lane: usize, def: &LinkDef, (give, crowding): (f32, f32), size: f32, h: f32) {
        let Response { softness, pull, lag } =
            Response::new(def.stiffness, def.damping, give, crowding, h);
        // A rod stops its ends when it is mended, but a rope would fling them.
        let (sense, mended) = match def.kind {
            LinkKind::Rope => (1.0, 0.025),
            LinkKind::Strut => (-1.0, 0.025),
            _ => (0.0, 0.25),
        };
        (self.softness[lane], self.pull[lane], self.sense[lane]) = (softness, pull, sense);
        self.haste[lane] = if def.stiffness.is_none() { mended * size * pull } else { f32::MAX };
        self.most[lane] = def.yield_force.map_or(f32::MAX, |force| force * h);
        self.frailty[lane] =
            if lag < 0.5 || size == 0.0 { 0.0 } else { give * h / (MOST_LOAD * size) };
    }
}

#[inline(always)]
fn eliminate<S: Simd>(simd: S, rows: &[Row], work: &mut [Work], motions: &[Motion], h: f32) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut near_moved, mut near_velocity) = gather(simd, motions, &rows[0].nodes);
    (work[0].moved, work[0].velocity) = (near_moved.lanes(), near_velocity.lanes());
    let mut near_give = load(simd, &rows[0].give);
    let (mut last_way, mut inverse, mut impulse) = (Wide(zero, zero), zero, zero);
    // A rope that is slack by less than this share of its length still passes a pull on.
    let taut = -0.002 / h;
    for (row, work) in rows[1..].iter().zip(&mut work[1..]) {
        let (moved, velocity) = gather(simd, motions, &row.nodes);
        let span = Wide::load(simd, &row.span) + (moved - near_moved);
        let distance = at_least(span.dot(span), f32x8::splat(simd, TINY)).sqrt();
        let (nearness, relative) = (one / distance, velocity - near_velocity);
        let way = span * nearness;
        // Moving sideways lengthens it too. Under a light load that is simply allowed for. Under a
        // heavy one the impulse leans to where the link will be, which can only take energy out.
        let sideways = relative.dot(way.perp());
        let turn = within(sideways * nearness * (0.5 * h), f32x8::splat(simd, 0.25));
        let strain = (load(simd, &row.load) + turn * turn - LIGHT_LOAD) * LEANING;
        let lean = turn * at_most(at_least(strain, zero), one);
        let way = way + way.perp() * lean;

        let (length, sense) = (load(simd, &row.length), load(simd, &row.sense));
        let mend = (distance - length) * load(simd, &row.pull);
        let mend = (mend * sense).simd_lt(zero).select(mend, within(mend, load(simd, &row.haste)));

        let (give, softness) = (load(simd, &row.give), load(simd, &row.softness));
        let coupling = near_give * way.dot(last_way);
        let wanted = relative.dot(way) + sideways * (turn - lean) + mend + coupling * impulse;
        let pivot = softness
            + at_least(
                (near_give + give) * (one + lean * lean) - coupling * coupling * inverse,
                zero,
            );
        inverse = (wanted * sense).simd_ge(length * taut).select(one / pivot, zero);
        impulse = wanted * inverse;
        let firm = load(simd, &row.frailty).simd_gt(zero);
        *work = Work {
            moved: moved.lanes(),
            velocity: velocity.lanes(),
            way: way.lanes(),
            coupling: coupling.to_array(),
            inverse: inverse.to_array(),
            weight: firm.select(pivot, zero).to_array(),
            impulse: impulse.to_array(),
        };
        (near_moved, near_velocity, near_give, last_way) = (moved, velocity, give, way);
    }
}

/// Finds the impulses, and the share of them that each strand can bear.
#[inline(always)]
fn substitute<S: Simd>(simd: S, rows: &[Row], work: &mut [Work]) -> f32x8<S> {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut passed, mut worst, mut useful, mut spent) = (zero, one, zero, zero);
    for (row, work) in rows[1..].iter().zip(&mut work[1..]).rev() {
        let own = load(simd, &work.impulse);
        let free = own + load(simd, &work.inverse) * passed;
        let impulse = (free * load(simd, &row.sense)).simd_lt(zero).select(zero, free);
        let impulse = within(impulse, load(simd, &row.most));
        impulse.store_array(&mut work.impulse);
        let bounded = own + (impulse - free);
        let weighted = bounded * load(simd, &work.weight);
        (useful, spent) = (useful + weighted * own, spent + weighted * bounded);
        passed = load(simd, &work.coupling) * impulse;
        worst = at_least(impulse.abs() * load(simd, &row.frailty), worst);
    }
    // The links beyond one that was cut short had counted on it. Taking just the share of the
    // impulses that leaves the least error keeps that from adding energy.
    at_most(spent.simd_gt(useful).select(at_least(useful, zero) / spent, one), one / worst)
}

#[inline(always)]
fn apply<S: Simd>(
    simd: S,
    rows: &mut [Row],
    work: &[Work],
    motions: &mut [Motion],
    scale: f32x8<S>,
) {
    let zero = f32x8::splat(simd, 0.0);
    let mut onward = Wide(zero, zero);
    // The first row has no link, and its work no impulse.
    for (row, work) in rows.iter_mut().zip(work).rev() {
        let (impulse, frailty) = (load(simd, &work.impulse), load(simd, &row.frailty));
        let impulse = frailty.simd_gt(zero).select(impulse * scale, impulse);
        (load(simd, &row.total) + impulse).store_array(&mut row.total);
        (impulse.abs() * frailty).store_array(&mut row.load);
        let back = Wide::load(simd, &work.way) * impulse;
        let velocity = Wide::load(simd, &work.velocity) + (onward - back) * load(simd, &row.give);
        scatter(motions, &row.nodes, Wide::load(simd, &work.moved), velocity);
        onward = back;
    }
}
