"""The queries on one shape or two. All points and normals are in the world frame."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import inspect
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._base import Error, Floats, OneOrMany, PoseLike, interruptible
from ._results import ClosestPoint, PointDistance, Separation
from ._shapes import ShapeLike
from ._study import BinaryModel

if TYPE_CHECKING:
    from typing_extensions import Self

_ABSENT: Any = ...
_Query = TypeVar("_Query", bound=Callable[..., Any])


def _with_shortcut(query: _Query) -> _Query:
    """A compiled function that answers the plainest calls itself, and passes on all others."""
    parameters = inspect.signature(query).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    # Python reads a compiled function's signature from this line, which may hold only literals.
    line = str(bare).replace("=inf", "=1e999").replace("=Ellipsis", "=...")
    doc = f"{query.__name__}{line}\n--\n\n{inspect.getdoc(query)}"
    return getattr(_core, f"shortcut_{query.__name__}")(query, doc)


class QueryCache:
    """Starts a query from the result of the last. Keep one for each pair that moves smoothly.

    A batch that is given one runs in order on one thread, as suits the poses of a path.
    """

    def __init__(self) -> None:
        self._native = _core.query_cache()

    def __reduce__(self) -> tuple[Any, ...]:
        return QueryCache, ()


class QueryCounters:
    """The work that queries did on meshes. Each query that is given it adds to it."""

    def __init__(self) -> None:
        self._native = _core.query_counters()

    @property
    def box_tests(self) -> int:
        """A box against a box or a triangle."""
        return int(_core.query_counts(self)[0])

    @property
    def triangle_tests(self) -> int:
        """A triangle against a triangle or a convex shape."""
        return int(_core.query_counts(self)[1])

    @property
    def exact_tests(self) -> int:
        """The triangle tests that floats could not decide."""
        return int(_core.query_counts(self)[2])

    def __repr__(self) -> str:
        return f"<QueryCounters: {self.box_tests} boxes, {self.triangle_tests} triangles>"


@_with_shortcut
def intersects(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    *,
    cache: QueryCache | None = None,
    counters: QueryCounters | None = None,
) -> OneOrMany:
    """Whether two shapes share a point. Touching counts.

    It is a bool for 4 x 4 poses. If either is N x 4 x 4, it is an array of N.
    """
    return _core.intersects(a, pose_a, b, pose_b, cache, counters)


def intersecting_triangles(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    *,
    counters: QueryCounters | None = None,
) -> OneOrMany:
    """The K x 2 indices of the triangles of two meshes that share a point, in order.

    For N x 4 x 4 poses, it is a list of N such arrays.
    """
    if isinstance(a, BinaryModel):
        counters = counters or QueryCounters()
        return _core.binary_intersecting_triangles(a, pose_a, b, pose_b, counters)
    return _core.intersecting_triangles(a, pose_a, b, pose_b, counters)


def self_intersections(model: ShapeLike) -> NDArray[np.uint32]:
    """The K x 2 triangles of a mesh that meet anywhere but in a shared corner or edge."""
    return interruptible(_core.self_intersections, model)


def count_self_intersections(model: ShapeLike, cap: int) -> int:
    """The number of `self_intersections`, or `cap` as soon as that many are found."""
    return interruptible(_core.count_self_intersections, model, cap)


@_with_shortcut
def distance(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    *,
    cutoff: float = inf,
    allowed_error: float = 0.0,
    cache: QueryCache | None = None,
    counters: QueryCounters | None = None,
) -> Separation:
    """The least distance between two shapes, 0 if they meet, and two points that far apart.

    Beyond `cutoff` the search ends early, with an infinite distance. The distance may exceed the
    least by `allowed_error`. For N x 4 x 4 poses, the result's fields are arrays.
    """
    return _core.distance(a, pose_a, b, pose_b, cutoff, allowed_error, cache, counters)


def within_distance(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    limit: float,
    *,
    cache: QueryCache | None = None,
) -> OneOrMany:
    """Whether the distance is at most `limit`: a bool, or for N x 4 x 4 poses an array."""
    return _core.within_distance(a, pose_a, b, pose_b, limit, cache)


@overload
def signed_distance(a: ShapeLike, pose_a: PoseLike, b: ArrayLike) -> PointDistance: ...
@overload
def signed_distance(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    *,
    starts: int | None = None,
    cache: QueryCache | None = None,
) -> Separation: ...
@_with_shortcut
def signed_distance(
    a: ShapeLike,
    pose_a: PoseLike,
    b: object,
    pose_b: PoseLike = _ABSENT,
    *,
    starts: int | None = None,
    cache: QueryCache | None = None,
) -> Separation | PointDistance:
    """The distance from a shape to another, or to a point, which is negative for an overlap.

    For two shapes that overlap, it is minus the length of a move of `b` along `normal` that parts
    them. That is the shortest for convex solids, and otherwise the shortest found from `starts`
    places, by default 128.

    `signed_distance(shape, pose, point)` is the distance to the surface, with its gradient. For
    N x 4 x 4 poses or N x 3 points, the result's fields are arrays.
    """
    if pose_b is _ABSENT:
        return _core.point_distance(a, pose_a, b)
    return _core.signed_distance(a, pose_a, b, pose_b, starts, cache)


def contacts(
    a: ShapeLike, pose_a: PoseLike, b: ShapeLike, pose_b: PoseLike, *, margin: float = 0.0
) -> OneOrMany:
    """A list of each `Contact` of two shapes, the deepest patch first. Gaps up to `margin` count.

    For N x 4 x 4 poses, it is a list of N such lists.
    """
    return _core.contacts(a, pose_a, b, pose_b, margin)


def cast_ray(
    shape: ShapeLike,
    pose: PoseLike,
    origin: ArrayLike,
    direction: ArrayLike,
    max_distance: ArrayLike = inf,
) -> OneOrMany:
    """The `RayHit` at which a ray first meets a shape, or None. One that starts inside hits at 0.

    With N origins, directions or lengths, it is one `RayHit` of arrays, whose `hit` tells which.
    """
    return _core.cast_ray(shape, pose, origin, direction, max_distance)


def closest_point(shape: ShapeLike, pose: PoseLike, point: ArrayLike) -> ClosestPoint:
    """The point of a shape that is nearest to a given one. For N x 3, the fields are arrays."""
    return _core.closest_point(shape, pose, point)


def contains(shape: ShapeLike, pose: PoseLike, point: ArrayLike) -> OneOrMany:
    """Whether a point is in or on a shape, or for N x 3 an array. Only a solid has an inside."""
    return _core.contains(shape, pose, point)


class Motion:
    """A shape's path from time 0 to time 1, or for N x 4 x 4 poses N such paths.

    The `pivot`, a point of the shape's frame, moves along a straight line, and the shape turns
    about it by the shorter arc, both at a constant rate. Without an `end` it rests.
    """

    def __init__(self, start: PoseLike, end: PoseLike = _ABSENT, pivot: ArrayLike = (0, 0, 0)):
        if end is _ABSENT:
            self._native = _core.motion_at_rest(start)
        else:
            self._native = _core.motion_between(start, end, pivot)
        self._pivot = np.array(pivot, dtype=np.float64)

    @classmethod
    def from_velocities(
        cls, start: PoseLike, linear: ArrayLike, angular: ArrayLike, pivot: ArrayLike = (0, 0, 0)
    ) -> Self:
        """From the pivot's whole move and the whole turn, as an axis times an angle of any size."""
        motion = cls.__new__(cls)
        motion._native = _core.motion_from_velocities(start, linear, angular, pivot)
        motion._pivot = np.array(pivot, dtype=np.float64)
        return motion

    def at(self, time: ArrayLike) -> Floats:
        """The pose at a time, or for N times or motions N poses."""
        return _core.motion_at(self, time)

    @property
    def start(self) -> Floats:
        """The pose at time 0."""
        return self.at(0.0)

    @property
    def linear_velocity(self) -> Floats:
        """How far the pivot goes from time 0 to 1, in the world frame."""
        return np.asarray(_core.motion_velocities(self)[0])

    @property
    def angular_velocity(self) -> Floats:
        """The axis in the world frame, times the angle turned from time 0 to 1."""
        return np.asarray(_core.motion_velocities(self)[1])

    @property
    def pivot(self) -> Floats:
        """In the shape's frame."""
        return self._pivot.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.start, self.linear_velocity, self.angular_velocity, self._pivot
        return Motion.from_velocities, arguments


