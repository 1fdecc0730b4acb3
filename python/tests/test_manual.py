"""The code in the manual and in every docstring runs, and the stubs list the engine's options."""

import ast
import doctest
import re
from pathlib import Path

import pygame
import pytest

import ressort as rs

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("page", "ticks"), [("README.md", 25), ("docs/python.md", 55)])
def test_the_manual_runs(script, page, ticks):
    script(frames=30)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    variables = {}
    for block in blocks:
        exec(block, variables)
    assert variables["world"].ticks >= ticks


def docstrings():
    things = {"ressort": rs, "behaviours": rs._behaviours, "Window": rs.pygame.Window}
    things |= {name: getattr(rs, name) for name in rs.__all__}
    for name, thing in list(things.items()):
        if isinstance(thing, type):
            things |= {f"{name}.{member}": it for member, it in vars(thing).items()}
    return {name: it.__doc__ for name, it in things.items() if ">>>" in (it.__doc__ or "")}


@pytest.mark.parametrize("name", docstrings())
def test_docstring(name, script):
    script(frames=100)
    test = doctest.DocTestParser().get_doctest(docstrings()[name], {"rs": rs}, name, None, None)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_everything_public_is_exported_and_described():
    assert {name for name in dir(rs._ressort) if name[0] != "_"} <= set(rs.__all__)
    for name in rs.__all__:
        thing = getattr(rs, name)
        assert thing.__doc__, name
        if isinstance(thing, type) and hasattr(rs._ressort, name):
            assert [m for m, it in vars(thing).items() if m[0] != "_" and not it.__doc__] == []


def test_every_event_of_the_engine_has_a_class():
    source = (ROOT / "crates/ressort/src/event.rs").read_text().split("pub enum Event {")[1]
    variants = re.findall(r"^    (\w+) \{", source.split("\n}")[0], re.MULTILINE)
    converted = (ROOT / "crates/ressort-py/src/events.rs").read_text()
    assert len(variants) > 10
    for variant in variants:
        assert issubclass(getattr(rs, variant), rs.Event)
        assert f"    {variant} {{" in converted


def stub_keys(name):
    stub = ast.parse(Path(rs.__file__).with_name("_options.pyi").read_text())
    (found,) = (it for it in stub.body if getattr(it, "name", None) == name)
    own = {line.target.id for line in found.body if isinstance(line, ast.AnnAssign)}
    return own.union(*(stub_keys(base.id) for base in found.bases if base.id != "TypedDict"))


BOX, POINT = (0, 0, 9, 9), (0, 0)
CALLS = {
    "World": lambda _, **it: rs.World(**it),
    "Platformer": lambda _, **it: rs.Platformer(**it),
    "TopDown": lambda _, **it: rs.TopDown(**it),
    "Camera": lambda _, **it: rs.Camera((9, 9), **it),
    "Walker": lambda _, **it: rs.GridWalker(POINT, **it),
    "Level": lambda _, **it: rs.load_level("a.txt", **it),
    "Scene": lambda _, **it: rs.Scene("platformer", **it),
    "Controls": lambda _, **it: rs.Scene("platformer").input(**it),
    "Tiles": lambda world, **it: world.add_tiles({}, size=(1, 1), **it),
    "TileKind": lambda world, **it: world.add_tiles(["#"], kinds={1: it}),
    "Room": lambda world, **it: world.set_room(BOX, **it),
    "Filter": lambda world, **it: world.query_point(POINT, **it),
    "MutualGravity": lambda world, **it: world.set_mutual_gravity(1, **it),
    "Link": lambda world, **it: world.add_link(POINT, POINT, **it),
    "Rope": lambda world, **it: world.add_rope(POINT, POINT, **it),
    "Gathering": lambda world, **it: world.add_group(**it),
    "Flock": lambda world, **it: world.add_flock([], **it),
    "Particles": lambda world, **it: world.add_particles([], **it),
}
for kinds, first in [
    ("Solid Zone Water Character Shaped Region", BOX),
    ("Particle Emitter Cloth Lattice Blob Attractor Agent", POINT),
]:
    for kind in kinds.split():
        add = getattr(rs.World, f"add_{kind.lower()}")
        CALLS[kind] = lambda world, add=add, first=first, **it: add(world, first, **it)


@pytest.mark.parametrize("kind", CALLS)
def test_the_stubs_have_the_options_that_the_engine_takes(kind):
    with pytest.raises(TypeError, match="It takes") as refusal:
        CALLS[kind](rs.World(), zzz=1)
    taken = set(re.findall(r"\w+", str(refusal.value).split("It takes")[1]))
    by_position = {"shape", "position", "bounds", "cell", "gravity", "goal", "strength"}
    by_position |= {"tile_size", "velocities", "lag"}
    assert taken - by_position == stub_keys(kind) - by_position


def test_the_calls_of_a_whole_game_work_together(tmp_path):
    (tmp_path / "level.txt").write_text("#..P..#\n#######")
    world = rs.World(gravity=(0, 900), rate=60)
    level = rs.load_level(tmp_path / "level.txt")
    world.add_level(level)
    controller = rs.Platformer(run_speed=120, jump_height=50)
    hero = world.add_character(rs.Box(*level.spawn, 12, 14), controller=controller)
    world.add_tiles(["..#", "--#"], tile_size=16, origin=(300, 0))
    lift = world.add_solid(rs.Box(0, 200, 64, 8), one_way=False)
    lift.velocity = (60, 0)
    world.add_zone(rs.Box(0, 300, 9, 9))
    world.add_water(rs.Box(0, 400, 9, 9), density=1)
    a = world.add_particle((500, 0), velocity=(0, 0), radius=4, mass=1, bounce=0.8, friction=0)
    b = world.add_particle((600, 0))
    world.add_spring(a, b, stiffness=500)
    world.add_rope(a, b, links=20)
    world.add_blob((700, 0), radius=32, points=24)
    world.add_attractor((900, 0), strength=1e6, radius=0)
    world.add_agent((0, -300), radius=8, max_speed=60, goal=(90, -300))
    birds = world.add_flock([(0, -500), (9, -500)], [(60, 0), (60, 0)])
    saved, before = world.snapshot(), world.state_hash()

    for _ in range(30):
        hero.input(x=True - False, jump=0)
        world.advance(17 / 1000)
        rs.pygame.draw(pygame.Surface((64, 64)), world, rs.Camera((64, 64)))
    assert hero.rect == (84, 2, 12, 14)
    assert lift.position == pytest.approx((62, 204))
    assert birds.positions[:, 0].min() > 20
    world.remove(a)
    world.restore(saved)
    assert world.state_hash() == before
