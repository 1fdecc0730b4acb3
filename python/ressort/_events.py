"""What happened in a step, as data for `match`.

The classes are not frozen, as a frozen one takes thrice as long to make.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._ressort import Attractor, Body, Character, Link, Particle, Solid
    from ._results import Contact
    from ._types import AnyZone, Collider, Pair, Side


class Event:
    """Something that happened to a `body`. Within a tick, events are grouped by body."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def body(self) -> Body: ...


@dataclass(slots=True, unsafe_hash=True)
class _OfBody(Event):
    body: Body


@dataclass(slots=True, unsafe_hash=True)
class _OfCharacter(Event):
    body: Character


@dataclass(slots=True, unsafe_hash=True)
class _OfParticle(Event):
    body: Particle


@dataclass(slots=True, unsafe_hash=True)
class Landed(_OfCharacter):
    """A character that was in the air came down on a floor, with this speed into it."""

    hit: Contact
    speed: float


@dataclass(slots=True, unsafe_hash=True)
class Hit(_OfCharacter):
    """A character bounced off something, crossed it, or met it on a side that was free."""

    hit: Contact
    speed: float


@dataclass(slots=True, unsafe_hash=True)
class Jumped(_OfCharacter):
    """A platformer jumped: from the floor, a wall, a ladder or the air."""


@dataclass(slots=True, unsafe_hash=True)
class Dashed(_OfCharacter):
    """A platformer began a dash."""


@dataclass(slots=True, unsafe_hash=True)
class Crushed(_OfCharacter):
    """A moving solid pressed a character against something, and now overlaps it."""

    by: Solid
    against: Collider


@dataclass(slots=True, unsafe_hash=True)
class Embedded(_OfCharacter):
    """A character is inside something, too deep to be moved out."""


@dataclass(slots=True, unsafe_hash=True)
class LeftRoom(_OfCharacter):
    """A character's centre passed a side of the room."""

    side: Side


@dataclass(slots=True, unsafe_hash=True)
class Impact(_OfParticle):
    """A particle with `report_impacts` struck something, with this speed into it."""

    hit: Contact
    speed: float


@dataclass(slots=True, unsafe_hash=True)
class Broke(_OfParticle):
    """A link that was tied to this particle was strained past its `strength`, and is gone."""

    link: Link
    point: Pair


@dataclass(slots=True, unsafe_hash=True)
class Merged(_OfParticle):
    """A particle became part of another, and is gone."""

    into: Particle


@dataclass(slots=True, unsafe_hash=True)
class Crashed(_OfBody):
    """A body came within an attractor's radius."""

    attractor: Attractor
    point: Pair
    speed: float


@dataclass(slots=True, unsafe_hash=True)
class SetAside(_OfBody):
    """A body flew out of the range that can be simulated, and is held until it is teleported."""


@dataclass(slots=True, unsafe_hash=True)
class Arrived(_OfBody):
    """An agent reached its goal."""


@dataclass(slots=True, unsafe_hash=True)
class Stuck(_OfBody):
    """An agent has made no headway toward its goal for some time."""


@dataclass(slots=True, unsafe_hash=True)
class Unreachable(_OfBody):
    """There is no way from an agent to its goal."""


@dataclass(slots=True, unsafe_hash=True)
class Entered(_OfBody):
    """A body began to overlap a zone. For tiles, `tag` is their value and `cell` the way in."""

    zone: AnyZone
    tag: int
    cell: tuple[int, int] | None


@dataclass(slots=True, unsafe_hash=True)
class Exited(_OfBody):
    """A body ceased to overlap a zone, or one of the two was removed."""

    zone: AnyZone
    tag: int


@dataclass(slots=True, unsafe_hash=True)
class OtherEvent(_OfBody):
    """An event of the engine that has no class of its own, in words."""

    text: str
