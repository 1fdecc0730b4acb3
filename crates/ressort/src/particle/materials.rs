//! The material of each particle. Those made alike, one after another, share theirs.

use super::def::Material;
use crate::lists::append;
use std::ops::Index;
use std::sync::Arc;

/// Snapshots share it until a particle is added, removed or redefined.
#[derive(Clone, Debug, Default)]
pub(super) struct Materials(Arc<Shelf>);

#[derive(Clone, Debug, Default)]
struct Shelf {
    /// Each particle's place in `kinds`.
    places: Vec<u32>,
    /// Each with the number of particles that have it.
    kinds: Vec<(Material, u32)>,
    free: Vec<u32>,
}

impl Shelf {
    /// A place for the material of the particle at this index.
    fn take(&mut self, index: usize, material: Material) -> u32 {
        let mut recent = self.places[..index].iter().rev().take(2).copied();
        let known = recent.find(|&place| self.kinds[place as usize].0 == material);
        let place = known.unwrap_or_else(|| {
            let Some(place) = self.free.pop() else {
                append(&mut self.kinds, (material, 0));
                return self.kinds.len() as u32 - 1;
            };
            self.kinds[place as usize].0 = material;
            place
        });
        self.kinds[place as usize].1 += 1;
        place
    }

    fn release(&mut self, place: u32) {
        let users = &mut self.kinds[place as usize].1;
        *users -= 1;
        self.free.extend((*users == 0).then_some(place));
    }
}

impl Materials {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.places.len()
    }

    /// Finds a material by its particle's index, for a loop that finds many.
    #[inline]
    pub fn view<'a>(&'a self) -> impl Fn(usize) -> &'a Material {
        let (places, kinds) = (&self.0.places[..], &self.0.kinds[..]);
        move |index| &kinds[places[index] as usize].0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Material> {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn extend(&mut self, materials: impl Iterator<Item = Material>) {
        let shelf = Arc::make_mut(&mut self.0);
        for material in materials {
            let place = shelf.take(shelf.places.len(), material);
            append(&mut shelf.places, place);
        }
    }

    pub fn set(&mut self, index: usize, material: Material) {
        if self[index] != material {
            let shelf = Arc::make_mut(&mut self.0);
            shelf.release(shelf.places[index]);
            shelf.places[index] = shelf.take(index, material);
        }
    }

    pub fn swap_remove(&mut self, index: usize) {
        let shelf = Arc::make_mut(&mut self.0);
        let place = shelf.places.swap_remove(index);
        shelf.release(place);
    }
}

impl Index<usize> for Materials {
    type Output = Material;

    #[inline]
    fn index(&self, index: usize) -> &Material {
        self.view()(index)
    }
}
