"""A robot's links and joints, and where they are at a configuration."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._base import Floats, OneOrMany, PathLike, PoseLike, all_groups, interruptible
from ._core import BodyHandle, JointHandle
from ._measures import MassProperties
from ._pages import Page, Viewable
from ._shapes import Part, as_part
from ._world import World

RobotJointType: TypeAlias = Literal[
    "fixed", "revolute", "continuous", "prismatic", "planar", "floating"
]


@dataclass(eq=False)
class RobotLink:
    """One rigid part of a robot. Its shapes, and the mass that a `World` uses, are in its frame."""

    name: str
    shapes: list[Part] = field(default_factory=list)
    inertial: MassProperties | None = None
    is_only_visual: bool = False
    """Its file gives it visual shapes alone, which were not read."""

    def __post_init__(self) -> None:
        self.shapes = [as_part(part) for part in self.shapes]


@dataclass
class Mimic:
    """Makes a joint's position `multiplier` times that of the named one, plus `offset`."""

    joint: str
    multiplier: float = 1
    offset: float = 0


@dataclass(eq=False)
class RobotJoint:
    """What holds a link to its parent, as in URDF.

    `origin` is the joint's frame in the parent's, and `axis` is in the joint's frame.
    """

    name: str
    type: RobotJointType
    parent: str
    child: str
    origin: PoseLike = None
    axis: ArrayLike = (0, 0, 1)
    lower: float = -inf
    upper: float = inf
    max_effort: float = inf
    max_velocity: float = inf
    damping: float = 0
    friction: float = 0
    mimic: Mimic | None = None


@dataclass
class RobotGroup:
    """The names of joints that are planned together, such as those of one arm."""

    name: str
    joints: list[str]


@dataclass
class NamedPose:
    """A posture with a name, such as "home", which an SRDF calls a group state."""

    name: str
    group: str = ""
    positions: dict[str, float] = field(default_factory=dict)


@dataclass
class DisabledPair:
    """The names of two links that are not checked against each other."""

    a: str
    b: str
    reason: str = ""


@dataclass(eq=False)
class RobotDescription:
    """All that a URDF and an SRDF say.

    Links that are fixed to each other are never a pair. With `disabled_pairs`, those are the only
    others left out. Without, the links on either side of each joint are.
    """

    name: str = ""
    links: list[RobotLink] = field(default_factory=list)
    joints: list[RobotJoint] = field(default_factory=list)
    disabled_pairs: list[DisabledPair] | None = None
    groups: list[RobotGroup] = field(default_factory=list)
    poses: list[NamedPose] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RobotVariable:
    """One number of a configuration. `joint` is a place in `Robot.joints`."""

    name: str
    joint: int
    is_angle: bool
    lower: float
    upper: float


