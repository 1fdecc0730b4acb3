//! Sorts contacts into batches whose lanes share no node.

use super::near::refill;
use crate::particle::link::WIDTH;

/// Contacts that find no colour go here, one to a batch.
const OVERFLOW: usize = u32::BITS as usize;

/// Where a contact is.
#[derive(Clone, Copy)]
pub struct Seat {
    colour: u8,
    lane: u8,
    batch: u32,
}

/// Batches are solved colour by colour, so that one seldom waits for the one before.
pub struct Colours<Batch> {
    /// Each colour's batches, and the lanes that are taken in the last of them.
    colours: [(Vec<Batch>, u8); OVERFLOW + 1],
    /// For each node, the colours of its contacts.
    used: Vec<u32>,
}

impl<Batch> Default for Colours<Batch> {
    fn default() -> Self {
        Self { colours: std::array::from_fn(|_| (Vec::new(), 0)), used: Vec::new() }
    }
}

impl<Batch: Default> Colours<Batch> {
    pub fn clear(&mut self, nodes: usize) {
        for (batches, taken) in &mut self.colours {
            batches.clear();
            *taken = 0;
        }
        refill(&mut self.used, nodes, 0);
    }

    /// Takes a lane for a contact between these nodes. Those that cannot move may be shared.
    #[inline]
    pub fn seat<const N: usize>(
        &mut self,
        nodes: [u32; N],
        give: [f32; N],
    ) -> (Seat, &mut Batch, usize) {
        let colour =
            nodes.iter().fold(0, |used, &node| used | self.used[node as usize]).trailing_ones();
        for (node, give) in nodes.into_iter().zip(give) {
            self.used[node as usize] |= u32::from(give > 0.0).checked_shl(colour).unwrap_or(0);
        }
        let (batches, taken) = &mut self.colours[colour as usize];
        let lane = *taken as usize % WIDTH;
        if lane == 0 {
            batches.push(Batch::default());
        }
        *taken = if colour as usize == OVERFLOW { 0 } else { lane as u8 + 1 };
        let batch = batches.len() - 1;
        (
            Seat { colour: colour as u8, lane: lane as u8, batch: batch as u32 },
            &mut batches[batch],
            lane,
        )
    }

    #[inline]
    pub fn get(&self, Seat { colour, lane, batch }: Seat) -> (&Batch, usize) {
        (&self.colours[colour as usize].0[batch as usize], lane as usize % WIDTH)
    }

    #[inline(always)]
    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut Vec<Batch>> {
        self.colours.iter_mut().map(|(batches, _)| batches)
    }
}
