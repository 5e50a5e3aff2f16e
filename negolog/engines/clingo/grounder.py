"""The calls to clingo's grounder. They run in a child process: see `grounder_process.py`.

This imports as little as it can, so that the child starts quickly.
"""

from typing import Any

import clingo


def ground(request: dict[str, Any], control: clingo.Control, messages: list[str]) -> dict[str, Any]:
    """Ground the request's rules. The result says what went wrong, and is empty if nothing did.

    `control` writes the ground program straight to the parent, and its complaints to `messages`.
    """
    arithmetic: Any = None
    if request["calculates"]:
        from negolog.engines.clingo.arithmetic import Arithmetic

        arithmetic = Arithmetic()
    with control.backend() as backend:
        backend.add_atom()  # Atom 1 is kept for `program.TRUE`.
    try:
        control.add(request["text"])
        control.ground([("base", [])], context=arithmetic)
        control.solve()  # This only ends the output.
    except OverflowError:
        return {"overflow": [part.number for part in arithmetic.place.arguments]}
    except RuntimeError as error:
        return {"messages": messages or [str(error)]}
    return {}
