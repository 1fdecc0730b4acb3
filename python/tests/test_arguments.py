"""Python's own forms go in and come out, and what is wrong is an ordinary, helpful exception."""

import inspect
import math
import random

import numpy as np
import pygame
import pytest

import ressort as rs

NATIVE = rs.load_level.__module__


@pytest.mark.parametrize(
    "point",
    [(3, 4), [3.0, 4], pygame.Vector2(3, 4), np.array([3, 4]), (np.float32(3), np.int8(4))],
)
def test_any_two_numbers_are_a_point(world, point):
    ball = world.add_particle(point, velocity=point)
    assert ball.position == ball.velocity == (3, 4)
    ball.position = (0, 0)
    ball.teleport(point)
    assert ball.position == (3, 4)


@pytest.mark.parametrize(
    "box",
    [
        (1, 2, 3, 4),
        ((1, 2), (3, 4)),
        rs.Box(1, 2, 3, 4),
        pygame.Rect(1, 2, 3, 4),
        getattr(pygame, "FRect", pygame.Rect)(1, 2, 3, 4),
        np.arange(1, 5),
    ],
)
def test_any_rectangle_is_a_box(world, box):
    assert world.add_character(box).rect == world.add_zone(shape=box).rect == (1, 2, 3, 4)
    world.set_room(box)
    assert world.room["bounds"] == (1, 2, 3, 4)


def test_pygame_takes_results_as_they_are(world):
    hero = world.add_character(rs.Box(2, 2, 4, 4), color=pygame.Color("red"))
    blob, screen = world.add_blob((40, 40), radius=10), pygame.Surface((64, 64))
    assert pygame.draw.rect(screen, hero.color, hero.rect) == pygame.Rect(hero.shape)
    assert pygame.Vector2(hero.position) == (4, 4)
    assert pygame.draw.polygon(screen, "white", blob.outline).collidepoint(blob.position)
    assert pygame.draw.circle(screen, "white", blob.positions[0], 1)
    assert pygame.Rect(world.characters.rects[0]) == (2, 2, 4, 4)
    assert screen.get_at((3, 3)) == (255, 0, 0, 255)


def test_numpy_scalars_are_numbers_and_flags(world):
    blob = world.add_blob((0, 0), points=np.int64(8), mass=np.float32(2), solid=np.bool_(False))
    assert (blob.mass, blob.particles[0].solid) == (16, False)


@pytest.mark.parametrize(
    ("call", "right"),
    [
        (lambda world: rs.World(gravty=(0, 1)), "gravity"),
        (lambda world: rs.Platformer(jump_hieght=1), "jump_height"),
        (lambda world: rs.Camera((9, 9), center=(0, 0)), "centre"),
        (lambda world: world.add_particle((0, 0), colour="#ffffff"), "color"),
        (lambda world: world.add_blob((0, 0), frcition=1), "friction"),
        (lambda world: world.add_solid((0, 0, 1, 1), oneway=True), "one_way"),
        (lambda world: world.add_tiles(["#"], tilesize=8), "tile_size"),
        (lambda world: world.add_agent((0, 0), behaviors=[]), "behaviours"),
        (lambda world: world.add_character((0, 0, 1, 1)).input(jmup=True), "jump"),
        (lambda world: world.add_character((0, 0, 1, 1)).move((1, 1), respons="stop"), "response"),
        (lambda world: world.cast_ray((0, 0), (1, 1), zone=True), "zones"),
        (lambda world: rs.flee((0, 0), radus=9), "radius"),
        (lambda world: rs.pygame.Window(world, folow=None), "follow"),
        (lambda world: rs.pygame.draw(None, world, camra=None), "camera"),
    ],
)
def test_a_misspelt_argument_names_the_right_one(world, call, right):
    with pytest.raises(TypeError, match=f"Did you mean '{right}'"):
        call(world)


@pytest.mark.parametrize(
    ("call", "right"),
    [
        (lambda world: world.add_particle(positon=(0, 0), radius=2), "position"),
        (lambda world: world.grab((0, 0), raech=1), "reach"),
        (lambda world: world.add_spring((0, 0), (1, 1), stifness=1), "stiffness"),
    ],
)
def test_a_misspelt_required_argument_names_the_right_one(world, call, right):
    with pytest.raises(TypeError, match=f"Did you mean '{right}'"):
        call(world)


