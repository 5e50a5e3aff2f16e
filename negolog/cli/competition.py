"""The calling convention of the argumentation competition, ICCMA.

Scripts make such calls by the thousand, and importing click takes longer than most answers. So a
plain call is answered from here, and only the others go through the command in `aba.py`.
"""

import atexit
import gc
import os
import sys
from typing import NoReturn

from negolog.cli import fail, warn
from negolog.errors import NegologError, excerpt, suggestion
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.argumentation import SEMANTICS, Framework, load_framework
from negolog.report.wording import printable

_CODES = {semantics: semantics[:2].upper() for semantics in SEMANTICS} | {"semi-stable": "SST"}

TASKS = {
    f"{question}-{_CODES[semantics]}": (question, semantics)
    for question in ("DC", "DS", "SE", "EE")
    for semantics in SEMANTICS
}
"""The question and the semantics of each task."""

_PLAIN_OPTIONS = {"DC": ["-a", "-f", "-p"], "DS": ["-a", "-f", "-p"], "SE": ["-f", "-p"]}


def answer_if_plain(arguments: list[str]) -> None:
    """Answer `-p TASK -f FILE [-a QUERY]` and end the process. Return from any other call."""
    given = dict(zip(arguments[::2], arguments[1::2], strict=False))
    if (task := given.get("-p")) in TASKS:
        question, semantics = TASKS[task]
        if sorted(arguments[::2]) == sorted(given) == _PLAIN_OPTIONS.get(question):
            _answer(question, semantics, given["-f"], given.get("-a"))


def _answer(question: str, semantics: str, path: str, query: str | None) -> NoReturn:
    gc.disable()
    try:
        framework = load(path, query, DEFAULT_LIMITS)
        if query is None:
            line = witness(framework, framework.extension(semantics))
        else:
            line = verdict(accepts(framework, question, query, semantics))
        print(printable(line), flush=True)
    except NegologError as error:
        sys.exit(fail(error))
    except (KeyboardInterrupt, BrokenPipeError):
        _leave(1)
    _leave(0)


def _leave(status: int) -> NoReturn:
    """End at once: nothing is left to write, and freeing every rule takes a tenth of the time."""
    atexit._run_exitfuncs()  # The grounder's process, if there is one, must not outlive this.
    os._exit(status)


def load(path: str, query: str | None, limits: Limits) -> Framework:
    """Read a framework, and point out a query that it does not mention."""
    framework = load_framework(path, limits=limits)
    if query is not None and not framework.mentions(query):
        nearest = suggestion(query, framework.sentences)
        warn(f"{path}: the framework does not mention `{excerpt(query)}`.{nearest}")
    return framework


def accepts(framework: Framework, question: str, query: str, semantics: str) -> bool:
    """The answer to DC or DS."""
    return (framework.credulous if question == "DC" else framework.skeptical)(query, semantics)


def verdict(accepted: bool) -> str:
    """The line that answers DC or DS."""
    return "YES" if accepted else "NO"


def witness(framework: Framework, extension: frozenset[str] | None) -> str:
    """The line that answers SE."""
    return "NO" if extension is None else " ".join(["w", *in_order(framework, extension)])


def in_order(framework: Framework, extension: frozenset[str]) -> list[str]:
    """The assumptions of an extension, in the order of the file."""
    return list(filter(extension.__contains__, framework.assumptions))
