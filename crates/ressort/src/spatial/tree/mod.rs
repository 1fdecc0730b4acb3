//! A balanced tree of bounding boxes, for things that come, go and move.
//!
//! A new leaf descends toward the child that it enlarges least, and rotations on the way back up
//! keep the tree shallow and its boxes small. A moving leaf is stored with room to spare, and is
//! reinserted only when it leaves that room. The tree's shape must never show in a result:
//! callers settle ties by id. Small searches take a shortcut through [`Bins`].

mod bins;

use crate::geometry::{Bounds, Corridor};
use bins::{Bins, ROOM};
use glam::DVec2;

const NONE: u32 = u32::MAX;

/// The leaves that a small search has found.
type Shortlist = [u32; 32];

/// Boxes found by small whole-number keys.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree {
    nodes: Vec<Node>,
    free: Vec<u32>,
    leaves: Vec<u32>,
    root: u32,
    bins: Bins,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Bounds,
    parent: u32,
    /// A leaf, whose height is zero, holds its key in the first.
    children: [u32; 2],
    height: u32,
}

impl Default for BoxTree {
    fn default() -> Self {
        let (nodes, free, leaves, bins) = Default::default();
        Self { nodes, free, leaves, root: NONE, bins }
    }
}

fn girth(bounds: &Bounds) -> f64 {
    bounds.size().element_sum()
}

