"""Writing a ground program directly, which is ten times as fast as grounding it from facts.

A program is put together from others, which are linked by the names of their atoms, and from new
rules. Many rules come in batches of one shape. A batch has a predicate for its heads and one for
its bodies, and gives only the arguments of each rule.

>>> from negolog.engines.clingo.solver import Solver
>>> builder = Builder()
>>> chosen = builder.predicate("ab")
>>> builder.rules(chosen, "ab", ~chosen, ["b", "a"])  # Each is chosen unless the other is.
>>> program = builder.program({"first": (chosen, "a"), "second": (chosen, "b")})
>>> Solver(program).satisfiable([program["first"], program["second"]])
False
"""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import TRUE, Condition, Program

Bodies = Sequence[Collection[str]]
"""The arguments in the body of each rule."""


class AtomFamily:
    """A literal for each of some arguments. `~predicate` is its default negation, `not`."""

    def __init__(self, literals: dict[str, str]) -> None:
        self._literals = literals

    def __invert__(self) -> "AtomFamily":
        return AtomFamily({key: str(-int(literal)) for key, literal in self._literals.items()})

    def literals(self, arguments: Iterable[str]) -> tuple[str, ...]:
        """The literal of each argument, as aspif writes it."""
        return tuple(map(self._literals.__getitem__, arguments))


class Builder:
    """A ground program that is being written."""

    def __init__(self, base: Program | None = None) -> None:
        """Start from the program `base`, whose atoms keep their names."""
        self._base = base or Program("", {})
        self._batches = [self._base.statements]
        self._names: dict[str, int] = {}
        self._costs = list(self._base.costs)
        self._literals = Program("", ChainMap(self._names, self._base.atoms)).literals  # type: ignore[arg-type]

    @cached_property
    def _last_atom(self) -> int:
        return self._base.last_atom

    # Programs, and single rules by the names of their atoms.

    def include(self, other: Program, prefix: str, links: Mapping[str, Condition] = {}) -> None:
        """Add a copy of a program, with its names prefixed.

        Each of its externals in `links` stands for a condition on what is here already.
        """
        linked = [name for name in links if name in other.atoms]
        same = dict(
            zip(other.literals(linked), self._literals(map(links.__getitem__, linked)), strict=True)
        )
        same[TRUE], shift = TRUE, self._last_atom
        self._last_atom += other.last_atom

        def moved(on: int) -> int:
            atom = same.get(abs(on), abs(on) + shift)
            return atom if on > 0 else -atom

        for rule in other.rules:
            self._batches.append(
                rule._replace(
                    head=tuple(map(moved, rule.head)), body=tuple(map(moved, rule.body))
                ).aspif()
            )
        self._batches += [
            f"5 {moved(atom)} {value}"
            for atom, value in other.externals.items()
            if atom not in same
        ]
        self._costs += [tuple((moved(on), weight) for on, weight in level) for level in other.costs]
        self._names.update(
            (prefix + name, moved(on)) for name, on in other.atoms.items() if name not in links
        )

    def free(self, externals: Iterable[str]) -> None:
        """Let the solver choose the values of these `#external` atoms."""
        self._batches += [f"5 {atom} 0" for atom in self._literals(externals)]

    def forbid(self, *conditions: Condition) -> None:
        """Add a constraint, so that no model meets all these conditions."""
        body = " ".join(map(str, self._literals(conditions)))
        self._batches.append(f"1 0 0 0 {len(conditions)} {body}".rstrip())

    # Batches.

    def predicate(self, arguments: Collection[str], facts: Iterable[str] = ()) -> AtomFamily:
        """A new predicate, with a new atom for each of `arguments`. It always holds of `facts`."""
        atoms = range(self._last_atom + 1, self._last_atom + 1 + len(arguments))
        self._last_atom += len(arguments)
        literals = dict.fromkeys(facts, str(TRUE))
        literals.update(zip(arguments, map(str, atoms), strict=True))
        return AtomFamily(literals)

    def rules(self, p: AtomFamily, heads: Iterable[str], q: AtomFamily, bodies: Bodies) -> None:
        """`p(h) :- q(b1), ..., q(bn).` for each head and its body."""
        self._add(lambda size: f"1 0 1 %s 0 {size}", p.literals(heads), q, bodies)

    def choices(self, p: AtomFamily, heads: Iterable[str], q: AtomFamily, bodies: Bodies) -> None:
        """`{ p(h) } :- q(b1), ..., q(bn).` for each head and its body."""
        self._add(lambda size: f"1 1 1 %s 0 {size}", p.literals(heads), q, bodies)

    def clauses(self, p: AtomFamily, heads: Iterable[str], q: AtomFamily, bodies: Bodies) -> None:
        """`:- not p(h), q(b1), ..., q(bn).`, which asks for the head but does not derive it."""
        self._add(lambda size: f"1 0 0 0 {size + 1} -%s", p.literals(heads), q, bodies)

    def heuristics(self, p: AtomFamily, arguments: Iterable[str], sign: int) -> None:
        """`#heuristic p(a). [sign, sign]` for each argument: try it first as true, or as false."""
        self._batches += [f"7 1 {atom} {sign} 0 0" for atom in p.literals(arguments)]

    def program(self, names: Mapping[str, tuple[AtomFamily, str]] = {}) -> Program:
        """The program, with a name for each atom that is to be asked about."""
        atoms = {name: int(*p.literals([argument])) for name, (p, argument) in names.items()}
        return Program(
            "\n".join(filter(None, self._batches)),
            {**self._base.atoms, **self._names, **atoms},
            tuple(self._costs),
        )

    def _add(
        self, opening: Callable[[int], str], heads: tuple[str, ...], q: AtomFamily, bodies: Bodies
    ) -> None:
        """Write lines of aspif with blanks, then fill in all the heads and all the bodies."""
        blank = cache(lambda size: opening(size) + " %%s" * size)
        lines = "\n".join(map(blank, map(len, bodies)))
        self._batches.append(lines % heads % q.literals(chain.from_iterable(bodies)))
