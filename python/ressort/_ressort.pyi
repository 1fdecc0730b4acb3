from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Literal, TypeAlias, TypeVar, final, overload, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Never, Self, Unpack, disjoint_base

from . import _options as o
from . import _results as r
from . import _types as t
from ._events import Event
from ._levels import AddedLevel, LevelObject, Meaning, Room, Tile
from ._types import Floats, Pair, Point, Points, Quad, Rect, ShapeLike

_Got = TypeVar("_Got")
_Given = TypeVar("_Given")
_B = TypeVar("_B", bound=Body, covariant=True)

@type_check_only
class _Attribute(Generic[_Got, _Given]):
    """One that can be set to more types than it gives."""

    def __get__(self, owner: object, kind: type | None = None, /) -> _Got: ...
    def __set__(self, owner: object, value: _Given, /) -> None: ...

_Read: TypeAlias = _Attribute[_Got, Never]
_Vector: TypeAlias = _Attribute[Pair, Point]
_Goal: TypeAlias = _Attribute[Pair | None, Point | None]
_Array: TypeAlias = _Attribute[Floats, ArrayLike | Points]
_Color: TypeAlias = _Attribute[tuple[int, int, int, int] | None, t.Color | None]
_Cell: TypeAlias = tuple[int, int]
_Dict: TypeAlias = dict[str, Any]
_Path: TypeAlias = str | PathLike[str]

__version__: str
BACKGROUND: tuple[int, int, int, int]

class Error(ValueError): ...
class RemovedError(Error): ...
class FileError(Error): ...

@disjoint_base
class Shape:
    bounds: _Read[Quad]
    def contains(self, point: Point, **others: Never) -> bool: ...
    def overlaps(self, other: ShapeLike, **others: Never) -> bool: ...
    def penetration(self, other: ShapeLike, **others: Never) -> r.Penetration | None: ...
    def sweep(self, delta: Point, other: ShapeLike, **others: Never) -> r.Contact | None: ...
    def cast_ray(self, start: Point, end: Point, **others: Never) -> r.Contact | None: ...
    def translated(self, offset: Point, **others: Never) -> Self: ...
    def scaled(self, factors: float | Point, **others: Never) -> Shape: ...
    def rotated(self, radians: float, pivot: Point | None = None, **others: Never) -> Shape: ...
    @staticmethod
    def ellipse(rect: Rect, **others: Never) -> Shape: ...
    def __getnewargs__(self) -> tuple[Any, ...]: ...

@final
class Box(Shape):
    x: _Read[float]
    y: _Read[float]
    width: _Read[float]
    height: _Read[float]
    centre: _Read[Pair]
    def __new__(cls, x: float, y: float, width: float, height: float, **others: Never) -> Self: ...
    @staticmethod
    def from_centre(centre: Point, size: float | Point, **others: Never) -> Box: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int, /) -> float: ...
    @overload
    def __getitem__(self, index: slice, /) -> tuple[float, ...]: ...
    def __iter__(self) -> Iterator[float]: ...

@final
class Circle(Shape):
    centre: _Read[Pair]
    radius: _Read[float]
    def __new__(cls, centre: Point, radius: float, **others: Never) -> Self: ...

@final
class Segment(Shape):
    a: _Read[Pair]
    b: _Read[Pair]
    def __new__(cls, a: Point, b: Point, **others: Never) -> Self: ...

@final
class Chain(Shape):
    points: _Read[list[Pair]]
    closed: _Read[bool]
    def __new__(cls, points: Points, closed: bool = False, **others: Never) -> Self: ...

@final
class Polygon(Shape):
    points: _Read[list[Pair]]
    def __new__(cls, points: Points, **others: Never) -> Self: ...

def find_pairs(boxes: Iterable[Rect], **others: Never) -> NDArray[np.uint32]: ...
def segment_crossing(a: Point, b: Point, c: Point, d: Point, **others: Never) -> Pair | None: ...
def side_of_line(a: Point, b: Point, point: Point, **others: Never) -> int: ...
def slope(left: float, right: float, **others: Never) -> o.TileKind: ...

@disjoint_base
class Controller:
    settings: _Read[_Dict]
    def replace(self, **options: Any) -> Self: ...
    def __getnewargs_ex__(self) -> tuple[tuple[()], _Dict]: ...

