"""Which variables of a rule have values that no offer changes."""

from collections.abc import Container, Iterator, Sequence

from negolog.engines.caching import cached_property
from negolog.language import Function, Operation, Term
from negolog.spec import Statement
from negolog.spec.binding import names
from negolog.spec.outline import Outline, signed
from negolog.spec.syntax import Aggregate, Comparison, Part, Rule, terms_of, uses

Place = tuple[str, int]
"""The signed name of a predicate, and the number of one of its arguments."""


class FixedValues:
    """Follows the values of an offer through some rules."""

    def __init__(self, statements: Sequence[Statement], inputs: Container[str]) -> None:
        self._statements, self._inputs = statements, inputs

    def variables(self, rule: Rule) -> set[str]:
        """Those whose values come from tables, inputs and constants, or follow from these."""
        return self._fixed(rule, self._offered)

    @cached_property
    def _open_names(self) -> set[str]:
        """The predicates that an offer or a choice gives."""
        return {"deal", *self._outline.undecided}

    @cached_property
    def _following(self) -> set[str]:
        """The predicates that may depend on those."""
        return self._outline.following(self._open_names) | self._open_names

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._statements)

    @cached_property
    def _offered(self) -> set[Place]:
        """The places whose values may be worked out from the offer, or from a choice."""
        rules = [statement.tree for statement in self._statements if not statement.tree.plain]
        atoms = (a for rule in rules for a, _ in uses(rule) if signed(a) in self._open_names)
        found = {(signed(atom), at) for atom in atoms for at in range(len(atom.arguments))}
        changed = True
        while changed:
            before = len(found)
            for rule in rules:
                fixed = self._fixed(rule, found)
                for atom in (atom for atom, role in uses(rule) if role == "concludes"):
                    if signed(atom) in self._following:
                        terms = enumerate(atom.arguments)
                        found.update((signed(atom), at) for at, t in terms if names(t) - fixed)
            changed = len(found) > before
        return found

    def _fixed(self, rule: Rule, offered: set[Place]) -> set[str]:
        """`variables`, given the places that are known so far to vary."""
        fixed, varying = set[str](), set[str]()
        for atom in (atom for atom, role in uses(rule) if role == "needs"):
            for at, term in enumerate(atom.arguments):
                is_offered = (signed(atom), at) in offered and not self._is_input_of_deal(atom, at)
                (varying if is_offered else fixed).update(names(term))
        fixed -= varying
        equations = [pair for part in rule.body for pair in self._equations(part)]
        for pattern, needed in equations * len(equations):  # They may be written in any order.
            if needed <= fixed:
                fixed |= names(pattern) - varying
        return fixed

    def _is_input_of_deal(self, atom: Function, at: int) -> bool:
        """Whether an argument is the value in `deal(Partner, Input, Value)`."""
        is_value = atom.name == "deal" and at == 2
        return is_value and getattr(atom.arguments[1], "name", None) in self._inputs

    def _equations(self, part: Part) -> Iterator[tuple[Term, set[str]]]:
        """Each term that a condition gives a value, with the variables that this comes from."""
        if isinstance(part, Comparison) and not any(map(_is_range, part.terms)):
            for left, _, right in (link for link in part.links() if link[1] == "="):
                yield from ((left, names(right)), (right, names(left)))
        elif isinstance(part, Aggregate):
            read = {signed(atom) for atom, _ in uses(Rule((), (part,)))}
            if read.isdisjoint(self._following):
                needed = names(*terms_of(*part.elements))
                yield from ((term, needed) for sign, term in part.guards if sign == "=")


def _is_range(term: Term) -> bool:
    return isinstance(term, Operation) and term.operator == ".."
