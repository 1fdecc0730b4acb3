//! Archimedes' push, drag and currents.

use crate::rig::*;
use crate::support::cap_share;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

#[test]
fn a_box_settles_with_three_quarters_under_where_gravity_is_9_and_the_full_push_12() {
    let mut world = World::new(WorldDef::with_gravity((0.0, -9.0))).unwrap();
    let water = WaterDef {
        density: 12.0,
        drag: 0.2 * 9.0 / 12.0,
        ..Rect::new(-50.0, -50.0, 100.0, 50.0).into()
    };
    world.add_water(water).unwrap();
    let id = world
        .add_character(CharacterDef { density: 9.0, ..Rect::new(0.0, 2.0, 1.0, 1.0).into() })
        .unwrap();
    world.steps(12_000);
    assert!((world.character(id).unwrap().rect().min.y + 0.75).abs() < 1e-3);
}

/// Drops a body 32 high from 200 above the sea. `read` gives the depth of its underside and its
/// speed down. Gives the depth at which it settles.
pub fn splash(rig: &mut Rig, density: f32, read: impl Fn(&Rig) -> (f64, f64)) -> f64 {
    rig.until(|rig| read(rig).0 + read(rig).1 / 60.0 > 0.0);
    let entering = read(rig).1;
    rig.until(|rig| read(rig).0 > 0.0);
    if density > 1.0 {
        rig.steps(120);
        assert!(read(rig).0 > 400.0 && read(rig).1 > 100.0, "it sinks");
    } else {
        rig.until(|rig| {
            read(rig).0 < 0.0 || (read(rig).0 < 16.0 && read(rig).1 > 0.0 && rig.world.ticks() > 70)
        });
        let fastest =
            (0..1200).map(|_| (rig.world.step().len(), -read(rig).1).1).fold(0.0, f64::max);
        assert!(fastest < 0.7 * entering, "it went in at {entering}, and rose at {fastest}");
        assert!(
            read(rig).1.abs() < 0.05 + 60.0 * rig.rounding(),
            "it still moves at {}",
            read(rig).1
        );
    }
    read(rig).0
}

#[test]
fn dropped_boxes_come_out_slower_and_settle_by_their_density() {
    for density in [0.05, 0.5, 2.0] {
        in_every_frame(|rig| {
            rig.sea();
            let id = rig.add(CharacterDef { density, ..rig.rect(0.0, -232.0, 32.0, 32.0).into() });
            let mut twin = rig.fork();
            let depth = splash(rig, density, |rig| (rig.feet(id), rig.velocity(id).y));
            if density < 1.0 {
                rig.near(depth, 32.0 * f64::from(density), 0.01);
                let events = twin.steps(300);
                assert!(
                    matches!(events[..], [Event::Entered { .. }, Event::Exited { .. }, ..]),
                    "{events:?}"
                );
            }
        });
    }
}

#[test]
fn dropped_discs_come_out_slower_and_settle_by_their_density() {
    for density in [0.05, 0.5, 2.0] {
        in_every_frame(|rig| {
            rig.sea();
            let mut twin = rig.fork();
            let id = rig.ball((0.0, -216.0), 16.0, density);
            let particle =
                splash(rig, density, |rig| (rig.place_of(id).y + 16.0, rig.speed_of(id).y));
            let id = twin.add(CharacterDef { density, ..twin.disc((0.0, -216.0), 16.0).into() });
            let character = splash(&mut twin, density, |rig| (rig.feet(id), rig.velocity(id).y));
            for depth in [particle, character].into_iter().filter(|_| density < 1.0) {
                rig.near(cap_share(depth / 16.0), density.into(), 1e-3);
            }
        });
    }
}

#[test]
fn nothing_is_shot_out_of_water_however_light_or_small() {
    for rate in [10.0, 60.0, 240.0] {
        in_every_frame_at(rate, 900.0, |rig| {
            rig.sea();
            let kinds = [(4.0, 0.02), (0.3, 0.5), (0.3, 1e-3), (40.0, 1e-5), (8.0, 0.9)];
            let balls =
                kinds.map(|(radius, density)| rig.ball((0.0, -100.0 - radius), radius, density));
            rig.steps(rate as u32 / 2);
            for _ in 0..12 * rate as u32 {
                rig.world.step();
                assert!(
                    balls
                        .iter()
                        .zip(kinds)
                        .all(|(&it, (radius, _))| rig.place_of(it).y + radius > -60.0)
                );
            }
            for (ball, (radius, density)) in balls.into_iter().zip(kinds) {
                let share = cap_share(rig.place_of(ball).y / radius + 1.0);
                rig.near(share, density.into(), 0.01 + rig.rounding() / radius);
                rig.near(rig.speed_of(ball).y, 0.0, 0.1 + rate * rig.rounding());
            }
        });
    }
}