@final
class Platformer(Controller):
    run_speed: _Read[float | None]
    acceleration: _Read[float | None]
    air_acceleration: _Read[float | None]
    jump_height: _Read[float | None]
    jump_time: _Read[float | None]
    min_jump_height: _Read[float | None]
    fall_gravity: _Read[float]
    coyote_time: _Read[float]
    jump_buffer: _Read[float]
    corner_correction: _Read[float | None]
    air_jumps: _Read[int]
    wall_slide: _Read[bool]
    wall_slide_speed: _Read[float | None]
    wall_jump: _Read[bool]
    wall_jump_reach: _Read[float | None]
    wall_jump_speed: _Read[float | None]
    dashes: _Read[int]
    dash_speed: _Read[float | None]
    dash_time: _Read[float]
    climb_speed: _Read[float | None]
    swim_speed: _Read[float | None]
    def __new__(cls, **options: Unpack[o.Platformer]) -> Self: ...

@final
class TopDown(Controller):
    speed: _Read[float | None]
    acceleration: _Read[float | None]
    eight_way: _Read[bool]
    corner_ease: _Read[float | None]
    def __new__(cls, **options: Unpack[o.TopDown]) -> Self: ...

@disjoint_base
class View:
    world: _Read[World]
    alive: _Read[bool]
    data: Any

@type_check_only
class _Changeable:
    settings: _Read[_Dict]
    def change(self, **options: Any) -> None: ...

@final
class TileMap(View):
    size: _Read[_Cell]
    tile_size: _Read[Pair]
    bounds: _Read[Quad]
    def __getitem__(self, cell: Point, /) -> int: ...
    def __setitem__(self, cell: Point, value: int, /) -> None: ...
    def role(self, cell: Point, **others: Never) -> t.Role: ...
    def cell_at(self, point: Point, **others: Never) -> _Cell | None: ...
    def cell_rect(self, cell: Point, **others: Never) -> Quad: ...
    def cells(
        self, area: Rect | None = None, **others: Never
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]: ...
    def to_array(self) -> NDArray[np.int32]: ...
    def kind(self, value: int, **others: Never) -> o.TileKind: ...
    def set_kind(self, value: int, kind: t.Role | o.TileKind, **others: Never) -> None: ...
    def water(self, value: int, **others: Never) -> _Dict | None: ...
    def drain(self, value: int, **others: Never) -> None: ...
    def flood(self, value: int, **options: Unpack[o.Liquid]) -> None: ...

@type_check_only
class _Fixture:
    position: _Vector
    rect: _Read[Quad]
    shape: _Read[Shape]
    def teleport(self, position: Point, **others: Never) -> None: ...

@final
class Solid(View, _Fixture, _Changeable):
    velocity: _Vector
    blended_position: _Read[Pair]
    motion: _Read[Any]
    friction: float
    bounce: float
    speed: float
    def move_to(self, position: Point, speed: float | None = None, **others: Never) -> None: ...
    def patrol(
        self,
        points: Points,
        speed: float,
        *,
        pause: float = ...,
        repeat: Literal["reverse", "loop", "stop"] = ...,
    ) -> None: ...
    def stop(self) -> None: ...

@final
class Zone(View, _Fixture):
    tag: _Read[int]
    water: _Read[_Dict | None]
    def flood(self, **options: Unpack[o.Liquid]) -> None: ...
    def drain(self) -> None: ...

@disjoint_base
class Body(View):
    position: _Vector
    velocity: _Vector
    rect: _Read[Quad]
    blended_position: _Read[Pair]
    blended_rect: _Read[Quad]
    zones: _Read[list[t.AnyZone]]
    is_set_aside: _Read[bool]
    steering: _Read[_Dict | None]
    progress: _Read[Literal["idle", "going", "arrived", "stuck", "unreachable"]]
    sight: _Read[float | None]
    goal: _Goal
    group: Group | None
    behaviours: _Attribute[list[t.Behaviour], t.Behaviours]
    max_speed: float | None
    max_acceleration: float | None
    avoid: bool | None
    time_gap: float | None
    jam_density: float | None
    patience: float | None
    def teleport(self, position: Point, **others: Never) -> None: ...
    def set_force(self, force: Point, **others: Never) -> None: ...
    def apply_impulse(self, impulse: Point, **others: Never) -> None: ...
    def steer(self, **options: Unpack[o.Steering]) -> None: ...
    def stop_steering(self) -> None: ...

