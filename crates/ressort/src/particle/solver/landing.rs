//! Gives the solver's results to the particles, a run of blocks at a time.

use super::Solver;
use super::ground::is_clear;
use super::islands::PATIENCE;
use super::members::{FIXED, LINKED, PAIRED, STRAY};
use super::memory::Trace;
use super::nodes::Motion;
use super::patch::Patch;
use super::wide::{
    IN_A_ROW, Lanes, TINY, WIDTH, Wide, at_least, at_most, gather, lanes_of, load, read, write,
};
use crate::error::in_range;
use crate::handle::ParticleId;
use crate::parallel::{Workers, dispatch};
use crate::particle::bounce::{Flyer, Leg, disc, probe};
use crate::particle::def::Material;
use crate::particle::flight::{Block, LANES};
use crate::particle::step::Job;
use crate::report::Report;
use crate::terrain::Stage;
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use glam::{DVec2, Vec2};

/// Grains that are slower than a fall of this many seconds lose `HUSH` times the speed that they are
/// losing anyway.
const HUSHED_FALL: f32 = 0.06;
const HUSH: f32 = 3.0;
/// Those that are slower than a fall of this many lose theirs at the rate `BRAKE`.
const CREEP: f32 = 0.006;
const BRAKE: f32 = 6.0;

/// The ticks for which all of an island must be still.
pub fn patience(stage: Stage) -> u16 {
    (f64::from(PATIENCE) * stage.setting.rate).ceil() as u16
}

/// What the solver has made of eight particles in a row.
#[derive(Default)]
struct Results {
    /// A bit for each that it has moved.
    lanes: u8,
    motions: Lanes<Motion>,
    marks: Lanes<u32>,
    rooms: Lanes,
    /// As the tick began.
    residues: [Lanes; 2],
    half_kicks: [Lanes; 2],
}

/// Where eight particles are to end the tick.
struct Ends {
    position: [Lanes; 2],
    velocity: [Lanes; 2],
    residue: [Lanes; 2],
    room: Lanes,
}

impl Solver {
    #[cfg_attr(optimised, inline(always))]
    fn collect(&self, job: &Job, first: usize, traces: &[Trace], results: &mut Results) {
        let (numbers, mut lanes) = (&self.directory.numbers[first..], 0);
        for (lane, (trace, &number)) in (0..WIDTH).zip(traces.iter().zip(numbers)) {
            let Patch { members, nodes, .. } = &self.patches[usize::from(trace.home)];
            if let Some(member) = members.all.get(number as usize).filter(|it| it.works()) {
                lanes |= 1 << lane;
                results.motions[lane] = nodes.motions[number as usize];
                (results.marks[lane], results.rooms[lane]) =
                    (member.marks.into(), member.room.get());
                write(&mut results.residues, lane, trace.residue());
            }
        }
        if let Some(of) = job.half_kick {
            lanes_of(lanes.into())
                .for_each(|it| write(&mut results.half_kicks, it, of(first + it)));
        }
        results.lanes = lanes;
    }

    /// Sets in `held` the lanes of each block that it has moved. Says whether some particle has been
    /// still for long enough.
    pub fn land(
        &self,
        job: &Job,
        workers: &Workers,
        (blocks, traces, held): (&mut [Block], &mut [Trace], &mut [u16]),
        report: &mut Report,
    ) -> bool {
        let (mut calmest, mut results) = (0, Results::default());
        let eights = (0..).step_by(WIDTH).zip(traces.chunks_mut(WIDTH));
        dispatch!(narrow workers.simd, simd => for (at, traces) in eights {
            let (first, block) = (job.first + at, &mut blocks[at / LANES]);
            self.collect(job, first, traces, &mut results);
            if results.lanes != 0 {
                held[at / LANES] |= u16::from(results.lanes) << (at % LANES);
                calmest = calmest.max(results.land(simd, (job, first), block, traces, report));
            }
        });
        calmest >= patience(job.stage)
    }
}

