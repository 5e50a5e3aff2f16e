"""What an agent will not take on trust, and the evidence that settles it."""

from dataclasses import dataclass, field

from negolog.logic.evidence.bilattice import Value
from negolog.spec import Statement
from negolog.terms import Literal, complement, signature


@dataclass(frozen=True)
class Doubt:
    """A doubt on an atom or a predicate, whether that is claimed or denied."""

    subject: str
    """An atom, or a predicate as `name/arity`."""
    wanted: Value
    """How much evidence for the atom counts, and how much against. 0 means any at all."""
    witnesses: tuple[str, ...]
    """Whom to ask; if none are named, every witness."""
    statement: Statement = field(compare=False, repr=False)

    def admitted(self, atom: str, evidence: Value) -> Literal | None:
        """The atom or its denial, if the evidence on that side counts and on the other does not."""
        support, against = (
            found > 0 and found >= wanted
            for found, wanted in zip(evidence, self.wanted, strict=True)
        )
        if support == against:
            return None
        return atom if support else complement(atom)

    def questions(self) -> tuple[Value, Value]:
        """The values to ask for. Partial answers bring in anything less."""
        return Value(self.wanted.support or 1, 0), Value(0, self.wanted.against or 1)


def predicate(claim: Literal) -> str:
    """The predicate of a claim, as the subject of a doubt."""
    return "{}/{}".format(*signature(claim))
