"""Views are live, one to an object, and carry the user's objects without leaking them."""

import gc
import pickle
import weakref

import pytest

import ressort as rs


class Sprite:
    pass


def test_there_is_one_view_of_an_object(world):
    hero = world.add_character((0, 0, 12, 14))
    (landed,) = world.step(60)
    assert landed.body is hero is world.characters[0]
    assert {hero: 1}[world.cast_ray((-9, 90), (99, 90)).collider] == 1
    assert hero.floor is world.solids[0]
    assert hero != rs.World().add_character((0, 0, 12, 14))


def test_repr_says_what_and_where(world):
    ball = world.add_particle((1, 2.5), velocity=(0.1, 0), data="ball")
    assert repr(ball) == "<Particle 'ball' position=(1, 2.5) velocity=(0.1, 0)>"
    assert repr(world.solids[0]) == "<Solid 'floor' shape=Box(-1000.0, 100.0, 2000.0, 20.0)>"
    assert repr(world) == "<World ticks=0 solids=1 particles=1>"
    ball.data = [ball]
    world.remove(ball)
    assert repr(ball) == "<Particle of list, removed>"


def test_settings_are_attributes(world):
    ball = world.add_particle((0, 0), bounce=0.8, color=(1, 2, 3))
    ball.mass = 3
    ball.change(radius=2, drag=0.1)
    assert (ball.bounce, ball.mass, ball.radius, ball.color) == (0.8, 3, 2, (1, 2, 3, 255))
    assert world.add_particle(**ball.settings).settings == ball.settings
    with pytest.raises(rs.Error, match="mass"):
        ball.mass = -1
    with pytest.raises(AttributeError):
        ball.velocty = (1, 1)


def test_a_removed_view_never_names_another_object(world):
    bullet = world.add_particle((0, 0), data="bullet")
    world.remove(bullet)
    shards = world.add_particles([(0, 0)] * 10)
    assert (bullet.alive, bullet in world, bullet in shards) == (False, False, False)
    assert bullet.data == "bullet"
    assert {shard.data for shard in shards} == {None}
    with pytest.raises(rs.RemovedError):
        bullet.velocity = (1, 1)
    with pytest.raises(rs.RemovedError):
        world.remove(shards, bullet)
    assert len(shards) == 10


def test_data_outlives_the_view_but_not_the_object(world):
    world.add_particle((0, 0), data=Sprite())
    sprite = weakref.ref(world.particles[0].data)
    assert sprite() is not None
    world.remove(world.particles)
    assert sprite() is None


def test_what_goes_with_another_object_lets_go_of_its_data(world):
    blob, ball = world.add_blob((0, 0)), world.add_particle((99, 0))
    world.add_spring(ball, (99, 9), 1, data=Sprite())
    world.add_link((200, 0), world.add_particle((200, 50)), data=Sprite())
    blob.particles[3].data = Sprite()
    sprites = [weakref.ref(it.data) for it in [blob.particles[3], *world.links[-2:]]]
    world.remove(blob)
    world.remove(ball)
    world.cut((190, 25), (210, 25))
    assert [sprite() for sprite in sprites] == [None] * 3


def test_an_event_still_has_the_data_of_what_the_step_removed():
    world = rs.World()
    world.add_attractor((0, 0), strength=1e6, radius=10, crash="remove")
    sprite = weakref.ref(world.add_particle((30, 0), data=Sprite()).data)
    events = world.step(60)
    assert isinstance(events[0].body.data, Sprite)
    assert not events[0].body.alive
    del events
    assert sprite() is None


@pytest.mark.parametrize("removed", ["zones", "characters"])
def test_an_exit_still_has_the_data_of_what_was_removed(world, removed):
    world.add_zone((0, 0, 50, 100), data="coin")
    world.add_character((0, 86, 12, 14), data="hero")
    world.step()
    world.remove(getattr(world, removed))
    (exited,) = world.step()
    assert (exited.body.data, exited.zone.data) == ("hero", "coin")


@pytest.mark.parametrize("link", ["view", "removed", "events", "move", "bodies", "saved", "trail"])
def test_a_cycle_through_data_is_collected(link):
    world, sprite = rs.World(), Sprite()
    hero = world.add_character((0, 0, 9, 9), data=sprite)
    sprite.held = {
        "events": world.step(),
        "move": hero.move((1, 0)),
        "bodies": world.characters,
        "saved": world.snapshot(),
        "trail": rs.Trail(hero, 9),
    }.get(link, hero)
    if link == "removed":
        world.remove(hero)
    watched = [weakref.ref(world), weakref.ref(sprite)]
    del world, sprite, hero
    gc.collect()
    assert [it() for it in watched] == [None, None]


def test_a_world_is_freed_without_the_collector():
    world = rs.World(gravity=(0, 900))
    ball = world.add_particle((0, 0), data="ball")
    list(world.step(3))
    watched = weakref.ref(world)
    del world
    assert ball.position[1] > 0
    del ball
    assert watched() is None


def test_a_finalizer_may_use_the_world(world):
    class Bomb:
        def __del__(self):
            world.add_particle((0, 0), data="shard")

    world.add_particle((0, 0), data=Bomb()).data = Bomb()
    world.remove(world.particles[0])
    assert [it.data for it in world.particles] == ["shard", "shard"]


