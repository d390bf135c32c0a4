"""The results of queries. Each wraps a row of numbers, or for a batch a column for each."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ._base import Floats, OneOrMany

if TYPE_CHECKING:
    from typing_extensions import Self


class _Field:
    def __init__(self, place: int, doc: str) -> None:
        self._place = place
        self.__doc__ = doc

    def __set_name__(self, owner: type[Result], name: str) -> None:
        owner._fields = (*owner._fields, name)


class _Number(_Field):
    def __get__(self, result: Result | None, owner: type) -> OneOrMany:
        return self if result is None else result._row[self._place]


class _Index(_Field):
    def __get__(self, result: Result | None, owner: type) -> OneOrMany:
        if result is None:
            return self
        value = result._row[self._place]
        return int(value) if isinstance(value, float) else value.astype(np.int64)


class _Vector(_Field):
    def __get__(self, result: Result, owner: type) -> Floats:
        if not isinstance(result, Result):
            return self
        values = result._row[self._place : self._place + 3]
        return np.array(values) if isinstance(values, memoryview) else np.transpose(values)


class Result:
    """One result, or those of a batch. Then each field is an array, and `result[i]` is one."""

    __slots__ = ("_data",)
    _fields: ClassVar[tuple[str, ...]] = ()

    def __init__(self, data: Any) -> None:
        self._data = data

    @property
    def _row(self) -> Any:
        return memoryview(self._data).cast("d") if isinstance(self._data, bytearray) else self._data

    def _columns(self) -> Any:
        if isinstance(self._data, bytearray):
            raise TypeError(f"this {type(self).__name__} is one result, not a batch")
        return self._row

    def __bool__(self) -> bool:
        if isinstance(self._data, bytearray):
            return True
        raise TypeError("a batch of results is neither true nor false: test one of its fields")

    def __len__(self) -> int:
        return len(self._columns()[0])

    def __getitem__(self, query: Any) -> Self:
        chosen = self._columns()[:, query]
        return type(self)(bytearray(chosen.tobytes()) if chosen.ndim == 1 else chosen)

    def __iter__(self) -> Iterator[Self]:
        return (self[i] for i in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and np.array_equal(self._row, other._row)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data.copy(),)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{type(self).__name__}({fields})"


_TRIANGLE = "The triangle at the point, in a mesh, or else `no_index`."
_PART = "The part, point, cube or cell at the point, or else `no_index`."
_PARTING = "A unit vector: moving `b` along it parts the shapes."


class Separation(Result):
    """How far apart two shapes are. `point_b - point_a` is `distance * normal`."""

    # The field that most calls want is a slot, which is far quicker to read.
    __slots__ = {"distance": "Negative only from `signed_distance`, and infinite beyond a cutoff."}
    _fields = ("distance",)
    distance: OneOrMany
    point_a = _Vector(1, "On `a`, in the world frame.")
    point_b = _Vector(4, "On `b`, in the world frame.")
    normal = _Vector(7, _PARTING)
    triangle_a = _Index(10, _TRIANGLE)
    triangle_b = _Index(11, _TRIANGLE)
    part_a = _Index(12, _PART)
    part_b = _Index(13, _PART)

    def __init__(self, data: Any) -> None:
        self._data = data
        self.distance = self._row[0]


class Contact(Result):
    """One point at which two shapes touch, in the world frame."""

    __slots__ = ()
    depth = _Number(0, "Along the normal. Positive for an overlap, negative for a gap.")
    point = _Vector(1, "Midway between the two surfaces.")
    normal = _Vector(4, _PARTING)
    patch = _Index(7, "Counted from 0. A patch is up to 4 points that face one way.")
    id = _Index(8, "Names the corners, edges or faces that touch, so it lasts while they do.")
    triangle_a = _Index(9, _TRIANGLE)
    triangle_b = _Index(10, _TRIANGLE)
    part_a = _Index(11, _PART)
    part_b = _Index(12, _PART)


class _Search(Result):
    __slots__ = ()

    @property
    def hit(self) -> OneOrMany:
        """In a batch, which queries found something. The others' fields mean nothing."""
        return operator.ne(self._row[0], math.inf)


class Impact(_Search):
    """The first contact of two moving shapes, in the world frame at its time."""

    __slots__ = ()
    time = _Number(0, "From 0 to 1, and never late. In a batch, a miss has infinity.")
    point = _Vector(1, "Midway between the surfaces, or in both if they overlap.")
    normal = _Vector(4, _PARTING)
    distance = _Number(7, "Minus the depth, for shapes that start overlapped.")
    triangle_a = _Index(8, _TRIANGLE)
    triangle_b = _Index(9, _TRIANGLE)
    part_a = _Index(10, _PART)
    part_b = _Index(11, _PART)


class RayHit(_Search):
    """Where a ray first meets a shape, in the world frame."""

    __slots__ = ()
    distance = _Number(0, "A length along the ray. In a batch, a miss has infinity.")
    point = _Vector(1, "In or on the shape.")
    normal = _Vector(4, "A unit vector, on the side that the ray came from.")
    triangle = _Index(7, _TRIANGLE)
    part = _Index(8, _PART)


class ClosestPoint(Result):
    """The point of a shape that is nearest to a given one, in the world frame."""

    __slots__ = ()
    distance = _Number(0, "0 inside a solid, and never negative.")
    point = _Vector(1, "In or on the shape.")
    triangle = _Index(4, _TRIANGLE)
    part = _Index(5, _PART)


class PointDistance(Result):
    """How far a point is from the surface of a shape, in the world frame."""

    __slots__ = ()
    distance = _Number(0, "Negative inside a solid.")
    point = _Vector(1, "The nearest point of the surface.")
    gradient = _Vector(4, "The unit vector along which the distance grows fastest.")
    triangle = _Index(7, _TRIANGLE)
    part = _Index(8, _PART)
