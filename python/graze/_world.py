"""Rigid bodies of any shape, under gravity, forces, joints and contact."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._base import Floats, OneOrMany, PoseLike, all_groups, as_floats, invalid
from ._core import BodyHandle, JointHandle
from ._measures import MassProperties
from ._pages import Viewable
from ._results import RayHit
from ._scene import BodyHit, Member, Scene
from ._shapes import Shape, ShapeLike
from ._world_types import (
    BodyContact,
    BodyOptions,
    BodyType,
    ContactEvent,
    ContactMaterial,
    Drive,
    Follows,
    JointBreak,
    JointOptions,
    JointState,
    WorldOptions,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

Bodies = Iterable[BodyHandle] | None


class World(Viewable):
    """A simulation of rigid bodies. `WorldOptions` lists the keywords.

    A copy is a saved state: it has the same future, bit for bit, and the same handles. Velocities
    are in the world frame, and of the centre of mass. Each edit wakes the bodies that it concerns.
    """

    def __init__(self, **options: Unpack[WorldOptions]) -> None:
        self._native = _core.world_new(options)

    def step(self, duration: float, steps: int = 1) -> None:
        """Advances by `duration`, `steps` times. Applied forces act throughout the first."""
        _core.world_step([self], duration, steps)

    @property
    def time(self) -> float:
        """The sum of the steps' durations."""
        return _core.world_time(self)

    def add(self, shape: ShapeLike | None = None, **options: Unpack[BodyOptions]) -> BodyHandle:
        """Adds a body. `BodyOptions` lists the keywords. Without a shape, it touches nothing."""
        return _core.world_add(self, shape, options)

    def add_joint(
        self, a: BodyHandle | None, b: BodyHandle, **options: Unpack[JointOptions]
    ) -> JointHandle:
        """Joins `b` to `a`, or with None to the world. `JointOptions` lists the keywords."""
        return _core.world_add_joint(self, a, b, options)

    def remove(self, item: BodyHandle | JointHandle) -> None:
        """Removes a joint, or a body and its joints."""
        if isinstance(item, JointHandle):
            _core.world_remove_joint(self, item)
        else:
            _core.world_remove_body(self, item)

    def contains(self, item: object) -> bool:
        """Whether a handle names a body or a joint of this world."""
        if isinstance(item, JointHandle):
            return _core.world_has_joint(self, item)
        return isinstance(item, BodyHandle) and bool(_core.world_has_body(self, item))

    __contains__ = contains

    def __len__(self) -> int:
        return _core.world_size(self)

    @overload
    def bodies(self) -> list[BodyHandle]: ...
    @overload
    def bodies(self, joint: JointHandle) -> tuple[BodyHandle | None, BodyHandle]: ...
    def bodies(self, joint: JointHandle | None = None) -> Any:
        """All the bodies, in the order of their indices, or a joint's `a` and `b`."""
        return _core.world_bodies(self) if joint is None else _core.world_joint_bodies(self, joint)

    def joints(self) -> list[JointHandle]:
        """All the joints, in the order of their indices."""
        return _core.world_joints(self)

    @overload
    def options(self) -> WorldOptions: ...
    @overload
    def options(self, item: BodyHandle) -> BodyOptions: ...
    @overload
    def options(self, item: JointHandle) -> JointOptions: ...
    def options(self, item: BodyHandle | JointHandle | None = None) -> Any:
        """The keywords that would make the world, a body or a joint again as it is now."""
        if item is None:
            return _core.world_options(self)
        if isinstance(item, JointHandle):
            return _core.world_joint_options(self, item)
        return _core.world_body_options(self, item)

    @overload
    def set_options(self, **changes: Unpack[WorldOptions]) -> None: ...
    @overload
    def set_options(self, body: BodyHandle, **changes: Unpack[BodyOptions]) -> None: ...
    def set_options(self, body: BodyHandle | None = None, **changes: Any) -> None:
        """Changes some options of the world, or of a body. The others stay as they are."""
        if body is None:
            _core.world_set_options(self, {**self.options(), **changes})
        else:
            _core.world_set_body_options(self, body, {**self.options(body), **changes})

    def has_shape(self, body: BodyHandle) -> bool:
        """Whether a body was given a shape."""
        return _core.world_has_shape(self, body)

    def shape(self, body: BodyHandle) -> Shape:
        """A body's shape. Without one, it is a sphere of radius 0."""
        return _core.world_shape(self, body)

    def name(self, body: BodyHandle) -> str:
        """The name that a body was given."""
        return _core.world_name(self, body)

    def id(self, body: BodyHandle) -> int:
        """The id that a body was given."""
        return _core.world_id(self, body)

    def type(self, body: BodyHandle) -> BodyType:
        """What moves a body."""
        return _core.world_type(self, body)

    def mass_properties(self, body: BodyHandle) -> MassProperties:
        """A body's mass, centre and inertia. Only a dynamic body has a mass."""
        return _core.world_mass_properties(self, body)

    def pose(self, body: BodyHandle) -> Floats:
        """The 4 x 4 pose of a body's shape, whose origin need not be its centre of mass."""
        return _core.world_pose(self, body)

    def velocity(self, body: BodyHandle) -> Floats:
        """The velocity of a body's centre of mass."""
        return _core.world_velocity(self, body)

    def angular_velocity(self, body: BodyHandle) -> Floats:
        """A body's spin, in radians over time."""
        return _core.world_angular_velocity(self, body)

    def is_asleep(self, body: BodyHandle) -> bool:
        """Whether a body has come to rest, and is no longer stepped."""
        return _core.world_is_asleep(self, body)

    def poses(self, bodies: Bodies = None) -> Floats:
        """The N x 4 x 4 poses of some bodies, by default all of `bodies()`."""
        return _core.world_poses(self, bodies)

    def velocities(self, bodies: Bodies = None) -> Floats:
        """The N x 3 velocities of some bodies, by default all of `bodies()`."""
        return _core.world_velocities(self, bodies)

    def angular_velocities(self, bodies: Bodies = None) -> Floats:
        """The N x 3 spins of some bodies, by default all of `bodies()`."""
        return _core.world_angular_velocities(self, bodies)

    def set_poses(self, poses: ArrayLike, bodies: Bodies = None) -> None:
        """Gives N x 4 x 4 poses to some bodies, by default all of `bodies()`."""
        _core.world_set_poses(self, poses, bodies)

    def set_velocities(self, velocities: ArrayLike, bodies: Bodies = None) -> None:
        """Gives N x 3 velocities, or one, to some bodies or all. A fixed body's must be 0."""
        _core.world_set_velocities(self, velocities, bodies)

    def set_angular_velocities(self, angular_velocities: ArrayLike, bodies: Bodies = None) -> None:
        """Gives N x 3 spins, or one, to some bodies or all. A fixed body's must be 0."""
        _core.world_set_angular_velocities(self, angular_velocities, bodies)

    def set_type(self, body: BodyHandle, type: BodyType) -> None:
        """Changes what moves a body. One that becomes fixed loses its velocity."""
        _core.world_set_type(self, body, type)

    def set_shape(self, body: BodyHandle, shape: ShapeLike) -> None:
        """Replaces a body's shape, from which its mass then comes unless that was given."""
        _core.world_set_shape(self, body, shape)

    def set_friction(self, body: BodyHandle, friction: float) -> None:
        """Changes a body's coefficient of friction."""
        _core.world_set_friction(self, body, friction)

    def set_pose(self, body: BodyHandle, pose: PoseLike) -> None:
        """Puts a body somewhere else at once. What it then overlaps is eased apart."""
        _core.world_set_pose(self, body, pose)

    def set_velocity(self, body: BodyHandle, velocity: ArrayLike) -> None:
        """Sets the velocity of a body that is not fixed."""
        _core.world_set_velocity(self, body, velocity)

    def set_angular_velocity(self, body: BodyHandle, angular_velocity: ArrayLike) -> None:
        """Sets the spin of a body that is not fixed."""
        _core.world_set_angular_velocity(self, body, angular_velocity)

    def apply_force(
        self, item: BodyHandle | JointHandle, force: ArrayLike, point: ArrayLike | None = None
    ) -> None:
        """Adds a force throughout the next step.

        On a body it acts at a point of the world, or at the centre of mass. On a joint it is one
        number, along its position, and so for a hinge a torque.
        """
        if not isinstance(item, JointHandle):
            _core.world_apply_force(self, item, force, point)
        elif point is None:
            _core.world_apply_joint_force(self, item, force)
        else:
            raise invalid("point cannot be given for a joint")

    def apply_torque(self, body: BodyHandle, torque: ArrayLike) -> None:
        """Adds a torque throughout the next step."""
        _core.world_apply_torque(self, body, torque)

    def apply_impulse(
        self, body: BodyHandle, impulse: ArrayLike, point: ArrayLike | None = None
    ) -> None:
        """Changes a body's momentum at once, at a point of the world or at its centre of mass."""
        _core.world_apply_impulse(self, body, impulse, point)

    def apply_angular_impulse(self, body: BodyHandle, impulse: ArrayLike) -> None:
        """Changes a body's angular momentum at once."""
        _core.world_apply_angular_impulse(self, body, impulse)

    def wake(self, body: BodyHandle) -> None:
        """Wakes a body and those that it touches."""
        _core.world_wake(self, body)

    def ignore_pair(self, a: BodyHandle, b: BodyHandle, is_ignored: bool = True) -> None:
        """Lets two bodies pass through each other, or with False makes them collide again."""
        _core.world_ignore_pair(self, a, b, is_ignored)

    def set_material(self, a: BodyHandle, b: BodyHandle, material: ContactMaterial | None) -> None:
        """Gives two bodies a material of their own, or with None takes it away."""
        _core.world_set_material(self, a, b, material)

    def state(self, joint: JointHandle) -> JointState:
        """A joint's position, velocity and reaction."""
        return _core.world_state(self, joint)

    def set_drive(self, joint: JointHandle, drive: Drive | None) -> None:
        """Replaces a joint's drive, or with None takes it away."""
        _core.world_set_drive(self, joint, drive)

    def set_target(self, joint: JointHandle, position: float, velocity: float = 0) -> None:
        """Gives a joint's drive new targets, and keeps its other values."""
        _core.world_set_target(self, joint, position, velocity)

    def set_limits(self, joint: JointHandle, limits: ArrayLike | None) -> None:
        """Replaces a joint's `(lower, upper)`. One that is beyond them is eased back."""
        _core.world_set_limits(self, joint, limits)

    def set_follows(self, joint: JointHandle, follows: Follows | None) -> None:
        """Replaces what a joint follows."""
        _core.world_set_follows(self, joint, follows)

    def broken_joints(self) -> list[JointBreak]:
        """The joints that broke in the last step."""
        return _core.world_broken_joints(self)

    def events(self) -> list[ContactEvent]:
        """The contacts that began or ended in the last step."""
        return _core.world_events(self)

    def contacts(self) -> list[BodyContact]:
        """The points at which bodies touch, as the last step left them."""
        return _core.world_contacts(self)

    def cast_ray(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: ArrayLike = inf,
        *,
        mask: int = all_groups,
    ) -> OneOrMany:
        """The `BodyHit` that is first along a ray, or None. N rays give one `BodyHit` for all."""
        found: tuple[Any, RayHit | None]
        found = _core.world_cast_ray(self, origin, direction, max_distance, mask)
        return None if found[1] is None else BodyHit(found[0], found[1])

    def scene(self) -> Scene:
        """The bodies that have a shape, as they lie now. Each one's `name` is its handle here."""
        return Scene._adopt(
            _core.world_scene(self), lambda body, id: _core.world_body_of(self, body, id)
        )

    def body_of(self, member: Member) -> BodyHandle:
        """The body that a result of `scene()` names."""
        if not isinstance(member.name, BodyHandle) or member.name not in self:
            raise invalid("member is not of this world's scene")
        return member.name

    def copy(self) -> World:
        """An independent world with the same future, in which the same handles hold."""
        twin = World.__new__(World)
        twin._native = _core.world_copy(self)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> World:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a World does not pickle: send a SceneFile, and call make_world on it")

    def html(self) -> str:
        """A page that shows the bodies where they are now. A `Replay` shows them move."""
        from ._replay import Replay

        return Replay(self).html()

    def __repr__(self) -> str:
        return f"<World of {len(self):,} bodies at time {self.time:g}>"


