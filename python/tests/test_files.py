"""Levels and scenes."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import pytest

import ressort as rs

HILLS = Path(rs.__file__).parent / "examples/hills.tmx"


def test_a_level_shows_its_layers_tiles_and_objects():
    level = rs.load_level(HILLS)
    assert (level.format, level.bounds, level.spawn) == ("tmx", (0, 0, 960, 256), (34, 194))
    assert [layer.name for layer in level.layers] == ["Ground", "Start", "Coins"]
    spikes = level.layer("Ground").tile_at((180, 230))
    assert (spikes.meaning, spikes.type_name) == (rs.Meaning.HAZARD, "spikes")
    assert (spikes.image.name, spikes.source) == ("hills.png", (48, 0, 16, 16))
    assert {it.shape.radius for it in level.objects if it.type_name == "coin"} == {4}
    with pytest.raises(rs.Error, match="there are Ground, Start, Coins"):
        level.layer("ground floor")


def test_a_level_is_edited_and_taken_out_again():
    world = rs.World()
    added = world.add_level(pickle.loads(pickle.dumps(rs.load_level(HILLS, tile_size=1))))
    added.tile_map("Ground")[5, 5] = rs.Meaning.SOLID
    assert world.cast_ray((2, 5.5), (9, 5.5)).distance == 3
    added.remove()
    assert world.bounds is None


@pytest.mark.parametrize(
    "objects",
    ["", '<objectgroup><object name="player" x="24" y="32"><point/></object></objectgroup>'],
)
def test_the_spawn_is_free_when_it_is_a_point_on_the_floor_or_missing(objects):
    tmx = f"""<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="a" tilewidth="16" tileheight="16"/>
        <layer name="Walls" width="3" height="3"><data encoding="csv">0,0,0,0,0,0,1,1,1</data>
        </layer>
        {objects}</map>"""
    level = rs.load_level("a.tmx", read=lambda _: tmx.encode())
    world = rs.World(gravity=(0, 900))
    world.add_level(level)
    assert world.query_shape(rs.Box(*level.spawn, 12, 14)) == []


def test_a_bad_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.tmx"):
        rs.load_level(tmp_path / "nowhere.tmx")
    (tmp_path / "bad.tmx").write_text("<map")
    with pytest.raises(rs.FileError, match=r"bad\.tmx"):
        rs.load_level(tmp_path / "bad.tmx")
    with pytest.raises(rs.FileError, match="Rocks"):
        rs.load_level(HILLS, solid="Rocks")


@pytest.mark.parametrize("source", ["platformer", "dungeon", "slingshot", "pool", "seek", HILLS])
def test_a_scene_has_the_hash_that_the_command_line_gives(source):
    command = [os.environ["RESSORT_COMMAND"], "run", source, "--json"]
    run = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    scene = rs.Scene(source)
    scene.step(scene.steps // 2)
    scene = pickle.loads(pickle.dumps(scene))
    scene.step(scene.steps - scene.ticks)
    assert (scene.ticks, f"{scene.state_hash():016x}") == (run["steps"], run["hash"])


def test_a_scene_is_played_recorded_and_played_back(tmp_path):
    scene = rs.Scene("platformer")
    scene.start_recording()
    slider, start = scene.sliders[0], scene.snapshot()
    scene.set_slider(slider["label"], slider["range"]["end"])
    scene.input(x=1, jump=True)
    for _ in range(50):
        scene.advance(1 / 50)
    (tmp_path / "run.csv").write_text(scene.recording)

    replay = rs.Scene("platformer", inputs=tmp_path / "run.csv")
    replay.step(scene.ticks)
    assert replay.state_hash() == scene.state_hash()
    replay.load_state(rs.Scene("platformer").save_state())
    scene.restore(start)
    assert scene.player.position == replay.player.position
    assert scene.find(scene.name_of(scene.player)) is scene.player
    scene.replay_to(60)
    replay.step(60)
    assert scene.state_hash() == replay.state_hash()
    with pytest.raises(rs.Error, match="only that scene"):
        rs.Scene("pool").restore(start)


def test_files_in_memory_are_read_and_pickled():
    files = {"mine.toml": rs.Scene.built_in_text("pool").encode(), "a.txt": b"P.\n##"}
    scene = rs.Scene("mine.toml", read=lambda path: files[path.name])
    level = rs.load_level("a.txt", read=lambda path: files[path.name], tile_size=2)
    scene.input(x=1, pointer=(3, 4))
    twin, level = pickle.loads(pickle.dumps((scene, level)))
    assert repr(scene.step(90)) == repr(twin.step(90))
    assert (twin.state_hash(), level.bounds) == (scene.state_hash(), (0, 0, 4, 4))
    with pytest.raises(KeyError):
        rs.load_level("b.txt", read=lambda path: files[path.name])


def test_a_pickle_holds_the_files_of_its_level_or_scene(tmp_path, monkeypatch):
    (tmp_path / "maps").mkdir()
    files = {
        "maps/a.tsx": '<tileset name="a" tilewidth="16" tileheight="16"/>',
        "maps/a.tmx": """<map orientation="orthogonal" width="3" height="3" tilewidth="16"
            tileheight="16"><tileset firstgid="1" source="a.tsx"/>
            <layer name="Walls" width="3" height="3"><data encoding="csv">0,0,0,0,0,0,1,1,1</data>
            </layer></map>""",
        "mine.toml": 'format = 1\n[level]\nfile = "maps/a.tmx"\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    scenes = [rs.Scene("./mine.toml"), rs.Scene(tmp_path / "maps/a.tmx")]
    level = rs.load_level("maps/../maps/a.tmx")
    rs.Scene(tmp_path / "mine.toml").restore(scenes[0].snapshot())
    for name in files:
        (tmp_path / name).unlink()
    level, twins = pickle.loads(pickle.dumps((level, scenes)))
    assert level.count_cells(rs.Meaning.SOLID) == 3
    assert [it.state_hash() for it in twins] == [it.state_hash() for it in scenes]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_scene_in_a_linked_folder_finds_its_level(tmp_path):
    (tmp_path / "game/scenes").mkdir(parents=True)
    (tmp_path / "game/a.txt").write_text("P.\n##")
    (tmp_path / "game/scenes/a.toml").write_text('format = 1\n[level]\nfile = "../a.txt"\n')
    (tmp_path / "link").symlink_to(tmp_path / "game/scenes")
    scene = rs.Scene(tmp_path / "link/a.toml")
    assert pickle.loads(pickle.dumps(scene)).state_hash() == scene.state_hash()


@pytest.mark.parametrize("run", [rs.Scene.step, lambda scene: scene.advance(1.01 / 60)])
def test_a_tap_given_to_a_scene_counts(run):
    scene = rs.Scene("platformer")
    scene.input()
    scene.step(60)
    scene.input(jump=True)
    scene.input(jump=False)
    assert rs.Jumped(scene.player) in run(scene)


def test_a_spike_with_a_shape_reports_a_plain_hazard():
    level = rs.load_level(Path(rs.__file__).parent / "examples/hills.tmx")
    world = rs.World()
    tiles = world.add_level(level).tile_map("Ground")
    spike = next(it for it in level.layer("Ground").tiles if it.meaning == rs.Meaning.HAZARD)
    assert tiles.kind(tiles[spike.cell])["shapes"]
    world.add_character(spike.rect)
    assert [it.tag for it in world.step() if isinstance(it, rs.Entered)] == [rs.Meaning.HAZARD]


def test_level_options_are_refused_for_a_scene_that_is_read_from_memory():
    with pytest.raises(rs.FileError, match="level options"):
        rs.Scene("a.toml", read=lambda _: b"format = 1", tile_size=8)
