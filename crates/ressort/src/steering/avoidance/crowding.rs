//! What the crowd does to a wish before anyone is avoided: separation, and slowing with density.

use super::batch::Batch;
use super::figure::{AIMLESS, Figure};
use crate::scalar::Bounded;
use crate::spatial::Placed;
use crate::steering::lanes::{TINY, Vectors, greater, lesser};
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

/// Weidmann's relation between the density and the speed of a walking crowd has this constant:
/// 1.913 people to a square metre, over the 5.4 of a jam.
const WEIDMANN: f32 = 1.913 / 5.4;
/// The share of its speed that an agent keeps in the thickest crowd.
const SHUFFLE: f32 = 0.1;
/// The share that it keeps in a press, where it squeezes past those who are coming the other way.
const SQUEEZE: f32 = 0.7;
/// The square of the range within which the crowd ahead is counted, in the areas of one in a jam.
const CROWD_AHEAD: f32 = 16.0;
/// The agents that would be counted in the room that it takes up itself, in an even crowd.
const OWN_ROOM: f32 = 0.6;
/// Those who have further to go push an agent by no more than this share of its top speed, or two
/// could keep each other out of a door for ever.
const NUDGE: f32 = 0.25;

/// The new wish, and the share of its speed that each agent walks at.
#[cfg_attr(optimised, inline(always))]
pub(super) fn feel<S: Simd>(
    batch: &Batch<S>,
    [jam_area, personal, weight, _]: [f32x16<S>; 4],
    wish: Vectors<S>,
    pressed: f32x16<S>,
    nearby: &[Figure],
) -> (Vectors<S>, f32x16<S>) {
    let (simd, one) = (wish.x.simd, f32x16::splat(wish.x.simd, 1.0));
    if !(jam_area + weight).simd_gt(0.0).any_true() {
        return (wish, one);
    }
    let range = lesser((jam_area * CROWD_AHEAD).sqrt(), batch.sight + batch.radius);
    let (per_personal, per_range) = (one / (personal + TINY), one / (range + 1e-12));
    let (heading, mut push) = (wish.direction(), Vectors::splat(simd, Vec2::ZERO));
    let (mut ahead, mut nudge) = (push.x, push);
    let is_under_way = batch.rank.simd_lt(AIMLESS) & batch.rank.simd_gt(personal);
    for other in nearby {
        let offset = Vectors::splat(simd, other.position()) - batch.position;
        let distance = offset.length();
        ahead += greater(offset.dot(heading), 0.0) * greater(one - distance * per_range, 0.0);
        let closeness = greater(one - distance * per_personal, 0.0);
        let away = offset * (closeness / (distance + personal * 1e-6 + TINY));
        let is_behind = is_under_way & batch.rank.simd_lt(other.will[2]);
        (push, nudge) = (push.or(is_behind, push - away), (nudge - away).or(is_behind, nudge));
    }
    // The weights add up to a sixth of the cube of the range, over an even crowd of density 1.
    let density = (ahead * per_range * 6.0 + OWN_ROOM) * per_range * per_range;
    let pace = f32x16::load_array(simd, (density * jam_area).to_array().map(pace_at));
    let pace = greater(pace, pressed * SQUEEZE);
    let push =
        (push * 2.0).no_longer_than(1.0) * weight + (nudge * (weight * 2.0)).no_longer_than(NUDGE);
    (wish * pace + push.no_longer_than(weight) * batch.max_speed, pace)
}

/// The share of its speed that one keeps in this share of the density of a jam.
#[inline(never)]
fn pace_at(fullness: f32) -> f32 {
    match fullness > 0.0 {
        true => (-libm::expm1f(-WEIDMANN * (1.0 / fullness - 1.0))).at_least(SHUFFLE),
        false => 1.0,
    }
}
