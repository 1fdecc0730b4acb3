//! Sorts contacts into batches whose lanes share no node.

use super::memory::Pairs;
use super::wide::WIDTH;
use crate::lists::{refill, replace, trim};

/// Contacts that find no colour go here, one to a batch.
const OVERFLOW: usize = u32::BITS as usize;
const IN_A_ROUND: usize = OVERFLOW + 1;
const MOST_ROUNDS: usize = 3;

/// Where a contact is.
#[derive(Clone, Copy)]
pub struct Seat(u32);

impl Seat {
    #[inline]
    pub fn new(batch: usize, lane: usize) -> Self {
        Self((batch * WIDTH + lane) as u32)
    }

    #[inline]
    pub fn batch(self) -> usize {
        self.0 as usize / WIDTH
    }

    #[inline]
    pub fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// Batches are solved colour by colour, so that one seldom waits for the one before.
pub struct Colours {
    /// For each node, the colours of its contacts. It is empty until there is one.
    used: Vec<u32>,
    nodes: usize,
    /// Each colour's next seat. One in lane 0 stands for a new batch.
    next: [Seat; IN_A_ROUND],
    /// The colour of each batch, counted on through the rounds; or that of each pair.
    of_batches: Vec<u8>,
    round: usize,
}

impl Default for Colours {
    fn default() -> Self {
        let (used, nodes, of_batches, round) = Default::default();
        Self { used, nodes, next: [Seat(0); IN_A_ROUND], of_batches, round }
    }
}

impl Colours {
    pub fn clear(&mut self, nodes: usize) {
        self.used.clear();
        self.of_batches.clear();
        (self.nodes, self.next, self.round) = (nodes, [Seat(0); IN_A_ROUND], 0);
    }

    /// What is seated from now on is solved after all that has been.
    pub fn next_round(&mut self) {
        self.used.clear();
        (self.next, self.round) = ([Seat(0); IN_A_ROUND], self.round + 1);
    }

    /// The first colour that none of these nodes has yet. The ground may have any many times.
    #[inline(always)]
    fn pick<const N: usize>(used: &mut [u32], nodes: [u32; N]) -> u32 {
        let colours = nodes.map(|node| used[node as usize]);
        let colour = colours.iter().fold(0, |all, used| all | used).trailing_ones();
        for (node, colours) in nodes.into_iter().zip(colours) {
            used[node as usize] = colours | (u64::from(node != 0) << colour) as u32;
        }
        colour
    }

    /// Seats all of a list of pairs at once, in batches that are in the order of their colours.
    pub fn seat_pairs(&mut self, pairs: &[[u32; 2]], batches: &mut Vec<Pairs>) {
        refill(&mut self.used, self.nodes, 0);
        let (used, mut next) = (&mut self.used[..], [0; IN_A_ROUND]);
        let seats = |colour: usize| if colour == OVERFLOW { WIDTH } else { 1 };
        replace(&mut self.of_batches, pairs.iter().map(|&pair| Self::pick(used, pair) as u8));
        self.of_batches.iter().for_each(|&it| next[usize::from(it)] += seats(it.into()));
        let total = next
            .iter_mut()
            .fold(0, |total, next| total + std::mem::replace(next, total).next_multiple_of(WIDTH));
        refill(batches, total / WIDTH, Pairs::default());
        trim(batches);
        for (&[a, b], &colour) in pairs.iter().zip(&self.of_batches) {
            let seat = next[usize::from(colour)];
            next[usize::from(colour)] += seats(colour.into());
            let [first, second] = &mut batches[seat / WIDTH].nodes;
            (first[seat % WIDTH], second[seat % WIDTH]) = (a, b);
        }
    }

    /// A seat for a contact that moves these nodes; the ground stands for any that it does not.
    /// Lane 0 is of a new batch, which the caller must add. But for the last round, there is none
    /// once there are more batches than nodes, which takes a crowd on one spot.
    #[inline(always)]
    pub fn seat(&mut self, nodes: [u32; 3]) -> Option<Seat> {
        if self.used.is_empty() {
            refill(&mut self.used, self.nodes, 0);
        }
        let colour = Self::pick(&mut self.used, nodes);
        let mut seat = self.next[colour as usize];
        if seat.lane() == 0 || colour as usize == OVERFLOW {
            if self.round + 1 < MOST_ROUNDS && self.of_batches.len() > self.used.len() + IN_A_ROUND
            {
                return None;
            }
            seat = Seat::new(self.of_batches.len(), 0);
            self.of_batches.push((self.round * IN_A_ROUND) as u8 + colour as u8);
        }
        self.next[colour as usize] = Seat(seat.0 + 1);
        Some(seat)
    }

    /// Lists the batches in the order in which to solve them.
    pub fn order(&self, order: &mut Vec<u32>) {
        let mut starts = [0; MOST_ROUNDS * IN_A_ROUND];
        self.of_batches.iter().for_each(|&colour| starts[usize::from(colour)] += 1);
        starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        refill(order, self.of_batches.len(), 0);
        for (batch, &colour) in (0..).zip(&self.of_batches) {
            order[starts[usize::from(colour)]] = batch;
            starts[usize::from(colour)] += 1;
        }
    }
}
