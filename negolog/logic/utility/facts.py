"""The facts that hard rules may use: what `pr` makes certain, and what the agent has heard."""

from collections.abc import Iterable, Sequence

from negolog.engines.grounding import ground
from negolog.engines.solver import Solver
from negolog.limits import Limits
from negolog.logic.utility.syntax import Outline
from negolog.spec import Spec, Statement
from negolog.spec.rules import checked_rules
from negolog.terms import Literal, complement, signature


class Facts:
    """A literal is certain if it holds in every answer set of `pr` with what was heard."""

    def __init__(self, spec: Spec, limits: Limits, outline: Outline) -> None:
        self._path, self._limits, self._outline = spec.path, limits, outline
        self._asked = outline.used - {"deal"}
        self._rules: Sequence[Statement] = spec.section("pr") if self._asked else ()
        if (own := self._certain(())) is None:
            # A constraint such as `:- not sale.` is met only once something is assumed.
            self._rules = [rule for rule in self._rules if not rule.text.startswith(":-")]
            own = self._certain(())
        self._own = own or set()

    def after(self, heard: frozenset[Literal]) -> set[Literal]:
        """The facts after hearing some literals, less any that go against the agent's own."""
        claims = sorted(
            claim
            for claim in heard
            if signature(claim)[0] not in self._outline.own
            and complement(claim) not in self._own
            and complement(claim) not in heard
        )
        certain = self._certain(claims) if claims else self._own
        if certain is None:
            certain, fitting = self._own, list[Literal]()
            for claim in claims:
                if (more := self._certain([*fitting, claim])) is not None:
                    certain, fitting = more, [*fitting, claim]
        believed = (claim for claim in claims if complement(claim) not in certain)
        return {fact for fact in (*certain, *believed) if signature(fact)[0] in self._asked}

    def _certain(self, claims: Iterable[Literal]) -> set[Literal] | None:
        """What is certain, of all that the hard rules ask about; None if there is no answer set."""
        if not self._rules:
            return set()
        facts = "".join(f"{claim}." for claim in claims)
        program = ground(checked_rules(self._rules), facts, path=self._path, limits=self._limits)
        asked = {n: atom for n, atom in program.atoms.items() if signature(n)[0] in self._asked}
        common = Solver(program, self._limits).consequences((), asked.values())
        return None if common is None else {name for name, atom in asked.items() if atom in common}
