//! Links, solved exactly along each strand, for eight strands at once.
//!
//! A link of stiffness `k` and damping `c`, stretched by `s` at a rate `u`, gives the impulse
//! `h (k (s + θ h u) + c u)`. For a spring that a substep can follow, θ is nearly 0, which keeps
//! its energy; for stiffer ones it grows, until they are rods that lose a share of their error in
//! each substep. The rate `u` is that after all impulses, which ties each link to its two neighbours:
//! one sweep along the strand and one back solve that. Impulses lie along the links as they stand,
//! so momentum and angular momentum are kept.

use super::members::Spot;
use super::nodes::Motion;
use super::strand_rows::{Bundle, Kind, Row, Strands};
use super::wide::{Lanes, TINY, Wide, at_least, at_most, gather, load, scatter, within};
use crate::lists::resize;
use crate::parallel::{Workers, dispatch};
use fearless_simd::{f32x8, prelude::*};
use std::sync::{PoisonError, RwLock};

/// The fewest rows that are worth a thread.
const ROWS_IN_A_JOB: usize = 512;
/// More would only wait for their turn to write.
const MOST_THREADS: usize = 4;

/// Past this share of its greatest load an impulse starts to lean, by this much for each unit more.
const LIGHT_LOAD: f32 = 0.003;
const LEANING: f32 = 12.0;
/// The most that a link is taken to turn in half a substep, in radians.
const MOST_TURN: f32 = 0.25;

/// What the sweep forward leaves for the sweep back. On its way it keeps other things in the same
/// places: a link's span, its length and one over that, its error and its give.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Work {
    moved: [Lanes; 2],
    velocity: [Lanes; 2],
    way: [Lanes; 2],
    /// How much an impulse in the link before stretches this one.
    coupling: Lanes,
    inverse: Lanes,
    /// The pivot, for links that are too stiff to be left alone.
    weight: Lanes,
    impulse: Lanes,
    frailty: Lanes,
}

