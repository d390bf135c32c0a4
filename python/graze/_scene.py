"""Many bodies at once: which of them collide, and how near the others come."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from . import _core
from ._base import Floats, OneOrMany, PoseLike, all_groups, invalid
from ._boxes import Aabb
from ._meshes import is_trimesh_scene
from ._pages import Viewable, program_page, save_fixed_bodies, scratch_folder
from ._queries import MotionLike, as_motion
from ._results import Contact, Impact, RayHit, Separation
from ._shapes import Shape, ShapeLike, as_shape, scene_parts

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Member:
    """Names a body of a `Scene` until it is removed, also in later copies and pickles of it."""

    def __init__(self, name: Any, id: int, index: int) -> None:
        self.name = name
        """Yours to choose, or None."""
        self.id = id
        """Yours to choose. Results are ordered by it, and then by when bodies were added."""
        self.index = index
        """For arrays of your own: below the most bodies ever held, and reused after a removal."""
        self._token = os.urandom(12)

    @property
    def label(self) -> Any:
        """Its name, or without one its index."""
        return self.index if self.name is None else self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Member) and self._token == other._token

    def __hash__(self) -> int:
        return hash(self._token)

    def __repr__(self) -> str:
        return f"<Member {self.label!r}>"


class SceneBodyOptions(TypedDict, total=False):
    """How a body takes part in a `Scene`.

    `id` orders results. Two bodies that have `is_static` are no pair. `padding` grows the body all
    round, in every query but rays. Two bodies are a pair only if the `group` of each, by default 1,
    has a bit in the other's `mask`.
    """

    id: int
    is_static: bool
    padding: float
    group: int
    mask: int


class Pair(NamedTuple):
    """Two bodies. Between two scenes, `a` is in the one that was asked."""

    a: Member
    b: Member


class PairDistance(NamedTuple):
    """Two bodies, and how far apart their padded surfaces are."""

    a: Member
    b: Member
    separation: Separation


class PairContacts(NamedTuple):
    """Two bodies, and where they touch."""

    a: Member
    b: Member
    contacts: list[Contact]


class MemberDistance(NamedTuple):
    """A body, and how far it is from a shape. The shape is `a`, and the body `b`."""

    body: Member
    separation: Separation


class MemberContacts(NamedTuple):
    """A body, and where a shape touches it. The shape is `a`, and the body `b`."""

    body: Member
    contacts: list[Contact]


class MemberImpact(NamedTuple):
    """A body, and when a moving shape meets it. The shape is `a`, and the body `b`."""

    body: Member
    impact: Impact


class BodyHit(NamedTuple):
    """The first body along a ray, and where. For N rays, `body` is a list with None for a miss."""

    body: OneOrMany
    hit: RayHit


PairFilter: TypeAlias = Callable[[Member, Member], object]
MemberFilter: TypeAlias = Callable[[Member], object]


class Scene(Viewable):
    """A changing set of shapes at poses. It starts empty, or with the nodes of trimesh's scene.

    A query's first argument says what it compares. With none, it is this scene's own pairs. With
    another scene, it is each body here against each there, and `filter(a, b)` may drop pairs. With
    a shape and a pose, it is the bodies whose group has a bit in `mask`, and that `filter(body)`
    keeps.
    """

    def __init__(self, source: object = None) -> None:
        self._native = _core.scene_new()
        self._handles: dict[Member, _core.SceneHandle] = {}
        self._members: dict[int, Member] = {}
        self._shapes: dict[Member, Shape] = {}  # `shape` then returns these very objects.
        self._filter: PairFilter | None = None
        self._has_static_pairs = self._has_ignored_pairs = False
        if source is not None and not is_trimesh_scene(source):
            raise TypeError(f"source must be trimesh's Scene, not {type(source).__name__}")
        for name, part in ({} if source is None else scene_parts(source)).items():
            self.add(part.shape, part.pose, name=name)

    @staticmethod
    def _adopt(native: _core.Native, name_of: Callable[[_core.SceneHandle, int], Any]) -> Scene:
        scene = Scene()
        scene._native, scene._has_ignored_pairs = native, True
        found: list[tuple[_core.SceneHandle, int]] = _core.scene_members(native)
        for handle, number in found:
            scene._enter(Member(name_of(handle, number), number, handle.index), handle)
        return scene

    def _enter(self, body: Member, handle: _core.SceneHandle) -> None:
        self._handles[body] = handle
        self._members[handle.index] = body

    def _handle(self, body: Member, name: str = "body") -> _core.SceneHandle:
        if not isinstance(body, Member):
            raise TypeError(f"{name} must be a Member of the scene, not {type(body).__name__}")
        if body not in self._handles:
            raise invalid(f"{name} {body.label!r} was removed, or is not of this scene")
        return self._handles[body]

    def add(
        self,
        shape: ShapeLike,
        pose: PoseLike = None,
        *,
        name: Any = None,
        **options: Unpack[SceneBodyOptions],
    ) -> Member:
        """Adds a body. `SceneBodyOptions` lists the keywords."""
        held = as_shape(shape)
        handle: _core.SceneHandle = _core.scene_add(self, held, pose, options)
        body = Member(name, options.get("id", 0), handle.index)
        self._enter(body, handle)
        self._shapes[body] = held
        return body

    def remove(self, body: Member) -> None:
        """Removes a body, and forgets the ignored pairs that it was in."""
        _core.scene_remove(self, self._handle(body))
        del self._handles[body]
        self._shapes.pop(body, None)

    def move(self, body: Member, pose: PoseLike) -> None:
        """Puts a body at a pose. It is a jump: nothing is swept."""
        _core.scene_move(self, self._handle(body), pose)

    def move_all(
        self, bodies: Iterable[Member], poses: ArrayLike, paddings: ArrayLike = ()
    ) -> None:
        """Gives N bodies their N x 4 x 4 poses, and their paddings unless there are none."""
        _core.scene_move_all(self, [self._handle(body) for body in bodies], poses, paddings)

    def set_shape(self, body: Member, shape: ShapeLike) -> None:
        """Replaces a body's shape, and keeps all else."""
        held = as_shape(shape)
        _core.scene_set_shape(self, self._handle(body), held)
        self._shapes[body] = held

    def set_padding(self, body: Member, padding: float) -> None:
        """Changes the length by which a body counts as grown all round."""
        _core.scene_set_padding(self, self._handle(body), padding)

    def set_static(self, body: Member, is_static: bool) -> None:
        """Changes whether a body is static. Two that are make no pair."""
        _core.scene_set_static(self, self._handle(body), is_static)

    def set_groups(self, body: Member, group: int, mask: int) -> None:
        """Changes the bits of a body's group, and those of the groups that it can meet."""
        _core.scene_set_groups(self, self._handle(body), group, mask)

    def ignore_pair(self, a: Member, b: Member, is_ignored: bool = True) -> None:
        """Drops a pair from this scene's pairs, or with False restores it."""
        _core.scene_ignore_pair(self, self._handle(a, "a"), self._handle(b, "b"), is_ignored)
        self._has_ignored_pairs = True

    def set_pair_filter(self, filter: PairFilter | None) -> None:
        """Keeps only the pairs for which `filter(a, b)` is true. It may not edit the scene."""
        _core.scene_set_pair_filter(self, self._pair_test(self, filter))
        self._filter = filter

    def set_static_pairs(self, are_paired: bool) -> None:
        """Whether two static bodies are a pair. At first they are not."""
        _core.scene_set_static_pairs(self, are_paired)
        self._has_static_pairs = are_paired

    def __len__(self) -> int:
        return len(self._handles)

    def __contains__(self, body: object) -> bool:
        return body in self._handles

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members())

    def contains(self, body: Member) -> bool:
        """Whether the body is in this scene."""
        return body in self

    def members(self) -> list[Member]:
        """Every body, in the order of results."""
        return sorted(self._handles, key=lambda body: body.id)

    def shape(self, body: Member) -> Shape:
        """A body's shape."""
        return _core.scene_shape(self, self._handle(body))

    def pose(self, body: Member) -> Floats:
        """A body's 4 x 4 pose."""
        return _core.scene_pose(self, self._handle(body))

    def options(self, body: Member) -> SceneBodyOptions:
        """A body's options as they are now, in a dict that `add` takes as keywords."""
        return _core.scene_options(self, self._handle(body))

    def is_ignored(self, a: Member, b: Member) -> bool:
        """Whether `ignore_pair` has dropped the pair, in either order."""
        return _core.scene_is_ignored(self, self._handle(a, "a"), self._handle(b, "b"))

    def bounds(self, body: Member) -> Aabb:
        """A box that holds the padded body, with a little to spare."""
        return _core.scene_bounds(self, self._handle(body))

    def _pair_test(self, other: Scene, keep: PairFilter | None) -> object:
        if keep is None or not callable(keep):
            return keep
        first, second = self._members, other._members
        return lambda a, b: bool(keep(first[a], second[b]))

    def _among(self, mask: int, keep: MemberFilter | None) -> dict[str, object]:
        if keep is None:
            return {"mask": mask}
        return {"mask": mask, "filter": lambda index: bool(keep(self._members[index]))}

    def _ask(self, query: Any, other: Scene | None, keep: PairFilter | None, *rest: object) -> Any:
        if other is None and keep is not None:
            raise invalid("filter needs another scene: within one, use set_pair_filter")
        return query(self, other, self._pair_test(self if other is None else other, keep), *rest)

    def _named(self, kind: Any, other: Scene | None, found: Iterable[Any]) -> list[Any]:
        first, second = self._members, (self if other is None else other)._members
        return [kind(first[a], second[b], *rest) for a, b, *rest in found]

    def overlapping_pairs(
        self, other: Scene | None = None, *, filter: PairFilter | None = None
    ) -> list[Pair]:
        """The pairs whose bounds overlap. The shapes are not tested."""
        return self._named(Pair, other, self._ask(_core.scene_overlapping_pairs, other, filter))

    def colliding_pairs(
        self, other: Scene | None = None, *, filter: PairFilter | None = None
    ) -> list[Pair]:
        """The pairs whose padded shapes meet."""
        return self._named(Pair, other, self._ask(_core.scene_colliding_pairs, other, filter))

    def pairs_within(
        self,
        other: Scene | float | None = None,
        limit: float | None = None,
        *,
        filter: PairFilter | None = None,
    ) -> list[PairDistance]:
        """The pairs at most a length apart: `pairs_within(limit)`, or with `(other, limit)`."""
        if not isinstance(other, Scene | None):
            if limit is not None:
                raise TypeError(f"other must be a Scene, not {type(other).__name__}")
            other, limit = None, other
        found = self._ask(_core.scene_pairs_within, other, filter, limit)
        return self._named(PairDistance, other, found)

    def any_collision(
        self,
        other: Scene | ShapeLike | None = None,
        pose: PoseLike = None,
        *,
        mask: int = all_groups,
        filter: Any = None,
    ) -> OneOrMany:
        """Whether any pair meets, or a shape meets any body. For N poses of it, it is an array."""
        if other is None or isinstance(other, Scene):
            return self._ask(_core.scene_any_collision, other, filter)
        return _core.scene_shape_collides(self, other, pose, self._among(mask, filter))

    def least_distance(
        self,
        other: Scene | ShapeLike | None = None,
        pose: PoseLike = None,
        *,
        cutoff: float = inf,
        mask: int = all_groups,
        filter: Any = None,
    ) -> Any:
        """The nearest `PairDistance`, or from a shape `MemberDistance`. Beyond `cutoff`, None."""
        if other is None or isinstance(other, Scene):
            pair = self._ask(_core.scene_least_distance, other, filter, cutoff)
            return pair and self._named(PairDistance, other, [pair])[0]
        found = _core.scene_nearest_body(self, other, pose, cutoff, self._among(mask, filter))
        return found and MemberDistance(self._members[found[0].index], found[1])

    def contacts(
        self,
        other: Scene | ShapeLike | None = None,
        pose: PoseLike = None,
        *,
        margin: float = 0,
        mask: int = all_groups,
        filter: Any = None,
    ) -> list[Any]:
        """Each pair's `PairContacts`, or a shape's `MemberContacts`. Gaps up to `margin` count."""
        if other is None or isinstance(other, Scene):
            pairs = self._ask(_core.scene_contacts, other, filter, margin)
            return self._named(PairContacts, other, pairs)
        found = _core.scene_shape_contacts(self, other, pose, margin, self._among(mask, filter))
        return [MemberContacts(self._members[body.index], points) for body, points in found]

    def overlapping_bodies(
        self, box: Aabb | ArrayLike, *, mask: int = all_groups, filter: MemberFilter | None = None
    ) -> list[Member]:
        """The bodies whose bounds overlap a box."""
        found: list[int] = _core.scene_overlapping_bodies(self, box, self._among(mask, filter))
        return [self._members[index] for index in found]

    def colliding_bodies(
        self,
        shape: ShapeLike,
        pose: PoseLike = None,
        *,
        mask: int = all_groups,
        filter: MemberFilter | None = None,
    ) -> list[Member]:
        """The bodies that a shape meets."""
        found: list[int] = _core.scene_colliding_bodies(
            self, shape, pose, self._among(mask, filter)
        )
        return [self._members[index] for index in found]

    def bodies_within(
        self,
        shape: ShapeLike,
        pose: PoseLike,
        limit: float,
        *,
        mask: int = all_groups,
        filter: MemberFilter | None = None,
    ) -> list[MemberDistance]:
        """The bodies that are at most `limit` from a shape."""
        found = _core.scene_bodies_within(self, shape, pose, limit, self._among(mask, filter))
        return [MemberDistance(self._members[body.index], gap) for body, gap in found]

    def cast_ray(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        max_distance: ArrayLike = inf,
        *,
        mask: int = all_groups,
        filter: MemberFilter | None = None,
    ) -> OneOrMany:
        """The `BodyHit` that is first along a ray, or None. N rays give one `BodyHit` for all."""
        among = self._among(mask, filter)
        index, hit = _core.scene_cast_ray(self, origin, direction, max_distance, among)
        if isinstance(index, float):
            return hit and BodyHit(self._members[int(index)], hit)
        return BodyHit(list(map(self._members.get, index.astype(int).tolist())), hit)

    def stays_clear(
        self,
        shape: ShapeLike,
        motion: MotionLike,
        clearance: float = 0,
        *,
        mask: int = all_groups,
        filter: MemberFilter | None = None,
    ) -> OneOrMany:
        """Whether a moving shape keeps `clearance` from every body. For N motions, an array."""
        path = as_motion(motion, "motion")
        return _core.scene_stays_clear(self, shape, path, clearance, self._among(mask, filter))

    def time_of_impact(
        self,
        shape: ShapeLike,
        motion: MotionLike,
        *,
        clearance: float = 0,
        gap: float = 0,
        mask: int = all_groups,
        filter: MemberFilter | None = None,
    ) -> MemberImpact | None:
        """The first body that a moving shape meets, if any, as `graze.time_of_impact` finds it."""
        path, options = as_motion(motion, "motion"), {"clearance": clearance, "gap": gap}
        found = _core.scene_time_of_impact(self, shape, path, options, self._among(mask, filter))
        return MemberImpact(self._members[found[0].index], found[1]) if found else None

    def copy(self) -> Scene:
        """An independent scene, in which the same `Member`s name the same bodies."""
        twin = Scene.__new__(Scene)
        vars(twin).update(vars(self))
        twin._native = _core.scene_copy(self)
        twin._handles, twin._members = dict(self._handles), dict(self._members)
        twin._shapes = dict(self._shapes)
        twin.set_pair_filter(self._filter)
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        ignored = _core.scene_ignored_pairs(self) if self._has_ignored_pairs else []
        return {
            "bodies": [(b, self.shape(b), self.pose(b), self.options(b)) for b in self._handles],
            "ignored": [tuple(pair) for pair in self._named(Pair, None, ignored)],
            "filter": self._filter,
            "has_static_pairs": self._has_static_pairs,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Scene.__init__(self)
        for body, shape, pose, options in state["bodies"]:
            handle: _core.SceneHandle = _core.scene_add(self, shape, pose, options)
            body.index = handle.index
            self._enter(body, handle)
            self._shapes[body] = shape
        for a, b in state["ignored"]:
            self.ignore_pair(a, b)
        self.set_pair_filter(state["filter"])
        self.set_static_pairs(state["has_static_pairs"])

    def html(self) -> str:
        """The page of `graze clash --html`: the bodies, and all that meet, whatever the filters."""
        if not self._handles:
            raise invalid("the scene has no bodies")
        bodies = [(str(b.label), self.shape(b), self.pose(b)) for b in self.members()]
        with scratch_folder() as folder:
            save_fixed_bodies(folder / "scene.json", list(bodies))
            return program_page(folder, "clash", "scene.json")

    def __repr__(self) -> str:
        return f"<Scene of {len(self):,} bodies>"