MotionLike: TypeAlias = Motion | PoseLike
"""A `Motion`, or the pose at which a shape rests."""


def as_motion(value: MotionLike, name: str) -> Motion:
    try:
        return value if isinstance(value, Motion) else Motion(value)
    except Error as fault:
        raise Error(fault.code, f"{name}: {fault}") from None


def time_of_impact(
    a: ShapeLike,
    motion_a: MotionLike,
    b: ShapeLike,
    motion_b: MotionLike,
    *,
    clearance: float = 0.0,
    gap: float = 0.0,
) -> OneOrMany:
    """The `Impact` at which two moving shapes first come within `clearance`, or None.

    It never misses one, and only a miss by less than `gap` may count as one; 0 stands for 1e-6 of
    the smaller shape. For N motions, it is one `Impact` of arrays, whose `hit` tells which.
    """
    first, second = as_motion(motion_a, "motion_a"), as_motion(motion_b, "motion_b")
    return _core.time_of_impact(a, first, b, second, {"clearance": clearance, "gap": gap})


def stays_clear(
    a: ShapeLike, motion_a: MotionLike, b: ShapeLike, motion_b: MotionLike, clearance: float = 0.0
) -> OneOrMany:
    """Whether the distance exceeds `clearance` all the way: a bool, or for N motions an array."""
    first, second = as_motion(motion_a, "motion_a"), as_motion(motion_b, "motion_b")
    return _core.stays_clear(a, first, b, second, clearance)