def test_help_lists_the_options():
    assert "pins=None" in rs.World.add_cloth.__doc__
    assert "friction=" in rs.World.add_blob.__doc__
    assert "position=" not in rs.World.add_particle.__doc__


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda it: rs.Circle(center=(0, 0), radius=1), TypeError, "'centre'"),
        (lambda it: it.grab((0, 0), raech=1), TypeError, "'reach'"),
        (lambda it: it.add_particle((math.nan, 0)), rs.Error, "particle: position.*finite"),
        (lambda it: it.add_particle((0, 0), velocity=(math.inf, 0)), rs.Error, "velocity"),
        (lambda it: it.add_particle((0, 0), mass=0), rs.Error, "particle: mass must be above"),
        (lambda it: it.add_particle((0, 0), mass="1"), TypeError, "mass.*expected a number"),
        (lambda it: it.add_particle((0, 0, 0)), TypeError, "position"),
        (lambda it: it.add_particle((0, 0), color="rde"), rs.Error, "color.*#rrggbb"),
        (lambda it: it.add_particle((0, 0), color=(300, 0, 0)), TypeError, "color.*255"),
        (lambda it: it.add_blob((0, 0), points=2.5), TypeError, "points.*whole number"),
        (lambda it: it.add_character((0, 0, -1, 1)), rs.Error, "character: s"),
        (lambda it: it.add_character((0, 0)), TypeError, "shape.*rs.Box"),
        (lambda it: it.add_character((0, 0, 1, 1), response="slid"), rs.Error, "slide"),
        (lambda it: it.add_character((0, 0, 1, 1), controller=rs.TopDown), TypeError, "TopDown"),
        (lambda it: rs.Polygon([(0, 0), (9, 9), (9, 0), (0, 9)]), rs.Error, "cross"),
        (lambda it: it.add_tiles(["#?"]), rs.Error, "column 1, row 0"),
        (lambda it: it.add_tiles([[0.5]]), TypeError, "whole numbers"),
        (lambda it: it.add_particles([(0, 0), (math.nan, 0)]), rs.Error, "position"),
        (lambda it: it.add_agents([(0, 0), (math.nan, 0)]), rs.Error, "position"),
        (lambda it: it.add_flock([(0, 0)], [(0, 0), (1, 1)]), rs.Error, r"shape \(1, 2\)"),
        (lambda it: it.remove(rs.World().add_particle((0, 0))), rs.Error, "another world"),
        (lambda it: it.step(1 / 60), TypeError, "use advance"),
        (lambda it: it.step(-1), rs.Error, "0 or more"),
        (lambda it: it.advance(math.nan), rs.Error, "seconds"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(world, call, kind, words):
    before = world.state_hash()
    with pytest.raises(kind, match=words):
        call(world)
    assert world.state_hash() == before


def test_every_call_names_the_right_one_of_a_misspelt_argument():
    things, calls = one_of_everything(), []
    things += [rs.Scene("platformer"), things[-1].layers[0], rs]
    for thing in things:
        members = (
            getattr(thing, name) for name in dir(thing) if name[0] != "_" and name != "spawn"
        )
        calls += [it for it in members if inspect.isroutine(it) or thing is rs]
    native = [it for it in calls if getattr(it, "__module__", None) in (None, "ressort", NATIVE)]
    checked = 0
    for call in native:
        try:
            parameters = inspect.signature(call).parameters.values()
        except (TypeError, ValueError):  # It is not to be called.
            continue
        named = [it for it in parameters if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)]
        if named and named[0].default is named[0].empty:
            with pytest.raises(TypeError, match=f"'{named[0].name}'"):
                call(**{named[0].name + "x": 0})
            checked += 1
    assert checked > 100
    with pytest.raises(TypeError, match="unexpected argument 'sweep'"):
        things[1].teleport((0, 0), sweep=True)


@pytest.mark.parametrize("name", ["tomato", "Tomato", "#ff6347", "rgb(255 99 71)"])
def test_a_colour_may_be_named(world, name):
    ball = world.add_particle((0, 0), color=name)
    assert ball.color == tuple(pygame.Color("tomato"))


def test_a_list_that_holds_itself_is_refused(world):
    endless = []
    endless.append(endless)
    with pytest.raises(rs.Error, match="deeply"):
        world.add_group(exits=endless)


def test_a_controller_says_how_to_change_it(world):
    hero = world.add_character((0, 0, 12, 14), controller=rs.Platformer(run_speed=90))
    with pytest.raises(AttributeError, match="replace"):
        hero.controller.run_speed = 1
    hero.controller = hero.controller.replace(air_jumps=2)
    assert hero.controller == rs.Platformer(run_speed=90, air_jumps=2)
    assert hero.controller_in_effect.jump_height == 49


def one_of_everything():
    world = rs.World(gravity=(0, 900), threads=1)
    ball, box = world.add_particle((5, 5)), rs.Box(0, 0, 20, 20)
    return [
        *(world, ball, box, world.particles, world.add_tiles(["..", "##"]), world.add_solid(box)),
        *(world.add_water(box), world.add_character(box), world.add_emitter((0, 0))),
        *(world.add_spring(ball, (0, 0), 9), world.add_blob((0, 0)), world.add_region(box)),
        *(world.add_attractor((9, 9)), world.add_group(), world.add_flock([(0, 0)])),
        *(world.add_agent((50, 50)), world.snapshot(), world.step(), rs.Camera((9, 9))),
        *(rs.Matrix([[0, 1]]), rs.SparseGrid((9, 9)), rs.GridWalker((0, 0)), rs.Trail(ball, 9)),
        *(rs.FieldMap(box, (4, 4)), rs.Census(box), rs.FlowMeter((0, 0), (1, 1))),
        rs.load_level("a.txt", read=lambda _: b".P\n##"),
    ]


NUMBERS = [0, 1, -1, 3, 0.5, 1e-30, 3e38, -(2**31), 2**70, math.nan, math.inf]
JUNK = [None, "", "stop", b"x", {}, [], [[]], [(0, 0), (9, 0), (0, 9)], {"seek": 1}, object()]


@pytest.mark.parametrize("seed", range(20))
def test_no_call_panics_whatever_it_is_given(seed):
    dice, things = random.Random(seed), one_of_everything()
    classes = [getattr(rs, name) for name in dir(rs._ressort) if name in rs.__all__]

    def anything():
        if dice.random() < 0.5:
            return tuple(dice.choices(NUMBERS, k=dice.choice([2, 2, 4])))
        return dice.choice(dice.choice([NUMBERS, NUMBERS, JUNK, things]))

    for _ in range(4000):
        thing = dice.choice([*things, *[things[0]] * 9])
        name = dice.choice([it for it in dir(thing) if it[0] != "_" or "etitem" in it])
        try:
            member = dice.choice(classes) if dice.random() < 0.1 else getattr(thing, name)
            if inspect.isroutine(member) or inspect.isclass(member):
                repr(member(*(anything() for _ in range(dice.randrange(5)))))
            else:
                setattr(thing, name, anything())
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError, OSError):
            pass
        except RuntimeWarning:  # NumPy's, on a number too large for an array
            pass
    assert things[0].step() is not None
