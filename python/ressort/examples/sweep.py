"""The time to leave a room by doors of several widths, on a pool of processes.

A world pickles with its views, so it goes to `concurrent.futures`, Dask or Ray as it is.
"""

from concurrent.futures import ProcessPoolExecutor
from copy import copy
from functools import partial

import ressort as rs


def full_room() -> rs.World:
    """Sixty people, in metres, in a room whose east wall is yet to be built."""
    world = rs.World()
    world.add_solid(rs.Chain([(6, 0), (0, 0), (0, 6), (6, 6)]))
    leaving = world.add_group(exits=[(7, 0, 1, 6)], remove_on_arrival=True)
    places = [(0.6 + 0.7 * column, 0.5 + 0.55 * row) for column in range(6) for row in range(10)]
    world.add_agents(places, pedestrian=True, group=leaving)
    return world


def seconds_to_leave(world: rs.World, door: float) -> float:
    """Runs in another process. It copies the world, which tasks on one Dask worker may share."""
    world = copy(world)
    world.add_solid(rs.Box(6, 0, 0.2, 3 - door / 2))
    world.add_solid(rs.Box(6, 3 + door / 2, 0.2, 3 - door / 2))
    while world.agents and world.time < 300:
        world.step(6)
    return world.time


if __name__ == "__main__":
    doors = [0.8, 1.0, 1.2, 1.6, 2.0]
    with ProcessPoolExecutor() as pool:
        times = pool.map(partial(seconds_to_leave, full_room()), doors)
        for door, seconds in zip(doors, times, strict=True):
            print(f"a door of {door:.1f} m: {seconds:4.1f} s")
