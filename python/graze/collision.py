"""The interface of `trimesh.collision`, so that a program switches by changing one import.

As there, a convex mesh is solid and any other is a surface, and an overlap with a convex mesh has
a negative distance. Contacts are Graze's own: a few points for each patch, each with the depth
of the overlap, in place of one for each pair of triangles.
"""

from __future__ import annotations

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

from ._base import Error, ErrorCode, Floats, PoseLike, as_floats, invalid
from ._meshes import is_rigid, is_trimesh_scene, placed_mesh, scene_nodes
from ._queries import contacts, distance, signed_distance
from ._results import Contact, Separation
from ._scene import Member, Scene
from ._shapes import Model, Shape, ShapeLike, cached_model

__all__ = ["CollisionManager", "ContactData", "DistanceData", "scene_to_collision"]

_EXTERNAL = "__external"
_MOST_STRETCH = 0.015
"""What rounding a rotation to two decimals can do."""


class ContactData:
    """One point at which the two objects in `names` touch."""

    def __init__(self, names: tuple[Hashable, Hashable], contact: Contact) -> None:
        self.names = set(names)
        self.point: Floats = contact.point
        """In the world frame."""
        self.normal: Floats = contact.normal
        """Moving the object that was added later, or that is not this manager's, parts them."""
        self.depth: float = contact.depth
        """How far they overlap along the normal."""
        self._faces = {names[0]: contact.triangle_a, names[1]: contact.triangle_b}

    def index(self, name: Hashable) -> int:
        """The face of the named object at the point."""
        return int(self._faces[name])


class DistanceData:
    """How far apart the two objects in `names` are."""

    def __init__(self, names: tuple[Hashable, Hashable], found: Separation) -> None:
        self.names = set(names)
        self.distance: float = found.distance
        self._faces = {names[0]: found.triangle_a, names[1]: found.triangle_b}
        self._points = {names[0]: found.point_a, names[1]: found.point_b}

    def index(self, name: Hashable) -> int:
        """The face of the named object that is nearest to the other."""
        return int(self._faces[name])

    def point(self, name: Hashable) -> Floats:
        """The point of the named object that is nearest to the other, in the world frame."""
        return self._points[name]


def _shape_of(mesh: ShapeLike) -> Shape:
    if isinstance(mesh, Shape):
        return mesh
    return cached_model(mesh, "mesh", solid=bool(getattr(mesh, "is_convex", False)))


def _pose_of(transform: PoseLike) -> PoseLike:
    """trimesh takes a rotation that was rounded to a few decimals. It becomes the nearest one."""
    if transform is None:
        return None
    matrix = as_floats(transform, "transform").copy()
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise invalid("transform must be (4,4), and finite")
    if not is_rigid(matrix):
        left, stretches, right = np.linalg.svd(matrix[:3, :3])
        if np.abs(stretches - 1).max() > _MOST_STRETCH:
            raise Error(
                ErrorCode.invalid_pose, "transform scales or shears: apply that to the mesh"
            )
        matrix[:3, :3] = left @ right
    return matrix


def _is_solid(shape: Shape) -> bool:
    return not isinstance(shape, Model) or shape.options["solid"]


def _answer(first: object, *wanted: tuple[bool, object]) -> Any:
    rest = [value for is_wanted, value in wanted if is_wanted]
    return (first, *rest) if rest else first


def _in_order(a: Any, b: Any) -> tuple[Any, ...]:
    try:
        return tuple(sorted((a, b)))
    except TypeError:
        return a, b


