"""Not run: mypy checks that a user's program gets these types, and these complaints."""

import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

import graze


def use(model: graze.Model, world: graze.World) -> None:
    poses = graze.pose(np.zeros((5, 3)))
    assert_type(graze.distance(model, None, model, poses).normal, NDArray[np.float64])
    assert_type(graze.signed_distance(model, None, [1, 2, 3]), graze.PointDistance)
    body = world.add(model, mass=2, velocity=(0, 0, 1))
    joint = world.add_joint(None, body, type="hinge", drive={"damping": 1})
    assert_type(world.state(joint).position, float)
    assert_type(world.options(body), graze.BodyOptions)
    world.add(model, type="static")  # type: ignore[arg-type]
    world.add(model, colour="red")  # type: ignore[call-arg]
    world.pose(joint)  # type: ignore[arg-type]
