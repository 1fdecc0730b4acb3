"""`movers` from Python: boxes that walk a tile map, turn at walls and jump now and then.

Each contender runs the same mind inside the timing, written out in its loop since a call would
cost as much as a move. Speeds are in pixels a tick.
"""

import subprocess
from argparse import Namespace
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import pygame
from harness import OURS, Report, Row, Variant, WrongAnswerError, timed
from numpy.typing import NDArray

import ressort as rs

TILE, COLUMNS, ROWS, STOREY = 16, 512, 128, 10
WIDTH, HEIGHT = 12, 14
GRAVITY, JUMP, FALL = 900 / 60**2, 300 / 60, 480 / 60
COUNT = 10_000
#: Enough for all to have landed and jumped before the timing starts.
WARM_UP_TICKS = 90


def level(rng: np.random.Generator) -> NDArray[np.bool_]:
    """Storeys of floors, blocks and ledges, 20% solid, with a wall all round."""
    solid = np.ones((ROWS, COLUMNS), bool)
    solid[1:-1, 1:-1] = False
    floors = range(ROWS - 1, STOREY - 2, -STOREY)
    for floor in floors:
        column = 0
        while column < COLUMNS:
            run = rng.integers(8, 40)
            solid[floor, column : column + run] = True
            column += run + rng.integers(2, 7)
    while solid.mean() < 0.2:
        column, floor = rng.integers(COLUMNS), rng.choice(floors)
        if rng.random() < 0.6:
            solid[floor - rng.integers(1, 5) : floor, column : column + rng.integers(1, 6)] = True
        else:
            solid[floor - rng.integers(3, 7), column : column + rng.integers(3, 9)] = True
    return solid


@dataclass(slots=True)
class Walker:
    body: Any
    vx: float
    vy: float
    #: Ticks from one jump until it wants the next, and the tick of that.
    patience: int
    due: int


def walkers(solid: NDArray[np.bool_], count: int, seed: int) -> list[Walker]:
    """Walkers in empty cells, each with its box for a body. They may overlap each other."""
    rng = np.random.default_rng(seed)
    cells = rng.choice(np.argwhere(~solid), count)[:, ::-1]
    corners = TILE * cells + rng.integers((TILE - WIDTH + 1, TILE - HEIGHT + 1), size=(count, 2))
    speeds = rng.uniform(1, 3, count) * rng.choice((-1, 1), count)
    patiences = rng.integers(45, 120, count)
    columns = (corners, speeds, patiences, rng.integers(patiences))
    return [
        Walker((*corner, WIDTH, HEIGHT), speed, 0.0, patience, due)
        for corner, speed, patience, due in zip(*(it.tolist() for it in columns), strict=True)
    ]


class Ours:
    def __init__(self, solid: NDArray[np.bool_], walkers: list[Walker]) -> None:
        self.world = rs.World(gravity=(0, 900), threads=1)
        self.world.add_tiles(solid, TILE)
        self.walkers, self.ticks = walkers, 0
        for walker in walkers:
            walker.body = self.world.add_character(walker.body, max_fall_speed=60 * FALL)

    def tick(self) -> None:
        now = self.ticks = self.ticks + 1
        for walker in self.walkers:
            vy = walker.vy + GRAVITY if walker.vy < FALL else FALL
            body = walker.body
            body.move((walker.vx, vy))
            if body.on_wall:
                walker.vx = -walker.vx
            if vy > 0 and body.on_floor:
                vy = 0.0
                if now >= walker.due:
                    vy, walker.due = -JUMP, now + walker.patience
            elif vy < 0 and body.on_ceiling:
                vy = 0.0
            walker.vy = vy

    def rects(self) -> NDArray[np.float64]:
        return self.world.characters.rects


