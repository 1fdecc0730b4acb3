"""Each part of the engine is reached from Python, and gives what a closed form says."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

import ressort as rs


def test_geometry_with_no_world():
    box, disc = rs.Box(0, 0, 10, 10), rs.Circle((12, 5), 3)
    assert disc.penetration(box) == rs.Penetration((1, 0), 1, (1, 0), approx((1, -7.236), abs=0.01))
    assert box.cast_ray((-5, 5), (5, 5)) == rs.Contact((0, 5), (-1, 0), 5, None)
    assert box.rotated(math.pi / 4).bounds[2] == approx(10 * math.sqrt(2))
    assert box.translated((1, 2)).scaled(2) == rs.Box.from_centre((12, 14), 20)
    assert rs.Shape.ellipse(box) == rs.Circle((5, 5), 5)
    assert rs.segment_crossing((0, 0), (4, 4), (0, 4), (4, 0)) == (2, 2)
    assert rs.side_of_line((0, 0), (1, 0), (0, 1)) == 1


def test_pairs_are_those_of_brute_force():
    boxes = np.random.default_rng(1).integers(1, (99, 99, 15, 15), (80, 4))
    pairs = itertools.combinations(range(80), 2)
    expected = [[a, b] for a, b in pairs if rs.Box(*boxes[a]).overlaps(boxes[b])]
    assert sorted(rs.find_pairs(boxes).tolist()) == expected


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (["..#", "###"], {}),
        ("\n  ..#\n  ###\n  ", {}),
        ([list("..#"), list("###")], {}),
        (iter(["..#\n", "###\n"]), {}),
        ([["0", "0", "1"], ["1", "1", "1"]], {}),
        ("  #\n###\n", {}),
        (["###", "..#"], {"flip_y": True}),
        ([[0, 0, 1], [1, 1, 1]], {}),
        (np.array([[0, 1], [0, 1], [1, 1]], bool).T, {}),
        (np.array([[0.0, 0, 1], [1, 1, 1]]), {}),
        ({(2, 0): 1, (0, 1): 1, (1, 1): 1, (2, 1): 1}, {"size": (3, 2)}),
    ],
)
def test_tiles_come_in_many_forms(rows, options):
    tiles = rs.World().add_tiles(rows, (8, 4), origin=(1, 2), **options)
    assert tiles.to_array().tolist() == [[0, 0, 1], [1, 1, 1]]
    assert tiles.bounds == (1, 2, 24, 8)
    assert tiles.cell_rect(tiles.cell_at((10, 7))) == (9, 6, 8, 4)


def test_tile_edits_and_kinds_count_at_once():
    world = rs.World()
    tiles = world.add_tiles([[0, 7]], kinds={7: rs.slope(0, 1) | {"friction": 0.1}})
    assert world.cast_ray((24, -9), (24, 99)).point == (24, 8)
    tiles[0, 0] = 3
    tiles.set_kind(3, tiles.kind(7))
    assert world.cast_ray((4, -9), (4, 99)).point == (4, 12)
    assert tiles.kind(3)["surface"]["friction"] == 0.1
    assert tiles.cells()[1].tolist() == [3, 7]
    tiles.flood(7, density=2)
    assert world.query_point((20, 8), zones=True) == [rs.Cell(tiles, (1, 0))]
    assert tiles.water(7)["density"] == 2


def test_moves_and_dry_runs(world):
    body = world.add_character((0, 80, 12, 14))
    assert body.check((30, 30), response="stop").position == (12, 93)
    assert body.position == (6, 87)
    assert body.move(30, 30).hits[0].collider.data == "floor"
    assert (body.position, body.on_floor, body.floor_normal) == ((36, 93), True, (0, -1))
    body.shape = rs.Circle((0, 50), 5)
    assert body.rect == (-5, 45, 10, 10)


def test_moves_before_each_tick_are_blended(world):
    body = world.add_character((0, 86, 12, 14))
    world.advance(2.5 / 60, before_tick=lambda: body.move((10, 0)))
    assert (body.position[0], body.blended_position[0]) == approx((26, 21))
    with pytest.raises(ZeroDivisionError):
        world.advance(1 / 60, lambda: 1 / 0)
    assert body.alive


def test_solids_carry_and_convey():
    world = rs.World(gravity=(0, 900))
    lift = world.add_solid((0, 0, 64, 8), one_way=True)
    rider = world.add_character((0, -14, 12, 14))
    lift.patrol([(92, 4), (92, -56)], speed=60, repeat="stop")
    world.step(30)
    assert lift.velocity == approx((60, 0))
    world.step(150)
    assert rider.rect == approx((60, -74, 12, 14), abs=0.01)
    lift.speed = 30
    world.step(60)
    assert rider.rect[0] == approx(90, abs=1)
    assert rider.drop_through()


def test_rays_in_bulk_are_the_single_ones():
    world, rng = rs.World(), np.random.default_rng(1)
    world.add_tiles(rng.random((20, 20)) < 0.1, origin=(5, 5))
    ends = rng.uniform(-50, 300, (200, 2))
    rays = world.cast_rays((0, 0), ends)
    hits = [world.cast_ray((0, 0), end) for end in ends]
    assert rays.hit.tolist() == [hit is not None for hit in hits]
    assert rays.cells[rays.hit].tolist() == [list(hit.cell) for hit in hits if hit]
    assert rays.distances == approx(np.hypot(*rays.points.T))


def test_an_aimed_shot_flies_as_predicted():
    world = rs.World(gravity=(0, -9))
    flat, _ = world.aim((0, 0), (200, 0), speed=50)
    ball = world.add_particle((0, 0), velocity=flat)
    path = world.predict(ball, 100)
    world.step(100)
    assert 2 * flat[0] * flat[1] / 9 == approx(200, rel=1e-3)
    assert tuple(path[-1]) == ball.position


def test_arrays_go_in_and_out_and_are_never_shared(world):
    places = np.arange(40.0).reshape(2, 20).T[::2]
    balls = world.add_particles(places, (1, 2), mass=np.arange(1, 11), solid=False)
    kept = balls.positions
    balls.positions = kept + 5
    assert (world.particles.positions == places + 5).all()
    assert balls.energy().momentum == (55, 110)
    with pytest.raises(rs.Error, match="velocity"):
        balls.velocities = [(0, 0)] * 9 + [(math.nan, 0)]
    assert balls[0].velocity == (1, 2)
    world.remove(balls[::2], balls[-1])
    assert [ball.mass for ball in balls] == [2, 4, 6, 8]
    balls.set_forces([(0, -900 * ball.mass) for ball in balls])
    world.step(10)
    assert rs.Bodies(list(balls)).velocities == approx(np.tile((1, 2), (4, 1)), abs=1e-3)
    del world, balls
    assert (kept == places).all()


def test_emitters_keep_up_a_stream():
    world = rs.World()
    emitter = world.add_emitter((0, 0), rate=120, lifetime=1, particle={"radius": 1})
    world.step(200)
    assert (len(world.particles), world.particles[0].radius) == (approx(120, abs=2), 1)
    emitter.rate = 0
    world.step(70)
    assert not world.particles


def test_links_hold_and_break(world):
    hook = world.add_solid((0, -100, 10, 10))
    load = world.add_particle((8, 0), mass=2)
    cord = world.add_link((hook, (3, 5)), load, kind="rope", data="cord")
    world.step(10)
    assert cord.tension == approx(1800, rel=0.01)
    assert (cord.anchors, cord.ends[1]) == ((load, (hook, (3, 5))), (8, -90))
    cord.strength = 1000
    assert [event.link.data for event in world.step(5)] == ["cord"]


def test_all_outlines_are_the_single_ones(world):
    for n in range(60):
        world.add_blob((70 * n, 0), radius=20, points=8 + n % 23)
    world.add_rope((0, -200), world.add_particle((50, -200)))
    world.add_shaped(rs.Box(-200, 0, 40, 20))
    world.add_lattice((-400, 0))
    world.remove(world.soft_bodies[3], world.add_cloth((0, -500)))
    world.step(40)
    world.soft_bodies[9].particles[1].teleport(world.soft_bodies[9].particles[0].position)
    points, starts = world.outlines()
    for body, corners in zip(world.soft_bodies, np.split(points, starts[1:-1]), strict=True):
        assert corners.tolist() == body.outline.tolist()
    assert world.particles.positions.tolist() == [list(it.position) for it in world.particles]


def test_positions_in_bulk_are_the_single_ones_after_removals(world):
    world.add_particles(np.zeros((5, 2)))
    balls = world.add_particles(np.arange(600).reshape(-1, 2))
    world.remove(balls[[20, 21, 130]])
    world.add_particles(np.zeros((5, 2)))
    assert balls.positions.tolist() == [list(ball.position) for ball in balls]


def test_a_blob_touches_the_floor_from_above(world):
    world.add_blob((0, 68))
    world.step(15)
    points, normals = world.contacts()
    assert len(points) > 0
    assert np.abs(normals[:, 1]) == approx(1)
    assert points[:, 1] == approx(100, abs=0.5)


def test_fields():
    world = rs.World()
    world.add_region(None, wind=(100, 0), drag=1)
    leaf = world.add_particle((0, 0))
    world.step(60)
    assert leaf.velocity[0] == approx(100 * (1 - 1 / math.e), rel=1e-3)

    world = rs.World()
    world.set_mutual_gravity(1e4, merge=True)
    pair = world.add_particles([(-20, 0), (20, 0)], solid=False)
    field = rs.FieldMap((-50, -50, 100, 100), (5, 5))
    field.sample(world)
    assert field.at((120, 0))[0] == approx(-1e4 / 100**2 - 1e4 / 140**2, rel=0.01)
    assert [type(event) for event in world.step(300)] == [rs.Merged]
    assert [star.mass for star in pair] == [2]


def test_water_is_changed_and_drained(world):
    pool = world.add_water((-50, 0, 100, 100))
    crate = world.add_character((0, 0, 20, 20), density=1)
    pool.flood(density=4)
    world.step(600)
    assert crate.rect[1] == approx(-15, abs=0.2)
    pool.drain()
    world.step(60)
    assert crate.on_floor


def test_every_behaviour_goes_in_and_comes_out():
    world = rs.World()
    fox = world.add_particle((99, 0))
    aimed = [make(fox) for make in (rs.accelerate, rs.seek, rs.arrive, rs.pursue, rs.follow)]
    others = [rs.flee((0, 9)), rs.evade(fox, 9), rs.cruise((1, 0)), rs.wander(3, weight=0.2)]
    others += [rs.follow_path(np.eye(2), looped=True), rs.avoid_obstacles(1), rs.separate(9)]
    hen = world.add_agent((0, 0), behaviours=aimed + others)
    assert hen.behaviours[1] == {"seek": fox, "weight": 1}
    assert world.add_agent((0, 0), behaviours=hen.behaviours).behaviours == hen.behaviours
    birds = world.add_flock([(0, 0)])
    birds.reactions = [rs.chase(fox, 9, weight=0.5), rs.flee(world.add_flock([]), 9, weight=1)]
    assert birds.reactions[0] == rs.chase(fox, 9, weight=0.5)
    assert birds.reactions[1] == rs.flee(world.flocks[1], 9, weight=1)


def test_a_character_is_steered_and_measured():
    world = rs.World()
    world.add_solid((90, -50, 20, 100))
    guard = world.add_character((-6, -6, 12, 12), controller=rs.TopDown())
    assert (guard.steering, guard.max_speed, guard.progress) == (None, None, "idle")
    guard.group = world.add_group((200, 0))
    assert guard.group.way_from((0, 0), 6).distance == approx(235, rel=0.1)
    assert len(world.shortest_path((0, 0), (200, 0), 6)) >= 4
    meter, census = rs.FlowMeter((150, -99), (150, 99)), rs.Census((-20, -20, 40, 40))
    for _ in range(400):
        world.step()
        meter.record(world)
        census.record(world)
    assert (guard.progress, meter.count, census.count) == ("arrived", 1, 0)
    guard.stop_steering()
    assert not world.agents


def test_walking_a_grid():
    rooms = {(0, 0): rs.Matrix([[0, 0]]), (1, 0): rs.SparseGrid((2, 1))}
    chest = rooms[1, 0].add((1, 0), (1, 1), 5)
    walker = rs.GridWalker((1, 0), edges="leave", glide_time=1)
    assert walker.step(rooms, "right") == rs.GridStep("changed_room", True, "right", None)
    assert walker.step(rooms, (1, 0)).found == rs.Found(5, (1, 0), chest)
    assert walker.step(rooms, "top").outcome == "at_edge"
    assert (walker.room, walker.cell) == ((1, 0), (0, 0))
    assert walker.step(rs.World().add_tiles([".."]), "right").moved
    walker.glide(0.25)
    assert walker.position[0] < 1


def test_the_camera_closes_half_of_the_gap_in_a_half_life(world):
    camera, ball = rs.Camera((640, 360), half_life=0.1), world.add_particle((500, 0))
    camera.follow(ball, 0)
    for _ in range(30):
        camera.follow(ball, 1 / 60)
    assert camera.to_screen(ball) == approx((320 + 15.6, 180), abs=0.1)
    assert camera.points_to_screen([camera.to_world((7, 8))]) == approx(
        np.array([[7, 8]]), abs=1e-3
    )


def test_phases_are_timed_on_request(world):
    world.step()
    assert world.phase_seconds() == {}
    world.set_stopwatch(True)
    world.step()
    assert len(world.phase_seconds()) > 3


def test_what_an_agent_left_out_goes_on_following_its_other_settings():
    world = rs.World()
    loose, fixed = world.add_agent((0, 0)), world.add_agent((99, 0), max_acceleration=240)
    loose.radius = 16
    assert (loose.max_speed, loose.max_acceleration) == (120, 1200)
    loose.max_speed = fixed.max_speed = 10
    loose.radius = 4
    assert (loose.max_speed, loose.max_acceleration, fixed.max_acceleration) == (10, 100, 240)
    orc = world.add_character((0, 50, 12, 12), controller=rs.TopDown(speed=50))
    orc.steer(goal=(900, 50))
    orc.avoid = False
    orc.controller = rs.TopDown(speed=80)
    world.step(120)
    assert orc.velocity == approx((80, 0), abs=1)


def test_a_soft_body_is_teleported_and_thrown():
    world = rs.World()
    blob = world.add_blob((0, 0))
    area = blob.area
    blob.position, blob.velocity = (300, 40), (60, 0)
    world.step(60)
    assert (*blob.position, blob.area) == approx((360, 40, area), rel=0.01)
