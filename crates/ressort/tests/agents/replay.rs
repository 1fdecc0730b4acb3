//! The same calls give the same bits, what is refused changes nothing, and memory stays small.

use crate::support::*;
use ressort::*;

/// Agents of every kind and two flocks, in a wrapping room with a wall, in several jobs each.
fn busy_world(workers: Workers) -> (World, GroupId) {
    let mut world = empty_world();
    world.set_workers(workers);
    world.set_room(Room::new(Rect::new(0.0, 0.0, 1200.0, 900.0), Edge::Wrap)).unwrap();
    world.add_solid(Rect::new(820.0, 200.0, 20.0, 400.0)).unwrap();
    let group =
        world.add_group(GroupDef::leaving_by([Rect::new(790.0, 150.0, 90.0, 45.0)])).unwrap();
    for (n, at) in lattice(1500, 40, 20.0).enumerate() {
        let def = AgentDef { radius: 4.0 + (n % 3) as f32, ..AgentDef::at(at) };
        let def = match n % 50 {
            0 => def.with_goal((1000.0, at.y)),
            1..10 => def.with_behaviour(Behaviour::Wander { seed: 1 }),
            10..20 => AgentDef { jam_density: Some(0.006), ..def.in_group(group) },
            _ => def.in_group(group),
        };
        world.add_agent(def).unwrap();
    }
    let narrow = FlockDef { field_of_view: 250.0, ..FlockDef::default() };
    let prey =
        world.add_flock(narrow, &lattice(18_000, 160, 7.0).collect::<Vec<_>>(), &[]).unwrap();
    let hawks = world.add_flock(FlockDef::seeing(60.0), &[Vec2::splat(300.0)], &[]).unwrap();
    world.set_reactions(prey, [Reaction::flee(hawks, 80.0)]).unwrap();
    world.set_reactions(hawks, [Reaction::chase(prey, 200.0)]).unwrap();
    (world, group)
}

fn play(world: &mut World, group: GroupId) -> (Vec<Event>, u64) {
    let mut events = world.steps(40).to_vec();
    world.add_solid(Shape::circle((900.0, 400.0), 30.0)).unwrap();
    world.set_group_goal(group, Vec2::new(400.0, 400.0)).unwrap();
    events.extend(world.steps(30));
    (events, world.state_hash())
}

#[test]
fn threads_and_simd_levels_change_nothing() {
    let threads = [2, 7].map(|count| Workers::with_threads(count).unwrap());
    let levels = Workers::with_threads(1).unwrap().at_each_simd_level();
    let mut outcomes = levels.into_iter().chain(threads).map(|workers| {
        let (mut world, group) = busy_world(workers);
        play(&mut world, group)
    });
    let first = outcomes.next().unwrap();
    assert!(!first.0.is_empty());
    outcomes.for_each(|outcome| assert!(outcome == first));
}

#[test]
fn a_restored_world_repeats_itself_whatever_was_asked_in_between() {
    let (mut world, group) = busy_world(Workers::default());
    world.steps(20);
    let (saved, first) = (world.snapshot(), play(&mut world, group));
    let loaded = Snapshot::from_bytes(&saved.to_bytes()).unwrap();
    for (mut world, saved) in [(world, &saved), (empty_world(), &saved), (empty_world(), &loaded)] {
        world.restore(saved);
        world.way_to_goal(group, (700.0, 500.0), 3.0).unwrap().unwrap();
        world.shortest_path((700.0, 500.0), (900.0, 500.0), 5.0).unwrap().unwrap();
        assert!(play(&mut world, group) == first);
    }
}

