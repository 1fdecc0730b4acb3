//! The shortest way out of several obstacles at once.
//!
//! The nearest free place lies on a face of one overlap region, or where two such faces meet. So
//! those places are tried, nearest first, within a reach that doubles until one is free.

use super::Pair;
use crate::scalar::Bounded;
use glam::DVec2;

/// Meeting points are tried among this many of the nearest faces, which bounds the work.
const PAIRED_FACES: usize = 40;

/// The least shift, no longer than `limit`, after which nothing overlaps. `gather` lists the pairs
/// that a shift of the given length could bring together. Of equal ways, the one most along
/// `prefer` wins. With `crosses_nothing`, no way may lead into a part that is clear at the start.
pub(crate) fn way_out<'a>(
    limit: f64,
    slop: f64,
    prefer: DVec2,
    crosses_nothing: bool,
    mut gather: impl FnMut(f64, &mut Vec<Pair<'a>>),
) -> Option<DVec2> {
    let mut pairs = Vec::new();
    gather(0.0, &mut pairs);
    let deepest = pairs.iter().map(|pair| -pair.separation().1).fold(0.0, f64::at_least);
    if deepest <= slop {
        return Some(DVec2::ZERO);
    }
    let mut reach = deepest;
    while reach < 2.0 * limit {
        reach *= 2.0;
        pairs.clear();
        gather(reach.at_most(limit), &mut pairs);
        let mut shifts = candidates(&pairs, reach.at_most(limit));
        shifts.retain(|shift| (deepest - slop..=reach.at_most(limit)).contains(&shift.length()));
        let cost = |shift: &DVec2| [shift.length() - 1e-6 * shift.dot(prefer), shift.x, shift.y];
        shifts.sort_by(|a, b| cost(a).partial_cmp(&cost(b)).unwrap_or(std::cmp::Ordering::Equal));
        for shift in shifts {
            let crossed = |pair: &Pair| {
                pair.sweep(shift, slop).is_some_and(|touch| (0.0..=1.0).contains(&touch.order))
            };
            let blocks = |pair: &Pair| {
                pair.moved(shift).overlaps(slop) || (crosses_nothing && crossed(pair))
            };
            // What blocked the last try probably blocks the next.
            match pairs.iter().position(blocks) {
                Some(blocker) => pairs[..=blocker].rotate_right(1),
                None => return Some(shift + 0.0),
            }
        }
    }
    None
}

fn candidates(pairs: &[Pair], reach: f64) -> Vec<DVec2> {
    let mut faces = Vec::new();
    for pair in pairs {
        faces.push(pair.separation());
        pair.all_faces(|face| {
            faces.push((face.normal, face.gap));
            true
        });
    }
    faces.retain(|(_, gap)| gap.abs() <= reach);
    let key = |&(normal, gap): &(DVec2, f64)| [gap.abs(), gap, normal.x, normal.y];
    faces.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    faces.dedup();

    let mut shifts: Vec<_> = faces.iter().map(|&(normal, gap)| normal * -gap).collect();
    faces.truncate(PAIRED_FACES);
    for (i, &(a, gap_a)) in faces.iter().enumerate() {
        for &(b, gap_b) in &faces[..i] {
            let sine = a.perp_dot(b);
            if sine.abs() > 1e-6 {
                shifts.push((b.perp() * gap_a - a.perp() * gap_b) / sine);
            }
        }
    }
    shifts
}