@final
class Character(Body, _Changeable):
    on_floor: _Read[bool]
    on_wall: _Read[bool]
    on_ceiling: _Read[bool]
    wall_side: _Read[int]
    floor: _Read[t.Collider | None]
    floor_normal: _Read[Pair | None]
    facing: _Read[int]
    is_embedded: _Read[bool]
    is_crushed: _Read[bool]
    is_climbing: _Read[bool]
    is_swimming: _Read[bool]
    is_dashing: _Read[bool]
    controller_in_effect: _Read[Controller | None]
    shape: _Attribute[Shape, ShapeLike]
    controller: Controller | None
    gravity_scale: float
    max_fall_speed: float | None
    max_slope: float
    step_height: float | None
    response: t.Response
    bounce: float
    mass: float
    solid: bool
    pushable: bool
    density: float
    feels_fields: bool
    layers: int
    mask: int
    color: _Color
    def move(
        self,
        delta: Point | float,
        dy: float | None = None,
        *,
        response: t.Response | None = None,
        **others: Never,
    ) -> Move: ...
    def check(
        self,
        delta: Point | float,
        dy: float | None = None,
        *,
        response: t.Response | None = None,
        **others: Never,
    ) -> Move: ...
    def input(
        self,
        x: float = 0.0,
        y: float = 0.0,
        *,
        jump: object = False,
        dash: object = False,
        **others: Never,
    ) -> None: ...
    def drop_through(self) -> bool: ...

@final
class Move:
    position: _Read[Pair]
    hits: _Read[list[r.Contact]]

@final
class Particle(Body, _Changeable):
    is_resting: _Read[bool]
    gravitational_mass: _Attribute[float, float | None]
    radius: float
    mass: float
    bounce: float
    friction: float
    drag: float
    gravity_scale: float
    solid: bool
    mask: int
    report_impacts: bool
    color: _Color
    def pin(self) -> Link: ...

@final
class Bodies(Generic[_B]):
    positions: _Array
    velocities: _Array
    blended_positions: _Read[Floats]
    rects: _Read[Floats]
    on_floor: _Read[NDArray[np.bool_]]
    on_wall: _Read[NDArray[np.bool_]]
    on_ceiling: _Read[NDArray[np.bool_]]
    def __new__(cls, views: Iterable[_B], **others: Never) -> Self: ...
    def index(self, body: Body, **others: Never) -> int: ...
    def set_forces(self, forces: ArrayLike | Points, **others: Never) -> None: ...
    def energy(self) -> r.Energy: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_B]: ...
    def __contains__(self, body: object, /) -> bool: ...
    @overload
    def __getitem__(self, which: int, /) -> _B: ...
    @overload
    def __getitem__(self, which: slice | Sequence[int] | NDArray[Any], /) -> Bodies[_B]: ...

@final
class Emitter(View, _Changeable):
    position: _Vector
    velocity: _Vector
    rate: float
    lifetime: float
    spread: float
    speed_spread: float
    solid: bool
    seed: int
    particle: dict[str, Any]
    def move_to(self, position: Point, **others: Never) -> None: ...

@final
class Link(View, _Changeable):
    anchors: _Read[tuple[Particle, t.Anchor]]
    ends: _Read[tuple[Pair, Pair]]
    tension: _Read[float]
    soft_body: _Read[SoftBody | None]
    kind: Literal["rod", "rope", "strut", "pin"]
    stiffness: float | None
    damping: float
    length: float
    strength: float | None
    yield_force: float | None
    solid: bool
    color: _Color
    def drag(self, point: Point, **others: Never) -> None: ...

@type_check_only
class _OfParticles:
    particles: _Read[Bodies[Particle]]
    positions: _Array
    velocities: _Array

