//! What sleeps on something wakes when that goes, and a change of colour wakes nothing.

use crate::support::*;

/// A ball asleep on a plank between two pinned particles, well above a floor.
fn ball_on_plank(rig: &mut Rig) -> (ParticleId, LinkId, ParticleId) {
    rig.bin(200.0);
    let [a, b] = [-60.0, 60.0].map(|x| rig.mass((x, -100.0), 1.0));
    [a, b].into_iter().for_each(|end| _ = rig.world.pin(end).unwrap());
    let plank = rig.world.add_link(a, b, LinkDef { solid: true, ..LinkDef::default() }).unwrap();
    let ball = rig.grain((0.0, -107.0), 4.0, |def| def.bounce = 0.0);
    rig.until(Rig::all_rest);
    assert!(rig.at(ball).y < -100.0);
    (ball, plank, a)
}

#[test]
fn a_ball_falls_when_its_plank_goes() {
    let edits: [fn(&mut World, LinkId, ParticleId); 3] = [
        |world, plank, _| world.remove(plank).unwrap(),
        |world, plank, _| world.redefine_link(plank, LinkDef::default()).unwrap(),
        |world, _, end| world.remove(end).unwrap(),
    ];
    for edit in edits {
        in_three_frames(|rig| {
            let (ball, plank, end) = ball_on_plank(rig);
            edit(&mut rig.world, plank, end);
            rig.steps(60);
            rig.near(rig.at(ball).y, -4.0, 0.1);
        });
    }
}

#[test]
fn a_ball_falls_when_the_character_under_it_goes() {
    let edits: [fn(&mut Rig, CharacterId); 4] = [
        |rig, hero| rig.world.remove(hero).unwrap(),
        |rig, hero| rig.world.teleport(hero, rig.point((100.0, -7.0))).unwrap(),
        |rig, hero| _ = rig.world.move_character(hero, rig.vector((100.0, 0.0))).unwrap(),
        |rig, hero| {
            let def = CharacterDef { layers: 0, ..rig.get(hero).def() };
            rig.world.redefine_character(hero, def).unwrap();
        },
    ];
    for edit in edits {
        in_three_frames(|rig| {
            rig.bin(200.0);
            let hero = rig.hero(0.0, 0.0, rig.runner(120.0));
            let ball = rig.grain((rig.x(hero), -19.0), 4.0, |def| def.bounce = 0.0);
            rig.until(Rig::all_rest);
            assert!(rig.at(ball).y < -17.0);
            edit(rig, hero);
            rig.steps(60);
            rig.near(rig.at(ball).y, -4.0, 0.1);
        });
    }
}

#[test]
fn a_character_that_is_moved_by_hand_pushes_what_sleeps() {
    in_three_frames(|rig| {
        rig.bin(400.0);
        let (hero, ball) =
            (rig.hero(0.0, 0.0, rig.runner(120.0)), rig.grain((50.0, -6.0), 6.0, |_| ()));
        rig.until(Rig::all_rest);
        for _ in 0..60 {
            rig.world.move_character(hero, rig.vector((2.0, 0.0))).unwrap();
            rig.world.step();
        }
        assert!(rig.x(hero) > 100.0 && rig.at(ball).x > rig.x(hero), "{}", rig.at(ball));
    });
}

#[test]
fn a_change_of_colour_changes_no_state() {
    in_three_frames(|rig| {
        let (ball, plank, _) = ball_on_plank(rig);
        let (world, color) = (&mut rig.world, Some(Color([255, 0, 0, 255])));
        let hash = world.state_hash();
        let def = ParticleDef { color, ..world.particle(ball).unwrap().def() };
        world.redefine_particle(ball, def).unwrap();
        world.redefine_link(plank, LinkDef { color, ..world.link(plank).unwrap().def() }).unwrap();
        assert_eq!(world.state_hash(), hash);
        assert_eq!(world.particle(ball).unwrap().def().color, color);
        assert_eq!(world.link(plank).unwrap().def().color, color);
    });
}
