"""Pickles, copies, processes and threads."""

import _thread
import copy
import multiprocessing
import os
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import ressort as rs

COPIERS = [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]


class Sprite:
    def __init__(self, world):
        self.body = world.add_character((0, 0, 12, 14), controller=rs.Platformer(), data=self)


class Game(rs.World):
    def __init__(self, lives):
        super().__init__(gravity=(0, 900))
        self.lives, self.hero = lives, Sprite(self)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_goes_on_as_the_world_does(world, copier):
    sprite, blob = Sprite(world), world.add_blob((99, 0))
    world.add_flock([(0, -200), (9, -200)])
    sprite.body.input(x=1)
    world.step(20)
    twin, twin_blob, grains = copier((world, blob, blob.particles))
    assert repr(twin.step(90)) == repr(world.step(90))
    assert twin.state_hash() == world.state_hash()
    assert twin_blob is twin.counterpart(blob) is twin.soft_bodies[0]
    assert (grains.positions == blob.positions).all()
    assert twin.characters[0].data is not sprite
    assert twin.characters[0].data.body is twin.characters[0]
    with pytest.raises(rs.Error, match="another world"):
        twin.remove(blob)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("start", ["sprite", "view"])
def test_a_cycle_is_copied_from_wherever_it_is_entered(world, copier, start):
    sprite = Sprite(world)
    body = copier(sprite).body if start == "sprite" else copier(sprite.body)
    assert body.world is not world
    assert body.data.body is body is body.world.characters[0]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_subclass_keeps_its_class_and_attributes(copier):
    twin = copier(Game(lives=3))
    assert (type(twin), twin.lives, twin.gravity) == (Game, 3, (0, 900))
    assert twin.hero.body.world is twin


@pytest.mark.parametrize("copier", COPIERS)
def test_values_are_copied(world, copier):
    for value in [
        rs.Box(0.1, 2, 3, 4),
        rs.Circle((1, 2), 3),
        rs.Chain([(0, 0), (1, 1), (2, 0)], closed=True),
        rs.Platformer(coyote_time=0.2),
    ]:
        assert copier(value) == value == eval(repr(value), vars(rs))
    camera = copier(rs.Camera((64, 48), zoom=2, centre=(5, 6), y_up=True))
    assert camera.to_screen((6, 7)) == (34, 22)
    assert copier(rs.Matrix([[0, 7]]))[1, 0] == 7
    assert copier(rs.GridWalker((3, 4), edges="wrap")).y_edges == "wrap"
    sparse = rs.SparseGrid((9, 9))
    sparse.remove(sparse.add((1, 1), (1, 1), 5))
    kept = sparse.add((2, 2), (3, 1), 6)
    assert copier(sparse).get(kept) == rs.GridObject((2, 2), (3, 1), 6)
    move = copier(world.add_character((50, 0, 9, 9)).check(0, 999))
    assert (move.position, move.hits[0].collider.data) == ((54.5, 95.5), "floor")
    world.remove(world.characters)
    (layer,) = rs.load_level("a.txt", read=lambda _: b".#").layers[:1]
    assert copier(layer).tiles == layer.tiles != []
    Sprite(world)
    assert [type(event) for event in copier(world.step(60))] == [rs.Landed]


@pytest.mark.parametrize("copier", COPIERS)
def test_watchers_go_on_from_where_they_were_copied(copier):
    world = rs.World()
    walkers = world.add_agents([(0, 0), (-60, 30)], goal=[(200, 0), (200, 30)])
    world.add_region((0, 900, 9, 9), wind=(1, 0))
    world.add_attractor((0, 500), strength=1e3)
    field = rs.FieldMap((-9, -9, 99, 99), (4, 4))
    field.sample(world)
    watched = (world, rs.Trail(walkers[0], 500), rs.FlowMeter((30, -99), (30, 99)))
    watched += (rs.Census((-99, -99, 150, 200)),)

    def run(world, trail, meter, census):
        for _ in range(70):
            world.step()
            trail.record()
            meter.record(world)
            census.record(world)
        return trail.points.tolist(), meter.count, meter.flow, census.time_to_empty

    assert run(*watched)[1] == 1
    twins, twin_field = copier((watched, field))
    outcome = run(*watched)
    assert run(*twins) == outcome
    assert (len(outcome[0]), outcome[1]) == (141, 2)
    assert twin_field.at((1, 2)) == field.at((1, 2)) != (0, 0)
    assert not twin_field.sample(twins[0])