@final
class SoftBody(View, _OfParticles):
    kind: _Read[Literal["rope", "bridge", "cloth", "lattice", "blob", "shaped"]]
    position: _Vector
    velocity: _Vector
    outline: _Read[Floats]
    blended_outline: _Read[Floats]
    links: _Read[list[Link]]
    area: _Read[float]
    mass: _Read[float]
    stiffness: _Attribute[float | None, float]
    is_torn: _Read[bool]
    is_resting: _Read[bool]
    def teleport(self, position: Point, **others: Never) -> None: ...
    def contains(self, point: Point, **others: Never) -> bool: ...
    def input(
        self,
        x: float = 0.0,
        *,
        jump: object = False,
        stick: object = False,
        limp: object = False,
        **others: Never,
    ) -> None: ...
    def set_controller(self, **options: Unpack[o.BlobController]) -> None: ...

@final
class Attractor(View, _Changeable):
    position: _Vector
    strength: float
    radius: float
    crash: Literal["stop", "bounce", "remove"]
    bounce: float
    velocity: _Vector
    orbit: o.Orbit | None
    layers: int
    color: _Color

@final
class Region(View, _Changeable):
    shape: _Attribute[Shape | None, ShapeLike | None]
    wind: _Vector
    spin: float
    drag: float | None
    acceleration: _Vector
    layers: int
    color: _Color

@final
class Group(View, _Changeable):
    goal: _Goal
    exits: _Attribute[tuple[Quad, ...], Sequence[Rect]]
    remove_on_arrival: bool
    color: _Color
    def way_from(self, point: Point, radius: float, **others: Never) -> r.Way | None: ...

@final
class Flock(View, _OfParticles, _Changeable):
    reactions: _Attribute[list[t.Behaviour], t.Behaviours]
    radius: float
    field_of_view: float
    alignment: float
    cohesion: float
    separation: float
    separation_radius: float | None
    max_speed: float | None
    min_speed: float | None
    max_acceleration: float | None
    size: float | None
    mask: int
    color: _Color
    def add(
        self, positions: Points, velocities: ArrayLike | Points | None = None, **others: Never
    ) -> None: ...
    def __len__(self) -> int: ...

@final
class Events:
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Event]: ...
    def __add__(self, other: Iterable[Event], /) -> list[Event]: ...
    def __radd__(self, other: Iterable[Event], /) -> list[Event]: ...
    @overload
    def __getitem__(self, index: int, /) -> Event: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[Event]: ...

@final
class Snapshot:
    def __new__(cls, data: bytes, **others: Never) -> Self: ...
    @staticmethod
    def from_bytes(data: bytes, **others: Never) -> Snapshot: ...
    def to_bytes(self) -> bytes: ...

_V = TypeVar("_V", bound=View)