/// The motions that strands are solved on.
enum Target<'a, 'b> {
    Own(&'a mut [Motion]),
    /// No two threads have a node in common, and each holds the lock only to copy.
    Shared(&'a RwLock<&'b mut [Motion]>),
}

impl Strands {
    pub fn solve(&mut self, workers: &Workers, (spots, motions): (&[Spot], &mut [Motion]), h: f32) {
        let Self { rows, kinds, bundles, work, .. } = self;
        let mut rows = &mut rows[..];
        let mut take = |bundles: &[Bundle]| {
            let count = bundles.iter().map(|bundle| bundle.rows).sum();
            rows.split_off_mut(..count).unwrap_or_default()
        };
        for stage in bundles.chunk_by(|a, b| a.colour == b.colour) {
            let size: usize = stage.iter().map(|bundle| bundle.rows).sum();
            let threads = workers.threads_for(stage.len().min(size / ROWS_IN_A_JOB));
            let threads = threads.clamp(1, MOST_THREADS);
            work.resize_with(work.len().max(threads), Vec::new);
            if threads == 1 {
                let nodes = (spots, Target::Own(motions));
                solve(workers, (stage, take(stage), kinds), &mut work[0], nodes, h);
                continue;
            }
            let motions = RwLock::new(&mut *motions);
            let jobs = stage.chunks(stage.len().div_ceil(threads)).map(|it| (it, take(it)));
            workers.run(jobs.zip(&mut *work), |((bundles, rows), work)| {
                solve(workers, (bundles, rows, kinds), work, (spots, Target::Shared(&motions)), h);
            });
        }
    }
}

fn solve(
    workers: &Workers,
    (bundles, mut rows, kinds): (&[Bundle], &mut [Row], &[Kind]),
    work: &mut Vec<Work>,
    (spots, mut target): (&[Spot], Target),
    h: f32,
) {
    // The longest comes first.
    let most = work.len().max(bundles[0].rows);
    resize(work, most, Work::default());
    dispatch!(narrow workers.simd, simd => for bundle in bundles {
        let rows = rows.split_off_mut(..bundle.rows).unwrap_or_default();
        let work = &mut work[..rows.len()];
        {
            let turn;
            let motions = match &target {
                Target::Own(motions) => &**motions,
                Target::Shared(motions) => {
                    turn = motions.read().unwrap_or_else(PoisonError::into_inner);
                    &**turn
                }
            };
            for (row, work) in rows.iter().zip(&mut *work) {
                let (moved, velocity) = gather(simd, motions, &row.nodes);
                (work.moved, work.velocity) = (moved.lanes(), velocity.lanes());
            }
        }
        eliminate(simd, (rows, kinds), work, spots, h);
        let scale = substitute(simd, (rows, kinds), work);
        let mut turn;
        let motions = match &mut target {
            Target::Own(motions) => &mut **motions,
            Target::Shared(motions) => {
                turn = motions.write().unwrap_or_else(PoisonError::into_inner);
                &mut **turn
            }
        };
        apply(simd, (rows, kinds), work, motions, scale);
    });
}

#[cfg_attr(optimised, inline(always))]
fn eliminate<S: Simd>(
    simd: S,
    (rows, kinds): (&[Row], &[Kind]),
    work: &mut [Work],
    spots: &[Spot],
    h: f32,
) {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    // Three short loops overlap their rows far better than one long one.
    let [mut near_origin, mut near_moved, mut near_velocity] = [Wide(zero, zero); 3];
    let (mut swing, mut borne, mut heaviest) = (zero, zero, zero);
    for (row, work) in rows.iter().zip(&mut *work) {
        let (kind, origin) = (&kinds[row.kind as usize], gather(simd, spots, &row.nodes).0);
        let (moved, velocity) = (Wide::load(simd, &work.moved), Wide::load(simd, &work.velocity));
        let span = kind.span(simd, origin, std::mem::replace(&mut near_origin, origin))
            + (moved - std::mem::replace(&mut near_moved, moved));
        let distance = at_least(span.dot(span), f32x8::splat(simd, TINY)).sqrt();
        let (nearness, frailty) = (one / distance, kind.frailty(simd, row, distance));
        let strain = load(simd, &row.last).abs() * frailty;
        (work.way, work.frailty, work.impulse) =
            (span.lanes(), frailty.to_array(), strain.to_array());
        (work.coupling, work.inverse) = (distance.to_array(), nearness.to_array());
        swing += span.cross(velocity - std::mem::replace(&mut near_velocity, velocity))
            * nearness
            * strain;
        (borne, heaviest) = (borne + distance * strain, at_least(distance * strain, heaviest));
    }
    // The turn of a long strand as a whole is slow, and needs no leaning: that would only damp it.
    let per_load = one / at_least(borne, f32x8::splat(simd, TINY));
    let swing = within(swing * per_load * (0.5 * h), f32x8::splat(simd, MOST_TURN))
        * at_least(one - heaviest * per_load, zero);
    let (mut near_velocity, mut last_way) = (Wide::load(simd, &work[0].velocity), Wide(zero, zero));
    let mut near_give = load(simd, &kinds[rows[0].kind as usize].give);
    (work[0].way, work[0].impulse) = (last_way.lanes(), zero.to_array());
    for (row, work) in rows[1..].iter().zip(&mut work[1..]) {
        let (kind, velocity) = (&kinds[row.kind as usize], Wide::load(simd, &work.velocity));
        let (span, relative) = (Wide::load(simd, &work.way), velocity - near_velocity);
        let (distance, nearness) = (load(simd, &work.coupling), load(simd, &work.inverse));
        let way = span * nearness;
        // Moving sideways lengthens it too. Under a light load that is simply allowed for. Under a
        // heavy one the impulse leans to where the link will be, which can only take energy out.
        let sideways = relative.dot(way.perp());
        let turn = within(sideways * nearness * (0.5 * h), f32x8::splat(simd, MOST_TURN));
        let strain = (load(simd, &work.impulse) + turn * turn - LIGHT_LOAD) * LEANING;
        let lean = (turn - swing) * at_most(at_least(strain, zero), one);
        let way = way + way.perp() * lean;

        let (length, sense) = (load(simd, &row.length), load(simd, &kind.sense));
        let mend = (distance - length) * load(simd, &kind.pull);
        let haste = load(simd, &kind.haste) * at_least(length, distance);
        let mend = (mend * sense).simd_lt(zero).select(mend, within(mend, haste));

        let give = load(simd, &kind.give);
        work.way = way.lanes();
        work.coupling = (near_give * way.dot(last_way)).to_array();
        work.impulse = (relative.dot(way) + sideways * (turn - lean) + mend).to_array();
        work.weight = ((near_give + give) * (one + lean * lean)).to_array();
        (near_velocity, near_give, last_way) = (velocity, give, way);
    }
    // A rope that is slack by less than this share of its length still passes a pull on.
    let taut = -0.002 / h;
    let (mut inverse, mut impulse) = (zero, zero);
    for (row, work) in rows[1..].iter().zip(&mut work[1..]) {
        let (kind, coupling) = (&kinds[row.kind as usize], load(simd, &work.coupling));
        let wanted = load(simd, &work.impulse) + coupling * impulse;
        let own = at_least(load(simd, &work.weight) - coupling * coupling * inverse, zero);
        let pivot = load(simd, &kind.softness) + own;
        let acts = (wanted * load(simd, &kind.sense)).simd_ge(load(simd, &row.length) * taut);
        inverse = acts.select(one / pivot, zero);
        impulse = wanted * inverse;
        work.weight = load(simd, &work.frailty).simd_gt(zero).select(pivot, zero).to_array();
        (work.inverse, work.impulse) = (inverse.to_array(), impulse.to_array());
    }
}

/// Finds the impulses, and the share of them that each strand can bear.
#[cfg_attr(optimised, inline(always))]
fn substitute<S: Simd>(simd: S, (rows, kinds): (&[Row], &[Kind]), work: &mut [Work]) -> f32x8<S> {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let (mut passed, mut worst, mut useful, mut spent) = (zero, one, zero, zero);
    for (row, work) in rows[1..].iter().zip(&mut work[1..]).rev() {
        let (kind, own) = (&kinds[row.kind as usize], load(simd, &work.impulse));
        let free = own + load(simd, &work.inverse) * passed;
        let impulse = (free * load(simd, &kind.sense)).simd_lt(zero).select(zero, free);
        let impulse = within(impulse, load(simd, &kind.most));
        impulse.store_array(&mut work.impulse);
        let bounded = own + (impulse - free);
        let weighted = bounded * load(simd, &work.weight);
        (useful, spent) = (useful + weighted * own, spent + weighted * bounded);
        passed = load(simd, &work.coupling) * impulse;
        worst = at_least(impulse.abs() * load(simd, &work.frailty), worst);
    }
    // The links beyond one that was cut short had counted on it. Taking just the share of the
    // impulses that leaves the least error keeps that from adding energy.
    at_most(spent.simd_gt(useful).select(at_least(useful, zero) / spent, one), one / worst)
}

#[cfg_attr(optimised, inline(always))]
fn apply<S: Simd>(
    simd: S,
    (rows, kinds): (&mut [Row], &[Kind]),
    work: &[Work],
    motions: &mut [Motion],
    scale: f32x8<S>,
) {
    let zero = f32x8::splat(simd, 0.0);
    let mut onward = Wide(zero, zero);
    // The first row has no link, and its work no impulse.
    for (row, work) in rows.iter_mut().zip(work).rev() {
        let (impulse, frailty) = (load(simd, &work.impulse), load(simd, &work.frailty));
        let impulse = frailty.simd_gt(zero).select(impulse * scale, impulse);
        (load(simd, &row.total) + impulse).store_array(&mut row.total);
        impulse.store_array(&mut row.last);
        let kind = &kinds[row.kind as usize];
        let back = Wide::load(simd, &work.way) * impulse;
        let velocity = Wide::load(simd, &work.velocity) + (onward - back) * load(simd, &kind.give);
        scatter(motions, &row.nodes, Wide::load(simd, &work.moved), velocity);
        onward = back;
    }
}
