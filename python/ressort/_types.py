"""Names for the types of arguments and results."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._ressort import Body, Character, Link, Particle, Shape, Solid, Zone
from ._results import Cell, RoomEdge, TileZone


class Numbers(Protocol):
    """A tuple, a list, an array, or one of pygame's vectors, rectangles and colours."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Any: ...


Point: TypeAlias = Numbers
Rect: TypeAlias = Numbers
Points: TypeAlias = Iterable[Point]
ShapeLike: TypeAlias = Shape | Rect
Color: TypeAlias = str | Numbers
Target: TypeAlias = Point | Body
Anchor: TypeAlias = Point | Particle | Solid | Character | tuple[Solid | Character, Point]
Behaviour: TypeAlias = dict[str, Any]
Behaviours: TypeAlias = Sequence[Behaviour]
Edge: TypeAlias = Literal["block", "wrap", "leave"]
Response: TypeAlias = Literal["slide", "stop", "cross", "bounce"]
Role: TypeAlias = Literal["empty", "solid", "one_way", "ladder", "zone"]
Side: TypeAlias = Literal["left", "right", "top", "bottom"]

Pair: TypeAlias = tuple[float, float]
Quad: TypeAlias = tuple[float, float, float, float]
Floats: TypeAlias = NDArray[np.float64]
Collider: TypeAlias = Cell | Solid | Character | Particle | Link | Zone | RoomEdge
AnyZone: TypeAlias = Zone | TileZone | Cell
