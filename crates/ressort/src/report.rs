//! What the jobs of a step have to tell, gathered in an order that does not depend on threads.

use crate::event::Event;
use crate::handle::{Body, Id};
use crate::parallel::{Workers, out_of_line};
use glam::DVec2;

/// A point at which a body's path turned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bend {
    pub body: Body,
    pub at: DVec2,
    /// The body came here without passing through what lies between.
    pub jumped: bool,
}

/// Aligned so that threads writing neighbouring reports share no cache line.
#[derive(Clone, Debug, Default)]
#[repr(align(128))]
pub(crate) struct Report {
    pub events: Vec<Event>,
    pub bends: Vec<Bend>,
    /// The bodies that have gone out of range.
    pub strays: Vec<Body>,
    /// Bends matter only to zones, and are not kept in a world that has none.
    pub keeps_bends: bool,
}

impl Report {
    #[inline]
    pub fn bend(&mut self, body: impl Into<Body>, at: DVec2, jumped: bool) {
        if self.keeps_bends {
            self.bends.push(Bend { body: body.into(), at, jumped });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    pub all: Report,
    of_jobs: Vec<Report>,
    /// Scratch for sorting.
    order: Vec<(Body, u32)>,
    sorted_bends: SortedBends,
}

impl Reports {
    /// Runs each job with a report of its own, and then adds those to `all` in the jobs' order.
    #[inline]
    pub fn run<Job: Send>(
        &mut self,
        workers: &Workers,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        work: impl Fn(Job, &mut Report) + Sync,
    ) {
        let work = |(job, report): (Job, &mut Report)| work(job, report);
        if jobs.len() <= 1 {
            return jobs.for_each(|job| out_of_line(&work, (job, &mut self.all)));
        }
        self.of_jobs.resize_with(self.of_jobs.len().max(jobs.len()), Report::default);
        self.of_jobs.iter_mut().for_each(|report| report.keeps_bends = self.all.keeps_bends);
        workers.run(jobs.zip(&mut self.of_jobs), work);
        for report in &mut self.of_jobs {
            self.all.events.append(&mut report.events);
            self.all.bends.append(&mut report.bends);
            self.all.strays.append(&mut report.strays);
        }
    }

    /// Moves the events to `out`, grouped by body.
    pub fn drain_by_body(&mut self, out: &mut Vec<Event>) {
        drain_sorted(&mut self.all.events, Event::body, &mut self.order, out);
    }

    /// Takes the bends, grouped by body. Give them back, so that their memory is used again.
    pub fn take_bends(&mut self) -> SortedBends {
        let mut sorted = std::mem::take(&mut self.sorted_bends);
        sorted.bends.clear();
        drain_sorted(&mut self.all.bends, |bend| bend.body, &mut self.order, &mut sorted.bends);
        sorted.present.clear();
        sorted.present.resize(sorted.bends.len().next_power_of_two(), 0);
        for bend in &sorted.bends {
            let (word, bit) = sorted.place(bend.body);
            sorted.present[word] |= bit;
        }
        sorted
    }

    pub fn return_bends(&mut self, bends: SortedBends) {
        self.sorted_bends = bends;
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SortedBends {
    bends: Vec<Bend>,
    /// A bit for each body that has any, shared with a few others. Most have none, and need no search.
    present: Vec<u64>,
}

impl SortedBends {
    #[inline]
    fn place(&self, body: Body) -> (usize, u64) {
        let slot = match body {
            Body::Character(id) => id.slot(),
            Body::Particle(id) => id.slot(),
        };
        ((slot as usize / 64) & (self.present.len() - 1), 1 << (slot % 64))
    }

    #[inline]
    pub fn of(&self, body: Body) -> &[Bend] {
        let (word, bit) = self.place(body);
        if self.present[word] & bit == 0 {
            return &[];
        }
        let later = &self.bends[self.bends.partition_point(|bend| bend.body < body)..];
        &later[..later.iter().take_while(|bend| bend.body == body).count()]
    }
}

/// A stable sort that, unlike the standard one, allocates nothing once it is warm.
fn drain_sorted<T: Copy>(
    items: &mut Vec<T>,
    body: impl Fn(&T) -> Body,
    order: &mut Vec<(Body, u32)>,
    out: &mut Vec<T>,
) {
    order.clear();
    order.extend(items.iter().map(body).zip(0..));
    order.sort_unstable();
    out.extend(order.iter().map(|&(_, index)| items[index as usize]));
    items.clear();
}
