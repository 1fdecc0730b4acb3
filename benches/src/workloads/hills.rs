//! Movers on rolling ground, made of polygons or of slope tiles.

use super::level::TILE;
use super::walkers::{self, Bodies, SIZE, Walker};
use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use rand::{Rng, RngExt};

pub const WORKLOAD: Workload = Workload {
    name: "hills",
    about: "movers that walk and jump on level runs and 45° ramps, one call a move",
    item: "move",
    sizes: &[10_000, 1_000, 100_000],
    variants: &["boxes on polygons", "discs on polygons", "boxes on tiles", "discs on tiles"],
    peers: &["Box2D 3.2 mover"],
    goal: Goal::Faster(2.0),
    rounds: 10,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: ours::start,
    #[cfg(feature = "peers")]
    peer: Some(peers::start),
};

const COLUMNS: usize = 512;
const STOREYS: usize = 10;
/// The rows of a storey, and the most that its ground fills.
const STOREY: usize = 12;
const HIGHEST: usize = 5;
const AUDIT_TICKS: usize = 60;

type Point = [f32; 2];

/// For each storey, the row at which the ground lies at each edge of a column.
struct Hills(Vec<Vec<usize>>);

impl Hills {
    fn new(rng: &mut impl Rng) -> Self {
        let mut storey = |bottom: usize| {
            let mut rows = vec![bottom - 1];
            while let Some(&row) = rows.last().filter(|_| rows.len() <= COLUMNS) {
                let (run, slope) = (rng.random_range(1..5i32), rng.random_range(-1..=1));
                let at = |step: i32| row.saturating_add_signed((slope * step) as isize);
                rows.extend((1..=run).map(|step| at(step).clamp(bottom - HIGHEST, bottom - 1)));
            }
            rows.truncate(COLUMNS + 1);
            rows
        };
        Self((1..=STOREYS).map(|number| storey(number * STOREY)).collect())
    }

    /// A quadrilateral for each straight run of the ground, and one for each side wall.
    fn polygons(&self) -> Vec<[Point; 4]> {
        let (right, depth) = (COLUMNS as f32, (STOREYS * STOREY) as f32);
        let wall = |x: f32| [[x, 0.0], [x + 1.0, 0.0], [x + 1.0, depth], [x, depth]];
        let mut all = vec![wall(0.0), wall(right - 1.0)];
        for (number, rows) in self.0.iter().enumerate() {
            let bends = |&x: &usize| x % COLUMNS == 0 || rows[x - 1] + rows[x + 1] != 2 * rows[x];
            let corners: Vec<_> = (0..=COLUMNS).filter(bends).collect();
            let bottom = (number + 1) * STOREY;
            all.extend(corners.array_windows().map(|&[a, b]| {
                [[a, rows[a]], [b, rows[b]], [b, bottom], [a, bottom]]
                    .map(|it| it.map(|n| n as f32))
            }));
        }
        all.into_iter().map(|corners| corners.map(|at| at.map(|n| n * TILE))).collect()
    }

    /// The y of a storey's ground.
    fn ground(&self, storey: usize, x: f32) -> f32 {
        let (rows, place) = (&self.0[storey], (x / TILE).clamp(0.0, COLUMNS as f32 - 0.001));
        let [left, right] = [0, 1].map(|side| rows[place as usize + side] as f32);
        (left + (right - left) * place.fract()) * TILE
    }
}

fn input(case: &Case) -> (Hills, Vec<Walker>) {
    let mut rng = case.rng();
    let hills = Hills::new(&mut rng);
    let walker = |number: usize| {
        let cell = [rng.random_range(2..COLUMNS - 2), number % STOREYS * STOREY + 2];
        Walker::new(cell.map(|it| it as f32 * TILE), &mut rng)
    };
    (hills, (0..case.size).map(walker).collect())
}

/// None may sink, and all must get about as far as the peer's do.
fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    let travel = |answer: &Value| answer["travel"].as_f64().unwrap_or(0.0);
    let theirs = peers.iter().map(travel).fold(0.0, f64::max);
    let words = format!("{} sunk; a move goes {:.2} px across", ours["sunk"], travel(ours));
    let words = if peers.is_empty() { words } else { format!("{words} (peer: {theirs:.2})") };
    if ours["sunk"] == 0 && travel(ours) > theirs.max(1.0) * 0.9 { Ok(words) } else { Err(words) }
}

struct Ramble<B> {
    hills: Hills,
    walkers: Vec<Walker>,
    bodies: B,
}

fn ramble(
    hills: Hills,
    mut walkers: Vec<Walker>,
    mut bodies: impl Bodies + 'static,
) -> Box<dyn Trial> {
    walkers::warm_up(&mut bodies, &mut walkers);
    Box::new(Ramble { hills, walkers, bodies })
}

impl<B: Bodies> Trial for Ramble<B> {
    fn round(&mut self, clock: &mut Clock) {
        walkers::time_round(&mut self.bodies, &mut self.walkers, clock);
    }

    fn answer(&mut self) -> Value {
        let (count, mut sunk, mut travel) = (self.walkers.len(), 0, 0.0);
        for _ in 0..AUDIT_TICKS {
            let before: Vec<_> = (0..count).map(|index| self.bodies.least_corner(index)).collect();
            self.bodies.tick(&mut self.walkers);
            for (index, from) in before.into_iter().enumerate() {
                let [x, y] = self.bodies.least_corner(index);
                // A disc is as high as a box is wide.
                let ground = self.hills.ground(index % STOREYS, x + 0.5 * SIZE[0]);
                sunk += usize::from(y + SIZE[0] > ground + 0.01);
                travel += f64::from((x - from[0]).abs());
            }
        }
        json!({ "sunk": sunk, "travel": travel / (AUDIT_TICKS * count) as f64 })
    }
}

