"""Reading 10,000 positions and 1,000 outlines into Python, as a frame's drawing would.

An outline is that of a blob of 24 particles, which in pymunk is a ring of 24 bodies. One variant
reads the centres of those; the other their surface, which lies a particle's radius further out.
"""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

import numpy as np
import pymunk
import pymunk.batch
from harness import OURS, Report, Row, Variant, WrongAnswerError, timed
from numpy.typing import NDArray

import ressort as rs

LOOSE, BLOBS, POINTS = 10_000, 1_000, 24
RADIUS = 1.0

#: The loose positions, and the outlines, of shape (BLOBS, POINTS, 2).
Reading = tuple[NDArray[Any], NDArray[Any]]


def split(positions: NDArray[Any]) -> Reading:
    return positions[:LOOSE], positions[LOOSE:].reshape(BLOBS, POINTS, 2)


def surface(reading: Reading) -> Reading:
    """Moves each edge out by the radius. Complex numbers are NumPy's fastest way to do so."""
    loose, rings = reading
    corners = rings.view(np.complex128)[..., 0]
    edges = np.roll(corners, -1, axis=1) - corners
    edges /= np.abs(edges)
    sums = edges + np.roll(edges, 1, axis=1)
    moved = corners + -2j * RADIUS / sums.conj()
    return loose, moved[..., None].view(np.float64)


def variant(name: str, readers: dict[str, Callable[[], Reading]]) -> Variant:
    def judge() -> str:
        own, *others = (np.concatenate(read(), axis=None) for read in readers.values())
        error = max(np.abs(other - own).max() for other in others)
        if error > 0.01:
            raise WrongAnswerError(f"the points differ by {error}")
        return "the same points"

    count = LOOSE + BLOBS * POINTS
    repeats = [200, 20, 1]
    rows = [
        Row(contender, count, timed(count, read, times))
        for (contender, read), times in zip(readers.items(), repeats, strict=True)
    ]
    return Variant(name, rows, judge)


def report(settings: Namespace) -> Report:
    rng = np.random.default_rng(settings.seed)
    world = rs.World(threads=1)
    loose = world.add_particles(rng.uniform(0, 4000, (LOOSE, 2)), radius=RADIUS, solid=False)
    for centre in rng.uniform(0, 4000, (BLOBS, 2)):
        world.add_blob(centre, radius=16, points=POINTS, matter={"radius": RADIUS})

    space, buffer = pymunk.Space(), pymunk.batch.Buffer()
    bodies = [pymunk.Body(1, 1) for _ in world.particles]
    for body, position in zip(bodies, world.particles.positions.tolist(), strict=True):
        body.position = position
    space.add(*bodies)

    def batch() -> Reading:
        buffer.clear()
        pymunk.batch.get_space_bodies(space, pymunk.batch.BodyFields.POSITION, buffer)
        return split(np.frombuffer(buffer.float_buf()).reshape(-1, 2))

    def loop() -> Reading:
        return split(np.fromiter((xy for it in bodies for xy in it.position), float).reshape(-1, 2))

    peers = {f"pymunk {pymunk.version} batch": batch, f"pymunk {pymunk.version} loop": loop}
    centres = {OURS: lambda: split(world.particles.positions), **peers}
    surfaces = {OURS: lambda: (loose.positions, world.outlines()[0].reshape(BLOBS, POINTS, 2))}
    surfaces |= {name: lambda read=read: surface(read()) for name, read in peers.items()}
    variants = [variant("centres", centres), variant("surfaces", surfaces)]
    about = "10,000 positions and 1,000 outlines of 24 points, read into NumPy"
    return Report("python-read", about, "point", 10, settings.seed, variants)