class Robot(Viewable):
    """An immutable tree of links and joints. `load_robot` reads one from a URDF file.

    A configuration has one number for each of `variables`. N of them are N rows.
    """

    def __init__(self, description: RobotDescription) -> None:
        self._native = _core.robot_new(description)
        self._given = self.description()  # It keeps the objects of the given shapes alive.

    @staticmethod
    def _of(native: _core.Native) -> Robot:
        robot = Robot.__new__(Robot)
        robot._native = native
        robot._given = robot.description()
        return robot

    def description(self) -> RobotDescription:
        """A copy. To change a robot, edit this, and make a new one from it."""
        return _core.robot_description(self)

    @property
    def name(self) -> str:
        """It may be empty."""
        return self._given.name

    @property
    def links(self) -> tuple[RobotLink, ...]:
        """In the description's order."""
        return tuple(self._given.links)

    @property
    def joints(self) -> tuple[RobotJoint, ...]:
        """In the description's order."""
        return tuple(self._given.joints)

    @functools.cached_property
    def variables(self) -> tuple[RobotVariable, ...]:
        """What a configuration holds, in the order of the joints."""
        return tuple(_core.robot_variables(self))

    @property
    def root(self) -> int:
        """The place in `links` of the one that has no parent."""
        return _core.robot_root(self)

    @property
    def reach(self) -> float:
        """A bound on how far its shapes can be from the first moving joint."""
        return _core.robot_reach(self)

    def link_index(self, name: str) -> int:
        """A link's place in `links`."""
        return _core.robot_link_index(self, name)

    def variable_index(self, name: str) -> int:
        """A variable's place in `variables`."""
        return _core.robot_variable_index(self, name)

    def group_variables(self, group: str) -> list[int]:
        """The places in `variables` of those that a group moves."""
        return _core.robot_group_variables(self, group)

    def _place(self, link: int | str) -> int:
        return self.link_index(link) if isinstance(link, str) else link

    def is_pair(self, a: int | str, b: int | str) -> bool:
        """Whether two links, by name or place, are checked against each other."""
        return _core.robot_is_pair(self, self._place(a), self._place(b))

    def configuration(self, positions: Mapping[str, float] | None = None) -> Floats:
        """From positions by name. A variable that is left out is at 0, or at its nearer limit."""
        return _core.robot_configuration(self, {} if positions is None else positions)

    def named_pose(self, name: str, group: str = "") -> Floats:
        """The configuration of the poses with this name, and this group unless it is empty."""
        return _core.robot_named_pose(self, name, group)

    def is_within_limits(self, configuration: ArrayLike) -> OneOrMany:
        """Whether each variable is within its limits: a bool, or for N rows an array."""
        return _core.robot_is_within_limits(self, configuration)

    def link_poses(self, configuration: ArrayLike, base: PoseLike = None) -> Floats:
        """The L x 4 x 4 poses of `links` with the root at `base`, or for N rows N x L x 4 x 4."""
        poses = np.asarray(_core.robot_link_poses(self, configuration, base), dtype=np.float64)
        return poses if poses.size else poses.reshape(0, len(self.links), 4, 4)

    def jacobian(
        self,
        configuration: ArrayLike,
        link: int | str,
        point: ArrayLike = (0, 0, 0),
        base: PoseLike = None,
    ) -> Floats:
        """The velocity of a point of a link for a unit rate of each variable, a column each.

        Its six rows are linear and then angular, along the world's axes. N rows give N x 6 x V.
        """
        found = _core.robot_jacobian(self, configuration, self._place(link), point, base)
        shape = (*np.shape(configuration)[:-1], len(self.variables), 6)
        return np.asarray(found, dtype=np.float64).reshape(shape).swapaxes(-1, -2)

    def show(self, configurations: ArrayLike) -> Page:
        """The page of `graze robot check --html` for one configuration or N."""
        from ._checker import RobotChecker

        return RobotChecker(self).show(configurations)

    def html(self) -> str:
        """The page that shows it at `configuration()`."""
        return self.show(self.configuration()).html()

    def __getstate__(self) -> RobotDescription:
        return self.description()

    def __setstate__(self, state: RobotDescription) -> None:
        Robot.__init__(self, state)

    def __repr__(self) -> str:
        return f"<Robot {self.name!r}: {len(self.links)} links, {len(self.variables)} variables>"


def load_robot(
    urdf: PathLike,
    srdf: PathLike | None = None,
    *,
    packages: Mapping[str, PathLike] | None = None,
    visual: bool = False,
    base: Literal["fixed", "planar", "floating"] = "fixed",
) -> Robot:
    """Reads a URDF file, and from an SRDF the disabled pairs, groups and named poses.

    `packages` gives the folder that `package://NAME/` stands for; others are sought as ROS does,
    and in the folders above the file. `visual` takes the visual shapes in place of the collision
    shapes. `base` is the joint that holds the root.
    """
    options = {"srdf": srdf or "", "packages": packages or {}, "visual": visual, "base": base}
    return Robot._of(interruptible(_core.robot_load, urdf, options))


