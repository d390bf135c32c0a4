"""The options and results of a `World`. A dict of options may leave any key out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._base import Floats, PoseLike
from ._core import BodyHandle, JointHandle

BodyType: TypeAlias = Literal["dynamic", "kinematic", "fixed"]
JointType: TypeAlias = Literal["fixed", "hinge", "slider", "ball", "distance"]


class WorldOptions(TypedDict, total=False):
    """What holds for all bodies.

    gravity: An acceleration, by default (0, 0, -9.81).
    sleeping: Whether bodies at rest stop costing time. By default they do.
    substeps: The fewest parts that a step is cut into. Fast bodies get more by themselves.
    allowed_overlap: A length. More is quicker. By default it follows each body's size.
    """

    gravity: ArrayLike
    sleeping: bool
    substeps: int
    allowed_overlap: float | None


class BodyOptions(TypedDict, total=False):
    """A body of a `World`. Vectors are in the world frame, and 0 by default, unless stated.

    name: For error messages and pages.
    type: "dynamic" by default. A "kinematic" body keeps its velocity, and a "fixed" one has none.
    pose: Of the shape's frame.
    velocity, angular_velocity: Of the centre of mass, at the start.
    density: 1000 by default. With the shape, it gives those of the next three that are None.
    mass, center_of_mass, inertia: In the shape's frame, and about the centre of mass.
    friction: 0.5 by default. A pair takes the geometric mean of its two.
    restitution: From 0 to 1. A pair takes the larger.
    linear_damping, angular_damping: The rates at which the velocities decay.
    group, mask: Two bodies collide only if the group of each has a bit in the other's mask.
    id: Yours to choose.
    force, torque: Constant, at the centre of mass.
    rolling_friction, spinning_friction: The greatest torque is this length times the load.
    contact_stiffness, contact_damping: They make the body a soft pad.
    surface_velocity: How fast its surface runs, as a belt's does, in the shape's frame.
    is_sensor: It pushes nothing, and only has events.
    allowed_overlap: It takes the place of the world's.
    """

    name: str
    type: BodyType
    pose: PoseLike
    velocity: ArrayLike
    angular_velocity: ArrayLike
    density: float
    mass: float | None
    center_of_mass: ArrayLike | None
    inertia: ArrayLike | None
    friction: float
    restitution: float
    linear_damping: float
    angular_damping: float
    group: int
    mask: int
    id: int
    force: ArrayLike
    torque: ArrayLike
    rolling_friction: float
    spinning_friction: float
    contact_stiffness: float | None
    contact_damping: float
    surface_velocity: ArrayLike
    is_sensor: bool
    allowed_overlap: float | None


class ContactMaterial(TypedDict, total=False):
    """How two bodies act on each other where they touch. The keys are as in `BodyOptions`.

    `stiffness` is the whole force for each unit of overlap, and without one the contact is rigid.
    """

    friction: float
    restitution: float
    rolling_friction: float
    spinning_friction: float
    stiffness: float | None
    damping: float


class Drive(TypedDict, total=False):
    """A motor or a spring. It exerts `stiffness * (position - q) + damping * (velocity - q')`.

    That is at most `max_force` either way, which has no limit by default. The rest default to 0.
    """

    position: float
    velocity: float
    stiffness: float
    damping: float
    max_force: float


class Follows(TypedDict, total=False):
    """Holds a joint's position at `ratio` times that of `joint`, plus `offset`, as gears do."""

    joint: JointHandle
    ratio: float
    offset: float


class JointFrames(TypedDict, total=False):
    """A joint's pose on each body. Their z axes are its axis, and at position 0 they coincide."""

    a: PoseLike
    b: PoseLike


class JointOptions(TypedDict, total=False):
    """A joint of a `World`. Vectors are in the world frame, with the bodies where they are now.

    name: For error messages and pages.
    type: "fixed" by default.
    anchor, axis: Where it is, and its direction, by default z.
    anchor_b: For a distance joint, the point on `b`.
    frames: They take the place of the three above.
    limits: `(lower, upper)`. For a ball, the upper is its cone's half angle.
    drive, follows: For a hinge, a slider or a distance joint.
    friction: A force or torque that must be overcome.
    collide: Whether the two bodies still collide. By default they do not.
    break_force, break_torque: It breaks where it would have to exert more.
    damping: A force or torque for each unit of velocity.
    start: `frames` fix a hinge's first position but for whole turns. It takes the nearest to this.
    """

    name: str
    type: JointType
    anchor: ArrayLike
    axis: ArrayLike
    anchor_b: ArrayLike | None
    frames: JointFrames | None
    limits: ArrayLike | None
    drive: Drive | None
    friction: float
    follows: Follows | None
    collide: bool
    break_force: float
    break_torque: float
    damping: float
    start: float


@dataclass(frozen=True, eq=False)
class JointState:
    """What a joint is doing, in the world frame. It exerts `force` and `torque` on its `b`."""

    position: float
    velocity: float
    force: Floats
    torque: Floats
    anchor_a: Floats
    anchor_b: Floats
    axis: Floats


@dataclass(frozen=True, eq=False)
class JointBreak:
    """A joint that broke and has left its world, and what it would have had to exert."""

    joint: JointHandle
    name: str
    force: Floats
    torque: Floats


@dataclass(frozen=True, eq=False)
class BodyContact:
    """A point at which two bodies touch. The normal points to `b`, and the force acts on it."""

    a: BodyHandle
    b: BodyHandle
    point: Floats
    normal: Floats
    depth: float
    force: Floats


@dataclass(frozen=True, eq=False)
class ContactEvent:
    """Two bodies that began or ceased to touch, where they pressed hardest, and `b`'s impulse."""

    type: Literal["begin", "end"]
    a: BodyHandle
    b: BodyHandle
    point: Floats
    normal: Floats
    impulse: Floats
