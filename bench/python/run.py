"""Usage: run.py NATIVE_PROGRAM MESH_FOLDER ROUNDS [FILTER]

Times Graze's Python package beside python-fcl, Coal and C++, and prints Markdown.
"""

import math
import multiprocessing
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

POSE_COUNT = 1000
PEER_DISTANCE_COUNT = 200
"""python-fcl takes a millisecond for a distance, so single calls of both use the first few."""
LEAST_SECONDS = 0.05


def best_pass(run):
    """The least seconds of one pass, and its answers."""
    times = []
    while len(times) < 2 or sum(times) < LEAST_SECONDS:
        start = time.process_time()
        answers = run()
        times.append(time.process_time() - start)
    return min(times), answers


def unit_mesh(graze, path):
    vertices, triangles = graze.load_mesh(path)
    vertices -= (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    return graze.TriangleMesh(vertices / np.linalg.norm(vertices, axis=1).max(), triangles)


def near_contact(graze, a, b):
    """`b` comes in from any direction, and stops up to 0.1 before or after its first contact."""
    random = np.random.default_rng(1)
    turns, ways = random.normal(size=(4 * POSE_COUNT, 4)), random.normal(size=(4 * POSE_COUNT, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    poses = []
    for turn, way in zip(turns, ways, strict=True):
        motion = graze.Motion(graze.pose(2.1 * way, turn), graze.pose((0, 0, 0), turn))
        if len(poses) < POSE_COUNT and (impact := graze.time_of_impact(a, None, b, motion)):
            reach = 2.1 * (1 - impact.time) + random.uniform(-0.1, 0.1)
            poses.append(graze.pose(reach * way, turn))
    return np.array(poses)


def fcl_passes(meshes, poses):
    import fcl

    objects = []
    for vertices, triangles in meshes:
        model = fcl.BVHModel()
        model.beginModel(len(triangles), len(vertices))
        model.addSubModel(vertices, triangles.astype(np.int64))
        model.endModel()
        objects.append(fcl.CollisionObject(model))
    a, b = objects
    transforms = [fcl.Transform(pose[:3, :3], pose[:3, 3]) for pose in poses]
    collision, separation = fcl.CollisionRequest(), fcl.DistanceRequest()

    def intersects(transform):
        b.setTransform(transform)
        return fcl.collide(a, b, collision, fcl.CollisionResult()) > 0

    def distance(transform):
        b.setTransform(transform)
        return max(fcl.distance(a, b, separation, fcl.DistanceResult()), 0)

    return (
        lambda: [intersects(each) for each in transforms],
        lambda: [distance(each) for each in transforms[:PEER_DISTANCE_COUNT]],
    )


def time_meshes(graze, native, paths, rounds, folder):
    """For each query: Graze's and python-fcl's single calls, and Python's and C++'s batches."""
    meshes = [unit_mesh(graze, path) for path in paths]
    a, b = (graze.Model(mesh) for mesh in meshes)
    poses, here = near_contact(graze, a, b), np.eye(4)
    listed = list(poses)
    files = [folder / name for name in ("a.obj", "b.obj", "poses")]
    for file, (vertices, triangles) in zip(files, meshes, strict=False):
        with file.open("w") as text:
            np.savetxt(text, vertices, "v %.17g %.17g %.17g")
            np.savetxt(text, triangles + 1, "f %d %d %d")
    poses.tofile(files[2])
    singles = (
        lambda: [graze.intersects(a, here, b, pose) for pose in listed],
        lambda: [graze.distance(a, here, b, p).distance for p in listed[:PEER_DISTANCE_COUNT]],
    )
    batches = (
        lambda: graze.intersects(a, here, b, poses),
        lambda: graze.distance(a, here, b, poses).distance,
    )
    peers, best, differences = fcl_passes(meshes, poses), np.full((2, 4), math.inf), 0
    for _ in range(rounds):
        in_cpp = subprocess.run([native, *files], capture_output=True, check=True).stdout.split()
        differences = 0
        for i in range(2):
            timed = [best_pass(passes[i]) for passes in (singles, peers, batches)]
            each = [seconds / len(answers) for seconds, answers in timed]
            best[i] = np.minimum(best[i], [*each, float(in_cpp[i]) / len(poses)])
            ours = np.array(timed[0][1], dtype=float)
            for _, answers in timed[1:]:
                differences += np.count_nonzero(np.abs(ours - answers[: len(ours)]) > 1e-9)
    return best, differences


def sphere_poses():
    poses = np.tile(np.eye(4), (POSE_COUNT, 1, 1))
    poses[:, :3, 3] = np.random.default_rng(1).uniform(-2, 2, (POSE_COUNT, 3))
    return list(poses)


def time_graze_spheres(graze):
    a, b, here, poses = graze.Sphere(1), graze.Sphere(1), np.eye(4), sphere_poses()
    intersects, distance = graze.intersects, graze.distance
    return (
        best_pass(lambda: [intersects(a, here, b, pose) for pose in poses]),
        best_pass(lambda: [distance(a, here, b, pose).distance for pose in poses]),
    )


def time_coal_spheres():
    """The quicker of Coal's functions and its prepared functors. Poses are converted beforehand."""
    import coal

    a, b, here = coal.Sphere(1), coal.Sphere(1), coal.Transform3s()
    poses = [coal.Transform3s(pose[:3, :3], pose[:3, 3]) for pose in sphere_poses()]

    def best_of(function, functor, request, result):
        clear = result.clear
        timings = (
            best_pass(lambda: [clear() or function(a, here, b, p, request, result) for p in poses]),
            best_pass(lambda: [clear() or functor(here, p, request, result) for p in poses]),
        )
        return min(timings)

    collision = coal.CollisionRequest(coal.CollisionRequestFlag.NO_REQUEST, 1)
    return (
        best_of(coal.collide, coal.ComputeCollision(a, b), collision, coal.CollisionResult()),
        best_of(
            coal.distance, coal.ComputeDistance(a, b), coal.DistanceRequest(), coal.DistanceResult()
        ),
    )


def print_spheres(graze, rounds):
    best, differences = np.full((2, 2), math.inf), 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        for _ in range(3 * rounds):
            timed = zip(
                time_graze_spheres(graze), process.submit(time_coal_spheres).result(), strict=True
            )
            differences = 0
            for i, ((ours, answers), (theirs, expected)) in enumerate(timed):
                best[i] = np.minimum(best[i], (ours / POSE_COUNT, theirs / POSE_COUNT))
                differences += np.count_nonzero(np.abs(answers - np.maximum(expected, 0)) > 1e-9)
    print("| two spheres | Graze, µs | Coal, µs | ratio |\n| --- | ---: | ---: | ---: |")
    for query, (ours, theirs) in zip(("intersects", "distance"), best * 1e6, strict=True):
        print(f"| `{query}` | {ours:.2f} | {theirs:.2f} | {theirs / ours:.2f} |")
    print()
    return differences


def print_meshes(graze, native, folder, rounds, pattern):
    paths = sorted(path for path in Path(folder).iterdir() if path.suffix in (".obj", ".stl"))
    print("| pair | query | one call, µs | python-fcl | ratio | batch, µs | C++ | batch over C++ |")
    print("| --- | --- |" + " ---: |" * 6)
    ratios, differences = {"intersects": [], "distance": []}, 0
    for pair in zip(paths[::2], paths[1::2], strict=False):
        name = "-".join(path.stem for path in pair)
        if not re.search(pattern, name):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            best, wrong = time_meshes(graze, native, pair, rounds, Path(scratch))
        differences += wrong
        for query, (single, peer, batch, cpp) in zip(ratios, best * 1e6, strict=True):
            ratios[query].append((peer / single, batch / cpp))
            cells = single, peer, peer / single, batch, cpp, batch / cpp
            print(f"| {name} | `{query}` | {' | '.join(f'{x:.2f}' for x in cells)} |", flush=True)
    for query, rows in ratios.items():
        if rows:
            gain, cost = (statistics.geometric_mean(column) for column in zip(*rows, strict=True))
            print(f"| geometric mean | `{query}` | | | {gain:.2f} | | | {cost:.2f} |")
    return differences


def main(native, folder, rounds, pattern=""):
    import graze  # Not at the top, so that Coal's process never loads it.

    graze.set_threads(1)
    differences = print_spheres(graze, int(rounds)) if re.search(pattern, "spheres") else 0
    differences += print_meshes(graze, native, folder, int(rounds), pattern)
    print(f"\n{differences} answers differ.")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
