"""Worlds and robots, against mechanics and against the program."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from conftest import DATA, at
from numpy.testing import assert_allclose, assert_array_equal

import graze

BALL = graze.Sphere(0.1)
STEP = 1 / 120


def program_json(*arguments):
    command = [sys.executable, "-m", "graze", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def test_a_ball_falls_lands_and_presses_with_its_weight():
    world = graze.World(gravity=(0, 0, -10))
    floor = world.add(graze.HalfSpace((0, 0, 1)), type="fixed")
    ball = world.add(BALL, pose=at(z=2), mass=3, name="ball")
    world.step(STEP, 60)
    assert_allclose(world.velocity(ball), [0, 0, -5])
    world.step(STEP, 60)
    assert world.pose(ball)[2, 3] == pytest.approx(0.1, abs=0.005)
    assert abs(sum(contact.force[2] for contact in world.contacts())) == pytest.approx(30, rel=0.01)
    assert world.cast_ray([(0, 0, 1), (1, 0, 1)], (0, 0, -1)).body == [ball, floor]
    assert world.body_of(world.scene().cast_ray((0, 0, 1), (0, 0, -1)).body) == ball
    world.set_options(ball, friction=0.25)
    again = world.options(world.add(BALL, **world.options(ball)))
    assert (again["name"], again["mass"], again["friction"]) == ("ball", 3, 0.25)
    world.remove(ball)
    with pytest.raises(graze.Error):
        world.pose(ball)


def test_a_spring_on_a_slider_stretches_by_its_load():
    world = graze.World(gravity=(0, 0, -10))
    ball = world.add(BALL, mass=2)
    drive = graze.Drive(stiffness=200, damping=40)
    joint = world.add_joint(None, ball, type="slider", drive=drive, limits=(-1, 1))
    world.step(STEP, 240)
    assert world.state(joint).position == pytest.approx(-0.1, rel=0.02)
    assert world.bodies(joint) == (None, ball)
    assert world.options(joint)["limits"] == (-1, 1)


def test_many_worlds_step_as_each_would_alone():
    start = graze.World()
    start.add(graze.HalfSpace((0, 0, 1)), type="fixed")
    ball = start.add(BALL, pose=at(z=0.3))
    worlds = graze.Worlds(start.copy() for _ in range(5))
    velocities = np.random.default_rng(1).normal(size=(5, 1, 3))
    worlds.set_velocities(velocities, [ball])
    worlds.step(STEP, 100)
    for velocity, poses in zip(velocities, worlds.poses(), strict=True):
        alone = start.copy()
        alone.set_velocity(ball, velocity[0])
        for _ in range(100):
            alone.step(STEP)
        assert_array_equal(alone.poses(), poses)
    start.set_poses(worlds.poses()[2])
    start.set_velocities(worlds.velocities()[2])
    assert_allclose(start.poses(), worlds[2].poses(), atol=1e-12)
    with pytest.raises(graze.Error, match="fixed"):
        start.set_velocities((1, 0, 0))


@pytest.mark.parametrize("name", ["scenes/gripper.json", "scenes/cart.json", "arm/pick.json"])
def test_a_scene_file_runs_as_in_the_program(name):
    scene = pickle.loads(pickle.dumps(graze.load_scene(DATA / name)))
    world = graze.simulate(scene, 0.25).world
    bodies = program_json("simulate", DATA / name, "--seconds=0.25")["bodies"]
    assert_array_equal(world.poses()[:, :3, 3], [body["pose"]["position"] for body in bodies])


def test_a_jacobian_is_the_slope_of_the_poses(arm, path):
    tool, row = arm.link_index("tool"), path[1]
    steps = 1e-6 * np.eye(len(row))
    change = arm.link_poses(row + steps) - arm.link_poses(row - steps)
    assert_allclose(arm.jacobian(row, "tool")[:3], change[:, tool, :3, 3].T / 2e-6, atol=1e-6)
    assert_array_equal(arm.jacobian(path, tool)[1], arm.jacobian(row, tool))


def test_a_file_of_configurations_tells_what_it_leaves_out(arm, tmp_path):
    names = [variable.name for variable in arm.variables]
    (tmp_path / "rows.csv").write_text(f"{names[2]},{names[0]}\n0.25,0.5\n")
    found = graze.load_configuration_file(tmp_path / "rows.csv", arm)
    assert found.omitted == [1, 3, 4, 5, 6]
    assert_array_equal(found.rows[:, :3], [[0.5, 0, 0.25]])


def test_a_checker_agrees_with_the_program(arm, path, cell):
    files = [DATA / "arm" / name for name in ("arm.urdf", "path.csv")]
    options = "--scene", DATA / "arm/cell.json", "--srdf", DATA / "arm/arm.srdf"
    edges = program_json("robot", "path", *files, *options)["edges"]
    checker = graze.RobotChecker(arm, cell)
    blocks = checker.path_blocks(path)
    assert any(blocks)
    assert [block and block.fraction for block in blocks] == [e.get("fraction") for e in edges]
    assert [[b.a, b.b.name] for b in blocks if b] == [e["names"] for e in edges if "names" in e]
    assert checker.is_free(path[:-1], path[1:]).tolist() == [edge["free"] for edge in edges]

    rows = np.random.default_rng(1).uniform(-2, 2, (600, 7)) * [*[1] * 6, 0] + [*[0] * 6, 0.04]
    free = checker.is_free(rows)
    assert 0 < free.sum() < len(rows)
    assert free.tolist() == [not pairs for pairs in checker.colliding_pairs(rows)]
    assert all(len(pair.gradient) == 7 for pair in checker.distances(path[1], 0.1))
    with pytest.raises(graze.Error, match="configuration has 6 numbers for 7"):
        checker.is_free(rows[:, :6])


def test_a_robot_is_taken_out_of_a_depth_image():
    robot = graze.Robot(graze.RobotDescription(links=[graze.RobotLink("ball", [BALL])]))
    checker = graze.RobotChecker(robot, base=at(1))
    image = [[[1, 0, 0], [np.nan] * 3], [[1, 0, 0.14], [1, 0, 0.16]]]
    assert checker.covers([], image, 0.05).tolist() == [True, False, True, False]
    assert graze.PointCloud(checker.without_robot([], image, 0.05)).point_count == 1
    assert "ball" in checker.html()


def test_a_checker_pickles_with_what_it_holds(arm, cell):
    bodies = {body.name: body for body in cell}
    checker = graze.RobotChecker(arm, cell)
    checker.attach(bodies["block"], "palm", arm.named_pose("pick"))
    checker.allow("forearm", bodies["shelf"])
    checker.set_options(group="arm", posture=arm.named_pose("pick"))
    twin = pickle.loads(pickle.dumps(checker))
    rows = np.random.default_rng(1).uniform(-2, 2, (200, 6))
    assert twin.colliding_pairs(rows) == checker.colliding_pairs(rows)
    assert_allclose(twin.pose(bodies["block"], rows[0]), checker.pose(bodies["block"], rows[0]))


def test_a_robot_in_a_world_reaches_its_targets(arm):
    world = graze.World()
    placed = graze.add_robot(world, arm, configuration=arm.named_pose("home"))
    placed.set_targets(world, arm.named_pose("pick"))
    world.step(STEP, 240)
    assert_allclose(placed.configuration(world), arm.named_pose("pick"), atol=0.02)
