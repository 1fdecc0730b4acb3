//! Where two features meet: bounces, lifts, crates, hand-made moves and changed definitions.

use crate::rig::*;
use ressort::*;

fn mover(rig: &mut Rig, rect: Rect, velocity: Point) -> SolidId {
    rig.solid(SolidDef { motion: Motion::Velocity(rig.vector(velocity)), ..rect.into() })
}

fn add_crate(rig: &mut Rig, x: f64, feet: f64) -> CharacterId {
    rig.add(CharacterDef { pushable: true, ..rig.rect(x - 8.0, feet - 16.0, 16.0, 16.0).into() })
}

fn ramp(rig: &mut Rig, x: f64, degrees: f64) {
    let top = -300.0 * degrees.to_radians().tan();
    rig.solid(Shape::polygon(rig.points(&[(x, 0.0), (x + 300.0, top), (x + 300.0, 0.0)])));
}

fn hero(rig: &mut Rig, x: f64, feet: f64) -> CharacterId {
    rig.hero(x, feet, rig.runner(120.0))
}

#[test]
fn a_trampoline_adds_no_energy_and_a_lesser_bounce_ends() {
    for rate in [30.0, 60.0] {
        in_every_frame_at(rate, 900.0, |rig| {
            let [lasting, fading] = [(0.0, 1.0), (200.0, 0.8)].map(|(x, bounce)| {
                let surface = Surface { bounce, ..Surface::default() };
                rig.solid(SolidDef { surface, ..rig.rect(x - 50.0, 0.0, 100.0, 8.0).into() });
                hero(rig, x, -40.0)
            });
            rig.steps(20 * rate as u32);
            let peak = rig.peak(lasting, rate as u32);
            rig.near(peak, -40.0, 0.05);
            assert!(rig.get(fading).on_floor());
        });
    }
}

#[test]
fn a_jump_on_a_wagon_lands_on_it_from_beside_a_wall_or_from_a_crate() {
    in_every_frame(|rig| {
        for wall in [(-14.0, -90.0, 8.0, 90.0), (-6.0, 0.0, 200.0, 8.0), (194.0, -90.0, 8.0, 90.0)]
        {
            mover(rig, rig.rect(wall.0, wall.1, wall.2, wall.3), (150.0, 0.0));
        }
        add_crate(rig, 100.0, 0.0);
        let starts = [(0.0, 0.0), (100.0, -16.0), (188.0, 0.0)];
        let heroes = starts.map(|(x, feet)| hero(rig, x, feet));
        rig.steps(5);
        heroes.iter().for_each(|&id| rig.hold(id, (0.0, 0.0), true));
        rig.steps(55);
        for (id, (x, feet)) in heroes.into_iter().zip(starts) {
            rig.near(rig.x(id) - 150.0, x, 2.6);
            rig.same(rig.feet(id), feet);
        }
    });
}

#[test]
fn a_tap_is_as_high_on_a_rising_lift_as_on_the_ground() {
    in_every_frame(|rig| {
        let heights = [0.0, 60.0, 200.0].map(|speed| {
            let rig = &mut rig.fork();
            mover(rig, rig.rect(-50.0, 0.0, 100.0, 8.0), (0.0, -speed));
            let id = hero(rig, 0.0, 0.0);
            let gaps = (1..=40).map(|tick| {
                rig.hold(id, (0.0, 0.0), tick == 3);
                rig.world.step();
                -speed * f64::from(tick) / 60.0 - rig.feet(id)
            });
            gaps.fold(0.0, f64::max)
        });
        heights.iter().for_each(|&height| rig.near(height, heights[0], 0.2));
    });
}

#[test]
fn a_lift_that_catches_up_with_a_jumper_is_its_floor() {
    in_every_frame(|rig| {
        mover(rig, rig.rect(-50.0, 1.0, 100.0, 8.0), (0.0, -300.0));
        let id = hero(rig, 0.0, 0.0);
        rig.launch(id, (0.0, -250.0));
        rig.steps(2);
        assert!(rig.get(id).on_floor());
    });
}

#[test]
fn a_jump_press_does_not_weaken_a_spring() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let id = hero(rig, 0.0, 0.0);
        rig.launch(id, (0.0, -600.0));
        rig.steps(3);
        rig.hold(id, (0.0, 0.0), true);
        let peak = rig.peak(id, 90);
        rig.near(peak, -200.0, 0.01);
    });
}

