"""The painters put the draw list on the right pixels, and pygame is not needed without them."""

import math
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


def inked(world):
    """The area that white shapes cover, to a share of a pixel."""
    return pygame.surfarray.array_red(painted(world)).sum() / 255


@pytest.mark.parametrize("radius", [1.5, 3, 5.9, 6.1, 17.3, 45])
def test_a_disc_has_its_area(radius):
    world = rs.World()
    world.add_particle((50.3, 49.8), radius=radius, color="white")
    assert inked(world) == pytest.approx(math.pi * radius**2, rel=0.01, abs=1)


@pytest.mark.parametrize("end", [(90, 20), (20, 90), (80, 80), (70, 35), (5, 75)])
def test_a_line_is_a_pixel_wide_whichever_way_it_goes(end):
    world = rs.World()
    world.add_solid(rs.Segment((20, 20), end), color="white")
    assert inked(world) == pytest.approx(math.dist((20, 20), end), rel=0.02)


def test_a_concave_polygon_takes_the_pixels_whose_middles_it_holds():
    shape = rs.Polygon([(-20, 5.2), (90.3, 9), (40, 44.4), (130, 120), (10.1, 80), (30, 40)])
    world = rs.World()
    world.add_solid(shape, color=RED)
    inside = [[shape.contains((x + 0.49, y + 0.49)) for y in range(100)] for x in range(100)]
    assert ((pygame.surfarray.array_red(painted(world)) > 0) != inside).sum() < 6


@pytest.mark.parametrize("depth", [16, 24, 32])
def test_any_surface_is_painted_within_its_clip(depth):
    world, whole = rs.World(), pygame.Surface((120, 120), depth=depth)
    world.add_solid((10, 20, 50, 50), color=RED)
    screen = whole.subsurface((7, 7, 100, 100))
    screen.set_clip((30, 5, 99, 40))
    rs.pygame.draw(screen, world, background=None)
    columns, rows = pygame.surfarray.array_red(whole).nonzero()
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (37, 66, 27, 51)
    assert not whole.get_locked()


def test_a_clear_surface_takes_a_clear_colour_as_it_is():
    world, screen = rs.World(), pygame.Surface((20, 20), pygame.SRCALPHA)
    world.add_zone((0, 0, 10, 10), color=(200, 100, 0, 128))
    rs.pygame.draw(screen, world, background=None)
    assert tuple(screen.get_at((5, 5))) == pytest.approx((200, 100, 0, 128), abs=2)
    assert screen.get_at((15, 15)).a == 0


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
