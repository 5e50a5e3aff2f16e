"""The registry of ASP modules: programs and agents that Prolog queries as `Module:Literal`.

Each model of such a module is an ASP module too, with that one model.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from negolog import language
from negolog.engines import prolog
from negolog.errors import NegologError, suggestion
from negolog.interop.prolog.syntax import is_ground, literal_pattern, literal_text, rule_key
from negolog.language import Literal
from negolog.spec import Statement

loaded: dict[str, AspModule] = {}


class AspModule(ABC):
    """A program, agent or model that Prolog can query. A literal holds if every model has it."""

    name: str

    def __init__(self) -> None:
        self._models: dict[Hashable, Model] = {}
        self._numbers = count(1)
        self._temporary: prolog.Database | None = None

    @abstractmethod
    def literals(self) -> Collection[Literal]:
        """Every literal that a model could hold."""

    @abstractmethod
    def consequences(self, candidates: Sequence[Literal]) -> Collection[Literal] | None:
        """The candidates that hold in every model, or None if there is no model."""

    @abstractmethod
    def models(self) -> Iterator[Model]:
        """The module's models, computed lazily."""

    @abstractmethod
    def has_model(self, key: Hashable) -> bool:
        """Whether the model with this key, found earlier, is still a model after any changes."""

    @abstractmethod
    def statements(self) -> Sequence[Statement]:
        """The module's rules."""

    @abstractmethod
    def change(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        """Add rules, given as Prolog terms, and remove statements. An error changes nothing."""

    def entailed(self, term: Any) -> list[Literal]:
        """The literals that hold in every model and may unify with a term, in string order."""
        if is_ground(term):
            candidates = [member] if (member := literal_text(term)) in self.literals() else []
        else:
            candidates = list(filter(literal_pattern(term).fullmatch, self.literals()))
        if (found := self.consequences(candidates)) is None:
            raise NegologError(
                f"`{self.name}` has no model, so nothing is true or false in it. "
                "Look for rules that contradict each other."
            )
        return sorted(found)

    def model(self, key: Hashable, literals: frozenset[Literal]) -> Model:
        """The module for one model, created on first use.

        A model always gets the same name, and that name is never reused for other literals.
        """
        if key not in self._models:
            names = (f"{self.name}{number}" for number in self._numbers)
            free = (name for name in names if name not in loaded and _ask("is_free", name))
            with prolog.Uninterrupted():
                model = self._models[key] = Model(literals, self, key)
                model.install(None if self._temporary else next(free))
        return self._models[key]

    def install(self, name: str | None) -> None:
        """Register as the Prolog module `name`, replacing any ASP module of that name.

        With None, use a temporary module with a generated name, which `drop` frees entirely.
        """
        if isinstance(earlier := loaded.get(name or ""), Model):
            raise NegologError(f"`{name}` names a model of `{earlier.parent.name}`. Use another.")
        if name is not None and not earlier and not _ask("is_free", name):
            raise NegologError(f"`{name}` is the name of a Prolog module. Use another.")
        predicates = self._predicates()
        with prolog.Uninterrupted():
            if name is None:
                self._temporary = prolog.Database()
                name = self._temporary.name
            elif earlier:
                earlier.drop()
            self.name, loaded[name] = name, self
            _ask("adopt", name, predicates)

    def change_atomically(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        """Call `change`, and roll it back on any exception, including Ctrl-C.

        The rollback restores a shallow copy of the attributes, so `change` must rebind them rather
        than mutate their values.
        """
        with prolog.Uninterrupted() as block:
            before = dict(vars(self))
            try:
                block.interruptibly(self.change, add, remove)
            except BaseException:
                vars(self).update(before)
                raise

    def refresh(self) -> None:
        """Define a Prolog predicate for each name and arity of literal that does not have one."""
        _ask("adopt", self.name, self._predicates())

    def drop(self) -> None:
        """Unload the module and its models."""
        with prolog.Uninterrupted():
            for model in self._models.values():
                model.drop()
            self._models.clear()
            del loaded[self.name]
            _ask("disown", self.name)
            if self._temporary:
                self._temporary.close()

    def _predicates(self) -> list[tuple[str, int]]:
        members = self.literals()
        return sorted({("-", 1) if m[0] == "-" else language.signature(m) for m in members})


class Model(AspModule):
    """One answer set or belief set. `key` identifies it among the models of `parent`."""

    def __init__(self, literals: frozenset[Literal], parent: AspModule, key: Hashable) -> None:
        super().__init__()
        self._literals, self.parent, self.key = literals, parent, key

    def literals(self) -> Collection[Literal]:
        return self._literals

    def consequences(self, candidates: Sequence[Literal]) -> Collection[Literal]:
        return candidates

    def models(self) -> Iterator[Model]:
        yield self

    def has_model(self, key: Hashable) -> bool:
        return key == self.key

    def statements(self) -> Sequence[Statement]:
        return [Statement(f"{member}.", self.name, 1) for member in sorted(self._literals)]

    def change(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        raise NegologError(f"`{self.name}` is a model. Change `{self.parent.name}` instead.")


def module_named(name: Any) -> AspModule:
    """The loaded module of this name."""
    if isinstance(name, str) and name in loaded:
        return loaded[name]
    raise NegologError(
        f"`{name}` is not loaded. Use load_agent/2, use_alp/3 or use_asp/2, and get its belief "
        f"sets from model/1 or most_preferred/2.{suggestion(str(name), loaded)}"
    )


def matching_statements(text: str, statements: Iterable[Statement]) -> list[Statement]:
    """The statements that equal the rule in `text`, up to spacing and variable names."""
    key = rule_key(text.strip().removesuffix(".") + ".")
    return [statement for statement in statements if rule_key(statement.text) == key]


def _ask(predicate: str, *arguments: Any) -> bool:
    return prolog.library("asp_modules").holds(predicate, *arguments)
