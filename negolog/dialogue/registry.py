"""The protocols that transcripts may name."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from negolog.dialogue.parts import Move, Rules
from negolog.errors import NegologError, excerpt

ENTRY_POINTS = "negolog.protocols"
"""The entry-point group in which a package names a module that registers its protocol."""


class Registered(NamedTuple):
    """A protocol's `Rules` class, or its `module:class` path, and a function that words a move."""

    rules: type[Rules[Any]] | str
    say: Callable[[Move], str] | None = None


PROTOCOLS: dict[str, Registered] = {}


def register_protocol(rules: type[Rules[Any]], say: Callable[[Move], str] | None = None) -> None:
    """Register a protocol, so that its transcripts can be loaded.

    `say` puts a move into words, without naming its sender.
    """
    name = getattr(rules, "protocol", None)
    if not (isinstance(rules, type) and issubclass(rules, Rules) and isinstance(name, str)):
        raise NegologError("register a subclass of `Rules` that names its `protocol`.")
    if name in PROTOCOLS and getattr(PROTOCOLS[name].rules, "__name__", "") != rules.__name__:
        raise NegologError(f"there is a protocol `{excerpt(name)}` already. Choose another name.")
    PROTOCOLS[name] = Registered(rules, say)


def is_built_in(rules: Rules[Any]) -> bool:
    """Whether these are the rules of one of negolog's own protocols, or extend them."""
    return isinstance(getattr(PROTOCOLS.get(rules.protocol), "rules", None), str)


def rules_named(protocol: str) -> type[Rules[Any]]:
    """The rules of a protocol, by its name in transcripts."""
    if protocol not in PROTOCOLS:
        from importlib.metadata import entry_points

        for point in entry_points(group=ENTRY_POINTS, name=protocol):
            point.load()
    if protocol not in PROTOCOLS:
        raise NegologError(
            f"unknown protocol `{excerpt(protocol)}`. The protocols are {', '.join(PROTOCOLS)}. "
            "For another, call `register_protocol` first."
        )
    rules = PROTOCOLS[protocol].rules
    found: type[Rules[Any]] = resolve_name(rules) if isinstance(rules, str) else rules
    return found
