//! A list of values that are large, and of which many are alike: materials, and the styles of links.

use crate::lists::{Numbers, append};
use std::ops::Index;

/// A value that equals one of the last few to be put in shares its room.
#[derive(Clone, Debug)]
pub(super) struct Shelf<T> {
    count: u32,
    /// Each one's place in `kinds`.
    places: Numbers,
    /// Each with the number of those that have it.
    kinds: Vec<(T, u32)>,
    free: Vec<u32>,
    recent: [u32; 4],
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        let (count, places, kinds, free, recent) = Default::default();
        Self { count, places, kinds, free, recent }
    }
}

impl<T: Copy + PartialEq> Shelf<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.count as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn push(&mut self, value: T) {
        let place = self.take(value);
        self.places.set(self.count, place);
        self.count += 1;
    }

    pub fn set(&mut self, index: usize, value: T) {
        self.release(index);
        let place = self.take(value);
        self.places.set(index as u32, place);
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.release(index);
        self.count -= 1;
        self.places.set(index as u32, self.places.get(self.count));
    }

    fn take(&mut self, value: T) -> u32 {
        let holds = |place: &u32| {
            self.kinds
                .get(*place as usize)
                .is_some_and(|(kind, users)| *users > 0 && *kind == value)
        };
        let known = self.recent.iter().position(holds);
        self.recent[..=known.unwrap_or(3)].rotate_right(1);
        if known.is_none() {
            self.recent[0] = self.free.pop().unwrap_or_else(|| {
                append(&mut self.kinds, (value, 0));
                self.kinds.len() as u32 - 1
            });
            self.kinds[self.recent[0] as usize].0 = value;
        }
        self.kinds[self.recent[0] as usize].1 += 1;
        self.recent[0]
    }

    fn release(&mut self, index: usize) {
        let place = self.places.get(index as u32);
        let users = &mut self.kinds[place as usize].1;
        *users -= 1;
        self.free.extend((*users == 0).then_some(place));
    }
}

impl<T> Index<usize> for Shelf<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.kinds[self.places.get(index as u32) as usize].0
    }
}

/// Each value with the number of times that it comes in a row, as a shelf is saved.
pub(super) fn runs<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<(u32, T)> {
    let mut runs = Vec::<(u32, T)>::new();
    for value in values {
        match runs.last_mut() {
            Some((run, last)) if *last == value => *run += 1,
            _ => runs.push((1, value)),
        }
    }
    runs
}

/// The values of these runs, if there are just `count`.
pub(super) fn unrolled<T: Copy>(
    runs: Vec<(u32, T)>,
    count: usize,
) -> Option<impl Iterator<Item = T>> {
    let whole = runs.iter().map(|run| u64::from(run.0)).sum::<u64>() == count as u64;
    whole.then(|| runs.into_iter().flat_map(|(run, value)| (0..run).map(move |_| value)))
}
