from pathlib import Path

import numpy as np
import pytest

import graze

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"


def random_poses(count, reach, seed=1):
    random = np.random.default_rng(seed)
    return graze.pose(random.uniform(-reach, reach, (count, 3)), random.normal(size=(count, 4)))


def at(x=0.0, y=0.0, z=0.0):
    return graze.pose((x, y, z))


@pytest.fixture(scope="session")
def knot():
    return graze.Model(graze.load_mesh(DATA / "meshes/knot.obj"))


@pytest.fixture(scope="session")
def link():
    return graze.Model(graze.load_mesh(DATA / "meshes/chain_link.obj"), solid=True)


@pytest.fixture(scope="session")
def arm():
    return graze.load_robot(DATA / "arm/arm.urdf", DATA / "arm/arm.srdf")


@pytest.fixture(scope="session")
def path(arm):
    return graze.load_configurations(DATA / "arm/path.csv", arm)


@pytest.fixture
def cell():
    return graze.make_scene(graze.load_scene(DATA / "arm/cell.json"))
