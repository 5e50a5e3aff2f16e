"""The shape of every verdict and explanation, whichever reasoner gave it."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from negolog.logic.justification import Justification
from negolog.spec import Statement
from negolog.worded import Worded


@dataclass(frozen=True)
class Verdict(Worded):
    """What an agent makes of a proposal or an offer.

    It is true only if it is acceptable, and it equals its `kind`.
    """

    topic: ClassVar[str] = "explanation"

    kind: str
    """"acceptable", "negotiable" or "rejectable"."""
    needs_disinformation: bool = False
    """True if the offer is acceptable only by means of a lie or bs."""
    doubted: tuple[str, ...] = field(default=(), repr=False)
    """The claims that the verdict rests on and the agent doubts. A negotiation would check them."""

    def __bool__(self) -> bool:
        return self.kind == "acceptable"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return other in (self.kind, str(self))
        return vars(self) == vars(other) if isinstance(other, Verdict) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.kind)


@dataclass(frozen=True)
class Reason(Worded):
    """One of the user's own statements, and the part that it plays in an explanation."""

    topic: ClassVar[str] = "explanation"

    path: str
    line: int
    text: str
    role: str
    label: str | None = None
    """The name of a constraint, or the label of a rule under `pa`."""
    detail: str | None = None
    """Why the rule cannot be evaluated, if it cannot."""
    values: str | None = None
    """The values that broke the rule, as in "P = 71.50 is under L * (1 - X) = 74.20"."""

    @classmethod
    def citing(
        cls, statement: Statement, role: str, detail: str | None = None, values: str | None = None
    ) -> Self:
        """A reason that quotes a statement, on one line."""
        text = " ".join(line.strip() for line in statement.text.split("\n"))
        return cls(
            statement.path,
            statement.line,
            text,
            role,
            getattr(statement.tree, "label", None),
            detail,
            values,
        )


@dataclass(frozen=True)
class Explanation(Worded):
    """Why a verdict holds. It quotes private rules, so it is for the agent's owner alone."""

    verdict: Verdict
    reasons: tuple[Reason, ...] = ()
    missing: tuple[str, ...] = ()
    """What must be confirmed, approved or dropped for the offer to be accepted."""
    counter: Any = None
    """The nearest offer that the agent accepts honestly, which may be this one; or None."""
    justification: Justification | None = field(default=None, repr=False, compare=False)
    """The tree of grounds from which the reasons are taken."""
