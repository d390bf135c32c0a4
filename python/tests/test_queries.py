"""The pair queries and the probes, against closed forms and against each other."""

import copy
import inspect
import pickle

import numpy as np
import pytest
from conftest import DATA, at, random_poses
from numpy.testing import assert_allclose, assert_array_equal

import graze

BALL = graze.Sphere(1)
CUBE = graze.Box(2, 2, 2)


def test_spheres_follow_their_closed_form():
    poses = random_poses(300, 3)
    centers = poses[:, :3, 3]
    gaps = np.linalg.norm(centers, axis=1) - 1.5
    other = graze.Sphere(0.5)
    assert_array_equal(graze.intersects(BALL, None, other, poses), gaps <= 0)
    assert_array_equal(graze.within_distance(other, poses, BALL, None, 0.7), gaps <= 0.7)
    assert_allclose(graze.distance(BALL, None, other, poses).distance, np.maximum(gaps, 0))
    found = graze.signed_distance(BALL, np.eye(4), other, poses)
    assert_allclose(found.distance, gaps)
    assert_allclose(found.normal, centers / (gaps + 1.5)[:, None], atol=1e-9)
    assert_allclose(found.point_a, found.normal, atol=1e-9)
    assert_allclose(found.point_b, centers - found.normal / 2, atol=1e-9)
    assert (found.triangle_a == graze.no_index).all()


def test_a_batch_is_its_single_calls_on_any_threads(knot, link):
    first, second = random_poses(100, 1, seed=2), random_poses(100, 1.5)
    pairs = list(zip(first, second, strict=True))
    for count in 1, None:
        graze.set_threads(count)
        assert count is None or graze.threads() == 1
        for query in graze.intersects, graze.distance, graze.contacts:
            assert list(query(knot, first, link, second)) == [
                query(knot, a, link, b) for a, b in pairs
            ]
    hits = graze.intersects(knot, first, link, second)
    assert 0 < hits.sum() < len(hits)
    assert_array_equal(graze.intersects(knot, first, link, second, cache=graze.QueryCache()), hits)
    listed = graze.intersecting_triangles(knot, first, link, second)
    assert [len(each) > 0 for each in listed] == hits.tolist()


def test_one_pose_gives_plain_values_and_a_list_gives_arrays():
    assert graze.intersects(BALL, None, BALL, at(1)) is True
    assert graze.intersects(BALL, None, BALL, [at(1)]).shape == (1,)
    assert graze.intersects(BALL, None, BALL, np.empty((0, 4, 4))).shape == (0,)
    assert graze.distance(BALL, None, BALL, []).point_a.shape == (0, 3)
    found = graze.distance(CUBE, None, BALL, at(5))
    assert (type(found.distance), type(found.part_a), found.normal.shape) == (float, int, (3,))
    assert graze.distance(CUBE, None, BALL, at(5), cutoff=1).distance == np.inf


def test_results_that_are_kept_never_change():
    kept = [graze.distance(BALL, None, BALL, at(3 + i)) for i in range(6)]
    points = [graze.distance(BALL, None, BALL, at(3 + i)).point_b for i in range(6)]
    copies = [copy.copy(graze.distance(BALL, None, BALL, at(3 + i))) for i in range(6)]
    assert kept == copies == list(graze.distance(BALL, None, BALL, [at(3 + i) for i in range(6)]))
    assert [result.distance for result in kept] == [1, 2, 3, 4, 5, 6]
    assert [point[0] for point in points] == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("query", [graze.intersects, graze.distance, graze.signed_distance])
def test_the_compiled_queries_act_as_python_functions(query):
    assert query(BALL, None, CUBE, at(1.5)) == query(a=BALL, pose_a=None, b=CUBE, pose_b=at(1.5))
    assert list(inspect.signature(query).parameters)[:4] == ["a", "pose_a", "b", "pose_b"]
    assert pickle.loads(pickle.dumps(query)) is query


def test_rays_and_points():
    origins = [[0, 0, 5], [3, 0, 5], [0.6, 0, 5]]
    hits = graze.cast_ray(BALL, at(z=1), origins, [0, 0, -2])
    assert hits.hit.tolist() == [True, False, True]
    assert_allclose(hits.distance, [3, np.inf, 3.2])
    assert_allclose(hits[2].normal, [0.6, 0, 0.8])
    assert graze.cast_ray(BALL, None, origins[0], [0, 0, -1], max_distance=3) is None

    points = np.random.default_rng(1).uniform(-2, 2, (2000, 3))
    beyond = np.abs(points) - 1
    signed = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)
    for cube in CUBE, graze.Model(graze.tessellate(CUBE), solid=True):
        assert_array_equal(graze.contains(cube, None, points), signed <= 0)
        assert_allclose(graze.closest_point(cube, None, points).point, np.clip(points, -1, 1))
        assert_allclose(graze.signed_distance(cube, None, points).distance, signed)


