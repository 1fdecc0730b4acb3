//! Who is in which zone.
//!
//! Each leg of a body's path is swept against the zones near it, which gives the span of time
//! spent in each of their parts. Spans of one zone that overlap are joined, and their ends are the
//! events. So a zone is noticed however thin it is and however fast the body goes.

use super::{Obstacles, Piece, Probe, Role, Roles, Terrain};
use crate::event::{Event, Zone};
use crate::geometry::{Bounds, Convex};
use crate::handle::{Body, Collider};
use crate::report::Bend;
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::{DVec2, IVec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Stay {
    zone: Zone,
    tag: i64,
    /// The cell by which the body came in.
    cell: Option<IVec2>,
}

type Stays = SmallVec<[Stay; 2]>;

/// A stay, from one share of a leg to another. Below 0 it began earlier; above 1 it goes on.
#[derive(Clone, Copy)]
struct Span {
    stay: Stay,
    from: f64,
    to: f64,
    /// The body was listed in the zone already.
    goes_on: bool,
}

type Spans = SmallVec<[Span; 16]>;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Occupancy(BTreeMap<Body, Stays>);

impl Stay {
    fn of(piece: &Piece, terrain: &Terrain) -> Option<Self> {
        let mut tag = piece.traits.tag;
        let zone = match piece.collider {
            Collider::Cell { map, cell } if piece.traits.separate => {
                Zone::Cell { map, column: cell.x, row: cell.y }
            }
            Collider::Cell { map, .. } => Zone::Tiles { map, value: tag as i32 },
            Collider::Zone(id) => Zone::Shape(id),
            _ => return None,
        };
        if let Collider::Cell { map, .. } = piece.collider {
            tag = terrain.maps.get(map).ok()?.tag_of(tag as i32);
        }
        Some(Self { zone, tag, cell: piece.collider.cell() })
    }

    fn exit(&self, body: Body) -> Event {
        Event::Exited { body, zone: self.zone, tag: self.tag }
    }

    /// The cell of entry has been changed, as when a coin is taken. The body then leaves, so that
    /// the next coin that it touches is reported too.
    fn is_spent(&self, terrain: &Terrain) -> bool {
        match (self.zone, self.cell) {
            (Zone::Tiles { map, value }, Some(cell)) => {
                !terrain.maps.get(map).is_ok_and(|map| map.get(cell) == value)
            }
            (Zone::Cell { map, .. }, Some(cell)) => {
                !terrain.maps.get(map).is_ok_and(|map| map.tag_of(map.get(cell)) == self.tag)
            }
            _ => false,
        }
    }
}

impl Occupancy {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn zones_of(&self, body: Body) -> impl Iterator<Item = Zone> {
        self.0.get(&body).into_iter().flatten().map(|stay| stay.zone)
    }

    /// Adds the events for a body that went from `start`, by `bends`, to `end`. One that has
    /// `changed` may be listed in a zone that is nowhere near its path.
    #[inline]
    pub fn track(
        &self,
        terrain: &Terrain,
        (body, probe, changed): (Body, &Probe, bool),
        (start, bends, end): (DVec2, &[Bend], DVec2),
        events: &mut Vec<Event>,
    ) {
        let points = Bounds::of_points(bends.iter().map(|bend| bend.at).chain([start, end]));
        let own = probe.shape.bounds();
        let covered = Bounds { min: points.min + own.min, max: points.max + own.max };
        let zones = Roles::only(Role::Zone);
        if (changed && self.0.contains_key(&body))
            || terrain.zones.any_near(&covered)
            || terrain.changed.meets(&covered)
            || terrain
                .maps
                .all()
                .iter()
                .any(|map| map.has_zones() && map.any_near(&covered, probe.mask, zones))
        {
            self.follow(terrain, (body, probe), (start, bends, end), events);
        }
    }

    #[inline(never)]
    fn follow(
        &self,
        terrain: &Terrain,
        (body, probe): (Body, &Probe),
        (mut from, bends, end): (DVec2, &[Bend], DVec2),
        events: &mut Vec<Event>,
    ) {
        let (known, mut later) = (self.0.get(&body), None::<Stays>);
        let mut spans = Spans::new();
        for leg in 0..=bends.len() {
            let (to, jumped) = bends.get(leg).map_or((end, false), |bend| (bend.at, bend.jumped));
            let (first, stays) = (events.len(), later.as_ref().or(known));
            find_spans(terrain, probe, if jumped { to } else { from }, to, &mut spans);
            follow_leg(terrain, body, &mut spans, stays.map_or(&[], |stays| stays), events);
            if leg < bends.len() && events.len() > first {
                let stays = later.get_or_insert_with(|| known.cloned().unwrap_or_default());
                events[first..].iter().for_each(|event| record(event, stays));
            }
            from = to;
        }
    }

    /// Records events that [`track`](Self::track) gave.
    pub fn apply(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Entered { body, .. } | Event::Exited { body, .. } = *event {
                let stays = self.0.entry(body).or_default();
                record(event, stays);
                if stays.is_empty() {
                    self.0.remove(&body);
                }
            }
        }
    }

    /// Takes a body out of every zone.
    pub fn forget(&mut self, body: Body, events: &mut Vec<Event>) {
        events.extend(self.0.remove(&body).iter().flatten().map(|stay| stay.exit(body)));
    }
}