impl Results {
    /// `first` is the index of the first. Gives the most ticks for which one has been still.
    #[cfg_attr(optimised, inline(always))]
    fn land<S: Simd>(
        &mut self,
        simd: S,
        (job, first): (&Job, usize),
        block: &mut Block,
        traces: &mut [Trace],
        report: &mut Report,
    ) -> u16 {
        let (setting, zero) = (job.stage.setting, f32x8::splat(simd, 0.0));
        let (dt, gravity) = (setting.dt as f32, setting.gravity.length() as f32);
        let [x, y, last_x, last_y, u, v, radii, rooms] =
            block.columns().map(|it| &mut it.as_chunks_mut::<WIDTH>().0[first % LANES / WIDTH]);
        let (origin, (moved, velocity)) =
            (Wide(load(simd, x), load(simd, y)), gather(simd, &self.motions, &IN_A_ROW));
        let before = Wide(load(simd, u), load(simd, v)) - Wide::load(simd, &self.half_kicks);
        let marks = u32x8::load_array(simd, self.marks) & u32::from(PAIRED | LINKED);
        let hushed = hush(velocity, velocity - before, gravity, dt);
        let velocity = Wide::select(marks.simd_eq(u32::from(PAIRED)), hushed, velocity);
        let position = origin + moved;
        let travel = position - origin;
        let room = load(simd, &self.rooms) - (travel.0.abs() + travel.1.abs());
        let mut ends = Ends {
            position: position.lanes(),
            velocity: velocity.lanes(),
            residue: (moved - travel).lanes(),
            room: room.to_array(),
        };
        let finite = velocity.dot(Wide(zero, zero)).simd_eq(zero);
        let clear = room.simd_gt(zero) & finite;
        for lane in lanes_of(u64::from(self.lanes) & !clear.to_bitmask()) {
            let particle = (first + lane, Vec2::new(x[lane], y[lane]), radii[lane]);
            self.look_closer(job, particle, &mut ends, report);
        }

        let position = Wide::load(simd, &ends.position);
        let velocity = Wide::load(simd, &ends.velocity) - Wide::load(simd, &self.half_kicks);
        let (lands, radius) = (mask32x8::from_bitmask(simd, self.lanes.into()), load(simd, radii));
        macro_rules! set {
            ($($column:ident = $value:expr),*) => {
                $(*$column = lands.select($value, load(simd, $column)).to_array();)*
            };
        }
        set!(last_x = origin.0, last_y = origin.1, x = position.0, y = position.1);
        set!(u = velocity.0, v = velocity.1, rooms = load(simd, &ends.room));

        // Slow by the measure of its size, and of gravity, in case that size means nothing.
        let slow = at_most(radius * 0.25, f32x8::splat(simd, 0.002 * gravity));
        let slow = at_least(slow, radius * 1e-3) * dt;
        let gone =
            position - origin + Wide::load(simd, &ends.residue) - Wide::load(simd, &self.residues);
        let (still, mut calmest) = (gone.dot(gone).simd_lt(slow * slow).to_bitmask(), 0);
        for (lane, trace) in (0..WIDTH).zip(traces).filter(|it| self.lanes >> it.0 & 1 != 0) {
            let calm = trace.calm.saturating_add(1) * (still >> lane & 1) as u16;
            (*trace, calmest) =
                ((read(&ends.residue, lane), calm, trace.home).into(), calmest.max(calm));
        }
        calmest
    }

    /// Sees to a particle that may have met terrain, or left the world's range.
    #[inline(never)]
    fn look_closer(
        &mut self,
        job: &Job,
        (index, origin, radius): (usize, Vec2, f32),
        ends: &mut Ends,
        report: &mut Report,
    ) {
        let (lane, id) = (index % WIDTH, job.ids[index]);
        let is = |marks: u16| self.marks[lane] & u32::from(marks) != 0;
        let planned = read(&ends.position, lane);
        let (mut position, mut velocity) = (planned, read(&ends.velocity, lane));
        if !is(STRAY | FIXED) && in_range(position, velocity) {
            let particle = (id, &job.materials[index], radius);
            (position, velocity) = sweep(particle, origin, (position, velocity), job.stage, report);
        }
        let strays = is(STRAY) || !in_range(position, velocity);
        if strays {
            report.strays.push(id.into());
            (position, velocity) = (origin, Vec2::ZERO);
            write(&mut self.half_kicks, lane, Vec2::ZERO);
        }
        if strays || position != planned {
            write(&mut ends.residue, lane, Vec2::ZERO);
        }
        write(&mut ends.position, lane, position);
        write(&mut ends.velocity, lane, velocity);
        ends.room[lane] = -1.0;
    }
}

/// A deep pile rings like a spring, and its contacts hardly damp that. This does, and leaves alone
/// grains that fall, that are fast, or that are carried along. `change` is that of this tick.
#[cfg_attr(optimised, inline(always))]
fn hush<S: Simd>(velocity: Wide<S>, change: Wide<S>, gravity: f32, dt: f32) -> Wide<S> {
    let (simd, speed) = (velocity.0.simd, velocity.dot(velocity));
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let under = |seconds: f32| gravity * seconds * (gravity * seconds);
    let slowing =
        at_least(change.dot(velocity) * -HUSH, zero) / at_least(speed, f32x8::splat(simd, TINY));
    let lost = slowing + speed.simd_lt(under(CREEP)).select(f32x8::splat(simd, BRAKE * dt), zero);
    let borne = speed.simd_lt(under(HUSHED_FALL)) & change.dot(change).simd_lt(under(0.5 * dt));
    velocity * (one - borne.select(at_most(lost, one), zero))
}

/// Where a particle ends, and at what velocity, once its move has been swept against terrain.
fn sweep(
    (id, material, radius): (ParticleId, &Material, f32),
    origin: Vec2,
    (position, velocity): (Vec2, Vec2),
    stage: Stage,
    report: &mut Report,
) -> (Vec2, Vec2) {
    let (from, delta) = (origin.as_dvec2(), position.as_dvec2() - origin.as_dvec2());
    let shape = disc(radius, from);
    let probe = probe(&shape, from, material.mask, stage.setting.up);
    if is_clear(
        stage.terrain,
        &shape.bounds().grown(probe.slop).moved(from).swept(delta),
        material.mask,
    ) {
        return (position, velocity);
    }
    // The solver has applied gravity and drag, and what is merely pressed on terrain has not hit it.
    let (mut material, velocity) =
        (Material { gravity_scale: 0.0, drag: 0.0, ..*material }, velocity.as_dvec2());
    if velocity.length() < 2.0 * stage.setting.gravity.length() * stage.setting.dt {
        (material.bounce, material.report_impacts) = (0.0, false);
    }
    let mut flyer = Flyer {
        id,
        material: &material,
        probe,
        stage,
        report,
        start: from,
        at: from,
        velocity,
        nudge: DVec2::ZERO,
        resting: false,
    };
    flyer.fly(Leg { delta, first_velocity: velocity, last_velocity: velocity });
    (flyer.at.as_vec2(), flyer.velocity.as_vec2())
}
