"""What an agent will not take on trust, and the evidence that settles it."""

from dataclasses import dataclass, field

from negolog.language import Literal, complement, signature
from negolog.logic.evidence.bilattice import Value
from negolog.spec import Statement


@dataclass(frozen=True)
class Doubt:
    """A doubt on an atom or a predicate, whether that is claimed or denied."""

    subject: str
    """An atom, or a predicate as `name/arity`."""
    wanted: Value
    """The thresholds for evidence for and against the atom. A threshold of 0 accepts any amount."""
    witnesses: tuple[str, ...]
    """Whom to ask; if none are named, every witness."""
    statement: Statement = field(compare=False, repr=False)

    def admitted(self, atom: str, evidence: Value) -> Literal | None:
        """The atom or its denial, if only that side's evidence meets its threshold; else None."""
        support, against = (
            found > 0 and found >= wanted
            for found, wanted in zip(evidence, self.wanted, strict=True)
        )
        if support == against:
            return None
        return atom if support else complement(atom)

    def questions(self) -> tuple[Value, Value]:
        """The values to ask witnesses for. Weaker evidence still arrives as partial answers."""
        return Value(self.wanted.support or 1, 0), Value(0, self.wanted.against or 1)


def predicate(claim: Literal) -> str:
    """The predicate of a claim, as the subject of a doubt."""
    return "{}/{}".format(*signature(claim))
