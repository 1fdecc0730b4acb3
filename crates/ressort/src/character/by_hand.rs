//! Moves that a game makes between ticks.

use super::leeway::Leeway;
use super::listener::Hits;
use super::{Character, Characters, Response};
use crate::event::Hit;
use crate::report::Report;
use crate::terrain::{Stage, Terrain};
use glam::{DVec2, Vec2};

/// What came of a move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    /// Where the character's centre ends.
    pub position: Vec2,
    hits: Hits,
}

impl Move {
    /// What it met, in order.
    #[inline]
    pub fn hits(&self) -> &[Hit] {
        self.hits.as_slice()
    }
}

impl Characters {
    /// An immediate move, if it is a mere stride in a world where nothing else need hear of it.
    #[inline(always)]
    pub fn stride(&mut self, index: usize, delta: DVec2, terrain: &Terrain) -> Option<Move> {
        let (Character { state, profile }, leeway) =
            (&mut self.bodies[index], self.leeways.get(index)?);
        let mut floor = None;
        let unheard =
            self.index.get_mut().is_none() & terrain.room().is_none() & (self.solid_count == 0);
        (unheard && state.stride(delta, leeway, profile, terrain, |hit| floor = Some(hit)))
            .then(|| Move { position: state.position.as_vec2(), hits: Hits::from(floor) })
    }

    /// An immediate move. What it meets is added to `moved`.
    #[inline(always)]
    pub fn travel(
        &mut self,
        index: usize,
        (delta, response): (DVec2, Option<Response>),
        stage: Stage,
        report: &mut Report,
        moved: &mut Move,
    ) {
        let from = self.bodies[index].state.position;
        self.shoved.clear();
        self.act(
            index,
            stage,
            report,
            Some(&mut moved.hits),
            #[inline(always)]
            |actor| actor.travel_now(delta, response),
        );
        if self.solid_count > 0 {
            self.note_moved_by_hand(index, from);
        }
        moved.position = self.bodies[index].position();
    }

    #[inline(never)]
    fn note_moved_by_hand(&mut self, index: usize, from: DVec2) {
        for &(index, from) in self.shoved.iter().chain([&(index, from)]) {
            let moved = self.hand_moved.entry(self.handles.ids()[index]).or_default();
            *moved += self.bodies[index].state.position - from;
        }
    }

    /// What an immediate move would do.
    pub fn rehearse(
        &self,
        index: usize,
        delta: DVec2,
        response: Option<Response>,
        stage: Stage,
    ) -> Move {
        let (mut hits, mut report) = (Hits::default(), Report::default());
        let who = (index, &mut Leeway::default());
        let (state, _) = self.try_out(who, stage, &mut report, Some(&mut hits), |actor| {
            actor.travel_now(delta, response)
        });
        Move { position: state.position.as_vec2(), hits }
    }
}
