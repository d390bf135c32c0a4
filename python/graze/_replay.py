"""Records a world as it is stepped, for the page of `graze simulate`."""

from __future__ import annotations

import base64
import json
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._base import Floats, invalid
from ._core import BodyHandle, JointHandle
from ._pages import Viewable
from ._scene_file import FileBody, FileJoint, SceneFile, apply_keyframes, make_world
from ._world import World

_DATA = re.compile(r'(?<=<script type="application/json" id="data">)[^<]*')
_MOST_BYTES = 6 << 20
_FEWEST_FRAMES = 60


@dataclass
class _Frame:
    time: float
    poses: Floats
    contacts: Floats
    joints: Floats
    """The position, force and torque of each joint that the world had at the start."""


def _packed(values: Any, dtype: str) -> str:
    return base64.b64encode(np.asarray(values).astype(dtype).tobytes()).decode()


def _fixed_point(fractions: Floats) -> str:
    return _packed(np.rint(32767 * np.clip(fractions, -1, 1)), "<i2")


class Replay(Viewable):
    """A film of a world, from now on. Call `record` after each step, or let `run` do both.

    A body that is added later is shown waiting where it first appears, and one that is removed
    stays where it last was.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self._places: dict[BodyHandle, int] = {}
        self._bodies: list[FileBody] = []
        self._frames: list[_Frame] = []
        self._joints: list[JointHandle] = world.joints()
        self._broken_at: dict[int, int] = {}
        self.record()
        self._file_joints = [self._file_joint(joint) for joint in self._joints]

    def _file_joint(self, joint: JointHandle) -> FileJoint:
        a, b = self.world.bodies(joint)
        options = self.world.options(joint)
        options["follows"] = None
        return FileJoint(None if a is None else self._places[a], self._places[b], options)

    def record(self) -> None:
        """Adds a frame of the world as it is now."""
        world, bodies = self.world, self.world.bodies()
        for body in bodies:
            if body not in self._places:
                self._places[body] = len(self._bodies)
                options = world.options(body)
                self._bodies.append(FileBody(world.shape(body), options, world.has_shape(body)))
        poses = np.empty((len(self._bodies), 4, 4))
        if self._frames:
            poses[: len(self._frames[-1].poses)] = self._frames[-1].poses
        poses[[self._places[body] for body in bodies]] = world.poses()

        joints = np.zeros((len(self._joints), 3))
        for i, joint in enumerate(self._joints):
            if joint not in world:
                self._broken_at.setdefault(i, len(self._frames))
                continue
            state = world.state(joint)
            joints[i] = state.position, math.hypot(*state.force), math.hypot(*state.torque)
        self._frames.append(_Frame(world.time, poses, _core.world_contact_points(world), joints))

    def run(self, seconds: float, time_step: float = 1 / 120) -> Replay:
        """Steps the world for this long, to the nearest step, and records each. It returns self."""
        for _ in range(_count_steps(seconds, time_step)):
            self.world.step(time_step)
            self.record()
        return self

    @property
    def times(self) -> Floats:
        """The world's time at each frame."""
        return np.array([frame.time for frame in self._frames])

    @property
    def poses(self) -> Floats:
        """F x N x 4 x 4: each frame's poses, with the bodies in the order of their appearing."""
        return self._poses(self._frames)

    def _poses(self, frames: list[_Frame]) -> Floats:
        starts = np.array([body.options["pose"] for body in self._bodies]).reshape(-1, 4, 4)
        return np.stack([np.concatenate([f.poses, starts[len(f.poses) :]]) for f in frames])

    def _stride(self) -> int:
        size = sum(
            20 * len(f.poses) + 2 * f.contacts.size + 8 * f.joints.size for f in self._frames
        )
        stride = 1
        while size > stride * _MOST_BYTES and len(self._frames) >= 2 * stride * _FEWEST_FRAMES:
            stride *= 2
        return stride

    def html(self) -> str:
        """The page of `graze simulate --html`, with the recorded frames."""
        if not self._bodies:
            raise invalid("the world has no bodies")
        stride, last = self._stride(), len(self._frames) - 1
        steps = sorted({*range(0, last, stride), last})
        poses = self._poses([self._frames[step] for step in steps])
        bodies = [FileBody(b.shape, b.options.copy(), b.has_shape) for b in self._bodies]
        for body, has_moved in zip(bodies, (poses != poses[0]).any(axis=(0, 2, 3)), strict=True):
            if has_moved and body.options["type"] == "fixed":
                body.options["type"] = "kinematic"
        duration = self._frames[-1].time - self._frames[0].time
        time_step = duration / last if duration > 0 else 1 / 120
        page = SceneFile(self.world.options(), time_step, bodies, [], self._file_joints).html()

        def with_frames(found: re.Match[str]) -> str:
            data = json.loads(found[0])
            moving = poses[:, [body.options["type"] != "fixed" for body in bodies]]
            data["name"], data["stride"] = "Replay", stride
            data["frames"] = [
                [step, *_frame_data(self._frames[step], now, moving[0], data["unit"])]
                for step, now in zip(steps, moving, strict=True)
            ]
            for joint, step in self._broken_at.items():
                data["joints"][joint]["broken_step"] = step
            return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")

        return _DATA.sub(with_frames, page, count=1)

    def __repr__(self) -> str:
        return f"<Replay of {len(self._bodies):,} bodies in {len(self._frames):,} frames>"


def _frame_data(frame: _Frame, poses: Floats, starts: Floats, unit: float) -> list[object]:
    """As engine/cli/simulate/replay.hpp describes a frame."""
    center, reach = np.zeros(3), 0.0
    if len(frame.contacts) > 0:
        least, most = frame.contacts.min(axis=0), frame.contacts.max(axis=0)
        center, reach = (least + most) / 2, float((most - least).max() / 2)
    return [
        _packed((poses[:, :3, 3] - starts[:, :3, 3]) / unit, "<f4"),
        _fixed_point(_core.quaternions_of_poses(poses)),
        _fixed_point((frame.contacts - center) / (reach or 1)),
        center.tolist(),
        reach,
        _packed(frame.joints, "<f8"),
    ]


def _count_steps(seconds: float, time_step: float) -> int:
    if not 0 <= seconds < math.inf:
        raise invalid(f"seconds must be finite and at least 0, not {seconds}")
    if not 0 < time_step < math.inf:
        raise invalid(f"time_step must be finite and above 0, not {time_step}")
    return max(round(seconds / time_step), int(seconds > 0))


def simulate(scene: SceneFile, seconds: float = 10) -> Replay:
    """Runs a scene with its keyframes, as `graze simulate` does. The replay has the `world`."""
    replay = Replay(make_world(scene))
    for _ in range(_count_steps(seconds, scene.time_step)):
        apply_keyframes(scene, replay.world, scene.time_step)
        replay.world.step(scene.time_step)
        replay.record()
    return replay
