"""The shapes. Each is immutable, but for `Model.refit`, and any number of threads may query it."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._base import Floats, PoseLike, as_floats, interruptible, invalid
from ._meshes import (
    MeshLike,
    TriangleMesh,
    as_mesh,
    is_rigid,
    is_trimesh_scene,
    placed_mesh,
    scene_nodes,
)

if TYPE_CHECKING:
    from typing_extensions import Self


ShapeLike: TypeAlias = object
"""A `Shape`, or a `MeshLike`, which stands for its `Model` as a surface."""
BoxType: TypeAlias = Literal["obb", "aabb"]

_LONG_BUILD = 50_000
"""A build of fewer triangles than this ends before anyone could press Ctrl-C."""

_classes: dict[str, type[Shape]] = {}
_living: weakref.WeakValueDictionary[int, Shape] = weakref.WeakValueDictionary()


class Shape:
    """What every shape is. Its pickle holds the arguments that would make it again."""

    __slots__ = ("__dict__", "__weakref__", "_native")
    type: ClassVar[str]
    """The shape's class in lower case, such as "convex_hull"."""
    _arguments: ClassVar[tuple[str, ...]] = ()
    _native: _core.Native

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            _classes.setdefault(cls.type, cls)

    def _hold(self, native: _core.Native) -> Self:
        self._native = native
        _living[_core.shape_identity(native)] = self
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._arguments}

    def __setstate__(self, state: dict[str, Any]) -> None:
        make: Any = _classes[self.type]
        make.__init__(self, **state)

    def __repr__(self) -> str:
        values = (np.asarray(value).tolist() for value in self.__getstate__().values())
        return f"{self.__class__.__name__}({', '.join(map(repr, values))})"


def wrap_shape(native: _core.Native) -> Shape:
    """The Python object of a shape from the engine: the one that was given, if it still lives."""
    identity: int = _core.shape_identity(native)
    known = _living.get(identity)
    if known is not None and _core.shape_identity(known) == identity:
        return known
    cls = _classes[_core.shape_type(native)]
    return cls.__new__(cls)._hold(native)


def _three(first: ArrayLike, y: float | None, z: float | None) -> object:
    if (y is None) != (z is None):
        raise TypeError("give three numbers, or one list of three")
    return first if y is None else (first, y, z)


class Sphere(Shape):
    """A ball about the origin. A radius of 0 gives a point."""

    type = "sphere"
    _arguments = ("radius",)

    def __init__(self, radius: float) -> None:
        self._hold(_core.sphere(radius))

    @property
    def radius(self) -> float:
        """As given."""
        return _core.sphere_radius(self)


class Box(Shape):
    """A solid box centred on the origin, by its full lengths: `Box(size)` or `Box(x, y, z)`."""

    type = "box"
    _arguments = ("size",)

    def __init__(self, size: ArrayLike, y: float | None = None, z: float | None = None) -> None:
        self._hold(_core.box(_three(size, y, z)))

    @property
    def size(self) -> Floats:
        """The full lengths along x, y and z."""
        return _core.box_size(self)


class _AlongZ(Shape):
    _arguments = ("radius", "length")

    def __init__(self, radius: float, length: float) -> None:
        self._hold(getattr(_core, self.type)(radius, length))

    @property
    def radius(self) -> float:
        """About the z axis."""
        return float(getattr(_core, f"{self.type}_radius")(self))

    @property
    def length(self) -> float:
        """Along the z axis. That of a capsule leaves out the caps."""
        return float(getattr(_core, f"{self.type}_length")(self))


class Capsule(_AlongZ):
    """The points within `radius` of the segment from `-length / 2` to `length / 2` along z."""

    type = "capsule"


class Cylinder(_AlongZ):
    """A solid cylinder from `-length / 2` to `length / 2` along z."""

    type = "cylinder"


class Cone(_AlongZ):
    """A solid cone along z, with its base at `-length / 2` and its apex at `length / 2`."""

    type = "cone"


class Ellipsoid(Shape):
    """A solid ellipsoid about the origin: `Ellipsoid(radii)` or `Ellipsoid(x, y, z)`."""

    type = "ellipsoid"
    _arguments = ("radii",)

    def __init__(self, radii: ArrayLike, y: float | None = None, z: float | None = None) -> None:
        self._hold(_core.ellipsoid(_three(radii, y, z)))

    @property
    def radii(self) -> Floats:
        """Along x, y and z."""
        return _core.ellipsoid_radii(self)


