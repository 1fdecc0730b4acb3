//! Where the contacts of a move are told.

use super::gait::Sides;
use crate::event::{Event, Hit};
use crate::handle::CharacterId;
use crate::report::Report;

/// The hits of a move. Up to two need no allocation, and making one is a few plain stores.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Hits {
    #[default]
    None,
    One(Hit),
    Two([Hit; 2]),
    Many(Vec<Hit>),
}

impl From<Option<Hit>> for Hits {
    #[inline(always)]
    fn from(hit: Option<Hit>) -> Self {
        hit.map_or(Self::None, Self::One)
    }
}

impl Hits {
    #[inline]
    pub fn push(&mut self, hit: Hit) {
        match self {
            Self::None => *self = Self::One(hit),
            Self::One(first) => *self = Self::Two([*first, hit]),
            Self::Two([first, second]) => *self = Self::Many(vec![*first, *second, hit]),
            Self::Many(hits) => hits.push(hit),
        }
    }

    #[inline]
    pub fn as_slice(&self) -> &[Hit] {
        match self {
            Self::None => &[],
            Self::One(hit) => std::slice::from_ref(hit),
            Self::Two(hits) => hits,
            Self::Many(hits) => hits,
        }
    }
}

/// Turns contacts into the hits of an immediate move, or the events of a step.
pub(super) struct Listener<'r> {
    pub character: CharacterId,
    /// The sides on which contact is no news.
    pub known: Sides,
    pub lands: bool,
    pub report: &'r mut Report,
    pub hits: Option<&'r mut Hits>,
}

impl Listener<'_> {
    #[inline(always)]
    pub fn note(&mut self, side: Sides, always: bool, speed: f32, hit: impl FnOnce() -> Hit) {
        if let Some(hits) = &mut self.hits {
            hits.push(hit());
        } else if always || !self.known.has(side) {
            let (character, hit) = (self.character, hit());
            self.known.set(side, true);
            self.report.events.push(match side == Sides::FLOOR && self.lands && !always {
                true => Event::Landed { character, hit, speed },
                false => Event::Hit { character, hit, speed },
            });
        }
    }
}
