"""What the readers of all three formats share: their result, and checks on names and numbers."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.offers import Profile
from negolog.policy.issues import LARGEST


class ScenarioFiles(NamedTuple):
    """The domain and profile files of one format in a folder."""

    domains: list[Path]
    profiles: list[Path]
    read: Callable[[Path, Path], Profile]
    """Reads a profile, given its file and the file of its domain."""
    domain_file: str
    """Describes a domain file of this format, for the error that says one is missing."""


@contextmanager
def errors_in_file(file: Path) -> Iterator[None]:
    """Give this file's path to any `NegologError` raised in the block."""
    try:
        yield
    except NegologError as error:
        raise SpecError(error.problem, str(file)) from None


def number(given: Any, what: str) -> float:
    """A value from a file as a finite number. `what` names the value in an error."""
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
    """A name from a file, checked and normalised so that a hard rule can spell it."""
    if not isinstance(given, str):
        raise NegologError(f"{what} is missing. Add it, as text in quotes.")
    if re.search("[\0\ud800-\udfff]", given):
        raise NegologError(f"{what} has a character that is not text. Remove it.")
    return unicodedata.normalize("NFC", given)  # Accents may come composed or decomposed.


def require_same_names(
    given: Iterable[str], domain: Iterable[str], what: str, of: str = ""
) -> None:
    """Raise unless a profile has exactly the domain's names of issues, or of an issue's values."""
    named, known = dict.fromkeys(given), dict.fromkeys(domain)
    where = f" for `{of}`" if of else ""
    for name in named:
        if name not in known:
            hint = suggestion(name, known) or f" It has {excerpt(', '.join(known), 200)}."
            raise NegologError(f"the domain has no {what} `{excerpt(name)}`{where}.{hint}")
    for name in known:
        if name not in named:
            raise NegologError(f"this profile leaves out the {what} `{name}`{where}. Add it.")
