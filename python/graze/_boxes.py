"""Bounding boxes and balls in 2D and 3D, and a tree of boxes."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import math
from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._base import Floats, OneOrMany, T, as_floats, invalid
from ._meshes import MeshLike

if TYPE_CHECKING:
    from ._core import _Functions

BoxLike: TypeAlias = ArrayLike
"""An `Aabb`, or its two corners as 2 x D numbers. Many boxes are N x 2 x D."""


def _space_of(value: object, name: str) -> _Functions:
    """The functions for the dimension of a point, a box or a list of either."""
    shape = as_floats(value, name).shape
    if shape[-1:] not in ((2,), (3,)):
        raise invalid(f"{name} must have 2 or 3 coordinates, not the shape {shape}")
    return _core.plane if shape[-1] == 2 else _core.space


class BoxHit(NamedTuple):
    """The share of a move made when it first meets a box, and the axis towards that box."""

    time: float
    normal: Floats


class Aabb:
    """A closed box along the axes, in 2D or 3D. It may be flat, unbounded or empty.

    As an array it is `[min, max]`, and whatever takes a box takes that too. Touching counts as
    overlapping.
    """

    _corners: Floats

    def __init__(self, min: ArrayLike, max: ArrayLike) -> None:
        box: Aabb = _space_of(min, "min").aabb_new(min, max)
        self._corners = box._corners

    @property
    def _space(self) -> _Functions:
        return _core.plane if self._corners.shape[1] == 2 else _core.space

    @staticmethod
    def empty(dimension: Literal[2, 3] = 3) -> Aabb:
        """The box that holds no point, overlaps nothing, and changes nothing in a merge."""
        return Aabb.from_points(np.empty((0, dimension)))

    @staticmethod
    def from_center(center: ArrayLike, size: ArrayLike) -> Aabb:
        """From its centre, and the full lengths of its sides."""
        return _space_of(center, "center").aabb_from_center(center, size)

    @staticmethod
    def from_points(points: ArrayLike) -> Aabb:
        """The least box around N x D points."""
        return _space_of(points, "points").aabb_from_points(points)

    @property
    def min(self) -> Floats:
        """The least corner. It is +infinity if the box is empty."""
        return np.array(self._corners[0])

    @property
    def max(self) -> Floats:
        """The greatest corner. It is -infinity if the box is empty."""
        return np.array(self._corners[1])

    @property
    def is_empty(self) -> bool:
        """Whether it holds no point. A box with a side of 0 is not empty."""
        return bool(self._corners[0, 0] > self._corners[1, 0])

    @property
    def is_bounded(self) -> bool:
        """Whether no side is infinite."""
        return self._space.aabb_is_bounded(self._corners)

    @property
    def center(self) -> Floats:
        """Midway between the corners."""
        return self._space.aabb_center(self._corners)

    @property
    def size(self) -> Floats:
        """The lengths of the sides."""
        return self._space.aabb_size(self._corners)

    @property
    def volume(self) -> float:
        """The area, in 2D."""
        return self._space.aabb_volume(self._corners)

    @property
    def perimeter(self) -> float:
        """The surface area, in 3D."""
        return self._space.aabb_perimeter(self._corners)

    @property
    def corners(self) -> Floats:
        """Corner k is at `max` on axis i if bit i of k is set."""
        return self._space.aabb_corners(self._corners)

    def contains(self, other: ArrayLike) -> bool:
        """Whether a point or a box lies within it, boundary included."""
        if as_floats(other, "other").ndim == 1:
            return self._space.aabb_contains_point(self._corners, other)
        return self._space.aabb_contains_box(self._corners, other)

    def distance_to(self, point: ArrayLike) -> float:
        """The distance to a point, which is 0 inside."""
        return self._space.aabb_distance_to(self._corners, point)

    def overlaps(self, other: BoxLike | Obb | Ball) -> OneOrMany:
        """Whether they share a point. For N x 2 x D boxes, it is an array."""
        if isinstance(other, Obb | Ball):
            return other.overlaps(self)
        return self._space.aabb_overlaps(self._corners, other)

    def overlaps_strictly(self, other: BoxLike) -> OneOrMany:
        """Whether they do more than touch. For N x 2 x D boxes, it is an array."""
        return self._space.aabb_overlaps_strictly(self._corners, other)

    def overlap_volume(self, other: BoxLike) -> OneOrMany:
        """The volume that they share. For N x 2 x D boxes, it is an array."""
        return self._space.aabb_overlap_volume(self._corners, other)

    def merged(self, other: BoxLike) -> Aabb:
        """The least box around both."""
        return self._space.aabb_merged(self._corners, other)

    def intersection(self, other: BoxLike) -> Aabb:
        """The points in both: a flat box if they touch, and the empty box if they are apart."""
        return self._space.aabb_intersection(self._corners, other)

    def translated(self, offset: ArrayLike) -> Aabb:
        """The box moved by an offset."""
        return self._space.aabb_translated(self._corners, offset)

    def transformed(self, pose: ArrayLike) -> Aabb:
        """Its bounds under a pose or any affine map, which is 3 x 3 in 2D and 4 x 4 in 3D."""
        return self._space.aabb_transformed(self._corners, pose)

    def inflated(self, margin: float = 0, *, body: BoxLike | None = None) -> Aabb:
        """With each face moved out by `margin`, and by half the size of any `body`."""
        return self._space.aabb_inflated(self._corners, margin, body)

    def depths(self, other: BoxLike) -> Floats:
        """For each axis, the shortest move along it that leaves a touch, or minus the gap."""
        return self._space.aabb_depths(self._corners, other)

    def escape_from(self, obstacle: BoxLike) -> Floats:
        """The shortest move of this box after which it at most touches the obstacle."""
        return self._space.aabb_escape_from(self._corners, obstacle)

    def swept(self, move: ArrayLike) -> Aabb:
        """The least box around this one throughout a move."""
        return self._space.aabb_swept(self._corners, move)

    def first_contact(self, move: ArrayLike, obstacle: BoxLike) -> BoxHit | None:
        """When this box, making a move, first touches the obstacle, if it does."""
        return self._space.aabb_first_contact(self._corners, move, obstacle)

    def segment_contact(self, start: ArrayLike, end: ArrayLike) -> BoxHit | None:
        """When a point that goes from `start` to `end` first touches this box, if it does."""
        return self._space.aabb_segment_contact(self._corners, start, end)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self._corners, dtype=dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Aabb) and np.array_equal(self._corners, other._corners)

    def __hash__(self) -> int:
        return hash(tuple(self._corners.flat))

    def __repr__(self) -> str:
        if self.is_empty:
            return f"Aabb.empty({len(self.min)})"
        return f"Aabb({self.min.tolist()}, {self.max.tolist()})"


def wrap_aabb(corners: Floats) -> Aabb:
    box = Aabb.__new__(Aabb)
    box._corners = corners
    return box


def iou(a: BoxLike, b: BoxLike) -> OneOrMany:
    """Intersection over union, from 0 to 1. If either is N x 2 x D, it is an array."""
    return _space_of(a, "a").aabb_iou(a, b)


def giou(a: BoxLike, b: BoxLike) -> OneOrMany:
    """`iou`, less the share of the merged box that neither fills."""
    return _space_of(a, "a").aabb_giou(a, b)


def diou(a: BoxLike, b: BoxLike) -> OneOrMany:
    """`iou`, less the squared ratio of the centres' distance to the merged box's diagonal."""
    return _space_of(a, "a").aabb_diou(a, b)


def non_maximum_suppression(boxes: BoxLike, scores: ArrayLike, max_iou: float) -> list[int]:
    """The indices of the boxes to keep, by falling score: none has more IoU with a better one."""
    space = _space_of(boxes, "boxes") if as_floats(boxes, "boxes").size else _core.plane
    return space.aabb_non_maximum_suppression(boxes, scores, max_iou)


class Obb:
    """A closed box with axes of its own, in 2D or 3D. A gap within rounding counts as a touch.

    `size` has the full lengths. `axes` has one unit axis a column, or in 2D may be an angle.
    """

    center: Floats
    size: Floats
    axes: Floats
    corners: Floats
    """Corner k is on the positive side of axis i if bit i of k is set."""
    bounds: Aabb
    """The box along the world's axes around this one."""

    def __init__(self, center: ArrayLike, size: ArrayLike, axes: ArrayLike) -> None:
        turn = as_floats(axes, "axes")
        if turn.ndim == 0:
            turn = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
        space = _space_of(center, "center")
        self._hold(space, space.obb(center, size, turn))

    def _hold(self, space: _Functions, native: _core.Native) -> Obb:
        self._space, self._native = space, native
        self.center, self.size, self.axes, self.corners, self.bounds = space.obb_values(native)
        for array in self.center, self.size, self.axes, self.corners:
            array.flags.writeable = False
        return self

    @staticmethod
    def from_points(points: ArrayLike) -> Obb:
        """A tight box around N x D points, with its longest axis first. In 2D it is the least."""
        space = _space_of(points, "points")
        return Obb.__new__(Obb)._hold(space, space.obb_from_points(points))

    @staticmethod
    def from_aabb(box: BoxLike) -> Obb:
        """The same box as one along the axes."""
        space = _space_of(box, "box")
        return Obb.__new__(Obb)._hold(space, space.obb_from_aabb(box))

    @property
    def volume(self) -> float:
        """The area, in 2D."""
        return float(math.prod(self.size))

    def transformed(self, pose: ArrayLike) -> Obb:
        """The box under a rigid pose, which is 3 x 3 in 2D and 4 x 4 in 3D."""
        return Obb.__new__(Obb)._hold(self._space, self._space.obb_transformed(self, pose))

    def contains(self, point: ArrayLike) -> bool:
        """Whether a point lies within it, boundary included."""
        return self._space.obb_contains(self, point)

    def distance_to(self, point: ArrayLike) -> float:
        """The distance to a point, which is 0 inside."""
        return self._space.obb_distance_to(self, point)

    def overlaps(self, other: BoxLike | Obb | Ball) -> bool:
        """Whether they share a point."""
        if isinstance(other, Ball):
            return other.overlaps(self)
        if isinstance(other, Obb):
            return self._space.obb_overlaps_obb(self, other)
        return self._space.obb_overlaps_aabb(self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Obb, (self.center, self.size, self.axes)

    def __repr__(self) -> str:
        return f"Obb({self.center.tolist()}, {self.size.tolist()}, {self.axes.tolist()})"


def fit_obb(mesh: MeshLike) -> Obb:
    """A tight box around a mesh's triangles."""
    return Obb.__new__(Obb)._hold(_core.space, _core.fit_obb(mesh))


class Ball:
    """The points within a radius of a centre: a disc in 2D, and a solid sphere in 3D."""

    def __init__(self, center: ArrayLike, radius: float) -> None:
        self._space = _space_of(center, "center")
        self._native = self._space.ball(center, radius)
        self._center, self._radius = np.array(center, dtype=np.float64), float(radius)

    @property
    def center(self) -> Floats:
        """As given."""
        return self._center.copy()

    @property
    def radius(self) -> float:
        """As given."""
        return self._radius

    @property
    def bounds(self) -> Aabb:
        """The least box around it."""
        return self._space.ball_bounds(self)

    def translated(self, offset: ArrayLike) -> Ball:
        """The ball moved by an offset."""
        return Ball(Aabb(self._center, self._center).translated(offset).min, self._radius)

    def contains(self, point: ArrayLike) -> bool:
        """Whether a point lies within it, boundary included."""
        return self._space.ball_contains(self, point)

    def distance_to(self, point: ArrayLike) -> float:
        """The distance to a point, which is 0 inside."""
        return self._space.ball_distance_to(self, point)

    def overlaps(self, other: BoxLike | Obb | Ball) -> bool:
        """Whether they share a point."""
        if isinstance(other, Ball):
            return self._space.ball_overlaps_ball(self, other)
        if isinstance(other, Obb):
            return self._space.ball_overlaps_obb(self, other)
        return self._space.ball_overlaps_aabb(self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return Ball, (self._center, self._radius)

    def __repr__(self) -> str:
        return f"Ball({self._center.tolist()}, {self._radius})"


class AabbTree(Generic[T]):
    """A changing set of boxes, each with a value. A handle is a number that is never reused.

    `cost` says how a new box is placed, which changes the tree's speed and never an answer.
    """

    def __init__(
        self, dimension: Literal[2, 3] = 3, cost: Literal["side_sum", "volume"] = "side_sum"
    ) -> None:
        if dimension not in (2, 3):
            raise invalid(f"dimension must be 2 or 3, not {dimension!r}")
        if cost not in ("side_sum", "volume"):
            raise invalid(f"cost must be one of 'side_sum', 'volume', not {cost!r}")
        self._space = _core.plane if dimension == 2 else _core.space
        self._native = self._space.tree_new(cost == "volume")
        self._values: dict[int, T] = {}

    def add(self, box: BoxLike, value: T) -> int:
        """Adds a leaf, and returns its handle."""
        if as_floats(box, "box").ndim != 2:
            raise invalid(f"box must have the shape (2, D), not {np.shape(box)}")
        handle: int = self._space.tree_add(self, box)[0]
        self._values[handle] = value
        return handle

    def add_all(self, boxes: BoxLike, values: Iterable[T]) -> list[int]:
        """Adds N x 2 x D boxes in bulk, which is quicker than one by one."""
        listed, corners = list(values), as_floats(boxes, "boxes")
        if corners.shape[:1] != (len(listed),) or corners.ndim == 2:
            raise invalid(f"boxes must have the shape ({len(listed)}, 2, D), not {corners.shape}")
        begin, end = self._space.tree_add(self, corners)
        self._values.update(zip(range(begin, end), listed, strict=True))
        return list(range(begin, end))

    def move(self, handle: int, box: BoxLike) -> None:
        """Gives a leaf a new box."""
        self._space.tree_move(self, [handle], box)

    def move_all(self, handles: Iterable[int], boxes: BoxLike) -> None:
        """Gives N leaves their N x 2 x D boxes."""
        self._space.tree_move(self, handles, boxes)

    def remove(self, handle: int) -> None:
        """Removes a leaf."""
        self._space.tree_remove(self, handle)
        del self._values[handle]

    def clear(self) -> None:
        """Removes every leaf."""
        for handle in list(self._values):
            self.remove(handle)

    def rebuild(self) -> None:
        """Builds the tree afresh. Handles stay valid."""
        self._space.tree_rebuild(self)

    @property
    def depth(self) -> int:
        """That of the deepest leaf."""
        return self._space.tree_depth(self)

    def box(self, handle: int) -> Aabb:
        """A leaf's box."""
        return self._space.tree_box(self, handle)

    def value(self, handle: int) -> T:
        """A leaf's value."""
        if handle not in self._values:
            raise invalid("handle names no leaf of this tree")
        return self._values[handle]

    def overlaps(self, box: BoxLike) -> OneOrMany:
        """Whether any leaf overlaps a box. For N x 2 x D boxes, it is an array."""
        return self._space.tree_overlaps(self, box)

    def overlapping(self, box: BoxLike) -> list[T]:
        """The values of the leaves that overlap a box."""
        found: list[int] = self._space.tree_overlapping(self, box)
        return [self._values[handle] for handle in found]

    def overlapping_pairs(self, other: AabbTree[T] | None = None) -> list[tuple[T, T]]:
        """The values of each two leaves that overlap: both here, or one here and one in `other`."""
        found: list[tuple[int, int]] = self._space.tree_overlapping_pairs(self, other)
        second = (self if other is None else other)._values
        return [(self._values[a], second[b]) for a, b in found]

    def copy(self) -> AabbTree[T]:
        """An independent tree with the same handles."""
        twin = AabbTree[T]()
        twin._space, twin._values = self._space, dict(self._values)
        twin._native = self._space.tree_copy(self)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> AabbTree[T]:
        twin = self.copy()
        twin._values = deepcopy(self._values, memo)
        return twin

    def __len__(self) -> int:
        return len(self._values)

    def __contains__(self, handle: object) -> bool:
        return handle in self._values
