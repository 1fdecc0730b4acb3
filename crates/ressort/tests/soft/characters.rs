//! Characters and soft things act on each other.

use crate::support::*;

#[test]
fn a_character_lands_on_a_blob_dents_it_and_jumps_off() {
    in_every_frame(|rig| {
        rig.bin(33.0);
        let blob = rig.blob((0.0, -32.0), (0.0, 0.0));
        rig.until(Rig::all_rest);
        let (top, hero) = (rig.extent(blob).0.y, rig.hero(0.0, -70.0, rig.runner(120.0)));
        assert!(landings(&rig.steps(180)) > 0);
        assert!(matches!(rig.get(hero).floor(), Some(Collider::Link(_) | Collider::Particle(_))));
        assert!((top + 0.5..top + 25.0).contains(&rig.feet(hero)), "{} on {top}", rig.feet(hero));
        assert_eq!(landings(&rig.steps(60)), 0);
        let feet = rig.feet(hero);
        rig.hold(hero, (0.0, 0.0), true);
        let peak = rig.peak(hero, 30);
        rig.near(feet - peak, 50.0, 3.0);
    });
}

#[test]
fn a_character_sags_a_bridge_and_runs_across_it() {
    in_every_frame(|rig| {
        rig.block(-200.0, 0.0, 100.0, 50.0);
        rig.block(100.0, 0.0, 200.0, 50.0);
        let bridge = rig
            .world
            .add_bridge(rig.point((-100.0, 2.5)), rig.point((100.0, 2.5)), RopeDef::default())
            .unwrap();
        let (middle, pin) = (rig.parts(bridge)[10], rig.body(bridge).links().last().unwrap());
        rig.steps(120);
        let (sag, tension) = (rig.at(middle).y, rig.tension(pin));
        let hero = rig.hero(-130.0, 0.0, rig.runner(120.0));
        rig.hold(hero, (1.0, 0.0), false);
        assert!(rig.until(|rig| rig.x(hero) > -4.0) < 75);
        rig.hold(hero, (0.0, 0.0), false);
        rig.steps(180);
        let mut mean = DVec2::ZERO;
        for _ in 0..120 {
            rig.world.step();
            mean += DVec2::new(rig.at(middle).y, rig.tension(pin)) / 120.0;
            assert!(rig.get(hero).on_floor());
        }
        assert!(mean.x > sag + 0.2 && mean.y > 1.5 * tension, "{mean} from {sag} and {tension}");
        rig.near(rig.feet(hero), rig.at(middle).y - 2.55, 1.5);
        rig.hold(hero, (1.0, 0.0), false);
        assert!(rig.until(|rig| rig.x(hero) > 130.0) < 80);
    });
}

#[test]
fn a_character_swings_on_a_rope_and_falls_when_it_goes() {
    in_every_frame(|rig| {
        let hero = rig.add(rig.standing(160.0, 127.0));
        let rope = rig.world.add_rope(rig.point((0.0, 0.0)), hero, RopeDef::default()).unwrap();
        let mut furthest = 0.0f64;
        for _ in 0..300 {
            rig.world.step();
            assert!(rig.centre(hero).length() < 201.0, "{}", rig.centre(hero).length());
            furthest = furthest.min(rig.x(hero));
        }
        assert!((-170.0..-140.0).contains(&furthest), "{furthest}");
        let mut other = rig.fork();
        other.world.remove(hero).unwrap();
        other.steps(2);
        assert_eq!(other.world.links().len(), 20);
        rig.world.remove(rope).unwrap();
        rig.steps(90);
        assert!(rig.feet(hero) > 400.0);
    });
}

#[test]
fn a_character_wades_through_grains_and_pushes_a_crate() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let grains: Vec<_> =
            (0..12).map(|at| rig.mass((20.0 + 5.0 * f64::from(at), -2.0), 1.0)).collect();
        let body = rig.rigid(150.0, -20.0, 20.0, 20.0);
        let hero = rig.hero(0.0, 0.0, rig.runner(120.0));
        rig.hold(hero, (1.0, 0.0), false);
        rig.steps(240);
        assert!(rig.x(hero) > 200.0 && rig.at(grains[0]).x > 25.0, "{}", rig.x(hero));
        assert!(rig.extent(body).0.x > rig.x(hero) + 5.0);
    });
}

#[test]
fn a_crate_that_moves_carries_its_rider() {
    in_every_frame(|rig| {
        let surface = Surface { speed: rig.vector((40.0, 0.0)).x, ..Surface::default() };
        rig.solid(SolidDef { surface, ..rig.rect(-100.0, 0.0, 500.0, 20.0).into() });
        let (body, hero) =
            (rig.rigid(-30.0, -20.0, 60.0, 20.0), rig.hero(0.0, -20.0, rig.runner(120.0)));
        rig.steps(180);
        assert!(rig.middle(body).x > 100.0 && rig.get(hero).on_floor());
        rig.near(rig.x(hero), rig.middle(body).x, 2.0);
    });
}