@disjoint_base
class World:
    gravity: _Vector
    up: _Read[Pair]
    rate: _Read[float]
    ticks: _Read[int]
    time: _Read[float]
    blend: _Read[float]
    threads: int | None
    bounds: _Read[Quad | None]
    room: _Read[_Dict | None]
    mutual_gravity: _Read[_Dict | None]
    tile_maps: _Read[list[TileMap]]
    solids: _Read[list[Solid]]
    zones: _Read[list[Zone]]
    characters: _Read[Bodies[Character]]
    particles: _Read[Bodies[Particle]]
    agents: _Read[Bodies[Body]]
    emitters: _Read[list[Emitter]]
    links: _Read[list[Link]]
    soft_bodies: _Read[list[SoftBody]]
    attractors: _Read[list[Attractor]]
    regions: _Read[list[Region]]
    groups: _Read[list[Group]]
    flocks: _Read[list[Flock]]
    def __init__(self, gravity: Point | None = None, **options: Unpack[o.World]) -> None: ...
    def step(self, n: int = 1, **others: Never) -> Events: ...
    def advance(
        self, seconds: float, before_tick: Callable[[], object] | None = None, **others: Never
    ) -> Events: ...
    def set_stopwatch(self, on: bool, **others: Never) -> None: ...
    def phase_seconds(self) -> dict[str, float]: ...
    def add_tiles(
        self,
        rows: Iterable[str] | Iterable[Iterable[int]] | Mapping[_Cell, int],
        tile_size: float | Point | None = None,
        **options: Unpack[o.Tiles],
    ) -> TileMap: ...
    def add_level(self, level: Level, **others: Never) -> AddedLevel: ...
    def add_solid(self, shape: ShapeLike, **options: Unpack[o.Solid]) -> Solid: ...
    def add_zone(self, shape: ShapeLike, **options: Unpack[o.Zone]) -> Zone: ...
    def add_water(self, shape: ShapeLike, **options: Unpack[o.Water]) -> Zone: ...
    def set_room(self, bounds: Rect | None, **options: Unpack[o.Room]) -> None: ...
    def add_character(self, shape: ShapeLike, **options: Unpack[o.Character]) -> Character: ...
    def add_particle(self, position: Point, **options: Unpack[o.Particle]) -> Particle: ...
    def add_particles(
        self,
        positions: Points,
        velocities: ArrayLike | Points | None = None,
        **options: Unpack[o.Particles],
    ) -> Bodies[Particle]: ...
    def add_emitter(self, position: Point, **options: Unpack[o.Emitter]) -> Emitter: ...
    def predict(
        self, start: Point | Particle, ticks: int, **options: Unpack[o.Launch]
    ) -> Floats: ...
    def aim(
        self, start: Point | Particle, target: Point, speed: float, **options: Unpack[o.Launch]
    ) -> tuple[Pair, Pair] | None: ...
    def energy(self) -> r.Energy: ...
    def set_sleeping(self, allowed: bool, **others: Never) -> None: ...
    def add_link(self, a: t.Anchor, b: t.Anchor, **options: Unpack[o.Link]) -> Link: ...
    def add_spring(
        self, a: t.Anchor, b: t.Anchor, stiffness: float, **options: Unpack[o.Spring]
    ) -> Link: ...
    def add_bend_limit(
        self, a: Particle, b: Particle, c: Particle, degrees: float, **others: Never
    ) -> Link: ...
    def add_rope(self, a: t.Anchor, b: t.Anchor, **options: Unpack[o.Rope]) -> SoftBody: ...
    def add_bridge(self, a: t.Anchor, b: t.Anchor, **options: Unpack[o.Rope]) -> SoftBody: ...
    def add_cloth(self, position: Point, **options: Unpack[o.Cloth]) -> SoftBody: ...
    def add_lattice(self, position: Point, **options: Unpack[o.Lattice]) -> SoftBody: ...
    def add_blob(self, position: Point, **options: Unpack[o.Blob]) -> SoftBody: ...
    def add_shaped(self, shape: ShapeLike, **options: Unpack[o.Shaped]) -> SoftBody: ...
    def grab(self, point: Point, reach: float, **others: Never) -> Link | None: ...
    def cut(self, start: Point, end: Point, **others: Never) -> list[Link]: ...
    def contacts(self) -> tuple[Floats, Floats]: ...
    def outlines(self) -> tuple[Floats, NDArray[np.int64]]: ...
    def add_attractor(
        self, position: Point, strength: float | None = None, **options: Unpack[o.Attractor]
    ) -> Attractor: ...
    def add_region(self, shape: ShapeLike | None, **options: Unpack[o.Region]) -> Region: ...
    def set_mutual_gravity(
        self, strength: float | None, **options: Unpack[o.MutualGravity]
    ) -> None: ...
    def clear_forces(self) -> None: ...
    def add_agent(self, position: Point, **options: Unpack[o.Agent]) -> Particle: ...
    def add_agents(self, positions: Points, **options: Unpack[o.Agents]) -> Bodies[Particle]: ...
    def add_group(self, goal: Point | None = None, **options: Unpack[o.Gathering]) -> Group: ...
    def add_flock(
        self,
        positions: Points,
        velocities: ArrayLike | Points | None = None,
        **options: Unpack[o.Flock],
    ) -> Flock: ...
    def free_places(
        self, area: Rect, count: int, radius: float, seed: int = 1, **others: Never
    ) -> Floats: ...
    def shortest_path(
        self, start: Point, end: Point, radius: float, **others: Never
    ) -> list[Pair] | None: ...
    def cast_ray(
        self, start: Point, end: Point, **options: Unpack[o.Filter]
    ) -> r.Contact | None: ...
    def cast_rays(
        self, starts: Point | Points, ends: Points, **options: Unpack[o.Filter]
    ) -> r.Contacts: ...
    def cast_shape(
        self, shape: ShapeLike, delta: Point, **options: Unpack[o.Filter]
    ) -> r.Contact | None: ...
    def query_point(self, point: Point, **options: Unpack[o.Filter]) -> list[t.Collider]: ...
    def query_shape(self, shape: ShapeLike, **options: Unpack[o.Filter]) -> list[t.Collider]: ...
    def query_box(self, rect: Rect, **options: Unpack[o.Filter]) -> list[t.Collider]: ...
    def query_particles(self, rect: Rect, **others: Never) -> Bodies[Particle]: ...
    def draw_list(
        self,
        camera: Camera | None = None,
        marks: Iterable[Trail | FieldMap] | None = None,
        **others: Never,
    ) -> list[r.DrawLayer]: ...
    def remove(self, *objects: View | Iterable[View]) -> None: ...
    def __contains__(self, view: object, /) -> bool: ...
    def snapshot(self) -> Snapshot: ...
    def restore(self, snapshot: Snapshot, **others: Never) -> None: ...
    def state_hash(self) -> int: ...
    def part_hashes(self) -> dict[str, int]: ...
    def counterpart(self, view: _V, **others: Never) -> _V: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: dict[int, Any]) -> Self: ...

