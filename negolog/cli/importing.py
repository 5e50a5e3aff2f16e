"""A user's own function, named on the command line as MODULE:FUNCTION or FILE.py:FUNCTION."""

import sys
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from negolog.errors import NegologError, suggestion


def named_or_imported(entry: str) -> Any:
    """The function that an entry names or, if it has no colon, the entry itself."""
    source, colon, name = entry.rpartition(":")
    return _imported(source, name) if colon else entry


def _imported(source: str, name: str) -> Any:
    """Import `name` from a module or a `.py` file.

    The working folder, or the file's folder, stays on `sys.path`, which worker processes inherit.
    """
    file = Path(source).resolve() if source.endswith(".py") else None
    sys.path.insert(0, str(file.parent if file else Path.cwd()))
    try:
        module = import_module(file.stem if file else source)
    except (Exception, SystemExit) as error:
        raise NegologError(f"cannot import `{source}`: {type(error).__name__}: {error}") from None
    if file and Path(getattr(module, "__file__", None) or "").resolve() != file:
        raise NegologError(f"another module is named `{file.stem}`. Rename this file.", source)
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise NegologError(f"`{source}` has no `{name}`.{suggestion(name, vars(module))}") from None
