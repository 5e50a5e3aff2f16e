"""What the formats share: files, names and numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.logic.offers import Profile
from negolog.logic.offers.issues import LARGEST


class Found(NamedTuple):
    """The files of one format in a folder."""

    domains: list[Path]
    profiles: list[Path]
    read: Callable[[Path, Path], Profile]
    """The profile in one file, for the domain in another."""
    domain_file: str
    """How to tell a user which file is a domain."""


@contextmanager
def blamed_on(file: Path) -> Iterator[None]:
    """Put on a file any error that is raised within."""
    try:
        yield
    except NegologError as error:
        raise SpecError(error.problem, str(file)) from None


def number(given: Any, what: str) -> float:
    """A finite number from a file."""
    try:
        if type(given) in (str, int, float) and abs(found := float(given)) <= LARGEST:
            return found
    except (ValueError, OverflowError):
        pass
    if given is None:
        raise NegologError(f"{what} is missing. Add it.")
    shown = "a list or mapping" if isinstance(given, list | tuple | dict) else str(given)
    raise NegologError(f"{what} must be a number such as 0.5, not `{excerpt(shown)}`.")


def text(given: object, what: str) -> str:
    """A name from a file, which hard rules must be able to spell."""
    if not isinstance(given, str):
        raise NegologError(f"{what} is missing. Add it, as text in quotes.")
    if re.search("[\0\ud800-\udfff]", given):
        raise NegologError(f"{what} has a character that is not text. Remove it.")
    return unicodedata.normalize("NFC", given)  # An accent may be a character of its own, or not.


def same_names(given: Iterable[str], domain: Iterable[str], what: str, of: str = "") -> None:
    """Refuse a profile that has a name that the domain lacks, or the reverse."""
    named, known = dict.fromkeys(given), dict.fromkeys(domain)
    where = f" for `{of}`" if of else ""
    for name in named:
        if name not in known:
            hint = suggestion(name, known) or f" It has {excerpt(', '.join(known), 200)}."
            raise NegologError(f"the domain has no {what} `{excerpt(name)}`{where}.{hint}")
    for name in known:
        if name not in named:
            raise NegologError(f"this profile leaves out the {what} `{name}`{where}. Add it.")