class CollisionManager:
    """Named meshes at poses, and whether they collide. Graze's own shapes can be added too.

    Each query returns its answer alone, or followed by the names and the data that were asked for.
    """

    def __init__(self) -> None:
        self._scene = Scene()
        self._bodies: dict[Hashable, Member] = {}

    def add_object(self, name: Hashable, mesh: ShapeLike, transform: PoseLike = None) -> Member:
        """Adds a mesh at a 4 x 4 pose. It replaces any other of that name."""
        earlier = self._bodies.get(name)
        self._bodies[name] = self._scene.add(_shape_of(mesh), _pose_of(transform), name=name)
        if earlier is not None:
            self._scene.remove(earlier)
        return self._bodies[name]

    def _body(self, name: Hashable) -> Member:
        if name not in self._bodies:
            raise invalid(f"{name} not in collision manager!")
        return self._bodies[name]

    def remove_object(self, name: Hashable) -> None:
        """Removes the named object."""
        self._scene.remove(self._body(name))
        del self._bodies[name]

    def set_transform(self, name: Hashable, transform: PoseLike) -> None:
        """Puts the named object at a 4 x 4 pose."""
        self._scene.move(self._body(name), _pose_of(transform))

    def _placed(self, other: Scene | None, a: Member, b: Member) -> tuple[Shape, Floats, Any, Any]:
        second = self._scene if other is None else other
        return self._scene.shape(a), self._scene.pose(a), second.shape(b), second.pose(b)

    def _collide(self, other: Scene | None, key: Any, with_names: bool, with_data: bool) -> Any:
        if not with_names and not with_data:
            return self._scene.any_collision(other)
        pairs = self._scene.colliding_pairs(other)
        data = [
            ContactData((a.name, b.name), contact)
            for a, b in (pairs if with_data else ())
            for contact in contacts(*self._placed(other, a, b))
        ]
        names = {key(a.name, b.name) for a, b in pairs}
        return _answer(bool(pairs), (with_names, names), (with_data, data))

    def _measure(
        self, other: Scene | None, key: Any, with_names: bool, with_data: bool, keep: Any = None
    ) -> Any:
        nearest = self._scene.least_distance(other, filter=keep)
        if nearest is None:
            return _answer(sys.float_info.max, (with_names, None), (with_data, None))
        if nearest.separation.distance == 0:
            overlaps = []
            for a, b in self._scene.colliding_pairs(other, filter=keep):
                placed = self._placed(other, a, b)
                is_signed = _is_solid(placed[0]) or _is_solid(placed[2])
                found = signed_distance(*placed) if is_signed else distance(*placed)
                overlaps.append((a, b, found))
            nearest = min(overlaps, key=lambda pair: pair[2].distance, default=nearest)
        names = nearest[0].name, nearest[1].name
        data = DistanceData(names, nearest[2])
        return _answer(data.distance, (with_names, key(*names)), (with_data, data))

    @staticmethod
    def _alone(mesh: ShapeLike, transform: PoseLike, name: Hashable = _EXTERNAL) -> Scene:
        scene = Scene()
        scene.add(_shape_of(mesh), _pose_of(transform), name=name)
        return scene

    def in_collision_single(
        self,
        mesh: ShapeLike,
        transform: PoseLike = None,
        return_names: bool = False,
        return_data: bool = False,
    ) -> Any:
        """Whether a mesh meets any object; the set of their names; a list of `ContactData`."""
        other = self._alone(mesh, transform)
        return self._collide(other, lambda name, _: name, return_names, return_data)

    def in_collision_internal(self, return_names: bool = False, return_data: bool = False) -> Any:
        """Whether any two objects meet; the set of their sorted names; a list of `ContactData`."""
        return self._collide(None, _in_order, return_names, return_data)

    def in_collision_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """Whether any object meets one of another manager; the names, ours first; the contacts."""
        return self._collide(other_manager._scene, lambda *names: names, return_names, return_data)

    def min_distance_single(
        self,
        mesh: ShapeLike,
        transform: PoseLike = None,
        return_name: bool = False,
        return_data: bool = False,
    ) -> Any:
        """The least distance from a mesh to any object; its name; the `DistanceData`."""
        other = self._alone(mesh, transform)
        return self._measure(other, lambda name, _: name, return_name, return_data)

    def min_distance_internal(
        self, name: Hashable = None, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance of any two objects, or from the named one; their names; the data."""
        if name is None:
            return self._measure(None, _in_order, return_names, return_data)
        body = self._body(name)
        other = self._alone(self._scene.shape(body), self._scene.pose(body), name)
        return self._measure(other, _in_order, return_names, return_data, lambda a, _: a != body)

    def min_distance_other(
        self, other_manager: CollisionManager, return_names: bool = False, return_data: bool = False
    ) -> Any:
        """The least distance to any object of another manager; the names, ours first; the data."""
        return self._measure(other_manager._scene, lambda *names: names, return_names, return_data)


def scene_to_collision(scene: object) -> tuple[CollisionManager, dict[Hashable, Member]]:
    """A manager that holds each node of trimesh's scene, and the objects by name."""
    if not is_trimesh_scene(scene):
        raise TypeError(f"scene must be trimesh's Scene, not {type(scene).__name__}")
    manager = CollisionManager()
    objects = {}
    for node, mesh, matrix in scene_nodes(scene):
        if is_rigid(matrix):
            objects[node] = manager.add_object(node, mesh, matrix)
        else:
            solid = bool(getattr(mesh, "is_convex", False))
            objects[node] = manager.add_object(node, Model(placed_mesh(mesh, matrix), solid=solid))
    return manager, objects
