"""Judging an offer that has terms as well as goals, assumptions or conditions.

Its goals and assumptions are judged as in any proposal. Its terms go to the gate, with the goals on
the table and the conditions heard. The verdict is the worse of the two.
"""

from dataclasses import replace
from typing import NamedTuple

from negolog.language import Literal
from negolog.logic.abduction import Knowledge, Proposal, Supports
from negolog.logic.explanation import Explanation, Verdict
from negolog.logic.justification import Justification
from negolog.offers import explaining, verdicts
from negolog.offers.explaining import OfferExplanation
from negolog.offers.terms import Terms
from negolog.policy.facts import hearing

_ACCEPTABLE = Verdict("acceptable")


class OfferJudge(NamedTuple):
    """An agent's terms, with its owner's facts, the other party's claims and what it has said."""

    terms: Terms
    told: frozenset[Literal] = frozenset()
    claims: frozenset[Literal] = frozenset()
    said: frozenset[Literal] = frozenset()

    def heard(self, offer: Proposal) -> frozenset[Literal]:
        """The literals that the gate is given as `heard` with an offer."""
        claims = self.terms.facts.admitted(self.claims | offer.conditions)
        return hearing(self.told | claims | offer.goals) if claims or offer.goals else self.told

    def supports(self) -> Supports:
        """The agent's supports, without a gate: the terms go to the gate separately."""
        facts = self.terms.facts
        told = facts.told(self.told)
        knowledge: Knowledge = facts.knowledge().extended(told.further)
        return Supports(knowledge, told.answers | self.claims, self.said, further=told.further)

    def on_goals(self, offer: Proposal) -> Verdict:
        """The verdict on all but the terms."""
        return self.supports().classify(offer) if offer.goals or offer.assumptions else _ACCEPTABLE

    def accepts(self, offer: Proposal) -> bool:
        """Whether the agent may accept an offer."""
        acceptable = self.on_goals(offer).kind == "acceptable"
        return acceptable and self.terms.allows(offer.terms, self.heard(offer))

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on the whole offer."""
        if (verdict := self.on_goals(offer)).kind == "negotiable":
            return self.explain(offer).verdict
        if verdict.kind == "rejectable":
            return verdict
        on_terms = verdicts.classify(self.terms, offer.terms, self.heard(offer))
        return verdict if on_terms.kind == "acceptable" else on_terms

    def explain(self, offer: Proposal) -> OfferExplanation:
        """The verdict with its grounds, and a counter-offer that is a proposal too."""
        if not (offer.goals or offer.assumptions):
            return self._on_terms(offer)
        from negolog.logic.abduction.explaining import explain

        first = (
            explain(self.supports(), offer.having(terms={}))
            if offer.goals
            else self._on_assumptions(offer)
        )
        mended = offer if first.verdict.kind == "acceptable" else first.counter
        if first.verdict.kind == "rejectable" or mended is None:
            return OfferExplanation(
                first.verdict, first.reasons, (), None, first.justification, on_goals=first
            )
        why = self._on_terms(mended.having(terms=offer.terms))
        verdict = first.verdict if why.verdict.kind == "acceptable" else why.verdict
        grounds = tuple(filter(None, [first.justification, why.justification]))
        helps = why.verdict.kind == "acceptable" or why.missing
        return replace(
            why,
            verdict=verdict,
            reasons=(*first.reasons, *why.reasons),
            missing=(*first.missing, *why.missing) if helps else (),
            justification=Justification(
                ", ".join(sorted(offer.goals)), verdict.kind, None, grounds
            ),
            on_goals=first,
        )

    def _on_terms(self, offer: Proposal) -> OfferExplanation:
        why = explaining.explain(self.terms, offer.terms, self.heard(offer))
        terms = (
            self.terms.normalised(offer.terms) if why.verdict.kind == "acceptable" else why.counter
        )
        return replace(why, counter=terms and offer.having(terms=terms).nested())

    def _on_assumptions(self, offer: Proposal) -> Explanation:
        """Explain an offer with no goal, by the assumptions that the agent cannot confirm."""
        kept = offer.having(assumptions=())
        for member in sorted(offer.assumptions):
            wider = kept.having(assumptions=kept.assumptions | {member})
            kept = wider if self.on_goals(wider).kind == "acceptable" else kept
        dropped = tuple(sorted(offer.assumptions - kept.assumptions))
        return Explanation(self.on_goals(offer), (), dropped, kept)
