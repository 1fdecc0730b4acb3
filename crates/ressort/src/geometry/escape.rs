//! The shortest way out of several obstacles at once.
//!
//! The nearest free place lies on the line of some face of an overlap region. So each such line is
//! walked, both ways from its nearest point, past whatever overlaps there. Faces are taken nearest
//! first, within a reach that doubles until a place is found.

use super::{Convex, Pair};
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::DVec2;

/// The tests of a pair that a body in a world may take, which come to some milliseconds.
const MAX_TESTS: usize = 200_000;
/// A query between two shapes may take this many times more.
const PATIENCE: usize = 10;

/// The least shift, no longer than `limit`, after which nothing overlaps. `gather` lists the pairs
/// that a shift of the given length could bring together. Of equal ways, the one most along
/// `prefer` wins. For a body in a world, `in_world` is set: then no way may lead into a part that is
/// clear at the start, nor take a free centre through anything, and the search gives up sooner.
pub(crate) fn way_out<'a>(
    limit: f64,
    slop: f64,
    prefer: DVec2,
    in_world: bool,
    mut gather: impl FnMut(f64, &mut Vec<Pair<'a>>),
) -> Option<DVec2> {
    let mut pairs = Vec::new();
    gather(0.0, &mut pairs);
    let mut reach = pairs.iter().map(|pair| -pair.separation().1).fold(0.0, f64::at_least);
    if reach <= slop {
        return Some(DVec2::ZERO);
    }
    let cost = |shift: DVec2| [shift.length() - 1e-6 * shift.dot(prefer), shift.x, shift.y];
    let centre = |pair: &Pair<'a>| Pair { mover: &Convex::POINT, ..*pair };
    let centre_is_free = !pairs.iter().any(|pair| centre(pair).holds_point());
    let (mut best, mut effort) =
        (None::<DVec2>, if in_world { MAX_TESTS } else { PATIENCE * MAX_TESTS });
    while best.is_none() && effort > 0 && reach <= limit * 2.0 {
        reach *= 2.0;
        pairs.clear();
        gather(reach.at_most(limit), &mut pairs);
        for (normal, depth) in faces(&pairs) {
            let within = best.map_or(reach.at_most(limit), DVec2::length) * (1.0 + 1e-5);
            if depth > within || effort == 0 {
                break;
            }
            for along in [normal.perp(), -normal.perp()] {
                let Some(shift) =
                    first_free(&pairs, normal * depth, along, within, slop, &mut effort)
                else {
                    continue;
                };
                let crossed = |pair: &Pair<'a>| {
                    pair.sweep(shift, slop).is_some_and(|touch| (0.0..=1.0).contains(&touch.order))
                        || (centre_is_free && centre(pair).sweep(shift, 0.0).is_some())
                };
                if best.is_none_or(|best| cost(shift) < cost(best))
                    && !(in_world && pairs.iter().any(crossed))
                {
                    best = Some(shift + 0.0);
                }
            }
        }
    }
    best
}

/// The normal and depth of each face that the mover is behind, shallowest first.
fn faces(pairs: &[Pair]) -> Vec<(DVec2, f64)> {
    let mut faces = Vec::new();
    for pair in pairs {
        faces.push(pair.separation());
        pair.all_faces(|face| {
            faces.push((face.normal, face.gap));
            true
        });
    }
    faces.retain(|&(_, gap)| gap < 0.0);
    faces.iter_mut().for_each(|(_, gap)| *gap = -*gap);
    sort_by(&mut faces, |a, b| {
        a.1.total_cmp(&b.1).then(a.0.x.total_cmp(&b.0.x)).then(a.0.y.total_cmp(&b.0.y))
    });
    faces.dedup();
    faces
}

/// The first shift from `start` in the direction `along`, no longer than `within`, that is free.
fn first_free(
    pairs: &[Pair],
    start: DVec2,
    along: DVec2,
    within: f64,
    slop: f64,
    effort: &mut usize,
) -> Option<DVec2> {
    let (run, mut shift) = (along * within, start);
    while shift.length() <= within && *effort > 0 {
        *effort = effort.saturating_sub(pairs.len());
        // Coming back from the far end of the line meets each obstacle where the walk leaves it.
        let overlapped = pairs.iter().filter(|pair| pair.moved(shift).overlaps(slop));
        let exits = overlapped
            .map(|pair| pair.moved(start + run).sweep(-run, slop).map_or(0.0, |touch| touch.time));
        let Some(back) = exits.reduce(f64::at_most) else { return Some(shift) };
        let next = start + run * (1.0 - back);
        if (next - shift).dot(along) <= 0.0 {
            break;
        }
        shift = next;
    }
    None
}
