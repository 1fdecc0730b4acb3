//! Worlds that are legal but absurd, and bodies that leave the range.

use crate::calls::arena;
use crate::hostile::assert_sound;
use ressort::*;

fn open_air() -> World {
    World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap()
}

fn set_aside(events: &[Event]) -> Vec<Body> {
    events.iter().filter(|it| matches!(it, Event::SetAside { .. })).map(Event::body).collect()
}

#[test]
fn a_character_that_leaves_the_range_is_held_until_it_is_teleported() {
    let mut world = open_air();
    let hero = world.add_character(Rect::new(0.0, 0.0, 12.0, 14.0)).unwrap();
    world.set_velocity(hero, (0.0, 1e9)).unwrap();
    assert_eq!(set_aside(world.steps(200)), [hero.into()]);
    let held = world.character(hero).unwrap().position();
    assert!(world.is_set_aside(hero) && held.y > 9e8);
    assert!(world.steps(60).is_empty());
    assert_eq!(world.character(hero).unwrap().position(), held);

    world.teleport(hero, (0.0, 0.0)).unwrap();
    world.steps(60);
    assert!(!world.is_set_aside(hero));
    assert!((world.character(hero).unwrap().position().y - 450.0).abs() < 10.0);
}

#[test]
fn a_particle_that_is_flung_past_all_range_poisons_no_neighbour() {
    let mut world = arena(true);
    let feather = ParticleDef { mass: 1e-9, mask: 0, ..ParticleDef::at((0.0, -60.0)) };
    let feather = world.add_particle(feather).unwrap();
    let ball = world.add_particle(ParticleDef::at((0.0, -30.0))).unwrap();
    let tie = world.add_link(feather, ball, LinkKind::Rod).unwrap();
    world.set_force(feather, (1e9, 0.0)).unwrap();
    assert_eq!(set_aside(world.steps(120)), [feather.into()]);
    assert!(!world.contains(tie));
    assert_sound(&world, "at the end");
    assert!(world.particle(ball).unwrap().position().x.abs() < 1.0);
}

#[test]
fn a_speed_of_a_billion_passes_no_wall() {
    let mut world = arena(true);
    let velocity = Vec2::new(1e9, -7e8);
    let ball = ParticleDef { velocity, bounce: 1.0, ..ParticleDef::default() };
    let ball = world.add_particle(ball).unwrap();
    let hero = CharacterDef { velocity, response: Response::Bounce, ..CharacterDef::default() };
    let hero = world.add_character(hero).unwrap();
    for _ in 0..60 {
        world.step();
        assert!(world.particle(ball).unwrap().position().abs().max_element() < 144.0);
        assert!(world.character(hero).unwrap().position().abs().max_element() < 144.0);
    }
}

#[test]
fn a_hundred_thousand_particles_on_one_point_stay_finite() {
    let mut world = open_air();
    world.add_particles(vec![ParticleDef::default(); 100_000]).unwrap();
    let memory = allocation_counter::measure(|| _ = world.steps(3));
    assert!(memory.bytes_max < 100_000 * 4000, "{memory:?}");
    assert_sound(&world, "at the end");
}

#[test]
fn a_body_a_million_times_larger_than_the_rest_holds_them_up() {
    let mut world = open_air();
    let planet = ParticleDef { radius: 4e6, mass: 1e9, ..ParticleDef::at((0.0, 4e6)) };
    world.add_particle(ParticleDef { gravity_scale: 0.0, ..planet }).unwrap();
    let grain = |at| ParticleDef { bounce: 0.0, ..ParticleDef::at((at as f32 * 9.0, -20.0)) };
    let grains = world.add_particles((-500..500).map(grain)).unwrap().to_vec();
    world.steps(120);
    for grain in grains {
        let height = -world.particle(grain).unwrap().position().y;
        assert!((0.0..6.0).contains(&height), "{height}");
    }
}

#[test]
fn twenty_thousand_crates_on_one_point_fall_to_the_floor() {
    let mut world = arena(true);
    let def = CharacterDef { pushable: true, ..Rect::new(0.0, 130.0, 12.0, 12.0).into() };
    (0..20_000).for_each(|_| _ = world.add_character(def.clone()).unwrap());
    world.steps(6);
    assert!(world.characters().all(|(_, it)| it.on_floor() && it.position().y == 138.0));
}
