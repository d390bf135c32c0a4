"""What is measured of any one shape: its mass, its bounds and its surface."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _core
from ._base import Floats, PoseLike
from ._meshes import TriangleMesh
from ._shapes import Model, ShapeLike

if TYPE_CHECKING:
    from ._boxes import Aabb


@dataclass(eq=False)
class MassProperties:
    """A mass, its centre, and the 3 x 3 inertia about that, in the shape's own frame."""

    mass: float
    center: Floats
    inertia: Floats


def mass_properties(shape: ShapeLike, density: float = 1) -> MassProperties:
    """For an even density. A mesh that encloses something is filled, and any other a thin shell."""
    return _core.mass_properties(shape, density)


def bounding_box(shape: ShapeLike, pose: PoseLike = None) -> Aabb:
    """A box along the world's axes that holds a placed shape. Around a mesh it is not tight."""
    return _core.bounding_box(shape, pose)


def tessellate(shape: ShapeLike, segments: int = 32) -> TriangleMesh:
    """A shape's surface as triangles. `segments`, a multiple of 4, make a full circle."""
    return _core.tessellate(shape, segments)


def enclosing_surface(model: Model) -> TriangleMesh:
    """The closed surface of what a model encloses, with gaps spanned and sheets left out."""
    return _core.enclosing_surface(model)
