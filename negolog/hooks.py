"""Late imports, for the few places where a lower layer has to call a higher one.

`str()` of a result needs `report/`, and `Agent.conversation` needs `protocols/`. The package's
`__init__.py` registers each such function here by its dotted name, and it is imported on use.
"""

from importlib import import_module
from typing import Any

HOOKS: dict[str, str] = {}


def hook(name: str) -> Any:
    """Import and return the function or class that is registered under a name."""
    module, _, attribute = HOOKS[name].partition(":")
    return getattr(import_module(module), attribute)