fn record(event: &Event, stays: &mut Stays) {
    match *event {
        Event::Entered { zone, tag, cell, .. } => stays.push(Stay { zone, tag, cell }),
        Event::Exited { zone, .. } => {
            if let Some(index) = stays.iter().position(|stay| stay.zone == zone) {
                stays.remove(index);
            }
        }
        _ => {}
    }
}

/// The unbroken stays in zones on a straight leg, in the order of the zones and then of time.
fn find_spans(terrain: &Terrain, probe: &Probe, from: DVec2, to: DVec2, spans: &mut Spans) {
    let delta = to - from;
    let mut corridor = probe.corridor(from, delta);
    spans.clear();
    terrain.visit(&mut corridor, probe.mask, Roles::only(Role::Zone), &mut |piece, _| {
        let Some(stay) = Stay::of(piece, terrain) else { return };
        // A body whose middle is well inside a box at both ends, as most are, needs no sweep.
        let is_within = |at: DVec2| match *piece.convex {
            Convex::Box { centre, half } => {
                (at - piece.origin - centre).abs().cmplt(half - 2.0 * probe.slop).all()
            }
            _ => false,
        };
        let entry = |at, delta| match is_within(at) {
            true => Some(-1.0),
            false => Some(piece.against(probe.shape, at).sweep(delta, probe.slop)?.order),
        };
        if let Some(forth) = entry(from, delta).filter(|&forth| forth <= 1.0)
            && let Some(back) = entry(to, -delta).filter(|&back| back <= 1.0)
        {
            spans.push(Span { stay, from: forth, to: 1.0 - back, goes_on: false });
        }
    });
    if spans.len() < 2 {
        return;
    }
    let place = |span: &Span| span.stay.cell.map(|cell| cell.to_array());
    sort_by(spans, |a, b| {
        a.stay.zone.cmp(&b.stay.zone).then(a.from.total_cmp(&b.from)).then(place(a).cmp(&place(b)))
    });
    spans.dedup_by(|next, kept| {
        let joins = next.stay.zone == kept.stay.zone && next.from <= kept.to;
        kept.to = if joins { kept.to.at_least(next.to) } else { kept.to };
        joins
    });
}

fn follow_leg(
    terrain: &Terrain,
    body: Body,
    spans: &mut [Span],
    stays: &[Stay],
    out: &mut Vec<Event>,
) {
    for stay in stays {
        let first = spans.partition_point(|span| span.stay.zone < stay.zone);
        match spans.get_mut(first) {
            Some(span)
                if span.stay.zone == stay.zone && span.from < 0.0 && !stay.is_spent(terrain) =>
            {
                span.goes_on = true;
            }
            _ => out.push(stay.exit(body)),
        }
    }
    let mut changes = SmallVec::<[(f64, bool, Stay); 8]>::new();
    for &Span { stay, from, to, goes_on } in &*spans {
        if !goes_on {
            changes.push((from, true, stay));
        }
        if to <= 1.0 {
            changes.push((to.at_least(from), false, stay));
        }
    }
    sort_by(&mut changes, |a, b| a.0.total_cmp(&b.0));
    for (_, enters, stay @ Stay { zone, tag, cell }) in changes {
        out.push(if enters { Event::Entered { body, zone, tag, cell } } else { stay.exit(body) });
    }
}
