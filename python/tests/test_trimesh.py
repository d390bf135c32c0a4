"""trimesh's own objects, and its collision manager as the oracle for ours."""

import inspect

import numpy as np
import pytest
from conftest import at, random_poses
from numpy.testing import assert_allclose

import graze
import graze.collision

trimesh = pytest.importorskip("trimesh")
pytest.importorskip("fcl")


def managers(seed, count, reach):
    """The same objects in theirs and in ours. Theirs rounds poses to floats."""
    meshes = [trimesh.creation.torus(0.6, 0.2, 12, 8), trimesh.creation.annulus(0.3, 0.6, 0.5, 12)]
    both = trimesh.collision.CollisionManager(), graze.collision.CollisionManager()
    for i, pose in enumerate(random_poses(count, reach, seed).astype(np.float32)):
        for manager in both:
            manager.add_object(f"part {seed}.{i}", meshes[i % 2], pose)
    return both


def test_the_methods_take_the_same_arguments():
    for name, theirs in vars(trimesh.collision.CollisionManager).items():
        if not name.startswith("_"):
            ours = getattr(graze.collision.CollisionManager, name)
            assert list(inspect.signature(ours).parameters) == list(
                inspect.signature(theirs).parameters
            )


@pytest.mark.parametrize("seed", range(5))
def test_collisions_are_the_same(seed):
    (theirs, ours), (their_other, our_other) = managers(seed, 8, 1.5), managers(seed + 50, 3, 2)
    for manager in theirs, ours:
        manager.remove_object(f"part {seed}.0")
        manager.set_transform(f"part {seed}.1", at(0.5))
    ring = trimesh.creation.torus(1, 0.1)
    assert ours.in_collision_internal() == theirs.in_collision_internal()
    assert ours.in_collision_internal(True) == theirs.in_collision_internal(True)
    assert ours.in_collision_other(our_other, True) == theirs.in_collision_other(their_other, True)
    found, expected = (
        each.in_collision_single(ring, at(z=0.3), True, True) for each in (ours, theirs)
    )
    assert found[:2] == expected[:2]
    assert {frozenset(c.names) for c in found[2]} == {frozenset(c.names) for c in expected[2]}


@pytest.mark.parametrize("seed", range(5))
def test_distances_are_the_same(seed):
    (theirs, ours), (their_other, our_other) = managers(seed, 4, 8), managers(seed + 50, 3, 8)
    ring = trimesh.creation.torus(1, 0.1)
    for ask in (
        lambda manager, _: manager.min_distance_internal(return_names=True, return_data=True),
        lambda manager, _: manager.min_distance_internal(f"part {seed}.2", True, True),
        lambda manager, other: manager.min_distance_other(other, True, True),
        lambda manager, _: manager.min_distance_single(ring, at(12), True, True),
    ):
        found, expected = ask(ours, our_other), ask(theirs, their_other)
        assert found[:2] == (pytest.approx(expected[0], abs=1e-5), expected[1])
        assert found[2].names == expected[2].names
        for name in found[2].names:
            assert_allclose(found[2].point(name), expected[2].point(name), atol=1e-3)


def test_convex_meshes_are_solid_and_empty_managers_are_far():
    both = trimesh.collision.CollisionManager(), graze.CollisionManager()
    small = trimesh.creation.box((1, 1, 1))
    assert both[1].min_distance_single(small) == both[0].min_distance_single(small)
    for manager in both:
        manager.add_object("large", trimesh.creation.box((4, 4, 4)))
        assert manager.in_collision_single(small, at(0.1))
        assert manager.min_distance_single(small, at(2.25, 0.1)) == pytest.approx(-0.25, abs=1e-5)
        with pytest.raises(ValueError, match="not in collision manager"):
            manager.remove_object("absent")


def test_a_concave_mesh_sinks_into_a_convex_one_at_a_rounded_pose():
    pose = graze.pose((0.45, 0.1, 0.05), (1, 2, 3, 4)).round(4)
    for manager in trimesh.collision.CollisionManager(), graze.CollisionManager():
        manager.add_object("box", trimesh.creation.box())
        assert manager.min_distance_single(trimesh.creation.torus(0.6, 0.2, 8, 6), pose) < 0


def test_meshes_and_scenes_are_taken_as_they_are():
    box, scene = trimesh.creation.box((1, 1, 1)), trimesh.Scene()
    assert graze.distance(box, None, box, at(3)).distance == 2
    box.apply_scale(2)
    assert graze.distance(box, None, box, at(3)).distance == 1
    scene.add_geometry(box, node_name="plain")
    scene.add_geometry(box, node_name="wide", transform=at(2.5) @ np.diag([-2, 1, 1, 1]))
    scene.add_geometry(trimesh.PointCloud([[9, 9, 9]]))
    assert_allclose(graze.summarize(scene).max, [4.5, 1, 1])
    assert [{a.name, b.name} for a, b in graze.Scene(scene).colliding_pairs()] == [
        {"plain", "wide"}
    ]
    assert graze.check_assembly(scene).pairs[0].clash.interference == pytest.approx(0.5, rel=0.01)
    assert graze.collision.scene_to_collision(scene)[0].in_collision_internal()
