"""The painters put the draw list on the right pixels, and pygame is not needed without them."""

import subprocess
import sys
from xml.etree import ElementTree

import pygame
import pytest

import ressort as rs

RED = (255, 0, 0)


def painted(world, camera=None):
    screen = pygame.Surface((100, 100))
    rs.pygame.draw(screen, world, camera, background="black")
    return screen


def red_area(screen):
    (area,) = pygame.mask.from_threshold(screen, RED, (128, 1, 1)).get_bounding_rects()
    return area


@pytest.mark.parametrize(
    "shape",
    [
        rs.Box(10, 20, 20, 20),
        rs.Circle((20, 30), 10),
        rs.Polygon([(10, 20), (30, 20), (30, 40), (10, 40)]),
    ],
)
def test_a_shape_covers_its_own_pixels(shape):
    world = rs.World()
    world.add_solid(shape, color=RED)
    assert red_area(painted(world)) == (10, 20, 20, 20)
    assert red_area(painted(world, rs.Camera((100, 100), y_up=True))) == (60, 10, 20, 20)
    close = rs.Camera((100, 100), centre=(20, 30), zoom=1e5)
    assert red_area(painted(world, close)) == (0, 0, 100, 100)


@pytest.mark.parametrize(
    "shape", [rs.Box(-9, -9, 99, 99), rs.Circle((9, 9), 9), rs.Circle((0, 0), 99).scaled((1, 2))]
)
def test_a_clear_colour_is_blended(shape):
    world = rs.World()
    world.add_zone(shape, color=(200, 0, 0, 128))
    assert painted(world).get_at((9, 9)).r == pytest.approx(100, abs=2)


def test_tiles_have_no_seams_at_any_zoom():
    world = rs.World()
    world.add_tiles([[1, 2] * 20, [2, 1] * 20] * 20, kinds={1: {"color": RED}, 2: {"color": RED}})
    for zoom in (0.33, 0.5, 1.03125, 2.7):
        screen = painted(world, rs.Camera((100, 100), centre=(320.5, 320.25), zoom=zoom))
        assert pygame.mask.from_threshold(screen, RED, (1, 1, 1)).count() == 100 * 100


def test_a_tap_within_one_frame_is_seen(script):
    script(3, {1: ["+space", "-space"]})
    window, seen = rs.pygame.Window(rs.World()), []
    while window.next_frame():
        seen.append((window.held("space"), window.pressed(pygame.K_SPACE), window.held("a")))
        with pytest.raises(ValueError, match="spcae"):
            window.held("spcae")
    assert seen == [(False, False, False), (True, True, False), (False, False, False)]


@pytest.mark.parametrize("name", ["dungeon", "field", "pool", "flock"])
def test_a_scene_shows_itself_in_a_window_and_in_a_notebook(script, name):
    script(2)
    scene = rs.Scene(name)
    window = rs.pygame.Window(scene)
    while window.next_frame():
        window.advance()
        window.draw()
    assert pygame.transform.average_color(window.screen)[:3] != rs.BACKGROUND[:3]
    assert len(ElementTree.fromstring(scene._repr_svg_())) > 1


def test_an_empty_world_has_an_empty_picture():
    assert len(ElementTree.fromstring(rs.World()._repr_svg_())) == 1


def test_all_but_painting_works_without_pygame():
    program = """if True:
        import sys
        sys.modules["pygame"] = None
        from ressort import *
        import ressort as rs
        print(rs.Scene("platformer")._repr_svg_()[:4])
        rs.pygame"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "<svg\n"
    assert "pip install pygame-ce" in result.stderr
