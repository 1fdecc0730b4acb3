//! Each built-in scene's own script plays it through, and uses what the scene is there to show.

use crate::support::player;
use ressort::{Character, Event, Filter, Handle, Input, Rect, Shape, Vec2};
use ressort_scene::Scene;

/// The player after one step.
struct Moment {
    input: Input,
    body: Character,
    moved: Vec2,
    events: Vec<Event>,
    touched: Vec<String>,
}

impl Moment {
    fn touches(&self, name: &str) -> bool {
        self.touched.iter().any(|touched| touched == name)
    }

    fn jumped(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Jumped { .. }))
    }
}

fn play(name: &str) -> (Scene, Vec<Moment>) {
    let (mut scene, mut moments) = (Scene::built_in(name).unwrap(), Vec::new());
    for step in 1..=scene.steps() {
        let before = player(&scene).position();
        scene.step();
        for (_, character) in scene.world().characters() {
            assert!(!character.is_embedded() && !character.is_crushed(), "step {step}");
        }
        let body = player(&scene).clone();
        moments.push(Moment {
            input: scene.script().at(step),
            moved: body.position() - before,
            body,
            events: scene.world().events().to_vec(),
            touched: scene.touched().map(String::from).collect(),
        });
    }
    (scene, moments)
}

/// The names in the order in which they are first touched.
fn firsts(touched: impl IntoIterator<Item = String>) -> String {
    let mut names = Vec::new();
    for name in touched {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(", ")
}

fn ends_in_goal(scene: &Scene) -> bool {
    let Some(Handle::Zone(goal)) = scene.find("goal") else { return false };
    scene.world().zone(goal).unwrap().bounds().contains(player(scene).position())
}

#[test]
fn platformer_crosses_the_pillar_and_ends_in_the_gap_of_its_own_size() {
    let (scene, moments) = play("platformer");
    assert_eq!(moments.iter().filter(|moment| moment.jumped()).count(), 2);
    assert_eq!(player(&scene).rect(), Rect::new(225.0, 175.0, 25.0, 25.0));
}

#[test]
fn bounce_keeps_every_particle_in_its_room_and_out_of_its_solids() {
    let mut scene = Scene::built_in("bounce").unwrap();
    assert_eq!(scene.world().particles().len(), 3001);
    for step in 0..scene.steps() {
        scene.step();
        for (_, particle) in scene.world().particles().filter(|_| step % 20 == 19) {
            let core = Shape::circle(particle.position(), particle.radius() * 0.9);
            assert!(scene.bounds().contains(particle.position()));
            assert_eq!(scene.world().query_shape(&core, Filter::WALLS).unwrap(), [], "{step}");
        }
    }
    let rising = scene.world().particles().filter(|(_, particle)| particle.velocity().y < -20.0);
    assert!(rising.count() > 500);
}

#[test]
fn parkour_meets_every_obstacle_but_the_spikes_and_ends_in_the_goal() {
    let (scene, moments) = play("parkour");
    assert_eq!(
        firsts(moments.into_iter().flat_map(|moment| moment.touched)),
        "steps, steep slope, gentle slope, conveyor, ice, near crate, far crate, lift, ferry, \
         spring, ledge, ladder, goal"
    );
    assert!(ends_in_goal(&scene));
    let crates = scene.tracked().filter(|it| it.name.ends_with("crate"));
    let heights: Vec<_> = crates.map(|it| it.position.y).collect();
    assert_eq!(heights, [376.0, 376.0], "both lie in the hole");
}

#[test]
fn parkour_is_carried_slid_and_bounced() {
    let (_, moments) = play("parkour");
    let idle_on = |name: &'static str| {
        moments.iter().filter(move |it| it.input == Input::default() && it.touches(name))
    };
    let carried = |name| idle_on(name).map(|moment| moment.moved).sum::<Vec2>();
    assert!(carried("conveyor").x > 40.0);
    assert!(carried("ice").x > 24.0);
    assert!(carried("lift").y < -60.0);
    assert!(carried("ferry").x < -120.0);
    let bounce = moments.iter().find(|moment| moment.touches("spring")).unwrap();
    assert!(bounce.body.velocity().y < -300.0 && !bounce.input.jump);
    let mut over_the_hill = moments.iter().take_while(|moment| !moment.touches("conveyor"));
    assert!(over_the_hill.all(|moment| moment.body.on_floor()));
}

#[test]
fn parkour_uses_every_move() {
    let (_, moments) = play("parkour");
    let count = |happens: fn(&Moment, &Moment) -> bool| {
        moments.windows(2).filter(|pair| happens(&pair[0], &pair[1])).count()
    };
    let wall_jumps = count(|was, now| now.jumped() && !was.body.on_floor() && was.body.on_wall());
    let air_jumps = count(|was, now| now.jumped() && !was.body.on_floor() && !was.body.on_wall());
    let dashes = count(|was, now| now.body.is_dashing() && !was.body.is_dashing());
    let drops = count(|was, now| was.touches("ledge") && !now.body.on_floor() && now.moved.y > 0.0);
    assert_eq!((wall_jumps, air_jumps, dashes, drops), (5, 1, 1, 2));
    let slides = count(|was, now| {
        now.body.on_wall() && now.moved.y > 0.0 && now.body.velocity() == was.body.velocity()
    });
    assert!(slides >= 5, "{slides} steps at a steady speed down a wall");
    assert!(count(|_, now| now.body.is_climbing() && now.moved.y < 0.0) > 100);
}

#[test]
fn walls_slides_along_chains_and_slips_through_the_door() {
    let (scene, moments) = play("walls");
    let touched = moments.iter().flat_map(|moment| moment.touched.clone());
    assert_eq!(firsts(touched), "cave, funnel, rock, door post, goal");
    assert!(ends_in_goal(&scene));
    assert!(moments.iter().all(|moment| moment.moved.length() <= 130.0 / 60.0 + 1e-3));
    let holding_up = moments.iter().filter(|it| it.input.x == 0.0 && it.input.y < 0.0);
    assert!(holding_up.map(|moment| moment.moved.x).sum::<f32>() > 100.0);
    for moment in &moments {
        let core = Shape::circle(moment.body.position(), 8.99);
        assert_eq!(scene.world().query_shape(&core, Filter::WALLS).unwrap(), []);
    }
}

#[test]
fn dungeon_visits_every_room_and_opens_the_chest_in_the_cellar() {
    let mut scene = Scene::built_in("dungeon").unwrap();
    let count = |scene: &Scene, symbol: char| {
        let mut count = 0;
        for (_, map) in scene.world().tile_maps() {
            map.each_tile(map.bounds(), |_, value| count += i32::from(value == symbol as i32));
        }
        count
    };
    let (mut touched, mut rooms) = (Vec::new(), Vec::new());
    assert_eq!(['C', 'G', 'c', ','].map(|symbol| count(&scene, symbol)), [3, 1, 0, 0]);
    for _ in 0..scene.steps() {
        scene.step();
        let centre = scene.player_rect().unwrap().centre();
        assert_eq!(scene.world().query_point(centre, Filter::WALLS).unwrap(), []);
        touched.extend(scene.touched().map(String::from));
        rooms.push((centre / Vec2::new(240.0, 144.0)).as_ivec2().to_array());
    }
    rooms.dedup();
    assert_eq!(rooms, [[0, 0], [1, 0], [1, 1], [0, 1]]);
    assert_eq!(firsts(touched), "grass, chest, stairs down, goal");
    assert_eq!(['C', 'G', 'c', ','].map(|symbol| count(&scene, symbol)), [1, 0, 3, 4]);
}