def test_motions():
    motions = graze.Motion(at(-10), [at(10), at(10, 20)])
    found = graze.time_of_impact(BALL, motions, BALL, None)
    assert_allclose(found.time, [0.4, np.inf], atol=1e-5)
    assert graze.stays_clear(BALL, motions, BALL, at()).tolist() == [False, True]
    turn = graze.Motion.from_velocities(None, (1, 0, 0), (0, 0, np.pi))
    assert_allclose(turn.at(0.5), graze.pose((0.5, 0, 0), (1, 0, 0, 1)), atol=1e-12)


def test_both_kinds_of_tree_find_the_same_triangles(knot, link):
    expected = graze.intersecting_triangles(knot, None, link, None)
    assert len(expected) > 0
    for box_type in "obb", "aabb":
        counters = graze.QueryCounters()
        a, b = (graze.BinaryModel(model.mesh(), box_type) for model in (knot, link))
        found = graze.intersecting_triangles(a, None, b, None, counters=counters)
        assert_array_equal(found, expected)
        assert counters.box_tests > 0
    assert graze.tree_boxes(knot)[0].triangles == knot.triangle_count
    assert len(graze.self_intersections(link)) == 0


def test_sensor_shapes():
    image = np.array([[[0, 0, 0], [np.nan] * 3], [[5, 0, 0], [9, 9, 9]]], np.float32)
    cloud = graze.PointCloud(image, radius=0.5)
    found = graze.distance(cloud, None, BALL, at(5, 0, 3))
    assert (found.distance, found.part_a, cloud.skipped_count) == (1.5, 2, 1)
    voxels = graze.Voxels.from_points(2, image).changed(filled=[[-1, 0, 0]], cleared=[[4, 4, 4]])
    assert voxels.is_filled([[-1, 0, 0], [2, 0, 0], [4, 4, 4]]).tolist() == [True, True, False]
    assert voxels.cell_at((-0.1, 3, 0)).tolist() == [-1, 1, 0]
    ramp = graze.HeightField((4, 2), [[0, 1, 2], [0, 1, 2]])
    assert graze.cast_ray(ramp, None, (1, 0, 5), (0, 0, -1)).distance == pytest.approx(3.5)


def test_a_refit_leaves_scenes_their_shape():
    mesh = graze.tessellate(CUBE)
    model, scene = graze.Model(mesh), graze.Scene()
    body = scene.add(model)
    model.refit(mesh.vertices * 2)
    assert graze.distance(model, None, BALL, at(5)).distance == 2
    assert graze.distance(scene.shape(body), None, BALL, at(5)).distance == 3


def test_the_enclosing_surface_leaves_out_a_sheet():
    cube = graze.tessellate(CUBE)
    vertices = np.vstack([cube.vertices, [[5, 0, 0], [6, 0, 0], [5, 1, 0]]])
    triangles = np.vstack([cube.triangles, len(cube.vertices) + np.arange(3)])
    surface = graze.enclosing_surface(graze.Model((vertices, triangles)))
    corners = surface.vertices[surface.triangles]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(8)
    assert (len(corners), corners.max()) == (12, 1)


def test_mass_and_clashes():
    mass = graze.mass_properties(graze.Box(1, 2, 3), density=2)
    assert_allclose(mass.inertia, np.diag([13, 10, 5]))
    parts = {"a": CUBE, "b": (graze.tessellate(CUBE), at(1.75)), "c": (BALL, at(-2.1))}
    report = graze.check_assembly(parts, clearance=0.2)
    assert [({a, b}, clash.verdict) for a, b, clash in report.pairs] == [
        ({"a", "b"}, "penetrating"),
        ({"a", "c"}, "too_close"),
    ]
    assert report.pairs[0].clash.interference == pytest.approx(0.25, rel=0.01)
    assert len(graze.check_assembly([CUBE, CUBE], against=[(BALL, at(9))]).pairs) == 0
    assert not graze.ClashAllowance(interference=0.1).covers(report.pairs[0].clash, 0)
    assert len(graze.check_assembly(DATA / "drive.json", clearance=0.05).clashes) == 3
