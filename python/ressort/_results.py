"""What queries give back.

Those that come in numbers are not frozen, as a frozen one takes thrice as long to make.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._ressort import TileMap
    from ._types import Collider, Floats, Pair, Quad, Side


@dataclass(slots=True, unsafe_hash=True)
class Cell:
    """One cell of a tile map, as something that was hit or entered."""

    map: TileMap
    cell: tuple[int, int]

    @property
    def value(self) -> int:
        """What the cell holds now."""
        return self.map[self.cell]

    @property
    def rect(self) -> Quad:
        """The (x, y, width, height) that it covers."""
        return self.map.cell_rect(self.cell)

    @property
    def data(self) -> Any:
        """What its map carries."""
        return self.map.data


@dataclass(slots=True, unsafe_hash=True)
class TileZone:
    """All the cells of one value in a map, as one zone."""

    map: TileMap
    value: int

    @property
    def data(self) -> Any:
        """What its map carries."""
        return self.map.data


@dataclass(frozen=True, slots=True)
class RoomEdge:
    """A side of the room, as something that was hit."""

    @property
    def data(self) -> Any:
        """None, so that every collider has `data`."""
        return None


@dataclass(slots=True, unsafe_hash=True)
class Contact:
    """Where a move, a ray or a cast meets something. `normal` points out of that.

    Between two shapes, with no world, there is no `collider`.
    """

    point: Pair
    normal: Pair
    distance: float
    collider: Collider | None

    @property
    def cell(self) -> tuple[int, int] | None:
        """The column and row, if a tile was hit."""
        return self.collider.cell if isinstance(self.collider, Cell) else None


@dataclass(frozen=True, slots=True, eq=False)
class Contacts:
    """A row for each of many rays. One that hits nothing has its own end and length.

    `cells` is (-1, -1) where no tile was hit.
    """

    hit: NDArray[np.bool_]
    points: Floats
    normals: Floats
    distances: Floats
    cells: NDArray[np.int32]


@dataclass(slots=True, unsafe_hash=True)
class Penetration:
    """The shortest way out of a shape. `axes` has the shortest along x alone, and along y."""

    normal: Pair
    depth: float
    offset: Pair
    axes: Pair


@dataclass(frozen=True, slots=True)
class Energy:
    """The energy and momentum of some particles, and of the links between them."""

    total: float
    kinetic: float
    gravitational: float
    elastic: float
    momentum: Pair
    angular_momentum: float


@dataclass(slots=True, unsafe_hash=True)
class Way:
    """The point to go straight toward, and the length of the whole way to the goal."""

    aim: Pair
    distance: float


@dataclass(frozen=True, slots=True)
class Equilibrium:
    """A point at which a body at rest feels nothing."""

    position: Pair
    stable: bool


@dataclass(frozen=True, slots=True)
class GridObject:
    """A thing that covers a box of cells of a `SparseGrid`."""

    cell: tuple[int, int]
    size: tuple[int, int]
    value: int


@dataclass(slots=True, unsafe_hash=True)
class Found:
    """Something on a cell. On a `SparseGrid`, `object` is its number."""

    value: int
    cell: tuple[int, int]
    object: int | None


@dataclass(slots=True, unsafe_hash=True)
class GridStep:
    """What became of a walker's step. `found` blocked it, or is what it now stands on."""

    outcome: Literal["idle", "at_edge", "blocked", "moved", "wrapped", "changed_room"]
    moved: bool
    side: Side | None
    found: Found | None


@dataclass(frozen=True, slots=True, eq=False)
class DrawLayer:
    """Shapes that may be painted in any order, each with a row of red, green, blue and alpha.

    A box is (x, y, width, height), a disc (x, y, radius), and a line or an arrow (x, y, x, y).
    Polygon `i` has the corners `polygon_points[polygon_starts[i]:polygon_starts[i + 1]]`.
    """

    boxes: Floats
    box_colors: NDArray[np.uint8]
    polygon_points: Floats
    polygon_starts: NDArray[np.int64]
    polygon_colors: NDArray[np.uint8]
    discs: Floats
    disc_colors: NDArray[np.uint8]
    lines: Floats
    line_colors: NDArray[np.uint8]
    arrows: Floats
    arrow_colors: NDArray[np.uint8]
