"""What the other party could still say that would rule a deal out."""

from collections import deque
from collections.abc import Set
from dataclasses import replace

from negolog.language import Literal, complements, predicate
from negolog.logic.abduction.supports import Supports

Answers = frozenset[Literal]

MOST_COMBINATIONS = 100
"""After this many sets of answers are tried, every answer not yet cleared counts as a threat."""


def threats(supports: Supports, goals: Set[Literal], stated: Set[Literal]) -> Answers:
    """The unheard hypotheses, and denials of them, that rule out a deal alone or with others.

    Only the answers that a support depends on can remove it. So each of those is tried, then
    combined with those that the replacement support depends on, and so on.
    """
    # Doubting a hypothesis does not rule a deal out, so doubts are ignored here.
    supports = replace(supports, barred=frozenset()) if supports.barred else supports
    if not (first := _suspects(supports, goals, stated)):
        return frozenset()
    waiting = deque(frozenset([answer]) for answer in sorted(first))
    seen, fatal = set(waiting), list[Answers]()

    def suspects(answers: Answers) -> Answers | None:
        return _suspects(supports.believing(answers), goals, stated)

    for _ in range(len(first) + MOST_COMBINATIONS):
        while waiting and any(known <= waiting[0] for known in fatal):
            waiting.popleft()
        if not waiting:
            break
        if (more := suspects(answers := waiting.popleft())) is None:
            for answer in sorted(answers) if len(answers) > 1 else ():
                answers -= {answer} if suspects(answers - {answer}) is None else set()
            fatal.append(answers)
        else:
            wider = [found for answer in sorted(more) if (found := answers | {answer}) not in seen]
            seen.update(wider)
            waiting += wider
    return frozenset().union(*fatal, *waiting)


def _suspects(supports: Supports, goals: Set[Literal], stated: Set[Literal]) -> Answers | None:
    """The unheard answers that could remove one support of the deal; None if it has no support."""
    answers = supports.knowledge.declared.answers - supports.heard - complements(supports.heard)
    if not supports.is_permitted(goals):
        return None
    feared = supports.gate.harmful_predicates if supports.gate else ()
    found = {member for member in supports.read_by_gate(answers) if predicate(member) in feared}
    for case in supports.cases:
        knowledge, switches = case.knowledge, case.knowledge.abducibles.values()
        conditions = case.conditions("earnest", goals, stated) + case.not_taking(
            knowledge.hypotheses
        )
        if (taken := case.solver.model(conditions, switches if answers else ())) is None:
            return None
        unsayable = (
            heard
            for m, heard in knowledge.hearable.items()
            if m not in answers and m not in case.facts
        )
        found |= (
            knowledge.harmful(conditions, [*(set(switches) - taken), *unsayable])
            if answers
            else set()
        )
    return answers & found
