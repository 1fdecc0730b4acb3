//! Stepping on a grid.

use crate::rig::*;
use rand::RngExt;
use ressort::*;

const CHEST: i32 = 7;
const STAIRS: i32 = -3;

fn room() -> Matrix {
    let mut room = Matrix::from_rows(&[[0; 16]; 8]).unwrap();
    room.set((1, 0), CHEST).unwrap();
    room.set((0, 1), STAIRS).unwrap();
    room
}

fn walker() -> GridWalker {
    let mut walker = GridWalker::new((0, 0));
    walker.y_up = true;
    walker
}

#[test]
fn a_cell_is_checked_for_the_edge_then_blocking_then_an_action() {
    let found = |value, x, y| Some(Found { value, cell: IVec2::new(x, y), object: None });
    let cases = [
        (Side::Bottom, vec![], Outcome::AtEdge(Side::Bottom), None, (0, 0)),
        (Side::Right, vec![], Outcome::Blocked, found(CHEST, 1, 0), (0, 0)),
        (Side::Top, vec![], Outcome::Moved, found(STAIRS, 0, 1), (0, 1)),
        (Side::Right, vec![CHEST], Outcome::Moved, found(CHEST, 1, 0), (1, 0)),
        (Side::Top, vec![STAIRS], Outcome::Blocked, found(STAIRS, 0, 1), (0, 0)),
    ];
    for (side, exceptions, outcome, found, cell) in cases {
        let mut hero = walker();
        hero.exceptions = exceptions;
        let step = hero.step(&room(), hero.toward(side)).unwrap();
        assert_eq!(
            (step, hero.cell, step.moved()),
            (GridStep { outcome, found }, cell.into(), cell != (0, 0))
        );
    }
    assert!(!walker().step(&room(), (0, 0)).unwrap().moved());
}

#[test]
fn edges_block_wrap_or_lead_to_the_next_room() {
    let cases = [
        (Edge::Block, Outcome::AtEdge(Side::Left), 0, 0),
        (Edge::Wrap, Outcome::Wrapped(Side::Left), 15, 0),
        (Edge::Leave, Outcome::ChangedRoom(Side::Left), 15, -1),
    ];
    for (edges, outcome, x, room_x) in cases {
        let mut hero = walker().with_edges(edges);
        assert_eq!(hero.step(&room(), (-1, 0)).unwrap().outcome, outcome);
        assert_eq!((hero.cell, hero.room), (IVec2::new(x, 0), IVec2::new(room_x, 0)));
    }
}

#[test]
fn a_neighbouring_room_is_checked_before_it_is_entered() {
    let rooms = std::collections::HashMap::from([(IVec2::ZERO, room()), (IVec2::Y, room())]);
    let step_up = |x| {
        let mut hero = walker().with_edges(Edge::Leave);
        hero.cell = IVec2::new(x, 7);
        (hero.step_in_rooms(|room| rooms.get(&room), (0, 1)).unwrap().outcome, hero.cell, hero.room)
    };
    assert_eq!(step_up(1), (Outcome::Blocked, IVec2::new(1, 7), IVec2::ZERO));
    assert_eq!(step_up(2), (Outcome::ChangedRoom(Side::Top), IVec2::new(2, 0), IVec2::Y));
    let lost = walker().with_edges(Edge::Leave).step_in_rooms(|room| rooms.get(&room), (-1, 0));
    assert_eq!(lost.unwrap().outcome, Outcome::AtEdge(Side::Left));
}

#[test]
fn a_list_of_objects_is_walked_as_its_matrix_is() {
    let (mut rng, mut objects) = (seeded(1), Vec::new());
    let mut matrix = Matrix::from_rows(&[[0; 80]; 60]).unwrap();
    while objects.len() < 300 {
        let (cell, size) = (
            IVec2::new(rng.random_range(1..77), rng.random_range(1..58)),
            IVec2::new(rng.random_range(1..4), rng.random_range(1..3)),
        );
        let cells: Vec<_> =
            (0..size.x * size.y).map(|i| cell + IVec2::new(i % size.x, i / size.x)).collect();
        let value = rng.random_range(1..9) * if rng.random() { 1 } else { -1 };
        if cells.iter().all(|&cell| matrix.get(cell) == 0) {
            cells.iter().for_each(|&cell| matrix.set(cell, value).unwrap());
            objects.push(GridObject { cell, size: size.as_uvec2(), value });
        }
    }
    let sparse = SparseGrid::new((80, 60), objects.clone()).unwrap();
    let [mut a, mut b] = [(); 2].map(|()| walker().with_edges(Edge::Wrap));
    for _ in 0..30_000 {
        let direction = IVec2::new(rng.random_range(-1..=1), rng.random_range(-1..=1));
        let (ours, theirs) =
            (a.step(&matrix, direction).unwrap(), b.step(&sparse, direction).unwrap());
        assert_eq!(
            (ours.outcome, ours.found),
            (theirs.outcome, theirs.found.map(|found| Found { object: None, ..found }))
        );
        assert!(
            theirs.found.is_none_or(|found| objects[found.object.unwrap()].value == found.value)
        );
    }
    let memory = allocation_counter::measure(|| {
        drop(SparseGrid::new((1_000_000, 1_000_000), objects.clone()))
    });
    assert!(memory.bytes_max < 300 * 600);
}

#[test]
fn a_glide_is_drawn_between_cells_and_ends_on_time() {
    let mut hero = walker();
    hero.glide_time = 0.2;
    hero.step(&room(), (0, 1)).unwrap();
    hero.glide(0.05);
    assert!(hero.is_gliding() && hero.position().distance(Vec2::new(0.0, 0.25)) < 1e-6);
    hero.glide(0.15);
    assert_eq!((hero.is_gliding(), hero.position()), (false, Vec2::Y));
}
