"""Which questions the grounded extension settles, and which search each of the others needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from negolog.engines.caching import cached_property
from negolog.engines.collector import collector_paused
from negolog.engines.deadline import Deadline
from negolog.limits import Limits
from negolog.logic.argumentation.closure import Growing
from negolog.logic.argumentation.grounded import Bounds, grounded, unsettled
from negolog.logic.argumentation.remainder import Remainder
from negolog.logic.argumentation.system import System

_NOTHING_MORE: frozenset[str] = frozenset()


class Reasoner:
    """Finds the extensions of a flat framework that has no preferences.

    Except in `extensions`, an extension is returned as the assumptions that it adds to the grounded
    one. clingo is imported only for a question that needs it.
    """

    def __init__(self, system: System, limits: Limits) -> None:
        self.system, self._limits = system, limits

    @cached_property
    def bounds(self) -> Bounds:
        """What the grounded extension settles."""
        with collector_paused():
            return grounded(self.system, self._limits)

    def whole(self, found: frozenset[str]) -> frozenset[str]:
        """An extension, with the grounded assumptions that the other methods leave out."""
        return found.union(self.bounds.accepted)

    def extensions(self, semantics: str) -> Iterator[frozenset[str]]:
        """Every extension, whole and lazily."""
        if semantics == "admissible":
            remainder = Remainder(self.system, self._unsettled, self.system.contraries)
            yield from self._every(remainder, semantics)
            return
        found: Iterable[frozenset[str]]
        if semantics in ("grounded", "ideal") or not self._open:
            found = [self.some(semantics) or _NOTHING_MORE]
        elif semantics == "semi-stable" and self.some("stable") is not None:
            found = self._every(self._remainder(self._open), "stable")
        else:
            found = self._every(self._remainder(self._open), semantics)
        yield from map(self.whole, found)

    def some(self, semantics: str) -> frozenset[str] | None:
        """One extension."""
        if semantics in ("admissible", "complete", "grounded") or not self._open:
            return _NOTHING_MORE
        if semantics == "preferred":
            return next(self._every(self._remainder(self._open), semantics))
        return self._search(semantics, self._open)

    def witness(self, sentence: str, semantics: str) -> frozenset[str] | None:
        """An extension that derives the sentence, or enough of one to show that it exists.

        Every admissible set lies in a preferred extension, which is complete, so those three
        semantics agree on this question.
        """
        if sentence in self.bounds.certain:
            return self.some("stable") if semantics == "stable" else _NOTHING_MORE
        if sentence not in self.bounds.possible or semantics == "grounded":
            return None
        semantics = "preferred" if semantics in ("admissible", "complete") else semantics
        return self._search(semantics, [sentence], derived=[sentence])

    def counterexample(
        self, sentence: str, semantics: str, *, whole: bool = True
    ) -> frozenset[str] | None:
        """An extension that does not derive the sentence, or None.

        Unless `whole`, the result may be only part of one, and lack what defeats the sentence.
        """
        if semantics == "admissible":  # The empty set is the least admissible one.
            return None if sentence in self._unsettled.certain else _NOTHING_MORE
        if sentence in self.bounds.certain:
            return None
        if sentence not in self.bounds.possible or semantics in ("complete", "grounded"):
            return self.some("stable") if semantics == "stable" else _NOTHING_MORE
        if semantics == "preferred":
            from negolog.logic.argumentation.search import preferred_without

            remainder = self._remainder([sentence])
            return preferred_without(remainder, sentence, Deadline(self._limits), whole=whole)
        return self._search(semantics, [sentence], underived=[sentence])

    def _search(
        self,
        semantics: str,
        roots: list[str],
        derived: Sequence[str] = (),
        underived: Sequence[str] = (),
    ) -> frozenset[str] | None:
        """An extension that derives some open sentences and not others.

        The preferred and ideal semantics may ignore what the roots do not depend on. The stable and
        semi-stable ones may not, and are the same wherever there is a stable extension.
        """
        from negolog.logic.argumentation import search

        query, deadline = search.Query(derived, underived), Deadline(self._limits)
        if semantics == "preferred":
            return search.some(self._remainder(roots), semantics, query, deadline)
        if semantics == "ideal":
            ideal = search.ideal(self._remainder(roots), deadline)
            closure = Growing(self.system)
            closure.add([*self.bounds.accepted, *ideal])
            known = closure.proofs.keys()
            return ideal if known >= set(derived) and known.isdisjoint(underived) else None
        remainder = self._remainder([*roots, *self._open])
        stable = search.some(remainder, "stable", query, deadline)
        if semantics == "stable" or stable is not None:
            return stable
        if any(query) and search.some(remainder, "stable", search.Query(), deadline) is not None:
            return None
        return search.semi_stable(remainder, query, deadline)

    def _every(self, remainder: Remainder, semantics: str) -> Iterator[frozenset[str]]:
        from negolog.logic.argumentation.search import every

        return every(remainder, semantics, Deadline(self._limits))

    def _remainder(self, roots: Iterable[str]) -> Remainder:
        with collector_paused():
            return Remainder(self.system, self.bounds, roots)

    @cached_property
    def _unsettled(self) -> Bounds:
        return unsettled(self.system)

    @cached_property
    def _open(self) -> list[str]:
        """The assumptions that the grounded extension neither holds nor attacks."""
        _, certain, possible = self.bounds
        return [name for name in self.system.contraries if name in possible and name not in certain]
