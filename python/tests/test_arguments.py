"""Arrays in every form, and bad input."""

import array
import itertools
import pickle
import types

import numpy as np
import pytest
from conftest import at, random_poses
from numpy.testing import assert_array_equal

import graze

BALL = graze.Sphere(1)
TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def forms_of(values):
    frozen = values.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"x" + values.tobytes(), offset=1).reshape(values.shape)
    return [
        values.tolist(),
        list(values),
        values.astype(np.float32),
        values.astype(">f8"),
        np.asfortranarray(values),
        np.repeat(values, 2, axis=0)[::2],
        values[::-1].copy()[::-1],
        frozen,
        unaligned,
    ]


def test_every_form_of_array_gives_the_same_answer():
    poses = random_poses(20, 3).astype(np.float32).astype(np.float64)
    expected = graze.distance(BALL, None, graze.Box(1, 2, 3), poses)
    for form in forms_of(poses):
        assert graze.distance(BALL, None, graze.Box(1, 2, 3), form) == expected
    for form in forms_of(poses[0]):
        assert graze.distance(BALL, None, graze.Box(1, 2, 3), form) == expected[0]
    assert graze.contains(BALL, np.eye(4, dtype=int), array.array("d", [0, 0, 1]))


def test_every_form_of_mesh_gives_the_same_model():
    mesh = graze.tessellate(graze.Box(2, 4, 6))
    forms = zip(forms_of(mesh.vertices), forms_of(mesh.triangles.astype(float)), strict=True)
    for vertices, faces in forms:
        given = types.SimpleNamespace(vertices=vertices, faces=faces)
        for model in graze.Model(vertices, faces), graze.Model(given):
            assert_array_equal(model.triangle(5), mesh.vertices[mesh.triangles[5]])


@pytest.mark.parametrize("dtype", [int, np.float32, np.float64])
def test_what_is_masked_is_missing(dtype):
    rows = np.ma.masked_equal(np.array([[0, 0, -9999], [0, 0, 0]], dtype), -9999)
    assert np.isnan(graze.HeightField((1, 1), rows).heights[0, 2])
    assert graze.PointCloud(rows).skipped_count == 1
    with pytest.raises(graze.Error, match=r"point\[0\]\[2\] is NaN"):
        graze.contains(BALL, None, rows)


def with_nan(values, *place):
    values = np.array(values, dtype=float)
    values[place] = np.nan
    return values


@pytest.mark.parametrize(
    ("call", "code", "message"),
    [
        (lambda: graze.intersects(BALL, np.eye(3), BALL, None), "invalid_argument", "pose_a must"),
        (
            lambda: graze.distance(BALL, None, BALL, with_nan(random_poses(9, 1), 7, 0, 3)),
            "invalid_pose",
            r"pose_b\[7\] holds a NaN",
        ),
        (lambda: graze.intersects(BALL, at(1).T, BALL, None), "invalid_pose", "pose_a must end"),
        (
            lambda: graze.distance(BALL, np.diag([2.0, 2, 2, 1]), BALL, None),
            "invalid_pose",
            "pose_a is",
        ),
        (
            lambda: graze.intersects(BALL, [at()], BALL, [at()] * 2),
            "invalid_argument",
            "pose_b has",
        ),
        (lambda: graze.contains(BALL, None, [[0, 0, 0], [0]]), "invalid_argument", "point has"),
        (
            lambda: graze.contains(BALL, None, with_nan(TRIANGLE, 2, 1)),
            "invalid_argument",
            r"point\[2\]\[1\] is NaN",
        ),
        (lambda: graze.cast_ray(BALL, None, [0] * 3, TRIANGLE), "invalid_argument", r"tion\[0\]"),
        (lambda: graze.Sphere(np.nan), "invalid_argument", "radius is NaN"),
        (lambda: graze.Sphere(-1), "invalid_shape", "radius is negative"),
        (lambda: graze.Model(TRIANGLE, [[0, 1, -1]]), "invalid_mesh", r"triangles\[0\]\[2\] is -1"),
        (lambda: graze.Model(TRIANGLE, [[0, 1, 1.5]]), "invalid_mesh", "triangles"),
        (lambda: graze.Model(TRIANGLE, [[0, 1, 3]]), "invalid_mesh", "triangle"),
        (lambda: graze.Model(TRIANGLE, [[0, 1, 2, 0]]), "invalid_argument", "triangles must"),
        (lambda: graze.World().add(BALL, type="static"), "invalid_argument", "type must be one"),
        (lambda: graze.World(gravity=(0, np.nan, 0)), "invalid_argument", r"gravity\[1\] is NaN"),
        (lambda: graze.Scene().add(BALL, group=-1), "invalid_argument", "group must be"),
        (lambda: graze.load_mesh("absent.obj"), "unreadable_file", "absent.obj"),
    ],
)
def test_an_error_has_its_code_and_names_the_argument(call, code, message):
    with pytest.raises(graze.Error, match=message) as raised:
        call()
    assert raised.value.code == code
    assert pickle.loads(pickle.dumps(raised.value)).code is graze.ErrorCode(code)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: graze.intersects(BALL, None, "ball", None), "b must be a shape"),
        (lambda: graze.intersects(BALL, "here", BALL, None), "pose_a must be an array"),
        (lambda: graze.intersects(BALL, at() * 1j, BALL, None), "pose_a must be an array"),
        (lambda: graze.intersecting_triangles(BALL, None, BALL, None), "a must be a Model"),
        (lambda: graze.World().add(BALL, colour=1), "no option colour"),
        (lambda: graze.World().pose(0), "body must be BodyHandle"),
        (lambda: graze.Model("part.stl"), "load_mesh"),
    ],
)
def test_a_wrong_type_is_a_type_error(call, message):
    with pytest.raises(TypeError, match=message):
        call()


def test_no_argument_crashes_the_compiled_part(arm):
    world, scene = graze.World(), graze.Scene()
    body, member = world.add(BALL), scene.add(BALL)
    checker = graze.RobotChecker(arm, scene)
    values = [None, -1, 0, 1, np.inf, "", [], [[]], {}, (1, 2, 3), at(), np.zeros((2, 7)), len]
    values += [BALL, graze.Sphere.__new__(graze.Sphere), world, body, scene, member, arm, checker]
    random = np.random.default_rng(1)
    modules = graze._core, graze._core.plane, graze._core.space
    skipped = "set_threads", "save_scene", "shortcut"
    for module, count in itertools.product(modules, range(1, 9)):
        for name, function in vars(module).items():
            if type(function).__name__ != "nb_func" or name.startswith(skipped):
                continue
            for chosen in random.integers(len(values), size=(20, count)):
                try:
                    function(*(values[i] for i in chosen))
                except (TypeError, ValueError) as fault:
                    if "argument count" in str(fault):
                        break