#[test]
fn with_no_drag_a_box_bobs_with_the_period_of_the_closed_form() {
    in_every_frame(|rig| {
        rig.world
            .add_water(WaterDef { drag: 0.0, ..rig.rect(-100.0, 0.0, 200.0, 200.0).into() })
            .unwrap();
        let id = rig.add(CharacterDef { density: 0.5, ..rig.rect(0.0, -11.0, 32.0, 32.0).into() });
        // ω² is 900 / 16, so ten periods take 8.378 s.
        rig.steps(502);
        rig.near(rig.feet(id), 21.0, 0.05);
    });
}

#[test]
fn the_immersed_share_matches_a_count_of_points_in_every_pair_of_shapes() {
    let mut rng = seeded(4);
    let ell = [(-20.0, -20.0), (20.0, -20.0), (20.0, 0.0), (3.0, -2.0), (0.0, 20.0), (-20.0, 20.0)];
    let pools = [
        Shape::Box(Rect::new(-20.0, -10.0, 45.0, 30.0)),
        Shape::circle((0.0, 0.0), 18.0),
        Shape::circle((0.0, 0.0), 5.0),
        Shape::polygon(ell),
    ];
    for (case, pool) in pools.iter().cycle().take(80).enumerate() {
        let at = Vec2::new(rng.random_range(-25.0..25.0), rng.random_range(-25.0..25.0));
        let body = if case < 40 {
            Shape::circle(at, 10.0)
        } else {
            Rect::from_centre(at, (20.0, 14.0)).into()
        };
        let mut world = World::new(WorldDef::with_gravity((0.0, 60.0))).unwrap();
        world.add_water(WaterDef { drag: 0.0, ..pool.clone().into() }).unwrap();
        let id = world.add_character(CharacterDef { density: 1.0, ..body.clone().into() }).unwrap();
        world.step();
        let points = (0..6400)
            .map(|n| at - 10.0 + (Vec2::new((n % 80) as f32, (n / 80) as f32) + 0.5) / 4.0);
        let holds = |shape: &Shape, point: Vec2| shape.contains(point).unwrap();
        let own: Vec<_> = points.filter(|&point| holds(&body, point)).collect();
        let counted =
            own.iter().filter(|&&point| holds(pool, point)).count() as f32 / own.len() as f32;
        let share = 1.0 - world.character(id).unwrap().velocity().y;
        assert!((share - counted).abs() < 0.012, "{body:?} in {pool:?}: {share}, not {counted}");
    }
}

#[test]
fn water_tiles_act_as_one_body_of_water_and_an_edit_counts_at_once() {
    in_every_frame(|rig| {
        let map = rig.tiles_at(&["########"; 12], 16.0, (-64.0, 0.0));
        rig.world.flood_tiles(map, 1, Water::default()).unwrap();
        let ball = rig.ball((0.5, -30.0), 20.0, 0.3);
        let id =
            rig.add(CharacterDef { density: 0.6, ..rig.rect(-50.0, 100.0, 20.0, 20.0).into() });
        let entered = rig.steps(1);
        assert!(matches!(entered[..], [Event::Entered { zone: Zone::Tiles { value: 1, .. }, .. }]));
        rig.steps(900);
        rig.near(cap_share(rig.place_of(ball).y / 20.0 + 1.0), 0.3, 1e-3);
        rig.near(rig.feet(id), 12.0, 0.01);
        for x in [-56.0, -40.0, -24.0] {
            rig.world.set_tile(map, rig.cell(map, (x, 8.0)), 0).unwrap();
        }
        rig.steps(900);
        rig.near(rig.feet(id), 28.0, 0.01);
    });
}

#[test]
fn cells_that_are_reported_one_by_one_still_buoy() {
    in_every_frame(|rig| {
        let map = rig.tiles_at(&["########"; 12], 16.0, (-64.0, 0.0));
        rig.world.set_tile_kind(map, 1, TileKind { separate: true, ..Role::Zone.into() }).unwrap();
        rig.world.set_water(Zone::Tiles { map, value: 1 }, Water::default()).unwrap();
        let id = rig.add(rig.rect(0.0, 20.0, 20.0, 20.0));
        assert!(matches!(rig.steps(900)[0], Event::Entered { zone: Zone::Cell { .. }, .. }));
        rig.near(rig.feet(id), 15.0, 0.01);
    });
}

#[test]
fn a_current_is_taken_up_at_the_rate_of_the_drag() {
    in_every_frame(|rig| {
        let zone = Zone::Shape(rig.sea());
        rig.world
            .set_water(zone, Water { current: rig.vector((50.0, 0.0)), ..Water::default() })
            .unwrap();
        let ball = rig.ball((0.0, 300.0), 10.0, 1.0);
        rig.steps(60);
        rig.near(rig.speed_of(ball).distance(DVec2::X * 50.0 * (1.0 - f64::exp(-2.0))), 0.0, 0.01);
        rig.world.set_water(zone, None).unwrap();
        rig.steps(6);
        rig.near(rig.speed_of(ball).y, 90.0, 0.02);
    });
}

