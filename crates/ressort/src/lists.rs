//! Lists that hold little more memory than they use.

/// Makes room for more items. Growing by an eighth is still linear, and wastes less than doubling.
#[inline]
pub fn make_room<T>(list: &mut Vec<T>, more: usize) {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more.max(list.capacity() / 8 + list.capacity() - list.len() + 4));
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
