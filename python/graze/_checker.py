"""Collision checks for a motion planner."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._base import Bools, Floats, OneOrMany, PoseLike, as_floats, as_points, invalid
from ._pages import Page, Viewable
from ._results import Separation
from ._robot import Robot, RobotVariable
from ._robot_page import Held, robot_page
from ._scene import Member, Scene
from ._scene_file import SceneFile

if TYPE_CHECKING:
    from typing_extensions import Unpack

LinkOrBody: TypeAlias = str | Member
"""A link by its name, or a body of the checker's scene."""


class RobotCheckerOptions(TypedDict, total=False):
    """What a `RobotChecker` checks.

    group: The name of the group that moves. Configurations then hold only its variables.
    posture: A configuration of the whole robot, at which the other variables stay.
    base: The pose of the root link in the scene.
    clearance: A pair is free only if it is further apart than this.
    self_clearance: It takes the place of `clearance` between links, and what they hold.
    tolerance: How near an edge must come to be refused. By default it is 4e-5 of the reach.
    link_group, link_mask: The links' group and mask against the scene's bodies.
    """

    group: str
    posture: ArrayLike
    base: PoseLike
    clearance: float
    self_clearance: float | None
    tolerance: float | None
    link_group: int
    link_mask: int


class RobotPair(NamedTuple):
    """Two things that meet. `a` is a link or an attached body."""

    a: LinkOrBody
    b: LinkOrBody


class EdgeBlock(NamedTuple):
    """What first blocks an edge. The edge is free before this `fraction` of the way."""

    a: LinkOrBody
    b: LinkOrBody
    fraction: float


class RobotDistance(NamedTuple):
    """A pair's signed distance, and its derivative in each of the checker's variables."""

    a: LinkOrBody
    b: LinkOrBody
    separation: Separation
    gradient: Floats


class _Attachment(NamedTuple):
    link: str
    body_pose: Floats
    configuration: Floats
    options: RobotCheckerOptions
    keywords: dict[str, Any]


def _copy_of(scene: Scene) -> Scene:
    if not isinstance(scene, Scene):
        hint = ": `make_scene` makes one" if isinstance(scene, SceneFile) else ""
        raise TypeError(f"scene must be a Scene, not {type(scene).__name__}{hint}")
    return scene.copy()


