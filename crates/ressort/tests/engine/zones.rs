//! Zones report every entry and exit, in the tick in which it happens.

use crate::rig::*;
use ressort::*;

/// Entries as their tags, and exits as the negatives of those.
fn crossings(events: &[Event]) -> Vec<i64> {
    let signed = |event: &Event| match *event {
        Event::Entered { tag, .. } => Some(tag),
        Event::Exited { tag, .. } => Some(-tag),
        _ => None,
    };
    events.iter().filter_map(signed).collect()
}

fn zone(rig: &mut Rig, x: f64, width: f64, tag: i64) -> ZoneId {
    rig.world.add_zone(ZoneDef { tag, ..rig.rect(x, -50.0, width, 100.0).into() }).unwrap()
}

fn bullets(rig: &mut Rig) -> [Body; 2] {
    let particle = ParticleDef {
        solid: false,
        radius: rig.length(1.0),
        bounce: 1.0,
        ..ParticleDef::at(rig.point((-1.0, 0.0)))
    };
    let character =
        CharacterDef { response: Response::Bounce, ..rig.rect(-2.0, -1.0, 2.0, 2.0).into() };
    [rig.add(character).into(), rig.world.add_particle(particle).unwrap().into()]
}

#[test]
fn a_thin_zone_crossed_within_a_tick_gives_one_entry_and_one_exit() {
    from_above(|rig| {
        zone(rig, 20.0, 1.0, 7);
        bullets(rig).into_iter().for_each(|bullet| rig.launch(bullet, (3000.0, 0.0)));
        assert_eq!(crossings(rig.world.step()), [7, -7, 7, -7]);
        assert_eq!(rig.world.step(), []);
    });
}

#[test]
fn an_entry_comes_in_the_tick_that_makes_it() {
    from_above(|rig| {
        let id = zone(rig, 25.0, 100.0, 7);
        let bullets = bullets(rig);
        bullets.into_iter().for_each(|bullet| rig.launch(bullet, (600.0, 0.0)));
        assert_eq!(
            [(); 4].map(|()| crossings(rig.world.step())),
            [vec![], vec![], vec![7, 7], vec![]]
        );
        assert!(
            bullets.iter().all(|&bullet| rig.world.zones_of(bullet).unwrap().eq([Zone::Shape(id)]))
        );
        rig.world.remove(id).unwrap();
        assert_eq!(crossings(rig.world.step()), [-7, -7]);
    });
}

#[test]
fn a_bounce_within_a_tick_crosses_what_its_real_path_does() {
    from_above(|rig| {
        zone(rig, 10.0, 1.0, 1);
        rig.block(20.0, -50.0, 1.0, 100.0);
        zone(rig, 21.0, 5.0, 2);
        bullets(rig).into_iter().for_each(|bullet| rig.launch(bullet, (2400.0, 0.0)));
        assert_eq!(crossings(rig.world.step()), [1, -1, 1, -1, 1, -1, 1, -1]);
    });
}

#[test]
fn moves_between_ticks_are_swept_and_teleports_are_not() {
    from_above(|rig| {
        zone(rig, 20.0, 10.0, 1);
        zone(rig, 60.0, 50.0, 2);
        let hero = rig.add(rig.standing(0.0, 0.0));
        rig.shift(hero, (80.0, 0.0));
        assert_eq!(crossings(rig.world.step()), [1, -1, 2]);
        rig.world.teleport(hero, rig.point((0.0, 0.0))).unwrap();
        assert_eq!(crossings(rig.world.step()), [-2]);
        rig.world.teleport(hero, rig.point((25.0, 0.0))).unwrap();
        rig.world.remove(hero).unwrap();
        assert_eq!(crossings(rig.world.step()), [1, -1]);
    });
}

#[test]
fn tiles_of_one_value_are_one_zone_until_one_is_taken() {
    in_every_frame(|rig| {
        let mut def =
            TileMapDef::from_rows(&[[0, 5, 5, 5, 0, 9, 9, 9, 0, 0], [1; 10]], (16.0, 16.0));
        def.kinds.extend([(5, Role::Zone.into()), (9, Role::Zone.into())]);
        let map = rig.world.add_tiles(rig.place(def, (0.0, 0.0))).unwrap();
        let hero = rig.add(rig.standing(8.0, 16.0));
        rig.launch(hero, (100.0, 0.0));
        let mut seen = Vec::new();
        while rig.x(hero) < 150.0 {
            for event in rig.steps(1) {
                seen.extend(crossings(&[event]));
                if let Event::Entered { tag: 9, cell: Some(coin), .. } = event {
                    rig.world.set_tile(map, coin, 0).unwrap();
                }
            }
        }
        assert_eq!(seen, [5, -5, 9, -9, 9, -9, 9, -9]);
    });
}

#[test]
fn a_stale_handle_is_recognised_and_never_names_a_newcomer() {
    from_above(|rig| {
        [10.0, 30.0].into_iter().for_each(|x| _ = rig.block(x, -50.0, 2.0, 100.0));
        let bullet = rig.add(CharacterDef {
            response: Response::Cross,
            ..rig.rect(-2.0, -1.0, 2.0, 2.0).into()
        });
        rig.launch(bullet, (3000.0, 0.0));
        let mut removals = Vec::new();
        for event in rig.steps(1) {
            removals.push(rig.world.remove(event.body()));
            (0..10).for_each(|_| assert_ne!(rig.add(rig.standing(0.0, 0.0)), bullet));
        }
        assert_eq!(removals, [Ok(()), Err(Error::Removed { object: "character" })]);
        assert!(!rig.world.contains(bullet) && rig.world.characters().len() == 20);
    });
}
