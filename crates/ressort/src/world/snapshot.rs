//! Saving and restoring a world's state.
//!
//! A snapshot is a clone of the state, in which what seldom changes is shared behind `Arc`.

use super::{State, World};
use crate::event::Event;
use crate::handle::Lineage;

/// A world as it was. It shares with the world all that has not changed since, so it costs about
/// as much as the things that move.
///
/// The crate's feature `serde` gives it `to_bytes` and `from_bytes`, and a world its `state_hash`.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) state: State,
    pub(super) lineage: Lineage,
    pub(super) waiting_events: Vec<Event>,
}

impl World {
    /// Saves everything: bodies, terrain, held input, and which handles come next.
    pub fn snapshot(&self) -> Snapshot {
        let waiting_events = self.reports.all.events.clone();
        Snapshot { state: self.state.clone(), lineage: self.lineage.clone(), waiting_events }
    }

    /// A new world that goes on from a snapshot.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut world = Self::of(State::empty(snapshot.state.setting));
        world.restore(snapshot);
        world
    }

    /// Goes back to a snapshot. The same calls then give the same results, events and handles.
    ///
    /// The snapshot may be of another world, whose handles this one then takes too.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state = snapshot.state.clone();
        self.lineage.adopt(&snapshot.lineage);
        self.reports.all.events.clone_from(&snapshot.waiting_events);
        self.events.clear();
        self.watch_zones();
    }
}