class RobotChecker(Viewable):
    """Checks a robot against itself and a copy of a scene. See `RobotCheckerOptions`.

    A configuration has one number for each of `variables`, and N of them are N rows. Along an
    edge each variable goes evenly from one configuration to another. Limits play no part.
    """

    def __init__(
        self, robot: Robot, scene: Scene | None = None, **options: Unpack[RobotCheckerOptions]
    ) -> None:
        scene = Scene() if scene is None else _copy_of(scene)
        self._native = _core.checker_new(robot, scene, options)
        self._robot, self._scene = robot, scene
        self._link_names = [link.name for link in robot.links]
        self._allowed: dict[frozenset[LinkOrBody], bool] = {}
        self._attachments: dict[Member, _Attachment] = {}

    @property
    def robot(self) -> Robot:
        """The robot that it was made for."""
        return self._robot

    @property
    def variables(self) -> tuple[RobotVariable, ...]:
        """What its configurations hold: the variables of the group, or all of the robot's."""
        return tuple(_core.checker_variables(self))

    def scene(self) -> Scene:
        """A copy of its scene. An attached body stays there at the pose that it had."""
        return self._scene.copy()

    def options(self) -> RobotCheckerOptions:
        """Its keywords, with the posture and the tolerance filled in."""
        return _core.checker_options(self)

    def whole_configuration(self, configuration: ArrayLike) -> Floats:
        """The posture, with the group's variables put in."""
        return _core.checker_whole_configuration(self, configuration)

    def group_configuration(self, whole: ArrayLike) -> Floats:
        """The group's variables, out of a configuration of the whole robot."""
        return _core.checker_group_configuration(self, whole)

    def _named(self, kind: Any, found: Any) -> Any:
        if not isinstance(found, tuple):
            return None if found is None else [self._named(kind, each) for each in found]
        members = self._scene._members
        a, b = (members[i] if link is None else self._link_names[link] for link, i in found[:2])
        return kind(a, b, *found[2:])

    def is_free(self, configuration: ArrayLike, end: ArrayLike | None = None) -> OneOrMany:
        """Whether every pair keeps its clearance: a bool, or for N rows an array.

        With an `end`, it is so all along the edge to there. True is then a proof.
        """
        if end is None:
            return _core.checker_is_free(self, configuration)
        return _core.checker_is_edge_free(self, configuration, end)

    def colliding_pairs(self, configuration: ArrayLike) -> OneOrMany:
        """A list of each `RobotPair` that is too near, or for N rows a list of such lists."""
        return self._named(RobotPair, _core.checker_colliding_pairs(self, configuration))

    def distances(
        self, configuration: ArrayLike, limit: float, *, starts: int | None = None
    ) -> OneOrMany:
        """A list of each `RobotDistance` up to `limit`, or for N rows a list of such lists.

        Where concave shapes overlap, the depth is sought from `starts` places, by default 128.
        """
        return self._named(
            RobotDistance, _core.checker_distances(self, configuration, limit, starts)
        )

    def first_block(self, start: ArrayLike, end: ArrayLike) -> OneOrMany:
        """An edge's first `EdgeBlock`, or None if it is free. For N rows, it is a list."""
        return self._named(EdgeBlock, _core.checker_first_block(self, start, end))

    def path_blocks(self, configurations: ArrayLike) -> list[EdgeBlock | None]:
        """`first_block` for each edge of the path through N rows."""
        rows = as_floats(configurations, "configurations")
        if rows.ndim != 2:
            raise invalid(f"configurations must have the shape (N, variables), not {rows.shape}")
        return list(self._named(EdgeBlock, _core.checker_path_blocks(self, rows)))

    def covers(self, configuration: ArrayLike, points: ArrayLike, margin: float = 0) -> Bools:
        """For each of N x 3 points, whether it is within `margin` of a link or what it holds.

        One that is not finite, as where a camera saw nothing, is not.
        """
        seen = as_points(points, "points")
        if seen.ndim != 2:
            return _core.checker_covers(self, configuration, seen, margin)
        is_finite = np.isfinite(seen).all(axis=1)
        covered = np.zeros(len(seen), dtype=np.bool_)
        covered[is_finite] = _core.checker_covers(self, configuration, seen[is_finite], margin)
        return covered

    def without_robot(
        self, configuration: ArrayLike, points: ArrayLike, margin: float = 0
    ) -> Floats:
        """The points that the robot does not cover: a camera's view without the robot in it."""
        seen = as_points(points, "points")
        return seen[~self.covers(configuration, seen, margin)].reshape(-1, 3)

    def set_scene(self, scene: Scene) -> None:
        """Replaces the scene, as by an edited `scene()`. It must hold the attached bodies."""
        scene = _copy_of(scene)
        _core.checker_set_scene(self, scene)
        self._scene = scene
        self._allowed = {
            pair: is_allowed
            for pair, is_allowed in self._allowed.items()
            if all(isinstance(each, str) or each in scene for each in pair)
        }

    def set_options(self, **changes: Unpack[RobotCheckerOptions]) -> None:
        """Changes some options, to move the base or the other joints, or to plan for a group."""
        _core.checker_set_options(self, {**self.options(), **changes})

    def allow(self, a: LinkOrBody, b: LinkOrBody, is_allowed: bool = True) -> None:
        """Lets two things touch. With False they are checked, even if the robot disables them."""
        first, second = (x if isinstance(x, str) else self._scene._handle(x) for x in (a, b))
        _core.checker_allow(self, first, second, is_allowed)
        self._allowed[frozenset((a, b))] = is_allowed

    def attach(
        self,
        body: Member,
        link: str,
        configuration: ArrayLike,
        *,
        touch_links: Iterable[str] | None = None,
        resting_depth: float | None = None,
    ) -> None:
        """Fixes a body to a link, as the two lie at a configuration.

        `touch_links` may touch it, by default the fingers that do now. It may be lifted off and put
        back on what it rests on, which is what it is sunk in by at most `resting_depth`.
        """
        touching = touch_links if isinstance(touch_links, str | None) else list(touch_links)
        keywords = {"touch_links": touching, "resting_depth": resting_depth}
        pose = self.pose(body, configuration)
        _core.checker_attach(self, self._scene._handle(body), link, configuration, keywords)
        row = np.array(configuration, dtype=np.float64)
        self._attachments.pop(body, None)
        self._attachments[body] = _Attachment(link, pose, row, self.options(), keywords)

    def detach(self, body: Member, configuration: ArrayLike) -> None:
        """Leaves an attached body in the scene, where it is at a configuration."""
        pose = self.pose(body, configuration)
        _core.checker_detach(self, self._scene._handle(body), configuration)
        self._scene.move(body, pose)
        del self._attachments[body]

    def attached(self) -> list[Member]:
        """The attached bodies."""
        found: list[int] = _core.checker_attached(self)
        return [self._scene._members[index] for index in found]

    def pose(self, body: Member, configuration: ArrayLike) -> Floats:
        """The pose of a body at a configuration. It moves only if it is attached."""
        return _core.checker_pose(self, self._scene._handle(body), configuration)

    def copy(self) -> RobotChecker:
        """An independent checker. It is cheap, and each thread is quickest with its own."""
        twin = RobotChecker.__new__(RobotChecker)
        vars(twin).update(vars(self))
        twin._native, twin._scene = _core.checker_copy(self), self.scene()
        twin._allowed, twin._attachments = dict(self._allowed), dict(self._attachments)
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return {
            "robot": self._robot,
            "scene": self._scene,
            "options": self.options(),
            "allowed": [(*pair, is_allowed) for pair, is_allowed in self._allowed.items()],
            "attachments": [(body, *held) for body, held in self._attachments.items()],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        scene = state["scene"].copy()
        for body, _, pose, *_ in state["attachments"]:
            scene.move(body, pose)
        RobotChecker.__init__(self, state["robot"], scene)
        for body, link, _, configuration, options, keywords in state["attachments"]:
            self.set_options(**options)
            self.attach(body, link, configuration, **keywords)
        self.set_options(**state["options"])
        for a, b, is_allowed in state["allowed"]:
            self.allow(a, b, is_allowed)

    def _page(self, command: str, configurations: ArrayLike) -> Page:
        rows = np.atleast_2d(as_floats(configurations, "configurations"))
        least = 2 if command == "path" else 1
        if len(rows) < least:
            raise invalid(f"configurations needs at least {least} rows, not {len(rows)}")
        held = {}
        for body, given in self._attachments.items():
            first = self.whole_configuration(rows[0])
            link_poses = self._robot.link_poses(first, self.options()["base"])
            link_pose = link_poses[self._robot.link_index(given.link)]
            held[body] = Held(given.link, np.linalg.inv(link_pose) @ self.pose(body, rows[0]))
        return Page(robot_page(self, command, rows, held, self._allowed))

    def show(self, configurations: ArrayLike) -> Page:
        """The page of `graze robot check --html` for one configuration or N."""
        return self._page("check", configurations)

    def show_path(self, configurations: ArrayLike) -> Page:
        """The page of `graze robot path --html`, on which the robot moves through N rows."""
        return self._page("path", configurations)

    def html(self) -> str:
        """The page that shows the robot at its posture, in the scene."""
        return self.show(self.group_configuration(self.options()["posture"])).html()

    def __repr__(self) -> str:
        return f"<RobotChecker for {self._robot.name!r} among {len(self._scene):,} bodies>"
