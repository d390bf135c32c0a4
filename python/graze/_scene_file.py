"""Scene files, as data that can be edited, saved, pickled and made into a world or a scene."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypedDict

from numpy.typing import ArrayLike

from . import _core
from ._base import PathLike, interruptible
from ._pages import Viewable, program_page, scratch_folder
from ._scene import Scene
from ._shapes import ShapeLike
from ._world import World
from ._world_types import BodyOptions, ContactMaterial, JointOptions, WorldOptions


class DriveKeyframe(TypedDict, total=False):
    """A drive's targets from some time on. With `is_ramp` they are reached at an even rate."""

    time: float
    position: float
    velocity: float
    is_ramp: bool


class BodyKeyframe(TypedDict, total=False):
    """A kinematic body's velocities from some time on, or with `is_ramp` reached evenly by then."""

    time: float
    velocity: ArrayLike
    angular_velocity: ArrayLike
    is_ramp: bool


class Leader(TypedDict, total=False):
    """As `Follows`, but `joint` is a place in the file's joints."""

    joint: int
    ratio: float
    offset: float


@dataclass(eq=False)
class FileBody:
    """The arguments of `World.add`, and how the body is moved later."""

    shape: ShapeLike
    options: BodyOptions = field(default_factory=BodyOptions)
    has_shape: bool = True
    keyframes: list[BodyKeyframe] = field(default_factory=list)


@dataclass(eq=False)
class FileJoint:
    """The arguments of `World.add_joint`, with places in the file's bodies for `a` and `b`."""

    a: int | None
    b: int
    options: JointOptions = field(default_factory=JointOptions)
    follows: Leader | None = None
    keyframes: list[DriveKeyframe] = field(default_factory=list)


@dataclass(eq=False)
class FilePair:
    """Two bodies, by their places, that have a material of their own, or without one never meet."""

    a: int
    b: int
    material: ContactMaterial | None = None


@dataclass(eq=False, repr=False)
class SceneFile(Viewable):
    """All that a scene file says. `mesh_paths` lists the other files that it was read from."""

    options: WorldOptions = field(default_factory=WorldOptions)
    time_step: float = 1 / 120
    bodies: list[FileBody] = field(default_factory=list)
    mesh_paths: list[str] = field(default_factory=list)
    joints: list[FileJoint] = field(default_factory=list)
    pairs: list[FilePair] = field(default_factory=list)

    def name_of(self, body: int) -> str:
        """The name of the body at a place, or without one such as "bodies[3]"."""
        return self.bodies[body].options.get("name") or f"bodies[{body}]"

    def name_of_joint(self, joint: int) -> str:
        """The name of the joint at a place, or without one such as "joints[3]"."""
        return self.joints[joint].options.get("name") or f"joints[{joint}]"

    def html(self) -> str:
        """The page of `graze simulate --html` at time 0. `simulate` makes it move."""
        with scratch_folder() as folder:
            save_scene(folder / "scene.json", self)
            return program_page(folder, "simulate", "scene.json", "--seconds=0")

    def __repr__(self) -> str:
        return f"<SceneFile of {len(self.bodies):,} bodies and {len(self.joints):,} joints>"


def load_scene(path: PathLike) -> SceneFile:
    """Reads a scene file, and builds its shapes. Other files are sought from its folder."""
    return interruptible(_core.load_scene, path)


def parse_scene(text: str, folder: PathLike = "") -> SceneFile:
    """Reads a scene from JSON text. Other files are sought from `folder`."""
    return interruptible(_core.parse_scene, text, folder)


def save_scene(path: PathLike, scene: SceneFile) -> None:
    """Writes one file, meshes included, from which `load_scene` gets every number back."""
    _core.save_scene(path, scene)


def make_world(scene: SceneFile) -> World:
    """A world at time 0, whose `bodies()` and `joints()` are in the file's order."""
    world = World()
    world._native = interruptible(_core.make_world, scene)
    return world


def make_scene(scene: SceneFile) -> Scene:
    """The bodies at their poses and with their names, for collision queries."""
    return Scene._adopt(_core.make_scene(scene), lambda body, _: scene.name_of(body.index))


def apply_keyframes(scene: SceneFile, world: World, duration: float) -> None:
    """Sets what the keyframes give for the next step of a world that `make_world` made."""
    if any(b.keyframes for b in scene.bodies) or any(joint.keyframes for joint in scene.joints):
        _core.apply_keyframes(scene, world, duration)