#[test]
fn the_order_of_the_agents_changes_no_bit() {
    let ends = |reversed: bool| {
        let (mut world, mut starts) = (empty_world(), lattice(150, 15, 19.0).collect::<Vec<_>>());
        world.add_solid(Rect::new(300.0, 40.0, 10.0, 100.0)).unwrap();
        if reversed {
            starts.reverse();
        }
        let add = |&at: &Vec2| {
            let def = AgentDef::at(at).with_goal(Vec2::new(400.0, 190.0) - at);
            let def = def.with_behaviour(Behaviour::Wander { seed: 3 }.weighted(0.3));
            world.add_agent(def.with_behaviour(Behaviour::Separate { radius: 25.0 })).unwrap()
        };
        let mut ids: Vec<_> = starts.iter().map(add).collect();
        if reversed {
            ids.reverse();
        }
        world.steps(400);
        ids.iter().map(|&id| world.agent(id).unwrap().position()).collect::<Vec<_>>()
    };
    assert!(ends(false) == ends(true));
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let mut world = empty_world();
    let agent = world.add_agent(AgentDef::default()).unwrap();
    let group = world.add_group(GroupDef::default()).unwrap();
    let flock = world.add_flock(FlockDef::default(), &[Vec2::ZERO], &[]).unwrap();
    let (hero, nan) = (world.add_character(Rect::new(0.0, 0.0, 8.0, 8.0)).unwrap(), Vec2::NAN);
    let (hash, usual, boids) = (world.state_hash(), AgentDef::default, FlockDef::default());
    let no_path = Behaviour::FollowPath { points: Vec::new(), looped: true };
    let refusals = [
        ("agent: radius", world.add_agent(AgentDef { radius: 0.0, ..usual() }).err()),
        ("agent: max_speed", world.add_agent(AgentDef { max_speed: Some(-1.0), ..usual() }).err()),
        ("agent: time_gap", world.add_agent(AgentDef { time_gap: f32::NAN, ..usual() }).err()),
        ("agent: behaviours.points", world.add_agent(usual().with_behaviour(no_path)).err()),
        (
            "agent: behaviours.target",
            world.set_behaviours(agent, [Behaviour::Seek(nan.into())]).err(),
        ),
        (
            "agent: behaviours.weight",
            world.set_behaviours(agent, [Behaviour::Cruise(Vec2::X).weighted(-1.0)]).err(),
        ),
        ("agent: goal", world.set_goal(agent, nan).err()),
        ("agent: body", world.set_goal(hero, Vec2::ZERO).err()),
        ("agent: body", world.set_agent(hero, usual()).err()),
        ("group: goal", world.set_group_goal(group, nan).err()),
        (
            "group: exits",
            world.add_group(GroupDef::leaving_by([Rect::new(0.0, 0.0, -1.0, 1.0)])).err(),
        ),
        ("flock: positions", world.add_flock(boids, &[Vec2::ZERO, nan], &[]).err()),
        ("flock: velocities", world.add_boids(flock, &[Vec2::ZERO], &[Vec2::X; 2]).err()),
        (
            "flock: min_speed",
            world.redefine_flock(flock, FlockDef { min_speed: Some(999.0), ..boids }).err(),
        ),
        ("reaction: radius", world.set_reactions(flock, [Reaction::flee(hero, 0.0)]).err()),
        ("path: to", world.shortest_path(Vec2::ZERO, nan, 1.0).err()),
        ("way: radius", world.way_to_goal(group, Vec2::ZERO, -1.0).err()),
        ("flow meter: line", FlowMeter::new(Vec2::ONE, Vec2::ONE).err()),
        ("group: this handle", empty_world().add_agent(usual().in_group(group)).err()),
    ];
    for (start, refusal) in refusals {
        assert!(
            refusal.as_ref().is_some_and(|it| it.to_string().starts_with(start)),
            "{start}: {refusal:?}"
        );
    }
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_million_boids_take_150_bytes_each_and_a_steady_step_allocates_nothing() {
    let (positions, mut world) =
        (lattice(1_000_000, 1000, 16.0).collect::<Vec<_>>(), empty_world());
    world.set_workers(Workers::with_threads(1).unwrap());
    world.set_room(Room::new(Rect::new(0.0, 0.0, 16_000.0, 16_000.0), Edge::Wrap)).unwrap();
    let used = allocation_counter::measure(|| {
        world.add_flock(FlockDef::default(), &positions, &[]).unwrap();
        world.steps(2);
    });
    assert!(used.bytes_current <= 150_000_000, "{used:?}");

    assert_eq!(allocation_counter::measure(|| _ = world.steps(2)).count_total, 0);
}

#[test]
fn a_crowd_on_its_way_allocates_nothing() {
    let mut world = empty_world();
    world.set_workers(Workers::with_threads(1).unwrap());
    world.add_solid(Rect::new(500.0, -100.0, 20.0, 600.0)).unwrap();
    let group = world.add_group(GroupDef::toward((2000.0, 200.0))).unwrap();
    for at in lattice(400, 20, 20.0) {
        world.add_agent(AgentDef::at(at).in_group(group)).unwrap();
    }
    world.steps(120);
    assert_eq!(allocation_counter::measure(|| _ = world.steps(60)).count_total, 0);
}

#[test]
fn the_colours_of_groups_and_flocks_are_not_hashed() {
    let [plain, red] = [None, Some(Color([255, 0, 0, 255]))].map(|color| {
        let mut world = empty_world();
        world.add_group(GroupDef { color, ..GroupDef::default() }).unwrap();
        world.add_flock(FlockDef { color, ..FlockDef::default() }, &[Vec2::ZERO], &[]).unwrap();
        world.state_hash()
    });
    assert_eq!(plain, red);
}
