"""Reasons for an agent to move, and a flock's reactions.

Each is a plain dict, much as a scene file would write it. An agent steers toward the mean of the
velocities that its behaviours ask for, by their `weight`. None finds a way round a wall, as a goal
does.

>>> world = rs.World()
>>> fox = world.add_agent((0, 0), behaviours=[rs.wander()])
>>> hen = world.add_agent((30, 0), behaviours=[rs.flee(fox, radius=90), rs.wander(weight=0.3)])
>>> hen.behaviours[0]["flee"]["from"] is fox
True
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ._spelling import spell_checked

if TYPE_CHECKING:
    from ._ressort import Flock
    from ._types import Behaviour, Point, Points, Target


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    """What is left out takes the engine's default."""
    return {name: value for name, value in fields.items() if value is not None}


@spell_checked
def accelerate(target: Target, *, weight: float | None = None) -> Behaviour:
    """Accelerates straight at the target, and so overshoots."""
    return {"accelerate": target} | _given({"weight": weight})


@spell_checked
def seek(target: Target, *, weight: float | None = None) -> Behaviour:
    """Heads for the target at full speed."""
    return {"seek": target} | _given({"weight": weight})


@spell_checked
def arrive(target: Target, *, weight: float | None = None) -> Behaviour:
    """Heads for the target, and brakes so as to stop on it."""
    return {"arrive": target} | _given({"weight": weight})


@spell_checked
def pursue(target: Target, *, weight: float | None = None) -> Behaviour:
    """Heads for where the target is going to be."""
    return {"pursue": target} | _given({"weight": weight})


@spell_checked
def flee(
    target: Target | Flock, radius: float | None = None, *, weight: float | None = None
) -> Behaviour:
    """Heads away from the target while it is within `radius`. It is also a flock's reaction."""
    return _given({"flee": _given({"from": target, "radius": radius}), "weight": weight})


@spell_checked
def evade(target: Target, radius: float | None = None, *, weight: float | None = None) -> Behaviour:
    """Heads away from where the target is going to be, while it is within `radius`."""
    return _given({"evade": _given({"from": target, "radius": radius}), "weight": weight})


@spell_checked
def chase(target: Target | Flock, radius: float, *, weight: float | None = None) -> Behaviour:
    """A flock's reaction: its boids head for the target while it is within `radius`."""
    return _given({"chase": {"subject": target, "radius": radius}, "weight": weight})


@spell_checked
def cruise(direction: Point, *, weight: float | None = None) -> Behaviour:
    """Keeps going in this direction at full speed."""
    return {"cruise": direction} | _given({"weight": weight})


@spell_checked
def wander(seed: int | None = None, *, weight: float | None = None) -> Behaviour:
    """Roams, turning smoothly at random."""
    return _given({"wander": _given({"seed": seed}), "weight": weight})


@spell_checked
def follow_path(
    points: Points, *, looped: bool | None = None, weight: float | None = None
) -> Behaviour:
    """Goes to each point in turn, rounding the corners."""
    return _given({"follow_path": _given({"points": points, "looped": looped}), "weight": weight})


@spell_checked
def follow(
    leader: Target, offset: Point | None = None, *, weight: float | None = None
) -> Behaviour:
    """Keeps a place beside a leader. The offset's x is along the way that the leader moves."""
    return _given({"follow": _given({"leader": leader, "offset": offset}), "weight": weight})


@spell_checked
def avoid_obstacles(seconds: float, *, weight: float | None = None) -> Behaviour:
    """Turns aside from the terrain that it would reach in so many seconds."""
    return _given({"avoid_obstacles": {"seconds": seconds}, "weight": weight})


@spell_checked
def separate(radius: float, *, weight: float | None = None) -> Behaviour:
    """Moves away from the agents and characters within `radius`."""
    return _given({"separate": {"radius": radius}, "weight": weight})
