//! Moves the particles that are linked, or near enough to touch: all others just fly.
//!
//! A tick is cut into substeps of about 1/480 s (`pace`). Each is half a drift, a kick and half a drift, so
//! free fall is exact and a spring keeps its swing. Positions are displacements from the start of
//! the tick, and lose nothing far from the origin. In the kick, in this order:
//!
//! - pins and bend limits are solved one by one (`pins`, `bends`), and other links exactly along each strand (`strand_kernel`);
//! - bodies with an outline are drawn to their shape and area (`bodies`);
//! - contacts are solved, between discs (`discs`) and then of all other kinds (`touch_kernel`).
//!
//! Contacts start from the impulses of the last substep, so a deep pile needs one pass to stand
//! still. Overlap is taken out of positions and never becomes speed. The tick ends with the swept
//! test of free flight, so whatever the solver did, nothing has passed through terrain.
//!
//! A large world is divided into patches (`division`), which threads take side by side (`patch`).
//! Contacts between two patches are solved after those, in each substep (`seam`). What is still
//! sleeps (`islands`), and an overloaded island is kept from gaining energy (`governor`).
//!
//! | Word | Meaning |
//! |---|---|
//! | member | A particle or a character that a patch lists. |
//! | visitor | A character. It is the guest of one patch. |
//! | node | A point that has a motion: a member, the ground, or a moving anchor. |
//! | give | One over a mass; zero for what cannot be moved. |
//! | room | How far something is known to be from terrain. |
//! | touch | Any contact but that of two discs. |

mod bends;
mod bodies;
mod colours;
mod corners;
mod discs;
mod division;
mod extent;
mod finish;
mod governor;
mod ground;
mod islands;
mod landing;
mod members;
mod memory;
mod near;
mod nodes;
mod pace;
mod patch;
mod pins;
mod recall;
mod response;
mod roll;
mod seam;
mod short;
mod sift;
mod sightings;
mod strand_kernel;
mod strand_rows;
mod strikes;
mod touch;
mod touch_kernel;
mod visitors;
mod wide;

pub(super) use memory::{ContactKey, Memory, Press};
pub(super) use near::nearest;
pub(super) use pace::is_followed;
pub(crate) use visitors::{Shove, Visitor};

use super::Particles;
use super::link::Anchor;
use crate::parallel::Workers;
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use division::{Address, Directory, SEAM};
use extent::Extent;
use glam::Vec2;
use members::{Member, VISITOR};
use patch::{Desk, Patch};
use std::sync::Mutex;

/// No result depends on what it holds from one tick to the next, so a copy is empty.
#[derive(Default)]
pub(super) struct Solver {
    /// The seam, then the patches.
    patches: Vec<Patch>,
    desks: Vec<Desk>,
    directory: Directory,
    weights: Vec<u32>,
    bounds: Vec<Extent>,
    /// The nodes that the seam moves, each with its original.
    shared: Vec<(u32, Address)>,
    islands: islands::Islands,
    ledgers: Vec<governor::Ledger>,
    broken: Vec<finish::Break>,
    pub shoves: Vec<Shove>,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub solver: Option<Box<Solver>>,
    /// The solver's lists are those of the store, but for the stale patches.
    current: bool,
    /// By home, whether a patch has been edited. It is empty until something is edited.
    stale: Vec<bool>,
    /// A link has been added, which may join two patches.
    pub tied: bool,
}

impl Scratch {
    /// Has every patch listed again.
    #[inline]
    pub fn outdate(&mut self) {
        self.current = false;
    }

    #[inline]
    fn outdate_home(&mut self, home: u16) {
        self.stale.resize(self.stale.len().max(usize::from(home) + 1), false);
        self.stale[usize::from(home)] = true;
    }

    #[inline]
    fn is_stale(&self, home: usize) -> bool {
        !self.current || self.stale.get(home) == Some(&true)
    }
}

impl Particles {
    /// To be called at any edit of a particle, its links or its body, other than of how it moves.
    #[inline]
    pub(super) fn outdate_at(&mut self, index: usize) {
        self.scratch.outdate_home(self.memory.traces.get(index).map_or(0, |trace| trace.home));
    }
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Scratch")
    }
}

