"""Writes a checker's robot and scene as the files from which `graze robot` makes its page."""

from __future__ import annotations

import csv
import itertools
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np

from . import _core
from ._base import Floats
from ._pages import program_page, save_obj, scratch_folder
from ._robot import DisabledPair, Robot, RobotJoint, RobotLink, srdf_text
from ._scene import Member
from ._shapes import Box, Compound, Cylinder, Part, Sphere

if TYPE_CHECKING:
    from ._checker import LinkOrBody, RobotChecker

_NO_LIMIT = 1e30
"""URDF has no infinity."""


class Held(NamedTuple):
    """The link that holds a body, and the body's pose in its frame."""

    link: str
    pose: Floats


def _text(*numbers: Any) -> str:
    return " ".join(repr(float(number)) for number in np.clip(numbers, -_NO_LIMIT, _NO_LIMIT))


def _add_origin(parent: Element, pose: Any) -> None:
    yaw = math.atan2(pose[1, 0], pose[0, 0])
    # With the yaw undone, the other two angles are sound even where the pitch is a right angle.
    x_row = math.cos(yaw) * pose[0] + math.sin(yaw) * pose[1]
    y_row = math.cos(yaw) * pose[1] - math.sin(yaw) * pose[0]
    angles = math.atan2(-y_row[2], y_row[1]), math.atan2(-pose[2, 0], x_row[0]), yaw
    SubElement(parent, "origin", xyz=_text(*pose[:3, 3]), rpy=_text(*angles))


def _add_shape(link: Element, shape: object, pose: Any, mesh_path: Path) -> None:
    if isinstance(shape, Compound):
        for i, part in enumerate(shape.parts):
            inner = mesh_path.with_stem(f"{mesh_path.stem}-{i}")
            _add_shape(link, part.shape, pose @ part.pose, inner)
        return
    collision = SubElement(link, "collision")
    _add_origin(collision, pose)
    geometry = SubElement(collision, "geometry")
    if isinstance(shape, Sphere):
        SubElement(geometry, "sphere", radius=_text(shape.radius))
    elif isinstance(shape, Box):
        SubElement(geometry, "box", size=_text(*shape.size))
    elif isinstance(shape, Cylinder):
        SubElement(geometry, "cylinder", radius=_text(shape.radius), length=_text(shape.length))
    else:
        save_obj(mesh_path, shape)
        SubElement(geometry, "mesh", filename=mesh_path.name)


def _add_joint(root: Element, joint: RobotJoint) -> None:
    element = SubElement(root, "joint", name=joint.name, type=joint.type)
    SubElement(element, "parent", link=joint.parent)
    SubElement(element, "child", link=joint.child)
    _add_origin(element, joint.origin)
    SubElement(element, "axis", xyz=_text(*np.asarray(joint.axis)))
    if joint.type in ("revolute", "prismatic"):
        lower, upper = _text(joint.lower), _text(joint.upper)
        SubElement(element, "limit", lower=lower, upper=upper, effort="1", velocity="1")
    if joint.mimic is not None:
        ratio, offset = _text(joint.mimic.multiplier), _text(joint.mimic.offset)
        SubElement(element, "mimic", joint=joint.mimic.joint, multiplier=ratio, offset=offset)


def _save_urdf(path: Path, robot: Robot) -> None:
    root = Element("robot", name=robot.name or "robot")
    for i, link in enumerate(robot.links):
        element = SubElement(root, "link", name=link.name)
        for k, part in enumerate(link.shapes):
            _add_shape(element, part.shape, part.pose, path.with_name(f"{i}-{k}.obj"))
    for joint in robot.joints:
        _add_joint(root, joint)
    ElementTree(root).write(path, encoding="utf-8")


def _distinct_names(checker: RobotChecker) -> dict[LinkOrBody, str]:
    names: dict[LinkOrBody, str] = {link.name: link.name for link in checker.robot.links}
    taken = {*names.values(), *(joint.name for joint in checker.robot.joints)}
    for body in checker.scene():
        # The program's `--allow` parts two names at a comma.
        label = f"body {body.index}" if body.name is None else str(body.name).replace(",", ";")
        numbered = (f"{label} ({n})" for n in itertools.count(2))
        names[body] = next(name for name in itertools.chain([label], numbered) if name not in taken)
        taken.add(names[body])
    return names


def robot_page(
    checker: RobotChecker,
    command: str,
    rows: Floats,
    held: dict[Member, Held],
    allowed: dict[frozenset[LinkOrBody], bool],
) -> str:
    """The scene is put in the frame of the robot's base, and what it holds becomes a link."""
    robot, scene, options = checker.robot, checker.scene(), checker.options()
    names = _distinct_names(checker)
    description = robot.description()
    links = [link.name for link in description.links]
    passed = {frozenset(p) for p in itertools.combinations(links, 2) if not robot.is_pair(*p)}
    for body, (link, pose) in held.items():
        description.links.append(RobotLink(names[body], [Part(scene.shape(body))]))
        description.joints.append(RobotJoint(names[body], "fixed", link, names[body], pose))
        fingers = [joint.child for joint in robot.joints if joint.parent == link]
        passed |= {frozenset((names[body], finger)) for finger in fingers}
    passed |= {frozenset(names[each] for each in pair) for pair, yes in allowed.items() if yes}
    passed -= {frozenset(names[each] for each in pair) for pair, yes in allowed.items() if not yes}
    description.groups, description.poses = [], []
    if not robot.variables:
        # A file of configurations needs a column, which a joint that carries nothing gives it.
        idle = max((*names.values(), *(joint.name for joint in robot.joints)), key=len) + "_"
        description.links.append(RobotLink(idle))
        description.joints.append(RobotJoint(idle, "continuous", links[0], idle))
    shown = Robot(description)
    own = {link.name for link in shown.links}

    to_base = np.linalg.inv(np.asarray(options["base"], dtype=np.float64))
    bodies = [
        {
            "shape": scene.shape(body),
            "options": {"name": names[body], "type": "fixed", "pose": to_base @ scene.pose(body)},
        }
        for body in scene
        if body not in held
    ]
    arguments = ["--srdf=robot.srdf", f"--clearance={options['clearance']!r}"]
    arguments += [f"--allow={','.join(sorted(pair))}" for pair in passed if not pair <= own]
    if command == "path":
        arguments.append(f"--tolerance={options['tolerance']!r}")
    with scratch_folder() as folder:
        _save_urdf(folder / "robot.urdf", shown)
        disabled = [DisabledPair(*sorted(pair)) for pair in passed if pair <= own]
        (folder / "robot.srdf").write_text(srdf_text(shown, disabled), encoding="utf-8")
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([variable.name for variable in shown.variables])
            writer.writerows(checker.whole_configuration(row).tolist() or [0] for row in rows)
        if bodies:
            _core.save_scene(folder / "scene.json", {"bodies": bodies})
            arguments.append("--scene=scene.json")
        return program_page(folder, "robot", command, "robot.urdf", "rows.csv", *arguments)
