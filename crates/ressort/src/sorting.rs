//! Stable sorts for lists that are usually short, or seldom sorted.
//!
//! std's sorts are compiled anew for every type and order, and each copy is large. These sort a short
//! list by insertion, as std does, and a long one through one shared copy that sorts its indices.

use smallvec::SmallVec;
use std::cmp::Ordering;

const SHORT: usize = 20;

pub(crate) fn sort_by<T>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        let mut sources = sorted_indices(items.len(), &|a, b| order(&items[a], &items[b]));
        return permute(&mut sources, &mut |a, b| items.swap(a, b));
    }
    for mut at in 1..items.len() {
        while at > 0 && order(&items[at], &items[at - 1]).is_lt() {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

#[inline(never)]
fn sorted_indices(
    count: usize,
    order: &dyn Fn(usize, usize) -> Ordering,
) -> SmallVec<[usize; 256]> {
    let mut indices: SmallVec<_> = (0..count).collect();
    indices.sort_unstable_by(|&a, &b| order(a, b).then(a.cmp(&b)));
    indices
}

/// Brings to each place the item at its source, a cycle at a time.
#[inline(never)]
fn permute(sources: &mut [usize], swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut at = first;
        while sources[at] != first {
            swap(at, sources[at]);
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    #[test]
    fn it_agrees_with_the_stable_sort_of_std() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        for count in 0..400 {
            let mut ours: Vec<_> = (0..count).map(|at| (rng.random_range(0..30), at)).collect();
            let mut theirs = ours.clone();
            super::sort_by_key(&mut ours, |it| it.0);
            theirs.sort_by_key(|it| it.0);
            assert_eq!(ours, theirs);
        }
    }
}
