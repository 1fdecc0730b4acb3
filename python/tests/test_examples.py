"""Every example is played with scripted keys, and has the outcome that it is there to show."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import ressort as rs
from ressort import examples


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=50).stdout


def test_the_list_names_every_example_in_order():
    listed = re.findall(r"^(\w+)  +\S", python("-m", "ressort.examples"), re.MULTILINE)
    files = {path.stem for path in Path(examples.__file__).parent.glob("[a-z]*.py")}
    assert listed == list(examples.NAMES)
    assert set(listed) == files


def test_an_example_runs_by_name_on_the_real_clock():
    assert "Error" not in python("-m", "ressort.examples", "platformer", "--seconds", "0.3")


def test_projectile_lands_where_the_formula_says(play):
    game = play("projectile", 300, {1: ["+down"], 16: ["-down"], 20: ["+space", "-space"]})
    assert game.angle == approx(45)
    assert game.reach == approx(20**2 / 9.81, rel=0.005)


def test_slingshot_shows_the_arc(play):
    game = play("slingshot", 30, {10: [("+", 1, (54, 345))]})
    assert game.crown.position[1] == approx(255, abs=2)
    assert game.window.screen.get_at((54, 345))[:3] == (255, 215, 0)


def test_slingshot_topples_the_tower(play):
    game = play("slingshot", 260, {10: [("+", 1, (54, 345))], 20: [("-", 1, (54, 345))]})
    assert game.crown.position[1] > 300


def test_platformer_takes_coins_over_the_pit_and_the_hill(play):
    game = play("platformer", 250, {0: ["+right"], 66: ["+space"], 90: ["-space"]})
    assert len(game.coins) == 4
    assert game.hero.position[0] > 500


def test_platformer_starts_again_after_the_spikes(play):
    game = play("platformer", 130, {0: ["+right"], 82: ["-right"]})
    assert game.hero.rect == approx((34, 194, 12, 14), abs=1)


def test_rooms_keep_the_door_shut_without_the_key(play):
    game = play("rooms", 90, {0: ["+up"]})
    assert (game.here, game.hero.rect[1]) == ((0, 0), 16)


def test_rooms_open_to_the_key(play):
    keys = {0: ["+right"], 190: ["-right", "+left"], 380: ["-left", "+up"], 500: ["-up"]}
    game = play("rooms", 505, keys)
    assert game.here == (0, -1)
    assert game.bag == [game.KEY, game.GOLD, game.GOLD]


def test_spring_has_the_period_of_its_new_stiffness(play):
    game = play("spring", 330, {0: ["+up"], 60: ["-up"]})
    assert game.spring.stiffness == approx(120)
    assert game.period == approx(game.theory, rel=0.02)


def test_spring_is_dragged_and_let_go(play):
    game = play("spring", 40, {0: [("+", 1, (300, 340))], 5: [("+", 3, (150, 200))]})
    assert game.bob.position == approx((150, 200), abs=10)


def test_blob_crosses_the_bridge_and_scatters_the_crates(play):
    game = play("blob", 215, {0: ["+right"]})
    assert game.blob.position[0] > 540
    assert game.crates[0].position[0] > 630


def test_planets_keep_their_circles_and_the_ship_leaves_its_own(play):
    game = play("planets", 420, {0: ["+up"], 30: ["-up"], 400: ["+f"]})
    assert np.hypot(*game.planet.position) == approx(64, rel=0.01)
    assert np.hypot(*game.belt.positions.T) == approx(game.distances[:, 0], rel=0.01)
    assert np.hypot(*game.ship.position) > 150


def test_water_floats_crates_by_their_density(play):
    game = play("water", 500, {440: ["+right"], 452: ["+space"], 492: ["-right", "-space"]})
    under = [(crate.rect[1] + 28 - 120) / 28 for crate in game.crates]
    assert under[:3] == approx([0.2, 0.5, 0.8], abs=0.03)
    assert game.crates[3].on_floor
    assert game.pool in game.hero.zones
    assert len(game.world.particles) > 0


@pytest.mark.parametrize("frames", [300, 1500])
def test_crossing_groups_pass_without_touching(play, frames):
    game = play("crossing", frames)
    places = game.world.agents.positions
    gaps = np.linalg.norm(places - places[:, None], axis=2) + 99 * np.eye(len(places))
    assert gaps.min() > 11.9
    if frames == 1500:
        assert game.blues.positions[:, 0].max() < 380 < 420 < game.pinks.positions[:, 0].min()


def test_flock_lines_up_and_shuns_the_hawk(play):
    game = play("flock", 600)
    near = np.hypot(*(game.birds.positions - game.hawk.position).T) < 30
    assert game.order > 0.4
    assert not near.any()


def test_flock_is_a_swarm_without_alignment(play):
    assert play("flock", 300, {0: ["+1"]}).order < 0.2


def test_sweep_finds_wider_doors_quicker():
    times = [float(it) for it in re.findall(r"([\d.]+) s", python("-m", "ressort.examples.sweep"))]
    assert len(times) == 5
    assert times == sorted(times, reverse=True)
    assert times[0] > 2 * times[-1]


def test_the_example_level_is_read_with_no_guess():
    level = rs.load_level(Path(examples.__file__).with_name("hills.tmx"))
    assert level.warnings == []
    assert all(tile.image.is_file() for tile in level.layer("Ground").tiles)