#[test]
fn a_receding_wall_is_one_contact_and_a_pushing_one_lifts_over_a_lip() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        mover(rig, rig.rect(510.0, -100.0, 16.0, 99.0), (30.0, 0.0));
        mover(rig, rig.rect(-30.0, -200.0, 16.0, 198.0), (60.0, 0.0));
        rig.block(30.0, -1.0, 100.0, 1.0);
        let (follower, pushed) = (hero(rig, 500.0, 0.0), hero(rig, 0.0, 0.0));
        rig.hold(follower, (1.0, 0.0), false);
        let events = rig.steps(120);
        assert!(
            matches!(events[..], [Event::Hit { character, .. }] if character == follower),
            "{events:?}"
        );
        rig.near(rig.centre(pushed).distance((112.0, -8.0).into()), 0.0, 0.01);
    });
}

#[test]
fn a_crate_is_carried_on_the_head_up_a_ramp_and_pushed_down_one_without_a_hop() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        ramp(rig, 30.0, 15.0);
        let (carrier, load) = (hero(rig, 0.0, 0.0), add_crate(rig, 0.0, -14.0));
        let (pusher, pushed) = (hero(rig, 310.0, -90.0), add_crate(rig, 280.0, -80.0));
        rig.steps(40);
        rig.hold(carrier, (1.0, 0.0), false);
        rig.hold(pusher, (-1.0, 0.0), false);
        assert_eq!(landings(&rig.steps(55)), 0);
        assert!(rig.x(carrier) > 100.0 && rig.x(pushed) < 200.0);
        assert_eq!(rig.get(load).floor(), Some(Collider::Character(carrier)));
    });
}

#[test]
fn a_packed_heap_of_barrels_holds_and_stays_apart() {
    from_above(|rig| {
        rig.block(98.0, -500.0, 10.0, 1000.0);
        let centres = (0..36).map(|i| {
            (20.0 + 14.0 * f64::from(i / 6), f64::from(16 * (i % 6 - 3) + 8 * (i / 6 % 2)))
        });
        let barrels: Vec<_> = centres
            .map(|at| rig.add(CharacterDef { pushable: true, ..rig.disc(at, 8.0).into() }))
            .collect();
        let id = rig.add(rig.standing(0.0, 7.0).with_controller(TopDown::default()));
        rig.hold(id, (1.0, 0.0), false);
        rig.steps(60);
        for (rank, &a) in barrels.iter().enumerate() {
            assert!(
                rig.x(a) < 90.05
                    && barrels[..rank]
                        .iter()
                        .all(|&b| rig.centre(a).distance(rig.centre(b)) > 15.9)
            );
        }
    });
}

#[test]
fn a_drop_through_a_slope_works_running_downhill() {
    in_every_frame(|rig| {
        rig.solid(SolidDef {
            one_way: true,
            ..Shape::segment(rig.point((-200.0, 100.0)), rig.point((100.0, -50.0))).into()
        });
        let id = hero(rig, 0.0, -10.0);
        rig.hold(id, (-1.0, 0.0), false);
        rig.steps(30);
        rig.hold(id, (-1.0, 1.0), true);
        assert_eq!(rig.steps(30), []);
        assert!(!rig.get(id).on_floor());
    });
}

#[test]
fn growing_in_a_tunnel_is_reported_and_crosses_no_roof() {
    in_every_frame(|rig| {
        rig.tiles(&["############", "............", "############"]);
        let character = hero(rig, 96.0, 32.0);
        let def = CharacterDef {
            shape: rig.rect(90.0, 4.0, 12.0, 28.0).into(),
            ..rig.get(character).def()
        };
        rig.world.redefine_character(character, def).unwrap();
        assert_eq!(rig.steps(9), [Event::Embedded { character }]);
        rig.same(rig.feet(character), 32.0);
    });
}

#[test]
fn a_platformer_with_no_gravity_floats_and_one_with_no_controller_lets_go() {
    in_every_frame(|rig| {
        rig.tiles(&["H"; 9]);
        let floater = rig.add(CharacterDef {
            gravity_scale: 0.0,
            ..rig.standing(99.0, 0.0).with_controller(Platformer::default())
        });
        let climber = hero(rig, 8.0, 100.0);
        rig.hold(climber, (0.0, -1.0), false);
        rig.steps(9);
        assert!(rig.get(climber).is_climbing());
        rig.world
            .redefine_character(
                climber,
                CharacterDef { controller: None, ..rig.get(climber).def() },
            )
            .unwrap();
        assert!(!rig.get(climber).is_climbing());
        rig.same(rig.feet(floater), 0.0);
    });
}

