//! Lists that hold little more memory than they use.

/// Makes room for more items. A large list grows by a sixteenth, which is still linear, and wastes
/// less than doubling.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        let small = list.capacity().min(2048 / size_of::<T>().max(1));
        let growth = small.max(list.capacity() / 16) + 4;
        list.reserve_exact(more.max(list.capacity() - list.len() + growth));
    }
}

#[inline]
pub fn append<T>(list: &mut Vec<T>, item: T) {
    make_room(list, 1);
    list.push(item);
}

/// Gives the list this length, with `value` in any new places.
#[inline]
pub fn resize<T: Clone>(list: &mut Vec<T>, count: usize, value: T) {
    make_room(list, count.saturating_sub(list.len()));
    list.resize(count, value);
}

#[inline]
pub fn refill<T: Clone>(list: &mut Vec<T>, count: usize, value: T) {
    list.clear();
    resize(list, count, value);
}

#[inline]
pub fn replace<T>(list: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) {
    list.clear();
    make_room(list, items.len());
    list.extend(items);
}

/// Gives back memory that the list has had no use for since some peak. One whose length only wavers
/// keeps all that it has.
#[inline]
pub fn trim<T>(list: &mut Vec<T>) {
    let spare = list.capacity() - list.len();
    if spare > list.len() / 4 && spare * size_of::<T>() > 8192 {
        list.shrink_to(list.len() + list.len() / 10);
    }
}

/// A list without end, in which most places hold one value. It takes room as far as the last that
/// has held another.
#[derive(Clone, Debug, Default)]
pub struct Sparse<T> {
    items: Vec<T>,
    usual: T,
}

impl<T: Copy + PartialEq> Sparse<T> {
    /// Gives every place this value.
    pub fn fill(&mut self, usual: T) {
        self.items.clear();
        self.usual = usual;
    }

    /// The places that take room.
    #[inline]
    pub fn stored(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn get(&self, at: u32) -> T {
        self.items.get(at as usize).copied().unwrap_or(self.usual)
    }

    #[inline]
    pub fn set(&mut self, at: u32, value: T) {
        if let Some(item) = self.items.get_mut(at as usize) {
            *item = value;
        } else if value != self.usual {
            resize(&mut self.items, at as usize + 1, self.usual);
            self.items[at as usize] = value;
        }
    }
}

/// A sparse list of numbers, which take two bytes each as long as they fit.
#[derive(Clone, Debug, Default)]
pub struct Numbers([Sparse<u16>; 2]);

impl Numbers {
    #[inline]
    pub fn get(&self, at: u32) -> u32 {
        u32::from(self.0[0].get(at)) | u32::from(self.0[1].get(at)) << 16
    }

    #[inline]
    pub fn set(&mut self, at: u32, value: u32) {
        self.0[0].set(at, value as u16);
        self.0[1].set(at, (value >> 16) as u16);
    }
}
