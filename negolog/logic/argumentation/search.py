"""Searching with clingo among the assumptions that the grounded extension leaves open.

An extension is given here by its open assumptions alone.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from negolog.engines.clingo.portfolio import Portfolio
from negolog.engines.deadline import Deadline
from negolog.logic.argumentation.methods import methods
from negolog.logic.argumentation.remainder import Remainder


class Query(NamedTuple):
    """The open sentences that an extension must derive, and those that it must not."""

    derived: Sequence[str] = ()
    underived: Sequence[str] = ()


def every(remainder: Remainder, semantics: str, deadline: Deadline) -> Iterator[frozenset[str]]:
    """Every admissible, complete, stable, preferred or semi-stable extension, lazily."""
    models = _Models(remainder, semantics, deadline)
    if semantics == "preferred":
        while (model := models.find()) is not None:
            yield models.extension(models.grown(model))
            deadline.renew()
    elif semantics == "semi-stable":
        members = _Models(remainder, semantics, deadline)  # `models` rules a range out once found.
        while (model := models.find()) is not None:
            widest = models.measure(models.grown(model))
            while (member := members.find(widest)) is not None:
                yield members.extension(member)
                deadline.renew()
                members.portfolio.forbid(filter(members.held.__contains__, member))
    else:
        yield from map(models.extension, models.portfolio.models(models.held))


def some(
    remainder: Remainder, semantics: str, query: Query, deadline: Deadline
) -> frozenset[str] | None:
    """A stable extension, or a candidate for a preferred one, that meets the query."""
    models = _Models(remainder, semantics, deadline, chain(*query))
    true, false = models.atoms(query)
    for atom in true:  # A constraint lets clingo simplify, where an assumption does not.
        models.portfolio.forbid(false=[atom])
    for atom in false:
        models.portfolio.forbid(true=[atom])
    return None if (model := models.find()) is None else models.extension(model)


def preferred_without(
    remainder: Remainder, sentence: str, deadline: Deadline, *, whole: bool
) -> frozenset[str] | None:
    """A preferred extension that does not derive a sentence, or unless `whole`, part of one.

    It is enough to find a candidate that no candidate deriving the sentence contains. Whenever one
    does derive it, none of its subsets can be the answer, so they are ruled out.
    """
    models = _Models(remainder, "preferred", deadline, [sentence])
    derived = [remainder.atom("supported", sentence)]
    model: list[str] | None = []
    while model is not None:
        if (larger := models.find([*derived, *model])) is None:
            return models.extension(models.grown(model) if whole else model)
        models.rule_out(larger)
        if (model := models.find(model, derived)) is None:
            models.grown(larger)
            model = models.find((), derived)
    return None


def semi_stable(remainder: Remainder, query: Query, deadline: Deadline) -> frozenset[str] | None:
    """A semi-stable extension that meets the query.

    Widen the range while the query is met. If a candidate that fails it is wider still, try again.
    """
    models = _Models(remainder, "semi-stable", deadline, chain(*query))
    true, false = models.atoms(query)
    while (model := models.find(true, false)) is not None:
        model = models.grown(model, true, false)
        if not any(query) or (wider := models.find(models.measure(model))) is None:
            return models.extension(model)
        models.grown(wider)
    return None


def ideal(remainder: Remainder, deadline: Deadline) -> frozenset[str]:
    """The ideal extension, which is the largest admissible set that no admissible set attacks.

    Ask for a set that attacks an assumption which is still safe, until there is none.
    """
    threats = set(chain(*remainder.contraries.values()))
    names = {remainder.atom("supported", c): c for c in remainder.numbers if c in threats}
    attackers = _Models(remainder, "preferred", deadline, names.values()).portfolio
    safe, attacked = dict(remainder.contraries), []
    while safe:
        threats = set(chain(*safe.values()))
        wanted = [atom for atom, contrary in names.items() if contrary in threats]
        attackers.forbid(false=wanted)
        if (model := attackers.model(wanted)) is None:
            break
        derived = {names[atom] for atom in model}
        for assumption in [name for name in safe if not derived.isdisjoint(safe[name])]:
            attacked.append(remainder.atom("supported", assumption))
            del safe[assumption]
    models = _Models(remainder, "preferred", deadline)
    return models.extension(models.grown([], false=attacked) if safe else ())


class _Models:
    """The models of one remainder under one semantics: see `methods`.

    A model's measure is what is to be maximal: its range if semi-stable, and else what it holds.
    """

    def __init__(
        self, remainder: Remainder, semantics: str, deadline: Deadline, asked: Iterable[str] = ()
    ) -> None:
        assumptions = remainder.contraries
        self.held = {remainder.atom("supported", name): name for name in assumptions}
        measured = "range" if semantics == "semi-stable" else "supported"
        self._measured = dict.fromkeys(remainder.atom(measured, name) for name in assumptions)
        self._watched = dict.fromkeys([*self.held, *self._measured])
        self._remainder = remainder
        found = methods(remainder, semantics, [*assumptions, *asked], deadline.limits)
        self.portfolio = Portfolio(found, deadline)

    def find(self, true: Iterable[str] = (), false: Iterable[str] = ()) -> list[str] | None:
        """A model that has not been ruled out, in which these atoms are true and those false."""
        return self.portfolio.model(self._watched, true, false)

    def grown(
        self, model: list[str], true: Iterable[str] = (), false: Iterable[str] = ()
    ) -> list[str]:
        """Grow a model until its measure is maximal, and rule the result out of later searches."""
        while True:
            self.rule_out(model)
            if (larger := self.find([*true, *self.measure(model)], false)) is None:
                return model
            model = larger

    def rule_out(self, model: list[str]) -> None:
        """Allow no model whose measure lies within this one's."""
        true = set(model)
        self.portfolio.forbid(false=[atom for atom in self._measured if atom not in true])

    def measure(self, model: list[str]) -> list[str]:
        return [atom for atom in model if atom in self._measured]

    def extension(self, model: Iterable[str]) -> frozenset[str]:
        return frozenset(self.held[atom] for atom in model if atom in self.held)

    def atoms(self, query: Query) -> tuple[list[str], list[str]]:
        """The atoms that a query needs to be true, and those that it needs to be false."""
        true, false = ([self._remainder.atom("supported", s) for s in part] for part in query)
        return true, false
