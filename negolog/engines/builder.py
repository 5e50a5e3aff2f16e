"""Writing a ground program directly, which is ten times as fast as grounding it from facts.

Rules come in batches of one shape. A batch has a predicate for its heads and one for its bodies,
and gives only the arguments of each rule.

>>> from negolog.engines.solver import Solver
>>> builder = Builder()
>>> chosen = builder.predicate("ab")
>>> builder.rules(chosen, "ab", ~chosen, ["b", "a"])  # Each is chosen unless the other is.
>>> program = builder.program({"first": (chosen, "a"), "second": (chosen, "b")})
>>> Solver(program).satisfiable([program["first"], program["second"]])
False
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

from negolog.engines.program import TRUE, Program

Bodies = Sequence[Collection[str]]
"""The arguments in the body of each rule."""


class Predicate:
    """A literal for each of some arguments. `~predicate` is its default negation, `not`."""

    def __init__(self, literals: dict[str, str]) -> None:
        self._literals = literals

    def __invert__(self) -> "Predicate":
        return Predicate({key: str(-int(literal)) for key, literal in self._literals.items()})

    def literals(self, arguments: Iterable[str]) -> tuple[str, ...]:
        """The literal of each argument, as aspif writes it."""
        return tuple(map(self._literals.__getitem__, arguments))


class Builder:
    """A ground program that is being written."""

    def __init__(self) -> None:
        self._last_atom = TRUE
        self._batches: list[str] = []

    def predicate(self, arguments: Collection[str], facts: Iterable[str] = ()) -> Predicate:
        """A new predicate, with a new atom for each argument. It is simply true of `facts`."""
        atoms = range(self._last_atom + 1, self._last_atom + 1 + len(arguments))
        self._last_atom += len(arguments)
        literals = dict.fromkeys(facts, str(TRUE))
        literals.update(zip(arguments, map(str, atoms), strict=True))
        return Predicate(literals)

    def rules(self, p: Predicate, heads: Iterable[str], q: Predicate, bodies: Bodies) -> None:
        """`p(h) :- q(b1), ..., q(bn).` for each head and its body."""
        self._add(lambda size: f"1 0 1 %s 0 {size}", p.literals(heads), q, bodies)

    def choices(self, p: Predicate, heads: Iterable[str], q: Predicate, bodies: Bodies) -> None:
        """`{ p(h) } :- q(b1), ..., q(bn).` for each head and its body."""
        self._add(lambda size: f"1 1 1 %s 0 {size}", p.literals(heads), q, bodies)

    def clauses(self, p: Predicate, heads: Iterable[str], q: Predicate, bodies: Bodies) -> None:
        """`:- not p(h), q(b1), ..., q(bn).`, which asks for the head but does not derive it."""
        self._add(lambda size: f"1 0 0 0 {size + 1} -%s", p.literals(heads), q, bodies)

    def heuristics(self, p: Predicate, arguments: Iterable[str], sign: int) -> None:
        """`#heuristic p(a). [sign, sign]` for each argument: try it first as true, or as false."""
        self._batches += [f"7 1 {atom} {sign} 0 0" for atom in p.literals(arguments)]

    def program(self, names: Mapping[str, tuple[Predicate, str]]) -> Program:
        """The program, with a name for each atom that is to be asked about."""
        atoms = {name: int(*p.literals([argument])) for name, (p, argument) in names.items()}
        return Program("\n".join(filter(None, self._batches)), atoms)

    def _add(
        self, opening: Callable[[int], str], heads: tuple[str, ...], q: Predicate, bodies: Bodies
    ) -> None:
        """Write lines of aspif with blanks, then fill in all the heads and all the bodies."""
        blank = cache(lambda size: opening(size) + " %%s" * size)
        lines = "\n".join(map(blank, map(len, bodies)))
        self._batches.append(lines % heads % q.literals(chain.from_iterable(bodies)))
