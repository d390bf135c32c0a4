"""Threads, callbacks, signals and forks. What could hang or crash runs in a process of its own."""

import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest
from conftest import ROOT, at, random_poses
from numpy.testing import assert_allclose

import graze

START = """
import multiprocessing, os, signal, threading, time
import numpy as np
import graze
knot = graze.Model(graze.load_mesh("data/meshes/knot.obj"), solid=True)
poses = graze.pose(np.random.default_rng(1).uniform(-0.2, 0.2, (200_000, 3)))
"""


def run(code):
    command = [sys.executable, "-c", START + textwrap.dedent(code)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.parametrize(
    "call",
    [
        "graze.signed_distance(knot, None, knot, poses)",
        "world = graze.World(); world.add(knot); world.step(1e-4, 2_000_000_000)",
        "graze.find_disabled_pairs(graze.load_robot('data/arm/arm.urdf'), samples=10**7)",
        "graze.check_assembly([(knot, pose) for pose in poses[:300]])",
    ],
)
def test_ctrl_c_ends_a_call_that_would_take_hours(call):
    code = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(graze.intersects(knot, None, knot, poses[:50]).all())
    """
    assert run(code) == "True"


def test_a_forked_pool_works_after_a_batch():
    code = """
        def count(shape):
            return int(graze.intersects(shape, None, shape, poses[:500]).sum())
        first = count(knot)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(count, [knot] * 2) == [first, count(knot)])
    """
    assert run(code) == "True"


def test_the_interpreter_may_end_while_daemon_threads_work():
    code = """
        def work(shape):
            while True:
                graze.distance(shape, None, knot, poses[:4])
        for shape in knot, graze.SupportShape(lambda direction: direction):
            threading.Thread(target=work, args=[shape], daemon=True).start()
        time.sleep(0.1)
    """
    assert run(code) == ""


def test_a_support_function_serves_a_batch_and_may_raise():
    poses = random_poses(40, 5)
    expected = graze.distance(graze.Sphere(1), None, graze.Box(1, 1, 1), poses).distance
    faults = []

    def support(direction):
        if faults:
            raise faults[0]
        return direction

    ball = graze.SupportShape(support)
    found = graze.distance(ball, None, graze.Box(1, 1, 1), poses)
    assert_allclose(found.distance, expected, atol=1e-6)
    faults.append(KeyError("mine"))
    with pytest.raises(KeyError, match="mine"):
        graze.distance(ball, None, ball, poses)


def test_a_callback_cannot_edit_what_is_being_searched():
    scene = graze.Scene()
    bodies = [scene.add(graze.Sphere(1), at(i)) for i in range(3)]
    scene.set_pair_filter(lambda a, b: scene.remove(a))
    with pytest.raises(graze.Error, match="callback"):
        scene.colliding_pairs()
    scene.set_pair_filter(lambda a, b: scene.pose(b)[0, 3] < 2)
    assert scene.colliding_pairs() == [(bodies[0], bodies[1])]


def test_threads_take_turns_at_one_world():
    world = graze.World()
    world.add(graze.HalfSpace((0, 0, 1)), type="fixed")

    def work():
        for height in range(50):
            body = world.add(graze.Sphere(0.4), pose=at(z=height))
            world.step(0.125 / 16)
            assert np.isfinite(world.poses()).all()
            world.remove(body)

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(world), world.time) == (1, 150 * 0.125 / 16)
    with pytest.raises(graze.Error, match="twice"):
        graze.step_all([world, world], 0.1)
