"""Multi-valued theories (Definitions 2.4 and 2.5). `prolog/theories.pl` does the reasoning."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from negolog.engines.caching import cached_property
from negolog.engines.prolog import OUT, Database, library
from negolog.engines.prolog.conversion import Compound, Var
from negolog.errors import NegologError, excerpt
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.evidence.bilattice import INCONSISTENT, UNKNOWN, Value
from negolog.logic.evidence.language import EvidenceRule, Sentence
from negolog.logic.evidence.syntax import read_atom, read_sentence, read_statement
from negolog.logic.schemata import instantiated, schemata_of
from negolog.spec import Spec, split_statements
from negolog.spec.forms import Valued

Statements = str | Sentence | EvidenceRule | Iterable[str | Sentence | EvidenceRule]


@dataclass(frozen=True, repr=False)
class Theory:
    """Facts and rules, and through `in` every sentence that follows from them.

    A `complete` theory joins its evidence on each atom. A `dual` one reverses the knowledge
    order, so that it contains what is above its sentences; it has no rules.

    >>> theory = Theory.of("r : 0.5~0. r : f. p : t :- r : 0.5~1.")
    >>> "p : t" in theory, "p : t" in Theory(theory.statements, complete=False)
    (True, False)
    """

    statements: tuple[Sentence | EvidenceRule, ...] = ()
    complete: bool = True
    dual: bool = False
    limits: Limits = field(default=DEFAULT_LIMITS, compare=False, repr=False)

    def __post_init__(self) -> None:
        kinds = Sentence if self.dual else Sentence | EvidenceRule
        if not all(isinstance(statement, kinds) for statement in self.statements):
            raise NegologError(
                "a theory holds sentences and, unless it is dual, rules. For text, use Theory.of."
            )

    @classmethod
    def of(
        cls,
        statements: Statements,
        *,
        complete: bool = True,
        dual: bool = False,
        limits: Limits = DEFAULT_LIMITS,
    ) -> "Theory":
        """A theory from text as in an `evidence` section, or from sentences and rules."""
        return cls((), complete, dual, limits).extended(statements)

    def extended(self, statements: Statements) -> "Theory":
        """A copy with more facts and rules."""
        added: list[Sentence | EvidenceRule] = []
        if isinstance(statements, str) or not isinstance(statements, Iterable):
            statements = [statements]
        for item in statements:
            if isinstance(item, str):
                written = split_statements(
                    item, "<theory>", "evidence", self.limits, final_dot_optional=True
                )
                spec = Spec("theory", "<theory>", sections={"evidence": tuple(written)})
                spec = instantiated(spec, (), self.limits) if schemata_of(spec) else spec
                added += map(read_statement, spec.section("evidence"))
            elif isinstance(item, Sentence | EvidenceRule):
                added.append(_respelt(item, self.limits))
            else:
                raise NegologError(
                    f"a theory is made of text, sentences and rules, not {excerpt(repr(item))}. "
                    "An agent's own is `agent.evidence.theory`."
                )
        return replace(self, statements=(*self.statements, *added))

    def __str__(self) -> str:
        """The statements, as an `evidence` section has them."""
        return "\n".join(f"{statement}." for statement in self.statements)

    def __repr__(self) -> str:
        text = " ".join(str(self).split("\n"))
        options = ", complete=False" * (not self.complete) + ", dual=True" * self.dual
        return f"Theory.of({excerpt(text, 2000)!r}{options})"

    def __contains__(self, sentence: str | Sentence) -> bool:
        sentence = as_sentence(sentence, self.limits)
        held = self._values.get(sentence.atom, [self._default])
        return any(self._covers(value, sentence.value) for value in held)

    def closure(self) -> tuple[Sentence, ...]:
        """The sentences that subsume all the others in the closure, by atom."""
        return tuple(
            Sentence(atom, value)
            for atom, values in sorted(self._values.items())
            for value in sorted(values, key=tuple, reverse=True)
        )

    def value(self, atom: str) -> Value:
        """The one value that a complete theory gives an atom."""
        if not self.complete:
            raise NegologError("only a complete theory has one value for an atom. Use closure().")
        return self._values.get(read_atom(atom, self.limits), [self._default])[0]

    def is_prerequisite(self, sentences: Statements, goal: str | Sentence) -> bool:
        """Whether adding these sentences would put the goal in the theory (Definition 2.5)."""
        return goal in self.extended(sentences)

    def leads(self, goal: str | Sentence) -> list[Sentence]:
        """The missing premises of rules that would add to the goal, then theirs, and so on."""
        return list(map(Sentence.from_term, self._missing("leads", goal)))

    def prerequisites(self, goal: str | Sentence) -> list[frozenset[Sentence]]:
        """The least prerequisites that are made of the goal and its leads, the smallest first."""
        sets = self._missing("prerequisites", goal)
        return sorted((frozenset(map(Sentence.from_term, found)) for found in sets), key=len)

    def to_asp(self) -> str:
        """A program for plain clingo, whose one answer set has `value(Atom,"For","Against")`."""
        from negolog.logic.evidence.modules import asp_module

        return asp_module(self._compilable())

    def to_prolog(self, module: str = "evidence") -> str:
        """A module for plain SWI-Prolog, which exports `value(Atom, For, Against)`."""
        from negolog.logic.evidence.modules import prolog_module

        return prolog_module(self._compilable(), module)

    def _compilable(self) -> tuple[Sentence | EvidenceRule, ...]:
        if self.dual or not self.complete:
            raise NegologError("only a complete theory that is not dual compiles to a module.")
        return self.statements

    def terms(self) -> list[Compound]:
        """The facts and the rules that can fire, as Prolog terms keyed by their indices."""
        return [
            Compound("fact", key, item.term())
            if isinstance(item, Sentence)
            else Compound("rule", key, item.conclusion.term(), [p.term() for p in item.premises])
            for key, item in enumerate(self.statements)
            if isinstance(item, Sentence) or item.designated
        ]

    @property
    def _default(self) -> Value:
        return INCONSISTENT if self.dual else UNKNOWN

    def _covers(self, held: Value, value: Value) -> bool:
        return held <= value if self.dual else value <= held

    @cached_property
    def _values(self) -> Mapping[str, list[Value]]:
        values: dict[str, list[Value]] = {}
        for (term,) in self._ask("entry"):
            sentence = Sentence.from_term(term)
            values.setdefault(sentence.atom, []).append(self._mirrored(sentence).value)
        return values

    def _mirrored(self, sentence: Sentence) -> Sentence:
        """Reverse the knowledge order, which turns a dual theory into an ordinary one and back."""
        if not self.dual:
            return sentence
        return Sentence(sentence.atom, Value(*(1 - side for side in sentence.value)))

    def _missing(self, relation: str, goal: str | Sentence) -> list[Any]:
        if self.dual:
            raise NegologError(f"a dual theory has no rules, and so no {relation}.")
        ((found,),) = self._ask(relation, as_sentence(goal, self.limits).term())
        return list(found)

    def _ask(self, relation: str, *arguments: Any) -> list[tuple[Any, ...]]:
        statements = [self._mirrored(s) if isinstance(s, Sentence) else s for s in self.statements]
        kind = "complete" if self.complete else "non-complete"
        with Database() as module:
            theories, terms = library("theories"), Theory(tuple(statements)).terms()
            theories.holds("compile_theory", module.name, kind, terms, Var("_"), limits=self.limits)
            return theories.all(relation, module.name, *arguments, OUT, limits=self.limits)


def as_sentence(sentence: str | Sentence, limits: Limits = DEFAULT_LIMITS) -> Sentence:
    """A sentence, which may be given as text such as `p : 0.5~0`, with its atom checked."""
    if isinstance(sentence, Sentence):
        return replace(sentence, atom=read_atom(sentence.atom, limits))
    written = split_statements(
        str(sentence), "<sentence>", "desires", limits, final_dot_optional=True
    )
    if len(written) != 1 or not isinstance(written[0].tree, Valued):
        raise NegologError(f"`{excerpt(str(sentence))}` is not one sentence, such as `p : t`.")
    return read_sentence(written[0])


def _respelt(item: Sentence | EvidenceRule, limits: Limits) -> Sentence | EvidenceRule:
    """The item with each atom in its canonical spelling, since atoms are compared as text."""
    if isinstance(item, Sentence):
        return as_sentence(item, limits)
    premises = tuple(as_sentence(premise, limits) for premise in item.premises)
    return EvidenceRule(as_sentence(item.conclusion, limits), premises, item.value)
