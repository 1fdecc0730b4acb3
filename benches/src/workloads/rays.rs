//! Rays from open places of a tile map, in any direction, to the first thing they hit.

use super::level::{Level, TILE};
use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use rand::{Rng, RngExt};

pub const WORKLOAD: Workload = Workload {
    name: "rays",
    about: "rays of up to 500 px on a 512×128 tile map, one call a ray",
    item: "ray",
    sizes: &[100_000, 10_000, 1_000_000],
    variants: &["one call a ray"],
    peers: &["parry2d 0.31"],
    goal: Goal::Faster(5.0),
    rounds: 15,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

pub const BULK: Workload = Workload {
    name: "rays-bulk",
    about: "the same rays, all in one call",
    variants: &[ALL_AT_ONCE],
    threaded: true,
    ..WORKLOAD
};

const ALL_AT_ONCE: &str = "one call for all";
const LONGEST: f32 = 500.0;
/// Pixels by which two distances may differ: some ten roundings at the far end of the map.
const TOLERANCE: f64 = 0.01;
/// Whether a ray that passes this near a corner hits is up to rounding, so none is cast.
const GRAZE: f64 = 0.002;

/// An answer lists the distance of each ray's hit, or null.
fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let distances = |answer: &Value| -> Vec<Option<f64>> {
        answer.as_array().into_iter().flatten().map(Value::as_f64).collect()
    };
    let ours = distances(ours);
    let mut worst: f64 = 0.0;
    for peer in peers.iter().map(distances) {
        if peer.len() != ours.len() {
            return Err(format!("{} answers, and {} from the peer", ours.len(), peer.len()));
        }
        for (ray, pair) in ours.iter().zip(&peer).enumerate() {
            match pair {
                (None, None) => {}
                (Some(a), Some(b)) if (a - b).abs() <= TOLERANCE => {
                    worst = worst.max((a - b).abs())
                }
                (a, b) => return Err(format!("ray {ray} gives {a:?}, and {b:?} in the peer")),
            }
        }
    }
    Ok(format!("the same {} hits, within {worst:.4} px", ours.iter().flatten().count()))
}

/// The start and the end.
type Ray = [[f32; 2]; 2];

fn input(case: &Case) -> (Level, Vec<Ray>) {
    let mut rng = case.rng();
    let level = Level::standard(&mut rng);
    let rays = std::iter::repeat_with(|| random_ray(&level, &mut rng));
    let rays = rays.filter(|ray| !grazes(ray)).take(case.size).collect();
    (level, rays)
}

fn random_ray(level: &Level, rng: &mut impl Rng) -> Ray {
    let start = level.free_spot([1.0; 2], rng).map(|whole| whole + rng.random_range(0.01..0.99));
    // A direction drawn from a disc needs no trigonometry, which may differ between two builds.
    loop {
        let [x, y]: [f32; 2] = [(); 2].map(|()| rng.random_range(-1.0..1.0));
        let radius = (x * x + y * y).sqrt();
        if (0.1..1.0).contains(&radius) {
            let scale = rng.random_range(1.0..LONGEST) / radius;
            return [start, [start[0] + x * scale, start[1] + y * scale]];
        }
    }
}

/// Whether the ray all but touches a corner of the grid, or all but ends on one of its lines.
fn grazes(ray: &Ray) -> bool {
    let [start, end] = ray.map(|point| point.map(|pixels| f64::from(pixels / TILE)));
    let near_line = |tiles: f64| (tiles - tiles.round()).abs() < GRAZE / f64::from(TILE);
    let along = usize::from((end[1] - start[1]).abs() > (end[0] - start[0]).abs());
    let across = 1 - along;
    let slope = (end[across] - start[across]) / (end[along] - start[along]);
    let mut lines = start[along].min(end[along]) as i32..=start[along].max(end[along]) as i32;
    end.into_iter().any(near_line)
        || lines.any(|line| near_line(start[across] + (f64::from(line) - start[along]) * slope))
}

