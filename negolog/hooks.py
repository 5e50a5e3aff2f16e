"""The few places where a value reaches a layer above its own.

Python asks a result itself for `str()`, and users ask an agent itself for a conversation. So the
package names here what serves each, and it is imported on use.
"""

from importlib import import_module
from typing import Any

HOOKS: dict[str, str] = {}


def hook(name: str) -> Any:
    """What is registered under a name."""
    module, _, attribute = HOOKS[name].partition(":")
    return getattr(import_module(module), attribute)
