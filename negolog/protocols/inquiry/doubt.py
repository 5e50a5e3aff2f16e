"""Doubt: before believing a claim, an agent holds an inquiry with witnesses."""

from collections.abc import Sequence
from dataclasses import replace

from negolog.agent import Agent, by_name
from negolog.dialogue.saving import document
from negolog.errors import LimitError, excerpt, suggestion
from negolog.jsonable import Json, jsonable
from negolog.language import Literal, atom
from negolog.logic.evidence import UNKNOWN, Evidence, Sentence
from negolog.protocols.inquiry.inquiring import InquiryOutcome, hold_inquiry

THREAD = "doubt"


class Doubter:
    """Checks the claims that an agent's `doubt` section lists, by inquiries with witnesses."""

    def __init__(self, agent: Agent, witnesses: Sequence[Agent]) -> None:
        self._agent = agent
        by_name([agent, *witnesses], at_least=1)
        self._witnesses = {witness.name: _testimony(witness, agent.name) for witness in witnesses}
        way_out = "to `negotiate`, with --witness or witnesses=[...]"
        for doubt in agent.evidence.doubts.values():
            for name, _, at in doubt.statement.tree.witnesses:
                if name not in self._witnesses:
                    raise doubt.statement.error(
                        f"`{excerpt(name)}` is not among the witnesses."
                        f"{suggestion(name, self._witnesses)} Give its spec {way_out}.",
                        at,
                    )
            if not witnesses and "evidence" not in agent.spec.sections:
                raise doubt.statement.error(
                    f"{agent.name} doubts `{excerpt(doubt.subject)}`, but has nobody to ask. Give "
                    f"a witness {way_out}, or add `declare evidence:` to let it judge alone."
                )

    def doubts(self, claim: Literal) -> bool:
        """Whether the agent will not take this claim on trust."""
        return self._agent.evidence.doubt_on(claim) is not None

    def weigh(self, claim: Literal) -> tuple[Literal | None, Json]:
        """Inquire into a claim. Return the claim, its denial or None, and a private note of why.

        Each inquiry starts afresh, so the result does not depend on the order of the claims.
        """
        name, own, subject = self._agent.name, self._agent.evidence, atom(claim)
        if (doubt := own.doubt_on(claim)) is None:
            return claim, None
        desires = tuple(Sentence(subject, value) for value in doubt.questions())
        asked = {witness: self._witnesses[witness] for witness in doubt.witnesses}
        parties = {name: replace(own, desires=desires), **(asked or self._witnesses)}
        inquiry = hold_inquiry(parties, THREAD)
        outcome = inquiry.outcome
        assert isinstance(outcome, InquiryOutcome)
        if outcome.status == "limit":
            raise LimitError(
                f"the inquiry into `{excerpt(claim)}` was cut short: {outcome.detail}. "
                "Name fewer witnesses with `ask`, or declare their expertise."
            )
        evidence = outcome.beliefs[name].get(subject, UNKNOWN)
        admitted = doubt.admitted(subject, evidence)
        return admitted, {
            "doubt": claim,
            "evidence": jsonable(Sentence(subject, evidence)),
            "wanted": jsonable(doubt.wanted),
            "admitted": admitted,
            "inquiry": document(inquiry.seen_by(name)),
        }


def _testimony(witness: Agent, asker: str) -> Evidence:
    """A witness is there to answer, so its own desires are set aside."""
    witness = witness.towards(asker)
    if "evidence" not in witness.spec.sections:
        raise witness.spec.error(
            f"the witness `{witness.name}` has nothing to tell. Put what it knows under "
            "`declare evidence:`, as in `safe : t.`"
        )
    return replace(witness.evidence, desires=())