@pytest.mark.parametrize("copier", COPIERS)
def test_a_snapshot_of_a_scene_is_copied(copier):
    scene = rs.Scene("platformer")
    scene.player.data = "hero"
    scene.step(50)
    scene.input(x=1)
    saved, other = copier(scene.snapshot()), rs.Scene("platformer")
    other.restore(saved)
    assert repr(other.step(60)) == repr(scene.step(60))
    assert (other.state_hash(), other.player.data) == (scene.state_hash(), "hero")


def test_a_snapshot_goes_through_bytes_and_through_a_pickle(world):
    world.add_particle((0, 0), data="ball")
    saved = world.snapshot()
    for snapshot, data in [(rs.Snapshot(saved.to_bytes()), None), (COPIERS[1](saved), "ball")]:
        other = rs.World()
        other.restore(snapshot)
        assert (other.part_hashes(), other.particles[0].data) == (world.part_hashes(), data)
    with pytest.raises(rs.Error):
        rs.Snapshot(saved.to_bytes()[:-1])


def busy_world(threads=None):
    """Large enough for every kind of job to be shared among threads."""
    world = rs.World(threads=threads)
    places = np.random.default_rng(1).uniform(0, 9000, (20_000, 2))
    world.add_particles(places, radius=0.5, solid=False)
    world.set_mutual_gravity(10, merge=True)
    return world


INHERITED = []


def outcome(world):
    world = world or INHERITED[0]
    world.step()
    path, pairs = world.predict((0, 0), 1), rs.find_pairs(world.particles.rects)
    return world.state_hash(), path.tolist(), len(pairs)


@pytest.mark.parametrize("threads", [None, 2])
@pytest.mark.parametrize("method", {"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
def test_a_pool_works_after_the_parent_has_used_threads(method, threads):
    world = busy_world(threads)
    outcome(world)
    INHERITED[:] = [world]
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        try:
            tasks = [world, None] if method == "fork" else [world]
            results = list(pool.map(outcome, tasks, timeout=40))
        except TimeoutError:
            for child in multiprocessing.active_children():
                child.kill()
            raise
    assert results == [outcome(world)] * len(tasks)


def test_ctrl_c_stops_a_long_step_and_no_event_is_lost(world):
    hero, seen = world.add_character((0, 0, 12, 14)), []

    def watch():
        while world.ticks < 100:
            pass
        seen.append(hero.on_floor)
        _thread.interrupt_main()

    # A shell starts its background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    watcher = threading.Thread(target=watch)
    watcher.start()
    with pytest.raises(KeyboardInterrupt):
        world.step(10**15)
    watcher.join()
    assert seen == [True]
    assert [type(event) for event in world.step(0)] == [rs.Landed]


def test_threads_take_turns_at_one_world(world):
    def work():
        for _ in range(200):
            ball = world.add_particle((0, 0), data=[])
            world.step(2)
            world.remove(ball)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (world.ticks, len(world.particles)) == (1600, 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_waits_for_a_step_in_another_thread(world):
    world.add_blob((0, 0))
    world.set_sleeping(False)
    INHERITED[:] = [world]
    stop = threading.Event()

    def work():
        while not stop.is_set():
            world.step(2000)

    stepper = threading.Thread(target=work)
    stepper.start()
    child = multiprocessing.get_context("fork").Process(target=world.step)
    child.start()
    child.join(20)
    child.kill()
    stop.set()
    stepper.join()
    assert child.exitcode == 0


def test_a_restore_gives_each_object_the_data_that_it_had():
    world = rs.World()
    empty = world.snapshot()
    first = world.add_particle((0, 0))
    with_first = world.snapshot()
    world.restore(empty)
    world.add_particle((9, 9), data="other")
    world.restore(with_first)
    assert first.data is None
    first.data = "kept"
    world.restore(rs.Snapshot.from_bytes(with_first.to_bytes()))
    assert first.data == "kept"


def test_a_pickled_scene_keeps_a_tap_and_its_recording():
    scene = rs.Scene("platformer")
    scene.start_recording()
    scene.input(x=1)
    scene.step(30)
    scene.input(jump=True)
    scene.input()
    twin = pickle.loads(pickle.dumps(scene))
    for each in (scene, twin):
        assert any(isinstance(event, rs.Jumped) for event in each.step(5))
    assert (twin.state_hash(), twin.recording) == (scene.state_hash(), scene.recording)


def test_input_to_a_scenes_player_is_input_to_the_scene():
    one, other = rs.Scene("platformer"), rs.Scene("platformer")
    one.input(x=-1)
    other.player.input(x=-1)
    one.step(30)
    other.step(30)
    assert one.state_hash() == other.state_hash()