/// By a particle's index, if any field acts. The solver spreads both halves over its substeps, as
/// it does gravity, so that links and contacts hold against a field exactly.
pub(crate) type HalfKick<'a> = Option<&'a (dyn Fn(usize) -> Vec2 + Sync)>;

/// What every part of the solver reads.
#[derive(Clone, Copy)]
struct Tick<'a> {
    store: &'a Particles,
    stage: Stage<'a>,
    directory: &'a Directory,
    workers: &'a Workers,
    gravity: Vec2,
    half_kick: HalfKick<'a>,
    dt: f32,
    substeps: u32,
    /// The length of a substep.
    h: f32,
}

impl<'a> Tick<'a> {
    fn new(
        (store, directory): (&'a Particles, &'a Directory),
        (stage, half_kick, workers): (Stage<'a>, HalfKick<'a>, &'a Workers),
        substeps: u32,
    ) -> Self {
        let (gravity, dt) = (stage.setting.gravity.as_vec2(), stage.setting.dt as f32);
        let h = dt / substeps as f32;
        Self { store, stage, directory, workers, gravity, half_kick, dt, substeps, h }
    }

    /// The number in its patch of the particle in this slot.
    #[inline]
    fn number(&self, slot: u32) -> u32 {
        self.directory.numbers[self.store.handles.index_of_slot(slot)]
    }

    #[inline]
    fn visitor(&self, member: &Member) -> Option<&'a Visitor> {
        member.is(VISITOR).then(|| &self.directory.visitors[member.index as usize])
    }

    /// Works on each patch, with a thread for each desk.
    fn share(
        &self,
        (patches, desks): (&mut [Patch], &mut [Desk]),
        grain: Grain,
        work: &(dyn Fn(&mut Patch, &mut Desk) + Sync),
    ) {
        let threads = desks.len().min(patches.len());
        if threads <= 1 {
            return patches.iter_mut().for_each(|patch| work(patch, &mut desks[0]));
        }
        let run = if grain == Grain::Even { patches.len().div_ceil(threads) } else { 1 };
        let runs = Mutex::new(patches.chunks_mut(run));
        self.workers.run(desks[..threads].iter_mut(), |desk| {
            while let Some(run) = runs.lock().ok().and_then(|mut runs| runs.next()) {
                run.iter_mut().for_each(|patch| work(patch, desk));
            }
        });
    }
}

/// How patches are shared out among threads.
#[derive(Clone, Copy, PartialEq)]
enum Grain {
    /// One run for each, so that a patch stays in one processor's cache.
    Even,
    /// One at a time, for work that differs much from patch to patch.
    Fine,
}

impl Solver {
    /// Works out the tick, but changes no position. Says whether there is anything to land, and
    /// then to `finish`.
    pub fn solve(
        &mut self,
        store: &mut Particles,
        visitors: impl Iterator<Item = Visitor>,
        around @ (stage, _, workers): (Stage, HalfKick, &Workers),
        report: &mut Report,
    ) -> bool {
        self.shoves.clear();
        let solids = &stage.terrain.solids;
        self.directory.visitors.clear();
        self.directory.visitors.extend(visitors);
        store.memory.compare_sightings(&mut self.directory.visitors);
        let (visitors, edited) = (&self.directory.visitors, !store.scratch.current);
        store.drop_anchors(|anchor| match anchor {
            Anchor::Solid(id, _) => solids.get(id).is_err(),
            Anchor::Character(id, _) => edited && visitors.iter().all(|visitor| visitor.id != id),
            _ => false,
        });
        store.update_plan();
        store.scratch.current &= !(store.memory.patches.is_empty() || store.memory.has_mingled());
        if !(store.scratch.current && store.scratch.stale.is_empty()) {
            self.call_roll(store);
        }
        self.receive(store);
        self.desks.resize_with(workers.threads_for(self.patches.len() - 1), Desk::default);
        self.trade_state(store);
        let Some(substeps) = self.find_contacts(store, around) else {
            self.trade_state(store);
            return false;
        };
        store.memory.count_seam(self.patches[SEAM].members.all.len() as u32);
        for &index in self.patches.iter().flat_map(|patch| &patch.woken) {
            store.wake(index as usize);
        }
        self.run(store, around, substeps);
        self.patches.iter_mut().for_each(|patch| report.events.append(&mut patch.events));

        let dt = stage.setting.dt as f32;
        self.note_bearers(&mut store.memory);
        self.find_footings(store, dt);
        self.shove_visitors(store, stage.setting.up.as_vec2(), dt);
        store.memory.set_pace(&self.patches, dt / substeps as f32, dt);
        let overloaded =
            store.memory.refinement > 0.0 || self.patches.iter().any(|it| it.burden.gave_way);
        if overloaded {
            let tick = Tick::new((store, &self.directory), around, substeps);
            governor::open(&self.patches, &mut self.islands, &mut self.ledgers, &tick);
        }
        self.strain(store, stage);
        if overloaded {
            let tick = Tick::new((store, &self.directory), around, substeps);
            governor::close(&mut self.patches, &self.islands, &mut self.ledgers, &tick);
        }
        true
    }

