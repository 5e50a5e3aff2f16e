"""The explanation of an answer, in any framework. A skeptical "yes" may need several cases."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from negolog.limits import Limits
from negolog.logic.argumentation import disputes
from negolog.logic.argumentation.closure import Growing
from negolog.logic.argumentation.disputes import Dispute, argument_for
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.system import System

if TYPE_CHECKING:
    from negolog.logic.argumentation.general.reasoner import GeneralReasoner

MOST_CASES = 20
_COVERED = "\0covered"
"""A sentence that no framework has."""


def explain(
    reasoner: Reasoner | GeneralReasoner,
    sentence: str,
    semantics: str,
    skeptical: bool,
    limits: Limits,
) -> Dispute:
    """The answer to a query, and the arguments behind it."""
    if isinstance(reasoner, Reasoner):
        dispute = disputes.explain(reasoner, sentence, semantics, skeptical)
        has_one_case = sentence in reasoner.bounds.certain
    else:
        from negolog.logic.argumentation.general.disputes import explain as explain_general

        dispute = explain_general(reasoner, sentence, semantics, skeptical)
        has_one_case = False
    if has_one_case or semantics in ("grounded", "ideal"):
        return dispute
    is_proved = skeptical and dispute.accepted and dispute.arguments
    return _by_cases(dispute, reasoner, limits) if is_proved else dispute


def _by_cases(dispute: Dispute, reasoner: Reasoner | GeneralReasoner, limits: Limits) -> Dispute:
    """While some extension holds none of the arguments so far, add the one that it has."""
    system, cases = reasoner.system, [dispute.arguments[0]]
    contraries = [(name, c, 0) for name, found in system.contraries.items() for c in found]
    while len(cases) <= MOST_CASES:
        rules = [*system.rules, *((_COVERED, case.assumptions, 0) for case in cases)]
        covered = System(
            system.contraries, rules, contraries, system.path, preferences=system.preferences
        )
        asked = type(reasoner)(covered, limits)
        if (found := asked.counterexample(_COVERED, dispute.semantics)) is None:
            break
        held = Growing(system)
        held.add(sorted(asked.whole(found)))
        cases.append(argument_for(dispute.sentence, held.proofs, system, "accepted"))
    if len(cases) == 1:
        return dispute
    shown, whole = tuple(cases[:MOST_CASES]), len(cases) <= MOST_CASES
    return replace(dispute, arguments=shown, attacks=(), whole=whole, by_cases=True)
