"""The `graze` program, and the pages that it writes."""

from __future__ import annotations

import contextlib
import html
import os
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

from . import _core
from ._base import Error, ErrorCode, PathLike, threads

PROGRAM = Path(_core.__file__).parent / "bin" / "graze"
_ERROR_STATUS = 2


def main() -> None:
    """Becomes the program. This is the command `graze`."""
    os.execv(PROGRAM, ["graze", *sys.argv[1:]])


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="graze-") as folder:
        yield Path(folder)


def run_program(folder: Path, *arguments: str) -> str:
    """Runs a command on files in a folder, and returns what it prints."""
    command = [str(PROGRAM), *arguments, f"--threads={threads()}"]
    run = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if not 0 <= run.returncode < _ERROR_STATUS:
        cause = run.stderr.decode(errors="replace").strip() or f"status {run.returncode}"
        raise Error(ErrorCode.unsupported, cause)
    return run.stdout.decode()


def program_page(folder: Path, *arguments: str) -> str:
    run_program(folder, *arguments, "--html=page.html")
    return (folder / "page.html").read_text(encoding="utf-8")


class Viewable:
    """What shows itself in a notebook, and saves as a page that works offline."""

    def html(self) -> str:
        """The text of its page."""
        raise NotImplementedError

    def save_html(self, path: PathLike) -> None:
        """Writes its page. After a failure, an earlier file is as it was."""
        text, target = self.html(), Path(os.path.realpath(path))
        draft = target.parent / f".graze-{uuid.uuid4().hex}"
        try:
            if target.exists() and not target.is_file():
                target.write_text(text, encoding="utf-8")
                return
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
        except OSError as fault:
            raise Error(ErrorCode.unwritable_file, f"{path}: {fault.strerror}") from None
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()

    def _repr_html_(self) -> str:
        try:
            page = html.escape(self.html())
        except Error as fault:
            return f"<pre>{html.escape(f'{self!r} cannot be shown: {fault}')}</pre>"
        style = "width: 100%; height: 600px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Page(Viewable):
    """A finished page."""

    def __init__(self, text: str) -> None:
        self._text = text

    def html(self) -> str:
        """The text of the page."""
        return self._text


def save_obj(path: Path, shape: object) -> None:
    """Writes the triangles of a shape, with every number in full."""
    vertices, triangles = _core.tessellate(shape, 32)
    with path.open("w", encoding="ascii") as file:
        file.writelines(f"v {x!r} {y!r} {z!r}\n" for x, y, z in vertices.tolist())
        file.writelines(f"f {a} {b} {c}\n" for a, b, c in (triangles + 1).tolist())


def save_fixed_bodies(path: Path, bodies: list[tuple[str, object, object]]) -> None:
    """Writes a scene file from each body's name, shape and pose."""
    listed = [
        {"shape": shape, "options": {"name": name, "pose": pose, "type": "fixed"}}
        for name, shape, pose in bodies
    ]
    _core.save_scene(path, {"bodies": listed})
