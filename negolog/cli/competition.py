"""The command line and output format of ICCMA, the argumentation competition.

Scripts make such calls by the thousand, and importing click takes longer than most answers. So a
call with only the competition's own options is answered here, without click. All other calls go
through the command in `aba.py`.
"""

import atexit
import gc
import os
import sys
from typing import NoReturn

from negolog.cli.status import fail, warn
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
    """Answer `-p TASK -f FILE [-a QUERY]` for a DC, DS or SE task, and end the process.

    With any other arguments, do nothing and return.
    """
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
        _exit_at_once(1)
    _exit_at_once(0)


def _exit_at_once(status: int) -> NoReturn:
    """Exit without Python's teardown, where freeing the rules would take a tenth of the run time.

    All output must have been flushed.
    """
    atexit._run_exitfuncs()  # The grounder's process, if there is one, must not outlive this.
    os._exit(status)


def load(path: str, query: str | None, limits: Limits) -> Framework:
    """Read a framework, with the warnings of `checked`."""
    return checked(load_framework(path, limits=limits), path, query)


def checked(framework: Framework, path: str, query: str | None) -> Framework:
    """A framework, after a warning for each of its remarks, and for a query that it lacks."""
    for remark in framework.remarks:
        warn(remark)
    if query is not None and not framework.mentions(query):
        nearest = suggestion(query, framework.sentences)
        warn(f"{path}: the framework does not mention `{excerpt(query)}`.{nearest}")
    return framework


def accepts(framework: Framework, question: str, query: str, semantics: str) -> bool:
    """Whether some extension (question DC) or every extension (DS) derives the query."""
    return (framework.credulous if question == "DC" else framework.skeptical)(query, semantics)


def verdict(accepted: bool) -> str:
    """The line that answers DC or DS."""
    return "YES" if accepted else "NO"


def witness(framework: Framework, extension: frozenset[str] | None) -> str:
    """The line that answers SE: `w` and the extension's assumptions, or NO if there is none."""
    return "NO" if extension is None else " ".join(["w", *in_order(framework, extension)])


def in_order(framework: Framework, extension: frozenset[str]) -> list[str]:
    """The assumptions of an extension, in the order of the file."""
    return list(filter(extension.__contains__, framework.assumptions))