@final
class Scene(World):
    name: _Read[str]
    about: _Read[_Dict]
    warnings: _Read[list[str]]
    steps: _Read[int]
    player: _Read[Character | None]
    player_rect: _Read[Quad | None]
    extent: _Read[Quad]
    touched: _Read[list[str]]
    sliders: _Read[tuple[_Dict, ...]]
    recording: _Read[str | None]
    def __init__(self, source: _Path, **options: Unpack[o.Scene]) -> None: ...
    @staticmethod
    def names() -> list[str]: ...
    @staticmethod
    def gallery() -> tuple[_Dict, ...]: ...
    @staticmethod
    def built_in_text(name: str, **others: Never) -> str | None: ...
    def find(self, name: str, **others: Never) -> Any: ...
    def name_of(self, view: View, **others: Never) -> str | None: ...
    def input(self, **options: Unpack[o.Controls]) -> None: ...
    def follow_script(self) -> None: ...
    def set_slider(self, label: str, value: float, **others: Never) -> None: ...
    def start_recording(self) -> None: ...
    def replay_to(self, tick: int, **others: Never) -> None: ...
    def to_toml(self, destination: _Path, **others: Never) -> str: ...
    def save_state(self) -> bytes: ...
    def load_state(self, data: bytes, **others: Never) -> None: ...
    def measures(self) -> dict[str, FlowMeter | Census]: ...
    def camera(self, size: Point, **others: Never) -> Camera: ...
    def aim_camera(self, camera: Camera, seconds: float, **others: Never) -> None: ...

@final
class Camera:
    size: _Vector
    centre: _Vector
    zoom: float
    view: _Read[Quad]
    y_up: bool
    limits: _Attribute[Quad | None, Rect | None]
    dead_zone: _Vector
    half_life: float
    pixel_snap: bool
    def __new__(cls, size: Point, **options: Unpack[o.Camera]) -> Self: ...
    def follow(self, target: Point | View, seconds: float, **others: Never) -> None: ...
    def fit(self, area: Rect, **others: Never) -> None: ...
    def pan(self, by: Point, **others: Never) -> None: ...
    def zoom_at(self, cursor: Point, factor: float, **others: Never) -> None: ...
    def to_screen(self, point: Point | View, **others: Never) -> Pair: ...
    def to_world(self, pixel: Point, **others: Never) -> Pair: ...
    def points_to_screen(self, points: Points, **others: Never) -> Floats: ...
    def rect_to_screen(self, rect: Rect, **others: Never) -> Quad: ...
    def __getnewargs_ex__(self) -> tuple[tuple[Pair], _Dict]: ...

def load_level(path: _Path, **options: Unpack[o.Level]) -> Level: ...

@final
class Level:
    path: _Read[Path]
    format: _Read[str]
    bounds: _Read[Quad]
    tile_size: _Read[Pair]
    view: _Read[Literal["side", "top-down"]]
    y_up: _Read[bool]
    view_rule: _Read[str]
    spawn_rule: _Read[str]
    spawn: _Read[Pair]
    spawn_box: _Read[Quad | None]
    rooms: _Read[list[Room]]
    other_rooms: _Read[list[str]]
    layers: _Read[list[Layer]]
    objects: _Read[list[LevelObject]]
    warnings: _Read[list[str]]
    def start(self, size: float | Point, **others: Never) -> Box: ...
    def layer(self, name: str, **others: Never) -> Layer: ...
    def count_cells(self, meaning: Meaning, **others: Never) -> int: ...
    def count_shapes(self, meaning: Meaning, **others: Never) -> int: ...
    def __deepcopy__(self, _memo: dict[int, Any]) -> Self: ...

