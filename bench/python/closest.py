"""Usage: closest.py MESH_FOLDER ROUNDS [FILTER]

Times closest points beside fcpw, which is published only as a Python package, and prints Markdown.
"""

import math
import os
import re
import statistics
import sys
from pathlib import Path

import fcpw
import numpy as np
from run import best_pass, unit_mesh

import graze

POINT_COUNT = 50_000
"""So many that starting fcpw's threads costs next to nothing."""


def draw_points(vertices, triangles):
    """Up to 0.01 from the surface, and from 2 to 4 from the middle."""
    random = np.random.default_rng(1)
    ways = random.normal(size=(POINT_COUNT, 3))
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    corners = vertices[triangles[random.integers(len(triangles), size=POINT_COUNT)]]
    on_surface = np.einsum("nk,nki->ni", random.dirichlet(np.ones(3), POINT_COUNT), corners)
    shares = random.uniform(size=(POINT_COUNT, 1))
    return {"near": on_surface + 0.01 * shares * ways, "far": (2 + 2 * shares) * ways}


def fcpw_scenes(vertices, triangles):
    """Its vectorised trees, with each of its two rules for the surface area."""
    for rule in fcpw.aggregate_type.bvh_surface_area, fcpw.aggregate_type.bvh_overlap_surface_area:
        scene = fcpw.scene_3D()
        scene.set_object_count(1)
        scene.set_object_vertices(np.asfortranarray(vertices), 0)
        scene.set_object_triangles(np.asfortranarray(triangles, np.int32), 0)
        scene.build(rule, True)
        yield scene


def time_points(model, scenes, points, rounds):
    """The seconds a point of Graze and of fcpw, and how many distances differ."""
    floats = np.asfortranarray(points, np.float32)
    doubles = np.ascontiguousarray(floats, float)
    radii, found = np.full(len(points), np.inf, np.float32), fcpw.interaction_3D_list()
    ours = theirs = math.inf
    for _ in range(rounds):
        seconds, answers = best_pass(lambda: graze.closest_point(model, None, doubles).distance)
        ours = min(ours, seconds)
        for scene in scenes:
            seconds, _ = best_pass(lambda s=scene: s.find_closest_points(floats, radii, found))
            theirs = min(theirs, seconds)
    differences = np.count_nonzero(np.abs(answers - [each.d for each in found]) > 1e-4)
    return ours / len(points), theirs / len(points), differences


def main(folder, rounds, pattern=""):
    graze.set_threads(1)
    # fcpw starts a thread for each core. This keeps them all on one.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("\n| mesh | `closest_point` | Graze, µs | fcpw, µs | ratio | distances that differ |")
    print("| --- | --- |" + " ---: |" * 4)
    rows = {"near": [], "far": []}
    for path in sorted(Path(folder).iterdir()):
        if path.suffix not in (".obj", ".stl") or not re.search(pattern, f"closest/{path.stem}"):
            continue
        vertices, triangles = unit_mesh(graze, path)
        vertices = vertices.astype(np.float32)
        model, scenes = graze.Model(vertices, triangles), list(fcpw_scenes(vertices, triangles))
        for name, points in draw_points(vertices, triangles).items():
            ours, theirs, differences = time_points(model, scenes, points, int(rounds))
            rows[name].append((ours * 1e6, theirs * 1e6, theirs / ours))
            cells = " | ".join(f"{x:.2f}" for x in rows[name][-1])
            print(f"| {path.stem} | {name} | {cells} | {differences} |", flush=True)
    for name, figures in rows.items():
        if figures:
            means = (statistics.geometric_mean(column) for column in zip(*figures, strict=True))
            print(f"| geometric mean | {name} | {' | '.join(f'{x:.2f}' for x in means)} | |")


if __name__ == "__main__":
    main(*sys.argv[1:])