class Rects:
    """The usual way: move along x, back out of the tiles under the box, and then the same for y."""

    def __init__(self, solid: NDArray[np.bool_], walkers: list[Walker]) -> None:
        self.tiles = [
            [
                pygame.FRect(TILE * x, TILE * y, TILE, TILE) if it else None
                for x, it in enumerate(row)
            ]
            for y, row in enumerate(solid.tolist())
        ]
        self.walkers, self.ticks = walkers, 0
        for walker in walkers:
            walker.body = pygame.FRect(walker.body)

    def struck(self, rect: pygame.FRect) -> pygame.FRect | None:
        first, last = int(rect.left) // TILE, int(rect.right) // TILE + 1
        for row in self.tiles[int(rect.top) // TILE : int(rect.bottom) // TILE + 1]:
            for tile in row[first:last]:
                if tile is not None and rect.colliderect(tile):
                    return tile
        return None

    def tick(self) -> None:
        now = self.ticks = self.ticks + 1
        struck = self.struck
        for walker in self.walkers:
            vy = walker.vy + GRAVITY if walker.vy < FALL else FALL
            rect = walker.body
            rect.x += walker.vx
            if tile := struck(rect):
                if walker.vx > 0:
                    rect.right = tile.left
                else:
                    rect.left = tile.right
                walker.vx = -walker.vx
            rect.y += vy
            if tile := struck(rect):
                if vy > 0:
                    rect.bottom, vy = tile.top, 0.0
                    if now >= walker.due:
                        vy, walker.due = -JUMP, now + walker.patience
                else:
                    rect.top, vy = tile.bottom, 0.0
            walker.vy = vy

    def rects(self) -> NDArray[np.float64]:
        return np.array([tuple(walker.body) for walker in self.walkers], np.float64)


def audit(solid: NDArray[np.bool_], contender: Ours | Rects) -> NDArray[np.float64]:
    """Walks on, refuses any box in a tile, and gives the mean move along each axis."""
    moves = []
    for _ in range(20):
        before = contender.rects()
        contender.tick()
        x, y, width, height = contender.rects().T
        moves.append(np.abs(np.array([x, y]).T - before[:, :2]).mean(axis=0))
        for across in (x + 0.01, x + width - 0.01):
            for down in (y + 0.01, y + height - 0.01):
                if solid[(down // TILE).astype(int), (across // TILE).astype(int)].any():
                    raise WrongAnswerError(f"a box of {type(contender).__name__} is in a tile")
    return np.asarray(np.mean(moves, axis=0), np.float64)


def warm(contender: Ours | Rects, name: str) -> Row:
    for _ in range(WARM_UP_TICKS):
        contender.tick()
    count = len(contender.walkers)
    return Row(name, count, timed(count, contender.tick, max(1, 3 * COUNT // count)))


def one_step(ours: Ours, rust: str) -> Variant:
    """The walkers as they are now, stepped from Python and from a Rust program."""
    ticks, hashes = 20, {}
    ours.world.characters.velocities = [(60 * it.vx, 60 * it.vy) for it in ours.walkers]
    saved = ours.world.snapshot().to_bytes()
    snapshot, world = rs.Snapshot(saved), rs.World(threads=1)

    def from_python() -> float:
        for _ in range(2):
            world.restore(snapshot)
            world.step()
            nanoseconds = timed(COUNT, world.step, ticks)()
        hashes["Python"] = world.state_hash()
        return nanoseconds

    def from_rust() -> float:
        output = subprocess.run([rust, str(ticks)], input=saved, capture_output=True, check=True)
        nanoseconds, hashes["Rust"] = map(int, output.stdout.split())
        return nanoseconds / (COUNT * ticks)

    def judge() -> str:
        if hashes["Python"] != hashes["Rust"]:
            raise WrongAnswerError("the hashes differ")
        return "the same hash"

    rows = [Row(OURS, COUNT, from_python), Row("ressort from Rust", COUNT, from_rust)]
    return Variant("one step for all", rows, judge, goal=1 / 1.1)


def report(settings: Namespace) -> Report:
    solid = level(np.random.default_rng(settings.seed))
    sizes = [COUNT] if settings.quick else [COUNT, COUNT // 10, COUNT * 10]
    ours = [Ours(solid, walkers(solid, size, settings.seed)) for size in sizes]
    peer = Rects(solid, walkers(solid, COUNT, settings.seed))
    rows = [warm(it, OURS) for it in ours]
    rows.append(warm(peer, f"pygame-ce {version('pygame-ce')} FRect"))

    def judge() -> str:
        own, peers = audit(solid, ours[0]), audit(solid, peer)
        words = "a move goes {:.2f} px across, {:.2f} up or down (peer: {:.2f}, {:.2f})"
        if (own < 0.8 * peers).any():
            raise WrongAnswerError("too little movement: " + words.format(*own, *peers))
        return "no sinking; " + words.format(*own, *peers)

    variants = [Variant("one call a move", rows, judge), one_step(ours[0], settings.rust)]
    about = "12×14 boxes that walk and jump on a 512×128 tile map, from Python"
    return Report("python-move", about, "move", 4, settings.seed, variants)