@final
class Layer:
    name: _Read[str]
    path: _Read[str]
    type_name: _Read[str]
    room: _Read[int]
    visible: _Read[bool]
    opacity: _Read[float]
    offset: _Read[Pair]
    parallax: _Read[Pair]
    properties: _Read[_Dict]
    rule: _Read[str]
    objects: _Read[list[LevelObject]]
    tiles: _Read[list[Tile]]
    stamps: _Read[list[Tile]]
    image: _Read[Path | None]
    def tile_at(self, point: Point, **others: Never) -> Tile | None: ...

@final
class Matrix:
    size: _Read[_Cell]
    def __new__(cls, rows: Iterable[Iterable[int]], *, flip_y: bool = ...) -> Self: ...
    def __getitem__(self, cell: Point, /) -> int: ...
    def __setitem__(self, cell: Point, value: int, /) -> None: ...
    def __getnewargs__(self) -> tuple[list[list[int]]]: ...

@final
class SparseGrid:
    size: _Read[_Cell]
    def __new__(cls, size: Point, **others: Never) -> Self: ...
    def add(self, cell: Point, size: Point, value: int, **others: Never) -> int: ...
    def get(self, number: int, **others: Never) -> r.GridObject | None: ...
    def remove(self, number: int, **others: Never) -> r.GridObject | None: ...

_Grid: TypeAlias = Matrix | SparseGrid | TileMap

@final
class GridWalker(_Changeable):
    position: _Read[Pair]
    is_gliding: _Read[bool]
    cell: _Attribute[_Cell, Point]
    room: _Attribute[_Cell, Point]
    x_edges: t.Edge
    y_edges: t.Edge
    y_up: bool
    exceptions: Sequence[int]
    glide_time: float
    def __new__(cls, cell: Point, **options: Unpack[o.Walker]) -> Self: ...
    def step(
        self,
        grid: _Grid | Mapping[_Cell, _Grid],
        direction: t.Side | Literal["up", "down"] | Point,
        **others: Never,
    ) -> r.GridStep: ...
    def glide(self, seconds: float, **others: Never) -> None: ...
    def __getnewargs_ex__(self) -> tuple[tuple[()], _Dict]: ...

@final
class Trail:
    points: _Read[Floats]
    segments: _Read[Floats]
    def __new__(cls, body: Body, length: int, *, color: t.Color = ...) -> Self: ...
    def record(self) -> None: ...

@final
class FieldMap:
    area: _Read[Quad]
    points: _Read[Floats]
    accelerations: _Read[Floats]
    equilibria: _Read[list[r.Equilibrium]]
    def __new__(cls, area: Rect, size: Point, **others: Never) -> Self: ...
    def sample(self, world: World, subject: Particle | None = None, **others: Never) -> bool: ...
    def at(self, point: Point, **others: Never) -> Pair: ...

@final
class FlowMeter:
    line: _Read[tuple[Pair, Pair]]
    count: _Read[int]
    flow: _Read[float | None]
    specific_flow: _Read[float | None]
    def __new__(cls, a: Point, b: Point, **others: Never) -> Self: ...
    def record(self, world: World, **others: Never) -> None: ...

@final
class Census:
    area: _Read[Quad]
    count: _Read[int]
    density: _Read[float]
    peak_density: _Read[float]
    mean_speed: _Read[float | None]
    time_to_empty: _Read[float | None]
    def __new__(cls, area: Rect, **others: Never) -> Self: ...
    def record(self, world: World, **others: Never) -> None: ...

def to_svg(
    world: World,
    camera: Camera | None = None,
    marks: Iterable[Trail | FieldMap] | None = None,
    **others: Never,
) -> str: ...
def _paint(
    pixels: NDArray[Any],
    masks: Sequence[int],
    corner: Point,
    world: World,
    camera: Camera,
    marks: Iterable[Trail | FieldMap],
) -> None: ...
def _refuse(function: str, name: str, known: Sequence[str]) -> Never: ...
def _defaults() -> dict[str, dict[str, Any]]: ...
def _meaning_value(name: str) -> int: ...