#[test]
fn seen_from_above_a_light_body_is_slowed_and_not_held_fast() {
    from_above(|rig| {
        rig.sea();
        let ball = rig.ball((0.0, 300.0), 8.0, 0.005);
        rig.launch(ball, (100.0, 0.0));
        rig.steps(60);
        rig.near(rig.speed_of(ball).x, 100.0 * f64::exp(-2.0), 0.01);
    });
}

#[test]
fn what_sinks_comes_to_rest_on_the_bottom() {
    in_every_frame(|rig| {
        rig.sea();
        rig.floor(100.0);
        let balls = [(8.0, 1.2), (8.0, 5.0), (1.0, 1.5)]
            .map(|(radius, density)| (rig.ball((0.0, 0.0), radius, density), radius));
        rig.steps(900);
        for (ball, radius) in balls {
            assert!(
                rig.world.particle(ball).unwrap().is_resting(),
                "{radius} {} {}",
                rig.place_of(ball),
                rig.speed_of(ball)
            );
            rig.near(rig.place_of(ball).y, 100.0 - radius, 0.01);
        }
    });
}

#[test]
fn solid_balls_spread_over_the_surface_and_calm_down() {
    in_every_frame(|rig| {
        rig.sea();
        let balls: Vec<_> = (0..60)
            .map(|n| {
                rig.ball(
                    (f64::from(n % 6) * 17.0 + 0.1 * f64::from(n), f64::from(n / 6) * -17.0),
                    8.0,
                    0.4,
                )
            })
            .collect();
        for &id in &balls {
            let def = rig.world.particle(id).unwrap().def();
            rig.world.redefine_particle(id, ParticleDef { solid: true, ..def }).unwrap();
        }
        rig.steps(1200);
        let under: f64 = balls.iter().map(|&it| cap_share(rig.place_of(it).y / 8.0 + 1.0)).sum();
        rig.near(under / 60.0, 0.4, 0.02);
        let speeds: f64 = balls.iter().map(|&it| rig.speed_of(it).length()).sum();
        assert!(speeds / 60.0 < 1.0, "{speeds}");
    });
}

#[test]
fn a_body_floats_between_two_waters() {
    in_every_frame(|rig| {
        rig.world.add_water(rig.rect(-100.0, 0.0, 200.0, 100.0)).unwrap();
        rig.world
            .add_water(WaterDef { density: 3.0, ..rig.rect(-100.0, 100.0, 200.0, 200.0).into() })
            .unwrap();
        let id = rig.add(CharacterDef { density: 1.5, ..rig.rect(0.0, 0.0, 20.0, 20.0).into() });
        rig.steps(900);
        rig.near(rig.feet(id), 105.0, 0.01);
    });
}

#[test]
fn waters_that_overlap_lift_as_one() {
    let others: [fn(&Rig) -> Shape; 4] = [
        |rig| rig.rect(-500.0, 0.0, 1000.0, 500.0).into(),
        |rig| rig.rect(3.0, 4.0, 100.0, 100.0).into(),
        |rig| Shape::polygon(rig.points(&[(-40.0, 2.0), (30.0, 9.0), (0.0, 80.0)])),
        |rig| rig.disc((5.0, 51.0), 50.0),
    ];
    for other in others {
        in_every_frame(|rig| {
            rig.sea();
            let mut doubled = rig.fork();
            doubled.world.add_water(other(rig)).unwrap();
            doubled.world.add_water(rig.disc((-4.0, 12.0), 9.0)).unwrap();
            let [once, twice] = [rig, &mut doubled].map(|rig| {
                let shape = rig.rect(-16.0, -24.0, 32.0, 32.0);
                let raft = rig.add(CharacterDef { density: 0.5, ..shape.into() });
                let ball = rig.ball((0.0, -5.0), 10.0, 0.7);
                rig.steps(40);
                [rig.feet(raft), rig.place_of(ball).y]
            });
            (0..2).for_each(|body| doubled.near(twice[body], once[body], 0.02));
        });
    }
}

#[test]
fn where_waters_overlap_their_mean_density_counts() {
    in_every_frame(|rig| {
        rig.sea();
        let brine = WaterDef { density: 3.0, ..rig.rect(-100.0, 8.0, 200.0, 100.0).into() };
        rig.world.add_water(brine).unwrap();
        let id = rig.add(CharacterDef { density: 0.75, ..rig.rect(0.0, -16.0, 32.0, 32.0).into() });
        rig.steps(1200);
        // It weighs as 24 of plain water: 8 of that, and 8 at twice the density.
        rig.near(rig.feet(id), 16.0, 0.01);
    });
}