def parse_robot(
    urdf: str,
    srdf: str = "",
    folder: PathLike = "",
    *,
    packages: Mapping[str, PathLike] | None = None,
    visual: bool = False,
    base: Literal["fixed", "planar", "floating"] = "fixed",
) -> Robot:
    """As `load_robot`, from the texts of the files. Meshes are sought from `folder`."""
    options = {"packages": packages or {}, "visual": visual, "base": base}
    return Robot._of(interruptible(_core.robot_parse, urdf, srdf, folder, options))


@dataclass(eq=False)
class ConfigurationFile:
    """The N x V numbers of a CSV file, and the places of the variables that have no column."""

    rows: Floats
    omitted: list[int]


def load_configuration_file(path: PathLike, robot: Robot) -> ConfigurationFile:
    """As `load_configurations`, and also tells what the file leaves out."""
    rows, omitted = interruptible(_core.robot_load_configuration_file, path, robot)
    return ConfigurationFile(
        np.array(rows).reshape(len(rows), len(robot.variables)), [int(place) for place in omitted]
    )


def load_configurations(path: PathLike, robot: Robot) -> Floats:
    """Reads N x V numbers from a CSV file whose header names joints."""
    return load_configuration_file(path, robot).rows


def find_disabled_pairs(
    robot: Robot, *, samples: int = 10_000, clearance: float = 0, seed: int = 0
) -> list[DisabledPair]:
    """The pairs of links that are adjacent, or that always or never touch in a random search."""
    options = {"samples": samples, "clearance": clearance, "seed": seed}
    return interruptible(_core.robot_find_disabled_pairs, robot, options)


def srdf_text(robot: Robot, pairs: Iterable[DisabledPair]) -> str:
    """An SRDF that disables these pairs, and holds the robot's groups and named poses."""
    return _core.robot_srdf_text(robot, pairs)


class WorldRobot:
    """The bodies and joints that `add_robot` made. It serves that world and its later copies."""

    def __init__(self, robot: Robot, native: Any) -> None:
        self.robot = robot
        self._native = native

    def body(self, link: str) -> BodyHandle:
        """The body that holds a link. Links that are fixed to each other share one."""
        return _core.world_robot_body(self, link)

    def joint(self, variable: str) -> JointHandle:
        """The world's joint for a variable."""
        return _core.world_robot_joint(self, variable)

    def link_pose(self, world: World, link: str) -> Floats:
        """Where a link is now."""
        return _core.world_robot_link_pose(self, world, link)

    def configuration(self, world: World) -> Floats:
        """The positions of the robot's variables now."""
        return _core.world_robot_configuration(self, world)

    def set_targets(self, world: World, positions: ArrayLike, velocities: ArrayLike = ()) -> None:
        """Gives the drives a configuration to hold, and velocities unless there are none."""
        _core.world_robot_set_targets(self, world, positions, velocities)

    def __deepcopy__(self, memo: object) -> WorldRobot:
        return self


def add_robot(
    world: World,
    robot: Robot,
    *,
    name: str = "",
    base: PoseLike = None,
    has_free_base: bool = False,
    configuration: ArrayLike = (),
    is_driven: bool = True,
    stiffness: float | None = None,
    damping: float | None = None,
    self_collision: bool = True,
    friction: float = 0.5,
    density: float = 1000,
    group: int = 1,
    mask: int = all_groups,
) -> WorldRobot:
    """Adds a robot to a world, with its inertias, limits, efforts, friction and mimic joints.

    `name` goes before the names of its bodies and joints. The root is at `base`, and is fixed
    unless it `has_free_base`. If it `is_driven`, each joint holds its position of `configuration`,
    by default with its whole effort at an error of 0.01 radians. `density` is for links with no
    mass, and the rest are as in `BodyOptions`.
    """
    options = {key: value for key, value in locals().items() if key not in ("world", "robot")}
    return WorldRobot(robot, _core.world_robot_add(world, robot, options))
