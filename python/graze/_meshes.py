"""Meshes as arrays, and the files that hold meshes and points."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._base import Floats, PathLike, interruptible

MeshLike: TypeAlias = object
"""A `TriangleMesh`, `(vertices, triangles)`, trimesh's `Scene`, or anything with `vertices` and
either `faces` or `triangles`."""


class TriangleMesh(NamedTuple):
    """N x 3 vertices, and M x 3 indices of them. It may be open, non-manifold or degenerate."""

    vertices: Floats
    triangles: NDArray[np.uint32]

    @property
    def faces(self) -> NDArray[np.uint32]:
        """The triangles, by trimesh's name."""
        return self.triangles


class MeshPart(NamedTuple):
    """One named object of a file, where the file places it."""

    name: str
    mesh: TriangleMesh


@dataclass(frozen=True, eq=False)
class MeshSummary:
    """What a mesh holds. Vertices at one position count as one, and unused ones not at all.

    An edge is open if an odd number of triangles use it. A mesh `has_inside` if it is closed or
    nearly so, and only then may its `Model` be solid.
    """

    triangles: int
    vertices: int
    area: float
    min: Floats
    max: Floats
    open_edges: int
    closed: bool
    has_inside: bool


def is_trimesh_scene(value: object) -> bool:
    return hasattr(value, "graph") and hasattr(value, "geometry")


def is_rigid(matrix: Floats) -> bool:
    turn = matrix[:3, :3]
    return bool(np.abs(turn.T @ turn - np.eye(3)).max() <= 1e-6 and np.linalg.det(turn) > 0)


def placed_mesh(mesh: Any, matrix: Floats) -> TriangleMesh:
    vertices, triangles = as_mesh(mesh, "mesh")
    if np.linalg.det(matrix[:3, :3]) < 0:
        triangles = np.asarray(triangles)[:, ::-1]
    return TriangleMesh(np.asarray(vertices) @ matrix[:3, :3].T + matrix[:3, 3], triangles)


def scene_nodes(scene: Any) -> Iterator[tuple[Any, Any, Floats]]:
    """The name, mesh and 4 x 4 transform of each node of trimesh's scene that has triangles."""
    for node in scene.graph.nodes_geometry:
        matrix, key = scene.graph[node]
        if len(getattr(scene.geometry[key], "faces", ())) > 0:
            yield node, scene.geometry[key], np.asarray(matrix, dtype=np.float64)


def _whole_scene(scene: Any) -> TriangleMesh:
    vertices, triangles, start = [np.empty((0, 3))], [np.empty((0, 3), np.uint32)], 0
    for _, mesh, matrix in scene_nodes(scene):
        placed = placed_mesh(mesh, matrix)
        vertices.append(placed.vertices)
        triangles.append(np.asarray(placed.triangles, np.uint32) + np.uint32(start))
        start += len(placed.vertices)
    return TriangleMesh(np.concatenate(vertices), np.concatenate(triangles))


def as_mesh(value: Any, name: str) -> TriangleMesh:
    """Finds the two arrays of a `MeshLike`, and leaves their checks to the engine."""
    if isinstance(value, tuple | list) and len(value) == 2:
        return TriangleMesh(*value)
    if is_trimesh_scene(value):
        return _whole_scene(value)
    for indices in "faces", "triangles":
        if hasattr(value, "vertices") and hasattr(value, indices):
            return TriangleMesh(value.vertices, getattr(value, indices))
    hint = ": `load_mesh` reads a file" if isinstance(value, str) else ""
    raise TypeError(f"{name or 'mesh'} must be a mesh, not {type(value).__name__}{hint}")


def load_mesh(path: PathLike) -> TriangleMesh:
    """Reads an OBJ, STL, PLY, OFF, glTF, COLLADA or 3MF file as one mesh."""
    return interruptible(_core.load_mesh, path)


def load_parts(path: PathLike) -> list[MeshPart]:
    """Reads the named objects of a mesh file, in the file's order."""
    return interruptible(_core.load_parts, path)


def join_faces(objects: Iterable[MeshPart]) -> list[MeshPart]:
    """Makes one part, named `first..last`, of objects that are the faces of one closed body."""
    return interruptible(_core.join_faces, [{"name": n, "mesh": mesh} for n, mesh in objects])


def load_points(path: PathLike) -> Floats:
    """Reads the N x 3 points of a PLY, PCD or XYZ file. Those that are NaN keep their places."""
    return interruptible(_core.load_points, path)


def content_of(path: PathLike) -> Literal["mesh", "points", "voxels"]:
    """Whether a file is for `load_mesh`, `load_points` or `load_voxels`."""
    return _core.content_of(path)


def summarize(mesh: MeshLike) -> MeshSummary:
    """Counts and measures a mesh, and tells whether it has an inside."""
    return interruptible(_core.summarize, mesh)