def step_all(worlds: Iterable[World], duration: float, steps: int = 1) -> None:
    """Advances many worlds side by side, each by `duration`, `steps` times."""
    _core.world_step(worlds, duration, steps)


class Worlds:
    """Many worlds with equally many bodies, whose states are arrays with one row for each world.

    Where `bodies` is given, its handles must hold in every world, as they do in copies of one.
    """

    def __init__(self, worlds: Iterable[World]) -> None:
        self.worlds: Sequence[World] = tuple(worlds)
        if not self.worlds:
            raise invalid("worlds is empty")

    def __len__(self) -> int:
        return len(self.worlds)

    def __getitem__(self, index: int) -> World:
        return self.worlds[index]

    def step(self, duration: float, steps: int = 1) -> None:
        """Advances all side by side, each by `duration`, `steps` times."""
        step_all(self.worlds, duration, steps)

    def _get(self, get: Any, bodies: Bodies) -> Floats:
        chosen = None if bodies is None else list(bodies)
        rows = [get(world, chosen) for world in self.worlds]
        if len({len(row) for row in rows}) > 1:
            raise invalid("the worlds have different numbers of bodies")
        return np.stack(rows)

    def _set(self, put: Any, values: ArrayLike, name: str, ndim: int, bodies: Bodies) -> None:
        rows = as_floats(values, name)
        if rows.ndim != ndim or len(rows) != len(self):
            raise invalid(
                f"{name} must have a row for each of {len(self)} worlds, not {rows.shape}"
            )
        if not np.isfinite(rows).all():
            raise invalid(f"{name} holds a NaN or an infinity")
        chosen = None if bodies is None else list(bodies)
        for world, row in zip(self.worlds, rows, strict=True):
            put(world, row, chosen)

    def poses(self, bodies: Bodies = None) -> Floats:
        """The W x N x 4 x 4 poses."""
        return self._get(_core.world_poses, bodies)

    def velocities(self, bodies: Bodies = None) -> Floats:
        """The W x N x 3 velocities."""
        return self._get(_core.world_velocities, bodies)

    def angular_velocities(self, bodies: Bodies = None) -> Floats:
        """The W x N x 3 spins."""
        return self._get(_core.world_angular_velocities, bodies)

    def set_poses(self, poses: ArrayLike, bodies: Bodies = None) -> None:
        """Sets the W x N x 4 x 4 poses."""
        self._set(_core.world_set_poses, poses, "poses", 4, bodies)

    def set_velocities(self, velocities: ArrayLike, bodies: Bodies = None) -> None:
        """Sets the W x N x 3 velocities."""
        self._set(_core.world_set_velocities, velocities, "velocities", 3, bodies)

    def set_angular_velocities(self, angular_velocities: ArrayLike, bodies: Bodies = None) -> None:
        """Sets the W x N x 3 spins."""
        put = _core.world_set_angular_velocities
        self._set(put, angular_velocities, "angular_velocities", 3, bodies)