/// Casts every ray with a function that gives the distance of its hit.
struct OneByOne<F> {
    cast: F,
    rays: Vec<Ray>,
    distances: Vec<Option<f32>>,
}

impl<F: Fn(Ray) -> Option<f32> + 'static> OneByOne<F> {
    fn start(rays: Vec<Ray>, cast: F) -> Box<dyn Trial> {
        Box::new(Self { cast, distances: vec![None; rays.len()], rays })
    }
}

impl<F: Fn(Ray) -> Option<f32>> Trial for OneByOne<F> {
    fn round(&mut self, clock: &mut Clock) {
        clock.time(self.rays.len(), || {
            for (distance, &ray) in self.distances.iter_mut().zip(&self.rays) {
                *distance = (self.cast)(ray);
            }
        });
    }

    fn answer(&mut self) -> Value {
        json!(self.distances)
    }
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use ressort::{Filter, Hit, Vec2, World};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (level, rays) = input(case);
        let (world, _) = level.world(case, 0.0);
        if case.variant == ALL_AT_ONCE {
            let rays = rays.iter().map(|&[start, end]| (start.into(), end.into())).collect();
            return Box::new(AllAtOnce { world, rays, hits: Vec::new() });
        }
        OneByOne::start(rays, move |[start, end]| {
            world.cast_ray(start, end).expect("the ray is finite").map(|hit| hit.distance)
        })
    }

    struct AllAtOnce {
        world: World,
        rays: Vec<(Vec2, Vec2)>,
        hits: Vec<Option<Hit>>,
    }

    impl Trial for AllAtOnce {
        fn round(&mut self, clock: &mut Clock) {
            let Self { world, rays, hits } = self;
            let cast = clock.time(rays.len(), || world.cast_rays(rays, Filter::default(), hits));
            cast.expect("the rays are finite");
        }

        fn answer(&mut self) -> Value {
            self.hits.iter().map(|hit| hit.map(|hit| hit.distance)).collect()
        }
    }
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use parry2d::bounding_volume::Aabb;
    use parry2d::math::Vector;
    use parry2d::partitioning::{Bvh, BvhBuildStrategy};
    use parry2d::query::RayCast;

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (level, rays) = input(case);
        let boxes = merged_boxes(level);
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        OneByOne::start(rays, move |[start, end]| {
            let ray =
                parry2d::query::Ray::new(start.into(), Vector::from(end) - Vector::from(start));
            let hit_box = |index: u32, best| boxes[index as usize].cast_local_ray(&ray, best, true);
            tree.cast_ray(&ray, 1.0, hit_box).map(|(_, share)| share * ray.dir.length())
        })
    }

    /// Covers the solid cells with few boxes: each grows to the right, and then down.
    fn merged_boxes(Level { columns, mut solid, .. }: Level) -> Vec<Aabb> {
        let mut boxes = Vec::new();
        for first in 0..solid.len() {
            let (column, row) = (first % columns, first / columns);
            let width = solid[first..][..columns - column].iter().take_while(|&&cell| cell).count();
            if width == 0 {
                continue;
            }
            let lines = solid[first..].chunks_mut(columns).map(|line| &mut line[..width]);
            let mut height = 0;
            for line in lines.take_while(|line| line.iter().all(|&cell| cell)) {
                line.fill(false);
                height += 1;
            }
            let corner = |column: usize, row: usize| Vector::new(column as f32, row as f32) * TILE;
            boxes.push(Aabb::new(corner(column, row), corner(column + width, row + height)));
        }
        boxes
    }
}

#[test]
fn a_hit_that_is_missing_or_elsewhere_fails() {
    let ours = json!([5.0, null]);
    assert!(judge(&ours, &[json!([5.001, null])]).is_ok());
    for peer in [json!([5.1, null]), json!([5.0, 1.0]), json!([null, null]), json!([5.0])] {
        assert!(judge(&ours, &[peer]).is_err());
    }
}