#[test]
fn a_tether_to_a_nail_holds_after_it_has_slept() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    world.add_solid(Rect::new(-500.0, 0.0, 1000.0, 20.0)).unwrap();
    let hero = world.add_character(Rect::new(20.0, -14.0, 12.0, 14.0)).unwrap();
    let [nail, bob] = [(0.0, -7.0), (-300.0, -200.0)]
        .map(|at| world.add_particle(ParticleDef { solid: false, ..ParticleDef::at(at) }).unwrap());
    world.pin(nail).unwrap();
    world.add_link(nail, hero, LinkDef { length: Some(60.0), ..LinkKind::Rope.into() }).unwrap();
    // A pendulum keeps the solver at work.
    world.add_link((-400.0, -200.0), bob, LinkKind::Rod).unwrap();
    world.steps(120);
    assert!(world.particle(nail).unwrap().is_resting());
    for _ in 0..60 {
        world.set_velocity(hero, (120.0, 0.0)).unwrap();
        world.step();
    }
    assert!(world.character(hero).unwrap().position().x < 63.0);
}

#[test]
fn a_shot_leaves_its_shooter_straight_and_hits_another() {
    for eighth in 0..16 {
        let way = Vec2::from(libm::sincosf(eighth as f32 * std::f32::consts::FRAC_PI_8));
        let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
        let [_, target] = [Vec2::ZERO, way * 100.0]
            .map(|at| world.add_character(Rect::from_centre(at, (12.0, 12.0))).unwrap());
        let def = ParticleDef {
            velocity: way * 200.0,
            radius: 1.5,
            report_impacts: true,
            ..ParticleDef::default()
        };
        let shot = world.add_particle(def).unwrap();
        assert_eq!(world.steps(15), []);
        assert!(world.particle(shot).unwrap().position().distance(way * 50.0) < 0.75);
        let hits = |event: &Event| matches!(event, Event::Impact { hit, .. } if hit.collider == Collider::Character(target));
        assert!(world.steps(15).iter().any(hits));
    }
}

#[test]
fn a_character_whose_mask_lacks_the_first_layer_meets_no_particle() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
    let def = CharacterDef { mask: 2, ..Rect::from_centre((0.0, 0.0), (12.0, 12.0)).into() };
    let ghost = world.add_character(def).unwrap();
    let def = ParticleDef { velocity: Vec2::new(100.0, 0.0), ..ParticleDef::at((-50.0, 0.0)) };
    let ball = world.add_particle(def).unwrap();
    world.steps(60);
    assert_eq!(world.character(ghost).unwrap().position(), Vec2::ZERO);
    assert!((world.particle(ball).unwrap().position().x - 50.0).abs() < 0.01);
    world.apply_impulse(ghost, (40.0, 0.0)).unwrap();
    assert_eq!(world.character(ghost).unwrap().velocity(), Vec2::new(2.0, 0.0));
}

#[test]
fn a_ray_that_ignores_its_shooter_hits_point_blank() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
    let [hero, orc, far] = [0.0, 4.0, 50.0]
        .map(|x| world.add_character(Rect::from_centre((x, 0.0), (12.0, 12.0))).unwrap());
    let first = |ignore| {
        let filter = Filter { ignore, ..Filter::default() };
        let hit = world.cast_ray_with((0.0, 0.0), (100.0, 0.0), filter).unwrap().unwrap();
        (hit.collider, hit.distance)
    };
    assert_eq!(first(Some(hero)), (Collider::Character(orc), 0.0));
    assert_eq!(first(None), (Collider::Character(far), 44.0));
}

#[test]
fn a_paddle_that_is_moved_by_hand_into_a_ball_turns_it_back() {
    for start in 0..12 {
        let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
        let paddle = world.add_character(Rect::from_centre((0.0, 0.0), (8.0, 60.0))).unwrap();
        let (position, velocity) = (Vec2::new(60.0 + start as f32, 0.0), Vec2::new(-400.0, 0.0));
        let def = ParticleDef { velocity, bounce: 1.0, ..ParticleDef::at(position) };
        let ball = world.add_particle(def).unwrap();
        for _ in 0..20 {
            world.move_character(paddle, (5.0, 0.0)).unwrap();
            world.step();
        }
        let [ours, theirs] =
            [world.character(paddle).unwrap().position(), world.particle(ball).unwrap().position()];
        assert!(theirs.x > ours.x, "from {position}");
    }
}
