"""The pages, the manual's examples and the docstrings."""

import base64
import contextlib
import html
import inspect
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import DATA, ROOT, at
from numpy.testing import assert_allclose

import graze

HOSTILE = '</script><b title="x">&'


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def program_page(folder, *arguments):
    command = [sys.executable, "-m", "graze", *arguments, "--html", folder / "page.html"]
    subprocess.run(command, capture_output=True, check=False)
    return (folder / "page.html").read_text()


def test_a_replay_holds_the_frames_of_the_program(tmp_path):
    file = DATA / "scenes/cart.json"
    expected = data_of(program_page(tmp_path, "simulate", file, "--seconds=0.3"))
    found = data_of(graze.simulate(graze.load_scene(file), 0.3).html())
    assert found.keys() == expected.keys()
    assert found["time_step"] == pytest.approx(expected["time_step"])
    assert len(found["joints"]) == len(expected["joints"]) > 0
    for ours, theirs in zip(found["frames"], expected["frames"], strict=True):
        assert (ours[0], ours[5]) == pytest.approx((theirs[0], theirs[5]))
        assert_allclose(ours[4], theirs[4])
        for place, dtype, error in (1, "<f4", 1e-6), (2, "<i2", 1), (3, "<i2", 1), (6, "<f8", 1e-9):
            a, b = (np.frombuffer(base64.b64decode(f[place]), dtype) for f in (ours, theirs))
            assert_allclose(a, b, atol=error)


def test_a_replay_takes_bodies_that_come_and_go():
    world = graze.World()
    replay = graze.Replay(world)
    first = world.add(graze.Sphere(1))
    replay.run(0.1)
    world.remove(first)
    world.add(graze.Box(1, 1, 1), pose=at(5))
    assert replay.run(0.1).poses.shape == (25, 2, 4, 4)
    assert len(data_of(replay.html())["bodies"]) == 2


def test_a_robot_is_shown_as_the_program_shows_it(arm, path, cell, tmp_path):
    files = [DATA / "arm" / name for name in ("arm.urdf", "path.csv")]
    options = "--scene", DATA / "arm/cell.json", "--srdf", DATA / "arm/arm.srdf"
    expected = data_of(program_page(tmp_path, "robot", "path", *files, *options))
    checker = graze.RobotChecker(arm, cell)
    found = data_of(checker.show_path(path).html())
    assert found["verdict"] == expected["verdict"]
    assert len(found["frames"]) == len(expected["frames"])
    checker.attach(cell.members()[-1], "palm", arm.named_pose("pick"))
    assert "block" in checker.html()


def test_everything_shows_itself_and_names_stay_text(arm, tmp_path):
    scene, world = graze.Scene(), graze.World()
    for x in 0, 1:
        scene.add(graze.Sphere(1), at(x), name=HOSTILE)
        world.add(graze.Sphere(1), pose=at(3 * x), name=HOSTILE)
    comparison = graze.compare(graze.Sphere(1), graze.Cone(1, 2), poses=2)
    assert comparison.obb["pair_count"] == comparison.aabb["pair_count"]
    for shown in scene, world, arm, graze.check_assembly(scene, against=scene), comparison:
        shown.save_html(tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text()
        assert page.startswith("<!DOCTYPE html>")
        assert HOSTILE not in page
        assert html.unescape(re.search('srcdoc="([^"]*)"', shown._repr_html_())[1]) == page
    assert "no bodies" in graze.Scene()._repr_html_()
    with pytest.raises(graze.Error, match="absent") as raised:
        world.save_html(tmp_path / "absent/page.html")
    assert raised.value.code == "unwritable_file"


def examples():
    pattern = r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?"
    for page in ROOT / "README.md", ROOT / "docs/python.md":
        for i, found in enumerate(re.finditer(pattern, page.read_text(), re.DOTALL)):
            yield pytest.param(found[1], found[2], id=f"{page.name}-{i}")


@pytest.mark.parametrize(("code", "prints"), list(examples()))
def test_an_example_of_the_manual_prints_what_it_says(code, prints, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(DATA)
    monkeypatch.chdir(tmp_path)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    assert prints is None or output.getvalue() == prints


def test_every_public_name_has_a_docstring():
    named = [(name, getattr(graze, name)) for name in graze.__all__]
    named = [pair for pair in named if inspect.isclass(pair[1]) or inspect.isroutine(pair[1])]
    for owner, value in list(named):
        members = vars(value).items() if inspect.isclass(value) else ()
        named += [
            (f"{owner}.{name}", member)
            for name, member in members
            if not name.startswith("_") and (callable(member) or isinstance(member, property))
        ]
    assert [name for name, value in named if not value.__doc__] == []
