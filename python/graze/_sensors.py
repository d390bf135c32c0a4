"""The shapes that sensors give: point clouds, voxels and height fields."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._base import Floats, OneOrMany, PathLike, interruptible
from ._meshes import (
    MeshLike,
)
from ._shapes import Shape

if TYPE_CHECKING:
    pass


class PointCloud(Shape):
    """A ball around each of N x 3 points, or of an image of H x W x 3.

    A point that is not finite is skipped. A result's `part` is the index of a point as given.
    """

    type = "point_cloud"
    _arguments = ("points", "radius")

    def __init__(self, points: ArrayLike | MeshLike, radius: float = 0) -> None:
        self._hold(_core.point_cloud(points, radius))

    @property
    def radius(self) -> float:
        """Of each ball."""
        return _core.point_cloud_radius(self)

    @property
    def point_count(self) -> int:
        """The points given, less those skipped."""
        return _core.point_cloud_point_count(self)

    @property
    def skipped_count(self) -> int:
        """How many of the given points were not finite."""
        return _core.point_cloud_skipped_count(self)

    @property
    def points(self) -> Floats:
        """A copy of all the given points. Skipped ones are NaN."""
        return _core.point_cloud_points(self)

    @property
    def bytes(self) -> int:
        """The memory that it holds."""
        return _core.point_cloud_bytes(self)

    def point(self, index: int) -> Floats:
        """The point that a result's `part` names."""
        return _core.point_cloud_point(self, index)

    def __repr__(self) -> str:
        return f"<PointCloud of {self.point_count:,} points, radius {self.radius}>"


class Voxels(Shape):
    """The filled cells of a sparse grid, as N x 3 whole numbers.

    Cell `c` is the solid cube from `size * c` to `size * (c + 1)`. A result's `part` is an index
    for `cube`.
    """

    type = "voxels"

    def __init__(self, size: float, cells: ArrayLike) -> None:
        if getattr(cells, "dtype", None) == np.bool_:
            raise TypeError("cells must be indices, not bools: `np.argwhere(grid)` lists them")
        self._hold(_core.voxels(size, cells))

    @staticmethod
    def _of(native: _core.Native) -> Voxels:
        return Voxels.__new__(Voxels)._hold(native)

    @staticmethod
    def from_points(size: float, points: ArrayLike | MeshLike) -> Voxels:
        """Fills each cell that holds a point. Points that are not finite are skipped."""
        return Voxels._of(_core.voxels_from_points(size, points))

    @staticmethod
    def from_cubes(size: float, cells: ArrayLike, sides: Iterable[int]) -> Voxels:
        """From merged cubes: each one's least cell, and its side in cells, a power of two."""
        return Voxels._of(_core.voxels_from_cubes(size, cells, sides))

    @property
    def size(self) -> float:
        """The length of a cell's side."""
        return _core.voxels_size(self)

    @property
    def cube_count(self) -> int:
        """The number of cubes. A merged one counts once."""
        return _core.voxels_cube_count(self)

    @property
    def bytes(self) -> int:
        """The memory that it holds, some of which changed copies may share."""
        return _core.voxels_bytes(self)

    def changed(self, filled: ArrayLike = (), cleared: ArrayLike = ()) -> Voxels:
        """A copy with some cells filled and some cleared. Its cost follows them, not the map."""
        return Voxels._of(_core.voxels_changed(self, filled, cleared))

    def cell_at(self, point: ArrayLike) -> NDArray[np.int32]:
        """The cell that holds a point of the grid's frame, or for N points N cells."""
        cells: NDArray[np.int32] = _core.voxels_cell_at(self, point)
        return cells.reshape(3) if np.shape(point) == (3,) else cells

    def is_filled(self, cell: ArrayLike) -> OneOrMany:
        """Whether a cell is part of the shape, or for N cells an array."""
        if np.shape(cell) == (3,):
            return bool(_core.voxels_is_filled(self, [cell])[0])
        return _core.voxels_is_filled(self, cell)

    def cube(self, index: int) -> tuple[NDArray[np.int32], int]:
        """The least cell and the side of the cube that a result's `part` names."""
        cells, side = _core.voxels_cube(self, index)
        return cells[0], side

    def cubes(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The least cells and the sides of all the cubes, as `from_cubes` takes them."""
        cells, sides = _core.voxels_cubes(self)
        return cells, sides.astype(np.int32)

    def __getstate__(self) -> dict[str, Any]:
        cells, sides = self.cubes()
        return {"size": self.size, "cells": cells, "sides": sides}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._hold(_core.voxels_from_cubes(state["size"], state["cells"], state["sides"]))

    def __repr__(self) -> str:
        return f"<Voxels: {self.cube_count:,} cubes, size {self.size}>"


class HeightField(Shape):
    """Ground that is solid all the way down, centred on the origin.

    It is `HeightField((size_x, size_y), heights)` or `HeightField(size_x, size_y, heights)`. The
    heights are rows from the least y, each from the least x. A NaN makes a hole.
    """

    type = "height_field"
    _arguments = ("size", "heights")

    def __init__(self, size: ArrayLike, heights: ArrayLike, _: ArrayLike | None = None) -> None:
        given = (size, heights) if _ is None else ((size, heights), _)
        self._hold(_core.height_field(*given))

    @property
    def size(self) -> tuple[float, float]:
        """From the first sample to the last, along x and y."""
        return _core.height_field_size_x(self), _core.height_field_size_y(self)

    @property
    def heights(self) -> Floats:
        """A copy of the rows."""
        values: Floats = _core.height_field_heights(self)
        columns: int = _core.height_field_columns(self)
        return values.reshape(-1, columns)

    @property
    def bytes(self) -> int:
        """The memory that it holds."""
        return _core.height_field_bytes(self)

    def __repr__(self) -> str:
        return "<HeightField of {} x {} samples>".format(*self.heights.shape)


def load_voxels(path: PathLike, size: float | None = None) -> Voxels:
    """Reads an OctoMap, or with a `size` fills the cells that hold the points of a cloud's file."""
    return Voxels._of(interruptible(_core.load_voxels, path, size))
