"""Errors, arrays and threads: what every other module uses."""

# mypy: disable-error-code="no-any-return"

from __future__ import annotations

import enum
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
PathLike: TypeAlias = str | os.PathLike[str]
PoseLike: TypeAlias = ArrayLike | None
"""A 4 x 4 matrix that turns and then moves, or None for the identity."""
OneOrMany: TypeAlias = Any
"""One answer, or for a batch an array or list of them. Only the arguments' shapes tell which."""

no_index: Final = 2**32 - 1
"""In a result, the index of a triangle or a part where the shape has none."""
all_groups: Final = 2**32 - 1
"""The mask that has every group's bit."""

T = TypeVar("T")


class ErrorCode(str, enum.Enum):
    """The kind of fault behind an `Error`. Each is equal to its name."""

    invalid_argument = "invalid_argument"
    invalid_mesh = "invalid_mesh"
    invalid_pose = "invalid_pose"
    invalid_shape = "invalid_shape"
    unreadable_file = "unreadable_file"
    malformed_file = "malformed_file"
    unsupported = "unsupported"
    limit_exceeded = "limit_exceeded"
    unwritable_file = "unwritable_file"


class Error(ValueError):
    """Bad input. The message names the thing at fault and the cause, and `code` its kind."""

    __module__ = "graze"

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return Error, (self.code, str(self))


def error_code(number: int) -> ErrorCode:
    return list(ErrorCode)[number]


def invalid(message: str) -> Error:
    return Error(ErrorCode.invalid_argument, message)


def as_floats(value: object, name: str) -> Floats:
    """An aligned array of doubles in C's order, copied only if need be. What is masked is NaN."""
    if hasattr(value, "mask") and isinstance(value, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(value), np.nan, as_floats(value.data, name)).copy("C")
    try:
        array = np.asarray(value)
    except ValueError:
        raise invalid(f"{name} has rows of different lengths") from None
    if array.dtype.kind in "biuf" or (array.dtype.kind == "O" and array.ndim > 0):
        try:
            return np.require(array, np.float64, ("C", "A"))
        except (TypeError, ValueError, OverflowError):
            pass
    kind = f"an array of {array.dtype}" if array.ndim > 0 else type(value).__name__
    raise TypeError(f"{name} must be an array of real numbers, not {kind}")


def as_points(value: object, name: str) -> Floats:
    """A sensor's points, from an array, a depth image of points, or anything with `vertices`."""
    points = as_floats(getattr(value, "vertices", value), name)
    return points.reshape(-1, 3) if points.ndim == 3 and points.shape[2] == 3 else points


def pose(position: ArrayLike = (0, 0, 0), quaternion: ArrayLike = (1, 0, 0, 0)) -> Floats:
    """The 4 x 4 pose that turns by a quaternion (w, x, y, z) of any length, and then moves.

    With N positions or N quaternions, it is N x 4 x 4.
    """
    shift, turn = as_floats(position, "position"), as_floats(quaternion, "quaternion")
    for name, array, size in ("position", shift, 3), ("quaternion", turn, 4):
        if array.ndim not in (1, 2) or array.shape[-1] != size:
            raise invalid(f"{name} must have the shape ({size},) or (N, {size}), not {array.shape}")
        if not np.isfinite(array).all():
            raise invalid(f"{name} holds a NaN or an infinity")
    if shift.ndim == turn.ndim == 2 and len(shift) != len(turn):
        raise invalid(f"quaternion has {len(turn)} items, but position has {len(shift)}")
    result = np.zeros((*(shift.shape[:-1] or turn.shape[:-1]), 4, 4))
    result[..., :3, :3] = _core.rotations_of_quaternions(turn.reshape(-1, 4))[:, :3, :3]
    result[..., :3, 3] = shift
    result[..., 3, 3] = 1
    return result


def rotation_of_quaternion(w: float, x: float, y: float, z: float) -> Floats:
    """The 3 x 3 rotation of a quaternion of any length. Quarter turns about an axis are exact."""
    return pose(quaternion=(w, x, y, z))[:3, :3]


def set_threads(count: int | None) -> None:
    """Limits the threads of batches, builds, scenes and worlds. None gives one for each core.

    No answer depends on it.
    """
    if count is not None and count == 0:
        raise invalid("count must be at least 1, or None")
    _core.set_threads(0 if count is None else count)


def threads() -> int:
    """The most threads that one call may use."""
    return _core.threads()


def vector_target() -> str:
    """The vector instructions that queries use on this processor, such as "AVX2"."""
    return _core.vector_target()


def interruptible(function: Callable[..., T], *arguments: object) -> T:
    """Calls a function that edits nothing and cannot stop midway, such that Ctrl-C ends the wait.

    The work then runs to its end on a thread of its own, and its result is dropped.
    """
    if threading.current_thread() is not threading.main_thread():
        return function(*arguments)
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(function(*arguments))
        except BaseException as fault:
            outcome.set_exception(fault)

    thread = threading.Thread(target=work, name="graze", daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)  # A signal that another thread receives would not end an endless wait.
    return outcome.result()


os.register_at_fork(before=_core.end_threads)