#[test]
fn a_platformer_runs_jumps_and_dashes_under_sideways_gravity() {
    for way in [1.0, -1.0] {
        let mut world = World::new(WorldDef::with_gravity((900.0, 0.0))).unwrap();
        world.add_solid(Rect::new(7.0, -900.0, 10.0, 1800.0)).unwrap();
        let def = CharacterDef::new(Rect::new(-7.0, -7.0, 14.0, 14.0))
            .with_controller(Platformer::default());
        let id = world.add_character(def).unwrap();
        world.set_input(id, Input { y: way, jump: true, ..Input::default() }).unwrap();
        world.steps(20);
        assert!((world.character(id).unwrap().position().x + 49.0).abs() < 0.01);
        world.set_input(id, Input { dash: true, ..Input::default() }).unwrap();
        world.step();
        assert!(world.character(id).unwrap().velocity().y * way > 300.0);
    }
}

#[test]
fn a_move_by_hand_carries_stacks_and_sweeps_zones_for_what_it_pushes() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        rig.world.add_zone(rig.rect(50.0, -9.0, 1.0, 9.0)).unwrap();
        let [under, over] = [0.0, -16.0].map(|feet| add_crate(rig, 20.0, feet));
        let id = rig.add(rig.standing(0.0, 0.0));
        rig.world.step();
        rig.shift(id, (80.0, 0.0));
        let events = rig.steps(1);
        assert_eq!(
            events.iter().filter(|event| event.body() == under.into()).count(),
            2,
            "{events:?}"
        );
        rig.near(rig.x(over), 94.0, 0.01);
    });
}

#[test]
fn moves_by_hand_before_each_tick_are_blended() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let id = world.add_character(Shape::circle((0.0, 0.0), 4.0)).unwrap();
    world.advance_with(3.25 / 60.0, |world| drop(world.move_character(id, (2.0, 0.0)))).unwrap();
    assert!((world.character(id).unwrap().blended_position(world.blend()).x - 4.5).abs() < 1e-4);
}

#[test]
fn separate_cells_are_each_reported_at_any_speed() {
    from_above(|rig| {
        let mut def = TileMapDef::from_rows(&[[0, 0, 0, 0, 9, 9, 9, 9]; 2], (8.0, 8.0));
        def.kinds.insert(9, TileKind { separate: true, ..Role::Zone.into() });
        rig.world.add_tiles(rig.place(def, (0.0, 0.0))).unwrap();
        let id = rig.add(rig.standing(0.0, 15.0));
        rig.launch(id, (3000.0, 0.0));
        assert_eq!(
            rig.steps(3)
                .iter()
                .filter(|event| matches!(event, Event::Entered { tag: 9, .. }))
                .count(),
            8
        );
    });
}

#[test]
fn seen_from_above_every_side_is_a_wall() {
    from_above(|rig| {
        rig.tiles(&["###", "#.#", "###"]);
        let id = rig.add(rig.standing(24.0, 31.0).with_controller(TopDown::default()));
        for stick in [(0.0, 1.0), (0.0, -1.0), (1.0, 0.0)] {
            rig.hold(id, stick, false);
            rig.steps(9);
            assert!(rig.get(id).on_wall() && !rig.get(id).on_floor() && !rig.get(id).on_ceiling());
        }
    });
}

#[test]
fn snapped_scenery_never_steps_backward() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let (id, mut camera) = (hero(rig, 0.0, 0.0), Camera::new((640.0, 360.0)).unwrap());
        camera.pixel_snap = true;
        camera.set_zoom(1.0 / rig.length(1.0)).unwrap();
        camera.set_centre(rig.get(id).position()).unwrap();
        rig.hold(id, (1.0, 0.0), false);
        let scroll = (0..200).map(|_| {
            rig.world.advance(1.0 / 144.0).unwrap();
            camera.follow(rig.get(id).blended_position(rig.world.blend()), 1.0 / 144.0).unwrap();
            -rig.read_vector(camera.to_screen(rig.point((0.0, 0.0)))).x
        });
        assert!(scroll.is_sorted());
    });
}