def test_a_rollback_brings_data_back_and_takes_later_data_away(world):
    world.add_particle((0, 0), data="old")
    saved = world.snapshot()
    world.remove(world.particles)
    sprite = weakref.ref(world.add_zone((0, 0, 1, 1), data=Sprite()).data)
    world.restore(saved)
    assert (world.particles[0].data, sprite()) == ("old", None)
    assert world.add_zone((0, 0, 1, 1)).data is None


def test_events_act_as_a_list(world):
    hero = world.add_character((0, 86, 12, 14), controller=rs.Platformer())
    assert world.step() == []
    hero.input(jump=True)
    events = world.step(90)
    match events:
        case [rs.Jumped(first), rs.Landed(body=second, hit=rs.Contact(normal=(0, -1)))]:
            assert first is second is hero
        case _:
            pytest.fail(repr(events))
    assert events[:1] == [rs.Jumped(hero)]
    assert len({*(events + events)}) == 2
    assert rs.Jumped(hero) in events


def test_results_keep_the_data_of_what_is_removed_before_they_are_read(world):
    world.add_character((0, 0, 12, 14), data="hero")
    events = world.step(60)
    move = world.characters[0].move(0, 5)
    world.remove(world.characters, world.solids)
    assert (events[0].body.data, move.hits[0].collider.data) == ("hero", "floor")
    assert pickle.loads(pickle.dumps(events))[0].body.data == "hero"


def test_a_body_made_after_a_rollback_inherits_no_data(world):
    saved = world.snapshot()
    bullet = world.add_particle((0, 0), data="bullet")
    world.restore(saved)
    assert bullet.data == "bullet"
    assert world.add_particles([(5, 5)])[0].data is None


def test_no_change_is_dropped_in_silence(world):
    agents = world.add_agents({(0, 0)}, max_speed=[9], goal=[(50, 0)], radius=2, mask=~2)
    with pytest.raises(ValueError, match="assign"):
        agents.velocities[:, 0] = 5
    with pytest.raises(TypeError, match="radius"):
        agents[0].steer(radius=3)
    assert (agents[0].max_speed, agents[0].goal, agents[0].radius) == (9, (50, 0), 2)
    hero = world.add_character((0, 0, 9, 9), controller=rs.TopDown())
    hero.goal = None
    assert hero.steering is None


def test_bodies_find_their_members(world):
    balls, hero = world.add_particles([(0, 0), (9, 0), (18, 0)]), world.add_character((0, 0, 9, 9))
    first, last = balls[0], world.particles[2]
    world.remove(first)
    assert (balls.index(last), world.particles.index(last), len(world.particles)) == (1, 0, 2)
    assert [it in balls for it in (last, first, hero, None)] == [True, False, False, False]
    with pytest.raises(ValueError, match="not among"):
        balls.index(hero)


def test_each_setting_reads_alone_as_it_does_among_all(world):
    ball = world.add_particle((0, 0), bounce=0.8)
    things = [world.add_spring(ball, (9, 0), 0.3), world.add_emitter((0, 0)), world.add_group()]
    things += [world.add_flock([]), world.add_region((0, 0, 1, 1)), world.add_attractor((9, 9))]
    things += [ball, rs.Platformer(), world.add_character((0, 0, 9, 9), controller=rs.TopDown())]
    for thing in things:
        assert {name: getattr(thing, name) for name in thing.settings} == thing.settings
    assert ball.bounce == 0.8
    assert repr(rs.Census((0, 0, 1, 1))) == "<Census count=0 peak_density=0 time_to_empty=None>"


def test_a_steering_attribute_does_not_make_an_agent():
    world = rs.World(gravity=(0, 900))
    ball = world.add_particle((0, 0))
    with pytest.raises(rs.Error, match="steer"):
        ball.max_speed = 500
    world.step(60)
    assert ball.position[1] == pytest.approx(450, rel=0.01)
    ball.steer()
    ball.max_speed = 500
    assert ball.max_speed == 500


def test_an_emitters_particle_can_be_changed():
    world = rs.World()
    tap = world.add_emitter((0, 0), particle={"radius": 2, "mass": 3})
    before = world.state_hash()
    tap.particle = {"color": "red"}
    assert world.state_hash() == before
    tap.particle = {"radius": 5}
    world.step(2)
    assert (world.particles[0].radius, world.particles[0].mass, tap.particle["radius"]) == (5, 3, 5)


def test_flooding_tiles_again_keeps_the_rest_of_their_water():
    tiles = rs.World().add_tiles([[7]], layers=~1)
    tiles.flood(7, density=3)
    tiles.flood(7, drag=1)
    assert tiles.water(7)["density"] == 3


def test_what_a_tick_removes_lets_go_of_its_data():
    class Note:
        pass

    world = rs.World()
    leaving = world.add_group((0, 0), remove_on_arrival=True)
    note = weakref.ref(world.add_agent((20, 0), group=leaving, data=Note()).data)
    world.step(300)
    assert not world.agents
    assert note() is None
