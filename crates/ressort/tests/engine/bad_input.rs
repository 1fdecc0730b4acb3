//! Bad input names its object and field, and changes nothing.

use ressort::*;

#[test]
fn bad_input_is_refused_by_name_and_leaves_the_world_as_it_was() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    let square = Rect::new(0.0, 0.0, 4.0, 4.0);
    let hero = world.add_character(square).unwrap();
    let ball = world.add_particle(ParticleDef::default()).unwrap();
    let map = world.add_tiles(TileMapDef::empty((4, 4), (1.0, 1.0))).unwrap();
    let solid = world.add_solid(Rect::new(0.0, 9.0, 4.0, 4.0)).unwrap();
    let stranger = World::new(WorldDef::default()).unwrap().add_character(square).unwrap();
    let (nan, hash) = (f32::NAN, world.state_hash());
    let bow_tie = Shape::polygon([(0.0, 0.0), (4.0, 4.0), (4.0, 0.0), (0.0, 5.0)]);
    let pinched =
        Shape::polygon([(0.0, 0.0), (2.0, 2.0), (5.0, 5.0), (5.0, -1.0), (2.0, 2.0), (0.0, 4.0)]);
    let leaper = Platformer { jump_height: Some(-1.0), ..Platformer::default() };
    let spilling = TileKind { shapes: vec![square.into()], ..TileKind::default() };
    let massless = ParticleDef { mass: 0.0, ..ParticleDef::default() };

    let refusals = [
        (world.add_character(Rect::new(nan, 0.0, 1.0, 1.0)).err(), "character: position"),
        (world.add_character(Rect::new(0.0, 0.0, -1.0, 1.0)).err(), "character: size"),
        (world.add_character(bow_tie.clone()).err(), "character: shape"),
        (
            world.add_character(CharacterDef::new(square).with_controller(leaper)).err(),
            "platformer: jump_height",
        ),
        (world.set_velocity(hero, (f32::INFINITY, 0.0)).err(), "character: velocity"),
        (world.set_input(hero, Input { x: nan, ..Input::default() }).err(), "character: input"),
        (world.move_character(hero, (0.0, nan)).err(), "character: move"),
        (world.teleport(ball, (2e9, 0.0)).err(), "particle: position"),
        (world.apply_impulse(ball, (nan, 0.0)).err(), "particle: impulse"),
        (world.add_particles([ParticleDef::default(), massless]).err(), "particle: mass"),
        (
            world.add_particles((0..1_000_000_000).map(|_| ParticleDef::default())).err(),
            "particle: count",
        ),
        (world.add_solid(bow_tie).err(), "solid: points must not cross"),
        (world.add_solid(pinched).err(), "solid: points must not cross"),
        (world.add_zone(Shape::circle((0.0, 0.0), 0.0)).err(), "zone: radius"),
        (world.set_motion(solid, Motion::Velocity(Vec2::NAN)).err(), "solid: velocity"),
        (world.add_tiles(TileMapDef::empty((0, 4), (1.0, 1.0))).err(), "tile map: size"),
        (world.add_tiles(TileMapDef::empty((4, 4), (1.0, 0.0))).err(), "tile map: tile_size"),
        (world.set_tile(map, (4, 0), 1).err(), "tile map: cell"),
        (world.set_tile_kind(map, 1, spilling).err(), "tile map: shapes"),
        (
            TileMapDef::from_text(&["#?"], (1.0, 1.0)).err(),
            "tile map: rows hold '?' at column 1, row 0",
        ),
        (world.cast_ray((0.0, 0.0), (nan, 0.0)).err(), "query: end"),
        (world.set_gravity((nan, 0.0)).err(), "world: gravity"),
        (world.advance(-1.0).err(), "world: seconds"),
        (World::new(WorldDef { rate: 0.0, ..WorldDef::default() }).err(), "world: rate"),
        (world.remove(stranger).err(), "character: this handle belongs to another world"),
    ];
    for (error, start) in refusals {
        let message = error.map_or_else(String::new, |error| error.to_string());
        assert!(message.starts_with(start), "{message:?} should start {start:?}");
    }
    assert_eq!(world.state_hash(), hash);
    world.steps(60);
    assert_eq!(world.character(hero).unwrap().floor(), Some(Collider::Solid(solid)));
}

#[test]
fn an_hour_handed_to_advance_runs_a_quarter_of_a_second() {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.advance(3600.0).unwrap();
    assert_eq!(world.ticks(), 15);
}