class HalfSpace(Shape):
    """The points x with `normal @ x <= offset`. The normal may have any length but 0."""

    type = "half_space"
    _arguments = ("normal", "offset")

    def __init__(self, normal: ArrayLike, offset: float = 0) -> None:
        self._hold(_core.half_space(normal, offset))

    @property
    def normal(self) -> Floats:
        """Out of the solid, as given."""
        return _core.half_space_normal(self)

    @property
    def offset(self) -> float:
        """The plane's distance from the origin, if the normal is a unit."""
        return _core.half_space_offset(self)


class ConvexHull(Shape):
    """The solid convex hull of N x 3 points, or of a mesh's vertices. It may be flat."""

    type = "convex_hull"
    _points: Floats | None = None

    def __init__(self, points: ArrayLike | MeshLike) -> None:
        self._points = as_floats(getattr(points, "vertices", points), "points").copy()
        self._hold(_core.convex_hull(self._points))

    @property
    def vertices(self) -> Floats:
        """Those of the points that span the hull."""
        return _core.convex_hull_vertices(self)

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """The surface, as indices into `vertices`, anticlockwise from outside."""
        return _core.convex_hull_triangles(self)

    def __getstate__(self) -> dict[str, Any]:
        return {"points": self.vertices if self._points is None else self._points}

    def __repr__(self) -> str:
        return f"<ConvexHull of {len(self.vertices):,} vertices>"


class SupportShape(Shape):
    """A bounded convex shape of your own.

    `support` takes a unit direction, and returns a point of the shape that is farthest along it.
    Any thread may call it, and what it raises passes through the query.
    """

    type = "support_shape"
    _support: Callable[[Floats], ArrayLike] | None = None

    def __init__(self, support: Callable[[Floats], ArrayLike]) -> None:
        self._support = support
        self._hold(_core.support_shape(support))

    def support(self, direction: ArrayLike) -> Floats:
        """A point of the shape that is farthest along a direction of any length."""
        return _core.support_shape_support(self, direction)

    def __getstate__(self) -> dict[str, Any]:
        if self._support is None:
            raise TypeError("a SupportShape pickles only while the object that was made lives")
        return {"support": self._support}

    def __repr__(self) -> str:
        return "<SupportShape>"


class ModelOptions(TypedDict):
    """The keyword arguments with which a `Model` was built."""

    solid: bool
    scale: Floats
    box_type: BoxType
    quick_build: bool


class Model(Shape):
    """A triangle mesh and its tree of boxes: `Model(mesh)` or `Model(vertices, triangles)`.

    The mesh may be concave, open, self-crossing or degenerate. It is only a surface unless it is
    `solid`, which needs it to be closed but for cracks and small holes. `scale` is one factor, or
    one for each axis. `box_type` changes speed and memory, and never an answer. Nor does
    `quick_build`, which builds a rougher tree in less time, for a mesh that meets few queries.
    """

    type = "model"
    _given: TriangleMesh | None = None

    def __init__(
        self,
        mesh: MeshLike,
        triangles: ArrayLike | None = None,
        *,
        solid: bool = False,
        scale: ArrayLike = 1,
        box_type: BoxType = "obb",
        quick_build: bool = False,
    ) -> None:
        arrays = as_mesh(mesh if triangles is None else (mesh, triangles), "mesh")
        vertices = as_floats(arrays.vertices, "vertices").copy()
        indices = as_floats(arrays.triangles, "triangles")
        factors = as_floats(scale, "scale")
        options = {
            "solid": solid,
            "scale": np.full(3, factors) if factors.ndim == 0 else factors,
            "box_type": box_type,
            "quick_build": quick_build,
        }
        if indices.size < 3 * _LONG_BUILD:
            self._hold(_core.model((vertices, indices), options))
        else:
            self._hold(interruptible(_core.model, (vertices, indices), options))
        self._given = TriangleMesh(vertices, indices.astype(np.uint32))

    @property
    def options(self) -> ModelOptions:
        """Those that it was built with."""
        return _core.model_options(self)

    @property
    def triangle_count(self) -> int:
        """That of the given mesh: no triangle is dropped."""
        return _core.model_triangle_count(self)

    @property
    def bytes(self) -> int:
        """The memory that the engine holds for it."""
        return _core.model_bytes(self)

    def triangle(self, index: int) -> Floats:
        """The 3 x 3 corners of one triangle, scaled, in the model's frame."""
        return _core.model_triangle(self, index)

    def mesh(self) -> TriangleMesh:
        """A copy of the scaled mesh. Triangles keep their order; equal vertices may be merged."""
        return _core.model_mesh(self)

    def refitted(self, vertices: ArrayLike) -> Model:
        """A model of the same triangles with their vertices moved, far quicker than a new one.

        The `scale` applies to these vertices too, whereas those of `mesh()` already have it.
        """
        moved = as_floats(vertices, "vertices").copy()
        model = Model.__new__(Model)._hold(_core.model_refitted(self, moved))
        if self._given is not None and len(moved) == len(self._given.vertices):
            model._given = TriangleMesh(moved, self._given.triangles)
        return model

    def refit(self, vertices: ArrayLike) -> None:
        """Becomes `refitted(vertices)`. Scenes, worlds and compounds keep the shape that it was."""
        model = self.refitted(vertices)
        self._given = model._given
        self._hold(model._native)

    def __getstate__(self) -> dict[str, Any]:
        if self._given is None:
            return {**self.options, "mesh": tuple(self.mesh()), "scale": 1}
        return {**self.options, "mesh": tuple(self._given)}

    def __repr__(self) -> str:
        kind = "solid" if self.options["solid"] else "surface"
        return f"<Model: a {kind} of {self.triangle_count:,} triangles>"