#[cfg(feature = "ours")]
mod ours {
    use super::*;
    use crate::workloads::characters::{Characters, Drive};
    use ressort::{CharacterDef, Shape, TileKind, TileMapDef};

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let ((hills, walkers), mut world) = (input(case), case.world(walkers::GRAVITY));
        if case.variant.ends_with("tiles") {
            world.add_tiles(tiles(&hills)).expect("the map is sound");
        } else {
            for corners in hills.polygons() {
                world.add_solid(Shape::polygon(corners)).expect("the polygon is sound");
            }
        }
        let mut characters = Characters::new(world, &walkers, Drive::Moves, false);
        if case.variant.starts_with("discs") {
            let all = characters.world.characters();
            for (id, centre) in all.map(|(id, it)| (id, it.position())).collect::<Vec<_>>() {
                let def = CharacterDef::new(Shape::circle(centre, 0.5 * SIZE[0]));
                characters.world.redefine_character(id, def).expect("the disc is sound");
            }
        }
        ramble(hills, walkers, characters)
    }

    fn tiles(hills: &Hills) -> TileMapDef {
        let value = |x: usize, y: usize| match [x, x + 1].map(|x| hills.0[y / STOREY][x]) {
            _ if x == 0 || x == COLUMNS - 1 => 1,
            [left, right] if y >= left.max(right) => 1,
            [_, right] if y == right => 2,
            [left, _] if y == left => 3,
            _ => 0,
        };
        let row = |y| (0..COLUMNS).map(|x| value(x, y)).collect();
        let rows: Vec<Vec<i32>> = (0..STOREYS * STOREY).map(row).collect();
        let kinds = [(2, TileKind::slope(0.0, 1.0)), (3, TileKind::slope(1.0, 0.0))].into();
        TileMapDef { kinds, ..TileMapDef::from_rows(&rows, (TILE, TILE)) }
    }
}

/// Box2D has only polygons, and its mover is a capsule. It works in metres, of a tile each.
#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use crate::workloads::walkers::Met;
    use boxdd_sys::ffi::*;
    use std::ffi::c_void;

    struct Movers {
        world: b2WorldId,
        centres: Vec<b2Pos>,
        planes: Vec<b2CollisionPlane>,
    }

    fn metres([x, y]: Point) -> b2Vec2 {
        b2Vec2 { x: x / TILE, y: y / TILE }
    }

    pub fn start(case: &Case) -> Box<dyn Trial> {
        let (hills, walkers) = input(case);
        // SAFETY: every definition starts from Box2D's default, and every id is of this world.
        let world = unsafe {
            let world = b2CreateWorld(&b2DefaultWorldDef());
            let ground = b2CreateBody(world, &b2DefaultBodyDef());
            for corners in hills.polygons() {
                let hull = b2ComputeHull(corners.map(metres).as_ptr(), 4);
                b2CreatePolygonShape(ground, &b2DefaultShapeDef(), &b2MakePolygon(&hull, 0.0));
            }
            b2World_RebuildStaticTree(world);
            world
        };
        let centre = |walker: &Walker| {
            let b2Vec2 { x, y } = metres([0, 1].map(|axis| walker.start[axis] + 0.5 * SIZE[axis]));
            b2Pos { x, y }
        };
        let centres = walkers.iter().map(centre).collect();
        ramble(hills, walkers, Movers { world, centres, planes: Vec::new() })
    }

    unsafe extern "C" fn keep(
        _: b2ShapeId,
        found: *const b2PlaneResult,
        planes: *mut c_void,
    ) -> bool {
        // SAFETY: `tick` passes its list of planes, and Box2D a result.
        let (planes, plane) =
            unsafe { (&mut *planes.cast::<Vec<b2CollisionPlane>>(), (*found).plane) };
        planes.push(b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true });
        true
    }

    impl Bodies for Movers {
        /// One round of planes and a cast, which is the least that moves it.
        fn tick(&mut self, walkers: &mut [Walker]) {
            let [center1, center2] =
                [-0.5, 0.5].map(|end| metres([0.0, end * (SIZE[1] - SIZE[0])]));
            let capsule = b2Capsule { center1, center2, radius: 0.5 * SIZE[0] / TILE };
            let Self { world, centres, planes } = self;
            for (walker, centre) in walkers.iter_mut().zip(centres) {
                let wish = metres(walker.stride());
                planes.clear();
                // SAFETY: the world is never destroyed, and `keep` is given the list that it expects.
                let (way, share) = unsafe {
                    let (filter, list) =
                        (b2DefaultQueryFilter(), std::ptr::from_mut(planes).cast());
                    b2World_CollideMover(*world, *centre, &capsule, filter, Some(keep), list);
                    let way =
                        b2SolvePlanes(wish, planes.as_mut_ptr(), planes.len() as i32).translation;
                    (way, b2World_CastMover(*world, *centre, &capsule, way, filter))
                };
                *centre = b2Pos { x: centre.x + share * way.x, y: centre.y + share * way.y };
                let mut met = Met::default();
                for normal in planes.iter().filter(|it| it.push > 0.0).map(|it| it.plane.normal) {
                    met.floor |= normal.y < -0.7;
                    met.ceiling |= normal.y > 0.7;
                    met.wall |= normal.y.abs() <= 0.7;
                }
                walker.react(met);
            }
        }

        fn least_corner(&self, index: usize) -> Point {
            let b2Pos { x, y } = self.centres[index];
            [x * TILE - 0.5 * SIZE[0], y * TILE - 0.5 * SIZE[1]]
        }
    }
}
