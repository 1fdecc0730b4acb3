"""The parts of a level."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from ._ressort import Error, TileMap, _meaning_value

if TYPE_CHECKING:
    from pathlib import Path

    from ._ressort import Shape, Solid, Zone
    from ._types import Pair, Quad


class Meaning(IntEnum):
    """What a tile or an object of a level does. It is the `tag` of the level's zones."""

    EMPTY = _meaning_value("empty")
    SOLID = _meaning_value("solid")
    ONE_WAY = _meaning_value("one_way")
    LADDER = _meaning_value("ladder")
    WATER = _meaning_value("water")
    HAZARD = _meaning_value("hazard")


@dataclass(frozen=True, slots=True)
class Room:
    """One map, or one LDtk level."""

    name: str
    bounds: Quad
    properties: dict[str, Any]


@dataclass(slots=True)
class Tile:
    """One tile of a layer. Its picture is the part `source` of the file `image`.

    `type_name` is its class in Tiled. The diagonal flip comes before the other two.
    """

    id: int
    cell: tuple[int, int]
    rect: Quad
    meaning: Meaning
    type_name: str
    properties: dict[str, Any]
    image: Path | None
    source: Quad | None
    flip_x: bool
    flip_y: bool
    flip_diagonal: bool


@dataclass(frozen=True, slots=True)
class LevelObject:
    """An object or an entity. `type_name` is its class in Tiled, or its identifier in LDtk.

    `position` is its anchor, `rotation` is in degrees, and a point has no `shape`.
    """

    id: str
    name: str
    type_name: str
    position: Pair
    rotation: float
    rect: Quad
    shape: Shape | None
    tile: int | None
    visible: bool
    properties: dict[str, Any]
    meaning: Meaning

    def __hash__(self) -> int:
        return hash((self.id, self.position))


@dataclass(frozen=True, slots=True)
class Piece:
    """One tile map, solid or zone, with the path of its layer and the object that it came from."""

    view: TileMap | Solid | Zone
    layer: str
    object: LevelObject | None


@dataclass(frozen=True, slots=True)
class AddedLevel:
    """What `World.add_level` put into a world."""

    pieces: list[Piece]

    def tile_map(self, layer: str) -> TileMap:
        """The tile map that was made from the first layer with this name or path."""
        maps = [(it.layer, it.view) for it in self.pieces if isinstance(it.view, TileMap)]
        for path, tiles in maps:
            if path == layer or path.endswith(f"/{layer}"):
                return tiles
        names = ", ".join(path for path, _ in maps)
        raise Error(f"no tile map was made from a layer {layer!r}; there are {names or 'none'}")

    def remove(self) -> None:
        """Takes the level out of the world again. What is gone already is passed over."""
        if views := [piece.view for piece in self.pieces if piece.view.alive]:
            views[0].world.remove(views)

    def __repr__(self) -> str:
        return f"<AddedLevel of {len(self.pieces)} pieces>"
