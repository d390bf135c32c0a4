"""Whether the parts of an assembly fit together."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import os
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _core
from ._base import (
    Error,
    ErrorCode,
    Floats,
    OneOrMany,
    PathLike,
    PoseLike,
    all_groups,
    interruptible,
    invalid,
)
from ._boxes import Aabb
from ._meshes import content_of, is_trimesh_scene, join_faces, load_parts, load_points
from ._pages import Viewable, program_page, save_fixed_bodies, scratch_folder
from ._scene import Scene
from ._scene_file import SceneFile, load_scene
from ._sensors import PointCloud, load_voxels
from ._shapes import Model, Part, ShapeLike, as_part, as_shape, scene_parts

Verdict: TypeAlias = Literal["duplicate", "contained", "penetrating", "touching", "too_close"]

_MESH_SUFFIXES = {".obj", ".stl", ".ply", ".off", ".gltf", ".glb", ".dae", ".3mf"}


@dataclass(frozen=True, eq=False)
class Clash:
    """How two parts meet. Every verdict but "touching" is a fault.

    `interference` is how far the deepest point of one lies inside the other, and `point` is that
    point or the middle of the gap. `distance` is the gap, or minus the shortest move that frees
    them. For "contained", `a_is_inner` tells which lies in which.
    """

    verdict: Verdict
    distance: float
    point: Floats
    a_is_inner: bool
    interference: float


@dataclass(frozen=True)
class ClashAllowance:
    """How bad an intended clash may be: its worst verdict, most interference and least gap."""

    verdict: Verdict = "duplicate"
    interference: float = inf
    gap: float = 0

    def covers(self, clash: Clash, tolerance: float) -> bool:
        """Whether a clash is no worse than this, to within `tolerance` and 1% of each length."""
        return _core.allowance_covers(self, clash, tolerance)


class AcceptedClash(NamedTuple):
    """Two parts that are meant to clash, by name and in either order."""

    a: str
    b: str
    allowance: ClashAllowance


class ClashPair(NamedTuple):
    """Two parts that clash or touch, by their keys. In a "contained" pair, `a` is the inner."""

    a: Any
    b: Any
    clash: Clash


def load_accepted_clashes(path: PathLike) -> list[AcceptedClash]:
    """Reads the pairs of a report from `graze clash --json`, less those that only touch."""
    return _core.load_accepted_clashes(path)


def check_clash(
    a: ShapeLike,
    pose_a: PoseLike,
    b: ShapeLike,
    pose_b: PoseLike,
    *,
    tolerance: float | None = None,
    clearance: float = 0,
    extra_rounding: float = 0,
) -> OneOrMany:
    """The `Clash` of two parts, or None if they are well apart. For N poses, it is a list.

    A gap or overlap up to `tolerance` is a touch. By default that follows the parts' size, plus
    `extra_rounding`. A wider gap must be at least `clearance`. Only a solid `Model` has an inside.
    """
    options = {"tolerance": tolerance, "clearance": clearance, "extra_rounding": extra_rounding}
    return _core.check_clash(a, pose_a, b, pose_b, options)


def _file_parts(path: Path) -> list[tuple[str, Part]]:
    """A part that is a whole file has no name yet."""
    if path.suffix.lower() == ".json":
        return _listed(load_scene(path))
    if content_of(path) == "points":
        return [("", Part(PointCloud(load_points(path))))]
    if content_of(path) == "voxels":
        return [("", Part(load_voxels(path)))]
    objects = join_faces(load_parts(path))
    return [(name if len(objects) > 1 else "", Part(Model(mesh))) for name, mesh in objects]


def _named_by_files(paths: list[Path]) -> list[tuple[str, Part]]:
    found = [(path, name, part) for path in paths for name, part in _file_parts(path)]
    files: dict[str, set[Path]] = {}
    for path, name, _ in found:
        files.setdefault(name or path.name, set()).add(path.absolute())
    named = []
    for path, name, part in found:
        alike = files[name or path.name]
        place = os.path.relpath(path, os.path.commonpath(list(alike)))
        whole = f"{place}:{name}" if name else place
        named.append((whole if len(alike) > 1 else name or path.name, part))
    return named


def _paths_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    paths = sorted(
        each
        for each in path.iterdir()
        if each.suffix.lower() in _MESH_SUFFIXES and not each.name.startswith(".")
    )
    if not paths:
        raise Error(ErrorCode.unreadable_file, f"{path}: the folder holds no mesh file")
    return paths


def _listed(parts: Any, first_key: int = 0) -> list[tuple[Any, Part]]:
    if isinstance(parts, Scene):
        return [(b.label, Part(parts.shape(b), parts.pose(b))) for b in parts.members()]
    if isinstance(parts, SceneFile):
        bodies = [(parts.name_of(i), body) for i, body in enumerate(parts.bodies) if body.has_shape]
        return [(name, Part(body.shape, body.options.get("pose"))) for name, body in bodies]
    if is_trimesh_scene(parts):
        return list(scene_parts(parts).items())
    if isinstance(parts, Mapping):
        return [(key, as_part(part)) for key, part in parts.items()]
    if not isinstance(parts, Iterable | os.PathLike):
        raise TypeError(
            f"parts must be files, a scene, a dict or a list, not {type(parts).__name__}"
        )
    items: list[Any] = [parts] if isinstance(parts, str | os.PathLike) else list(parts)
    if all(isinstance(item, str | os.PathLike) for item in items):
        return _named_by_files([path for item in items for path in _paths_in(Path(item))])
    return [(first_key + i, as_part(item)) for i, item in enumerate(items)]


def _distinct(keys: Iterable[Any]) -> list[Any]:
    """Numbers the keys that repeat, as the program does."""
    listed, seen, result = list(keys), Counter[Any](), []
    taken = set(listed)
    for key in listed:
        seen[key] += 1
        while seen[key] > 1 and f"{key} ({seen[key]})" in taken:
            seen[key] += 1
        result.append(key if seen[key] == 1 else f"{key} ({seen[key]})")
    return result


@dataclass(eq=False, repr=False)
class ClashReport(Viewable):
    """What `check_assembly` found.

    `pairs` lists the clashes by falling interference, and then the pairs that only touch.
    `surfaces` has the keys of the meshes with no inside, and `against` those of the second side.
    """

    parts: dict[Any, Part]
    against: list[Any]
    pairs: list[ClashPair]
    surfaces: list[Any]
    tolerance: float
    clearance: float
    bounds: Aabb

    @property
    def clashes(self) -> list[ClashPair]:
        """The pairs that do more than touch."""
        return [pair for pair in self.pairs if pair.clash.verdict != "touching"]

    def html(self) -> str:
        """The page of `graze clash --html`, for which the program checks the parts again."""
        if len(self.against) == len(self.parts):
            raise invalid("the assembly has no parts")
        sides: dict[str, list[tuple[str, object, object]]] = {}
        against = set(self.against)
        for key, part in self.parts.items():
            side = "against.json" if key in against else "assembly.json"
            sides.setdefault(side, []).append((str(key), part.shape, part.pose))
        with scratch_folder() as folder:
            for side, bodies in sides.items():
                save_fixed_bodies(folder / side, bodies)
            lengths = f"--tolerance={self.tolerance!r}", f"--clearance={self.clearance!r}"
            second = ["--against=against.json"] if against else []
            return program_page(folder, "clash", "assembly.json", *lengths, *second)

    def __repr__(self) -> str:
        counts = f"{len(self.clashes)} clashes, {len(self.pairs) - len(self.clashes)} touching"
        return f"<ClashReport on {len(self.parts)} parts: {counts}>"


def check_assembly(
    parts: object, *, against: object = None, tolerance: float | None = None, clearance: float = 0
) -> ClashReport:
    """Finds the parts that overlap, repeat, touch or come within `clearance`.

    `parts` is a folder of mesh files, a file or a list of them, a `Scene`, a `SceneFile`, trimesh's
    scene, or a dict or list whose items are a shape, a mesh or `(shape, pose)`. The report knows a
    part by its name, key or index. A mesh that encloses something is solid.

    With `against`, in any of those forms, only pairs with one part from each side are checked. A
    gap or overlap up to `tolerance` is a touch; by default it is about 1e-6 of the assembly.
    """
    first = _listed(parts)
    second = [] if against is None else _listed(against, len(first))
    keys = _distinct(key for key, _ in first + second)
    placed = [
        Part(as_shape(part.shape, f"parts[{key!r}]"), part.pose) for key, part in first + second
    ]
    groups = [1] * len(first) + [2] * len(second)
    listed = [
        {**vars(part), "group": group, "mask": all_groups if against is None else 3 - group}
        for part, group in zip(placed, groups, strict=True)
    ]
    options = {"tolerance": tolerance, "clearance": clearance}
    is_over = threading.Event()
    try:
        found: Any = interruptible(
            _core.check_assembly, listed, options, lambda: not is_over.is_set()
        )
    finally:
        is_over.set()
    pairs, surfaces, used_tolerance, bounds = found
    return ClashReport(
        parts=dict(zip(keys, placed, strict=True)),
        against=keys[len(first) :],
        pairs=[ClashPair(keys[a], keys[b], clash) for a, b, clash in pairs],
        surfaces=[keys[i] for i in surfaces],
        tolerance=used_tolerance,
        clearance=float(clearance),
        bounds=bounds,
    )
