"""A `cached_property` for work that may be slow."""

import functools
from typing import TYPE_CHECKING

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
