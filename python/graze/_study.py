"""Trees of oriented boxes against trees of axis-aligned ones."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _core
from ._base import Floats, interruptible, invalid
from ._meshes import MeshLike
from ._pages import Viewable, run_program, save_obj, scratch_folder
from ._shapes import BoxType, ShapeLike


class BinaryModel:
    """A mesh in RAPID's layout, with two children a node and one triangle a leaf.

    `intersecting_triangles` takes two, and its counts then compare with the literature.
    """

    def __init__(self, mesh: MeshLike, box_type: BoxType = "obb") -> None:
        if box_type not in ("obb", "aabb"):
            raise invalid(f"box_type must be one of 'obb', 'aabb', not {box_type!r}")
        self._native = interruptible(_core.binary_model, mesh, box_type == "obb")

    @property
    def bytes(self) -> int:
        """The memory that it holds."""
        return _core.binary_model_bytes(self)


@dataclass(frozen=True, eq=False)
class TreeBox:
    """One box of a tree, in the model's frame. Each axis is a column, and the root's level is 0."""

    center: Floats
    axes: Floats
    half_size: Floats
    level: int
    triangles: int
    is_leaf: bool


def tree_boxes(model: ShapeLike | BinaryModel) -> list[TreeBox]:
    """Every box of a model's tree, depth first, each parent before its children."""
    if isinstance(model, BinaryModel):
        return _core.binary_tree_boxes(model)
    return _core.tree_boxes(model)


@dataclass(frozen=True)
class Comparison(Viewable):
    """What `compare` measured, under the keys of `graze compare --json`.

    `obb` and `aabb` total the tests, times and memory. `rows` has the means for each gap.
    """

    obb: dict[str, float]
    aabb: dict[str, float]
    rows: list[dict[str, Any]] = field(repr=False)
    _page: str = field(repr=False)

    def html(self) -> str:
        """The page that plots the sweep, and steps through the levels of both trees."""
        return self._page


def compare(
    a: ShapeLike,
    b: ShapeLike,
    *,
    layout: Literal["wide", "binary"] = "wide",
    poses: int = 100,
    seed: int = 1,
) -> Comparison:
    """Measures both kinds of tree as one mesh approaches another in `poses` random ways.

    To measure one pose, pass `QueryCounters` to `intersecting_triangles` on models of each
    `box_type`.
    """
    with scratch_folder() as folder:
        save_obj(folder / "a.obj", a)
        save_obj(folder / "b.obj", b)
        options = f"--layout={layout}", f"--poses={poses}", f"--seed={seed}", "--html=page.html"
        found = json.loads(run_program(folder, "compare", "a.obj", "b.obj", "--json", *options))
        page = (folder / "page.html").read_text(encoding="utf-8")
    return Comparison(found["obb"], found["aabb"], found["rows"], page)
