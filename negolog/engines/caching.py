"""Attributes for work that may be slow, which is done when they are first read."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

Class = TypeVar("Class", bound=type)

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """A `functools.cached_property` that takes no lock, as in Python 3.12 and later.

        Python 3.11 has one lock for all instances. One agent's slow grounding would then hold up
        every other agent, and a process that forks meanwhile would hang on it.
        """

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))


class _Later(NamedTuple):
    work: Callable[[], object]


def later(work: Callable[[], object]) -> Any:
    """A value for one of the fields of `with_later`, which is the result of some work."""
    return _Later(work)


def with_later(*names: str) -> Callable[[Class], Class]:
    """Let some fields of a dataclass be given `later`. A pickle or a copy has their values."""

    def field(name: str) -> property:
        def read(self: object) -> object:
            if type(value := vars(self)[name]) is _Later:
                value = vars(self)[name] = value.work()
            return value

        return property(read, lambda self, value: vars(self).__setitem__(name, value))

    def state(self: object) -> dict[str, object]:
        return {name: getattr(self, name) for name in vars(self)}

    def decorate(cls: Class) -> Class:
        for name in names:
            setattr(cls, name, field(name))
        cls.__getstate__ = state  # type: ignore[method-assign, assignment]
        return cls

    return decorate