@dataclass(eq=False)
class Part:
    """One shape of a `Compound` or of a robot's link, and its pose there."""

    shape: ShapeLike
    pose: PoseLike = None


def as_part(value: object) -> Part:
    if isinstance(value, Part):
        return value
    if isinstance(value, tuple | list) and len(value) == 2 and _is_shape(value[0]):
        return Part(value[0], value[1])
    return Part(value)


def _is_shape(value: object) -> bool:
    if isinstance(value, tuple) and len(value) == 2:
        return True
    return isinstance(value, Shape) or hasattr(value, "vertices") or is_trimesh_scene(value)


class Compound(Shape):
    """The union of shapes that move as one. Each part is a shape, or `(shape, pose)`."""

    type = "compound"
    _arguments = ("parts",)

    def __init__(self, parts: Iterable[Part | tuple[ShapeLike, PoseLike] | ShapeLike]) -> None:
        listed = [as_part(part) for part in parts]
        self._hold(_core.compound(listed))
        self._members = [part.shape for part in listed]  # `parts` then returns these very objects.

    @property
    def parts(self) -> list[Part]:
        """In the order given, which the `part` fields of results index."""
        return _core.compound_parts(self)

    def __repr__(self) -> str:
        return f"<Compound of {len(self.parts):,} parts>"


class _Content:
    """A key that is equal for meshes with equal arrays, and holds a copy of them."""

    def __init__(self, mesh: MeshLike, name: str) -> None:
        arrays = [as_floats(array, name) for array in as_mesh(mesh, name)]
        self.key = tuple((array.shape, array.tobytes()) for array in arrays)

    def __hash__(self) -> int:
        return hash(tuple((shape, data[:4096]) for shape, data in self.key))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Content) and self.key == other.key


@functools.lru_cache(maxsize=16)
def _model_of(content: _Content, solid: bool) -> Model:
    vertices, triangles = (np.frombuffer(data).reshape(shape) for shape, data in content.key)
    return Model(vertices, triangles, solid=solid)


def cached_model(mesh: MeshLike, name: str, *, solid: bool = False) -> Model:
    return _model_of(_Content(mesh, name), solid)


def as_shape(value: ShapeLike, name: str = "shape") -> Shape:
    """The shape that a query takes a value for: a mesh becomes a `Model` that is a surface.

    The models of the last 16 meshes are kept. Finding one compares the arrays, so in a loop it is
    quicker to make the `Model` yourself.
    """
    if isinstance(value, Shape):
        return value
    if not _is_shape(value):
        raise TypeError(f"{name} must be a shape or a mesh, not {type(value).__name__}")
    if hasattr(value, "vertices") and not (hasattr(value, "faces") or hasattr(value, "triangles")):
        raise invalid(f"{name} has no faces: make a PointCloud or a ConvexHull of it")
    return cached_model(value, name)


def scene_parts(scene: object) -> dict[Any, Part]:
    """The nodes of trimesh's scene by name. Those that place one mesh rigidly share its model."""
    parts: dict[Any, Part] = {}
    models: dict[int, Model] = {}
    for node, mesh, matrix in scene_nodes(scene):
        if not is_rigid(matrix):
            parts[node] = Part(Model(placed_mesh(mesh, matrix)))
            continue
        if id(mesh) not in models:
            models[id(mesh)] = Model(mesh)
        parts[node] = Part(models[id(mesh)], matrix)
    return parts
