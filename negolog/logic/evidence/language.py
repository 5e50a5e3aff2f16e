"""Sentences and rules of the multi-valued logic (Definition 2.3), and their Prolog terms."""

from dataclasses import dataclass
from typing import Self

from negolog.engines.prolog.conversion import Compound
from negolog.logic.evidence.bilattice import TRUE, Value, as_value


@dataclass(frozen=True)
class Sentence:
    """`atom : value`, which says that the atom has at least that value."""

    atom: str
    value: Value

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", as_value(self.value))

    def __str__(self) -> str:
        return f"{self.atom} : {self.value}"

    def term(self) -> Compound:
        """The sentence as a Prolog term."""
        return Compound(":", self.atom, Compound("~", *self.value))

    @classmethod
    def from_term(cls, term: Compound) -> Self:
        """The sentence that a Prolog term stands for."""
        atom, value = term.args
        return cls(atom, Value(*value.args))


@dataclass(frozen=True)
class EvidenceRule:
    """`conclusion :- premises`, a right-nested conditional with a value of its own."""

    conclusion: Sentence
    premises: tuple[Sentence, ...]
    value: Value = TRUE

    @property
    def designated(self) -> bool:
        """Whether the rule's own value is at least t. Only such rules fire."""
        return self.value >= TRUE

    def __str__(self) -> str:
        rule = f"{self.conclusion} :- {', '.join(map(str, self.premises))}"
        return rule if self.value == TRUE else f"({rule}) : {self.value}"