impl BoxTree {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.root == NONE
    }

    /// A box that holds all the others.
    pub fn bounds(&self) -> Bounds {
        if self.is_empty() { Bounds::EMPTY } else { self.node(self.root).bounds }
    }

    /// Adds or replaces a box that is not expected to move.
    pub fn insert(&mut self, key: u32, bounds: Bounds) {
        self.remove(key);
        let leaf = self.allocate(Node { bounds, parent: NONE, children: [key, NONE], height: 0 });
        if self.leaves.len() <= key as usize {
            self.leaves.resize(key as usize + 1, NONE);
        }
        self.leaves[key as usize] = leaf;
        self.bins.insert(leaf, &bounds);
        let count = (self.nodes.len() - self.free.len()) / 2 + 1;
        if self.bins.are_stale(count) {
            let leaves = self.leaves.iter().filter(|&&leaf| leaf != NONE);
            self.bins.lay_out(count, leaves.map(|&leaf| (leaf, self.nodes[leaf as usize].bounds)));
        }
        if self.is_empty() {
            self.root = leaf;
            return;
        }
        let mut sibling = self.root;
        while self.node(sibling).height > 0 {
            let children = self.node(sibling).children;
            let [a, b] = children.map(|child| {
                let child = self.node(child);
                let joined = girth(&child.bounds.union(&bounds));
                let distance = child.bounds.centre().distance_squared(bounds.centre());
                (joined - girth(&child.bounds), distance)
            });
            sibling = children[usize::from(b < a)];
        }
        let fork =
            self.allocate(Node { bounds, parent: NONE, children: [sibling, leaf], height: 1 });
        self.replace(sibling, fork);
        self.link(fork, [sibling, leaf]);
        self.mend_from(self.node(fork).parent);
    }

    /// Adds or updates a box that has just moved by `shift`, and is likely to go on.
    #[inline]
    pub fn follow(&mut self, key: u32, bounds: Bounds, shift: DVec2) {
        if !self.leaf(key).is_some_and(|leaf| self.node(leaf).bounds.holds(&bounds)) {
            let size = bounds.size().min_element();
            let lead = (shift * 16.0).clamp_length_max(4.0 * size);
            self.insert(key, bounds.grown(size * 0.25).swept(lead));
        }
    }

    pub fn remove(&mut self, key: u32) {
        let Some(leaf) = self.leaf(key) else { return };
        self.leaves[key as usize] = NONE;
        self.free.push(leaf);
        self.bins.remove(leaf, &self.nodes[leaf as usize].bounds);
        let fork = self.node(leaf).parent;
        if fork == NONE {
            self.root = NONE;
            return;
        }
        let [a, b] = self.node(fork).children;
        let sibling = if a == leaf { b } else { a };
        self.replace(fork, sibling);
        self.free.push(fork);
        self.mend_from(self.node(sibling).parent);
    }

    /// Whether any box touches `bounds`.
    #[inline]
    pub fn any_near(&self, bounds: &Bounds) -> bool {
        let mut found = false;
        self.visit(&mut Corridor::still(*bounds), &mut |_, corridor| {
            found = true;
            corridor.close();
        });
        found
    }

    /// Visits the key of every box that the corridor may meet; along a long one, roughly nearest first.
    #[inline(always)]
    pub fn visit(&self, corridor: &mut Corridor, visit: &mut dyn FnMut(u32, &mut Corridor)) {
        if !self.is_empty() && corridor.swept.meets(&self.node(self.root).bounds) {
            self.search(corridor, visit);
        }
    }

    #[inline(never)]
    fn search(&self, corridor: &mut Corridor, visit: &mut dyn FnMut(u32, &mut Corridor)) {
        let mut found = Shortlist::default();
        if let Some(count) = self.shortlist(&corridor.swept, &mut found) {
            for node in found[..count].iter().map(|&leaf| self.node(leaf)) {
                if corridor.meets(&node.bounds) {
                    visit(node.children[0], corridor);
                }
            }
        } else if corridor.meets(&self.node(self.root).bounds) {
            self.visit_under(self.root, corridor, visit);
        }
    }

    /// Lists the leaves that meet an area and gives their number, if the bins can tell.
    #[inline(always)]
    fn shortlist(&self, area: &Bounds, found: &mut Shortlist) -> Option<usize> {
        let mut count = 0;
        let is_whole = self.bins.all_lists(
            area,
            #[inline(always)]
            |leaves| {
                let earlier = count;
                for &leaf in leaves {
                    let known = found[..earlier].iter().fold(false, |any, &it| any | (it == leaf));
                    found[count % found.len()] = leaf;
                    count += usize::from(self.node(leaf).bounds.meets(area) & !known);
                }
                count + ROOM < found.len()
            },
        );
        is_whole.then_some(count)
    }

    fn visit_under(
        &self,
        index: u32,
        corridor: &mut Corridor,
        visit: &mut dyn FnMut(u32, &mut Corridor),
    ) {
        let mut node = self.node(index);
        while node.height > 0 {
            let [a, b] = node.children;
            let (near_a, near_b) = (&self.node(a).bounds, &self.node(b).bounds);
            let next = match (corridor.meets(near_a), corridor.meets(near_b)) {
                (false, false) => return,
                (true, false) => a,
                (false, true) => b,
                (true, true) => {
                    let a_first = (near_b.centre() - near_a.centre()).dot(corridor.delta) >= 0.0;
                    let (first, second) = if a_first { (a, b) } else { (b, a) };
                    self.visit_under(first, corridor, visit);
                    if !corridor.swept.meets(&self.node(second).bounds) {
                        return;
                    }
                    second
                }
            };
            node = self.node(next);
        }
        visit(node.children[0], corridor);
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    fn leaf(&self, key: u32) -> Option<u32> {
        self.leaves.get(key as usize).copied().filter(|&leaf| leaf != NONE)
    }

    fn allocate(&mut self, node: Node) -> u32 {
        if let Some(index) = self.free.pop() {
            self.nodes[index as usize] = node;
            return index;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: u32, new: u32) {
        let parent = self.node(old).parent;
        self.nodes[new as usize].parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let children = &mut self.nodes[parent as usize].children;
            children[usize::from(children[1] == old)] = new;
        }
    }

    fn link(&mut self, fork: u32, children: [u32; 2]) {
        let [a, b] = children.map(|child| *self.node(child));
        let node = &mut self.nodes[fork as usize];
        node.children = children;
        node.bounds = a.bounds.union(&b.bounds);
        node.height = a.height.max(b.height) + 1;
        for child in children {
            self.nodes[child as usize].parent = fork;
        }
    }

    /// Refits from `fork` up, until nothing changes. At each fork a child may change places with a nephew,
    /// if that mends the balance, or keeps it and makes the boxes smaller.
    fn mend_from(&mut self, mut fork: u32) {
        while fork != NONE {
            let before @ Node { children: [a, b], .. } = *self.node(fork);
            let lean = |x: u32, y: u32| x.abs_diff(y).saturating_sub(2);
            let mut best = ((lean(self.node(a).height, self.node(b).height), 0.0), None);
            for (uncle, parent) in [(a, b), (b, a)] {
                let Node { children: [c, d], height, bounds, .. } = *self.node(parent);
                for (raised, kept) in [(c, d), (d, c)].into_iter().filter(|_| height > 0) {
                    let (lowered, stays) = (self.node(uncle), self.node(kept));
                    let joined = lowered.height.max(stays.height) + 1;
                    let leaning =
                        lean(joined, self.node(raised).height) + lean(lowered.height, stays.height);
                    let cost =
                        (leaning, girth(&lowered.bounds.union(&stays.bounds)) - girth(&bounds));
                    if cost < best.0 {
                        best = (cost, Some((parent, [uncle, kept], raised)));
                    }
                }
            }
            if let Some((parent, children, raised)) = best.1 {
                self.link(parent, children);
                self.link(fork, [raised, parent]);
            } else {
                self.link(fork, [a, b]);
            }
            let after = self.node(fork);
            let is_same = (after.bounds, after.height) == (before.bounds, before.height);
            fork = if is_same { NONE } else { after.parent };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn finds_what_brute_force_finds_and_stays_shallow() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut tree, mut boxes) = (BoxTree::default(), vec![None; 2000]);
        for round in 0..20_000u32 {
            // The first boxes come in a row, which is the worst order for balance.
            let key = if round < 2000 { round } else { rng.random_range(0..2000) };
            let centre = match round < 2000 {
                true => DVec2::new(f64::from(round), 0.0),
                false => DVec2::from(
                    [(); 2].map(|()| libm::pow(rng.random_range(-1.0..1.0), 3.0) * 900.0),
                ),
            };
            let scale = if rng.random_bool(0.003) { 100.0 } else { 1.0 };
            let centre = centre * if rng.random_bool(0.01) { 1e12 } else { 1.0 };
            let half = [(); 2].map(|()| scale * rng.random_range(0.1..9.0));
            let bounds = Bounds::around(centre, half.into());
            boxes[key as usize] = (round < 2000 || rng.random_bool(0.8)).then_some(bounds);
            match boxes[key as usize] {
                Some(bounds) => tree.insert(key, bounds),
                None => tree.remove(key),
            }
            if round % 20 == 19 {
                let way = DVec2::new(90.0, -40.0) * libm::pow(rng.random_range(-1.0..1.0), 9.0);
                let mut corridor = Corridor::new(bounds, way);
                let mut found = Vec::new();
                tree.visit(&mut corridor, &mut |key, _| found.push(key));
                found.sort();
                let near = |&key: &u32| boxes[key as usize].is_some_and(|b| corridor.meets(&b));
                assert_eq!(found, (0..2000).filter(near).collect::<Vec<_>>());
                assert!(tree.node(tree.root).height < 26);
            }
        }
    }
}
