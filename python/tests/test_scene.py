"""Scenes and boxes against brute force, and pickles."""

import copy
import itertools
import pickle

import numpy as np
import pytest
from conftest import at, random_poses
from numpy.testing import assert_allclose, assert_array_equal

import graze

BALL = graze.Sphere(0.5)


def thawed(value):
    return pickle.loads(pickle.dumps(value))


def test_a_scene_of_balls_agrees_with_their_centres():
    poses, scene = random_poses(40, 2), graze.Scene()
    bodies = [scene.add(BALL, name=i) for i in range(40)]
    scene.move_all(bodies, poses)
    centers = poses[:, :3, 3]
    gaps = {
        (a, b): np.linalg.norm(centers[a] - centers[b]) - 1
        for a, b in itertools.combinations(range(40), 2)
    }
    meeting = [pair for pair, gap in gaps.items() if gap <= 0]
    assert [(a.name, b.name) for a, b in scene.colliding_pairs()] == meeting
    assert [(pair.a.name, pair.b.name) for pair in scene.contacts()] == meeting
    assert len(scene.pairs_within(0.5)) == sum(gap <= 0.5 for gap in gaps.values())
    assert len(scene.pairs_within(scene, 0)) == 2 * len(meeting) + 40
    assert len(scene.colliding_pairs(scene, filter=lambda a, b: a != b)) == 2 * len(meeting)

    reaches = np.linalg.norm(centers - (5, 0, 0), axis=1) - 1
    nearest = scene.least_distance(BALL, at(5))
    assert nearest.body is bodies[reaches.argmin()]
    assert scene.least_distance(BALL, at(5), cutoff=0.1) is None
    assert len(scene.bodies_within(BALL, at(5), 4, filter=lambda body: body.name < 20)) == sum(
        reaches[:20] <= 4
    )
    assert scene.any_collision(BALL, [poses[3], at(9)]).tolist() == [True, False]
    assert scene.cast_ray([centers[0], (9, 9, 9)], (1, 0, 0)).body == [bodies[0], None]
    assert scene.time_of_impact(BALL, graze.Motion(at(5), poses[0])).impact.time < 1
    assert scene.overlapping_bodies(graze.Aabb((8, 8, 8), (9, 9, 9))) == []
    assert scene.shape(bodies[0]) is BALL


def test_members_hold_in_copies_and_pickles_but_not_elsewhere():
    scene = graze.Scene()
    gone, a, b, c = (scene.add(BALL, at(0.1 * i), id=9 - i, padding=0.1) for i in range(4))
    scene.remove(gone)
    scene.ignore_pair(a, b)
    for twin in scene.copy(), copy.deepcopy(scene), thawed(scene):
        assert twin.colliding_pairs() == [(c, b), (c, a)]
        assert twin.options(a) == scene.options(a)
        assert twin.shape(a) is twin.shape(b)
        twin.remove(c)
        assert c in scene
    for other, body in (scene, gone), (graze.Scene(), a):
        with pytest.raises(graze.Error, match="not of this scene"):
            other.pose(body)


def every_shape():
    mesh = graze.tessellate(graze.Cone(1, 2))
    shapes = [
        graze.Sphere(1),
        graze.Box((1, 2, 3)),
        graze.Capsule(1, 2),
        graze.Cylinder(1, 2),
        graze.Cone(1, 2),
        graze.Ellipsoid(1, 2, 3),
        graze.HalfSpace((0, 1, 2), 1),
        graze.ConvexHull(mesh),
        graze.SupportShape(np.sign),
        graze.Model(mesh, solid=True, scale=(1, -2, 3), box_type="aabb"),
        graze.Model(mesh, scale=2, quick_build=True).refitted(mesh.vertices + 1),
        graze.PointCloud([[np.nan] * 3, *mesh.vertices], 0.1),
        graze.Voxels.from_cubes(0.5, [[0, 0, 0], [-1, 0, 0]], [4, 1]),
        graze.HeightField(4, 3, [[0, 1, 2], [1, 0, np.nan]]),
    ]
    return [*shapes, graze.Compound([shapes[1], (shapes[9], at(1))])]


@pytest.mark.parametrize("shape", every_shape(), ids=repr)
def test_a_shape_survives_a_pickle_and_a_scene_file(shape, tmp_path):
    poses = random_poses(20, 4)
    expected = graze.distance(shape, None, BALL, poses)
    assert graze.distance(thawed(shape), None, BALL, poses) == expected
    assert b"graze._" not in pickle.dumps(shape)
    if not isinstance(shape, graze.SupportShape):
        file = graze.SceneFile(bodies=[graze.FileBody(shape, {"type": "fixed"})])
        graze.save_scene(tmp_path / "scene.json", file)
        loaded = thawed(graze.load_scene(tmp_path / "scene.json")).bodies[0].shape
        assert type(loaded) is type(shape)
        assert_allclose(graze.distance(loaded, None, BALL, poses).distance, expected.distance)


@pytest.mark.parametrize("dimension", [2, 3])
def test_boxes_agree_with_their_corners(dimension):
    random = np.random.default_rng(dimension)
    low = random.uniform(0, 4, (60, dimension))
    boxes = np.stack([low, low + random.uniform(0.5, 2, low.shape)], axis=1)
    sides = np.minimum(boxes[:, None, 1], boxes[:, 1]) - np.maximum(low[:, None], low)
    shared, volumes = sides.clip(0).prod(axis=2), (boxes[:, 1] - low).prod(axis=1)
    first = graze.Aabb(*boxes[0])
    assert_allclose(graze.iou(first, boxes), shared[0] / (volumes[0] + volumes - shared[0]))
    assert_array_equal(first.overlaps(boxes), shared[0] > 0)
    assert thawed(first) == first.merged(graze.Aabb.empty(dimension))
    assert graze.non_maximum_suppression([first, first], [1, 2], 0.5) == [1]

    tree = graze.AabbTree(dimension)
    handles = tree.add_all(boxes[1:], range(1, 60))
    tree.move(tree.add(first.translated([9] * dimension), 0), first)
    found = sorted(sorted(pair) for pair in tree.overlapping_pairs())
    assert found == np.argwhere(np.triu(shared > 0, 1)).tolist()
    tree.remove(handles[0])
    with pytest.raises(graze.Error, match="handle"):
        tree.box(handles[0])

    fitted = thawed(graze.Obb.from_points(low))
    assert max(fitted.distance_to(point) for point in low) < 1e-12
    assert graze.Ball(low[0], 0.1).overlaps(fitted)


def test_an_oriented_rectangle_turns_anticlockwise():
    box = graze.Obb((0, 0), (4, 0.1), np.pi / 4)
    assert (box.contains((1, 1)), box.contains((1, -1))) == (True, False)
    hit = graze.Aabb((0, 0), (1, 1)).first_contact((4, 0), [(2, 0), (3, 1)])
    assert (hit.time, hit.normal.tolist()) == (0.25, [1, 0])