    /// Takes the patches' state from the store, or gives it back.
    fn trade_state(&mut self, store: &mut Particles) {
        for (home, (patch, kept)) in
            self.patches.iter_mut().zip(&mut store.memory.patches).enumerate()
        {
            patch.home = home;
            std::mem::swap(&mut patch.kept, kept);
        }
    }

    /// Gives the number of substeps, unless everything sleeps.
    fn find_contacts(
        &mut self,
        store: &Particles,
        around: (Stage, HalfKick, &Workers),
    ) -> Option<u32> {
        let Self { patches, desks, directory, bounds, shared, islands, .. } = self;
        let (tick, divided) = (&Tick::new((store, directory), around, 1), patches.len() > 2);
        tick.share((&mut patches[1..], desks), Grain::Even, &|patch, _| {
            patch.survey = patch.members.enlist(tick, &mut patch.nodes, &patch.guests);
            patch.bounds = if divided { patch.measure(tick) } else { Extent::NOWHERE };
        });
        let surveys = patches[1..].iter().map(|patch| patch.survey);
        surveys.clone().any(|survey| survey.any_awake).then_some(())?;
        let least_radius = surveys.map(|it| it.least_radius).fold(f32::MAX, Bounded::at_most);
        let tick = &Tick::new((store, directory), around, tick.substeps_for(least_radius));

        if divided {
            bounds.clear();
            bounds.push(Extent::NOWHERE);
            bounds.extend(patches[1..].iter().map(|patch| patch.bounds));
            tick.share((&mut patches[1..], desks), Grain::Even, &|patch, desk| {
                patch.find_border(tick, bounds, &mut desk.marking);
            });
            let (seam, patches) = patches.split_first_mut()?;
            seam.stitch(patches);
        }
        let used = usize::from(!divided)..;
        tick.share((&mut patches[used.clone()], desks), Grain::Fine, &|it, desk| {
            it.search(tick, desk)
        });
        let (seam, others) = patches.split_first_mut()?;
        seam.engage_originals(others);
        if patches.iter().any(|patch| patch.stirred) {
            islands.wake(tick, patches);
            let (seam, others) = patches.split_first_mut()?;
            seam.wake_copies(others);
        }
        tick.share((&mut patches[used], desks), Grain::Fine, &|it, desk| it.prepare(tick, desk));
        let (seam, others) = patches.split_first_mut()?;
        seam.join_in(others, shared);
        Some(tick.substeps)
    }

    fn run(&mut self, store: &Particles, around: (Stage, HalfKick, &Workers), substeps: u32) {
        let Self { patches, desks, directory, shared, .. } = self;
        let tick = &Tick::new((store, directory), around, substeps);
        let Some((seam, patches)) = patches.split_first_mut() else { return };
        // With no contact between them, patches need not wait for each other.
        let (apart, together) = if shared.is_empty() { (substeps, 0) } else { (0, substeps) };
        for number in 0..together {
            tick.share((patches, desks), Grain::Even, &|patch, desk| {
                patch.busy.then(|| patch.substep(tick, desk, number));
            });
            seam.borrow_motions(patches, shared);
            seam.solve_contacts(tick, &mut desks[0]);
            seam.return_motions(patches, shared);
        }
        seam.conclude(tick);
        seam.kept.searched.clear();
        tick.share(
            (patches, desks),
            if apart > 0 { Grain::Fine } else { Grain::Even },
            &|patch, desk| {
                (0..if patch.busy { apart } else { 0 })
                    .for_each(|it| patch.substep(tick, desk, it));
                patch.conclude(tick);
            },
        );
    }
}
