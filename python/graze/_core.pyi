# The compiled part. Only the package calls its functions, and states their types there.
# That is why its modules may return `Any`.

from collections.abc import Callable
from typing import Any, Protocol

class _Functions(Protocol):
    def __getattr__(self, name: str) -> Callable[..., Any]: ...

class Native: ...

class SceneHandle:
    @property
    def index(self) -> int: ...

class BodyHandle:
    """Names a body of a World and of its later copies."""

    @property
    def index(self) -> int: ...

class JointHandle:
    """Names a joint of a World and of its later copies."""

    @property
    def index(self) -> int: ...

plane: _Functions
space: _Functions

def __getattr__(name: str) -> Callable[..., Any]: ...
